"""Adding creatures from a file, and from an earlier fight."""

import pytest

from fightlog.core import Add, Arm, Damage, Effect, Heal, Refusal, Remove, Set, Special, open_log
from fightlog.core.app.party import carried_over
from fightlog.core.files.rosters import read_roster
from fightlog.core.rules import ruleset

PAIR = [Add("Brann", hp=24, ac=16), Add("Zoë", hp="11/17", ac=13)]


@pytest.fixture
def read(tmp_path):
    def read(text, name="party.csv", rules="5e", encoding="utf-8", defaults=None):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_roster(tmp_path / name, ruleset(rules), defaults)

    return read


def adds(roster):
    return [action for _, action in roster.rows]


@pytest.mark.parametrize("name", ["party.csv", "party.json", "party.toml", "party"])
@pytest.mark.parametrize(
    "text",
    [
        "Name,HP,AC\nBrann,24,16\nZoë,11/17,13\n",
        "Character\tHit Points\tArmour Class\r\nBrann\t24.0\t16.0\r\nZoë\t11 / 17\t13\r\n",
        "Tuesday;;\n;;\nName ;HP;AC\nBrann;24,0;16\n;;\nZoë;11/17;13\n",
        "Name,HP,Max HP,AC\nBrann,,24,16\nZoë,11,17,13\n",
        "Name,HP,Current HP,AC\nBrann,24,24,16\nZoë,17,11,13\n",
        "| Name | HP | AC |\n|---|---|---|\n| Brann | 24 | 16 |\n| Zoë | 11/17 | 13 |\n",
        "```csv\nName,HP,AC\nBrann,24,16\nZoë,11/17,13\n```\n",
        '[{"name": "Brann", "hp": 24, "ac": 16}, {"name": "Zoë", "hp": "11/17", "ac": 13}]',
        '{"name": "Brann", "hp": 24, "ac": 16}\n{"name": "Zoë", "hp": "11/17", "ac": 13}\n',
        '{"Brann": {"hp": 24, "ac": 16}, "Zoë": {"hp": {"current": 11, "max": 17}, "ac": 13}}',
        '[["Name", "HP", "AC"], ["Brann", 24, 16], ["Zoë", "11/17", 13]]',
        'name = "Tuesday"\n[[hero]]\nname = "Brann"\nhp = 24\nac = 16\n'
        '[[hero]]\nname = "Zoë"\nhp = "11/17"\nac = 13\n',
        '# Tuesday\n[Brann]\nhp = 24\nac = 16\n["Zoë"]\nhp = 11\nmax_hp = 17\nac = 13\n',
    ],
)
def test_the_content_tells_the_format(read, text, name):
    assert adds(read(text, name)) == PAIR


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_a_spreadsheets_encodings(read, encoding):
    assert adds(read("Name,HP,AC\nBrann,24,16\nZoë,11/17,13", encoding=encoding)) == PAIR


@pytest.mark.parametrize("name", ["Zoë", "Åsa", "Þór", "Ælfræd"])
def test_a_few_accents_are_taken_for_windows_1252(read, name):
    ((_, action),) = read(f"Name,HP\n{name},10\n", encoding="cp1252").rows
    assert action.name == name


def test_places_are_the_rows_of_the_spreadsheet(read):
    roster = read("Tuesday\n\nName,HP\nBrann,24\n\nZoë,17\n")
    assert [place for place, _ in roster.rows] == ["party.csv, row 4", "party.csv, row 6"]


@pytest.mark.parametrize(
    ("heading", "cell", "fields"),
    [
        ("PC", "Yes", {"pc": True}),
        ("PC?", "x", {"pc": True}),
        ("Player Character", "FALSE", {"pc": False}),
        ("NPC", "no", {"pc": True}),
        ("Weapons", '"dagger, sling"', {"weapons": ("dagger", "sling")}),
        ("Weapon 1,Weapon 2", "dagger,sling", {"weapons": ("dagger", "sling")}),
        ("Weapon", "-", {}),
        ("Position", '"3,0"', {"at": (3, 0)}),
        ("Qty", "1", {}),
        ("Qty", "3", {"count": 3}),
        ("Armor Class (AC)", "15 (leather armor)", {"ac": 15}),
        ("Strength", "16 (+3)", {"sheet": {"str": 16}}),
        ("Speed (ft)", "25 ft.", {"sheet": {"speed": 25}}),
        ("Skills", "Athletics +5; stealth=-1", {"sheet": {"skill": ("athletics=5", "stealth=-1")}}),
        ("Hit Dice", "3d8", {"sheet": {"hit-dice": "3"}}),
        ("AC,Armor Class", "16,16", {"ac": 16}),
    ],
)
def test_values_as_people_type_them(read, heading, cell, fields):
    assert adds(read(f"Name,HP,{heading}\nBrann,24,{cell}\n")) == [Add("Brann", hp=24, **fields)]


