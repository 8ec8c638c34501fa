"""Reaction windows: offering them, declining them, and going on once all have answered."""

from ...actions import Pass
from ...errors import Refusal
from ...outcomes import Answered, Offered, WindowClosed
from ...values import Offer, Window
from ...words import listed
from ..play import Idle, Play


def may_react(play: Play, who: str) -> bool:
    creature, allowed = play.state.creatures.get(who), play.rules.may_react
    return creature is not None and allowed is not None and allowed(play, creature)


def offer(play: Play, kind: str, subject: str, reactors: list[str]) -> bool:
    """Offer these creatures a reaction against `subject`. Says whether any can take it."""
    offers = tuple(Offer(who, subject) for who in reactors if may_react(play, who))
    if offers:
        play.emit(Offered(Window(kind, play.number, subject, offers)))
    return bool(offers)


def offered_to(play: Play, who: str) -> tuple[Window, Offer]:
    state = play.state
    for found in state.windows[-1].offers if state.windows else ():
        if found.who == who:
            return state.windows[-1], found
    hint = "For a reaction of your own, use `attack --reaction`."
    raise Refusal(
        f"{who} has nothing to react to.",
        f"Only {listed(state.waiting)} may react." if state.windows else hint,
    )


def decline(play: Play, action: Pass) -> None:
    waiting = play.state.waiting
    if play.replaying and not (action.name in waiting if action.name else waiting):
        raise Idle("there is nothing to decline")
    if action.name:
        offered_to(play, action.name)
    elif not waiting:
        raise Refusal("Nobody is waiting to react.", "To end the turn, use `next`.")
    for who in [action.name] if action.name else waiting:
        play.emit(Answered(who, "declined"))


def decline_all(play: Play) -> None:
    while play.state.windows:
        for who in play.state.waiting:
            play.emit(Answered(who, "declined"))
        review(play)


def review(play: Play) -> None:
    """Withdraw the offers that can no longer be taken, and go on where none is left."""
    state = play.state
    while state.windows:
        window = state.windows[-1]
        for found in window.offers:
            target = state.creatures.get(found.target)
            futile = target is None or (target.state == "dead" and window.kind != "fall")
            if futile or not may_react(play, found.who):
                play.emit(Answered(found.who, "lapsed"))
        if state.windows[-1].offers:
            return
        play.emit(WindowClosed(window.source))
        resume = play.rules.resumes.get(window.kind)
        if resume and window.subject in state.creatures:
            play.resume(window.source, resume, window)
        for step in play.rules.settle:
            step(play)
