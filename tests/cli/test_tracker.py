from textwrap import dedent

import pytest

from fightlog import projections
from fightlog.cli.render.output import width
from fightlog.cli.render.panel import panel_lines
from fightlog.core import open_log
from support.table import FIGHTLOG
from support.terminal import Terminal

DUEL = """
    new duel
    add Mira --pc --hp 24 --ac 16
    add Orc --hp 37 --ac 13
    add Wolf --hp 11 --ac 12
    init Mira 18
    init Orc 12
    init Wolf 9
    start
"""


def drawn(table, script, new="new grid"):
    table.run(f"{new}\n{dedent(script)}")
    return table("status --map").partition("\n\n")[2].splitlines()


def now():
    with open_log() as log:
        return projections.status(log.fight())


def test_status_shows_the_order_with_bars_and_conditions(table):
    table.run(DUEL + "damage Orc 20\neffect Orc poisoned --rounds 2\nheal Mira 5 --temp")
    assert table("status").splitlines() == [
        "duel (5e): round 1, Mira's turn",
        ">  18  Mira  ##########  24/24+5  AC 16",
        "   12  Orc   #####.....    17/37  AC 13  poisoned (2 rounds)",
        "    9  Wolf  ##########    11/11  AC 12",
    ]


@pytest.mark.parametrize(("damage", "bar"), [(1, "#########."), (36, "#........."), (37, "." * 10)])
def test_a_bar_is_full_only_when_unhurt_and_empty_only_at_zero(table, damage, bar):
    table.run(DUEL + f"damage Orc {damage}")
    assert f"Orc   {bar}" in table("status")


def test_one_who_dies_in_its_turn_keeps_its_place(table):
    table.run(DUEL + "next\ndamage Orc 40")
    assert table("status").splitlines()[2].startswith(">  12  Orc")


def test_the_panel_names_who_may_react(table):
    table.run(DUEL + "move Mira --distance 10 --leaving Orc")
    assert panel_lines(now(), 12, 79)[-1].startswith("Orc may react")


def test_the_panel_names_a_conflict(table):
    table.run(DUEL + "damage Wolf 1 --label bite\nattack Mira Wolf --d20 2\namend bite --dice 20")
    assert panel_lines(now(), 12, 79)[-1] == "Conflict on 10: Wolf is dead."


@pytest.mark.parametrize("count", [1, 8, 9, 18, 19, 30])
def test_the_panel_fits_and_shows_whose_turn_it_is(table, count):
    name = "竜の" * 12
    table.run(
        f"new crowd --seed 1\nadd Mira --pc --hp 1000 --at 10,10\nadd Rat --hp 1\n"
        f"add {name} --hp 120 --count {count}\nstart\ndamage Rat 1\n"
        f"effect Mira {'long' * 20} --rounds 9\n" + "next\n" * count
    )
    status = now()
    for rows, room in ((12, 79), (6, 59), (12, 39), (30, 199)):
        lines = panel_lines(status, rows, room)
        assert len(lines) <= rows
        assert max(map(width, lines)) <= room
        assert "".join(lines).count(">") == 1


def test_a_big_creature_fills_its_cells(table):
    assert drawn(table, "add Ogre --hp 9 --size large --at 1,1") == [
        "   0  1  2  3",
        "0  .  .  .  .",
        "1  . Og Og  .",
        "2  . Og Og  .",
        "3  .  .  .  .",
        "Og=Ogre",
    ]


def test_a_shared_cell_is_marked_and_explained(table):
    lines = drawn(table, "add Ogre --hp 9 --size large --at 1,1\nadd Rat --hp 1 --at 2,2")
    assert lines[3] == "2   .  Og Ra+   ."
    assert lines[-1] == "+ Rat and Ogre share 2,2."


def test_a_body_shows_only_where_nobody_stands(table):
    script = "add A --hp 1 --at 1,1\nadd B --hp 1 --at 2,1\ndamage A,B 1\nadd C --hp 1 --at 2,1"
    assert drawn(table, script)[2::2] == ["1  .  x  C  .", "C=C  x=dead"]


def test_far_apart_and_negative_cells_leave_a_gap(table):
    lines = drawn(table, "add A --hp 1 --at -3,-2\nadd B --hp 1 --at 900000,-2")
    assert lines[0].split() == ["-4", "-3", "-2", "~", "899999", "900000", "900001"]
    assert lines[2].split() == ["-2", ".", "A", ".", ".", "B", "."]


def test_each_row_of_hexes_is_shifted_by_half_a_cell(table):
    script = "add A --hp 1 --ac 5 --at 1,1"
    assert drawn(table, script, "new grid --rules adnd1e --option hex")[:4] == [
        "    0   1   2",
        "0   .   .   .",
        "1     .   A   .",
        "2       .   .   .",
    ]


def test_like_names_get_different_marks(table):
    script = "add Goblin1 --hp 1 --at 0,0\nadd Gnoll1 --hp 1 --at 1,0"
    assert drawn(table, script)[-1] == "G1=Goblin1  2=Gnoll1"


def test_a_map_needs_positions(table):
    assert drawn(table, "add A --hp 1")[0].startswith("Nobody has a position")


def test_the_players_map_hides_the_secret(table):
    table.run("new grid\nadd Mira --pc --hp 9 --at 0,0\nadd Spy --hp 9 --secret --at 0,0")
    shown = table("status --map --players")
    assert "Sp" not in shown
    assert "+" not in shown


def test_watch_redraws_for_the_players_and_follows_the_current_fight(table):
    table.run(DUEL)
    with Terminal([*FIGHTLOG, "status", "--watch", "--players"]) as terminal:
        terminal.shows("Mira's turn", "unhurt")
        table.run("add Spy --hp 5 --secret --d20 1\ndamage Orc 20\nnext")
        terminal.shows("Orc's turn", "bloodied")
        assert "Mira's turn" not in terminal.text
        assert b"Spy" not in terminal.raw
        assert b"/37" not in terminal.raw
        table("new second")
        terminal.shows("second (5e)")
        terminal.send("\x03")
        assert terminal.exit_status() == 0


def test_watch_fits_a_crowd_and_a_wide_map_on_the_screen(table):
    rats = "".join(f"add Rat{n} --hp 1 --at {n % 6 * 7},{n // 6}\n" for n in range(30))
    table.run(f"new crowd --seed 1\n{rats}start")
    with Terminal([*FIGHTLOG, "status", "--watch", "--map"]) as terminal:
        terminal.shows("R29=Rat29")
        assert terminal.lines[0].startswith("-- crowd")
        assert any("R0" in line and "R5" in line and "=" not in line for line in terminal.lines)


def test_watch_is_only_for_the_present(table):
    table.run(DUEL)
    assert "follows the present" in table.refused("status --watch --at 2", status=2)
