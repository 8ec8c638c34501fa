"""A session at a terminal, which prints what its commands give."""

from ..core.app.session import Session


class TerminalSession(Session):
    # Print JSON, or nothing.
    json = False
    quiet = False
