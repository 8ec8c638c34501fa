"""A table's own definitions: their mistakes, their limits, and the page that describes them."""

import re
from pathlib import Path

import pytest
from msgspec import inspect

from fightlog.core.model.definitions import Ability
from fightlog.core.rules.abilities.interpreter import facts, formulas, modifiers, triggers
from fightlog.core.rules.abilities.library.defining import FUNCTIONS
from support.rules import go_on, play
from support.table import ROOT

EXAMPLE = (ROOT / "examples/homebrew.toml").read_text("utf-8")
PAGE = (ROOT / "docs/writing-abilities.md").read_text("utf-8")
F, M = "[feature.x]\n", "[monster.x]\nhp = 9\n"


def steps(*written):
    return f"{F}steps = [{{ do = {', '.join(written)} }}]"


def refusal(table, text):
    Path("my.toml").write_text(text, "utf-8")
    play(table)
    return " ".join(table.refused("define my.toml").split())


@pytest.mark.parametrize(
    ("text", "place", "hint"),
    [
        ("[spel.x]", "There is no kind of table 'spel'", "Did you mean spell?"),
        ("[spell]\nlevel = 1", "Each needs a table of its own", "[spell.NAME]"),
        ("[spell.x]\nlevel = one", "line 2", "straight quotes"),
        ("[spell.x]", "x: level: A spell has a level", "0 is a cantrip"),
        ("[spell.x]\nlevel = 10", "x: level: 10 is out of range", "from 0 to 9"),
        ('[spell.x]\nlevel = "3rd"', "x: level: It takes a whole number, not '3rd'", "like 3"),
        ('[spell.x]\nlevel = 1\nschool = "Evocation"', "x: school:", "evocation?"),
        (F + "hit_die = 8", "x: There is no key 'hit_die'", "Did you mean hit-die?"),
        (F + 'cost = "bonus action"', "x: cost: It cannot be 'bonus action'", "bonus"),
        (F + 'needs = "hurt"', "x: needs: It takes a list", '["hurt"]'),
        (F + 'needs = ["target bloodyed"]', "x: needs: There is no fact", "bloodied?"),
        (F + 'uses = "{profs}"', "x: uses: A formula knows no 'profs'", "prof?"),
        (F + "uses = \"{__import__('os').getpid()}\"", "x: uses:", "It takes names"),
        (F + 'casts = ["firebal"]', "x: casts: There is no spell", "fireball?"),
        (F + 'sheet.strenght = 19', "x: sheet: strenght:", ""),
        ('[race.x]\ngrants.1 = ["luky"]', "x: grants.1: There is no feature", "lucky?"),
        ('[race.x]\ngrants.one = []', "x: grants: 'one' is not a level", "digits"),
        (F + "[item.x]", "x: It is defined twice", "another name"),
        ('[feature."a:b"]', "a:b: A name is words", "punctuation"),
        (steps('"dammage"'), "x: steps[1]: There is no step 'dammage'", "damage?"),
        (steps('"damage"'), "x: steps[1]: It lacks the key 'dice'", "Add it"),
        (steps('"damage"', 'dice = "2d6 fier"'), "x: steps[1].dice:", "fire"),
        (steps('"save"', 'ability = "wisdom"'), "x: steps[1].ability:", "wis"),
        (steps('"adjust"', 'what = "halve"'), "x: steps: An adjust step", "answers"),
        (steps('"odd"', 'name = "pin"'), "x: steps[1].name: There is no function", "reshape"),
        (steps('"odd"', 'name = "form"', 'values.cr = "low"'), "steps[1].values: cr:", "1/4"),
        (F + 'variants.hot.steps = [{ do = "heal", die = 1 }]', "variants.hot.steps[1]:", "dice?"),
        (steps('"damage"', 'dice = "1 {choice}"') + '\nchoices = ["fire","colt"]', "dice:", "cold"),
        (F + 'modifiers = [{ gives = "advantge" }]', "x: modifiers[1].gives:", "advantage?"),
        (F + 'modifiers = [{ gives = "advantage" }]', "modifiers[1].on: It is missing", "saves"),
        (F + 'modifiers = [{ gives = "ac" }]', "modifiers[1].value: It is missing", "AC"),
        (F + 'triggers = [{ on = ["hit"] }]', "triggers[1].on: There is no event", "hits?"),
        ("[monster.x]\nac = 9", "x: It lacks the key 'hp'", "Add it"),
        (M + 'type = "undaed"', "X: type:", "undead?"),
        (M + "strr = 9", "X: strr:", "str"),
        (M + 'weapons.claw.damage = "1d"', "x: weapons.claw: damage:", ""),
        (M + "abilities.twice.routines = [{ claw = 2 }]", "abilities.twice: routines:", "melee"),
    ],
)  # fmt: skip
def test_a_mistake_is_named_by_file_ability_and_key(table, text, place, hint):
    reason, _, given = refusal(table, text).partition("Hint:")
    assert "my.toml" in reason
    assert place in reason
    assert hint in given


