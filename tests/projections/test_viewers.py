"""Receipts, differences and refusals, as someone other than the referee is given them."""

from typing import get_args

import msgspec
import pytest

from fightlog.core import Attack, Damage, Move, Next, Refusal, Set, open_log
from fightlog.core.model.outcomes import AnyOutcome
from fightlog.core.model.viewer import THE_PLAYERS, THE_REFEREE, Viewer
from fightlog.projections import difference, result, status
from fightlog.projections.commands import refusals_for, resolved_for, shown_receipt
from fightlog.projections.narration.outcomes import plain
from fightlog.projections.narration.outcomes.narrator import SENTENCES, SILENT
from fightlog.projections.visibility.outcomes import RULES

MIRA = Viewer("Mira")


@pytest.fixture
def fight(table):
    table.run("""
        new crypt --seed 1
        add Mira --pc --hp 24 --ac 16 --str 16 --weapon longsword --at 0,0
        add Orc --hp 4321 --ac 777 --weapon greataxe --at 1,0
        add Ooze --hp 55 --ac 12 --weapon dagger --at 0,1 --secret --label ambush
        start --order Mira,Ooze,Orc
    """)
    with open_log("fightlog.db") as log:
        yield log.fight()


def everything(fight, receipt, viewer):
    shown = msgspec.structs.replace(shown_receipt(fight, receipt, viewer), seal="")
    told = (shown, result(receipt, viewer=viewer), difference(receipt, viewer=viewer))
    return msgspec.json.encode(told).decode()


def give(fight, action, viewer):
    action = resolved_for(fight, action, viewer)
    with refusals_for(fight, viewer):
        fight.apply(action)


def refusal(fight, action, viewer=MIRA):
    with pytest.raises(Refusal) as caught:
        give(fight, action, viewer)
    return f"{caught.value.reason} {caught.value.hint}"


@pytest.mark.parametrize("kind", get_args(AnyOutcome))
def test_every_outcome_has_a_sentence_and_a_players_rule(kind):
    homes = [kind in home for home in (SENTENCES, plain.SENTENCES, SILENT)]
    assert sum(homes) == 1, "Give it an `on_` method, or list it as SILENT."
    assert kind in RULES


@pytest.mark.parametrize(
    ("record", "secret", "told"),
    [
        (lambda f: f.apply(Attack("Mira", "Orc", faces={"d20": (9,)})), "777", "Mira misses Orc"),
        (lambda f: f.apply(Damage(("Orc", "Ooze"), "5")), "Ooze", "Orc takes 5"),
        (lambda f: f.apply(Damage(("Orc",), "5"), dry_run=True), "4316", "unhurt -> hurt"),
        (lambda f: f.apply(Damage(("Ooze", "Orc"), "5"), before=5), "Ooze", "Put 6 before 5"),
        (lambda f: f.apply(Damage(("Ooze",), "1d12"), before=5), "d12", "Nothing that"),
        (lambda f: f.amend(3, hp=6543), "6543", "Nothing that"),
        (lambda f: f.undo(2, why="no Ooze"), "Ooze", "Undid action 5"),
    ],
)
def test_what_a_command_gives_back(fight, record, secret, told):
    receipt = record(fight)
    assert secret in everything(fight, receipt, THE_REFEREE)
    assert secret not in everything(fight, receipt, MIRA)
    assert told in everything(fight, receipt, MIRA)


def test_a_receipt_lists_only_the_conflicts_in_the_open(fight):
    fight.apply_all([Attack("Mira", "Orc"), Set("Ooze", hp=3)])
    amended = fight.apply(Damage(("Orc", "Ooze"), "5000"), before=6)
    for receipt in (amended, fight.apply(Damage(("Mira",), "1"))):
        assert [c.action for c in receipt.conflicts] == [6, 7]
        assert [c.action for c in shown_receipt(fight, receipt, MIRA).conflicts] == [6]
    assert [c.action for c in difference(amended, viewer=MIRA).conflicts] == [6]


def test_a_player_sees_their_own_secret_character(fight):
    fight.apply(Set("Mira", secret=True))
    assert status(fight, viewer=MIRA)["Mira"].hp == 24
    assert (
        list(status(fight, viewer=THE_PLAYERS))
        == list(status(fight, viewer=Viewer("Pax")))
        == ["Orc"]
    )


def test_a_prefix_passes_over_a_secret_creature(fight):
    assert "Ooze" in refusal(fight, Attack("Mira", "O"), THE_REFEREE)
    assert resolved_for(fight, Attack("Mira", "O"), MIRA).target == "Orc"


@pytest.mark.parametrize(
    "guess",
    [
        lambda word: Attack("Mira", word),
        lambda word: Attack("Mira", word[:-1] + "a"),
        lambda word: Attack("Mira", "Orc", word),
        lambda word: Attack("Mira", "Orc", faces={f"{word}:d20": (3,)}),
    ],
)
def test_a_right_guess_is_refused_like_a_wrong_one(fight, guess):
    assert refusal(fight, guess("Ooze")).replace("Ooz", "Uux") == refusal(fight, guess("Uuxe"))


@pytest.mark.parametrize("before", [Next(), Move("Mira", ((-3, -3),))])
def test_a_refusal_does_not_name_a_secret_creature(fight, before):
    fight.apply(before)
    assert "Ooze" in refusal(fight, Attack("Mira", "Orc"), THE_REFEREE)
    assert "Ooze" not in refusal(fight, Attack("Mira", "Orc"))


@pytest.mark.parametrize(
    ("action", "secret"),
    [(Set("Orc", hp=9999), "4321"), (Attack("Mira", "Orc", label="ambush"), "Action 4")],
)
def test_a_refusal_does_not_give_a_hidden_figure_or_action(fight, action, secret):
    assert secret in refusal(fight, action, THE_REFEREE)
    assert secret not in refusal(fight, action)


def test_a_refusal_with_no_secret_in_it_is_kept(fight):
    fight.apply(Attack("Mira", "Orc"))
    assert "no attack left" in refusal(fight, Attack("Mira", "Orc"))
