"""An ability's choices, with what they have in common told once."""

import re
from collections.abc import Mapping
from itertools import takewhile

from ....core.text.phrasing import listed

_PIECES = re.compile(r"(?<=[;:] )|(?<=or else )|(?<=or else, )")
_WORTH_SHARING = 20
_CHOSEN = "\0"


def by_choice(texts: Mapping[str, str]) -> list[str]:
    """From what each choice does."""
    groups = _alike(texts)
    if len(groups) == 1:
        (text,) = groups
        if len(texts) == 2 and "what is chosen" in text:
            return [text.replace("what is chosen", f"{listed(texts, 'or')}, as chosen")]
        return [text, f"choose {listed(texts, 'or', 99)}"]
    pieces = [_PIECES.split(text + "; ")[:-1] for text in groups]
    head = _shared(pieces)
    tail = _shared([own[len(head) :][::-1] for own in pieces])[::-1]
    told = [f"{''.join(head)}what is chosen"] * bool(head)
    for own, choices in zip(pieces, groups.values(), strict=True):
        text = "".join(own[len(head) : len(own) - len(tail)]).rstrip(";: ")
        told.append(f"as {listed(choices, 'or', 99)}: {text or 'nothing more'}")
    return told + [f"in each case, {''.join(tail).rstrip('; ')}"] * bool(tail)


def _shared(pieces: list[list[str]]) -> list[str]:
    """Those that all start with. Each keeps one of its own, and brackets stay whole."""
    same = takewhile(lambda column: len(set(column)) == 1, zip(*pieces, strict=False))
    shared = [column[0] for column in same][: max(min(map(len, pieces)) - 1, 0)]
    while (text := "".join(shared)).count("(") != text.count(")"):
        shared.pop()
    return shared if len(text) >= _WORTH_SHARING else []


def _alike(texts: Mapping[str, str]) -> dict[str, list[str]]:
    """By text, the choices that differ in nothing, or only in their own name."""
    same: dict[str, list[str]] = {}
    for choice, text in texts.items():
        same.setdefault(text, []).append(choice)
    patterns: dict[str, list[str]] = {}
    for text, choices in same.items():
        own = re.compile(rf"(?<![\w-]){re.escape(choices[0])}(?![\w-])(?! save\b)", re.IGNORECASE)
        patterns.setdefault(own.sub(_CHOSEN, text), []).append(text)
    return {
        in_general(pattern, _CHOSEN) if len(own) > 1 else own[0]: [c for t in own for c in same[t]]
        for pattern, own in patterns.items()
    }


def in_general(text: str, chosen: str) -> str:
    """With words for whatever is chosen, wherever `chosen` stands."""
    text = re.sub(
        rf"{re.escape(chosen)} (saves and checks|\w+s|damage)\b", r"\1 of the chosen kind", text
    )
    return text.replace(f"is {chosen}", "is of the chosen kind").replace(chosen, "what is chosen")
