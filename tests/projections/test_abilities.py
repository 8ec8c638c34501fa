"""Spells and features in the status, the log, the players' view, the audit and a script."""

import pytest

CAST = """
    new f
    add Osk --pc --hp 40 --ac 12 --class wizard:7 --int 18 --at 0,0
    add Wren --pc --hp 40 --ac 15 --class rogue:7 --dex 18 --weapon rapier --at 1,0
    add Grok --pc --hp 40 --class barbarian:3
    add Mage --hp 60 --class wizard:9 --spell-dc 27 --weapon dagger --at 2,0
    add Lurker --hp 50 --secret --at 3,0
    start --order Osk,Wren,Mage,Grok,Lurker
"""
SHIELDED = "next --to Mage\ncast Mage magic-missile Osk --label darts\n"


@pytest.fixture
def fight(table):
    table.run(CAST)
    return table


def figures(table, name, options=""):
    found = next(c for c in table.json(f"status {options}")["combatants"] if c["name"] == name)
    return [found[key] for key in ("slots", "uses", "concentration", "conditions")]


def test_slots_uses_and_concentration(fight):
    fight.run("cast Osk hold-person Mage --d20 20\nnext --to Grok\nact Grok rage")
    assert figures(fight, "Osk") == [[4, 2, 3, 1], {"arcane-recovery": 4}, "hold-person", []]
    assert figures(fight, "Grok") == [[], {"rage": 2}, None, ["rage"]]


def test_a_foes_slots_are_hidden_but_not_that_it_concentrates(fight):
    fight.run("next --to Mage\ncast Mage hold-person Osk --d20 1")
    assert figures(fight, "Mage", "--players") == [None, None, "hold-person", []]


@pytest.mark.parametrize(
    ("script", "said"),
    [
        (
            "cast Osk fireball --center 6,0 --slot 4",
            "Osk casts fireball (4th level), catching Mage",
        ),
        ("cast Osk fireball Mage", "Osk has 2 3rd-level slots left."),
        (
            "cast Osk hold-person Mage --d20 1",
            "Mage is now paralyzed by hold-person (10 rounds, Wis",
        ),
        ("cast Osk hold-person Mage --d20 20\ndamage Osk 9 --d20 1", "Osk's hold-person ends"),
        (
            "cast Osk conjure-animals --amount 3\ndamage Osk 9 --d20 1",
            "). Wolf1, Wolf2 and Wolf3 vanish.",
        ),
        (f"{SHIELDED}cast Osk shield", "Osk answers 10 with shield."),
        ("cast Osk fireball Mage\nrest Osk", "Osk regains 1 slot."),
        ("rest Osk --short", "Osk takes a short rest."),
        ("add --monster orc", "`spawn` adds a monster with its traits"),
    ],
)
def test_what_is_said(fight, script, said):
    fight.run(script)
    assert said in fight("log")
    assert "keeping up" not in fight("log") + fight("status")


def test_the_players_get_no_definition_slot_or_secret_target(fight):
    fight.run("next --to Mage\ncast Mage fireball Osk,Lurker --slot 5 --damage 77")
    views = ("log", "explain last", "replay", "audit", "export --format csv")
    referee, players = ("".join(fight(f"{v} {who}") for v in views) for who in ("", "--players"))
    for secret in ("5th", "--slot", "Lurker", "--damage", "wizard:9"):
        assert (secret in referee, secret in players) == (True, False), secret
    assert "Mage casts fireball on Osk" in players


def test_a_die_names_the_ability_that_rolled_it(fight):
    fight.run("next\nattack Wren Mage --adv --d20 20,3")
    notes = {(die["sides"], die["note"]) for die in fight.json("explain last")["dice"]}
    assert notes == {(20, ""), (8, ""), (6, "for sneak-attack")}


@pytest.mark.parametrize(
    ("script", "kinds"),
    [
        (f"{SHIELDED}note later\ncast Osk shield", ["response"]),
        (f"{SHIELDED}next\ncast Osk shield --on darts", ["inserted"]),
        ("cast Osk fireball Mage --dc 30", ["override"]),
        ("cast Osk fireball Mage", []),
    ],
)
def test_what_the_audit_lists(fight, script, kinds):
    fight.run(script)
    assert [finding["kind"] for finding in fight.json("audit")["findings"]] == kinds


def test_a_script_plays_spells_responses_and_traits_again(fight):
    fight.run(f"spawn goblin\ncast Osk fireball --center 6,0\n{SHIELDED}cast Osk shield")
    played, script = fight.json("status")["combatants"], fight("export --format script")
    fight.run(script)
    assert fight.json("status")["combatants"] == played
    assert "--monster" in script


def test_in_anothers_turn_a_sheet_offers_a_spell_as_a_legendary_action(fight):
    fight("spawn lich")
    deeds = fight.json("sheet Lich")["actions"]
    costs = {one["name"]: one["cost"] for one in deeds if one["ready"]}
    assert (costs["ray-of-frost"], "fireball" in costs) == ("legendary", False)
