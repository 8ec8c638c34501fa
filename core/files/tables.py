"""Text in rows and columns, as spreadsheets save it: any separator, and titles above the table."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from .. import limits
from ..errors import Refusal

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = ";\t,|"
# How far down the headings may be.
_TOP_LINES = 200
_BLOCK = 1 << 18


class TableRow(NamedTuple):
    """A row near the top, which fills the lines from `start` up to `end`, counted from 0."""

    separator: str
    start: int
    end: int
    cells: list[str]


def top_rows(text: str, separators: str = SEPARATORS) -> list[TableRow]:
    """The first rows, as each of the separators would split them."""
    top = [line[: limits.NOTE] for line in islice(_lines(text), _TOP_LINES)]
    rows = []
    for separator in separators:
        reader, start = csv.reader(top, delimiter=separator, skipinitialspace=True), 0
        with suppress(csv.Error):  # reading the whole table reports it, with its place
            for cells in reader:
                rows.append(TableRow(separator, start, start := reader.line_num, cells))
    return rows


def find_headings(rows: list[TableRow], known: Callable[[TableRow], int]) -> TableRow | None:
    """The first row with several known headings, or else with one, in its best splitting."""
    counts = [(count, row) for row in rows if (count := known(row))]
    return min(counts, key=lambda c: (c[0] < 2, c[1].start, -c[0]))[1] if counts else None


def split_rows(
    text: str, separator: str, skip: int, progress: Callable[[int, int], None] | None = None
) -> "Reader":
    """The rows after the first `skip` lines. A quotation mark out of place is a `csv.Error`."""
    lines = islice(_lines(text, separator, progress), skip, None)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def bad_quotes(place: str) -> Refusal:
    return Refusal(
        f"{place}: It is not valid CSV: a quotation mark is out of place, or a cell is too long.",
        "Look there for a quotation mark without its pair.",
    )


def _lines(
    text: str, separator: str = ",", progress: Callable[[int, int], None] | None = None
) -> Iterator[str]:
    # Padding after a closing quotation mark is harmless, but a strict reader stops at it.
    padding = re.compile(f'" +(?={re.escape(separator)}|$)', re.MULTILINE)

    def blocks(start: int = 0) -> Iterator[io.StringIO]:
        while start < len(text):
            if progress:
                progress(start, len(text))
            end = text.find("\n", start + _BLOCK) + 1 or len(text)
            yield io.StringIO(padding.sub('"', text[start:end]))
            start = end

    return chain.from_iterable(blocks())
