"""How a CSV of rolls is laid out: its separator, its header, and how its cells are spelled."""

import csv
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from ....core.errors import Refusal
from ....core.text.escaping import printable
from ....core.text.phrasing import clipped, listed
from .ledger import FORMATS

HEADER_HINT = "Put the header roller,die,face above the rolls, one face to a row."

_SEPARATORS = ";\t,| "
_TITLES = {
    "roller": "roller rollers player players name playername character who actor speaker user by"
    " rolledby",
    "die": "die dice sides size dietype diesize dicetype dicesize",
    "face": "face faces result results roll rolls rolled value values outcome dieroll diceroll",
}
_ROLES = {title: role for role, titles in _TITLES.items() for title in titles.split()}
_COUNTS = ("count", "counts", "frequency", "freq", "times", "occurrences", "tally")
_NUMBER = re.compile(r"\+?[0-9]{1,9}(?:[.,]0+|(?:[.,][0-9]+)?e\+?0?[0-9])?")
_SPOILED_FACE = re.compile(r"-?(?:nan|inf|n/?a|null|none|#\S+|(?:[a-z]+ )?[-+~]?[0-9.,]+[?*!]?)")
_DIE = re.compile(r"1? ?[dw] ?([0-9]{1,9}|%)")


class Layout(NamedTuple):
    """Which column holds what. The first `skip` lines are titles and the header."""

    separator: str
    skip: int
    width: int
    face: int
    die: int | None = None
    roller: int | None = None
    header: tuple[str, ...] = ()
    sides: int | None = None  # from a header such as `d20`


class _Row(NamedTuple):
    start: int
    end: int
    cells: list[str]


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


def find_layout(lines: list[str], name: str) -> Layout:
    """The reading of the first lines that explains the most columns, a header before a guess."""
    tables = {separator: _rows(lines, separator) for separator in _SEPARATORS}
    headed = [
        (len(roles), -_SEPARATORS.index(separator), row.start, separator, row)
        for separator, rows in tables.items()
        for row in _above_the_rolls(rows)
        if "face" in (roles := _roles(row.cells, separator))
    ]
    guesses = [guess for item in tables.items() if (guess := _without_header(*item))]
    guess = max(guesses, key=lambda layout: (_known(layout), -layout.skip), default=None)
    if headed:
        known, _, _, separator, row = max(headed)
        is_title = len(row.cells) == 1 and guess is not None and _known(guess) > known
        if not is_title:
            return _from_header(row, separator, name)
    if guess is None:
        raise Refusal(f"{name} is not a log of rolls in any known format.", FORMATS)
    return guess


def _rows(lines: list[str], separator: str) -> list[_Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, start = [], 0
    try:
        for cells in reader:
            while cells and not tidy(cells[-1]):
                cells.pop()
            if cells:
                rows.append(_Row(start, reader.line_num, cells))
            start = reader.line_num
    except csv.Error:
        pass  # reading the rolls reports it, with its line
    return rows


def _above_the_rolls(rows: list[_Row]) -> Iterable[_Row]:
    for row in rows:
        if _has_die(row) and any(map(whole_number, row.cells)):
            return
        yield row


def _has_die(row: _Row) -> bool:
    return any(map(named_die, row.cells))


def _title(cell: str) -> str:
    return re.sub(r"\(.*\)|[\s_:.-]", "", tidy(cell[:100])).removeprefix("#")


def _roles(cells: list[str], separator: str) -> dict[str, list[int]]:
    """The columns that could play each role. Its own name beats any other word for it."""
    titles = [_title(cell) for cell in cells]
    if len(cells) == 1 and named_die(cells[0]):
        return {"face": [0]}
    if separator == " " and not all(title in _ROLES for title in titles):
        return {}  # a sentence
    roles: dict[str, list[int]] = {}
    for column, title in enumerate(titles):
        if (role := _ROLES.get(title)) and (title == role or role not in titles):
            roles.setdefault(role, []).append(column)
    return roles


def _from_header(row: _Row, separator: str, name: str) -> Layout:
    roles = _roles(row.cells, separator)
    place = f"{name}, line {row.start + 1}"
    for role in ("face", "die"):
        if len(columns := roles.get(role, [])) > 1:
            titles = listed((quoted(row.cells[column]) for column in columns), "or")
            raise Refusal(
                f"{place}: the {role} could be in the column {titles}.",
                f"Name one column, and only one, {role}.",
            )
    for cell in row.cells:
        if _title(cell) in _COUNTS:
            raise Refusal(
                f"{place}: the column {quoted(cell)} suggests that a row is several rolls.",
                "Give one face to a row, and remove or rename that column.",
            )
    face = roles["face"][0]
    return Layout(
        separator,
        skip=row.end,
        width=len(row.cells),
        face=face,
        die=roles["die"][0] if "die" in roles else None,
        roller=roles["roller"][0] if "roller" in roles else None,
        header=tuple(map(tidy, row.cells)),
        sides=named_die(row.cells[face]),
    )


def quoted(cell: str) -> str:
    return f"'{printable(clipped(cell.strip()))}'"


def _without_header(separator: str, rows: list[_Row]) -> Layout | None:
    """The layout of the first row that reads as a roll."""
    for index, row in enumerate(rows):
        layout = _from_roll(row, separator)
        if layout is None:
            continue
        width = len(row.cells)
        if not _has_die(row):
            if any(len(below.cells) > width for below in rows[index + 1 : index + 2]):
                continue  # a title, such as a year
            # Bare numbers in a sentence, or under headings that we do not know, could be anything.
            if separator == " " or any(len(above.cells) == width > 1 for above in rows[:index]):
                return None
        # Start at a spoiled roll, so that it is refused rather than taken for a title.
        spoiled = (above for above in rows[:index] if _is_spoiled_roll(above, layout))
        return layout._replace(skip=next(spoiled, row).start)
    return None


def _is_spoiled_roll(row: _Row, layout: Layout) -> bool:
    if layout.die is not None and any(map(named_die, row.cells[layout.die : layout.die + 1])):
        return True
    if len(row.cells) != layout.width:
        return False
    return _SPOILED_FACE.fullmatch(tidy(row.cells[layout.face])) is not None


def _from_roll(row: _Row, separator: str) -> Layout | None:
    filled = [(column, cell) for column, cell in enumerate(row.cells) if tidy(cell)]
    numbers = [column for column, cell in filled if whole_number(cell) is not None]
    dice = [column for column, cell in filled if named_die(cell) is not None]
    names = [column for column, _ in filled if column not in numbers + dice]
    if not dice and len(numbers) == 2 and len(names) == 1:
        dice, numbers = numbers[:1], numbers[1:]
    if len(numbers) != 1 or len(dice) > 1 or len(names) > 1:
        return None
    die, roller = next(iter(dice), None), next(iter(names), None)
    return Layout(separator, row.start, len(row.cells), numbers[0], die, roller)


def _known(layout: Layout) -> int:
    return 1 + (layout.die is not None) + (layout.roller is not None)
