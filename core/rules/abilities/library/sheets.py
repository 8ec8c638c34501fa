"""Copying into an `add` or a `set` the definitions that its sheet names."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from ....errors import Refusal
from ....model.actions import Add, Set
from ....model.definitions import Ability
from ....model.state import State
from ....text.matching import find_keyword
from ...ruleset import Ruleset
from ...systems.dnd5e import bestiary
from ...systems.dnd5e.creature.sheet import class_levels
from . import srd
from .finding import block_of, full_name, srd_unless_homebrew

S = TypeVar("S", Add, Set)
_NAMED = {"subclass": "subclass", "race": "race", "has": "feature", "spells": "spell"}


def add(rules: Ruleset, action: Add, state: State) -> Add:
    if (
        action.monster
        and not action.block
        and (action.traits or find_keyword(action.monster, state.monsters))
    ):
        block = block_of(rules, action.monster, state)
        action = replace(
            action, name=action.name or bestiary.short_name(block), monster=block.name, block=block
        )
    action = bestiary.complete(rules, action, state)
    return _brought(action, action.block.sheet if action.block else {}, state)


def set_sheet(rules: Ruleset, action: Set, state: State) -> Set:
    if action.sheet.keys().isdisjoint((*_NAMED, "class", "level", "uses")):
        return action
    sheet, classes = state[action.name].sheet.values, action.sheet.get("class")
    if isinstance(classes, tuple) and all(":" in str(entry) for entry in classes):
        # The levels that they name now take the place of an earlier --level.
        if "level" in sheet and "level" not in (*action.sheet, *action.unset):
            action = replace(action, unset=(*action.unset, "level"))
    return _brought(action, {k: v for k, v in sheet.items() if k not in action.unset}, state)


def _brought(action: S, sheet: Mapping[str, Any], state: State) -> S:
    if action.abilities:
        return action
    action = replace(action, sheet=_with_full_names(_with_items(action.sheet, sheet, state), state))
    keys = keys_for(
        {**sheet, **action.sheet}, lambda k: srd_unless_homebrew(state, k) or state.library.get(k)
    )
    found = (srd_unless_homebrew(state, key) for key in dict.fromkeys(keys))
    return replace(action, abilities=tuple(filter(None, found)))


def keys_for(sheet: Mapping[str, Any], lookup: Callable[[str], Ability | None]) -> Iterator[str]:
    """What a sheet's classes, subclass, race and `has` give it, in that order."""
    levels = class_levels(sheet.get("class", ()), sheet.get("level"))
    total = sum(levels.values()) or sheet.get("level", 1)
    roots = [f"class:{name}" for name in levels]
    roots += [f"subclass:{name}" for name in sheet.get("subclass", ())]
    roots += [f"race:{sheet['race']}"] if "race" in sheet else []
    for key in (*roots, *sheet.get("has", ())):
        yield key
        if root := lookup(key):
            level = levels.get(root.classes[0] if root.classes else root.name, total)
            if root.kind == "subclass" and root.classes and root.classes[0] not in levels:
                raise Refusal(
                    f"{root.name} is for a {root.classes[0]}.", f"Give --class {root.classes[0]}:N."
                )
            for least, names in root.grants.items():
                yield from names if level >= least else ()


def _with_full_names(sheet: Mapping[str, Any], state: State) -> dict[str, Any]:
    named = dict(sheet)
    for option, kind in _NAMED.items():
        if isinstance(given := sheet.get(option), tuple):
            named[option] = tuple(dict.fromkeys(full_name(kind, word, state) for word in given))
        elif given:
            named[option] = full_name(kind, given, state)
    if "class" in sheet:
        parts = (entry.partition(":") for entry in sheet["class"])
        named["class"] = tuple(
            full_name("class", name, state) + colon + n for name, colon, n in parts
        )
    return named


def _with_items(
    given: Mapping[str, Any], sheet: Mapping[str, Any], state: State
) -> Mapping[str, Any]:
    """`--uses potion-of-healing=3` is three such potions, and no mere counter."""
    has = given.get("has", sheet.get("has", ()))
    counted = (entry.partition("=")[0] for entry in given.get("uses", ()))
    found = (state.library.get(name) or srd.definition(name) for name in counted if name not in has)
    items = [ability.name for ability in found if ability and ability.kind == "item"]
    return {**given, "has": (*has, *items)} if items else given
