"""A character's weapons and natural attacks."""

from collections.abc import Iterator

from msgspec.structs import replace

from ....dice.notation import DAMAGE_TYPES
from ....model.values import Weapon
from ...nodes import Node
from ..figures import Arm, Bonus, Figures
from ..kit import attack_figures
from ..known import slug
from .modifiers import STATS, Character

_TAGS = ("finesse", "heavy", "light", "loading", "reach", "thrown", "two-handed", "versatile")
_CATEGORIES = {1: "simple-weapons", 2: "martial-weapons", 3: "firearms"}
_DAMAGE_TYPES = (
    "bludgeoning", "piercing", "slashing", "necrotic", "acid", "cold", "fire", "lightning",
    "thunder", "poison", "psychic", "radiant", "force",
)  # fmt: skip
# The ids of what a player may change by hand.
_NAME, _DAMAGE, _TO_HIT, _TO_HIT_OVERRIDE, _SILVERED, _ADAMANTINE = 8, 10, 12, 13, 20, 21
_PACT, _HEX, _PROFICIENCY = 28, 29, 33
_RANGED = 2


def _dice(node: Node) -> str:
    count, sides, more = (node[key].whole for key in ("diceCount", "diceValue", "fixedValue"))
    return f"{count}d{sides}" + (f"{more:+}" if more else "") if count and sides else ""


def weapon_facts(row: Node) -> Node:
    """A staff, for one, is no weapon but behaves as one."""
    item = row["definition"]
    is_weapon = item["filterType"].text == "Weapon" and item["attackType"]
    return item if is_weapon else item["weaponBehaviors"].first


def arms(pc: Character, figures: Figures) -> Iterator[Arm]:
    for row in pc.inventory:
        if facts := weapon_facts(row):
            yield _arm(pc, figures, row, facts)
    actions = [a for _, group in pc.data["actions"].pairs for a in group if pc.has(a)]
    for action in actions:
        if action["attackSubtype"].whole in (2, 3) and (dice := _dice(action["dice"])):
            kind = dict(enumerate(_DAMAGE_TYPES, 1)).get(action["damageTypeId"].whole, "")
            ability = STATS.get(action["abilityModifierStatId"].whole, "")
            if not action["isMartialArts"] and action["activation.activationType"].whole == 1:
                name = action["name"].text.replace("Unarmed Strike", "unarmed")
                yield Arm(Weapon(name, dice, kind, ("natural",), ability=ability))
    figures.left += (action["name"].text for action in pc.data["customActions"] if action["name"])


def _arm(pc: Character, figures: Figures, row: Node, facts: Node) -> Arm:
    key, item = row["id"].value, row["definition"]
    name = pc.changed(_NAME, key).text or item["name"].text
    own = [m for m in pc.modifiers if m.item is row]
    ranged, kind = facts["attackType"].whole == _RANGED, facts["damageType"].text.lower()
    kind = next((m.what for m in own if m.kind == "replace-damage-type"), kind)
    properties = {slug(p["name"].text): p["notes"].text for p in facts["properties"]}
    properties |= {m.what: "" for m in own if m.kind == "weapon-property"}
    is_monks = facts["isMonkWeapon"] and "Martial Arts" in pc.features
    marks = {
        **{tag: tag in properties for tag in _TAGS},
        "ranged": ranged,
        "magic": item["magic"],
        "silvered": pc.changed(_SILVERED, key),
        "adamantine": pc.changed(_ADAMANTINE, key),
        "monk": is_monks,
        "unproficient": not (pc.changed(_PACT, key) or _is_proficient(pc, facts, row)),
    }
    reaches = (facts["range"].whole, facts["longRange"].whole)
    damage = _dice(facts["damage"]) or facts["fixedDamage"].text
    two_hands = f"{facts['damage.diceCount'].whole}d{facts['damage.diceValue'].whole + 2}"
    magic = sum(m.node["value"].whole for m in own if (m.kind, m.what) == ("bonus", "magic"))
    if pc.changed(_PACT, key) and "Improved Pact Weapon" in pc.features:
        magic = max(magic, 1)
    weapon = Weapon(
        name, damage, kind if kind in DAMAGE_TYPES else "",
        tuple(tag for tag, holds in marks.items() if holds),
        tuple(sorted({*reaches} - {0})) if ranged or "thrown" in properties else (),
        magic=magic,
        other_damage=two_hands if "versatile" in properties and facts["damage"] else "",
    )  # fmt: skip
    arm = Arm(weapon, held=bool(row["equipped"]))
    arm.item = (
        item["name"].text if item["magic"] and (row["isAttuned"] or not item["canAttune"]) else ""
    )
    _choose_ability(pc, figures, arm, row)
    _add_bonuses(pc, figures, arm, row)
    for m in own:
        if m.kind == "damage" and m.what in DAMAGE_TYPES:
            amount = _dice(m.node["dice"]) or m.node["value"].text
            if amount and m.proviso:
                arm.left.append(f"{name}: {amount} {m.what} ({m.proviso[:80]})")
            elif amount:
                arm.extra.append(f"{amount} {m.what}")
    return arm


def _is_proficient(pc: Character, facts: Node, row: Node) -> bool:
    words = sorted(slug(facts["type"].text or facts["name"].text).split("-"))
    category = _CATEGORIES.get(facts["categoryId"].whole)
    return pc.changed(_PROFICIENCY, facts["baseItemId"].value).whole >= 3 or any(
        m.what == category
        or sorted(m.what.split("-")) == words
        or (m.what, m.item) == ("self", row)
        for m in pc.of("proficiency", provisos=True)
    )


def _choose_ability(pc: Character, figures: Figures, arm: Arm, row: Node) -> None:
    key, others = row["id"].value, ["dex"] * ("monk" in arm.weapon.tags)
    if pc.changed(_HEX, key) or (
        pc.changed(_PACT, key) and (figures.revised or "Hex Warrior" in pc.features)
    ):
        others.append("cha")
    if row["definition.magic"]:
        granted = (m.what for m in pc.of("bonus", provisos=True))
        others += (w[23:26] for w in granted if w.startswith("magic-item-attack-with-"))
    for ability in others:
        other = replace(arm, weapon=replace(arm.weapon, ability=ability))
        if ability in pc.scores and attack_figures(other, figures, 0) > attack_figures(
            arm, figures, 0
        ):
            arm.weapon = other.weapon


def _add_bonuses(pc: Character, figures: Figures, arm: Arm, row: Node) -> None:
    key, tags = row["id"].value, arm.weapon.tags
    reach = "ranged" if "ranged" in tags else "melee"
    grip = "two-handed" if "two-handed" in tags else "one-handed"
    kinds = ["weapon", reach, f"{reach}-weapon", f"{grip}-weapon", f"{grip}-{reach}"]
    whats = [f"{kind}-attacks" for kind in kinds]
    by_type = slug(weapon_facts(row)["type"].text)
    arm.to_hit = [*pc.bonuses("bonus", *whats), Bonus("", pc.changed(_TO_HIT, key).whole)]
    arm.damage = [*pc.bonuses("damage", *whats, by_type), Bonus("", pc.changed(_DAMAGE, key).whole)]
    if (override := pc.changed(_TO_HIT_OVERRIDE, key).number) is not None:
        arm.to_hit.append(Bonus("", override - attack_figures(arm, figures, pc.prof)[0]))
