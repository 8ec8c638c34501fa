"""Contests: grappling, escaping, shoving and climbing on a bigger creature."""

from ...actions import Act, Escape, Grapple, Release, Shove
from ...errors import Refusal
from ...outcomes import Contested, Tested
from ...state import Creature
from ...values import Condition
from ..play import Play
from ..shared import grid
from ..shared.budget import charge
from ..shared.effects import end_effect, impose
from ..shared.movement import push
from .conditions import incapacity, spare_the_charmer
from .hands import captives, hands_free
from .sheet import sheet_of
from .trials import better_skill, check, roll_check


def contest(play: Play, kind: str, actor: str, skill: str, rival: str, rival_skill: str) -> bool:
    """A tie changes nothing, so the actor must roll higher."""
    mine = roll_check(play, actor, skill, "contest", kind, rival)
    play.emit(Tested(actor, "contest", skill, mine))
    theirs = roll_check(play, rival, rival_skill, "contest", declared=False)
    play.emit(Tested(rival, "contest", rival_skill, theirs))
    won = mine.total > theirs.total
    play.emit(Contested(actor, rival, kind, won))
    return won


def _arms_reach(play: Play, creature: Creature) -> int:
    return play.rules.reach(play, creature, play.rules.weapons["unarmed"])


def _close_in(play: Play, who: str, whom: str, cost: str) -> tuple[Creature, Creature]:
    target = play.state[whom]
    actor = charge(play, who, cost) if cost else play.state[who]
    if who == whom:
        raise Refusal(f"{who} cannot do that to itself.", "Name another target.")
    if target.state == "dead":
        play.refuse(f"{whom} is dead.", "Choose a living target.")
    if not grid.within(play, actor, target, _arms_reach(play, actor)):
        play.refuse(f"{whom} is out of {who}'s reach.", "Move closer.")
    return actor, target


def _lay_hands(play: Play, action: Grapple | Shove) -> tuple[Creature, Creature]:
    actor, target = _close_in(play, action.actor, action.target, "attack")
    if sheet_of(target).bulk > sheet_of(actor).bulk + 1:
        play.refuse(
            f"{target.name} is more than one size larger than {actor.name}.",
            f"Try `act {actor.name} climb --target {target.name}`.",
        )
    spare_the_charmer(play, actor, target.name)
    return actor, target


def grapple(play: Play, action: Grapple, skill: str = "athletics") -> None:
    actor, target = _lay_hands(play, action)
    if target.name in captives(play, actor.name):
        raise Refusal(f"{actor.name} holds {target.name} already.", "`release` lets go.")
    if hands_free(play, actor) < 1:
        play.refuse(f"{actor.name} has no free hand.", f"Empty one with `wield {actor.name}`.")
    if contest(play, "grapple", actor.name, skill, target.name, better_skill(target)):
        impose(play, target.name, "grappled", actor.name)


def shove(play: Play, action: Shove) -> None:
    actor, target = _lay_hands(play, action)
    if contest(play, "shove", actor.name, "athletics", target.name, better_skill(target)):
        if action.push:
            push(play, actor.name, target.name)
        else:
            impose(play, target.name, "prone")


def hold_on(play: Play, who: str) -> Condition:
    held = [effect for effect in play.state[who].effects if effect.name == "grappled"]
    if not held:
        raise Refusal(f"{who} is not grappled.", "`status` shows each creature's conditions.")
    if not (hold := next((effect for effect in held if effect.by), None)):
        raise Refusal(f"Nobody is named as holding {who}.", f"Use `clear {who} grappled`.")
    return hold


def escape(
    play: Play, action: Escape, cost: str = "action", rival_skill: str = "athletics"
) -> None:
    who = action.actor
    hold = hold_on(play, who)
    skill = better_skill(charge(play, who, cost))
    dc = sheet_of(play.state[hold.by]).escape_dc
    if dc is None:
        won = contest(play, "escape", who, skill, hold.by, rival_skill)
    else:
        won = bool(check(play, who, skill, dc))
        play.emit(Contested(who, hold.by, "escape", won))
    if won:
        let_go(play, hold.by, who, "escaped")


def let_go(play: Play, holder: str, captive: str, cause: str) -> None:
    for effect in play.state[captive].effects:
        if effect.name == "grappled" and effect.by == holder:
            end_effect(play, captive, effect, cause)


def release(play: Play, action: Release) -> None:
    held = [name for name in captives(play, action.actor) if action.target in (None, name)]
    if not held:
        raise Refusal(
            f"{action.actor} is not holding {action.target or 'anyone'}.",
            "`status` shows who is grappled.",
        )
    for name in held:
        let_go(play, action.actor, name, "released")


def climb(play: Play, action: Act) -> None:
    actor, target = _close_in(play, action.actor, str(action.target), "")
    if sheet_of(target).bulk < sheet_of(actor).bulk + 2:
        play.refuse(f"{target.name} is not two sizes larger than {actor.name}.", "Try `grapple`.")
    if contest(play, "climb", actor.name, better_skill(actor), target.name, "acrobatics"):
        impose(play, actor.name, "climbing", target.name)


def _grip_reach(play: Play, holder: Creature) -> int:
    """A tentacle holds at its own reach."""
    limbs = [w.reach or 0 for w in holder.weapons.values() if w.to_hit is not None]
    return max([_arms_reach(play, holder), *limbs])


def settle(play: Play) -> None:
    for name, effect in play.state.borne:
        if effect.name not in ("grappled", "climbing") or not effect.by:
            continue
        holder, bearer = play.state.creatures.get(effect.by), play.state[name]
        if holder is None or not grid.within(play, holder, bearer, _grip_reach(play, holder)):
            end_effect(play, name, effect, "parted")
        elif effect.name == "grappled" and (cause := incapacity(holder)):
            end_effect(play, name, effect, f"{holder.name} is {cause}")
        elif bearer.state == "dead":
            end_effect(play, name, effect, "dead")


def displaced(play: Play, who: str) -> None:
    """Where there is no grid to measure on, being moved away parts a grapple."""
    for name, effect in play.state.borne:
        if effect.name == "grappled" and effect.by and who in (name, effect.by):
            holder = play.state.creatures.get(effect.by)
            if holder and grid.gap(play, holder, play.state[name]) is None:
                end_effect(play, name, effect, "parted")
        elif effect.name == "climbing" and name == who:
            end_effect(play, name, effect, "parted")
