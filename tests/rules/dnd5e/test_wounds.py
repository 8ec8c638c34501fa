"""Damage, healing, dying and concentration."""

import pytest

from support.rules import DUEL, PAIR, given, play

DYING = DUEL + "damage A 20\nnext\n"


@pytest.mark.parametrize(
    ("sheet", "damage", "lost"),
    [
        ("--immune fire", '"9 fire + 2 cold"', 2),
        ("--resist fire", '"9 fire"', 4),
        ("--vulnerable fire", '"9 fire"', 18),
        ("--resist fire --vulnerable fire", '"9 fire"', 8),
        ("--immune fire --vulnerable fire", '"9 fire"', 0),
        ("--resist fire", '"3 fire + 3 fire"', 3),
        ("--resist fire,cold", '"3 fire + 3 cold"', 2),
        ("--dex 10", '"1d4-4 fire + 3 cold" --d4 1', 3),
        ("--dex 10", "1d4-4 --d4 1", 0),
        ("--dex 10", '"3 fire + 3 cold" --save dex --dc 10 --half --d20 10', 2),
        ("--vulnerable fire", '"9 fire" --save dex --dc 10 --half --d20 10', 8),
        ("--dex 10", "9 --save dex --dc 10 --d20 10", 0),
        ("--dex 10", "9 --save dex --dc 10 --d20 9", 9),
        ("--resist slashing:nonmagical", '"8 slashing"', 8),
    ],
)
def test_damage_by_type(table, sheet, damage, lost):
    play(table, f"add A --hp 30/40 {sheet}\ndamage A {damage}")
    assert table.creature("A")["hp"] == 30 - lost


def test_a_magic_weapon_passes_a_qualified_defence(table):
    given(table, DUEL).run("""
        set B --resist bludgeoning:nonmagical
        arm A mace --magic 1
        attack A B --with unarmed -d 3 --cost free --d20 10
        attack A B --d20 10 --d6 3
        expect B hp=14
    """)


def test_damage_is_rolled_once_for_all(table):
    given(table, PAIR).run("""
        damage A,B 2d6 --d6 3,4
        expect A hp=13
        expect B hp=13
    """)


def test_temporary_hp_go_first(table):
    given(table, PAIR).run("""
        heal A 5 --temp
        damage A 7
        expect A hp=18 temp_hp=0
    """)


def test_the_higher_temporary_hp_stay(table):
    given(table, PAIR).run("""
        heal A 5 --temp
        heal A 3 --temp
        expect A temp_hp=5
        heal A 6 --temp
        expect A temp_hp=6
    """)


def test_temporary_hp_are_not_healing(table):
    given(table, DYING).run("""
        heal A 5 --temp
        expect A hp=0 state=dying
    """)


def test_damage_at_zero_is_a_failure_even_if_temporary_hp_absorb_it(table):
    given(table, DYING).run("heal A 5 --temp\ndamage A 5\nexpect A failures=1")


def test_healing_stops_at_the_maximum(table):
    given(table, PAIR).run("""
        damage A 3
        heal A 9
        expect A hp=20
    """)


def test_healing_the_dead_changes_nothing(table):
    given(table, PAIR).run("""
        damage B 25
        heal B 9
        heal B 9 --temp
        expect B hp=0 temp_hp=0 state=dead
    """)


def test_a_character_drops_dying(table):
    given(table, PAIR).run("""
        damage A 39
        expect A hp=0 state=dying conditions=prone,unconscious failures=0
    """)


def test_massive_damage(table):
    given(table, PAIR).run("""
        damage A 40
        expect A state=dead
    """)


def test_at_zero_overrides_what_zero_means(table):
    given(table, PAIR).run("""
        set A --at-zero dead
        set B --at-zero dying
        damage A,B 20
        expect A state=dead
        expect B state=dying
    """)


def test_a_knock_out_leaves_it_stable(table):
    given(table, DUEL).run("""
        attack A B --knock-out -d 50 --d20 10
        expect B hp=0 state=stable conditions=prone,unconscious
    """)


def test_a_knock_out_is_melee(table):
    given(table, DUEL).run("""
        arm A sling
        ! attack A B --knock-out  # Only a melee attack
    """)


@pytest.mark.parametrize(("face", "result"), [
    (10, "successes=1 failures=0"), (9, "successes=0 failures=1"), (1, "failures=2"),
    (20, "hp=1 state=up conditions=prone"),
])  # fmt: skip
def test_a_death_save(table, face, result):
    play(table, DYING, f"set A --con 18\nnext --d20 {face}\nexpect A {result}\nexpect turn=A")


def test_three_successes(table):
    given(table, DYING).run("""
        next --d20 10
        next
        next --d20 9
        next
        next --d20 10
        next
        next --d20 10
        expect A state=stable successes=0 failures=0
        next
        next
        expect turn=A
    """)


def test_three_failures(table):
    given(table, DYING).run("""
        next --d20 1
        next
        next --d20 9
        expect A state=dead
        expect turn=B
    """)


def test_one_brought_back_to_dying_counts_afresh(table):
    given(table, DYING).run("""
        next --d20 1
        damage A 1
        set A --state dying
        expect A failures=0
    """)


def test_damage_at_zero_is_a_failure(table):
    given(table, DYING).run("""
        damage A 19
        expect A failures=1
    """)


def test_a_critical_at_zero_is_two(table):
    given(table, DYING).run("""
        attack B A --d20 10,10
        expect A failures=2
    """)


def test_damage_at_zero_kills_if_it_reaches_the_maximum(table):
    given(table, DYING).run("""
        damage A 20
        expect A state=dead
    """)


def test_damage_makes_the_stable_dying(table):
    given(table, PAIR).run("""
        set A --state stable
        damage A 1
        expect A state=dying failures=1
    """)


def test_healing_wakes_it_prone_and_resets_the_counts(table):
    given(table, DYING).run("""
        next --d20 10
        damage A 1
        heal A 2
        expect A hp=2 state=up conditions=prone successes=0 failures=0
    """)


BLESSED = "add A --pc --hp 60 --save con=2\nadd B --hp 20\neffect A,B bless --by A --concentration"


@pytest.mark.parametrize(
    ("damage", "face", "held"), [(1, 7, []), (21, 8, ["bless"]), (22, 8, []), (23, 9, ["bless"])]
)
def test_concentration_is_dc_10_or_half_the_damage(table, damage, face, held):
    play(table, BLESSED, f"damage A {damage} --d20 {face}")
    assert table.creature("A")["conditions"] == table.creature("B")["conditions"] == held


@pytest.mark.parametrize(
    "line", ["effect A stunned", "damage A 60", "remove A", "effect A hex --by A --concentration"]
)
def test_what_else_ends_concentration(table, line):
    play(table, BLESSED, line)
    assert table.creature("B")["conditions"] == []


def test_damage_to_temporary_hp_tests_concentration(table):
    given(table, BLESSED).run("""
        heal A 30 --temp
        damage A 24 --d20 9
        expect B conditions=
    """)


def test_no_damage_and_anothers_damage_test_nothing(table):
    given(table, BLESSED).run("""
        damage A 0
        damage B 5
        expect B conditions=bless
    """)


def test_the_save_comes_before_concentration(table):
    given(table, BLESSED).run("""
        damage A 8 --save dex --dc 10 --half --adv --d20 2,15,7
        expect A hp=56 conditions=
    """)
