"""A state, and the creatures, effects and reactions in it, as the players see them."""

from collections.abc import Callable

from msgspec.structs import replace

from ...core.model.conditions import Condition, Origin, RepeatedSave
from ...core.model.state import Creature, State
from ...core.model.values import Turn, Window
from .bands import lingers, veiled
from .secrets import Secrets


def state(whole: State, secrets: Secrets, shown_as: Callable[[Creature], Creature]) -> State:
    seen = secrets.seen
    creatures = {name: shown_as(c) for name, c in whole.creatures.items() if name in seen}
    return State(
        opened=replace(whole.opened, seed=None),
        creatures=creatures,
        gone={name: shown_as(c) for name, c in whole.gone.items() if name in seen},
        fixed_order=secrets.among(whole.fixed_order),
        round=whole.round,
        slots=tuple([slot for slot in whole.slots if slot.who in seen]),
        current=sum([slot.who in seen for slot in whole.slots[: whole.current + 1]]) - 1,
        turn=turn(whole.turn, secrets),
        acting=whole.acting if whole.acting in seen else None,
        windows=tuple(filter(None, (window(w, secrets) for w in whole.windows))),
        ended=whole.ended,
        borne=tuple([(c.name, e) for c in creatures.values() for e in c.effects]),
    )


def turn(whole: Turn, secrets: Secrets) -> Turn:
    return whole if whole.who in secrets.seen else Turn(whole.round)


def creature(whole: Creature, secrets: Secrets) -> Creature:
    effects = tuple(effect(whole.name, e, secrets) for e in whole.effects if is_told(e, secrets))
    names = frozenset(e.name for e in effects if not e.quiet)
    shown = replace(whole, effects=effects, conditions=names, notes={})
    return shown if whole.name in secrets.characters else veiled(shown)


def is_told(whole: Condition, secrets: Secrets) -> bool:
    """Of the effects that only keep books, those that others can be told by."""
    leads = whole.concentration or (whole.spec and whole.spec.conditions) or lingers(whole)
    return not whole.quiet or (bool(leads) and whole.by in secrets.seen)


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
    origin, save_ends = whole.origin, whole.save_ends
    if origin and whole.spec and whole.spec.repeat and by in secrets.characters:
        save_ends = RepeatedSave(whole.spec.repeat, origin.dc)
    origin = Origin(effect_name(origin.ability, secrets), by) if origin and by else None
    if bearer not in secrets.characters:
        whole = Condition(
            name, whole.source, known=whole.known, uses=whole.uses,
            concentration=whole.concentration, quiet=whole.quiet, under=whole.under,
        )  # fmt: skip
    return replace(
        whole, name=name, by=by, expiry=expiry, save_ends=save_ends, origin=origin, spec=None,
        under=effect_name(whole.under, secrets) if by else "",
    )  # fmt: skip


def window(whole: Window, secrets: Secrets) -> Window | None:
    seen = secrets.seen
    offers = tuple(offer for offer in whole.offers if offer.who in seen and offer.target in seen)
    if not offers or whole.subject not in seen:
        return None
    return replace(whole, offers=offers, offered=(), path=())
