"""The frozen values that actions, outcomes and the state are made of."""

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
    return "".join([f"-{c}" if c.isupper() else c for c in class_name]).lstrip("-").lower()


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
