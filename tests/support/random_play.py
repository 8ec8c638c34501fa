"""A table that plays at random, mostly within the rules, for the property tests."""

from fightlog.core import Note, Refusal
from fightlog.core.language.command import parse_declaration
from fightlog.core.language.tokens import split
from fightlog.projections import status
from support import random_abilities

SYSTEMS = ("5e", "5e-house", "adnd1e", "metric", "lite")
# These play the same four as characters and monsters whose abilities run.
WITH_ABILITIES = ("5e with abilities", "5e-house with abilities")
NAMES = ("Mira", "Wren", "Orc", "Wolf")

_FIFTH = (
    "add Mira --pc --hp 14 --str 16 --attacks 2 --weapon longsword --weapon dagger",
    "add Wren --pc --hp 2d6+4 --dex 16 --weapon shortbow --weapon shortsword",
    "add Orc --hp 12 --ac 12 --weapon greataxe",
    "add Wolf --hp 9 --size large --resist fire",
)
CASTS = {
    "5e": _FIFTH,
    "5e-house": (*_FIFTH, "arm Orc greataxe --tags cleave,lethal"),
    "metric": (*_FIFTH, "set Orc --reactions 2 --reach-class 1", "standoff Orc Mira"),
    "adnd1e": (
        "add Mira --pc --hp 14 --class fighter --level 7 --weapon long-sword --weapon dagger",
        "add Wren --pc --hp 2d6+4 --class thief --dex 16 --weapon long-bow",
        "add Orc --hp 12 --ac 6 --weapon ranseur",
        "add Wolf --hp 9 --hd 2+2 --size large",
    ),
    "lite": (
        "add Mira --pc --hp 14 --str-bonus 2 --weapon shortsword --weapon dagger",
        "add Wren --pc --hp 2d6+4 --weapon heavy-crossbow",
        "add Orc --hp 12 --dr 1 --weapon spear",
        "add Wolf --hp 9",
    ),
}
OPTIONS = {
    "5e": ("reroll-initiative",),
    "5e-house": ("reroll-initiative",),
    "metric": ("reroll-initiative",),
    "adnd1e": ("mass-melee", "swap-hindered", "hex"),
    "lite": (),
}

# {me} acts, {you} and {third} are others, {near} is a cell and {ref} an action.
_ANYWHERE = (
    *["attack {me} {you}"] * 8,
    "attack {me} {you} --adv -d 1d6",
    "attack {me} {you} --d20 {face} --d8 3,4",
    "attack {me} {you} --offhand",
    "wield Mira {blade} dagger",
    "move {me} --to {near}",
    "move {me} --distance 5",
    "damage {you} 1d6",
    "damage {you},{third} 2d4 --save dex --dc 12 --half --by {me} --cost action",
    "heal {you} 1d8",
    "heal {me} 3 --temp",
    "effect {you} prone",
    "effect {you} stunned --rounds 1",
    "effect {you} burning --each-turn 1d4 --rounds 2",
    "effect {me} aid --attack-bonus 1d4 --ac-bonus 1 --uses 2",
    "effect {you} marked --until end:{me} --if {ref}:hit",
    "effect {you} linked --part-of {ref}",
    "clear {you} prone",
    "act {me} stand",
    "save {you} con --dc 11",
    "set {you} --hp 4",
    "add Imp --hp 3",
    "remove Imp",
    "remove {you}",
    "note quiet",
)
_FIFTH_LINES = (
    *["move {me} --to {near}", "move {me} --distance 5 --leaving {you}"] * 3,
    *["effect {me},{you} bless --by {me} --concentration --attack-bonus 1d4 --save-bonus 1d4"] * 2,
    "effect {you} paralyzed --by {me} --cost action --concentration",
    "effect {you} shield --by {you} --reaction --ac-bonus 5 --until start:{you}",
    "grapple {me} {you}",
    "escape {me}",
    "release {me}",
    "shove {me} {you}",
    "shove {me} {you} --push",
    "act {me} dodge",
    "act {me} mount --target Wolf",
    "act {me} dismount",
    "move Wolf --to {near}",
    "move {you} --to {near} --forced",
    "init {you} {face}",
)
LINES = {
    "5e": (*_ANYWHERE, *_FIFTH_LINES, "act {me} disengage"),
    "5e-house": (*_ANYWHERE, *_FIFTH_LINES, "attack {me} {you} --adv --cleave {third} --confirm"),
    "metric": (*_ANYWHERE, *_FIFTH_LINES, "move {me} --to {near} --sprint"),
    "adnd1e": (
        *_ANYWHERE,
        *["attack {me} --random"] * 3,
        "attack {me} {you} --subdue --from rear",
        "attack {me} {you} --disarm",
        "effect {you} haste",
        "effect {you} held --rounds 1",
        "act {you} parry",
    ),
    "lite": (
        *_ANYWHERE,
        "grapple {me} {you} --outcome restrain",
        "escape {me}",
        "attack {me} {you} --with unarmed --on-crit stagger --d20 20",
    ),
}


