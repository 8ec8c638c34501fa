"""What an amendment leaves unsettled, and how each conflict is closed."""

import pytest


def conflicts(table):
    return [(c["action"], c["reason"]) for c in table.json("status")["conflicts"]]


@pytest.fixture
def skirmish(table):
    """Mira's swing, action 6, misses the goblin by one; it would kill."""
    table.run("""
        new skirmish --option table-dice
        add Mira --pc --hp 24 --ac 10 --str 16 --weapon longsword --at 0,0
        add Goblin --hp 7 --ac 15 --at 1,0
        add Wolf --hp 11 --at 0,1
        start --order Mira,Goblin,Wolf
        attack Mira Goblin --d20 9 --d8 5
    """)
    return table


def test_an_impossible_action_has_no_effect_and_keeps_its_dice(skirmish):
    skirmish.run("next\nattack Goblin Mira --d20 15\namend 6 -b 1\nexpect Mira hp=24")
    assert conflicts(skirmish) == [(8, "Goblin is dead")]
    skirmish.run("amend 6 --unset bonus\nexpect Mira hp=23\nexpect conflicts=0")


def test_nothing_is_retargeted(skirmish):
    skirmish.run("next\nnext\nattack Wolf Goblin --d20 19\namend 6 -b 1\nexpect Mira hp=24")
    assert conflicts(skirmish) == [(9, "Goblin is dead")]


def test_force_does_not_let_the_dead_act(skirmish):
    skirmish.run("next\nattack Goblin Mira --d20 15 --force\namend 6 -b 1\nexpect Mira hp=24")


def test_the_next_of_a_skipped_turn_is_idle_without_a_conflict(skirmish):
    skirmish.run("next\nnext\namend 6 -b 1\nexpect turn=Wolf round=1 conflicts=0")


def test_status_gives_the_commands_that_close_a_conflict(skirmish):
    skirmish.run("next\nattack Goblin Mira --d20 15\namend 6 -b 1")
    assert "drop 8  |  amend 8 ...  |  accept 8" in skirmish("status")


def test_amending_a_conflict_closes_it(skirmish):
    skirmish.run("""
        next
        next
        attack Wolf Goblin --d20 19
        amend 6 -b 1
        amend 9 --as "attack Wolf Mira"
        expect conflicts=0
        expect Mira hp=23
    """)


def test_an_accepted_conflict_stays_closed_through_later_amendments(skirmish):
    skirmish.run("""
        next
        attack Goblin Mira --d20 15
        amend 6 -b 1
        accept 8
        amend 2 --hp 30
        expect conflicts=0
        ! accept 8
        undo --steps 2
        expect conflicts=1
    """)


def test_a_new_turn_with_nothing_after_it_simply_stands(skirmish):
    skirmish.run("amend 6 -b 1\nnext\namend 6 -b 0\nexpect turn=Goblin conflicts=0")


def test_each_unplayed_turn_is_one_conflict_on_the_action_that_opened_it(skirmish):
    skirmish.run(
        "amend 6 -b 1\nnext\nnext\nnext\nnote here\namend 6 -b 0\nexpect turn=Wolf round=2"
    )
    assert conflicts(skirmish) == [
        (7, "Goblin's turn in round 1 was not played"),
        (9, "Goblin's turn in round 2 was not played"),
    ]


def test_of_two_unplayed_turns_an_action_falls_in_its_own(skirmish):
    skirmish.run("""
        damage Goblin,Wolf 20
        next
        note "round two"
        drop 7
        attack Wolf Mira --d20 15 --after 8
        expect Mira hp=23
        expect round=2 turn=Mira
    """)
    assert conflicts(skirmish) == [(8, "Goblin's turn in round 1 was not played")]


def test_a_missing_die_conflicts_until_it_is_added(skirmish):
    skirmish("amend 6 -b 1 -d 1d6")
    assert conflicts(skirmish) == [(6, "needs a d6 for Mira's extra roll")]
    skirmish.run("amend 6 --add --d6 5\nexpect conflicts=0\nexpect Goblin state=dead")


def test_a_missing_death_save_does_not_hold_up_the_fight(skirmish):
    skirmish.run("next\nnext\nnext\nnext\ndamage Mira 24 --before 8\nexpect round=2 turn=Goblin")
    assert conflicts(skirmish) == [(9, "needs a d20 for Mira's death-save roll")]
    skirmish.run("amend 9 --add --d20 12\nexpect Mira successes=1\nexpect conflicts=0")


def test_a_new_reaction_that_nobody_answered_lapses_with_a_conflict(skirmish):
    skirmish.run(
        "set Wolf --side party\neffect Goblin blinded\nmove Mira --to -3,0\nnote on\ndrop 8"
    )
    assert conflicts(skirmish) == [(9, "Goblin's reaction was not answered")]
    skirmish.run("react Goblin --d20 15 --after 9\nexpect conflicts=0\nexpect Mira hp=23 at=-3,0")


def test_a_new_reaction_with_nothing_after_it_waits(skirmish):
    skirmish.run("effect Mira invisible\nmove Mira --to -3,0\ndrop 7")
    skirmish.run("expect waiting=Goblin conflicts=0")


def test_a_pass_whose_trigger_is_gone_is_idle(skirmish):
    skirmish.run("move Mira --to -3,0\npass\neffect Mira invisible --before 7\nexpect conflicts=0")


def test_a_reaction_still_comes_when_another_enemy_now_gets_one_first(table):
    table.run("""
        new gauntlet --option table-dice
        add Mira --pc --hp 20 --at 0,0
        add Near --hp 5 --at -1,0
        add Far --hp 5 --at 1,1
        start --order Mira,Near,Far
        effect Near blinded
        move Mira --to 5,0
        react Far --d20 15
        drop 6
        expect Mira hp=19 at=5,0
    """)
    assert conflicts(table) == [(7, "Near's reaction was not answered")]


def test_setting_hp_conflicts_when_the_hp_that_it_overwrote_change(duel):
    duel.run(
        "attack Mira Orc --d20 9 --d8 6\nset Orc --hp 10\namend 5 --cover half\nexpect Orc hp=30"
    )
    assert "overwrote Orc's 21 HP" in conflicts(duel)[0][1]
    duel.run("amend 6\nexpect Orc hp=10\nexpect conflicts=0")


def test_dropping_a_creature_leaves_the_fight_standing(skirmish):
    skirmish.run(
        "next\nnext\nattack Wolf Mira --d20 15\ndrop 3\nexpect Mira hp=23\nexpect turn=Wolf"
    )
    assert conflicts(skirmish) == [(6, "Goblin is not in the fight")]


def test_the_end_waits_for_all_that_was_recorded_before_it(skirmish):
    skirmish.run("""
        next
        attack Goblin Mira --d20 15
        end
        amend 5 --order Goblin,Mira,Wolf
        expect Goblin hp=7
        expect conflicts=0 ended=true
    """)
