"""What stands in for hidden figures, such as a word for a creature's hit points."""

from msgspec.structs import replace

from ...core.dice.die import Die
from ...core.model.conditions import Condition
from ...core.model.kit import NO_KIT
from ...core.model.state import Creature, Sheet

# How the name begins of what a creature bears while an ability of its own lasts.
KEEPING_UP = "keeping up "
SEEDED = (
    "The dice are seeded: whoever knows the seed can foresee each die, and choose among them by "
    "recording other actions first."
)


def band(creature: Creature) -> str:
    """How it looks from across the room."""
    if "band" in creature.notes:
        return str(creature.notes["band"])
    if creature.state != "up":
        return "dead" if creature.state == "dead" else "down"
    if creature.hp >= creature.max_hp:
        return "unhurt"
    if creature.hp * 2 > creature.max_hp:
        return "hurt"
    return "bloodied"


def veiled(creature: Creature) -> Creature:
    """With a band in place of its figures."""
    return replace(
        creature, hp=0, max_hp=0, temp_hp=0, ac=0, armour=(), sheet=Sheet(), weapons={}, gauges={},
        spent={}, at_zero="", monster="", kit=NO_KIT, drawn={},
        notes={"band": band(creature)},
    )  # fmt: skip


def is_veiled(creature: Creature) -> bool:
    return "band" in creature.notes


def lingers(effect: Condition) -> bool:
    """It stands for a zone or a weapon that its bearer keeps up with no concentration."""
    spec = effect.spec
    is_there = spec is None or bool(spec.again or spec.aura)
    return effect.name.startswith(KEEPING_UP) and not effect.concentration and is_there


def anonymous(die: Die) -> Die:
    """Without its id and owner, which would count the dice that are not shown."""
    return replace(die, id=0, owner=0, role="", nth=0, replaces=None)
