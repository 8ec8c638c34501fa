"""Two weapons, parrying, facing, and hindered, invisible and helpless targets."""

from functools import partial

import pytest

from support.rules import aim, dealt, play, terms

fight = partial(play, rules="adnd1e")

HELPLESS = ("asleep", "held", "paralyzed", "immobile", "bound")
# The orc has AC 2 from the front, 3 without its shield and 5 without its Dex bonus too.
CAST = """
add Bran --pc --hp 30 --weapon long-sword,dagger,hand-axe,mace,long-bow
add Orc --hp 99 --ac 5 --shield --dex 16
start --order Bran,Orc
"""


def opening(table, attack="Bran Orc"):
    return aim(table, attack)[:2]


@pytest.mark.parametrize("second", ["dagger", "hand-axe"])
def test_two_weapons_are_at_minus_2_and_minus_4(table, second):
    fight(table, CAST, f"wield Bran long-sword {second}")
    assert aim(table, "Bran Orc").bonus == -2
    assert aim(table, "Bran Orc --offhand").bonus == -4
    assert aim(table, f"Bran Orc --with {second}").bonus == -4


def test_the_second_weapon_is_a_dagger_or_hand_axe(table):
    fight(table, CAST)
    assert "dagger or a hand axe" in table.refused("wield Bran long-sword mace")


def test_a_two_handed_weapon_allows_no_second(table):
    fight(table, CAST)
    assert "both hands" in table.refused("wield Bran long-bow dagger")


@pytest.mark.parametrize(
    ("dex", "primary", "second"),
    [(3, -5, -7), (5, -3, -5), (6, -2, -4), (15, -2, -4), (16, -1, -3), (17, 0, -2), (18, 0, -1)],
)
def test_dexterity_adjusts_each_hand_never_past_0(table, dex, primary, second):
    fight(table, CAST, f"set Bran --dex {dex}", "wield Bran long-sword dagger")
    assert aim(table, "Bran Orc").bonus == primary
    assert aim(table, "Bran Orc --offhand").bonus == second


def test_a_weapon_drawn_beside_the_second_is_penalised_at_once(table):
    fight(table, CAST, "wield Bran long-sword dagger")
    assert aim(table, "Bran Orc --with mace").bonus == -2


def test_the_second_weapon_is_penalised_within_a_named_routine(table):
    fight(table, CAST, "set Bran --routine long-sword,dagger", "wield Bran long-sword dagger")
    table("attack Bran Orc --d20 1")
    assert aim(table, "Bran Orc").bonus == -4


def test_a_routine_holds_one_attack_with_each_weapon(table):
    fight(table, CAST, "wield Bran long-sword dagger", "attack Bran Orc --offhand --d20 1")
    assert "no dagger attack left" in table.refused("attack Bran Orc --offhand --d20 1")
    table("attack Bran Orc --d20 1")
    assert "no long-sword attack left" in table.refused("attack Bran Orc --d20 1")


def test_offhand_needs_a_second_weapon(table):
    fight(table, CAST)
    assert "no second weapon" in table.refused("attack Bran Orc --offhand --d20 1")


def test_the_second_weapon_displaces_a_shield_and_gives_no_defence(table):
    fight(table, CAST, "set Bran --shield", "expect Bran ac=9")
    table.run("wield Bran long-sword dagger\nexpect Bran ac=10\nwield Bran mace\nexpect Bran ac=9")


@pytest.mark.parametrize(("strength", "bonus"), [("18/00", -3), ("17", -1), ("16", 0), ("3", 0)])
def test_a_parry_takes_the_strength_bonus_off_melee_rolls(table, strength, bonus):
    fight(table, CAST, f"set Orc --str {strength}", "act Orc parry")
    assert aim(table, "Bran Orc").bonus == bonus


def test_a_parry_does_not_stop_missiles(table):
    fight(table, CAST, "set Orc --str 18/00", "act Orc parry")
    assert aim(table, "Bran Orc --with long-bow").bonus == 0


def test_one_who_parries_cannot_attack_until_the_next_round(table):
    fight(table, CAST, "act Orc parry", "next")
    assert "is parrying" in table.refused("attack Orc Bran --d20 1")
    table.run("next\nexpect Orc conditions=\nnext\nattack Orc Bran --d20 1")


def test_one_who_has_attacked_cannot_parry_until_the_next_round(table):
    fight(table, CAST, "attack Bran Orc --d20 1", "next")
    assert "has attacked this round" in table.refused("act Bran parry")
    table.run("next\nact Bran parry\nexpect Bran conditions=parrying")


ARCS = {"front": (0, 2), "flank": (0, 3), "rear-flank": (0, 5), "rear": (2, 5)}


@pytest.mark.parametrize("arc", ARCS)
def test_a_declared_side(table, arc):
    fight(table, CAST)
    assert opening(table, f"Bran Orc --from {arc}") == ARCS[arc]


