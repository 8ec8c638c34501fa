"""Going through a long text without holding all of its lines."""

import re
from collections.abc import Iterator

from .counter import RollCounter

_LINE = re.compile(r"^.*$", re.MULTILINE)


def numbered_lines(text: str, counter: RollCounter) -> Iterator[tuple[str, str]]:
    """Each line that is not empty, stripped, after its place."""
    for number, found in enumerate(_LINE.finditer(text), 1):
        if line := found[0].strip():
            counter.advance(found.start(), len(text))
            yield f"Line {number}", line
