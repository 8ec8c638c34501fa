"""What an argument rests on: an honest verdict, who and when, and contests with their answers."""

import json
import re
from pathlib import Path

import pytest

SECRETS = """
    add Lurker --hp 55 --secret
    set Orc --hp 4321/4321 --ac 777
"""


@pytest.fixture
def clock(monkeypatch):
    now = [1_800_000_000]
    monkeypatch.setattr("time.time", lambda: now[0])
    return now


def verdict(table, options=""):
    return table.json(f"audit {options}")["verdict"]


def findings(table, options=""):
    return [(f["kind"], f["text"]) for f in table.json(f"audit {options}")["findings"]]


def faces(*counts):
    return ",".join(str(face) for face, times in counts for _ in range(times))


EVEN_D6 = f"roll 30d6 --d6 {faces(*((n, 5) for n in range(1, 7)))}"


def test_fair_d6s_do_not_vouch_for_loaded_d20s(duel):
    duel.run(f"roll 99d20 --by Mira --d20 {faces((20, 99))}\n{EVEN_D6}")
    assert "biased: Mira's d20 (99 of 99 are 20s). No bias shows in the d6." in verdict(duel)


def test_the_headline_names_what_was_not_tested(duel):
    duel.run(f"roll 3d20 --d20 20,20,20\n{EVEN_D6}\nroll d6 --by Mira --d6 6")
    assert verdict(duel).endswith(
        "No bias shows in the d6. Too few to judge: the d20 (3). Too few to judge apart: Mira's d6."
    )


@pytest.mark.parametrize(("in_a_row", "expected"), [(True, "biased"), (False, "fair")])
def test_a_run_of_twenties_stands_out_among_many_rolls(duel, in_a_row, expected):
    rolls = [*range(1, 20)] * 10
    for place in range(12):
        rolls.insert(place if in_a_row else place * 15, 20)
    duel(f"roll {len(rolls)}d20 --d20 {','.join(map(str, rolls))}")
    assert duel.json("audit")["dice"][0]["verdict"] == expected


def test_luck(duel):
    duel.run("roll 2d20 --by Mira --d20 20,18\nroll d20 --by Orc --d20 3")
    said = duel("audit")
    # 6 of the 400 pairs come to 38 or more.
    assert duel.json("audit")["luck"][0]["chance"] == 6 / 400
    assert "Mira  mean 19.0 over 2; fair dice do as well 2% of the time" in said
    assert "Orc   mean 3.0 over 1; fair dice do as badly 15% of the time" in said


@pytest.mark.parametrize(("missing", "accused"), [(0, True), (20, False)])
def test_a_sheet_that_lacks_faces_accuses_nobody(table, missing, accused):
    rows = ["roller,die,total,natural", *["Ann,d20,25,20"] * 40, *["Ann,d20,9,Unknown"] * missing]
    Path("rolls.csv").write_text("\n".join(rows))
    said = table("audit rolls.csv --column natural --full")
    assert ("biased" in said, "selection" in said) == (accused, not accused)


def test_two_long_names_are_not_cut_to_one(duel):
    for end in ("Elder", "Younger"):
        duel.run(
            f"add 'Sir Reginald the {end}' --hp 1 --init 1\nroll d6 --by 'Sir Reginald the {end}'"
        )
    assert re.search("d6 +Sir Reginald the Younger", duel("audit --full"))


def test_every_initiative_made_again_is_listed(table):
    table.run("new f\nadd Orc --hp 9\ninit Orc --d20 3\ninit Orc --d20 7\ninit Orc 30")
    assert findings(table) == [
        ("reroll", "Orc's initiative was rolled again: 3 became 7."),
        ("override", "Orc's initiative was set by hand: 7 became 30."),
    ]


@pytest.mark.parametrize(
    ("script", "kinds"),
    [
        ("set Orc --ac 30", ["sheet"]),
        ("arm Mira longsword --magic 3", ["sheet"]),
        ("set Orc --secret\nset Orc --no-secret", []),
        ("save Orc wis --dc 9\nsave Orc wis --dc 9", ["reroll"]),
        ("save Orc wis --dc 9\nsave Mira wis --dc 9", []),
        ("add Rat --hp 2d6 --init 3\nremove Rat\nadd Rat --hp 2d6 --init 3", ["reroll"]),
    ],
)
def test_what_counts_as_a_ruling(duel, script, kinds):
    duel.run(script)
    assert [kind for kind, _ in findings(duel)] == kinds
    assert ("No rulings" in duel("audit")) == (not kinds)


def test_a_sheet_is_free_to_change_before_the_start(table):
    table.run("new f\nadd Orc --hp 9\nset Orc --ac 30")
    assert findings(table) == []


def test_responses_count_in_the_headline(duel):
    duel.run("attack Mira Orc\namend last --add -b 30")
    assert "It holds 1 response." in verdict(duel)
    assert "No rulings" not in duel("audit")


@pytest.mark.parametrize("seed", ["", "--seed 918273"])
@pytest.mark.parametrize(
    "view", ["audit", *(f"{c} --players" for c in ("audit", "log", "status", "export"))]
)
def test_a_seed_is_told_of_but_not_told(table, seed, view):
    table(f"new f {seed}")
    assert ("seeded" in table(view)) == bool(seed)
    assert "918273" not in table(view)


