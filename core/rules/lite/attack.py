"""Bare d20s, range bands, reloading, the momentum attack and damage reduction."""

from ...errors import Refusal
from ...outcomes import Restored
from ...state import Creature
from ...values import Modifier, Weapon
from ..play import Play
from ..shared import strike as shared
from ..shared.blow import Blow, Tally, state_at_zero, take
from ..shared.effects import impose
from ..shared.movement import push
from ..shared.strike import Strike, Thrower, add_damage, enemies_near
from .sheet import COOLING, OPENING, sheet_of

DICE = Thrower()
_MOMENTUM = f"{COOLING}momentum"
# Rounds from one shot to the next.
_RELOAD = {"medium-crossbow": 2, "heavy-crossbow": 3, "greater-crossbow": 3}
# Name, last foot, penalty, and the level that lifts it.
_BANDS = (("near", 30, 0, 0), ("far", 90, -1, 4), ("extreme", 180, -3, 6))


def reach(play: Play, creature: Creature, weapon: Weapon) -> int:
    return weapon.reach or (10 if "reach" in weapon.tags or weapon.name == "spear" else 5)


def _is_unarmed(strike: Strike) -> bool:
    return strike.weapon.name == "unarmed" and strike.weapon.to_hit is None


def in_range(play: Play, strike: Strike) -> None:
    actor, tags = strike.actor, strike.weapon.tags
    if "restrained" in actor.conditions:
        play.refuse(f"{actor.name} is restrained and cannot attack.", "Try `escape`.")
    shared.measure(play, strike, reach(play, actor, strike.weapon))
    shared.within_range(play, strike, 90 if "thrown" in tags and "far-throw" not in tags else 180)
    if play.detail("on-crit") and not _is_unarmed(strike):
        raise Refusal("--on-crit is for unarmed blows.", "Leave it out.")
    if play.detail("in-melee") and not strike.ranged:
        raise Refusal("--in-melee is for shots.", "Leave it out.")


def momentum(play: Play, strike: Strike) -> None:
    actor = strike.actor
    if not strike.offhand:
        return
    strike.cost = "free"
    if strike.weapon.name != actor.off or strike.ranged:
        play.refuse(
            "The free attack is a melee attack with the second weapon.",
            "Make it from next to the target." if strike.ranged else "Leave out --with.",
        )
    if _MOMENTUM in actor.spent:
        play.refuse(
            f"{actor.name}'s off-hand attack is not back yet.", "It skips one turn after each use."
        )
    if OPENING not in actor.spent:
        play.refuse(
            "The off-hand attack comes straight after a primary melee attack misses.",
            "Attack with the main weapon first.",
        )


def _wait(play: Play, creature: Creature, resource: str, turns: int) -> None:
    """A use forced in mid-wait starts the wait again, and does not add to it."""
    play.spend(creature.name, resource, turns - creature.spent.get(resource, 0))


def cool_down(play: Play, strike: Strike) -> None:
    actor, name = strike.actor, strike.weapon.name
    if OPENING in actor.spent:
        play.emit(Restored(actor.name, (OPENING,)))
    if strike.offhand:
        _wait(play, actor, _MOMENTUM, 2)
    if turns := actor.spent.get(COOLING + name):
        when = "next round" if turns == 1 else f"in {turns} rounds"
        play.refuse(f"{actor.name} is reloading {name}.", f"It can shoot again {when}.")
    wait = _RELOAD.get(name, 1) - (sheet_of(actor).level >= 5)
    if wait > 1:
        _wait(play, actor, COOLING + name, wait)


def modifiers(play: Play, strike: Strike) -> None:
    sheet = sheet_of(strike.actor)
    shared.weapon_bonus(strike)
    if _is_unarmed(strike):
        strike.modifiers += brawn(strike.actor)
    if not strike.ranged:
        return
    band, _, penalty, lifted = next(
        (b for b in _BANDS if (strike.distance or 0) <= b[1]), _BANDS[-1]
    )
    if penalty:
        excuse = f"level {lifted} or more" if sheet.level >= lifted else ""
        strike.modifiers.append(Modifier(f"{band} range", penalty, "range bands", excuse))
    if play.detail("in-melee") or any(apart <= 5 for _, apart in enemies_near(play, strike)):
        strike.modifiers.append(Modifier("in melee", -2 if sheet.level >= 5 else -4, "shooting"))


def brawn(creature: Creature) -> list[Modifier]:
    sheet = sheet_of(creature)
    return [
        Modifier("Str bonus", sheet.str_bonus, "sheet"),
        Modifier("level", sheet.level, "sheet"),
    ]


def roll(play: Play, strike: Strike) -> None:
    rolled = shared.roll_to_hit(play, strike)
    if rolled.face == 20:
        strike.verdict, strike.remark = "crit", "a natural 20"
    elif rolled.total >= strike.ac:
        strike.verdict = "hit"


def strength(play: Play, strike: Strike) -> None:
    blow, weapon, bonus = strike.blow, strike.weapon, sheet_of(strike.actor).str_bonus
    if not blow:
        return
    if _is_unarmed(strike):
        add_damage(strike, "Str bonus, at least 1", max(bonus, 1), "unarmed")
        return
    if weapon.damage:
        hurled = "thrown" in weapon.tags or weapon.name == "composite-bow"
        offhand = "off-hand" if strike.offhand else ""
        shot = "a shot" if strike.ranged and not hurled else ""
        add_damage(strike, "Str bonus", bonus, "sheet", offhand or shot)
        add_damage(strike, "magic", weapon.magic, weapon.name, offhand)
    if blow.critical:
        blow.tags.update(["pierces"] if strike.offhand else ["pierces", "doubled"])


def follow_through(play: Play, strike: Strike) -> None:
    actor = play.state[strike.actor.name]
    if strike.verdict == "crit" and _is_unarmed(strike):
        on_crit(play, actor.name, strike.target.name)
    elif strike.verdict == "miss" and not (strike.ranged or strike.offhand):
        if actor.off and strike.weapon.name == actor.main:
            play.spend(actor.name, OPENING)


def on_crit(play: Play, who: str, victim: str) -> None:
    choice = play.detail("on-crit", "knock-down")
    if play.state[victim].state == "dead":
        return
    if choice == "push":
        push(play, who, victim)
    else:
        impose(play, victim, "staggered" if choice == "stagger" else "prone")


def double(play: Play, creature: Creature, blow: Blow, tally: Tally) -> None:
    if "doubled" in blow.tags:
        tally.scale(lambda amount: amount * 2, "doubled", "natural 20")


def reduce(play: Play, creature: Creature, blow: Blow, tally: Tally) -> None:
    left = sheet_of(creature).dr
    if left and "pierces" in blow.tags:
        tally.steps.append(Modifier("DR", -left, "sheet", "a natural 20"))
        return
    for kind, amount in tally.amounts.items():
        if stopped := min(left, amount):
            tally.change(kind, amount - stopped, "DR against" if kind else "DR", "sheet")
            left -= stopped


def wound(play: Play, who: str, blow: Blow, tally: Tally) -> None:
    take(play, who, blow, tally)
    creature = play.state[who]
    if creature.hp == 0 and creature.state == "up":
        play.rules.change_state(play, who, state_at_zero(creature), "")


AIM = (shared.a_living_target, in_range, momentum)
COMMIT = (shared.pay, shared.draw, cool_down)
RESOLVE = (
    shared.target_armour, modifiers, roll, shared.announce, DICE.weapon_dice, strength,
    DICE.extra_dice, shared.land, follow_through,
)  # fmt: skip
