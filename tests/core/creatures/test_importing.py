"""The commands that read other programs' files, and the files that they refuse."""

import json

import pytest

from fightlog.core import open_log
from support.table import ROOT

RAT = """Sewer Rat
Tiny beast, unaligned
Armor Class 11
Hit Points 4 (1d4 + 2)
Speed 20 ft.
STR DEX CON INT WIS CHA
4 (-3) 12 (+1) 14 (+2) 2 (-4) 10 (+0) 4 (-3)
Challenge 0 (10 XP)
Stink. Whoever smells the rat thinks of home.
Actions
Bite. Melee Weapon Attack: +3 to hit, reach 5 ft., one target. Hit: 3 (1d4 + 1) piercing damage.
"""
BOTH = RAT + RAT.replace("Sewer Rat", "King Rat").replace("Hit Points 4 (1d4 + 2)\n", "")


@pytest.fixture
def table(table):
    table("new sewer")
    return table


def names(table):
    return [(one["name"], one["hp"]) for one in table.json("status")["combatants"]]


def test_standard_input_and_what_the_result_lists(table):
    reply = json.loads(table("add --roster - --count 2 --json", RAT))
    (rat,) = reply["imports"]
    assert (rat["name"], rat["source"], rat["left"]) == ("Sewer Rat", "a stat block", ["Stink"])
    assert "Attacks: bite +3, 1d4+1 piercing" in rat["read"]
    assert names(table) == [("Sewer Rat1", 4), ("Sewer Rat2", 4)]


def test_options_and_a_name_win_over_one_creature(table, save):
    save(RAT)
    assert "Stink" in table("add Nibbles --roster creature --hp 9")
    assert names(table) == [("Nibbles", 9)]


def test_among_several_an_option_only_fills_a_gap(table, save):
    save(BOTH)
    assert "creature, King Rat: " in table.refused("add --roster creature")
    table("add --roster creature --hp 30")
    assert names(table) == [("Sewer Rat", 4), ("King Rat", 30)]


@pytest.mark.parametrize("content", [BOTH, "Name,HP\nSewer Rat,4\nKing Rat,9\n"])
def test_only_picks_by_name(table, save, content):
    save(content)
    assert "Sewer Rat" in table.refused("add --roster creature --only dragon")
    table("add --roster creature --only sewer")
    assert names(table) == [("Sewer Rat", 4)]


def test_defined_monsters_can_be_spawned_without_their_file(table, save):
    file = save(BOTH)
    told = table("define creature")
    assert "Left out King Rat" in told
    assert "Left to the referee: Stink." in told
    file.unlink()
    table("spawn 'sewer rat'")
    assert names(table) == [("Sewer Rat", 4)]


def test_an_exported_script_finds_the_file_that_was_defined(table):
    table(["define", str(ROOT / "examples/hound.txt")])
    table("spawn 'ash hound'")
    table.run(table("export --format script"))
    assert names(table) == [("Ash Hound", 45)]


def test_the_api_reads_them_too(save):
    with open_log(":memory:") as log:
        fight = log.new("sewer")
        assert fight.add_roster(save(BOTH), only=["sewer rat"]).imports[0].left == ("Stink",)
        assert fight.define(save(RAT)).imports[0].name == "Sewer Rat"


def test_a_rosters_classes_wait_for_traits(table, save):
    save('Name,HP,Class,Spell Slots,Notes\nOsk,20,Wizard 3 / Cleric 1,"1/4, 3",old\n')
    assert "With --traits, Class and Spell Slots would" in table("add --roster creature")
    assert table.creature("Osk")["slots"] == []
    table("undo")
    assert "--traits" not in table("add --roster creature --traits")
    assert table.creature("Osk")["slots"] == [1, 3]


def test_a_table_with_a_stat_block_in_a_cell_is_still_a_table(table, save):
    save(f'Name,HP,Notes\nNibbles,7,"{RAT}"\n')
    table("add --roster creature")
    assert names(table) == [("Nibbles", 7)]


def test_the_example_party(table):
    table(["add", "--roster", str(ROOT / "examples/heroes.csv"), "--traits"])
    assert len(names(table)) == 6
    assert table.creature("Osk")["slots"] == [4, 3, 3, 1]


def test_other_rules_refuse_a_stat_block(table, save):
    save(RAT)
    table("new old --rules adnd1e")
    assert "fifth-edition creatures" in table.refused("add --roster creature")


LAUGHS = "a: &a [x, x]\n" + "".join(f"k{n}: &a [*a, *a, *a]\n" for n in range(40))
REFUSED = {
    "cut short or damaged": '{"name": "Tam", "baseHitPoints": 9, "stats": [{"id"',
    "its JSON is nested too deeply": '{"baseHitPoints":' + "[" * 50_000,
    "nested too deeply": "```statblock\nstats: " + "[" * 500 + "\n```",
    "repeats itself": f"```statblock\n{LAUGHS}```",
    "YAML is not valid in its line 3": "```statblock\nname: Rat\nac: 1: 2\n```",
    "refusal to show a character": {"success": False, "message": "Unauthorized", "data": None},
    "nothing is fetched": "https://example.invalid/characters/1",
    "another game": {"name": "Kyra", "type": "character", "_stats": {"systemId": "pf2e"}},
    "not an actor": {"name": "Axe", "type": "weapon", "_stats": {"systemId": "dnd5e"}},
    "a 5etools bestiary": {"monster": [{"name": "Rat", "hp": {"average": 1}}]},
    "a chat log": {"speaker": {"alias": "Tam"}, "rolls": []},
    "another language": "Rata\nClase de Armadura 10\nPuntos de golpe 1\n",
    "part of a stat block": RAT.partition("Actions")[2],
    "50,000 lines": RAT + "\n" * 50_000,
    "200 traits and actions": RAT + "Sniff. The rat sniffs.\n" * 200,
    "has no name": RAT.partition("\n")[2],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_says_what_the_file_seems_to_be(table, save, cause):
    save(REFUSED[cause])
    assert cause in table.refused("add --roster creature")
    assert cause in table.refused("define creature")


def test_too_many_creatures_are_refused_before_they_are_read(table, save):
    save([{"name": f"Rat {n}", "challenge_rating": 0, "actions": []} for n in range(1_001)])
    assert "--only NAME" in table.refused("add --roster creature")
