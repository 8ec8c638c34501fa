"""Moving, and opportunity attacks."""

import pytest

from support.rules import DUEL, given, play

GRID = DUEL + "set A --at 1,0\nset B --at 0,0\n"


def test_movement_is_split_freely(table):
    given(table, DUEL).run("""
        move A --distance 20
        ! move A --distance 15  # has 10 ft left
        move A --distance 10
    """)


@pytest.mark.parametrize(
    ("effect", "ground", "cost"),
    [("prone", "", 40), ("hidden", "--difficult", 40), ("prone", "--difficult", 60)],
)
def test_crawling_and_difficult_ground_each_add_a_foot(table, effect, ground, cost):
    play(table, DUEL, f"effect A {effect}")
    assert f"takes {cost} ft" in table.refused(f"move A --distance 20 {ground}")


def test_a_diagonal_step_costs_one_cell(table):
    given(table, DUEL).run("""
        set A --at 0,0
        ! move A --to 3,3 --to 7,0  # takes 35 ft
        move A --to 6,6
        expect A at=6,6
    """)


def test_the_move_pauses_in_the_last_cell_within_reach(table):
    given(table, GRID).run("""
        move A --to 1,1 --to 0,1 --to 0,4
        expect waiting=B
        expect A at=0,1
        pass
        expect A at=0,4
    """)


def test_a_move_goes_diagonally_first(table):
    given(table, GRID).run("""
        set A --at -1,-1
        move A --to 4,0
        expect A at=1,0
    """)


def test_a_reach_weapon_threatens_farther(table):
    given(table, GRID).run("""
        arm B glaive
        move A --to 2,0
        expect waiting=
        move A --to 3,0
        react B --d20 8 --d10 4
        expect A hp=16 at=3,0
    """)


def test_it_is_one_attack_and_takes_the_reaction(table):
    given(table, GRID).run("""
        set B --attacks 3
        move A --to 2,0
        react B --d20 8
        ! react B  # nothing to react to
        move A --to 1,0 --to 2,0
        expect waiting=
    """)


def test_it_is_a_melee_attack(table):
    given(table, GRID).run("""
        set B --weapon shortbow --weapon mace
        move A --to 2,0
        ! react B --with shortbow  # is a melee attack
        react B --d20 8 --d6 4
        expect A hp=16
    """)


def test_declining_keeps_the_reaction(table):
    given(table, GRID).run("""
        move A --to 2,0
        pass B
        move A --to 1,0 --to 2,0
        expect waiting=B
    """)


def test_the_move_goes_on_when_all_have_answered(table):
    given(table, GRID).run("""
        add C --hp 5 --at 0,1 --d20 1
        move A --to 4,0
        expect waiting=B,C
        ! attack A B  # may react first
        ! next  # may react first
        react C --d20 2
        expect A at=1,0
        pass B
        expect A at=4,0
    """)


def test_each_enemy_gets_its_chance_on_the_way(table):
    given(table, GRID).run("""
        add C --hp 5 --at 3,1 --d20 1
        move A --to 6,0
        pass
        expect waiting=C
        expect A at=4,0
    """)


def test_a_mover_who_drops_stays_there(table):
    given(table, GRID).run("""
        move A --to 4,0
        react B -d 19 --d20 8
        expect A state=dying at=1,0
    """)


def test_a_mover_whose_speed_falls_to_zero_stays_there(table):
    given(table, GRID).run("""
        move A --to 4,0
        effect A held --speed 0
        pass
        expect A at=1,0
    """)


@pytest.mark.parametrize("script", [
    "move A --to 1,1 --to -1,1",
    "act A disengage\nmove A --to 3,0",
    "move A --to 3,0 --teleport",
    "move A --to 3,0 --forced",
    "shove A B --push --d20 15,5",
    "effect A invisible\nmove A --to 3,0",
    "effect B blinded\nmove A --to 3,0",
    "effect B incapacitated\nmove A --to 3,0",
    "set B --side party\nmove A --to 3,0",
])  # fmt: skip
def test_what_offers_no_attack(table, script):
    play(table, GRID, script)
    assert table.json("status")["waiting"] == []


def test_being_dragged_offers_nothing(table):
    given(table, GRID).run("""
        add C --pc --hp 5 --at -1,0 --d20 1
        grapple A B --d20 15,5
        move A --to 4,0
        expect B at=3,0
        expect waiting=
    """)


def test_disengage_lasts_one_turn(table):
    given(table, GRID).run("""
        act A disengage
        next
        next
        move A --to 3,0
        expect waiting=B
    """)


def test_forced_moves_and_teleports_cost_nothing(table):
    given(table, GRID).run("""
        move B --to 20,0 --forced
        move A --to 40,0 --teleport
        move A --to 46,0
        expect A at=46,0
    """)


def test_without_a_grid_the_referee_names_who_is_left(table):
    given(table, DUEL).run("""
        move A --distance 30 --leaving B
        react B --d20 8
        expect A hp=19
        ! move A --distance 5  # has 0 ft left
    """)


def test_a_move_with_a_cost_is_extra(table):
    given(table, DUEL).run("""
        move A --distance 30 --cost bonus
        move A --distance 30
        ! move A --distance 5 --cost bonus  # no bonus action left
    """)


NEIGHBOURS = "add A --pc --hp 20 --at 1,0\nadd B --hp 20 --at 0,0\nstart --order A,B"


def test_the_longest_ready_weapon_gives_the_reach_and_makes_the_attack(table):
    said = given(table, NEIGHBOURS).run("""
        arm B bite --to-hit 4 --damage 1
        arm B tail --to-hit 4 --damage 1 --reach 15
        move A --to 7,0
        expect A at=3,0
        react B --d20 2
    """)
    assert "with tail" in said


def test_a_weapon_that_is_put_away_gives_no_reach(table):
    given(table, NEIGHBOURS).run("""
        set B --weapon mace --weapon whip
        move A --to 7,0
        expect A at=1,0
    """)


def test_leaving_the_same_reach_again_offers_another_attack(table):
    given(table, NEIGHBOURS).run("""
        move A --to 2,0 --to 1,0 --to 2,0
        pass
        expect waiting=B
        pass
        expect A at=2,0
    """)


def test_a_mover_that_is_tripped_in_the_pause_crawls_as_far_as_it_can(table):
    given(table, NEIGHBOURS).run("move A --to 7,0\neffect A prone\npass\nexpect A at=4,0")


def test_a_mover_that_is_slowed_in_the_pause_goes_less_far_without_a_grid(table):
    said = given(table, DUEL).run(
        "move A --distance 30 --leaving B\neffect A slow --speed -20\npass"
    )
    assert "A moves 10 ft" in said


def test_a_distance_short_of_the_grids_is_an_override(table):
    given(table, NEIGHBOURS).run("set B --at 5,0\nattack A B --distance 5 --d20 2")
    assert "override" in [finding["kind"] for finding in table.json("audit")["findings"]]


def test_no_overrides_refuses_a_distance_short_of_the_grids(table):
    given(table, NEIGHBOURS, option="no-overrides").run("""
        set B --at 5,0
        ! attack A B --distance 5  # On the grid B is 20 ft away
    """)
