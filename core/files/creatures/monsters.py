"""Monsters: the JSON of 5e-bits, Open5e and Improved Initiative, and the figures of any block."""

import re
from collections.abc import Iterator
from typing import Any

from ...rules.systems.dnd5e.creature.sheet import ABILITY_NAMES
from ..nodes import Node
from ..statblocks import fields
from ..statblocks.marks import prose, typed
from ..statblocks.printed import Printed
from ..statblocks.wording import Entry
from .figures import Bonus, Figures, modifier

_SECTIONS: dict[str, Any] = {
    "special_abilities": "trait", "traits": "trait", "actions": "action", "bonus_actions": "bonus",
    "reactions": "reaction", "legendary_actions": "legendary", "mythic_actions": "other",
    "lair_actions": "other",
}  # fmt: skip
_DEFENCES = {
    "resist": ("damage_resistances",),
    "immune": ("damage_immunities", "condition_immunities"),
    "vulnerable": ("damage_vulnerabilities",),
}
_SENSES = ("blindsight", "darkvision", "tremorsense", "truesight")


def figures_of(block: Printed) -> Figures:
    field = block.fields
    figures = Figures(
        block.name,
        max_hp=fields.leading_number(field.get("hp", "")),
        hit_dice=fields.hit_dice(field.get("hp", "")),
        ac=fields.leading_number(field.get("ac", "")),
        scores=block.scores,
        skills=fields.bonuses(field.get("skill", ""), of_skills=True),
        entries=block.entries,
        base=block.base,
        without=block.without,
    )
    for ability, bonus in fields.bonuses(field.get("save", ""), of_skills=False).items():
        if ability not in block.scores or bonus != modifier(block.scores[ability]):
            figures.saves[ability] = bonus
    initiative = re.match(r"([+-]?) ?(\d{1,2})\b", field.get("initiative", ""))
    if initiative and "dex" in block.scores:
        more = int(initiative[1] + initiative[2]) - modifier(block.scores["dex"])
        figures.bonuses["initiative"] = [Bonus("", more)]
    size, kind = fields.size_and_type(field.get("kind", ""))
    rating = fields.challenge(field.get("cr", ""))
    stated = fields.leading_number(field.get("prof", ""))
    prof = stated or (rating and fields.proficiency_at(rating))
    named = {"size": size, "type": kind, "cr": rating, "prof": prof}
    figures.sheet = {key: value for key, value in named.items() if value}
    figures.sheet |= fields.movement(field.get("speed", ""), figures.besides)
    figures.sheet |= fields.senses(field.get("senses", ""), figures.besides)
    for option in fields.DEFENCES:
        if found := fields.defences(field.get(option, ""), option, figures.left):
            figures.sheet[option] = tuple(found)
    if other := re.search(r"[(,] ?(\d+ (?:with|in|while) [^()]*)", field.get("ac", "")):
        figures.left.append(f"AC {other[1]}")
    return figures


def _named(node: Node) -> str:
    """Text, or a reference with a name, or a list of either."""
    if isinstance(node.value, list):
        return "; ".join(item["name"].text or item.text for item in node)
    return node["name"].text or node.text


def _table(node: Node) -> str:
    return node.text or ", ".join(f"{key} {v.text}" for key, v in node.pairs if v.text[:1].strip())


def from_api(record: Node) -> Printed:
    """5e-bits and both versions of Open5e, which share most of their keys."""
    block = Printed(record["name"].text)
    for name, short in ABILITY_NAMES.items():
        if (score := (record["ability_scores"] or record)[name].number) is not None:
            block.scores[short] = score
    listed = {
        p["proficiency.name"].text or p["name"].text: p["value"].text
        for p in record["proficiencies"]
    }
    saves = [f"{k.partition(':')[2]} {n}" for k, n in listed.items() if k.startswith("Saving")]
    saves += [f"{name} {n}" for name in ABILITY_NAMES if (n := record[f"{name}_save"].text)]
    skills = [f"{k.partition(':')[2]} {n}" for k, n in listed.items() if k.startswith("Skill")]
    rating = next(
        filter(None, (record[f"challenge_rating{end}"].text for end in ("", "_text", "_decimal"))),
        "",
    )
    ranges = (f"{sense} {record[f'{sense}_range'].whole}" for sense in _SENSES)
    block.fields = {
        "kind": f"{_named(record['size'])} {_named(record['type'])}",
        "ac": _armour(record["armor_class"]),
        "hp": f"{record['hit_points'].text} ({_hit_dice(record, block.scores.get('con', 10))})",
        "speed": _table(record["speed"] or record["speed_all"]),
        "save": ", ".join([*saves, _table(record["saving_throws"])]),
        "skill": ", ".join([*skills, _table(record["skills"] or record["skill_bonuses"])]),
        "senses": _table(record["senses"]) or ", ".join(ranges),
        "cr": rating,
        "prof": record["proficiency_bonus"].text,
        "initiative": (record["initiative_bonus"] or Node()).text,
    }
    holder = record["resistances_and_immunities"] or record
    for option, keys in _DEFENCES.items():
        words = (holder[f"{key}_display"].text or _named(holder[key]) for key in keys)
        block.fields[option] = prose("; ".join(words))
    if intro := record["legendary_desc"].text:
        block.entries.append(Entry("legendary", "", prose(intro)))
    for key, section in _SECTIONS.items():
        items = sorted(record[key], key=lambda item: item["order_in_statblock"].whole)
        block.entries += (_entry(section, item) for item in items if item["name"].text)
    return block


