"""The steps of a fifth-edition attack."""

from ...actions import React
from ...errors import Refusal
from ...outcomes import Verdict
from ...state import Creature
from ...values import D20, Modifier, Weapon
from ..play import Play
from ..shared import strike as shared
from ..shared.budget import first_of
from ..shared.d20 import advantage, disadvantage
from ..shared.effects import end_effect, end_named
from ..shared.reactions import offered_to
from ..shared.referee import in_force
from ..shared.strike import Strike, Thrower, add_damage, enemies_near
from ..shared.weapons import needs_hand
from . import mounts
from .conditions import HELPLESS, exhaustion, fears, hindrance, is_dodging, sees, spare_the_charmer
from .hands import hands_free, needs_both
from .sheet import sheet_of
from .trials import cover_bonus

DICE = Thrower(twice=True)
_OF_ATTACKS = ("target", "weapon", "offhand", "cover", "distance", "extra", "rule")
_UNDERWATER_MELEE = ("dagger", "javelin", "shortsword", "spear", "trident")
_UNDERWATER_RANGED = ("crossbow", "net", "javelin", "spear", "trident", "dart")


def react(play: Play, action: React) -> None:
    """A thrown rider's reaction is to land on its feet; any other is an attack."""
    if play.state.windows and play.state.windows[-1].kind == "fall":
        offered_to(play, action.actor)
        if action.details or any(getattr(action, field) for field in _OF_ATTACKS):
            raise Refusal("This reaction is to land standing.", f"Write `react {action.actor}`.")
        mounts.land_standing(play, action.actor)
    else:
        shared.react(play, action)


def reach(play: Play, creature: Creature, weapon: Weapon) -> int:
    if weapon.reach is not None:
        return weapon.reach
    own = sheet_of(creature).reach
    return (5 if own is None else own) + 5 * ("reach" in weapon.tags)


# Aim


def target(play: Play, strike: Strike) -> None:
    if strike.action.target or strike.window or play.detail("guess") != "wrong":
        shared.a_living_target(play, strike)
    actor, name = strike.actor, strike.target.name
    if strike.action.cover and "total" in in_force(strike.action.cover):
        play.refuse(f"{name} has total cover.", "It cannot be attacked from here.")
    if actor.effects:
        spare_the_charmer(play, actor, name)


def in_range(play: Play, strike: Strike) -> None:
    weapon = strike.weapon
    shared.measure(play, strike, play.rules.reach(play, strike.actor, weapon))
    if strike.ranged:
        if weapon.range:
            shared.within_range(play, strike, weapon.range[-1])
        if play.detail("knock-out"):
            raise Refusal("Only a melee attack can knock out.", "Leave out --knock-out.")


def melee_reaction(play: Play, strike: Strike) -> None:
    if strike.window and strike.ranged:
        play.refuse("An opportunity attack is a melee attack.", "React --with a melee weapon.")


def choose_ability(play: Play, strike: Strike) -> None:
    weapon, sheet = strike.weapon, sheet_of(strike.actor)
    if weapon.to_hit is not None:
        if play.detail("ability"):
            raise Refusal(f"The numbers of {weapon.name} are final.", "Leave out --ability.")
        return
    if ability := play.detail("ability") or weapon.ability:
        strike.ability = ability
    elif "spell" in weapon.tags:
        raise Refusal(f"The spell {weapon.name} has no ability.", "Add --ability int, wis or cha.")
    elif "finesse" in weapon.tags:
        strike.ability = "dex" if sheet.dex > sheet.str else "str"
    else:
        strike.ability = "dex" if "ranged" in weapon.tags else "str"


def _swung(weapon: str | None) -> str:
    """The mark of a weapon that has attacked in this turn's Attack action."""
    return f"attack with {weapon}"


def first_weapon(play: Play, strike: Strike) -> None:
    """An off-hand attack is a bonus action, with the hand that has not attacked."""
    if not strike.offhand:
        return
    actor = strike.actor
    if strike.window:
        raise Refusal("A reaction is not an off-hand attack.", "Name the weapon --with.")
    strike.cost = "bonus"
    if actor.main and not strike.action.weapon and _swung(actor.main) not in actor.spent:
        strike.weapon = actor.weapons[actor.main]
    name = strike.weapon.name
    other = actor.main if name == actor.off else actor.off
    if not actor.off or name not in (actor.main, actor.off):
        play.refuse(f"{name} is not in {actor.name}'s other hand.", "`wield` both weapons first.")
    elif _swung(other) not in actor.spent:
        play.refuse(
            f"{actor.name} has not attacked with the other hand's weapon in the Attack action.",
            "Make that attack first.",
        )


