"""What is nearly right is understood, or refused with the way on."""

import pytest

from fightlog.core import Add, Cast, Note, Refusal, open_log


@pytest.fixture
def grove(table):
    table.run("new grove\nadd Ash --pc --hp 30 --class druid:5\nspawn goblin --count 3")
    return table


@pytest.mark.parametrize(
    "line",
    [
        "cast Ash conjure-animals wolf",
        "cast Ash protection-from-energy fire",
        "act Ash wild-shape wolf",
    ],
)
def test_a_choice_given_as_a_target_is_pointed_to_its_option(grove, line):
    assert f"--choose '{line.split()[-1]}'" in grove.refused(line)


def test_a_spell_with_nothing_to_choose_has_no_such_hint(grove):
    assert "--choose" not in grove.refused("cast Ash cure-wounds wolf")


def test_a_range_may_repeat_the_name(grove):
    grove.run("damage gob1-gob2 1\nexpect Goblin2 hp=6\nexpect Goblin3 hp=7")


@pytest.mark.parametrize(
    "call",
    [
        lambda fight: fight.apply(Cast("Ash", "bless", definition="\ud800")),
        lambda fight: fight.amend("last", unset=[1]),
    ],
)
def test_a_value_of_the_wrong_type_is_refused(call):
    with open_log(":memory:") as log:
        fight = log.new("grove")
        fight.apply_all([Add("Ash", hp=9), Note("hello")])
        with pytest.raises(Refusal):
            call(fight)
