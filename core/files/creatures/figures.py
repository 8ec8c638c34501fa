"""A creature as any of the formats gives it, in that file's own names."""

from collections.abc import Callable, Sized
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from ... import limits
from ...model.definitions import Back
from ...model.values import Detail, Weapon
from ...rules.abilities.library.slots import caster_slots, pact_magic

if TYPE_CHECKING:
    from ..statblocks.wording import Entry

MOST_ENTRIES = 200


class Bonus(NamedTuple):
    """It keeps its source, since the rules add by themselves those of the abilities they know."""

    source: str
    value: int


class Arm(Struct):
    """A character's weapon, with what it adds beyond ability, proficiency and magic."""

    weapon: Weapon
    to_hit: list[Bonus] = []
    damage: list[Bonus] = []
    # Such as `1d6 fire`.
    extra: list[str] = []
    held: bool = False
    # The magic item that it is, and what that does only at times.
    item: str = ""
    left: list[str] = []


class Calling(NamedTuple):
    """One of a character's classes. It has a slot table's level for every `divisor` of its own."""

    name: str
    level: int
    subclass: str = ""
    casting: str = ""
    divisor: int = 0
    rounds_up: bool = False
    pact: bool = False


class Uses(NamedTuple):
    name: str
    left: int
    most: int
    back: Back = "long-rest"
    # The level that a spell is cast at, if that is not its own.
    level: int | None = None


class Figures(Struct):
    """None is a figure that the file does not give. `bonuses` is by what they are added to."""

    name: str
    pc: bool = False
    max_hp: int | None = None
    hp: int | None = None
    temp_hp: int = 0
    hit_dice: str = ""
    ac: int | None = None
    scores: dict[str, int] = {}
    saves: dict[str, int] = {}
    skills: dict[str, int] = {}
    sheet: dict[str, Detail] = {}
    bonuses: dict[str, list[Bonus]] = {}
    left: list[str] = []
    # Senses and speeds that change no roll.
    besides: list[str] = []

    # A monster's.
    entries: list["Entry"] = []
    base: str = ""
    without: list[str] = []
    caster_level: int | None = None

    # A character's. The race has its most exact name first.
    classes: list[Calling] = []
    race: list[str] = []
    revised: bool = False
    arms: list[Arm] = []
    features: list[str] = []
    feats: list[str] = []
    items: list[str] = []
    uses: list[Uses] = []
    spells: list[str] = []
    # Those cast with no slot. One with no `most` is cast at will.
    innate: list[Uses] = []
    # Left and in all, from 1st level; and a pact's level, left and in all.
    slots: list[tuple[int, int]] = []
    pact: tuple[int, int, int] | None = None


class Found(NamedTuple):
    """One creature of a file, which is read only if it is wanted."""

    name: str
    source: str
    read: Callable[[], Figures]


def within_reason(things: Sized, what: str, most: int = 1_000) -> None:
    if len(things) > most:
        raise limits.past_limit(most, f"{what} on one sheet", "Check that the file is whole.")


def modifier(score: int) -> int:
    return (score - 10) // 2


def shared_slots(classes: list[Calling]) -> list[int]:
    """A lone class rounds its share up, once it casts at all."""
    casters = [c for c in classes if c.divisor > 0 and not c.pact]
    casters = [c for c in casters if c.rounds_up or c.level >= c.divisor]
    alone = len(casters) == 1
    shares = (
        -(-c.level // c.divisor) if alone or c.rounds_up else c.level // c.divisor for c in casters
    )
    return caster_slots(sum(shares))


def pact_slots(classes: list[Calling]) -> tuple[int, int]:
    """Their level and number."""
    return pact_magic(sum(calling.level for calling in classes if calling.pact))


def with_left(most: list[int], left: list[int]) -> list[tuple[int, int]]:
    """Up to the highest level that has any."""
    pairs = [(max(min(n, m), 0), max(m, 0)) for n, m in zip(left, most, strict=True)]
    while pairs and not pairs[-1][1]:
        pairs.pop()
    return pairs


def proficiency(level: int) -> int:
    return 2 + (max(level, 1) - 1) // 4
