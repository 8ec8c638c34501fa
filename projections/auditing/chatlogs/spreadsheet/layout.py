"""How a CSV of rolls is laid out: its separator, its header, and how its cells are spelled."""

import re
import unicodedata
from itertools import pairwise, takewhile
from typing import NamedTuple

from .....core.errors import Refusal
from .....core.files.tables import SEPARATORS, TableRow, find_headings, top_rows
from .....core.text.escaping import printable
from .....core.text.phrasing import clipped, listed
from ..unknown import likeness, unknown

HEADER_HINT = "Put the header roller,die,face above the rolls, one face to a row."

_TITLES = {
    "roller": "roller rollers player players name playername character who actor speaker user by"
    " rolledby",
    "die": "die dice sides size dietype diesize dicetype dicesize",
    "face": "face faces result results roll rolls rolled value values outcome dieroll diceroll"
    " nat natural naturalroll naturalvalue",
}
_ROLES = {title: role for role, titles in _TITLES.items() for title in titles.split()}
_COUNTS = ("count", "counts", "frequency", "freq", "times", "occurrences", "tally")
_NUMBER = re.compile(r"\+?[0-9]{1,9}(?:[.,]0+|(?:[.,][0-9]+)?e\+?0?[0-9])?")
_SPOILED_FACE = re.compile(r"-?(?:nan|inf|n/?a|null|none|#\S+|(?:[a-z]+ )?[-+~]?[0-9.,]+[?*!]?)")
_DIE = re.compile(r"1? ?[dw] ?([0-9]{1,9}|%)")


class RollColumns(NamedTuple):
    """Which column holds what. The first `skip` lines are titles and the header."""

    separator: str
    skip: int
    width: int
    face: int
    die: int | None = None
    roller: int | None = None
    heading: str = ""  # that of the faces
    sides: int | None = None  # from a header such as `d20`


def tidy(cell: str) -> str:
    """A cell without the spaces and marks that spreadsheets put around a value."""
    return unicodedata.normalize("NFKC", cell).strip(" \t\n\ufeff\u200b'\"=").casefold()


def whole_number(cell: str) -> int | None:
    """The number in `7`, `7.0`, `7,0` or `7E+00`."""
    found = _NUMBER.fullmatch(tidy(cell))
    value = float(found[0].replace(",", ".")) if found else None
    return int(value) if value is not None and value.is_integer() else None


def named_die(cell: str) -> int | None:
    """The sides in `d20`, `D20`, `1d20` or `d%`."""
    found = _DIE.fullmatch(tidy(cell))
    return None if not found else 100 if found[1] == "%" else int(found[1])


def is_heading(cell: str) -> bool:
    return _ROLES.get(_title(cell)) == "face"


def has_header(text: str) -> bool:
    return any(len(_roles(row)) > 1 for row in top_rows(text))


def find_layout(text: str, name: str, column: str | None) -> RollColumns:
    """The reading of the first lines that explains the most columns, a header before a guess."""
    tables: dict[str, list[TableRow]] = {}
    for row in top_rows(text, SEPARATORS + " "):
        while row.cells and not tidy(row.cells[-1]):
            row.cells.pop()
        if row.cells:
            tables.setdefault(row.separator, []).append(row)
    above = [row for rows in tables.values() for row in takewhile(_is_no_roll, rows)]
    header = find_headings(above, lambda row: len(_roles(row, column)))
    if column is not None:
        if not header:
            raise Refusal(f"{name} has no column {quoted(column)}.", _choose(above) or HEADER_HINT)
        return _from_header(header, name, column)
    guesses = filter(None, map(_without_header, tables.values()))
    guess = max(guesses, key=lambda layout: (_known(layout), -layout.skip), default=None)
    # A lone heading above rolls of several columns is a title.
    if header and not (len(header.cells) == 1 and guess and _known(guess) > 1):
        return _from_header(header, name, None)
    if guess is None:
        if (hint := _choose(above)) and not likeness(text, name):
            raise Refusal(
                f"{name} seems to be a table, but no column is known to hold faces.", hint
            )
        raise unknown(text, name)
    return guess


def _choose(rows: list[TableRow]) -> str | None:
    """A hint that lists the headings, if a row has as many cells as the one below it."""
    for row, below in pairwise(rows):
        if row.separator == below.separator != " " and len(row.cells) == len(below.cells) > 1:
            if any(map(whole_number, below.cells)):
                return f"Pick the faces with --column: {listed(map(quoted, row.cells[:12]), 'or')}."
    return None


