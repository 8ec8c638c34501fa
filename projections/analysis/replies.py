"""What `odds`, `simulate` and an amendment's dry run answer, given a command's values."""

from typing import Any

from ...core.app.receipt import Receipt
from ...core.app.session import Session
from ...core.model.actions import Action
from ...core.model.viewer import Viewer
from . import odds as one_action


def odds(session: Session, viewer: Viewer, of: Action | str, players: bool) -> one_action.Odds:
    return one_action.odds(session.fight, of, players=players, viewer=viewer)


def foresight(
    session: Session, viewer: Viewer, receipt: Receipt, values: dict[str, Any]
) -> dict[str, Any]:
    """The keys that an amendment's dry run gains."""
    both = one_action.amendment_odds(session.fight, receipt, viewer)
    return {"odds": both} if both else {}
