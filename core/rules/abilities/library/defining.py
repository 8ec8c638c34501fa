"""Checking all that a `define` brings against the fight's rules and the names that it knows."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from msgspec.structs import replace

from .... import limits
from ....errors import Refusal
from ....model import definitions as d
from ....model.actions import Define
from ....model.state import State
from ....model.values import Detail
from ....schema import kinds
from ....text.phrasing import clipped
from ...ruleset import Ruleset
from ..interpreter.odd import monster_bodies, monsters
from . import srd
from .checking import at, check, check_part, known_words

# Of the engine's functions, those whose values are checked and in the manual.
FUNCTIONS = ("form", "form-allowed", "reshape", "weakest-first", "not-doubled", "regain-slot")
# A monster that was read from its stat block may use these too.
_OF_MONSTERS = (*FUNCTIONS, *monsters.ODD, *monster_bodies.ODD)


def checked(rules: Ruleset, action: Define, state: State) -> Define:
    """With its monsters' options in their stored form. A refusal names file, ability and key."""
    known = {*state.homebrew, *(ability.key for ability in action.abilities)}
    if len(known - state.homebrew) + len(action.monsters) > limits.CREATURES:
        raise limits.past_limit(limits.CREATURES, "definitions in a file", "Split the file.")
    seen: set[str] = set()
    for ability in action.abilities:
        with at(action.file, ability.name):
            if ability.key in seen:
                raise Refusal("It is defined twice.", "Give one of them another name.")
            seen.add(ability.key)
            _check_in_full(rules, ability, known)
    blocks = []
    for block in action.monsters:
        with at(action.file, block.name):
            blocks.append(_checked_block(rules, block, known))
    return replace(action, monsters=tuple(blocks))


def _checked_block(rules: Ruleset, block: d.StatBlock, known: set[str]) -> d.StatBlock:
    kinds.new_name(block.name)
    with at("hp"):
        kinds.HP.clean(block.hp)
    with at("hit-dice"):
        kinds.DICE.clean(block.hit_dice or 0)
    with at("ac"):
        kinds.whole(block.ac or 0)
    given = {"type": block.type, "cr": block.challenge}
    named: Any = _options(rules, {key: value for key, value in given.items() if value})
    sheet: Any = _options(rules, block.sheet)
    with at("has"):
        _defined("feature", sheet.get("has", ()), known)
    for weapon in block.weapons:
        check_part(weapon, f"weapons.{weapon.name}.", (), 0)
    # What it leaves to the referee may be named in its Multiattack and among its spells.
    left = "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", " ".join(block.unapplied).lower())))
    for ability in block.abilities:
        with at(f"abilities.{ability.name}"):
            unknown = {srd.key_of("spell", name) for name in _spells(ability) if name in left}
            own = {own.name for own in block.abilities}
            _check_in_full(rules, ability, known | own | unknown, _OF_MONSTERS)
            attacks = [part.name for part in (*block.weapons, *block.abilities)]  # type: ignore[attr-defined]
            parts = (
                word for way in ability.routines for part in way for word in part.split(" or ")
            )
            with at("routines"):
                parts = (part for part in parts if part not in left)
                known_words(parts, (*attacks, "melee", "ranged", "any", "spell"), "attack")
    return replace(block, sheet=sheet, type=named.get("type", ""), challenge=named.get("cr", ""))


def _options(rules: Ruleset, given: dict[str, Any]) -> dict[str, Detail]:
    sheet = {}
    for key, value in given.items():
        with at(clipped(key)):
            option = rules.detail("add", key)
            sheet[option.name] = option.clean(value)
    return sheet


def _spells(ability: d.Ability) -> tuple[str, ...]:
    return (*ability.casts, *(ability.casting.spells if ability.casting else ()))


def _check_in_full(
    rules: Ruleset, ability: d.Ability, known: set[str], functions: Collection[str] = FUNCTIONS
) -> None:
    check(ability, functions)
    with at("sheet"):
        _options(rules, ability.sheet)
    with at("casts" if ability.casts else "casting.spells"):
        _defined("spell", _spells(ability), known)
    for level, names in ability.grants.items():
        with at(f"grants.{level}"):
            _defined("feature", names, known)
    for level, names in ability.prepares.items():
        with at(f"prepares.{level}"):
            _defined("spell", names, known)


def _defined(kind: str, names: Iterable[str], known: set[str]) -> None:
    if foreign := [name for name in names if srd.key_of(kind, name) not in known]:
        own = [key.rpartition(":")[2] for key in known]
        known_words(
            foreign, {*srd.names(kind), *(n for n in own if srd.key_of(kind, n) in known)}, kind
        )
