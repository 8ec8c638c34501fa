"""Room around a figure, random targets and mass melee."""

from functools import partial

import pytest

from support.rules import play

fight = partial(play, rules="adnd1e")


def mob(table, target, sizes):
    """Foes F0, F1, ... of these sizes; all but the last have attacked Pip."""
    adds = "".join(f"add F{n} --hp 9 --size {size}\n" for n, size in enumerate(sizes))
    blows = "".join(f"attack F{n} Pip --d20 1\nnext\n" for n in range(len(sizes) - 1))
    fight(table, f"{adds}add Pip --pc --hp 9 {target}\nstart --order F0\n{blows}")
    return f"F{len(sizes) - 1}"


@pytest.mark.parametrize(
    ("target", "foe", "most"),
    [
        (target, foe, most)
        for target, row in (("small", (6, 4, 2)), ("medium", (8, 6, 4)), ("large", (12, 8, 6)))
        for foe, most in zip(("small", "medium", "large"), row, strict=True)
    ],
)
def test_how_many_foes_fit(table, target, foe, most):
    last = mob(table, f"--size {target}", [foe] * (most + 1))
    assert "no room" in table.refused(f"attack {last} Pip --d20 1")


def test_mixed_sizes_add_up_as_fractions(table):
    last = mob(table, "--size small", ["large", "medium", "small", "small"])
    assert "no room" in table.refused(f"attack {last} Pip --d20 1")


@pytest.mark.parametrize("room", [1, 3])
def test_room_overrides_the_table(table, room):
    last = mob(table, f"--size small --room {room}", ["large"] * (room + 1))
    assert "no room" in table.refused(f"attack {last} Pip --d20 1")


def test_room_is_counted_afresh_each_round(table):
    last = mob(table, "--room 1", ["medium"] * 2)
    table.run(f"next\nnext\nnext\nattack {last} Pip --d20 15 --d2 2\nexpect Pip hp=7")


def test_missiles_need_no_room(table):
    last = mob(table, "--room 1", ["medium"] * 2)
    table.run(f"arm {last} long-bow\nattack {last} Pip --d20 15 --d6 2\nexpect Pip hp=7")


def test_one_foe_takes_one_place_however_often_it_strikes(table):
    fight(table, "add Orc --hp 9 --routines 2\nadd Pip --pc --hp 9 --room 1\nstart --order Orc")
    table.run("attack Orc Pip --d20 1\nnext\nnext\nattack Orc Pip --d20 15 --d2 2\nexpect Pip hp=7")


CAST = """
add Bran --pc --hp 30 --weapon club
add Sly --pc --hp 30 --weapon club
add Orc --hp 20 --count 3
start --order Bran
"""
HIT = "--d20 15 --d6 5"
ROUND = "\n".join(["next"] * 5)


def brawl(table, *lines):
    fight(table, CAST + "\n".join(lines))


def mass_melee(table, *lines):
    fight(table, CAST + "\n".join(lines), option="mass-melee")


def hurt(table):
    return [c["name"] for c in table.json("status")["combatants"] if 0 < c["hp"] < c["max_hp"]]


@pytest.mark.parametrize("face", [1, 2, 3])
def test_random_has_a_face_for_each_enemy_in_the_order_added(table, face):
    brawl(table, f"attack Bran --random --d3 {face} {HIT}")
    assert hurt(table) == [f"Orc{face}"]


@pytest.mark.parametrize(
    "obstacle",
    [
        "damage Orc1 20",
        "set Orc1 --room 0",
        "effect Orc1 invisible",
        "set Bran --at 0,0\nset Orc1 --at 2,0\nset Orc2 --at 1,0\nset Orc3 --at 1,1",
        "arm Bran long-bow\nwield Bran long-bow\nset Bran --at 0,0\nset Orc1 --at 43,0",
    ],
    ids=["dead", "no room", "invisible", "out of reach", "out of range"],
)
def test_random_leaves_out_those_it_cannot_get_at(table, obstacle):
    brawl(table, obstacle, f"attack Bran --random --d2 1 {HIT}")
    assert hurt(table) == ["Orc2"]


