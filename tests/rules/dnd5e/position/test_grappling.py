"""Grappling, shoving and climbing."""

import pytest

from support.rules import DUEL, given, leaning, play

GRID = DUEL + "set A --at 1,0\nset B --at 0,0\n"
HELD = "grapple A B --d20 15,5"


def test_a_grapple_is_athletics_against_the_better_skill(table):
    given(table, DUEL).run("""
        set A --skill athletics=3,acrobatics=9 --attacks 2
        set B --skill athletics=1,acrobatics=4
        grapple A B --d20 11,10
        expect B conditions=
        grapple A B --d20 12,10
        expect B conditions=grappled
    """)


def test_each_replaces_one_attack(table):
    given(table, DUEL).run("""
        set A --attacks 2
        grapple A B --d20 5,15
        shove A B --d20 5,5
        expect B conditions=
        ! attack A B  # no attack left
    """)


def test_the_target_is_at_most_one_size_larger(table):
    given(table, DUEL).run("""
        set B --size huge
        ! grapple A B  # more than one size larger
        ! shove A B  # more than one size larger
        set B --size large
        grapple A B --d20 15,5
    """)


def test_a_reach_weapon_does_not_extend_them(table):
    given(table, GRID).run("""
        arm A glaive
        set B --at 3,0
        ! grapple A B  # out of A's reach
        ! shove A B  # out of A's reach
        set A --reach 10
        shove A B --d20 15,5
    """)


def test_a_grapple_needs_a_free_hand(table):
    given(table, DUEL).run("""
        set A --shield --weapon mace
        ! grapple A B  # no free hand
        wield A
        grapple A B --d20 15,5
    """)


def test_a_captive_fills_a_hand(table):
    given(table, DUEL, HELD).run("""
        add C --hp 5 --d20 1
        set A --weapon maul --attacks 2
        ! grapple A C  # no free hand
        ! attack A B  # both hands
    """)


def test_the_grappled_have_no_speed(table):
    given(table, DUEL, HELD).run("""
        next
        ! move B --distance 5  # speed is 0
    """)


def test_release_is_free(table):
    out = given(table, DUEL, HELD).run("""
        next
        release A
        expect B conditions=
    """)
    assert "B is no longer grappled" in out


@pytest.mark.parametrize(
    "line",
    [
        "effect A incapacitated",
        "damage A 20",
        "remove A",
        "move B --to -1,0 --forced",
        "move A --to 5,5 --teleport",
    ],
)
def test_what_ends_a_grapple(table, line):
    play(table, GRID, HELD, line)
    assert table.creature("B")["conditions"] == []


def test_a_push_parts_them_without_a_grid(table):
    given(table, DUEL, HELD).run("""
        next
        shove B A --push --d20 15,5
        expect B conditions=
    """)


def test_an_escape_is_the_better_skill_against_athletics(table):
    given(table, DUEL, HELD).run("""
        set A --skill athletics=1,acrobatics=9
        set B --skill acrobatics=4 --attacks 2
        next
        escape B --d20 7,10
        expect B conditions=grappled
        ! attack B A  # no action left
        escape B --cost free --d20 8,10
        expect B conditions=
    """)


def test_an_escape_dc(table):
    given(table, DUEL, HELD).run("""
        set A --escape-dc 13
        next
        escape B --cost free --d20 12
        expect B conditions=grappled
        escape B --d20 13
        expect B conditions=
    """)


def test_dragging_halves_the_speed(table):
    given(table, GRID, HELD).run("""
        ! move A --to 5,0  # takes 40 ft
        move A --to 4,0
        expect B at=3,0 conditions=grappled
    """)


def test_a_captive_two_sizes_smaller_is_no_burden(table):
    given(table, GRID, HELD).run("""
        set B --size tiny
        move A --to 7,0
        expect B at=6,0
    """)


def test_a_shove_knocks_prone(table):
    given(table, DUEL).run("""
        shove A B --d20 11,10
        expect B conditions=prone
    """)


def test_a_push_goes_five_feet_straight_away(table):
    given(table, GRID).run("""
        set A --at 1,1
        shove A B --push --d20 11,10
        expect B at=-1,-1 conditions=
    """)


def test_declared_advantage_is_the_actors(table):
    given(table, DUEL).run("""
        grapple A B --adv --d20 2,11,10
        expect B conditions=grappled
    """)


CLIMBED = "set B --size huge\nset A --at 3,0\nact A climb --target B --d20 15,5"


def test_climbing_needs_two_sizes(table):
    given(table, DUEL).run("""
        set B --size large
        ! act A climb --target B  # not two sizes larger
    """)


def test_climbing_is_the_better_skill_against_acrobatics(table):
    given(table, DUEL).run("""
        set A --skill acrobatics=3
        set B --size huge --skill athletics=9,acrobatics=1
        act A climb --target B --cost free --d20 8,10
        expect A conditions=
        act A climb --target B --d20 9,10
        expect A conditions=climbing
    """)


def test_a_climber_has_advantage(table):
    play(table, GRID, CLIMBED)
    assert leaning(table, "attack A B --cost free") == "advantage"


def test_a_climber_moves_with_its_bearer(table):
    given(table, GRID, CLIMBED).run("""
        next
        move B --to 0,6
        expect A at=3,6 conditions=climbing
    """)


@pytest.mark.parametrize("line", ["move A --to 3,1", "clear A climbing"])
def test_what_ends_a_climb(table, line):
    play(table, GRID, CLIMBED, line)
    assert table.creature("A")["conditions"] == []
