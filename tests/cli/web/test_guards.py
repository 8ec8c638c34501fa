import os
import re
from pathlib import Path

from fightlog.cli.web import guards
from support.served import CRYPT, served

NOT_FOR_PLAYERS = [
    "attack Mira Orc --force", "attack Mira Orc --rule crit", "attack Mira Orc --cost=free",
    "attack Mira Orc --reaction", "attack Mira Orc -b 30", "attack Mira Orc -d 99",
    "attack Mira Orc —force", "attack Mira Orc --dry-run --d20 7", "attack Mira Orc --before 6",
    "attack Mira Orc --user referee", "attack Mira Orc --face Orc:d20=1",
    "attack Mira Orc --reroll",
    "attack Mira Orc --dis-for Orc", "attack Osk Orc", "attack Orc Mira", "ATTACK orc mira",
    "move Mira --to 5,5 --teleport", "move Mira --to 5,5 --forced", "next --to Orc", "pass Osk",
    "cast Mira fireball Orc --dc 30", "cast Mira fireball Orc --damage 99", "act Osk dodge",
    "cast Mira fireball Orc --dis", "cast Mira shield --on 3", "wield Orc",
    "damage Orc 5 --by Mira",
    "heal Mira 9", "set Mira --hp 99", "amend last --why x", "undo", "drop 4", "accept 4", "end",
    "new other", "use crypt", "fights", "audit --all", "simulate", "rest Mira", "note hello",
    "spawn goblin", "attack Orc --all --force", "odds attack Mira Orc --rule hit",
    "odds attack Mira Orc -b 5", "amend last --dry-run --simulate", "expect Orc hp=173",
    "Orc greataxe Mira", "status --watch",
]  # fmt: skip
ON_THE_SERVER = [
    "export -o out.jsonl", "export --output=out.jsonl", "report -o out.html", "backup out.db",
    "import party.csv", "run party.csv", "audit party.csv", "add --roster party.csv", "play",
    "serve", "--log other.db new x", "status --log other.db", "define party.csv",
    'amend 2 --as "define party.csv"', "add --roster=-", "add --roster -",
    "odds define party.csv", "define -",
]  # fmt: skip


def test_a_player_is_held_to_the_list(table, api):
    seal = table.json("status")["seal"]
    assert [line for line in NOT_FOR_PLAYERS if api.send("Mira", line).status_code != 403] == []
    assert api.send("Osk", "next").status_code == 403
    for line in ("attack Mira Orc", "next", "contest 6 no", "help", "attack Nobody Orc"):
        assert api.send("players", line).status_code == 403
    for method, paths in [("GET", "/api/links /api/tokens"), ("POST", "/api/revoke roster")]:
        assert {api.call("Mira", path, method).status_code for path in paths.split()} == {403}
    assert table.json("status")["seal"] == seal


def test_no_role_touches_a_file(api):
    Path("party.csv").write_text("name,hp\nAnn,7\n")
    before = set(os.listdir())
    for who in ("referee", "Mira", "players"):
        assert [line for line in ON_THE_SERVER if api.send(who, line).status_code != 403] == []
    assert set(os.listdir()) == before
    offered = api.call("referee", "completions", params={"line": "add --roster p"})
    assert offered.json()["candidates"] == []


def test_a_players_faces_serve_only_their_own_rolls(table, api):
    dice = [e for e in api("Mira", "shove Orc --d20 19,1")["events"] if e["type"] == "die"]
    used = {die["who"]: die["source"] for die in dice if die.get("use", "used") == "used"}
    assert used == {"Mira": "entered", "Orc": "engine"}


def test_a_player_may_use_a_metamagic(table, api):
    table("set Mira --class sorcerer:3 --has quickened-spell")
    api("Mira", "cast fire-bolt Orc --use quickened-spell")
    assert table.creature("Mira")["uses"]["sorcery-points"] == 1


def test_only_their_owner_can_read_the_links(api):
    [kept] = Path(os.environ["HOME"]).rglob("links/*")
    assert kept.stat().st_mode & 0o777 == 0o600


