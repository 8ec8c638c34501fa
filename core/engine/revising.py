"""Making an action's next revision out of its last one and the options that change."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from msgspec import NODEFAULT
from msgspec.structs import fields, replace

from ..errors import Refusal
from ..model import actions as a
from ..schema.verbs import BY_TYPE, command_name, fields_of
from ..text.matching import find_keyword, suggestion

_NAMING = ("class", "level", "subclass", "race", "has", "spells")


def revised(old: a.Action, changes: Mapping[str, Any], add: bool, unset: Iterable[str]) -> a.Action:
    """Options named replace the old ones; with `add`, those that hold several values grow."""
    options, options_field = fields_of(type(old)), BY_TYPE[type(old)].system_options
    system_options = dict(getattr(old, options_field))
    defaults = _defaults(type(old))
    new: dict[str, Any] = {}
    by_name = {
        option.name.lower(): field
        for field, option in options.items()
        if defaults[field] not in (NODEFAULT, getattr(old, field))
    }
    other_names = {o.short: o.name for o in options.values()} | {f: n for n, f in by_name.items()}
    for name in unset:
        known = [*by_name, *system_options]
        found = find_keyword(other_names.get(name.lstrip("-"), name), known)
        if found is None:
            hint = suggestion(name, known) if known else "It has no options."
            raise Refusal(f"That {command_name(old)} has no '{name}' to unset.", hint)
        if found in system_options:
            del system_options[found]
        else:
            new[by_name[found]] = defaults[by_name[found]]
    for field, value in changes.items():
        if field == options_field and isinstance(value, Mapping):
            for key, detail in value.items():
                key = find_keyword(str(key), system_options) or key
                system_options[key] = _grown(system_options.get(key), detail) if add else detail
        elif field not in options or field == "reroll":
            raise Refusal(
                f"An amendment of {command_name(old)} takes no {field}.",
                "It keeps the dice; give faces to correct one."
                if field == "reroll"
                else suggestion(field, options),
            )
        else:
            new[field] = _grown(getattr(old, field), value) if add else value
    if not isinstance(old, a.Set):
        system_options = {
            key: detail for key, detail in system_options.items() if detail is not False
        }
    if isinstance(old, a.New) and new.get("name", old.name) != old.name:
        raise Refusal("A fight keeps its name.", "Export it and import it under another.")
    if "monster" in new or ("traits" in new and getattr(old, "monster", None)):
        new["block"] = None
    # Definitions are looked up afresh only when what names them changes.
    if isinstance(old, a.SheetAction) and any(
        system_options.get(k) != old.sheet.get(k) for k in _NAMING
    ):
        new["abilities"] = ()
    if isinstance(old, a.AbilityAction) and new.keys() & {"actor", "spell", "what", "choose"}:
        new |= {
            "abilities": (),
            "form": None,
            **({"definition": None} if isinstance(old, a.Cast) else {}),
        }
    return replace(old, **new, **{options_field: system_options})


@cache
def _defaults(kind: type[a.Action]) -> Mapping[str, Any]:
    return {field.name: field.default for field in fields(kind)}


def _grown(old: Any, more: Any) -> Any:
    if not isinstance(old, tuple) or (len(old) == 2 and all(type(n) is int for n in old)):
        return more
    return (*old, *(more if isinstance(more, tuple | list) else [more]))


def redeclared(old: a.Action, new: a.Action) -> a.Action:
    """A new declaration keeps the old one's label and reason, unless it has its own."""
    if isinstance(old, a.New) and isinstance(new, a.New):
        new = replace(new, name=old.name)
    if isinstance(old, a.AbilityAction) and isinstance(new, a.AbilityAction) and new.on is None:
        new = replace(new, on=old.on)
    if (
        old.why
        and old.secret
        and not new.why
        and not any(isinstance(x, a.SheetAction) for x in (old, new))
    ):
        new = replace(new, secret=True)
    elif old.secret and isinstance(new, a.SheetAction) and not isinstance(old, a.SheetAction):
        old = replace(old, why=None)
    return replace(new, label=new.label or old.label, why=new.why or old.why)
