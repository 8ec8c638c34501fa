"""House rules for grapples and for standing up."""

import pytest

from support.rules import DUEL, PAIR, given, leaning, play

HELD = DUEL + "grapple A B --d20 15,5\n"
FLOORED = DUEL + "set A --at 0,0\nset B --at 1,0\neffect A prone\n"


def test_the_grappler_uses_its_better_skill(table):
    given(table, DUEL, option="wrestling").run("""
        set A --skill acrobatics=5
        grapple A B --d20 6,10
        expect B conditions=grappled
    """)


def test_the_holder_uses_its_better_skill_against_an_escape(table):
    given(table, HELD, option="wrestling").run("""
        set A --skill acrobatics=5
        next
        escape B --d20 15,10
        expect B conditions=grappled
    """)


def test_the_larger_grappler_has_advantage(table):
    given(table, DUEL, option="wrestling").run("""
        set B --size small
        grapple A B --d20 2,11,10
        expect B conditions=grappled
    """)


def test_the_smaller_grappler_has_disadvantage(table):
    given(table, DUEL, option="wrestling").run("""
        set B --size large
        grapple A B --d20 15,2,10
        expect B conditions=
    """)


def test_size_does_not_count_in_an_escape_or_a_shove(table):
    given(table, HELD, option="wrestling").run("""
        set B --size small --attacks 2
        next
        shove B A --d20 11,10
        escape B --d20 11,10
        expect B conditions=
    """)


def test_an_escape_costs_one_attack(table):
    given(table, HELD, option="wrestling").run("""
        set B --attacks 2
        next
        escape B --d20 5,15
        attack B A --d20 2
        ! attack B A  # no attack left
    """)


def test_an_escape_offers_a_reaction_attack(table):
    given(table, HELD, option="wrestling").run("""
        next
        escape B --d20 15,5
        expect waiting=B
        react B --d20 8
        expect A hp=19
        ! attack B A --reaction  # no reaction left
    """)


def test_a_hold_costs_the_first_attack(table):
    given(table, HELD, option="wrestling").run("""
        set A --attacks 2
        next
        next
        attack A B --d20 2
        ! attack A B  # no attack left
    """)


def test_releasing_first_gives_it_back(table):
    given(table, HELD, option="wrestling").run("""
        next
        next
        release A
        act A dash
        ! attack A B  # no action left
    """)


def test_releasing_later_does_not(table):
    given(table, HELD, option="wrestling").run("""
        set A --attacks 2
        next
        next
        attack A B --d20 2
        release A
        ! attack A B  # no attack left
    """)


@pytest.mark.parametrize("target", ["A", "B"])
@pytest.mark.parametrize(("weapon", "care", "edge"), [
    ("mace", "", "disadvantage"), ("mace", "--careless", "plain"), ("dagger", "", "plain"),
    ("bite --damage 1d6 --tags natural", "", "plain"), ("mace", "--with unarmed", "plain"),
])  # fmt: skip
def test_others_attack_the_pair_with_care(table, target, weapon, care, edge):
    play(table, HELD, f"add C --hp 5 --d20 1\narm C {weapon}", option="wrestling")
    assert leaning(table, f"attack C {target} --reaction {care}") == edge


def test_the_pair_attack_each_other_freely(table):
    given(table, HELD, option="wrestling").run("""
        arm B mace
        next
    """)
    assert leaning(table, "attack B A") == "plain"


def test_they_strike_while_it_is_still_prone(table):
    given(table, FLOORED, option="standing-provokes").run("""
        act A stand
        expect waiting=B
        expect A conditions=prone
        react B --d20 2,8
        expect A hp=19 conditions=
    """)


def test_each_enemy_in_reach_is_offered_an_attack(table):
    given(table, FLOORED, option="standing-provokes").run("""
        add Pike --hp 5 --weapon pike --at 2,0 --d20 1
        add Far --hp 5 --at 0,2 --d20 1
        add Friend --pc --hp 5 --at 0,1 --d20 1
        ! act A stand --leaving Far  # The grid shows
        act A stand
        expect waiting=B,Pike
        pass
        expect A conditions=
    """)


def test_one_struck_down_does_not_rise(table):
    given(table, FLOORED, option="standing-provokes").run("""
        act A stand
        react B -d 19 --d20 8,8
        expect A conditions=prone,unconscious
    """)


def test_without_a_grid_the_referee_names_who_is_near(table):
    given(table, DUEL, option="standing-provokes").run("""
        effect A prone
        act A stand --leaving B
        expect waiting=B
    """)


def test_supine_is_prone(table):
    given(table, PAIR, option="standing-provokes").run("""
        effect A supine
        expect A conditions=prone
        clear A supine
        expect A conditions=
    """)


def test_one_that_has_disengaged_stands_up_safely(table):
    given(table, DUEL, option="standing-provokes").run("""
        effect A prone
        act A disengage
        act A stand --leaving B
        expect waiting=
    """)


def test_immunity_to_supine_is_immunity_to_prone(table):
    given(table, DUEL, option="standing-provokes").run("""
        set A --immune supine
        effect A prone
        expect A conditions=
    """)
