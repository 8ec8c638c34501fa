"""Scripts and exports as editors, mail programs and forgers leave them."""

import json
from hashlib import sha256
from pathlib import Path

import pytest

SCRIPT = """\
new bridge --seed 3
add Zoë --pc --hp 24 --weapon longsword
add "Orc Chief" --hp 30 --ac 13  # the boss
start --order "Zoë,Orc Chief"
attack Zoë Orc --d20 14 --d8 6 -d "1d6 fire"
note "It's a trap"
amend 5 --d8 7
"""
SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "blank lines and indents": lambda text: text.replace("\n", " \n\n\t").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}
saved = pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)


@pytest.fixture
def export(table):
    table.run(SCRIPT)
    return table("export")


@saved
def test_a_script_gives_the_same_fight_however_it_was_saved(table, export, save):
    Path("saved").write_bytes(save(SCRIPT))
    table("--log other.db run saved")
    assert table("--log other.db export") == export


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Søren", "cp1252"), ("Гоблин", "cp1251"), ("ゴブリン", "shift_jis"), ("Мира", "utf-32")],
)
def test_a_name_is_read_in_its_own_encoding(table, name, encoding):
    Path("saved").write_bytes(f"new bridge\nadd {name} --hp 24\n".encode(encoding))
    table("run saved")
    assert name in table("status")


def test_bytes_that_are_no_text_are_refused(table):
    Path("saved").write_bytes(bytes(range(256)) * 4 + b"\0\0\0")
    assert "is not a text file" in table.refused("run saved")


def test_a_script_survives_a_word_processor(table, export):
    typeset = SCRIPT.replace(' "', " “").replace('"', "”").replace(" --", " –")
    table("--log other.db run -", typeset.replace("add ", "add\u00a0"))
    assert table("--log other.db export") == export


@saved
def test_an_export_keeps_its_seal_however_it_was_saved(table, export, save):
    Path("saved").write_bytes(save(export))
    assert table.json("audit saved")["ok"]
    table("--log other.db import saved")
    assert table("--log other.db export") == export


def test_an_export_that_was_laid_out_anew_is_stored_as_first_written(table, export):
    spaced = "".join(json.dumps(json.loads(line)) + "\n" for line in export.splitlines())
    table("--log other.db import -", spaced)
    assert table("--log other.db export") == export


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: "", "is empty"),
        (lambda text: SCRIPT, "a script goes to `run`"),
        (lambda text: f"```json\n{text}```\n", "something before its first commit: '```json'"),
        (lambda text: f"[\n{text}]\n", "something before its first commit: '['"),
        (lambda text: text[:-20], "broken at line 7"),
        (lambda text: text.replace("a trap", "a gift"), "broken at line 6"),
        (lambda text: text.replace('"format":2', '"format":99'), "Upgrade fightlog"),
    ],
)
def test_a_spoilt_export_is_refused_with_its_cause(table, export, spoil, message):
    Path("spoilt").write_text(spoil(export), encoding="utf-8")
    assert message in table.refused("--log other.db import spoilt")
    assert not Path("other.db").exists()


def resealed(commits):
    seal, lines = "", []
    for commit in commits:
        body = json.dumps(commit)
        seal = sha256((seal + body).encode()).hexdigest()
        lines.append(f'{{"format":1,"seal":"{seal}","commit":{body}}}\n')
    return "".join(lines)


@pytest.mark.parametrize("since", [-1, -999, 999, 10**400], ids=["-1", "-999", "999", "vast"])
def test_a_forged_amendment_of_what_is_not_there_is_refused(table, export, since):
    commits = [json.loads(line)["commit"] for line in export.splitlines()]
    commits[-1]["since"] = since
    Path("forged").write_text(resealed(commits))
    assert "it amends what is not there" in table.refused("import forged")
    assert table.call("audit forged").status == 1
