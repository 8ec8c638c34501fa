"""Copying definitions into the action that brings them in, so that no log depends on our data."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from ....errors import Refusal
from ....model.actions import (
    AbilityAction,
    Act,
    Action,
    Add,
    Attack,
    Cast,
    Deed,
    Define,
    Set,
    targets,
)
from ....model.definitions import Ability, OddStep, StatBlock
from ....model.state import Creature, State
from ....text.matching import find_keyword, suggestion
from ....text.phrasing import clipped
from ...ruleset import Ruleset
from ...systems.dnd5e import bestiary
from ...systems.dnd5e.creature.sheet import class_levels, sheet_of
from . import srd
from .naming import find_ability as find_ability

S = TypeVar("S", Add, Set)
_NAMED = {"subclass": "subclass", "race": "race", "has": "feature", "spells": "spell"}
_LISTS = {"spell": "`spells WORD` searches them.", "feature": "`abilities WORD` searches them."}


def _full_name(kind: str, word: str, state: State, first: Collection[str] = ()) -> str:
    word, prefix = word.replace("'", "").replace("’", "").replace("/", "-"), srd.key_of(kind, "")
    own = [
        key.removeprefix(prefix) for key in state.homebrew if key == prefix + key.rpartition(":")[2]
    ]
    known = dict.fromkeys([*srd.names(kind), *own])
    if found := find_keyword(word, known) or find_ability(word, first) or find_ability(word, known):
        return found
    hint = suggestion(word, known, _LISTS.get(kind, ""))
    if kind == "feature" and "+" in word:
        hint = "weapon-plus-1, armor-plus-1 and shield-plus-1 enchant the one that it has."
    raise Refusal(
        f"There is no {'ability' if kind == 'feature' else kind} '{clipped(word)}'.", hint
    )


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
            named[option] = tuple(dict.fromkeys(_full_name(kind, word, state) for word in given))
        elif given:
            named[option] = _full_name(kind, given, state)
    if "class" in sheet:
        parts = (entry.partition(":") for entry in sheet["class"])
        named["class"] = tuple(
            _full_name("class", name, state) + colon + n for name, colon, n in parts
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


def _srd_unless_homebrew(state: State, key: str) -> Ability | None:
    return None if key in state.homebrew else srd.definition(key)


def _brought(action: S, sheet: Mapping[str, Any], state: State) -> S:
    if action.abilities:
        return action
    action = replace(action, sheet=_with_full_names(_with_items(action.sheet, sheet, state), state))
    keys = keys_for(
        {**sheet, **action.sheet}, lambda k: _srd_unless_homebrew(state, k) or state.library.get(k)
    )
    found = (_srd_unless_homebrew(state, key) for key in dict.fromkeys(keys))
    return replace(action, abilities=tuple(filter(None, found)))


def _block(rules: Ruleset, name: str, state: State) -> StatBlock:
    """With all its traits."""
    if own := find_keyword(name, state.monsters):
        return state.monsters[own]
    return bestiary.with_traits(bestiary.find_monster(name))


def add(rules: Ruleset, action: Add, state: State) -> Add:
    if (
        action.monster
        and not action.block
        and (action.traits or find_keyword(action.monster, state.monsters))
    ):
        block = _block(rules, action.monster, state)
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


def unused_traits(rules: Ruleset, creature: Creature, state: State) -> tuple[Ability, ...]:
    """A monster that was added without them gets them when it first needs them."""
    if not creature.monster or creature.kit.own:
        return ()
    return _block(rules, creature.monster, state).abilities


def _form(
    rules: Ruleset, ability: Ability | None, action: Act | Cast, state: State
) -> StatBlock | None:
    if action.form or not (ability and ability.form):
        return action.form
    name = action.choose or next(iter(ability.choices), "")
    shapes = {c.partition("-")[2]: c for c in ability.choices if c.endswith("-form")}
    name = shapes.get(find_ability(name, shapes) or "", name)
    return _block(rules, name, state) if name else None


def cast(rules: Ruleset, action: Cast, state: State) -> Cast:
    action = replace(action, use=_used(action.use, [action.actor], state))
    if action.definition:
        return action
    caster = state[action.actor]
    traits = unused_traits(rules, caster, state)
    name = _full_name("spell", action.spell, state, spells_of(caster, traits))
    spell = _srd_unless_homebrew(state, f"spell:{name}")
    ability = spell or state.library[f"spell:{name}"]
    # `reduce` names a choice as well as a spell.
    if not (action.choose or name.startswith(action.spell.lower())):
        kin = (c for c in ability.choices if c[:4] == action.spell[:4].lower() and c[:4] in name)
        action = replace(action, choose=next(kin, None))
    form = _form(rules, ability, action, state)
    return replace(action, spell=name, definition=spell, abilities=traits, form=form)


def spells_of(
    creature: Creature, more: tuple[Ability, ...] = (), paid_for: bool = True
) -> list[str]:
    """Those of its list, and those that are `paid_for` by its abilities."""
    listed: Any = creature.sheet.values.get("spells", ())
    abilities = (*creature.kit.abilities.values(), *more)
    own = (name for a in abilities if a.casting for name in a.casting.spells)
    paid = (name for a in abilities for name in a.casts if paid_for)
    return list(dict.fromkeys([*listed, *(_prepared(creature) if listed else ()), *own, *paid]))


def _prepared(creature: Creature) -> Iterator[str]:
    sheet = sheet_of(creature)
    for ability in creature.kit.abilities.values():
        for least, names in ability.prepares.items():
            level = sheet.class_levels.get(next(iter(ability.classes), ""), sheet.total_level)
            yield from names if level >= least else ()


def acts_of(creature: Creature, more: tuple[Ability, ...] = ()) -> list[str]:
    """What `act` takes for it, besides the simple actions."""
    abilities = [
        a for a in (*creature.kit.abilities.values(), *more) if a.kind in ("feature", "item")
    ]
    lasting = (
        e.origin.ability
        for e in creature.effects
        if e.origin and e.spec and (e.spec.again or e.spec.aura)
    )
    counters = (name for name, pool in creature.kit.pools.items() if not pool.slot_level)
    usable = (a.name for a in abilities if a.steps or a.variants or a.aura or a.lasting or a.cost)
    named = {a.name for a in abilities}
    return list(
        dict.fromkeys([*usable, *lasting, *(name for name in counters if name not in named)])
    )


def act(rules: Ruleset, action: Act, state: State) -> Act | Cast:
    actor = state[action.actor]
    action = replace(action, use=_used(action.use, [action.actor], state))
    if action.abilities or find_keyword(action.what, rules.acts):
        return action
    traits = unused_traits(rules, actor, state)
    if actor.monster and (meant := _as_printed(action, actor, traits, state)):
        return replace(meant, abilities=traits)
    if (name := find_ability(action.what, acts_of(actor, traits))) is None:
        return _by_way_of(rules, action, state)
    ability = actor.kit.abilities.get(name) or next((a for a in traits if a.name == name), None)
    if ability and ability.price == "{amount}" and action.choose and not action.amount:
        action = replace(action, amount=_least_amount(ability, action.choose))
    if ability and action.slot and not action.amount and _gives_a_slot(ability):
        action = replace(action, slot=None, amount=action.slot)
    return replace(action, what=name, abilities=traits, form=_form(rules, ability, action, state))


def _as_printed(
    action: Act, monster: Creature, traits: tuple[Ability, ...], state: State
) -> Act | None:
    """It names an attack, one of several breaths, or what a legendary action makes."""
    own, word = (*monster.kit.own, *traits), action.what
    acts = acts_of(monster, traits)
    if state.acting not in (None, monster.name) and not (action.cost or action.force):
        for ability in (a for a in own if a.cost == "legendary"):
            if find_keyword(f"legendary-{word}", [ability.name]):
                return replace(action, what=ability.name)
            if not action.choose and (variant := find_keyword(word, ability.variants)):
                return replace(action, what=ability.name, choose=variant)
    elif (weapon := find_keyword(word, monster.weapons)) and weapon not in acts:
        return replace(action, what=weapon)
    if action.choose or find_ability(word, acts):
        return None
    ways = {variant: a.name for a in own if a.cost != "legendary" for variant in a.variants}
    variant = find_ability(word, ways)
    return replace(action, what=ways[variant], choose=variant) if variant else None


def _least_amount(ability: Ability, choice: str) -> int | None:
    """What a variant's needs ask for, as `{amount >= 5}`."""
    variant = ability.variants.get(find_ability(choice, ability.variants) or "")
    found = re.search(r"\{amount >= ([0-9]+)\}", " ".join(variant.needs if variant else ()))
    return int(found[1]) if found else None


