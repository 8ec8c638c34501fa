"""What the readers find: faces counted by roller, and totals set against their faces."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from msgspec import Struct

from ....core import limits
from ....core.text.escaping import printable
from ....core.text.matching import name_key
from ....core.text.phrasing import clipped, counted, listed
from ..fairness import FaceCounts
from .arithmetic import Unreadable

Progress = Callable[[int, int], None]

NOBODY = "unknown"
FORMATS = (
    "Give a fightlog export, a Foundry VTT world or chat export, a Roll20 chat archive, Fantasy"
    " Grounds' chatlog.html, Avrae's messages, or a CSV with the columns roller,die,face."
)
_REPORTS = 200


class RollLog(Struct, frozen=True):
    """Another tool's log. `checked` counts the totals recomputed, the `wrong` ones among them.

    `notes` are sentences on what was left out. `lacks_faces` says that so many faces are missing
    that the choice of which to write down could make fair dice look biased.
    """

    kind: str
    tally: FaceCounts
    checked: int
    unchecked: int
    wrong: tuple[str, ...]
    notes: tuple[str, ...] = ()
    lacks_faces: bool = False


class Gap(Enum):
    """Why dice are missing from the test of fairness."""

    SUM_ONLY = "shown only as a sum"
    UNPARTNERED = "shown without the dice that were dropped"
    HIDDEN = "whose dice cannot be seen"
    CHANGED = "of dice that show no plain face"
    UNRECORDED = "whose cell holds no face"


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
        self._gaps: Counter[Gap] = Counter()
        self._notes: dict[str, None] = {}
        self._shown: set[str] = set()

    def roller(self, name: object) -> str:
        """The name as first spelled, so that `mira` and `Mira` are one roller."""
        words = " ".join(name[: limits.NOTE].split()) if isinstance(name, str) else ""
        words = unicodedata.normalize("NFKC", words)
        key = name_key(words).rstrip(".")
        if key not in self._spellings:
            shown = printable(words[: limits.NAME]) or NOBODY
            if len(words) > limits.NAME and shown in self._shown:  # alike only once shortened
                shown += f" ({len(self._shown)})"
            self._spellings[key] = shown
            self._shown.add(shown)
        return self._spellings[key]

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

    def skip(self, gap: Gap | None = None, times: int = 1) -> None:
        """Record rolls as not checked, and with `gap` their dice as not tested."""
        self._unchecked += times
        if gap:
            self.leave_out(gap, times)

    def leave_out(self, gap: Gap, times: int = 1) -> None:
        self._gaps[gap] += times

    def note(self, sentence: str) -> None:
        self._notes[sentence] = None

    def advance(self, done: int, size: int) -> None:
        self._size = size
        if self._progress and done >= self._next_report:
            self._next_report = done + size // _REPORTS
            self._progress(done, size)

    def closed(self, kind: str) -> RollLog:
        if self._progress:
            self._progress(self._size, self._size)
        gaps = [f"{counted(self._gaps[gap], 'roll')} {gap.value}" for gap in Gap if self._gaps[gap]]
        if gaps:
            self.note(f"The test of the dice leaves out {listed(gaps)}.")
        # The other gaps do not depend on what was rolled. Chance alone moves a count by about its
        # square root, so that many faces, chosen by a person, can tip the test.
        lacks_faces = self._gaps[Gap.UNRECORDED] ** 2 >= max(self._tally.total(), 1)
        wrong, notes = tuple(self._wrong), tuple(self._notes)
        return RollLog(kind, self._tally, self._checked, self._unchecked, wrong, notes, lacks_faces)
