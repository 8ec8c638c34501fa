"""Amending, dropping and inserting actions."""

import json

import pytest


def test_named_options_replace_the_old_ones(duel):
    duel.run("attack Mira Orc -d 5 --d20 14 --d8 1\namend last -d 2\nexpect Orc hp=24")


def test_add_keeps_the_old_ones(duel):
    duel.run("attack Mira Orc -d 5 --d20 14 --d8 1\namend last --add -d 2\nexpect Orc hp=19")


def test_each_flag_has_a_no_form(duel):
    duel.run("attack Mira Orc --adv --d20 2,14 --d8 1\namend last --no-adv\nexpect Orc hp=30")


@pytest.mark.parametrize("name", ["extra", "d"])
def test_unset_removes_an_option(duel, name):
    duel.run(f"attack Mira Orc -d 5 --d20 14 --d8 1\namend last --unset {name}\nexpect Orc hp=26")


def test_unsetting_what_is_not_set_is_refused(duel):
    assert "no 'cover' to unset" in duel.refused("amend 3 --unset cover")


def test_a_sheet_option_can_be_unset(duel):
    duel.run("attack Mira Orc --d20 14 --d8 1\namend 2 --unset str\nexpect Orc hp=29")


def test_as_keeps_the_number_and_label(duel):
    duel.run('damage Orc 1 --label hurt\namend hurt --as "heal Orc 1"')
    assert duel.json("explain hurt")["declared"] == "heal Orc 1 --label hurt"
    assert duel.json("explain hurt")["action"] == 5


def test_an_argument_can_be_amended_by_name(duel):
    duel.run("damage Orc 1\namend last --targets Mira\nexpect Mira hp=23")


def test_an_option_of_another_command_is_refused(duel):
    assert "Action 3 is `add`" in duel.refused("amend 3 --cover half")


def test_an_amendment_that_the_rules_refuse_records_nothing(duel):
    duel("attack Mira Orc")
    assert "total cover" in duel.refused("amend last --cover total")


@pytest.mark.parametrize(
    "line", ["drop 1", "note x --before 1", "amend 1 --after 3", "amend 3 --before 3"]
)
def test_the_opening_stays_first_and_nothing_moves_beside_itself(duel, line):
    assert duel.refused(line)


def test_an_amendment_is_one_commit_that_holds_only_what_changed(duel):
    duel.run("attack Mira Orc --d20 9 --d8 1\n" + "damage Orc 1\nnext\n" * 10)
    before = duel("export").splitlines()
    duel("amend 5 --cover half")
    *unchanged, line = duel("export").splitlines()
    assert unchanged == before
    assert [entry["number"] for entry in json.loads(line)["commit"]["entries"]] == [5]


def test_an_action_can_be_moved(duel):
    duel.run("""
        attack Mira Orc --d20 7 --d8 1
        effect Mira inspired --attack-bonus 1
        amend last --before 5
        expect Orc hp=26
    """)


def test_a_name_is_resolved_once_when_it_is_recorded(duel):
    duel.run("damage o 5\nadd Ogre --hp 50 --before 3\nexpect Orc hp=25\nexpect conflicts=0")


def test_a_label_is_unique(duel):
    duel("note a --label mark")
    assert "Action 5 has the label" in duel.refused("note b --label MARK")


@pytest.mark.parametrize("label", ["12", "last"])
def test_a_label_is_neither_a_number_nor_last(duel, label):
    assert "cannot be a label" in duel.refused(f"note a --label {label}")


def test_an_unknown_label_gets_a_suggestion(duel):
    duel("note a --label swing")
    assert "Did you mean swing?" in duel.refused("drop swng")


def test_a_dry_run_rolls_no_die_and_says_that_it_took_the_average(duel):
    duel("attack Mira Orc --d20 7")
    before = duel("export")
    shown = duel("amend last -b 1 --dry-run")
    assert "Orc: HP 30 -> 23" in shown
    assert "Averaged, not rolled, for 5: Mira damage d8 4" in shown
    assert duel("export") == before


def test_the_difference_shows_the_ruling_the_results_and_the_creatures(duel):
    duel.run("attack Mira Orc --d20 9 --d8 6\nattack Mira Orc --d20 15 --d8 2\nnext")
    assert duel('amend 5 --cover half --why "behind the cart"').splitlines() == [
        "Amended 5: --cover half (behind the cart)",
        "  5  was  Mira hits Orc with longsword: 9 + 5 = 14 vs AC 13, 9 slashing.",
        "     now  Mira misses Orc with longsword: 9 + 5 = 14 vs AC 15.",
        "  Orc: HP 16 -> 25",
    ]


def test_the_difference_leaves_out_the_targets_that_fared_the_same(duel):
    duel("damage Mira,Orc 8 --save dex --dc 10 --d20 5,15")
    assert "Mira" not in duel("amend last --face Orc:d20=1")


def test_an_amendment_that_changes_no_result_says_so(duel):
    assert "No result changes." in duel("amend 3 --wis 12")


def test_an_if_link_follows_the_amendment(duel):
    duel.run("""
        attack Mira Orc --d20 9 --d8 1
        effect Orc prone --if last:hit
        amend 5 --cover half
        expect Orc conditions=
        expect conflicts=0
        amend 5 --cover none
        expect Orc conditions=prone
    """)


def test_concentration_that_now_holds_keeps_its_effect(duel):
    duel.run("""
        effect Mira bless --by Orc --concentration
        attack Mira Orc --d20 9,1 --d8 1
        expect Mira conditions=
        amend last --cover half
        expect Mira conditions=bless
    """)


def test_explain_lists_what_did_not_apply_and_why(duel):
    duel("attack Mira Orc --cover half --cover three-quarters --adv --dis --d20 9")
    shown = duel("explain last")
    assert "not applied: better cover counts" in shown
    assert "not applied: advantage and disadvantage cancel" in shown


def test_explain_shows_the_damage_step_by_step(duel):
    duel.run("set Orc --resist slashing\nattack Mira Orc --d20 14 --d8 6")
    damage = duel.json("explain last")["workings"][-1]
    assert [term["value"] for term in damage["terms"]] == [6, 3, -5]


def test_explain_gives_the_revisions_with_their_reasons(duel):
    duel.run('attack Mira Orc --d20 9 --d8 1\namend 5 --cover half --why "the cart"')
    revisions = duel.json("explain 5")["revisions"]
    assert [(r["cause"], r["standing"]) for r in revisions] == [
        ("As first played", "superseded"),
        ("Amended 5: --cover half (the cart)", "in force"),
    ]


def test_log_all_shows_what_was_undone_dropped_or_superseded(duel):
    duel.run('damage Orc 1\ndamage Orc 2\nundo\ndamage Orc 3\ndrop 7\namend 5 --as "damage Orc 4"')
    lines = duel.json("log --all")["lines"][4:]
    assert [(line["action"], line["standing"]) for line in lines] == [
        (5, "superseded"), (5, "in force"), (6, "undone"), (7, "dropped"),
    ]  # fmt: skip
