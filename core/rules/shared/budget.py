"""Whose turn it is, and what a creature has left to spend in it."""

from ...errors import Refusal
from ...outcomes import Restored
from ...state import Creature
from ...words import listed
from ..play import Play


def may_act(play: Play, who: str, cost: str = "") -> Creature:
    """Check that it can act, and that the turn is its own unless it reacts."""
    state = play.state
    creature = state[who]
    if hindrance := play.rules.hindrance(creature):
        play.refuse(f"{who} {hindrance}.", "It cannot act; `next` passes its turn.")
    if cost != "reaction":
        own_turn(play, creature)
    return creature


def own_turn(play: Play, creature: Creature) -> None:
    state, shares = play.state, play.rules.shares_turn
    if not state.round or state.windows:
        started(play)
        nobody_waiting(play)
    acting = state.acting
    if acting != creature.name and not (acting and shares and shares(creature, acting)):
        out_of_turn = "--reaction or --force" if play.rules.may_react else "--force"
        play.refuse(
            f"It is {acting or 'nobody'}'s turn, not {creature.name}'s.",
            f"`next` ends the turn; {out_of_turn} acts out of turn.",
        )


def started(play: Play) -> None:
    if not play.state.round:
        play.refuse("The fight has not started.", "Begin it with `start`.")


def nobody_waiting(play: Play) -> None:
    if play.state.windows:
        waiting = play.state.waiting
        play.refuse(
            f"{listed(waiting)} may react first.", f"Answer with `react {waiting[0]}` or `pass`."
        )


def charge(play: Play, who: str, usual: str) -> Creature:
    """Check that it may act, and pay the usual cost or the one that the action names."""
    cost = play.action.cost or usual
    may_act(play, who, cost)
    if cost != "free":
        play.rules.pay(play, who, cost)
    return play.state[who]


def spend_once(play: Play, who: str, resource: str, name: str, most: int = 1) -> None:
    if play.state[who].spent.get(resource, 0) >= most:
        play.refuse(f"{who} has no {name} left.", "`next` ends the turn; --cost free waives it.")
    play.spend(who, resource)


def restore_all(play: Play, who: str, but: tuple[str, ...] = ()) -> None:
    if spent := play.state[who].spent:
        resources = tuple([r for r in spent if not r.startswith(but)] if but else spent)
        if resources:
            play.emit(Restored(who, resources))


def no_such_cost(play: Play, cost: str) -> Refusal:
    return Refusal(f"{play.rules.name} has no {cost} to spend.", "Use --cost action or free.")


def is_down(creature: Creature) -> str | None:
    return None if creature.state == "up" else f"is {creature.state}"


def first_of(creature: Creature, conditions: tuple[str, ...]) -> str | None:
    """The first of these that it has."""
    held = creature.conditions
    return next((name for name in conditions if name in held), None) if held else None
