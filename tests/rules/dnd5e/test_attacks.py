"""The attack roll and its damage."""

import pytest

from support.rules import DUEL, given, leaning, play


def test_an_attack_hits_when_it_meets_the_ac(table):
    given(table, DUEL).run("""
        attack A B --cost free --d20 7
        expect B hp=20
        attack A B --d20 8
        expect B hp=19
    """)


@pytest.mark.parametrize(("weapon", "scores", "more", "modifier"), [
    ("mace", "--str 12 --dex 16", "--d6 1", 1), ("shortbow", "--str 16 --dex 12", "--d6 1", 1),
    ("rapier", "--str 12 --dex 16", "--d8 1", 3), ("rapier", "--str 18 --dex 16", "--d8 1", 4),
    ("handaxe", "--str 12 --dex 16", "--d6 1 --distance 20", 1),
    ("dagger", "--str 12 --dex 16", "--d4 1 --distance 20", 3),
    ("dart", "--str 16 --dex 12", "--d4 1", 3),
])  # fmt: skip
def test_the_ability_of_an_attack(table, weapon, scores, more, modifier):
    out = play(table, DUEL, f"set A --weapon {weapon} {scores}\nattack A B --d20 10 {more}")
    assert f"10 + {modifier + 2} = " in out
    assert table.creature("B")["hp"] == 19 - modifier


def test_magic_adds_to_both_rolls(table):
    given(table, DUEL).run("""
        arm A mace --magic 2
        attack A B --d20 6 --d6 3
        expect B hp=15
    """)


def test_bonuses_add_to_the_roll(table):
    out = given(table, DUEL).run("""
        attack A B -b 1d4 -b -1 --d20 5 --d4 4
        expect B hp=19
    """)
    assert "= 10 vs AC 10" in out


def test_an_unproficient_weapon(table):
    given(table, DUEL).run("""
        arm A mace --tags unproficient
        attack A B --d20 9
        expect B hp=20
    """)


def test_a_spell_adds_its_ability_to_the_roll_alone(table):
    given(table, DUEL).run("""
        set A --int 18
        arm A bolt --damage "1d10 fire" --tags spell,unproficient --range 120
        ! attack A B  # has no ability
        attack A B --ability int --d20 4 --d10 5
        expect B hp=15
    """)


@pytest.mark.parametrize(
    ("weapon", "how", "recorded"),
    [
        ("mace", "", ("melee", "weapon")),
        ("sling", "", ("ranged", "weapon")),
        ("spear", "--distance 10", ("ranged", "weapon")),
        ("mace", "--with unarmed", ("melee", "weapon")),
        ("grasp --damage 1d8 --tags spell --ability int", "", ("melee", "spell")),
        ("ray --damage 1d8 --tags spell --ability int --range 60", "", ("ranged", "spell")),
    ],
)
def test_the_kind_of_attack_is_recorded(table, weapon, how, recorded):
    play(table, DUEL, f"arm A {weapon}\nattack A B --d20 2 {how}")
    assert '"range":"{}","kind":"{}"'.format(*recorded) in table("export")


def test_a_wrong_guess_always_misses(table):
    given(table, DUEL).run("""
        attack A B --guess wrong --d20 20,20
        expect B hp=20
    """)


def test_a_place_can_be_attacked(table):
    out = given(table, DUEL).run("""
        attack A --guess wrong --d20 20,20
        ! attack A B  # no attack left
    """)
    assert "misses the spot" in out


def test_a_right_guess_has_disadvantage(table):
    play(table, DUEL)
    assert leaning(table, "attack A B --guess right") == "disadvantage"


def test_a_natural_one_misses(table):
    given(table, DUEL).run("""
        attack A B -b 30 --d20 1
        expect B hp=20
    """)


def test_a_natural_twenty_hits_critically(table):
    given(table, DUEL).run("""
        set B --ac 40
        arm A mace
        attack A B --d20 20 --d6 2,3
        expect B hp=15
    """)


def test_a_wider_crit_range_has_to_hit(table):
    given(table, DUEL).run("""
        set A --crit-range 19 --weapon mace
        set B --ac 21
        attack A B --cost free -b -1 --d20 19
        attack A B --d20 19 --d6 2,3
        expect B hp=15
    """)


def test_advantage_takes_the_better(table):
    given(table, DUEL).run("""
        attack A B --adv --d20 2,15
        expect B hp=19
    """)


def test_disadvantage_takes_the_worse(table):
    given(table, DUEL).run("""
        attack A B --dis --d20 20,2
        expect B hp=20
    """)


