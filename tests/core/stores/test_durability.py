"""A SQLite log under kills, crowds, full disks and files that are not what they seem."""

import json
import os
import runpy
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path
from threading import Timer

import pytest
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteDatastore

from fightlog.core import Note, StoreError, open_log
from support.table import FIGHTLOG, ROOT

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits and modes")
LOG = Path("fightlog.db")
FIGHT = "originator_id = 'fight/bridge'"


@pytest.fixture
def bridge(table):
    table.run("new bridge\nadd Orc --hp 900000\ndamage Orc 2d6\nnote over")
    return table


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*FIGHTLOG, *arguments], **{**pipes, **options})


def finish(process):
    out, err = process.communicate(timeout=120)
    return process.returncode, out, err


def sql(statement, path=LOG):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def files(folder="."):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def seals(table):
    return [json.loads(line)["seal"] for line in table("export").splitlines()]


def long_script():
    Path("long.fight").write_text("damage Orc 1d6\n" * 20_000)
    return "long.fight"


# The stored form


def test_a_command_is_one_row_whose_topic_names_the_format_of_its_line(table):
    table("new old")
    Path("old.jsonl").write_text(table("export").replace('{"format":2,', '{"format":1,'))
    table("import old.jsonl --name bridge")
    table("--fight bridge note new")
    rows = sql(f"SELECT topic, state FROM stored_events WHERE {FIGHT} ORDER BY originator_version")
    assert [(topic, json.loads(line)["format"]) for topic, line in rows] == [
        ("fightlog.commit/1", 1),
        ("fightlog.commit/2", 2),
    ]
    assert sql("SELECT topic FROM stored_events WHERE originator_id = 'current'") == [
        ("fightlog.note/1",)
    ]


def test_the_chain_is_over_the_stored_bytes(bridge):
    seal = ""
    for (row,) in sql(f"SELECT state FROM stored_events WHERE {FIGHT} ORDER BY originator_version"):
        seal = sha256(seal.encode() + row.partition(b'"commit":')[2][:-1]).hexdigest()
    assert seal == bridge.json("status")["seal"]


def test_eventsourcing_is_held_to_a_release_that_reads_our_files():
    assert '"eventsourcing>=9.5,<9.6"' in (ROOT / "pyproject.toml").read_text(encoding="utf-8")


def test_a_gap_in_the_versions_is_caught(bridge):
    sql(f"UPDATE stored_events SET originator_version = 9 WHERE {FIGHT} AND originator_version = 4")
    assert "commit 4 is missing" in bridge.refused("status")
    assert bridge.call("audit").status == 1


def test_a_plain_command_imports_nothing_heavy(bridge):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *FIGHTLOG[1:], "note", "x"],
        capture_output=True, text=True, check=True,
    )  # fmt: skip
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not imported & {"psycopg", "rich", "prompt_toolkit", "jinja2", "charset_normalizer"}


# Where the log is


def test_eventsourcings_variables_do_not_redirect_the_store(table, monkeypatch):
    monkeypatch.setenv("PERSISTENCE_MODULE", "eventsourcing.popo")
    monkeypatch.setenv("SQLITE_DBNAME", "elsewhere.db")
    monkeypatch.setenv("COMPRESSOR_TOPIC", "zlib")
    monkeypatch.setenv("ORIGINATOR_ID_TYPE", "uuid")
    assert finish(start("new", "bridge"))[0] == 0
    assert list(files()) == ["fightlog.db"]
    assert b'"bridge"' in sql(f"SELECT state FROM stored_events WHERE {FIGHT}")[0][0]


@posix
@pytest.mark.parametrize(
    "name", ["a#1.db", "a?b.db", "100%41.db", "a?mode=memory", "file:a.db", "a:memory:", "é 竜.db"]
)
def test_a_path_is_taken_literally(table, name):
    table(["--log", name, "new", "bridge"])
    table(["--log", name, "backup", f"{name}2"])
    assert sorted(files()) == [name, f"{name}2"]
    assert "bridge" in table(["--log", f"{name}2", "status"])


@pytest.mark.parametrize("command", ["status", "fights", "note x", "use x", "audit", "backup b.db"])
def test_a_mistyped_path_creates_nothing(table, command):
    assert "There is no log at typo.db" in table.refused(f"--log typo.db {command}")
    assert not files()


def test_a_refused_new_creates_nothing(table):
    table.refused("new bridge --rules chess")
    assert not files()


# Files that are not a sound log


