"""An argument of the wrong type is a refusal."""

import pytest

from fightlog.core import Add, Refusal, Start, open_log
from fightlog.projections import odds, simulate, simulate_ruling


@pytest.fixture
def fight():
    with open_log(":memory:") as log:
        fight = log.new("duel")
        fight.apply_all([Add("Mira", hp=9, pc=True), Add("Orc", hp=9), Start()])
        yield fight


@pytest.mark.parametrize("name", ["seed", "tactics", "executor", "progress"])
def test_in_a_simulation(fight, name):
    ruling = fight.amend(2, hp=8, dry_run=True)
    with pytest.raises(Refusal):
        simulate(fight, runs=2, **{name: "x"})
    with pytest.raises(Refusal):
        simulate_ruling(fight, ruling, runs=2, **{name: "x"})


def test_for_the_viewer_of_odds(fight):
    with pytest.raises(Refusal):
        odds(fight, viewer="Mira")
