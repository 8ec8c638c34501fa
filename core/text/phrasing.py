"""Lists, counts and quotations inside a sentence."""

from collections.abc import Iterable

_FOR_EVER = 1_000_000


def clipped(value: object) -> str:
    """Someone's input, short enough to quote in a message."""
    text = str(value)
    return text if len(text) <= 60 else text[:57] + "..."


def listed(words: Iterable[str], last: str = "and", most: int = 12) -> str:
    """`a, b and c`."""
    items = list(words)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def ordinal(level: int) -> str:
    return str(level) + {1: "st", 2: "nd", 3: "rd"}.get(level, "th")


def duration(rounds: int) -> str:
    """Of six seconds each, in the largest unit that they make exactly."""
    if rounds >= _FOR_EVER:
        return "until it is ended"
    for size, unit in ((14_400, "day"), (600, "hour"), (10, "minute")):
        if rounds and rounds % size == 0:
            return counted(rounds // size, unit)
    return counted(rounds, "round")
