"""The table of simple actions."""

from ....errors import Refusal
from ....model.actions import Act
from ....model.conditions import Expiry
from ....model.outcomes import HpSet
from ....model.state import Creature
from ....model.values import Turn
from ...common import grid
from ...common.budget import first_of, started
from ...common.effects.bearing import end_named, impose
from ...common.movement import prone
from ...context import NothingToDo, RuleContext
from ...ruleset import SimpleAction
from .melee import can_find, recently
from .sheet import HELPLESS


def parry(ctx: RuleContext, action: Act) -> None:
    who, now = action.actor, ctx.state.round
    started(ctx)
    if ctx.state[who].notes.get("attacked-in") == now:
        ctx.refuse(f"{who} has attacked this round.", "Parry in a round with no attack.")
    impose(ctx, who, "parrying", expiry=Expiry("turn", Turn(now + 1)))


def _beside(ctx: RuleContext, action: Act) -> Creature:
    target = ctx.state[str(action.target)]
    grid.must_adjoin(ctx, ctx.state[action.actor], target)
    return target


def _at_its_mercy(ctx: RuleContext, action: Act) -> Creature:
    actor, victim = ctx.state[action.actor], _beside(ctx, action)
    if victim.state == "dead":
        raise Refusal(f"{victim.name} is dead.", "Choose a living target.")
    if not can_find(ctx, actor, victim):
        ctx.refuse(f"{victim.name} is invisible.", "Add --detected if it has been found.")
    if not first_of(victim, HELPLESS):
        ctx.refuse(f"{victim.name} is not helpless.", "Use `attack`.")
    if recently(ctx, actor, "beset-in"):
        ctx.refuse(f"{actor.name} has been attacked this round or the last.", "Use `attack`.")
    if "once" in actor.spent or "parrying" in actor.conditions:
        ctx.refuse(f"{actor.name} has no time for that in this round.", "It is one a round.")
    ctx.spend(actor.name, "once")
    return victim


def slay(ctx: RuleContext, action: Act) -> None:
    victim = _at_its_mercy(ctx, action)
    ctx.emit(HpSet(victim.name, min(victim.hp, 0), victim.max_hp))
    ctx.rules.change_state(ctx, victim.name, "dead", "slain")


def bind(ctx: RuleContext, action: Act) -> None:
    impose(ctx, _at_its_mercy(ctx, action).name, "bound", action.actor)


def stabilize(ctx: RuleContext, action: Act) -> None:
    patient = _beside(ctx, action)
    if patient.state != "dying":
        raise NothingToDo(f"{patient.name} is not dying.", "Only the dying can be stabilized.")
    ctx.rules.change_state(ctx, patient.name, "stable", "")


def stand(ctx: RuleContext, action: Act) -> None:
    end_named(ctx, prone(ctx, action.actor).name, "prone", "stood up")


ACTS = {
    "parry": SimpleAction("Forgo this round's attacks to parry.", parry, cost="", needs_turn=False),
    "slay": SimpleAction(
        "Kill a helpless creature.", slay, needs_target=True, details=("detected",)
    ),
    "bind": SimpleAction(
        "Tie up a helpless creature.", bind, needs_target=True, details=("detected",)
    ),
    "stabilize": SimpleAction("Stop the dying from bleeding.", stabilize, needs_target=True),
    "stand": SimpleAction("Get up, which takes a routine.", stand),
}
