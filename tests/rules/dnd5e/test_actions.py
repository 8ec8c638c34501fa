"""What a turn holds, the simple actions, and --cost, --force and --if."""

import pytest

from support.rules import DUEL, PAIR, given, go_on, leaning, play


def test_only_the_acting_creature_acts(table):
    given(table, DUEL).run("""
        ! attack B A  # not B's
        ! move B --distance 5  # not B's
        ! act B dodge  # not B's
    """)


def test_one_action_and_one_bonus_action(table):
    given(table, DUEL).run("""
        act A dodge
        ! attack A B  # no action left
        act A dash --cost bonus
        ! act A hide --cost bonus  # no bonus action left
    """)


def test_the_attack_action_holds_attacks_with_any_weapons(table):
    given(table, DUEL).run("""
        set A --attacks 2 --weapon mace --weapon sling
        attack A B --d20 2
        move A --distance 10
        attack A B --with sling --d20 2
        ! attack A B  # no attack left
        ! act A dash  # no action left
    """)


def test_the_reaction_returns_with_its_own_turn(table):
    given(table, DUEL).run("""
        attack B A --reaction --d20 2
        ! attack B A --reaction  # no reaction left
        next
        attack B A --reaction --d20 2
        next
        ! attack B A --reaction  # no reaction left
    """)


def test_dash(table):
    given(table, DUEL).run("""
        act A dash
        move A --distance 60
        ! move A --distance 5  # has 0 ft left
    """)


def test_dodge_hinders_attacks_and_helps_dex_saves(table):
    given(table, DUEL).run("""
        act A dodge
        next
    """)
    assert leaning(table, "attack B A") == "disadvantage"
    assert leaning(table, "save A dex") == "advantage"
    assert leaning(table, "save A con") == "plain"


def test_dodge_ends_as_its_next_turn_starts(table):
    given(table, DUEL).run("""
        act A dodge
        next
        expect A conditions=dodging
        next
        expect A conditions=
    """)


@pytest.mark.parametrize("effect", ["A grappled", "A incapacitated"])
def test_dodge_needs_speed_and_wits(table, effect):
    play(table, DUEL, f"act A dodge\nnext\neffect {effect}")
    assert leaning(table, "attack B A") == "plain"


def test_dodge_needs_sight_of_the_attacker(table):
    given(table, DUEL).run("""
        act A dodge
        next
        effect B invisible
    """)
    assert leaning(table, "attack B A") == "advantage"


def test_help_aids_an_allys_next_check(table):
    given(table, DUEL).run("""
        set B --side party
        act A help --target B
    """)
    assert leaning(table, "check B athletics") == "advantage"
    assert leaning(table, "check B athletics") == "plain"


def test_help_against_an_enemy_aids_the_next_attack_on_it(table):
    given(table, PAIR).run("""
        add C --pc --hp 5 --attacks 2
        start --order A,C,B
        act A help --target B
        next
    """)
    assert leaning(table, "attack C B") == "advantage"
    assert leaning(table, "attack C B") == "plain"


def test_hide(table):
    given(table, DUEL).run("""
        act A hide
        expect A conditions=hidden
        ! act A dash  # no action left
    """)


def test_stabilize_is_medicine_dc_10(table):
    given(table, DUEL).run("""
        set A --skill medicine=2
        set B --state dying
        act A stabilize --target B --d20 7
        expect B state=dying
        ! act A stabilize --target B  # no action left
        act A stabilize --target B --cost free --d20 8
        expect B state=stable
    """)


def test_stowing_and_readying_a_shield(table):
    given(table, DUEL).run("""
        set A --ac 18 --shield
        act A shield
        expect A ac=16
        ! act A shield  # no action left
        act A shield --cost free
        expect A ac=18
    """)


def test_standing_costs_half_the_speed(table):
    given(table, DUEL).run("""
        effect A prone
        act A stand
        expect A conditions=
        ! move A --distance 20  # has 15 ft left
        attack A B --d20 2
    """)


def test_standing_needs_the_movement(table):
    given(table, DUEL).run("""
        move A --distance 20
        effect A prone
        ! act A stand  # has 10 ft left
    """)


