"""`fightlog run`."""

import json
from pathlib import Path

import pytest

from fightlog.core.language.tokens import split

modes = pytest.mark.parametrize("run", ["run", "run --quiet"])


def failure(table, run, script):
    Path("a.fight").write_text(script, encoding="utf-8")
    done = table.call(f"{run} a.fight")
    return done.status, done.err.splitlines()[0]


@pytest.mark.parametrize(
    ("line", "status"),
    [("atack Mira Orc", 2), ("damage Orc", 2), ("status --nope", 2), ('note "open', 2),
     ("amend 2 --nope", 2), ("expect hp", 2), ("! atack", 2), ("run x", 2), ("damage Orc 2d", 1)],
)  # fmt: skip
def test_the_syntax_is_checked_before_any_line_runs(duel, line, status):
    found, error = failure(duel, "run", f"damage Orc 1\n\n{line}\n")
    assert (found, error.split()[1]) == (status, "a.fight:3:")
    assert duel.creature("Orc")["hp"] == 30


@modes
def test_it_stops_at_the_first_line_that_fails_and_keeps_those_before(duel, run):
    status, error = failure(duel, run, "damage Orc 1\n# a comment\ndamage Nobody 1\ndamage Orc 9\n")
    assert (status, error) == (1, "Error: a.fight:3: There is no creature named 'Nobody'.")
    assert duel.creature("Orc")["hp"] == 29


@modes
def test_a_failed_expectation_says_what_it_found(duel, run):
    assert failure(duel, run, "damage Orc 1\nexpect Orc hp=30") == (
        1,
        "Error: a.fight:2: Expected Orc's hp to be '30', but it is '29'.",
    )


def test_an_expectation_of_an_unknown_key_fails(duel):
    assert "no key 'hitpoints'" in failure(duel, "run", "expect Orc hitpoints=30")[1]


def test_a_line_that_should_be_refused_and_is_not_fails(duel):
    assert "should have been refused" in failure(duel, "run", "! damage Orc 1")[1]


def test_bad_dice_count_as_a_refusal(duel):
    assert "Refused" in duel.run("! damage Orc 1d0")


def test_quiet_prints_no_results_and_records_the_same(table):
    script = "new q --seed 1\nadd Orc --hp 9999\n" + "damage Orc 1d6\n" * 450
    assert table("--log a.db run --quiet -", script) == ""
    table("--log b.db run -", script)
    assert table("--log a.db export") == table("--log b.db export")


def test_json_is_one_object_a_line(duel):
    printed = duel("run --json -", "damage Orc 1\n! next --if 1:hit\nundo\nstatus\nexpect round=1")
    assert [type(json.loads(line)) for line in printed.splitlines()] == [dict] * 4


def test_a_hash_inside_a_word_or_quotes_is_no_comment(duel):
    assert duel.run('note "room #3" # aside\nnote C#').splitlines() == [
        "5  Note: room #3",
        "6  Note: C#",
    ]


def test_a_script_goes_on_in_the_fight_that_it_opens_or_uses(duel):
    duel("--fight duel run -", "new other\nadd Imp --hp 3\nuse duel\ndamage Orc 1")
    assert duel.json("--fight other status")["combatants"][0]["name"] == "Imp"
    assert duel.creature("Orc")["hp"] == 29


@pytest.mark.parametrize(
    ("platform", "typed", "word"),
    [
        ("linux", r"..\saves\a.jsonl", r"..\saves\a.jsonl"),
        ("linux", r"Old\ Osk\!", "Old Osk!"),
        ("win32", r"\\nas\games\(old)\a.csv", r"\\nas\games\(old)\a.csv"),
    ],
)
def test_a_path_keeps_its_backslashes(monkeypatch, platform, typed, word):
    monkeypatch.setattr("sys.platform", platform)
    assert split(typed) == [word]
