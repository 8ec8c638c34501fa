"""House rules for shields, two weapons, saddles and sleeping in armour."""

import pytest

from support.rules import DUEL, PAIR, given, leaning, play

RIDING = """
    add A --pc --hp 20
    add Horse --hp 20 --size large --side party
    start --order A
    act A mount --target Horse
"""
PAIRED = DUEL + "set A --dex 18 --weapon rapier --weapon dagger --weapon shortsword --weapon mace\n"


@pytest.mark.parametrize(("sheet", "ac"), [
    ("--shield-size small --dex 15", 13), ("--shield-size small --dex 16", 15), ("--shield", 12),
    ("--shield-size medium", 12), ("--shield-size big", 13), ("--shield-size big --ac 17", 17),
])  # fmt: skip
def test_shield_sizes(table, sheet, ac):
    play(table, f"add A --hp 5 {sheet}", option="shield-sizes")
    assert table.creature("A")["ac"] == ac


@pytest.mark.parametrize(("size", "die"), [("small", "d4"), ("medium", "d6"), ("big", "d6")])
def test_a_bash_adds_str(table, size, die):
    bash = f"set A --str 14 --shield-size {size}\nattack A B --with shield --d20 6 --{die} 3"
    assert "5 bludgeoning" in play(table, DUEL, bash, option="shield-sizes")


def test_a_sized_shield_fills_a_hand(table):
    given(table, DUEL, option="shield-sizes").run("""
        set A --shield-size small --weapon mace
        ! grapple A B  # no free hand
    """)


def test_a_big_shield_hinders_dex_rolls_only(table):
    play(table, PAIR, "set A --shield-size big", option="shield-sizes")
    assert leaning(table, "save A dex") == "disadvantage"
    assert leaning(table, "check A stealth") == "disadvantage"
    assert leaning(table, "init A") == "disadvantage"
    assert leaning(table, "save A con") == "plain"
    assert leaning(table, "check A athletics") == "plain"


def test_a_stowed_shield_does_nothing(table):
    given(table, DUEL, option="shield-sizes").run("""
        set A --shield-size big
        act A shield
        expect A ac=10
        ! attack A B --with shield --cost free  # has no shield
    """)
    assert leaning(table, "save A dex") == "plain"


def test_two_light_weapons_work_as_usual(table):
    given(table, PAIRED, option="strong-two-weapons").run("""
        set A --str 13
        wield A shortsword dagger
        attack A B --d20 4 --d6 1
        attack A B --offhand --d20 4 --d4 1
        expect B hp=14
    """)


def test_the_strong_pair_a_larger_weapon_and_use_str(table):
    out = given(table, PAIRED, option="strong-two-weapons").run("""
        set A --str 13
        wield A rapier dagger
        attack A B --d20 7 --d8 1
        attack A B --offhand --d20 7 --d4 1
        expect B hp=17
    """)
    assert out.count("7 + 3 = 10") == 2


def test_a_larger_weapon_drawn_for_the_attack_uses_str(table):
    out = given(table, PAIRED, option="strong-two-weapons").run("""
        set A --str 13
        wield A shortsword dagger
        attack A B --with rapier --d20 6
    """)
    assert "6 + 3 = 9" in out


@pytest.mark.parametrize(("setup", "reason"), [
    ("set A --str 12\nwield A rapier dagger", "cannot fight with"),
    ("set A --str 13\nwield A rapier mace", "cannot fight with"),
    ("set A --str 13\narm A mace --tags heavy\nwield A mace dagger", "cannot fight with"),
    ("arm A dagger --tags unproficient\nwield A shortsword dagger", "needs proficiency"),
    ("arm A shortsword --tags unproficient\nwield A shortsword dagger", "needs proficiency"),
])  # fmt: skip
def test_pairs_that_are_refused(table, setup, reason):
    play(table, PAIRED, setup, "attack A B --d20 2", option="strong-two-weapons")
    assert reason in table.refused("attack A B --offhand")


def test_two_weapon_fighting_adds_the_modifier(table):
    given(table, PAIRED, option="strong-two-weapons").run("""
        set A --feature two-weapon-fighting
        wield A shortsword dagger
        attack A B --d20 2
        attack A B --offhand --d20 4 --d4 1
        expect B hp=15
    """)


def test_a_dual_weapon_expert_needs_no_light_weapon(table):
    given(table, PAIRED, option="strong-two-weapons").run("""
        set A --feature dual-weapon-expert
        wield A mace rapier
        attack A B --d20 2
        attack A B --offhand --d20 4 --d8 3
        expect B hp=17
    """)


@pytest.mark.parametrize(
    "roll", ["check A stay-mounted --dc 10", "move Horse --distance 5 --forced"]
)
@pytest.mark.parametrize(
    ("saddle", "edge"),
    [
        ("--saddle military", "advantage"),
        ("--saddle none", "disadvantage"),
        ("--saddle riding", "plain"),
        ("--speed 60", "plain"),
    ],
)
def test_saddles(table, roll, saddle, edge):
    play(table, RIDING, f"set Horse {saddle}", option="saddles")
    assert leaning(table, roll) == edge


def test_a_saddle_touches_no_other_roll(table):
    play(table, RIDING, "set Horse --saddle military", option="saddles")
    assert leaning(table, "save A dex") == "plain"
    assert leaning(table, "check A athletics") == "plain"


@pytest.mark.parametrize(
    ("armour", "after"),
    [
        ("", "hit_dice=9 mp=20 exhaustion=0"),
        ("--armor leather", "hit_dice=9 mp=20 exhaustion=0"),
        ("--armor hide", "hit_dice=5 mp=8 exhaustion=1"),
        ("--armor plate", "hit_dice=5 mp=8 exhaustion=1"),
    ],
)
def test_sleeping_in_armour(table, armour, after):
    sleeper = f"add A --pc --hp 3/40 --hit-dice 3/12 --mp 5/20 --exhaustion 1 {armour}"
    play(table, sleeper, f"rest A\nexpect A hp=40 {after}", option="armored-sleep")


def test_a_night_in_armour_gives_at_least_one_hit_die(table):
    given(table, option="armored-sleep").run("""
        add A --hp 5 --armor plate --hit-dice 6/8 --mp 9/12
        rest A
        expect A hit_dice=7 mp=9
    """)
