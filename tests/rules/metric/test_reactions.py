"""Threat, the pool of reactions and its three triggers, disengaging and fleeing."""

from functools import partial

import pytest

from support.rules import dealt, play

# The faces of a shot that reactions hold up are spare until it goes on.
fight = partial(play, rules="metric", spares=True)


def grid(table, guard="", *lines, mira="--at 1,0"):
    cast = f"add Mira --pc --hp 20 {mira}\nadd Guard --hp 20 --at 0,0 {guard}"
    fight(table, "\n".join((cast, "start --order Mira,Guard", *lines)))


def gridless(table, guard="", *lines):
    cast = f"add Mira --pc --hp 20 --weapon shortbow\nadd Guard --hp 20 {guard}"
    fight(table, "\n".join((cast, "start --order Mira,Guard", *lines)))


def waiting(table):
    return table.json("status")["waiting"]


BOW = "arm Guard bow --to-hit 3 --damage 2 --range 20/80"
CLAW = "arm Guard claw --to-hit 3 --damage 2"


@pytest.mark.parametrize(
    ("guard", "setup", "threatens"),
    [
        ("--weapon club", "", True),
        ("", "", True),
        ("", CLAW, True),
        ("--weapon shortbow", "", False),
        ("--weapon shortbow,club", "", False),
        ("--weapon shortbow", "wield Guard", True),
        ("--weapon hand-crossbow,dagger", "wield Guard hand-crossbow dagger", True),
        ("", BOW, False),
        ("", f"{BOW}\n{CLAW}", True),
        ("--weapon shortbow --feature point-blank", "", True),
        ("--weapon club", "effect Guard peaceful", False),
        ("--weapon club", "effect Guard stunned", False),
        ("--weapon club", "effect Mira invisible", True),
        ("--weapon club --side party", "", False),
        ("--weapon club --reactions 0", "", False),
    ],
)
def test_who_threatens(table, guard, setup, threatens):
    grid(table, guard, setup, "move Mira --to 2,0")
    assert waiting(table) == ["Guard"] * threatens


def test_one_that_does_not_threaten_does_not_threaten_its_own_cell(table):
    grid(table, "--weapon shortbow", "move Mira --to 3,0", mira="--at 0,0")
    table.run("expect waiting=\nexpect Mira at=3,0")


def test_point_blank_reacts_with_the_ranged_weapon(table):
    grid(table, "--weapon shortbow,club --feature point-blank", "move Mira --to 2,0")
    assert dealt(table, "react Guard --d20 15 --d6 5") == 5


@pytest.mark.parametrize("how", ["--with shortbow", "--thrown"])
def test_without_point_blank_a_reaction_is_a_melee_attack(table, how):
    grid(table, "--weapon dagger,shortbow", "move Mira --to 2,0")
    assert "point-blank" in table.refused(f"react Guard {how} --d20 2")


def test_one_reaction_by_default(table):
    grid(table, "", "move Mira --to 2,0", "react Guard --d20 2", "expect waiting=")
    table.run("move Mira --to 1,0\nmove Mira --to 2,0\nexpect waiting=")


def test_a_creature_waits_until_it_has_no_reaction_left(table):
    grid(table, "--reactions 3", "move Mira --to 2,0")
    for _ in range(3):
        table.run("expect waiting=Guard\nexpect Mira at=1,0\nreact Guard --d20 15")
    table.run("expect waiting=\nexpect Mira at=2,0 hp=17")


def test_passing_keeps_the_rest_for_a_later_trigger(table):
    grid(table, "--reactions 2", "move Mira --to 2,0", "react Guard --d20 2", "pass Guard")
    table.run("move Mira --to 1,0\nmove Mira --to 2,0\nreact Guard --d20 2\nexpect waiting=")


def test_reactions_return_at_the_start_of_its_own_turn(table):
    fight(table, "add Mira --pc --hp 9\nadd Guard --hp 9\nadd Wren --pc --hp 9")
    table.run("""
        start --order Mira,Guard,Wren
        next
        next
        move Wren --distance 1 --leaving Guard
        react Guard --d20 2
        next
        move Mira --distance 1 --leaving Guard
        expect round=2 waiting=
        next
        next
        move Wren --distance 1 --leaving Guard
        expect waiting=Guard
        """)


@pytest.mark.parametrize(
    ("start", "end", "triggers"),
    [
        ("1,0", "2,0", True),
        ("4,0", "5,0", True),
        ("5,0", "6,0", False),
        ("2,0", "2,2", False),
        ("6,0", "1,0", False),
        ("2,1", "-2,1", True),
    ],
    ids=["within", "out of", "beyond", "circling", "closer", "past"],
)
def test_a_step_away_from_within_range_triggers(table, start, end, triggers):
    grid(table, "--reach-class 2", f"move Mira --to={end}", mira=f"--at {start}")
    assert waiting(table) == ["Guard"] * triggers


