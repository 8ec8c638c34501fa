"""The rules-light sheet, weapons and what a turn allows."""

from msgspec import Struct

from ....model.actions import Act, Move
from ....model.outcomes import Restored
from ....model.state import Creature
from ....model.values import Modifier, Slot, Weapon
from ....schema import kinds as k
from ....schema.option import Option, flag
from ...common.armoury import SRD_WEAPONS
from ...common.budget import first_of, only_actions, restore_all, spend_once
from ...common.effects.bearing import end_named
from ...common.effects.stacking import changed_speed
from ...common.movement import afford, movement_left, prone
from ...common.turns import ranked
from ...common.weapons import hold
from ...context import RuleContext

# Resources under this prefix count down by one each turn instead of returning at once.
COOLING = "wait for "
OPENING = "opening"


class LiteSheet(Struct, frozen=True, rename="kebab"):
    level: int = 1
    str_bonus: int = 0
    ac: int = 10
    shield: bool = False
    dr: int = 0
    speed: int = 30


OPTIONS = (
    Option("level", k.AMOUNT, "Its level (1)."),
    Option("str-bonus", k.INTEGER, "Its Strength bonus (0)."),
    flag("shield", "A shield: +2 AC."),
    Option("dr", k.AMOUNT, "Damage reduction."),
    Option("speed", k.AMOUNT, "Feet a move (30)."),
)
WEAPONS = {
    **SRD_WEAPONS,
    **{
        name: Weapon(name, dice, "piercing", ("ranged", "two-handed"))
        for name, dice in (
            ("composite-bow", "1d8"),
            ("medium-crossbow", "1d8"),
            ("greater-crossbow", "1d12"),
        )
    },
    "unarmed": Weapon("unarmed", "", "bludgeoning", ("natural",)),
}


def sheet_of(creature: Creature) -> LiteSheet:
    return creature.sheet.view(LiteSheet)


def armour(ctx: RuleContext, creature: Creature) -> list[Modifier]:
    sheet = sheet_of(creature)
    shield = Modifier("shield", 2, "shield", "it wields two weapons" if creature.off else "")
    return [Modifier("armour class", sheet.ac, "sheet"), *([shield] if sheet.shield else [])]


def wield(ctx: RuleContext, who: str, main: str | None, off: str | None) -> None:
    weapons = ctx.state[who].weapons
    if off and any("two-handed" in weapons[name].tags for name in (main, off) if name):
        ctx.refuse("Dual wielding takes two one-handed weapons.", f"`wield {who}` one by itself.")
    hold(ctx, who, main, off)


def schedule(ctx: RuleContext) -> list[Slot]:
    return [Slot(creature.name) for creature in ranked(ctx)]


def refresh(ctx: RuleContext, who: str) -> None:
    restore_all(ctx, who, but=(COOLING,))
    for resource, turns in ctx.state[who].spent.items():
        if turns > 1:
            ctx.spend(who, resource, -1)
        else:
            ctx.emit(Restored(who, (resource,)))


def pay(ctx: RuleContext, who: str, cost: str) -> None:
    only_actions(ctx, cost)
    if "staggered" in ctx.state[who].conditions:
        ctx.refuse(f"{who} is staggered and loses this action.", "It may still move.")
    spend_once(ctx, who, "action", "action")


def shake_off_stagger(ctx: RuleContext, who: str) -> None:
    """It has lost an action once a turn ends with that action unspent."""
    if "action" not in ctx.state[who].spent:
        end_named(ctx, who, "staggered", "lost an action")


def speed(ctx: RuleContext, creature: Creature) -> int:
    held = first_of(creature, ("grappled", "restrained"))
    return 0 if held else changed_speed(creature, sheet_of(creature).speed)


def close_opening(ctx: RuleContext, action: Move) -> None:
    if OPENING in ctx.state[action.actor].spent:
        ctx.emit(Restored(action.actor, (OPENING,)))


def stand(ctx: RuleContext, action: Act) -> None:
    creature = prone(ctx, action.actor)
    if not action.cost:
        whole_move = speed(ctx, creature)
        afford(ctx, creature, whole_move, movement_left(ctx, creature))
        ctx.spend(creature.name, "movement", whole_move)
    end_named(ctx, creature.name, "prone", "stood up")
