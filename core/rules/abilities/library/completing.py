"""Copying definitions into the action that uses them, so that no log depends on our data."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from ....model.actions import (
    AbilityAction,
    Act,
    Action,
    Attack,
    Cast,
    Deed,
    Define,
    targets,
)
from ....model.definitions import Ability, OddStep, StatBlock
from ....model.state import Creature, State
from ....text.matching import find_keyword
from ...ruleset import Ruleset
from .finding import block_of, full_name, srd_unless_homebrew
from .known import acts_of, spells_of, unused_traits
from .naming import find_ability


def _form(
    rules: Ruleset, ability: Ability | None, action: Act | Cast, state: State
) -> StatBlock | None:
    if action.form or not (ability and ability.form):
        return action.form
    name = action.choose or next(iter(ability.choices), "")
    shapes = {c.partition("-")[2]: c for c in ability.choices if c.endswith("-form")}
    name = shapes.get(find_ability(name, shapes) or "", name)
    return block_of(rules, name, state) if name else None


def cast(rules: Ruleset, action: Cast, state: State) -> Cast:
    action = replace(action, use=_used(action.use, [action.actor], state))
    if action.definition:
        return action
    caster = state[action.actor]
    traits = unused_traits(rules, caster, state)
    name = full_name("spell", action.spell, state, spells_of(caster, traits))
    spell = srd_unless_homebrew(state, f"spell:{name}")
    ability = spell or state.library[f"spell:{name}"]
    # `reduce` names a choice as well as a spell.
    if not (action.choose or name.startswith(action.spell.lower())):
        kin = (c for c in ability.choices if c[:4] == action.spell[:4].lower() and c[:4] in name)
        action = replace(action, choose=next(kin, None))
    form = _form(rules, ability, action, state)
    return replace(action, spell=name, definition=spell, abilities=traits, form=form)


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
