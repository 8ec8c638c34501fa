"""What adnd1e, metric and lite list, and what they refuse because they lack it."""

import pytest

from support.rules import play

FRAMELESS = {
    "init Ann 12": "--order",
    "check Ann athletics": "save",
    "react Bob": "--force",
    "attack Ann Bob --cover half": "-b -2",
    "attack Ann Bob --cost bonus": "--cost action",
    "attack Bob Ann --reaction": "--force",
    "attack Ann Bob --knock-out": "--knock-out",
    "attack Ann Bob --two-handed": "--two-handed",
    "attack Ann Bob --touch": "--touch",
    "damage Bob 3 --cover half": "--cover",
    "move Ann --distance 5 --leaving Bob": "reaction",
    "move Ann --distance 5 --difficult": "--difficult",
    "move Ann --distance 5 --sprint": "--sprint",
    "effect Ann bless --concentration": "duration",
    "add --monster goblin": "bestiary",
    "set Ann --con 14": "--con",
    "act Ann dodge": "dodge",
    "standoff Ann Bob": "standoff",
    "rest Ann": "rest",
    "amend go --surprised Bob": "--surprised",
}
LACKED = {
    "adnd1e": {
        **FRAMELESS,
        "grapple Ann Bob": "`effect`",
        "shove Ann Bob": "`effect`",
        "escape Ann": "`effect`",
        "attack Ann Bob --rule crit": "no critical",
        "attack Ann Bob --single-out": "mass-melee",
        "act Ann break-off": "mass-melee",
        "set Ann --dr 2": "--dr",
        "arm Ann rapier": "rapier",
    },
    "lite": {
        **FRAMELESS,
        "shove Ann Bob": "knock-down",
        "attack Ann Bob --from rear": "--from",
        "act Ann stabilize --target Bob": "`heal`",
        "act Ann parry": "parry",
        "arm Ann sling --range 20/40": "range bands",
        "arm Ann club --other-damage 1d8": "--damage",
        "set Ann --str 16": "--str-bonus",
        "set Ann --state subdued": "stable",
    },
    "metric": {
        "act Ann disengage": "move --disengage",
        "act Ann don": "--armor-bonus",
        "set Ann --armor plate": "--armor-bonus",
        "set Ann --natural-armor 13": "--armor-bonus",
        "set Ann --dr 2": "--dr",
        "attack Ann Bob --from rear": "--from",
        "attack Ann Bob --in-melee": "--in-melee",
        "act Ann parry": "parry",
    },
}


@pytest.mark.parametrize("system", LACKED)
def test_what_a_system_lacks_is_refused_with_a_hint(table, system):
    play(table, "add Ann --pc --hp 9\nadd Bob --hp 9\nstart --order Ann --label go", rules=system)
    for line, words in LACKED[system].items():
        message = table.refused(line)
        assert f"{system} has no" in message, line
        assert words in message, line


@pytest.mark.parametrize(
    ("system", "option"), [("adnd1e", "reroll-initiative"), ("metric", "hex"), ("lite", "cleave")]
)
def test_another_systems_option_is_refused(table, system, option):
    table("new first")
    assert f"no option '{option}'" in table.refused(f"new x --rules {system} --option {option}")


@pytest.mark.parametrize(
    ("system", "listed", "unlisted"),
    [
        (
            "adnd1e",
            "attack parry slay bind stabilize break-off --class --hd --routines --facing --room "
            "--from --subdue --disarm --random hex swap-hindered mass-melee second-hand",
            "react dodge --con",
        ),
        (
            "metric",
            "attack react standoff dodge --armor-bonus --reach-class --reactions --touch "
            "--disengage --sprint peaceful table-dice point-blank",
            "disengage --armor don hex",
        ),
        (
            "lite",
            "attack grapple escape dash cast --str-bonus --dr --on-crit --outcome --in-melee "
            "composite-bow table-dice",
            "react shove --str",
        ),
    ],
)
def test_rules_lists_actions_sheet_options_and_rulings(table, system, listed, unlisted):
    printed = table(f"rules {system}")
    words = set(printed.replace(",", " ").split())
    assert "Rulings" in words
    assert set(listed.split()) - words == set()
    assert set(unlisted.split()) & words == set()


@pytest.mark.parametrize("system", ["5e", "metric"])
def test_a_range_of_three_parts_is_refused_where_there_are_two(table, system):
    table.run(f"new x --rules {system}\nadd A --hp 5")
    assert "no range of 3 parts" in table.refused("arm A shortbow --range 10/20/30")
