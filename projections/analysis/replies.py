"""What `odds`, `simulate` and an amendment's dry run answer, given a command's values."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ... import projections
from ...core.app.receipt import Receipt
from ...core.app.session import Session
from ...core.errors import Refusal
from ...core.model.actions import Action
from ...core.model.viewer import Viewer
from .odds import Odds, amendment_odds

if TYPE_CHECKING:
    from .simulation.simulate import Simulation

_Progress = Callable[[int], None] | None


def odds(session: Session, viewer: Viewer, of: Action | str, players: bool) -> Odds:
    return projections.odds(session.fight, of, players=players, viewer=viewer)


def simulate(
    session: Session, viewer: Viewer, progress: _Progress = None, **values: Any
) -> "Simulation":
    from .simulation.simulate import simulate

    _for_the_referee(viewer)
    return simulate(session.fight, progress=progress, **_given(values, *values))


def foresight(
    session: Session,
    viewer: Viewer,
    receipt: Receipt,
    values: dict[str, Any],
    progress: _Progress = None,
) -> dict[str, Any]:
    """The keys that an amendment's dry run gains: `odds`, and with --simulate `simulation`."""
    found: dict[str, Any] = {}
    if both := amendment_odds(session.fight, receipt, viewer):
        found["odds"] = both
    if values.get("simulate"):
        from .simulation.simulate import simulate_ruling

        _for_the_referee(viewer)
        options = _given(values, "runs", "jobs")
        found["simulation"] = simulate_ruling(session.fight, receipt, progress=progress, **options)
    return found


def _given(values: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: values[name] for name in names if values.get(name) is not None}


def _for_the_referee(viewer: Viewer) -> None:
    if not viewer.referee:
        raise Refusal("Hidden figures go into a simulation.", "The referee can run it.")
