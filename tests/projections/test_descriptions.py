"""An ability's description, which is made from its definition."""

import re
from functools import cache

import pytest

from fightlog import projections


@cache
def texts():
    return {x["name"]: x["text"] for x in (*projections.abilities(), *projections.spells())}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("lesser-restoration", "poisoned, deafened or disease: ends what is chosen."),
        ("command", "Wis save, or else, as its next turn starts: what is chosen. As halt:"),
        ("imprisonment", "As burial, hedged-prison or minimus:"),
        ("heat-metal", "While it lasts: as a bonus action, the same again."),
        ("lay-on-hands", "again if --amount is at least 10"),
        (
            "invisibility",
            "Invisible (until it attacks); when it casts a spell: after that, it ends",
        ),
        ("spiritual-weapon", "it moves up to 20 ft, and the same again"),
        ("hunters-mark", "it goes to a new target if its quarry has dropped"),
        ("enlarge-reduce", "it is one size smaller"),
        ("vicious-mockery", "disadvantage on its next attack"),
        ("stunning-strike", "Con save (DC 8 + proficiency + Wis)"),
        ("rage", "no limit from 20"),
    ],
)
def test_it_reads_as_a_player_would_say_it(name, words):
    assert words in texts()[name]


def test_none_shows_the_engines_bookkeeping_or_a_broken_phrase():
    slip = re.compile(r"`|caught by|\(as chosen\)|[;:,]\.|, ,|\b(\w{3,}) \1\b|\ba [aei]|\0")
    assert {name: text for name, text in texts().items() if slip.search(text)} == {}
    assert texts()["shield"].count("+5 AC") == 1


@pytest.mark.parametrize(
    ("monster", "words", "count"),
    [
        ("troll", "deals acid or fire: regeneration stopped", 1),
        ("cockatrice", "newly", 0),
        ("magmin", "When it dies", 1),
        ("androsphinx", "with no slot", 0),
        ("merrow", "1 (claws or harpoon)", 1),
    ],
)
def test_a_monsters_traits_say_each_thing_once(table, monster, words, count):
    assert table(f"monsters {monster}").count(words) == count


def test_a_clause_may_have_or_in_its_own_words(table, tmp_path):
    (tmp_path / "own.toml").write_text(
        '[spell.dim]\nlevel = 1\nrange = 30\nonly = ["{target.int < 4}: its Int is 3 or less"]\n'
        'steps = [{ do = "damage", dice = "1d6 psychic" }]\n'
    )
    table.run(f"new f\ndefine {tmp_path / 'own.toml'}")
    assert "Only if its Int is 3 or less." in table("spells dim")
