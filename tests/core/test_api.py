"""The Python API."""

import copy
import inspect

import msgspec
import pytest

from fightlog import core, projections
from fightlog.core import (
    Add,
    Attack,
    Damage,
    Effect,
    Heal,
    MissingDie,
    Next,
    Note,
    Refusal,
    Special,
    Start,
    open_log,
)
from fightlog.projections import (
    conditions,
    difference,
    hit_points,
    initiative,
    result,
    status,
    transcript,
)

SWING = Attack("Mira", "Orc", faces={"d20": (9,), "d8": (6,)})


@pytest.fixture
def log():
    with open_log(":memory:") as log:
        yield log


@pytest.fixture
def fight(log):
    fight = log.new("duel")
    fight.apply(Add("Mira", hp=24, pc=True, weapons=("longsword",), sheet={"str": 16}))
    fight.apply(Add("Orc", hp=30, ac=13))
    fight.apply(Start(order=("Mira", "Orc")))
    return fight


@pytest.mark.parametrize("package", [core, projections])
def test_every_exported_name_exists(package):
    assert all(getattr(package, name) for name in package.__all__)


def test_a_receipt_holds_the_action_its_dice_and_its_outcomes(fight):
    receipt = fight.apply(SWING)
    kinds = [event["type"] for event in msgspec.to_builtins(receipt.events)]
    assert kinds == ["attack", "die", "die", "spent", "spent", "attacked", "damaged"]
    assert (receipt.action, receipt.seal) == (5, fight.seal)
    assert list(fight.events())[-7:] == list(receipt.events)


def test_events_are_frozen(fight):
    for event in fight.apply(SWING).events:
        with pytest.raises(AttributeError):
            setattr(event, event.__struct_fields__[0], None)


def test_an_attack_is_recorded_as_melee_or_ranged_and_weapon_or_spell(fight):
    attacked = fight.apply(SWING).events[-2]
    assert (attacked.range, attacked.kind) == ("melee", "weapon")


def test_result_tells_what_an_action_came_to(fight):
    assert result(fight.apply(SWING)).text.endswith("9 slashing. Orc 21/30.")


def test_an_amendment_gives_its_difference(fight):
    fight.apply(SWING)
    (orc,) = difference(fight.amend("last", cover="half", why="the cart")).creatures
    assert (orc.name, orc.before.hp, orc.after.hp) == ("Orc", 21, 30)


def test_a_declaration_can_be_replaced_added_to_and_unset(fight):
    fight.apply(SWING)
    fight.amend(5, add=True, extra=("1d4",), faces={"d4": (4,)})
    assert status(fight)["Orc"].hp == 17
    fight.amend(5, unset=["extra"])
    fight.amend(2, sheet={"str": 18})
    assert status(fight)["Orc"].hp == 20
    fight.amend(5, Damage(("Orc",), "1"))
    assert status(fight)["Orc"].hp == 29


def test_conflicts_come_with_the_receipt(fight):
    fight.apply(SWING)
    (conflict,) = fight.apply(Effect(("Mira",), "stunned"), before=5).conflicts
    assert (conflict.action, conflict.reason) == (5, "Mira is stunned")
    assert fight.accept(5).conflicts == ()


def test_hit_points_say_how_they_got_there(fight):
    fight.apply_all([SWING, Heal(("Orc",), "20")])
    history = hit_points(fight)["Orc"].history
    assert [(step.action, step.change, step.hp) for step in history] == [
        (3, 30, 30),
        (5, -9, 21),
        (6, 9, 30),
    ]


def test_conditions_say_what_is_left_of_them(fight):
    fight.apply_all([Effect(("Orc",), "poisoned", rounds=3), Next(), Next()])
    assert [(e.name, e.left) for e in conditions(fight)["Orc"]] == [("poisoned", "2 rounds")]


def test_initiative_leaves_out_the_dead_but_not_in_the_past(fight):
    fight.apply(Damage(("Orc",), "30"))
    assert (initiative(fight), initiative(fight, at=4)) == (("Mira",), ("Mira", "Orc"))


def test_apply_all_records_all_or_none(fight):
    seal = fight.seal
    with pytest.raises(Refusal, match="no attack left"):
        fight.apply_all([SWING, SWING])
    assert (fight.seal, status(fight)["Orc"].hp) == (seal, 30)
    assert fight.apply(SWING).action == 5


def test_a_missing_die_is_named_or_asked_for(fight):
    fight.amend(1, options=("table-dice",))
    with pytest.raises(MissingDie) as missing:
        fight.apply(Attack("Mira", "Orc"))
    assert (missing.value.sides, missing.value.who, missing.value.purpose) == (20, "Mira", "attack")
    fight.apply(Attack("Mira", "Orc"), ask=lambda die: die.sides - 1)
    assert status(fight)["Orc"].hp == 20
    assert projections.audit(fight).ok


def test_an_amendment_asks_for_the_dice_that_it_adds(fight):
    fight.amend(1, options=("table-dice",))
    fight.apply(SWING)
    receipt = fight.amend(5, add=True, extra=("2d8",), faces={"d8": (1,)}, ask=lambda die: 7)
    assert (receipt.conflicts, status(fight)["Orc"].hp) == ((), 13)
    assert projections.audit(fight).ok


def test_a_systems_own_command_is_a_special_action(fight):
    fight.apply_all([SWING, Special("rest", ("orc",))])
    assert status(fight)["Orc"].hp == 30


