"""What only a server can do wrong: refuse, restart, or fall silent in mid-write."""

# ruff: noqa: F811

import select
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event, Thread
from urllib.parse import quote

import pytest

from fightlog.core import Add, Next, Note, Start, StoreError, open_log
from fightlog.projections import audit, status
from support.postgres_server import PASSWORD, USER, postgres_server, postgres_url, sql  # noqa: F401
from support.table import FIGHTLOG

OUR_RELATIONS = "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace"


class Relay:
    """Stands between a log and the server, and cuts the line at the next write if told to."""

    def __init__(self, port):
        self._server_port = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._cut = None
        self.down = False
        Thread(target=self._accept, daemon=True).start()

    def cut(self, delivered, then=lambda: None):
        self._cut = delivered, then

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                Thread(target=self._carry, args=self._listener.accept()[:1], daemon=True).start()

    def _carry(self, client):
        address = ("127.0.0.1", self._server_port)
        with suppress(OSError), client, socket.create_connection(address) as server:
            while not self.down:
                source = select.select([client, server], [], [])[0][0]
                if not (data := source.recv(1 << 16)):
                    return
                if source is client and self._cut and b'"commit"' in data:
                    (delivered, then), self._cut = self._cut, None
                    if delivered:
                        server.sendall(data)
                        server.recv(1 << 16)
                    then()
                    return
                (server if source is client else client).sendall(data)


@pytest.fixture
def relay(postgres_server):
    relay = Relay(postgres_server.port)
    yield relay
    relay.close()


@pytest.fixture
def direct(postgres_url):
    with open_log(postgres_url) as log:
        fight = log.new("bridge")
        fight.apply_all([Add("Mira", hp=9), Add("Orc", hp=9), Start(order=("Mira", "Orc"))])
        yield fight


@pytest.fixture
def relayed(direct, relay, postgres_server, postgres_url):
    """A second log on the same database, by way of the relay."""
    url = postgres_url.replace(f":{postgres_server.port}/", f":{relay.port}/")
    with open_log(f"{url}?sslmode=disable&connect_timeout=1") as log:
        yield log


@pytest.mark.parametrize("delivered", [True, False], ids=["answer lost", "request lost"])
def test_a_write_that_is_cut_off_counts_once(direct, relay, relayed, delivered):
    relay.cut(delivered)
    assert relayed.fight().apply(Next()).seal == direct.seal
    assert (status(direct).round, status(direct).turn) == (1, "Orc")


@pytest.mark.parametrize("delivered", [True, False], ids=["answer lost", "request lost"])
def test_two_writers_of_the_same_bytes_each_count_once(direct, relay, relayed, delivered):
    relay.cut(delivered, then=lambda: direct.apply(Next()))
    assert relayed.fight().apply(Next()).action == (5 if delivered else 6)
    assert (status(direct).round, status(direct).turn) == (2, "Mira")


def test_a_new_fight_whose_answer_is_lost_is_made_once(relay, relayed):
    relay.cut(delivered=True)
    relayed.new("Crypt")
    assert relayed.fights() == ["bridge", "Crypt"]


def test_a_write_that_cannot_be_checked_says_so_and_the_log_recovers(relay, relayed):
    fight = relayed.fight()
    relay.cut(delivered=True, then=lambda: setattr(relay, "down", True))
    with pytest.raises(StoreError, match="may or may not have been recorded"):
        fight.apply(Next())
    relay.down = False
    assert fight.apply(Note("back")).action == 6


def test_a_server_that_goes_away_is_said_to_be_out_of_reach(relay, relayed):
    relayed.fights()
    relay.down = True
    relay.close()
    with pytest.raises(StoreError, match="cannot be reached"):
        [relayed.fights() for _ in range(3)]


@pytest.mark.parametrize("mode", ["immediate", "fast"])
def test_a_restart_in_mid_write_loses_and_doubles_nothing(
    postgres_server, postgres_url, direct, mode
):
    settings = "connect_timeout=30&options=-csynchronous_commit%3Doff"
    writing, restarted = Event(), Event()

    def write(_):
        with open_log(f"{postgres_url}?{settings}") as log:
            fight, numbers = log.fight(), []
            while not restarted.is_set():
                numbers.append(fight.apply(Next()).action)
                if len(numbers) > 10:
                    writing.set()
            return [*numbers, fight.apply(Next()).action]

    with ThreadPoolExecutor(3) as pool:
        parts = pool.map(write, range(3))
        try:
            assert writing.wait(60)
            postgres_server.stop(mode)
            postgres_server.start()
        finally:
            restarted.set()
        told = sorted(number for part in parts for number in part)
    stored = sum(isinstance(event, Next) for event in direct.events())
    assert told == list(range(5, 5 + stored))
    assert audit(direct).ok


