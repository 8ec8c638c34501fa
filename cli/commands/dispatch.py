"""Carrying out a command and printing what it gives. Its module is imported only then."""

from importlib import import_module

from ...core.app.execute import execute
from ...core.language.catalogue import COMMANDS, Signature
from ...core.language.command import Command
from ...projections import shapes
from ..render.output import say_json
from ..render.results import show
from ..session import TerminalSession


def carry_out(command: Command, session: TerminalSession) -> bool:
    """Says whether it passed, which only a check such as `audit` may not."""
    usual, session.json = session.json, session.json or command.json
    try:
        found = COMMANDS.get(command.name)
        if not (isinstance(found, Signature) and found.home):
            show(command, execute(command, session), session)
        elif session.json and shapes.has_reply(command) and command.name != "audit":
            say_json(shapes.reply(command, session))
        else:
            shows = getattr(import_module(f"..{found.home}", __package__), command.name)
            return shows(session, **command.values) is not False
        return True
    finally:
        session.json = usual