def junk():
    LOG.write_bytes(b"Dear diary, " * 500)


def truncated():
    with open_log() as log:
        log.new("bridge").apply_all([Note("x" * 900)] * 100)
    os.truncate(LOG, LOG.stat().st_size // 2)


def foreign():
    sql("CREATE TABLE recipes (name)")


def foreign_events():
    datastore = SQLiteDatastore(str(LOG))
    SQLiteApplicationRecorder(datastore).create_table()
    datastore.close()


@pytest.mark.parametrize("command", ["status", "new crypt", "note x", "backup copy.db"])
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (junk, "is not a fightlog log"),
        (truncated, "is damaged or cut short"),
        (foreign, "another program's database"),
        (foreign_events, "another program's database"),
    ],
)
def test_an_unsound_file_is_explained_and_left_as_it_was(table, spoil, message, command):
    spoil()
    before = files()
    assert message in table.refused(command)
    assert files() == before


@pytest.mark.parametrize(
    "change",
    ["topic = 'fightlog.commit/99'", """state = replace(state, '"format":2', '"format":99')"""],
)
def test_a_newer_format_asks_for_an_upgrade(bridge, change):
    sql(f"UPDATE stored_events SET {change} WHERE {FIGHT} AND originator_version = 4")
    before = files()
    assert "Upgrade fightlog" in bridge.refused("note more")
    assert files() == before


# Kills and crowds


@posix
def test_kill_9_loses_no_action_that_was_printed():
    result = runpy.run_path(str(ROOT / "benchmarks" / "kills.py"))["measure"](4)
    assert result["actions printed"]
    assert (result["actions lost"], result["audits failed"]) == (0, 0)


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT"])
def test_a_polite_signal_leaves_one_whole_file(bridge, name):
    number = getattr(signal, name)
    writer = start(
        "run", "--json", long_script(), preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    )
    printed = [json.loads(writer.stdout.readline())["seal"] for _ in range(20)]
    writer.send_signal(number)
    status, _, err = finish(writer)
    assert (status, err.strip()) == (128 + number, "")
    assert sorted(files()) == ["fightlog.db", "long.fight"]
    assert seals(bridge)[4:24] == printed


def test_eight_processes_on_one_fight_all_succeed_in_a_definite_order(bridge):
    Path("turn.fight").write_text("damage Orc 1d6\n" * 25)
    writers = [start("run", "--json", "turn.fight") for _ in range(8)]
    told = {}
    for status, out, err in map(finish, writers):
        assert (status, err) == (0, "")
        told |= {result["action"]: result["seal"] for result in map(json.loads, out.splitlines())}
    assert seals(bridge)[4:] == [told[number] for number in range(5, 205)]
    assert bridge.json("audit")["ok"]


def test_processes_that_create_the_log_at_once_all_succeed(table):
    openers = [start("new", "ambush") for _ in range(6)]
    assert [finish(opener)[::2] for opener in openers] == [(0, "")] * 6
    assert len(table.json("fights")["fights"]) == 6


def test_a_commit_that_a_reader_holds_up_is_made_afterwards(bridge):
    """Only without the write-ahead file, as in the first moment of a new log."""
    sql("PRAGMA journal_mode = DELETE")
    with closing(sqlite3.connect(LOG, check_same_thread=False)) as reader, open_log(LOG) as log:
        fight = log.fight()
        reader.executescript("BEGIN; SELECT * FROM stored_events")
        Timer(0.2, reader.rollback).start()
        assert fight.apply(Note("late")).action == 5


def test_a_backup_holds_all_that_another_process_has_printed(bridge):
    writer = start("run", "--json", long_script())
    try:
        seal = [json.loads(writer.stdout.readline())["seal"] for _ in range(20)][-1]
        bridge("backup copy.db")
    finally:
        writer.terminate()
        finish(writer)
    assert [path.name for path in Path().glob("copy*")] == ["copy.db"]
    assert bridge.json(f"--log copy.db audit --seal {seal}")["ok"]


# No room, no right, no reader


def room_for(size):
    """No file may grow past this, as if the disk were full."""
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@posix
def test_a_full_disk_keeps_exactly_what_was_printed(bridge):
    status, out, err = finish(start("run", "--json", long_script(), preexec_fn=room_for(100_000)))
    assert (status, "disk" in err, "full" in err) == (1, True, True)
    assert seals(bridge)[4:] == [json.loads(line)["seal"] for line in out.splitlines()[:-1]]
    assert bridge.json("audit")["ok"]


