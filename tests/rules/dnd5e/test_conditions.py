"""What each SRD 5.1 condition does to rolls, speed and actions."""

import pytest

from support.rules import DUEL, PAIR, given, leaning, play

HELPLESS = ["paralyzed", "petrified", "stunned", "unconscious"]


@pytest.mark.parametrize(("condition", "edge"), [
    ("blinded", "disadvantage"), ("frightened", "disadvantage"), ("poisoned", "disadvantage"),
    ("prone", "disadvantage"), ("restrained", "disadvantage"), ("invisible", "advantage"),
    ("charmed", "plain"), ("deafened", "plain"), ("grappled", "plain"),
])  # fmt: skip
def test_its_attacks(table, condition, edge):
    play(table, DUEL, f"effect A {condition}")
    assert leaning(table, "attack A B") == edge


@pytest.mark.parametrize(("condition", "edge"), [
    *((name, "advantage") for name in (*HELPLESS, "blinded", "prone", "restrained")),
    *((name, "plain") for name in ("frightened", "grappled", "incapacitated", "poisoned")),
    ("invisible", "disadvantage"),
])  # fmt: skip
def test_attacks_on_it(table, condition, edge):
    play(table, DUEL, f"effect B {condition}")
    assert leaning(table, "attack A B") == edge


@pytest.mark.parametrize(("condition", "roll", "edge"), [
    ("poisoned", "check A stealth", "disadvantage"), ("poisoned", "save A con", "plain"),
    ("frightened", "check A str", "disadvantage"), ("frightened", "save A wis", "plain"),
    ("restrained", "save A dex", "disadvantage"), ("restrained", "save A str", "plain"),
    ("restrained", "check A dex", "plain"), ("stunned", "save A con", "plain"),
])  # fmt: skip
def test_its_checks_and_saves(table, condition, roll, edge):
    play(table, PAIR, f"effect A {condition}")
    assert leaning(table, roll) == edge


@pytest.mark.parametrize("condition", HELPLESS)
def test_str_and_dex_saves_fail_without_a_die(table, condition):
    out = play(table, PAIR, f"effect A {condition}\nsave A str --dc 1\nsave A dex --dc 1")
    assert out.count("A fails") == 2


@pytest.mark.parametrize("condition", [*HELPLESS, "incapacitated"])
def test_it_takes_no_actions_or_reactions(table, condition):
    play(table, DUEL, f"effect A {condition}")
    for line in ("attack A B", "act A dash --cost bonus", "attack A B --reaction"):
        assert f"A is {condition}" in table.refused(line)


@pytest.mark.parametrize("condition", [*HELPLESS, "grappled", "restrained"])
def test_its_speed_is_zero(table, condition):
    play(table, DUEL, f"effect A {condition}\neffect A prone\neffect A quick --speed +10")
    assert "speed is 0" in table.refused("move A --distance 5")
    assert "speed is 0" in table.refused("act A stand")


@pytest.mark.parametrize(
    ("condition", "faces"), [("paralyzed", "1,1"), ("unconscious", "1,1"), ("stunned", "2")]
)
def test_a_hit_from_five_feet_is_critical(table, condition, faces):
    play(table, DUEL, f"arm A mace\neffect B {condition}\nattack A B --d20 10,10 --d6 {faces}")
    assert table.creature("B")["hp"] == 18


def test_a_hit_from_farther_is_not(table):
    given(table, DUEL).run("""
        arm A whip
        effect B paralyzed
        attack A B --distance 10 --d20 10,10 --d4 2
        expect B hp=18
    """)


def test_the_incapacitated_may_still_stand_and_move(table):
    given(table, DUEL).run("""
        effect A incapacitated
        effect A prone
        act A stand
        move A --distance 15
        expect A conditions=incapacitated
    """)


def test_prone_is_a_matter_of_distance_and_not_of_weapon(table):
    given(table, DUEL).run("""
        set A --weapon whip --weapon sling --attacks 3
        effect B prone
    """)
    assert leaning(table, "attack A B --distance 10") == "disadvantage"
    assert leaning(table, "attack A B --with sling") == "disadvantage"
    assert leaning(table, "attack A B --with sling --distance 5") == "plain"


def test_the_unconscious_fall_and_stay_prone(table):
    given(table, PAIR).run("""
        effect A unconscious
        clear A unconscious
        expect A conditions=prone
    """)


def test_the_petrified_resist_everything_and_cannot_be_poisoned(table):
    given(table, PAIR).run("""
        effect A petrified
        effect A poisoned
        damage A "9 slashing + 9 poison"
        expect A hp=16 conditions=petrified
    """)


def test_the_charmed_do_not_attack_the_charmer(table):
    given(table, DUEL).run("""
        effect A charmed --by B
        ! attack A B  # charmed by B
        ! grapple A B  # charmed by B
    """)


def test_fear_needs_its_source_in_sight(table):
    given(table, PAIR).run("""
        effect A frightened --by B
        effect B invisible
    """)
    assert leaning(table, "check A str") == "plain"


def test_the_frightened_come_no_closer(table):
    given(table, DUEL).run("""
        set A --at 0,0
        set B --at 3,0
        effect A frightened --by B
        ! move A --to 1,0  # too frightened
        ! move A --to 6,3  # too frightened
        move A --to -1,0
    """)


def test_immunity_to_a_condition(table):
    given(table, PAIR).run("""
        set A --immune poisoned
        effect A,B poisoned
        expect A conditions=
        expect B conditions=poisoned
    """)


def test_exhaustion_1_hinders_checks(table):
    play(table, PAIR, "effect A exhaustion")
    assert leaning(table, "check A str") == "disadvantage"
    assert leaning(table, "save A str") == "plain"


def test_exhaustion_2_halves_the_speed(table):
    given(table, DUEL).run("""
        set A --exhaustion 2
        ! move A --distance 20  # has 15 ft left
    """)
    assert leaning(table, "attack A B") == "plain"


def test_exhaustion_3_hinders_attacks_and_saves(table):
    play(table, DUEL, "set A --exhaustion 3")
    assert leaning(table, "attack A B") == "disadvantage"
    assert leaning(table, "save A wis") == "disadvantage"


def test_exhaustion_4_halves_the_maximum(table):
    given(table, PAIR).run("""
        set A --exhaustion 4
        expect A hp=10 max_hp=10
        rest A
        expect A hp=20 max_hp=20 exhaustion=3
    """)


def test_exhaustion_5_stops_movement(table):
    given(table, DUEL).run("""
        set A --exhaustion 5
        ! move A --distance 5  # speed is 0
    """)


def test_exhaustion_6_kills(table):
    given(table, PAIR).run("""
        set A --exhaustion 5
        effect A exhaustion
        expect A state=dead
    """)


def test_clearing_exhaustion(table):
    given(table, PAIR).run("""
        set A --exhaustion 2
        ! effect A exhaustion --rounds 1  # no duration
        clear A exhaustion
        expect A exhaustion=0
    """)


def test_the_charmed_cannot_aim_a_spell_at_the_charmer(table):
    given(table, DUEL).run("""
        effect A charmed --by B
        ! damage B 5 --by A --cost action  # charmed by B
        damage B 5 --by A
    """)