def test_an_enemy_is_triggered_once_a_move(table):
    grid(table, "--reach-class 3 --reactions 3", "move Mira --to 4,0", "pass")
    table.run("expect waiting=\nexpect Mira at=4,0\nmove Mira --to 5,0\nexpect waiting=Guard")


def test_each_enemy_is_triggered_in_its_turn_along_the_way(table):
    grid(
        table,
        "",
        "add Dog --hp 9 --at 4,1 --d20 1",
        "move Mira --to 8,0",
        "expect waiting=Guard",
        "pass",
    )
    table.run("expect waiting=Dog\nexpect Mira at=5,0\npass\nexpect Mira at=8,0")


def test_the_attack_comes_before_the_step(table):
    grid(table, "", "set Mira --hp 1", "move Mira --to 3,0", "react Guard --d20 15")
    table.run("expect Mira at=1,0 state=dying")


@pytest.mark.parametrize("how", ["--forced", "--teleport"])
def test_being_moved_triggers_nothing(table, how):
    grid(table, "", f"move Mira --to 3,0 {how}")
    assert waiting(table) == []


ARCHER = "--weapon shortbow --at 1,0"
SHOT = "attack Mira Guard --d20 15 --d6 4 --label shot"


@pytest.mark.parametrize(("at", "triggers"), [("2,0", True), ("3,0", False)])
def test_firing_within_melee_range_triggers(table, at, triggers):
    grid(table, "--reach-class 1", SHOT, mira=f"--weapon shortbow --at {at}")
    assert waiting(table) == ["Guard"] * triggers


def test_firing_at_someone_else_triggers_too(table):
    grid(table, "", "add Dog --hp 9 --at 9,0 --d20 1", mira=ARCHER)
    table("attack Mira Dog --d20 15 --d6 4")
    assert waiting(table) == ["Guard"]


@pytest.mark.parametrize(("distance", "triggers"), [("", False), ("--distance 1", True)])
def test_without_a_grid_a_shot_triggers_only_by_its_distance(table, distance, triggers):
    gridless(table, "", f"{SHOT} {distance}")
    assert waiting(table) == ["Guard"] * triggers


def test_throwing_a_melee_weapon_triggers_nothing(table):
    grid(table, "", "attack Mira Guard --thrown --d20 15 --d4 4", mira="--weapon dagger --at 1,0")
    table.run("expect waiting=\nexpect Guard hp=16")


def test_the_reaction_comes_before_the_shot_and_each_keeps_its_dice(table):
    grid(table, "--weapon mace", SHOT, "expect Guard hp=20", mira=ARCHER)
    table.run("react Guard --d20 12 --d6 1\nexpect Mira hp=19\nexpect Guard hp=16")


def test_the_shot_is_lost_if_the_shooter_drops(table):
    grid(table, "", "set Mira --hp 1", SHOT, mira=ARCHER)
    assert "shot is lost" in table("react Guard --d20 15")
    table.run("expect Guard hp=20\nexpect waiting=")


def test_a_held_up_shot_has_cost_its_attack(table):
    grid(table, "", SHOT, "pass", mira=ARCHER)
    assert "no attack left" in table.refused("attack Mira Guard --d20 2")


def test_a_held_up_shot_can_take_its_dice_when_it_is_loosed(table):
    grid(table, "", "attack Mira Guard", mira=ARCHER)
    assert "d20" in table.refused("pass")
    table.run("pass --d20 15 --d6 4\nexpect Guard hp=16")


def test_a_held_up_shot_keeps_its_options(table):
    grid(table, "", "attack Mira Guard --d20 5 -b 3 --d6 4 -d 2", "pass", mira=ARCHER)
    table.run("expect Guard hp=14")


def test_correcting_the_die_of_a_held_up_shot(table):
    grid(table, "", SHOT, "react Guard --d20 2", "expect Guard hp=16", mira=ARCHER)
    table.run("amend shot --d6 6\nexpect Guard hp=14\namend shot --d20 3\nexpect Guard hp=20")


def test_amending_the_reaction_gives_back_a_lost_shot(table):
    grid(table, "", "set Mira --hp 1", SHOT, "react Guard --d20 15", mira=ARCHER)
    table.run("amend last --d20 2\nexpect Mira hp=1\nexpect Guard hp=16\nexpect conflicts=0")


def test_a_consequence_can_hang_on_a_held_up_shot(table):
    grid(table, "", SHOT, "pass", "effect Guard poisoned --if shot:hit", mira=ARCHER)
    table.run("expect Guard conditions=poisoned")


def standoff(table, guard="", *lines):
    cast = f"add Guard --hp 20 --at 0,0 {guard}\nadd Mira --pc --hp 20 --at 12,0"
    fight(table, "\n".join((cast, "standoff Guard Mira", *lines)))