@posix
@pytest.mark.parametrize("command", ["backup copy", "export -o copy"])
def test_a_full_disk_leaves_no_half_of_a_copy(bridge, command):
    bridge.run(f"note {'x' * 9_000}\n" * 20)
    before = files()
    status, _, err = finish(start(*command.split(), preexec_fn=room_for(100_000)))
    assert (status, "copy" in err, "Hint: " in err) == (1, True, True)
    assert files() == before


@posix
@pytest.mark.parametrize("killed", [False, True], ids=["closed", "left by a killed writer"])
def test_a_log_is_read_where_no_side_file_has_room(bridge, killed):
    if killed:
        program = "import os; from fightlog.core import *\n"
        program += "log = open_log(); log.fight().apply(Note('last')); os._exit(0)"
        subprocess.run([sys.executable, "-c", program], check=True)
    status, out, err = finish(start("export", preexec_fn=room_for(0)))
    assert (status, err, len(out.splitlines())) == (0, "", 4 + killed)
    # Room for the copy, but not for the 32 kB of the -shm file.
    assert finish(start("backup", "copy.db", preexec_fn=room_for(30_000)))[::2] == (0, "")
    assert "full" in finish(start("note", "more", preexec_fn=room_for(0)))[2]
    assert bridge("--log copy.db export") == bridge("export") == out


def test_commits_are_synced_whatever_sqlites_default(monkeypatch, table):
    connect, made = sqlite3.connect, []

    def lax(*arguments, **options):
        made.append(connect(*arguments, **options))
        made[-1].execute("PRAGMA synchronous = OFF")
        return made[-1]

    monkeypatch.setattr(sqlite3, "connect", lax)
    with open_log(LOG) as log:
        log.new("bridge")
        assert made[-1].execute("PRAGMA synchronous").fetchone()[0] == 2


@posix
def test_a_private_logs_backup_is_private(bridge):
    LOG.chmod(0o600)
    bridge("backup copy.db")
    assert Path("copy.db").stat().st_mode & 0o777 == 0o600


# Root ignores modes. The other user may be unable to read Python itself, so all is loaded first.
AS_A_USER = """
import contextlib, io, os, sys
from fightlog.cli.__main__ import launch
from fightlog.cli.main import run
if os.geteuid() == 0:
    with contextlib.redirect_stdout(io.StringIO()):
        run(["--log", "rehearsal.db", *sys.argv[3:]])
    os.setgid(65534)
    os.setuid(65534)
launch()
"""


@pytest.fixture(params=[(0o444, 0o777), (0o666, 0o555), (0o444, 0o555)], ids=str)
def read_only(request, bridge):
    """A folder with a copy of the log, in which the file, the folder or both are read-only."""
    shutil.copy(LOG, "rehearsal.db")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(shutil.copy(LOG, folder), request.param[0])
        os.chmod(folder, request.param[1])
        yield Path(folder)


def as_a_user(folder, *arguments):
    command = [sys.executable, "-c", AS_A_USER, "--log", folder / LOG, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@posix
def test_a_read_only_log_can_be_read_and_gains_no_side_files(read_only):
    before = files(read_only)
    done = as_a_user(read_only, "status")
    assert (done.returncode, done.stderr) == (0, "")
    assert files(read_only) == before


FOLLOWER = """
import os, sys
from fightlog.core import open_log
with open_log("rehearsal.db") as log:
    log.fight().seal
os.setgid(65534)
os.setuid(65534)
fight = open_log(sys.argv[1]).fight()
for _ in sys.stdin:
    print(fight.seal, flush=True)
"""


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="needs root, to be two users")
def test_a_reader_who_may_not_write_follows_the_log(read_only):
    command = [sys.executable, "-c", FOLLOWER, read_only / LOG]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as reader:

        def seen():
            print(file=reader.stdin, flush=True)
            return reader.stdout.readline().strip()

        assert seen()
        for _ in range(2):
            with open_log(read_only / LOG) as log:
                assert log.fight().apply(Note("while open")).seal == seen()
                seal = log.fight().apply(Note("then closed")).seal
            assert seal == seen()
    assert list(files(read_only)) == ["fightlog.db"]


