"""Named effects: how long they last, what they do and how they stack."""

import pytest

from support.rules import DUEL, PAIR, given, go_on, leaning, play


@pytest.mark.parametrize(("duration", "turns"), [
    ("--until end", 1), ("--until start:B", 1), ("--until end:B", 2), ("--until start:A", 2),
    ("--until end:A", 3), ("--rounds 1", 2), ("--rounds 3", 6),
])  # fmt: skip
def test_durations(table, duration, turns):
    play(table, DUEL, f"effect B hex {duration}", "next\n" * (turns - 1))
    go_on(table, "expect B conditions=hex\nnext\nexpect B conditions=")


@pytest.mark.parametrize("line", ["damage A 40", "remove A"])
@pytest.mark.parametrize("duration", ["--rounds 1", "--until start:A"])
def test_the_slot_of_one_who_is_gone_still_passes(table, line, duration):
    play(table, DUEL, f"effect B hex {duration}\nnext", line)
    go_on(table, "expect B conditions=hex\nnext\nexpect B conditions=")


def test_no_duration_no_expiry(table):
    play(table, DUEL, "effect B hex")
    go_on(table, "next\n" * 30, "expect B conditions=hex")


def test_the_result_says_what_a_name_was_taken_for(table):
    out = given(table, PAIR).run("""
        effect A Poisoned
        effect A poisonned
    """)
    assert "gains the condition poisoned" in out
    assert "gains the effect poisonned" in out
    assert "If you meant the condition poisoned" in out


def test_attack_bonus(table):
    given(table, DUEL).run("""
        effect A bless --attack-bonus 1d4
        attack A B --d20 5 --d4 3
        expect B hp=19
    """)


def test_damage_bonus_dice_are_doubled_by_a_critical(table):
    out = given(table, DUEL).run("""
        effect A hex --damage-bonus "1d6 necrotic"
        attack A B --d20 20 --d6 2,3
    """)
    assert "1 bludgeoning and 5 necrotic" in out


def test_save_bonus_counts_for_death_saves_too(table):
    out = given(table, DUEL).run("""
        effect B bless --save-bonus 1d4
        save B wis --dc 10 --d20 7 --d4 3
        set B --state dying
        next --d20 7 --d4 3
        expect B successes=1
    """)
    assert "makes a Wis save" in out


def test_each_turn_falls_as_the_bearers_turn_starts(table):
    given(table, DUEL).run("""
        effect A,B burning --each-turn "1d6 fire"
        next --d6 4
        expect A hp=20
        expect B hp=16
    """)


def test_each_turn_heal(table):
    given(table, DUEL).run("""
        damage B 5
        effect B mending --each-turn-heal 3
        next
        expect B hp=18
    """)


def test_an_expired_effect_does_no_more_damage(table):
    given(table, DUEL).run("""
        effect B burning --each-turn 3 --until start:B
        next
        expect B hp=20
    """)


@pytest.mark.parametrize(
    ("does", "lost"),
    [("--resist fire", 6), ("--resist all", 4), ("--immune fire", 4), ("--vulnerable fire", 12)],
)
def test_defences(table, does, lost):
    play(table, PAIR, f'effect A ward {does}\ndamage A "4 fire + 4 cold"')
    assert table.creature("A")["hp"] == 20 - lost


@pytest.mark.parametrize(
    ("change", "speed"), [("10", 10), ("+10", 40), ("-10", 20), ("half", 15), ("double", 60)]
)
def test_speed(table, change, speed):
    play(table, DUEL, f"effect A pace --speed {change}")
    assert f"has {speed} ft left" in table.refused("move A --distance 100")


@pytest.mark.parametrize(
    ("rolls", "touched", "spared"),
    [
        ("attacks", "attack A B", "attack B A --reaction"),
        ("attacks-against", "attack B A --reaction", "attack A B"),
        ("dex-saves", "save A dex", "check A dex"),
        ("str-checks", "check A athletics", "check A stealth"),
        ("saves", "save A wis", "check A wis"),
        ("stealth-checks", "check A stealth", "check A dex"),
    ],
)
@pytest.mark.parametrize(
    ("option", "edge"), [("--adv-on", "advantage"), ("--dis-on", "disadvantage")]
)
def test_advantage_and_disadvantage(table, rolls, touched, spared, option, edge):
    play(table, DUEL, f"effect A luck {option} {rolls}")
    assert (leaning(table, touched), leaning(table, spared)) == (edge, "plain")


