"""Saying what was read, so that it can be checked against the sheet."""

import re
from collections.abc import Iterator
from typing import Any

from ...model.definitions import StatBlock
from ...model.values import Weapon
from ...rules.common.stats import ABILITIES
from .figures import Figures, modifier, proficiency
from .kit import Kit, attack_figures

_LISTS = {
    "skill": "Skills", "resist": "Resists", "immune": "Immune to", "vulnerable": "Vulnerable to",
    "spells": "Spells", "slots": "Slots", "uses": "Uses",
}  # fmt: skip


def what_was_read(block: StatBlock, figures: Figures, kit: Kit, unit: str) -> tuple[str, ...]:
    sheet: dict[str, Any] = block.sheet
    who = [*sheet.get("class", ()), *sheet.get("subclass", ()), sheet.get("race", "")]
    who += [
        f"{sheet.get('size', '')} {block.type}".strip(),
        block.challenge and f"CR {block.challenge}",
    ]
    quicker = sum(bonus.value for bonus in figures.bonuses.get("initiative", []))
    head = {
        "AC": block.ac, "HP": block.hp, "temporary HP": figures.temp_hp or None,
        "speed": f"{sheet['speed']} {unit}" if "speed" in sheet else None,
        "initiative": f"{modifier(sheet.get('dex', 10)) + quicker:+}" if quicker else None,
        "exhaustion": sheet.get("exhaustion"),
    }  # fmt: skip
    scores = {a: sheet[a] for a in ABILITIES if a in sheet}
    more = sum(bonus.value for bonus in figures.bonuses.get("saves", []))
    saves = {a: modifier(score) for a, score in scores.items()}
    saves |= {key[:3]: int(key[4:]) for key in sheet.get("save", ())}
    saves |= {a: bonus + more for a, bonus in figures.saves.items()}
    acts = [a.name for a in block.abilities if a not in kit.own]
    acts += (name for name in kit.abilities if ":" not in name)
    acts += (a.name for a in kit.own if a.casts and block.abilities)
    lines = [
        ", ".join(filter(None, who)).replace(":", " ").capitalize().replace(", cr ", ", CR "),
        ", ".join(f"{label} {value}" for label, value in head.items() if value not in (None, "")),
        ", ".join(f"{a.title()} {score}" for a, score in scores.items()),
        _listing("Saves", [f"{a.title()} {bonus:+}" for a, bonus in saves.items()]),
        _listing("Attacks", [_attack(w, figures, kit) for w in block.weapons], "; "),
        _listing("Abilities", acts),
        _listing("Casts", [*dict.fromkeys(_spells(block, kit))]),
        *(_listing(label, [*map(_entry, sheet.get(key, ()))]) for key, label in _LISTS.items()),
        _listing("Besides, not applied", [*block.besides], "; "),
    ]
    return tuple(filter(None, lines))


def _spells(block: StatBlock, kit: Kit) -> Iterator[str]:
    """Those of a monster's traits."""
    for ability in block.abilities:
        if ability not in kit.own:
            yield from (*ability.casts, *(ability.casting.spells if ability.casting else ()))


def _listing(label: str, items: list[str], separator: str = ", ") -> str:
    return f"{label}: {separator.join(items)}" if items else ""


def _entry(entry: str) -> str:
    """`stealth=4` is `stealth +4`, and `ki=2/5` is `ki 2/5`."""
    return re.sub(r"=(\d+)$", r" +\1", entry).replace("=", " ")


def _attack(weapon: Weapon, figures: Figures, kit: Kit) -> str:
    to_hit, dice = weapon.to_hit, weapon.damage
    if to_hit is None and (arm := kit.weapons.get(weapon.name)):
        level = sum(calling.level for calling in figures.classes)
        to_hit, more = attack_figures(
            arm, figures, int(str(figures.sheet.get("prof", proficiency(level))))
        )
        more += sum(b.value for b in arm.damage) - kit.beyond_the_rules(arm.damage, "damage-bonus")
        if first := re.match(r"(\w+)((?:[+-]\d+(?![\dd]))*)(.*)", dice):
            more += sum(map(int, re.findall(r"[+-]\d+", first[2])))
            rest = first[3] if " " in first[3] else f"{first[3]} {weapon.damage_type}"
            dice = f"{first[1]}{f'{more:+}' if more else ''}{rest}".strip()
    return ", ".join(filter(None, (f"{weapon.name} {to_hit or 0:+}", dice)))