def test_a_read_without_locks_is_done_again_if_the_file_changed(bridge, monkeypatch):
    connect, writes = sqlite3.connect, ["between"]

    def overtaken(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("SELECT * FROM stored_events").fetchall()
        if writes:
            assert finish(start("note", writes.pop()))[0] == 0
        return db

    with open_log(LOG) as log:
        monkeypatch.setattr(os, "access", lambda *_: False)
        fight = log.fight()
        monkeypatch.setattr(sqlite3, "connect", overtaken)
        assert Note("between") in list(fight.events())


@posix
@pytest.mark.parametrize("command", ["note", "new"])
def test_a_read_only_log_refuses_a_write(read_only, command):
    before = files(read_only)
    done = as_a_user(read_only, command, "more")
    assert (done.returncode, "is read-only" in done.stderr) == (1, True)
    assert files(read_only) == before


@posix
@pytest.mark.parametrize("command", ["log", "export", "--help"])
def test_a_closed_pipe_ends_a_reading_quietly(bridge, command):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        assert finish(start(command, stdout=pipe)) == (1, None, "")
    assert list(files()) == ["fightlog.db"]


@posix
def test_a_closed_pipe_stops_a_script_and_says_so(bridge):
    writer = start("run", "--json", long_script())
    seal = json.loads(writer.stdout.readline())["seal"]
    writer.stdout.close()
    with writer:
        assert "What was recorded stands" in writer.stderr.read()
    assert writer.returncode == 1
    assert sorted(files()) == ["fightlog.db", "long.fight"]
    assert bridge.json(f"audit --seal {seal}")["ok"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_output_that_cannot_be_written_says_that_the_action_stands(bridge):
    with open("/dev/full", "w") as full:
        status, _, err = finish(start("note", "unseen", stdout=full))
    assert (status, "What was recorded stands" in err) == (1, True)
    assert "unseen" in bridge("log")


@pytest.mark.parametrize("command", ["audit", "import", "export -o", "add --roster", "run"])
def test_naming_the_open_log_as_a_file_loses_no_other_writers_commits(bridge, command):
    with open_log(LOG) as log:
        fight = log.fight()
        fight.apply(Note("first"))
        bridge.call(f"{command} {LOG}")
        assert finish(start("note", "second"))[0] == 0
        fight.apply(Note("third"))
    notes = [line["text"] for line in bridge.json("log")["lines"][-3:]]
    assert notes == ["Note: first", "Note: second", "Note: third"]


@pytest.mark.parametrize("command", ["backup", "export -o", "report -o"])
@pytest.mark.parametrize("ending", ["wal", "shm", "journal"])
def test_nothing_is_written_under_a_side_files_name(bridge, command, ending):
    assert "belongs to the log" in bridge.refused(f"{command} {LOG}-{ending}")


@posix
@pytest.mark.parametrize("meddle", [lambda: LOG.rename("moved.db"), LOG.unlink])
def test_a_log_that_is_taken_away_while_open_takes_no_more_actions(bridge, meddle):
    with open_log(LOG) as log:
        fight = log.fight()
        meddle()
        with pytest.raises(StoreError, match="moved, deleted or replaced"):
            fight.apply(Note("lost"))


@posix
def test_a_log_that_is_moved_while_open_keeps_what_was_recorded(bridge):
    with open_log(LOG) as log:
        log.fight().apply(Note("kept"))
        LOG.rename("moved.db")
    assert "kept" in bridge("--log moved.db log")


def test_a_finished_command_leaves_one_whole_file_beside_an_idle_reader(bridge):
    with open_log(LOG) as log:
        log.fight()
        assert finish(start("note", "folded"))[0] == 0
        assert Path(f"{LOG}-wal").stat().st_size == 0


@posix
def test_a_log_can_be_written_after_ctrl_c_at_any_moment(bridge):
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with open_log(LOG) as log:
            fight = log.fight()
            for n in range(1, 60):
                with suppress(KeyboardInterrupt):
                    signal.setitimer(signal.ITIMER_REAL, n / 20_000)
                    for _ in range(100):
                        fight.apply(Note("x"))
                signal.setitimer(signal.ITIMER_REAL, 0)
                fight.apply(Note("after"))
    finally:
        signal.signal(signal.SIGALRM, before)
    assert bridge("log").count("Note: after") == 59
    assert bridge.json("audit")["ok"]


def test_an_edited_name_does_not_hide_a_fight_from_the_audit(bridge):
    bridge("new Other")
    sql("UPDATE stored_events SET state = 'bridge' WHERE originator_id = 'name/other'")
    sql("UPDATE stored_events SET state = 'x' WHERE originator_id = 'fight/other'")
    assert bridge.call("audit --all").status == 1
