"""Mounts and riders."""

import pytest

from support.rules import given, go_on, play

STABLE = """
    add A --pc --hp 20 --at 0,0
    add Horse --hp 20 --size large --speed 60 --side party --at 1,0
    add B --hp 20 --at 3,0
    start --order A,Horse,B
"""
RIDING = STABLE + "act A mount --target Horse"


def test_mounting_costs_half_the_speed(table):
    given(table, STABLE).run("""
        move A --to 0,2 --to 0,0
        ! act A mount --target Horse  # takes 15 ft
    """)


def test_mounting_or_dismounting_is_once_a_turn(table):
    given(table, RIDING).run("""
        ! act A dismount  # this turn
        next
        next
        act A dismount
        ! move A --to 0,4  # has 15 ft left
        expect order=A,Horse,B
    """)


def test_a_mount_is_a_size_larger(table):
    given(table, STABLE).run("""
        set Horse --size medium
        ! act A mount --target Horse  # not larger
    """)


def test_a_mount_is_within_five_feet(table):
    given(table, STABLE).run("""
        set Horse --at 0,2
        ! act A mount --target Horse  # not next to
    """)


def test_a_controlled_mount_gives_up_its_slot(table):
    given(table, RIDING).run("""
        expect order=A,B
        next
        expect turn=B
    """)


def test_it_moves_on_the_riders_turn(table):
    given(table, RIDING).run("""
        set B --at 30,30
        ! move A --to 0,0  # is riding
        move Horse --to 1,12
        expect A at=1,12
        next
        ! move Horse --to 1,11  # B's turn
        next
        move Horse --to 1,0
    """)


def test_it_can_only_dash_disengage_or_dodge(table):
    given(table, RIDING).run("""
        ! attack Horse B  # controlled mount
        ! act Horse hide  # controlled mount
        act Horse disengage
        ! act Horse dash  # no action left
        move Horse --to 1,9
        expect waiting=
        attack A B --distance 5 --d20 2
    """)


def test_an_independent_mount_keeps_its_turn(table):
    given(table, STABLE).run("""
        set Horse --feature independent
        act A mount --target Horse
        ! move Horse --to 1,1  # A's turn
        next
        attack Horse B --d20 2
        move Horse --to 1,1
        expect A at=1,1
    """)


def test_placing_the_mount_places_the_rider(table):
    given(table, RIDING).run("""
        set Horse --at 9,9
        expect A at=9,9
        expect order=A,B
    """)


def test_an_opportunity_attack_takes_the_mount(table):
    given(table, RIDING).run("""
        move Horse --to 1,5
        react B --d20 8
        expect Horse hp=19
    """)


def test_or_it_takes_the_rider(table):
    given(table, RIDING).run("""
        move Horse --to 1,5
        react B --target A --d20 8
        expect A hp=19 at=1,5
    """)


@pytest.mark.parametrize("line", ["move Horse --to 1,2 --forced", "effect A prone"])
@pytest.mark.parametrize(
    ("face", "conditions", "order"), [(8, "prone", "A,Horse,B"), (9, "", "A,B")]
)
def test_a_dc_10_dex_save_keeps_the_seat(table, line, face, conditions, order):
    play(table, RIDING, f"set A --dex 12\n{line} --d20 {face}")
    go_on(table, f"expect A conditions={conditions}\nexpect order={order}")


def test_the_fallen_rider_lies_within_five_feet(table):
    out = given(table, RIDING).run("""
        move Horse --to 1,5 --forced --d20 2
        attack A Horse --d20 2,2
    """)
    assert "A falls from the saddle" in out


def test_a_shovers_advantage_is_not_the_riders(table):
    given(table, RIDING).run("""
        next
        shove B A --adv -b 5 --d20 15,15,2,9
        expect A conditions=prone
    """)


def test_a_rider_who_cannot_be_knocked_prone_keeps_its_seat(table):
    given(table, RIDING).run("""
        set A --immune prone
        effect A prone
        expect order=A,B
    """)


def test_a_rider_may_react_to_land_standing(table):
    given(table, RIDING).run("""
        effect Horse prone
        expect waiting=A
        ! react A --with unarmed  # to land standing
        react A
        expect A conditions=
        ! attack A B --reaction --distance 5  # no reaction left
    """)


def test_otherwise_it_lands_prone(table):
    given(table, RIDING).run("""
        effect Horse prone
        pass
        expect A conditions=prone
    """)


def test_with_no_reaction_left_it_lands_prone(table):
    given(table, RIDING).run("""
        attack A B --reaction --d20 2
        damage Horse 20
        expect waiting=
        expect A conditions=prone
    """)


def test_an_unconscious_rider_falls(table):
    given(table, RIDING).run("""
        damage A 20
        expect order=A,Horse,B
    """)


def test_stay_mounted_is_athletics(table):
    given(table, RIDING).run("""
        set A --skill athletics=4
        check A stay-mounted --dc 12 --d20 8
        expect order=A,B
        check A stay-mounted --dc 12 --d20 7
        expect A conditions=prone
    """)


def test_a_lance_needs_two_hands_on_foot(table):
    given(table, STABLE).run("""
        set A --weapon lance --shield
        ! attack A B --distance 10  # both hands
        act A mount --target Horse
        attack A B --distance 10 --d20 8 --d12 5
        expect B hp=15
    """)


def test_a_controlled_mounts_effect_lasts_through_its_riders_turn(table):
    given(table, RIDING).run("""
        next
        effect Horse restrained --until end:Horse
        next
        ! move Horse --to 1,3  # speed is 0
        next
        expect Horse conditions=
    """)


def test_a_controlled_mount_dodges_until_its_riders_next_turn(table):
    given(table, RIDING).run("""
        act Horse dodge
        next
        expect Horse conditions=dodging
        next
        expect Horse conditions=
    """)


def test_each_turn_damage_falls_once_a_round_through_mounting_and_dismounting(table):
    given(table, STABLE).run("""
        effect Horse burning --each-turn 2
        act A mount --target Horse
        expect Horse hp=18
        next
        next
        act A dismount
        next
        expect round=2 turn=Horse
        expect Horse hp=16
    """)


def test_the_rider_of_a_dragged_mount_saves_or_falls(table):
    given(table, RIDING).run("""
        next
        grapple B Horse --d20 15,2
        move B --to 4,0 --d20 9
        expect A conditions=prone
    """)
