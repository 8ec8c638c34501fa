"""What a referee and the players read in an argument about abilities."""

import os
import sys

import pytest

from fightlog.cli.prompt.shortcuts import spelled_out
from fightlog.cli.render.output import table as table_lines
from fightlog.core import Refusal
from fightlog.core.app.session import Session
from support.table import ROOT

CAST = """
    new f --seed 1
    add Osk --pc --hp 40 --int 18 --class wizard:9 --at 0,0
    add Ilsa --pc --hp 40 --wis 18 --class cleric:9 --at 0,1
    add Tam --pc --hp 40 --wis 16 --dex 18 --class monk:7 --at 3,1
    spawn adult red dragon --name Dragon --at 4,0
    spawn mage --at 5,5
    spawn kobold --count 3 --at 1,2
"""


@pytest.fixture
def fight(table):
    table.run(CAST)
    return table


def rows(printed):
    return [row.strip() for row in printed.splitlines()]


def test_each_turn_that_a_next_passes_through_has_a_row(fight):
    fight.run("cast Ilsa spirit-guardians\nstart --order Osk,kobolds,Tam")
    first, second, third, last = rows(fight("next --d20 1,1,1 --d8 2,2,2,2,2,2,2,2,2"))[:4]
    assert first.endswith("vs DC 16, 6 radiant. Kobold1 0/5. Kobold1 is dead.")
    assert second.startswith("Kobold2's turn.")
    assert third.startswith("Kobold3's turn.")
    assert last == "Tam's turn."


def test_those_in_one_zone_share_a_sentence(table):
    table.run("new f\nadd Ilsa --pc --hp 9 --class cleric:5\nspawn orc --count 3")
    assert "Orc1, Orc2 and Orc3 are in spirit-guardians. Ilsa" in table("cast Ilsa guardians orcs")


def test_darts_share_a_sentence(fight):
    assert "Mage takes 2, 3 and 4 force." in fight("cast Osk magic-missile Mage --d4 1,2,3")


@pytest.mark.parametrize(
    ("sheet", "deed", "left"),
    [
        ("--class barbarian:6", "rage", "3 uses of rage"),
        ("--class fighter:1", "second-wind", "no uses of second-wind"),
        ("--class monk:3", "patient-defense", "2 ki points"),
        ("--class paladin:2", "lay-on-hands Pat --amount 3", "7 lay-on-hands points"),
        ("--uses arrows=20", "arrows", "19 arrows"),
    ],
)
def test_what_is_left_is_counted_in_its_own_kind(table, sheet, deed, left):
    table.run(f"new f\nadd Pat --pc --hp 9 {sheet}")
    assert f"Pat has {left} left." in table(f"act Pat {deed}")


def test_a_monster_names_all_that_it_has(fight):
    assert "Legendary actions: detect, tail-attack and wing-attack." in fight("log --who Dragon")


def test_a_response_tells_only_what_is_new(fight):
    fight.run("start --order Tam\nattack Tam Dragon --d20 18")
    printed = fight("act Tam stunning-strike --d20 11")
    assert "makes a Con save" in printed
    assert "hits" not in printed


