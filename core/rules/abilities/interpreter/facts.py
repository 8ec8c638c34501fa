"""What a clause can ask: about a creature, or about the roll or damage under way."""

from collections.abc import Callable, Collection

from msgspec import Struct

from ....dice.notation import DAMAGE_TYPES
from ....model.state import Creature
from ....text.matching import keyword_key
from ...common import grid
from ...common.attacks import AttackContext, enemies_near
from ...common.stats import ABILITIES, SIZES, SKILLS
from ...common.weapons import needs_hand
from ...systems.dnd5e.creature import conditions
from ...systems.dnd5e.creature.sheet import (
    ARMOUR,
    CREATURE_TYPES,
    armour_worn,
    has_shield,
    listed_bonus,
    sheet_of,
)
from .scope import Moment, Scope

Words = tuple[str, ...]
_NO_MOMENT = Moment()


class Fact(Struct, frozen=True):
    """`phrase` has `{}` for its words, which are any of `known`, or anything if that is None.

    A fact that only says which `kind` of moment is meant is never given as a near miss.
    """

    phrase: str
    holds: Callable[[Scope, Creature, Words], object]
    known: Collection[str] | None = ()
    kind: bool = False


def apart(scope: Scope, creature: Creature) -> int | None:
    """From the bearer. With no grid only an attack between the two tells."""
    attack = scope.attack
    if attack and {attack.actor.name, attack.target.name} == {scope.bearer, creature.name}:
        return attack.distance if attack.distance is not None or not attack.ranged else 30
    return grid.distance(scope.ctx, scope.creature("self"), creature)


def _by_word(scope: Scope) -> bool:
    """`--use` names the ability."""
    action = scope.ctx.action
    return scope.origin.ability in (getattr(action, "use", ()) or action.details.get("use", ()))  # type: ignore[operator]


def _ally_near(scope: Scope, creature: Creature, _: Words) -> bool:
    ctx, me = scope.ctx, scope.creature("self")
    if creature.at is None:
        return _by_word(scope)
    return any(
        other.side == me.side
        and other.name not in (me.name, creature.name)
        and grid.gap(ctx, other, creature) in (0, 1)
        and not conditions.incapacity(other)
        and not sheet_of(other).object
        for other in ctx.state.creatures.values()
    ) or (me.at is None and _by_word(scope))


def _charged(scope: Scope, creature: Creature, words: Words) -> bool:
    """The line is the referee's to judge, and so is the distance where no move was recorded."""
    return creature.spent.get("movement", 0) >= int(words[0]) or _by_word(scope)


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


def _proficient(scope: Scope) -> bool:
    test, me = _moment(scope).test, scope.creature("self")
    if not test:
        return False
    by_trait = (f"skill {test.skill}" in p.when for _, p in me.kit.passives.get("proficiency", ()))
    return listed_bonus(sheet_of(me).skill, test.skill) is not None or any(by_trait)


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


def _moment(scope: Scope) -> Moment:
    return scope.moment or _NO_MOMENT


def _tags(scope: Scope) -> Collection[str]:
    """Of the weapon, or of the damage that it dealt."""
    moment = _moment(scope)
    return moment.damage.tags if moment.damage else scope.attack.weapon.tags if scope.attack else ()


def _is_spell(scope: Scope) -> bool:
    cause = _moment(scope).cause
    return "spell" in _tags(scope) or bool(cause and cause.spell is not None)


def _is_magical(scope: Scope) -> bool:
    cause = _moment(scope).cause
    return "magic" in _tags(scope) or _is_spell(scope) or bool(cause and cause.magical)


def _uses(scope: Scope, _: Creature, words: Words) -> bool:
    test, attack = _moment(scope).test, scope.attack
    return (test.ability if test else _swung_with(attack) if attack else "") in words


def _swung_with(attack: AttackContext) -> str:
    """A stat block's attack names no ability, so it is the one that a character would use."""
    sheet, weapon = sheet_of(attack.actor), attack.weapon
    if attack.ability or "spell" in weapon.tags:
        return attack.ability
    fits = weapon.to_hit == sheet.modifier("dex") + sheet.proficiency or "finesse" in weapon.tags
    return "dex" if "ranged" in weapon.tags or (fits and sheet.dex > sheet.str) else "str"


def _edge(scope: Scope, value: int) -> bool:
    """Once the d20 is rolled, one that was cancelled no longer counts."""
    attack = scope.attack
    edges = attack.roll.edges if attack and attack.roll else attack.edges if attack else ()
    return any(edge.value == value and not edge.ignored for edge in edges)


