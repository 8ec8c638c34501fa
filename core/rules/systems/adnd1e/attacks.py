"""The steps of a first-edition attack."""

from msgspec import Struct

from ....errors import Refusal
from ....model.state import Creature
from ....model.values import Modifier, Weapon
from ....text.matching import keyword_key
from ...common import attacks as common
from ...common.attacks import AttackContext, DamageDice, add_damage
from ...common.budget import first_of
from ...common.effects.bearing import end_named, impose
from ...common.weapons import carried, hold, needs_hand
from ...context import RuleContext
from . import melee, tables
from .rounds import ROUTINE, WHOLE, fits
from .sheet import AS_FROM_REAR, BADLY_HINDERED, HELPLESS, HINDERED, sheet_of

DICE = DamageDice()


def reach(ctx: RuleContext, creature: Creature, weapon: Weapon) -> int:
    return weapon.reach or (10 if "reach" in weapon.tags else 5)


def _halves(attack: AttackContext) -> int:
    return 1 if first_of(attack.target, HELPLESS) else WHOLE


def _routine(creature: Creature) -> tuple[str, ...]:
    return tuple(map(keyword_key, sheet_of(creature).routine))


def choose_weapon(ctx: RuleContext, attack: AttackContext) -> None:
    """Unless one is named: the next attack of its `--routine`, or a fist if it is disarmed."""
    actor, action = attack.actor, attack.action
    if not (action.weapon or action.offhand):
        routine = _routine(actor)
        left = [n for n in routine if fits(actor, n, routine.count(n), _halves(attack), routine)]
        if routine:
            attack.weapon = carried(ctx, actor, (left or routine)[0])
        if "disarmed" in actor.conditions and needs_hand(attack.weapon):
            held = actor.weapons.get(actor.main or "")
            attack.weapon = held or ctx.rules.weapons["unarmed"]
    attack.offhand |= attack.weapon.name == actor.off != actor.main


def may_attack(ctx: RuleContext, attack: AttackContext) -> None:
    actor, target, weapon = attack.actor, attack.target, attack.weapon
    common.measure(ctx, attack, reach(ctx, actor, weapon))
    if weapon.range:
        common.within_range(ctx, attack, weapon.range[-1])
    if attack.action.rule == "crit":
        raise Refusal("adnd1e has no critical hits.", "Use --rule hit.")
    if attack.offhand and weapon.name != actor.off:
        raise Refusal(f"{weapon.name} is not in {actor.name}'s off hand.", "`wield` it first.")
    if "parrying" in actor.conditions:
        ctx.refuse(f"{actor.name} is parrying and cannot attack this round.", "Wait for the next.")
    if not melee.can_find(ctx, actor, target):
        ctx.refuse(f"{target.name} is invisible.", "Add --detected if it has been found.")


def may_spare(ctx: RuleContext, attack: AttackContext) -> None:
    """Check an attack that is meant to subdue or to disarm."""
    target, weapon = attack.target, attack.weapon
    if ctx.detail("subdue") and ctx.detail("disarm"):
        raise Refusal("One blow cannot both subdue and disarm.", "Leave out one of the two.")
    if ctx.detail("subdue") and attack.ranged:
        ctx.refuse("A missile cannot subdue.", "Strike in melee, or leave out --subdue.")
    if ctx.detail("subdue") and target.pc:
        ctx.refuse("A player character cannot be subdued.", "Leave out --subdue.")
    if ctx.detail("disarm"):
        if "disarm" not in weapon.tags:
            ctx.refuse(f"{weapon.name} cannot disarm.", "Use a ranseur or a spetum.")
        if not target.main:
            raise Refusal(f"{target.name} holds no weapon.", "Leave out --disarm.")


def spend_routine(ctx: RuleContext, attack: AttackContext) -> None:
    actor, cost = attack.actor, attack.action.cost
    if cost not in (None, "attack"):
        common.pay(ctx, attack)
        return
    routine, name = _routine(actor), keyword_key(attack.weapon.name)
    if name not in routine:
        routine, name = ("main hand", "off hand"), "off hand" if attack.offhand else "main hand"
    if not fits(actor, name, routine.count(name), _halves(attack), routine):
        ctx.refuse(
            f"{actor.name}'s routine has no {attack.weapon.name} attack left.",
            "`next` ends the turn.",
        )
    ctx.spend(actor.name, ROUTINE + name, _halves(attack))


def wield(ctx: RuleContext, who: str, main: str | None, off: str | None) -> None:
    """A primary that struck alone, at no penalty, was the whole routine."""
    before = ctx.state[who]
    if off and off not in ("dagger", "hand-axe"):
        ctx.refuse("The second weapon must be a dagger or a hand axe.", "Wield one of those.")
    if main and off and "two-handed" in before.weapons[main].tags:
        ctx.refuse(f"{main} needs both hands.", f"Use `wield {who} {main}`.")
    hold(ctx, who, main, off)
    if main:
        end_named(ctx, who, "disarmed", "armed again")
    if off and not before.off and ROUTINE + "main hand" in before.spent:
        ctx.spend(who, ROUTINE + "off hand", WHOLE)


def remember(ctx: RuleContext, attack: AttackContext) -> None:
    ctx.note(attack.actor.name, "attacked-in", ctx.state.round)
    if attack.actor.side != attack.target.side:
        ctx.note(attack.target.name, "beset-in", ctx.state.round)


