"""The `odds` command, as the referee and the players use it."""

import pytest

from fightlog.core import Refusal
from fightlog.core.model.viewer import THE_PLAYERS
from fightlog.projections import odds

FIGHT = """
    new bridge --seed 3 {}
    add Mira --pc --hp 24 --ac 16 --str 16 --cha 14 --class paladin:3 --weapon longsword
    add Osk --pc --hp 20 --ac 12 --int 16 --class wizard:5
    add Orc --hp 11 --ac 15 --weapon greataxe
    add Rat --hp 4 --ac 10 --count 2 --weapon dagger
    start --order Mira,Osk,Orc
"""
HIDDEN = "A hidden figure may go into those odds."


@pytest.fixture
def bridge(table):
    table.run(FIGHT.format(""))
    return table


def target(table, line):
    return table.json(f"odds {line}")["targets"][0]


def test_a_past_action_is_told_beside_what_happened(bridge):
    bridge.run("attack Mira Orc --d20 9\nset Orc --ac 30")
    assert bridge("odds 7").splitlines()[:6] == [
        "7  Mira needed 10 or more: 55% to hit, 5% critical. Mean damage 4.3; 10% to drop Orc.",
        "   Mira rolled 9: a miss.",
        "",
        "   Damage to Orc",
        "            0   45%  ########################",
        "       4 to 5   13%  #######",
    ]


def test_the_json_has_the_promised_keys(bridge):
    found = bridge.json("odds attack Mira Orc --adv")
    assert (found["exact"], found["hit"], found["crit"]) == (True, 0.7975, 0.0975)
    [orc] = found["targets"]
    assert (orc["name"], orc["saved"]) == ("Orc", None)
    assert orc["damage"]["0"] == 0.2025
    assert orc["mean_damage"] == pytest.approx(0.7 * 7.5 + 0.0975 * 12)
    assert orc["drops"] == pytest.approx(sum(p for n, p in orc["damage"].items() if int(n) >= 11))


def test_it_records_nothing_and_leaves_the_next_die_alone(bridge):
    before = bridge("export")
    bridge("odds attack Mira Orc")
    assert bridge("export") == before
    asked = bridge("attack Mira Orc")
    bridge.run(FIGHT.format(""))
    assert bridge("attack Mira Orc") == asked


def test_neither_the_seed_nor_an_undone_die_shows_in_it(bridge):
    plain = bridge("odds attack Mira Orc --json")
    bridge.run("attack Mira Orc --d20 20,20\nundo")
    assert bridge("odds attack Mira Orc --json") == plain
    bridge.run(FIGHT.format("--option table-dice").replace("--seed 3", ""))
    assert bridge("odds attack Mira Orc --json") == plain


def test_out_of_turn_it_names_what_it_supposed(table):
    table.run(FIGHT.format("--option no-overrides"))
    assert "As if allowed: It is Mira's turn, not Orc's." in table("odds attack Orc Mira")


def test_a_spell_gives_a_line_to_each_kind_of_target(bridge):
    assert bridge("odds cast Osk fireball Orc,rats").splitlines()[:2] == [
        "Orc: 35% to save; mean damage 23.0; 97% to drop.",
        "Rat1 and Rat2: 35% to save; mean damage 23.0; 100% to drop.",
    ]


def test_a_response_is_counted_in_the_action_that_it_answers(bridge):
    bridge("attack Mira Orc --d20 15 --d8 1")
    asked = target(bridge, "act Mira divine-smite")
    assert asked["mean_damage"] == pytest.approx(0.5 * 16.5 + 0.05 * 30)
    bridge("act Mira divine-smite")
    assert target(bridge, "7") == target(bridge, "8") == asked


def test_a_group_attacks_until_its_target_drops(bridge):
    bridge("set Osk --hp 1")
    found = bridge.json("odds attack rats Osk")
    assert found["hit"] == found["targets"][0]["drops"] == pytest.approx(1 - 0.45**2)
    assert max(map(int, found["targets"][0]["damage"])) == 8


def test_all_attacks_are_those_that_are_left(staged, declare):
    fight = staged("add A --hp 9 --attacks 3\nadd B --hp 99 --ac 13\nstart --order A,B\nattack A B")
    assert odds(fight, declare("attack A B"), all_attacks=True).hit == 0.75
    fight.apply(declare("next"))
    assert odds(fight, declare("attack A B"), all_attacks=True).hit == 0.875


def test_undead_fortitude_is_counted(bridge):
    bridge("spawn zombie --hp 9")
    assert target(bridge, "damage Zombie 10")["drops"] == 0.55
    assert target(bridge, "damage Zombie '10 radiant'")["drops"] == 1


