"""Unarmed blows and wrestling."""

from functools import partial

import pytest

from support.rules import aim, dealt, play

fight = partial(play, rules="lite")


def brawl(table, *lines):
    """Hild adds 5 to her rolls, and the thug 1."""
    cast = "add Hild --pc --hp 20 --level 2 --str-bonus 3 --at 0,0\nadd Thug --hp 20 --at 1,0"
    fight(table, "\n".join((cast, "start", *lines)))


def conditions(table):
    return tuple(",".join(table.creature(name)["conditions"]) for name in ("Hild", "Thug"))


def test_a_blow_adds_strength_and_level(table):
    brawl(table)
    assert aim(table, "Hild Thug").bonus == 5


@pytest.mark.parametrize(("bonus", "damage"), [(3, 3), (1, 1), (0, 1), (-2, 1)])
def test_a_blow_deals_the_strength_bonus_and_at_least_1(table, bonus, damage):
    brawl(table, f"set Hild --str-bonus {bonus}")
    assert dealt(table, "attack Hild Thug --d20 15") == damage


@pytest.mark.parametrize(("dr", "damage"), [(2, 1), (5, 0)])
def test_dr_applies_to_a_blow(table, dr, damage):
    brawl(table, f"set Thug --dr {dr}")
    assert dealt(table, "attack Hild Thug --d20 15") == damage


def test_a_natural_20_is_not_doubled_and_dr_still_applies(table):
    brawl(table, "set Thug --dr 1 --ac 40")
    assert dealt(table, "attack Hild Thug --d20 20") == 2


@pytest.mark.parametrize(
    ("choice", "result"),
    [
        ("", "conditions=prone at=1,0"),
        ("--on-crit knock-down", "conditions=prone at=1,0"),
        ("--on-crit stagger", "conditions=staggered at=1,0"),
        ("--on-crit push", "conditions= at=2,0"),
    ],
)
def test_the_referee_picks_what_a_natural_20_does(table, choice, result):
    brawl(table, f"attack Hild Thug --d20 20 {choice}")
    table.run(f"expect Thug {result}")


def test_the_choice_can_be_made_after_the_roll(table):
    brawl(table, "attack Hild Thug --d20 20", "amend last --on-crit stagger")
    assert conditions(table) == ("", "staggered")


def test_on_crit_does_nothing_on_a_19(table):
    brawl(table, "attack Hild Thug --d20 19 --on-crit stagger")
    assert conditions(table) == ("", "")


def test_on_crit_is_not_for_weapons(table):
    brawl(table, "arm Hild club")
    assert "unarmed" in table.refused("attack Hild Thug --on-crit push --d20 20")


def test_the_staggered_lose_one_action_but_may_move(table):
    brawl(table, "attack Hild Thug --d20 20 --on-crit stagger", "next", "move Thug --to 1,1")
    assert "staggered" in table.refused("attack Thug Hild --d20 2")
    assert "staggered" in table.refused("act Thug dash")
    table.run("next\nexpect Thug conditions=\nnext\nattack Thug Hild --d20 2")


@pytest.mark.parametrize(
    ("faces", "result"),
    [("7,10", ("", "grappled")), ("6,10", ("", "")), ("5,10", ("grappled", ""))],
    ids=["wins", "ties", "loses"],
)
def test_the_higher_total_wins_whichever_it_is(table, faces, result):
    brawl(table, f"grapple Hild Thug --d20 {faces}")
    assert conditions(table) == result


@pytest.mark.parametrize(
    ("outcome", "condition"),
    [("hold", "grappled"), ("restrain", "restrained"), ("knock-down", "prone")],
)
def test_the_outcome_falls_on_the_loser(table, outcome, condition):
    brawl(table, f"grapple Hild Thug --outcome {outcome} --d20 15,2")
    assert conditions(table) == ("", condition)
    table("amend last --d20 2,15")
    assert conditions(table) == (condition, "")


def test_the_grappled_can_attack_but_not_move(table):
    brawl(table, "grapple Hild Thug --d20 15,2", "next")
    assert "speed is 0" in table.refused("move Thug --to 1,1")
    assert dealt(table, "attack Thug Hild --d20 15") == 1


def test_the_restrained_can_neither_move_nor_attack(table):
    brawl(table, "grapple Hild Thug --outcome restrain --d20 15,2", "next")
    assert "speed is 0" in table.refused("move Thug --to 1,1")
    assert "restrained" in table.refused("attack Thug Hild --d20 15")
    assert "restrained" in table.refused("grapple Thug Hild --d20 15,2")


def test_standing_takes_the_move_and_leaves_the_action(table):
    brawl(table, "effect Hild prone", "act Hild stand", "expect Hild conditions=")
    assert "has 0 ft left" in table.refused("move Hild --to 0,1")
    assert dealt(table, "attack Hild Thug --d20 15") == 3


def test_standing_needs_the_whole_move(table):
    brawl(table, "move Hild --to 0,1", "effect Hild prone")
    assert "has 25 ft left" in table.refused("act Hild stand")


@pytest.mark.parametrize("outcome", ["hold", "restrain"])
@pytest.mark.parametrize(("faces", "free"), [("15,10", True), ("14,10", False), ("2,10", False)])
def test_escape_is_the_same_contest(table, outcome, faces, free):
    brawl(table, f"grapple Hild Thug --outcome {outcome} --d20 15,2", "next")
    table(f"escape Thug --d20 {faces}")
    assert (conditions(table) == ("", "")) is free
    assert "no action left" in table.refused("act Thug cast")


def test_escape_needs_a_holder(table):
    brawl(table)
    assert "Nobody is holding" in table.refused("escape Hild --d20 15,2")


@pytest.mark.parametrize(
    ("roll", "result"),
    [
        ("--d20 20,2", ("", "grappled,prone")),
        ("--d20 20,2 --on-crit stagger", ("", "grappled,staggered")),
        ("--d20 2,20 --on-crit stagger", ("grappled,staggered", "")),
        ("--d20 19,20", ("", "grappled")),
    ],
)
def test_a_winning_natural_20_offers_the_same_choice(table, roll, result):
    brawl(table, f"grapple Hild Thug {roll}")
    assert conditions(table) == result


def test_one_staggered_after_acting_loses_the_next_turns_action(table):
    brawl(table, "grapple Hild Thug --d20 2,20 --on-crit stagger", "next", "next")
    assert "staggered" in table.refused("attack Hild Thug --d20 2")


@pytest.mark.parametrize("outcome", ["hold", "restrain"])
@pytest.mark.parametrize(
    "ending", ["release Hild", "damage Hild 20", "move Hild --to 0,3", "remove Hild"]
)
def test_what_ends_a_hold(table, outcome, ending):
    brawl(table, f"grapple Hild Thug --outcome {outcome} --d20 15,2", ending)
    assert table.creature("Thug")["conditions"] == []


@pytest.mark.parametrize("grid", ["", "set Hild --unset at\nset Thug --unset at"])
def test_a_push_parts_the_wrestlers(table, grid):
    brawl(table, grid, "grapple Hild Thug --d20 20,2 --on-crit push")
    assert conditions(table) == ("", "")


def test_a_spell_restrains_from_a_distance(table):
    brawl(table, "move Hild --to 0,5", "effect Thug restrained --by Hild")
    assert conditions(table) == ("", "restrained")


def test_wrestling_needs_reach(table):
    brawl(table, "move Hild --to 0,2")
    assert "reach" in table.refused("grapple Hild Thug --d20 15,2")
