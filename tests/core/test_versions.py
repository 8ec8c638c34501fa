"""Old fights keep their rules, and no version that a commit claims hides a wrong result."""

import hashlib
import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from fightlog.core import rules
from fightlog.core.engine import amending, live
from fightlog.core.rules.versions import OVERLAYS, VERSION, Overlay
from fightlog.projections.auditing import inspection

NEXT = VERSION + 1


@pytest.fixture
def upgrade(monkeypatch):
    """Calling it installs a release in whose 5e a shield is worth 3."""

    def install():
        old = rules.system("5e")

        def armour(ctx, creature):
            parts = old.armour(ctx, creature)
            return [replace(p, value=3) if p.label == "shield" else p for p in parts]

        monkeypatch.setattr("fightlog.core.rules.systems.dnd5e.RULES", replace(old, armour=armour))
        monkeypatch.setitem(OVERLAYS, VERSION, Overlay(lambda r: replace(r, armour=old.armour)))
        for module in (rules, inspection):
            monkeypatch.setattr(module, "VERSION", NEXT)
        for function in (live.play_live, amending.amend):
            monkeypatch.setattr(function, "__defaults__", (NEXT,))
        rules.ruleset.cache_clear()

    yield install
    rules.ruleset.cache_clear()


@pytest.fixture
def old_fight(duel, upgrade):
    duel.run("add Guard --hp 9 --shield\nattack Mira Orc --d20 15 --d8 4")
    upgrade()
    return duel


def forged(table, place, change):
    """The audit of its export, with one commit changed and the chain sealed again."""
    seal, lines = "", []
    for number, line in enumerate(table("export").splitlines(), 1):
        commit = json.loads(line)["commit"]
        if number == place:
            change(commit)
        body = json.dumps(commit, separators=(",", ":"))
        seal = hashlib.sha256((seal + body).encode()).hexdigest()
        lines.append(f'{{"format":2,"seal":"{seal}","commit":{body}}}\n')
    Path("forged.jsonl").write_text("".join(lines))
    return json.loads(table.call("audit forged.jsonl --json").out)


def test_an_old_fight_is_played_on_under_its_own_version(old_fight):
    old_fight.run("add Squire --hp 9 --shield\nexpect Squire ac=12")


def test_an_old_fight_is_amended_under_its_own_version(old_fight):
    old_fight.run("amend 3 --ac 14\namend 1 --add --option lethal\nexpect Guard ac=12")


def test_a_new_fight_is_under_the_newest_version(old_fight):
    old_fight.run("new later\nadd Guard --hp 9 --shield\nexpect Guard ac=13")


def test_a_bare_amendment_of_the_opening_moves_to_the_newest_version(old_fight):
    assert "AC 12 -> 13" in old_fight("amend 1")
    old_fight.run("add Squire --hp 9 --shield\nexpect Squire ac=13")


def test_undoing_the_move_goes_back_to_the_old_version(old_fight):
    old_fight.run("amend 1\nundo\nadd Squire --hp 9 --shield\nexpect Squire ac=12")


def test_each_commit_is_audited_under_the_version_that_decided_it(old_fight):
    old_fight.run("amend 1\nadd Squire --hp 9 --shield\nundo --steps 2\nadd Page --hp 9 --shield")
    found = old_fight.json("audit")
    assert (found["ok"], found["unchecked"]) == (True, 0)


def test_a_wrong_result_under_an_old_version_is_found(old_fight):
    found = forged(old_fight, 6, lambda commit: commit["entry"]["outcomes"][-1].update(amount=50))
    assert (found["ok"], found["findings"][0]["action"]) == (False, 6)


@pytest.mark.parametrize("place", [1, 6])
@pytest.mark.parametrize("claim", [-1, 0, NEXT, NEXT + 1])
def test_a_version_that_changes_anywhere_else_is_a_finding(old_fight, place, claim):
    found = forged(old_fight, place, lambda commit: commit.update(rules_version=claim))
    assert not found["ok"]
    assert "version" in found["findings"][0]["text"]


def test_a_fight_cannot_claim_to_move_back(old_fight):
    old_fight.run("amend 1\namend 1")
    assert not forged(old_fight, 8, lambda commit: commit.update(rules_version=VERSION))["ok"]