HOSTILE = {
    "long": "#" * 500_001,
    "dotted": "feature" + ".a" * 100_000 + " = 1",
    "brackets": F + "left = " + "[" * 100_000,
    "nested": F + "steps = " + '[{ do = "if", then = ' * 18 + "[]" + " }]" * 18,
    "wide": F + "steps = [" + '{ do = "end" },' * 400 + "]",
    "many": "".join(f"[feature.x{n}]\n" for n in range(1001)),
    "dice": steps('"damage"', 'dice = "9999999d6"'),
    "number": F + "uses = 99999999999",
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_what_is_past_a_limit_is_refused(table, kind):
    assert "limit" in refusal(table, HOSTILE[kind])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_example_works_as_windows_saves_it_and_without_the_file(table, encoding):
    (file := Path("my.toml")).write_text(EXAMPLE, encoding, newline="\r\n")
    play(table, "define my.toml")
    file.unlink()
    go_on(table, """
        add Mira --pc --hp 40
        spawn bog-wight --name Wight
        start --order Wight,Mira
        attack Wight Mira --d20 15,12 --d8 2
        attack Wight Mira --d20 2,2
        ! attack Wight Mira  # no claw left
        expect Mira hp=35 conditions=prone
    """)  # fmt: skip
    assert table.json("audit")["ok"]


def words_of(kind, seen):
    """Every key, step and fixed word that a definition can hold."""
    if isinstance(kind, inspect.StructType):
        if kind.cls not in seen and kind.cls.__name__ != "Weapon":
            seen.add(kind.cls)
            yield from filter(None, [kind.tag])
            for field in kind.fields:
                if field.name != "kind":
                    yield field.encode_name
                    yield from words_of(field.type, seen)
    elif isinstance(kind, inspect.LiteralType):
        yield from filter(None, kind.values)
    else:
        inner = (getattr(kind, name, None) for name in ("item_type", "value_type"))
        for part in (*getattr(kind, "types", ()), *filter(None, inner)):
            yield from words_of(part, seen)


@pytest.mark.parametrize(
    ("section", "words"),
    [
        ("Keys", words_of(inspect.type_info(Ability), set())),
        ("Steps", FUNCTIONS),
        ("Modifiers", [*modifiers.GIVES, *modifiers.ROLLS]),
        ("Events", triggers.EVENTS),
        ("Clauses", [*facts.OF_A_CREATURE, *facts.OF_THE_MOMENT]),
        ("Figures", [*formulas.OF_A_CREATURE, *formulas.OF_THE_USE, *formulas._LOOKUPS]),
    ],
)
def test_the_reference_is_whole(section, words):
    text = PAGE if section == "Keys" else PAGE.split(f"\n## {section}\n")[1].split("\n## ")[0]
    assert set(words) - set(re.findall(r"`([\w-]+)[^`]*`", text)) == set()


def test_the_pages_sample_is_from_the_example():
    assert re.search("```toml\n(.*?)```", PAGE, re.S)[1] in EXAMPLE
