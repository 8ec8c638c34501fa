"""The live prompt."""

from .command import command
from .session import Session


@command("play")
def play(session: Session, as_json: bool) -> None:
    """Play at a prompt, with completion and the tracker in view."""
    raise NotImplementedError
