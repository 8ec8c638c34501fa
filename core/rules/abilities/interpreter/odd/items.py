"""Items that fit no tree of steps."""

from msgspec.structs import replace

from .....model.definitions import OddStep, SaveStep
from ..scope import Scope
from ..steps import run


def not_doubled(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Its damage is what a critical hit adds, so the critical hit does not double it."""
    run(replace(scope, save=SaveStep("con")), step.steps, targets)


ODD = {"not-doubled": not_doubled}
