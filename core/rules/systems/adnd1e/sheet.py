"""The first-edition sheet, armour class and conditions."""

import builtins
from collections.abc import Mapping
from typing import Any

from msgspec import Struct, field

from ....errors import Refusal
from ....model.state import Creature
from ....model.values import Modifier
from ....schema import kinds as k
from ....schema.option import Option, flag
from ...common import grid
from ...common.budget import first_of, is_down
from ...common.effects.stacking import changed_speed
from ...context import RuleContext
from . import tables

HELPLESS = ("asleep", "held", "paralyzed", "immobile", "bound")
AS_FROM_REAR = ("stunned", "prone", "motionless")
BADLY_HINDERED = ("encumbered", "leg-held", "off-balance")
HINDERED = ("legs-held", "slowed", "partly-bound")
CONDITIONS = (
    *HELPLESS, *AS_FROM_REAR, *BADLY_HINDERED, *HINDERED,
    "disarmed", "haste", "invisible", "parrying",
)  # fmt: skip

Text = builtins.str


class Adnd1eSheet(Struct, frozen=True):
    profession: Text = field(default="", name="class")
    level: int = 1
    hd: int | Text = 1
    ac: int = 10
    shield: bool = False
    str: int | Text = 10
    dex: int = 10
    size: Text = "medium"
    speed: int = 120
    routines: int | Text = 0
    routine: tuple[Text, ...] = ()
    room: int | None = None
    feature: tuple[Text, ...] = ()


def _figure(metavar: Text, noun: Text, shape: Text, example: Text) -> k.Kind:
    """A whole number, kept as one just as other systems keep theirs, or else text like 4+1."""
    checked = k.pattern(noun, shape, example).clean

    def clean(value: Any) -> int | Text:
        text: Text = checked(value)
        return int(text) if text.isdigit() else text

    return k.Kind(metavar, clean)


_STRENGTH = _figure("N[/NN]", "a Strength", "[3-9]|1[0-8]|18/([0-9]{2}|100)", "16 or 18/76")
_HIT_DICE = _figure("N[+N]", "hit dice", "[0-9]+([+-][0-9]+)?|1/[2-8]", "4+1")
_RATE = _figure("N[/2]", "a rate", "[1-9][0-9]?(/2)?", "2 or 3/2")
OPTIONS = (
    Option("class", k.choice("class", *tables.CLASSES), "Its class, for the attack matrix."),
    Option("level", k.AMOUNT, "Its level in that class (1)."),
    Option("hd", _HIT_DICE, "A monster's hit dice, such as 1-1 or 4+1 (1)."),
    flag("shield", "A shield: AC one better from the front."),
    Option("str", _STRENGTH, "Strength, such as 16 or 18/76."),
    Option("dex", k.number(3, 18), "Dexterity."),
    Option("size", k.choice("size", *tables.ROOM), "small, medium or large."),
    Option("speed", k.AMOUNT, "Feet a round (120)."),
    Option("routines", _RATE, "Routines a round, such as 2 or 3/2."),
    Option("routine", k.KEYWORD, "The attacks of one routine, such as claw,claw,bite.", "commas"),
    Option("facing", k.CELL, "The neighbouring cell that it faces."),
    Option("room", k.AMOUNT, "How many foes can reach it in a round."),
    Option("feature", k.KEYWORD, "A feature, such as see-invisible.", "commas"),
)


def sheet_of(creature: Creature) -> Adnd1eSheet:
    return creature.sheet.view(Adnd1eSheet)


def outfit(ctx: RuleContext, who: Text, changed: Mapping[Text, Any]) -> None:
    creature = ctx.state[who]
    values = creature.sheet.values
    if "class" in values and "hd" in values:
        raise Refusal(f"{who} has both a class and hit dice.", "Give --class or --hd.")
    if "level" in values and "class" not in values:
        raise Refusal(f"{who} has a level but no class.", "Add --class, or use --hd.")
    if "facing" in changed:
        ctx.note(who, "facing", changed["facing"] and _direction(ctx, creature, changed["facing"]))


def _direction(ctx: RuleContext, creature: Creature, cell: tuple[int, int]) -> tuple[int, int]:
    """Kept as a direction, so that it turns with nobody and moves with the creature."""
    way = creature.at and grid.offset(creature.at, creature.span, cell, 1)
    if not way or grid.length(way, ctx.rules.hexes) != 1:
        raise Refusal(
            "--facing is a cell next to the creature's own.", "Give --at, and a neighbour."
        )
    return way


def armour(ctx: RuleContext, creature: Creature) -> list[Modifier]:
    sheet = sheet_of(creature)
    parts = [Modifier("armour", sheet.ac, "sheet")]
    if sheet.shield:
        parts.append(Modifier("shield", -1, "shield", "a second weapon" if creature.off else ""))
    if bonus := tables.defence(sheet.dex):
        parts.append(Modifier("Dex bonus" if bonus < 0 else "Dex penalty", bonus, "ability"))
    return parts


def hindrance(creature: Creature) -> Text | None:
    cause = first_of(creature, (*HELPLESS, "stunned"))
    return is_down(creature) or (f"is {cause}" if cause else None)


def speed(ctx: RuleContext, creature: Creature) -> int:
    return 0 if hindrance(creature) else changed_speed(creature, sheet_of(creature).speed)
