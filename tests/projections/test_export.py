"""The four formats, and that users' text stays text in each and in the terminal."""

import csv
import io
import json
import re
import shlex
from pathlib import Path

import pytest

HOSTILE = [
    "<script>alert(1)</script>", "=1+1", "[bold]x", "\x1b[2Jx", "a'b\"c $(ls) `x` \\", "two\nlines",
    "-x", "--force", "# hash", "| a | *b* |", "“curly” it’s", "\u202eevil", "@SUM(A1)",
]  # fmt: skip


@pytest.fixture(params=HOSTILE)
def hostile(request, table):
    """A fight in which one awkward text is the fight's name, a creature's, a note and a reason."""
    text = request.param
    for words in (
        ["new", "--", text],
        ["add", "--hp", "9", f"--side={text}", "--", text],
        ["note", f"--why={text}", f"--label={text}", "--", text],
        ["effect", "--", text, text],
        ["damage", "--", text, "2"],
        ["amend", "last", "--dice", "3", f"--why={text}"],
    ):
        table(words)
    return text


@pytest.mark.parametrize(
    "line",
    ["status", "log --all", "explain 5", "audit", "fights", "replay", "undo", "status --json",
     "export", "export --format script", "export --format csv", "export --format markdown"],
)  # fmt: skip
def test_no_control_character_reaches_the_terminal(table, hostile, line):
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", table(line))


def test_the_script_brings_the_text_back_unchanged(table, hostile):
    table("--log again.db run -", table("export --format script"))
    again = table.json("--log again.db status")
    assert (again["fight"], again["combatants"]) == (hostile, table.json("status")["combatants"])


def test_jsonl_brings_the_text_back_with_the_same_seal(table, hostile):
    table("export -o x.jsonl")
    table("--log again.db import x.jsonl")
    assert table.json("--log again.db status") == table.json("status")


def test_no_cell_of_the_csv_is_a_formula(table, hostile):
    rows = list(csv.reader(io.StringIO(table("export --format csv"))))
    assert [len(row) for row in rows] == [12] * 6
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)


def test_the_markdown_holds_no_markup_of_the_users(table, hostile):
    page = table("export --format markdown")
    unescaped = re.sub(r"\\.", "", page)
    assert not re.search(r"[<\[]|\*b", unescaped)
    assert len(re.findall(r"\|", unescaped)) == 3 * 6


def test_jsonl_is_one_commit_a_line_with_its_format(duel):
    duel("undo")
    assert [json.loads(line)["format"] for line in duel("export").splitlines()] == [2] * 5


def test_an_import_keeps_its_seal_and_history_under_another_name(duel):
    duel.run("damage Orc 5\nundo\nexport -o duel.jsonl")
    assert duel.json("--fight Copy import duel.jsonl")["seal"] == duel.json("status")["seal"]
    duel("--fight copy redo")
    assert duel.json("--fight copy status")["fight"] == "Copy"


def test_an_import_is_chosen_only_in_an_empty_log(duel):
    duel("export -o duel.jsonl")
    assert duel.json("import duel.jsonl")["fight"] == "duel-2"
    assert duel.json("status")["fight"] == "duel"
    duel("--log new.db import duel.jsonl")
    assert duel.json("--log new.db status")["fight"] == "duel"


def test_the_script_enters_every_die(duel):
    duel.run("amend 1 --seed 1\nattack Mira Orc --rule hit -d 1d7")
    words = shlex.split(duel("export --format script").splitlines()[-1])
    assert {"--d20", "--d8", "--face"} <= set(words)


def test_the_script_has_idle_turns_as_next(duel):
    duel.run("damage Orc 30\nnext\nnote on\ndrop 5")
    lines = duel("export --format script").splitlines()[4:]
    assert lines[:3] == ["next", "# conflict: Orc's turn in round 1 was not played", "next"]


def test_the_script_comments_out_an_impossible_action(duel):
    duel.run("attack Mira Orc\neffect Mira stunned --before 5")
    assert (
        duel("export --format script").splitlines()[-1]
        == "# conflict (Mira is stunned): attack Mira Orc"
    )


def test_the_script_refers_to_actions_by_label(duel):
    duel.run("note a\nundo\nsave Orc con --dc 30\neffect Orc prone --if last:failed")
    duel("--log again.db run -", duel("export --format script") + "expect Orc conditions=prone")


def test_the_script_needs_no_bestiary(table):
    table.run("new x --seed 1\nadd --monster gladiator --count 2 --roll-hp\nstart\n")
    table("attack Gladiator1 Gladiator2 --with spear --two-handed --force --rule hit")
    script = table("export --format script")
    assert "--monster" not in script
    table("--log again.db run -", script)
    assert table.json("--log again.db status")["combatants"] == table.json("status")["combatants"]


def test_a_csv_with_accents_is_marked_for_spreadsheets(duel):
    duel.run("note café\nexport --format csv -o x.csv")
    assert Path("x.csv").read_bytes().startswith(b"\xef\xbb\xbf")
