"""Sides, plurals and ranges among the targets, and reinforcements."""

import pytest

from fightlog.core.rules import SYSTEMS
from support.rules import given, play

CAST = """
add Mira --pc --hp 9
add Goblin --hp 9 --count 4
add 'Dire Wolf' --hp 9 --count 2
add Harpy --hp 9
add Wren --pc --hp 9
damage Goblin2 9
"""


def hit(table, targets):
    events = table.json(f"damage {targets} 1")["events"]
    return ",".join(event["who"] for event in events if event["type"] == "damaged")


@pytest.mark.parametrize(
    ("targets", "members"),
    [
        ("PARTY", "Mira,Wren"),
        ("goblins", "Goblin1,Goblin3,Goblin4"),
        ("wolves", "Dire Wolf1,Dire Wolf2"),
        ("harpies", "Harpy"),
        ("gob1-3", "Goblin1,Goblin3"),
        ("wolf2-9", "Dire Wolf2"),
        ("Wren,party,gob3-4", "Wren,Mira,Goblin3,Goblin4"),
    ],
)
def test_a_group_is_its_living_members_in_the_order_added(table, targets, members):
    play(table, CAST)
    assert hit(table, targets) == members


@pytest.mark.parametrize(
    ("name", "plural"),
    [
        ("Lizardfolk", "lizardfolk"),
        ("Drow", "drow"),
        ("Vampire Spawn", "vampire-spawn"),
        ("Giant Rat", "giant-rats"),
        ("Half-Ogre", "half-ogres"),
        ("Swarm of Rats", "swarms"),
        ("Swarm of Rats", "swarms-of-rats"),
    ],
)
def test_a_plural_is_taken_as_it_is_said(table, name, plural):
    play(table, CAST, f"add '{name}' --hp 9 --count 2")
    assert hit(table, plural) == f"{name}1,{name}2"


def test_a_singular_stands_for_no_group(table):
    play(table, CAST, "! damage goblin 1  # could be Goblin1")


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_creatures_own_name_wins(table, rules):
    play(table, CAST, "add Goblins --hp 9", rules=rules)
    assert hit(table, "goblins,party") == "Goblins,Mira,Wren"


def test_a_group_with_nobody_left_is_refused(table):
    play(table, CAST, "damage wolves 9", "! heal wolves 1  # Nobody is left of 'wolves'")


def test_a_group_is_resolved_once(table):
    play(table, CAST, "damage party 2 --label burst", "add Osk --pc --hp 9 --before burst")
    assert table.creature("Osk")["hp"] == 9


def test_a_whole_side_rests_and_its_script_plays_again(table):
    play(table, CAST, "damage party 2", "rest party", "expect Mira hp=9", "expect Wren hp=9")
    table.run(table("export --format script") + "expect Wren hp=9")


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_second_count_goes_on_from_the_last_number(table, rules):
    fight = given(table, CAST, "remove Goblin4", "add goblin --hp 9 --count 2", rules=rules)
    assert hit(table, "gob4-9") == "goblin5,goblin6"
    fight.run("amend 3 --count 3", "expect goblin6 hp=8")