def test_a_shutdown_during_the_first_connection_is_waited_out(postgres_url, direct, monkeypatch):
    import psycopg

    connect = psycopg.connect

    def cut_once(*arguments, **options):
        monkeypatch.undo()
        connection = connect(*arguments, **options)
        sql(postgres_url, f"SELECT pg_terminate_backend({connection.info.backend_pid}, 5000)")
        return connection

    monkeypatch.setattr(psycopg, "connect", cut_once)
    with open_log(postgres_url) as log:
        assert log.fights() == ["bridge"]


def test_a_write_waits_for_no_other_writer(postgres_url, direct):
    import psycopg

    with psycopg.connect(postgres_url) as other:
        other.execute("LOCK TABLE fightlog_events IN ROW EXCLUSIVE MODE")
        with open_log(postgres_url) as log:
            assert log.new("crypt").apply(Note("no table lock")).action == 2


@pytest.mark.parametrize("command", ["status", "fights", "note x", "use x", "backup copy.db"])
def test_only_new_and_import_make_the_table(table, postgres_url, command):
    assert "There is no log in the database" in table.call(f"--log {postgres_url} {command}").err
    assert sql(postgres_url, OUR_RELATIONS) == []


def test_another_programs_events_are_left_alone(table, postgres_url):
    sql(postgres_url, "CREATE TABLE stored_events AS SELECT 'theirs' AS state")
    table(f"--log {postgres_url} new bridge")
    assert sql(postgres_url, "SELECT * FROM stored_events") == [("theirs",)]
    made = {row[0] for row in sql(postgres_url, OUR_RELATIONS)} - {"stored_events"}
    assert made == {"fightlog_events", "fightlog_events_pkey"}


def test_another_programs_table_of_our_name_is_refused(table, postgres_url):
    sql(postgres_url, "CREATE TABLE fightlog_events (id int)")
    assert "another program's" in table.call(f"--log {postgres_url} new bridge").err


@pytest.mark.parametrize("schema", ["Games", "my-games", "100%s{}"])
def test_the_search_path_chooses_the_schema(table, postgres_url, schema):
    sql(postgres_url, f'CREATE SCHEMA "{schema}"')
    url = f"{postgres_url}?options=-csearch_path%3D%22{quote(schema)}%22"
    table(["--log", url, "new", "bridge"])
    assert "bridge" in table(["--log", url, "fights"])
    assert sql(postgres_url, f'SELECT count(*) FROM "{schema}".fightlog_events') == [(2,)]


def test_one_connection_is_enough_for_one_writer(table, postgres_url, direct):
    sql(postgres_url, f"CREATE USER frugal PASSWORD '{PASSWORD}' CONNECTION LIMIT 1")
    sql(postgres_url, "GRANT USAGE ON SCHEMA public TO frugal")
    sql(postgres_url, "GRANT SELECT, INSERT ON fightlog_events TO frugal")
    assert "Orc" in table(f"--log {postgres_url.replace(USER, 'frugal')} next")


def test_a_server_that_is_slow_to_connect_to_is_waited_for(postgres_url, direct):
    with open_log(f"{postgres_url}?connect_timeout=3&options=-cpost_auth_delay%3D1") as log:
        assert log.fights() == ["bridge"]


def test_a_line_ending_after_the_url_does_no_harm(postgres_url, direct):
    with open_log(f"{postgres_url}\r\n") as log:
        assert log.fights() == ["bridge"]


def test_a_table_that_is_dropped_under_an_open_log_is_said_to_be_lost(postgres_url, direct):
    sql(postgres_url, "DROP TABLE fightlog_events")
    with pytest.raises(StoreError, match="has lost its log"):
        direct.apply(Next())


def test_a_user_who_may_only_read_is_told_so(table, postgres_url, direct):
    sql(postgres_url, f"CREATE USER reader PASSWORD '{PASSWORD}'")
    sql(postgres_url, "GRANT USAGE ON SCHEMA public TO reader")
    sql(postgres_url, "GRANT SELECT ON fightlog_events TO reader")
    url = postgres_url.replace(USER, "reader")
    assert "Mira" in table(f"--log {url} status")
    assert "does not allow this user" in table.call(f"--log {url} next").err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (PASSWORD, f"{PASSWORD}x", "refused the user name or the password"),
        (USER, "nobody", "refused the user name or the password"),
        ("/postgres", "/nowhere", "does not exist"),
        ("/postgres", "/postgres?sslmode=sometimes", "sslmode"),
        ("/postgres", "/postgres?colour=red", 'unknown parameter "colour"'),
        ("/postgres", f"/postgres?password=a&{PASSWORD}=b", "unknown parameter"),
        ("/postgres", "/postgres?connect_timeout=soon", "whole number"),
        ("/postgres", "/postgres?options=-csearch_path%3Dgamse", "has no schema gamse"),
        (PASSWORD, f"{PASSWORD}%zz", "cannot be read"),
        (PASSWORD, f"a@{PASSWORD}", "write @ as %40"),
        (PASSWORD, f"1/{PASSWORD}", "write @ as %40"),
    ],
)
def test_a_wrong_url_gets_its_cause_without_the_password(table, postgres_server, old, new, message):
    done = table.call(["--log", postgres_server.url().replace(old, new), "--json", "new", "x"])
    assert done.status == 1
    assert message in done.err
    assert PASSWORD not in done.out + done.err