def own_bonuses(ctx: RuleContext, attack: AttackContext) -> None:
    # Its hands may have changed since it aimed, by drawing this weapon.
    actor, weapon, add = ctx.state[attack.actor.name], attack.weapon, attack.modifiers.append
    sheet = sheet_of(actor)
    common.weapon_bonus(attack)
    if weapon.to_hit is None:
        if attack.ranged and (bonus := tables.reaction(sheet.dex)):
            add(Modifier("Dex", bonus, "missile adjustment"))
        if not attack.ranged and (bonus := tables.strength(sheet.str)[0]):
            add(Modifier("Str", bonus, "strength table"))
    paired = actor.off or (ROUTINE + "off hand" in actor.spent and not attack.action.cost)
    if paired and weapon.name in (actor.main, actor.off):
        penalty = min((-4 if attack.offhand else -2) + tables.reaction(sheet.dex), 0)
        add(Modifier("off hand" if attack.offhand else "primary hand", penalty, "two weapons"))
    bands_past = sum((attack.distance or 0) > limit for limit in weapon.range[:-1])
    if attack.ranged and bands_past:
        add(Modifier(*(("medium range", -2), ("long range", -5))[bands_past - 1], "range"))


def target_defences(ctx: RuleContext, attack: AttackContext) -> None:
    target = attack.target
    if melee.unseen(attack.actor, target):
        attack.modifiers.append(Modifier("invisible target", -4, "invisibility"))
    parry = tables.strength(sheet_of(target).str)[0]
    if "parrying" in target.conditions and parry > 0:
        excuse = "a missile" if attack.ranged else ""
        attack.modifiers.append(Modifier("parry", -parry, "target's Str", excuse))


class Openings(Struct, frozen=True):
    """The step that applies flank, rear and hindrance, of which only the largest bonus counts."""

    badly_hindered: int = 4
    hindered: int = 2

    def __call__(self, ctx: RuleContext, attack: AttackContext) -> None:
        target = attack.target
        side = ctx.detail("from") or (
            "front" if attack.ranged else melee.arc(ctx, attack.actor, target)
        )
        bonuses = []
        if melee.unseen(attack.actor, target) and side != "front":
            attack.modifiers.append(Modifier(f"from the {side}", 0, "facing", "it is invisible"))
            side = "front"
        if side == "rear":
            bonuses.append(Modifier("from the rear", 2, "facing"))
        if exposed := first_of(target, AS_FROM_REAR[:1] if attack.ranged else AS_FROM_REAR):
            bonuses.append(Modifier(f"target {exposed}", 4, "as from the rear"))
            side = side if attack.ranged else "rear"
        for names, bonus in ((BADLY_HINDERED, self.badly_hindered), (HINDERED, self.hindered)):
            bonuses += [
                Modifier(f"target {name}", bonus, "hindered targets")
                for name in names
                if name in target.conditions
            ]
        for place, found in enumerate(sorted(bonuses, key=lambda found: -found.value)):
            excuse = "only the largest counts" if place else ""
            attack.modifiers.append(Modifier(found.label, found.value, found.source, excuse))
        if side != "front":
            attack.ignore_armour("shield", f"from the {side}")
        if side.startswith("rear"):
            attack.ignore_armour("Dex bonus", f"from the {side}")


OPENINGS = Openings()


def roll(ctx: RuleContext, attack: AttackContext) -> None:
    if ctx.detail("disarm"):
        attack.armour = [Modifier("to disarm", 8, "disarming")]
    if helpless := first_of(attack.target, HELPLESS):
        attack.verdict, attack.remark, attack.maximum = "hit", f"the target is {helpless}", True
        return
    sheet = sheet_of(attack.actor)
    if sheet.profession:
        base = tables.class_base(sheet.profession, sheet.level)
    else:
        base = tables.monster_base(sheet.hd)
    attack.needs = tables.number_needed(base, attack.ac)
    if common.roll_to_hit(ctx, attack).total >= attack.needs:
        attack.verdict = "hit"


def manner(ctx: RuleContext, attack: AttackContext) -> None:
    """What a hit is meant to do: disarm, subdue, or wound with the dice for the target's size."""
    target = attack.target
    if not attack.damage:
        return
    if ctx.detail("disarm"):
        attack.damage = None
        hold(ctx, target.name, target.off, None)
        impose(ctx, target.name, "disarmed", attack.actor.name)
        return
    if ctx.detail("subdue"):
        attack.damage.tags.add("subdue")
    if sheet_of(target).size == "large":
        attack.dice = attack.weapon.other_damage


def strength_damage(ctx: RuleContext, attack: AttackContext) -> None:
    if not attack.weapon.damage:
        return
    bonus = tables.strength(sheet_of(attack.actor).str)[1]
    add_damage(attack, "Str", bonus, "strength table", "a missile" if attack.ranged else "")
    add_damage(attack, "magic", attack.weapon.magic, attack.weapon.name)


AIM = (choose_weapon, melee.pick_at_random, common.a_living_target, may_attack, may_spare)
COMMIT = (spend_routine, melee.take_room, common.draw, remember)
RESOLVE = (
    common.target_armour, own_bonuses, target_defences, OPENINGS, roll, common.announce, manner,
    DICE.weapon_dice, strength_damage, DICE.extra_dice, common.land,
)  # fmt: skip
