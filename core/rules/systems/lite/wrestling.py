"""Wrestling: one contest, which either side may win."""

from ....errors import Refusal
from ....model.actions import Escape, Grapple, Release
from ....model.conditions import Condition
from ....model.outcomes import Contested, Tested
from ...common import grid
from ...common.budget import charge
from ...common.d20 import effect_edges, roll_d20
from ...common.effects.bearing import end_effect, impose
from ...context import NothingToDo, RuleContext
from .attacks import brawn, on_crit

OUTCOMES = {"hold": "grappled", "restrain": "restrained", "knock-down": "prone"}


def _holds(ctx: RuleContext) -> list[tuple[str, Condition]]:
    return [(who, e) for who, e in ctx.state.borne if e.by and e.name in ("grappled", "restrained")]


def _wrestle(ctx: RuleContext, kind: str, who: str, rival: str) -> tuple[str, str, bool] | None:
    """The winner, the loser, and whether it was won with a natural 20. None for a tie."""
    rolls = []
    for name in (who, rival):
        creature = ctx.state[name]
        edges = effect_edges(ctx, creature, "checks", "str-checks")
        rolls.append(
            roll_d20(ctx, creature, "contest", brawn(creature), edges, declared=name == who)
        )
        ctx.emit(Tested(name, "contest", "wrestling", rolls[-1]))
    mine, theirs = rolls
    won = mine.total > theirs.total
    ctx.emit(Contested(who, rival, kind, won))
    if mine.total == theirs.total:
        return None
    return (who, rival, mine.face == 20) if won else (rival, who, theirs.face == 20)


def grapple(ctx: RuleContext, action: Grapple) -> None:
    actor, target = charge(ctx, action.actor, "action"), ctx.state[action.target]
    if actor.name == target.name:
        raise Refusal(f"{actor.name} cannot wrestle itself.", "Name another target.")
    if "restrained" in actor.conditions:
        ctx.refuse(f"{actor.name} is restrained and cannot attack.", "Try `escape`.")
    if target.state != "up":
        ctx.refuse(f"{target.name} is {target.state}.", "Choose someone who is up.")
    if not grid.within(ctx, actor, target, 5):
        ctx.refuse(f"{target.name} is out of {actor.name}'s reach.", "Move closer.")
    if result := _wrestle(ctx, "grapple", actor.name, target.name):
        winner, loser, natural = result
        impose(ctx, loser, OUTCOMES[ctx.detail("outcome", "hold")], winner)
        if natural:
            on_crit(ctx, winner, loser)


def escape(ctx: RuleContext, action: Escape) -> None:
    who = action.actor
    holder = next((hold.by for bearer, hold in _holds(ctx) if bearer == who), None)
    if holder is None:
        raise NothingToDo(
            f"Nobody is holding {who}.", "`clear` ends a condition that has no holder."
        )
    charge(ctx, who, "action")
    if result := _wrestle(ctx, "escape", who, holder):
        winner, loser, natural = result
        if winner == who:
            _let_go(ctx, holder, who, "escaped")
        if natural:
            on_crit(ctx, winner, loser)


def _let_go(ctx: RuleContext, holder: str, captive: str | None, cause: str) -> bool:
    held = [(who, e) for who, e in _holds(ctx) if e.by == holder and captive in (None, who)]
    for who, hold in held:
        end_effect(ctx, who, hold, cause)
    return bool(held)


def release(ctx: RuleContext, action: Release) -> None:
    if not _let_go(ctx, action.actor, action.target, "released"):
        raise NothingToDo(f"{action.actor} is holding nobody.", "`status` shows who is held.")


def _part(ctx: RuleContext, who: str, hold: Condition) -> None:
    """A net or a spell restrains too, and needs nobody to stay close."""
    source = ctx.past.action(hold.source) if hold.source in ctx.past else ctx.action
    if hold.name == "grappled" or isinstance(source, Grapple):
        end_effect(ctx, who, hold, "parted")


def displaced(ctx: RuleContext, moved: str) -> None:
    """With no grid to say otherwise, being moved parts it from whoever it wrestles."""
    for who, hold in _holds(ctx) if ctx.state[moved].at is None else ():
        if moved in (who, hold.by):
            _part(ctx, who, hold)


def settle(ctx: RuleContext) -> None:
    for who, hold in _holds(ctx):
        holder = ctx.state.creatures.get(hold.by)
        if not holder or holder.state != "up" or not grid.within(ctx, holder, ctx.state[who], 5):
            _part(ctx, who, hold)
