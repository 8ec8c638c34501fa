"""House rules for what a hit does: crit-ones, injuries, cover-hits, lethal and cleave."""

import pytest

from support.rules import DUEL, given, play

THREE = "add A --pc --hp 20\nadd B --hp 60\nadd C --hp 20\nstart --order A\n"
KEEN = THREE + "arm A rapier --tags lethal\n"
AXE = THREE + "set A --str 14\narm A greataxe --tags cleave\n"


def test_ones_count_high_on_a_critical(table):
    given(table, THREE, option="crit-ones").run("""
        arm A longsword
        attack A B -d 1d4 --d20 20 --d8 1,2 --d4 3,1
        expect B hp=43
    """)


def test_ones_stay_ones_on_a_plain_hit(table):
    given(table, THREE, option="crit-ones").run("""
        arm A longsword
        attack A B --d20 19 --d8 1
        expect B hp=59
    """)


def test_the_log_keeps_the_one(table):
    given(table, THREE, option="crit-ones").run("""
        arm A longsword
        attack A B --d20 20 --d8 1,2
    """)
    assert "--d8 1,2" in table("export --format script")


def test_a_confirmed_critical_injures_by_the_worst_type(table):
    given(table, THREE, option="injuries").run("""
        attack A B -d "5 fire" --confirm --d20 20,8
        expect B hp=54 conditions=injury-fire
    """)


def test_the_worst_type_is_judged_after_resistance(table):
    given(table, THREE, option="injuries").run("""
        set B --resist fire
        attack A B -d "5 fire + 3 cold" --confirm --d20 20,8
        expect B conditions=injury-cold
    """)


def test_an_unconfirmed_critical_is_only_a_critical(table):
    given(table, THREE, option="injuries").run("""
        attack A B --confirm --d20 20,7
        expect B hp=59 conditions=
    """)


def test_only_a_declared_critical_is_confirmed(table):
    given(table, THREE, option="injuries").run("""
        attack A B --confirm --cost free --d20 19
        attack A B --d20 20
        expect B conditions=
    """)


def test_the_confirming_roll_keeps_advantage(table):
    given(table, THREE, option="injuries").run("""
        attack A B --confirm --adv --d20 20,2,2,8
        expect B conditions=injury-bludgeoning
    """)


@pytest.mark.parametrize(
    ("roll", "struck"), [("7", False), ("8", True), ("9", True), ("10", False), ("1 -b 7", False)]
)
def test_a_miss_by_the_cover_bonus_hits_the_cover(table, roll, struck):
    out = play(table, THREE, f"attack A B --cover half --d20 {roll}", option="cover-hits")
    assert ("hits the cover" in out) == struck


def test_the_covering_creature_takes_the_damage(table):
    given(table, THREE, option="cover-hits").run("""
        arm A sling
        attack A B --behind C -d 2 --d20 8 --d4 3
        expect B hp=60
        expect C hp=15
    """)


def test_but_only_if_the_total_meets_its_ac(table):
    given(table, THREE, option="cover-hits").run("""
        set C --ac 11
        attack A B --cover half --behind C --d20 8
        expect C hp=20
    """)


def test_the_cover_is_a_third_creature(table):
    play(table, THREE, "! attack A B --behind B  # third creature", option="cover-hits")


def test_a_lethal_maximum_adds_dice_again_and_again(table):
    given(table, KEEN, option="lethal").run("""
        attack A B --adv --d20 8,15 --d8 8,8,3
        expect B hp=41
    """)


@pytest.mark.parametrize(
    "roll",
    [
        "--d20 15",
        "--adv --d20 7,15",
        "--dis --d20 15,15",
        "--adv --dis --d20 15",
        "--adv -b 20 --d20 1,15",
    ],
)
def test_lethal_needs_advantage_and_two_hits(table, roll):
    play(table, KEEN, f"attack A B {roll} --d8 8\nexpect B hp=52", option="lethal")


def test_lethal_needs_the_tag(table):
    given(table, THREE, option="lethal").run("""
        arm A rapier
        attack A B --adv --d20 15,15 --d8 8
        expect B hp=52
    """)


def test_only_weapon_dice_are_lethal(table):
    given(table, KEEN, option="lethal").run("""
        attack A B --adv -d 1d6 --d20 15,15 --d8 2 --d6 6
        expect B hp=52
    """)


def test_a_raised_one_adds_no_die(table):
    given(table, KEEN, option="lethal,crit-ones").run("""
        attack A B --adv --d20 20,15 --d8 1,2
        expect B hp=50
    """)


def test_added_dice_are_neither_doubled_nor_raised(table):
    given(table, KEEN, option="lethal,crit-ones").run("""
        attack A B --adv --d20 20,15 --d8 8,2,1
        expect B hp=49
    """)


def test_cleave_carries_the_bare_weapon_dice(table):
    given(table, AXE, option="cleave").run("""
        attack A B --cleave C -d 1d6 --d20 6 --d12 7 --d6 2
        expect B hp=49
        expect C hp=13
    """)


def test_the_same_total_must_meet_the_second_ac(table):
    given(table, AXE, option="cleave").run("""
        set C --ac 11
        attack A B --cleave C --d20 6 --d12 7
        expect C hp=20
    """)


def test_the_first_target_must_be_hit(table):
    given(table, AXE, option="cleave").run("""
        set C --ac 5
        attack A B --cleave C --d20 5
        expect C hp=20
    """)


def test_critical_dice_do_not_carry_over(table):
    given(table, AXE, option="cleave,crit-ones").run("""
        attack A B --cleave C --d20 20 --d12 1,5
        expect B hp=41
        expect C hp=19
    """)


def test_cleave_needs_the_tag_and_a_neighbour(table):
    given(table, AXE, option="cleave").run("""
        ! attack A B --with unarmed --cleave C  # cannot cleave
        set B --at 0,0
        set C --at 2,0
        ! attack A B --cleave C  # not next to B
    """)


def test_cleaving_dice_keep_their_damage_types(table):
    given(table, THREE, option="cleave").run("""
        arm A brand --to-hit 2 --damage "1d8+3 slashing + 1d6 fire" --tags cleave
        set C --immune fire
        attack A B --cleave C --d20 10 --d8 4 --d6 6
        expect B hp=47
        expect C hp=16
    """)


def test_the_charmed_cannot_cleave_into_the_charmer(table):
    given(table, "add C --hp 20", DUEL, option="cleave").run("""
        arm A greataxe --tags cleave
        effect A charmed --by B
        ! attack A C --cleave B  # charmed by B
    """)
