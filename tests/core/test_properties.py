"""What must hold of any fight, however it is played and amended."""

import json
import random
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from fightlog.core import Action, open_log
from fightlog.projections import (
    audit,
    conditions,
    difference,
    explain,
    export,
    hit_points,
    initiative,
    status,
    transcript,
)
from support.random_play import (
    SYSTEMS,
    action,
    amend_at_random,
    attempt,
    latest,
    open_fight,
    play,
    random_change,
)

seeds = st.integers(0, 2**32)
every_system = pytest.mark.parametrize("system", SYSTEMS)


def standing(fight, **options):
    """The status, less what names the log or numbers its actions."""
    now = msgspec.to_builtins(status(fight, **options))
    for combatant in now["combatants"]:
        combatant["effects"] = sorted(
            (e["name"], e["left"].split("part of")[0]) for e in combatant["effects"]
        )
    return {key: now[key] for key in now.keys() - {"fight", "seal", "conflicts"}}


def outcomes(fight):
    return [e for e in fight.events() if not isinstance(e, Action) and type(e).__name__ != "Die"]


def played_again(fight):
    """A fresh fight from the script export, in which the engine may roll nothing."""
    first, *lines = [line for line in export(fight, "script").splitlines() if line[0] != "#"]
    opening = action(first)
    fresh = open_log(":memory:").new(
        "again", rules=opening.rules, options=(*opening.options, "table-dice")
    )
    for line in lines:
        fresh.apply(action(line))
    return {**standing(fresh), "options": status(fight).options}


def troubled_fight(system, seed):
    """A fight with some history of amendments behind it."""
    rng = random.Random(seed)
    fight = open_fight(open_log(":memory:"), system, rng)
    for _ in range(rng.randint(1, 3)):
        play(fight, rng, rng.randint(5, 20))
        if rng.random() < 0.6:
            amend_at_random(fight, rng)
    return fight, rng


def machine_for(system):
    class Session(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.folder = tempfile.TemporaryDirectory()
            self.path = Path(self.folder.name, "log.db")
            self.log = open_log(self.path)
            self.rows = []
            self.faces = {}

        @initialize(seed=seeds)
        def start(self, seed):
            self.fight = open_fight(self.log, system, random.Random(seed))

        @rule(seed=seeds)
        def play(self, seed):
            play(self.fight, random.Random(seed), 4)

        @rule(seed=seeds)
        def amend(self, seed):
            amend_at_random(self.fight, random.Random(seed))

        @rule(steps=st.integers(1, 3))
        def undo(self, steps):
            attempt(self.fight.undo, steps)

        @rule(steps=st.integers(1, 4))
        def undo_then_redo_is_the_identity(self, steps):
            before = list(self.fight.events()), standing(self.fight), status(self.fight).conflicts
            if attempt(self.fight.undo, steps):
                self.fight.redo(steps)
            assert before == (
                list(self.fight.events()),
                standing(self.fight),
                status(self.fight).conflicts,
            )

        @rule()
        def a_reopened_log_gives_the_same_state(self):
            before = status(self.fight)
            self.log.close()
            self.log = open_log(self.path)
            self.fight = self.log.fight("melee")
            assert status(self.fight) == before

        @rule()
        def export_then_import_gives_the_same_seal(self):
            file = self.path.with_name("export.jsonl")
            file.write_text(export(self.fight), encoding="utf-8")
            copy = open_log(":memory:").import_fight(file)
            assert status(copy) == status(self.fight)

        @rule()
        def the_script_export_reproduces_the_fight(self):
            assert played_again(self.fight) == standing(self.fight)

        @invariant()
        def stored_rows_never_change(self):
            with closing(sqlite3.connect(self.path)) as db:
                rows = db.execute(
                    "SELECT * FROM stored_events WHERE originator_id = 'fight/melee' ORDER BY 2"
                ).fetchall()
            assert rows[: len(self.rows)] == self.rows
            for *_, line in rows[len(self.rows) :]:
                self.a_key_never_changes_its_face(json.loads(line)["commit"])
            self.rows = rows

        def a_key_never_changes_its_face(self, commit):
            for entry in [commit["entry"]] if "entry" in commit else commit.get("entries", ()):
                for part in (entry, *entry.get("lapses", ())):
                    for die in (d for d in part.get("dice", ()) if d.get("use") != "spare"):
                        key = tuple(map(die.get, ("owner", "role", "purpose", "sides", "nth")))
                        faces = self.faces.setdefault(key, {die["face"]})
                        assert die["face"] in faces or "was" in die
                        faces.add(die["face"])

        def teardown(self):
            try:
                if self.log.fights():
                    found = audit(self.fight)
                    assert found.ok, found.verdict
            finally:
                self.log.close()
                self.folder.cleanup()

    return Session


@every_system
def test_a_session_of_play_undo_and_amendment(system):
    run_state_machine_as_test(
        machine_for(system), settings=settings(max_examples=12, stateful_step_count=25)
    )


@every_system
@settings(max_examples=25)
@given(seeds)
def test_an_amendment_that_changes_nothing_changes_no_outcome(system, seed):
    fight, rng = troubled_fight(system, seed)
    conflicted = {conflict.action for conflict in status(fight).conflicts}
    for number in {1, rng.randint(1, latest(fight))} - conflicted:
        before = outcomes(fight), status(fight).conflicts
        was_void = explain(fight, number).text.startswith("Conflict")
        if not was_void and (receipt := attempt(fight.amend, number)):
            assert (outcomes(fight), status(fight).conflicts) == before
            assert difference(receipt).results == ()


@every_system
@settings(max_examples=25)
@given(seeds)
def test_amending_and_amending_back_restores_the_state(system, seed):
    fight, rng = troubled_fight(system, seed)
    numbers = [line.action for line in transcript(fight) if not line.text.startswith("Conflict")]
    declared = dict(
        zip(
            (line.action for line in transcript(fight)),
            (e for e in fight.events() if isinstance(e, Action)),
            strict=True,
        )
    )
    before = standing(fight)
    for _ in range(20):
        number = rng.choice(numbers)
        if attempt(fight.amend, number, **random_change(rng)):
            fight.amend(number, declared[number])
            assert standing(fight) == before


@every_system
@settings(max_examples=25)
@given(seeds)
def test_an_amended_fight_equals_fresh_play_with_the_same_dice(system, seed):
    fight, rng = troubled_fight(system, seed)
    amend_at_random(fight, rng)
    assert played_again(fight) == standing(fight)


@every_system
@settings(max_examples=25)
@given(seeds)
def test_undoing_an_amendment_restores_every_event(system, seed):
    fight, rng = troubled_fight(system, seed)
    before = list(fight.events())
    if amend_at_random(fight, rng):
        fight.undo()
    assert list(fight.events()) == before


@every_system
@settings(max_examples=8)
@given(seeds)
def test_every_projection_at_an_action_equals_what_it_showed_then(system, seed):
    rng = random.Random(seed)
    fight = open_fight(open_log(":memory:"), system, rng)
    projections = (status, hit_points, conditions, initiative, transcript)
    seen = {}
    for _ in range(25):
        play(fight, rng)
        seen[latest(fight)] = [projection(fight) for projection in projections]
    for number, shown in seen.items():
        assert [projection(fight, at=number) for projection in projections] == shown


@every_system
@settings(max_examples=10)
@given(seeds)
def test_every_action_can_be_told_and_explained(system, seed):
    fight, _ = troubled_fight(system, seed)
    for line in transcript(fight, everything=True):
        assert line.text
        assert explain(fight, line.action).declared
