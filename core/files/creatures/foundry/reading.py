"""The whole actor."""

import re

from ....rules.common.stats import ABILITIES, SIZES, SKILLS
from ...nodes import Node
from ...statblocks import fields
from ...statblocks.wording import Entry
from ..figures import MOST_ENTRIES, Bonus, Figures, Uses, within_reason
from . import defence, magic
from .actors import SKILL_KEYS, Actor
from .attacks import arm_of, attack_of, is_magic
from .entries import entry_of

_SIZES = dict(zip(("tiny", "sm", "med", "lg", "huge", "grg"), SIZES, strict=True))
_WAYS = ("walk", "burrow", "climb", "fly", "swim")
_SENSES = ("blindsight", "darkvision", "tremorsense", "truesight")


def actor(document: Node) -> Figures:
    one = Actor(document)
    figures = Figures(
        document["name"].text,
        pc=not one.is_npc,
        max_hp=defence.most_hit_points(one),
        hp=one.system["attributes.hp.value"].number,
        temp_hp=one.system["attributes.hp.temp"].whole,
        hit_dice=fields.hit_dice(one.system["attributes.hp.formula"].text),
        ac=defence.armour_class(one),
        scores=one.scores,
        classes=[magic.calling(one, item) for item in one.classes],
    )
    _body(one, figures)
    _rolls(one, figures)
    defence.defences(one, figures)
    magic.slots(one, figures)
    magic.spells(one, figures)
    (_monster if one.is_npc else _character)(one, figures)
    figures.left += one.left
    return figures


def _distances(one: Actor, group: str, keys: tuple[str, ...]) -> str:
    """The actor's own figure wins over its race's. The oldest versions have only text."""
    race = next((item.system[group] for item in one.of("race")), Node())
    own = one.system[f"attributes.{group}"]
    unit = "m" if (own["units"] or race["units"]).text == "m" else "ft"
    found = []
    for key in keys:
        stored = (holder[path] for holder in (own, race) for path in (key, f"ranges.{key}"))
        figure = next((node.fraction for node in stored if node.fraction is not None), 0)
        if unit == "m":
            found += [f"{key} {round(figure / 0.3)}"] if figure else []
        elif distance := one.number(f"attributes.{group}.{key}", int(figure)):
            found.append(f"{key} {distance}")
    return ", ".join(found)


def _body(one: Actor, figures: Figures) -> None:
    system, sheet = one.system, figures.sheet
    race = next(iter(one.of("race")), None)
    kind = (race.system["type"] if race else Node()) or system["details.type"]
    named = {
        "size": _SIZES.get(one.text("traits.size")),
        "type": fields.size_and_type(kind["value"].text or kind.text)[1],
        "cr": one.challenge,
        "prof": one.prof,
        "exhaustion": min(max(system["attributes.exhaustion"].whole, 0), 6),
    }
    sheet |= {key: value for key, value in named.items() if value}
    old_speed = (
        f"{system['attributes.speed.value'].text}, {system['attributes.speed.special'].text}"
    )
    sheet |= fields.movement(_distances(one, "movement", _WAYS) or old_speed, figures.besides)
    senses = _distances(one, "senses", _SENSES) or system["traits.senses"].text
    sheet |= fields.senses(senses, figures.besides)
    if name := magic.name_of(race) if race else system["details.race"].text:
        words = re.findall(r"[\w-]+", name)
        # `Hill Dwarf`, `Dwarf (Hill)` and `Elf, Wood` are of the race that one word names.
        figures.race = [
            " ".join(words) or name,
            " ".join(reversed(words)),
            *([] if "Half" in words else words),
        ]


def _rolls(one: Actor, figures: Figures) -> None:
    diamond = one.flag("diamondSoul")
    for ability in ABILITIES:
        path = f"abilities.{ability}"
        skilled = bool(diamond or one.number(f"{path}.proficient"))
        more = one.prof * skilled + one.total("saves", f"{path}.bonuses.save")
        if more or not one.is_npc:
            figures.saves[ability] = one.modifier(ability) + more
    for key, skill in SKILL_KEYS.items():
        if one.training(key) != 0.5 and one.skill(key) != one.modifier(SKILLS[skill]):
            figures.skills[skill] = one.skill(key)
    figures.bonuses["saves"] = one.bonuses("saves", "bonuses.abilities.save")
    figures.bonuses["checks"] = one.bonuses(
        "checks", "bonuses.abilities.check", "bonuses.abilities.skill"
    )
    figures.bonuses["initiative"] = one.bonuses("initiative", "attributes.init.bonus")
    if one.flag("initiativeAlert"):
        figures.bonuses["initiative"].append(Bonus("Alert", one.prof if one.is_revised else 5))


def _character(one: Actor, figures: Figures) -> None:
    suit, shield = defence.worn(one)
    figures.sheet |= {"armor": kind} if suit and (kind := defence.kind_of(suit)) else {}
    figures.sheet |= {"shield": True} if shield else {}
    figures.revised = one.is_revised
    used = sum(
        (item.system["hd.spent"] or item.system["hitDiceUsed"]).whole for item in one.classes
    )
    if used > 0:
        figures.sheet["hit-dice"] = f"{max(one.level - used, 0)}/{one.level}"
    if not one.classes:
        figures.left.append("Its class and level, which the file lacks")
    figures.uses = magic.resources(one)
    for item in one.of("weapon", "feat", "equipment", "consumable"):
        name, uses = magic.name_of(item), magic.uses_of(one, item)
        if item.kind == "weapon":
            attack = attack_of(one, item)
            figures.arms += [arm_of(one, attack, figures)] if attack else []
        elif item.kind == "feat":
            (
                figures.feats if item.system["type.value"].text == "feat" else figures.features
            ).append(name)
        elif item.kind == "consumable" and (is_magic(item) or "Potion" in name):
            count = item.system["quantity"].whole
            figures.items += [name] if count > 0 and item.is_attuned else []
            uses = uses if uses and uses.most > 1 else Uses(name, count, count, "never")
        elif item.in_use and is_magic(item) and not ("+" in name and item.system["armor.value"]):
            figures.items.append(name)
        else:
            continue
        figures.uses += [uses] if uses else []
    if any(name.startswith("Extra Attack") for name in figures.features):
        figures.sheet["attacks"] = 2


def _monster(one: Actor, figures: Figures) -> None:
    figures.race = []
    has_spells = bool(figures.spells or figures.innate)
    if has_spells and one.casting:
        figures.sheet["casting"] = one.casting
    within_reason(one.of("weapon", "feat"), "traits and actions", MOST_ENTRIES)
    for item in sorted(one.of("weapon", "feat"), key=lambda item: item.kind != "feat"):
        if not (has_spells and "spellcasting" in item.name.lower()):
            figures.entries.append(entry_of(one, item))
    if (count := one.system["resources.legact.max"].whole) > 0:
        figures.entries = [entry for entry in figures.entries if entry.name]
        figures.entries.append(Entry("legendary", "", f"It can take {count} legendary actions."))
    figures.left += (item.name for item in one.of("equipment", "consumable") if is_magic(item))
