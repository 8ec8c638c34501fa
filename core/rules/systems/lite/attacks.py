"""Bare d20s, range bands, reloading, the momentum attack and damage reduction."""

from ....errors import Refusal
from ....model.outcomes import Restored
from ....model.state import Creature
from ....model.values import Modifier, Weapon
from ...common import attacks as common
from ...common.attacks import AttackContext, DamageDice, add_damage, enemies_near
from ...common.damage import DamageTotals, PendingDamage, state_at_zero, take
from ...common.effects.bearing import impose
from ...common.movement import push
from ...context import RuleContext
from .sheet import COOLING, OPENING, sheet_of

DICE = DamageDice()
_MOMENTUM = f"{COOLING}momentum"
# Rounds from one shot to the next.
_RELOAD = {"medium-crossbow": 2, "heavy-crossbow": 3, "greater-crossbow": 3}
# Name, last foot, penalty, and the level that lifts it.
_BANDS = (("near", 30, 0, 0), ("far", 90, -1, 4), ("extreme", 180, -3, 6))


def reach(ctx: RuleContext, creature: Creature, weapon: Weapon) -> int:
    return weapon.reach or (10 if "reach" in weapon.tags or weapon.name == "spear" else 5)


def _is_unarmed(attack: AttackContext) -> bool:
    return attack.weapon.name == "unarmed" and attack.weapon.to_hit is None


def in_range(ctx: RuleContext, attack: AttackContext) -> None:
    actor, tags = attack.actor, attack.weapon.tags
    if "restrained" in actor.conditions:
        ctx.refuse(f"{actor.name} is restrained and cannot attack.", "Try `escape`.")
    common.measure(ctx, attack, reach(ctx, actor, attack.weapon))
    common.within_range(ctx, attack, 90 if "thrown" in tags and "far-throw" not in tags else 180)
    if ctx.detail("on-crit") and not _is_unarmed(attack):
        raise Refusal("--on-crit is for unarmed blows.", "Leave it out.")
    if ctx.detail("in-melee") and not attack.ranged:
        raise Refusal("--in-melee is for shots.", "Leave it out.")


def momentum(ctx: RuleContext, attack: AttackContext) -> None:
    actor = attack.actor
    if not attack.offhand:
        return
    attack.cost = "free"
    if attack.weapon.name != actor.off or attack.ranged:
        ctx.refuse(
            "The free attack is a melee attack with the second weapon.",
            "Make it from next to the target." if attack.ranged else "Leave out --with.",
        )
    if _MOMENTUM in actor.spent:
        ctx.refuse(
            f"{actor.name}'s off-hand attack is not back yet.", "It skips one turn after each use."
        )
    if OPENING not in actor.spent:
        ctx.refuse(
            "The off-hand attack comes straight after a primary melee attack misses.",
            "Attack with the main weapon first.",
        )


def _wait(ctx: RuleContext, creature: Creature, resource: str, turns: int) -> None:
    """A use forced in mid-wait starts the wait again, and does not add to it."""
    ctx.spend(creature.name, resource, turns - creature.spent.get(resource, 0))


def cool_down(ctx: RuleContext, attack: AttackContext) -> None:
    actor, name = attack.actor, attack.weapon.name
    if OPENING in actor.spent:
        ctx.emit(Restored(actor.name, (OPENING,)))
    if attack.offhand:
        _wait(ctx, actor, _MOMENTUM, 2)
    if turns := actor.spent.get(COOLING + name):
        when = "next round" if turns == 1 else f"in {turns} rounds"
        ctx.refuse(f"{actor.name} is reloading {name}.", f"It can shoot again {when}.")
    wait = _RELOAD.get(name, 1) - (sheet_of(actor).level >= 5)
    if wait > 1:
        _wait(ctx, actor, COOLING + name, wait)


