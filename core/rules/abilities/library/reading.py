"""From TOML to checked definitions. A mistake is named by file, ability and key."""

import re
import tomllib
from typing import Any, TypeVar, get_args

import msgspec

from ....errors import Refusal
from ....model.definitions import Ability, Kind, StatBlock
from ....schema.kinds import keyword
from ....text.matching import match_keyword
from ....text.phrasing import clipped

T = TypeVar("T")
KINDS: tuple[str, ...] = get_args(Kind)
_HINT = "docs/writing-abilities.md lists the keys."


def tables(text: str, file: str) -> dict[str, dict[str, Any]]:
    """By kind, then by name."""
    try:
        document = tomllib.loads(text)
        for kind, named in document.items():
            match_keyword(kind, (*KINDS, "monster"), "kind of table")
            if not isinstance(named, dict) or not all(isinstance(t, dict) for t in named.values()):
                raise Refusal(
                    f"Each {kind} needs a table of its own.", f"Start it with [{kind}.NAME]."
                )
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Refusal(f"{file} is not valid TOML: {clipped(error)}.", "Mend it there.") from None
    except Refusal as refusal:
        raise refusal.at(file) from None
    return document


def ability_from(kind: str, name: str, table: dict[str, Any]) -> Ability:
    return _converted({**table, "name": keyword(name), "kind": kind}, Ability)


def block_from(name: str, table: dict[str, Any]) -> StatBlock:
    """Keys that are not a stat block's own are options of its sheet."""
    fields = {"ac", "type", "challenge", "hit-dice", "hp", "weapons", "abilities", "left"}
    own, weapons, abilities = (table.get(key, {}) for key in ("sheet", "weapons", "abilities"))
    if not all(isinstance(t, dict) for part in (weapons, abilities) for t in _values(part)):
        raise Refusal("Its weapons and abilities are tables, by name.", _HINT)
    block: dict[str, Any] = {
        **{
            key.replace("-", "_"): str(table[key])
            for key in ("hp", "challenge", "hit-dice")
            if key in table
        },
        **{key: table[key] for key in ("ac", "type") if key in table},
        "name": name.replace("-", " ").title() if name.islower() else name,
        "sheet": own or {key: value for key, value in table.items() if key not in fields},
        "weapons": [
            {"name": keyword(n), **{key.replace("-", "_"): value for key, value in weapon.items()}}
            for n, weapon in weapons.items()
        ],
        "abilities": [{**ability, "name": keyword(n)} for n, ability in abilities.items()],
        "unapplied": table.get("left", ()),
    }
    return _converted(block, StatBlock)


def _values(part: object) -> list[object]:
    return [*part.values()] if isinstance(part, dict) else [None]


def _converted(table: dict[str, Any], kind: type[T]) -> T:
    try:
        return msgspec.convert(table, kind, str_keys=True)
    except (msgspec.ValidationError, RecursionError) as error:
        problem, _, place = str(error).partition(" - at `$.")
        problem = re.sub(
            "^Object (contains|missing)",
            lambda m: "It " + ("has an" if m[1] == "contains" else "lacks the"),
            problem,
        )
        refusal = Refusal(f"{problem.replace('field', 'key')}.", _HINT)
        raise refusal.at(place.rstrip("`")) if place else refusal from None


def definitions(text: str, file: str) -> tuple[tuple[Ability, ...], tuple[StatBlock, ...]]:
    abilities, monsters = [], []
    for kind, named in tables(text, file).items():
        for name, table in named.items():
            try:
                if kind == "monster":
                    monsters.append(block_from(name, table))
                else:
                    abilities.append(ability_from(kind, name, table))
            except Refusal as refusal:
                raise refusal.at(f"{file}, {name}") from None
    return tuple(abilities), tuple(monsters)
