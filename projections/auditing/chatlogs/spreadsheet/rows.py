"""A CSV of rolls, one face to a row. A row without a face is counted, and a wrong one refused."""

import csv
import re
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from .....core import limits
from .....core.errors import Refusal
from .....core.files.tables import bad_quotes, split_rows
from ..counter import Gap, RollCounter
from .layout import (
    HEADER_HINT,
    RollColumns,
    find_layout,
    is_heading,
    named_die,
    quoted,
    tidy,
    whole_number,
)

_BATCH = 20_000
_THOUSANDS = re.compile(r"[0-9][.,]000(?!0)")
_ASIDE = re.compile(r"#+(?: .*)?|```\w*")
# `null`, `Unknown`, `?`, nothing at all, or a spreadsheet's error.
_NO_FACE = re.compile(r"[^0-9]*+|#div/0!")
_SUMMARIES = ("total", "totals", "subtotal", "grand total", "sum", "average", "mean")

_Cells = tuple[str, ...]


def read(text: str, name: str, die: int | None, column: str | None, counter: RollCounter) -> None:
    layout = find_layout(text, name, column)
    die = layout.sides or die
    if layout.die is None and die is None:
        raise Refusal(
            f"{name} does not say which die was rolled.",
            "Add --die d20 (or the size that it was), or a column named die.",
        )
    rows = split_rows(text, layout.separator, layout.skip, counter.advance)
    try:
        # Logs repeat themselves, so each distinct row of a batch is read only once.
        while batch := Counter(map(tuple, islice(rows, _BATCH))):
            for cells, times in batch.items():
                try:
                    roll = _roll(cells, layout, die)
                except Refusal as refusal:
                    raise refusal.at(f"{name}, line {_line_of(cells, text, layout)}") from None
                if isinstance(roll, Gap):
                    counter.skip(roll, times)
                elif roll:
                    counter.count(counter.roller(roll[0]), roll[1], roll[2], times)
    except csv.Error:
        raise bad_quotes(f"{name}, line {_line_of(None, text, layout)}") from None


def _line_of(cells: _Cells | None, text: str, layout: RollColumns) -> int:
    """Where the first such row starts, or else the first that cannot be split."""
    rows, before = split_rows(text, layout.separator, layout.skip), 0
    with suppress(csv.Error):
        for row in rows:
            if tuple(row) == cells:
                break
            before = rows.line_num
    return layout.skip + before + 1


def _roll(cells: _Cells, layout: RollColumns, die: int | None) -> tuple[str, int, int] | Gap | None:
    """The roller, sides and face. None for an empty row, a `# comment` or the header again."""

    def cell(column: int | None) -> str:
        return cells[column] if column is not None and column < len(cells) else ""

    if any(map(_is_summary, cells[:2])) and not named_die(cell(layout.die)):
        raise Refusal("the row sums up other rows and is not a roll.", "Remove it.")
    try:
        sides, face = _die_and_face(cell(layout.die), cell(layout.face), die)
    except Refusal:
        words = " ".join(map(tidy, cells)).strip()
        shown = tidy(cell(layout.face))
        is_header = layout.heading and (shown == layout.heading or is_heading(shown))
        if not words or is_header or _ASIDE.fullmatch(words):
            return None
        if _NO_FACE.fullmatch(shown):
            return Gap.UNRECORDED
        raise
    if any(map(tidy, cells[layout.width :])):
        raise Refusal("the row has more cells than the table has columns.", HEADER_HINT)
    return cell(layout.roller), sides, face


@lru_cache(maxsize=4096)
def _is_summary(cell: str) -> bool:
    return tidy(cell).removesuffix(":") in _SUMMARIES


@lru_cache(maxsize=4096)
def _die_and_face(die_cell: str, face_cell: str, die: int | None) -> tuple[int, int]:
    sides = (named_die(die_cell) or whole_number(die_cell)) if tidy(die_cell) else die
    if not sides or _THOUSANDS.search(die_cell):
        raise Refusal(
            f"{quoted(die_cell)} is not one die." if tidy(die_cell) else "the die is missing.",
            "Write it as d20, and give each die a row of its own.",
        )
    if sides > limits.SIDES:
        raise Refusal(
            f"a d{sides} is past the limit of {limits.SIDES:,} sides.", "Remove that row."
        )
    face = whole_number(re.sub(r"^nat(?:ural)? ?", "", tidy(face_cell)))
    if face is None or (sides >= 1000 and _THOUSANDS.search(face_cell)):
        raise Refusal(
            f"{quoted(face_cell)} is not a face.",
            "Write a whole number in plain digits, or remove the row.",
        )
    if not 1 <= face <= sides:
        raise Refusal(
            f"a d{sides} has no face {face}.",
            f"Give what the die showed, from 1 to {sides}, without any bonus.",
        )
    return sides, face
