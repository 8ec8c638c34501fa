"""The sheet, the attack matrices, the ability tables and the weapons."""

from functools import partial

import pytest

from support.rules import aim, dealt, pairing, play, terms

fight = partial(play, rules="adnd1e")
duel = pairing("adnd1e", "Bran --hp 9 --pc", "Orc --hp 500")


FIGHTER = {
    0: 11, 1: 10, 2: 10, 3: 8, 4: 8, 5: 6, 6: 6, 7: 4, 8: 4, 9: 2, 10: 2, 11: 0, 12: 0,
    13: -2, 14: -2, 15: -4, 16: -4, 17: -6, 30: -6,
}  # fmt: skip
CLERIC = {
    1: 10, 3: 10, 4: 8, 6: 8, 7: 6, 9: 6, 10: 4, 12: 4, 13: 2, 15: 2, 16: 0, 18: 0, 19: -1, 30: -1,
}  # fmt: skip
THIEF = {1: 11, 4: 11, 5: 9, 8: 9, 9: 6, 12: 6, 13: 4, 16: 4, 17: 2, 20: 2, 21: 0, 30: 0}
MAGIC_USER = {1: 11, 5: 11, 6: 9, 10: 9, 11: 6, 15: 6, 16: 3, 20: 3, 21: 1, 30: 1}
MONSTER = {
    "1/2": 11, "1-2": 11, "1-1": 10, "1": 9, "1+1": 8, "1+3": 8, "2": 6, "3": 6, "4": 5, "5": 5,
    "6": 3, "7": 3, "8": 2, "9": 2, "10": 0, "11": 0, "12": -1, "13": -1, "14": -2, "15": -2,
    "16": -3, "40": -3,
}  # fmt: skip


def across(table, option, values, read, who="Bran"):
    """What `read` gives with each value of an option."""
    found = {}
    for value in values:
        table(f"set {who} {option}={value}")
        found[value] = read()
    return found


def needs(table):
    return lambda: aim(table, "Bran Orc").needs


@pytest.mark.parametrize(
    ("name", "column"),
    [
        *((name, FIGHTER) for name in ("fighter", "paladin", "ranger")),
        *((name, CLERIC) for name in ("cleric", "druid", "monk")),
        *((name, THIEF) for name in ("thief", "assassin")),
        *((name, MAGIC_USER) for name in ("magic-user", "illusionist")),
    ],
)
def test_class_matrix_against_ac_10(table, name, column):
    duel(table, f"--class {name}")
    assert across(table, "--level", column, needs(table)) == column


def test_monster_matrix_against_ac_10(table):
    duel(table)
    assert across(table, "--hd", MONSTER, needs(table)) == MONSTER


def test_a_plus_above_3_is_one_more_die(table):
    duel(table)
    expected = {"1+4": 6, "3+3": 6, "3+4": 5, "5+12": 3, "15+3": -2, "15+4": -3}
    assert across(table, "--hd", expected, needs(table)) == expected


def test_twenty_repeats_six_times(table):
    duel(table, "--class fighter")
    expected = {10: 10, 1: 19, 0: 20, -1: 20, -5: 20, -6: 21, -10: 25}
    assert across(table, "--ac", expected, needs(table), "Orc") == expected


@pytest.mark.parametrize(("sheet", "number"), [("", 9), ("--class fighter", 10)])
def test_defaults_are_one_hit_die_level_1_and_ac_10(table, sheet, number):
    duel(table, sheet)
    assert aim(table, "Bran Orc") == (0, 10, number)


def test_the_total_must_reach_the_number(table):
    duel(table, "--class fighter", "--ac 5")
    assert dealt(table, "attack Bran Orc --d20 14 --cost free") == 0
    assert dealt(table, "attack Bran Orc --d20 14 -b 1 --d2 2") == 2


def test_a_natural_1_can_hit(table):
    duel(table, "--class fighter --level 11")
    assert dealt(table, "attack Bran Orc --d20 1 --d2 2") == 2


def test_a_natural_20_can_miss(table):
    duel(table, "--class fighter", "--ac -6")
    assert dealt(table, "attack Bran Orc --d20 20") == 0