def test_a_dexterity_penalty_still_counts_from_the_rear(table):
    fight(table, CAST, "set Orc --dex 3")
    assert opening(table, "Bran Orc --from rear") == (2, 9)


@pytest.mark.parametrize("condition", ["stunned", "prone", "motionless"])
def test_the_exposed_count_as_from_the_rear_at_plus_4(table, condition):
    fight(table, CAST, f"effect Orc {condition}")
    assert opening(table) == opening(table, "Bran Orc --from rear") == (4, 5)


@pytest.mark.parametrize(("condition", "bonus"), [("stunned", 4), ("prone", 0), ("motionless", 0)])
def test_of_the_exposed_only_the_stunned_are_easier_to_shoot(table, condition, bonus):
    fight(table, CAST, f"effect Orc {condition}")
    assert opening(table, "Bran Orc --with long-bow") == (bonus, 2)


def arcs_around(table, cells):
    names = {figures: arc for arc, figures in ARCS.items()}
    found = {}
    for cell in cells:
        table(f"set Bran --at {cell}")
        found[cell] = names[opening(table)]
    return found


@pytest.mark.parametrize(
    ("facing", "cells"),
    [
        ("6,5", ("6,4 6,5 6,6", "5,4 5,6", "4,4 4,6", "4,5")),
        ("4,4", ("4,5 4,4 5,4", "4,6 6,4", "5,6 6,5", "6,6")),
    ],
)
def test_facing_on_squares(table, facing, cells):
    fight(table, CAST, f"set Orc --at 5,5 --facing {facing}")
    expected = {cell: arc for arc, row in zip(ARCS, cells, strict=True) for cell in row.split()}
    assert arcs_around(table, expected) == expected


def test_facing_on_hexes(table):
    fight(table, CAST, "set Orc --at 5,5 --facing 6,5", option="hex")
    expected = {
        "6,5": "front", "5,6": "front", "6,4": "front", "4,6": "flank", "5,4": "flank",
        "4,5": "rear",
    }  # fmt: skip
    assert arcs_around(table, expected) == expected


def test_hexes_have_six_neighbours(table):
    fight(table, CAST, "set Orc --at 5,5", "set Bran --at 6,6", option="hex")
    assert "10 ft away" in table.refused("attack Bran Orc --d20 1")


def test_facing_of_a_large_figure(table):
    fight(table, CAST, "set Orc --size large --at 5,5 --facing 7,5")
    expected = {"7,6": "front", "6,7": "flank", "4,7": "rear-flank", "4,6": "rear"}
    assert arcs_around(table, expected) == expected


def test_a_facing_moves_with_the_figure(table):
    fight(table, CAST, "set Orc --at 5,5 --facing 6,5", "move Orc --forced --to 9,5")
    assert arcs_around(table, ["8,5"]) == {"8,5": "rear"}


def test_a_declared_side_overrides_the_grid(table):
    fight(table, CAST, "set Orc --at 5,5 --facing 6,5", "set Bran --at 4,5")
    assert opening(table, "Bran Orc --from front") == ARCS["front"]


HINDRANCES = {
    "encumbered": 4, "leg-held": 4, "off-balance": 4, "legs-held": 2, "slowed": 2,
    "partly-bound": 2,
}  # fmt: skip


@pytest.mark.parametrize("condition", HINDRANCES)
def test_a_hindered_target_in_melee_and_against_missiles(table, condition):
    fight(table, CAST, f"effect Orc {condition}")
    shot = opening(table, "Bran Orc --with long-bow")
    assert opening(table, "Bran Orc --with mace") == shot == (HINDRANCES[condition], 2)


@pytest.mark.parametrize("condition", HINDRANCES)
def test_swap_hindered(table, condition):
    fight(table, CAST, f"effect Orc {condition}", option="swap-hindered")
    assert aim(table, "Bran Orc").bonus == 6 - HINDRANCES[condition]


@pytest.mark.parametrize(
    ("conditions", "bonus"),
    [(["slowed", "legs-held"], 2), (["slowed", "encumbered"], 4), (["stunned", "encumbered"], 4)],
)
def test_only_the_largest_bonus_counts(table, conditions, bonus):
    fight(table, CAST, *(f"effect Orc {name}" for name in conditions))
    assert opening(table, "Bran Orc --from rear") == (bonus, 5)


def test_the_invisible_must_be_detected_and_are_at_minus_4(table):
    fight(table, CAST, "effect Orc invisible")
    assert "Orc is invisible" in table.refused("attack Bran Orc --d20 1")
    assert opening(table, "Bran Orc --detected") == (-4, 2)


def test_an_invisible_attacker_can_be_attacked_in_that_round_and_the_next(table):
    fight(table, CAST, "effect Bran invisible", "attack Bran Orc --d20 1", "next")
    for _ in range(2):
        assert aim(table, "Orc Bran").bonus == -4
        table.run("next\nnext")
    assert "Bran is invisible" in table.refused("attack Orc Bran --d20 1")


