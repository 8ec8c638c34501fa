"""Ending the effects whose time or uses have run out, or that a repeated save ends."""

from ....model.conditions import Condition, Expiry
from ....model.outcomes import EffectUsed
from ...context import RuleContext
from .bearing import end_effect


def spend_uses(ctx: RuleContext) -> None:
    used, ctx.used = ctx.used, []
    for who, applied in used:
        if who in ctx.state.creatures and applied in ctx.state[who].effects:
            if applied.uses == 1:
                end_effect(ctx, who, applied, "used up")
            else:
                ctx.emit(EffectUsed(who, applied.name, applied.source))


def expire(ctx: RuleContext, edge: str) -> None:
    """End what lasts until the `start` or `end` of the current slot."""
    for bearer, found in ctx.state.borne:
        if found.expiry and _is_due(ctx, found.expiry, edge):
            end_effect(ctx, bearer, found, "expired")


def _is_turn_of(ctx: RuleContext, who: str) -> bool:
    """One that has given up its slot has its turn in the slot that it shares."""
    creature, shares = ctx.state.creatures.get(who), ctx.rules.shares_turn
    if creature and creature.benched and shares:
        if any(shares(creature, other) for other in ctx.state.creatures):
            return shares(creature, ctx.state.turn.who)
    return who == ctx.state.turn.who


def _is_due(ctx: RuleContext, expiry: Expiry, edge: str) -> bool:
    now, slots = ctx.state.turn, ctx.state.slots
    if expiry.at != "turn":
        return expiry.at == edge and (
            not expiry.who or (expiry.turn != now and _is_turn_of(ctx, expiry.who))
        )
    due = expiry.turn
    if edge != "start" or now.round != due.round:
        return edge == "start" and now.round > due.round
    # A creature may hold fewer slots in this round than in the one that counts.
    own = [slot.nth for slot in slots if slot.who == due.who]
    return not own or (now.who == due.who and now.nth >= min(due.nth, max(own)))


def repeat_saves(ctx: RuleContext, who: str) -> None:
    """As its turn ends. The dice belong to that turn's end, and within it to each effect."""
    turn = ctx.state.turn
    for effect in ctx.state[who].effects:
        if effect.save_ends:
            owner = f"turn end {turn.round}/{turn.nth}/{who}"
            ctx.run_automatic(owner, [_repeat_save], who, effect)


def _repeat_save(ctx: RuleContext, who: str, effect: Condition) -> None:
    bearer, save = ctx.state[who], effect.save_ends
    if save and bearer.state != "dead" and effect in bearer.effects:
        ctx.dice.roles = {who: f"effect {effect.source}"}
        if ctx.rules.save(ctx, who, save.ability or None, save.dc):
            end_effect(ctx, who, effect, "saved")
        spend_uses(ctx)
