"""From TOML to typed definitions. A mistake is named by file, ability and key."""

import re
import tomllib
from fractions import Fraction
from typing import Any, TypeVar, get_args

import msgspec

from .... import limits
from ....dice.notation import parse
from ....errors import Refusal
from ....model.definitions import Ability, Kind, StatBlock
from ....model.values import Weapon
from ....schema import kinds
from ....text.matching import match_keyword
from ....text.phrasing import clipped

T = TypeVar("T")
Table = dict[str, Any]
KINDS: tuple[str, ...] = get_args(Kind)
LONGEST, DEEPEST = 500_000, 40
# The parser's time grows with the square of the number of parts in a dotted key.
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{DEEPEST}}}""")
_OF_A_BLOCK = {
    "hp": "hp", "ac": "ac", "type": "type", "hit-dice": "hit_dice", "cr": "challenge",
    "challenge": "challenge", "left": "unapplied", "besides": "besides",
}  # fmt: skip


def tables(text: str, file: str) -> dict[str, dict[str, Table]]:
    """By kind, then by name."""
    found: dict[str, dict[str, Table]] = {}
    try:
        for heading, named in tomllib.loads(text).items():
            kind = match_keyword(heading, (*KINDS, "monster"), "kind of table")
            found.setdefault(kind, {}).update(_by_name(named, f"Start each with [{kind}.NAME]."))
    except RecursionError:
        raise _too_deep().at(file) from None
    except ValueError as error:
        hint = "Mend it there. Text goes in straight quotes, and { } does not span lines."
        raise Refusal(f"{file} is not valid TOML: {str(error)[:200]}.", hint) from None
    except Refusal as refusal:
        raise refusal.at(file) from None
    return found


def _by_name(value: object, hint: str) -> dict[str, Table]:
    if not isinstance(value, dict) or not all(isinstance(part, dict) for part in value.values()):
        raise Refusal("Each needs a table of its own, under its name.", hint)
    return value


def _too_deep() -> Refusal:
    return limits.past_limit(DEEPEST, "levels of nesting", "Split it into two abilities.")


def ability_from(kind: str, name: str, table: Table) -> Ability:
    return _converted({**table, "name": kinds.keyword(name), "kind": kind}, Ability)


def block_from(name: str, table: Table) -> StatBlock:
    """Keys that are not a stat block's own are options of its sheet."""
    sheet = {key.replace("_", "-"): value for key, value in table.items()}
    block = {field: sheet.pop(key) for key, field in _OF_A_BLOCK.items() if key in sheet}
    block["name"] = name.replace("-", " ").title() if name.islower() else name
    if type(block.get("hp")) is int:
        block["hp"] = str(block["hp"])
    if (challenge := block.get("challenge")) in (0.125, 0.25, 0.5) or type(challenge) is int:
        block["challenge"] = str(Fraction(block["challenge"]))
    for key, read in (("weapons", _weapon_from), ("abilities", _trait_from)):
        block[key], place = [], key
        try:
            hint = f"Write {key}.NAME = {{ ... }}, or start it with [monster.{name}.{key}.NAME]."
            for own_name, own in _by_name(sheet.pop(key, {}), hint).items():
                place = f"{key}.{own_name}"
                block[key].append(read(own_name, own))
        except Refusal as refusal:
            raise refusal.at(place) from None
    return _converted({"type": "humanoid", **block, "sheet": sheet}, StatBlock)


def _trait_from(name: str, table: Table) -> Ability:
    return ability_from("feature", name, table)


def _weapon_from(name: str, table: Table) -> Weapon:
    """As `arm` would make it: the damage names its type, and a range may be written 80/320."""
    given = {key.replace("-", "_"): value for key, value in table.items()}
    try:
        if isinstance(given.get("range"), str | int):
            given["range"] = [*map(int, kinds.RANGE.clean(given[key := "range"]).split("/"))]
        if isinstance(given.get("damage"), str | int):
            given["damage"] = kinds.DAMAGE.clean(given[key := "damage"])
            given.setdefault("damage_type", parse(given["damage"])[0].type)
    except Refusal as refusal:
        raise refusal.at(key) from None
    if given.get("range"):
        given.setdefault("tags", ["thrown" if "reach" in given else "ranged"])
    return _converted({**given, "name": kinds.keyword(name)}, Weapon)


def _converted(table: Table, kind: type[T]) -> T:
    try:
        return msgspec.convert(table, kind, str_keys=True)
    except msgspec.ValidationError as error:
        from .mistakes import name_the_mistake

        name_the_mistake(table, kind)
        raise Refusal(f"{clipped(error)}.", "docs/writing-abilities.md lists the keys.") from None


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while level and depth <= DEEPEST:
        inner = (v.values() if isinstance(v, dict) else v for v in level if type(v) in (dict, list))
        depth, level = depth + 1, [item for items in inner for item in items]  # type: ignore[attr-defined]
    return depth


def definitions(text: str, file: str) -> tuple[tuple[Ability, ...], tuple[StatBlock, ...]]:
    """What a table's own file holds. Its words are checked as it is recorded."""
    if len(text) > LONGEST:
        raise limits.past_limit(LONGEST, "characters of definitions", "Split the file.").at(file)
    if _LONG_KEY.search(text):
        raise _too_deep().at(file)
    abilities, monsters = [], []
    for kind, named in tables(text, file).items():
        for name, table in named.items():
            try:
                if _depth(table) > DEEPEST:
                    raise _too_deep()
                if kind == "monster":
                    monsters.append(block_from(name, table))
                else:
                    abilities.append(ability_from(kind, name, table))
            except Refusal as refusal:
                raise refusal.at(f"{file}, {clipped(name)}") from None
    return tuple(abilities), tuple(monsters)
