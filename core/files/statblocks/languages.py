"""Attacks in other languages than English, as far as their figures go."""

import re

from msgspec.structs import replace

from .wording import Entry

# The stems of each damage type in Spanish, Portuguese, French, Italian and German.
_TYPES = {
    "slashing": "cortante|tranchant|taglient|hieb",
    "piercing": "perforant|perfurant|stich",
    "bludgeoning": "contundent|concuss|contondant|wucht",
    "acid": "[áa]cid|säure",
    "cold": "fr[íi]o|froid|freddo|kälte",
    "fire": "fuego|fogo|feu|fuoco",
    "force": "fuerza|energia|force|forza|energie",
    "lightning": "rel[áa]mpago|el[ée]c?tric|foudre|fulmine|blitz",
    "necrotic": "n[eé][ck]r[óo]ti",
    "poison": "veneno|poison|veleno|gift",
    "psychic": "ps[íi]quic|psychi|psichic",
    "radiant": "radiant|radios|gleißend",
    "thunder": "trueno|trov|tonnerre|tuono|schall",
}
_ATTACK = re.compile(
    r"(?P<kind>[^:.]{0,60}(?:ataque|attaque|attacco|angriff)[^:.]{0,60}): ?(?P<bonus>[+-]?\d{1,2})"
    r"(?P<reach>[^:]{0,160}): ?\d+ ?\((?P<dice>\d+[dw]\d+(?: ?[+-] ?\d+)?)\)(?P<type>[^.(]{0,50})"
    r"(?P<rest>.*)",
    re.I | re.S,
)


def in_english(entry: Entry, left: list[str]) -> Entry:
    """Only the attack's bonus, reach and first damage are taken. The rest of it is `left`."""
    found = _ATTACK.match(f" {entry.text}")
    if not found:
        return entry
    words = found["type"].lower()
    kinds = [(at.start(), k) for k, stem in _TYPES.items() if (at := re.search(stem, words))]
    if not kinds:
        return entry
    scale = 1 / 0.3 if re.search(r"\d ?m(?:\b|[eè]t)", found["reach"]) else 1
    figures = re.findall(r"\d{1,4}(?:[.,]\d+)?", found["reach"])
    feet = [round(float(figure.replace(",", ".")) * scale) for figure in figures] or [5]
    if len(feet) > 2:
        how, where = "Melee or Ranged", f"reach {feet[0]} ft. or range {feet[1]}/{feet[2]}"
    elif re.search(r"dist[aâ]n|fernkampf", found["kind"].lower()):
        how, where = "Ranged", f"range {'/'.join(map(str, feet))}"
    else:
        how, where = "Melee", f"reach {feet[0]}"
    if found["rest"].strip(". \n"):
        left.append(f"{entry.name}: all but its first damage, as it is not in English")
    dice = found["dice"].lower().replace("w", "d")
    return replace(
        entry,
        text=f"{how} Weapon Attack: {int(found['bonus']):+} to hit, {where} ft., one target. "
        f"Hit: 1 ({dice}) {min(kinds)[1]} damage.",
    )