def weapon_pair(strike: Strike) -> list[Weapon]:
    """The main and the second weapon, if it holds two once this one is drawn."""
    actor, weapon = strike.actor, strike.weapon
    if not (actor.main and actor.off):
        return []
    drawn = needs_hand(weapon) and weapon.name not in (actor.main, actor.off)
    return [weapon if drawn else actor.weapons[actor.main], actor.weapons[actor.off]]


def is_light(weapon: Weapon) -> bool:
    return "light" in weapon.tags and "ranged" not in weapon.tags


def light_pair(play: Play, strike: Strike) -> None:
    if strike.offhand and not all(map(is_light, weapon_pair(strike))):
        play.refuse("Both weapons must be light melee weapons.", "`wield` a light pair.")


# Commit


def grip(play: Play, strike: Strike) -> None:
    weapon, who = strike.weapon, strike.actor.name
    both = play.detail("two-handed")
    if both:
        if not weapon.other_damage or strike.ranged:
            raise Refusal(
                f"The {weapon.name} has no two-handed die here.", "Leave out --two-handed."
            )
        strike.dice = weapon.other_damage
    if (both or needs_both(strike.actor, weapon)) and needs_hand(weapon):
        if hands_free(play, play.state[who]) < 1:
            play.refuse(
                f"{who} needs both hands for {weapon.name}.",
                "Free the other one with `wield`, `release` or `act NAME shield`.",
            )
    elif (strike.actor.off or "light" in weapon.tags) and needs_hand(weapon):
        if (strike.action.cost or strike.cost) == "attack":
            play.spend(who, _swung(weapon.name))


# Resolve


def bonuses(play: Play, strike: Strike) -> None:
    weapon, sheet = strike.weapon, sheet_of(strike.actor)
    if weapon.to_hit is None:
        unskilled = "unproficient" in weapon.tags and "spell" not in weapon.tags
        strike.modifiers += (
            Modifier(strike.ability.title(), sheet.modifier(strike.ability), "ability"),
            Modifier(
                "proficiency", sheet.proficiency, "sheet", "unproficient" if unskilled else ""
            ),
        )
    shared.weapon_bonus(strike)
    if strike.action.cover:
        strike.armour += cover_bonus(strike.action.cover)


def is_close(play: Play, strike: Strike) -> bool:
    return strike.distance is not None and strike.distance <= play.rules.cell


def attacker_conditions(play: Play, strike: Strike) -> None:
    actor, edges = strike.actor, strike.edges
    if exhaustion(actor) >= 3:
        edges.append(disadvantage("exhaustion", "condition"))
    if not actor.conditions:
        return
    for name in ("poisoned", "prone", "restrained"):
        if name in actor.conditions:
            edges.append(disadvantage(f"attacker {name}", "condition"))
    if fears(play, actor):
        edges.append(disadvantage("attacker frightened", "condition"))
    if any(e.name == "climbing" and e.by == strike.target.name for e in actor.effects):
        edges.append(advantage("climbing on the target", "climb"))
    if "helped" in actor.conditions:
        edges.append(advantage("helped", "Help action"))
        end_named(play, actor.name, "helped", "used up")


def target_conditions(play: Play, strike: Strike) -> None:
    actor, target, edges = strike.actor, strike.target, strike.edges
    if not target.conditions or target is actor:
        return
    if name := first_of(target, (*HELPLESS, "restrained")):
        edges.append(advantage(f"target {name}", "condition"))
    if "prone" in target.conditions:
        close = is_close(play, strike)
        edges.append(
            (advantage if close else disadvantage)(
                "target prone" + ("" if close else " at a distance"), "condition"
            )
        )
    if is_dodging(play, target) and sees(target, actor, strike.distance):
        edges.append(disadvantage("target dodging", "Dodge action"))
    for effect in target.effects:
        helper = play.state.creatures.get(effect.by) if effect.name == "distracted" else None
        if helper and helper.side == actor.side and helper.name != actor.name:
            edges.append(advantage(f"{helper.name} helps", "Help action"))
            end_effect(play, target.name, effect, "used up")


