"""The sheet: modifiers, armour class, weapons, hands, and changing any of them."""

import pytest

from support.rules import DUEL, PAIR, given, go_on, play


@pytest.mark.parametrize(("score", "modifier"), [(1, -5), (9, -1), (10, 0), (11, 0), (19, 4)])
def test_modifiers_round_down(table, score, modifier):
    play(table, f"add A --hp 5 --dex {score}")
    assert table.creature("A")["ac"] == 10 + modifier


@pytest.mark.parametrize(
    ("sheet", "bonus"),
    [("", 2), ("--level 4", 2), ("--level 5", 3), ("--level 17", 6), ("--level 9 --prof 7", 7)],
)
def test_proficiency(table, sheet, bonus):
    assert f"2 + {bonus} = " in play(table, DUEL, f"set A --str 10 {sheet}\nattack A B --d20 2")


@pytest.mark.parametrize(
    ("sheet", "ac"),
    [
        ("--ac 15 --shield --armor plate", 15),
        ("--armor padded", 15),
        ("--armor leather", 15),
        ("--armor studded-leather", 16),
        ("--armor hide", 14),
        ("--armor chain-shirt", 15),
        ("--armor scale-mail", 16),
        ("--armor breastplate", 16),
        ("--armor half-plate", 17),
        ("--armor ring-mail", 14),
        ("--armor chain-mail", 16),
        ("--armor splint", 17),
        ("--armor plate", 18),
        ("--armor plate --shield", 20),
        ("--natural-armor 13", 17),
        ("--natural-armor 8", 14),
        ("--unarmored barbarian", 16),
        ("--unarmored barbarian --shield", 18),
        ("--unarmored monk", 17),
        ("--unarmored monk --shield", 16),
        ("--unarmored barbarian --natural-armor 13", 17),
        ("--armor hide --unarmored monk --natural-armor 15", 14),
    ],
)
def test_armour_class(table, sheet, ac):
    play(table, f"add A --hp 5 --dex 18 --con 14 --wis 16 {sheet}")
    assert table.creature("A")["ac"] == ac


@pytest.mark.parametrize(("armour", "ac"), [("leather", 9), ("hide", 10), ("plate", 18)])
def test_a_dex_penalty_counts_except_in_heavy_armour(table, armour, ac):
    play(table, f"add A --hp 5 --dex 6 --armor {armour}")
    assert table.creature("A")["ac"] == ac


@pytest.mark.parametrize(("weapons", "faces", "damage"), [
    ("club light-hammer sling", "--d4 4", "4 bludgeoning"), ("dagger dart", "--d4 4", "4 piercing"),
    ("sickle whip", "--d4 4", "4 slashing"), ("mace quarterstaff", "--d6 6", "6 bludgeoning"),
    ("javelin spear shortbow shortsword trident hand-crossbow", "--d6 6", "6 piercing"),
    ("handaxe scimitar", "--d6 6", "6 slashing"), ("battleaxe longsword", "--d8 8", "8 slashing"),
    ("greatclub flail warhammer", "--d8 8", "8 bludgeoning"),
    ("light-crossbow morningstar rapier war-pick longbow", "--d8 8", "8 piercing"),
    ("glaive halberd", "--d10 9", "9 slashing"), ("pike heavy-crossbow", "--d10 9", "9 piercing"),
    ("greataxe", "--d12 9", "9 slashing"), ("lance", "--d12 9", "9 piercing"),
    ("greatsword", "--d6 4,5", "9 slashing"), ("maul", "--d6 4,5", "9 bludgeoning"),
    ("blowgun", "", "1 piercing"),
])  # fmt: skip
def test_the_weapon_table(table, weapons, faces, damage):
    play(table, DUEL, "set B --hp 99/99")
    for weapon in weapons.split():
        attack = f"attack A B --with {weapon} --cost free --d20 10 {faces}"
        assert damage in go_on(table, f"arm A {weapon}", attack)


def test_an_effect_adds_to_a_final_ac(table):
    given(table).run("""
        add A --hp 5 --ac 15
        effect A ward --ac-bonus 2
        expect A ac=17
        clear A ward
        expect A ac=15
    """)


def test_listed_skills_and_saves_are_final(table):
    out = given(table).run("""
        add A --hp 5 --str 18 --con 18 --skill athletics=5 --save con=3
        check A athletics --d20 10
        save A con --d20 10
    """)
    assert "Athletics check: 10 + 5 = 15" in out
    assert "Con save: 10 + 3 = 13" in out


def test_unlisted_skills_and_saves_use_the_ability(table):
    out = given(table).run("""
        add A --hp 5 --dex 14 --wis 8
        check A "Sleight of hand" --d20 10
        save A wisdom --d20 10
    """)
    assert "Sleight of Hand check: 10 + 2 = 12" in out
    assert "Wis save: 10 - 1 = 9" in out


