"""Reach, range, cover, unseen creatures and water."""

import pytest

from support.rules import DUEL, PAIR, given, go_on, leaning, play


@pytest.mark.parametrize(
    ("sheet", "reach"),
    [
        ("--weapon mace", 5),
        ("--weapon glaive", 10),
        ("--reach 10", 10),
        ("--reach 10 --weapon whip", 15),
    ],
)
def test_melee_needs_reach(table, sheet, reach):
    play(table, DUEL, f"set A {sheet}")
    assert f"reaches {reach} ft" in table.refused(f"attack A B --distance {reach + 5}")
    assert leaning(table, f"attack A B --distance {reach}") == "plain"


def test_a_diagonal_is_one_cell(table):
    given(table, DUEL).run("""
        set A --at 0,0
        set B --at 2,1
        ! attack A B  # 10 ft away
        set B --at 1,1
        attack A B --d20 2
    """)


def test_a_big_creature_is_reached_at_its_edge(table):
    given(table, DUEL).run("""
        set A --at 3,3
        set B --at 0,0 --size large
        ! attack A B  # 10 ft away
        set B --size huge
        attack A B --d20 2
    """)


def test_normal_and_long_range(table):
    given(table, DUEL).run("""
        set A --weapon sling --attacks 3
        ! attack A B --distance 125  # carries 120 ft
    """)
    assert leaning(table, "attack A B --distance 30") == "plain"
    assert leaning(table, "attack A B --distance 35") == "disadvantage"
    assert leaning(table, "attack A B --distance 120") == "disadvantage"


def test_a_single_range(table):
    given(table, DUEL).run("""
        arm A ray --to-hit 2 --damage 3 --range 60
        ! attack A B --distance 65  # carries 60 ft
    """)
    assert leaning(table, "attack A B --distance 60") == "plain"


def test_a_thrown_weapon_is_thrown_beyond_reach(table):
    given(table, DUEL).run("""
        set A --weapon spear --attacks 3
        ! attack A B --distance 65  # carries 60 ft
    """)
    assert leaning(table, "attack A B --distance 5") == "plain"
    assert leaning(table, "attack A B --distance 25") == "disadvantage"
    assert leaning(table, "attack A B --distance 5 --thrown") == "disadvantage"


def test_without_positions_no_enemy_is_close(table):
    play(table, DUEL, "arm A sling")
    assert leaning(table, "attack A B") == "plain"


@pytest.mark.parametrize(("change", "edge"), [
    ("note near", "disadvantage"), ("set C --at 2,0", "plain"), ("set C --side party", "plain"),
    ("effect C blinded", "plain"), ("effect C incapacitated", "plain"), ("damage C 5", "plain"),
])  # fmt: skip
def test_shooting_next_to_an_enemy_who_sees_and_can_act(table, change, edge):
    play(table, PAIR, "add C --hp 5 --at 1,0\nset A --at 0,0 --weapon sling\nset B --at 5,0")
    go_on(table, "start --order A", change)
    assert leaning(table, "attack A B") == edge


@pytest.mark.parametrize(
    ("cover", "bonus"),
    [
        ("half", 2),
        ("three-quarters", 5),
        ("half,three-quarters", 5),
        ("none", 0),
        ("total,none", 0),
    ],
)
def test_cover_adds_to_ac_and_dex_saves(table, cover, bonus):
    out = play(
        table,
        DUEL,
        f"attack A B --cover {cover} --d20 2",
        f"save B dex --cover {cover} --dc 9 --d20 1",
    )
    assert f"vs AC {10 + bonus}" in out
    assert f"{1 + bonus} vs DC 9" in out


@pytest.mark.parametrize("save", ["dex", "Dexterity"])
def test_total_cover_blocks_dex_save_damage(table, save):
    play(table, PAIR, f"damage B 8 --save {save} --dc 10 --half --cover total")
    assert table.creature("B")["hp"] == 20


def test_total_cover_refuses_the_attack(table):
    play(table, DUEL, "! attack A B --cover total  # total cover")


def test_around_corners_passes_total_cover_only(table):
    given(table, PAIR).run("""
        damage A 8 --save dex --dc 10 --cover total --around-corners --d20 9
        damage B 8 --save dex --dc 10 --cover total,half --around-corners --d20 8
        expect A hp=12
        expect B hp=20
    """)


def test_cover_is_no_help_to_other_saves(table):
    out = given(table, PAIR).run("""
        damage B 8 --save con --dc 10 --cover total --d20 9
        expect B hp=12
    """)
    assert "Dex saves only" in out


def test_blindsight_sees_within_its_range(table):
    given(table, DUEL).run("""
        set A --blindsight 10 --weapon sling --attacks 2
        effect B invisible
    """)
    assert leaning(table, "attack A B --distance 10") == "plain"
    assert leaning(table, "attack A B --distance 15") == "disadvantage"


def test_blindsight_makes_up_for_blindness(table):
    given(table, DUEL).run("""
        set B --blindsight 10
        effect B blinded
    """)
    assert leaning(table, "attack A B") == "plain"


def test_two_who_cannot_see_each_other(table):
    play(table, DUEL, "effect A,B blinded")
    assert leaning(table, "attack A B") == "plain"


def test_the_hidden_are_hard_to_hit(table):
    play(table, DUEL, "effect B hidden")
    assert leaning(table, "attack A B") == "disadvantage"


def test_hiding_ends_with_the_first_attack_even_a_miss(table):
    given(table, DUEL).run("""
        set A --attacks 2
        effect A hidden
    """)
    assert leaning(table, "attack A B") == "advantage"
    assert leaning(table, "attack A B") == "plain"


@pytest.mark.parametrize(("sheet", "edge"), [
    *((f"--weapon {w}", "plain") for w in ("dagger", "javelin", "shortsword", "spear", "trident")),
    ("--weapon mace", "disadvantage"), ("--weapon mace --swim 30", "plain"),
])  # fmt: skip
def test_melee_under_water(table, sheet, edge):
    play(table, DUEL, f"set A {sheet}\neffect A underwater")
    assert leaning(table, "attack A B") == edge


@pytest.mark.parametrize(
    ("weapon", "edge"),
    [
        *(
            (w, "plain")
            for w in ("light-crossbow", "hand-crossbow", "javelin", "spear", "trident", "dart")
        ),
        *((w, "disadvantage") for w in ("longbow", "sling", "dagger")),
    ],
)
def test_shooting_under_water(table, weapon, edge):
    play(table, DUEL, f"set A --weapon {weapon} --swim 30\neffect A underwater")
    assert leaning(table, "attack A B --distance 10") == edge


def test_a_shot_under_water_misses_beyond_normal_range(table):
    given(table, DUEL).run("""
        arm A dart
        effect A underwater
        attack A B --distance 25 --d20 20,20
        expect B hp=20
    """)


def test_water_resists_fire_once(table):
    given(table, PAIR).run("""
        set B --resist fire
        effect A,B underwater
        damage A,B "9 fire"
        expect A hp=16
        expect B hp=16
    """)
