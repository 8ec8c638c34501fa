"""Whether dice look fair, for each die size, roller and source.

Exact tests of the mean and of the top and bottom faces work on a handful of rolls. Pearson's
chi-square joins them once there are five rolls a face.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from msgspec import Struct, structs

from ...core.dice.die import Die
from .chances import chi_square_tail, face_tail, run_bound, sum_tail

FaceCounts = Counter[tuple[str, str, int, int]]
"""How often each (roller, source, sides, face) came up."""

Verdict = Literal["fair", "biased", "too few"]

FEWEST_PER_FACE = 5
# Dice can be shown biased from the first of these, but are not called fair before the second.
FEWEST_TESTED, FEWEST_FAIR = 5, 30
MOST_BINS = 100
# Shares of the promised 1 false alarm in 100 audits; the rest is margin.
_CHI_SQUARE_ALARMS, _EXACT_ALARMS = 0.005, 0.004

_Faces = dict[int, int]
_Hand = tuple[str, str]  # a roller and a source


class DiceRow(Struct, frozen=True):
    """One die size as rolled by one roller (None: everyone) from one source (None: all).

    `p` is chi-square's, and `tests` has that of each exact test. `reason` says why it is `biased`.
    """

    roller: str | None
    sides: int
    count: int
    chi2: float | None
    p: float | None
    verdict: Verdict
    source: str | None
    mean: float
    histogram: tuple[int, ...]
    tests: dict[str, float] = {}
    reason: str = ""


def rows_in_order(dice: Iterable[Die]) -> tuple[DiceRow, ...]:
    """Runs of 20s are tested too. Other dice come by the handful, and are often sorted."""
    tally: FaceCounts = Counter()
    running: Counter[_Hand] = Counter()
    longest: Counter[_Hand] = Counter()
    for die in dice:
        tally[die.who, die.source, die.sides, die.face] += 1
        if die.sides == 20:
            hand = die.who, die.source
            running[hand] = running[hand] + 1 if die.face == 20 else 0
            longest[hand] = max(longest[hand], running[hand])
    return dice_rows(tally, longest)


def dice_rows(tally: FaceCounts, runs: Mapping[_Hand, int] | None = None) -> tuple[DiceRow, ...]:
    """For each die size, smallest first: everyone's rows, then each roller's.

    A face that its die does not have is left out: it speaks of the record, not of the die.
    `runs` has the most 20s in a row, where the order is known.
    """
    by_size: defaultdict[int, defaultdict[_Hand, _Faces]] = defaultdict(lambda: defaultdict(dict))
    for (roller, source, sides, face), times in tally.items():
        if times > 0 and 1 <= face <= sides:
            by_size[sides][roller, source][face] = times

    rows: list[tuple[DiceRow, dict[str, str]]] = []
    # Rows over the very same faces, such as everyone's and a lone roller's, are tested once.
    distinct: dict[tuple[int, frozenset[_Hand]], DiceRow] = {}
    for sides, faces_of in sorted(by_size.items()):
        for who, origin, hands in _groups(list(faces_of)):
            faces: Counter[int] = Counter()
            for hand in hands:
                faces.update(faces_of[hand])
            run = runs[hands[0]] if runs and sides == 20 and len(hands) == 1 else None
            rows.append(_row(who, origin, sides, faces, run))
            distinct[sides, frozenset(hands)] = rows[-1][0]
    chi_squares = sum(map(has_chi_square, distinct.values()))
    exact = sum(len(row.tests) for row in distinct.values())
    return tuple(_judged(row, seen, chi_squares, exact) for row, seen in rows)


def has_chi_square(row: DiceRow) -> bool:
    """Whether there are rolls enough for its chi-square to count."""
    return row.p is not None and row.count >= FEWEST_PER_FACE * row.sides


def _groups(hands: list[_Hand]) -> Iterator[tuple[str | None, str | None, list[_Hand]]]:
    yield None, None, hands
    sources = sorted({source for _, source in hands})
    if len(sources) > 1:
        for source in sources:
            yield None, source, [hand for hand in hands if hand[1] == source]
    by_roller: defaultdict[str, list[_Hand]] = defaultdict(list)
    for hand in sorted(hands, key=lambda hand: (hand[0].casefold(), hand)):
        by_roller[hand[0]].append(hand)
    for roller, own in by_roller.items():
        if len(own) > 1:
            yield roller, None, own
        for hand in own:
            yield roller, hand[1], [hand]


def _row(
    roller: str | None, source: str | None, sides: int, faces: Counter[int], run: int | None
) -> tuple[DiceRow, dict[str, str]]:
    """The row, not yet judged, and what each exact test saw."""
    count, total = faces.total(), sum(face * times for face, times in faces.items())
    chi2 = p = None
    if sides > 1:
        chi2 = (sides * sum(times * times for times in faces.values()) - count * count) / count
        p = chi_square_tail(chi2, sides - 1)
    tests, seen = {}, {}
    if sides > 1 and count >= FEWEST_TESTED:
        tests["mean"] = min(1.0, 2 * sum_tail(count, sides, total))
        seen["mean"] = f"mean {total / count:.1f} over {count:,}"
        for name, face in (("top", sides), ("bottom", 1)):
            tests[name] = min(1.0, 2 * face_tail(count, sides, faces[face]))
            seen[name] = f"{faces[face]:,} of {count:,} are {face}s"
        if run is not None:
            tests["run"], seen["run"] = run_bound(count, sides, run), f"{run} 20s in a row"
    width = math.ceil(sides / MOST_BINS)
    histogram = [0] * math.ceil(sides / width)
    for face, times in faces.items():
        histogram[(face - 1) // width] += times
    verdict: Verdict = "fair" if count >= min(FEWEST_FAIR, FEWEST_PER_FACE * sides) else "too few"
    row = DiceRow(
        roller, sides, count, chi2, p, verdict, source, total / count, (*histogram,), tests
    )
    return row, seen


def _judged(row: DiceRow, seen: dict[str, str], chi_squares: int, exact: int) -> DiceRow:
    """Each test gets an equal part of its kind's false alarms (Bonferroni)."""
    if failed := [name for name, p in row.tests.items() if p < _EXACT_ALARMS / exact]:
        # Of two that are as telling, a count of faces is the plainer.
        name = min(failed, key=lambda name: row.tests[name] * (1 if name == "top" else 4))
        return structs.replace(row, verdict="biased", reason=seen[name])
    if has_chi_square(row) and (row.p or 0) < _bar(chi_squares, row.count / row.sides):
        return structs.replace(row, verdict="biased", reason=f"uneven over {row.count:,}")
    return row


def _bar(tests: int, per_face: float) -> float:
    """The chi-square p under which dice are biased.

    With few rolls a face, fair dice reach a small p more often than p says, and the more so the
    smaller it is. The exponent makes up for that, and fades as the rolls add up.
    """
    return math.pow(_CHI_SQUARE_ALARMS / tests, 1 + 1.25 / per_face)