def sight(play: Play, strike: Strike) -> None:
    actor, target = strike.actor, strike.target
    if not (actor.conditions or target.conditions or strike.action.details):
        return
    if play.detail("guess") or not sees(actor, target, strike.distance):
        strike.edges.append(disadvantage("target unseen", "unseen creatures"))
    if not sees(target, actor, strike.distance):
        strike.edges.append(advantage("attacker unseen", "unseen creatures"))
    if "hidden" in actor.conditions:
        end_named(play, actor.name, "hidden", "attacked")


def _beyond_normal(strike: Strike) -> bool:
    ranges = strike.weapon.range
    return bool(strike.ranged and ranges and (strike.distance or 0) > ranges[0])


def long_range(play: Play, strike: Strike) -> None:
    if strike.ranged and _beyond_normal(strike):
        strike.edges.append(disadvantage("long range", "range"))


def close_quarters(play: Play, strike: Strike) -> None:
    for enemy, distance in enemies_near(play, strike) if strike.ranged else ():
        if (
            distance <= play.rules.cell
            and not hindrance(enemy)
            and sees(enemy, strike.actor, distance)
        ):
            strike.edges.append(disadvantage("an enemy is close", "ranged attacks in close combat"))
            return


def _in_water(strike: Strike) -> bool:
    return "underwater" in strike.actor.conditions and "spell" not in strike.weapon.tags


def underwater(play: Play, strike: Strike) -> None:
    if not strike.actor.conditions or not _in_water(strike):
        return
    name = strike.weapon.name
    if strike.ranged:
        hampered = not name.endswith(_UNDERWATER_RANGED)
    else:
        hampered = not sheet_of(strike.actor).swim and not name.endswith(_UNDERWATER_MELEE)
    if hampered:
        strike.edges.append(disadvantage("underwater", "underwater combat"))


def verdict_of(face: int, total: int, ac: int, crit_range: int = 20) -> Verdict:
    if face == 20:
        return "crit"
    if face == 1 or total < ac:
        return "miss"
    return "crit" if face >= crit_range else "hit"


def roll(play: Play, strike: Strike) -> None:
    rolled: D20 = shared.roll_to_hit(play, strike)
    face = rolled.face
    strike.verdict = verdict_of(face, rolled.total, strike.ac, sheet_of(strike.actor).crit_range)
    strike.remark = "a natural 1" if face == 1 else "a natural 20" if face == 20 else ""
    if play.detail("guess") == "wrong":
        strike.verdict, strike.remark = "miss", "nobody is there"
    elif _in_water(strike) and _beyond_normal(strike):
        strike.verdict, strike.remark = "miss", "beyond normal range under water"
    elif strike.verdict == "hit" and is_close(play, strike):
        if name := first_of(strike.target, ("paralyzed", "unconscious")):
            strike.verdict, strike.remark = "crit", f"the target is {name}"


def ability_damage(play: Play, strike: Strike) -> None:
    add_ability(strike, "off-hand attack" if strike.offhand else "")


def add_ability(strike: Strike, withheld: str) -> None:
    """`withheld` says why a bonus, but not a penalty, does not count."""
    weapon = strike.weapon
    if not strike.blow or not weapon.damage or weapon.to_hit is not None:
        return
    value = sheet_of(strike.actor).modifier(strike.ability)
    why_not = "spell attack" if "spell" in weapon.tags else withheld if value > 0 else ""
    add_damage(strike, strike.ability.title(), value, "ability", why_not)
    add_damage(strike, "magic", weapon.magic, weapon.name)


def knock_out(play: Play, strike: Strike) -> None:
    if strike.blow and play.detail("knock-out"):
        strike.blow.tags.add("knock-out")


AIM = (target, first_weapon, in_range, melee_reaction, choose_ability, light_pair)
COMMIT = (shared.pay, shared.answer, shared.draw, grip)
RESOLVE = (
    shared.target_armour, bonuses, attacker_conditions, target_conditions, sight, long_range,
    close_quarters, underwater, roll, shared.announce, DICE.weapon_dice, ability_damage,
    DICE.extra_dice, knock_out, shared.land,
)  # fmt: skip
