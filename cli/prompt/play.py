"""The `play` command: the script language, a line at a time, outliving every mistake."""

import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...core.errors import MissingDie, Refusal, die_for
from ...core.language.scripts import read_line, words_of
from ...core.language.shorthand import command_place
from ...core.schema.kinds import face_list, whole
from ...core.text.escaping import printable
from ..commands.scripts import run_line
from ..commands.shell import asks_for_help
from ..render.output import say, say_all, say_refusal
from ..session import TerminalSession
from . import help_text
from .shortcuts import spelled_out

# Shows a question and gives the answer. Raises EOFError or KeyboardInterrupt.
Reader = Callable[[str], str]


class _Cancelled(Exception):
    pass


def play(session: TerminalSession) -> None:
    read: Reader = _read_plainly
    answer: Reader = _read_plainly
    if sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        from .console import Console

        console = Console(session)
        read, answer = console.read_command, console.read_answer
        say("`help` lists the commands, Tab completes, and `quit` leaves.")
    elif sys.stdin.isatty():
        say(
            "`new NAME` opens a fight, `help` lists the commands, and `quit` leaves.",
            stream=sys.stderr,
        )
    if read is _read_plainly and isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape")
    if not sys.stdin.isatty():
        _converse(session, read)
        return
    session.ask = lambda missing: _ask(answer, missing)
    # Ctrl-C is heard only where it is expected, however often it is pressed.
    with _on_interrupt(lambda *_: None):
        _converse(session, read)


def _converse(session: TerminalSession, read: Reader) -> None:
    while True:
        try:
            lines = read("> ").split("\n")
            for line in lines:
                if not _survive(session, line):
                    return
                sys.stdout.flush()
        except EOFError:
            return
        except KeyboardInterrupt:
            if not sys.stdin.isatty():
                raise


def _survive(session: TerminalSession, line: str) -> bool:
    """Carry out a line, and say whether to go on."""
    try:
        with _on_interrupt(signal.default_int_handler):
            return _obey(session, line)
    except Refusal as refusal:
        say_refusal(refusal, session.json)
    except _Cancelled:
        say("Cancelled; nothing was recorded.")
    except KeyboardInterrupt:
        say("Interrupted; `log` shows what stands.", stream=sys.stderr)
        raise
    except OSError:
        raise
    except Exception as error:
        reason = f"fightlog failed on that line, with {type(error).__name__}: {error}."
        say_refusal(Refusal(reason, "What was recorded stands; `log` shows it."), session.json)
    return True


def _obey(session: TerminalSession, line: str) -> bool:
    words = words_of(line.removeprefix("\ufeff"))
    if not words:
        return True
    name, *rest = words[command_place(words) :] or [""]
    name = name.lower()
    if name in ("quit", "exit"):
        return False
    if name in ("help", "?", "--help", "-h"):
        about = rest[0] if rest and rest[0] not in ("help", "quit", "exit", "expect") else None
        say_all(help_text.brief(session, about) if about else help_text.overview(session))
    elif asks_for_help(rest):
        say_all(help_text.full(name))
    else:
        run_line(session, read_line(spelled_out(words, session)))
    return True


def _ask(read: Reader, missing: MissingDie) -> int:
    while True:
        try:
            text = read(f"{die_for(missing.sides, missing.who, missing.purpose)}: ").strip()
        except (EOFError, KeyboardInterrupt):
            raise _Cancelled from None
        try:
            return face_list(missing.sides, whole(text))[0]
        except Refusal as refusal:
            reason = f"{refusal.reason} " if text else ""
            say(f"{reason}Give a face from 1 to {missing.sides}; Ctrl-C cancels.")


def _read_plainly(question: str) -> str:
    sys.stdout.flush()
    if sys.stdin.isatty():
        print(printable(question), end="", file=sys.stderr, flush=True)
    with _on_interrupt(signal.default_int_handler):
        line = sys.stdin.readline()
    if not line:
        raise EOFError
    return line.rstrip("\r\n")


@contextmanager
def _on_interrupt(handler: Callable[..., object]) -> Iterator[None]:
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
