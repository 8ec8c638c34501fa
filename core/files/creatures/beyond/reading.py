"""The whole character."""

from ....rules.common.stats import SIZES, SKILLS
from ....rules.systems.dnd5e.creature.sheet import SRD_CONDITIONS
from ...nodes import Node
from ...statblocks import fields
from ..figures import Bonus, Figures, Uses
from . import defence, magic, weapons
from .modifiers import FULL_NAMES, STATS, Character

_SIZES = dict(enumerate(SIZES, 2))
_CONDITIONS = dict(enumerate(SRD_CONDITIONS, 1))
_TYPES = {
    1: "aberration", 2: "beast", 3: "celestial", 4: "construct", 6: "dragon", 7: "elemental",
    8: "fey", 9: "fiend", 10: "giant", 13: "monstrosity", 14: "ooze", 15: "plant", 16: "undead",
}  # fmt: skip
_SKILL_IDS = dict(zip(SKILLS, range(2, 20), strict=True))
_WAYS = {
    "walk": "walking",
    "burrow": "burrowing",
    "climb": "climbing",
    "fly": "flying",
    "swim": "swimming",
}
_DEFENCES = {"resist": "resistance", "immune": "immunity", "vulnerable": "vulnerability"}
# The ids of what a player may change by hand: the whole, two bonuses, and the proficiency.
_SKILL_CHANGES, _SAVE_CHANGES = (23, 24, 25, 26), (38, 39, 40, 41)


def character(data: Node) -> Figures:
    pc = Character(data)
    most = defence.most_hit_points(pc)
    figures = Figures(
        data["name"].text,
        pc=True,
        max_hp=most,
        hp=most and most - data["removedHitPoints"].whole,
        temp_hp=data["temporaryHitPoints"].whole,
        ac=defence.armour_class(pc),
        scores=pc.scores,
        classes=[magic.calling(row) for row in pc.classes],
        revised=any(name.startswith("Core ") for name, _ in pc.sources.values()),
        features=pc.features,
        feats=pc.feats,
    )
    _body(pc, figures)
    _rolls(pc, figures)
    _state(pc, figures)
    figures.arms = [*weapons.arms(pc, figures)]
    magic.slots(pc, figures)
    magic.spells(pc, figures)
    for _, actions in data["actions"].pairs:
        for action in filter(pc.has, actions):
            if action["limitedUse"]:
                figures.uses.append(magic.uses_of(pc, action["name"].text, action["limitedUse"]))
    _items(pc, figures)
    return figures


def _body(pc: Character, figures: Figures) -> None:
    race, sheet = pc.data["race"], figures.sheet
    base = race["baseRaceName"].text or race["baseName"].text
    colours = [name.split()[-1] for name in pc.features if name.startswith("Draconic Ancestry ")]
    names = [*(f"{colour} {base}" for colour in colours), race["fullName"].text, base]
    figures.race = [name for name in names if name]
    sizes = [*(m.what for m in pc.of("size")), race["size"].text.lower()]
    sheet["size"] = next(
        (s for s in sizes if s in SIZES), _SIZES.get(race["sizeId"].whole, "medium")
    )
    sheet["type"] = _TYPES.get(race["creatureTypeId"].whole, "humanoid")
    sheet["prof"] = pc.prof
    suit, shield = defence.worn(pc)
    sheet |= {"armor": defence.kind_of(suit)} if suit else {}
    sheet |= {"shield": True} if shield else {}
    sheet |= fields.movement(_speeds(pc, suit, shield), figures.besides)
    senses = (f"{m.what} {m.node['value'].whole}" for m in sorted(
        (*pc.of("set-base"), *pc.of("sense")), key=lambda m: m.node["value"].whole
    ))  # fmt: skip
    sheet |= fields.senses(", ".join(senses), figures.besides)
    figures.features = [name for name in figures.features if not name.endswith("Darkvision")]
    for option, kind in _DEFENCES.items():
        # A rage's resistances are listed as if they always held.
        always = [m for m in pc.of(kind) if "Rage" not in m.source and "Totem" not in m.source]
        words = "; ".join(
            m.what.replace("--", ", ").replace("-", " ") for m in always if m.source != "Bear"
        )
        if found := fields.defences(words, option, figures.left):
            sheet[option] = tuple(found)
    if pc.data["customDefenseAdjustments"]:
        figures.left.append("Resistances and immunities added by hand")
    extra = [m.node["value"].whole for m in pc.of("set", "extra-attacks")]
    if max(extra, default=0) > 0:
        sheet["attacks"] = 1 + max(extra)


