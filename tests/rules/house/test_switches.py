"""House rules do nothing until they are switched on, alone or all together."""

import pytest

from support.rules import DUEL, given, go_on, play

OPTIONS = [
    "crit-ones", "injuries", "cover-hits", "shield-sizes", "lethal", "cleave", "strong-two-weapons",
    "wrestling", "standing-provokes", "saddles", "armored-sleep",
]  # fmt: skip


def test_the_house_system_has_all_eleven(table):
    table("new test --rules 5e-house")
    assert table.json("status")["options"] == OPTIONS


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("attack A B --confirm --d20 2", "injuries"),
        ("attack A B --behind C --d20 2", "cover-hits"),
        ("set A --shield-size big", "shield-sizes"),
        ("attack A B --with shield --d20 2", "shield-sizes"),
        ("attack A B --cleave C --d20 2", "cleave"),
        ("attack A B --careless --d20 2", "wrestling"),
        ("act A stand --leaving B", "standing-provokes"),
        ("set B --saddle none", "saddles"),
    ],
)
def test_the_hint_switches_the_missing_rule_on(table, line, option):
    play(table, DUEL, "add C --hp 5 --d20 1\nset A --shield\narm A mace --tags cleave")
    table("effect A prone" if "stand" in line else "note upright")
    switch = f"amend 1 --add --option {option}"
    assert switch in table.refused(line)
    go_on(table, switch, line)
    assert table.json("status")["options"] == ["table-dice", option]


def test_no_raised_ones_or_lethal_dice(table):
    given(table, DUEL).run("""
        arm A rapier --tags lethal
        attack A B --adv --d20 20,20 --d8 1,8
        expect B hp=11
    """)


def test_no_larger_main_weapon(table):
    given(table, DUEL).run("""
        set A --str 18 --weapon mace --weapon dagger
        wield A mace dagger
        attack A B --d20 2
        ! attack A B --offhand  # must be light
    """)


def test_no_modifier_from_two_weapon_fighting(table):
    given(table, DUEL).run("""
        set A --str 18 --weapon dagger --feature two-weapon-fighting
        wield A dagger dagger
        attack A B --d20 2
        attack A B --offhand --d20 10 --d4 1
        expect B hp=19
    """)


def test_a_hold_is_free(table):
    given(table, DUEL).run("""
        grapple A B --d20 15,5
        next
        next
        attack A B --d20 8
        expect B hp=19
    """)


def test_standing_is_safe(table):
    given(table, DUEL).run("""
        set A --at 0,0
        set B --at 1,0
        effect A prone
        act A stand
        expect waiting=
    """)


def test_a_played_fight_is_judged_again(table):
    given(table, DUEL).run("""
        arm A mace
        attack A B --d20 20 --d6 1,2
        amend 1 --add --option crit-ones
        expect B hp=12
    """)


@pytest.mark.parametrize("option", OPTIONS)
def test_another_systems_option_is_refused_whichever_switch_is_on(table, option):
    play(table, "! add A --hp 9 --dr 1  # has no --dr", option=option)
