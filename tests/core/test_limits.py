"""Each limit admits what is at it, and names itself to what is past it."""

from pathlib import Path

import pytest

from fightlog.core import limits


@pytest.fixture
def arena(table):
    table("new arena --seed 1")
    return table


@pytest.mark.parametrize(
    ("at", "past", "limit"),
    [
        ("roll 1000d6", "roll 1001d6", "1,000 dice"),
        ("roll 500d6+500d4", "roll 500d6+501d4", "1,000 dice"),
        ("roll 100d2!", "roll 1000d2!", "1,000 dice in one expression, explosions included"),
        ("roll 500d2ro", "roll 1000d2ro", "1,000 dice"),
        ("add A --hp 1000d2 --count 10", "add B --hp 1000d2 --count 11", "10,000 dice in one"),
        (f"roll 1{' -b 1000d2' * 10}", f"roll d2{' -b 1000d2' * 10}", "10,000 dice in one"),
        ("roll d10000", "roll d10001", "10,000 sides"),
        ("roll 1 --face d10000=1", "roll 1 --face d10001=1", "10,000 sides"),
        (f"roll 10{'+1' * 499}", f"roll 1{'+1' * 500}", "1,000 characters in an expression"),
        (f"roll {'(' * 20}1{')' * 20}", f"roll {'(' * 21}1{')' * 21}", "20 brackets"),
        ("roll 1000000", "roll 1000001", "1,000,000 for a number"),
        ("roll 1000*1000", "roll 1000*1001", "1,000,000 for a number"),
        ("add A --hp 1000000", "add B --hp 1000001", "1,000,000 for a number"),
        ("add A --hp 1 --ac 10", f"add B --hp 1 --ac {'9' * 5000}", "1,000,000 for a number"),
        ("add A --hp 1 --count 1000", "add B --hp 1", "1,000 creatures"),
        ("add A --hp 1 --count 2", "add B --hp 1 --count 1000000", "1,000 creatures"),
        (f"add {'a' * 100} --hp 1", f"add {'b' * 101} --hp 1", "100 characters in a name"),
        (f"new {'a' * 100}", f"new {'b' * 101}", "100 characters in a name"),
        (f"note {'x' * 10_000}", f"note {'x' * 10_001}", "10,000 characters in a note"),
        (f"roll 1 --why {'x' * 10_000}", f"undo --why {'x' * 10_001}", "10,000 characters"),
    ],
    ids=lambda text: text[:24],
)
def test_a_limit_is_exact_and_named(arena, at, past, limit):
    arena(at)
    assert f"past the limit of {limit}" in arena.refused(past)


def test_a_taken_name_of_full_length_gets_a_suffix_within_the_limit(table):
    table(f"new {'a' * 100}")
    assert len(table.json(f"new {'a' * 100}")["fight"]) <= 100


def test_a_full_fight_takes_no_more_actions(arena, monkeypatch):
    monkeypatch.setattr(limits, "ACTIONS", 3)
    arena.run("note two\nnote three")
    assert "limit of 3 actions" in arena.refused("note four")


def test_a_script_with_too_many_actions_runs_none(arena):
    Path("long.fight").write_text("new long\n" + "note x\n" * 100_000)
    assert "limit of 100,000 actions" in arena.refused("run long.fight")


@pytest.mark.parametrize("command", ["run", "import", "audit", "add --roster"])
def test_a_file_of_201_mb_is_refused(arena, command):
    with open("huge", "wb") as file:
        file.truncate(201_000_000)
    assert "limit of 200 MB" in arena.refused(f"{command} huge")


@pytest.mark.parametrize("command", ["run", "import"])
def test_standard_input_has_the_limit_of_a_file(arena, command, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2_000_000)
    assert "limit of 2 MB" in arena.call(f"{command} -", "#" * 2_000_001).err


@pytest.mark.parametrize("command", ["import", "audit"])
@pytest.mark.parametrize(
    ("filler", "times", "limit"),
    [
        ("\n", 2_000_000, "2,000,000 lines"),
        ('{"commit":{"type":"played"}}\n', 100_000, "100,000 actions"),
        ("{},", 5_000_000, "5,000,000 objects"),
    ],
)
def test_a_swollen_export_is_refused_before_it_is_decoded(arena, command, filler, times, limit):
    Path("swollen.jsonl").write_text(arena("export") + filler * times)
    assert f"limit of {limit}" in arena.refused(f"{command} swollen.jsonl")


def test_an_export_with_too_many_creatures_is_refused(arena, monkeypatch):
    arena.run("add Rat --hp 1 --count 3\nexport -o rats.jsonl")
    monkeypatch.setattr(limits, "CREATURES", 2)
    assert "limit of 2 creatures" in arena.refused("import rats.jsonl")


def test_a_script_of_too_many_lines_is_refused(table):
    assert "250,000 lines" in table.call("run -", "#\n" * 250_001).err