@pytest.mark.parametrize(("sheet", "task", "rounds", "before", "after"), [
    ("--dex 10", "don --armor leather", 10, 10, 11), ("--dex 10", "don --armor hide", 50, 10, 12),
    ("--dex 10", "don --armor plate", 100, 10, 18), ("--armor leather", "doff", 10, 11, 10),
    ("--armor hide", "doff", 10, 12, 10), ("--armor plate --ac 20 --shield", "doff", 50, 20, 12),
])  # fmt: skip
def test_donning_and_doffing(table, sheet, task, rounds, before, after):
    play(table, f"add A --hp 5 {sheet}\nstart --order A\nact A {task}", "next\n" * (rounds - 1))
    go_on(table, f"! act A dash  # no action left\nexpect A ac={before}\nnext\nact A dash")
    assert table.creature("A")["ac"] == after


def test_a_cost_replaces_the_usual_one(table):
    given(table, DUEL).run("""
        attack A B --cost bonus --d20 2
        attack A B --cost free --d20 2
        attack A B --d20 2
        ! attack A B --cost bonus  # no bonus action left
    """)


def test_a_spell_costs_its_casters_action(table):
    given(table, DUEL).run("""
        ! damage A 3 --by B --cost action  # not B's
        ! damage B 3 --cost action  # has to pay
        damage B 3 --by A --cost action
        ! attack A B  # no action left
    """)


def test_a_spell_may_replace_one_attack(table):
    given(table, DUEL).run("""
        set A --attacks 2
        heal A 1 --by A --cost attack
        attack A B --d20 2
        ! attack A B  # no attack left
    """)


def test_a_reaction_needs_no_turn_but_the_ability_to_act(table):
    given(table, DUEL).run("""
        effect A stunned
        ! effect A ward --by A --reaction  # is stunned
        effect B ward --by B --reaction
        ! heal B 1 --by B --cost reaction  # no reaction left
    """)


def test_the_referees_actions_cost_nothing(table):
    given(table, DUEL).run("""
        damage A 3 --by B
        heal A 1 --by A
        attack A B --d20 2
        expect A hp=18
    """)


def test_force_overrides_the_rules(table):
    out = given(table, DUEL).run("""
        attack B A --force --cover total --d20 19
        expect A hp=19
    """)
    assert "Forced past: It is A's turn" in out


def test_no_overrides(table):
    given(table, DUEL, option="no-overrides").run("""
        ! attack B A --force  # no-overrides
        ! attack A B --rule hit  # no-overrides
    """)


@pytest.mark.parametrize(("face", "held"), [(2, "miss"), (15, "hit"), (20, "crit,hit")])
def test_if_follows_an_attack(table, face, held):
    riders = (f"effect B {word} --if blow:{word}" for word in ("hit", "miss", "crit"))
    play(table, DUEL, f"attack A B --d20 {face} --label blow", *riders)
    assert table.creature("B")["conditions"] == held.split(",")


def test_if_is_judged_per_target(table):
    given(table, PAIR).run("""
        add C --hp 5
        save A,B wis --dc 10 --d20 9,10 --label hold
        effect A,B,C stunned --if hold:failed
        damage A,B 3 --if hold:saved
        expect A conditions=stunned hp=20
        expect B conditions= hp=17
        expect C conditions=
    """)


def test_if_may_follow_anothers_save(table):
    given(table, PAIR).run("""
        save B con --dc 10 --d20 9 --label drain
        heal A 3 --temp --if drain:failed
        expect A temp_hp=3
    """)


def test_an_amended_save_takes_its_consequence_along(table):
    given(table, PAIR).run("""
        save B wis --dc 10 --d20 9 --label hold
        effect B stunned --if hold:failed
        amend hold -b 1
        expect B conditions=
        expect conflicts=0
    """)


def test_advantage_for_one_target(table):
    out = play(table, PAIR, "save A,B dex --dc 10 --adv-for B --dis-for A --d20 15,3,3,15")
    assert "A fails" in out
    assert "B makes" in out


def test_an_option_that_meets_no_d20_is_pointed_out(table):
    out = given(table, DUEL).run("""
        act A dash --adv
        save A dex --adv-for B --d20 5
    """)
    assert "No d20 was rolled for --adv." in out
    assert "No d20 was rolled for --adv-for B." in out