def test_an_unknown_kind_of_roll_is_refused(table):
    play(table, PAIR, "! effect A luck --adv-on atacks  # atacks")


def test_uses_run_out(table):
    given(table, DUEL).run("""
        effect A aim --attack-bonus 5 --uses 2
        attack A B --cost free --d20 3
        expect A conditions=aim
        attack A B --d20 3
        expect A conditions=
        expect B hp=18
    """)


def test_a_use_is_spent_only_when_it_applies(table):
    given(table, DUEL).run("""
        effect A smite --damage-bonus 5 --uses 1
        effect B ward --resist fire --uses 1
        attack A B --cost free --d20 3
        expect A conditions=smite
        attack A B --d20 10
        expect A conditions=
        expect B conditions=ward hp=14
    """)


def test_uses_that_nothing_counts_are_pointed_out(table):
    out = play(table, PAIR, "effect A inspired --uses 1")
    assert "No roll counts its uses" in out


def test_a_part_ends_with_its_whole(table):
    given(table, PAIR).run("""
        effect B hold --by A --concentration --label spell
        effect B paralyzed --part-of spell
        damage A 1 --d20 2
        expect B conditions=
    """)


def test_a_part_ends_bearer_by_bearer(table):
    given(table, PAIR).run("""
        effect A,B hold --label spell
        effect A,B paralyzed --part-of spell
        clear A hold
        expect A conditions=
        expect B conditions=hold,paralyzed
    """)


def test_a_part_of_unconsciousness_ends_on_waking(table):
    given(table, PAIR).run("""
        effect B unconscious --label sleep
        effect B dream --part-of sleep
        clear B unconscious
        expect B conditions=prone
    """)


def test_a_part_needs_a_whole_in_force(table):
    given(table, PAIR).run("""
        note nothing --label spell
        ! effect B paralyzed --part-of spell  # no effect in force
    """)


def test_the_strongest_of_one_name_applies(table):
    out = given(table, DUEL).run("""
        effect A bless --attack-bonus 1d4
        effect A bless --attack-bonus 1d6
        attack A B --d20 2 --d6 6
        expect A conditions=bless
    """)
    assert "= 10 vs" in out


def test_each_of_one_name_keeps_its_duration(table):
    given(table, DUEL).run("""
        effect A ward --ac-bonus 5 --until end
        effect A ward --ac-bonus 2
        expect A ac=15
        next
        expect A ac=12
    """)


def test_different_names_add_up(table):
    given(table, PAIR).run("""
        effect A ward --ac-bonus 5
        effect A faith --ac-bonus 2
        expect A ac=17
    """)


def test_speeds_of_one_name_do_not_stack(table):
    given(table, DUEL).run("""
        effect A frost --speed -10
        effect A frost --speed -15
        ! move A --distance 20  # has 15 ft left
    """)


def test_damage_of_one_name_does_not_stack(table):
    given(table, DUEL).run("""
        effect B burning --each-turn 2
        effect B burning --each-turn 3
        next
        expect B hp=17
    """)


def test_one_roll_uses_one_effect_of_a_name(table):
    given(table, PAIR).run("""
        effect A luck --adv-on saves --uses 1
        effect A luck --adv-on saves --uses 1
        save A dex --d20 3,4
        expect A conditions=luck
    """)


def test_clear_ends_all_of_a_name_or_only_one(table):
    given(table, PAIR).run("""
        effect A ward --ac-bonus 5 --label big
        effect A ward --ac-bonus 2
        effect A ward --ac-bonus 1
        clear A ward --from big
        expect A ac=12
        clear A ward
        expect A ac=10
        ! clear A ward  # There is no ward
    """)
