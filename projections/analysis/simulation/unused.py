"""Naming the abilities that no run used, so that a result claims no more than was played."""

from contextlib import suppress

from ....core.errors import Refusal
from ....core.model import definitions as d
from ....core.model.state import Creature
from ....core.rules.abilities.library.known import acts_of, spells_of
from ....core.rules.systems.dnd5e import bestiary


def unused(me: Creature, used: set[tuple[str, str]]) -> tuple[str, ...]:
    """What it could have declared and did not, and what the rules leave wholly to the referee."""
    abilities = tuple(me.kit.abilities.values())
    if me.kit.dormant or (me.monster and not me.kit.own):
        abilities = me.kit.own or _traits(me.monster)
        return tuple(ability.name for ability in abilities)
    declarable = set(acts_of(me))
    names = [
        x.name
        for x in abilities
        if (x.name in declarable and not (x.aura or x.triggers or x.casts))
        or (x.left and not (x.modifiers or x.triggers or x.aura or x.grants or x.casting))
    ]
    names = [name for name in (*names, *spells_of(me)) if (me.name, name) not in used]
    is_classless = not any(ability.casting for ability in abilities)
    if is_classless and "slots" in me.sheet.values and "spells" not in me.sheet.values:
        names.append("any spell, since it has no list")
    return tuple(dict.fromkeys(names))


def _traits(monster: str) -> tuple[d.Ability, ...]:
    """Those that a monster was added without."""
    with suppress(Refusal):
        return bestiary.with_traits(bestiary.find_monster(monster)).abilities
    return ()
