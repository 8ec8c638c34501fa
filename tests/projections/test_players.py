"""Each test plants a secret that the referee can read, and looks for it in the players' views."""

import re
from itertools import product
from pathlib import Path

import pytest

from fightlog.core import open_log
from fightlog.projections import report

CAST = """
    new crypt --seed 918273
    add Mira --pc --hp 24 --ac 16 --str 16 --weapon longsword --at 0,0
    add Orc --hp 4321 --ac 777 --weapon greataxe --at 1,0
    add Lurker --hp 55 --ac 12 --weapon dagger --at 0,1 --secret
"""


def views(table, option):
    """What each reading command prints."""
    last = max(line["action"] for line in table.json("log --all")["lines"])
    commands = ["status", "status --map", "log", "log --all", "log --who Mira", "replay --step"]
    commands += [f"{c} {n}" for c in ("explain", "status --at") for n in range(1, last + 1)]
    commands += ["audit --full", "export --format markdown", "export --format csv"]
    for command, form in product(commands, ("", "--json")):
        done = table.call(f"{command} {option} {form}")
        yield done.out + done.err
    table(f"report -o page.html {option}")
    page = Path("page.html").read_text(encoding="utf-8")
    yield re.sub(r'<style>.*?</style>|<script type="module">.*|sha256-\S+', "", page, flags=re.S)


def places(secret, views):
    """Where it stands, leaving out seals, in which a number could turn up by chance."""
    for view in views:
        text = re.sub("[0-9a-f]{12,}", "", view).lower()
        if (at := text.find(secret.lower())) >= 0:
            yield text[max(at - 60, 0) : at + 80]


@pytest.fixture
def hides(table):
    def check(script, *secrets):
        table.run(script)
        players = list(views(table, "--players"))
        for secret in secrets:
            assert any(places(secret, views(table, "")))
            assert not list(places(secret, players))
        return table("log --all --players")

    return check


@pytest.fixture
def crypt(table):
    table.run(CAST + "start --order Mira,Lurker,Orc")


def test_the_cast_keeps_its_secrets(crypt, hides):
    log = hides("", "Lurker", "4321", "777", "918273")
    assert "Mira joins the party: 24 HP, AC 16" in log
    assert "Orc joins the foes." in log


@pytest.mark.parametrize(
    ("damage", "band"), [(0, "unhurt"), (1, "hurt"), (2161, "bloodied"), (4321, "dead")]
)
def test_a_monster_shows_a_band(table, crypt, damage, band):
    table(f"damage Orc {damage}")
    mira, orc = table.json("status --players")["combatants"]
    assert (mira["hp"], mira["ac"]) == (24, 16)
    assert (orc["hp"], orc["max_hp"], orc["ac"], orc["band"]) == (None, None, None, band)


def test_initiative_rolls(table, hides):
    table.run(CAST)
    log = hides("init Lurker 6543\nstart\nadd Shade --hp 5 --secret", "Lurker", "Shade", "6543")
    assert re.search(r"Initiative: (Mira|Orc) \d+, (Mira|Orc) \d+\.", log)
    assert [die["who"] for die in table.json("explain 6 --players")["dice"]] == ["Mira", "Orc"]


def test_the_initiative_of_an_unseen_side(table, hides):
    script = """
        new f --rules adnd1e
        add Mira --pc --hp 9
        add Ghoul --hp 9 --side undead --secret
        start --d6 3,3,5,2
    """
    assert "Initiative for party: 3." in hides(script, "undead", "Ghoul")
    assert len(table.json("explain 4 --players")["dice"]) == 1


def test_turn_notices(table, crypt, hides):
    log = hides("next\nact Lurker dodge\nmove Lurker --to 1,1\ndamage Mira 1", "Lurker", "dodg")
    assert "Nothing changes" not in log
    status = table.json("status --players")
    assert (status["turn"], status["order"]) == (None, ["Mira", "Orc"])


def test_acting_openly_reveals_it_but_not_its_past(table, crypt, hides):
    script = "effect Lurker coiled\nclear Lurker coiled\nnext\nattack Lurker Mira --d20 2"
    assert "Lurker misses Mira" in hides(script, "coiled")
    assert table.json("status --players")["turn"] == "Lurker"


def test_no_secret_reveals_it(crypt, hides):
    assert "Lurker is revealed." in hides("set Lurker --no-secret --hp 6543/6543", "6543")


def test_a_forgotten_secret_is_kept_from_the_start(crypt, hides):
    hides("add Shade --hp 5\ndamage Shade 1\nset Shade --secret", "Shade")


@pytest.mark.parametrize("retraction", ["undo", "drop last", "amend last --as 'add Rat --hp 1'"])
def test_a_creature_that_was_taken_back(crypt, hides, retraction):
    hides(f"add Shade --hp 5\n{retraction}", "Shade")


def test_one_of_several(crypt, hides):
    log = hides("add Rat --hp 5 --count 3\nset Rat3 --secret", "Rat3", "--count 3")
    assert "Rat1 and Rat2 join the foes." in log


