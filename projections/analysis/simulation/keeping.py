"""Storing one run as a fight of its own: the real fight so far, then the run.

It is all played anew, with each die's face looked up by its key. So the new fight has neither the
old one's seed nor any die that the old one has yet to use.
"""

import re
from collections.abc import Iterator, Sequence
from random import Random

from msgspec.structs import replace

from ....core.app.fight import Fight
from ....core.app.log import Log
from ....core.app.sending import sending
from ....core.dice.commit_dice import CommitDice
from ....core.dice.die import Die, Key, Owner
from ....core.engine.amending import amend
from ....core.engine.live import play_live
from ....core.engine.requests import Decided
from ....core.engine.responses import candidates
from ....core.errors import Refusal
from ....core.history.codec import seal_commit
from ....core.history.commits import Amendment
from ....core.history.entry import Entry
from ....core.history.timeline import Timeline
from ....core.model import actions as a
from ....core.model.state import State
from .bout import Record
from .runs import Arena, Run, Setting, Tactics, party_of

_Seat = tuple[Owner, str, str, str, int, int]


class _KnownDice(CommitDice, kw_only=True):
    """`numbers` has the old number of each new one.

    A die that a response later does away with was never rolled in the run, so it gets any face.
    """

    faces: dict[_Seat, int]
    numbers: dict[Owner, Owner]
    random: Random

    def roll(self, owner: Owner, key: Key, who: str, rerolled: Die | None = None) -> Die:
        role, purpose, sides, nth = key
        old = re.sub(r"(?<=^effect )\d+", lambda n: str(self.numbers.get(int(n[0]))), role)
        face = self.faces.get(_seat(self.numbers.get(owner, owner), who, (old, *key[1:])))
        face = face or self.random.randint(1, sides)
        return Die(self.next_id(), sides, face, who, purpose, "engine", owner, role, nth)


def _seat(owner: Owner, who: str, key: Key) -> _Seat:
    """An amendment may have left a target with another's place in the list."""
    return (owner, who, re.sub(r"#\d+", "#", key[0]), *key[1:])


def kept(
    fight: Fight,
    entries: Sequence[Entry],
    setting: Setting,
    played: list[Run],
    which: str,
    tactics: Tactics | None,
) -> str:
    """Gives the new fight's name."""
    ranked = sorted(range(len(played)), key=lambda nth: _fortune(setting.state, played[nth]))
    nth = ranked[{"worst": 0, "median": len(ranked) // 2, "best": -1}[which]]
    run = Arena(setting).play(nth, tactics, record := Record())
    log = Log(fight._journal._store)
    note = a.Note(f"Simulated from here on: the {which} of {len(played):,} runs of {fight.name}.")
    steps = [*_so_far(entries), (0, note), *sorted(record.actions.items()), (0, a.End())]
    dice = [die for entry in entries for die in entry.all_dice if die.use == "used"] + record.dice
    while True:
        name = log._free_name(f"{fight.name[:80]}-{which}")
        lines, state = _played_anew(name, steps, dice, setting)
        for who, tally in run.tallies.items():
            if who in state.creatures and tally.hp != max(state[who].hp, 0):
                raise Refusal(
                    f"That run goes otherwise for {who} when it is recorded, so it is not kept.",
                    "Settle any conflicts, or give another --seed.",
                )
        if log._create(name, lines, choose=False):
            return name


def _so_far(entries: Sequence[Entry]) -> Iterator[tuple[int, a.Action]]:
    for entry in entries:
        if not (entry.void or entry.idle):
            yield entry.number, entry.action
        for auto_pass in entry.auto_passes:
            yield 0, a.Next() if auto_pass.kind == "turn" else a.Pass()


def _played_anew(
    name: str, steps: list[tuple[int, a.Action]], dice: list[Die], setting: Setting
) -> tuple[list[bytes], State]:
    timeline, lines, seal, random = Timeline(), [], "", Random(setting.seed)
    faces = {_seat(die.owner, die.who, die.key): die.face for die in dice}
    old: dict[Owner, Owner] = {}
    new: dict[int, int] = {}
    for number, action in steps:
        old[timeline.last_number + 1], new[number] = number, timeline.last_number + 1
        known = _KnownDice(timeline.ledger, faces=faces, numbers=old, random=random)
        if isinstance(action, a.New):
            options = tuple(option for option in action.options if option != "table-dice")
            opening = a.New(name, action.rules, options)
            decided: Decided = play_live(timeline, opening, {}, known, setting.version)
        else:
            decided = _decided(timeline, _fitted(action, new, timeline.state), known)
        commit = sending(action).stamped(decided[0], timeline)
        seal, line = seal_commit(seal, commit)
        timeline.apply(commit, seal, decided[1])
        lines.append(line)
    return lines, timeline.state


def _decided(timeline: Timeline, action: a.Action, dice: CommitDice) -> Decided:
    if not (isinstance(action, a.AbilityAction) and action.on):
        return play_live(timeline, action, {}, dice)
    _, last = next(candidates(timeline, action))
    response = Amendment("insert", timeline.last_number + 1, action, after=last)  # type: ignore[arg-type]
    return amend(timeline, response, dice), None


def _fitted(action: a.Action, new: dict[int, int], state: State) -> a.Action:
    """With the new numbers, and without anyone whom an amendment has taken away."""
    changes: dict[str, object] = {"reroll": False}
    for field in ("part_of", "source", "on"):
        if isinstance(number := getattr(action, field, None), int):
            changes[field] = new.get(number)
    if action.only_if:
        number, _, test = action.only_if.partition(":")
        changes["only_if"] = f"{new.get(int(number), number)}:{test}"
    for field in ("order", "surprised", "adv_for", "dis_for"):
        if names := getattr(action, field, ()):
            changes[field] = tuple(name for name in names if name in state.creatures)
    return replace(action, **changes)


def _fortune(start: State, run: Run) -> tuple[int, int, int]:
    """For the party: the result, then its dead, then its hit points against the others'."""
    party = party_of(start)
    ours = {name: start[name].side == party for name in run.tallies}
    return (
        0 if run.winner is None else 1 if run.winner == party else -1,
        -sum(tally.dead for name, tally in run.tallies.items() if ours[name]),
        sum(tally.hp if ours[name] else -tally.hp for name, tally in run.tallies.items()),
    )
