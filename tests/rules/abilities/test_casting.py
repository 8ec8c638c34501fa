"""Declaring an ability: what it costs, whom it reaches, and in what order its dice fall."""

import pytest

from support.rules import go_on, play

CAST = """
add Osk --pc --hp 40 --ac 12 --int 18 --class wizard:7 --label osk
add Ilsa --pc --hp 40 --wis 18 --class cleric:7
add Orc --hp 60 --ac 13
add Wolf --hp 60 --ac 13
arm Orc axe --to-hit 5 --damage "1d12+3 slashing"
"""
START = "start --order Osk,Ilsa,Orc,Wolf"
EIGHT = "--d6 1,1,1,1,1,1,1,1"


@pytest.fixture
def fight(table):
    play(table, CAST, START)
    return lambda *scripts, **choices: go_on(table, *scripts, **choices)


@pytest.mark.parametrize(
    ("classes", "slots"),
    [
        ("wizard:1", [2]),
        ("wizard:20", [4, 3, 3, 3, 3, 2, 2, 1, 1]),
        ("paladin:1", []),
        ("paladin:5", [4, 2]),
        ("paladin:5 --class wizard:1", [4, 2]),
        ("paladin:3 --class ranger:3", [3]),
        ("warlock:11", [0, 0, 0, 0, 3]),
        ("warlock:3 --class wizard:3", [4, 4]),
        ("wizard --level 3", [4, 2]),
        ("wizard:7 --slots 1/4,3", [1, 3]),
        ("fighter:7", []),
    ],
)
def test_slots_follow_the_tables(table, classes, slots):
    play(table, f"add A --hp 9 --class {classes}")
    assert table.creature("A")["slots"] == slots


def test_only_the_first_class_gives_its_saves(table):
    play(table, "add A --hp 9 --class wizard:1 --class fighter:4")
    assert "10 + 3 = 13" in go_on(table, "save A int --d20 10")
    assert "10 + 3" not in go_on(table, "save A con --d20 10")


def test_an_option_given_outright_wins_over_the_class(table):
    play(table, "add A --hp 9 --class fighter:7 --attacks 1 --save con=9\nadd B --hp 9")
    told = go_on(table, "start --order A,B\nattack A B --d20 2\n! attack A B  # no attack left")
    assert "10 + 9 = 19" in told + go_on(table, "save A con --d20 10")


def test_the_lowest_slot_that_is_left_is_spent(fight, table):
    fight("set Osk --slots 0/4,0/3,1/3", "cast Osk magic-missile Orc --d4 1,1,1,1,1")
    assert (table.creature("Osk")["slots"], table.creature("Orc")["hp"]) == ([0, 0, 0], 50)


def test_force_casts_without_a_slot(fight):
    fight("set Osk --slots 0/4\n! cast Osk magic-missile Orc  # no slot")
    fight("cast Osk magic-missile Orc --d4 1,1,1 --force\nexpect Orc hp=54")


def test_a_list_of_spells_shuts_out_the_others(fight):
    fight("set Osk --spells shield,fireba\n! cast Osk magic-missile Orc  # does not have")


def test_one_with_no_class_or_slots_casts_nothing(fight):
    fight("next\nnext\n! cast Orc fire-bolt Osk  # casts no spells")


def test_a_full_spell_bars_a_bonus_action_spell_after_it(fight):
    fight("next\ncast Ilsa bless Ilsa\n! cast Ilsa healing-word Osk  # one-action cantrip")


def test_before_the_start_a_spell_costs_no_action(table):
    play(
        table,
        CAST,
        "cast Ilsa bless Osk\ncast Osk invisibility",
        "expect Osk conditions=bless,invisibility,invisible",
    )


def test_an_override_of_the_dc_and_the_damage_keeps_the_damage_type(fight):
    fight("set Orc --resist fire\ncast Osk fireball Orc --dc 5 --damage 4d4 --d4 4,4,4,4 --d20 5")
    fight("expect Orc hp=56")


def test_damage_dice_come_before_the_bonus_dice_of_saves(fight):
    fight("next\ncast Ilsa bless Orc\nnext\nnext\nnext")
    fight("cast Osk fireball Orc --damage 1d4 --d4 4,1 --d20 13\nexpect Orc hp=56")


def test_all_save_before_a_lost_concentration_ends_their_blessing(fight):
    fight("next\ncast Ilsa bless Orc\nnext\nnext\nnext")
    fight(f"cast Osk fireball Ilsa,Orc {EIGHT} --d20 2,12,1 --d4 3\nexpect Orc hp=56 conditions=")


def test_each_dart_has_its_own_concentration_save(fight):
    fight("next\ncast Ilsa bless Osk\nnext\nnext\nnext")
    fight("cast Osk magic-missile Ilsa --d4 1,1,1 --d20 15,15,2\nexpect Osk conditions=")


