"""The frozen values that actions, outcomes and the state are made of."""

import re
from typing import Literal

from msgspec import Struct

Cell = tuple[int, int]
Life = Literal["up", "dying", "stable", "subdued", "dead"]
# What an option of one rule system may hold, and what a rule may note about a creature.
Detail = bool | int | str | tuple[int | str, ...]

REFEREE = "referee"


class Value(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


def _tag(class_name: str) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "-", class_name).lower()


class Event(Value, frozen=True, tag=_tag):
    """An action, a die or an outcome. Its JSON names it under `type`."""


class Modifier(Value, frozen=True):
    """One term of a sum. `ignored` says why it did not count."""

    label: str
    value: int
    source: str = ""
    ignored: str = ""


class D20(Value, frozen=True):
    """A d20 roll. An edge of +1 is advantage and one of -1 disadvantage."""

    faces: tuple[int, ...]
    face: int
    total: int
    modifiers: tuple[Modifier, ...] = ()
    edges: tuple[Modifier, ...] = ()


class Weapon(Value, frozen=True):
    """With `to_hit` it is a stat-block attack: its numbers are final and it needs no hand."""

    name: str
    damage: str = ""
    damage_type: str = ""
    tags: tuple[str, ...] = ()
    range: tuple[int, ...] = ()
    reach: int | None = None
    to_hit: int | None = None
    magic: int = 0
    # The dice in its other use: two-handed if versatile, or against large targets.
    other_damage: str = ""
    ability: str = ""


class Turn(Value, frozen=True):
    """Names one turn whatever the order: a creature's `nth` slot in a round."""

    round: int = 0
    who: str = ""
    nth: int = 0


class Slot(Value, frozen=True):
    who: str
    nth: int = 0


class Expiry(Value, frozen=True):
    """When an effect ends.

    `start` and `end` are those of the first turn of `who` after `turn` (of any turn, without
    `who`); `turn` is the start of that very turn.
    """

    at: Literal["start", "end", "turn"]
    turn: Turn
    who: str = ""


class RepeatedSave(Value, frozen=True):
    """A save at the end of each of the bearer's turns, which ends the effect."""

    ability: str
    dc: int


class Condition(Value, frozen=True):
    """A condition or named effect on one creature. `source` is the action that put it there."""

    name: str
    source: int
    by: str = ""
    known: bool = True
    expiry: Expiry | None = None
    uses: int | None = None
    concentration: bool = False
    part_of: int | None = None
    attack_bonus: str = ""
    damage_bonus: str = ""
    save_bonus: str = ""
    ac_bonus: int = 0
    each_turn: str = ""
    each_turn_heal: str = ""
    resist: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    vulnerable: tuple[str, ...] = ()
    speed: str = ""
    adv_on: tuple[str, ...] = ()
    dis_on: tuple[str, ...] = ()
    save_ends: RepeatedSave | None = None


class Offer(Value, frozen=True):
    """A reaction that `who` may take against `target`."""

    who: str
    target: str


class Window(Value, frozen=True):
    """Reactions that wait for an answer, and what goes on once they have one."""

    kind: str
    source: int
    subject: str
    offers: tuple[Offer, ...]
    # Of an interrupted move: the waypoints left, who has had a chance, and the steps taken.
    path: tuple[Cell, ...] = ()
    offered: tuple[str, ...] = ()
    steps: int = 0


class StatBlock(Value, frozen=True):
    """A whole sheet from the bestiary or an earlier fight, kept in the `add` that used it."""

    name: str
    hp: str
    ac: int | None = None
    hit_dice: str = ""
    sheet: dict[str, Detail] = {}
    weapons: tuple[Weapon, ...] = ()
    # Traits and actions that the engine leaves to the referee.
    unapplied: tuple[str, ...] = ()
