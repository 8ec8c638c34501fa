"""Where each face comes from, and that it stays with its action."""

import subprocess

import pytest

from support.table import FIGHTLOG, ROOT


def dice(table, ref="last"):
    return [(d["who"], d["purpose"], d["face"]) for d in table.json(f"explain {ref}")["dice"]]


def test_the_same_seed_gives_the_same_fight_in_a_new_process(table):
    command = [*FIGHTLOG, "--log", ":memory:", "run", "--json", ROOT / "examples/bridge.fight"]
    first, second = (subprocess.run(command, capture_output=True, check=True) for _ in range(2))
    assert first.stdout == second.stdout


def test_a_seed_gives_these_faces_on_every_platform(table):
    assert "[8, 6, 17, 11, 16, 9]" in table.run("new s --seed 7\nroll 6d20")


def test_without_a_seed_two_fights_differ(table):
    first, second = (table.run("new s\nroll 30d100").splitlines()[1] for _ in range(2))
    assert first != second


def test_one_more_die_early_shifts_no_later_die(table):
    table.run("new s --seed 1\nroll 2d100\nroll 9d100")
    later = dice(table, 3)
    table('amend 2 --as "roll 3d100"')
    assert dice(table, 3) == later


def test_faces_are_used_in_the_order_needed(duel):
    duel("effect Orc hex --by Orc --concentration")
    duel("attack Mira Orc --adv -b 1d4 -d 1d4 --d20 3,14,2 --d4 1,4 --d8 6")
    assert dice(duel) == [
        ("Mira", "attack", 3),
        ("Mira", "attack", 14),
        ("Mira", "bonus", 1),
        ("Mira", "damage", 6),
        ("Mira", "extra", 4),
        ("Orc", "concentration", 2),
    ]


def test_a_face_can_be_entered_for_one_roller_and_purpose(duel):
    duel("effect Orc hex --by Orc --concentration")
    duel("attack Mira Orc --face orc:concentration:d20=12 --d20 19 --d8 1")
    assert dice(duel) == [
        ("Mira", "attack", 19),
        ("Mira", "damage", 1),
        ("Orc", "concentration", 12),
    ]


def test_the_result_shows_who_got_each_face(duel):
    shown = duel("damage Mira,Orc 4 --save dex --dc 10 --d20 5 --d20 15,9")
    assert "Mira save d20 5; Orc save d20 15; spare d20 9" in shown


def test_the_engine_rolls_what_was_not_entered(duel):
    duel("roll 2d6 --d6 4")
    assert [d["source"] for d in duel.json("explain last")["dice"]] == ["entered", "engine"]


@pytest.mark.parametrize("faces", ["--d20 21", "--d20 0", "--d8 3,9", "--face d7=8"])
def test_an_impossible_face_is_refused(duel, faces):
    assert "cannot show" in duel.refused(f"attack Mira Orc {faces}")


def test_table_dice_refuses_naming_the_missing_die(duel):
    duel("amend 1 --option table-dice")
    assert "d8 for Mira's damage" in duel.refused("attack Mira Orc --d20 14")


def test_a_spare_serves_an_amendment(duel):
    duel.run("attack Mira Orc --d20 7 --d8 8\namend last -b 1\nexpect Orc hp=19")


def test_a_d8_never_serves_as_a_d10(duel):
    duel.run("amend 1 --option table-dice\nattack Mira Orc --d20 14 --d8 6")
    assert "needs a d10" in duel("amend last --two-handed")


def test_a_dormant_die_comes_back_with_its_face(duel):
    duel("attack Mira Orc --d20 9 -d 20d100")
    rolled = dice(duel)
    duel.run("amend last --cover half\namend last --unset cover")
    assert dice(duel) == rolled


def test_a_die_rolled_by_an_undone_amendment_is_not_rolled_again(duel):
    duel.run("attack Mira Orc --d20 14 --d8 1\namend last -d 20d100")
    rolled = dice(duel)
    duel.run("undo\namend last -d 20d100")
    assert dice(duel) == rolled


def test_a_mistyped_smite_can_be_undone_and_entered_again(duel):
    duel.run("""
        attack Mira Orc --d20 14 --d8 1
        amend last --add -d 2d8 --d8 4,7
        undo
        amend last --add -d 2d8 --d8 4,2
        expect Orc hp=20
    """)


def test_a_hit_that_becomes_critical_keeps_each_die_in_its_place(duel):
    duel.run("attack Mira Orc --d20 14 -d 1d8 --d8 1,2\namend last --add --rule crit --d8 5,6")
    assert [(purpose, face) for _, purpose, face in dice(duel)[1:]] == [
        ("damage", 1), ("critical", 5), ("extra", 2), ("critical", 6),
    ]  # fmt: skip


