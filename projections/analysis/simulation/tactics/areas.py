"""Where to put an area: on the most foes by their worth, and on no friend."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from math import ceil

from msgspec.structs import replace

from .....core.model import actions as a
from .....core.model.definitions import Area
from .....core.model.state import Creature
from .....core.model.values import Cell
from .....core.rules.abilities.interpreter.areas import inside
from .....core.rules.common import grid
from .....core.rules.context import RuleContext
from .powers import Power

# With no grid, an area catches one creature for each so many feet of its size.
_FEET = {"cone": 10, "line": 30, "wall": 30}
# A round area wider than this many cells is only tried on each foe's own.
_WIDEST = 8


def placed(
    ctx: RuleContext, me: Creature, power: Power, worths: Mapping[str, float]
) -> tuple[float, a.Action | None]:
    """The best that it can do from where it stands. `worths` has those whom it wants to catch."""
    area, creatures = power.area, ctx.state.creatures
    assert area
    if not me.at or not all(creatures[who].at for who in worths):
        most = min(ceil(power.size / _FEET.get(area.shape, 5)), power.targets)
        named = sorted(worths, key=worths.__getitem__, reverse=True)[:most]
        return sum(map(worths.__getitem__, named)), replace(power.action, targets=tuple(named))
    spared = area.picks in ("enemies", "allies")
    others = [
        c
        for c in creatures.values()
        if c.at and c.state != "dead" and (c.name in worths or (c.side == me.side and not spared))
    ]
    if area.shape == "aura" or (power.lingers and not power.placed):
        reach = power.size // ctx.rules.cell
        near = [c for c in others if (grid.gap(ctx, me, c) or 0) <= reach]
        near = [c for c in near if c is not me or c.name in worths]
        if any(c.name not in worths for c in near):
            return 0, None
        return sum(worths[c.name] for c in near), power.action
    if area.shape in ("cone", "line") or (area.shape == "cube" and not power.use.range):
        return _aimed(ctx, me, power, worths, [c for c in others if c is not me])
    if area.shape == "wall":
        return 0, None
    if area.picks == "others":
        others = [c for c in others if c is not me]
    return _centred(ctx, me, power, worths, others)


def _centred(
    ctx: RuleContext,
    me: Creature,
    power: Power,
    worths: Mapping[str, float],
    others: list[Creature],
) -> tuple[float, a.Action | None]:
    """Tries every centre that catches a foe."""
    assert power.area
    assert me.at
    cell, totals = ctx.rules.cell, dict[Cell, float]()
    if power.size > _WIDEST * cell:
        for centre in (c.at for c in others if c.at and c.name in worths):
            caught = [c.name for c in others if _catches(power, centre, None, c, cell)]
            if all(who in worths for who in caught):
                totals[centre] = sum(worths[who] for who in caught)
    else:
        barred: set[Cell] = set()
        for creature in others:
            assert creature.at
            centres = _centres(power.area.shape, power.size, cell, creature.at, creature.span)
            if (worth := worths.get(creature.name)) is None:
                barred.update(centres)
                continue
            for centre in centres:
                totals[centre] = totals.get(centre, 0) + worth
        totals = {centre: total for centre, total in totals.items() if centre not in barred}
    for centre in sorted(totals, key=totals.__getitem__, reverse=True):
        if grid.length(grid.offset(me.at, me.span, centre, 1), False) <= power.range:
            return totals[centre], replace(power.action, center=centre)
    return 0, None


@lru_cache(maxsize=4096)
def _centres(shape: str, size: int, cell: int, at: Cell, span: int) -> tuple[Cell, ...]:
    """Of the areas that catch a creature there."""
    area, around = Area(shape, size), range(-(size // cell), size // cell + 1)  # type: ignore[arg-type]
    near = [
        (x, y) for x in around for y in around if inside(area, size, None, x * cell, y * cell, cell)
    ]
    return tuple(dict.fromkeys((a + x, b + y) for a, b in _cells(at, span) for x, y in near))


def _aimed(
    ctx: RuleContext,
    me: Creature,
    power: Power,
    worths: Mapping[str, float],
    others: list[Creature],
) -> tuple[float, a.Action | None]:
    """Tries it at each foe, and between each and the next."""
    assert me.at
    cell, own = ctx.rules.cell, _cells(me.at, me.span)
    others = [c for c in others if (grid.gap(ctx, me, c) or 0) * cell <= power.size]
    spots = [c.at for c in others if c.at and c.name in worths]
    between = [((p[0] + q[0]) // 2, (p[1] + q[1]) // 2) for p, q in pairwise(spots)]
    found: tuple[float, a.Action | None] = 0, None
    for toward in dict.fromkeys([*spots, *between]):
        if toward in own:
            continue
        start = min(own, key=lambda c: (c[0] - toward[0]) ** 2 + (c[1] - toward[1]) ** 2)
        way = toward[0] - start[0], toward[1] - start[1]
        caught = [c.name for c in others if _catches(power, start, way, c, cell)]
        if all(who in worths for who in caught):
            if (total := sum([worths[who] for who in caught])) > found[0]:
                found = total, replace(power.action, toward=toward)
    return found


def _catches(power: Power, start: Cell, way: Cell | None, creature: Creature, cell: int) -> bool:
    assert power.area
    assert creature.at
    for x, y in _cells(creature.at, creature.span):
        if inside(power.area, power.size, way, (x - start[0]) * cell, (y - start[1]) * cell, cell):
            return True
    return False


def _cells(at: Cell, span: int) -> list[Cell]:
    if span == 1:
        return [at]
    return [(at[0] + x, at[1] + y) for x in range(span) for y in range(span)]
