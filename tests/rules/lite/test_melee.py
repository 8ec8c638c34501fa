"""Turns, bare d20s, damage reduction and dual wielding."""

from functools import partial

import pytest

from support.rules import aim, dealt, pairing, play, terms

fight = partial(play, rules="lite")
duel = pairing("lite", "Hild --pc --hp 20", "Troll --hp 200")


def test_the_order_is_the_order_added_and_no_die_is_rolled(table):
    duel(table, "", "", "add Imp --hp 3", "next", "next", "next")
    table.run("expect round=2 order=Hild,Troll,Imp")


def test_the_referee_sets_the_order(table):
    fight(table, "add Hild --pc --hp 9\nadd Troll --hp 9\nstart --order Troll,Hild\nnext\nnext")
    table.run("expect round=2 order=Troll,Hild")


@pytest.mark.parametrize(
    "action",
    ["attack Hild Troll --d20 1", "act Hild dash", "act Hild cast", "grapple Hild Troll --d20 5,5"],
)
def test_a_turn_is_a_move_and_one_action(table, action):
    duel(table, "", "", action, "move Hild --distance 30")
    assert "no action left" in table.refused("attack Hild Troll --d20 1")


def test_speed_defaults_to_30(table):
    duel(table)
    assert "has 30 ft left" in table.refused("move Hild --distance 35")


def test_dashing_is_a_second_move(table):
    duel(table, "--speed 20", "", "act Hild dash")
    assert "has 40 ft left" in table.refused("move Hild --distance 45")


def test_walking_away_is_safe(table):
    duel(table, "--at 0,0", "--at 1,0", "move Hild --to 0,5")
    table.run("expect waiting=\nexpect Hild at=0,5")


@pytest.mark.parametrize(
    ("sheet", "ac"), [("", 10), ("--shield", 12), ("--ac 15", 15), ("--ac 15 --shield", 17)]
)
def test_a_shield_adds_2(table, sheet, ac):
    duel(table, sheet)
    assert table.creature("Hild")["ac"] == ac


def test_a_monster_is_dead_at_0(table):
    duel(table, "", "", "damage Troll 250")
    table.run("expect Troll hp=0 state=dead")


def test_a_player_character_is_dying_until_healed(table):
    duel(table, "", "", "damage Hild 99", *["next"] * 8, "damage Hild 99")
    assert "is dying" in table.refused("attack Hild Troll --d20 1")
    table.run("expect Hild hp=0 state=dying\nheal Hild 1\nexpect Hild hp=1 state=up")


@pytest.mark.parametrize(("face", "dc", "damage"), [(11, 12, 6), (12, 12, 0), (1, 1, 0)])
def test_a_save_is_a_plain_d20(table, face, dc, damage):
    duel(table, "--level 9 --str-bonus 4", "", f"save Hild --dc {dc} --d20 {face}")
    assert dealt(table, "damage Hild 6 --if last:failed") == damage


def test_melee_is_a_bare_d20(table):
    duel(table, "--level 9 --str-bonus 4 --weapon longsword", "--ac 13")
    assert dealt(table, "attack Hild Troll --d20 12 --cost free") == 0
    assert dealt(table, "attack Hild Troll --d20 13 --d8 1") > 0


def test_a_natural_1_is_nothing_special(table):
    duel(table, "--weapon club")
    assert dealt(table, "attack Hild Troll --d20 1 -b 9 --d4 2") == 2


@pytest.mark.parametrize(("bonus", "damage"), [(3, 7), (0, 4), (-1, 3), (-5, 0)])
def test_melee_damage_is_the_weapon_and_the_strength_bonus(table, bonus, damage):
    duel(table, f"--str-bonus {bonus} --weapon longsword")
    assert dealt(table, "attack Hild Troll --d20 15 --d8 4") == damage


def test_a_weapon_without_dice_deals_no_strength_damage(table):
    duel(table, "--str-bonus 3 --weapon net")
    assert dealt(table, "attack Hild Troll --d20 15") == 0


@pytest.mark.parametrize(("face", "damage"), [(6, 3), (4, 1), (3, 0), (1, 0)])
def test_dr_comes_off_each_hit_to_no_less_than_0(table, face, damage):
    duel(table, "--weapon longsword", "--dr 3")
    for _ in range(2):
        assert dealt(table, f"attack Hild Troll --d20 15 --d8 {face} --cost free") == damage


@pytest.mark.parametrize(("face", "damage"), [(9, 8), (10, 2)])
def test_dr_comes_off_after_a_save_has_halved(table, face, damage):
    duel(table, "", "--dr 3")
    assert dealt(table, f"damage Troll 11 --dc 10 --half --d20 {face}") == damage


def test_dr_comes_off_a_hit_of_two_types_once(table):
    duel(table, "--weapon longsword", "--dr 3")
    assert dealt(table, "attack Hild Troll --d20 15 --d8 2 -d '5 fire'") == 4