def test_the_rear_gives_nothing_against_the_invisible(table):
    fight(table, CAST, "effect Orc invisible")
    assert opening(table, "Bran Orc --detected --from rear") == (-4, 2)
    table.run("set Orc --at 5,5 --facing 6,5\nset Bran --at 4,5")
    assert opening(table, "Bran Orc --detected") == (-4, 2)


def test_see_invisible_lifts_all_three(table):
    fight(table, CAST, "effect Orc invisible", "set Bran --feature see-invisible")
    assert opening(table, "Bran Orc --from rear") == ARCS["rear"]


@pytest.mark.parametrize("condition", HELPLESS)
def test_the_helpless_take_the_maximum_with_no_die(table, condition):
    fight(table, CAST, f"effect Orc {condition}", "set Bran --str 16")
    assert dealt(table, "attack Bran Orc -d 2d6") == 8 + 1 + 12


def test_the_helpless_take_the_maximum_from_missiles(table):
    fight(table, CAST, "effect Orc held")
    assert dealt(table, "attack Bran Orc --with long-bow --distance 200") == 6


def test_twice_as_many_attacks_fit_on_the_helpless(table):
    fight(
        table, CAST, "effect Orc held", "set Bran --routine dagger,mace", *["attack Bran Orc"] * 4
    )
    assert table.creature("Orc")["hp"] == 99 - 2 * 4 - 2 * 7
    assert "attack left" in table.refused("attack Bran Orc")


def test_half_an_attack_is_no_use_against_the_able(table):
    fight(table, CAST, "add Rat --hp 1", "effect Orc held", "attack Bran Orc")
    assert "attack left" in table.refused("attack Bran Rat --d20 1")


@pytest.mark.parametrize("condition", [*HELPLESS, "stunned"])
def test_the_helpless_and_the_stunned_cannot_act(table, condition):
    fight(table, CAST, f"effect Bran {condition}")
    assert f"is {condition}" in table.refused("attack Bran Orc --d20 1")
    assert "speed is 0" in table.refused("move Bran --distance 5")


def test_slaying_the_helpless(table):
    fight(table, CAST, "effect Orc asleep", "act Bran slay --target Orc")
    table.run("expect Orc state=dead hp=0")


def test_binding_the_helpless(table):
    fight(table, CAST, "effect Orc asleep", "act Bran bind --target Orc", "clear Orc asleep")
    table.run("expect Orc conditions=bound hp=99")


@pytest.mark.parametrize("deed", ["slay", "bind"])
def test_a_natural_sleeper_is_not_helpless(table, deed):
    fight(table, CAST, "effect Orc motionless")
    assert "not helpless" in table.refused(f"act Bran {deed} --target Orc")


def test_slaying_needs_two_rounds_of_peace(table):
    fight(table, CAST, "next", "attack Orc Bran --d20 1", "effect Orc held", "next")
    assert "has been attacked" in table.refused("act Bran slay --target Orc")
    table.run("next\nnext\nact Bran slay --target Orc\nexpect Orc state=dead")


def test_slaying_is_instead_of_attacking(table):
    fight(table, CAST, "effect Orc held", "attack Bran Orc")
    assert "begun this routine" in table.refused("act Bran slay --target Orc")


def test_one_slaying_or_binding_a_round(table):
    fight(table, "add Bran --pc --hp 9 --routines 2\nadd Orc --hp 9\neffect Orc held")
    table.run("start --order Bran\nact Bran bind --target Orc\nnext\nnext")
    assert "one a round" in table.refused("act Bran slay --target Orc")
    table.run("next\nact Bran slay --target Orc\nexpect Orc state=dead")


TWO_BLADES = """
    add A --pc --hp 50 --weapon long-sword --weapon dagger
    add O --hp 50
    start --order A,O
"""


def test_a_second_weapon_taken_up_in_mid_routine_waits_for_the_next(table):
    fight(table, TWO_BLADES)
    table.run("attack A O --d20 2\nwield A long-sword dagger")
    assert "no dagger attack left" in table.refused("attack A O --offhand --d20 2")


def test_a_second_weapon_put_away_in_mid_routine_still_costs_the_primary(table):
    fight(table, TWO_BLADES)
    table.run("wield A long-sword dagger\nattack A O --offhand --d20 2\nwield A long-sword")
    table("attack A O --d20 2")
    assert terms(table)["primary hand"] == -2


def test_an_invisible_sleeper_must_be_found_to_be_slain(table):
    fight(table, TWO_BLADES)
    table.run("effect O asleep\neffect O invisible")
    assert "is invisible" in table.refused("act A slay --target O")
    table.run("act A slay --target O --detected\nexpect O state=dead")


def test_a_locked_creature_cannot_shoot_at_another(table):
    fight(table, TWO_BLADES, option="mass-melee")
    table.run("add P --hp 5\narm A long-bow\nattack A O --single-out --d20 2")
    assert "locked in melee" in table.refused("attack A P --with long-bow --cost free --d20 2")
