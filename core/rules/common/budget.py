"""Whose turn it is, and what a creature has left to spend in it."""

from ...errors import Refusal
from ...model.outcomes import Restored
from ...model.state import Creature
from ...text.phrasing import listed
from ..context import RuleContext


def may_act(ctx: RuleContext, who: str, cost: str = "") -> Creature:
    """Check that it can act, and that the turn is its own unless it reacts."""
    state = ctx.state
    creature = state[who]
    if hindrance := ctx.rules.hindrance(creature):
        way_on = "`next` passes its turn" if state.acting == who else "--force overrides that"
        ctx.refuse(f"{who} {hindrance}.", f"It cannot act; {way_on}.")
    if cost != "reaction":
        own_turn(ctx, creature)
    return creature


def own_turn(ctx: RuleContext, creature: Creature) -> None:
    state, shares = ctx.state, ctx.rules.shares_turn
    if not state.round or state.windows:
        started(ctx)
        nobody_waiting(ctx)
    acting = state.acting
    if acting != creature.name and not (acting and shares and shares(creature, acting)):
        reacts = ctx.rules.may_react and ctx.rules.may_react(ctx, creature)
        out_of_turn = "--reaction or --force" if reacts else "--force"
        if reacts and ctx.action.cost:
            out_of_turn = f"--reaction in place of --cost {ctx.action.cost}, or --force,"
        ctx.refuse(
            f"It is {acting or 'nobody'}'s turn, not {creature.name}'s.",
            f"`next` ends the turn; {out_of_turn} acts out of turn.",
        )


def started(ctx: RuleContext) -> None:
    if not ctx.state.round:
        ctx.refuse("The fight has not started.", "Begin it with `start`.")


def nobody_waiting(ctx: RuleContext) -> None:
    if ctx.state.windows:
        waiting = ctx.state.waiting
        ctx.refuse(
            f"{listed(waiting)} may react first.", f"Answer with `react {waiting[0]}` or `pass`."
        )


def charge(ctx: RuleContext, who: str, usual: str) -> Creature:
    """Check that it may act, and pay the usual cost or the one that the action names."""
    cost = ctx.action.cost or usual
    may_act(ctx, who, cost)
    if cost != "free":
        ctx.rules.pay(ctx, who, cost)
    return ctx.state[who]


def spend_once(ctx: RuleContext, who: str, resource: str, name: str, most: int = 1) -> None:
    if ctx.state[who].spent.get(resource, 0) >= most:
        hint = "`next` ends the turn; --cost free waives it."
        if resource == "reaction":
            hint = f"It returns as {who}'s turn starts; --force takes another."
        ctx.refuse(f"{who} has no {name} left.", hint)
    ctx.spend(who, resource)


def restore_all(ctx: RuleContext, who: str, but: tuple[str, ...] = ()) -> None:
    if spent := ctx.state[who].spent:
        resources = tuple([r for r in spent if not r.startswith(but)] if but else spent)
        if resources:
            ctx.emit(Restored(who, resources))


def only_actions(ctx: RuleContext, cost: str) -> None:
    if cost not in ("action", "attack"):
        hint = "Use --cost action or free."
        if cost == "reaction":
            hint = "To act out of turn, give --force in its place."
        raise Refusal(f"{ctx.rules.name} has no {cost} to spend.", hint)


def is_down(creature: Creature) -> str | None:
    return None if creature.state == "up" else f"is {creature.state}"


def first_of(creature: Creature, conditions: tuple[str, ...]) -> str | None:
    """The first of these that it has."""
    held = creature.conditions
    return next((name for name in conditions if name in held), None) if held else None
