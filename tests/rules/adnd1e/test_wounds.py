"""Subduing, disarming and dying."""

from functools import partial

import pytest

from support.rules import aim, dealt, play

fight = partial(play, rules="adnd1e")

CAST = """
add Bran --pc --hp 10 --class fighter --weapon ranseur,spetum,club,long-bow
add Orc --hp 20 --weapon long-sword,dagger
start --order Bran,Orc
"""


def subdue(amount):
    return (
        f"arm Bran flat --to-hit 0 --damage {amount}\n"
        "attack Bran Orc --with flat --subdue --d20 19 --cost free"
    )


@pytest.mark.parametrize(("amount", "real"), [(3, 0), (4, 1), (7, 1), (8, 2)])
def test_a_quarter_of_subdual_damage_is_real(table, amount, real):
    fight(table, CAST, subdue(amount))
    table.run(f"expect Orc hp={20 - real} subdual={amount - real} state=up")


def test_the_quarter_is_of_all_such_damage_so_far(table):
    fight(table, CAST, subdue(3), subdue(3), subdue(3))
    table.run("expect Orc hp=18 subdual=7")


def test_it_is_subdued_when_subdual_reaches_its_hp(table):
    fight(table, CAST, subdue(19), "expect Orc hp=16 subdual=15 state=up", subdue(1))
    table.run("expect Orc hp=15 subdual=15 state=subdued")


def test_real_damage_can_finish_the_subduing(table):
    fight(table, CAST, subdue(16), "damage Orc 4")
    table.run("expect Orc hp=12 subdual=12 state=subdued")


def test_the_subdued_are_skipped(table):
    fight(table, CAST, subdue(20), "next")
    table.run("expect round=2 turn=Bran")


def test_the_subdued_can_be_killed(table):
    fight(table, CAST, subdue(20), "damage Orc 15")
    table.run("expect Orc state=dead")


def test_healing_past_the_subdual_revives(table):
    fight(table, CAST, subdue(20), "heal Orc 1")
    table.run("expect Orc hp=16 subdual=15 state=up")


def test_a_wound_does_not_rouse_one_declared_subdued(table):
    fight(table, CAST, "set Orc --state subdued", "damage Orc 1")
    table.run("expect Orc hp=19 state=subdued")


def test_a_player_character_cannot_be_subdued(table):
    fight(table, CAST, "next")
    assert "player character" in table.refused("attack Orc Bran --subdue --d20 1")


def test_a_missile_cannot_subdue(table):
    fight(table, CAST)
    assert "missile" in table.refused("attack Bran Orc --with long-bow --subdue --d20 1")


def test_one_blow_does_not_both_subdue_and_disarm(table):
    fight(table, CAST)
    assert "both" in table.refused("attack Bran Orc --subdue --disarm --d20 1")


@pytest.mark.parametrize("weapon", ["ranseur", "spetum"])
def test_disarming_needs_the_number_for_ac_8(table, weapon):
    fight(table, CAST, "set Orc --ac -3 --shield")
    table(f"attack Bran Orc --with {weapon} --disarm --d20 11 --cost free")
    table.run("expect Orc conditions=")
    table(f"attack Bran Orc --with {weapon} --disarm --d20 12")
    table.run("expect Orc conditions=disarmed hp=20")


def test_disarming_needs_a_weapon_tagged_for_it(table):
    fight(table, CAST)
    assert "club cannot disarm" in table.refused("attack Bran Orc --with club --disarm --d20 12")
    table("arm Bran club --tags disarm")
    assert aim(table, "Bran Orc --with club --disarm").needs == 12


def test_the_empty_handed_cannot_be_disarmed(table):
    fight(table, CAST, "wield Orc")
    assert "holds no weapon" in table.refused("attack Bran Orc --disarm --d20 12")


@pytest.mark.parametrize("routine", ["", "set Orc --routine long-sword"])
def test_the_disarmed_fight_with_their_fists(table, routine):
    fight(table, CAST, routine, "attack Bran Orc --disarm --d20 12", "next")
    assert dealt(table, "attack Orc Bran --d20 15 --d2 2") == 2
    table.run("expect Orc conditions=disarmed")


def test_the_disarmed_keep_a_second_weapon(table):
    fight(table, CAST, "wield Orc long-sword dagger", "attack Bran Orc --disarm --d20 12", "next")
    assert dealt(table, "attack Orc Bran --d20 9 --d4 4") == 4


def test_wielding_ends_disarmed(table):
    fight(table, CAST, "attack Bran Orc --disarm --d20 12", "wield Orc dagger")
    table.run("expect Orc conditions=")


def test_a_monster_is_dead_at_0(table):
    fight(table, CAST, "damage Orc 19", "expect Orc state=up", "damage Orc 5")
    table.run("expect Orc hp=0 state=dead")


@pytest.mark.parametrize(
    ("damage", "state"), [(9, "up"), (10, "dying"), (19, "dying"), (20, "dead"), (25, "dead")]
)
def test_a_player_characters_hp_go_below_0(table, damage, state):
    fight(table, CAST, f"damage Bran {damage}")
    table.run(f"expect Bran hp={10 - damage} state={state}")


def test_the_dying_cannot_act(table):
    fight(table, CAST, "damage Bran 10")
    assert "is dying" in table.refused("attack Bran Orc --d20 1")


def test_the_dying_lose_1_hp_as_each_round_starts(table):
    fight(table, CAST, "damage Bran 18", "next", "expect Bran hp=-8", "next")
    table.run("expect Bran hp=-9 state=dying\nnext\nnext\nexpect Bran hp=-10 state=dead")


def test_any_healing_stops_the_bleeding(table):
    fight(table, CAST, "damage Bran 15", "heal Bran 2", "next", "next")
    table.run("expect round=2\nexpect Bran hp=-3 state=stable")


def test_healing_above_0_revives(table):
    fight(table, CAST, "damage Bran 15", "heal Bran 6")
    table.run("expect Bran hp=1 state=up")


def test_stabilizing_stops_the_bleeding(table):
    fight(table, CAST, "damage Bran 15", "next", "act Orc stabilize --target Bran", "next")
    table.run("expect round=2\nexpect Bran hp=-5 state=stable")


def test_only_the_dying_are_stabilized(table):
    fight(table, CAST)
    assert "not dying" in table.refused("act Bran stabilize --target Orc")


def test_a_new_wound_starts_the_bleeding_again(table):
    fight(table, CAST, "damage Bran 15", "heal Bran 1", "damage Bran 1")
    table.run("expect Bran hp=-5 state=dying")


@pytest.mark.parametrize(("hp", "state"), [(-9, "dying"), (-10, "dead")])
def test_hit_points_that_are_set_or_added_follow_the_same_rule(table, hp, state):
    fight(table, CAST, f"set Bran --hp={hp}", f"add Sly --pc --hp={hp}/8")
    table.run(f"expect Bran hp={hp} state={state}\nexpect Sly hp={hp} state={state}")


def test_amending_the_wound_takes_back_the_bleeding(table):
    fight(table, CAST, "damage Bran 12 --label cut", "next", "next", "expect Bran hp=-3")
    table.run("amend cut --as 'damage Bran 9'\nexpect Bran hp=1 state=up\nexpect conflicts=0")


def test_the_audit_agrees_with_the_arithmetic(table):
    fight(
        table,
        CAST,
        subdue(7),
        "effect Orc held",
        "attack Bran Orc",
        "damage Bran 12",
        "next",
        "next",
    )
    assert table.json("audit")["ok"]
