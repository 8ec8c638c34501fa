"""Who is caught in a shape: anyone with the centre of a cell in it, or on its edge."""

from collections.abc import Iterator

from ....model.definitions import Area
from ....model.state import Creature
from ....model.values import Cell
from ...common import grid
from .formulas import number
from .scope import Scope


def cells_of(scope: Scope, creature: Creature, at: Cell | None = None) -> Iterator[Cell]:
    at, span = at or creature.at, grid.span(scope.ctx, creature)
    return iter([(at[0] + x, at[1] + y) for x in range(span) for y in range(span)] if at else ())


def nearest_cell(scope: Scope, creature: Creature, to: Cell) -> Cell | None:
    cells = cells_of(scope, creature)
    return min(cells, key=lambda c: (c[0] - to[0]) ** 2 + (c[1] - to[1]) ** 2, default=None)


def holds_creature(
    scope: Scope, area: Area, creature: Creature, at: Cell | None = None
) -> bool | None:
    """None where there is no grid to tell. With no place of its own it is round its bearer."""
    origin, size, cell = scope.origin, number(scope, area.size), scope.ctx.rules.cell
    if (at or creature.at) is None:
        return None
    if origin.at is None or area.shape == "aura":
        bearer = scope.creature("self")
        gap = 0 if bearer.name == creature.name else grid.gap(scope.ctx, creature, bearer, at)
        return None if gap is None else gap * cell <= size
    x0, y0 = origin.at
    way = origin.toward and (origin.toward[0] - x0, origin.toward[1] - y0)
    offsets = (((x - x0) * cell, (y - y0) * cell) for x, y in cells_of(scope, creature, at))
    return any(inside(area, size, way, x, y, cell) for x, y in offsets)


def inside(area: Area, size: int, way: Cell | None, x: int, y: int, cell: int) -> bool:
    if way is None:
        return 2 * max(abs(x), abs(y)) <= size if area.shape == "cube" else x * x + y * y <= size**2
    # Both are scaled by the length of `way`, so that all stays in whole numbers.
    along, aside = x * way[0] + y * way[1], abs(x * way[1] - y * way[0])
    scale = way[0] ** 2 + way[1] ** 2
    if along < (area.shape != "wall") or along**2 > size**2 * scale:
        return False
    if area.shape == "wall" and along > scale * cell:
        return False
    if area.shape == "cone":
        return 2 * aside <= along
    return 4 * aside**2 <= (size if area.shape == "cube" else area.width) ** 2 * scale


def picks(scope: Scope, area: Area, creature: Creature) -> bool:
    owner = scope.creature("owner")
    if area.picks in ("allies", "enemies"):
        return (creature.side == owner.side) == (area.picks == "allies")
    from_owner = scope.origin.toward and area.shape != "wall"
    return creature.name != owner.name or (area.picks == "all" and not from_owner)


def caught(scope: Scope, area: Area) -> list[str]:
    """The living, in the order added."""
    return [
        creature.name
        for creature in scope.ctx.state.creatures.values()
        if creature.state != "dead"
        and picks(scope, area, creature)
        and holds_creature(scope, area, creature)
    ]
