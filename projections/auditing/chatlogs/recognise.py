"""Telling from its text, whatever its name, which tool wrote a file."""

import re

from ....core import limits
from ....core.errors import Refusal
from .counter import FORMATS, Progress, RollCounter, RollLog
from .foundry import messages
from .roll20 import msgdata, page
from .spreadsheet import rows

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
    counter = RollCounter(progress)
    if _JSON.match(text):
        kind = "Foundry VTT messages"
        messages.read(text, name, counter)
    elif msgdata.is_in(text):
        kind = "Roll20 chat archive"
        msgdata.read(text, name, counter)
    elif page.is_in(text):
        kind = "Roll20 chat archive"
        page.read(text, counter)
    elif _MARKUP.match(text):
        raise Refusal(
            f"{name} is a web page without Roll20 chat messages.",
            "In Roll20, open the chat archive, choose Show on One Page and save that page.",
        )
    else:
        kind = "CSV of rolls"
        rows.read(text, name, die, counter)
    log = counter.closed(kind)
    if not (log.tally or log.checked or log.unchecked):
        raise Refusal(f"{name} holds no rolls.", "Check that it was saved after dice were rolled.")
    return log
