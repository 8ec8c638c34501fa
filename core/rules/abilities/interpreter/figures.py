"""A creature's figures as its abilities use them: levels, casting, and what is left of a pool."""

from ....model.conditions import Origin
from ....model.definitions import Ability, Casting
from ....model.state import Creature
from ...systems.dnd5e.creature.sheet import sheet_of


def casting_of(creature: Creature, ability: Ability | None = None) -> Casting | None:
    """That of the class or trait that has this spell or feature, or else the first."""
    casters = creature.kit.casters
    for caster in casters if ability and len(casters) > 1 else ():
        assert ability
        assert caster.casting
        if caster.name in ability.classes or ability.name in caster.casting.spells:
            return caster.casting
    return casters[0].casting if casters else None


def casting_score(creature: Creature, casting: Casting | None) -> str:
    """With none named, its best."""
    sheet = sheet_of(creature)
    return sheet.casting or (casting and casting.ability) or max(_MENTAL, key=sheet.modifier)


_MENTAL = ("int", "wis", "cha")


def level_of(creature: Creature) -> int:
    """A monster's is its level as a caster."""
    sheet = sheet_of(creature)
    if sheet.level is None and not sheet.classes and (casting := casting_of(creature)):
        return casting.level or 1
    return sheet.total_level


def origin_of(creature: Creature, ability: Ability, casting: Casting | None = None) -> Origin:
    """With its usual DC. An ability's own `dc` formula is for the caller to work out."""
    sheet, spell = sheet_of(creature), ability.kind == "spell"
    casting = casting or ability.casting or casting_of(creature, ability)
    score = casting_score(creature, casting)
    dc = sheet.spell_dc or (casting and casting.dc) or 8 + sheet.proficiency + sheet.modifier(score)
    return Origin(
        ability.name, creature.name, dc, score, spell or ability.magical,
        (ability.level or 0) if spell else None, ability.school,
    )  # fmt: skip


def left_in(creature: Creature, pool: str) -> int:
    found = creature.kit.pools.get(pool)
    return max(found.most - creature.drawn.get(pool, 0), 0) if found else 0
