"""Telling from its text, whatever its name, which tool wrote a file."""

import os
import re

from ....core import limits
from ....core.errors import Refusal
from . import fantasy_grounds
from .avrae import lines as avrae_lines
from .avrae import messages as discord
from .counter import FORMATS, Progress, RollCounter, RollLog
from .foundry import messages, text_export
from .lines import numbered_lines
from .loose_json import first_keys
from .roll20 import msgdata, page
from .spreadsheet import layout, rows
from .unknown import unknown

_JSON = re.compile(r'\s*+(?:\{\s*+(?:["}]|\Z)|\[\s*+(?:[{\["]|\]\s*+\Z|\Z))')
_BEFORE_JSON = re.compile(r'\s*+(?:(?:```|#|//).*+\s*+){1,9}(?:\[\s*+)?\{\s*+"')
_MARKUP = re.compile(r"\s*+<(?:[!?]|(?:html|head|body|meta|div|table)[\s>])", re.IGNORECASE)
_CSV = "CSV of rolls"


def read_rolls(
    text: str,
    name: str,
    die: int | None = None,
    progress: Progress | None = None,
    column: str | None = None,
) -> RollLog:
    """Count the faces in another tool's log and check its totals.

    `name` is the file's, for messages. `die` gives the sides where a CSV does not, and `column` the
    heading of its faces. `progress(done, total)` is called now and then.
    """
    if die is not None and not 1 <= die <= limits.SIDES:
        raise Refusal(f"A die has from 1 to {limits.SIDES:,} sides.", "Write it as in --die d20.")
    if not text or text.isspace():
        raise Refusal(f"{name} is empty.", FORMATS)
    counter = RollCounter(progress)
    kind = _read(text, name, die, column, counter)
    if kind != _CSV:
        _no_column(name, column)
    return _with_rolls(counter.closed(kind), name)


def read_folder(
    name: str, die: int | None = None, progress: Progress | None = None, column: str | None = None
) -> RollLog:
    """The same for a Foundry world, whose rolls name their own dice."""
    from .foundry import world

    _no_column(name, column)
    counter = RollCounter(progress)
    world.read(name, counter)
    return _with_rolls(counter.closed("Foundry VTT world"), name)


def _read(text: str, name: str, die: int | None, column: str | None, counter: RollCounter) -> str:
    if _JSON.match(text):
        keys = first_keys(text, name)
        if keys.intersection(discord.KEYS):
            discord.read(text, name, counter)
            return "Avrae messages"
        if not keys.intersection(messages.KEYS):
            raise unknown(text, name)
        messages.read(text, name, messages.MessageReader(counter, {}))
        if name.endswith("messages.db") and os.path.isdir(name.removesuffix(".db")):
            counter.note("Later chat is in the folder `messages` beside this file.")
        return "Foundry VTT messages"
    if _BEFORE_JSON.match(text):
        raise Refusal(f"{name} has a comment or a code fence before its JSON.", "Remove it.")
    if text_export.is_in(text):
        text_export.read(text, counter)
        return "Foundry VTT chat log"
    if msgdata.is_in(text):
        msgdata.read(text, name, counter)
        return "Roll20 chat archive"
    if page.is_in(text):
        page.read(text, counter)
        return "Roll20 chat archive"
    if fantasy_grounds.is_in(text):
        fantasy_grounds.read(text, counter)
        return "Fantasy Grounds chat log"
    if _MARKUP.match(text):
        raise unknown(text, name)
    if not column and avrae_lines.is_in(text) and not layout.has_header(text):
        avrae_lines.read_lines(numbered_lines(text, counter), counter)
        return "Avrae text"
    rows.read(text, name, die, column, counter)
    return _CSV


def _no_column(name: str, column: str | None) -> None:
    if column is not None:
        raise Refusal(f"{name} is not a table, so it has no columns.", "Leave out --column.")


def _with_rolls(log: RollLog, name: str) -> RollLog:
    if not (log.tally or log.checked or log.unchecked):
        raise Refusal(
            f"{name} ({log.kind}) holds no rolls.",
            "Check that it was saved after dice were rolled.",
        )
    return log
