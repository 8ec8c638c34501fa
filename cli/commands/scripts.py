"""Running commands from a file, one a line."""

import sys
from itertools import groupby, islice

from ... import projections
from ...core.errors import Refusal, StoreError
from ...core.files.textfile import read_stream, read_text
from ...core.language.command import Command
from ...core.language.scripts import ScriptLine, check, read_script
from ...core.model.actions import Action
from ...projections import shapes
from ..render.output import say, say_json
from ..session import TerminalSession
from .dispatch import carry_out

# How many actions of a quiet script go into one transaction.
_BATCH = 200
Lines = list[tuple[str, ScriptLine]]


def run(session: TerminalSession, file: str, quiet: bool) -> None:
    name = "<stdin>" if file == "-" else file
    text = read_stream(sys.stdin.buffer, name) if file == "-" else read_text(file)
    session.quiet = quiet
    (_run_in_batches if quiet else _run_each)(session, read_script(text, name))


def run_line(session: TerminalSession, line: ScriptLine) -> None:
    try:
        if isinstance(command := line.command, Refusal):
            raise command
        if command.name == "expect":
            check(shapes.status(projections.status(session.fight)), **command.values)
        elif not carry_out(command, session):
            raise Refusal(f"The {command.name} failed.", "It says why above.")
    except Refusal as refusal:
        if isinstance(refusal, StoreError) or not line.must_fail:
            raise
        if session.json and not session.quiet:
            say_json(shapes.expected_refusal(refusal))
        elif not session.quiet:
            say(f"!  Refused, as it should be: {refusal.reason}")
        return
    if line.must_fail:
        raise Refusal("This line should have been refused, and was not.", "`undo` takes it back.")


def _plain_action(line: ScriptLine) -> Action | None:
    command = line.command
    if isinstance(command, Command) and not (command.values or command.terms or line.must_fail):
        return None if command.name == "new" else command.action
    return None


def _run_each(session: TerminalSession, lines: Lines) -> None:
    for place, line in lines:
        try:
            run_line(session, line)
        except Refusal as refusal:
            raise refusal.at(place) from None
        sys.stdout.flush()


def _run_in_batches(session: TerminalSession, lines: Lines) -> None:
    """A batch that is refused is run again line by line, so that the lines before it stay."""
    for plain, group in groupby(lines, lambda placed: _plain_action(placed[1]) is not None):
        while batch := list(islice(group, _BATCH)):
            try:
                if plain:
                    actions = filter(None, (_plain_action(line) for _, line in batch))
                    session.fight.apply_all(actions, user=session.user)
                    continue
            except StoreError as error:
                raise error.at(batch[0][0]) from None
            except Refusal:
                pass
            _run_each(session, batch)
