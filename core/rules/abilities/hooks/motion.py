"""Abilities in movement: speed, the ground, and walking into an area."""

from collections.abc import Callable, Sequence
from itertools import islice, pairwise
from typing import Any

from ....model.actions import Move
from ....model.conditions import Origin
from ....model.definitions import Passive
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
    if not pace:
        return 0
    pace = max([pace, *(least.value for least in applying(ctx, creature, "least-speed"))])
    found = [a for a in applying(ctx, creature, "speed") if a.scope.effect or not given]
    if found and creature.gets("unhindered"):
        found = [
            a for a in found if not a.scope.origin.magical or with_changes(pace, [a.text]) > pace
        ]
    return with_changes(pace, [a.text for a in found]) if found else pace


def move_cost(
    usual: Callable[[RuleContext, Move, int, bool], int],
    ctx: RuleContext,
    action: Move,
    distance: int,
    first: bool,
) -> int:
    cost, mover = usual(ctx, action, distance, first), ctx.state[action.actor]
    declared = bool(action.details.get("difficult"))
    if declared and not _sure_footed(ctx, mover, None):
        return cost
    cost -= distance * declared
    hindered = [
        _toll(a.passive)
        for a in applying(ctx, mover, "difficult-ground")
        if not (a.scope.effect and a.scope.effect.quiet and a.scope.effect.under)
        and not _sure_footed(ctx, mover, a.scope.origin)
    ]
    if hindered:
        return cost + distance * max(hindered)
    rough = [
        (zone, _toll(passive))
        for zone in zones.zones(ctx)
        for passive in zone.aura.inside.modifiers
        if passive.gives == "difficult-ground" and not _sure_footed(ctx, mover, zone.scope.origin)
    ]
    legs = pairwise((mover.at, *action.to)) if rough and mover.at else ()
    path = (cell for a, b in legs for cell in grid.steps(a, b, False))
    cells = islice(path, distance // ctx.rules.cell)
    return cost + ctx.rules.cell * sum(
        max((toll for zone, toll in rough if zone.covers(mover, cell)), default=0) for cell in cells
    )


def _sure_footed(ctx: RuleContext, mover: Creature, cause: Origin | None) -> bool:
    return bool(applying(ctx, mover, "sure-footed", moment=Moment(cause=cause)))


def set_off(ctx: RuleContext, action: Move) -> None:
    """On the grid, one that must keep away may not come nearer within that distance."""
    mover = ctx.state[action.actor]
    for bar in applying(ctx, mover, "keeps-away"):
        owner = bar.scope.creature("owner")
        if not (mover.at and owner.at):
            continue
        legs = pairwise((mover.at, *action.to))
        cells = [mover.at, *(cell for a, b in legs for cell in grid.steps(a, b, False))]
        gaps = [(grid.gap(ctx, mover, owner, cell) or 0) * ctx.rules.cell for cell in cells]
        if any(after < before and after <= bar.value for before, after in pairwise(gaps)):
            ctx.refuse(f"Under {bar.name}, {mover.name} keeps away from {owner.name}.", "Move off.")


def _toll(ground: Passive) -> int:
    """What each foot costs on top. Its value, if it has one, is the whole cost."""
    return max(ground.value - 1, 0) if isinstance(ground.value, int) else 1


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
