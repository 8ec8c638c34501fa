"""What a clause can ask about the roll, damage or casting that is under way."""

from collections.abc import Callable, Collection

from .....dice.notation import DAMAGE_TYPES
from .....model.state import Creature
from ....common.attacks import AttackContext, enemies_near
from ....common.stats import ABILITIES, SKILLS
from ....common.weapons import needs_hand
from ....systems.dnd5e.creature.sheet import (
    listed_bonus,
    sheet_of,
)
from ..scope import Moment, Scope
from .fact import Fact, Words, by_word

_NO_MOMENT = Moment()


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


def _proficient(scope: Scope) -> bool:
    test, me = _moment(scope).test, scope.creature("self")
    if not test:
        return False
    by_trait = (f"skill {test.skill}" in p.when for _, p in me.kit.passives.get("proficiency", ()))
    return listed_bonus(sheet_of(me).skill, test.skill) is not None or any(by_trait)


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
    "declared": _kind("is declared with --use", by_word),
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
