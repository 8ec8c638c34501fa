"""What `simulate` and `--simulate` answer, given a command's values."""

from typing import Any

from ....core.app.receipt import Receipt
from ....core.app.session import Session
from ....core.errors import Refusal
from ....core.model.viewer import Viewer
from .simulate import Comparison, Simulation, simulate_ruling
from .simulate import simulate as simulate_fight
from .workers import Progress


def simulate(
    session: Session, viewer: Viewer, progress: Progress | None = None, **values: Any
) -> Simulation:
    _for_the_referee(viewer)
    return simulate_fight(session.fight, progress=progress, **_given(values, *values))


def comparison(
    session: Session,
    viewer: Viewer,
    receipt: Receipt,
    values: dict[str, Any],
    progress: Progress | None = None,
) -> Comparison:
    _for_the_referee(viewer)
    options = _given(values, "runs", "jobs")
    return simulate_ruling(session.fight, receipt, progress=progress, **options)


def _given(values: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: values[name] for name in names if values.get(name) is not None}


def _for_the_referee(viewer: Viewer) -> None:
    if not viewer.referee:
        raise Refusal("Hidden figures go into a simulation.", "The referee can run it.")
