"""What the readers find: faces counted by roller, and totals set against their faces."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from ....core import limits
from ....core.text.escaping import printable
from ....core.text.matching import name_key
from ....core.text.phrasing import clipped
from ..fairness import FaceCounts
from .arithmetic import Unreadable

Progress = Callable[[int, int], None]

NOBODY = "unknown"
FORMATS = (
    "Give a fightlog export, Foundry VTT messages, a Roll20 chat archive"
    " or a CSV with the columns roller,die,face."
)
_REPORTS = 200


class RollLog(Struct, frozen=True):
    """Another tool's log. `checked` counts the totals recomputed, the `wrong` ones among them."""

    kind: str
    tally: FaceCounts
    checked: int
    unchecked: int
    wrong: tuple[str, ...]


class RollOrigin(NamedTuple):
    """Which roll a finding is about."""

    place: str
    roller: str
    formula: str


class Mismatch(Exception):
    """The record contradicts itself. The text ends a sentence about the roll."""


def compare(shown: float, computed: float, sure: bool = True) -> float:
    """The total, if it is right. Unless `sure` of the rule, a difference proves nothing."""
    if math.isclose(shown, computed, rel_tol=1e-12, abs_tol=1e-6):
        return computed
    may_be_rounded = computed != round(computed) and abs(shown - computed) < 1
    if may_be_rounded or not sure:
        raise Unreadable
    raise Mismatch(f"shows {shown:.12g}, but its faces give {computed:.12g}")


def require_face(sides: float, face: float) -> None:
    if sides >= 1 and not _is_face(sides, face):
        raise Mismatch(f"shows a face of {face:.12g}, which a d{sides:.12g} does not have")


def _is_face(sides: float, face: float) -> bool:
    return 1 <= face <= sides and face == int(face) and sides == int(sides)


class RollCounter:
    """A RollLog in the making."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress
        self._next_report = 0
        self._size = 0
        self._spellings: dict[str, str] = {}
        self._tally: FaceCounts = Counter()
        self._checked = 0
        self._unchecked = 0
        self._wrong: list[str] = []

    def roller(self, name: object) -> str:
        """The name as first spelled, so that `mira` and `Mira` are one roller."""
        words = " ".join(name[: limits.NAME].split()) if isinstance(name, str) else ""
        words = unicodedata.normalize("NFKC", words)
        return self._spellings.setdefault(name_key(words).rstrip("."), printable(words) or NOBODY)

    def count(self, roller: str, sides: float, face: float, times: int = 1) -> None:
        """Tally a face, unless no die within the limits could show it."""
        if sides <= limits.SIDES and _is_face(sides, face):
            self._tally[roller, "", int(sides), int(face)] += times

    def check(self, roll: RollOrigin, recompute: Callable[[], object]) -> None:
        """Record one roll as right, wrong (`Mismatch`) or not checked (`Unreadable`)."""
        try:
            recompute()
        except Unreadable:
            self._unchecked += 1
            return
        except Mismatch as mismatch:
            of = f" of {clipped(roll.formula)}" if roll.formula else ""
            self._wrong.append(printable(f"{roll.place}: {roll.roller}'s roll{of} {mismatch}."))
        self._checked += 1

    def advance(self, done: int, size: int) -> None:
        self._size = size
        if self._progress and done >= self._next_report:
            self._next_report = done + size // _REPORTS
            self._progress(done, size)

    def closed(self, kind: str) -> RollLog:
        if self._progress:
            self._progress(self._size, self._size)
        return RollLog(kind, self._tally, self._checked, self._unchecked, tuple(self._wrong))
