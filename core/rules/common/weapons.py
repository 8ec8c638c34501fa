"""Giving weapons out, and what the hands hold."""

from msgspec.structs import replace

from ...errors import Refusal
from ...model.actions import Arm, Wield
from ...model.outcomes import Armed, Wielded
from ...model.state import Creature
from ...model.values import Weapon
from ...schema.kinds import keyword
from ...text.matching import find_keyword, keyword_key, suggestion
from ...text.phrasing import listed
from ..context import RuleContext
from ..ruleset import Ruleset
from .effects.stacking import refresh_armour


def from_table(rules: Ruleset, name: str) -> Weapon:
    found = find_keyword(name, rules.weapons)
    if found is None:
        raise Refusal(
            f"{rules.name} has no weapon '{name}'.",
            suggestion(name, rules.weapons, "Make your own with `arm NAME WEAPON --damage DICE`."),
        )
    return rules.weapons[found]


def arm(ctx: RuleContext, action: Arm) -> None:
    creature, rules = ctx.state[action.name], ctx.rules
    owned = find_keyword(action.weapon, creature.weapons)
    if action.afresh:
        weapon = Weapon(owned or keyword(action.weapon))
    elif owned:
        weapon = creature.weapons[owned]
    elif action.damage is None or find_keyword(action.weapon, rules.weapons):
        weapon = from_table(rules, action.weapon)
    else:
        weapon = Weapon(keyword(action.weapon))
    if action.damage is not None:
        dice = "" if action.damage == "none" else action.damage
        named = dice and rules.basics.parse(dice)[0].type
        weapon = replace(
            weapon, damage=dice, damage_type=named or weapon.damage_type, other_damage=""
        )
    tags = [*weapon.tags, *action.tags]
    if action.range:
        limits = tuple(map(int, action.range.split("/")))
        if len(limits) > rules.range_bands:
            raise Refusal(
                f"{rules.name} has no range of {len(limits)} parts.", "Write it like 80/320."
            )
        if list(limits) != sorted(limits):
            raise Refusal(f"The range {action.range} does not grow.", "Write it like 80/320.")
        if "ranged" not in tags and "thrown" not in tags:
            melee = action.reach or (weapon.name in rules.weapons and not action.afresh)
            tags.append("thrown" if melee else "ranged")
        weapon = replace(weapon, range=limits)
    changes = {
        field: getattr(action, field) for field in ("reach", "to_hit", "magic", "other_damage")
    }
    changes |= action.details
    weapon = replace(
        weapon,
        tags=tuple(dict.fromkeys(tags)),
        **{field.replace("-", "_"): value for field, value in changes.items() if value is not None},
    )
    give(ctx, action.name, weapon)


def needs_hand(weapon: Weapon) -> bool:
    tags = weapon.tags
    return weapon.to_hit is None and not ("spell" in tags or "natural" in tags or "shield" in tags)


def give(ctx: RuleContext, who: str, weapon: Weapon) -> None:
    """The first weapon that needs a hand goes into it."""
    creature = ctx.state[who]
    ctx.emit(Armed(who, weapon))
    if needs_hand(weapon):
        if not any(map(needs_hand, creature.weapons.values())):
            hold(ctx, who, weapon.name, None)
    elif weapon.name in (creature.main, creature.off):
        others = [name for name in (creature.main, creature.off) if name != weapon.name]
        hold(ctx, who, others[0] if others else None, None)


def hold(ctx: RuleContext, who: str, main: str | None, off: str | None) -> None:
    creature = ctx.state[who]
    if (creature.main, creature.off) != (main, off):
        ctx.emit(Wielded(who, main, off))
        if off or creature.off:
            refresh_armour(ctx, who)


def wield(ctx: RuleContext, action: Wield) -> None:
    creature = ctx.state[action.name]
    if action.off and not action.main:
        raise Refusal("The main hand comes first.", "Name the main weapon too.")
    held = [carried(ctx, creature, name) if name else None for name in (action.main, action.off)]
    for weapon in held:
        if weapon and not needs_hand(weapon):
            raise Refusal(
                f"Attacking with {weapon.name} needs no hand.", f"Attack --with {weapon.name}."
            )
    main, off = (weapon.name if weapon else None for weapon in held)
    ctx.rules.wield(ctx, creature.name, main, off)


def carried(ctx: RuleContext, creature: Creature, name: str) -> Weapon:
    """Its weapon of that name, or the one that starts so."""
    weapons = creature.weapons
    if found := find_keyword(name, weapons):
        return weapons[found]
    if keyword_key(name) == "unarmed":
        return ctx.rules.weapons["unarmed"]
    improvised = ctx.rules.improvised and ctx.rules.improvised(creature)
    if improvised and keyword_key(name) == improvised.name:
        return improvised
    started = [w for w in weapons.values() if keyword_key(w.name).startswith(keyword_key(name))]
    if len(started) == 1:
        return started[0]
    if hint := ctx.rules.lacks.get(f"--with {keyword_key(name)}"):
        raise Refusal(f"{ctx.rules.name} has no attack with a {name}.", hint)
    has = f"It has {listed([*weapons, 'unarmed'])}; `arm` gives it more."
    raise Refusal(f"{creature.name} has no {name}.", suggestion(name, weapons, has))


def usual_weapon(ctx: RuleContext, creature: Creature) -> Weapon:
    """The one in its main hand, else the first given, else none at all."""
    if creature.main:
        return creature.weapons[creature.main]
    return next(iter(creature.weapons.values()), None) or ctx.rules.weapons["unarmed"]


def _melee_weapons(ctx: RuleContext, creature: Creature) -> list[Weapon]:
    """Its first, which it may have to draw; then the others that are ready to use."""
    held = [creature.weapons[name] for name in (creature.main, creature.off) if name]
    melee = [w for w in (*held, *creature.weapons.values()) if "ranged" not in w.tags]
    ready = [w for w in melee[1:] if w in held or not (needs_hand(w) or "spell" in w.tags)]
    return [*melee[:1], *ready] or [ctx.rules.weapons["unarmed"]]


def melee_weapon(ctx: RuleContext, creature: Creature, distance: int) -> Weapon:
    """The first that reaches so far, if any does."""
    weapons = _melee_weapons(ctx, creature)
    return next((w for w in weapons if ctx.rules.reach(ctx, creature, w) >= distance), weapons[0])


def longest_reach(ctx: RuleContext, creature: Creature) -> int:
    return max([ctx.rules.reach(ctx, creature, w) for w in _melee_weapons(ctx, creature)])