def _damage(scope: Scope, _: Creature, words: Words) -> bool:
    moment = _moment(scope)
    if moment.totals:
        return any(moment.totals.amounts.get(word) for word in words)
    if moment.damage:
        return any(kind in words for kind, _ in moment.damage.pieces)
    return bool(scope.attack and scope.attack.weapon.damage_type in words)


def _failed(scope: Scope) -> bool:
    moment = _moment(scope)
    return moment.passed is False if moment.test else bool(scope.attack) and not _hit(scope)


def _hit(scope: Scope) -> bool:
    return bool(scope.attack and scope.attack.verdict != "miss")


def _by_enemy(scope: Scope) -> bool:
    """Damage that nobody is named for counts."""
    damage = _moment(scope).damage
    author = scope.ctx.state.creatures.get(damage.by) if damage else None
    return author is None or author.side != scope.creature("self").side


def _two_handed(scope: Scope) -> bool:
    return "two-handed" in _tags(scope) or bool(
        scope.attack and scope.attack.action.details.get("two-handed")
    )


def _doing(scope: Scope, _: Creature, words: Words) -> bool:
    """The word of an `act`, or `escape`."""
    action = scope.ctx.action
    return getattr(action, "what", type(action).__name__.lower()) in words


def _lethal(scope: Scope) -> bool:
    me = scope.creature("self")
    return _moment(scope).amount - me.temp_hp - me.hp >= me.max_hp


def _kind(phrase: str, holds: Callable[[Scope], object]) -> Fact:
    return Fact(phrase, lambda s, c, w: holds(s), kind=True)


def _plain(phrase: str, holds: Callable[[Scope], object]) -> Fact:
    return Fact(phrase, lambda s, c, w: holds(s))


OF_THE_MOMENT = {
    "attack": _kind("is an attack", lambda s: s.attack),
    "melee": _kind("is a melee attack", lambda s: s.attack and not s.attack.ranged),
    "ranged": _kind("is a ranged attack", lambda s: s.attack and s.attack.ranged),
    "weapon": _kind("is a weapon attack", lambda s: s.attack and not _is_spell(s)),
    "held": _kind("is with a weapon in hand", lambda s: s.attack and needs_hand(s.attack.weapon)),
    "spell": _kind("is a spell", _is_spell),
    "magical": _kind("is magical", _is_magical),
    "proficient": _kind("is with a skill that it has", _proficient),
    "by-enemy": _kind("is an enemy's doing", _by_enemy),
    "harmful": _kind("is harmful", lambda s: _moment(s).harmful),
    "area": _kind("is an area", lambda s: _moment(s).area),
    "cantrip": _kind("is a cantrip", lambda s: (c := _moment(s).cause) and c.spell == 0),
    "offhand": _kind("is an off-hand attack", lambda s: s.attack and s.attack.offhand),
    "opportunity": _kind("is an opportunity attack", lambda s: s.attack and s.attack.window),
    "two-handed": _plain("is made with both hands", _two_handed),
    "hit": _kind("hits", _hit),
    "failed": _kind("fails", _failed),
    "passed": _kind("succeeds", lambda s: _moment(s).passed),
    "critical": _kind("is a critical hit", lambda s: s.attack and s.attack.verdict == "crit"),
    "advantage": _plain("has advantage", lambda s: _edge(s, 1)),
    "disadvantage": _plain("has disadvantage", lambda s: _edge(s, -1)),
    "close": _plain(
        "is made next to an enemy",
        lambda s: s.attack and any(apart <= 5 for _, apart in enemies_near(s.ctx, s.attack)),
    ),
    "kills-outright": _plain("kills outright", _lethal),
    "declared": _kind("is declared with --use", _by_word),
    "with": Fact("is with {}", lambda s, c, w: s.attack and s.attack.weapon.name in w, None, True),
    "tagged": Fact("is with a {} weapon", lambda s, c, w: any(t in w for t in _tags(s)), None),
    "uses": Fact("uses {}", _uses, ABILITIES, True),
    "skill": Fact("is {}", lambda s, c, w: (t := _moment(s).test) and t.skill in w, SKILLS, True),
    "for": Fact(
        "is for {}", lambda s, c, w: (t := _moment(s).test) and t.occasion in w, None, True
    ),
    "against": Fact(
        "is against {}",
        lambda s, c, w: (t := _moment(s).test) and any(tag in w for tag in t.threats),
        None,
        True,
    ),
    "damage": Fact("deals {}", _damage, DAMAGE_TYPES, True),
    "by": Fact("is {}", lambda s, c, w: (o := _moment(s).cause) and o.ability in w, None, True),
    "school": Fact("is {}", lambda s, c, w: (o := _moment(s).cause) and o.school in w, None, True),
    "doing": Fact("is {}", _doing, None, True),
    "choice": Fact("is chosen as {}", lambda s, c, w: s.origin.choice in w, None, True),
}
