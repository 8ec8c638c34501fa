"""Undo, redo, and the dice that an undone action leaves behind."""

import pytest


def dice(table, ref="last"):
    return [(die["sides"], die["face"], die["use"]) for die in table.json(f"explain {ref}")["dice"]]


def test_undo_takes_the_damage_back(duel):
    duel("attack Mira Orc --d20 14 --d8 6")
    assert "Orc: HP 21 -> 30" in duel("undo")


def test_undo_steps_over_actions_and_amendments_in_the_order_recorded(duel):
    duel.run("""
        damage Orc 5
        amend 5 --as "damage Orc 7"
        damage Orc 1
        undo --steps 2
        expect Orc hp=25
        redo
        expect Orc hp=23
    """)


def test_undo_to_leaves_that_action_as_the_latest(duel):
    duel.run("""
        damage Orc 1 --label first
        damage Orc 2
        amend first --as "damage Orc 9"
        undo --to first
        expect Orc hp=29
        ! undo --to first
    """)


@pytest.mark.parametrize("command", ["undo", "redo"])
def test_a_bare_number_is_an_error_with_a_hint(duel, command):
    assert f"{command} --steps 2" in duel.refused(f"{command} 2", status=2)


def test_the_opening_cannot_be_undone(duel):
    assert "only 3 steps" in duel.refused("undo --steps 4")


def test_a_new_action_ends_the_chance_to_redo(duel):
    duel.run("damage Orc 1\nundo\nnote on")
    assert "nothing to redo" in duel.refused("redo")


def test_a_number_is_never_used_twice(duel):
    duel.run("damage Orc 1\nundo")
    assert duel.json("damage Orc 2")["action"] == 6


def test_last_passes_over_what_is_undone_or_dropped(duel):
    duel.run("damage Orc 1\ndamage Orc 2\ndamage Orc 3\nundo\ndrop last")
    assert duel.json("explain last")["action"] == 5


def test_undo_reopens_an_ended_fight(duel):
    assert "`undo` reopens" in duel("end")
    assert "has ended" in duel.refused("attack Mira Orc")
    duel.run("undo\nattack Mira Orc")


def test_an_undo_can_be_a_dry_run(duel):
    duel("damage Orc 5")
    assert "HP 25 -> 30" in duel("undo --dry-run")
    assert duel.creature("Orc")["hp"] == 25


def test_the_next_action_of_that_kind_inherits_the_dice(duel):
    duel("roll 30d100 --by Mira")
    rolled = dice(duel)
    duel("undo")
    assert "dice kept from 5" in duel("roll 30d100 --by Mira")
    assert dice(duel) == rolled


def test_spare_and_dormant_dice_are_inherited_too(duel):
    duel.run("attack Mira Orc --d20 9,17 --d8 6\namend 5 --cover half\nundo --to 4")
    duel("attack Mira Orc --adv")
    assert dice(duel) == [(20, 9, "used"), (20, 17, "used"), (8, 6, "used")]


def test_two_undone_attacks_hand_their_dice_on_in_order(duel):
    duel.run("""
        attack Mira Orc --d20 14 --d8 6
        attack Mira Orc --d20 15 --d8 1
        undo --steps 2
        attack Mira Orc
        expect Orc hp=21
        attack Mira Orc
        expect Orc hp=17
    """)


def test_dice_are_not_inherited_in_a_later_turn(duel):
    duel.run("amend 1 --option table-dice\nattack Mira Orc --d20 14 --d8 6\nundo\nnext\nnext")
    assert "d20" in duel.refused("attack Mira Orc")


def test_entered_faces_take_the_place_of_inherited_dice(duel):
    duel.run("attack Mira Orc --d20 14 --d8 6\nundo\nattack Mira Orc --d20 2")
    assert dice(duel) == [(20, 2, "used")]


def test_reroll_rolls_afresh(duel):
    duel.run("roll 30d100\nundo\nroll 30d100 --reroll")
    assert dice(duel, 6) != dice(duel, 5)


def test_a_death_save_belongs_to_its_turn_and_survives_an_undo(duel):
    duel.run("""
        next
        damage Mira 24
        next --d20 1
        undo
        note "something else first"
        next
        expect Mira failures=2
    """)


def test_no_overrides_refuses_new_faces_after_an_undo(duel):
    duel.run("amend 1 --option no-overrides\nattack Mira Orc\nundo")
    assert "no-overrides" in duel.refused("attack Mira Orc --d20 20")
    assert "no-overrides" in duel.refused("attack Mira Orc --reroll")
