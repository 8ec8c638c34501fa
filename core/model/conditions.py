"""Conditions and named effects, as a creature bears them."""

from typing import Literal

from .definitions import EffectStep
from .values import Cell, Turn, Value


class Origin(Value, frozen=True):
    """One use of an ability: whose it is, and the figures that were fixed as it was used."""

    ability: str
    owner: str
    dc: int = 0
    # The score that its `mod` comes from.
    casting: str = ""
    magical: bool = False
    # For a spell, its own level; `slot` is the level that it was cast at.
    spell: int | None = None
    school: str = ""
    slot: int = 0
    choice: str = ""
    amount: int = 0
    # Its bonus to hit, where that is not the owner's own.
    attack: int | None = None
    # Where its area is: round a cell, or from `at` toward another.
    at: Cell | None = None
    toward: Cell | None = None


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
    # Of an ability's effect: the use that it came of, what it does, and its change to maximum HP.
    origin: Origin | None = None
    spec: EffectStep | None = None
    max_hp: int = 0
    # The effect on the same creature that it belongs to.
    under: str = ""
    # It is bookkeeping, and not among the creature's conditions.
    quiet: bool = False
