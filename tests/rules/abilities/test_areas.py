"""Shapes, auras and zones, on a grid and off it."""

import pytest

from support.rules import go_on, play

OSK = "add Osk --pc --hp 99 --int 18 --class wizard:17 --at 0,0"
ILSA = "add Ilsa --pc --hp 40 --wis 18 --class cleric:7"


@pytest.mark.parametrize(
    ("spell", "cell", "size", "is_caught"),
    [
        ("fireball --center 10,0", "14,0", "medium", True),
        ("fireball --center 10,0", "13,3", "medium", False),
        ("fireball --center 10,0", "4,0", "large", False),
        ("fireball --center 10,0", "5,0", "large", True),
        ("burning-hands --toward 5,0", "2,1", "medium", True),
        ("burning-hands --toward 5,0", "1,1", "medium", False),
        ("burning-hands --toward 5,0", "4,0", "medium", False),
        ("burning-hands --toward 5,0", "-1,0", "medium", False),
        ("lightning-bolt --toward 1,1", "14,14", "medium", True),
        ("lightning-bolt --toward 1,1", "15,15", "medium", False),
        ("lightning-bolt --toward 1,1", "5,4", "medium", False),
    ],
)
def test_a_creature_is_caught_by_the_centre_of_any_of_its_cells(
    table, spell, cell, size, is_caught
):
    table.run(f"new a\n{OSK}\nadd Orc --hp 99 --at={cell} --size {size}\ncast Osk {spell}")
    assert (table.creature("Orc")["hp"] < 99, table.creature("Osk")["hp"]) == (is_caught, 99)


def test_an_area_is_placed_within_range(table):
    play(table, OSK, "! cast Osk fireball --center 31,0  # reaches 150 ft")


def test_a_cone_has_no_centre(table):
    play(table, OSK, "! cast Osk burning-hands --center 1,0  # is a cone")


def test_off_the_grid_a_zone_holds_those_named(table):
    play(table, ILSA, "add Orc --hp 60\nadd Wolf --hp 60\nstart --order Ilsa,Orc,Wolf")
    go_on(table, "cast Ilsa spirit-guardians Orc\nnext --d8 1,1,1 --d20 2\nexpect Orc hp=57\nnext")
    go_on(table, "act Ilsa spirit-guardians Wolf --d8 2,2,2 --d20 2\nexpect Wolf hp=54")
    go_on(table, "clear Orc spirit-guardians\nnext\nnext\nexpect Orc hp=57 conditions=")


def test_passing_through_a_zone_counts_as_entering_it(table):
    play(table, f"{ILSA} --at 0,0\nadd Orc --hp 60 --speed 80 --at=-4,3\nstart --order Ilsa,Orc")
    go_on(table, "cast Ilsa spirit-guardians\nnext\nmove Orc --to 4,3 --d8 1,1,1 --d20 2")
    go_on(table, "expect Orc hp=57 conditions=\nnext\nnext\nexpect Orc hp=57")


def test_one_whom_a_zone_fells_gets_no_farther(table):
    play(table, f"{ILSA} --at 0,0\nadd Orc --hp 3 --speed 80 --at=-4,3\nstart --order Ilsa,Orc")
    go_on(table, "cast Ilsa spirit-guardians\nnext\nmove Orc --to 4,3 --d8 1,1,1 --d20 2")
    go_on(table, "expect Orc state=dead at=-3,3")


def test_a_zone_that_slows_cuts_short_the_move_into_it(table):
    play(table, f"{ILSA} --at 0,0\nadd Orc --hp 60 --at=-4,3\nstart --order Ilsa,Orc")
    go_on(table, "cast Ilsa spirit-guardians\nnext\nmove Orc --to 2,3 --d8 1,1,1 --d20 2")
    go_on(table, "expect Orc at=-1,3")


def test_a_zone_ends_with_concentration(table):
    play(table, f"{ILSA} --at 0,0\nadd Orc --hp 60 --at 2,0\nstart --order Ilsa,Orc")
    go_on(table, "cast Ilsa spirit-guardians\ndamage Ilsa 1 --d20 1\nnext\nexpect Orc hp=60")


def test_an_aura_goes_with_its_bearer(table):
    play(
        table,
        "add Bram --pc --hp 9 --cha 16 --class paladin:6 --at 0,0\nadd Mira --pc --hp 9 --at 2,0",
    )
    assert "10 + 3 = 13" in go_on(table, "save Mira str --d20 10")
    assert "13" not in go_on(table, "set Bram --at 9,9\nsave Mira str --d20 10")


def test_off_the_grid_an_aura_holds_its_bearer_and_those_named(table):
    play(table, "add Bram --pc --hp 9 --cha 16 --class paladin:6\nadd Mira --pc --hp 9")
    assert go_on(table, "save Bram,Mira str --d20 10,10").count("= 13") == 1
    told = go_on(table, "act Bram aura-of-protection Mira\nsave Bram,Mira str --d20 10,10")
    assert told.count("= 13") == 2
