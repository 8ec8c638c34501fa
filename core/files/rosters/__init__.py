"""Rosters: files that list creatures to add, as CSV, TSV, JSON or TOML."""

import os
import re

from msgspec import Struct

from ...errors import Refusal
from ...model.actions import Add
from ...rules.ruleset import Ruleset
from ..textfile import read_text
from .columns import Columns
from .documents import read_document
from .listing import MOST_CHARACTERS, too_long
from .rows import action_for
from .tables import read_table

__all__ = ["Roster", "read_roster"]


class Roster(Struct, frozen=True):
    """`rows` pairs a place, such as `party.csv, row 4`, with its action.

    `ignored` holds the headings that were not used, and `skipped` the places of rows of totals.
    """

    rows: tuple[tuple[str, Add], ...]
    ignored: tuple[str, ...]
    skipped: tuple[str, ...] = ()


def read_roster(
    path: str | os.PathLike[str], rules: Ruleset, defaults: Add | None = None
) -> Roster:
    """`defaults` holds options, such as `pc`, for the rows that do not give them."""
    name, text = os.path.basename(path), read_text(path)
    if len(text) > MOST_CHARACTERS:
        raise too_long()
    # Text copied from a chat comes in a code fence. Its lines stay, for the sake of row numbers.
    text = re.sub(r"(?m)^```\w*$", "", text)
    columns = Columns(rules, bool(defaults and defaults.traits))
    listing = read_document(name, text, columns) or read_table(name, text, columns)
    if not listing.records:
        raise Refusal(f"{name} lists no creatures.", "Give each a row, with its name and HP.")
    rows = tuple((r.place, action_for(r, columns, defaults or Add())) for r in listing.records)
    headings = dict.fromkeys(h for record in listing.records for h, _ in record.cells)
    ignored = (*listing.ignored, *(h for h in headings if not columns.find(h)))
    return Roster(rows, tuple(dict.fromkeys(ignored)), tuple(listing.skipped))
