"""`--if`: what an idle line says, and lines that could never apply."""

import pytest

from fightlog.core.rules import SYSTEMS
from support.rules import DUEL, play

SAVE = "save B wis --dc 10 --label it --d20"
ATTACK = "attack A B --label it --d20"


@pytest.mark.parametrize(
    ("first", "wanted", "reason"),
    [
        (f"{SAVE} 15", "failed", "the save succeeded"),
        (f"{SAVE} 5", "saved", "the save failed"),
        ("check B arcana --dc 10 --label it --d20 5", "saved", "the check failed"),
        (f"{ATTACK} 2", "hit", "the attack missed"),
        (f"{ATTACK} 15", "miss", "the attack hit"),
        (f"{ATTACK} 15", "crit", "the hit was not critical"),
        ("shove A B --label it --d20 2,9", "hit", "the shove failed"),
        ("note hello --label it", "hit", "no attack was rolled"),
    ],
)
def test_an_idle_line_says_what_happened(table, first, wanted, reason):
    assert f"{reason} in action 5" in play(table, DUEL, first, f"damage B 1 --if it:{wanted}")


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_line_with_nothing_to_clear_is_kept_for_a_later_amendment(table, rules):
    out = play(table, DUEL, f"{SAVE} 15", "clear B prone --if it:saved", rules=rules)
    assert "there is no prone on B" in out
    table.run("effect B prone --before it\nexpect B conditions=\nexpect conflicts=0")


@pytest.mark.parametrize(
    "line", ["release A", "escape A", "act A stand", "effect A x --part-of it"]
)
def test_other_lines_with_nothing_to_do_are_idle_only_when_linked(table, line):
    assert "Idle" in play(table, DUEL, f"{SAVE} 15", f"{line} --if it:saved")
    table.refused(line)


def test_a_line_put_before_the_action_that_it_names_is_refused(table):
    play(table, DUEL, f"{SAVE} 5")
    assert "--after 5" in table.refused("effect B prone --if it:failed --before it")


def test_a_line_moved_before_the_action_that_it_names_is_refused(table):
    play(table, DUEL, f"{SAVE} 5", "effect B prone --if it:failed")
    assert "--after 5" in table.refused("amend last --before it")


def test_dropping_the_named_action_leaves_the_line_idle(table):
    play(table, DUEL, f"{SAVE} 5", "effect B prone --if it:failed", "drop it")
    table.run("expect B conditions=\nexpect conflicts=0")
