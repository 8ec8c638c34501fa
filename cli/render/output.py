"""Writing to the terminal. Whatever came from a user is printed as text, never obeyed."""

import os
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

import click
import msgspec

from ...core.errors import Refusal
from ...core.text.escaping import printable, printable_json


class Styled(str):
    """Text that is safe to print as it is."""


def coloured(stream: TextIO | None = None) -> bool:
    stream = stream or sys.stdout
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb" and stream.isatty()


def styled(text: str, stream: TextIO | None = None, **style: Any) -> Styled:
    text = printable(text)
    return Styled(click.style(text, **style) if text and style and coloured(stream) else text)


def joined(*pieces: str) -> Styled:
    return Styled("".join(p if isinstance(p, Styled) else printable(p) for p in pieces))


def say(*pieces: str, stream: TextIO | None = None) -> None:
    (stream or sys.stdout).write(joined(*pieces).rstrip(" ") + "\n")


def say_all(lines: Iterable[str]) -> None:
    for line in lines:
        say(line)


def say_json(value: Any) -> None:
    ascii_only = "utf" not in (sys.stdout.encoding or "").lower()
    try:
        text = msgspec.json.encode(value).decode()
    except UnicodeEncodeError:  # a file's name that is not UTF-8
        import json

        text = json.dumps(msgspec.to_builtins(value))
    sys.stdout.write(printable_json(text, ascii_only) + "\n")


def say_refusal(refusal: Refusal, as_json: bool) -> None:
    reason, hint = (
        text.encode(errors="backslashreplace").decode() for text in (refusal.reason, refusal.hint)
    )
    if as_json:
        from ...projections import shapes

        say_json(shapes.refusal(Refusal(reason, hint)))
    sys.stdout.flush()
    for word, colour, text in (("Error: ", "red", reason), ("Hint: ", "cyan", hint)):
        for line in wrapped(styled(word, sys.stderr, fg=colour, bold=True), text, sys.stderr):
            say(line, stream=sys.stderr)


def width(text: str) -> int:
    """Columns on a terminal."""
    plain = click.unstyle(text) if isinstance(text, Styled) else printable(text)
    if plain.isascii():
        return len(plain)
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in plain
    )


def columns(rows: Sequence[Sequence[str]], align: str = "", indent: str = "") -> list[Styled]:
    """Rows as aligned lines. `align` has `>` for each column that is set to the right."""
    count = max(map(len, rows), default=0)
    widths = [max((width(row[n]) for row in rows if n < len(row)), default=0) for n in range(count)]
    lines = []
    for row in rows:
        cells: list[str] = []
        for n, cell in enumerate(row):
            if widths[n]:
                gap = " " * (widths[n] - width(cell))
                cells += (gap, cell, "  ") if align[n : n + 1] == ">" else (cell, gap, "  ")
        lines.append(Styled(joined(indent, *cells).rstrip(" ")))
    return lines


def table(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    """Columns, the first set to the right. A row too long for a terminal is wrapped instead."""
    import shutil

    room = shutil.get_terminal_size().columns - 1 if sys.stdout.isatty() else sys.maxsize
    kept = [*rows]
    while max(map(width, lines := columns(kept, ">", indent)), default=0) > room:
        longest = max(range(len(kept)), key=lambda place: sum(map(width, kept[place][1:])))
        kept[longest] = kept[longest][:1]
    told: list[str] = []
    for line, short, row in zip(lines, kept, rows, strict=True):
        lead = indent + " " * (max(width(one[0]) for one in rows) - width(row[0]))
        rest = "  ".join(click.unstyle(cell) for cell in row[1:] if cell)
        told += [line] if short is row else wrapped(joined(lead, row[0], "  "), rest)
    return told


def wrapped(prefix: str, text: str, stream: TextIO | None = None) -> list[str]:
    """On a terminal, long text breaks between words and stays clear of the prefix."""
    text = printable(text)
    if not (stream or sys.stdout).isatty():
        return [joined(prefix, text)]
    import shutil
    import textwrap

    room = max(shutil.get_terminal_size().columns - 1 - width(prefix), 20)
    first, *rest = textwrap.wrap(text, room, break_on_hyphens=False) or [""]
    return [joined(prefix, first), *(joined(" " * width(prefix), line) for line in rest)]


def described(head: str, text: str, dim: bool = False) -> list[str]:
    """A heading in bold with its text run in. Later lines are indented a little, not past it."""
    indent = " " * (len(head) - len(head.lstrip()) + 2)
    first, *rest = wrapped(indent, head.strip() + " " + text)
    opening = first.lstrip().removeprefix(printable(head.strip()))
    lead = styled(head.rstrip(), dim=True) if dim else styled(head.rstrip(), bold=True)
    return [joined(lead, opening), *rest]
