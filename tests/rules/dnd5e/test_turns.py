"""Initiative, the order of turns, and surprise."""

import pytest

from support.rules import DUEL, PAIR, given, leaning, play

TRIO = "add A --hp 9\nadd B --hp 9\nadd C --hp 9\ninit A 20\ninit B 15\ninit C 10\nstart"


def test_initiative_is_a_dex_check(table):
    given(table, PAIR).run("""
        set B --dex 14
        start --d20 11,10
        expect order=B,A
    """)


def test_initiative_suffers_what_checks_suffer(table):
    play(table, PAIR, "effect A poisoned")
    assert leaning(table, "init A") == "disadvantage"


def test_a_tie_goes_to_dex_and_then_to_the_first_added(table):
    given(table, PAIR).run("""
        add C --hp 5 --dex 11
        start --d20 10,10,10
        expect order=C,A,B
    """)


def test_a_group_shares_one_roll(table):
    given(table).run("""
        add Rat --count 2 --hp 5 --group rats
        add A --hp 5
        start --d20 5,6
        expect order=A,Rat1,Rat2
        add Rat3 --hp 5 --group rats
        expect order=A,Rat1,Rat2,Rat3
    """)


def test_a_group_rolls_again_together(table):
    given(table).run("""
        add A --hp 5
        add Rat --count 2 --hp 5 --group rats
        start --d20 10,5
        init Rat1 --d20 15
        next
        next
        next
        expect round=2 order=Rat1,Rat2,A
    """)


def test_reroll_initiative(table):
    given(table, PAIR, option="reroll-initiative").run("""
        start --d20 15,5
        next
        next --d20 5,15
        expect round=2 turn=B order=B,A
    """)


def test_a_group_with_a_dead_member_rerolls(table):
    given(table, option="reroll-initiative").run("""
        add A --hp 5
        add Rat --count 2 --hp 5 --group rats
        start --d20 15,5
        damage Rat1 5
        next
        next --d20 10,12
        expect order=Rat2,A
    """)


def test_a_fixed_order_stays_fixed(table):
    given(table, DUEL, option="reroll-initiative").run("""
        ! init B 20  # was fixed
        next
        next
        expect order=A,B
    """)


def test_those_left_out_of_a_fixed_order_follow(table):
    given(table, PAIR).run("""
        add C --hp 5
        start --order C
        add D --hp 5 --d20 20
        expect order=C,A,B,D
    """)


def test_a_newcomer_below_the_count_acts_this_round(table):
    given(table, TRIO).run("""
        add D --hp 5 --d20 17
        next
        expect turn=D round=1
    """)


def test_a_newcomer_above_the_count_waits(table):
    given(table, TRIO).run("""
        next
        add D --hp 5 --d20 17
        next
        expect turn=C
        next
        next
        expect turn=D round=2
    """)


def test_lowering_an_initiative_repeats_no_turn(table):
    given(table, TRIO).run("""
        next
        init A 1
        next
        next
        expect round=2 turn=B order=B,C,A
    """)


def test_raising_an_initiative_skips_no_turn(table):
    given(table, TRIO).run("""
        next
        init C 30
        next
        expect round=1 turn=C
    """)


def test_removing_the_acting_creature_passes_the_turn(table):
    given(table, TRIO).run("""
        remove A
        expect turn=B round=1 order=B,C
    """)


def test_removing_one_who_has_acted_leaves_the_turn(table):
    given(table, TRIO).run("""
        next
        remove A
        expect turn=B
        next
        expect turn=C
    """)


def test_the_dead_are_skipped(table):
    given(table, TRIO).run("""
        damage B 9
        next
        expect turn=C order=A,C
    """)


def test_dying_as_the_turn_starts_loses_it(table):
    given(table, TRIO).run("""
        effect B burning --each-turn 9
        next
        expect turn=C
    """)


def test_an_object_takes_no_turn(table):
    out = given(table, PAIR).run("""
        add Door --hp 1 --ac 5 --object
        start --d20 15,5
        expect order=A,B
        attack A Door --d20 3
    """)
    assert "Door is destroyed" in out


def test_nothing_is_done_before_the_start(table):
    given(table, PAIR).run("""
        ! attack A B  # has not started
        ! next  # has not started
    """)


def test_the_surprised_lose_their_first_turn(table):
    given(table, PAIR).run("""
        start --order A,B --surprised A
        ! attack A B  # is surprised
        ! act A dash --cost bonus  # is surprised
        ! move A --distance 5  # is surprised
        next
        expect A conditions=
    """)


def test_the_surprised_react_only_after_their_first_turn(table):
    given(table, PAIR).run("""
        start --order A,B --surprised B
        ! attack B A --reaction  # is surprised
        move A --distance 5 --leaving B
        expect waiting=
        next
        next
        move A --distance 5 --leaving B
        expect waiting=B
    """)


def test_surprise_grants_no_advantage(table):
    play(table, PAIR, "start --order A,B --surprised B")
    assert leaning(table, "attack A B") == "plain"


def test_surprise_given_later_ends_with_the_next_turn(table):
    given(table, DUEL).run("""
        effect B surprised
        next
        ! attack B A  # is surprised
        next
        expect B conditions=
    """)


def test_the_surprised_may_be_concentrating(table):
    given(table, PAIR).run("""
        start --order A,B --surprised B
        effect B bless --concentration
        expect B conditions=bless,surprised
    """)


@pytest.mark.parametrize("rules", ["5e", "5e-house", "metric"])
def test_a_latecomer_that_has_had_its_turn_gets_no_second_from_a_new_count(table, rules):
    script = """
        init A 20
        init B 10
        start
        add C --hp 9 --init 15
        next
        next
        init C 5
        next
        expect round=2 turn=A order=A,B,C
    """
    play(table, PAIR, script, rules=rules)


def test_no_hint_leads_back_to_a_reaction_that_is_spent(table):
    play(table, DUEL, "attack B A --reaction --d20 2")
    assert "--cost free" not in table.refused("attack B A --reaction")
    assert "--reaction" not in table.refused("attack B A --cost free")
