"""Arguments, names, errors, help and JSON."""

import errno
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pexpect
import pytest

from fightlog.core.language import catalogue
from support.table import FIGHTLOG


def test_a_result_reads_well_aloud(duel):
    assert duel("attack Mira Orc --d20 14 --d8 6").splitlines()[0] == (
        "5  Mira hits Orc with longsword: 14 + 5 = 19 vs AC 13, 9 slashing. Orc 21/30."
    )


def test_tied_initiatives_are_read_out_in_the_order_of_play(table):
    table.run("new x\nadd Slow --hp 3\nadd Quick --hp 3 --dex 14")
    assert "Initiative: Quick 12, Slow 12." in table("start --d20 12,10")


def test_help_groups_the_commands_by_task_with_an_example_for_each(table):
    shown = table("--help")
    assert "Settle a ruling:" in shown
    for name in catalogue.names():
        assert re.search(rf"^  {name} .*\n +{name}\b", shown, re.MULTILINE), name


@pytest.mark.parametrize("name", catalogue.names())
def test_each_command_has_help_with_an_example_and_takes_json(table, name):
    shown = table(f"{name} --help")
    assert f"fightlog {name}" in shown.partition("Example:")[2]
    assert "--json" in shown


@pytest.mark.parametrize("line", ["new x", "note hi", "undo", "amend 3 --ac 9", "drop 4", "end"])
def test_what_records_prints_action_events_conflicts_and_seal(duel, line):
    printed = duel.json(line)
    assert printed.keys() >= {"action", "events", "conflicts"}
    assert printed["seal"] == duel.json("status")["seal"]


@pytest.mark.parametrize(
    "line",
    ["status", "log", "explain 2", "replay", "audit", "fights", "rules", "rules lite", "use duel",
     "monsters orc", "export --format csv", "export -o x.jsonl", "backup copy.db",
     "report -o x.html"],
)  # fmt: skip
def test_what_reads_prints_one_json_object(duel, line):
    assert isinstance(duel.json(line), dict)


def test_status_json_has_the_promised_keys(duel):
    now = duel.json("status")
    promised = {
        "fight": "duel",
        "rules": "5e",
        "round": 1,
        "turn": "Mira",
        "order": ["Mira", "Orc"],
    }
    assert now.items() >= {**promised, "waiting": [], "conflicts": []}.items()
    assert now["combatants"][0].items() >= {
        "name": "Mira", "side": "party", "hp": 24, "max_hp": 24, "temp_hp": 0, "ac": 16,
        "state": "up", "conditions": [], "at": None, "successes": 0, "failures": 0,
    }.items()  # fmt: skip


@pytest.mark.parametrize(
    ("line", "status"), [("attack Orc Mira", 1), ("attack", 2), ("log --nope", 2)]
)
def test_an_error_in_json_has_the_error_and_a_hint(duel, line, status):
    done = duel.call(f"{line} --json")
    assert (done.status, json.loads(done.out).keys()) == (status, {"error", "hint"})


@pytest.mark.parametrize(
    ("line", "status", "hint"),
    [
        ("atack Mira Orc", 2, "Did you mean attack?"),
        ("dodge Mira", 2, "act NAME dodge"),
        ("attack Mira Orc --covr half", 2, "Did you mean --cover?"),
        ("attack Mira Orc --cover hlaf", 1, "Did you mean half?"),
        ("attack Mira Orc --cover", 2, "Put one after it"),
        ("attack Mira Orc -d8", 2, "--d8 FACE"),
        ("attack Mira Orc --d7 3", 2, "--face d7=FACE"),
        ("attack Mira Orc --distance far", 2, "digits"),
        ("attack Mira Orc --adv=yes", 2, "--no-adv"),
        ("attack Mira Orc --log x.db", 2, "before the command"),
        ("attack Mira Ork", 1, "Did you mean Orc?"),
        ("attack Mira Orc --with longsord", 1, "Did you mean longsword?"),
        ("attack Mira Orc --subdue", 1, "`rules 5e`"),
        ("attack Mira Orc --cleave Orc", 1, "--option cleave"),
        ("add Old Osk --hp 3", 2, "quotes"),
        ("add Osk", 1, "--hp N"),
        ("damage Orc 2d", 1, "kh"),
        ("damage Orc,Orc 2", 1, "once"),
        ("new x --rules 6e", 1, "Choose from"),
        ("new x --option lethl", 1, "Did you mean lethal?"),
        ("explain 99", 1, "`log`"),
        ("amend 2 --hpp 3", 2, "Did you mean --hp?"),
        ("amend --hp 3", 2, "amend 7"),
        ("standoff Mira Orc", 1, "`rules 5e`"),
        ("export --format pdf", 1, "jsonl"),
    ],
)
def test_bad_input_gets_a_sentence_and_a_hint(duel, line, status, hint):
    error, advice = duel.refused(line, status).splitlines()
    assert error.startswith("Error: ")
    assert hint in advice


def test_a_negative_number_is_not_an_option(table):
    table.run("new x\nadd Mira --hp 3\ninit Mira -1")
    assert table.creature("Mira")["initiative"] == -1


def test_dice_and_notes_need_no_quotes(duel):
    assert "3 fire" in duel("damage Orc 3 fire")
    assert "Note: the bridge creaks" in duel("note the bridge creaks")


