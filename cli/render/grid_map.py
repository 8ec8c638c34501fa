"""The grid, drawn in characters."""

import shutil
import sys
from collections.abc import Iterable, Iterator

from ...core.model.values import Cell
from ...core.text.phrasing import listed
from ...projections.tracking.status import Combatant, Status
from .output import Styled, joined, styled, width, wrapped

# A longer step between occupied rows or columns is drawn as one gap; the shorter ones are for
# a terminal that would otherwise be too narrow.
_LONGEST_STEPS = (8, 4, 2)
Axis = list[int | None]


def map_lines(status: Status) -> Iterator[str]:
    placed = [c for c in status.combatants if c.at is not None]
    if not placed:
        yield "Nobody has a position; give one with `set NAME --at X,Y`."
        return
    marks, cells = _marks(placed), _cells(placed)
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for step in _LONGEST_STEPS:
        grid = list(_grid(status, cells, marks, step))
        if max(map(width, grid)) < room:
            break
    yield from grid
    legend = [f"{marks[c.name]}={c.name}" for c in placed if c.state != "dead"]
    legend += ["x=dead"] * any(here[0].state == "dead" for here in cells.values())
    yield from _flowed(legend, room)
    shared: dict[tuple[str, ...], Cell] = {}
    for cell, here in sorted(cells.items()):
        if len(here) > 1:
            shared.setdefault(tuple(c.name for c in here), cell)
    for names, (x, y) in shared.items():
        yield from wrapped("+ ", f"{listed(names)} share {x},{y}.")


def _cells(placed: list[Combatant]) -> dict[Cell, list[Combatant]]:
    """Who is in each cell, the smallest first. A body shows only where nobody stands."""
    cells: dict[Cell, list[Combatant]] = {}
    for c in sorted(placed, key=lambda c: (c.state == "dead", c.span)):
        left, top = c.at or (0, 0)
        for cell in ((left + dx, top + dy) for dx in range(c.span) for dy in range(c.span)):
            if c.state != "dead" or cell not in cells:
                cells.setdefault(cell, []).append(c)
    return cells


def _grid(
    status: Status, cells: dict[Cell, list[Combatant]], marks: dict[str, str], step: int
) -> Iterator[Styled]:
    xs, ys = (_axis({cell[n] for cell in cells}, step) for n in (0, 1))
    drawn = {cell: _mark(here, marks) for cell, here in cells.items()}
    hexes = "hex" in status.options
    wide = max(len(text) for text in (*drawn.values(), *map(str, filter(None, xs)), "..")) + 1
    # Each row of hexes lies half a cell to the right of the one above.
    wide += wide % 2 * hexes
    side = max(len(str(y)) for y in ys if y is not None)
    yield styled(" " * side + "".join(f"{'~' if x is None else x:>{wide}}" for x in xs), dim=True)
    for row, y in enumerate(ys):
        pieces: list[str] = [styled(f"{'~' if y is None else y:>{side}}", dim=True)]
        pieces.append(" " * (row * wide // 2 if hexes else 0))
        for x in xs:
            if x is None or y is None or (x, y) not in cells:
                pieces.append(styled(f"{'' if x is None or y is None else '.':>{wide}}", dim=True))
            else:
                top = cells[x, y][0]
                colour = "cyan" if top.pc or top.side == "party" else "red"
                text = f"{drawn[x, y]:>{wide}}"
                pieces.append(styled(text, fg=colour, bold=top.name == status.turn))
        yield joined(*pieces)


def _mark(here: list[Combatant], marks: dict[str, str]) -> str:
    return "x" if here[0].state == "dead" else marks[here[0].name] + "+" * (len(here) > 1)


def _axis(used: set[int], step: int) -> Axis:
    """The coordinates to draw; None stands for a run that is left out."""
    ordered = sorted(used)
    shown: Axis = [ordered[0] - 1]
    for before, here in zip([ordered[0] - 1, *ordered], ordered, strict=False):
        if here - before <= step:
            shown += range(before + 1, here + 1)
        elif step > _LONGEST_STEPS[-1]:
            shown += [before + 1, None, here - 1, here]
        else:
            shown += [None, here]
    return [*shown, ordered[-1] + 1]


def _flowed(entries: Iterable[str], room: int) -> list[str]:
    """Lines that break between entries, never inside one."""
    lines: list[str] = []
    for entry in entries:
        if lines and width(lines[-1]) + 2 + width(entry) < room:
            lines[-1] += f"  {entry}"
        else:
            lines.append(entry)
    return lines


def _marks(creatures: list[Combatant]) -> dict[str, str]:
    """`G2` for Goblin2 and `Mi` for Mira, unless that is taken."""
    marks: dict[str, str] = {}
    taken = {"x"}
    for place, c in enumerate(creatures, 1):
        letters = "".join(ch for ch in c.name if ch.isalpha() and ord(ch) < 0x530) or "C"
        number = c.name[len(c.name.rstrip("0123456789")) :][-3:]
        initial = letters[0].upper()
        choices = (
            [initial + number] if number else [initial + ch for ch in letters[1:]] or [initial]
        )
        marks[c.name] = next((mark for mark in choices if mark not in taken), str(place))
        taken.add(marks[c.name])
    return marks
