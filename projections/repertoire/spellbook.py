"""The spells that a creature may cast."""

from ...core.model.definitions import Ability
from ...core.model.state import Creature, State
from ...core.rules.abilities.library import srd
from ...core.rules.abilities.library.known import spells_of


def spell_named(state: State, name: str) -> Ability | None:
    key = f"spell:{name}"
    return state.library[key] if key in state.homebrew else srd.definition(key)


def knows_any_spell(creature: Creature) -> bool:
    """It is a caster with no list."""
    castings = [x.casting for x in creature.kit.abilities.values() if x.casting]
    if "spells" in creature.sheet.values or any(casting.spells for casting in castings):
        return False
    return any(pool.slot_level for pool in creature.kit.pools.values())


def spells_for(state: State, creature: Creature, holding: str = "") -> list[str]:
    """Its own; with no list, those of its classes that it has slots for, lowest first.

    `holding` is a key that each must have, which saves reading the others.
    """
    listed = spells_of(creature)
    if not (listed or knows_any_spell(creature)):
        return []
    own = (key.removeprefix("spell:") for key in state.homebrew if key.startswith("spell:"))
    known = [*srd.names("spell", holding), *own]
    names = known if knows_any_spell(creature) else [name for name in listed if name in known]
    classes = {x.name for x in creature.kit.abilities.values() if x.kind == "class" and x.casting}
    highest = max((pool.slot_level for pool in creature.kit.pools.values()), default=0)
    spells = [
        spell
        for name in dict.fromkeys(names)
        if (spell := spell_named(state, name))
        if name in listed
        or (
            (spell.level or 0) <= highest
            and not (classes and spell.classes and classes.isdisjoint(spell.classes))
        )
    ]
    return [spell.name for spell in sorted(spells, key=lambda s: (s.level or 0, s.name))]
