"""One line that records several actions, and shorter ways to name what to change."""

from contextlib import closing

import pytest

from fightlog.core.app.execute import execute
from fightlog.core.app.session import Session
from fightlog.core.language.command import parse_command


@pytest.fixture
def pack(table):
    """Three goblins, at +4 for 1d6+2, share the first turn. Their first attack is action 8."""
    table.run("""
        new pack
        add Mira --pc --hp 40 --ac 16
        add Rat --hp 1 --ac 1
        add --monster goblin --count 3 --group gobs
        init Mira 2
        init Rat 1
        start --d20 15
    """)
    return table


def test_each_of_a_group_attacks_and_takes_the_faces_that_it_needs(pack):
    done = pack.json("attack goblins Mira --d20 14,3,18 --d6 4,1 --label volley")
    assert done["actions"] == [8, 9, 10, 11, 12]
    dice = [[e["face"] for e in one["events"] if "face" in e] for one in done["results"]]
    assert dice == [[14, 4], [], [3], [], [18, 1]]
    assert pack.creature("Mira")["hp"] == 31
    assert pack.json("explain volley")["action"] == 8
    assert pack.json("audit")["ok"]


def test_faces_that_nobody_needed_are_named(pack):
    assert "not recorded: --d6 4." in pack("attack gob1,gob2 Mira --d20 2,3 --d6 4")


def test_only_those_whose_turn_it_is_attack(pack):
    done = pack.json("attack Rat,gob1,gob2 Mira")
    assert (done["actions"], done["notes"]) == ([8, 9, 10], ["Left out Rat: it is Goblin2's turn."])


def test_the_attacks_end_where_the_initiative_does(table):
    table.run("""
        new tie
        add Mira --hp 40 --ac 1
        add Rat --hp 3 --count 3
        init Rat1 9
        init Rat2 9
        init Rat3 8
        init Mira 1
        start
        attack Rat1,Rat2,Rat3 Mira --d20 10,10,10
        expect Mira hp=38
        expect turn=Rat2
    """)


@pytest.mark.parametrize(
    ("rules", "start"),
    [("5e", "--order Wolf1,Wolf2,Mira,Wolf3"), ("lite", ""), ("adnd1e", "--d6 6,1")],
)
def test_without_counts_those_of_a_side_who_follow_each_other_attack(table, rules, start):
    table.run(f"""
        new pack --rules {rules}
        add Wolf --hp 9 --count 2
        add Mira --pc --hp 40
        add Wolf3 --hp 9 --side strays
        start {start}{",2" * (rules == "adnd1e")}
    """)
    done = table.json("attack wolves Mira --d20 2,2")
    assert len(done["actions"]) == 3
    assert done["notes"] == ["Left out Wolf3: it is Wolf2's turn."]


def test_attacks_that_were_rolled_stand_when_a_later_one_is_refused(pack):
    pack("effect gob2 stunned")
    assert "Left out Goblin2: Goblin2 is" in pack("attack goblins Mira --d20 14 --d6 1")
    pack.run("expect Mira hp=37\nexpect turn=Goblin2")


def test_the_attacks_stop_when_the_target_drops(pack):
    printed = pack("attack gob1,gob2,gob3 Rat --d20 15")
    assert "Left out Goblin2 and Goblin3: Rat is dead." in printed
    assert pack.creature("Rat")["state"] == "dead"


def test_a_group_of_which_nobody_can_attack_is_refused(pack):
    pack("next --to Mira")
    assert "It is Mira's turn" in pack.refused("attack gob1,gob2 Mira")


def test_a_missing_table_die_refuses_the_whole_series(pack):
    pack("amend 1 --option table-dice")
    assert "d20 for Goblin2" in pack.refused("attack gob1,gob2 Mira --d20 2")


def test_a_dry_run_of_a_series_leaves_nothing_behind(pack):
    printed = pack.run("next --to Mira --dry-run\nexpect turn=Goblin1\nnote here")
    assert printed.count("Dry run") == 3
    assert "8  Note: here" in printed


def test_next_to_records_each_turn_between(pack):
    assert pack.json("next --to rat")["actions"] == [8, 9, 10, 11]
    pack.run("expect turn=Rat round=1\nnext --to gob2\nexpect turn=Goblin2 round=2")


@pytest.mark.parametrize(
    ("line", "why"),
    [("next --to gob1", "already"), ("next --to Rat", "no turn"), ("next --to Bob", "no creature")],
)
def test_next_to_a_turn_that_will_not_come_is_refused(pack, line, why):
    pack("damage Rat 5")
    assert why in pack.refused(line)


def test_next_to_a_group_stops_at_the_first_of_them(pack):
    pack.run("next --to party\nexpect turn=Mira\ndamage gob1 99\nnext --to goblins")
    pack.run("expect turn=Goblin2\n! next --to goblins")


def test_next_to_stops_where_the_creature_loses_its_turn(pack):
    pack.run("effect Rat burning --each-turn 5\nnext --to Rat\nexpect turn=Goblin1 round=2")


def test_a_quiet_script_runs_a_series(pack):
    pack("run --quiet -", "attack gob1,gob2 Mira --d20 14,14 --d6 1,1\nexpect Mira hp=34")


def test_drop_takes_several_actions_or_none(duel):
    duel.run("damage Orc 1\ndamage Orc 2\ndamage Orc 4")
    assert "no action 99" in duel.refused("drop 5,99")
    duel.run("drop 5,7\nexpect Orc hp=28")


def test_a_creatures_name_means_its_add_unless_it_is_a_label(pack):
    pack.run("amend mira --hp 50\nexpect Mira hp=50\namend gob2 --ac 9\nexpect Goblin3 ac=9")
    pack.run("damage Mira 5 --label Rat\namend Rat --dice 6\nexpect Mira hp=44")


@pytest.mark.parametrize(
    "line",
    [
        "amend 5 --dice 2 --why 'two wolves' --secret",
        "amend Mira --ac 17 --secret-why 'two wolves'",
        "drop 5 --why 'two wolves' --secret",
        "undo --secret-why 'two wolves'",
    ],
)
def test_a_secret_reason_is_stored_as_such(duel, line):
    duel("damage Orc 1")
    assert duel.json(line)["events"][0].items() >= {"why": "two wolves", "secret": True}.items()
    assert not duel.creature("Mira")["secret"]


def test_amending_an_add_with_secret_still_hides_the_creature(duel):
    duel("amend Orc --secret")
    assert duel.creature("Orc")["secret"]


def test_a_result_with_several_targets_has_a_row_for_each(pack):
    rows = pack("damage goblins 2 --save dex --dc 30").splitlines()
    assert [row[:10] for row in rows] == ["8  Goblin1", "   Goblin2", "   Goblin3"]


def test_the_table_is_asked_for_each_attackers_own_faces(pack):
    pack("amend 1 --option table-dice")
    faces = {("Goblin1", 20): 2, ("Goblin2", 20): 19, ("Goblin2", 6): 5, ("Goblin3", 20): 3}
    with closing(Session()) as session:
        session.ask = lambda missing: faces.pop((missing.who, missing.sides))
        execute(parse_command(["attack", "goblins", "Mira"]), session)
    assert (faces, pack.creature("Mira")["hp"]) == ({}, 33)
