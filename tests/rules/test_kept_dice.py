"""Whether a command is refused never depends on a die that the engine rolled."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fightlog.core import Add, Arm, Attack, Damage, Effect, Next, Refusal, Set, Start, open_log
from fightlog.core.model.definitions import StatBlock
from fightlog.core.model.values import Weapon
from fightlog.core.rules import SYSTEMS
from fightlog.projections import audit

ATOMS = ["0", "1", "2", "1000", "1d2", "1d4", "1d1000", "2d2kh1", "1d2!", "1d2!!", "1d3rr1"]
EXPRESSIONS = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.tuples(inner, st.sampled_from("+-*/"), inner).map(lambda t: f"({''.join(t)})"),
    max_leaves=4,
)


def uses(dice):
    """Each way to roll an expression, now or later."""
    block = StatBlock("Imp", "9", weapons=(Weapon("sting", dice, to_hit=0),))
    return [
        Attack("A", "B", extra=(dice,), cost="free"),
        Attack("A", "B", bonus=(dice,), cost="free"),
        Arm("A", "club", damage=dice),
        Attack("A", "B", "club", cost="free"),
        Add("Imp", block=block),
        Attack("Imp", "B", force=True),
        Damage(("B",), dice, save="dex", dc=11),
        Set("B", hp=dice),
        Effect(("B",), "rot", each_turn=dice),
        Effect(("A",), "exhaustion", rounds=1, save="con", dc=11),
        Next(),
    ]


def refusals(rules, seed, dice):
    fight, refused = open_log(":memory:").new("test", rules=rules, seed=seed), []
    for place, action in enumerate(uses(dice)):
        if not place:
            for opening in (Add("A", hp=9), Add("B", hp=3, pc=True), Start(("A", "B"))):
                fight.apply(opening)
        # Whatever the last dice did, this action meets the same target.
        fight.apply(Set("B", hp=3, state="up"))
        try:
            fight.apply(action)
        except Refusal:
            refused.append(place)
    return refused


@pytest.mark.parametrize("rules", SYSTEMS)
@settings(max_examples=12)
@given(EXPRESSIONS)
@example("0/(1-1)")
@example("1/(1d2-1)")
@example("1d1000*2000")
@example("1d2!*500000")
@example("6/(1d2-3)")
@example("1d6")
def test_every_seed_is_refused_the_same_commands(rules, dice):
    first, *others = (refusals(rules, seed, dice) for seed in range(5))
    assert others == [first] * 4
    assert len(uses(dice)) - 1 not in first


@pytest.mark.parametrize(
    ("line", "said", "total"),
    [
        ("roll 1d2!*500000 --d2 2,1", "held to the limit of 1,000,000", 1_000_000),
        (f"roll 1d2! --d2 {'2,' * 999}2", "past 1,000 dice", 2000),
    ],
    ids=["product", "explosions"],
)
def test_a_roll_that_runs_past_a_limit_is_cut_short_and_says_so(table, line, said, total):
    table("new test --option table-dice")
    *_, remark, rolled = table.json(line)["events"]
    assert said in remark["text"]
    assert rolled["total"] == total
    assert table.json("audit")["ok"]


def test_a_divisor_that_only_a_critical_hit_brings_to_0_counts_as_1(duel):
    assert "counts as 1" in duel("attack Mira Orc -d 6/(3-1d2) --d20 20 --d2 1,2 --d8 1,1")
    assert duel.creature("Orc")["hp"] == 30 - 5 - 6


def test_rolled_hit_points_above_the_maximum_are_held_to_it(duel):
    assert "above the maximum" in duel("set Orc --hp 1d100 --d100 99")
    assert duel.creature("Orc")["hp"] == 30


def test_stored_dice_past_the_limit_of_an_action_count_as_their_average():
    fight = open_log(":memory:").new("test", seed=1)
    fight.apply(Add("A", hp=999_999))
    for n in range(11):
        fight.apply(Effect(("A",), f"rot{n}", each_turn="1000d3"))
    events = fight.apply(Start(("A",))).events
    assert sum(hasattr(event, "face") for event in events) == 10_000
    assert "each counts as its average" in events[-2].text
    assert events[-1].amount == 2000
    assert audit(fight).ok


@pytest.mark.parametrize("seed", range(4))
def test_a_random_target_is_never_one_that_would_be_refused(table, seed):
    table.run(f"""
        new test --rules adnd1e --seed {seed}
        add Bran --pc --hp 9 --weapon ranseur
        add Bare --hp 9 --count 3
        add Armed --hp 9 --weapon club
        start --order Bran
        attack Bran --random --disarm --d20 19
        expect Armed conditions=disarmed
    """)
