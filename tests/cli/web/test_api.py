import os
import re
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import httpx
import pytest

from fightlog.cli.web import serving
from fightlog.core import Note, open_log
from support.postgres_server import postgres_server, postgres_url  # noqa: F401
from support.served import CRYPT, served, server_process


def test_a_reply_is_the_commands_json_for_that_viewer(table, api):
    assert api("referee", "attack Mira Orc --d20 15 --d8 4")["text"].endswith("Orc 166/173.")
    assert api.call("referee", "status").json() == table.json("status")
    assert api.call("players", "status").json() == table.json("status --players")
    assert api("Osk", "explain last") == table.json("explain last --players")


def test_the_commit_names_whoever_sent_it(table, api):
    api("Mira", "attack Orc")
    api("referee", "next")
    assert [line["by"] for line in table.json("log")["lines"][-2:]] == ["Mira", "referee"]


def test_each_fault_has_its_status_and_a_hint(api):
    responses = {
        401: api.send("guess", "status"),
        403: api.send("Mira", "undo"),
        404: api.call("referee", "/api/fights/nowhere/status"),
        405: api.call("referee", "commands"),
        409: api.send("referee", "next", seal="0" * 64),
        422: api.send("Osk", "attack Osk Orc"),
    }
    for status, response in responses.items():
        assert (response.status_code, [*response.json()]) == (status, ["error", "hint"])


def test_a_body_that_makes_no_sense_is_refused(api):
    bodies = [b"", b"[", b"\xff", b'{"line": 3}', b'{"line": ""}', b'{"line": "\\ud800"}',
              b'{"line": "next", "sael": "x"}', b'{"line": "next", "seal": "x"}',
              b"[" * 9000]  # fmt: skip
    for who in ("referee", "Mira"):
        for body in bodies:
            assert api.call(who, "commands", "POST", content=body).status_code == 422, body


@pytest.mark.parametrize("who", ["referee", "Mira"])
def test_taps_on_next_at_once_end_one_turn(table, api, who):
    seal = table.json("status")["seal"]
    with ThreadPoolExecutor(6) as pool:
        codes = pool.map(lambda _: api.send(who, "next", seal=seal).status_code, range(6))
    assert sorted(codes) == [200, *[409] * 5]
    assert table.json("status")["turn"] == "Osk"


@pytest.mark.parametrize("who", ["referee", "Mira"])
def test_a_command_sent_again_with_its_key_gets_the_first_reply(table, api, who):
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: api(who, "next", key="tap"), range(4))
    assert others == [first] * 3
    assert table.json("status")["turn"] == "Osk"


def test_someone_elses_key_ends_no_turn(table, api):
    api("Mira", "next", key="tap")
    api("referee", "next")
    assert api.send("Osk", "next", key="tap").status_code == 422
    assert table.json("status")["turn"] == "Orc"


def test_a_stream_follows_the_shell_and_always_adds_up_to_the_log(table, api):
    views = {"referee": "log", "players": "log --players", "Mira": "log --players"}
    streams, told = {who: api.events(who) for who in views}, dict.fromkeys(views, ())
    for line in [
        "note 'Zlurker stirs'", "attack Mira Orc --d20 15", "amend last --cover three-quarters",
        "undo --steps 2", "redo", "add Imp --hp 3", "set Zlurker --no-secret", "undo",
        "set Orc --secret", "set Orc --no-secret", "set Orc --pc", "drop 7",
        "note 'A Wight is near'", "add Wight --hp 5 --secret", "undo",
    ]:  # fmt: skip
        seal = table.json(line)["seal"]
        for who, log in views.items():
            for event in streams[who]:
                told[who] = [*told[who][: event["keep"]], *(one["text"] for one in event["lines"])]
                if event["seal"] == seal:
                    break
            assert told[who] == [one["text"] for one in table.json(log)["lines"]], (who, line)


def test_a_turn_only_passes_if_there_is_nothing_to_tell_of_it(table):
    table.run("""
        new crypt
        add Grok --pc --hp 40 --class barbarian:3
        add Orc --hp 90
        effect Grok burning --each-turn 1
        start --order Grok,Orc
        act Grok rage
        attack Grok Orc
        next
        next
    """)
    with served() as api:
        lines = next(api.events("referee"))["lines"]
    assert [line.get("passing", False) for line in lines[-2:]] == [True, False]


def test_from_an_empty_folder_the_pages_follow_each_new_fight(table):
    with served() as api:
        events = api.events("players", "/api/events")
        assert next(events)["fight"] is None
        assert os.listdir() == []
        api("referee", "new 'a/b c'")
        assert next(events)["fight"] == "a/b c"
        assert api.call("players", "/api/fights/a%2Fb%20c/status").status_code == 200
        table("new second")
        assert next(events)["fight"] == "second"


