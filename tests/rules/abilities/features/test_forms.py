"""Taking a form, leaving it, and changing size."""

import pytest

from support.heroes import fight

DRUID = "--wis 16 --ac 15 --weapon scimitar --class druid"
WOLF = "act Hero wild-shape --choose wolf"
RULES = {
    "it has the beast's figures, and then its own": (f"{DRUID}:2", f"""
        {WOLF}; expect Hero hp=11 ac=13 uses.wild-shape=1
        ! attack Hero Orc --with scimitar --cost free  # has no scimitar
        damage Hero 4; act Hero leave-shape; expect Hero hp=50 ac=15 conditions=
        attack Hero Orc --cost free --d20 15 --d6 2; expect Orc hp=97"""),
    "damage carries over": (f"{DRUID}:2", f"""
        {WOLF}; heal Hero 2 --temp; damage Hero 20 --label blow; expect Hero hp=43 conditions=
        amend blow --dice 12; expect Hero hp=1 conditions=wild-shape"""),
    "and may fell the druid": (
        f"{DRUID}:2", f"{WOLF}; damage Hero 61; expect Hero hp=0 state=dying"),
    "concentration is against the whole blow": (f"{DRUID}:2", f"""
        cast Hero bless Pal --cost free; {WOLF}; expect Pal conditions=bless
        damage Hero 30 --d20 13; expect Hero hp=31; expect Pal conditions="""),
    "even one that the beast takes whole": (f"{DRUID}:2", f"""
        cast Hero bless Pal --cost free; {WOLF}; damage Hero 11 --d20 2
        expect Hero hp=50; expect Pal conditions="""),
    "the form is limited by level": (f"{DRUID}:2", """
        ! act Hero wild-shape --choose ape  # CR 1/4 or less, not 1/2
        ! act Hero wild-shape --choose goblin  # type beast
        ! act Hero wild-shape --choose giant-frog  # cannot swim
        set Hero --class druid:4
        ! act Hero wild-shape --choose owl  # cannot fly
        act Hero wild-shape --choose crocodile; set Hero --class druid:8
        act Hero wild-shape --choose giant-eagle --cost free; expect Hero hp=26"""),
    "one form after another": (f"{DRUID}:8", f"""
        {WOLF}; act Hero wild-shape --choose brown-bear --cost free; expect Hero hp=34
        clear Hero wild-shape; expect Hero hp=50 ac=15"""),
    "a beast casts nothing": (f"{DRUID}:17", f"""
        {WOLF}
        ! cast Hero healing-word Pal  # cannot cast"""),
    "until 18th level": (
        f"{DRUID}:18", f"{WOLF}; cast Hero healing-word Pal --d4 1; expect Pal hp=14"),
    "sleep ends it": (f"{DRUID}:2", f"{WOLF}; effect Hero unconscious; expect Hero hp=50"),
    "so does death": (
        f"{DRUID}:2", f"{WOLF}; set Hero --state dead; expect Hero hp=0 ac=15 state=dead"),
    "features stay and items merge": (f"{DRUID}:2 --race dwarf --has ring-of-fire-resistance", f"""
        {WOLF}; damage Hero "4 poison + 4 fire"; expect Hero hp=5
        act Hero leave-shape; damage Hero "4 fire"; expect Hero hp=48"""),
}  # fmt: skip


@pytest.mark.parametrize("rule", RULES)
def test_a_rule(table, rule):
    fight(table, *RULES[rule])


def test_size_outlasts_a_form_and_ends_by_itself(table):
    def size(line):
        table.run(line)
        return table.creature("Hero")["span"]

    fight(table, f"{DRUID}:8 --has potion-of-growth")
    assert size("act Hero potion-of-growth --cost free --d4 1") == 2
    assert size("act Hero wild-shape --choose brown-bear") == 3
    assert size("clear Hero potion-of-growth") == 2
    assert size("act Hero leave-shape") == 1
