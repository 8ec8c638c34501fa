"""The grid, drawn in characters."""

from collections.abc import Iterator

from ..projections.standing import Combatant, Status
from .output import joined, styled, wrapped

# A longer run of empty rows or columns is drawn as one gap.
_MARGIN = 2


def map_lines(status: Status) -> Iterator[str]:
    placed = [c for c in status.combatants if c.at is not None]
    if not placed:
        yield "Nobody has a position; give one with `set NAME --at X,Y`."
        return
    marks = _marks(placed)
    cells: dict[tuple[int, int], Combatant] = {}
    # Where creatures share a cell, the living and the small are on top.
    for c in sorted(placed, key=lambda c: (c.state != "dead", -c.span)):
        left, top = c.at or (0, 0)
        cells |= {(left + dx, top + dy): c for dx in range(c.span) for dy in range(c.span)}
    xs, ys = (_axis({cell[n] for cell in cells}) for n in (0, 1))
    wide = max(len(text) for text in (*marks.values(), *map(str, filter(None, xs)), "..")) + 1
    side = max(len(str(y)) for y in ys if y is not None)
    hexes = "hex" in status.options
    yield styled(" " * side + "".join(f"{'~' if x is None else x:>{wide}}" for x in xs), dim=True)
    for row, y in enumerate(ys):
        pieces: list[str] = [styled(f"{'~' if y is None else y:>{side}}", dim=True)]
        pieces.append(" " * (row * wide // 2 if hexes else 0))
        for x in xs:
            found = None if x is None or y is None else cells.get((x, y))
            if found is None:
                pieces.append(styled(f"{'' if x is None or y is None else '.':>{wide}}", dim=True))
            else:
                mark = "x" if found.state == "dead" else marks[found.name]
                colour = "cyan" if found.pc or found.side == "party" else "red"
                pieces.append(styled(f"{mark:>{wide}}", fg=colour, bold=found.name == status.turn))
        yield joined(*pieces)
    legend = [f"{marks[c.name]}={c.name}" for c in placed if c.state != "dead"]
    yield from wrapped("", "  ".join(legend + ["x=dead"] * (len(legend) < len(placed))))


def _axis(used: set[int]) -> list[int | None]:
    """The coordinates to draw; None stands for a run that is left out."""
    ordered = sorted(used)
    shown: list[int | None] = [ordered[0] - 1]
    for before, here in zip([ordered[0] - 1, *ordered], ordered, strict=False):
        if here - before > 4 * _MARGIN:
            shown += [
                *range(before + 1, before + _MARGIN),
                None,
                *range(here - _MARGIN + 1, here + 1),
            ]
        else:
            shown += range(before + 1, here + 1)
    return [*shown, ordered[-1] + 1]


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
