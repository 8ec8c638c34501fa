"""An NPC's items as the entries of a stat block, with the figures that Foundry would fill in."""

import html
import re
from typing import Any

from ....rules.common.stats import SKILLS
from ....rules.systems.dnd5e.creature.sheet import ABILITY_NAMES
from ...nodes import Node
from ...statblocks.marks import prose
from ...statblocks.wording import Entry
from .actors import SKILL_KEYS, Actor, Item
from .attacks import (
    Attack,
    Damage,
    attack_of,
    damage_of,
    feet,
    formula_of,
    is_proficient,
    ranges,
    two_handed,
)
from .formulas import Sum

_SECTIONS: dict[str, Any] = {
    "action": "action", "bonus": "bonus", "reaction": "reaction", "legendary": "legendary",
    "lair": "other", "mythic": "other",
}  # fmt: skip
_FULL = {short: name.title() for name, short in ABILITY_NAMES.items()}
_ENRICHER = re.compile(r"\[\[/?(\w*)((?:[^\[\]]|\[[^\[\]]*\]){0,300})\]\](?:\{([^{}]*)\})?")
_LINK = re.compile(r"[@&](\w+)\[([^\[\]]*)\](?:\{([^{}]*)\})?")
_TO_HIT = re.compile(r"(Attack(?: Roll)?: ?)[+-]? ?\d+")
_FIRST_DAMAGE = re.compile(r"(Hit: ?)(?:\d+ ?\(\d*d[^()]*\)|\d*d\d+(?: ?[+-] ?\d+)?)")
_CHATTER = re.compile(
    r"(?m)^(?:Foundry Note\b[\s\S]*|The [^.\n]{1,60} attacks with its [^.\n]*\..*)"
)
# Those that an enricher takes its figures from, if it names none.
_ACTIVITIES = {
    "damage": ("attack", "damage", "save"), "heal": ("heal",), "healing": ("heal",),
    "save": ("save",), "check": ("check",),
}  # fmt: skip
_AREAS = {"radius": "Emanation"}


def entry_of(actor: Actor, item: Item) -> Entry:
    attack = attack_of(actor, item)
    activation = (item.activities[0] if item.activities else item.system)["activation"]
    section = _SECTIONS.get(activation["type"].text, "action" if attack else "trait")
    if "trait" in item.properties:
        section = "trait"
    name, text = prose(item.name).rstrip("."), _described(actor, item, attack)
    if name.lower() in ("legendary actions", "lair actions"):
        return Entry("legendary", "", text) if name[1] == "e" else Entry("other", name, text)
    cost = (activation["value"] or activation["cost"]).whole
    remarks = [_limit(actor, item), f"Costs {cost} Actions" * (section == "legendary" and cost > 1)]
    remarks = [f"({remark})" for remark in remarks if remark and "(" not in name]
    return Entry(section, " ".join([name, *remarks]), text)


def _limit(actor: Actor, item: Item) -> str:
    own = [activity for activity in item.activities[:1] if activity["type"].text != "cast"]
    uses = next((h["uses"] for h in (item.system, *own) if h["uses.max"]), item.system["uses"])
    recovery = uses["recovery"].first
    period = (uses["per"] or recovery["period"]).text
    if face := item.system["recharge.value"].whole or (
        period == "recharge" and (recovery["formula"].whole or 6)
    ):
        return f"Recharge {face}" + "-6" * (face < 6)
    if item.name.startswith("Legendary Resistance"):
        return f"{actor.system['resources.legres.max'].whole or uses['max'].whole or 3}/Day"
    if period == "sr":
        return "Recharges after a Short or Long Rest"
    return (
        f"{uses['max'].whole}/Day" if uses["max"].whole and period in ("day", "lr", "dawn") else ""
    )