def test_a_target_keeps_its_save_when_another_is_left_out(duel):
    duel("damage Mira,Orc 4 --save dex --dc 10 --d20 5,15")
    duel.run('amend last --as "damage Orc 4 --save dex --dc 10"\nexpect Orc hp=30')


def test_giving_a_face_corrects_a_die(duel):
    duel("attack Mira Orc --d20 14 --d8 6")
    assert "Mira damage d8 6 -> 2" in duel("amend last --d8 2")
    assert duel.creature("Orc")["hp"] == 25


def test_a_dormant_die_can_be_corrected(duel):
    duel.run("""
        attack Mira Orc --d20 9 --d8 6
        amend last --cover half
        amend last --d8 1
        amend last --cover none
        expect Orc hp=26
    """)


def test_undoing_a_correction_restores_the_face_for_later_amendments(duel):
    duel.run("""
        attack Mira Orc --d20 7 --d8 8
        amend last -b 1 --d8 1
        undo
        amend last -b 1
        expect Orc hp=19
    """)


def test_an_amendment_never_rerolls(duel):
    duel("attack Mira Orc")
    assert "keeps the dice" in duel.refused("amend last --reroll")


def test_a_death_save_follows_its_turn_when_the_order_changes(table):
    table.run("""
        new saves --option table-dice
        add Mira --pc --hp 0/9
        add Orc --hp 9
        add Imp --hp 9
        start --order Orc,Mira,Imp
        next --d20 1
        next
        note "Imp's turn"
        amend 5 --order Orc,Imp,Mira
        expect Mira failures=2
        expect conflicts=0
    """)


def test_correcting_a_die_keeps_the_spares(duel):
    duel.run("attack Mira Orc --d20 2,17 --d8 1\namend last --d20 3\namend last --adv")
    assert [die["face"] for die in duel.json("explain last")["dice"]] == [3, 17, 1]


def test_a_further_face_corrects_a_spare(duel):
    duel.run("attack Mira Orc --d20 2,17,18\namend last --d20 2,4")
    assert [die["face"] for die in duel.json("explain last")["dice"]] == [2, 4, 18]


def test_entering_an_undone_face_again_corrects_nothing(duel):
    duel.run("""
        amend 1 --option table-dice --option no-overrides
        attack Mira Orc --d20 2
        amend last -b 10
        amend last --add --d8 1
        undo
    """)
    assert "was entered as 1" in duel.refused("amend last --add --d8 8")
    duel.run("amend last --add --d8 1\nexpect Orc hp=26")
    assert "corrected" not in [finding["kind"] for finding in duel.json("audit")["findings"]]


def test_a_die_that_comes_back_is_not_said_to_be_rolled(duel):
    duel.run("attack Mira Orc --d20 2\namend last -b 10\nundo")
    assert "Kept from before for 5: Mira damage d8" in duel("amend last -b 11")


def test_a_plain_roll_names_its_missing_die(duel):
    duel("amend 1 --option table-dice")
    assert "d6 for referee's roll." in duel.refused("roll 1d6")


@pytest.fixture
def interrupted(table):
    table.run("""
        new shot --rules metric --option table-dice
        add Mira --pc --hp 20 --at 0,0 --weapon shortbow
        add Orc --hp 50 --ac 15 --at 1,0 --weapon longsword
        start --order Mira,Orc
        attack Mira Orc --d20 15 --d6 3 --label shot
        pass
        effect Orc poisoned --if shot:hit
    """)
    return table


def test_an_interrupted_shot_that_lacks_a_die_has_no_effect(interrupted):
    interrupted.run("""
        amend shot --add -d 1d4
        expect Orc hp=50 conditions=
        amend 6 --add --d4 2
        expect Orc hp=45 conditions=poisoned
        expect conflicts=0
        audit
    """)


def test_an_interrupted_shots_die_is_corrected_once(interrupted):
    assert interrupted("amend shot --d20 16").count("Corrected") == 1
    assert [f["kind"] for f in interrupted.json("audit")["findings"]].count("corrected") == 1


def test_an_interrupted_shot_is_explained_with_its_dice_and_sums(interrupted):
    interrupted("amend shot --d20 16")
    dice = interrupted.json("explain shot")["dice"]
    assert sorted((die["face"], die["use"]) for die in dice) == [(3, "used"), (16, "used")]
    assert "Orc's AC: 15" in interrupted("explain shot")
