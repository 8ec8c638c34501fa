"""Abilities in movement: speed, the ground, and walking into an area."""

from collections.abc import Callable, Sequence
from itertools import islice, pairwise
from typing import Any

from ....model.actions import Move
from ....model.state import Creature
from ....model.values import Cell
from ...common import grid
from ...common.effects.stacking import with_changes
from ...context import RuleContext
from ..interpreter import zones
from ..interpreter.modifiers import applying
from ..interpreter.scope import Moment
from ..interpreter.triggers import fire


def speed(
    usual: Callable[[RuleContext, Creature], int], ctx: RuleContext, creature: Creature
) -> int:
    """A given --speed holds whatever its traits add."""
    pace, given = usual(ctx, creature), "speed" in creature.sheet.values
    changes = [a.text for a in applying(ctx, creature, "speed") if a.scope.effect or not given]
    return with_changes(pace, changes) if pace and changes else pace


def move_cost(
    usual: Callable[[RuleContext, Move, int, bool], int],
    ctx: RuleContext,
    action: Move,
    distance: int,
    first: bool,
) -> int:
    cost, mover = usual(ctx, action, distance, first), ctx.state[action.actor]
    declared = bool(action.details.get("difficult"))
    if applying(ctx, mover, "sure-footed"):
        return cost - distance * declared
    if declared:
        return cost
    hindered = applying(ctx, mover, "difficult-ground")
    if any(
        not (a.scope.effect and a.scope.effect.quiet and a.scope.effect.under) for a in hindered
    ):
        return cost + distance
    rough = [
        z
        for z in zones.zones(ctx)
        if any(p.gives == "difficult-ground" for p in z.aura.inside.modifiers)
    ]
    legs = pairwise((mover.at, *action.to)) if rough and mover.at else ()
    path = (cell for a, b in legs for cell in grid.steps(a, b, False))
    cells = islice(path, distance // ctx.rules.cell)
    return cost + ctx.rules.cell * sum(
        any(zone.covers(mover, cell) for zone in rough) for cell in cells
    )


def provokes(usual: Any, ctx: RuleContext, action: Move, enemy: Creature, *step: Any) -> bool:
    slippery = applying(ctx, ctx.state[action.actor], "no-provoking", other=enemy.name)
    return not slippery and bool(usual(ctx, action, enemy, *step))


def halts(ctx: RuleContext, mover: Creature) -> Callable[[Cell], bool]:
    """At the edge of an area that acts on whoever enters it."""
    ahead = [
        zone
        for zone in zones.zones(ctx)
        if any("enters" in trigger.on for trigger in zone.aura.inside.triggers)
        if not zone.membership(mover)
    ]
    return lambda cell: any(zone.covers(mover, cell) for zone in ahead)


def moved(ctx: RuleContext, who: str, cells: Sequence[Cell], distance: int) -> None:
    """It enters each area that its way touches."""
    for zone in list(zones.zones(ctx)):
        mover = ctx.state[who]
        if zone.scope.bearer == who and not zone.aura.placed:
            continue
        member, inside = (
            zone.membership(mover),
            sum(bool(zone.covers(mover, cell)) for cell in cells),
        )
        if inside and not member:
            zone.admit(who)
            fire(ctx, "enters", who, moment=Moment(cause=zone.scope.origin))
        if feet := inside * ctx.rules.cell if cells else distance * bool(member):
            fire(ctx, "moves-inside", who, moment=Moment(cause=zone.scope.origin, amount=feet))
    fire(ctx, "moves", who, moment=Moment(amount=distance))