def test_random_rolls_no_die_for_a_single_enemy(table):
    brawl(table, "damage Orc1,Orc2 20", f"attack Bran --random {HIT}")
    assert hurt(table) == ["Orc3"]


def test_random_needs_an_enemy(table):
    brawl(table, "damage Orc1,Orc2,Orc3 20")
    assert "no enemy" in table.refused(f"attack Bran --random {HIT}")


def test_random_takes_no_target(table):
    brawl(table)
    assert "--random picks" in table.refused(f"attack Bran Orc1 --random {HIT}")


def test_correcting_the_target_die_moves_the_blow(table):
    brawl(table, f"attack Bran --random --d3 1 {HIT}", "amend last --d3 3")
    assert hurt(table) == ["Orc3"]
    table.run("expect Orc3 hp=15\nexpect conflicts=0")


def test_an_amendment_does_not_quietly_change_a_random_target(table):
    brawl(table, "damage Orc1 20 --label fell", f"attack Bran --random --d2 1 {HIT}")
    table.run("amend fell --as 'damage Orc2 20'\nexpect conflicts=1")
    assert "would now pick Orc1, not Orc2" in table("status")
    assert hurt(table) == []


def test_targets_are_free_without_the_option(table):
    brawl(table, f"attack Bran Orc1 {HIT}", ROUND, f"attack Bran Orc2 {HIT}")
    assert hurt(table) == ["Orc1", "Orc2"]


def test_naming_a_first_target_needs_single_out(table):
    mass_melee(table)
    assert "--single-out" in table.refused(f"attack Bran Orc2 {HIT}")
    table(f"attack Bran Orc2 --single-out {HIT}")
    assert hurt(table) == ["Orc2"]


@pytest.mark.parametrize("choice", ["Orc1 --single-out", "--random --d3 1"])
def test_a_pair_are_locked_to_each_other(table, choice):
    mass_melee(table, f"attack Bran {choice} --d20 1", "next", "next")
    assert "locked in melee with Bran" in table.refused("attack Orc1 Sly --single-out --d20 1")
    table.run("attack Orc1 Bran --d20 1\nnext\nnext\nnext")
    assert "locked in melee with Orc1" in table.refused("attack Bran Orc2 --single-out --d20 1")
    table(f"attack Bran --random {HIT}")
    assert hurt(table) == ["Orc1"]


def test_a_third_who_joins_in_is_not_locked(table):
    mass_melee(table, "attack Bran Orc1 --single-out --d20 1", "next")
    table.run(f"attack Sly Orc1 --single-out --d20 1\n{ROUND}\nattack Sly Orc2 --single-out {HIT}")
    assert hurt(table) == ["Orc2"]


def test_the_lock_ends_when_one_is_down(table):
    mass_melee(table, "attack Bran Orc1 --single-out --d20 1", ROUND, "damage Orc1 20")
    assert "first target" in table.refused(f"attack Bran Orc2 {HIT}")
    table(f"attack Bran Orc2 --single-out {HIT}")
    assert hurt(table) == ["Orc2"]


def test_breaking_off_frees_both(table):
    mass_melee(table, "attack Bran Orc1 --single-out --d20 1", ROUND, "act Bran break-off")
    table.run(f"attack Bran Orc2 --single-out {HIT}\nnext\nnext")
    table("attack Orc1 Sly --single-out --d20 15 --d2 1")
    assert hurt(table) == ["Sly", "Orc2"]


def test_only_the_locked_break_off(table):
    mass_melee(table)
    assert "not locked" in table.refused("act Bran break-off")


def test_random_prefers_enemies_who_are_not_engaged(table):
    mass_melee(table, "attack Bran Orc1 --single-out --d20 1", "next")
    table(f"attack Sly --random --d2 1 {HIT}")
    assert hurt(table) == ["Orc2"]


def test_random_settles_for_the_engaged(table):
    mass_melee(table, "damage Orc2,Orc3 20", "attack Bran Orc1 --single-out --d20 1", "next")
    table(f"attack Sly --random {HIT}")
    assert hurt(table) == ["Orc1"]


def test_missiles_are_aimed_freely(table):
    mass_melee(table, "arm Bran long-bow", f"attack Bran Orc2 --with long-bow {HIT}")
    assert hurt(table) == ["Orc2"]