def test_a_natural_20_doubles_the_whole_damage(table):
    duel(table, "--str-bonus 2 --weapon longsword")
    assert dealt(table, "attack Hild Troll --d20 20 --d8 5 -d '1d6 fire' --d6 3") == 20


def test_a_natural_20_ignores_dr(table):
    duel(table, "--weapon longsword", "--dr 9")
    assert dealt(table, "attack Hild Troll --d20 20 --d8 2") == 4


@pytest.mark.parametrize("how", ["--with mace", "--with shortbow --distance 180"])
def test_a_natural_20_always_hits(table, how):
    duel(table, "--weapon mace,shortbow", "--ac 30")
    assert dealt(table, f"attack Hild Troll {how} --d20 20 --d6 2") == 4


def test_explain_shows_the_doubling_and_the_dr(table):
    duel(table, "--weapon club", "--dr 2", "attack Hild Troll --d20 15 --d4 3")
    assert terms(table)["DR against bludgeoning"] == -2
    table("amend last --d20 20")
    assert (terms(table)["doubled bludgeoning"], terms(table)["DR"]) == (3, None)


@pytest.mark.parametrize("weapon", ["spear", "glaive", "halberd", "pike", "club --tags reach"])
def test_long_weapons_strike_from_the_second_rank(table, weapon):
    duel(table, "--at 0,0", "--at 2,0", "add Ally --pc --hp 9 --at 1,0", f"arm Hild {weapon}")
    table("attack Hild Troll --d20 1")
    assert "melee" in table("explain last")


@pytest.mark.parametrize(("weapon", "feet"), [("longsword", 5), ("pike", 10)])
def test_melee_is_refused_beyond_reach(table, weapon, feet):
    duel(table, f"--weapon {weapon}")
    assert f"reaches {feet} ft" in table.refused(f"attack Hild Troll --distance {feet + 5}")


def dual(table, *lines, troll=""):
    hild = "--str-bonus 3 --shield --weapon longsword,dagger,greatsword"
    duel(table, hild, troll, "wield Hild longsword dagger", *lines)


MISS = "attack Hild Troll --d20 1"
OFFHAND = "attack Hild Troll --offhand --d20 15 --d4 2"


def test_dual_wielding_takes_one_handed_weapons(table):
    dual(table)
    assert "one-handed" in table.refused("wield Hild greatsword dagger")
    assert "one-handed" in table.refused("wield Hild dagger greatsword")


def test_a_shield_gives_nothing_while_two_weapons_are_wielded(table):
    dual(table, "expect Hild ac=10", "wield Hild longsword")
    assert table.creature("Hild")["ac"] == 12


def test_the_primary_attack_has_no_penalty(table):
    dual(table)
    assert aim(table, "Hild Troll").bonus == 0


def test_the_free_attack_after_a_miss_is_the_weapons_dice_only(table):
    dual(table, "arm Hild dagger --magic 1", MISS)
    assert dealt(table, OFFHAND) == 2


@pytest.mark.parametrize(
    "before",
    [
        [],
        ["attack Hild Troll --d20 15 --d8 1"],
        [MISS, "move Hild --distance 5"],
        [MISS, "next", "next"],
        ["wield Hild dagger longsword", f"{MISS} --distance 20"],
        ["wield Hild longsword", MISS, "wield Hild longsword dagger"],
    ],
    ids=["first", "a hit", "a move", "a turn later", "a throw", "drawn late"],
)
def test_the_free_attack_comes_only_straight_after_a_melee_miss(table, before):
    dual(table, *before)
    assert "straight after" in table.refused(OFFHAND)


def test_the_free_attack_is_not_doubled_on_a_20_but_ignores_dr(table):
    dual(table, MISS, troll="--dr 2")
    assert dealt(table, "attack Hild Troll --offhand --d20 20 --d4 3") == 3


def test_the_free_attack_is_made_once(table):
    dual(table, MISS, "attack Hild Troll --offhand --d20 1")
    assert "not back yet" in table.refused(OFFHAND)


def test_the_free_attack_skips_a_turn_once_used(table):
    dual(table, MISS, OFFHAND, "next", "next", MISS)
    assert "not back yet" in table.refused(OFFHAND)
    table.run(f"next\nnext\n{MISS}")
    assert dealt(table, OFFHAND) == 2


def test_a_free_attack_not_taken_costs_nothing(table):
    dual(table, MISS, "next", "next", MISS)
    assert dealt(table, OFFHAND) == 2


def test_amending_the_miss_to_a_hit_puts_the_free_attack_in_conflict(table):
    dual(table, f"{MISS} --label first", OFFHAND)
    table.run("amend first --d20 15 --d8 4\nexpect Troll hp=193\nexpect conflicts=1")
