"""A state, and the creatures, effects and reactions in it, as the players see them."""

from collections.abc import Callable

from msgspec.structs import replace

from ...core.model.conditions import Condition
from ...core.model.state import Creature, State
from ...core.model.values import Turn, Window
from .bands import veiled
from .secrets import Secrets


def state(whole: State, secrets: Secrets, shown_as: Callable[[Creature], Creature]) -> State:
    seen = secrets.seen
    return State(
        opened=replace(whole.opened, seed=None),
        creatures={name: shown_as(c) for name, c in whole.creatures.items() if name in seen},
        gone={name: shown_as(c) for name, c in whole.gone.items() if name in seen},
        fixed_order=secrets.among(whole.fixed_order),
        round=whole.round,
        slots=tuple([slot for slot in whole.slots if slot.who in seen]),
        current=sum([slot.who in seen for slot in whole.slots[: whole.current + 1]]) - 1,
        turn=turn(whole.turn, secrets),
        acting=whole.acting if whole.acting in seen else None,
        windows=tuple(filter(None, (window(w, secrets) for w in whole.windows))),
        ended=whole.ended,
    )


def turn(whole: Turn, secrets: Secrets) -> Turn:
    return whole if whole.who in secrets.seen else Turn(whole.round)


def creature(whole: Creature, secrets: Secrets) -> Creature:
    effects = tuple(effect(whole.name, one, secrets) for one in whole.effects)
    shown = replace(whole, effects=effects, conditions=frozenset(e.name for e in effects), notes={})
    return shown if whole.name in secrets.characters else veiled(shown)


def effect_name(name: str, secrets: Secrets) -> str:
    return "something unknown" if secrets.tells(name) else name


def effect(bearer: str, whole: Condition, secrets: Secrets) -> Condition:
    """What it does to the figures is as open as they are."""
    name = effect_name(whole.name, secrets)
    by = whole.by if whole.by in secrets.seen else ""
    expiry = whole.expiry
    if expiry and expiry.who and expiry.who not in secrets.seen:
        expiry = None
    elif expiry:
        expiry = replace(expiry, turn=turn(expiry.turn, secrets))
    if bearer in secrets.characters:
        return replace(whole, name=name, by=by, expiry=expiry)
    shown = Condition(name, whole.source, by, whole.known, expiry, whole.uses, whole.concentration)
    return replace(shown, save_ends=whole.save_ends)


def window(whole: Window, secrets: Secrets) -> Window | None:
    seen = secrets.seen
    offers = tuple(offer for offer in whole.offers if offer.who in seen and offer.target in seen)
    if not offers or whole.subject not in seen:
        return None
    return replace(whole, offers=offers, offered=(), path=())