def _is_no_roll(row: TableRow) -> bool:
    return not (_has_die(row) and any(map(whole_number, row.cells)))


def _has_die(row: TableRow) -> bool:
    return any(map(named_die, row.cells))


def _title(cell: str) -> str:
    return re.sub(r"\(.*\)|[\s_:.-]", "", tidy(cell[:100])).removeprefix("#")


def _roles(row: TableRow, column: str | None = None) -> dict[str, list[int]]:
    """The columns for each role, if one is for faces. Its own name beats any other word for it."""
    titles = [_title(cell) for cell in row.cells]
    if column is None and len(titles) == 1 and named_die(row.cells[0]):
        return {"face": [0]}
    if row.separator == " " and not all(title in _ROLES for title in titles):
        return {}  # a sentence
    roles: dict[str, list[int]] = {}
    for at, title in enumerate(titles):
        if (role := _ROLES.get(title)) and (title == role or role not in titles):
            roles.setdefault(role, []).append(at)
    if column is not None:
        exact = [at for at, cell in enumerate(row.cells) if tidy(cell) == tidy(column)]
        picked = exact or [
            at for at, title in enumerate(titles) if title and title == _title(column)
        ]
        roles = {role: own for role, own in roles.items() if own != picked}
        roles["face"] = picked
    return roles if roles.get("face") else {}


def _from_header(row: TableRow, name: str, picked: str | None) -> RollColumns:
    roles = _roles(row, picked)
    place = f"{name}, line {row.start + 1}"
    for role in ("face", "die"):
        if len(columns := roles.get(role, [])) > 1:
            titles = listed((quoted(row.cells[column]) for column in columns), "or")
            raise Refusal(
                f"{place}: the {role} could be in the column {titles}.",
                "Pick one with --column NAME." if role == "face" else "Name only one column die.",
            )
    for cell in row.cells:
        if _title(cell) in _COUNTS and picked is None:
            raise Refusal(
                f"{place}: the column {quoted(cell)} suggests that a row is several rolls.",
                "Give one face to a row, and remove or rename that column.",
            )
    face = roles["face"][0]
    return RollColumns(
        row.separator,
        skip=row.end,
        width=len(row.cells),
        face=face,
        die=roles["die"][0] if "die" in roles else None,
        roller=roles["roller"][0] if "roller" in roles else None,
        heading=tidy(row.cells[face]),
        sides=named_die(row.cells[face]),
    )


def quoted(cell: str) -> str:
    return f"'{printable(clipped(cell.strip()))}'"


def _without_header(rows: list[TableRow]) -> RollColumns | None:
    """The layout of the first row that reads as a roll."""
    for index, row in enumerate(rows):
        layout = _from_roll(row)
        if layout is None:
            continue
        width = len(row.cells)
        if not _has_die(row):
            if any(len(below.cells) > width for below in rows[index + 1 : index + 2]):
                continue  # a title, such as a year
            # Bare numbers in a sentence, or under headings that we do not know, could be anything.
            if row.separator == " " or any(len(above.cells) == width > 1 for above in rows[:index]):
                return None
        # Start at a spoiled roll, so that it is refused rather than taken for a title.
        spoiled = (above for above in rows[:index] if _is_spoiled_roll(above, layout))
        return layout._replace(skip=next(spoiled, row).start)
    return None


def _is_spoiled_roll(row: TableRow, layout: RollColumns) -> bool:
    if layout.die is not None and any(map(named_die, row.cells[layout.die : layout.die + 1])):
        return True
    if len(row.cells) != layout.width:
        return False
    return _SPOILED_FACE.fullmatch(tidy(row.cells[layout.face])) is not None


def _from_roll(row: TableRow) -> RollColumns | None:
    filled = [(column, cell) for column, cell in enumerate(row.cells) if tidy(cell)]
    numbers = [column for column, cell in filled if whole_number(cell) is not None]
    dice = [column for column, cell in filled if named_die(cell) is not None]
    names = [column for column, _ in filled if column not in numbers + dice]
    if not dice and len(numbers) == 2 and len(names) == 1:
        dice, numbers = numbers[:1], numbers[1:]
    if len(numbers) != 1 or len(dice) > 1 or len(names) > 1:
        return None
    die, roller = next(iter(dice), None), next(iter(names), None)
    return RollColumns(row.separator, row.start, len(row.cells), numbers[0], die, roller)


def _known(layout: RollColumns) -> int:
    return 1 + (layout.die is not None) + (layout.roller is not None)
