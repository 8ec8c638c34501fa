"""Telling from its text, whatever its name, which tool wrote a file."""

import re

from ....core import limits
from ....core.errors import Refusal
from . import foundry, roll20, roll20_data, spreadsheet
from .ledger import FORMATS, Progress, RollCounter, RollLog

_JSON = re.compile(r'\s*+(?:\{\s*+(?:["}]|\Z)|\[\s*+(?:[{\["]|\]\s*+\Z|\Z))')
_MARKUP = re.compile(r"\s*+<(?:[!?]|(?:html|head|body|meta|div|table)[\s>])", re.IGNORECASE)


def read_rolls(
    text: str, name: str, die: int | None = None, progress: Progress | None = None
) -> RollLog:
    """Count the faces in another tool's log and check its totals.

    `name` is the file's, for messages. `die` gives the sides where a CSV does not.
    `progress(done, total)` is called now and then.
    """
    if die is not None and not 1 <= die <= limits.SIDES:
        raise Refusal(f"A die has from 1 to {limits.SIDES:,} sides.", "Write it as in --die d20.")
    if not text or text.isspace():
        raise Refusal(f"{name} is empty.", FORMATS)
    ledger = RollCounter(progress)
    if _JSON.match(text):
        kind = "Foundry VTT messages"
        foundry.read(text, name, ledger)
    elif roll20_data.is_in(text):
        kind = "Roll20 chat archive"
        roll20_data.read(text, name, ledger)
    elif roll20.is_in(text):
        kind = "Roll20 chat archive"
        roll20.read(text, ledger)
    elif _MARKUP.match(text):
        raise Refusal(
            f"{name} is a web page without Roll20 chat messages.",
            "In Roll20, open the chat archive, choose Show on One Page and save that page.",
        )
    else:
        kind = "CSV of rolls"
        spreadsheet.read(text, name, die, ledger)
    log = ledger.closed(kind)
    if not (log.tally or log.checked or log.unchecked):
        raise Refusal(f"{name} holds no rolls.", "Check that it was saved after dice were rolled.")
    return log