def modifiers(ctx: RuleContext, attack: AttackContext) -> None:
    sheet = sheet_of(attack.actor)
    common.weapon_bonus(attack)
    if _is_unarmed(attack):
        attack.modifiers += brawn(attack.actor)
    if not attack.ranged:
        return
    band, _, penalty, lifted = next(
        (b for b in _BANDS if (attack.distance or 0) <= b[1]), _BANDS[-1]
    )
    if penalty:
        excuse = f"level {lifted} or more" if sheet.level >= lifted else ""
        attack.modifiers.append(Modifier(f"{band} range", penalty, "range bands", excuse))
    if ctx.detail("in-melee") or any(apart <= 5 for _, apart in enemies_near(ctx, attack)):
        attack.modifiers.append(Modifier("in melee", -2 if sheet.level >= 5 else -4, "shooting"))


def brawn(creature: Creature) -> list[Modifier]:
    sheet = sheet_of(creature)
    return [
        Modifier("Str bonus", sheet.str_bonus, "sheet"),
        Modifier("level", sheet.level, "sheet"),
    ]


def roll(ctx: RuleContext, attack: AttackContext) -> None:
    rolled = common.roll_to_hit(ctx, attack)
    if rolled.face == 20:
        attack.verdict, attack.remark = "crit", "a natural 20"
    elif rolled.total >= attack.ac:
        attack.verdict = "hit"


def strength(ctx: RuleContext, attack: AttackContext) -> None:
    damage, weapon, bonus = attack.damage, attack.weapon, sheet_of(attack.actor).str_bonus
    if not damage:
        return
    if _is_unarmed(attack):
        add_damage(attack, "Str bonus, at least 1", max(bonus, 1), "unarmed")
        return
    if weapon.damage:
        hurled = "thrown" in weapon.tags or weapon.name == "composite-bow"
        offhand = "off-hand" if attack.offhand else ""
        shot = "a shot" if attack.ranged and not hurled else ""
        add_damage(attack, "Str bonus", bonus, "sheet", offhand or shot)
        add_damage(attack, "magic", weapon.magic, weapon.name, offhand)
    if damage.critical:
        damage.tags.update(["pierces"] if attack.offhand else ["pierces", "doubled"])


def follow_through(ctx: RuleContext, attack: AttackContext) -> None:
    actor = ctx.state[attack.actor.name]
    if attack.verdict == "crit" and _is_unarmed(attack):
        on_crit(ctx, actor.name, attack.target.name)
    elif attack.verdict == "miss" and not (attack.ranged or attack.offhand):
        if actor.off and attack.weapon.name == actor.main:
            ctx.spend(actor.name, OPENING)


def on_crit(ctx: RuleContext, who: str, victim: str) -> None:
    choice = ctx.detail("on-crit", "knock-down")
    if ctx.state[victim].state == "dead":
        return
    if choice == "push":
        push(ctx, who, victim)
    else:
        impose(ctx, victim, "staggered" if choice == "stagger" else "prone")


def double(
    ctx: RuleContext, creature: Creature, damage: PendingDamage, totals: DamageTotals
) -> None:
    if "doubled" in damage.tags:
        totals.scale(lambda amount: amount * 2, "doubled", "natural 20")


def reduce(
    ctx: RuleContext, creature: Creature, damage: PendingDamage, totals: DamageTotals
) -> None:
    left = sheet_of(creature).dr
    if left and "pierces" in damage.tags:
        totals.steps.append(Modifier("DR", -left, "sheet", "a natural 20"))
        return
    for kind, amount in totals.amounts.items():
        if stopped := min(left, amount):
            totals.change(kind, amount - stopped, "DR against" if kind else "DR", "sheet")
            left -= stopped


def wound(ctx: RuleContext, who: str, damage: PendingDamage, totals: DamageTotals) -> None:
    take(ctx, who, damage, totals)
    creature = ctx.state[who]
    if creature.hp == 0 and creature.state == "up":
        ctx.rules.change_state(ctx, who, state_at_zero(creature), "")


AIM = (common.a_living_target, in_range, momentum)
COMMIT = (common.pay, common.draw, cool_down)
RESOLVE = (
    common.target_armour, modifiers, roll, common.announce, DICE.weapon_dice, strength,
    DICE.extra_dice, common.land, follow_through,
)  # fmt: skip
