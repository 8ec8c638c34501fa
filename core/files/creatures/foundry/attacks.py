"""The attack of an item: in its activities since version 4, and on the item itself before."""

from typing import NamedTuple

from msgspec.structs import replace

from ....dice.notation import DAMAGE_TYPES
from ....model.values import Weapon
from ....rules.common.stats import ABILITIES
from ...nodes import Node
from ..figures import Arm, Bonus, Figures
from ..kit import attack_figures
from ..known import slug
from .actors import Actor, Item
from .formulas import Sum

_TAGS = {
    "fin": "finesse", "hvy": "heavy", "lgt": "light", "lod": "loading", "rch": "reach",
    "thr": "thrown", "two": "two-handed", "ver": "versatile", "mgc": "magic", "sil": "silvered",
    "ada": "adamantine",
}  # fmt: skip
_KINDS = ("mwak", "rwak", "msak", "rsak")
Damage = list[tuple[Sum, str]]


class Attack(NamedTuple):
    """`kind` is such as `mwak`, a melee weapon attack. A `flat` bonus is the whole of it."""

    item: Item
    activity: Node
    kind: str
    ability: str
    bonus: int
    flat: bool
    magic: int


def feet(node: Node, key: str) -> int:
    figure = node[key].fraction or 0
    return max(round(figure / 0.3 if node["units"].text == "m" else figure), 0)


def attack_of(actor: Actor, item: Item) -> Attack | None:
    system = item.system
    activity = next((a for a in item.activities if a["type"].text == "attack"), Node())
    category = (system["type.value"] or system["weaponType"]).text
    kind = "" if item.activities else system["actionType"].text
    if activity or (item.kind == "weapon" and not kind and system["damage.base.denomination"]):
        reach = activity["attack.type.value"].text or ("r" if category.endswith("R") else "m")
        kind = reach[0] + (
            "sak" if activity["attack.type.classification"].text == "spell" else "wak"
        )
    if kind not in _KINDS:
        return None
    ability = (activity["attack.ability"] or system["ability"]).text
    if ability == "spellcasting" or (not ability and kind.endswith("sak")):
        ability = actor.casting or "int"
    elif not ability:
        either = "fin" in item.properties or (activity and category == "natural")
        ability = (
            max(("str", "dex"), key=actor.modifier)
            if either
            else "dex"
            if kind[0] == "r"
            else "str"
        )
    holder = activity or system
    formula = (holder["attack.bonus"] or system["attackBonus"]).text
    bonus = actor.sum(formula, mod=actor.modifier(ability))
    if bonus is None or bonus.dice:
        actor.left.append(f"{item.name}: {formula} to hit")
    magic = system["magicalBonus"].whole * item.is_attuned
    return Attack(
        item,
        activity,
        kind,
        ability,
        bonus.flat if bonus else 0,
        bool(holder["attack.flat"]),
        magic,
    )


def formula_of(part: Node) -> tuple[str, str]:
    """An old part is a formula and a type. A new one has a field for each figure."""
    if isinstance(part.value, list):
        formula, kind, *_ = *(piece.text for piece in part), "", ""
        return formula, kind
    dice = (
        part["denomination"].whole and f"{part['number'].whole or 1}d{part['denomination'].whole}"
    )
    plain = " + ".join(filter(None, (dice or "", part["bonus"].text)))
    return part["custom.formula"].text if part["custom.enabled"] else plain, part[
        "types"
    ].first.text


def damage_of(actor: Actor, item: Item, activity: Node, mod: int) -> Damage:
    """Each part with its type. The first of a weapon has `mod`, unless it is a plain number."""
    system, parts = item.system, [*map(formula_of, (activity or item.system)["damage.parts"])]
    attacks = (
        activity["type"].text in ("attack", "")
        and activity["damage.includeBase"].value is not False
    )
    formula, kind = formula_of(system["damage.base"])
    if formula and attacks:
        parts.insert(
            0, (formula if "@mod" in formula or "d" not in formula else f"{formula} + @mod", kind)
        )
    found = []
    for formula, kind in parts[:10]:
        if (total := actor.sum(formula, mod=mod)) is None:
            actor.left.append(f"{item.name}: {formula} damage")
        elif formula:
            found.append((total, kind if kind in DAMAGE_TYPES else ""))
    return found


