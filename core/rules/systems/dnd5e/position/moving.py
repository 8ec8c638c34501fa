"""What a move costs, who goes along, and opportunity attacks."""

from itertools import pairwise

from .....errors import Refusal
from .....model.actions import Move
from .....model.state import Creature
from ....common import grid
from ....common.effects.bearing import end_named
from ....common.weapons import longest_reach
from ....context import RuleContext
from ..creature.conditions import sees
from ..creature.hands import captives
from ..creature.sheet import sheet_of
from . import mounts


def set_off(ctx: RuleContext, action: Move) -> None:
    mover = ctx.state[action.actor]
    if steed := mounts.mount_of(ctx, mover):
        raise Refusal(
            f"{mover.name} is riding {steed.name}.",
            f"Use `move {steed.name}`, or `act {mover.name} dismount`.",
        )
    for effect in mover.effects:
        source = ctx.state.creatures.get(effect.by) if effect.name == "frightened" else None
        if source and _nears(ctx, mover, source, action):
            ctx.refuse(
                f"{mover.name} is too frightened to move closer to {source.name}.", "Keep away."
            )
    end_named(ctx, mover.name, "climbing", "moved off")
    for captive in captives(ctx, mover.name):
        mounts.jolt(ctx, captive)


def _nears(ctx: RuleContext, mover: Creature, source: Creature, action: Move) -> bool:
    if mover.at is None or source.at is None:
        return False
    legs = pairwise((mover.at, *action.to))
    cells = [mover.at, *(cell for a, b in legs for cell in grid.steps(a, b, ctx.rules.hexes))]
    gaps = [grid.gap(ctx, mover, source, cell) or 0 for cell in cells]
    return min(gaps) < gaps[0]


def move_cost(ctx: RuleContext, action: Move, distance: int, first: bool) -> int:
    mover = ctx.state[action.actor]
    cost = distance * (1 + ("prone" in mover.conditions) + bool(action.details.get("difficult")))
    own = sheet_of(mover).bulk
    dragging = any(sheet_of(ctx.state[n]).bulk > own - 2 for n in captives(ctx, mover.name))
    return cost * 2 if dragging else cost


def carried(ctx: RuleContext, who: str) -> list[str]:
    """Its rider, captives and climbers, and theirs in turn."""
    holds = [(e.by, name) for name, e in ctx.state.borne if e.name in ("grappled", "climbing")]
    along = [who]
    for name in along:
        rider = mounts.rider_of(ctx, ctx.state[name])
        more = [*([rider.name] if rider else []), *(held for by, held in holds if by == name)]
        along += [other for other in dict.fromkeys(more) if other not in along]
    return along[1:]


def provokes(
    ctx: RuleContext, action: Move, enemy: Creature, before: int, after: int | None, steps: int
) -> bool:
    mover, cell = ctx.state[action.actor], ctx.rules.cell
    reach = longest_reach(ctx, enemy)
    leaves = after is None or before * cell <= reach < after * cell
    return leaves and "disengage" not in mover.spent and sees(enemy, mover, before * cell)
