"""Each release's fights open, audit, amend and play on as they did then.

`write_corpus.py` wrote the corpus with the release's own code. Never write one again: when a ruling
changes, raise the rules' version and keep the old ruling for the old one.
"""

import hashlib
import json
import lzma
from functools import cache
from pathlib import Path

import pytest

from fightlog.core import Damage, Damaged, End, Next, Pass, open_log
from fightlog.projections import audit, difference, export, status, transcript
from support.compat import as_json, cut_to, outcomes, standing

FIGHTS = {
    (path.parent, name): then
    for path in sorted(Path(__file__).parent.glob("format-*/corpus.json.xz"))
    for name, then in json.loads(lzma.decompress(path.read_bytes())).items()
}

# A script opens a new fight, under today's rules. So it need not end as it did if it holds a ruling
# that has changed since: the fights with `edge` in their names, and these, each with its ruling.
RULED_OTHERWISE = {}


def each_fight(keys):
    ids = [f"{folder.name}/{name}" for folder, name in keys]
    return pytest.mark.parametrize(("folder", "name"), list(keys), ids=ids)


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """Gives a format's log as a file, which the tests only read."""

    @cache
    def log_of(folder):
        path = tmp_path_factory.mktemp(folder.name) / "log.db"
        path.write_bytes(lzma.decompress((folder / "corpus.sqlite.xz").read_bytes()))
        return path

    return log_of


@pytest.fixture
def then(folder, name):
    return FIGHTS[folder, name]


@pytest.fixture
def stored(unpacked, folder, name):
    with open_log(unpacked(folder)) as log:
        yield log.fight(name)


@pytest.fixture
def imported(stored, tmp_path):
    (file := tmp_path / "export.jsonl").write_bytes(export(stored).encode())
    return open_log(":memory:").import_fight(file)


def assert_holds(new, old):
    assert cut_to(old, as_json(new)) == old


def assert_whole(fight):
    found = audit(fight)
    assert found.ok, found.verdict
    assert (found.checked, found.unchecked) == (export(fight).count("\n"), 0)


@each_fight(FIGHTS)
def test_it_reads_as_it_did_and_passes_the_audit(stored, imported, then):
    for fight in (stored, imported):
        assert_holds(status(fight), then["status"])
        assert hashlib.sha256(export(fight).encode()).hexdigest() == then["export_sha256"]
    assert_whole(stored)


@each_fight(FIGHTS)
def test_the_command_gives_the_same_status(table, unpacked, folder, name, then):
    shown = table(["--log", str(unpacked(folder)), "--fight", name, "status", "--json"])
    assert_holds(json.loads(shown), then["status_json"])


@each_fight(FIGHTS)
def test_it_is_amended_and_played_on_under_its_own_rules(imported, then):
    fight, before = imported, outcomes(imported)
    # This decides all of it again. Amending action 1 would move it to the newest rules.
    assert difference(fight.amend(transcript(fight)[1].action)).results == ()
    assert outcomes(fight) == before

    real = then["real_amendment"]
    fight.amend(real["action"], **real["changes"])
    assert outcomes(fight) != before
    assert_holds(standing(status(fight)), real["standing"])

    fight.undo(2)
    assert outcomes(fight) == before
    fight.redo(2)
    play_on(fight)
    assert_whole(fight)


def play_on(fight):
    def apply(action):
        return fight.apply(action, ask=lambda die: die.sides)

    if status(fight).ended:
        fight.drop("last")
    while status(fight).waiting:
        apply(Pass())
    now = status(fight)
    if now.turn:
        apply(Next())
    victim = max(status(fight).combatants, key=lambda c: (c.state != "dead", c.hp))
    assert any(isinstance(e, Damaged) for e in apply(Damage(victim.name, "1d4")).events)
    apply(End())
    assert status(fight).ended


@each_fight([key for key in FIGHTS if "edge" not in key[1] and key[1] not in RULED_OTHERWISE])
def test_its_script_plays_the_same_fight(table, then):
    shown = table("--log :memory: run --quiet -", then["script"] + "status --json\n")
    assert_holds(standing(json.loads(shown)), standing(then["status_json"]))
