"""What a clause can ask about a creature."""

from .....dice.notation import DAMAGE_TYPES
from .....model.state import Creature
from .....text.matching import keyword_key
from ....common import grid
from ....common.stats import SIZES
from ....systems.dnd5e.creature import conditions
from ....systems.dnd5e.creature.sheet import (
    ARMOUR,
    CREATURE_TYPES,
    armour_worn,
    has_shield,
    sheet_of,
)
from ..scope import Scope
from .fact import Fact, Words, apart, by_word


def _ally_near(scope: Scope, creature: Creature, _: Words) -> bool:
    ctx, me = scope.ctx, scope.creature("self")
    if creature.at is None:
        return by_word(scope)
    return any(
        other.side == me.side
        and other.name not in (me.name, creature.name)
        and grid.gap(ctx, other, creature) in (0, 1)
        and not conditions.incapacity(other)
        and not sheet_of(other).object
        for other in ctx.state.creatures.values()
    ) or (me.at is None and by_word(scope))


def _charged(scope: Scope, creature: Creature, words: Words) -> bool:
    """The line is the referee's to judge, and so is the distance where no move was recorded."""
    return creature.spent.get("movement", 0) >= int(words[0]) or by_word(scope)


def _wears(scope: Scope, creature: Creature, words: Words) -> bool:
    worn = armour_worn(creature)
    return bool(worn) and ("armor" in words or worn in words or ARMOUR[worn][1] in words)


def _yet_to_act(scope: Scope, creature: Creature, _: Words) -> bool:
    state = scope.ctx.state
    return state.round <= 1 and any(
        s.who == creature.name for s in state.slots[state.current + 1 :]
    )


def _has(scope: Scope, creature: Creature, words: Words) -> bool:
    named = [*(effect.name for effect in creature.effects), *creature.kit.abilities]
    return any(word in named for word in words)


def _immune(scope: Scope, creature: Creature, words: Words) -> bool:
    granted = (p.on for _, p in creature.kit.passives.get("immune", ()) if not p.when)
    traits = [name for names in granted for name in names]
    return any(word in traits or conditions.is_immune(scope.ctx, creature, word) for word in words)


def _sees(scope: Scope, viewer: Creature, seen: Creature) -> bool:
    return conditions.sees(viewer, seen, grid.distance(scope.ctx, viewer, seen))


def _in_hand(scope: Scope, creature: Creature, words: Words) -> bool:
    held = (creature.weapons[name] for name in (creature.main, creature.off) if name)
    return any(word in (weapon.name, *weapon.tags) for weapon in held for word in words)


def _backed(scope: Scope, creature: Creature, words: Words) -> bool:
    return any(
        other.side == creature.side and other.name != creature.name and other.state == "up"
        for other in scope.ctx.state.creatures.values()
        if (grid.distance(scope.ctx, creature, other) or 0) <= int(words[0])
        if _sees(scope, creature, other)
    )


def _unfooled(scope: Scope, creature: Creature, _: Words) -> bool:
    senses = sheet_of(creature).blindsight
    return creature.gets("truesight") or bool(senses and (apart(scope, creature) or 0) <= senses)


_WEIGHTS = ("armor", "light", "medium", "heavy", *ARMOUR)
# The subject is the bearer, unless `target` or `owner` stands before the fact.
OF_A_CREATURE = {
    "is": Fact("is {}", lambda s, c, w: not c.conditions.isdisjoint(w), conditions.CONDITIONS),
    "has": Fact("has {}", _has, None),
    "under": Fact("is under {}", lambda s, c, w: any(e.name in w for e in c.effects), None),
    "backed": Fact("sees an ally within {} ft", _backed, None),
    "marked": Fact(
        "is under its {}",
        lambda s, c, w: any(e.name in w and e.by == s.origin.owner for e in c.effects),
        None,
    ),
    "type": Fact("is {}", lambda s, c, w: sheet_of(c).creature_type in w, CREATURE_TYPES),
    "race": Fact("is {}", lambda s, c, w: sheet_of(c).race.endswith(w), None),
    "size": Fact("is {}", lambda s, c, w: sheet_of(c).size in w, SIZES),
    "at-most": Fact(
        "is {} or smaller", lambda s, c, w: sheet_of(c).bulk <= SIZES.index(w[0]), SIZES
    ),
    "larger": Fact(
        "is larger", lambda s, c, w: sheet_of(c).bulk > sheet_of(s.creature("self")).bulk
    ),
    "rated": Fact("has a challenge rating", lambda s, c, w: sheet_of(c).cr),
    "object": Fact("is an object", lambda s, c, w: sheet_of(c).object),
    "state": Fact("is {}", lambda s, c, w: c.state in w, ("up", "dying", "stable", "dead")),
    "hurt": Fact("is hurt", lambda s, c, w: c.hp < c.max_hp),
    "bloodied": Fact("is at half its HP or less", lambda s, c, w: c.hp * 2 <= c.max_hp),
    "incapacitated": Fact("is incapacitated", lambda s, c, w: conditions.incapacity(c)),
    "immune": Fact(
        "is immune to {}", _immune, (*conditions.CONDITIONS, *DAMAGE_TYPES, "sleep", "disease")
    ),
    "ally": Fact("is an ally", lambda s, c, w: c.side == s.creature("owner").side),
    "enemy": Fact("is an enemy", lambda s, c, w: c.side != s.creature("owner").side),
    "is-owner": Fact("is the one whose ability it is", lambda s, c, w: c.name == s.origin.owner),
    "within": Fact("is within {} ft", lambda s, c, w: (apart(s, c) or 0) <= int(w[0]), None),
    "unfooled": Fact("is not fooled by illusions", _unfooled),
    "monster": Fact(
        "is a {}",
        lambda s, c, w: any(k in keyword_key(c.monster) for k in map(keyword_key, w)),
        None,
    ),
    "placed": Fact("is on the grid", lambda s, c, w: c.at is not None),
    "ally-near": Fact("is next to an ally of the attacker", _ally_near),
    "seen": Fact("can be seen", lambda s, c, w: _sees(s, s.creature("self"), c)),
    "sees": Fact("can see it", lambda s, c, w: _sees(s, c, s.creature("owner"))),
    "acting": Fact("is taking its turn", lambda s, c, w: s.ctx.state.acting == c.name),
    "yet-to-act": Fact("has not had a turn", _yet_to_act),
    "moved": Fact("has moved {} ft this turn", _charged, None),
    "attacked": Fact("has taken the Attack action", lambda s, c, w: c.spent.get("attack")),
    "wears": Fact("wears {}", _wears, _WEIGHTS),
    "shield": Fact("holds a shield", lambda s, c, w: has_shield(c)),
    "holds": Fact("holds {}", _in_hand, None),
    "second-weapon": Fact("holds a second weapon", lambda s, c, w: c.off),
    "grappling": Fact(
        "holds a creature",
        lambda s, c, w: any(e.name == "grappled" and e.by == c.name for _, e in s.ctx.state.borne),
    ),
    "concentrating": Fact(
        "is concentrating",
        lambda s, c, w: any(e.concentration and e.by == c.name for _, e in s.ctx.state.borne),
    ),
    "first-class": Fact(
        "began in this class",
        lambda s, c, w: next(iter(sheet_of(c).class_levels), "") == s.origin.ability,
        kind=True,
    ),
}
