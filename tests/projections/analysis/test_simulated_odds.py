"""Duels whose odds can be worked out by hand."""

from functools import cache

import pytest

from fightlog.projections import simulate, simulate_ruling

RUNS = 800
# Any hit drops either. A hits on 10 or more, and B on 15 or more.
DUEL = """
    add A --hp 1 --ac 15 --side us {a}
    add B --hp 1 --ac 10 --side them {b}
    arm A sword --to-hit 0 --damage 1d6+1
    arm B sword --to-hit 0 --damage 1d6+1
"""
GRID = {"a": "--at 0,0", "b": "--at 1,0"}
NO_GRID = {"a": "", "b": ""}


def first_to_hit(first, second):
    """It hits now, or both miss and it all begins again."""
    return first / (1 - (1 - first) * (1 - second))


def played(fight, **options):
    return simulate(fight, runs=RUNS, jobs=1, **options)


def near(share):
    """Within three standard errors."""
    return pytest.approx(share, abs=3 * (share * (1 - share) / RUNS) ** 0.5)


@pytest.mark.parametrize("places", [GRID, NO_GRID], ids=["grid", "no grid"])
@pytest.mark.parametrize("rules", ["5e", "5e-house", "metric", "lite", "adnd1e"])
def test_the_first_to_hit_wins_in_every_system(staged, rules, places):
    duel = DUEL.format(**places)
    if rules == "adnd1e":
        # With one hit die, AC 9 takes a 10 and AC 4 a 15.
        duel = duel.replace("--ac 15", "--ac 4 --hd 1").replace("--ac 10", "--ac 9 --hd 1")
    found = played(staged(duel + "start --order B,A", rules=rules))
    assert found.wins["them"] == near(first_to_hit(0.3, 0.55))
    assert found.wins["us"] + found.wins["them"] == pytest.approx(1)


def test_rounds_drops_and_attacks_follow_from_the_chances_to_hit(staged):
    found = played(staged(DUEL.format(**NO_GRID) + "start --order A,B"))
    both_miss = 0.45 * 0.7
    assert found.rounds[1] == near(1 - both_miss)
    assert found.rounds[2] == near(both_miss * (1 - both_miss))
    a, b = found.combatants
    assert (a.drops, a.dies, a.hp) == (found.wins["them"], a.drops, found.wins["us"])
    assert a.attacks == pytest.approx(1 / (1 - both_miss), rel=0.06)
    # 1d6+1, with the die twice on one hit in eleven.
    assert a.damage == pytest.approx(b.drops * (4.5 + 3.5 / 11), rel=0.05)


def test_a_fight_that_has_not_started_rolls_initiative_in_each_run(staged):
    a_first = 210 / 400
    expected = a_first * first_to_hit(0.55, 0.3) + (1 - a_first) * (1 - first_to_hit(0.3, 0.55))
    assert played(staged(DUEL.format(**NO_GRID))).wins["us"] == near(expected)


def test_a_longer_duel_agrees_with_its_recurrence(staged):
    @cache
    def chance(a_needs, b_needs):
        """That A wins, with A to strike and so many hits needed by each."""
        if not (a_needs and b_needs):
            return float(not a_needs)
        struck = (
            1
            if a_needs == 1
            else 0.3 * chance(a_needs - 1, b_needs - 1) + 0.7 * chance(a_needs - 1, b_needs)
        )
        return (0.55 * struck + 0.45 * 0.3 * chance(a_needs, b_needs - 1)) / (1 - 0.45 * 0.7)

    duel = DUEL.format(**NO_GRID).replace("1d6+1", "5").replace("B --hp 1", "B --hp 20")
    fight = staged(duel.replace("A --hp 1", "A --hp 10") + "start --order A,B")
    assert played(fight).wins["us"] == near(chance(4, 2))


def test_a_spell_that_needs_a_failed_save_wins_as_often_as_the_save_fails(staged):
    fight = staged("""
        add A --hp 1 --ac 15 --side us --spells sacred-flame --spell-dc 13 --str 1
        add B --hp 1 --ac 30 --side them
        arm B sword --to-hit 0 --damage 1d6+1
        start --order A,B
    """)
    assert played(fight).wins["us"] == near(first_to_hit(0.6, 0.3))


def test_runs_that_outlast_the_rounds_are_undecided(staged):
    found = played(staged(DUEL.format(**NO_GRID) + "start --order A,B"), rounds=1)
    assert found.undecided == near(0.45 * 0.7)
    assert found.rounds == {1: 1}


def test_the_margin_holds_the_truth_about_nineteen_times_in_twenty(staged):
    fight = staged(DUEL.format(**NO_GRID) + "start --order B,A")
    tries = [simulate(fight, runs=50, seed=seed, jobs=1) for seed in range(80)]
    misses = [abs(one.wins["them"] - first_to_hit(0.3, 0.55)) / one.margin for one in tries]
    assert sum(miss > 1 for miss in misses) <= 8
    assert sum(miss > 0.5 for miss in misses) >= 16


@pytest.mark.parametrize("runs", [1, 3, 20])
def test_runs_that_all_agree_leave_room_for_what_could_well_have_given_them(staged, runs):
    found = simulate(staged("add A --pc --hp 99 --weapon mace\nadd B --hp 1 --str 1"), runs=runs)
    assert found.wins["party"] == 1
    assert (1 - found.margin) ** runs < (0.25 if runs == 1 else 0.1)


def test_a_ruling_changes_the_chance_by_what_it_should_and_paired_dice_narrow_the_margin(staged):
    fight = staged(DUEL.format(**NO_GRID) + "start --order A,B")
    found = simulate_ruling(fight, fight.amend("B", ac=12, dry_run=True), runs=RUNS, jobs=1)
    truth = first_to_hit(0.45, 0.3) - first_to_hit(0.55, 0.3)
    assert (found.side, found.at) == ("us", None)
    assert found.difference == pytest.approx(truth, abs=1.5 * found.margin)
    assert found.margin < found.before.margin


def test_a_ruling_that_changes_nothing_makes_no_difference_at_all(staged):
    fight = staged(DUEL.format(**NO_GRID) + "start --order A,B")
    found = simulate_ruling(
        fight, fight.amend("B", sheet={"cha": 3}, dry_run=True), runs=50, jobs=1
    )
    assert found.before == found.after
    assert found.difference == 0 < found.margin
