"""Reaction windows: offering them, declining them, and going on once all have answered."""

from ...errors import Refusal
from ...model.actions import Pass
from ...model.outcomes import Answered, Offered, WindowClosed
from ...model.values import Offer, Window
from ...text.phrasing import listed
from ..context import Idle, RuleContext


def may_react(ctx: RuleContext, who: str) -> bool:
    creature, allowed = ctx.state.creatures.get(who), ctx.rules.may_react
    return creature is not None and allowed is not None and allowed(ctx, creature)


def offer(ctx: RuleContext, kind: str, subject: str, reactors: list[str]) -> bool:
    """Offer these creatures a reaction against `subject`. Says whether any can take it."""
    offers = tuple(Offer(who, subject) for who in reactors if may_react(ctx, who))
    if offers:
        ctx.emit(Offered(Window(kind, ctx.number, subject, offers)))
    return bool(offers)


def offered_to(ctx: RuleContext, who: str) -> tuple[Window, Offer]:
    state = ctx.state
    for found in state.windows[-1].offers if state.windows else ():
        if found.who == who:
            return state.windows[-1], found
    hint = "For a reaction of your own, use `attack --reaction`."
    raise Refusal(
        f"{who} has nothing to react to.",
        f"Only {listed(state.waiting)} may react." if state.windows else hint,
    )


def decline(ctx: RuleContext, action: Pass) -> None:
    waiting = ctx.state.waiting
    if ctx.replaying and not (action.name in waiting if action.name else waiting):
        raise Idle("there is nothing to decline")
    if action.name:
        offered_to(ctx, action.name)
    elif not waiting:
        raise Refusal("Nobody is waiting to react.", "To end the turn, use `next`.")
    for who in [action.name] if action.name else waiting:
        ctx.emit(Answered(who, "declined"))


def decline_all(ctx: RuleContext) -> None:
    while ctx.state.windows:
        for who in ctx.state.waiting:
            ctx.emit(Answered(who, "declined"))
        review(ctx)


def review(ctx: RuleContext) -> None:
    """Withdraw the offers that can no longer be taken, and go on where none is left."""
    state = ctx.state
    while state.windows:
        window = state.windows[-1]
        for found in window.offers:
            target = state.creatures.get(found.target)
            futile = target is None or (target.state == "dead" and window.kind != "fall")
            if futile or not may_react(ctx, found.who):
                ctx.emit(Answered(found.who, "lapsed"))
        if state.windows[-1].offers:
            return
        ctx.emit(WindowClosed(window.source))
        resume = ctx.rules.resumes.get(window.kind)
        if resume and window.subject in state.creatures:
            ctx.resume(window.source, resume, window)
        for step in ctx.rules.settle:
            step(ctx)
