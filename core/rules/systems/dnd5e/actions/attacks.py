"""The steps of a fifth-edition attack."""

from .....errors import Refusal
from .....model.actions import React
from .....model.outcomes import Verdict
from .....model.state import Creature
from .....model.values import Modifier, Weapon
from ....common import attacks as common
from ....common.attacks import AttackContext, DamageDice, add_damage, enemies_near
from ....common.budget import first_of
from ....common.d20 import advantage, disadvantage
from ....common.effects.bearing import end_effect, end_named
from ....common.grid import in_force
from ....common.reactions import offered_to
from ....common.weapons import needs_hand
from ....context import RuleContext
from ..creature.conditions import (
    HELPLESS,
    exhaustion,
    fears,
    hindrance,
    is_dodging,
    sees,
    spare_the_charmer,
)
from ..creature.d20_tests import cover_bonus
from ..creature.hands import hands_free, needs_both
from ..creature.sheet import sheet_of
from ..position import mounts

DICE = DamageDice(twice=True)
_OF_ATTACKS = ("target", "weapon", "offhand", "cover", "distance", "extra", "rule")
_UNDERWATER_MELEE = ("dagger", "javelin", "shortsword", "spear", "trident")
_UNDERWATER_RANGED = ("crossbow", "net", "javelin", "spear", "trident", "dart")


def react(ctx: RuleContext, action: React) -> None:
    """A thrown rider's reaction is to land on its feet; any other is an attack."""
    if ctx.state.windows and ctx.state.windows[-1].kind == "fall":
        offered_to(ctx, action.actor)
        if action.details or any(getattr(action, field) for field in _OF_ATTACKS):
            raise Refusal("This reaction is to land standing.", f"Write `react {action.actor}`.")
        mounts.land_standing(ctx, action.actor)
    else:
        common.react(ctx, action)


def reach(ctx: RuleContext, creature: Creature, weapon: Weapon) -> int:
    if weapon.reach is not None:
        return weapon.reach
    own = sheet_of(creature).reach
    return (5 if own is None else own) + 5 * ("reach" in weapon.tags)


# Aim


def target(ctx: RuleContext, attack: AttackContext) -> None:
    if attack.action.target or attack.window or ctx.detail("guess") != "wrong":
        common.a_living_target(ctx, attack)
    actor, name = attack.actor, attack.target.name
    if attack.action.cover and "total" in in_force(attack.action.cover):
        ctx.refuse(f"{name} has total cover.", "It cannot be attacked from here.")
    if actor.effects:
        spare_the_charmer(ctx, actor, name)


def in_range(ctx: RuleContext, attack: AttackContext) -> None:
    weapon = attack.weapon
    common.measure(ctx, attack, ctx.rules.reach(ctx, attack.actor, weapon))
    if attack.ranged:
        if weapon.range:
            common.within_range(ctx, attack, weapon.range[-1])
        if ctx.detail("knock-out"):
            raise Refusal("Only a melee attack can knock out.", "Leave out --knock-out.")


def melee_reaction(ctx: RuleContext, attack: AttackContext) -> None:
    if attack.window and attack.ranged:
        ctx.refuse("An opportunity attack is a melee attack.", "React --with a melee weapon.")


def choose_ability(ctx: RuleContext, attack: AttackContext) -> None:
    weapon, sheet = attack.weapon, sheet_of(attack.actor)
    if weapon.to_hit is not None:
        if ctx.detail("ability"):
            raise Refusal(f"The numbers of {weapon.name} are final.", "Leave out --ability.")
        return
    if ability := ctx.detail("ability") or weapon.ability:
        attack.ability = ability
    elif "spell" in weapon.tags:
        raise Refusal(f"The spell {weapon.name} has no ability.", "Add --ability int, wis or cha.")
    elif "finesse" in weapon.tags:
        attack.ability = "dex" if sheet.dex > sheet.str else "str"
    else:
        attack.ability = "dex" if "ranged" in weapon.tags else "str"


def _swung(weapon: str | None) -> str:
    """The mark of a weapon that has attacked in this turn's Attack action."""
    return f"attack with {weapon}"


def first_weapon(ctx: RuleContext, attack: AttackContext) -> None:
    """An off-hand attack is a bonus action, with the hand that has not attacked."""
    if not attack.offhand:
        return
    actor = attack.actor
    if attack.window:
        raise Refusal("A reaction is not an off-hand attack.", "Name the weapon --with.")
    attack.cost = "bonus"
    if actor.main and not attack.action.weapon and _swung(actor.main) not in actor.spent:
        attack.weapon = actor.weapons[actor.main]
    name = attack.weapon.name
    other = actor.main if name == actor.off else actor.off
    if not actor.off or name not in (actor.main, actor.off):
        ctx.refuse(f"{name} is not in {actor.name}'s other hand.", "`wield` both weapons first.")
    elif _swung(other) not in actor.spent:
        ctx.refuse(
            f"{actor.name} has not attacked with the other hand's weapon in the Attack action.",
            "Make that attack first.",
        )