def test_a_natural_20_is_not_critical(table):
    duel(table)
    assert dealt(table, "attack Bran Orc --d20 20 --d2 2") == 2


def test_a_stat_blocks_bonus_is_on_the_matrix_and_its_numbers_are_final(table):
    duel(table, "--hd 4 --str 18/00")
    table("arm Bran claw --to-hit 2 --damage 3")
    assert aim(table, "Bran Orc") == (2, 10, 5)
    assert dealt(table, "attack Bran Orc --d20 3") == 3


STRENGTH = {
    "3": (-3, -1), "4": (-2, -1), "5": (-2, -1), "6": (-1, 0), "7": (-1, 0), "8": (0, 0),
    "15": (0, 0), "16": (0, 1), "17": (1, 1), "18": (1, 2), "18/01": (1, 3), "18/50": (1, 3),
    "18/51": (2, 3), "18/75": (2, 3), "18/76": (2, 4), "18/90": (2, 4), "18/91": (2, 5),
    "18/99": (2, 5), "18/00": (3, 6),
}  # fmt: skip


def test_strength_table(table):
    duel(table, "--weapon club")

    def read():
        damage = dealt(table, "attack Bran Orc --d20 19 --d6 5 --cost free")
        return aim(table, "Bran Orc").bonus, damage - 5

    assert across(table, "--str", STRENGTH, read) == STRENGTH


def test_strength_does_nothing_for_missiles(table):
    duel(table, "--str 18/00 --weapon long-bow")
    assert aim(table, "Bran Orc").bonus == 0
    assert dealt(table, "attack Bran Orc --d20 19 --d6 5") == 5


def test_dexterity_adjusts_missiles(table):
    duel(table, "--weapon long-bow")
    expected = {3: -3, 4: -2, 5: -1, 6: 0, 7: 0, 14: 0, 15: 0, 16: 1, 17: 2, 18: 3}
    assert across(table, "--dex", expected, lambda: aim(table, "Bran Orc").bonus) == expected


def test_dexterity_does_not_adjust_melee(table):
    duel(table, "--dex 18 --weapon club")
    assert aim(table, "Bran Orc").bonus == 0


def test_dexterity_adjusts_armour_class(table):
    duel(table, "--ac 5")
    expected = {3: 9, 4: 8, 5: 7, 6: 6, 7: 5, 14: 5, 15: 4, 16: 3, 17: 2, 18: 1}
    assert across(table, "--dex", expected, lambda: table.creature("Bran")["ac"]) == expected


def test_status_shows_the_frontal_total(table):
    duel(table, "--ac 3 --shield --dex 17")
    assert table.creature("Bran")["ac"] == -1


def test_an_effects_ac_bonus_lowers_armour_class(table):
    duel(table, "--ac 5")
    table("effect Bran ring --ac-bonus 2")
    assert table.creature("Bran")["ac"] == 3


# With every die entered as its highest face.
WEAPONS = {
    "dagger": ("--d4 4", 4, "--d3 3", 3),
    "hand-axe": ("--d6 6", 6, "--d4 4", 4),
    "battle-axe": ("--d8 8", 8, "--d8 8", 8),
    "club": ("--d6 6", 6, "--d3 3", 3),
    "mace": ("--d6 6", 7, "--d6 6", 6),
    "staff": ("--d6 6", 6, "--d6 6", 6),
    "spear": ("--d6 6", 6, "--d8 8", 8),
    "short-sword": ("--d6 6", 6, "--d8 8", 8),
    "long-sword": ("--d8 8", 8, "--d12 12", 12),
    "two-handed-sword": ("--d10 10", 10, "--d6 6,6,6", 18),
    "halberd": ("--d10 10", 10, "--d6 6,6", 12),
    "ranseur": ("--d4 4,4", 8, "--d4 4,4", 8),
    "spetum": ("--d6 6", 7, "--d6 6,6", 12),
    "long-bow": ("--d6 6", 6, "--d6 6", 6),
    "unarmed": ("--d2 2", 2, "--d2 2", 2),
}


