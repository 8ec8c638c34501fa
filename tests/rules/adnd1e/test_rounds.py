"""Side initiative, routines and haste."""

from functools import partial

import pytest

from support.rules import play

fight = partial(play, rules="adnd1e")

PAIR = "add Bran --pc --hp 30\nadd Orc --hp 30\n"


def order(table):
    return ",".join(table.json("status")["order"])


@pytest.mark.parametrize(("faces", "expected"), [("5,2", "Bran,Orc"), ("2,5", "Orc,Bran")])
def test_the_side_with_the_higher_d6_goes_first(table, faces, expected):
    fight(table, f"{PAIR}start --d6 {faces}")
    assert order(table) == expected


def test_dexterity_does_not_change_the_d6(table):
    fight(table, f"{PAIR}set Bran --dex 18\nstart --d6 3,4")
    assert order(table) == "Orc,Bran"


def test_the_next_that_opens_a_round_rolls_again(table):
    fight(table, f"{PAIR}start --d6 5,2\nnext")
    assert "d6" in table.refused("next")
    table.run("next --d6 1,6\nexpect round=2 order=Orc,Bran")


def test_faces_go_in_the_order_that_sides_were_added(table):
    fight(table, "add Orc --hp 9\nadd Bran --pc --hp 9\nadd Wolf --hp 9 --side wild")
    table("start --d6 1,3,5")
    assert order(table) == "Wolf,Bran,Orc"


def test_a_side_keeps_its_die_when_its_first_member_leaves(table):
    fight(table, f"{PAIR}add Sly --pc --hp 9\nremove Bran\nstart --d6 6,1")
    assert order(table) == "Sly,Orc"


def test_ties_roll_again_until_broken(table):
    fight(table, f"{PAIR}start --d6 3,3,4,4,1,2")
    assert order(table) == "Orc,Bran"


def test_only_the_tied_sides_roll_again(table):
    fight(table, f"{PAIR}add Wolf --hp 9 --side wild\nstart --d6 3,4,3,5,6")
    assert order(table) == "Orc,Wolf,Bran"


def test_a_dead_side_rolls_no_die(table):
    fight(table, f"{PAIR}add Wolf --hp 9 --side wild\ndamage Orc 30\nstart --d6 1,2")
    assert order(table) == "Wolf,Bran"


def test_a_sides_members_go_in_the_order_added(table):
    fight(table, f"{PAIR}add Sly --pc --hp 9 --dex 18\nstart --d6 1,2")
    assert order(table) == "Orc,Bran,Sly"


def test_order_fixes_the_ranking_for_the_whole_fight(table):
    fight(table, f"{PAIR}start --order Orc,Bran\nnext\nnext")
    table.run("expect round=2 order=Orc,Bran")


def test_a_newcomer_goes_with_its_side(table):
    fight(table, f"{PAIR}start --d6 5,2\nadd Sly --pc --hp 9")
    assert order(table) == "Bran,Sly,Orc"


def test_a_new_side_goes_last_until_it_has_rolled(table):
    fight(table, f"{PAIR}start --d6 5,2\nadd Wolf --hp 9 --side wild")
    assert order(table) == "Bran,Orc,Wolf"
    table.run("next\nnext\nnext --d6 1,2,3\nexpect order=Wolf,Orc,Bran")


def slots_in_rounds(table, rounds):
    """How many slots Bran has in each round, from the present one on."""
    counts = []
    for _ in range(rounds):
        slots = table.json("status")["order"]
        counts.append(slots.count("Bran"))
        table.run("next\n" * len(slots))
    return counts


@pytest.mark.parametrize(
    ("sheet", "counts"),
    [
        *(
            (f"--class {name} --level {level}", counts)
            for name, second, third in (("fighter", 7, 13), ("paladin", 7, 13), ("ranger", 8, 15))
            for level, counts in (
                (second - 1, [1, 1, 1]),
                (second, [2, 1, 2]),
                (third - 1, [2, 1, 2]),
                (third, [2, 2, 2]),
            )
        ),
        ("--class cleric --level 20", [1, 1, 1]),
        ("--hd 16", [1, 1, 1]),
        ("--routines 3/2", [2, 1, 2]),
        ("--routines 5/2", [3, 2, 3]),
        ("--class fighter --level 13 --routines 1", [1, 1, 1]),
    ],
)
def test_routines_a_round(table, sheet, counts):
    fight(table, f"add Bran --pc --hp 9 {sheet}\nstart --order Bran")
    assert slots_in_rounds(table, 3) == counts


@pytest.mark.parametrize(
    ("rate", "counts"), [("1", [1, 2, 2]), ("3/2", [2, 3, 3]), ("2", [2, 4, 4])]
)
def test_haste_doubles_the_rate_from_the_next_round(table, rate, counts):
    fight(table, f"add Bran --pc --hp 9 --routines {rate}\nstart --order Bran\neffect Bran haste")
    assert slots_in_rounds(table, 3) == counts


def test_a_newcomer_does_not_bring_haste_forward(table):
    fight(table, f"{PAIR}start --d6 5,2\neffect Bran haste\nadd Wolf --hp 9")
    assert order(table) == "Bran,Orc,Wolf"


def test_haste_for_two_rounds_quickens_two(table):
    fight(table, "add Bran --pc --hp 9\nstart --order Bran\neffect Bran haste --rounds 2")
    assert slots_in_rounds(table, 4) == [1, 2, 2, 1]


def test_haste_for_two_rounds_before_the_start_quickens_two(table):
    fight(table, "add Bran --pc --hp 9\neffect Bran haste --rounds 2\nstart --order Bran")
    assert slots_in_rounds(table, 3) == [2, 2, 1]