def weapon_pair(attack: AttackContext) -> list[Weapon]:
    """The main and the second weapon, if it holds two once this one is drawn."""
    actor, weapon = attack.actor, attack.weapon
    if not (actor.main and actor.off):
        return []
    drawn = needs_hand(weapon) and weapon.name not in (actor.main, actor.off)
    return [weapon if drawn else actor.weapons[actor.main], actor.weapons[actor.off]]


def is_light(weapon: Weapon) -> bool:
    return "light" in weapon.tags and "ranged" not in weapon.tags


def light_pair(ctx: RuleContext, attack: AttackContext) -> None:
    if attack.offhand and not all(map(is_light, weapon_pair(attack))):
        ctx.refuse("Both weapons must be light melee weapons.", "`wield` a light pair.")


# Commit


def grip(ctx: RuleContext, attack: AttackContext) -> None:
    weapon, who = attack.weapon, attack.actor.name
    both = ctx.detail("two-handed")
    if both:
        if not weapon.other_damage or attack.ranged:
            raise Refusal(
                f"The {weapon.name} has no two-handed die here.", "Leave out --two-handed."
            )
        attack.dice = weapon.other_damage
    if (both or needs_both(attack.actor, weapon)) and needs_hand(weapon):
        if hands_free(ctx, ctx.state[who]) < 1:
            ctx.refuse(
                f"{who} needs both hands for {weapon.name}.",
                "Free the other one with `wield`, `release` or `act NAME shield`.",
            )
    elif (attack.actor.off or "light" in weapon.tags) and needs_hand(weapon):
        if (attack.action.cost or attack.cost) == "attack":
            ctx.spend(who, _swung(weapon.name))


# Resolve


def bonuses(ctx: RuleContext, attack: AttackContext) -> None:
    weapon, sheet = attack.weapon, sheet_of(attack.actor)
    if weapon.to_hit is None:
        unskilled = "unproficient" in weapon.tags and "spell" not in weapon.tags
        why_not = "unproficient" if unskilled else ""
        attack.modifiers += (
            Modifier(attack.ability.title(), sheet.modifier(attack.ability), "ability"),
            Modifier("proficiency", sheet.proficiency, "sheet", why_not),
        )
    common.weapon_bonus(attack)
    if attack.action.cover:
        attack.armour += cover_bonus(attack.action.cover)


def is_close(ctx: RuleContext, attack: AttackContext) -> bool:
    return attack.distance is not None and attack.distance <= ctx.rules.cell


def attacker_conditions(ctx: RuleContext, attack: AttackContext) -> None:
    actor, edges = attack.actor, attack.edges
    if exhaustion(actor) >= 3:
        edges.append(disadvantage("exhaustion", "condition"))
    if not actor.conditions:
        return
    for name in ("poisoned", "prone", "restrained"):
        if name in actor.conditions:
            edges.append(disadvantage(f"attacker {name}", "condition"))
    if fears(ctx, actor):
        edges.append(disadvantage("attacker frightened", "condition"))
    if actor.bears("climbing", attack.target.name):
        edges.append(advantage("climbing on the target", "climb"))
    if "helped" in actor.conditions:
        edges.append(advantage("helped", "Help action"))
        end_named(ctx, actor.name, "helped", "used up")


def target_conditions(ctx: RuleContext, attack: AttackContext) -> None:
    actor, target, edges = attack.actor, attack.target, attack.edges
    if not target.conditions or target is actor:
        return
    if name := first_of(target, (*HELPLESS, "restrained")):
        edges.append(advantage(f"target {name}", "condition"))
    if "prone" in target.conditions:
        if is_close(ctx, attack):
            edges.append(advantage("target prone", "condition"))
        else:
            edges.append(disadvantage("target prone at a distance", "condition"))
    if is_dodging(ctx, target) and sees(target, actor, attack.distance):
        edges.append(disadvantage("target dodging", "Dodge action"))
    for effect in target.effects:
        helper = ctx.state.creatures.get(effect.by) if effect.name == "distracted" else None
        if helper and helper.side == actor.side and helper.name != actor.name:
            edges.append(advantage(f"{helper.name} helps", "Help action"))
            end_effect(ctx, target.name, effect, "used up")