def two_handed(actor: Actor, item: Item, first: Sum) -> Sum | None:
    """A versatile weapon's other dice, with the same number added."""
    other = item.system["damage.versatile"]
    found = actor.sum(other.text or formula_of(other)[0], mod=0)
    if found and found.dice and (other.text or "ver" in item.properties):
        return Sum(found.dice, first.flat)
    if "ver" in item.properties and first.dice:
        count, sides = first.dice[0].split("d")
        return Sum((f"{count}d{int(sides) + 2}",), first.flat)
    return None


def is_proficient(actor: Actor, item: Item) -> bool:
    if (stated := item.system["proficient"].value) is not None:
        return bool(stated)
    category = (item.system["type.value"] or item.system["weaponType"]).text
    base = (item.system["type.baseItem"] or item.system["baseItem"]).text
    known = actor.words("traits.weaponProf.value")
    is_given = actor.is_npc or item.kind != "weapon" or category == "natural"
    return is_given or category[:3] in known or base in known


def ranges(attack: Attack) -> tuple[int, ...]:
    activity, item = attack.activity, attack.item
    own = activity["range"] if activity["range.override"] or item.kind != "weapon" else Node()
    node = own or item.system["range"]
    return tuple(sorted({feet(node, "value"), feet(node, "long")} - {0}))


def arm_of(actor: Actor, attack: Attack, figures: Figures) -> Arm:
    item, ranged = attack.item, attack.kind[0] == "r"
    (first, kind), *more = damage_of(actor, item, attack.activity, 0) or [(Sum(), "")]
    tags = [tag for key, tag in _TAGS.items() if key in item.properties]
    thrown = "thrown" in tags and not (
        item.system["type.value"] or item.system["weaponType"]
    ).text.endswith("R")
    natural = "natural" in (item.system["type.value"].text, item.system["weaponType"].text)
    is_unarmed = slug(item.name).startswith("unarmed-strike")
    marks = {
        "ranged": ranged and not thrown,
        "natural": natural or is_unarmed or item.kind != "weapon",
        "unproficient": not (is_proficient(actor, item) or is_unarmed),
    }
    other = two_handed(actor, item, first)
    weapon = Weapon(
        "unarmed" if is_unarmed else item.name, str(first) if first != Sum() else "", kind,
        (*tags, *(tag for tag, holds in marks.items() if holds)),
        ranges(attack) if ranged or thrown else (),
        magic=attack.magic, other_damage=str(other or ""),
    )  # fmt: skip
    usual = ("str", "dex") if "finesse" in tags else ("dex" if marks["ranged"] else "str",)
    if attack.ability in ABILITIES and attack.ability not in usual:
        weapon = replace(weapon, ability=attack.ability)
    arm = Arm(weapon, extra=[f"{dice} {kind}".strip() for dice, kind in more])
    arm.held = bool(item.system["equipped"]) and not marks["natural"]
    arm.item = item.name if is_magic(item) and item.is_attuned else ""
    if attack.flat:
        arm.to_hit = [Bonus("", attack.bonus - attack_figures(arm, figures, actor.prof)[0])]
    else:
        general = actor.bonuses("attacks", f"bonuses.{attack.kind}.attack")
        arm.to_hit = [Bonus("", attack.bonus), *general]
    arm.damage = actor.bonuses("damage", f"bonuses.{attack.kind}.damage")
    return arm


def is_magic(item: Item) -> bool:
    rarity = item.system["rarity"].text.lower()
    return (
        "mgc" in item.properties or rarity not in ("", "common") or bool(item.system["attunement"])
    )