def action(line):
    return parse_declaration(split(line))


def attempt(call, *arguments, **options):
    """The receipt, or None if it is refused."""
    try:
        return call(*arguments, **options)
    except Refusal:
        return None


def open_fight(log, system, rng):
    system, _, abilities = system.partition(" ")
    options = [option for option in OPTIONS[system] if rng.random() < 0.3]
    fight = log.new("melee", rules=system, options=options, seed=rng.randrange(1000))
    for line in random_abilities.cast(rng) if abilities else CASTS[system]:
        fight.apply(action(line))
    if rng.random() < 0.6:
        for name, cell in zip(NAMES, ("0,0", "0,1", "1,0", "1,1"), strict=True):
            fight.apply(action(f"set {name} --at {cell}"))
    fight.apply(action("start"))
    return fight


def latest(fight):
    """No action has a higher number."""
    return fight.apply(Note("?"), dry_run=True).action - 1


def random_action(fight, rng, me=None, lines=None):
    now = status(fight)
    if now.waiting and me is None and rng.random() < 0.85:
        return action(rng.choice([f"react {rng.choice(now.waiting)}"] * 3 + ["pass"]))
    if rng.random() < 0.3:
        return action("next")
    me = me or now.turn or "Mira"
    you, third = rng.sample([name for name in NAMES if name != me], 2)
    if not lines and any(one.slots for one in now.combatants) and rng.random() < 0.7:
        lines = random_abilities.lines(me, rng)
    line = rng.choice(lines or LINES[now.rules]).format(
        me=me, you=you, third=third, face=rng.randint(1, 20),
        near=f"{rng.randint(-1, 3)},{rng.randint(-1, 3)}",
        blade="shortsword" if now.rules == "lite" else "longsword",
        ref=max(latest(fight) - rng.randrange(3), 1),
    )  # fmt: skip
    return action(line)


def play(fight, rng, count=1, lines=None):
    """The receipts. Under `table-dice`, the table rolls whatever it is asked for."""

    def ask(missing):
        return rng.randint(1, missing.sides)

    receipts = []
    for _ in range(count):
        for _ in range(6):
            if receipt := attempt(fight.apply, random_action(fight, rng, lines=lines), ask=ask):
                receipts.append(receipt)
                break
    return receipts


def random_change(rng):
    """Fields for `amend`. Most suit only some actions."""
    return rng.choice([
        {"bonus": (str(rng.randint(-12, 12)),)},
        {"bonus": (str(rng.randint(-12, 12)),)},
        {"extra": ("3d6",)},
        {"adv": True},
        {"rule": rng.choice(["hit", "miss"])},
        {"hp": rng.randint(1, 30)},
        {"ac": rng.randint(2, 19)},
        {"dice": rng.choice(["1", "30", "2d10"])},
        {"order": tuple(rng.sample(NAMES, 4))},
        {"total": rng.randint(1, 25)},
    ])  # fmt: skip


def amend_at_random(fight, rng, lines=None):
    """The receipt of some change to the past, or None if each that was tried is refused."""
    for _ in range(12):
        number, other = (rng.randint(2, latest(fight)) for _ in range(2))
        side = {rng.choice(["before", "after"]): other}
        kind = rng.random()
        if kind < 0.55:
            receipt = attempt(fight.amend, number, **random_change(rng))
        elif kind < 0.65:
            faces = {f"d{(sides := rng.choice([6, 8, 20, 20]))}": (rng.randint(1, sides),)}
            receipt = attempt(fight.amend, number, faces=faces, add=rng.random() < 0.3)
        elif kind < 0.73:
            receipt = attempt(fight.drop, number)
        elif kind < 0.77:
            receipt = attempt(fight.amend, number, **side)
        elif kind < 0.82:
            conflicts = status(fight).conflicts
            receipt = conflicts and attempt(fight.accept, rng.choice(conflicts).action)
        else:
            inserted = random_action(fight, rng, rng.choice(NAMES), lines)
            receipt = attempt(fight.apply, inserted, **side)
        if receipt:
            return receipt
    return None
