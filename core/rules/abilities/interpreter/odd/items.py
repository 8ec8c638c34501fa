"""Items that fit no tree of steps."""

from msgspec.structs import replace

from .....model.definitions import OddStep, SaveStep
from ..figures import left_in
from ..formulas import number
from ..scope import Scope
from ..steps import run
from ..steps.consequences import draw


def not_doubled(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Its damage is what a critical hit adds, so the critical hit does not double it."""
    run(replace(scope, save=SaveStep("con")), step.steps, targets)


def recharge(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """So many `dice` of charges come back. A `frail` one with none left is lost on a d20 of 1."""
    ctx, me, name = scope.ctx, scope.creature("self"), scope.origin.ability
    lost = f"{name} is lost"
    if not me.drawn.get(name) or (me.notes.get(lost) and not left_in(me, name)):
        return
    if step.values.get("frail") and not left_in(me, name) and number(scope, "1d20") == 1:
        ctx.note(me.name, lost, True)
        ctx.remark(me.name, f"With its last charge spent, {me.name}'s {name} is destroyed.")
    else:
        draw(ctx, me.name, name, -number(scope, step.values["dice"]))


ODD = {"not-doubled": not_doubled, "recharge": recharge}
