"""The dice test: its rows, its p and how often it is wrong."""

import random
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from fightlog.projections.auditing.chances import chi_square_tail, face_tail, sum_tail
from fightlog.projections.auditing.fairness import dice_rows


def rows_of(*tallies):
    return dice_rows(sum(tallies, Counter()))


def rolled(counts, roller="Mira", source="engine"):
    """A tally from the count of each face in turn."""
    return Counter({(roller, source, len(counts), face): n for face, n in enumerate(counts, 1)})


def labels(rows):
    return [(row.roller, row.source) for row in rows]


def test_no_dice_give_no_rows():
    assert rows_of() == ()


def test_a_row_has_count_mean_and_histogram():
    row = rows_of(rolled([1, 0, 2, 1]))[0]
    assert (row.sides, row.count, row.mean, row.histogram) == (4, 4, 2.75, (1, 0, 2, 1))


def test_sizes_come_smallest_first():
    assert [row.sides for row in rows_of(rolled([1] * 20), rolled([1] * 6))] == [6, 6, 20, 20]


def test_one_source_gives_one_row_for_everyone_and_one_each():
    rows = rows_of(rolled([1, 2], "Osk"), rolled([1, 2], "mira"))
    assert labels(rows) == [(None, None), ("mira", "engine"), ("Osk", "engine")]


def test_engine_and_entered_dice_are_shown_together_and_apart():
    rows = rows_of(rolled([1, 0]), rolled([2, 0], source="entered"), rolled([4, 0], "Osk"))
    assert [(row.roller, row.source, row.count) for row in rows] == [
        (None, None, 7),
        (None, "engine", 5),
        (None, "entered", 2),
        ("Mira", None, 3),
        ("Mira", "engine", 1),
        ("Mira", "entered", 2),
        ("Osk", "engine", 4),
    ]


@pytest.mark.parametrize(("last", "verdict"), [(4, "too few"), (5, "fair")])
def test_a_verdict_needs_five_rolls_a_face(last, verdict):
    assert rows_of(rolled([5, 5, 5, last]))[0].verdict == verdict


def test_too_few_still_gives_chi_square_and_p():
    row = rows_of(rolled([0, 0, 0, 4]))[0]
    assert (row.verdict, row.chi2) == ("too few", 12)
    assert row.p < 0.01


@pytest.mark.parametrize(
    ("counts", "verdict", "reason"),
    [
        ([0] * 19 + [12], "biased", "12 of 12 are 20s"),
        ([0] * 15 + [8] * 5, "biased", "mean 18.0 over 40"),
        ([8] * 5 + [0] * 15, "biased", "mean 3.0 over 40"),
        ([12] + [1] * 18 + [10], "biased", "12 of 40 are 1s"),
        ([0] * 19 + [3], "too few", ""),
        ([1] * 11 + [2] * 9, "too few", ""),
        ([1, 2] * 10, "fair", ""),
    ],
)
def test_a_fights_worth_of_d20s_is_judged(counts, verdict, reason):
    row = rows_of(rolled(counts))[0]
    assert (row.verdict, row.reason) == (verdict, reason)


