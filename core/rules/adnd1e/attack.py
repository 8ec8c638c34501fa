"""The steps of a first-edition attack."""

from msgspec import Struct

from ...errors import Refusal
from ...state import Creature
from ...values import Modifier, Weapon
from ...words import keyword_key
from ..play import Play
from ..shared import strike as shared
from ..shared.budget import first_of
from ..shared.effects import impose
from ..shared.strike import Strike, Thrower, add_damage
from ..shared.weapons import carried, hold, needs_hand
from . import melee, tables
from .rounds import ROUTINE, WHOLE, fits
from .sheet import AS_FROM_REAR, BADLY_HINDERED, HELPLESS, HINDERED, sheet_of, take_in_hand

DICE = Thrower()


def reach(play: Play, creature: Creature, weapon: Weapon) -> int:
    return weapon.reach or (10 if "reach" in weapon.tags else 5)


def _halves(strike: Strike) -> int:
    return 1 if first_of(strike.target, HELPLESS) else WHOLE


def _routine(creature: Creature) -> tuple[str, ...]:
    return tuple(map(keyword_key, sheet_of(creature).routine))


def choose_weapon(play: Play, strike: Strike) -> None:
    """Unless one is named: the next attack of its `--routine`, or a fist if it is disarmed."""
    actor, action = strike.actor, strike.action
    if not (action.weapon or action.offhand):
        routine = _routine(actor)
        left = [n for n in routine if fits(actor, n, routine.count(n), _halves(strike), routine)]
        if routine:
            strike.weapon = carried(play, actor, (left or routine)[0])
        if "disarmed" in actor.conditions and needs_hand(strike.weapon):
            held = actor.weapons.get(actor.main or "")
            strike.weapon = held or play.rules.weapons["unarmed"]
    strike.offhand |= strike.weapon.name == actor.off != actor.main


def may_attack(play: Play, strike: Strike) -> None:
    actor, target, weapon = strike.actor, strike.target, strike.weapon
    shared.measure(play, strike, reach(play, actor, weapon))
    if weapon.range:
        shared.within_range(play, strike, weapon.range[-1])
    if strike.action.rule == "crit":
        raise Refusal("adnd1e has no critical hits.", "Use --rule hit.")
    if strike.offhand and weapon.name != actor.off:
        raise Refusal(f"{weapon.name} is not in {actor.name}'s off hand.", "`wield` it first.")
    if "parrying" in actor.conditions:
        play.refuse(f"{actor.name} is parrying and cannot attack this round.", "Wait for the next.")
    if not melee.can_find(play, actor, target):
        play.refuse(f"{target.name} is invisible.", "Add --detected if it has been found.")


def may_spare(play: Play, strike: Strike) -> None:
    """Check an attack that is meant to subdue or to disarm."""
    target, weapon = strike.target, strike.weapon
    if play.detail("subdue") and play.detail("disarm"):
        raise Refusal("One blow cannot both subdue and disarm.", "Leave out one of the two.")
    if play.detail("subdue") and strike.ranged:
        play.refuse("A missile cannot subdue.", "Strike in melee, or leave out --subdue.")
    if play.detail("subdue") and target.pc:
        play.refuse("A player character cannot be subdued.", "Leave out --subdue.")
    if play.detail("disarm"):
        if "disarm" not in weapon.tags:
            play.refuse(f"{weapon.name} cannot disarm.", "Use a ranseur or a spetum.")
        if not target.main:
            raise Refusal(f"{target.name} holds no weapon.", "Leave out --disarm.")


def spend_routine(play: Play, strike: Strike) -> None:
    actor, cost = strike.actor, strike.action.cost
    if cost not in (None, "attack"):
        shared.pay(play, strike)
        return
    routine, name = _routine(actor), keyword_key(strike.weapon.name)
    if name not in routine:
        routine, name = ("main hand", "off hand"), "off hand" if strike.offhand else "main hand"
    if not fits(actor, name, routine.count(name), _halves(strike), routine):
        play.refuse(
            f"{actor.name}'s routine has no {strike.weapon.name} attack left.",
            "`next` ends the turn.",
        )
    play.spend(actor.name, ROUTINE + name, _halves(strike))


def wield(play: Play, who: str, main: str | None, off: str | None) -> None:
    """A primary that struck alone, at no penalty, was the whole routine."""
    before = play.state[who]
    take_in_hand(play, who, main, off)
    if off and not before.off and ROUTINE + "main hand" in before.spent:
        play.spend(who, ROUTINE + "off hand", WHOLE)


def remember(play: Play, strike: Strike) -> None:
    play.note(strike.actor.name, "attacked-in", play.state.round)
    if strike.actor.side != strike.target.side:
        play.note(strike.target.name, "beset-in", play.state.round)


