"""The table of simple actions, and the long rest."""

from collections.abc import Mapping
from typing import Any

from ....errors import Refusal
from ....model.actions import Act
from ....model.outcomes import Gauged
from ....model.values import Expiry, Modifier
from ...common import grid
from ...common.damage import restore
from ...common.effects import end_named, impose
from ...common.movement import dash
from ...context import RuleContext
from ...ruleset import Command, SimpleAction
from . import armour, d20_tests, grappling, mounts
from .conditions import exhaust, exhaustion
from .sheet import sheet_of

POOLS = {"hit-dice": "hit_dice", "mp": "mp"}


def _until_next_turn(ctx: RuleContext, who: str) -> Expiry:
    creature = ctx.state[who]
    owner = str(creature.notes["rider"]) if mounts.is_controlled(creature) else who
    return Expiry("start", ctx.state.turn, owner)


def dodge(ctx: RuleContext, action: Act) -> None:
    impose(ctx, action.actor, "dodging", expiry=_until_next_turn(ctx, action.actor))


def disengage(ctx: RuleContext, action: Act) -> None:
    ctx.spend(action.actor, "disengage")


def help_out(ctx: RuleContext, action: Act) -> None:
    """Name the ally to be helped, or the enemy to be distracted."""
    helper, target = ctx.state[action.actor], ctx.state[str(action.target)]
    ally = helper.side == target.side
    if not ally and not grid.within(ctx, helper, target, ctx.rules.cell):
        ctx.refuse(f"{target.name} is not next to {helper.name}.", "Move closer.")
    name = "helped" if ally else "distracted"
    impose(ctx, target.name, name, helper.name, _until_next_turn(ctx, helper.name))


def hide(ctx: RuleContext, action: Act) -> None:
    impose(ctx, action.actor, "hidden")


def stabilize(ctx: RuleContext, action: Act) -> None:
    healer, patient = ctx.state[action.actor], ctx.state[str(action.target)]
    if patient.state != "dying":
        raise Refusal(f"{patient.name} is not dying.", "Only the dying can be stabilized.")
    if not grid.within(ctx, healer, patient, ctx.rules.cell):
        ctx.refuse(f"{patient.name} is not next to {healer.name}.", "Move closer.")
    if d20_tests.check(ctx, healer.name, "medicine", 10):
        ctx.rules.change_state(ctx, patient.name, "stable", "")


def pay_to_stand(ctx: RuleContext, who: str) -> None:
    if "prone" not in ctx.state[who].conditions:
        raise Refusal(f"{who} is not prone.", "There is no need to stand.")
    mounts.half_speed(ctx, ctx.state[who])


def stand(ctx: RuleContext, action: Act) -> None:
    pay_to_stand(ctx, action.actor)
    end_named(ctx, action.actor, "prone", "stood up")


def fill_pools(ctx: RuleContext, who: str, changed: Mapping[str, Any]) -> None:
    for option, gauge in POOLS.items():
        if option in changed:
            left, _, most = (changed[option] or "0").partition("/")
            if most and int(left) > int(most):
                raise Refusal(f"--{option} {left}/{most} is more than all.", "Write LEFT/MAXIMUM.")
            ctx.emit(Gauged(who, gauge, int(left)))


def spent_of(ctx: RuleContext, who: str, gauge: str) -> tuple[int, int]:
    """How much of a pool is spent, and its maximum."""
    creature = ctx.state[who]
    most = int(getattr(sheet_of(creature), gauge).rpartition("/")[2] or 0)
    return most - creature.gauges.get(gauge, 0), most


def sleep(ctx: RuleContext, who: str, hit_dice: int, mp: int, levels: int) -> None:
    """A night that gives back all HP, and this much of the rest."""
    creature = ctx.state[who]
    if creature.state == "dead":
        raise Refusal(f"{who} is dead.", "Rest does nothing for the dead.")
    exhaust(ctx, who, max(exhaustion(creature) - levels, 0))
    for gauge, amount in (("hit_dice", max(hit_dice, 1)), ("mp", mp)):
        if regained := min(amount, spent_of(ctx, who, gauge)[0]):
            ctx.emit(Gauged(who, gauge, creature.gauges.get(gauge, 0) + regained))
    if missing := ctx.state[who].max_hp - creature.hp:
        restore(ctx, who, [Modifier("all lost HP", missing, "long rest")], cause="a long rest")


def rest(ctx: RuleContext, who: str) -> None:
    sleep(ctx, who, spent_of(ctx, who, "hit_dice")[1] // 2, spent_of(ctx, who, "mp")[0], 1)


ACTS = {
    "dash": SimpleAction("Gain its speed again in movement.", dash),
    "dodge": SimpleAction("Attacks on it have disadvantage until its next turn.", dodge),
    "disengage": SimpleAction("Its moves provoke nothing this turn.", disengage),
    "help": SimpleAction("Help an ally, or distract an enemy.", help_out, needs_target=True),
    "hide": SimpleAction("Become hidden.", hide),
    "stabilize": SimpleAction("Medicine DC 10 on the dying.", stabilize, needs_target=True),
    "shield": SimpleAction("Ready or stow a shield.", armour.shield),
    "stand": SimpleAction("Get up, for half its speed.", stand, cost="", is_movement=True),
    "don": SimpleAction("Put armour on.", armour.don_or_doff, cost="", details=("armor",)),
    "doff": SimpleAction("Take armour off.", armour.don_or_doff, cost=""),
    "climb": SimpleAction("Climb on a much larger creature.", grappling.climb, needs_target=True),
    "mount": SimpleAction(
        "Mount, for half its speed.", mounts.mount, cost="", needs_target=True, is_movement=True
    ),
    "dismount": SimpleAction(
        "Dismount, for half its speed.", mounts.dismount, cost="", is_movement=True
    ),
}
COMMANDS = {"rest": Command("Take a long rest.", "rest Mira", ("NAME",), rest)}
