"""A turn's action, bonus action and reaction."""

from ....model.state import Creature
from ...common.budget import restore_all, spend_once
from ...context import RuleContext
from .conditions import hindrance
from .mounts import controlled_mount, is_controlled
from .sheet import sheet_of

_NAMES = {"action": "action", "bonus": "bonus action", "reaction": "reaction"}
_MOUNT_ACTIONS = ("dash", "disengage", "dodge")


def pay(ctx: RuleContext, who: str, cost: str) -> None:
    creature = ctx.state[who]
    if is_controlled(creature) and getattr(ctx.action, "what", "") not in _MOUNT_ACTIONS:
        ctx.refuse(
            f"{who} is a controlled mount: it can only dash, disengage or dodge.",
            "A mount with --feature independent acts for itself.",
        )
    if cost != "attack":
        spend_once(ctx, who, cost, _NAMES[cost], reactions(creature) if cost == "reaction" else 1)
    elif "attack" in creature.spent:
        spend_once(ctx, who, "attack", "attack", sheet_of(creature).attacks)
    else:
        spend_once(ctx, who, "action", "action")
        ctx.spend(who, "attack")


def reactions(creature: Creature) -> int:
    """One, unless its system's sheet gives it more."""
    most = creature.sheet.values.get("reactions", 1)
    return most if isinstance(most, int) else 1


def may_react(ctx: RuleContext, creature: Creature) -> bool:
    left = reactions(creature) - creature.spent.get("reaction", 0)
    return left > 0 and not hindrance(creature) and not is_controlled(creature)


def refresh(ctx: RuleContext, who: str) -> None:
    restore_all(ctx, who)
    if ctx.state.has_notes and (mount := controlled_mount(ctx, ctx.state[who])):
        restore_all(ctx, mount.name)
