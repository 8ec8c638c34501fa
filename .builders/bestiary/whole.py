"""A monster's traits: what the reader made of them, completed by the definitions in by_hand/.

A table there is `["MONSTERS".ABILITY]`, where MONSTERS are patterns joined by `;`. It takes the
place of the entry of that name, and has these keys besides an ability's own:

    adds      true if it goes on top of what the reader understood
    covers    other entries that it takes the place of
    besides   what of it changes nothing in a fight
"""

import re
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import msgspec
import plain
from source import Record

from fightlog.core.errors import Refusal
from fightlog.core.files.statblocks.wording import Reading
from fightlog.core.files.statblocks.wording.text import slug
from fightlog.core.model.definitions import Ability, StatBlock
from fightlog.core.model.values import Detail
from fightlog.core.rules.abilities.library import srd
from fightlog.core.rules.abilities.library.checking import check
from fightlog.core.rules.abilities.library.reading import ability_from
from fightlog.core.rules.systems.dnd5e.bestiary import Traits
from fightlog.core.rules.systems.dnd5e.creature.sheet import ARMOUR

# The data gives every form of a shapechanger one size.
SIZES = {
    "Vampire, Bat Form": "tiny",
    "Werebear, Bear Form": "large",
    "Werebear, Hybrid Form": "large",
    "Wererat, Rat Form": "small",
    "Weretiger, Tiger Form": "large",
}
# What these spells leave to the referee changes a roll, hit points or a condition.
PARTLY_LEFT = (
    "blade-barrier", "calm-emotions", "telekinesis", "time-stop", "wall-of-fire", "wall-of-force",
)  # fmt: skip


@cache
def _files() -> list[Record]:
    folder = Path(__file__).parent / "by_hand"
    return [tomllib.loads(file.read_text("utf-8")) for file in sorted(folder.glob("*.toml"))]


def by_hand(monster: str) -> Iterator[tuple[str, Record]]:
    for file in _files():
        for patterns, tables in file.items():
            if any(fnmatchcase(monster, pattern.strip()) for pattern in patterns.split(";")):
                yield from ((name, dict(table)) for name, table in tables.items())


def _on_top(ability: Ability | None, table: Record) -> Record:
    below = msgspec.json.decode(msgspec.json.encode(ability)) if ability else {}
    below.pop("left", None)
    lists = {key: [*below[key], *table[key]] for key in table if isinstance(below.get(key), list)}
    return {**below, **table, **lists}


def _standard(record: Record) -> Iterator[tuple[str, Record]]:
    """What its speeds and senses give it."""
    if "truesight" in record["senses"]:
        within = f"target within {plain.feet(record['senses']['truesight'])}"
        sight = [{"gives": "truesight", "when": [within]}, {"gives": "sees-in-darkness"}]
        yield "truesight", {"modifiers": sight}
    if (more := plain.feet(record["speed"].get("fly", "0")) - plain.speeds(record)[0]) > 0:
        faster = [{"gives": "speed", "value": f"+{more}"}]
        flying = {"do": "effect", "quiet": True, "lasts": "turn", "modifiers": faster}
        yield "take-wing", {"cost": "free", "range": 0, "steps": [flying]}


def _sheet(record: Record, abilities: dict[str, Ability]) -> dict[str, Detail | None]:
    """How it differs from the plain one."""
    sheet: dict[str, Detail | None] = {}
    worn = (slug(a["name"]) for ac in record["armor_class"] for a in ac.get("armor", ()))
    if suit := next((s for a in worn if (s := a.removesuffix("-armor")) in ARMOUR), None):
        sheet["armor"] = suit
    if "multiattack" in abilities and not abilities["multiattack"].routines:
        sheet["attacks"] = None
    if record["name"] in SIZES:
        sheet["size"] = SIZES[record["name"]]
    return sheet


def _is_partly_left(name: str) -> bool:
    spell = srd.definition(f"spell:{name}")
    return name in PARTLY_LEFT and bool(spell and spell.left)


def traits(record: Record, reading: Reading, block: StatBlock) -> tuple[Traits, list[str]]:
    """And the entries that nothing accounts for."""
    abilities = {ability.name: ability for ability in reading.abilities}
    besides, covered = [*reading.besides], set()
    for name, table in (*by_hand(record["name"]), *_standard(record)):
        covered |= {name, *table.pop("covers", ())}
        besides += table.pop("besides", ())
        read = abilities.get(name)
        if table.pop("adds", False):
            table = _on_top(read, table)
        if not table:
            abilities.pop(name, None)
            continue
        try:
            abilities[name] = ability_from("feature", name, table)
            check(abilities[name])
        except Refusal as refusal:
            raise SystemExit(f"{record['name']}, {name}: {refusal.reason}") from None
    unread = [e for e in reading.left if slug(re.split("[:(]", e)[0]) not in covered]
    left = [f"{a.name}: {part}" for a in abilities.values() for part in a.left]
    spells = (spell for a in abilities.values() if a.casting for spell in a.casting.spells)
    left += (f"spells: part of {spell}" for spell in spells if _is_partly_left(spell))
    senses = (re.sub(r" \(.*", "", line) for line in plain.speeds_and_senses(record))
    own = Traits(
        block.name, (*abilities.values(),), _sheet(record, abilities), (*left,), (*besides, *senses)
    )
    return own, unread