def test_a_bare_pass_declines_only_ones_own_reaction(table, api):
    table.run("set Osk --at 1,2\nnext --to Orc\nmove Orc --to 5,1")
    api("Osk", "pass")
    assert table.json("status")["waiting"] == ["Mira"]


def test_nothing_hidden_reaches_a_player(table, api):
    table.run("note 'Zlurker creeps up'\ndamage Zlurker 1\nattack Mira Orc --d20 15 --d8 4")
    lines = [
        "status", "log --all", "replay", "explain 5", "explain 8", "explain last", "audit",
        "odds 9",
        "export", "export --format csv", "attack Z", "attack Zlurk", "attack Zl Orc", "sheet Z",
        "sheet Orc", "log --who Z", "move --to 7,7", "contest 8 what", "odds attack Mira Z",
        "odds attack Mira Orc", "attack Orc --face Z:d20=1", "act Mira help --target Z",
    ]  # fmt: skip
    told = [api.send("Mira", line).text for line in lines]
    told += [str(next(api.events("Mira", path))) for path in ("events", "/api/events")]
    for number in range(1, 10):
        told += [api.call("Mira", f"{path}?at={number}").text for path in ("moment", "action")]
    for line in ("attack Z", "attack Mira ", "log --who ", "explain ", "attack Orc --with "):
        told.append(api.call("Mira", "completions", params={"line": line}).text)
    assert any("Orc" in text for text in told[-5:])
    secret = re.compile(r"Zlurker|(?<![\w.])(173|166)\b|AC 13")
    assert [text for text in told if secret.search(text)] == []


def test_abilities_give_away_no_secret(table, api):
    table.run("""
        set Mira --class wizard:7 --has bardic-inspiration --at 4,4
        set Zlurker --hp 173/173 --class wizard:5 --spells shield,counterspell,hellish-rebuke
        set Orc --class wizard:5 --spells shield,counterspell
    """)
    lines = [
        "odds cast Mira fireball --center 9,9", "odds cast Mira fire-bolt Orc", "sheet Mira",
        "magic-missile Z", "fireball Zlurkers", "Z shield", "cast fireball --center 9,9",
        "explain last", "odds last", "undo", "log", "shield", "counterspell", "audit",
    ]  # fmt: skip
    told = {line: api.send("Mira", line).text for line in lines}
    told["page"] = str(next(api.events("Mira", "/api/events")))
    told["buttons"] = str(next(api.events("Mira", "/api/events", "controls")))
    for line in ("", "Z", "fireball ", "cast fire-bolt ", "cast Orc ", "sheet ", "act Orc "):
        told[f"{line}?"] = api.call("Mira", "completions", params={"line": line}).text
    assert table.creature("Zlurker")["hp"] < 173
    secret = re.compile(r"Zlurker\b|(?<![\w.])173\b|Orc could")
    assert [line for line, text in told.items() if secret.search(text)] == []
    assert "counterspell" not in told["cast Orc ?"]
    assert "Orc could" in str(next(api.events("referee", "/api/events", "controls")))


def test_the_players_map_has_only_the_zones_that_they_saw_placed(table, api):
    table.run("""
        set Orc --class wizard:3
        set Zlurker --class wizard:3
        cast Orc web --center 9,0 --force
        cast Zlurker grease --center 9,9 --force
        set Zlurker --secret
    """)
    boards = (next(api.events(who, "/api/events"))["board"] for who in ("referee", "Mira"))
    assert [[zone["name"] for zone in b["zones"]] for b in boards] == [["web", "grease"], ["web"]]


def test_a_secret_character_is_on_its_own_page_alone(table, api):
    table("set Osk --secret")
    boards = (next(api.events(who, "/api/events"))["board"] for who in ("Mira", "Osk", "players"))
    assert ["Osk" in str(board) for board in boards] == [False, True, False]


