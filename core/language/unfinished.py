"""A line that is still being typed, and how to spell a word so that it can go into one."""

import re
from contextlib import suppress

from msgspec import Struct

from ..errors import Misuse
from ..text.escaping import printable
from .tokens import split

_WORD = re.compile(r"""(?:[^\s'"\\]|\\.?|"(?:[^"\\]|\\.?)*"?|'[^']*'?)+""")
_NEEDS_QUOTES = re.compile(r"""[\s'"“”„‘’\\$]|^[#–—]""")


class Unfinished(Struct, frozen=True):
    """The whole words, then the last one: what it says so far, its place and its open quote."""

    words: list[str]
    partial: str
    start: int
    quote: str


def unfinished(line: str) -> Unfinished | None:
    """None inside a comment, or where the line cannot be read."""
    found = list(_WORD.finditer(line))
    if any(word[0].startswith("#") for word in found):
        return None
    start = found[-1].start() if found and found[-1].end() == len(line) else len(line)
    for quote in ("", '"', "'"):
        with suppress(Misuse):
            partial = "".join(split(line[start:] + quote))
            return Unfinished(split(line[:start]), partial, start, quote)
    return None


def spelled(word: str, whole: bool = True) -> str:
    """As the prompt reads it, each item of a list quoted by itself. Only a whole word is closed."""
    *items, last = map(_quoted, word.split(","))
    return ",".join([*items, last if whole else last.removesuffix('"')])


def _quoted(text: str) -> str:
    if printable(text) != text:
        escaped = (c if printable(c) == c not in "'\\" else f"\\u{ord(c):04x}" for c in text)
        return f"$'{''.join(escaped)}'"
    if _NEEDS_QUOTES.search(text):
        return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'
    return text