def own_bonuses(play: Play, strike: Strike) -> None:
    # Its hands may have changed since it aimed, by drawing this weapon.
    actor, weapon, add = play.state[strike.actor.name], strike.weapon, strike.modifiers.append
    sheet = sheet_of(actor)
    shared.weapon_bonus(strike)
    if weapon.to_hit is None:
        if strike.ranged and (bonus := tables.reaction(sheet.dex)):
            add(Modifier("Dex", bonus, "missile adjustment"))
        if not strike.ranged and (bonus := tables.strength(sheet.str)[0]):
            add(Modifier("Str", bonus, "strength table"))
    paired = actor.off or (ROUTINE + "off hand" in actor.spent and not strike.action.cost)
    if paired and weapon.name in (actor.main, actor.off):
        penalty = min((-4 if strike.offhand else -2) + tables.reaction(sheet.dex), 0)
        add(Modifier("off hand" if strike.offhand else "primary hand", penalty, "two weapons"))
    bands_past = sum((strike.distance or 0) > limit for limit in weapon.range[:-1])
    if strike.ranged and bands_past:
        add(Modifier(*(("medium range", -2), ("long range", -5))[bands_past - 1], "range"))


def target_defences(play: Play, strike: Strike) -> None:
    target = strike.target
    if melee.unseen(strike.actor, target):
        strike.modifiers.append(Modifier("invisible target", -4, "invisibility"))
    parry = tables.strength(sheet_of(target).str)[0]
    if "parrying" in target.conditions and parry > 0:
        excuse = "a missile" if strike.ranged else ""
        strike.modifiers.append(Modifier("parry", -parry, "target's Str", excuse))


class Openings(Struct, frozen=True):
    """The step that applies flank, rear and hindrance, of which only the largest bonus counts."""

    badly_hindered: int = 4
    hindered: int = 2

    def __call__(self, play: Play, strike: Strike) -> None:
        target = strike.target
        side = play.detail("from") or (
            "front" if strike.ranged else melee.arc(play, strike.actor, target)
        )
        bonuses = []
        if melee.unseen(strike.actor, target) and side != "front":
            strike.modifiers.append(Modifier(f"from the {side}", 0, "facing", "it is invisible"))
            side = "front"
        if side == "rear":
            bonuses.append(Modifier("from the rear", 2, "facing"))
        if exposed := first_of(target, AS_FROM_REAR[:1] if strike.ranged else AS_FROM_REAR):
            bonuses.append(Modifier(f"target {exposed}", 4, "as from the rear"))
            side = side if strike.ranged else "rear"
        for names, bonus in ((BADLY_HINDERED, self.badly_hindered), (HINDERED, self.hindered)):
            bonuses += [
                Modifier(f"target {name}", bonus, "hindered targets")
                for name in names
                if name in target.conditions
            ]
        for place, found in enumerate(sorted(bonuses, key=lambda found: -found.value)):
            excuse = "only the largest counts" if place else ""
            strike.modifiers.append(Modifier(found.label, found.value, found.source, excuse))
        if side != "front":
            strike.ignore_armour("shield", f"from the {side}")
        if side.startswith("rear"):
            strike.ignore_armour("Dex bonus", f"from the {side}")


OPENINGS = Openings()


def roll(play: Play, strike: Strike) -> None:
    if play.detail("disarm"):
        strike.armour = [Modifier("to disarm", 8, "disarming")]
    if helpless := first_of(strike.target, HELPLESS):
        strike.verdict, strike.remark, strike.maximum = "hit", f"the target is {helpless}", True
        return
    sheet = sheet_of(strike.actor)
    if sheet.profession:
        base = tables.class_base(sheet.profession, sheet.level)
    else:
        base = tables.monster_base(sheet.hd)
    strike.needs = tables.number_needed(base, strike.ac)
    if shared.roll_to_hit(play, strike).total >= strike.needs:
        strike.verdict = "hit"


def manner(play: Play, strike: Strike) -> None:
    """What a hit is meant to do: disarm, subdue, or wound with the dice for the target's size."""
    target = strike.target
    if not strike.blow:
        return
    if play.detail("disarm"):
        strike.blow = None
        hold(play, target.name, target.off, None)
        impose(play, target.name, "disarmed", strike.actor.name)
        return
    if play.detail("subdue"):
        strike.blow.tags.add("subdue")
    if sheet_of(target).size == "large":
        strike.dice = strike.weapon.other_damage


def strength_damage(play: Play, strike: Strike) -> None:
    if not strike.weapon.damage:
        return
    bonus = tables.strength(sheet_of(strike.actor).str)[1]
    add_damage(strike, "Str", bonus, "strength table", "a missile" if strike.ranged else "")
    add_damage(strike, "magic", strike.weapon.magic, strike.weapon.name)


AIM = (choose_weapon, melee.pick_at_random, shared.a_living_target, may_attack, may_spare)
COMMIT = (spend_routine, melee.take_room, shared.draw, remember)
RESOLVE = (
    shared.target_armour, own_bonuses, target_defences, OPENINGS, roll, shared.announce, manner,
    DICE.weapon_dice, strength_damage, DICE.extra_dice, shared.land,
)  # fmt: skip
