"""Metres, armour, melee range and touch, and what is borrowed from the fifth edition."""

from functools import partial

import pytest

from support.rules import aim, dealt, pairing, play, terms

fight = partial(play, rules="metric")
duel = pairing("metric", "Mira --pc --hp 20", "Guard --hp 50")


def test_a_cell_is_a_metre_and_speed_defaults_to_9(table):
    duel(table, "--at 0,0")
    assert "takes 10 m of movement, and Mira has 9 m" in table.refused("move Mira --to 10,3")
    table.run("move Mira --to 9,9\nexpect Mira at=9,9")


@pytest.mark.parametrize(
    ("weapon", "normal", "long"),
    [("dagger", 6, 18), ("shortbow", 24, 96), ("blowgun", 7, 30), ("longbow", 45, 180)],
)
def test_ranges_convert_at_0_3_m_a_foot_rounded_down(table, weapon, normal, long):
    duel(table, f"--weapon {weapon}")
    shot = "attack Mira Guard --cost free --rule miss --d20 3,2 --distance"
    assert "disadvantage" not in table(f"{shot} {normal}")
    assert "disadvantage" in table(f"{shot} {normal + 1}")
    assert "disadvantage" in table(f"{shot} {long}")
    assert f"carries {long} m" in table.refused(f"{shot} {long + 1}")


def test_a_monster_from_the_bestiary_is_in_metres(table):
    fight(table, "add Mira --pc --hp 9\nadd --monster ogre\nstart --order Ogre")
    assert "has 12 m left" in table.refused("move Ogre --distance 13")
    assert "reaches 1 m" in table.refused("attack Ogre Mira --with greatclub --distance 2")


def test_the_attack_roll_and_damage_are_borrowed(table):
    duel(table, "--str 16 --level 5 --weapon longsword", "--ac 16")
    assert dealt(table, "attack Mira Guard --d20 9 --cost free") == 0
    assert dealt(table, "attack Mira Guard --d20 10 --d8 4") == 7


def test_criticals_are_borrowed(table):
    duel(table, "--str 16 --weapon longsword", "--ac 30")
    assert dealt(table, "attack Mira Guard --d20 20 --d8 4,5") == 12


def test_initiative_is_borrowed(table):
    fight(table, "add Guard --hp 9\nadd Mira --pc --hp 9 --dex 16\nstart --d20 12,10")
    table.run("expect order=Mira,Guard")


def test_conditions_are_borrowed_with_a_metre_for_5_feet(table):
    duel(table, "--reach-class 1", "", "effect Guard prone")
    blow = "attack Mira Guard --cost free --d20 2,15 --distance"
    assert dealt(table, f"{blow} 1") == 1
    assert dealt(table, f"{blow} 2") == 0


def test_dying_is_borrowed(table):
    duel(table, "", "", "damage Mira 20", "next", "next --d20 9")
    table.run("expect Mira state=dying failures=1 conditions=prone,unconscious")


def test_a_shove_pushes_one_metre(table):
    duel(table, "--at 0,0", "--at 1,0", "shove Mira Guard --push --d20 15,2")
    table.run("expect Guard at=2,0\nexpect waiting=")


def test_there_is_no_close_range_penalty(table):
    duel(table, "--weapon shortbow --at 0,0", "--at 1,0 --reactions 0")
    assert dealt(table, "attack Mira Guard --d20 15 --d6 4") == 4


@pytest.mark.parametrize(
    ("sheet", "ac", "touched"),
    [
        ("", 10, 10),
        ("--dex 8", 9, 9),
        ("--dex 18 --armor-bonus 8", 22, 14),
        ("--dex 14 --armor-bonus 3 --shield", 17, 14),
        ("--ac 18 --dex 14 --shield", 18, 18),
        ("--ac 18 --armor-bonus 6 --shield", 18, 12),
    ],
)
def test_armour_class_and_what_a_touch_leaves_of_it(table, sheet, ac, touched):
    duel(table, "", sheet)
    assert table.creature("Guard")["ac"] == aim(table, "Mira Guard").ac == ac
    assert aim(table, "Mira Guard --touch").ac == touched


def test_a_weapon_tagged_touch_ignores_armour(table):
    duel(table, "", "--armor-bonus 5", "arm Mira wand --damage 1 --tags touch")
    assert aim(table, "Mira Guard").ac == 10


@pytest.mark.parametrize("weapon", ["club", "dagger", "shortbow"])
def test_a_touch_needs_melee_range(table, weapon):
    duel(table, f"--weapon {weapon}")
    assert "1 m" in table.refused("attack Mira Guard --touch --distance 2 --d20 15")


def test_explain_shows_the_armour_that_a_touch_ignored(table):
    duel(table, "", "--armor-bonus 5 --shield", "attack Mira Guard --touch --d20 2")
    assert (terms(table)["armour"], terms(table)["shield"]) == (None, 2)
    assert "a touch attack" in table("explain last")


def test_a_melee_attack_costs_the_attack_action(table):
    duel(table, "", "", "attack Mira Guard --d20 2")
    assert "no attack left" in table.refused("attack Mira Guard --d20 2")
    assert "no action left" in table.refused("act Mira dodge")


@pytest.mark.parametrize(
    ("sheet", "weapon", "metres"),
    [
        ("", "club", 1),
        ("", "glaive", 1),
        ("", "glaive --reach 3", 3),
        ("--reach-class 1", "club", 2),
        ("--reach-class 2", "club", 4),
        ("--reach-class 3", "club", 6),
        ("--reach-class 1", "glaive --reach 3", 4),
    ],
)
def test_melee_range(table, sheet, weapon, metres):
    duel(table, f"--at 0,0 {sheet}", f"--at {metres + 1},0", f"arm Mira {weapon}")
    assert f"reaches {metres} m" in table.refused("attack Mira Guard --d20 2")
    table(f"set Guard --at {metres},0")
    assert "misses" in table("attack Mira Guard --d20 2")


def test_there_are_three_reach_classes(table):
    duel(table)
    assert "--reach-class" in table.refused("set Mira --reach-class 4")
