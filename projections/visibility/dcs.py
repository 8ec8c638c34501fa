"""Whose DC a save was made against."""

from collections.abc import Sequence

from ...core.model import outcomes as o
from ...core.model.state import State


def setters_of(event: o.Tested, outcomes: Sequence[o.Outcome], *states: State) -> set[str]:
    """Those whose ability may have called for it: there is one, unless several use the same."""
    name = event.cause
    if users := {x.who for x in outcomes if isinstance(x, o.Used) and x.ability == name}:
        return users
    borne = [(who, e.origin) for state in states for who, e in state.borne if e.origin]
    lasting = [(who, origin.owner) for who, origin in borne if origin.ability == name]
    if owners := {owner for who, owner in lasting if who == event.who} or {
        owner for _, owner in lasting
    }:
        return owners
    bearers = {c.name for s in states for c in s.creatures.values() if name in c.kit.abilities}
    strikers = {x.who for x in outcomes if isinstance(x, o.Attacked) and x.target == event.who}
    return bearers & strikers or bearers
