"""The table of simple actions."""

from .....model.actions import Act
from .....model.conditions import Expiry
from ....common import grid
from ....common.effects.bearing import end_named, impose
from ....common.movement import half_speed, marks, prone
from ....context import NothingToDo, RuleContext
from ....ruleset import SimpleAction
from ..creature import armour, d20_tests
from ..position import grappling, mounts


def _until_next_turn(ctx: RuleContext, who: str) -> Expiry:
    creature = ctx.state[who]
    owner = str(creature.notes["rider"]) if mounts.is_controlled(creature) else who
    return Expiry("start", ctx.state.turn, owner)


def dodge(ctx: RuleContext, action: Act) -> None:
    impose(ctx, action.actor, "dodging", expiry=_until_next_turn(ctx, action.actor))


def help_out(ctx: RuleContext, action: Act) -> None:
    """Name the ally to be helped, or the enemy to be distracted."""
    helper, target = ctx.state[action.actor], ctx.state[str(action.target)]
    ally = helper.side == target.side
    if not ally:
        grid.must_adjoin(ctx, helper, target)
    name = "helped" if ally else "distracted"
    impose(ctx, target.name, name, helper.name, _until_next_turn(ctx, helper.name))


def hide(ctx: RuleContext, action: Act) -> None:
    impose(ctx, action.actor, "hidden")


def stabilize(ctx: RuleContext, action: Act) -> None:
    healer, patient = ctx.state[action.actor], ctx.state[str(action.target)]
    if patient.state != "dying":
        raise NothingToDo(f"{patient.name} is not dying.", "Only the dying can be stabilized.")
    grid.must_adjoin(ctx, healer, patient)
    if d20_tests.check(ctx, healer.name, "medicine", 10):
        ctx.rules.change_state(ctx, patient.name, "stable", "")


def stand(ctx: RuleContext, action: Act) -> None:
    if ctx.state[action.actor].gets("no-standing"):
        ctx.refuse(
            f"{action.actor} cannot stand up.", f"`sheet {action.actor}` shows what holds it."
        )
    half_speed(ctx, prone(ctx, action.actor))
    end_named(ctx, action.actor, "prone", "stood up")


ACTS = {
    "dash": SimpleAction("Gain its speed again in movement.", marks("dash")),
    "dodge": SimpleAction("Attacks on it have disadvantage until its next turn.", dodge),
    "disengage": SimpleAction("Its moves provoke nothing this turn.", marks("disengage")),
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