def test_a_standoff_is_waiting_as_the_fight_opens(table):
    standoff(table, "", "expect waiting=", "start --d20 3,17", "expect waiting=Guard turn=Mira")
    assert "may react first" in table.refused("move Mira --to 13,0")


def test_a_standoff_needs_no_range(table):
    standoff(table, "--weapon club", "start --d20 3,17")
    assert dealt(table, "react Guard --d20 15 --d4 3") == 3


def test_a_standoff_needs_no_threat(table):
    standoff(table, "--weapon shortbow", "effect Guard peaceful", "start --d20 3,17")
    assert dealt(table, "react Guard --d20 15 --d6 3") == 3


def test_a_standoff_spends_a_reaction(table):
    standoff(table, "", "start --d20 3,17", "react Guard --d20 2", "set Mira --at 1,0")
    table.run("move Mira --to 2,0\nexpect waiting=")


def test_both_sides_of_a_standoff_may_react(table):
    standoff(table, "", "standoff Mira Guard", "start --order Mira", "expect waiting=Guard,Mira")
    table.run("react Mira --d20 15\nreact Guard --d20 15\nexpect Guard hp=19\nexpect Mira hp=19")


def test_a_standoff_comes_before_the_start(table):
    grid(table)
    assert "before the fight starts" in table.refused("standoff Guard Mira")


def test_nobody_stands_off_against_itself(table):
    standoff(table)
    assert "named twice" in table.refused("standoff Guard Guard")


def test_disengaging_triggers_nothing_on_the_first_step(table):
    grid(table, "", "move Mira --to 4,0 --disengage")
    table.run("expect waiting=\nexpect Mira at=4,0")


def test_the_first_step_of_disengaging_costs_3_m_in_all(table):
    grid(table, "", "move Mira --to 2,0 --disengage")
    assert "has 6 m left" in table.refused("move Mira --to 9,0")


def test_disengaging_leaves_the_action(table):
    grid(table, "", "move Mira --to 2,0 --disengage", "act Mira dodge")
    table.run("expect Mira conditions=dodging")


def test_long_reach_catches_the_second_step(table):
    grid(table, "--reach-class 1", "move Mira --to 4,0 --disengage")
    table.run("expect waiting=Guard\nexpect Mira at=2,0\npass")
    assert "has 4 m left" in table.refused("move Mira --to 9,0")


@pytest.mark.parametrize(
    ("guard", "move", "triggers"),
    [
        ("", "3", True),
        ("", "3 --disengage", False),
        ("--reach-class 1", "1 --disengage", False),
        ("--reach-class 1", "3 --disengage", True),
        ("--weapon shortbow", "3", False),
    ],
)
def test_without_a_grid_those_left_start_1_m_away(table, guard, move, triggers):
    gridless(table, guard, f"move Mira --leaving Guard --distance {move}")
    assert waiting(table) == ["Guard"] * triggers


def test_reactions_to_a_sprint_have_disadvantage(table):
    grid(table, "", "move Mira --to 5,0 --sprint")
    assert dealt(table, "react Guard --d20 18,3") == 0
    assert "target sprinting" in table("explain last")


def test_the_disadvantage_ends_with_the_sprint(table):
    grid(table, "", "move Mira --to 1,1 --sprint", "next")
    assert dealt(table, "attack Guard Mira --d20 18") == 1


def test_sprinting_doubles_the_turns_movement(table):
    gridless(table, "", "move Mira --distance 4")
    assert "has 14 m left" in table.refused("move Mira --distance 15 --sprint")
    table.run("move Mira --distance 10 --sprint\nmove Mira --distance 4 --sprint")


def test_sprinting_costs_the_action(table):
    gridless(table, "", "move Mira --distance 1 --sprint")
    assert "no action left" in table.refused("attack Mira Guard --d20 2")
    table.run("next\nnext\nattack Mira Guard --d20 2")
    assert "no action left" in table.refused("move Mira --distance 1 --sprint")


def test_a_controlled_mount_can_sprint(table):
    gridless(table, "", "add Horse --hp 9 --size large --side party --d20 1")
    table.run("act Mira mount --target Horse\nmove Horse --distance 18 --sprint")
    assert "no action left" in table.refused("act Horse dodge")


def test_a_sprint_takes_no_other_cost(table):
    gridless(table)
    assert "dash --cost bonus" in table.refused("move Mira --distance 12 --sprint --cost bonus")


def test_amending_a_move_to_a_disengage_puts_the_reaction_in_conflict(table):
    grid(table, "", "move Mira --to 3,0 --label off", "react Guard --d20 15")
    table.run("amend off --disengage\nexpect Mira hp=20 at=3,0\nexpect conflicts=1")
