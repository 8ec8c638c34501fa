"""The commands that list fights and write one out."""

import sys
from typing import Any

from ... import projections
from ...core.files.writing import write_text
from ...projections import shapes
from ..render.output import columns, say_all
from ..render.results import say_done
from ..session import TerminalSession


def fights(session: TerminalSession) -> None:
    found = shapes.fights(session)["fights"]
    say_all(columns([("*" if f["current"] else " ", f["name"], *_summary(f)) for f in found]))


def _summary(fight: dict[str, Any]) -> tuple[str, str]:
    if "error" in fight:
        return "", "cannot be read; `audit` tells why"
    moment = f"round {fight['round']}" if fight["round"] else "not started"
    return fight["rules"], "ended" if fight["ended"] else moment


def export(session: TerminalSession, format: str | None, output: str | None, players: bool) -> None:
    format = format or ("markdown" if players else "jsonl")
    text = projections.export(session.fight, format, players=players)
    if output and output != "-":
        # Without the mark, a spreadsheet takes UTF-8 for the local code page.
        marked = format.lower() == "csv" and not text.isascii()
        write_text(output, text, "utf-8-sig" if marked else "utf-8")
        say_done(session, f"Wrote {output}.", shapes.written(output, format))
    elif session.json:
        say_done(session, text, shapes.exported(format, text))
    else:
        sys.stdout.flush()
        data = memoryview(text.encode())
        while data:
            data = data[sys.stdout.buffer.write(data) :]
