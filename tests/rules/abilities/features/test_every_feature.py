"""Every feature and item of the SRD's classes and races, through all that reads a fight."""

import re
from importlib import import_module
from pkgutil import iter_modules

import pytest

from fightlog.core import (
    Act,
    Add,
    Attack,
    Cast,
    Check,
    Damage,
    Effect,
    Grapple,
    Next,
    Start,
    Viewer,
    open_log,
)  # fmt: skip
from fightlog.core.rules.abilities.interpreter import odd
from fightlog.core.rules.abilities.library import checking, srd
from fightlog.core.rules.abilities.library.reading import tables
from fightlog.projections import audit, result, status, transcript
from support.table import ROOT

FILES = {
    path.stem: tables(path.read_text("utf-8"), path.name)
    for path in sorted((ROOT / "core/rules/systems/dnd5e/data/features").glob("*.toml"))
    if not path.stem.startswith("traits")
}
NAMES = {file: [*t.get("feature", ()), *t.get("item", ())] for file, t in FILES.items()}
# The foe's maximum, which no other figure of these fights comes near.
SECRET_HP = 9876
FREE = {"cost": "free", "force": True}
OPTIONS = {"lay-on-hands": {"amount": 5}, "wild-shape": {"choose": "wolf"}}
AT_ANOTHER = {"stand-against-the-tide": "Imp", "grappler": "Pal"}


def attack(actor, target, face, weapon=None):
    return Attack(actor, target, weapon=weapon, faces={"d20": (face, face)}, **FREE)


def arena(log, file, has):
    """Hero is a foe, so that there is something to keep from the players."""
    own = file if "class" in FILES[file] else "fighter"
    sheet = {"class": (f"{own}:20",), "has": tuple(has), "slots": ("3/4",) * 5}
    sheet |= dict.fromkeys(("str", "dex", "con", "int", "wis", "cha"), 14)
    sheet["shield"] = file == "common"
    fight = log.new("arena", seed=5)
    fight.apply_all([
        Add("Hero", hp=SECRET_HP, weapons=("longsword", "longbow"), sheet=sheet),
        Add("Imp", hp=900),
        Add("Pal", hp=900, pc=True, weapons=("mace", "sling"),
            sheet={"size": "large", "type": "undead"}),
        Start(order=("Hero", "Pal", "Imp")),
    ])  # fmt: skip
    return fight


def skirmish(file):
    """Something for each trigger and response of that file to answer."""
    particular = {
        "monk": [Act("Hero", "flurry-of-blows", "Pal", faces={"d20": (19, 19)}, **FREE)],
        "warlock": [Cast("Hero", "eldritch-blast", ("Pal",), faces={"d20": (19,)}, **FREE)],
        "sorcerer": [Cast("Hero", "fire-bolt", ("Pal",), faces={"d20": (19,)}, **FREE)],
        "paladin": [Cast("Hero", "mage-armor", ("Pal",), **FREE)],
        "common": [Grapple("Hero", "Pal", faces={"d20": (20, 1)}, **FREE)],
        "items-weapons": [attack("Hero", "Pal", 19, "quarterstaff")],
    }
    return [
        *particular.get(file, ()), attack("Hero", "Pal", 20), attack("Hero", "Pal", 1),
        attack("Hero", "Pal", 19, "unarmed"), attack("Pal", "Hero", 20), attack("Pal", "Hero", 1),
        attack("Pal", "Imp", 19), attack("Pal", "Hero", 20, "sling"), Check(("Hero",), "stealth"),
        Damage(("Hero",), "9 bludgeoning", save="dex", dc=99),
    ]  # fmt: skip


def declarations(ability):
    """Each way to use it."""
    for spell in ability.casts[:1]:
        found = srd.definition(f"spell:{spell}")
        named = () if found.answers or (found.range == 0 and not found.area) else ("Pal",)
        choice = "wolf" if found.form else None
        yield Cast("Hero", spell, named, use=(ability.name,), choose=choice, **FREE)
    declared = ability.steps or ability.lasting or ability.cost
    for choice, use in ability.variants.items() or [(None, ability)] * bool(declared):
        alone = use.answers or (use.range == 0 and not use.area)
        target = AT_ANOTHER.get(ability.name, None if alone else "Pal")
        options = {"choose": choice, **OPTIONS.get(ability.name, {})}
        yield Act("Hero", ability.name, target, force=True, **options)


def test_each_passes_the_checks_of_a_file_and_has_a_name_of_its_own():
    names = [name for names in NAMES.values() for name in names]
    assert len(names) == len(set(names)) > 300
    for tables_by_kind in FILES.values():
        for kind, named in tables_by_kind.items():
            for name, table in named.items():
                ability = srd.definition(srd.key_of(kind, name))
                checking.check(ability)
                assert bool(ability.left) == ("left" in table), f"Another file defines {name}."
                granted = (name for names in ability.grants.values() for name in names)
                assert {*granted, *ability.changes} <= set(names)
                assert all(srd.definition(f"spell:{spell}") for spell in ability.casts)


def test_no_two_of_the_engines_functions_share_a_name():
    modules = (import_module(f".{m.name}", odd.__name__) for m in iter_modules(odd.__path__))
    assert sum(len(module.ODD) for module in modules) == len(odd.ODD)


def test_the_twelve_classes_have_a_subclass_each():
    assert sorted(s.classes[0] for s in srd.every("subclass")) == sorted(srd.names("class"))
    assert len(srd.names("class")) == 12


@pytest.mark.parametrize("file", FILES)
def test_each_is_recorded_told_screened_undone_amended_and_audited(file):
    with open_log(":memory:") as log:
        fight = arena(log, file, NAMES[file])
        fight.apply_all(skirmish(file))
        if file == "monk":
            fight.apply(Act("Hero", "deflect-missiles", force=True))
        before, used = status(fight).combatants, []
        for ability in map(srd.definition, NAMES[file]):
            for action in declarations(ability) if ability.name != "deflect-missiles" else ():
                receipt = fight.apply(action)
                told, shown = (result(receipt, **who).text for who in ({}, {"viewer": Viewer()}))
                assert getattr(action, "spell", ability.name) in told
                assert isinstance(action, Cast) or all(part in told for part in ability.left)
                assert str(SECRET_HP) not in shown
                assert not re.search("[0-9] of [0-9]", shown)
                fight.undo()
                assert status(fight).combatants == before
                used += [action] if not ability.answers and not ability.variants else []

        # Then all at once, with time passing, and decided afresh from the first blow.
        fight.apply_all([*used[:12], Effect(("Hero",), "frightened"), Next(), Next(), Next()])
        after = status(fight).combatants
        fight.amend(6, why="The same again.", bonus=("0",))
        assert status(fight).combatants == after
        assert str(SECRET_HP) not in " ".join(line.text for line in transcript(fight, players=True))
        assert audit(fight).ok