def test_a_player_responds_only_within_the_turn(table, api):
    table.run("set Osk --class wizard:1 --at 1,2\nnext --to Orc\nattack Orc Osk --d20 13 --d12 5")
    [offer] = next(api.events("Osk", "/api/events", "controls"))["responses"]
    assert next(api.events("Mira", "/api/events", "controls"))["responses"] == []
    table("next")
    assert api.send("Osk", offer["command"]).status_code == 403
    table("undo")
    api("Osk", offer["command"])
    assert table.creature("Osk")["hp"] == 14


def test_a_die_that_is_not_the_players_is_left_to_the_referee(table, api):
    table("amend 1 --option table-dice")
    assert "--d20" in api.send("Mira", "shove Orc").json()["hint"]
    assert "referee" in api.send("Mira", "shove Orc --d20 9,9").json()["hint"]


def test_a_guess_at_a_secret_name_is_refused_like_any_other(api):
    for line in (
        "attack {}",
        "attack {} Orc",
        "pass {}",
        "sheet {}",
        "odds attack Mira {}",
        "cast fire-bolt {}",
        "{} shield",
    ):
        right, wrong = (api.send("Mira", line.format(name)) for name in ("Zlurker", "Zlorker"))
        assert right.status_code == wrong.status_code
        assert right.text.replace("Zlurker", "Zlorker") == wrong.text


def test_a_link_only_watches_where_its_name_is_no_player_character(table, api):
    table.run("new other\nadd Mira --hp 173 --secret\nstart")
    api.fight = "other"
    assert api.call("Mira", "status").json()["combatants"] == []
    assert api.send("Mira", "next").status_code == 403


def test_a_fight_in_preparation_is_not_there_for_the_players(table, api):
    table.run("new tomorrow\nadd Dragon --hp 200\nuse crypt")
    api.fight = "tomorrow"
    assert [api.call(who, "status").status_code for who in ("referee", "Mira")] == [200, 404]


def test_a_revoked_link_is_shut_out_for_good(table):
    table.run(CRYPT)
    with served() as api:
        events = api.events("Mira")
        next(events)
        api.call("referee", "/api/revoke", "POST", json={"character": "Mira"})
        assert list(events) == []
    with served() as again:
        assert again.call(api.tokens["Mira"], "status").status_code == 401
        assert again.call(api.tokens["Osk"], "status").status_code == 200
        assert again.call("Mira", "status").status_code == 200


def test_host_and_origin_are_checked(table):
    def answers(api, **headers):
        return api.call("referee", "status", headers=headers).status_code == 200

    table.run(CRYPT)
    for lan in (False, True):
        with served(lan=lan) as api:
            assert answers(api, Host="localhost:1") and answers(api, Origin=api.url)  # noqa: PT018
            assert answers(api, Host="192.168.1.5:8020") is lan
            for host in ("evil.test", "127.0.0.1.evil.test", "evil.test@127.0.0.1", "[", ""):
                assert not answers(api, Host=host)
            for origin in ("http://evil.test", "null", "http://127.0.0.1:1"):
                assert not answers(api, Origin=origin)


def test_pages_have_a_strict_policy_and_no_token(api):
    page = api.http.get("/referee")
    assert page.headers["content-security-policy"].startswith(
        "default-src 'none'; script-src 'self';"
    )
    assert "unsafe" not in page.headers["content-security-policy"]
    assert api.tokens["referee"] not in page.text
    assert api.http.get("/web/../routes.py").status_code == 404


def test_a_body_past_the_limit_is_refused_however_it_comes(api):
    big = b" " * (guards.BODY_BYTES + 1)
    for content in (big, iter([big])):
        assert api.call("referee", "commands", "POST", content=content).status_code == 413


def test_one_link_cannot_take_all_the_streams_or_requests(api, monkeypatch):
    monkeypatch.setattr(guards, "STREAMS_A_LINK", 2)
    held = [api.events("Mira") for _ in range(2)]
    assert api.call("Mira", "events").status_code == 429
    assert all(next(events) for events in [*held, api.events("Osk")])
    monkeypatch.setattr(guards, "PLAYER_REQUESTS", (3, 0))
    assert [api.call("players", "status").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert api.call("referee", "status").status_code == 200
