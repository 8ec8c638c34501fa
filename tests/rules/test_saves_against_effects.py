"""`effect --save`, the repeated save, and saves that are made all at once."""

import pytest

from fightlog.core.rules import SYSTEMS
from support.rules import DUEL, PAIR, given, play

HEX = "effect B hex --save wis --dc 11 --save-ends"


@pytest.mark.parametrize("rules", SYSTEMS)
def test_the_save_is_repeated_as_each_of_the_bearers_turns_ends(table, rules):
    script = """
        effect A,B hex --save wis --dc 11 --save-ends --d20 11,10
        expect A conditions=
        next
        next --d20 10
        next
        expect B conditions=hex
        next --d20 11
        expect B conditions=
    """
    play(table, DUEL, script, rules=rules)


def test_without_save_ends_there_is_one_save(table):
    play(table, DUEL, "effect A hex --save wis --dc 11 --d20 2", "next", "expect A conditions=hex")


@pytest.mark.parametrize("option", ["--save wis", "--save-ends"])
def test_a_save_needs_a_dc(table, option):
    play(table, DUEL, f"! effect B hex {option}  # needs a DC")


def test_each_effect_keeps_its_own_repeated_save(table):
    fight = given(
        table, DUEL, f"{HEX} --d20 2 --label hex", f"{HEX.replace('hex', 'jinx')} --d20 2"
    )
    fight.run("next", "next --d20 19,3", "expect B conditions=jinx")
    table.run("drop hex\nexpect B conditions=jinx")


def test_a_repeated_save_that_an_amendment_calls_for_is_asked_of_the_table(table):
    play(table, DUEL, f"{HEX} --d20 11 --label hex", "next", "next", "amend hex --dc 12")
    table.run("expect turn=A conflicts=1\namend last --add --d20 12\nexpect B conditions=")


def test_a_controlled_mount_repeats_its_save_with_its_riders_turn(table):
    script = f"""
        set B --size large
        act A mount --target B
        {HEX} --d20 2
        next --d20 11
        expect B conditions=
    """
    play(table, DUEL, script)


@pytest.mark.parametrize("names", ["A,B", "B,A"])
@pytest.mark.parametrize("rules", ["5e", "5e-house", "metric"])
def test_a_spell_lost_to_one_blast_still_protects_against_it(table, rules, names):
    script = f"""
        effect B ward --by A --concentration --resist fire
        damage {names} '10 fire' --d20 2
        expect B hp=15 conditions=
    """
    play(table, PAIR, script, rules=rules)