def _described(actor: Actor, item: Item, attack: Attack | None) -> str:
    text = html.unescape(re.sub(r"&#\d{8,}", "", item.system["description.value"].text))
    text = _ENRICHER.sub(lambda m: _enriched(actor, item, attack, m), " ".join(text.split()))
    text = _LINK.sub(lambda m: m[3] or _linked(actor, m[1], m[2]), text)
    text = _CHATTER.sub("", prose(text)).strip()
    if not attack:
        return text
    # The description is only a copy: Foundry rolls the item's own figures.
    damage = _damage(actor, item, attack.activity, attack)
    if not _TO_HIT.search(text):
        is_gear = item.kind == "weapon" and not re.search("saving throw|target", text, re.I)
        line = f"{_attack_line(actor, attack)}. {_hit_line(actor, attack, damage)}."
        return line if is_gear else f"{line} {text}".strip()
    text = _TO_HIT.sub(lambda m: f"{m[1]}{_to_hit(actor, attack):+}", text, count=1)
    if damage and damage[0][0].dice:
        text = _FIRST_DAMAGE.sub(lambda m: m[1] + _amount(damage[0][0]), text, count=1)
    return text


def _to_hit(actor: Actor, attack: Attack) -> int:
    if attack.flat:
        return attack.bonus
    general = actor.total("attacks", f"bonuses.{attack.kind}.attack")
    skill = actor.prof * is_proficient(actor, attack.item)
    return actor.modifier(attack.ability) + skill + attack.bonus + attack.magic + general


def _damage(actor: Actor, item: Item, activity: Node, attack: Attack | None) -> Damage:
    attack = attack if attack and attack.activity.value is activity.value else None
    ability = attack.ability if attack else activity["save.dc.calculation"].text
    damage = damage_of(actor, item, activity, actor.modifier(ability))
    if attack and damage:
        more = attack.magic + actor.total("damage", f"bonuses.{attack.kind}.damage")
        damage[0] = damage[0][0].plus(Sum((), more)), damage[0][1]
    return damage


def _amount(dice: Sum) -> str:
    return f"{dice.average} ({dice})" if dice.dice else str(dice)


def _amounts(damage: Damage) -> str:
    return " damage plus ".join(f"{_amount(dice)} {kind}".strip() for dice, kind in damage)


def _attack_line(actor: Actor, attack: Attack) -> str:
    item, distances = attack.item, ranges(attack)
    thrown, melee = "thr" in item.properties and len(distances) > 1, attack.kind[0] == "m"
    reach = feet(item.system["range"], "reach") or (melee and len(distances) == 1 and distances[0])
    near = f"reach {reach or (10 if 'rch' in item.properties else 5)} ft."
    far = f"range {'/'.join(map(str, distances))} ft."
    how, where = ("Melee", near) if melee or not distances else ("Ranged", far)
    how, where = ("Melee or Ranged", f"{near} or {far}") if thrown else (how, where)
    what = "Spell" if attack.kind.endswith("sak") else "Weapon"
    return f"{how} {what} Attack: {_to_hit(actor, attack):+} to hit, {where}, one target"


def _hit_line(actor: Actor, attack: Attack, damage: Damage) -> str:
    line = f"Hit: {_amounts(damage)} damage" if damage else "Hit:"
    if len(damage) == 1 and (other := two_handed(actor, attack.item, damage[0][0])):
        line += f", or {_amount(other)} {damage[0][1]} damage if used with two hands"
    return line


def _dc(actor: Actor, activity: Node) -> str:
    dc = (activity["save"] or activity["check"])["dc"]
    way = dc["calculation"].text
    if way:
        return str(8 + actor.prof + actor.modifier(actor.casting if way == "spellcasting" else way))
    return str(dc["formula"] and actor.sum(dc["formula"].text) or "?")  # noqa: RUF021


