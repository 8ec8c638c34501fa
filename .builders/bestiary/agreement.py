"""Checking what was read from the descriptions against the data's own fields."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from source import SECTIONS, Record

from fightlog.core.dice.forecast import mean
from fightlog.core.files.statblocks.wording.text import slug
from fightlog.core.model.definitions import StatBlock
from fightlog.core.rules.systems.dnd5e.bestiary import Traits

# Each was looked into, and the description's dice are the SRD's.
KNOWN = {
    "Aboleth: tentacle: does not deal 1d12 acid",
    "Assassin: sneak-attack: 4d6 does not come to 13",
    "Djinni: scimitar: does not deal 1d6 thunder",
    "Giant Rat (Diseased): bite: 1d4 + 2 does not come to 3",
}


def _parts(tree: Any) -> Iterator[Record]:
    if isinstance(tree, dict):
        yield tree
    for branch in tree.values() if isinstance(tree, dict) else tree:
        if isinstance(branch, dict | list | tuple):
            yield from _parts(branch)


def disagreements(record: Record, block: StatBlock, own: Traits) -> Iterator[str]:
    for entry in (entry for section in SECTIONS for entry in record.get(section, ())):
        name = slug(entry["name"].partition("(")[0])
        mine = [
            msgspec.to_builtins(part)
            for part in (*block.weapons, *own.abilities)
            if part.name in (name, f"legendary-{name}")
        ]
        if any(part.get("left") for part in mine):
            continue
        if mine or not any(line.startswith(entry["name"]) for line in own.besides):
            faults = (*_figures(entry, mine), *_averages(entry), *_spells(entry, own))
            named = (f"{name}: {fault}" for fault in faults)
            yield from (line for line in named if f"{record['name']}: {line}" not in KNOWN)


def _figures(entry: Record, mine: list[Record]) -> Iterator[str]:
    parts, text = [*_parts(mine)], str(mine)
    saves = {(p["ability"], p.get("dc")) for p in parts if "ability" in p}
    # The field for what a success does is often wrong, and the description is plain.
    halves = bool(re.search("half (as much|the)", entry["desc"]))
    if saves and "saving throw" in entry["desc"] and halves != ("'half': True" in text):
        yield "differs in what a success does"
    for field in _parts(entry):
        if "dc_value" in field:
            save = field["dc_type"]["index"], field["dc_value"]
            if save not in saves:
                yield f"has no save {save}"
        if "damage_dice" in field:
            dice = f"{field['damage_dice'].replace(' ', '')} {field['damage_type']['index']}"
            if dice not in text:
                yield f"does not deal {dice}"
    if " to hit," in entry["desc"] and entry["attack_bonus"] not in (
        p.get("to_hit") for p in parts
    ):
        yield f"is not {entry['attack_bonus']:+} to hit"
    if usage := entry.get("usage"):
        limit = usage.get("min_value") or usage.get("times") or 1
        if not any(limit in (p.get("recharge"), p.get("uses")) for p in mine):
            yield f"is not limited by {usage}"


def _averages(entry: Record) -> Iterator[str]:
    for average, dice in re.findall(r"(\d+) \((\d+d[\d +-]+)\)", entry["desc"]):
        if int(mean(dice)) != int(average):
            yield f"{dice} does not come to {average}"


def _spells(entry: Record, own: Traits) -> Iterator[str]:
    if not (given := entry.get("spellcasting")):
        return
    casting = next(a.casting for a in own.abilities if a.name == slug(entry["name"]))
    assert casting
    slots = tuple(given.get("slots", {}).values())
    if (given["ability"]["index"], slots) != (casting.ability, casting.slots):
        yield f"casts with {casting.ability} and {casting.slots}"
    if casting.dc and (given["dc"], casting.attack and given["modifier"]) != (
        casting.dc,
        casting.attack,
    ):
        yield f"has DC {casting.dc} and {casting.attack} to hit"
    uses = {spell["url"].rpartition("/")[2]: spell.get("usage", {}) for spell in given["spells"]}
    if odd := uses.keys() ^ casting.spells:
        yield f"differs in {sorted(odd)}"
    for spell, usage in uses.items():
        payers = [a.uses for a in own.abilities if spell in a.casts and a.cost != "legendary"]
        if "times" in usage and payers != [usage["times"]]:
            yield f"casts {spell} {payers} times a day"
