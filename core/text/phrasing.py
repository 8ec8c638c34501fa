"""Lists, counts and quotations inside a sentence."""

from collections.abc import Iterable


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