def _enriched(actor: Actor, item: Item, attack: Attack | None, found: re.Match[str]) -> str:
    """What Foundry shows for `[[/damage average]]` and its like."""
    command, label = found[1], found[3]
    words = [word for word in found[2].partition("#")[0].split() if "=" not in word]
    options = dict(re.findall(r'(\w+)="?([^\s"]*)', found[2]))
    flags = {"average", "extended", "long", "lowercase", "capitalize", "uppercase", "temp"}
    extended = "extended" in words or options.get("format") == "extended"
    words = [word for word in words if word not in flags]
    wanted = _ACTIVITIES.get(command)
    fitting = [a for a in item.activities if not wanted or a["type"].text in wanted]
    if command == "damage":
        fitting.sort(key=lambda a: not (a["damage.parts"] or a["type"].text == "attack"))
    activity = item.system["activities"][options.get("activity", "?")] or next(
        iter(fitting), Node()
    )
    if command == "lookup":
        return _looked_up(actor, item, activity, "".join(words[:1]).lstrip("@")) or label or "?"
    if label:
        return label
    if command == "attack" and attack:
        return _attack_line(actor, attack) if extended else f"{_to_hit(actor, attack):+}"
    if command in ("damage", "heal", "healing"):
        kinds = [word for word in words if word.isalpha()] or [options.get("type", "")]
        formula = options.get("formula") or " ".join(word for word in words if not word.isalpha())
        if formula := formula or (command != "damage" and formula_of(activity["healing"])[0]) or "":
            dice = actor.sum(formula, mod=actor.modifier(attack.ability if attack else ""))
            damage = [(dice, kinds[0] if command == "damage" else "")] if dice else []
        else:
            damage = _damage(actor, item, activity, attack)
        if extended and attack:
            return _hit_line(actor, attack, damage)
        if command != "damage":
            return f"{_amounts(damage) or '?'} {'Temporary ' * ('temp' in found[2])}Hit Points"
        return (_amounts(damage) or "?") + " damage" * extended
    if command == "save":
        ability = options.get("ability") or next(
            filter(str.isalpha, words), activity["save.ability"].first.text
        )
        stated = options.get("dc") or next((word for word in words if not word.isalpha()), "")
        dc = (actor.sum(stated) or "?") if stated else _dc(actor, activity)
        is_long = "long" in found[2]
        return f"DC {dc} {_FULL.get(ability[:3].lower(), '?')}" + " saving throw" * is_long
    if command in ("check", "skill"):
        return _check(actor, activity, words, options) + " check" * ("long" in found[2])
    if command == "item":
        return _linked(actor, "item", " ".join(words))
    return " ".join(words) if command in ("r", "roll", "gmr", "br") else command + found[2]


def _check(actor: Actor, activity: Node, words: list[str], options: dict[str, str]) -> str:
    """`DC 12 Strength (Athletics)`."""
    named = [options.get("skill"), options.get("ability"), *words]
    named += (node.text for node in (*activity["check.associated"], activity["check.ability"]))
    skills = (SKILL_KEYS.get(word, word) for word in named if word)
    skill = next((word for word in skills if word in SKILLS), "")
    ability = next((w[:3] for w in named if w and w[:3] in _FULL and w not in SKILLS), "")
    stated = options.get("dc") or next(filter(str.isdigit, words), "")
    dc = (actor.sum(stated) or "?") if stated else activity and _dc(actor, activity)
    what = _FULL.get(ability or SKILLS.get(skill, ""), "") + f" ({skill.title()})" * bool(skill)
    return f"DC {dc} {what}" if dc else what


def _whom(activity: Node) -> str:
    """`one creature`, `each creature` or `three willing creatures`."""
    count, kind = (activity[f"target.affects.{key}"].text for key in ("count", "type"))
    kind = {"willing": "willing creature", "creatureOrObject": "creature or object"}.get(kind, kind)
    if not count and activity["target.template.type"]:
        return f"each {kind or 'creature'}"
    return kind and (f"one {kind}" if count in ("", "1") else f"{count} {kind}s")


def _looked_up(actor: Actor, item: Item, activity: Node, path: str) -> str:
    if path == "name":
        return actor.document["name"].text
    if path.endswith("dc.value"):
        return _dc(actor, activity)
    if path == "target.affects.labels.statblock":
        return _whom(activity)
    if path == "healing.formula":
        return str(actor.sum(formula_of(activity["healing"])[0]) or "")
    if path == "item.range.reach" and not item.system["range.reach"]:
        return "10" if "rch" in item.properties else "5"
    own = "range" if path.startswith("range") else "target"
    if path.startswith(own) and not activity[path]:
        return item.system[path].text
    shown = activity[path].text or item.system[path.removeprefix("item.")].text
    if path == "target.template.width" and not shown:
        return "5"
    return _AREAS.get(shown, shown) or actor.lookup(path) or ""


def _linked(actor: Actor, kind: str, target: str) -> str:
    """A link with no label of its own shows the name of what it leads to."""
    if kind.lower() == "reference":
        return re.sub(r" \w+=\S*|^\w+=", "", target)
    return actor.names.get(target.rpartition(".")[2], target if kind == "item" else "?")
