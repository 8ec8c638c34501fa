"""Distances and paths on squares or hexes, and cover."""

from collections.abc import Iterator

from ...model.state import Creature
from ...model.values import Cell
from ..context import RuleContext


def sign(number: int) -> int:
    return (number > 0) - (number < 0)


def offset(a: Cell, a_span: int, b: Cell, b_span: int) -> Cell:
    """The shortest way from one footprint to the other."""
    x, y = b[0] - a[0], b[1] - a[1]
    if a_span == b_span == 1:
        return x, y
    return _along(x, a_span, b_span), _along(y, a_span, b_span)


def _along(apart: int, a_span: int, b_span: int) -> int:
    return max(apart - a_span + 1, 0) + min(apart + b_span - 1, 0)


def length(way: Cell, hexes: bool) -> int:
    x, y = way
    return max(abs(x), abs(y), abs(x + y) if hexes else 0)


def span(ctx: RuleContext, creature: Creature) -> int:
    """Cells to a side. A rider fills its mount's space."""
    mount = ctx.state.creatures.get(str(creature.notes.get("riding"))) if creature.notes else None
    return (mount or creature).span


def gap(ctx: RuleContext, a: Creature, b: Creature, a_at: Cell | None = None) -> int | None:
    """Cells between two creatures, 1 if they touch; None unless both have a position."""
    a_at, b_at = a_at or a.at, b.at
    if a_at is None or b_at is None:
        return None
    if ctx.rules.hexes or "riding" in a.notes or "riding" in b.notes:
        return length(offset(a_at, span(ctx, a), b_at, span(ctx, b)), ctx.rules.hexes)
    # The same on squares, spelled out: no rule is asked more often.
    x, y = b_at[0] - a_at[0], b_at[1] - a_at[1]
    x = x - a.span if x > 0 else -x - b.span
    y = y - a.span if y > 0 else -y - b.span
    cells = (x if x > y else y) + 1
    return cells if cells > 0 else 0


def distance(ctx: RuleContext, a: Creature, b: Creature) -> int | None:
    cells = gap(ctx, a, b)
    return None if cells is None else cells * ctx.rules.cell


def within(ctx: RuleContext, a: Creature, b: Creature, reach: int) -> bool:
    """Without positions the referee's word is taken."""
    apart = distance(ctx, a, b)
    return apart is None or apart <= reach


def steps(start: Cell, end: Cell, hexes: bool) -> Iterator[Cell]:
    """Diagonally first, then straight."""
    x, y = start
    while (x, y) != end:
        dx, dy = sign(end[0] - x), sign(end[1] - y)
        if hexes and dx == dy:
            dy = 0
        x, y = x + dx, y + dy
        yield x, y


def enemies(ctx: RuleContext, creature: Creature) -> list[Creature]:
    """The living of other sides, in the order added."""
    side = creature.side
    return [c for c in ctx.state.creatures.values() if c.side != side and c.state != "dead"]


def must_adjoin(ctx: RuleContext, actor: Creature, other: Creature) -> None:
    if not within(ctx, actor, other, ctx.rules.cell):
        ctx.refuse(f"{other.name} is not next to {actor.name}.", "Move closer.")


def in_force(cover: tuple[str, ...]) -> tuple[str, ...]:
    """`none` clears whatever was named before it."""
    while "none" in cover:
        cover = cover[cover.index("none") + 1 :]
    return cover
