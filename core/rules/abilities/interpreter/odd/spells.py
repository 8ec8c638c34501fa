"""Spells that fit no tree of steps."""

from .....model.definitions import OddStep
from .....model.outcomes import Rolled
from ..formulas import filled
from ..scope import Scope
from ..steps import run


def weakest_first(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Its steps take the creatures, fewest hit points first, for as long as `dice` cover them."""
    ctx, dice = scope.ctx, filled(scope, step.values.get("dice", 0))
    left, working = ctx.total(dice, scope.bearer, "damage", "actor")
    ctx.emit(Rolled(scope.bearer, dice, working, left))
    for who in sorted(targets, key=lambda who: ctx.state[who].hp):
        if (left := left - ctx.state[who].hp) >= 0:
            run(scope, step.steps, [who])


ODD = {"weakest-first": weakest_first}
