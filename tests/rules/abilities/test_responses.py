"""Responses: declared afterwards, and decided as if they had come at their moment."""

import pytest

from support.rules import go_on, play

CAST = """
add Osk --pc --hp 30 --ac 12 --int 18 --class wizard:7 --label osk
add Bram --pc --hp 50 --str 16 --class paladin:6 --weapon longsword
add Orc --hp 60 --attacks 3
arm Orc axe --to-hit 5 --damage "1d12+3 slashing"
start --order Orc,Bram,Osk
"""
CHOP = "attack Orc Osk --d20 10 --d12 5"


@pytest.fixture
def fight(table):
    play(table, CAST)
    return lambda *scripts, **choices: go_on(table, *scripts, **choices)


def test_it_answers_the_latest_action_that_sets_it_off(fight):
    fight(CHOP, "attack Orc Osk --d20 10 --d12 1\nattack Orc Bram --d20 2\ncast Osk shield")
    fight("expect Osk hp=22")


def test_later_actions_are_decided_with_it_in_force(fight):
    fight(f"{CHOP} --label first", CHOP, "cast Osk shield --on first\nexpect Osk hp=30")


def test_it_does_not_reach_into_an_earlier_turn_unasked(fight):
    fight(CHOP, "next\n! cast Osk shield  # Nothing in this turn")


def test_an_action_that_does_not_set_it_off_is_refused(fight):
    fight("attack Orc Osk --d20 2\n! cast Osk shield --on last  # sets that off")


def test_it_needs_a_reaction_at_its_moment(fight):
    fight("attack Osk Orc --reaction --d20 2", CHOP, "! cast Osk shield  # no reaction left")


def test_it_has_no_place_of_its_own(fight):
    fight(CHOP, "! cast Osk shield --after last  # answers another action")


def test_it_is_idle_once_its_action_is_dropped(fight, table):
    fight(f"{CHOP} --label chop\ncast Osk shield\ndrop chop\nexpect conflicts=0")
    assert table.creature("Osk")["slots"] == [4, 3, 3, 1]


def test_dropping_it_lets_the_blow_fall_again(fight):
    fight(CHOP, "cast Osk shield\ndrop last\nexpect Osk hp=22 conditions=")


def test_one_that_can_no_longer_be_paid_for_is_a_conflict(fight):
    fight(CHOP, "cast Osk shield\namend osk --slots 0/4\nexpect conflicts=1\nexpect Osk hp=22")


def test_it_goes_with_its_action_when_that_is_moved(fight):
    fight(f"{CHOP} --label chop\ncast Osk shield\nnote later --label later")
    fight("amend chop --after later\nexpect Osk hp=30\nexpect conflicts=0")


def test_it_can_be_amended_to_answer_another_action(fight):
    fight(f"{CHOP} --label first", CHOP, "cast Osk shield\nexpect Osk hp=22")
    fight("amend last --on first\nexpect Osk hp=30")


def test_amending_its_slot_keeps_its_dice(fight):
    fight("next\nattack Bram Orc --d20 15 --d8 1\nact Bram divine-smite --slot 2 --d8 2,3,4")
    fight("expect Orc hp=47\namend last --slot 1\nexpect Orc hp=51")


def test_one_hit_takes_one_smite(fight):
    fight("next\nattack Bram Orc --d20 15 --d8 1\nact Bram smite --d8 2,3")
    fight("! act Bram smite  # Nothing in this turn")


def test_under_table_dice_it_asks_for_its_own_dice(fight):
    fight("next\nattack Bram Orc --d20 15 --d8 1\n! act Bram smite  # needs a d8")


def test_one_declared_with_the_attack_is_refused_before_the_roll(fight):
    fight("next\nset Bram --slots 0/4\n! attack Bram Orc --use smite --d20 2  # no slot")


def test_a_fight_with_responses_passes_its_audit(fight, table):
    fight(f"{CHOP} --label chop\ncast Osk shield\nundo\nredo\namend chop --cover half")
    found = table.json("audit")
    assert (found["ok"], found["unchecked"]) == (True, 0)


def test_one_trait_that_keeps_it_up_spares_the_others(table):
    play(table, "add Grok --pc --hp 9 --race half-orc\nadd Ilsa --pc --hp 9 --class cleric:7")
    go_on(table, "cast Ilsa death-ward Grok\ndamage Grok 10")
    go_on(table, "expect Grok hp=1 uses.relentless-endurance=0 conditions=death-ward")