def test_a_ray_keeps_its_dice_when_an_earlier_one_is_amended_to_miss(fight):
    fight("cast Osk scorching-ray Orc,Wolf --d20 6,15,2 --d6 6,6,1,1\nexpect Orc hp=48")
    fight("amend last --cover half\nexpect Orc hp=60\nexpect Wolf hp=58")


def test_dice_stay_when_one_spell_is_amended_into_another(fight):
    fight(f"set Orc --immune fire\ncast Osk fireball Orc {EIGHT} --d20 2")
    fight('amend last --as "cast Osk lightning-bolt Orc"\nexpect Orc hp=52\nexpect conflicts=0')


def test_an_amended_class_gives_other_features(table):
    play(table, "add A --hp 9 --class fighter:1 --label a\namend a --class fighter:2")
    assert table.creature("A")["uses"]["action-surge"] == 1


def test_concentration_lasts_with_no_victim(fight):
    fight("cast Osk hold-person Orc --d20 20\n! damage Osk 4  # concentration")


def test_a_spell_ends_with_its_duration(fight):
    fight("next\ncast Ilsa bless Osk\n" + "next\n" * 39 + "expect Osk conditions=bless")
    fight("next\nexpect Osk conditions=\ndamage Ilsa 1")


def test_clearing_a_spell_takes_its_condition_too(fight):
    fight("cast Osk hold-person Orc --d20 2\nclear Orc hold-person\nexpect Orc conditions=")


def test_clearing_its_condition_ends_the_spell_on_that_creature(fight):
    fight("cast Osk hold-person Orc,Wolf --slot 3 --d20 2,2\nclear Orc paralyzed")
    fight("expect Orc conditions=\nexpect Wolf conditions=hold-person,paralyzed")


def test_clearing_a_spell_from_its_caster_ends_it_on_all(fight):
    fight("cast Osk hold-person Orc --d20 2\nclear Osk hold-person\nexpect Orc conditions=")


def test_haste_gives_an_attack_beyond_the_attack_action(fight):
    fight("cast Osk haste Orc\nnext\nnext\nattack Orc Osk --d20 2\nattack Orc Osk --d20 2")
    fight("! attack Orc Osk  # no attack left")


def test_a_house_rule_reaches_a_spell(table):
    play(table, CAST, START, option="crit-ones")
    go_on(table, "cast Osk fire-bolt Orc --d20 20 --d10 1,1,1,2\nexpect Orc hp=28")


def test_a_short_rest_spends_hit_dice_and_leaves_slots_spent(fight, table):
    fight(
        "cast Osk invisibility\ndamage Ilsa 20\nrest party --short --hit-dice 2 --d8 3,4 --d6 1,1"
    )
    ilsa, osk = table.creature("Ilsa"), table.creature("Osk")
    assert (ilsa["hp"], ilsa["hit_dice"], osk["slots"], osk["conditions"]) == (
        27,
        5,
        [4, 2, 3, 1],
        [],
    )


@pytest.mark.parametrize("rules", ["metric", "lite", "adnd1e"])
@pytest.mark.parametrize("line", ["cast A fireball A", "spawn troll", "add B --hp 9 --has rage"])
def test_other_systems_have_no_abilities(table, rules, line):
    play(table, "add A --hp 9", rules=rules)
    assert f"{rules} has no" in table.refused(line)


def test_a_simple_action_takes_no_option_of_an_ability(fight):
    fight("! act Osk dodge --slot 2  # takes no --slot")


def test_a_simple_action_takes_its_target_as_an_argument(fight):
    fight("act Osk help Ilsa\nexpect Ilsa conditions=helped")


def test_a_class_with_its_level_replaces_an_earlier_level(table):
    play(table, "add Osk --hp 30 --int 10 --class wizard --level 3\nset Osk --class wizard:9")
    assert "10 + 4 = 14" in go_on(table, "save Osk int --d20 10")


def test_the_referees_healing_is_the_most_under_a_beacon_of_hope(table):
    play(table, CAST, "set Osk --hp 1/30\ncast Ilsa beacon-of-hope Osk")
    go_on(table, "heal Osk 2d4+2 --d4 1,1\nexpect Osk hp=11")


def test_a_lingering_spell_is_no_weapon_and_the_hint_says_how_to_use_it(table):
    play(table, CAST, "cast Ilsa spiritual-weapon\nstart --order Ilsa --d20 1,1,1,1", spares=True)
    assert "`act Ilsa spiritual-weapon" in table.refused("attack Ilsa Osk --with spiritual-weapon")


def test_a_fear_that_is_suspended_can_be_cleared(table):
    play(table, "add Grok --hp 9 --class barbarian:6 --subclass berserker\neffect Grok frightened")
    go_on(table, "act Grok rage\nclear Grok frightened\nclear Grok rage\nexpect Grok conditions=")