@pytest.mark.parametrize("weapon", WEAPONS)
def test_weapon_damage_by_the_targets_size(table, weapon):
    faces, usual, large_faces, large = WEAPONS[weapon]
    duel(table, f"--weapon {weapon}")
    blow = "attack Bran Orc --d20 19 --cost free"
    assert dealt(table, f"{blow} {faces}") == usual
    table("set Orc --size small")
    assert dealt(table, f"{blow} {faces}") == usual
    table("set Orc --size large")
    assert dealt(table, f"{blow} {large_faces}") == large


def test_range_bands_of_the_long_bow(table):
    duel(table, "--weapon long-bow")
    expected = {70: 0, 71: -2, 140: -2, 141: -5, 210: -5}
    assert {d: aim(table, f"Bran Orc --distance {d}").bonus for d in expected} == expected
    assert "carries 210 ft" in table.refused("attack Bran Orc --distance 211")


def test_a_thrown_weapon_is_a_missile(table):
    duel(table, "--str 18/00 --dex 16 --weapon hand-axe")
    table("arm Bran hand-axe --range 10/20/30")
    assert aim(table, "Bran Orc --distance 15").bonus == 1 - 2


def test_melee_needs_reach(table):
    duel(table, "--weapon club")
    assert "reaches 5 ft" in table.refused("attack Bran Orc --distance 10")


def test_magic_adds_to_the_roll_and_the_damage(table):
    duel(table)
    table("arm Bran club --magic 2")
    assert dealt(table, "attack Bran Orc --d20 7 --d6 1") == 3


def test_a_hit_deals_at_least_1(table):
    duel(table, "--str 3")
    assert dealt(table, "attack Bran Orc --d20 19 --d2 1") == 1


def test_a_touch_is_up_against_the_whole_armour_class(table):
    duel(table, "", "--ac 3 --shield")
    table("arm Bran chill --damage none --tags touch")
    assert aim(table, "Bran Orc") == (0, 2, 17)


def test_a_touch_without_dice_deals_no_strength_damage(table):
    duel(table, "--str 18/00")
    table("arm Bran chill --damage none --tags touch")
    assert "hits" in table("attack Bran Orc --d20 19")
    assert table.creature("Orc")["hp"] == 500


@pytest.mark.parametrize(("roll", "hp"), [("--d20 13", 494), ("--d20 14", 500)])
def test_a_save_is_a_plain_d20(table, roll, hp):
    duel(table, "", "--dex 18 --hd 12")
    table(f"save Orc --dc 14 {roll}")
    table("damage Orc 6 --if last:failed")
    assert table.creature("Orc")["hp"] == hp


def test_a_natural_1_fails_a_save(table):
    duel(table)
    assert dealt(table, "damage Orc 6 --save poison --dc 2 -b 9 --d20 1") == 6


def test_speed_defaults_to_120_feet(table):
    duel(table)
    assert "has 120 ft left" in table.refused("move Bran --distance 125")


@pytest.mark.parametrize(
    ("sheet", "reason"),
    [
        ("--class fighter --hd 2", "both a class and hit dice"),
        ("--level 3", "no class"),
        ("--class wizard", "wizard"),
        ("--str 19", "not a Strength"),
        ("--dex 19", "--dex"),
        ("--routines 0", "--routines"),
        ("--facing 1,0", "--facing"),
        ("--at 0,0 --facing 2,0", "--facing"),
    ],
)
def test_an_impossible_sheet_is_refused(table, sheet, reason):
    fight(table, "")
    assert reason in table.refused(f"add Bran --hp 9 {sheet}")


def test_a_strength_score_survives_a_change_of_rules(table):
    table.run("new change --rules 5e\nadd Bran --hp 9 --str 17\nadd Orc --hp 9")
    table.run("amend 1 --rules adnd1e\nexpect conflicts=0\nstart --order Bran")
    assert aim(table, "Bran Orc").bonus == 1


def test_explain_gives_the_number_needed_and_what_did_not_count(table):
    duel(table, "--class fighter --str 17", "--ac 5 --shield")
    table("attack Bran Orc --from rear --d20 3")
    assert "needs 15 against AC 5" in table("explain last")
    assert terms(table) == {"d20": 3, "Str": 1, "from the rear": 2, "armour": 5, "shield": None}
