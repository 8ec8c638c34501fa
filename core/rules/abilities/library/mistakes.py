"""Why a table does not fit its type, in the words of whoever wrote the file."""

from typing import Any

from msgspec import inspect as types

from ....errors import Refusal
from ....text.matching import suggestion
from ....text.phrasing import clipped, listed

_MANUAL = "docs/writing-abilities.md lists the keys."
# For each sort of type: what TOML gives for it, what that is called, and how it is written.
_SORTS: dict[type, tuple[tuple[type, ...], str, str]] = {
    types.IntType: ((int,), "a whole number", "3"),
    types.StrType: ((str,), "text", '"text"'),
    types.LiteralType: ((str,), "text", '"text"'),
    types.BoolType: ((bool,), "true or false", "true"),
    types.VarTupleType: ((list, tuple), "a list", "[ ... ]"),
    types.DictType: ((dict,), "a table", "{ key = value }"),
    types.StructType: ((dict,), "a table", "{ key = value }"),
}


def name_the_mistake(table: dict[str, Any], kind: type) -> None:
    """Raises a refusal for the first that it finds."""
    _fit(table, types.type_info(kind), "")


def _refusal(path: str, reason: str, hint: str) -> Refusal:
    return Refusal(f"{path.removeprefix('.')}: {reason}" if path else reason, hint)


def _fit(value: Any, wanted: Any, path: str) -> None:
    if hasattr(value, "__struct_fields__"):
        return
    ways: Any = [way for way in getattr(wanted, "types", [wanted]) if type(way) in _SORTS]
    fitting = [way for way in ways if type(value) in _SORTS[type(way)][0]]
    if not fitting:
        _, names, samples = zip(*(_SORTS[type(way)] for way in ways), strict=True)
        is_an_item = "a list" in names and isinstance(value, str)
        sample = f'["{clipped(value)}"]' if is_an_item else listed(dict.fromkeys(samples), "or")
        reason = f"It takes {listed(dict.fromkeys(names), 'or')}, not '{clipped(value)}'."
        raise _refusal(path, reason, f"Write it like {sample}.")
    match way := fitting[0]:
        case types.LiteralType() if value not in way.values:
            known = [str(word) for word in way.values if word]
            hint = f"Choose from {listed(known, 'or', 20)}."
            raise _refusal(path, f"It cannot be '{clipped(value)}'.", hint)
        case types.VarTupleType():
            for nth, item in enumerate(value, 1):
                _fit(item, way.item_type, f"{path}[{nth}]")
        case types.DictType():
            for key, item in value.items():
                if isinstance(way.key_type, types.IntType) and not key.isdecimal():
                    raise _refusal(path, f"'{clipped(key)}' is not a level.", "Write it in digits.")
                _fit(item, way.value_type, f"{path}.{clipped(key)}")
        case types.StructType():
            _fit_table(value, _step(value, fitting, path) if way.tag_field else way, path)


def _step(table: dict[str, Any], steps: list[types.StructType], path: str) -> types.StructType:
    known, named = {str(step.tag): step for step in steps}, table.get("do")
    if not isinstance(named, str) or named not in known:
        reason = (
            "It lacks the key 'do'." if named is None else f"There is no step '{clipped(named)}'."
        )
        raise _refusal(path, reason, suggestion(str(named or ""), known))
    return known[named]


def _fit_table(table: dict[str, Any], wanted: types.StructType, path: str) -> None:
    fields = {field.encode_name: field for field in wanted.fields}
    for key, value in table.items():
        if key in fields:
            _fit(value, fields[key].type, f"{path}.{key}")
        elif key != wanted.tag_field:
            few = f"It takes {listed(fields, 'and', 20)}." if len(fields) <= 20 else _MANUAL
            raise _refusal(path, f"There is no key '{clipped(key)}'.", suggestion(key, fields, few))
    for key, field in fields.items():
        if field.required and key not in table:
            raise _refusal(path, f"It lacks the key '{key}'.", f"Add it; {_MANUAL}")
