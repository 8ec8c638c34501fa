"""Finding the modifiers of a creature's traits and effects that hold at a moment."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ....model.conditions import Condition
from ....model.definitions import Ability, Passive
from ....model.outcomes import Damaged
from ....model.state import Creature
from ....model.values import Modifier
from ...common.effects.stacking import source_of
from ...context import RuleContext
from .clauses import near_miss, unmet
from .figures import origin_of
from .formulas import filled, number, thrown
from .scope import Moment, Scope

ROLLS = ("attacks", "attacks-against", "saves", "saves-against", "death-saves", "checks")
# What each says of its bearer. `{on}` and `{value}` are its own.
GIVES = {
    "bonus": "{value} to {on}",
    "advantage": "advantage on {on}",
    "disadvantage": "disadvantage on {on}",
    "no-advantage": "no advantage on {on}",
    "proficiency": "proficiency in {on}",
    "reroll-ones": "rolls a 1 again on {on}",
    "least-face": "a d20 counts as at least {value} on {on}",
    "least-total": "a total of at least {value} on {on}",
    "fails": "fails {on}",
    "succeeds": "succeeds on {on}",
    "save-dc": "{value} to its DCs",
    "crit-range": "a critical hit from {value}",
    "crit-dice": "{value} more weapon dice on a critical hit",
    "no-crits": "critical hits on it are ordinary hits",
    "weapon-die": "may roll {value} for the weapon's damage",
    "weapon-damage": "its weapon deals {value} in place of the usual",
    "weapon-ability": "may attack with {value}",
    "weapon-tags": "its weapon counts as {on}",
    "reroll-damage": "rolls weapon dice of {value} or less again",
    "offhand-modifier": "adds its ability to off-hand damage",
    "damage-bonus": "{value} more damage",
    "half-damage": "deals half damage",
    "least-damage": "its hit deals at least {value}",
    "max-damage": "deals the most damage that the dice allow",
    "half-on-save": "a successful save against it still takes half",
    "spares": "{value} allies in its area take nothing",
    "ac": "{value} AC",
    "base-ac": "AC {value}",
    "least-ac": "AC at least {value}",
    "resist": "resists {on}",
    "immune": "immune to {on}",
    "vulnerable": "vulnerable to {on}",
    "absorbs": "is healed by {on}",
    "evasion": "takes no damage on a successful Dex save for half, and half on a failure",
    "stays-stable": "is stable at 0 HP, whatever the damage",
    "healing-bonus": "heals {value} more",
    "max-healing": "heals the most that the dice allow",
    "max-healed": "is healed the most that the dice allow",
    "no-healing": "cannot regain HP",
    "no-rest": "gains nothing from a rest",
    "no-temp-hp": "cannot gain temporary HP",
    "speed": "speed {value}",
    "least-speed": "speed at least {value}",
    "unhindered": "is slowed by neither magic nor water",
    "no-standing": "cannot stand up",
    "difficult-ground": "is on difficult ground",
    "sure-footed": "ignores difficult ground",
    "no-provoking": "provokes no opportunity attacks",
    "sees-invisible": "sees the invisible",
    "truesight": "sees the invisible, and through illusions",
    "obscured": "neither sees nor is seen",
    "outlined": "gains nothing from being invisible",
    "attacks": "{value} attacks in the Attack action",
    "one-attack": "makes one attack a turn",
    "extra-action": "one more action, for one attack or to {on}",
    "bonus-acts": "may {on} as a bonus action",
    "action-or-bonus": "has an action or a bonus action, not both",
    "no-actions": "takes no actions",
    "no-attacks": "cannot attack",
    "no-reactions": "takes no reactions",
    "no-spells": "cannot cast spells",
    "reactions": "{value} reactions a round",
    "attack-cost": "its attack takes a {value} action",
    "spell-cost": "its spell takes a {value} action",
    "spell-targets": "its spell has {value} more targets",
    "spell-range": "its spell has {value} times the range",
    "least-range": "its spell reaches at least {value} ft",
    "no-slot": "its spell spends no slot at its lowest level",
    "reroll-low": "rolls up to {value} low damage dice of its spell again",
    "prefers": "chooses {value} unless told otherwise",
    "blind-fighting": "has no disadvantage for not seeing its target",
    "spell-rounds": "its spell lasts {value} times as long",
    "suspends": "has {on} suspended",
    "keeps-away": "may not walk nearer within {value} ft of whoever did this",
    "second-turn": "has a second turn in the first round, at {value} less initiative",
    "sees-in-darkness": "sees in magical darkness",
    "untouchable": "cannot be attacked or affected",
}


class Applied(Struct):
    scope: Scope
    passive: Passive

    @property
    def name(self) -> str:
        return self.scope.origin.ability

    @property
    def source(self) -> str:
        return source_in(self.scope)

    @property
    def text(self) -> str:
        return filled(self.scope, self.passive.value)

    @property
    def value(self) -> int:
        return number(self.scope, self.passive.value)

    def use(self) -> None:
        """It counts against an effect that has only so many uses."""
        if effect := self.scope.effect:
            self.scope.ctx.use(self.scope.bearer, effect)

    def term(self) -> Modifier:
        """Its value as a term of a sum, with any dice in it rolled."""
        self.use()
        total, label = thrown(self.scope, self.passive.value)
        return Modifier(label, total, self.source)


def source_in(scope: Scope) -> str:
    if scope.effect:
        return source_of(scope.effect)
    return scope.ability.kind if scope.ability else "ability"


def trait_scope(
    ctx: RuleContext,
    creature: Creature,
    ability: Ability,
    other: str = "",
    moment: Moment | None = None,
) -> Scope:
    who = creature.name
    scope = Scope(
        ctx, origin_of(creature, ability), who, other or who, moment, ability, other=other
    )
    if ability.dc is not None:
        scope.origin = replace(scope.origin, dc=number(scope, ability.dc))
    return scope


def effect_scope(
    ctx: RuleContext, who: str, effect: Condition, other: str = "", moment: Moment | None = None
) -> Scope:
    assert effect.origin
    return Scope(ctx, effect.origin, who, other or who, moment, effect=effect, other=other)


def in_force(creature: Creature) -> Iterator[Condition]:
    """Its effects that came of abilities. Of several alike the strongest, then the latest.

    A spell's are alike by name. Monsters share names, as `bite`, for effects that differ.
    """
    specified = [effect for effect in creature.effects if effect.spec and effect.origin]
    if len({effect.name for effect in specified}) == len(specified):
        return iter(specified)
    best: dict[object, Condition] = {}
    for effect in creature.effects:
        if (spec := effect.spec) and effect.origin:
            kind: object = effect.name
            if effect.origin.spell is None:
                kind = effect.name, spec.conditions, spec.modifiers, effect.by * bool(spec.triggers)
            if _strength(effect) >= _strength(best.get(kind, effect)):
                best[kind] = effect
    return iter(best.values())


def _strength(effect: Condition) -> tuple[int, int]:
    return (effect.origin.slot, effect.origin.amount) if effect.origin else (0, 0)


def applying(
    ctx: RuleContext,
    creature: Creature,
    gives: str,
    on: str = "",
    moment: Moment | None = None,
    other: str = "",
    missed: list[Modifier] | None = None,
) -> list[Applied]:
    """Traits first, then effects. Those that nearly applied are added to `missed`."""
    lent = gives in creature.hooks
    if not lent and gives not in creature.kit.passives:
        return []
    found = []
    for ability, passive in creature.kit.passives.get(gives, ()):
        if not on or on in passive.on:
            found.append(Applied(trait_scope(ctx, creature, ability, other, moment), passive))
    for effect in in_force(creature) if lent else ():
        for passive in effect.spec.modifiers if effect.spec else ():
            if passive.gives == gives and (not on or on in passive.on):
                found.append(
                    Applied(effect_scope(ctx, creature.name, effect, other, moment), passive)
                )
    return [applied for applied in found if _holds(applied, missed)] if found else found


def shaping(scope: Scope, gives: str) -> list[Applied]:
    """Those of its owner that change the ability that is being used."""
    return applying(scope.ctx, scope.creature("owner"), gives, moment=Moment(cause=scope.origin))


def out_of_reach(scope: Scope, creature: Creature) -> list[Applied]:
    """What keeps this ability from the creature."""
    owner, moment = scope.origin.owner, Moment(cause=scope.origin)
    if creature.name == owner:
        return []
    return applying(scope.ctx, creature, "untouchable", "", moment, owner)


def _holds(applied: Applied, missed: list[Modifier] | None) -> bool:
    if applied.passive.once:
        dealt = (o for o in applied.scope.ctx.outcomes if isinstance(o, Damaged))
        if any(p.label.startswith(applied.name) and not p.ignored for o in dealt for p in o.pieces):
            return False
    failed = unmet(applied.scope, applied.passive.when)
    if missed is not None and (why := near_miss(failed)):
        missed.append(Modifier(applied.name, 0, applied.source, why))
    return not failed
