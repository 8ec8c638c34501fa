"""The spells and other abilities that a creature has, by name."""

from collections.abc import Iterator
from typing import Any

from ....model.definitions import Ability
from ....model.state import Creature, State
from ...ruleset import Ruleset
from ...systems.dnd5e.creature.sheet import sheet_of
from .finding import block_of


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
    # One that only casts a spell is declared as that spell.
    usable = (
        a.name
        for a in abilities
        if a.steps or a.variants or a.aura or a.lasting or (a.cost and not a.casts)
    )
    named = {a.name for a in abilities}
    return list(
        dict.fromkeys([*usable, *lasting, *(name for name in counters if name not in named)])
    )


def unused_traits(rules: Ruleset, creature: Creature, state: State) -> tuple[Ability, ...]:
    """A monster that was added without them gets them when it first needs them."""
    if not creature.monster or creature.kit.own:
        return ()
    return block_of(rules, creature.monster, state).abilities