def test_any_of_each_cancel(table):
    given(table, DUEL).run("""
        effect B prone
        effect B restrained
    """)
    assert leaning(table, "attack A B --dis") == "plain"


def test_a_critical_doubles_dice_but_not_numbers(table):
    given(table, DUEL).run("""
        set A --str 14
        set B --hp 40/40
        arm A mace --magic 1
        attack A B -d "1d4+2 fire" --d20 20 --d6 2,3 --d4 1,4
        expect B hp=25
    """)


def test_extra_damage_is_of_the_weapons_type(table):
    given(table, DUEL).run("""
        set B --resist bludgeoning
        attack A B -d 5 -d "4 fire" --d20 10
        expect B hp=13
    """)


def test_two_handed_uses_the_versatile_die(table):
    given(table, DUEL).run("""
        set A --weapon longsword --weapon mace --attacks 3
        attack A B --two-handed --d20 10 --d10 9
        expect B hp=11
        ! attack A B --with mace --two-handed  # no two-handed die
        set A --shield
        ! attack A B --two-handed  # both hands
    """)


def test_unarmed_needs_no_hand(table):
    out = given(table, DUEL).run("""
        set A --str 16 --shield --weapon mace
        attack A B --with unarmed --d20 10
    """)
    assert "4 bludgeoning" in out


def test_unarmed_is_not_a_weapon(table):
    given(table, DUEL).run("""
        set A --weapon dagger
        ! wield A dagger unarmed  # needs no hand
    """)


def test_rule_hit_is_never_critical(table):
    given(table, DUEL).run("""
        arm A mace
        attack A B --rule hit --d20 20 --d6 3
        expect B hp=17
    """)


def test_rule_miss_and_rule_crit(table):
    given(table, DUEL).run("""
        arm A mace
        attack A B --rule miss --cost free --d20 20
        attack A B --rule crit --d20 2 --d6 3,4
        expect B hp=13
    """)


def test_the_dead_cannot_be_attacked(table):
    given(table, DUEL).run("""
        damage B 20
        ! attack A B  # B is dead
    """)


BLADES = (
    "set A --dex 16 --weapon shortsword --weapon dagger --weapon rapier\nwield A shortsword dagger"
)


def test_the_off_hand_is_a_bonus_action_without_the_modifier(table):
    given(table, DUEL, BLADES).run("""
        attack A B --d20 2
        attack A B --offhand --d20 5 --d4 3
        expect B hp=17
        ! attack A B --offhand  # no bonus action left
    """)


def test_the_off_hand_takes_a_negative_modifier(table):
    given(table, DUEL, BLADES).run("""
        set A --str 8 --dex 8
        attack A B --d20 2
        attack A B --offhand --d20 9 --d4 3
        expect B hp=18
    """)


def test_the_off_hand_follows_the_attack_action(table):
    given(table, DUEL, BLADES).run("""
        ! attack A B --offhand  # has not attacked
        attack A B --with unarmed --d20 2
        attack A B --cost free --d20 2
        ! attack A B --offhand  # has not attacked
    """)


def test_either_hand_may_go_first(table):
    given(table, DUEL, BLADES).run("""
        attack A B --with dagger --d20 2
        ! attack A B --offhand --with dagger  # has not attacked
        attack A B --offhand --d20 5 --d6 5
        expect B hp=15
    """)


def test_both_weapons_are_light(table):
    given(table, DUEL, BLADES).run("""
        attack A B --with rapier --d20 2
        ! attack A B --offhand  # must be light
        wield A shortsword dagger
        ! attack A B --offhand  # has not attacked
    """)


def test_the_second_weapon_may_be_drawn_after_the_first_attack(table):
    given(table, DUEL).run("""
        set A --weapon dagger
        attack A B --d20 2
        wield A dagger dagger
        attack A B --offhand --d20 8 --d4 3
        expect B hp=17
    """)


def test_either_weapon_may_be_thrown(table):
    given(table, DUEL).run("""
        set A --weapon handaxe --weapon dagger
        wield A handaxe dagger
        attack A B --distance 20 --d20 8 --d6 1
        attack A B --offhand --distance 20 --d20 8 --d4 3
        expect B hp=16
    """)


def test_a_light_ranged_weapon_is_no_second_weapon(table):
    given(table, DUEL).run("""
        set A --weapon dagger --weapon hand-crossbow
        wield A dagger hand-crossbow
        attack A B --d20 2
        ! attack A B --offhand  # must be light melee
    """)