def sight(ctx: RuleContext, attack: AttackContext) -> None:
    actor, target = attack.actor, attack.target
    if not (actor.effects or target.effects or attack.action.details):
        return
    if ctx.detail("guess") or not sees(actor, target, attack.distance):
        attack.edges.append(disadvantage("target unseen", "unseen creatures"))
    if not sees(target, actor, attack.distance):
        attack.edges.append(advantage("attacker unseen", "unseen creatures"))
    if "hidden" in actor.conditions:
        end_named(ctx, actor.name, "hidden", "attacked")


def _beyond_normal(attack: AttackContext) -> bool:
    ranges = attack.weapon.range
    return bool(attack.ranged and ranges and (attack.distance or 0) > ranges[0])


def long_range(ctx: RuleContext, attack: AttackContext) -> None:
    if attack.ranged and _beyond_normal(attack):
        attack.edges.append(disadvantage("long range", "range"))


def close_quarters(ctx: RuleContext, attack: AttackContext) -> None:
    for enemy, distance in enemies_near(ctx, attack) if attack.ranged else ():
        if (
            distance <= ctx.rules.cell
            and not hindrance(enemy)
            and sees(enemy, attack.actor, distance)
        ):
            attack.edges.append(disadvantage("an enemy is close", "ranged attacks in close combat"))
            return


def _in_water(attack: AttackContext) -> bool:
    under = "underwater" in attack.actor.conditions and not attack.actor.gets("unhindered")
    return under and "spell" not in attack.weapon.tags


def underwater(ctx: RuleContext, attack: AttackContext) -> None:
    if not attack.actor.conditions or not _in_water(attack):
        return
    name = attack.weapon.name
    if attack.ranged:
        hampered = not name.endswith(_UNDERWATER_RANGED)
    else:
        hampered = not sheet_of(attack.actor).swim and not name.endswith(_UNDERWATER_MELEE)
    if hampered:
        attack.edges.append(disadvantage("underwater", "underwater combat"))


def verdict_of(face: int, total: int, ac: int, crit_range: int = 20) -> Verdict:
    if face == 20:
        return "crit"
    if total < ac or face == 1:
        return "miss"
    return "crit" if face >= crit_range else "hit"


def roll(ctx: RuleContext, attack: AttackContext) -> None:
    common.roll_to_hit(ctx, attack)
    judge(ctx, attack, sheet_of(attack.actor).crit_range)


def judge(ctx: RuleContext, attack: AttackContext, crit_range: int) -> None:
    assert attack.roll
    face = attack.roll.face
    attack.verdict = verdict_of(face, attack.roll.total, attack.ac, crit_range)
    attack.remark = "a natural 1" if face == 1 else "a natural 20" if face == 20 else ""
    if ctx.detail("guess") == "wrong":
        attack.verdict, attack.remark = "miss", "nobody is there"
    elif _in_water(attack) and _beyond_normal(attack):
        attack.verdict, attack.remark = "miss", "beyond normal range under water"
    elif attack.verdict == "hit" and is_close(ctx, attack):
        if name := first_of(attack.target, ("paralyzed", "unconscious")):
            attack.verdict, attack.remark = "crit", f"the target is {name}"


def ability_damage(ctx: RuleContext, attack: AttackContext) -> None:
    add_ability(attack, "off-hand attack" if attack.offhand else "")


def add_ability(attack: AttackContext, withheld: str) -> None:
    """`withheld` says why a bonus, but not a penalty, does not count."""
    weapon = attack.weapon
    if not attack.damage or not weapon.damage or weapon.to_hit is not None:
        return
    value = sheet_of(attack.actor).modifier(attack.ability)
    why_not = "spell attack" if "spell" in weapon.tags else withheld if value > 0 else ""
    add_damage(attack, attack.ability.title(), value, "ability", why_not)
    add_damage(attack, "magic", weapon.magic, weapon.name)


def knock_out(ctx: RuleContext, attack: AttackContext) -> None:
    if attack.damage and ctx.detail("knock-out"):
        attack.damage.tags.add("knock-out")


AIM = (target, first_weapon, in_range, melee_reaction, choose_ability, light_pair)
COMMIT = (common.pay, common.answer, common.draw, grip)
RESOLVE = (
    common.target_armour, bonuses, attacker_conditions, target_conditions, sight, long_range,
    close_quarters, underwater, roll, common.announce, DICE.weapon_dice, ability_damage,
    DICE.extra_dice, knock_out, common.land,
)  # fmt: skip
