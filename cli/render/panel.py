"""The tracker, cut to fit a given number of rows and columns."""

from collections.abc import Iterator, Sequence

from ...core.text.escaping import printable
from ...core.text.phrasing import counted, listed
from ...projections.tracking.status import Combatant, Status, remarks
from .output import Styled, columns, joined, styled, width
from .tracker import bar, figure, headline_text, resources, row, seats

Seat = tuple[Combatant, bool]
# The least that a column of creatures needs.
_COLUMN = 38
_LONGEST_NAME = 22


def cut(text: str, room: int) -> str:
    text = printable(text)
    if width(text) <= room:
        return text
    text = text[: max(room, 0)]
    while text and width(text) > room - 2:
        text = text[:-1]
    return text + ".." * (room > 1)


def panel_lines(status: Status, rows: int, room: int, fixes: bool = True) -> list[Styled]:
    """A crowd goes into columns. Then the dead give way, then those who act last from now."""
    notices = [styled(cut(text, room), fg=colour) for text, colour in _notices(status, fixes)]
    free = max(rows - 1 - len(notices), 1)
    everyone = seats(status)
    living = [seat for seat in everyone if seat[0].state != "dead" or seat[1]]
    across = max(room // _COLUMN, 1)
    if len(everyone) <= free:
        body = _full(everyone, room)
    else:
        shown = living
        if len(living) > (free - (living != everyone)) * across:
            now = next((place for place, seat in enumerate(living) if seat[1]), 0)
            shown = (living[now:] + living[:now])[: max(free - 1, 1) * across]
        tall = max(free - (len(shown) < len(everyone)), 1)
        body = _full(shown, room) if len(shown) <= tall else _packed(shown, tall, room)
        if len(shown) < len(everyone) and free > 1:
            left_out = {"more": len(living) - len(shown), "dead": len(everyone) - len(living)}
            text = listed(f"{count} {what}" for what, count in left_out.items() if count)
            hint = "; `status` lists everyone" * fixes
            body.append(styled(cut(f"  and {text}{hint}", room), dim=True))
    title = cut(f"-- {headline_text(status)} ", room)
    # No longer than it need be: a terminal that is narrowed would break it and leave a piece.
    wide = min(max([width(title) + 3, *map(width, body)]), room)
    rule = styled("-" * (wide - width(title)), dim=True)
    return [joined(styled(title, bold=True), rule), *body, *notices][: max(rows, 1)]


def _notices(status: Status, fixes: bool) -> Iterator[tuple[str, str]]:
    if status.waiting:
        yield f"{listed(status.waiting, most=4)} may react{': `react` or `pass`' * fixes}.", "cyan"
    if status.conflicts:
        first, count = status.conflicts[0], len(status.conflicts)
        which = "Conflict" if count == 1 else f"{counted(count, 'conflict')}, the first"
        yield f"{which} on {first.action}: {first.reason}.", "yellow"
    if status.contests:
        contest, count = status.contests[0], len(status.contests)
        which = "Contest" if count == 1 else f"{counted(count, 'contest')}, the first"
        yield f"{which} of {contest.action}: {contest.text}", "yellow"
    if fixes and not status.round and not status.ended:
        if status.combatants:
            yield "`add` brings in more; `start` rolls initiative.", "cyan"
        else:
            yield (
                "`add --roster FILE`, `spawn goblin --count 4` or `add NAME --hp N`",
                "cyan",
            )


def _full(shown: Sequence[Seat], room: int) -> list[Styled]:
    longest = max(min(_LONGEST_NAME, room - 46), 8)
    rows = [row(c, acting, cut(c.name, longest)) for c, acting in shown]
    if any(width(line) > room for line in columns(rows, " >  >")):
        if any(c.slots or c.uses for c, _ in shown):
            for cells, (c, _) in zip(rows, shown, strict=True):
                cells[3] = bar(c, 5)
        return _with_remarks(rows, shown, " >  >", room, narrow=(7, 6, 5, 3))
    return columns(rows, " >  >")


def _packed(shown: Sequence[Seat], tall: int, room: int) -> list[Styled]:
    across = -(-len(shown) // tall)
    tall, each = -(-len(shown) // across), room // across
    lines = [Styled("")] * tall
    for column in range(across):
        part = shown[column * tall : (column + 1) * tall]
        rows = [
            [
                joined("> " if acting else "  ", styled(cut(c.name, each - 27), bold=acting)),
                joined(bar(c, 5), " ", figure(c)),
                "",
            ]
            for c, acting in part
        ]
        for n, line in enumerate(_with_remarks(rows, part, "", each - 1, narrow=(2,))):
            lines[n] = joined(lines[n], " " * (column * each - width(lines[n])), line)
    return lines


def _with_remarks(
    rows: list[list[str]], shown: Sequence[Seat], align: str, room: int, narrow: Sequence[int]
) -> list[Styled]:
    """Empty the `narrow` columns in turn until the rest fit; brief remarks get what is left."""
    for column in narrow:
        for cells in rows:
            cells[column] = ""
        used = max(map(width, columns(rows, align)), default=0)
        if used <= room - 8:
            break
    for cells, (c, _) in zip(rows, shown, strict=True):
        cells[-1] = _fitted(c, room - used - 2)
    return columns(rows, align)


def _fitted(c: Combatant, room: int) -> str:
    """Ever more briefly; then the pools go, last first."""
    for brief_remarks, brief_pools in ((False, False), (False, True), (True, False), (True, True)):
        told, pools = [*remarks(c, brief_remarks)], [*resources(c, brief_pools)]
        if width(text := ", ".join((*told, *pools))) <= room:
            return text
    while pools and width(text) > room and len(told + pools) > 1:
        pools.pop()
        text = ", ".join((*told, *pools)) + " .."
    return cut(text, room)