def test_a_longer_name_is_not_hidden_with_it(crypt, hides):
    script = "add Wolf --hp 6543 --secret\nadd 'Dire Wolf' --hp 9\ndamage Dire 1"
    assert "Dire Wolf takes 1 damage" in hides(script, "6543")


def test_a_blast_that_catches_it(crypt, hides):
    log = hides("damage Orc,Lurker 8 --save dex --dc 10 --half --adv-for Lurker", "Lurker")
    assert "Dex save" in log


def test_attack_margins(crypt, hides):
    script = "attack Mira Orc --d20 10 --cover half\nnext\nnext\nattack Orc Mira --d20 2"
    log = hides(script, "779", "777")
    assert "Mira misses Orc with longsword: 10 + 5 = 15." in log
    assert "vs AC 16" in log


def test_the_number_needed(hides):
    script = """
        new f --rules adnd1e
        add Mira --pc --hp 9 --ac 4 --class fighter --weapon long-sword
        add Troll --hp 30 --ac -7 --hd 6+6 --weapon club
        start --order Mira,Troll
        attack Mira Troll --d20 2
        next
        attack Troll Mira --d20 2
    """
    hides(script, ", needs", "AC -7", "6+6")


def test_hit_dice(table, crypt, hides):
    hides("add --monster ogre --roll-hp --hit-dice 7/7\nrest Ogre", "d10", "7/7")


def test_overkill(crypt, hides):
    assert "Orc takes 5000 damage" in hides("damage Orc 5000", "679", "left over")


def test_healing(crypt, hides):
    script = "set Orc --hp 3000\nheal Orc 2000+1d12 --by Orc\nheal Orc 6543 --temp"
    log = hides(script, "1321", "d12", "6543")
    assert "Orc gains temporary HP." in log


def test_a_characters_healing_is_open_but_not_what_it_restored(table, crypt, hides):
    assert "2000+1d12" in hides("set Orc --hp 3000\nheal Orc 2000+1d12 --by Mira", "1321")


def test_the_referees_dice_for_a_character_are_open(table, crypt):
    table("heal Mira 1d4 --d4 3")
    assert [die["face"] for die in table.json("explain last --players")["dice"]] == [3]


def test_regeneration(crypt, hides):
    hides("damage Orc 99\neffect Orc regrowing --each-turn-heal 1d12\nnext\nnext", "d12")


def test_a_resistance_that_was_not_felt(crypt, hides):
    script = """
        set Orc --ac 5 --resist slashing:nonmagical
        arm Mira longsword --magic 1
        attack Mira Orc --d20 15
    """
    hides(script, "resist")


def test_set_and_arm(crypt, hides):
    script = """
        set Orc --hp 1234 --ac 888 --why weakened
        set Orc --at 2,2
        arm Orc tusk --to-hit 3 --damage 6543
        set Orc --weapon club
    """
    log = hides(script, "1234", "888", "weakened", "6543")
    assert "Orc now looks bloodied." in log
    assert "2,2" in log
    assert "Nothing changes" not in log


def test_a_former_character(crypt, hides):
    hides("add Spy --pc --hp 6543 --ac 888\ndamage Spy 1\nset Spy --no-pc", "654", "888")


def test_amending_a_monster(crypt, hides):
    script = "attack Mira Orc --d20 10\namend 3 --ac 5 --hp 6543 --why 'it is naked'"
    log = hides(script, "777", "6543", "naked", "AC 5")
    assert "Mira misses Orc" in log
    assert "Mira hits Orc" in log


def test_an_amendment_that_shows_no_change_is_not_there(table, crypt, hides):
    hides("attack Mira Orc --d20 10\namend 3 --ac 888", "888", "Amended 3")


def test_amending_the_seed(crypt, hides):
    hides("amend 1 --option crit-ones --why 'still 918273'", "918273")


@pytest.mark.parametrize("why", ["the lurker jogged her", "its AC is 888", "it had 888 hit points"])
def test_a_reason_that_tells(crypt, hides, why):
    hides(f"attack Mira Orc --d20 10\namend last -b 2 --why '{why}'", why)


def test_the_reason_for_a_drop(crypt, hides):
    hides("effect Orc slowed --ac-bonus 3\ndrop last --why 'thick hide'", "thick hide")


def test_an_open_amendment_keeps_its_terms_and_reason(table, crypt):
    table.run("attack Mira Orc --d20 10\namend last -b 2 --why blessed\ndamage Orc 1 --before last")
    assert "Amended 6: -b 2 (blessed)" in table("explain 6 --players")
    assert "Put 7 before 6" in table("explain 7 --players")


def test_conflicts(table, crypt, hides):
    script = """
        damage Lurker,Orc 1 --label blast
        set Orc --hp 2345
        set Lurker --hp 3
        amend blast --as "damage Lurker,Orc 2"
        expect conflicts=2
    """
    hides(script, "Lurker", "4320", "4319", "2345")
    assert table.json("status --players")["conflicts"] == []


def test_an_open_conflict_keeps_its_reason(table, crypt):
    table.run("attack Mira Orc\ndamage Orc 5000 --before last")
    assert table.json("status --players")["conflicts"][0]["reason"] == "Orc is dead"