@pytest.mark.parametrize(
    ("bran", "orc", "faces", "expected"),
    [
        (2, 1, "1,6", "Bran,Orc,Bran"),
        (2, 1, "6,1", "Bran,Orc,Bran"),
        (2, 2, "6,1", "Bran,Orc,Bran,Orc"),
        (2, 2, "1,6", "Orc,Bran,Orc,Bran"),
        (3, 1, "6,1", "Bran,Bran,Orc,Bran"),
        (3, 1, "1,6", "Bran,Orc,Bran,Bran"),
        (4, 3, "1,6", "Orc,Bran,Bran,Orc,Bran,Orc,Bran"),
    ],
)
def test_routines_interleave(table, bran, orc, faces, expected):
    fight(table, f"{PAIR}set Bran --routines {bran}\nset Orc --routines {orc}\nstart --d6 {faces}")
    assert order(table) == expected


def test_the_slain_lose_their_remaining_slots(table):
    fight(table, f"{PAIR}set Orc --routines 2 --hp 1\nstart --order Orc,Bran\nnext")
    table.run("attack Bran Orc --d20 15 --d2 1\nexpect order=Bran\nnext\nexpect round=2 turn=Bran")


def test_a_slot_is_one_attack_with_the_held_weapon(table):
    fight(table, f"{PAIR}set Bran --routines 2\nstart --order Bran\nattack Bran Orc --d20 1")
    assert "no unarmed attack left" in table.refused("attack Bran Orc --d20 1")
    table.run("next\nnext\nattack Bran Orc --d20 15 --d2 2\nexpect round=1\nexpect Orc hp=28")


BEAR = """
    add Bear --hp 30 --routine claw,claw,bite
    arm Bear claw --to-hit 0 --damage 1
    arm Bear bite --to-hit 0 --damage 10
    arm Bear tail --to-hit 0 --damage 4
    add Bran --pc --hp 30
    start --order Bear
    """


def test_a_routine_is_taken_in_order(table):
    fight(table, BEAR)
    for hp in (29, 28, 18):
        table.run(f"attack Bear Bran --d20 15\nexpect Bran hp={hp}")
    assert "attack left" in table.refused("attack Bear Bran --d20 15")


def test_each_attack_of_a_routine_is_made_once_in_any_order(table):
    fight(table, BEAR + "attack Bear Bran --with bite --d20 15")
    assert "no bite attack left" in table.refused("attack Bear Bran --with bite --d20 15")
    table.run("attack Bear Bran --d20 15\nexpect Bran hp=19")


def test_an_attack_outside_the_routine_stands_in_for_it(table):
    fight(table, BEAR + "attack Bear Bran --with tail --d20 15")
    assert "no claw attack left" in table.refused("attack Bear Bran --d20 15")


def test_a_routine_needs_its_attacks_to_have_been_given(table):
    fight(table, f"{PAIR}set Bran --routine claw\nstart --order Bran")
    assert "has no claw" in table.refused("attack Bran Orc --d20 15")


def test_an_action_takes_the_whole_routine(table):
    fight(table, BEAR + "damage Bran 3 --by Bear --cost action")
    assert "attack left" in table.refused("attack Bear Bran --d20 15")


def test_a_routine_once_begun_leaves_no_action(table):
    fight(table, BEAR + "attack Bear Bran --d20 1")
    assert "begun this routine" in table.refused("damage Bran 3 --by Bear --cost action")


def test_standing_takes_a_routine(table):
    fight(table, BEAR + "effect Bear prone\n    act Bear stand\n    expect Bear conditions=")
    assert "attack left" in table.refused("attack Bear Bran --d20 15")


def test_all_slots_share_the_rounds_movement(table):
    fight(table, "add Bran --hp 9 --routines 2 --speed 60\nstart --order Bran")
    table.run("move Bran --distance 40\nnext")
    assert "has 20 ft left" in table.refused("move Bran --distance 25")
    table.run("next\nmove Bran --distance 60")


def test_damage_each_turn_falls_once_a_round(table):
    fight(table, "add Bran --hp 9 --routines 3\neffect Bran acid --each-turn 2")
    table.run("start --order Bran\nnext\nnext\nexpect Bran hp=7\nnext\nexpect Bran hp=5")


def test_a_corrected_side_die_reorders_the_round(table):
    fight(table, f"{PAIR}start --d6 5,2 --label go\nattack Bran Orc --d20 15 --d2 2")
    assert "Orc's turn in round 1 was not played" in table("amend go --d6 2,5")
    table.run("expect order=Orc,Bran turn=Bran conflicts=1\nexpect Orc hp=28")
    table.run("undo\nexpect order=Bran,Orc conflicts=0\nexpect Orc hp=28")


def test_a_corrected_side_die_leaves_later_rounds_their_own(table):
    fight(table, f"{PAIR}start --d6 5,2\nnext\nnext --d6 6,1 --label two\nnext\nnext --d6 4,3")
    table.run("amend two --d6 1,6\nexpect round=3 order=Bran,Orc conflicts=0")
    assert table.json("status --at two")["order"] == ["Orc", "Bran"]


def test_dropping_haste_takes_back_the_extra_routine(table):
    fight(
        table,
        f"""{PAIR}start --order Bran,Orc
        effect Bran haste --label quick
        next
        next
        attack Bran Orc --d20 15 --d2 1
        next
        next
        attack Bran Orc --d20 15 --d2 2
        expect Orc hp=27
        """,
    )
    table.run("drop quick\nexpect order=Bran,Orc conflicts=1\nexpect Orc hp=29")
    table.run("undo\nexpect order=Bran,Orc,Bran conflicts=0\nexpect Orc hp=27")