def test_a_monster_needs_neither_name_nor_hp(read):
    assert adds(read("Monster,Count\ngoblin,4\n")) == [Add(monster="goblin", count=4)]


def test_nested_options_in_json(read):
    text = '{"party": [{"name": "Brann", "hp": 24, "stats": {"str": 16}, "saves": {"con": 3}}]}'
    sheet = {"str": 16, "save": ("con=3",)}
    assert adds(read(text, "p.json")) == [Add("Brann", hp=24, side="party", sheet=sheet)]


def test_defaults_fill_only_what_a_row_leaves_out(read):
    roster = read("Name,HP,PC\nBrann,24,\nMule,11,no\n", defaults=Add(pc=True))
    assert [action.pc for action in adds(roster)] == [True, False]


def test_unknown_columns_are_reported(read):
    assert read("Name,HP,Notes,,Player\nBrann,24,,?,Sam\n").ignored == (
        "Notes", "column 4", "Player",
    )  # fmt: skip


def test_a_table_that_is_no_creature_is_reported(read):
    assert read("[Brann]\nhp = 24\n[Tor]\nhitz = 3\n", "p.toml").ignored == ("Tor",)


def test_columns_follow_the_rule_system(read):
    text = "Name,HP,Class,Str,Wis\nBrann,24,fighter,18,9\n"
    assert read(text).ignored == ("Class",)
    assert read(text, rules="adnd1e").ignored == ("Wis",)
    assert read(text, rules="lite").ignored == ("Class", "Str", "Wis")


def test_a_row_of_totals_is_skipped_and_reported(read):
    roster = read("Name,HP\nBrann,24\nTotal,24\n")
    assert (len(roster.rows), roster.skipped) == (1, ("party.csv, row 3",))


