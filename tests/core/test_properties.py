"""What must hold of any fight, however it is played and amended."""

import json
import random
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings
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
from support.compat import outcomes, standing
from support.random_play import (
    NAMES,
    SYSTEMS,
    WITH_ABILITIES,
    action,
    amend_at_random,
    attempt,
    open_fight,
    play,
    random_change,
)

seeds = st.integers(0, 2**32)


def played_again(fight):
    """A fresh fight from the script export, in which the engine may roll nothing.

    Only an action that a response then changes may need dice that its last version does not.
    """
    first, *lines = [line for line in export(fight, "script").splitlines() if line[0] != "#"]
    opening = action(first)
    strict = () if any(" --on " in line for line in lines) else ("table-dice",)
    fresh = open_log(":memory:").new(
        "again", rules=opening.rules, options=(*opening.options, *strict)
    )
    for line in lines:
        fresh.apply(action(line))
    return {**now(fresh), "options": list(status(fight).options), "seeded": True}


def now(fight):
    return standing(status(fight))


class Sample:
    """Seeded fights in one system, and a count of the amendments that they took.

    A refused amendment proves nothing, so each property ends by asking for enough.
    """

    def __init__(self, system):
        self.system = system
        self.amended = Counter()

    def fights(self, count):
        """Each has some history of amendments behind it, which is not counted."""
        for seed in range(count):
            print("seed", seed)
            rng = random.Random(f"{self.system} {seed}")
            fight = open_fight(open_log(":memory:"), self.system, rng)
            for _ in range(rng.randint(1, 3)):
                play(fight, rng, rng.randint(5, 20))
                if rng.random() < 0.6:
                    amend_at_random(fight, rng)
            yield fight, rng

    def amend(self, fight, rng):
        """Whether the past was changed."""
        before = outcomes(fight)
        receipt = amend_at_random(fight, rng)
        if receipt:
            self.amended["at all"] += 1
            self.amended["in place"] += receipt.events[0].how == "amend"
            self.amended["to some effect"] += outcomes(fight) != before
        return bool(receipt)

    def amended_fights(self, count):
        return ((fight, rng) for fight, rng in self.fights(count) if self.amend(fight, rng))

    def assert_amended(self, least):
        assert self.amended["at all"] >= least, self.amended
        assert self.amended["in place"] >= least / 4, self.amended
        assert self.amended["to some effect"] >= least / 4, self.amended


@pytest.fixture(params=(*SYSTEMS, *WITH_ABILITIES))
def sample(request):
    return Sample(request.param)


def standing_actions(fight):
    """By number, those that are not in conflict."""
    declared = (event for event in fight.events() if isinstance(event, Action))
    conflicted = {conflict.action for conflict in status(fight).conflicts}
    return {
        line.action: one
        for line, one in zip(transcript(fight), declared, strict=True)
        if line.action not in conflicted and not line.text.startswith("Conflict")
    }


def machine_for(sample, seen, folder):
    class Session(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.folder = tempfile.TemporaryDirectory(dir=folder)
            self.path = Path(self.folder.name, "log.db")
            self.log = open_log(self.path)
            self.rows = []
            self.faces = {}

        @initialize(seed=seeds)
        def start(self, seed):
            self.fight = open_fight(self.log, sample.system, rng := random.Random(seed))
            # Hypothesis leaves some rules out of each run.
            for _ in range(2):
                play(self.fight, rng, 5)
                sample.amend(self.fight, rng)

        @rule(seed=seeds)
        def play(self, seed):
            play(self.fight, random.Random(seed), 4)

        @rule(seed=seeds)
        def amend(self, seed):
            sample.amend(self.fight, random.Random(seed))

        @rule(steps=st.integers(1, 3))
        def undo(self, steps):
            attempt(self.fight.undo, steps)

        @rule(steps=st.integers(1, 4))
        def undo_then_redo_is_the_identity(self, steps):
            before = list(self.fight.events()), now(self.fight), status(self.fight).conflicts
            if attempt(self.fight.undo, steps):
                self.fight.redo(steps)
                seen["redone"] += 1
            assert before == (
                list(self.fight.events()),
                now(self.fight),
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
            assert played_again(self.fight) == now(self.fight)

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
                        seen["dice"] += 1

        def teardown(self):
            try:
                if self.log.fights():
                    found = audit(self.fight)
                    assert found.ok, found.verdict
                    assert found.unchecked == 0
                    seen["audited"] += 1
            finally:
                self.log.close()
                self.folder.cleanup()

    return Session


def test_a_session_of_play_undo_and_amendment(sample, tmp_path):
    seen = Counter()
    machine = machine_for(sample, seen, tmp_path)
    run_state_machine_as_test(machine, settings=settings(max_examples=10, stateful_step_count=16))
    sample.assert_amended(20)
    assert min(seen[what] for what in ("redone", "audited", "dice")) >= 5, seen


def test_an_amendment_that_changes_nothing_changes_no_outcome(sample):
    """None of these may be refused."""
    for fight, rng in sample.fights(12):
        before = outcomes(fight), status(fight).conflicts
        for number in (1, rng.choice(list(standing_actions(fight))[1:])):
            assert difference(fight.amend(number)).results == ()
            assert (outcomes(fight), status(fight).conflicts) == before


def test_amending_and_amending_back_restores_the_state(sample):
    amended = altered = 0
    for fight, rng in sample.fights(20):
        declared, before = standing_actions(fight), now(fight)
        for number in rng.choices(list(declared), k=20):
            if attempt(fight.amend, number, **random_change(rng)):
                amended += 1
                altered += now(fight) != before
                fight.amend(number, declared[number])
            assert now(fight) == before
        if amended >= 40 and altered >= 15:
            break
    assert amended >= 40
    assert altered >= 15


def test_an_amended_fight_equals_fresh_play_with_the_same_dice(sample):
    for fight, _ in sample.amended_fights(22):
        assert played_again(fight) == now(fight)
    sample.assert_amended(20)


def test_undoing_an_amendment_restores_every_event(sample):
    for fight, rng in sample.fights(22):
        before = list(fight.events())
        if sample.amend(fight, rng):
            fight.undo()
        assert list(fight.events()) == before
    sample.assert_amended(20)


def test_every_projection_at_an_action_equals_what_it_showed_then(sample):
    projections = (status, hit_points, conditions, initiative, transcript)
    compared = 0
    for fight, rng in sample.amended_fights(10):
        seen = {}
        for receipt in (receipt for _ in range(8) for receipt in play(fight, rng)):
            # A response changes the past as an amendment does, and takes its place there.
            if any(getattr(event, "on", None) for event in receipt.events):
                seen.clear()
            else:
                seen[receipt.action] = [projection(fight) for projection in projections]
        for number, shown in seen.items():
            assert [projection(fight, at=number) for projection in projections] == shown
        compared += len(seen)
    sample.assert_amended(8)
    assert compared >= 50


def test_every_action_can_be_told_and_explained(sample):
    for fight, _ in sample.amended_fights(10):
        lines = transcript(fight, everything=True)
        assert len(lines) > len(NAMES)
        for line in lines:
            assert line.text
            assert explain(fight, line.action).declared
    sample.assert_amended(8)
