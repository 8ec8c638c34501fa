"""Splitting a line as a shell would, and as a word processor may have left it."""

import re
import sys

from ..errors import Misuse

_PLAIN_LINE = re.compile(r"[\w\t ,./:=+*()%!<>@\[\]-]*", re.ASCII)
# These two are compiled on first use, since a shell has split its command already.
_PIECE = r"""(?x)
    (?P<space>\s+)
    | \$'(?P<escaped>(?:[^'\\]|\\.)*)'
    | '(?P<single>[^']*)'
    | "(?P<double>(?:[^"\\]|\\.)*)"
    | [“”„](?P<curly>[^“”"]*)[“”"]
    | (?<!\w)[‘’](?P<curly_single>.*?)[’'](?!\w)
    | \\(?P<literal>.)
    | (?P<bare>[^\s'"“”„‘’\\$]+|[$’\\])"""
_ESCAPE = r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|.)"
_IN_A_PATH = {False: r"[\w.]", True: r"""[^\s'"]"""}
_NAMED_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "e": "\x1b"}


def split(line: str) -> list[str]:
    """A `#` that starts a word starts a comment.

    A backslash before a letter, a digit or a dot is part of a path. On Windows it is so before
    anything but a space or a quotation mark.
    """
    if _PLAIN_LINE.fullmatch(line):
        return line.split()
    words: list[str] = []
    pieces, place, in_word = re.compile(_PIECE), 0, False
    while place < len(line) and (in_word or line[place] != "#"):
        piece = pieces.match(line, place)
        if piece is None:
            raise Misuse(
                f"The quotation mark at character {place + 1} is never closed.",
                "Close it; text with an apostrophe in it goes in double quotes.",
            )
        place, kind = piece.end(), str(piece.lastgroup)
        text = piece[kind]
        if kind == "space":
            in_word = False
            continue
        if kind == "escaped":
            text = re.sub(_ESCAPE, _unescape, text)
        elif kind == "double":
            text = re.sub(r'\\(["\\$`])', r"\1", text)
        elif kind == "literal" and re.match(_IN_A_PATH[sys.platform == "win32"], text):
            text = piece[0]
        elif kind == "bare" and not in_word:
            text = _straighten_dash(text)
        if in_word:
            words[-1] += text
        else:
            words.append(text)
        in_word = True
    return words


def _unescape(found: re.Match[str]) -> str:
    code = found[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _NAMED_ESCAPES.get(code, code)


def _straighten_dash(word: str) -> str:
    """A word processor turns `--cover`, and `-d` too, into a long dash."""
    if len(word) < 2 or word[0] not in "–—":
        return word
    if word[1] == "-":
        return "-" + word[1:]
    return ("--" if len(word) > 2 and word[1].isalpha() else "-") + word[1:]
