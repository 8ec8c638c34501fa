import os
import shlex
import shutil
import subprocess
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fightlog.cli.prompt.candidates import candidates
from fightlog.cli.prompt.choices import Lookup
from fightlog.cli.prompt.completion import shell_candidates
from fightlog.core import Viewer
from fightlog.core.app.session import Session
from fightlog.core.language import catalogue
from fightlog.core.language.tokens import split
from fightlog.core.language.unfinished import spelled, unfinished
from support.table import FIGHTLOG
from support.terminal import Terminal


@pytest.fixture
def fights(table):
    table.run("""
        new old --rules adnd1e
        add Bors --hp 9 --ac 5
        new bridge
        add Mira --pc --hp 24 --weapon longsword,dagger
        add "Old Osk" --pc --hp 31
        add --monster goblin --count 2
        start --order Mira,Goblin1,Goblin2,Old
        effect Mira poisoned --label venom
    """)
    return table


def offered(line):
    typed = unfinished(line)
    return [candidate.word for candidate in shell_candidates(typed.words, typed.partial)]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("att", ["attack"]),
        ("--fi", ["--fight"]),
        ("--fight ", ["bridge", "old"]),
        ("use o", ["old"]),
        ("attack g", ["Goblin1", "Goblin2"]),
        ("attack Mira ", ["Goblin1", "Goblin2", "Old Osk"]),
        ("attack Mira gob2", ["Goblin2"]),
        ("attack --adv --d20 4 m", ["Mira"]),
        ("attack mi gob1 --with ", ["longsword", "dagger", "unarmed"]),
        ("attack mi gob1 --cover=h", ["--cover=half"]),
        ("damage gob1,g", ["gob1,Goblin2"]),
        ('damage Mira,"old o', ["Mira,Old Osk"]),
        ("damage Mira 2d6 fi", ["fire"]),
        ("add X --weapon greats", ["greatsword"]),
        ("add --monster adult-r", ["adult-red-dragon"]),
        ("add X --size g", ["gargantuan"]),
        ("effect Mira pr", ["prone"]),
        ("effect Mira x --until end:m", ["end:Mira"]),
        ("clear Mira ", ["poisoned"]),
        ("act Mira dod", ["dodge"]),
        ("check Mira ath", ["athletics"]),
        ("explain v", ["venom"]),
        ("heal Mira 3 --if venom:f", ["venom:failed"]),
        ("amend venom --roun", ["--rounds"]),
        ("new x --rules adnd1e --option he", ["hex"]),
        ("status --pl", ["--players"]),
        ("export --format j", ["jsonl"]),
        ("frobnicate ", []),
    ],
)
def test_candidates(fights, line, words):
    assert offered(line) == words


def test_only_the_fights_own_system_is_offered(fights):
    assert (offered("attack --rand"), offered("grap")) == ([], ["grapple"])
    assert offered("--fight old attack --rand") == ["--random"]
    assert offered("--fight old grap") == []


def test_the_log_and_fight_come_from_options_before_the_environment(fights, monkeypatch):
    fights("--log other.db new far")
    fights("--log other.db add Zed --hp 1")
    monkeypatch.setenv("FIGHTLOG_FIGHT", "old")
    assert offered("remove ") == ["Bors"]
    assert offered("--log=other.db --fight far remove ") == ["Zed"]
    monkeypatch.setenv("FIGHTLOG_LOG", "other.db")
    assert offered("use ") == ["far"]


def test_no_log_is_created(table, tmp_path):
    for name in catalogue.names():
        for rest in ("", "x ", "x y ", "--"):
            offered(f"{name} {rest}")
    assert not list(tmp_path.iterdir())


def test_every_monster_is_offered_in_a_form_that_add_takes(table):
    from fightlog.core.rules.systems.dnd5e.bestiary import find_monster, monsters

    assert [find_monster(word).block.name for word in offered("add --monster ")] == [*monsters()]


def test_the_prompt_offers_what_follows_an_implied_actor(fights):
    lookup = Lookup(Session())
    assert [c.word for c in candidates(lookup, ["act"], "dod", at_prompt=True)] == ["dodge"]
    weapons = candidates(lookup, ["attack", "gob1", "--with"], "", at_prompt=True)
    assert weapons[0].word == "longsword"
    lookup.session.close()


@given(st.text(min_size=1).filter(str.strip))
def test_a_spelled_word_reads_back(word):
    assert split(spelled(word)) == [word]


def test_a_damaged_log_prints_no_complaint(table, tmp_path):
    (tmp_path / "fightlog.db").write_text("not a log" * 100)
    env = {"_FIGHTLOG_COMPLETE": "bash_complete", "COMP_WORDS": "fightlog act x dod"}
    done = subprocess.run(
        FIGHTLOG, env={**os.environ, **env, "COMP_CWORD": "3"}, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("plain,dodge\n", "")


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_in_a_real_bash(fights, tmp_path):
    fights(["add", "D'Arc $(x)", "--hp", "1"])
    program = tmp_path / "fightlog"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(FIGHTLOG)} "$@"\n')
    program.chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "PS1": "$ ", "INPUTRC": os.devnull}
    with Terminal(["bash", "--norc", "--noprofile"], HISTFILE="", **env) as terminal:
        terminal.shows(typed="$ ")
        terminal.send('eval "$(_FIGHTLOG_COMPLETE=bash_source fightlog)"; echo $((6*7))\r')
        terminal.shows("42", typed="$ ")
        for typed, completed in (
            ("damage Mira,ol", r"damage Mira,Old\ Osk"),
            ('remove "ol', 'remove "Old Osk" '),
            ("remove d", r"remove D\'Arc\ \$\(x\) "),
            ("effect Mira x --until end:m", "effect Mira x --until end:Mira "),
        ):
            terminal.send(f"\x15fightlog {typed}\t")
            terminal.shows(typed=f"$ fightlog {completed}")


def test_odds_completes_the_action_that_it_is_asked_about(fights):
    assert offered("odds att") == ["attack"]
    assert offered("odds attack Mira Goblin1 --with l") == ["longsword"]


def test_a_player_is_offered_a_foe_with_its_band(duel):
    with closing(Session("fightlog.db")) as session:
        assert Lookup(session, Viewer()).names() == {
            "Mira": "24/24 HP, party",
            "Orc": "unhurt, foes",
        }
