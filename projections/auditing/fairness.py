"""Whether dice look fair: Pearson's chi-square test for each die size, roller and source."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, structs

FaceCounts = Counter[tuple[str, str, int, int]]
"""How often each (roller, source, sides, face) came up."""

Verdict = Literal["fair", "biased", "too few"]

FEWEST_PER_FACE = 5
MOST_BINS = 100
# Half of the promised 1 audit in 100; the other half is margin.
_FALSE_ALARMS = 0.005

_Faces = dict[int, int]
_Hand = tuple[str, str]  # a roller and a source


class DiceRow(Struct, frozen=True):
    """One die size as rolled by one roller (None: everyone) from one source (None: all)."""

    roller: str | None
    sides: int
    count: int
    chi2: float | None
    p: float | None
    verdict: Verdict
    source: str | None
    mean: float
    histogram: tuple[int, ...]


def dice_rows(tally: FaceCounts) -> tuple[DiceRow, ...]:
    """For each die size, smallest first: everyone's rows, then each roller's.

    A face that its die does not have is left out: it speaks of the record, not of the die.
    """
    by_size: defaultdict[int, defaultdict[_Hand, _Faces]] = defaultdict(lambda: defaultdict(dict))
    for (roller, source, sides, face), times in tally.items():
        if times > 0 and 1 <= face <= sides:
            by_size[sides][roller, source][face] = times

    rows: list[DiceRow] = []
    # Rows over the very same faces, such as everyone's and a lone roller's, are one test.
    tests: set[tuple[int, frozenset[_Hand]]] = set()
    for sides, faces_of in sorted(by_size.items()):
        for who, origin, hands in _groups(list(faces_of)):
            faces: Counter[int] = Counter()
            for hand in hands:
                faces.update(faces_of[hand])
            rows.append(row := _row(who, origin, sides, faces))
            if row.verdict == "fair" and sides > 1:
                tests.add((sides, frozenset(hands)))
    return tuple(_judged(row, len(tests)) for row in rows)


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


def _row(roller: str | None, source: str | None, sides: int, faces: _Faces) -> DiceRow:
    count = sum(faces.values())
    chi2 = p = None
    if sides > 1:
        chi2 = (sides * sum(times * times for times in faces.values()) - count * count) / count
        p = chi_square_tail(chi2, sides - 1)
    width = math.ceil(sides / MOST_BINS)
    histogram = [0] * math.ceil(sides / width)
    for face, times in faces.items():
        histogram[(face - 1) // width] += times
    verdict: Verdict = "too few" if count < FEWEST_PER_FACE * sides else "fair"
    mean = sum(face * times for face, times in faces.items()) / count
    return DiceRow(roller, sides, count, chi2, p, verdict, source, mean, tuple(histogram))


def _judged(row: DiceRow, tests: int) -> DiceRow:
    if row.verdict == "fair" and row.p is not None and row.p < _bar(tests, row.count / row.sides):
        return structs.replace(row, verdict="biased")
    return row


def _bar(tests: int, per_face: float) -> float:
    """The p under which dice are biased.

    Each test gets an equal share of the false alarms (Bonferroni). With few rolls a face, fair dice
    reach a small p more often than p says, and the more so the smaller it is. The exponent makes
    up for that, and fades as the rolls add up.
    """
    return math.pow(_FALSE_ALARMS / tests, 1 + 1.25 / per_face)


def chi_square_tail(chi2: float, freedom: int) -> float:
    """The chance of this chi-square or more. With whole degrees of freedom it is a finite sum."""
    if chi2 <= 0:
        return 1.0
    x, odd = chi2 / 2, freedom % 2
    powers = (k + odd / 2 for k in range(freedom // 2))
    terms = (math.exp(a * math.log(x) - x - math.lgamma(a + 1)) for a in powers)
    return min(1.0, odd * math.erfc(math.sqrt(x)) + math.fsum(terms))
