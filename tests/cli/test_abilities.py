"""Abilities as a user meets them: offers, sheets, look-ups, `--all`, shortcuts and Tab."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from fightlog import projections
from fightlog.cli.prompt.candidates import candidates
from fightlog.cli.prompt.choices import Lookup
from fightlog.cli.prompt.shortcuts import spelled_out
from fightlog.cli.render.panel import panel_lines
from fightlog.core import Refusal, Viewer
from fightlog.core.app.session import Session
from support.table import ROOT

CAST = """
    new f --seed 3
    add Osk --pc --hp 40 --ac 12 --int 18 --class wiz:7 --spells shield,fireball,bless,counterspell
    add Bram --pc --hp 50 --ac 15 --str 16 --class paladin:6 --weapon longsword --spells bless
    add Lute --pc --hp 30 --cha 16 --class bard:3 --subclass lore --spells healing-word
    add Orc --hp 30 --ac 13 --attacks 3
    arm Orc axe --to-hit 5 --damage "1d12+3 slashing"
    add Witch --hp 60 --class wizard:5 --spells shield,fireball,counterspell --weapon dagger
    start --order Orc,Osk,Bram,Lute,Witch
"""


@pytest.fixture
def fight(table):
    table.run(CAST)
    return table


@pytest.fixture
def session(fight):
    opened = Session()
    yield opened
    opened.close()


def offered(table, line):
    return {offer["ability"]: offer["text"] for offer in table.json(line).get("offers", ())}


@pytest.mark.parametrize(
    ("before", "line", "ability", "text"),
    [
        ("", "attack Orc Osk --d20 10", "shield", "Osk could cast shield: 15 misses AC 17"),
        ("", "attack Orc Osk --d20 12", "shield", None),
        ("", "attack Orc Osk --d20 6", "shield", None),
        ("set Osk --slots 0/4", "attack Orc Osk --d20 10", "shield", None),
        ("", "attack Orc Bram --d20 12", "cutting-words", "might turn a hit into a miss"),
        ("next --to Bram", "attack Bram Orc --d20 15", "divine-smite", "2d8 more damage to Orc"),
        ("next --to Bram", "attack Bram Orc --d20 20 --d8 1,1", "divine-smite", "4d8 more"),
        ("next --to Bram\nset Orc --hp 1", "attack Bram Orc --d20 15", "divine-smite", None),
        ("set Bram --has retaliation", "attack Orc Bram --d20 15", "retaliation", "an attack on"),
        ("next --to Witch", "cast Witch fireball Bram", "counterspell", "stops Witch's fireball"),
        ("next --to Witch", "cast Witch fireball Bram --slot 4 --force", "counterspell", "might"),
        ("next --to Bram\nremove Witch", "cast Bram bless", "counterspell", None),
    ],
)
def test_a_response_is_offered_only_where_it_would_help(fight, before, line, ability, text):
    fight.run(before)
    found = offered(fight, line).get(ability)
    assert found is None if text is None else text in found


def test_an_offer_is_a_command_that_does_what_it_says(fight):
    offer = next(x for x in fight.json("attack Orc Osk --d20 10")["offers"] if x["who"] == "Osk")
    fight("attack Orc Bram --d20 2")
    printed = fight(offer["command"])
    assert printed.startswith(f"11  Osk casts shield (1st level) in response to {offer['on']}.")
    assert "Orc misses Osk" in printed
    assert "That leaves Osk at 40/40." in printed
    assert " was " not in printed


def test_a_late_response_shows_what_else_it_changes(fight):
    fight.run("attack Orc Osk --d20 10 --label first\nattack Orc Osk --d20 9")
    assert "now  Orc misses Osk with axe: 9 + 5 = 14" in fight("cast Osk shield --on first")


def test_an_offer_is_the_same_whatever_the_dice_to_come(table):
    texts = set()
    for seed in range(4):
        table.run(CAST.replace("seed 3", f"seed {seed}") + "next --to Bram")
        texts.add(offered(table, f"attack Bram Orc --d20 15 --d8 1,{seed + 1},8")["divine-smite"])
    assert texts == {"Bram could use divine-smite: 2d8 more damage to Orc"}


def test_a_foes_offers_are_kept_from_the_players(fight, session):
    fight.run("next\ncast Osk fireball Orc")
    assert [offer.who for offer in projections.offers(session.fight)] == ["Witch"]
    assert projections.offers(session.fight, viewer=Viewer()) == []


def test_an_offer_to_the_players_does_not_tell_how_near_the_miss_was(fight, session):
    fight.run("set Orc --ac 40\nnext --to Lute\nact Lute bardic-inspiration Bram\nnext --to Bram")
    fight("attack Bram Orc --d20 5")
    assert projections.offers(session.fight) == []
    assert [x.who for x in projections.offers(session.fight, viewer=Viewer("Bram"))] == ["Bram"]


def deeds(table, name):
    return {one["name"]: one for one in table.json(f"sheet {name}")["actions"]}


def test_a_sheet_has_costs_slots_and_targets_in_the_creatures_own_numbers(fight):
    fight.run("next")
    own = deeds(fight, "Osk")
    keys = ("ready", "cost", "slots", "aim", "targets")
    assert [own["fireball"][key] for key in keys] == [True, "action", [3, 4], "center", None]
    assert "DC 15 Dex save: 8d6 fire damage, or half" in own["fireball"]["text"]
    assert own["bless"]["targets_by_slot"] == {"1": 3, "2": 4, "3": 5, "4": 6}
    assert deeds(fight, "Bram")["longsword"]["text"] == "+6 to hit, 1d8+3 slashing."


@pytest.mark.parametrize(
    ("before", "why_not"),
    [
        ("", "It is Orc's turn, not Osk's."),
        ("next\nact Osk dodge", "Osk has no action left."),
        ("next\nset Osk --slots 4,3", "Osk has no slot of 3rd level or higher left."),
    ],
)
def test_a_sheet_says_why_not_as_the_refusal_would(fight, before, why_not):
    fight.run(before)
    assert deeds(fight, "Osk")["fireball"]["why_not"] == why_not
    assert why_not in fight("sheet Osk")
    assert why_not in fight.refused("cast Osk fireball Orc")


def test_a_sheet_keeps_secrets(fight):
    fight.run("set Orc --secret")
    assert "the referee's" in fight.refused("sheet Witch --players")
    assert "Orc" in fight("sheet Osk --json")
    assert "Orc" not in fight("sheet Osk --players --json")


@pytest.mark.parametrize("rules", projections.rule_systems())
def test_every_system_has_sheets(table, rules):
    table.run(f"new f --rules {rules}\nadd Mira --hp 9 --weapon dagger\nstart")
    assert deeds(table, "Mira")["dagger"]["ready"]


def test_every_definition_describes_itself_with_no_formula_left_showing():
    own = [one for monster in projections.monsters() for one in monster["abilities"]]
    for entry in (*projections.spells(), *projections.abilities(), *own):
        assert not set("{}$_") & set(entry["text"]), entry["name"]
        assert entry["text"] or entry["left"] or not entry["applied"], entry["name"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("spells fireball", "With a 4th-level slot, 9d6 fire."),
        ("spells blindness/deafness", "or else blinded or deafened, as chosen"),
        ("spells wizard 3", "counterspell"),
        ("abilities rogue", "uncanny-dodge"),
        ("abilities bardic-inspiration", "+1d6 (1d8 from bard level 5,"),
    ],
)
def test_a_look_up_needs_no_fight(table, line, said):
    assert said in table(line)


def test_only_what_does_something_and_leaves_nothing_is_applied(table):
    spells = {one["name"]: one for one in table.json("spells wizard 1")["spells"]}
    assert [spells[name]["applied"] for name in ("magic-missile", "detect-magic")] == [True, False]
    assert not any(one["applied"] and one["left"] for one in spells.values())
    assert "Did you mean fireball?" in table.refused("spells firebal1")


def test_all_makes_the_remaining_attacks_and_stops_when_the_target_drops(fight):
    fight("attack Orc Bram --d20 2")
    assert len(fight.json("attack Orc Bram --all --d20 2,2")["actions"]) == 2
    assert "no attack left" in fight.refused("attack Orc Bram --all")
    fight.run("next --to Bram\nset Orc --hp 1")
    assert fight.json("attack Bram Orc --all --d20 15")["notes"] == [
        "Bram has an attack left: Orc is dead."
    ]


def test_all_starts_a_rage_once(table):
    table.run("new f\nadd Grok --hp 9 --class barbarian:5\nadd Post --hp 99\nstart --order Grok")
    assert len(table.json("attack Grok Post --all --use rage")["actions"]) == 2
    assert table.creature("Grok")["uses"]["rage"] == 2


def test_the_next_fight_has_what_was_left(table):
    table.run("""
        new first
        add Osk --pc --hp 20 --class wizard:3 --class warlock:1 --uses luck=3
        add Ilsa --pc --hp 20 --slots 2/4,2 --casting wis --class barbarian:1
        cast Osk mage-armor
        cast Ilsa aid Osk
        act Osk luck
        act Ilsa rage
        rest Osk --short --hit-dice 1
        cast Osk invisibility
        new second
        add --from first
        expect Osk max_hp=20 slots=5,1 uses.luck=2 hit_dice=3 conditions=
        expect Ilsa slots=2,1 uses.rage=1
        rest party
        expect Osk slots=5,2 uses.luck=3
        expect Ilsa slots=4,2 uses.rage=2
        ! expect Ilsa uses.luck=0
    """)


@pytest.mark.parametrize(
    ("before", "typed", "meant"),
    [
        ("next", "fireball foes --slot 4", "cast Osk fireball foes --slot 4"),
        ("next", "cast fireb Orc", "cast Osk fireball Orc"),
        ("next", "cast bra bless", "cast bra bless"),
        ("", "Bram bless", "cast Bram bless"),
        ("", "axe Osk", "attack Orc Osk --with axe"),
        ("", "act help Witch", "act Orc help Witch"),
        ("attack Orc Osk --d20 10", "shield", "cast Osk shield --on 9"),
        ("attack Orc Osk --d20 2", "shield", "act Orc shield"),
        ("next --to Bram\nattack Bram Orc --d20 15", "smite", "act Bram divine-smite --on 11"),
        ("", "atack Osk", "atack Osk"),
    ],
)
def test_an_abilitys_name_is_enough_at_the_prompt(fight, session, before, typed, meant):
    fight.run(before)
    assert " ".join(word.strip() for word in spelled_out(typed.split(), session)) == meant


def test_a_name_that_several_could_mean_is_refused(session):
    with pytest.raises(Refusal, match="Osk or Bram could do that"):
        spelled_out(["bless"], session)


@pytest.mark.parametrize(
    ("before", "typed", "words"),
    [
        ("next", "cast", ["bless", "fireball"]),
        ("next\nset Osk --slots 4", "cast", ["bless"]),
        ("next", "fireball --slot", ["3", "4"]),
        ("next", "fireball", ["Orc", "Witch", "foes", "Osk", "Bram", "Lute", "party"]),
    ],
)
def test_tab_completes_what_can_be_done_now(fight, session, before, typed, words):
    fight.run(before)
    assert [c.word for c in candidates(Lookup(session), typed.split(), "", True)] == words


def test_the_tracker_shows_slots_uses_and_concentration(fight, session):
    fight.run("next\ncast Osk bless Bram")
    lines = panel_lines(projections.status(session.fight), 12, 79)
    assert "conc. bless, slots 3/3/3/1, recovery 4" in next(x for x in lines if "Osk  " in x)
    assert "concentrating on bless, slots 3/3/3/1, arcane-recovery 4" in fight("status")


def test_a_plain_attack_loads_nothing_of_abilities(table):
    table.run("new f\nadd A --hp 9\nadd B --hp 9\nstart --order A,B")
    program = (
        "import sys; from fightlog.cli.main import run; run(['attack', 'A', 'B']);"
        "print([m for m in sys.modules if 'rules.abilities' in m or 'repertoire' in m])"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert printed.stdout.endswith("\n[]\n")


DRAGONS_ROUND = """bless Ilsa,Grok,Bram
tail Grok
next
rage
multiattack dragon --use reckless
next
breath Grok,Wren
next
banishment dragon --d20 2
legendary
next
multiattack dragon --d20 19
smite
wing Bram
next
shortbow dragon --use sneak
next
multiattack dragon
next
"""


def test_a_round_against_a_dragon_takes_under_twenty_lines(table):
    shutil.copy(ROOT / "examples/heroes.csv", ".")
    table.run("""
        new lair --seed 5
        add --roster heroes.csv --traits
        spawn adult-red-dragon --name Dragon
        start --order Ilsa,Grok,Dragon,Osk,Bram,Wren,Mira
    """)
    assert DRAGONS_ROUND.count("\n") < 20
    assert table.call("play", DRAGONS_ROUND).err == ""
    table.run(
        "expect round=2 turn=Ilsa\nexpect Dragon uses.legendary=1 uses.legendary-resistance=2"
    )


def test_definitions_go_through_a_quiet_script_an_export_and_into_the_next_fight(table):
    shutil.copy(ROOT / "examples/homebrew.toml", ".")
    table("run --quiet -", "new first\ndefine homebrew.toml\nadd Osk --pc --hp 9")
    own = next(iter(tomllib.loads(Path("homebrew.toml").read_text("utf-8"))["spell"]))
    assert projections.spells(own) == []
    for script in ("", table("export --format script"), "new second\nadd --from first"):
        table.run(script)
        assert table.json(f"spells {own}")["spells"][0]["name"] == own


def test_explain_has_the_dice_of_a_response(fight):
    fight.run("next --to Bram\nattack Bram Orc --d20 15 --label blow\nact Bram smite --d8 3,4")
    dice = [die for die in fight.json("explain blow")["dice"] if die["note"]]
    assert [(die["face"], die["note"]) for die in dice] == [
        (face, "for divine-smite, action 12") for face in (3, 4)
    ]


def test_a_reroll_is_not_told_as_disadvantage(fight):
    fight("set Orc --race halfling")
    assert "15 + 5 = 20 (in place of 1)" in fight("attack Orc Bram --d20 1,15")
