"""Authors, keys, seals and contests, and commands as a server gives them."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from fightlog.core import Add, Next, Note, Refusal, SealMoved, Start, Viewer, open_log
from fightlog.core.app.session import Session
from fightlog.core.language.command import parse_command
from fightlog.core.language.tokens import split
from fightlog.projections import shapes, status
from support.postgres_server import postgres_server, postgres_url  # noqa: F401


def stamps(table):
    return [json.loads(line)["commit"].get("stamp") for line in table("export").splitlines()]


def test_each_commit_has_its_time_and_a_salt_of_its_own(duel):
    found = stamps(duel)
    assert all(abs(stamp["time"] - time.time()) < 600 and "user" not in stamp for stamp in found)
    assert len({stamp["salt"] for stamp in found}) == 4


def test_a_seeded_fight_keeps_only_the_author(table, monkeypatch):
    table("new x --seed 1")
    table("--user Ann note a")
    monkeypatch.setenv("FIGHTLOG_USER", "Bo")
    table("run --quiet -", "note b\nnote c --user Cy\nundo")
    assert stamps(table) == [None, *({"user": name} for name in ("Ann", "Bo", "Cy", "Bo"))]


@pytest.mark.parametrize(
    "line",
    ["next", "attack Mira Orc", "undo", "amend last --dice 2", "drop last", "contest 5 no",
     "next --to Orc", "new other", "add --roster party.csv"],
)  # fmt: skip
def test_a_command_sent_twice_with_a_key_is_recorded_once(duel, tmp_path, line):
    (tmp_path / "party.csv").write_text("name,hp\nAnn,5\nBo,6\n")
    duel("damage Orc 1")
    first = duel.json(f"--key k1 {line}")
    duel("note later")
    before = duel("export"), duel("fights")
    assert duel.json(f"{line} --key k1") == first
    assert (duel("export"), duel("fights")) == before


@pytest.mark.parametrize("line", ["--key k1 note b", "--key k1 --user Bo note a"])
def test_a_key_serves_one_command(duel, line):
    duel("--key k1 note a")
    assert "another command" in duel.refused(line)


def test_if_seal_refuses_once_the_fight_has_moved_on(duel):
    seal = duel.json("status")["seal"][:12]
    duel(f"--if-seal {seal} --key k next")
    duel(f"--if-seal {seal} --key k next")
    assert "moved on" in duel.refused(f"--if-seal {seal} next")
    assert duel.json("status")["turn"] == "Orc"


@pytest.mark.parametrize(
    "line", ["--key k status", "--key k run -", "--if-seal= next", "--if-seal 0123abcd new x"]
)
def test_terms_that_would_do_nothing_are_refused(duel, line):
    duel.refused(line, status=2)


@pytest.fixture(params=["sqlite", "postgres"])
def where(request, tmp_path):
    return (
        tmp_path / "x.db" if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    )


def test_a_writer_that_is_behind_checks_key_and_seal_again(where):
    with open_log(where) as log:
        one = log.new("x")
        one.apply_all([Add("Mira", hp=9), Add("Orc", hp=9), Start(order=("Mira", "Orc"))])
        two, three, seal = log.fight(), log.fight(), one.seal
        assert two.seal == three.seal == seal
        first = one.apply(Next(), key="tap")
        assert two.apply(Next(), key="tap") == first
        with pytest.raises(SealMoved):
            three.apply(Next(), if_seal=seal)
        assert status(one).turn == "Orc"


def test_taps_at_the_same_moment_open_one_fight_and_record_once(where):
    def tap(_):
        with open_log(where) as log:
            return log.new("x", key="open").apply(Note("hello"), key="tap").seal

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(tap, range(4)))) == 1


def test_a_contest_is_not_last_and_no_step_for_undo_or_redo(duel):
    duel.run("""
        damage Orc 5
        contest last it had cover
        undo
        expect Orc hp=30
        contest 4 wrong order
        redo
        amend last --dice 2
        expect Orc hp=28
    """)


def test_accept_answers_a_contest_once(duel):
    duel.run("! accept 4\ncontest 4 wrong order\naccept 4 --why 'as rolled'\n! accept 4")


def test_a_contest_needs_grounds(duel):
    assert "grounds" in duel.refused("contest 4 ' '")


@pytest.mark.parametrize(
    ("line", "does", "files", "options"),
    [
        ("attack a b -d 1d6 --d20 3 --no-force", "records", False, "--extra --d20 --force"),
        ("add --roster x.csv", "records", True, "--roster"),
        ("export -ox", "reads", True, "--output"),
        ("audit", "reads", False, ""),
        ("audit x", "reads", True, ""),
        ("use x", "manages", False, ""),
        ("run x", "runs", True, ""),
    ],
)
def test_a_line_says_what_it_would_do_before_it_is_run(line, does, files, options):
    command = parse_command(split(line))
    assert (command.does, command.touches_files) == (does, files)
    assert command.options == tuple(options.split())


def test_a_reply_is_the_json_of_the_command_for_its_viewer(duel, capsys):
    duel("add Lurker --hp 9 --secret")
    with open_log() as log:

        def reply(line, viewer):
            shape = shapes.reply(parse_command(split(line)), Session(log), viewer)
            return msgspec.json.encode(shape).decode()

        assert "AC 13" not in reply("attack Mira Orc", Viewer("Mira"))
        assert "AC 13" in reply("attack Mira Orc", Viewer(referee=True))
        assert json.loads(reply("status", Viewer())) == duel.json("status --players")
        with pytest.raises(Refusal, match="no creature named 'lur'"):
            reply("attack Mira lur", Viewer("Mira"))
    assert capsys.readouterr().out == ""
