"""Rosters in rows and columns, as spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from ...errors import Refusal
from ...text.phrasing import clipped
from ..tables import TableRow, bad_quotes, find_headings, split_rows, top_rows
from .columns import Columns
from .listing import Listing

# How many headings are read.
_WIDEST = 1_000
_SUMMARY = re.compile(r"((grand|party|sub)[ -]?)?(totals?|sum|average|avg|mean)( \(?\d+\)?)?:?")
_RULE = re.compile(r"[\s:=+-]*")


def read_table(name: str, text: str, columns: Columns) -> Listing:
    headings = find_headings(top_rows(text), lambda row: columns.known(row.cells[:_WIDEST]))
    if not headings:
        raise no_headings(name, text)
    return tabulate(name, _rows(name, text, headings), columns)


def no_headings(name: str, text: str) -> Refusal:
    what = "has no column of names" if text.strip() else "is empty"
    return Refusal(f"{name} {what}.", "Start it with a row of headings, such as Name,HP,AC.")


def _rows(name: str, text: str, headings: TableRow) -> Iterator[tuple[int, list[str]]]:
    """The rows from the headings down, numbered as a spreadsheet shows them."""
    number = above = headings.start
    try:
        for number, row in enumerate(split_rows(text, headings.separator, above), above + 1):
            if any(row):
                yield number, row
    except csv.Error:
        raise bad_quotes(f"{name}, row {number + 1}") from None


def tabulate(name: str, rows: Iterable[tuple[int, list[str]]], columns: Columns) -> Listing:
    """The first row holds the headings."""
    listing = Listing()
    headings: list[str] = []
    naming: list[int] = []
    for number, row in rows:
        cells, place = [cell.strip() for cell in row], f"{name}, row {number}"
        if not headings:
            headings = cells[:_WIDEST]
            options = map(columns.find, headings)
            naming = [n for n, option in enumerate(options) if option and option.name == "name"]
        elif cells == headings or _is_filler(cells):
            continue
        elif _is_summary(cells, naming):
            listing.skipped.append(place)
        else:
            listing.add(place, _paired(place, headings, cells))
    return listing


def _is_filler(cells: list[str]) -> bool:
    """An empty row, a ruled line or a comment."""
    return all(map(_RULE.fullmatch, cells)) or (cells[0].startswith("# ") and not any(cells[1:]))


def _is_summary(cells: list[str], naming: list[int]) -> bool:
    label = next(filter(None, (*(cells[n] for n in naming if n < len(cells)), *cells)))
    return bool(_SUMMARY.fullmatch(label.lower()))


def _paired(place: str, headings: list[str], cells: list[str]) -> list[tuple[str, object]]:
    if stray := next(filter(None, cells[len(headings) :]), None):
        raise Refusal(
            f"{place}: '{clipped(stray)}' stands beyond the last of the {len(headings)} columns.",
            'Put a value that holds the separator in quotation marks, like "dagger, sling".',
        )
    return [
        (heading or f"column {n}", cell)
        for n, (heading, cell) in enumerate(zip_longest(headings, cells, fillvalue=""), 1)
        if heading or cell
    ]
