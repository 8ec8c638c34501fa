"""Rosters in JSON and TOML."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from ...errors import Refusal
from ...text.matching import name_key
from ...text.phrasing import clipped
from .columns import Columns
from .listing import Listing
from .tables import no_headings, tabulate

_TOML_START = re.compile(r"""\[.*\][ \t]*(#.*)?$|(?!sep=)[\w"'.-]+[ \t]*=""")
_FIRST_LINE = re.compile(r"^[ \t]*([^#\s].*)", re.MULTILINE)
_SPACE = re.compile(r"\s*")
# Keys that only gather some of a creature's options.
_GATHERING = ("abilities", "ability_scores", "attributes", "scores", "sheet", "stats")
_SIDES = ("party", "foes")
_HINT = "Give a list of creatures, each with a name and hp."


def read_document(name: str, text: str, columns: Columns) -> Listing | None:
    """None if the text is neither JSON nor TOML."""
    try:
        document = _parse(name, text)
        if document is None:
            return None
        if isinstance(document, list) and document and all(isinstance(r, list) for r in document):
            rows = [["" if cell is None else str(cell) for cell in row] for row in document]
            if not columns.known(rows[0]):
                raise no_headings(name, "rows")
            return tabulate(name, enumerate(rows, 1), columns)
        listing = Listing()
        for number, cells in enumerate(_creatures(name, document, columns, listing.ignored), 1):
            listing.add(f"{name}, entry {number}", cells)
    except RecursionError:
        raise Refusal(f"{name} is nested too deeply.", _HINT) from None
    return listing


def _parse(name: str, text: str) -> Any:
    found = _FIRST_LINE.search(text)
    first, ending = found[1] if found else "", name.rpartition(".")[2].lower()
    formats = {}
    if first.startswith(("{", "[")) or (first and ending == "json"):
        formats["JSON"] = _json
    if _TOML_START.match(first) or (first and ending == "toml"):
        formats["TOML"] = tomllib.loads
    errors = {}
    for kind, parse in formats.items():
        try:
            return parse(text)
        except ValueError as error:
            errors[kind] = error
        except Refusal as refusal:
            raise refusal.at(name) from None
    # A table may be misnamed, or have a title in brackets.
    marked = first.startswith(("{", "[", "//", "/*")) or _TOML_START.match(first)
    if not errors or not marked or (ending in ("csv", "tsv") and not first.startswith(("{", "[{"))):
        return None
    kind = ending.upper() if ending.upper() in errors else list(errors)[-1]
    raise Refusal(f"{name} is not valid {kind}: {errors[kind]}.", "Mend it at that place.")


def _json(text: str, /) -> Any:
    """One value, or one on each line."""
    decoder, values, at = json.JSONDecoder(object_pairs_hook=_unique), [], 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        value, at = decoder.raw_decode(text, space.end())
        values.append(value)
    return values[0] if len(values) == 1 else values


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if table.setdefault(key, value) is not value and table[key] != value:
            raise Refusal(f"'{clipped(key)}' is given twice in one object.", "Keep one of them.")
    return table


def _creatures(
    name: str, node: Any, columns: Columns, ignored: list[str]
) -> Iterator[list[tuple[str, object]]]:
    """Those of a list, of a table keyed by name, or of whatever wraps these."""
    if isinstance(node, list):
        for number, item in enumerate(node, 1):
            if not isinstance(item, dict):
                raise Refusal(f"{name}, entry {number}: '{clipped(item)}' is no creature.", _HINT)
            yield _cells(item)
    elif not isinstance(node, dict):
        raise Refusal(f"{name} holds only '{clipped(node)}'.", _HINT)
    elif _is_creature(node, columns):
        yield _cells(node)
    else:
        for key, value in node.items():
            if isinstance(value, dict) and _is_creature(value, columns):
                yield _with(_cells(value), "name", key, columns)
                continue
            within: list[str] = []
            nested = isinstance(value, dict) or _is_list_of_tables(value)
            if inner := list(_creatures(name, value, columns, within)) if nested else []:
                ignored += within
                side = name_key(key) in _SIDES
                yield from (_with(c, "side", name_key(key), columns) if side else c for c in inner)
            else:
                ignored.append(key)


def _is_list_of_tables(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _is_creature(table: dict[str, Any], columns: Columns) -> bool:
    """It gives an option besides a name, which a whole roster may have too."""
    names = {
        option.name
        for key, value in _cells(table)
        if (option := columns.find(key)) and not _is_list_of_tables(value)
        if not isinstance(value, dict) or option.name == "hp"
    }
    if any(map(_is_list_of_tables, table.values())):
        return any(name.endswith("hp") or name == "monster" for name in names)
    return bool(names - {"name"})


def _cells(table: dict[str, Any]) -> list[tuple[str, object]]:
    cells: list[tuple[str, object]] = []
    for key, value in table.items():
        gathers = isinstance(value, dict) and name_key(key) in _GATHERING
        cells += value.items() if gathers else [(key, value)]
    return cells


def _with(
    cells: list[tuple[str, object]], option: str, value: str, columns: Columns
) -> list[tuple[str, object]]:
    """The cells with a value for an option that they do not give."""
    given = any((found := columns.find(key)) and found.name == option for key, _ in cells)
    return cells if given else [(option, value), *cells]