def test_a_bot_gets_the_token_of_a_character_who_joins_later(api):
    api("referee", "add Wren --pc --hp 9")
    token = api.call("referee", "/api/tokens").json()["characters"]["Wren"]
    assert api(token, "sheet Wren")["hp"] == 9


def test_the_referee_is_given_help_and_can_still_take_the_help_action(api):
    listing = api("referee", "help")["text"]
    assert ("amend" in listing, "backup" in listing) == (True, False)
    assert api("referee", "help attack") == api("referee", "attack --help")
    assert "--cover" in api("referee", "help attack")["text"]
    assert api("referee", "help Osk")["action"] == 7


def test_an_upload_is_a_roster_and_its_faults_name_no_path(table, api):
    def upload(content):
        query = {"name": "../party.csv", "pc": ""}
        return api.call("referee", "roster", "POST", params=query, content=content)

    assert "/" not in upload(b"name,hp\nAnn,many\n").json()["error"]
    assert upload("name,hp\r\nAnn,7\r\n".encode("utf-16")).status_code == 200
    assert table.creature("Ann")["pc"]


def test_under_lan_the_links_name_this_machine_and_come_with_a_code(table, monkeypatch):
    asked, create = [], socket.create_server

    def on_loopback(address):
        asked.append(address[0])
        return create(("127.0.0.1", 0))

    cards = [SimpleNamespace(ips=[SimpleNamespace(ip=ip)]) for ip in ("172.17.0.1", "192.168.1.5")]
    monkeypatch.setattr(serving.ifaddr, "get_adapters", lambda: cards)
    monkeypatch.setattr(socket, "create_server", on_loopback)
    monkeypatch.setattr(serving.Server, "run", lambda *_: None)
    alone, shared = table("serve"), table("serve --lan")
    assert asked == ["127.0.0.1", ""]
    assert re.search(r"Players: +http://192.168.1.5:\d+/watch#[\w-]{32}\n", shared)
    assert ("█" in shared, "plain HTTP" in shared, "█" in alone) == (True, True, False)


def test_play_goes_on_during_a_simulation_which_can_be_stopped(table):
    table.run(CRYPT)
    with server_process() as (_, api), ThreadPoolExecutor(1) as pool:
        simulation = pool.submit(api.send, "referee", "simulate --runs 100000")
        while not (simulation.done() or api.call("referee", "/api/simulation").json()["played"]):
            time.sleep(0.1)
        api("Mira", "next")
        api.call("referee", "/api/simulation/stop", "POST")
        assert "stopped" in simulation.result().json()["error"]


def test_the_server_and_the_shell_race_and_every_note_is_kept_once(table, api):
    def from_the_shell():
        with open_log("fightlog.db") as log:
            for n in range(25):
                log.fight().apply(Note(f"shell {n}"))

    with ThreadPoolExecutor(4) as pool:
        shell = pool.submit(from_the_shell)
        list(pool.map(lambda n: api("referee", f"note web {n // 2}", key=f"k{n // 2}"), range(50)))
        shell.result()
    notes = [line["text"] for line in api("players", "log")["lines"] if "Note" in line["text"]]
    assert len(notes) == len(set(notes)) == 50
    assert table.json("audit")["ok"]


def test_a_log_in_postgresql_is_served(table, postgres_url, monkeypatch):  # noqa: F811
    monkeypatch.setenv("FIGHTLOG_LOG", postgres_url)
    table.run(CRYPT)
    with server_process() as (_, api):
        events = api.events("Osk")
        next(events)
        api("Mira", "next")
        assert next(events)["turn"] == "Osk"
        table("next")
        assert next(events)["turn"] == "Orc"


def test_a_taken_port_is_refused(table):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in table.refused(f"serve --port {taken.getsockname()[1]}")


def test_a_kill_loses_nothing_acknowledged_and_the_links_stay_good(table):
    table.run(CRYPT)
    acknowledged, under_way = [], Event()

    def write(api, writer):
        for n in range(200):
            try:
                acknowledged.append(api("referee", f"note {writer}-{n}")["text"])
            except httpx.TransportError:
                return
            if len(acknowledged) > 40:
                under_way.set()

    with server_process() as (process, api), ThreadPoolExecutor(3) as pool:
        writers = [pool.submit(write, api, name) for name in "abc"]
        assert under_way.wait(30)
        process.kill()
    assert [writer.result() for writer in writers] == [None] * 3
    with server_process() as (process, again):
        assert again.tokens == api.tokens
        assert set(acknowledged) <= {line["text"] for line in again("Mira", "log")["lines"]}
        events = again.events("Mira")
        next(events)
        process.send_signal(signal.SIGTERM)
        assert list(events) == []
        assert process.communicate(timeout=20) == (b"", b"")
    assert os.listdir() == ["fightlog.db"]
    assert table.json("audit")["ok"]
    assert not any(t.encode() in Path("fightlog.db").read_bytes() for t in api.tokens.values())
