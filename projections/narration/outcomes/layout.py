"""Sentences in rows: one for each turn, and one for each creature that an action befalls."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from msgspec import Struct

# So few sentences read well in one row.
_FEW = 4


class Sentence(Struct):
    """It may be `about` one creature, and tell of a `roll` or of a turn's or round's opening."""

    text: str
    about: str = ""
    role: Literal["", "roll", "turn", "round"] = ""


def rows_of(said: Sequence[Sentence], targets: Collection[str]) -> list[str]:
    if len(targets) > 1 and any(one.about for one in said):
        rows = _by_target(said, targets)
    else:
        rows = [*_in_order(said)] if len(said) > _FEW else [[*said]]
    return [" ".join(one.text for one in row) for row in rows if row]


def _by_target(said: Sequence[Sentence], targets: Collection[str]) -> list[list[Sentence]]:
    """Any opening, a row for each, and the rest."""
    opening: list[Sentence] = []
    own: dict[str, list[Sentence]] = {}
    rest: list[Sentence] = []
    for one in said:
        if one.about in targets:
            own.setdefault(one.about, []).append(one)
        else:
            (rest if own else opening).append(one)
    return [opening, *own.values(), rest]


def _in_order(said: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    """A turn starts a row, and so does a roll that concerns another than the last did."""
    row: list[Sentence] = []
    for one in said:
        rolled_for = {other.about for other in row if other.role == "roll"}
        opens = one.role in ("turn", "round") and row and row[-1].role != "round"
        if opens or (one.role == "roll" and rolled_for and one.about not in rolled_for):
            yield row
            row = []
        row.append(one)
    yield row