def test_the_players_audit_has_the_rulings_without_the_secrets(duel):
    duel.run(f"""{SECRETS}
        attack Mira Orc --d20 9
        amend last --d20 11 --why "cocked die"
        roll 1d12 --by Lurker
        undo
        check Mira athletics --d20 2
        undo
        damage Orc 1 --why ambush --secret
        amend last --as "damage Orc 2" --secret-why trapdoor
    """)
    assert findings(duel, "--players") == [
        ("sheet", "Orc's sheet was changed in round 1."),
        ("amended", "Amended 7: d20=11 (cocked die): 1 result changed, but no creature."),
        ("corrected", "Mira's attack d20: 9 became 11."),
        ("undone", "Undid action 9: 1 result changed, but no creature."),
        ("amended", "Amended 10: damage Orc 2: 1 result changed, but no creature."),
        ("abandoned", "Rolled, then undone or dropped: Mira check d20 2."),
    ]


def test_a_roll_made_in_secret_stays_hidden_once_its_roller_is_revealed(duel):
    duel.run(f"{SECRETS}\nroll 1d12 --by Lurker\nundo\nset Lurker --no-secret")
    assert "d12" in duel("audit")
    assert "d12" not in duel("audit --players --full --json")


@pytest.mark.parametrize("line", ["audit --all", "export --format jsonl", "export --format script"])
def test_what_cannot_be_had_without_secrets_is_refused(duel, line):
    duel.refused(f"{line} --players")


def test_the_players_can_check_a_seal(duel):
    assert "is in the chain" in verdict(duel, f"--players --seal {duel.json('status')['seal']}")
    assert duel.call(f"audit --players --seal {'0' * 12}").status == 1


def test_who_and_when(duel, clock):
    duel("--user Ann attack Mira Orc --d20 9")
    clock[0] += 41 * 60
    duel("--user referee amend 5 --cover half")
    line = duel.json("log")["lines"][-1]
    assert (line["by"], line["time"]) == ("Ann", "2027-01-15T08:00:00Z")
    assert re.search(r"2027-01-1\d [\d:]+ \S+ by Ann\n5  Mira", duel("log --times"))
    for view in ("explain 5", "explain 5 --players", "audit", "audit --players"):
        assert "Amended 5: --cover half, by the referee, 41 minutes later" in duel(view)


def test_a_clock_that_runs_backward_is_noted(duel, clock):
    duel("note a")
    clock[0] -= 3 * 3600
    duel("note b")
    assert findings(duel) == [
        ("clock", "A commit is dated 3 hours before the one that it follows.")
    ]
    assert "The clock ran backward." in verdict(duel)


def test_no_salt_reaches_the_players(duel):
    duel.run("attack Mira Orc\ncontest 5 why\namend 5 -b 1")
    salts = [json.loads(line)["commit"]["stamp"]["salt"] for line in duel("export").splitlines()]
    views = ("status", "log --all", "replay", "explain 5", "audit", "export")
    said = "".join(duel(f"{view} --players --json") for view in views)
    assert [salt for salt in salts if salt in said] == []


@pytest.mark.parametrize(("seed", "given"), [("", [True] * 3), ("--seed 1", [False, False, True])])
def test_the_players_get_no_run_of_unsalted_seals(table, seed, given):
    table.run(f"new f {seed}\nadd Orc --hp 9\nadd Rat --hp 1")
    frames = table.json("replay --players")["frames"]
    assert [bool(frame["status"]["seal"]) for frame in frames] == given
    assert [bool(table.json(f"status --players --at {n}")["seal"]) for n in (1, 2, 3)] == given


@pytest.mark.parametrize("players", ["", "--players"])
@pytest.mark.parametrize(
    ("ruling", "answer"),
    [
        ("accept 5 --why 'no cover'", "Accepted 5 as it stands (no cover)"),
        ("amend 5 --cover half", "Amended 5: --cover half"),
        ("drop 5", "Dropped 5: attack Mira Orc"),
        ("undo", "The action no longer stands"),
    ],
)
def test_a_contest_is_open_until_it_has_its_answer(duel, players, ruling, answer):
    duel("attack Mira Orc --d20 9")
    duel("--user Ann contest 5 'the cart'")
    assert duel.json(f"status {players}")["contests"] == [
        {"action": 5, "by": "Ann", "text": "the cart"}
    ]
    assert "Contest of 5 by Ann: the cart" in duel(f"status {players}")
    assert "Still open" in duel(f"explain 5 {players}")
    duel(ruling)
    assert duel.json(f"status {players}")["contests"] == []
    assert ("contest", f'Contested by Ann: "the cart" Answer: {answer}.') in findings(duel, players)
    assert answer in duel(f"export --format markdown {players}")
    assert f"Answer: {answer}" in duel("explain 5")


def test_a_contest_gives_no_secret_away(duel):
    duel.run(f"{SECRETS}\ndamage Lurker 1\ncontest 7 hidden\ncontest 4 'its AC is 777'")
    duel("--user Mira contest 4 'my AC is 16'")
    contests = duel.json("status --players")["contests"]
    assert [contest["text"] for contest in contests] == ["(not shown)", "my AC is 16"]


def test_the_players_dice_include_those_that_were_undone(duel):
    duel.run("save Mira dex --d20 2\nundo\ncheck Mira stealth --d20 19")
    assert "mean 10.5 over 2" in duel("audit")
    assert "mean 10.5 over 2" in duel("audit --players")


@pytest.mark.parametrize("players", ["", "--players"])
def test_a_hidden_note_does_not_cover_a_roll_made_again(duel, players):
    duel.run("save Orc dex --dc 12 --d20 2\nnote hm --secret\nsave Orc dex --dc 12 --d20 19")
    assert ("reroll", "The same roll again at once: Orc save d20 19.") in findings(duel, players)


def test_odds_take_a_whole_attack_action(duel):
    duel("set Mira --attacks 2")
    one, both = (duel.json(f"odds attack Mira Orc {more}")["hit"] for more in ("", "--all"))
    assert both == pytest.approx(1 - (1 - one) ** 2)