def test_concentration_is_at_stake(bridge):
    bridge("cast Mira bless Osk")
    assert target(bridge, "damage Mira 1")["loses_concentration"] == 0.45


def test_next_gives_the_death_save_that_it_brings(bridge):
    bridge("damage Osk 20")
    assert target(bridge, "next")["saved"] == 0.55


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("save Mira dex", "Mean 10.5, from 1 to 20."),
        ("heal Mira 2d4 --temp", "Mean 5.0, from 2 to 8."),
        ("check Mira str --dc 14", "Mira: 50% to pass."),
        ("save Mira,Osk dex", "Its dice decide no hit, no save or check against a DC"),
        ("act Mira dash", "No die is rolled for it."),
    ],
)
def test_other_actions(bridge, line, told):
    assert bridge(f"odds {line}").startswith(told)


@pytest.mark.parametrize(
    ("line", "status", "told"),
    [
        ("99", 1, "There is no action 99."),
        ("1", 1, "only opens the fight"),
        ("atack Mira Orc", 2, "Did you mean attack?"),
        ("attack Mira Orc --d20 4", 2, "Leave out the faces."),
        ("attack Mira Orc --before 3", 2, "does not take --before"),
        ("attack Mira Nobody", 1, "no creature named"),
        ("cast Osk shield", 1, "Nothing in this turn sets off shield"),
        ("define spells.toml", 2, "has no odds"),
    ],
)
def test_a_bad_question_is_refused(bridge, line, status, told):
    assert told in bridge.refused(f"odds {line}", status)


def test_a_dry_run_adds_the_odds_before_and_after(bridge):
    bridge("attack Mira Orc --d20 11")
    told = bridge("amend 7 --cover half --dry-run")
    assert "  Odds before: Mira needs 10 or more: 55% to hit" in told
    assert "  Odds after:  Mira needs 12 or more: 45% to hit" in told
    both = bridge.json("amend 7 --cover half --dry-run")["odds"]
    assert (both["before"]["hit"], both["after"]["hit"]) == (0.55, 0.45)
    assert "odds" not in bridge.json("amend 7 --cover half")


def test_a_mended_sheet_has_the_odds_of_the_first_action_that_it_alters(bridge):
    bridge.run("attack Mira Rat1 --d20 2\nattack Mira Orc --d20 11 --force")
    assert "Odds of 8 after:  Mira needs 15 or more" in bridge("amend Orc --ac 20 --dry-run")


@pytest.mark.parametrize(
    "line", ["attack Mira Orc", "attack Orc Mira", "cast Osk fireball Mira,Orc", "7", "next"]
)
def test_the_players_get_no_odds_that_a_foes_figure_goes_into(bridge, line):
    bridge("attack Mira Orc")
    assert HIDDEN in bridge.refused(f"odds {line} --players")


@pytest.mark.parametrize("line", ["save Mira dex --dc 12", "cast Osk fire-bolt Mira", "7"])
def test_the_players_get_the_odds_among_themselves(bridge, line):
    bridge("cast Mira cure-wounds Osk")
    theirs, whole = bridge.json(f"odds {line} --players"), bridge.json(f"odds {line}")
    assert (theirs["text"], theirs["targets"]) == (whole["text"], whole["targets"])


def test_a_foes_spell_on_a_character_is_a_hidden_figure(bridge):
    bridge.run("set Orc --class cleric:1\ncast Orc bane Mira --d20 1 --force")
    assert HIDDEN in bridge.refused("odds save Mira dex --dc 12 --players")
    assert "50% to pass" in bridge("odds check Mira str --dc 14 --players")


@pytest.mark.parametrize(
    "line", ["attack Mira Osk", "cast Osk fireball --center 7,0", "attack Mira Lur"]
)
def test_a_secret_creature_changes_nothing_for_the_players(staged, declare, line):
    party = """
        add Mira --pc --hp 9 --weapon shortbow --at 0,0
        add Osk --pc --hp 9 --class wizard:5 --at 4,0
    """

    def answer(script):
        try:
            return odds(staged(script), declare(line), viewer=THE_PLAYERS)
        except Refusal as refusal:
            return refusal.reason, refusal.hint

    lurkers = "    add Lurker --hp 9 --secret --at 1,0\n        add Lurch --hp 9 --secret --at 7,0"
    assert answer(party + lurkers) == answer(party)


def test_a_ruling_that_forbids_the_action_says_that_its_odds_are_as_if_allowed(table):
    table.run("""
        new far
        add Mira --pc --hp 9 --weapon mace --at 0,0
        add Orc --hp 30 --at 1,0
        start --order Mira
        attack Mira Orc
    """)
    before, after = table("amend Orc --at 7,7 --dry-run").split("after:")
    assert "As if allowed" in after
    assert "As if allowed" not in before