def _armour(node: Node) -> str:
    """Of several, the one with all its armour on. One under a spell or a condition is a remark."""
    if not isinstance(node.value, list):
        return node.text
    usual = [way for way in node if way["type"].text not in ("spell", "condition")]
    worn = [way for way in usual if way["armor"] and "form" not in way["desc"].text.lower()]
    chosen = (worn[-1:] or usual or [node.first])[0]
    for way in node:
        cause = _named(way["spell"] or way["condition"]) or way["desc"].text
        if way.value is not chosen.value and (cause or worn):
            words = f"with {cause}" if cause else "with no shield or armour"
            return f"{chosen['value'].text} ({way['value'].text} {words})"
    return chosen["value"].text


def _hit_dice(record: Node, con: int) -> str:
    """`hit_dice` alone leaves Constitution out."""
    dice = record["hit_points_roll"].text or record["hit_dice"].text
    plain = re.fullmatch(r"(\d{1,3})d\d+", dice)
    return f"{dice}{int(plain[1]) * modifier(con):+}" if plain and modifier(con) else dice


def _entry(section: Any, item: Node) -> Entry:
    kind = item["action_type"].text.lower().removesuffix("_action")
    if kind:
        section = kind if kind in ("action", "bonus", "reaction", "legendary") else "other"
    name = typed(item["name"].text).rstrip(".")
    remarks = [
        remark for remark in _limits(item, section) if remark[:5].lower() not in name.lower()
    ]
    text = item["desc"].text or "\n".join(line.text for line in item["desc"])
    return Entry(section, " ".join([name, *(f"({remark})" for remark in remarks)]), prose(text))


def _limits(item: Node, section: str) -> Iterator[str]:
    """As a book prints them after the name."""
    usage = item["usage"] or item["usage_limits"]
    kind = usage["type"].text.lower().replace("_", " ")
    figure = (usage["times"] or usage["min_value"] or usage["param"]).whole
    if kind == "per day":
        yield f"{figure}/Day"
    elif "rest" in kind:
        long_only = [rest.text for rest in usage["rest_types"]] == ["long"]
        yield f"Recharges after a {'Long' if long_only else 'Short or Long'} Rest"
    elif kind.startswith("recharge") and figure:
        yield f"Recharge {figure}" + "-6" * (figure < 6)
    if section == "legendary" and (cost := item["legendary_action_cost"].whole) > 1:
        yield f"Costs {cost} Actions"


def from_tracker(record: Node) -> Figures:
    """Improved Initiative: a stat block, or a character that holds one and its current HP."""
    stats = record["StatBlock"] or record
    block = Printed(record["Name"].text or stats["Name"].text)
    for key, score in stats["Abilities"].pairs:
        if key.lower() in ABILITY_NAMES.values() and score.number is not None:
            block.scores[key.lower()] = score.whole
    words = {key: ", ".join(item.text for item in value) for key, value in stats.pairs}
    bonuses = {
        key: ", ".join(f"{item['Name'].text} {item['Modifier'].whole}" for item in stats[key])
        for key in ("Saves", "Skills")
    }
    texts = {
        "kind": stats["Type"].text,
        "ac": f"{stats['AC.Value'].text} {stats['AC.Notes'].text}" if stats["AC.Value"] else "",
        "hp": f"{stats['HP.Value'].text} {stats['HP.Notes'].text}" if stats["HP.Value"] else "",
        "speed": words.get("Speed", ""),
        "senses": words.get("Senses", ""),
        "save": bonuses["Saves"],
        "skill": bonuses["Skills"],
        "resist": words.get("DamageResistances", ""),
        "immune": f"{words.get('DamageImmunities', '')}; {words.get('ConditionImmunities', '')}",
        "vulnerable": words.get("DamageVulnerabilities", ""),
        "cr": stats["Challenge"].text,
    }
    block.fields = {key: typed(text) for key, text in texts.items()}
    for key, section in _SECTIONS.items():
        for item in stats[key.title().replace("_", "")]:
            name, usage = typed(item["Name"].text).rstrip("."), typed(item["Usage"].text)
            name = "" if name.lower() == "legendary actions" else name
            name += f" ({usage.strip('()')})" if usage and usage not in name else ""
            if name or section == "legendary":
                block.entries.append(Entry(section, name, prose(item["Content"].text)))
    figures = figures_of(block)
    figures.bonuses["initiative"] = [Bonus("", stats["InitiativeModifier"].whole)]
    figures.hp = record["CurrentHP"].number
    figures.pc = stats["Player"].text == "player"
    if figures.pc:  # its Challenge is its level
        rating = str(figures.sheet.pop("cr", ""))
        figures.sheet |= {"level": int(rating)} if rating.isdigit() and int(rating) else {}
    return figures