@pytest.mark.parametrize(("count", "sides"), [(1, 20), (9, 20), (40, 6), (200, 4), (30, 100)])
def test_a_sums_chance_agrees_with_a_convolution(count, sides):
    chances = np.ones(1)
    for _ in range(count):
        chances = np.convolve(chances, np.full(sides, 1 / sides))
    below = np.cumsum(chances)
    for place in range(0, len(chances) // 2, 1 + len(chances) // 40):
        for total in (count + place, count * sides - place):
            assert sum_tail(count, sides, total) == pytest.approx(below[place], rel=1e-9, abs=0)


@pytest.mark.parametrize("sides", [2, 6, 20])
def test_past_200_dice_a_rare_sum_is_never_made_out_rarer(sides):
    chances = np.ones(1)
    for _ in range(201):
        chances = np.convolve(chances, np.full(sides, 1 / sides))
    below = np.cumsum(chances)
    for place in np.flatnonzero((below > 1e-9) & (below < 0.002)):
        assert 1 <= sum_tail(201, sides, 201 + int(place)) / below[place] < 3


@pytest.mark.parametrize(("count", "sides"), [(5, 20), (99, 20), (1000, 6), (10**6, 20), (50, 2)])
@pytest.mark.parametrize("spreads", [-6, -2, 0, 1, 3, 12])
def test_a_faces_chance_agrees_with_scipy(count, sides, spreads):
    fair = stats.binom(count, 1 / sides)
    times = min(max(round(fair.mean() + spreads * fair.std()), 0), count)
    expected = fair.sf(times - 1) if times * sides >= count else fair.cdf(times)
    assert face_tail(count, sides, times) == pytest.approx(expected, rel=1e-7, abs=0)


def test_a_d1_has_nothing_to_test():
    row = rows_of(rolled([50]))[0]
    assert (row.chi2, row.p, row.verdict) == (None, None, "fair")


@pytest.mark.parametrize(("sides", "bins"), [(100, 100), (101, 51), (10_000, 100)])
def test_a_big_die_has_at_most_100_bins(sides, bins):
    histogram = rows_of(rolled([1] * sides))[0].histogram
    assert (len(histogram), sum(histogram)) == (bins, sides)


def test_an_impossible_face_is_left_out():
    assert rows_of(rolled([1, 1]), Counter({("Mira", "engine", 2, 3): 1}))[0].count == 2


def test_chi_square_and_p_agree_with_scipy():
    counts = [9, 14, 0, 22, 11, 7]
    row = rows_of(rolled(counts))[0]
    assert (row.chi2, row.p) == pytest.approx(tuple(stats.chisquare(counts)), rel=1e-10, abs=0)


@pytest.mark.parametrize("freedom", [1, 2, 3, 5, 19, 99, 999, 9999])
@pytest.mark.parametrize("p", [1 - 1e-9, 0.9, 0.5, 0.4, 0.01, 1e-9, 1e-37, 1e-150, 1e-300])
def test_p_agrees_with_scipy_far_into_the_tail(freedom, p):
    chi2 = float(stats.chi2.isf(p, freedom))
    expected = stats.chi2.sf(chi2, freedom)
    assert chi_square_tail(chi2, freedom) == pytest.approx(expected, rel=1e-9, abs=0)


def test_p_runs_from_one_to_zero():
    assert [rows_of(rolled(counts))[0].p for counts in ([9, 9], [10**7, 0])] == [1, 0]


def test_a_loaded_die_is_pinned_on_its_roller():
    rows = rows_of(rolled([4] * 19 + [24]), rolled([5] * 20, "Osk"))
    assert [row.verdict for row in rows[1:]] == ["biased", "fair"]


def test_one_small_p_among_many_tests_is_chance():
    odd = rolled([546, 454])
    others = [rolled([500, 500], f"P{index}") for index in range(10)]
    assert rows_of(odd, *others)[1].verdict == "fair"


def test_rows_over_the_same_faces_are_one_test():
    assert [row.verdict for row in rows_of(rolled([546, 454]))] == ["biased", "biased"]


def test_rows_with_too_few_do_not_count_as_tests():
    others = [rolled([1] * 6, f"P{index}") for index in range(4)]
    assert rows_of(rolled([546, 454]), *others)[0].verdict == "biased"


@pytest.mark.parametrize(
    ("rollers", "sides", "count"), [(1, 2, 14), (6, 20, 9), (1, 20, 100), (8, 6, 30)]
)
def test_a_fair_table_is_called_biased_in_under_1_audit_of_100(rollers, sides, count):
    rng = random.Random(1)
    dice = [[(f"P{n}", "", sides, face + 1) for face in range(sides)] for n in range(rollers)]
    alarms = 0
    for _ in range(2000):
        tally = Counter(face for die in dice for face in rng.choices(die, k=count))
        alarms += any(row.verdict == "biased" for row in rows_of(tally))
    assert alarms <= 20
