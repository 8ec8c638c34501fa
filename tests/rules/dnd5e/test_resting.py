"""What a long rest ends, and who cannot take one."""

import pytest

from support.rules import PAIR, play

pytestmark = pytest.mark.parametrize("rules", ["5e", "5e-house", "metric"])


def test_it_ends_temporary_hit_points_short_effects_and_lying_down(table, rules):
    script = """
        set A --temp-hp 5
        effect A prone
        effect A bless --rounds 10
        effect A curse
        effect A geas --rounds 5000
        rest A
        expect A temp_hp=0 conditions=curse,geas
    """
    play(table, PAIR, script, rules=rules)


def test_the_dying_cannot_rest_and_the_stable_wake(table, rules):
    script = """
        damage A 20
        ! rest A  # A is dying
        set A --state stable
        rest A
        expect A hp=20 state=up conditions=
    """
    play(table, PAIR, script, rules=rules)