def _gives_a_slot(ability: Ability) -> bool:
    return any(isinstance(s, OddStep) and s.name.endswith("-slot") for s in ability.steps)


def _by_way_of(rules: Ruleset, action: Act, state: State) -> Act | Cast:
    """A wand stands for its spell, and `channel-divinity --choose turn` for that use of it."""
    kit = state[action.actor].kit
    ways = [a.name for a in kit.abilities.values() if a.casts or a.name in kit.pools]
    if (name := find_ability(action.what, ways)) is None:
        return action
    spells = kit.abilities[name].casts
    options = spells or [a.name for a in kit.abilities.values() if a.spends == name]
    chosen = find_ability(action.choose, options) if action.choose else None
    action = replace(action, what=name, choose=None if chosen else action.choose)
    if not spells:
        return act(rules, replace(action, what=chosen), state) if chosen else action
    if not chosen and len(spells) > 1:
        return action
    shared = {field: getattr(action, field) for field in AbilityAction.__struct_fields__}
    spell = Cast(spell=chosen or spells[0], targets=targets(action), **shared)
    return cast(rules, replace(spell, use=(*action.use, name)), state)


def define(rules: Ruleset, action: Define, state: State) -> Define:
    """Whatever made it, it is checked as a file's would be."""
    from .defining import checked

    return checked(rules, action, state)


def _used(words: tuple[str, ...], users: Iterable[str], state: State) -> tuple[str, ...]:
    """The full names of what --use names. One that nobody has is left for the rules to refuse."""
    creatures = [state.creatures[who] for who in users if who in state.creatures] if words else []
    known = {name: None for c in creatures for name in (*acts_of(c), *c.kit.abilities)}
    return tuple(find_ability(word, known) or word for word in words)


def uses(rules: Ruleset, action: Action, state: State) -> Action:
    """For an attack, a save or a check. An enchanted weapon goes by the item's name too."""
    if isinstance(action, Attack) and action.weapon and action.actor in state.creatures:
        actor = state[action.actor]
        if action.weapon in actor.kit.abilities and action.weapon not in actor.weapons:
            named_so = (w.name for w in actor.weapons.values() if action.weapon in w.tags)
            action = replace(action, weapon=next(named_so, action.weapon))
    if not isinstance(words := action.details.get("use"), tuple):
        return action
    users = (action.actor,) if isinstance(action, Deed) else targets(action)
    named = _used(tuple(map(str, words)), users, state)
    return replace(action, details={**action.details, "use": named})
