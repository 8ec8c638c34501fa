"""Contests: grappling, escaping, shoving and climbing on a bigger creature."""

from .....errors import Refusal
from .....model.actions import Act, Escape, Grapple, Release, Shove
from .....model.conditions import Condition
from .....model.outcomes import Contested, Tested
from .....model.state import Creature
from ....common import grid
from ....common.budget import charge
from ....common.effects.bearing import end_effect, impose
from ....common.movement import push
from ....context import NothingToDo, RuleContext
from ..creature.conditions import incapacity, spare_the_charmer
from ..creature.d20_tests import better_skill, check, roll_check
from ..creature.hands import captives, hands_free
from ..creature.sheet import sheet_of


def contest(
    ctx: RuleContext, kind: str, actor: str, skill: str, rival: str, rival_skill: str
) -> bool:
    """A tie changes nothing, so the actor must roll higher."""
    mine = roll_check(ctx, actor, skill, "contest", kind, rival)
    ctx.emit(Tested(actor, "contest", skill, mine))
    theirs = roll_check(ctx, rival, rival_skill, "contest", declared=False)
    ctx.emit(Tested(rival, "contest", rival_skill, theirs))
    won = mine.total > theirs.total
    ctx.emit(Contested(actor, rival, kind, won))
    return won


def _arms_reach(ctx: RuleContext, creature: Creature) -> int:
    return ctx.rules.reach(ctx, creature, ctx.rules.weapons["unarmed"])


def _close_in(ctx: RuleContext, who: str, whom: str, cost: str) -> tuple[Creature, Creature]:
    target = ctx.state[whom]
    actor = charge(ctx, who, cost) if cost else ctx.state[who]
    if who == whom:
        raise Refusal(f"{who} cannot do that to itself.", "Name another target.")
    if target.state == "dead":
        ctx.refuse(f"{whom} is dead.", "Choose a living target.")
    if not grid.within(ctx, actor, target, _arms_reach(ctx, actor)):
        ctx.refuse(f"{whom} is out of {who}'s reach.", "Move closer.")
    return actor, target


def _lay_hands(ctx: RuleContext, action: Grapple | Shove) -> tuple[Creature, Creature]:
    actor, target = _close_in(ctx, action.actor, action.target, "attack")
    if sheet_of(target).bulk > sheet_of(actor).bulk + 1:
        ctx.refuse(
            f"{target.name} is more than one size larger than {actor.name}.",
            f"Try `act {actor.name} climb --target {target.name}`.",
        )
    spare_the_charmer(ctx, actor, target.name)
    return actor, target


def grapple(ctx: RuleContext, action: Grapple, skill: str = "athletics") -> None:
    actor, target = _lay_hands(ctx, action)
    if target.name in captives(ctx, actor.name):
        raise Refusal(f"{actor.name} holds {target.name} already.", "`release` lets go.")
    if hands_free(ctx, actor) < 1:
        ctx.refuse(f"{actor.name} has no free hand.", f"Empty one with `wield {actor.name}`.")
    if contest(ctx, "grapple", actor.name, skill, target.name, better_skill(target)):
        impose(ctx, target.name, "grappled", actor.name)


def shove(ctx: RuleContext, action: Shove) -> None:
    actor, target = _lay_hands(ctx, action)
    if contest(ctx, "shove", actor.name, "athletics", target.name, better_skill(target)):
        if action.push:
            push(ctx, actor.name, target.name)
        else:
            impose(ctx, target.name, "prone")


def hold_on(ctx: RuleContext, who: str) -> Condition:
    held = [effect for effect in ctx.state[who].effects if effect.name == "grappled"]
    if not held:
        raise NothingToDo(f"{who} is not grappled.", "`status` shows each creature's conditions.")
    if not (hold := next((effect for effect in held if effect.by), None)):
        raise Refusal(f"Nobody is named as holding {who}.", f"Use `clear {who} grappled`.")
    return hold


def escape(
    ctx: RuleContext, action: Escape, cost: str = "action", rival_skill: str = "athletics"
) -> None:
    who = action.actor
    hold = hold_on(ctx, who)
    skill = better_skill(charge(ctx, who, cost))
    dc = sheet_of(ctx.state[hold.by]).escape_dc
    if dc is None:
        won = contest(ctx, "escape", who, skill, hold.by, rival_skill)
    else:
        won = bool(check(ctx, who, skill, dc))
        ctx.emit(Contested(who, hold.by, "escape", won))
    if won:
        let_go(ctx, hold.by, who, "escaped")


def let_go(ctx: RuleContext, holder: str, captive: str, cause: str) -> None:
    for effect in ctx.state[captive].effects:
        if effect.name == "grappled" and effect.by == holder:
            end_effect(ctx, captive, effect, cause)


def release(ctx: RuleContext, action: Release) -> None:
    held = [name for name in captives(ctx, action.actor) if action.target in (None, name)]
    if not held:
        raise NothingToDo(
            f"{action.actor} is not holding {action.target or 'anyone'}.",
            "`status` shows who is grappled.",
        )
    for name in held:
        let_go(ctx, action.actor, name, "released")


def climb(ctx: RuleContext, action: Act) -> None:
    actor, target = _close_in(ctx, action.actor, str(action.target), "")
    if sheet_of(target).bulk < sheet_of(actor).bulk + 2:
        ctx.refuse(f"{target.name} is not two sizes larger than {actor.name}.", "Try `grapple`.")
    if contest(ctx, "climb", actor.name, better_skill(actor), target.name, "acrobatics"):
        impose(ctx, actor.name, "climbing", target.name)


def _grip_reach(ctx: RuleContext, holder: Creature) -> int:
    """A tentacle holds at its own reach."""
    limbs = [w.reach or 0 for w in holder.weapons.values() if w.to_hit is not None]
    return max([_arms_reach(ctx, holder), *limbs])


def settle(ctx: RuleContext) -> None:
    for name, effect in ctx.state.borne:
        if effect.name not in ("grappled", "climbing") or not effect.by:
            continue
        holder, bearer = ctx.state.creatures.get(effect.by), ctx.state[name]
        if holder is None or not grid.within(ctx, holder, bearer, _grip_reach(ctx, holder)):
            end_effect(ctx, name, effect, "parted")
        elif effect.name == "grappled" and (cause := incapacity(holder)):
            end_effect(ctx, name, effect, f"{holder.name} is {cause}")
        elif bearer.state == "dead":
            end_effect(ctx, name, effect, "dead")


def displaced(ctx: RuleContext, who: str) -> None:
    """Where there is no grid to measure on, being moved away parts a grapple."""
    for name, effect in ctx.state.borne:
        if effect.name == "grappled" and effect.by and who in (name, effect.by):
            holder = ctx.state.creatures.get(effect.by)
            if holder and grid.gap(ctx, holder, ctx.state[name]) is None:
                end_effect(ctx, name, effect, "parted")
        elif effect.name == "climbing" and name == who:
            end_effect(ctx, name, effect, "parted")