def _speeds(pc: Character, suit: Node | None, shield: Node | None) -> str:
    speeds = {way: pc.data["race.weightSpeeds.normal"][way].whole for way in _WAYS}
    if not any(speeds.values()):
        return ""
    heavy = defence.is_heavy(suit)
    general = [
        m
        for m in pc.of("bonus", "speed", provisos=True)
        if not m.proviso or "armor" in m.proviso.lower()
    ]
    more = sum(
        pc.worth(m) for m in general if not (heavy and m.source in ("Fast Movement", "Roving"))
    )
    more += (
        0
        if suit or shield
        else sum(map(pc.worth, pc.of("bonus", "unarmored-movement", provisos=True)))
    )
    weak = suit and suit["definition.strengthRequirement"].whole > pc.scores.get("str", 99)
    more -= 10 * bool(weak and not pc.of("ignore", "heavy-armor-speed-reduction", provisos=True))
    for way, word in _WAYS.items():
        given = pc.of("set", f"innate-speed-{word}", f"speed-{word}")
        # One with no figure is as fast as walking.
        best = max([speeds[way], *(m.node["value"].whole or speeds["walk"] - more for m in given)])
        speeds[way] = best and max(best + more + pc.total(f"speed-{word}"), 0)
    for custom in pc.data["customSpeeds"]:
        way = dict(enumerate(_WAYS, 1)).get(custom["movementId"].whole, "")
        if way and custom["distance"].number is not None:
            speeds[way] = custom["distance"].whole
    return ", ".join(f"{way} {feet}" for way, feet in speeds.items())


def _by_hand(pc: Character, ids: tuple[int, ...], thing: int, base: int, times: float) -> int:
    override, misc, magical, level = (pc.changed(type_id, thing).number for type_id in ids)
    times = {1: 0, 2: 0.5, 3: 1, 4: 2}.get(level or 0, times)
    return (
        base + int(pc.prof * times) + (misc or 0) + (magical or 0) if override is None else override
    )


def _rolls(pc: Character, figures: Figures) -> None:
    for stat, ability in STATS.items():
        what = f"{FULL_NAMES[ability]}-saving-throws"
        skilled = bool(pc.of("proficiency", what, "saving-throws"))
        base = pc.modifier(ability) + pc.total(what)
        if ability in pc.scores:
            figures.saves[ability] = _by_hand(pc, _SAVE_CHANGES, stat, base, skilled)
    for skill, ability in SKILLS.items():
        expert = pc.of("expertise", skill) or pc.of("twice-proficiency", skill)
        times = 2 if expert else len(pc.of("proficiency", skill)[:1])
        base = pc.modifier(ability) + pc.total(skill)
        bonus = _by_hand(pc, _SKILL_CHANGES, _SKILL_IDS[skill], base, times)
        if bonus != pc.modifier(ability):
            figures.skills[skill] = bonus
    saves = pc.of("bonus", "saving-throws", provisos=True)
    figures.bonuses["saves"] = [
        Bonus(m.source, max(pc.worth(m), m.source == "Aura of Protection"))
        for m in saves
        if not m.proviso or m.source == "Aura of Protection"
    ]
    figures.bonuses["checks"] = pc.bonuses("bonus", "ability-checks")
    alert = (Bonus(m.source, pc.prof) for m in pc.of("proficiency", "initiative")[:1])
    figures.bonuses["initiative"] = [*pc.bonuses("bonus", "initiative"), *alert]


def _state(pc: Character, figures: Figures) -> None:
    for row in pc.data["conditions"]:
        condition = _CONDITIONS.get(row["id"].whole)
        if condition == "exhaustion" and row["level"].whole > 0:
            figures.sheet[condition] = min(row["level"].whole, 6)
        elif condition and condition != "exhaustion":
            figures.left.append(f"Its sheet has it {condition}")
    if (used := sum(row["hitDiceUsed"].whole for row in pc.classes)) > 0:
        figures.sheet["hit-dice"] = f"{max(pc.level - used, 0)}/{pc.level}"


def _items(pc: Character, figures: Figures) -> None:
    """Magic that is in use or can be used up. A plain +1 is in the figures already."""
    for row in pc.inventory:
        item, name = row["definition"], row["definition.name"].text
        is_ready = row["isAttuned"] or not item["canAttune"]
        is_plain = "+" in name and item["armorTypeId"]
        if item["magic"] and is_ready and not is_plain and (pc.in_use(row) or item["isConsumable"]):
            figures.items += [] if weapons.weapon_facts(row) else [name]
            if item["isConsumable"]:
                figures.uses.append(
                    Uses(name, row["quantity"].whole, row["quantity"].whole, "never")
                )
            elif row["limitedUse"]:
                figures.uses.append(magic.uses_of(pc, name, row["limitedUse"]))