@pytest.mark.parametrize("date", ["17-Nov", "Nov-17", "2026-11-17", "11/17/2026", "46343"])
def test_hit_points_turned_into_a_date_are_refused(read, date):
    with pytest.raises(Refusal, match=f"row 2, column HP: '{date}' looks like a date"):
        read(f"Name,HP\nZoë,{date}\n")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Name,HP,AC\nBrann,24,16\nZoë,17,high\n", "row 3, column AC: 'high'"),
        ("Name,HP,AC\nBrann,24,n/a\n", "column AC: 'n/a'"),
        ("Name,HP\nBrann,11-17\n", "'11-17' is not hit points"),
        ("Name,HP\nBrann,24.5\n", "'24.5' is not hit points"),
        ("Name;HP\nBrann;1.000\n", "'1.000' is not hit points"),
        ("Name,HP,Dex\nBrann,24,+3\n", "is a modifier"),
        ("Name,HP,Speed\nBrann,24,9 m\n", "column Speed: '9 m'"),
        ("Name,HP,PC\nBrann,24,maybe\n", "neither yes nor no"),
        ("Name,HP\n#REF!,24\n", "a spreadsheet's error"),
        ("Name,HP,Hit Points\nBrann,24,30\n", "HP and Hit Points both"),
        ("Name,HP,Max HP\nBrann,11/17,20\n", "given as 11/17 and 20"),
        ("Name,HP,Weapon\nBrann,24,dagger,sling\n", "'sling' stands beyond"),
        ('Name,HP\n"Brann,24\nZoë,17\n', "row 2: It is not valid CSV"),
        ("Name,HP\n,24\n", "row 2: It has no name"),
        ("Name,HP\nBrann,\n", "row 2: Brann has no hit points"),
        ("Brann,24\n", "no column of names"),
        ("Name,HP\n", "lists no creatures"),
        ("", "is empty"),
        ('[{"name": "Brann", "hp": 24, "hp": 30}]', "'hp' is given twice"),
        ('[{"name": "Brann", "hp": 24},', "not valid JSON"),
        ('[{"name": "Brann", "hp": [24]}]', "not a single value"),
        ('["Brann"]\nhp = 2026-11-17\n', "looks like a date"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_what_is_unclear_is_refused(read, text, reason):
    with pytest.raises(Refusal, match=reason):
        read(text)


def test_at_most_a_thousand_rows(read):
    text = "Name,HP\n" + "".join(f"Orc{n},5\n" for n in range(1_000))
    assert len(read(text).rows) == 1_000
    with pytest.raises(Refusal, match="1,000 rows"):
        read(text + "Straggler,5\n")


def state_after(actions, rules="5e"):
    fight = open_log(":memory:").new("test", rules=rules, seed=1)
    fight.apply_all(actions)
    with fight._reading() as timeline:
        return timeline.state


def next_fight(*actions, rules="5e", then=()):
    carried = carried_over(state_after(actions, rules), ruleset(rules))
    return state_after([*carried, *then], rules).creatures


BRANN = Add("Brann", hp=24, ac=16, pc=True, weapons=("mace",), sheet={"str": 16})


def test_the_living_party_is_carried_over():
    party = next_fight(
        Add("Brann", hp=24, pc=True, side="rebels"),
        Add("Scout", hp=9, side="rebels"),
        Add("Mule", hp=11, side="party"),
        Add("Orc", hp=15),
        Add("Fallen", hp=5, pc=True),
        Set("Fallen", state="dead"),
        Add("Gone", hp=5, pc=True),
        Remove("Gone"),
    )
    assert [(c.name, c.side, c.pc) for c in party.values()] == [
        ("Brann", "rebels", True),
        ("Scout", "rebels", False),
        ("Mule", "party", False),
    ]


def test_wounds_sheet_and_weapons_are_carried():
    claw = Arm("Brann", "claw", damage="1d4 slashing", to_hit=4)
    brann = next_fight(BRANN, claw, Damage(("Brann",), "5"))["Brann"]
    assert (brann.hp, brann.max_hp, brann.ac, brann.sheet.values["str"]) == (19, 24, 16, 16)
    assert (list(brann.weapons), brann.weapons["claw"].to_hit) == (["mace", "claw"], 4)


def test_position_conditions_and_temporary_hp_stay_behind():
    brann = next_fight(
        BRANN, Set("Brann", at=(1, 1)), Effect(("Brann",), "prone"),
        Heal(("Brann",), "5", temp=True),
    )["Brann"]  # fmt: skip
    assert (brann.at, brann.conditions, brann.temp_hp) == (None, frozenset(), 0)


@pytest.mark.parametrize("state", ["dying", "stable"])
def test_one_who_is_down_stays_as_it_was(state):
    brann = next_fight(BRANN, Set("Brann", state=state))["Brann"]
    assert (brann.hp, brann.state) == (0, state)


def test_exhaustion_halves_the_maximum_only_once():
    tired = (BRANN, *[Effect(("Brann",), "exhaustion")] * 4)
    assert next_fight(*tired)["Brann"].max_hp == 12
    assert next_fight(*tired, then=[Special("rest", ("Brann",))])["Brann"].max_hp == 24


def test_pools_are_carried_as_they_stand():
    spent = Set("Brann", sheet={"hit-dice": "0/4", "mp": "1/6", "exhaustion": 1})
    brann = next_fight(BRANN, spent, Special("rest", ("Brann",)))["Brann"]
    assert brann.gauges == {"hit_dice": 2, "mp": 6}


def test_first_edition_carries_negative_hp_and_no_facing():
    tor = Add("Tor", hp=8, pc=True, at=(0, 0), sheet={"facing": (0, 1)})
    carried = next_fight(tor, Damage(("Tor",), "11"), rules="adnd1e")["Tor"]
    assert (carried.hp, carried.max_hp, carried.sheet.values) == (-3, 8, {})


def test_feet_are_not_taken_for_metres():
    with pytest.raises(Refusal, match="measures distance"):
        carried_over(state_after([BRANN]), ruleset("metric"))


def test_a_fight_without_a_party_is_refused():
    with pytest.raises(Refusal, match="no living party"):
        carried_over(state_after([Add("Orc", hp=15)]))
