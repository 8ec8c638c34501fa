"""Carrying out a command and printing what it gives. Its module is imported only then."""

from importlib import import_module

from ...core.app.execute import execute
from ...core.app.receipt import Receipt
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
            done = execute(command, session)
            show(command, done, session)
            if command.name == "amend" and done.receipts[-1].dry_run and not session.json:
                _foresee(command, done.receipts[-1], session)
        elif session.json and shapes.has_reply(command) and command.name != "audit":
            say_json(shapes.reply(command, session))
        else:
            shows = getattr(import_module(f"..{found.home}", __package__), command.name)
            return shows(session, **command.values) is not False
        return True
    finally:
        session.json = usual


def _foresee(command: Command, receipt: Receipt, session: TerminalSession) -> None:
    """What follows the differences in an amendment's dry run."""
    from . import analysis

    analysis.compare(session, receipt)
    if command.values.get("simulate"):
        from . import simulating

        simulating.compare(session, receipt, command.values)
