"""Rosters: files that list creatures to add. Our own are CSV, TSV, JSON or TOML."""

import os
import re
from collections.abc import Collection

from msgspec import Struct

from ...errors import Misuse, Refusal
from ...model.actions import Add, Set
from ...model.state import State
from ...rules.ruleset import Ruleset
from ...text.phrasing import listed
from ..creatures.lookalikes import lookalike
from ..creatures.recognise import in_json, in_text
from ..imported import Imported
from ..picking import chosen
from ..textfile import read_named
from .columns import Columns
from .documents import read_document
from .listing import MOST_CHARACTERS, Listing, too_long
from .rows import action_for
from .tables import read_table

__all__ = ["Roster", "read_roster"]

_OF_A_WORLD = ("world.json", "CURRENT", "data/messages", "data/actors")


class Roster(Struct, frozen=True):
    """`rows` pairs a place, such as `party.csv, row 4`, with its action.

    `ignored` holds the headings that were not used, and `skipped` the places of rows of totals.
    `imports` tells what was read from another program's file, and `notes` how to get more.
    """

    rows: tuple[tuple[str, Add | Set], ...]
    ignored: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    imports: tuple[Imported, ...] = ()
    notes: tuple[str, ...] = ()


def read_roster(
    path: str | os.PathLike[str],
    rules: Ruleset,
    defaults: Add | None = None,
    only: Collection[str] = (),
    state: State | None = None,
) -> Roster:
    """`defaults` holds options, such as `pc`, for the rows that do not give them.

    `only` picks creatures by name, and the fight's `state` has the table's own definitions.
    """
    defaults = defaults or Add()
    if os.path.isdir(path) and any(os.path.exists(os.path.join(path, n)) for n in _OF_A_WORLD):
        raise Refusal(
            f"{os.fspath(path)} seems to be a folder of a Foundry world.",
            "In Foundry, right-click the actor and choose Export Data.",
        )
    name, text = read_named(path)
    if not (found := in_json(name, text)):
        columns = Columns(rules, defaults.traits)
        try:
            return _own(name, _listing(name, text, columns), columns, defaults, only)
        except Refusal as refusal:
            is_table = isinstance(refusal, Misuse) or refusal.reason.startswith(f"{name}, row ")
            if not (found := in_text(name, text, partly=not is_table)):
                raise (None if is_table else lookalike(name, text)) or refusal from None
    from ..creatures.choosing import additions
    from ..creatures.enrolling import Enroller

    rows, imports = additions(name, found, Enroller(rules, state, name), defaults, only)
    return Roster(tuple(rows), imports=tuple(imports))


def _listing(name: str, text: str, columns: Columns) -> Listing:
    if len(text) > MOST_CHARACTERS:
        raise too_long()
    # Text copied from a chat comes in a code fence. Its lines stay, for the sake of row numbers.
    text = re.sub(r"(?m)^```\w*$", "", text)
    listing = read_document(name, text, columns) or read_table(name, text, columns)
    if not listing.records:
        raise Refusal(f"{name} lists no creatures.", "Give each a row, with its name and HP.")
    return listing


def _own(
    name: str, listing: Listing, columns: Columns, defaults: Add, only: Collection[str]
) -> Roster:
    if defaults.name and len(listing.records) > 1:
        raise Misuse(
            "A name does not go with a roster of several rows.",
            "A roster takes only defaults for its rows, such as --pc; --only NAME picks one.",
        )
    rows = [(r.place, action_for(r, columns, defaults)) for r in listing.records]
    picked = chosen(name, [row.name or row.monster or "" for _, row in rows], only)
    headings = dict.fromkeys(h for record in listing.records for h, _ in record.cells)
    ignored = [*dict.fromkeys([*listing.ignored, *(h for h in headings if not columns.find(h))])]
    more = Columns(columns.rules, traits=True)
    waiting = [heading for heading in ignored if heading in headings and more.find(heading)]
    notes = (f"With --traits, {listed(waiting)} would be read and applied.",) if waiting else ()
    return Roster(
        tuple(rows[at] for at in picked), tuple(ignored), tuple(listing.skipped), (), notes
    )
