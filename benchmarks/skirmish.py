"""Four fighters against four goblins on a small grid, fought to the end through the API."""

import time

from fightlog.core import Add, Attack, Fight, Log, Move, Next, React, Start, open_log
from fightlog.projections import Combatant, export, status

FIGHTER = {"str": 16, "dex": 12}


def apart(a: tuple[int, int], b: tuple[int, int]) -> int:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def staged(log: Log, number: int = 0, seeded: bool = True) -> Fight:
    fight = log.new(f"skirmish {number}", seed=number if seeded else None)
    for n in range(4):
        fight.apply(
            Add(f"F{n}", hp=12, ac=16, pc=True, weapons=("longsword",), at=(0, n), sheet=FIGHTER)
        )
        fight.apply(Add(f"G{n}", monster="goblin", hp=10, at=(1, n)))
    return fight


def fight_out(log: Log, number: int, seeded: bool = True) -> tuple[Fight, int]:
    """Each creature attacks its nearest enemy, and walks up to it first if it must."""
    fight = staged(log, number, seeded)
    fight.apply(Start())
    attacks, moved = 0, False
    while True:
        now = status(fight)
        standing = [c for c in now.combatants if c.state == "up"]
        if len({c.side for c in standing}) < 2:
            return fight, attacks
        if now.waiting:
            fight.apply(React(now.waiting[0]))
            attacks += 1
            continue
        me = now[now.turn]
        if me.state == "up":
            foe = min((c for c in standing if c.side != me.side), key=lambda c: apart(c.at, me.at))
            if apart(foe.at, me.at) == 1:
                fight.apply(Attack(me.name, foe.name))
                attacks += 1
            elif not moved and (cell := beside(foe, me, now.combatants)):
                fight.apply(Move(me.name, to=(cell,)))
                moved = True
                continue
        fight.apply(Next())
        moved = False


def beside(
    foe: Combatant, me: Combatant, everyone: tuple[Combatant, ...]
) -> tuple[int, int] | None:
    taken = {c.at for c in everyone if c.state != "dead"}
    cells = [(x, y) for x in range(4) for y in range(4) if apart((x, y), foe.at) == 1]
    return min((c for c in cells if c not in taken), key=lambda c: apart(c, me.at), default=None)


def attacks_a_second(fights: int, seeded: bool = True) -> float:
    """Per CPU second, with setting up, initiative, moves, turns and death saves in the time."""
    began = time.process_time()
    with open_log(":memory:") as log:
        attacks = sum(fight_out(log, n, seeded)[1] for n in range(fights))
    return attacks / (time.process_time() - began)


def as_script(fights: int) -> tuple[str, int]:
    """The same fights as one script, and the attacks in it."""
    with open_log(":memory:") as log:
        fought = [fight_out(log, seed) for seed in range(fights)]
        return "".join(export(f, "script") for f, _ in fought), sum(n for _, n in fought)
