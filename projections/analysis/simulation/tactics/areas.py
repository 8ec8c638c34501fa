"""Where to put an area: on the most foes by their worth, and on no friend."""

from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from itertools import pairwise
from math import ceil, dist
from operator import itemgetter

from msgspec import Struct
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

# Its worth, and the action that puts the area there.
Placing = tuple[float, a.Action]
_Places = list[tuple[Creature, Cell]]


def placed(
    ctx: RuleContext, me: Creature, power: Power, worths: Mapping[str, float]
) -> Placing | None:
    """The best that it can do from where it stands. `worths` has those whom it wants to catch."""
    area, creatures = power.area, ctx.state.creatures
    assert area
    if not me.at or not all(creatures[who].at for who in worths):
        most = min(ceil(power.size / _FEET.get(area.shape, 5)), power.targets)
        named = sorted(worths, key=worths.__getitem__, reverse=True)[:most]
        return sum(map(worths.__getitem__, named)), replace(power.action, targets=tuple(named))
    ground = _Ground(ctx, me, me.at, power, area, worths)
    if area.shape == "aura" or (power.lingers and not power.placed):
        return ground.around()
    if area.shape in ("cone", "line") or (area.shape == "cube" and not power.use.range):
        return ground.aimed()
    return None if area.shape == "wall" else ground.centred()


class _Ground(Struct):
    """One area to be placed on a grid, by a creature `at` that cell."""

    ctx: RuleContext
    me: Creature
    at: Cell
    power: Power
    area: Area
    worths: Mapping[str, float]

    def around(self) -> Placing | None:
        near = self._near(self._exposed(itself=self.me.name in self.worths))
        total = self._total(creature for creature, _ in near)
        return (total, self.power.action) if total else None

    def aimed(self) -> Placing | None:
        """Tries it at each foe, and between each and the next."""
        own, near = _cells(self.at, self.me.span), self._near(self._exposed(itself=False))
        spots = [at for creature, at in near if creature.name in self.worths]
        between = [((p[0] + q[0]) // 2, (p[1] + q[1]) // 2) for p, q in pairwise(spots)]
        totals = {}
        for toward in dict.fromkeys([*spots, *between]):
            if toward not in own:
                x, y = start = min(own, key=partial(dist, toward))
                totals[toward] = self._catch(near, start, (toward[0] - x, toward[1] - y))
        for toward, total in _best_first(totals):
            return total, replace(self.power.action, toward=toward)
        return None

    def centred(self) -> Placing | None:
        """Tries every centre that catches a foe."""
        exposed = self._exposed(itself=self.area.picks != "others")
        if self.power.size > _WIDEST * self.ctx.rules.cell:
            spots = (at for creature, at in exposed if creature.name in self.worths)
            totals = {centre: self._catch(exposed, centre, None) for centre in spots}
        else:
            totals = self._by_centre(exposed)
        for centre, total in _best_first(totals):
            apart = grid.length(grid.offset(self.at, self.me.span, centre, 1), False)
            if apart <= self.power.range:
                return total, replace(self.power.action, center=centre)
        return None

    def _by_centre(self, exposed: _Places) -> dict[Cell, float]:
        totals, barred = dict[Cell, float](), set[Cell]()
        shape, size, cell = self.area.shape, self.power.size, self.ctx.rules.cell
        for creature, at in exposed:
            centres = _centres(shape, size, cell, at, creature.span)
            if (worth := self.worths.get(creature.name)) is None:
                barred.update(centres)
                continue
            for centre in centres:
                totals[centre] = totals.get(centre, 0) + worth
        return {centre: total for centre, total in totals.items() if centre not in barred}

    def _exposed(self, itself: bool) -> _Places:
        """Those whom it wants to catch, and the friends whom it might."""
        me, spared = self.me, self.area.picks in ("enemies", "allies")
        return [
            (c, c.at)
            for c in self.ctx.state.creatures.values()
            if c.at and c.state != "dead" and (itself or c is not me)
            if c.name in self.worths or (c.side == me.side and not spared)
        ]

    def _near(self, places: _Places) -> _Places:
        reach = self.power.size // self.ctx.rules.cell
        return [(c, at) for c, at in places if (grid.gap(self.ctx, self.me, c) or 0) <= reach]

    def _catch(self, places: _Places, start: Cell, way: Cell | None) -> float:
        area, size, cell = self.area, self.power.size, self.ctx.rules.cell
        return self._total(
            creature
            for creature, at in places
            if any(
                inside(area, size, way, (x - start[0]) * cell, (y - start[1]) * cell, cell)
                for x, y in _cells(at, creature.span)
            )
        )

    def _total(self, caught: Iterable[Creature]) -> float:
        """Nothing, if a friend is among them."""
        worths = [self.worths.get(creature.name, 0) for creature in caught]
        return sum(worths) if all(worths) else 0


def _best_first(totals: dict[Cell, float]) -> list[tuple[Cell, float]]:
    return sorted(filter(itemgetter(1), totals.items()), key=itemgetter(1), reverse=True)


@lru_cache(maxsize=4096)
def _centres(shape: str, size: int, cell: int, at: Cell, span: int) -> tuple[Cell, ...]:
    """Of the areas that catch a creature there."""
    area, around = Area(shape, size), range(-(size // cell), size // cell + 1)  # type: ignore[arg-type]
    near = [
        (x, y) for x in around for y in around if inside(area, size, None, x * cell, y * cell, cell)
    ]
    return tuple(dict.fromkeys((a + x, b + y) for a, b in _cells(at, span) for x, y in near))


def _cells(at: Cell, span: int) -> list[Cell]:
    return [(at[0] + x, at[1] + y) for x in range(span) for y in range(span)]