def test_names_ignore_case_and_normal_form(duel):
    duel("add Élodie --hp 9")
    duel.run("damage E\u0301LO 2\nexpect Élodie hp=7")


def test_an_ambiguous_name_is_refused_with_the_candidates(duel):
    duel("add Ogre --hp 9")
    assert "Orc or Ogre" in duel.refused("damage o 1")


def test_a_numbered_name_may_be_shortened_before_its_number(duel):
    duel.run("add Goblin --hp 7 --count 12\ndamage gob2 1\nexpect Goblin2 hp=6")


def test_a_name_may_be_given_by_a_later_word(duel):
    duel.run('add "Old Osk" --hp 7\ndamage osk 1\nexpect "Old Osk" hp=6')


def test_keywords_ignore_spaces_and_hyphens(duel):
    assert "vs AC 18" in duel('attack Mira Orc --with "Long Sword" --cover "Three Quarters"')


def test_only_new_and_import_create_a_log(table):
    assert "new NAME" in table.refused("status")
    table.refused("new x --rules nonesuch")
    assert not os.listdir()


def test_a_taken_fight_name_gets_a_suffix(duel):
    assert [duel.json("new Duel")["fight"] for _ in range(2)] == ["Duel-2", "Duel-3"]


def test_the_current_fight_is_the_last_created_or_chosen(duel):
    duel("new other")
    assert duel.json("status")["fight"] == "other"
    duel("use du")
    assert duel("fights").splitlines() == ["*  duel   5e  round 1", "   other  5e  not started"]


def test_the_environment_chooses_the_log_and_the_fight(table, monkeypatch):
    table("--log far.db run -", "new a\nnew b")
    monkeypatch.setenv("FIGHTLOG_LOG", "far.db")
    monkeypatch.setenv("FIGHTLOG_FIGHT", "a")
    assert table.json("status")["fight"] == "a"
    assert table.json("--fight b status")["fight"] == "b"


def test_status_at_shows_a_past_moment(duel):
    duel.run("damage Orc 5 --label cut\ndamage Orc 5")
    assert duel.json("status --at cut")["combatants"][1]["hp"] == 25


def test_the_log_can_be_narrowed_to_a_round_or_a_creature(duel):
    duel.run("damage Orc 1\nnext\nnext\ndamage Mira 1")
    assert [line["action"] for line in duel.json("log --round 2")["lines"]] == [7, 8]
    assert [line["action"] for line in duel.json("log --who orc")["lines"]] == [3, 5, 6]


def test_replay_step_shows_the_status_after_each_action(duel):
    duel.run("damage Orc 5\ndamage Orc 5")
    assert re.findall(r"(\d+)/30  AC", duel("replay --step")) == ["30", "30", "25", "20"]


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX terminal")
@pytest.mark.parametrize(("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_is_for_a_terminal_and_honours_no_color(duel, environment, coloured):
    env = {"PATH": os.environ["PATH"], "TERM": "xterm", **environment}
    assert (
        b"\x1b[" in pexpect.spawn(FIGHTLOG[0], [*FIGHTLOG[1:], "status"], env=env).read()
    ) == coloured
    assert "\x1b" not in duel("status")


def test_a_terminal_that_cannot_show_a_name_still_gets_valid_json(duel):
    duel("add Дракон🐉 --hp 9")
    env = {**os.environ, "PYTHONIOENCODING": "ascii"}
    printed = subprocess.run(
        [*FIGHTLOG, "status", "--json"], capture_output=True, env=env, check=True
    )
    assert json.loads(printed.stdout)["combatants"][2]["name"] == "Дракон🐉"


def test_output_never_overwrites_a_log(duel):
    assert "is a log" in duel.refused("export -o fightlog.db")
    assert Path("fightlog.db").read_bytes().startswith(b"SQLite")


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not UTF-8")
@pytest.mark.parametrize("command", [["backup"], ["export", "-o"], ["report", "-o"]])
def test_json_can_name_a_file_that_is_not_utf8(duel, command):
    assert json.loads(duel([*command, "\udcfd.out", "--json"]))["file"] == "\udcfd.out"


def test_an_export_as_json_is_one_object(duel):
    assert duel.json("export") == {"format": "jsonl", "text": duel("export")}


def test_an_import_has_the_keys_of_a_command_that_records(duel):
    duel("export -o duel.jsonl")
    assert duel.json("import duel.jsonl").keys() >= duel.json("note x").keys()


@pytest.mark.parametrize(
    ("line", "hint"), [("attack Mira Orc -d8", "-d 1d8"), ("heal Orc -d8", "to roll, 1d8")]
)
def test_the_hint_for_a_die_after_one_dash_fits_the_command(duel, line, hint):
    assert hint in duel.refused(line, status=2)


def test_on_windows_an_invalid_argument_is_a_closed_pipe(duel, monkeypatch):
    def closed(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("fightlog.cli.render.results.say_all", closed)
    monkeypatch.setattr("fightlog.cli.main._discard_output", lambda: None)
    monkeypatch.setattr("fightlog.cli.main.sys", SimpleNamespace(platform="win32"))
    assert "The output was closed" in duel.call("note hello").err