def test_a_response_is_explained_with_what_it_answers_and_its_dc(fight):
    fight.run("start --order Tam\nattack Tam Dragon --d20 18\nact Tam stunning-strike")
    told = fight.json("explain last")
    workings = {
        w["title"]: [(t["value"], t["label"]) for t in w["terms"]] for w in told["workings"]
    }
    assert "now reads: Tam hits Dragon" in told["text"]
    assert (18, "d20") in workings["Tam's melee weapon attack: 25, a hit"]
    assert workings["The DC of Tam's stunning-strike: 14"] == [
        (8, "base"), (3, "proficiency"), (3, "Wis"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("line", "term"),
    [
        ("cast Osk fireball Mage", "+4  Int"),
        ("cast Osk fireball Mage --dc 11", "11  --dc"),
        ("cast Mage fireball Osk", "14  spell save DC"),
    ],
)
def test_a_dc_is_broken_down(fight, line, term):
    fight(line)
    assert term in fight("explain last").partition("The DC of")[2]


def test_the_players_are_told_their_own_dcs_and_no_foes(fight):
    fight.run("act Dragon frightful-presence Osk --d20 1\nstart --order Osk,Mage\nnext --d20 1")
    fight.run("cast Mage fireball Ilsa\nsave Osk dex --dc 12\nnext --to Ilsa")
    fight.run("cast Ilsa hold-person Mage")
    shown = fight("log --players") + fight("status --players") + fight("export --players")
    assert "vs DC 16" in shown
    assert "vs DC 12" in shown
    for secret in ("DC 19", "DC 14", '"dc":19', '"dc":14'):
        assert secret not in shown
    assert "The DC of" not in fight("explain 8 --players")
    assert "19" not in fight("explain 8 --players")


def test_no_offer_would_take_back_a_response_or_change_nothing(fight):
    fight("cast Osk magic-missile Mage")
    assert [offer["who"] for offer in fight.json("cast Mage shield")["offers"]] == ["Osk"]
    assert "legendary-resistance" not in fight("cast Osk fireball Dragon --d20 1")
    assert "legendary-resistance" in fight("cast Osk lightning-bolt Dragon --d20 1")


def test_a_spell_kept_up_without_concentration_is_in_the_status(fight):
    fight.run("cast Ilsa spiritual-weapon --center 2,2\ncast Osk mage-armor")
    for printed in (fight("status"), fight("status --players")):
        assert printed.count("keeping up") == 1
        assert "keeping up spiritual-weapon (10 rounds)" in printed


def test_the_audit_says_what_a_changed_sheet_was(fight):
    fight.run("start\nset Dragon --ac 30 --at 9,9 --str 30")
    assert "(was --ac 19 --at 4,0 --str 27)" in fight("audit")
    assert "--ac" not in fight("audit --players")


def test_the_audit_counts_the_die_that_stands_after_a_correction_is_undone(fight):
    fight.run("save Osk dex --d20 14\namend last --d20 2\nundo")
    assert "mean 14.0 over 1" in fight("audit")


def test_a_creature_stands_for_its_cell_and_half_a_name_for_a_choice(fight):
    fight("start --order Osk")
    session = Session()
    try:
        assert spelled_out(["fireball", "--center", "drag"], session)[-1] == "5,1"
        assert spelled_out(["reduce", "Mage"], session) == ["cast", " Osk", "reduce", "Mage"]
        with pytest.raises(Refusal, match="no creature named 'nobody'"):
            spelled_out(["fireball", "--center", "nobody"], session)
    finally:
        session.close()


def test_a_row_too_long_for_the_terminal_is_wrapped(monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setitem(os.environ, "COLUMNS", "30")
    lines = table_lines([("54", "1, " * 14, "spell"), ("-7", "halved", "save")], "  ")
    assert max(map(len, lines)) < 30
    assert lines[-1] == "  -7  halved  save"


def test_a_round_against_the_dragon_takes_twenty_lines_at_most():
    script = (ROOT / "examples/dragon.fight").read_text()
    played = script.partition("# Round 1.")[2].partition("expect")[0].splitlines()
    # With the `next` that would close it.
    assert len([line for line in played if line and line[0] != "#"]) + 1 <= 20


def test_the_audit_lists_a_bare_roll_made_again(fight):
    fight.run("roll 1d20 --by Osk\nroll 1d20 --by Osk")
    assert "The same roll again at once" in fight("audit")


def test_an_amendment_still_stands_once_its_action_is_accepted(fight):
    fight.run("save Osk dex --dc 12 --label s\namend s --dc 13\ncontest s unfair\naccept s")
    standings = [revision["standing"] for revision in fight.json("explain s")["revisions"]]
    assert standings[:2] == ["superseded", "in force"]


def test_the_players_do_not_learn_what_a_foe_has_left(fight):
    fight.run("act Dragon breath Tam\nstart --order Osk,Dragon,Mage")
    assert "rolls 1d6 to recharge fire-breath: 2." in fight("next --d6 2")
    fight.run("next\ncast Mage cone-of-cold Tam --d8 1,1,1,1,1,1,1,1 --label cone")
    fight.run("cast Mage cone-of-cold Dragon --cost free --force\nset Mage --slots 4 --before cone")
    assert "slot" in fight("log --round 1")
    shown = fight("log --players --round 1") + fight("status --players --json")
    assert fight.json("status --players")["conflicts"]
    assert "recharge" not in shown + fight("explain 10 --players")
    assert "-level slot" not in shown
    assert "no slot" not in shown


def test_what_is_left_to_the_referee_is_said_once(fight):
    assert fight("spawn giant spider").count("cutting the web") == 1


def test_a_creature_that_is_only_moved_by_hand_is_placed(fight):
    assert "Mage is placed at 7,1." in fight("set Mage --at 7,1")