def test_only_attacks_know_natural_ones_and_twenties(table):
    out = given(table, PAIR).run("""
        save A dex --dc 21 --d20 20
        check A athletics --dc 1 --d20 1
    """)
    assert "fails a Dex save" in out
    assert "makes an Athletics check" in out


def test_the_side_follows_pc(table):
    given(table, PAIR).run("""
        add C --hp 5 --side wolves
        expect A side=party
        expect B side=foes
        expect C side=wolves
    """)


def test_hit_points_may_be_rolled_for_each(table):
    given(table).run("""
        add Rat --count 2 --hp 1d8+1 --d8 3,6
        expect Rat1 hp=4 max_hp=4
        expect Rat2 hp=7
    """)


def test_a_stat_block_attack_is_final(table):
    out = given(table, DUEL).run("""
        set A --str 20
        arm A bite --to-hit 4 --damage "1d6+1 piercing"
        ! attack A B --ability str  # are final
        attack A B --d20 6 --d6 3
        expect B hp=16
    """)
    assert "6 + 4 = 10" in out


def test_a_stat_block_attack_needs_no_hand(table):
    given(table, DUEL).run("""
        set A --shield --weapon mace
        arm A greataxe --to-hit 4 --damage "5 slashing"
        attack A B --with greataxe --d20 6
        expect B hp=15
    """)


def test_arm_adds_tags_to_those_of_the_table(table):
    given(table, DUEL).run("""
        set A --dex 16
        arm A glaive --tags finesse
        attack A B --distance 10 --d20 5 --d10 1
        expect B hp=16
    """)


def test_arm_sets_a_reach(table):
    given(table, DUEL).run("""
        arm A tail --damage 2 --reach 15
        ! attack A B --distance 20  # reaches 15 ft
        attack A B --distance 15 --d20 8
        expect B hp=18
    """)


def test_the_first_weapon_is_in_hand(table):
    out = given(table, DUEL).run("""
        set A --weapon mace --weapon dagger
        attack A B --d20 2
    """)
    assert "with mace" in out


def test_attacking_with_another_weapon_draws_it(table):
    given(table, DUEL).run("""
        set A --weapon mace --weapon dagger --attacks 2
        attack A B --with dagger --d20 2
        attack A B --d20 8 --d4 3
        expect B hp=17
    """)


def test_wield_is_free_and_needs_no_turn(table):
    given(table, DUEL).run("""
        set B --weapon mace --weapon dagger
        wield B dagger
        next
        attack B A --d20 8 --d4 3
        expect A hp=17
    """)


def test_there_are_only_two_hands(table):
    given(table).run("""
        add A --hp 5 --shield --weapon mace --weapon dagger --weapon maul
        ! wield A mace dagger  # no hand free
        ! wield A maul dagger  # both hands
        ! wield A longsword  # has no longsword
    """)


def test_a_two_handed_weapon_cannot_go_with_a_shield(table):
    given(table, DUEL).run("""
        set A --shield --weapon maul
        ! attack A B  # both hands
    """)


def test_set_works_the_ac_out_again(table):
    given(table).run("""
        add A --hp 5 --ac 19 --armor leather
        set A --dex 14 --unset ac
        expect A ac=13
        set A --unset armor
        expect A ac=12
    """)


def test_set_keeps_other_listed_bonuses(table):
    out = given(table).run("""
        add A --hp 5 --skill athletics=5
        set A --skill stealth=2
        check A athletics --d20 10
    """)
    assert "= 15" in out


def test_set_hp_is_current_hp(table):
    given(table, PAIR).run("""
        set A --hp 7
        expect A hp=7 max_hp=20
        ! set A --hp 21  # maximum is 20
        set A --hp 0
        expect A state=dying
    """)


def test_set_state(table):
    given(table, PAIR).run("""
        set B --state stable
        expect B hp=0 state=stable conditions=prone,unconscious
        set B --state up
        expect B hp=1 conditions=prone
        ! set B --state subdued  # no state
    """)


def test_set_keeps_the_maximum_of_a_pool(table):
    given(table).run("""
        add A --hp 5 --mp 20/20
        set A --mp 4
        expect A mp=4
        rest A
        expect A mp=20
    """)


def test_the_removed_cannot_be_named(table):
    given(table, PAIR).run("""
        remove B
        ! damage B 1  # has left the fight
    """)


def test_a_long_rest(table):
    given(table).run("""
        add A --pc --hp 3/40 --armor plate --hit-dice 1/9 --mp 4/20 --exhaustion 2
        rest A
        expect A hp=40 hit_dice=5 mp=20 exhaustion=1
        rest A
        rest A
        expect A hit_dice=9 exhaustion=0
    """)


def test_a_long_rest_gives_at_least_one_hit_die(table):
    given(table).run("""
        add A --hp 5 --hit-dice 0/1
        rest A
        expect A hit_dice=1
    """)
