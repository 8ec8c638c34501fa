"""Who stands, where, and who can be got at. The tactics never let two share a cell."""

from .....core.model.actions import Move
from .....core.model.state import Creature
from .....core.model.values import Cell
from .....core.rules.abilities.interpreter.modifiers import applying
from .....core.rules.common import grid
from .....core.rules.common.movement import movement_left
from .....core.rules.context import RuleContext

OUT_FOR_GOOD = "petrified"


def stands(creature: Creature) -> bool:
    """Whether it is in the fight still. A statue or an object is not."""
    if creature.state != "up" or OUT_FOR_GOOD in creature.conditions:
        return False
    return not (creature.benched and creature.sheet.values.get("object"))


def is_within_touch(ctx: RuleContext, me: Creature, other: Creature) -> bool:
    """Not if an effect has put it out of reach: banished, swallowed, or in another's body."""
    if "untouchable" not in other.hooks or other is me:
        return True
    return not applying(ctx, other, "untouchable", other=me.name)


def is_proof_against(ctx: RuleContext, creature: Creature, conditions: frozenset[str]) -> bool:
    """For now, as in a mindless rage. The estimates know only what it is always immune to."""
    return bool(conditions) and all(applying(ctx, creature, "immune", name) for name in conditions)


def approach(ctx: RuleContext, me: Creature, goal: Creature, reach: int, most: int) -> Cell | None:
    """A free cell within `reach` of the goal, or as near as `most` steps go; all in cells."""
    if not (me.at and goal.at):
        return None
    hexes, here = ctx.rules.hexes, me.at
    others = [
        (c.at, c.span)
        for c in ctx.state.creatures.values()
        if c.at and c.state != "dead" and c.at != here
    ]

    def free(cell: Cell) -> bool:
        x, y = cell
        for (a, b), span in others:
            if a - me.span < x < a + span and b - me.span < y < b + span:
                return False
        return True

    def gap(cell: Cell) -> int:
        return grid.gap(ctx, me, goal, cell) or 0

    path: list[Cell] = []
    for cell in grid.steps(here, goal.at, hexes):
        if len(path) == most:
            break
        path.append(cell)
        if gap(cell) <= reach:
            break
    if not path or free(path[-1]):
        return path[-1] if path else None
    (x, y), around = path[-1], range(-me.span - 1, me.span + 2)
    nearby = [(x + dx, y + dy) for dx in around for dy in around]
    ranked = [
        (max(gap(cell), reach), steps, cell)
        for cell in filter(free, nearby)
        if 0 < (steps := grid.length((cell[0] - here[0], cell[1] - here[1]), hexes)) <= most
    ]
    best = min(ranked, default=None)
    return best[2] if best and best[0] < gap(here) else None


def carrier(ctx: RuleContext, me: Creature) -> Creature:
    """Its mount, or itself."""
    return ctx.state.creatures.get(str(me.notes.get("riding")), me) if me.notes else me


def walk(ctx: RuleContext, me: Creature, goal: Creature, reach: int) -> Move | None:
    mover = carrier(ctx, me)
    cell = approach(ctx, mover, goal, reach, movement_left(ctx, mover) // ctx.rules.cell)
    return Move(mover.name, (cell,)) if cell else None