def test_effects_and_their_sources(table, crypt, hides):
    script = """
        effect Mira "Lurker's gaze" --attack-bonus 1 --ac-bonus 1 --until end:Lurker
        effect Orc warded --ac-bonus 888
        attack Mira Orc
        next
        effect Mira chilled --rounds 3
        next
        attack Orc Mira --d20 2
    """
    assert "Orc misses Mira" in hides(script, "Lurker", "888")
    mira, orc = table.json("status --players")["combatants"]
    assert [(e["name"], e["left"]) for e in mira["effects"]] == [("chilled", "3 rounds")]
    assert orc["conditions"] == ["warded"]


def test_reactions(table, crypt, hides):
    table("move Mira --to -3,-3")
    assert table.json("status --players")["waiting"] == ["Orc"]
    log = hides("pass", "Lurker")
    assert "Orc does not react." in log


def test_a_reaction_against_it(table, crypt, hides):
    log = hides("next\nmove Lurker --to -3,4\nreact Mira --d20 19", "Lurker", "may react as")
    assert "Nothing changes" not in log


@pytest.mark.parametrize("deed", ["shove Mira Lurker", "remove Orc\nmove Mira --to -3,-3"])
def test_a_deed_with_no_visible_result_leaves_no_empty_line(crypt, hides, deed):
    assert "Nothing changes" not in hides(deed, "Lurker")


@pytest.mark.parametrize("note", ["two LURKERS wait", "the spider waits", "Orc: 888 hp", "AC888"])
def test_notes(crypt, hides, note):
    script = f"add 'Giant Spider' --hp 9 --secret\nnote '{note}'\nnote 'It rains for 2 rounds.'"
    assert "It rains for 2 rounds." in hides(script, note)


@pytest.mark.parametrize(
    "script",
    [
        "note 'two wolves' --secret",
        "attack Mira Orc --why 'two wolves' --secret",
        "effect Orc slowed --by Mira --why 'two wolves' --secret",
        "note a\ndamage Mira 1 --before last --why 'two wolves' --secret",
        "attack Mira Orc\namend last -b 1 --why 'two wolves' --secret",
        "attack Mira Orc --why 'two wolves' --secret\namend last --as 'attack Mira Orc -b 1'",
        "attack Mira Orc --why 'two wolves' --secret\namend last -b 1",
        "attack Mira Orc --why 'two wolves' --secret\ncontest last no\ndrop 6",
        "attack Mira Orc\ncontest last no\naccept 6 --why 'two wolves' --secret",
        "attack Mira Orc\nundo --why 'two wolves' --secret",
    ],
)
def test_text_marked_secret(crypt, hides, script):
    hides(script, "wolves")


def test_a_note_that_was_reworded(crypt, hides):
    assert "a door" in hides("note 'a trapped door'\namend last --as \"note 'a door'\"", "trapped")


def test_a_label_is_withheld_without_its_action(crypt, hides):
    assert "Mira takes 3" in hides("damage Mira 3 --label lurker-trap", "lurker")


@pytest.mark.parametrize("command", ["explain", "status --at", "log --who"])
def test_error_hints(table, crypt, command):
    table("damage Lurker 1 --label lurking")
    assert "lurk" not in table.refused(f"{command} lurkin --players").lower().replace(
        "lurkin", "", 1
    )


@pytest.mark.parametrize("command", ["explain", "status --at"])
def test_a_hidden_action_is_refused_like_one_that_never_was(table, crypt, command):
    hidden, absent = (table.refused(f"{command} {n} --players") for n in (4, 9))
    assert hidden.replace("4", "9") == absent


def test_last_is_the_last_that_they_saw(table, crypt):
    table.run("damage Mira 1\ndamage Lurker 1")
    assert table.json("explain last --players")["action"] == 6


def test_one_that_left_can_still_be_looked_up(table, crypt):
    table("remove Orc")
    assert "Orc leaves" in table("log --who Orc --players")


def test_dice_tallies(crypt, hides):
    script = f"roll 100d12 --by Lurker --d12 {','.join(['12'] * 100)}\ndamage Lurker 1d100"
    hides(script, "Lurker", "d12", "d100", "look biased")


def test_audit_findings(table, crypt, hides):
    script = """
        set Orc --hp 2345
        damage Orc 1
        undo
        act Lurker dodge --force --why sneaking
        attack Mira Orc --rule miss --why slipped
    """
    hides(script, "2345", "2344", "Lurker", "sneaking")
    with open_log("fightlog.db") as log:
        page = report(log.fight(), players=True)
    assert "The record is whole:" in page
    assert "Ruled a miss (slipped)" in page
    assert table.json("status")["seal"] in page


def test_the_effect_on_a_secret_creature_that_another_is_part_of(crypt, hides):
    script = """
        effect Lurker hexed --by Mira --label curse
        effect Mira linked --part-of curse
        clear Lurker hexed
    """
    assert "Linked ends on Mira" in hides(script, "hexed")


def test_a_forced_attack_on_a_secret_creature(crypt, hides):
    hides("attack Mira Orc --d20 1\nattack Mira Lurker --d20 1 --force", "no attack left")