@pytest.mark.parametrize(("listens", "message"), [(False, "cannot be reached"), (True, "answer")])
def test_a_port_with_no_server_behind_it_is_named(table, postgres_server, listens, message):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listens:
            held.listen()
        place = f"127.0.0.1:{held.getsockname()[1]}"
        done = table.call(["--log", f"postgresql://me@{place}/x?connect_timeout=2", "status"])
    assert place in done.err
    assert message in done.err


@pytest.mark.parametrize(
    "line",
    [
        "URL", "status --log=URL", "import URL", "audit URL", "run URL", "backup URL",
        "export -o URL", "--fight URL status", "--log=xURL status", "--lg=URL status",
        f"--log 'host=db password={PASSWORD}' new x", f"--log postgresql:/me:{PASSWORD}@db new x",
    ],
)  # fmt: skip
def test_a_url_in_the_wrong_place_is_not_quoted(table, line):
    table("new bridge")
    done = table.call(line.replace("URL", f"postgresql://me:{PASSWORD}@127.0.0.1/games"))
    assert done.status
    assert PASSWORD not in done.out + done.err


def test_the_command_line_plays_from_the_environment(table, postgres_url, monkeypatch):
    monkeypatch.setenv("FIGHTLOG_LOG", postgres_url)
    table.run("new bridge\nadd Orc --hp 9")
    done = subprocess.run([*FIGHTLOG, "damage", "Orc", "4"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert table.creature("Orc")["hp"] == 5


def test_libpqs_variables_say_where_the_log_is(table, postgres_server, postgres_url, monkeypatch):
    parts = {"HOST": "127.0.0.1", "PORT": postgres_server.port, "DATABASE": "games"}
    for name, value in {**parts, "USER": USER, "PASSWORD": PASSWORD}.items():
        monkeypatch.setenv(f"PG{name}", str(value))
    place = f"database games on 127.0.0.1:{postgres_server.port}"
    assert place in table.refused("--log postgresql:// status")
    table("--log postgresql:// new bridge")
    assert "bridge" in table(f"--log {postgres_url} fights")


@pytest.mark.parametrize(("query", "seconds"), [("", "17"), ("?connect_timeout=3", "3")])
def test_pgconnect_timeout_yields_only_to_the_url(postgres_url, monkeypatch, query, seconds):
    import psycopg

    monkeypatch.setenv("PGCONNECT_TIMEOUT", "17")
    connect, used = psycopg.connect, []

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        used.extend(o.val for o in connection.pgconn.info if o.keyword == b"connect_timeout")
        return connection

    monkeypatch.setattr(psycopg, "connect", watched)
    with open_log(postgres_url + query) as log:
        log.fights()
    assert set(used) == {seconds.encode()}


def test_without_the_extra_it_says_how_to_install_it():
    program = "import sys; sys.modules['psycopg'] = None\n"
    program += "from fightlog.cli.__main__ import launch; launch()"
    arguments = ["--log", "postgresql://127.0.0.1/games", "status"]
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    assert done.returncode == 1
    assert b'pip install ".[postgres]"' in done.stderr


RELEASE_1_TABLE = """
CREATE TABLE fightlog_events (
    originator_id text COLLATE "C" NOT NULL, originator_version bigint NOT NULL,
    topic text NOT NULL, state bytea NOT NULL, write_id uuid NOT NULL,
    PRIMARY KEY (originator_id, originator_version)
)
"""


def test_release_1s_table_takes_writes_from_one_who_may_only_select_and_insert(table, postgres_url):
    sql(postgres_url, RELEASE_1_TABLE)
    sql(postgres_url, f"CREATE USER scribe PASSWORD '{PASSWORD}'")
    sql(postgres_url, "GRANT USAGE ON SCHEMA public TO scribe")
    sql(postgres_url, "GRANT SELECT, INSERT ON fightlog_events TO scribe")
    with open_log(postgres_url.replace(USER, "scribe")) as log:
        log.new("bridge").apply_all([Note("one"), Note("two")])
        assert audit(log).ok
    assert sql(postgres_url, "SELECT count(DISTINCT write_id) FROM fightlog_events") == [(3,)]


def test_a_program_that_never_closes_its_log_ends_quietly(postgres_url):
    program = f"from fightlog.core import open_log; f = open_log({postgres_url!r}).new('bridge')"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
