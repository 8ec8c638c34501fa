"""What a move costs, who goes along, and opportunity attacks."""

from itertools import pairwise

from ...actions import Move
from ...errors import Refusal
from ...state import Creature
from ..play import Play
from ..shared import grid
from ..shared.effects import end_named
from ..shared.weapons import longest_reach
from . import grappling, mounts
from .conditions import sees
from .hands import captives
from .sheet import sheet_of


def set_off(play: Play, action: Move) -> None:
    mover = play.state[action.actor]
    if steed := mounts.mount_of(play, mover):
        raise Refusal(
            f"{mover.name} is riding {steed.name}.",
            f"Use `move {steed.name}`, or `act {mover.name} dismount`.",
        )
    for effect in mover.effects:
        source = play.state.creatures.get(effect.by) if effect.name == "frightened" else None
        if source and _nears(play, mover, source, action):
            play.refuse(
                f"{mover.name} is too frightened to move closer to {source.name}.", "Keep away."
            )
    end_named(play, mover.name, "climbing", "moved off")
    for captive in captives(play, mover.name):
        mounts.jolt(play, captive)


def _nears(play: Play, mover: Creature, source: Creature, action: Move) -> bool:
    if mover.at is None or source.at is None:
        return False
    legs = pairwise((mover.at, *action.to))
    cells = [mover.at, *(cell for a, b in legs for cell in grid.steps(a, b, play.rules.hexes))]
    gaps = [grid.gap(play, mover, source, cell) or 0 for cell in cells]
    return min(gaps) < gaps[0]


def move_cost(play: Play, action: Move, distance: int, first: bool) -> int:
    mover = play.state[action.actor]
    cost = distance * (1 + ("prone" in mover.conditions) + bool(action.details.get("difficult")))
    own = sheet_of(mover).bulk
    dragging = any(sheet_of(play.state[n]).bulk > own - 2 for n in captives(play, mover.name))
    return cost * 2 if dragging else cost


def carried(play: Play, who: str) -> list[str]:
    """Its rider, captives and climbers, and theirs in turn."""
    holds = [(e.by, name) for name, e in play.state.borne if e.name in ("grappled", "climbing")]
    along = [who]
    for name in along:
        rider = mounts.rider_of(play, play.state[name])
        more = [*([rider.name] if rider else []), *(held for by, held in holds if by == name)]
        along += [other for other in dict.fromkeys(more) if other not in along]
    return along[1:]


def displaced(play: Play, who: str) -> None:
    grappling.displaced(play, who)
    mounts.displaced(play, who)


def provokes(
    play: Play, action: Move, enemy: Creature, before: int, after: int | None, steps: int
) -> bool:
    mover, cell = play.state[action.actor], play.rules.cell
    reach = longest_reach(play, enemy)
    leaves = after is None or before * cell <= reach < after * cell
    return leaves and "disengage" not in mover.spent and sees(enemy, mover, before * cell)