def test_two_handles_on_one_fight_follow_each_other(log, fight):
    other = log.fight("duel")
    other.apply(Next())
    fight.apply(Attack("Orc", "Mira"))
    assert transcript(other) == transcript(fight)


@pytest.mark.parametrize(
    "action",
    [
        "attack",
        None,
        Attack(5, "Orc"),
        Attack(None, "Orc"),
        Attack("Mira", ["Orc"]),
        Attack("Mira", "Orc", distance=2.5),
        Attack("Mira", "Orc", adv="yes"),
        Attack("Mira", "Orc", faces=[14]),
        Attack("Mira", "Orc", faces={"d20": (1.5,)}),
        Attack("Mira", "Orc", details={"nope": True}),
        Damage((), "1"),
        Damage(("Orc",), None),
        Add("Imp", hp=3, sheet={"str": object()}),
        Add("Imp", hp=3, at=(1,)),
        Add("Imp", hp=3, block=7),
        Add("Imp", hp=3, details={"str": 1}),
        Note("\ud800"),
        Note("x", adv=True),
    ],
)
def test_a_malformed_action_is_refused_and_records_nothing(fight, action):
    seal = fight.seal
    with pytest.raises(Refusal) as refusal:
        fight.apply(action)
    assert refusal.value.hint
    assert fight.seal == seal


@pytest.mark.parametrize(
    "call",
    [
        lambda log, fight: open_log(None),
        lambda log, fight: log.new("x", options=None),
        lambda log, fight: log.backup(None),
        lambda log, fight: log.import_fight(None),
        lambda log, fight: fight.apply_all(Note("x")),
        lambda log, fight: fight.add_from("duel"),
        lambda log, fight: fight.add_roster(None),
        lambda log, fight: fight.add_roster("party.csv", defaults={"pc": True}),
        lambda log, fight: fight.amend(3, "add Orc --hp 3"),
        lambda log, fight: fight.amend(3, unset=None),
        lambda log, fight: log.new("x", options=["table-dice"]).apply(core.Roll("1d6"), ask=3),
        lambda log, fight: transcript(fight, who=3),
        lambda log, fight: transcript(fight, round="first"),
        lambda log, fight: projections.export(fight, None),
        lambda log, fight: projections.audit(fight, seal=3),
        lambda log, fight: projections.audit(fight, progress=3),
        lambda log, fight: projections.explain(log, 1),
        lambda log, fight: result(copy.copy(fight.apply(Next()))),
    ],
)
def test_an_argument_of_the_wrong_type_is_refused(log, fight, call):
    with pytest.raises(Refusal) as refusal:
        call(log, fight)
    assert refusal.value.hint


@pytest.mark.parametrize(
    "name", sorted({n for n in projections.__all__ if n.islower()} - {"rule_systems"})
)
def test_a_projection_of_nothing_is_refused(name):
    function = getattr(projections, name)
    wanted = inspect.signature(function).parameters.values()
    with pytest.raises(Refusal, match="cannot be None"):
        function(*[None] * max(sum(p.default is p.empty for p in wanted), 1))


def test_an_encoded_receipt_holds_only_what_it_recorded(log):
    fight = log.new("ambush", seed=424242)
    fight.apply(Add("Lurker", hp=7, secret=True))
    encoded = msgspec.json.encode(fight.apply(Note("All is quiet.")))
    assert list(msgspec.json.decode(encoded)) == [
        "action",
        "events",
        "conflicts",
        "seal",
        "dry_run",
    ]
    assert b"Lurker" not in encoded


def test_a_status_finds_creatures_whatever_their_case(fight):
    now = status(fight)
    assert (now["orc"].hp, "ORC" in now, "Imp" in now) == (30, True, False)
    assert list(now) == ["Mira", "Orc"]


def test_a_frame_is_the_status_at_its_action(fight):
    fight.apply(SWING)
    fight.apply(Next())
    fight.amend(5, cover=("half",))
    fight.apply(Note("later"))
    frames = list(projections.replay(fight))
    assert [frame.status for frame in frames] == [status(fight, at=n) for n in range(1, 8)]
    assert len({frame.status.seal for frame in frames}) == 6


def test_last_stays_the_same_action_while_a_face_is_asked_for(log):
    fight = log.new("dice", options=["table-dice"])
    fight.apply(core.Roll("1d6", faces={"d6": (2,)}))

    def ask(missing):
        log.fight().apply(core.Roll("1d6", faces={"d6": (5,)}))
        return 3

    assert fight.amend("last", dice="2d6", ask=ask).action == 2


def test_a_search_takes_in_a_fights_own_definitions(log, tmp_path):
    path = tmp_path / "own.toml"
    path.write_text('[spell.zap]\nlevel = 1\nleft = ["all of it"]\n', encoding="utf-8")
    fight = log.new("own")
    fight.define(path)
    assert [spell["name"] for spell in projections.spells("zap", fight=fight)] == ["zap"]
    assert projections.abilities("zap", fight=fight) == []
    with pytest.raises(Refusal):
        projections.spells("zap", fight="own")


def test_changing_a_status_changes_no_other(fight):
    earlier, changed = status(fight), status(fight)
    changed["Mira"].gauges["exhaustion"] = changed["Mira"].uses["luck"] = 9
    for other in (earlier, status(fight)):
        assert (other["Mira"].gauges["exhaustion"], other["Mira"].uses) == (0, {})
