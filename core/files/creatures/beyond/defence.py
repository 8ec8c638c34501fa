"""A character's hit points and armour class."""

from ....rules.systems.dnd5e.creature.sheet import ARMOUR
from ...nodes import Node
from ..known import slug
from .modifiers import Character

_LIGHT, _MEDIUM, _HEAVY, _SHIELD = 1, 2, 3, 4
# The ids of what a player may change by hand.
_AC_OVERRIDE, _AC_MAGIC, _AC_MISC, _BASE_OVERRIDE, _OFF_HAND = 1, 2, 3, 4, 18
_FIXED_HIT_POINTS = 1


def most_hit_points(pc: Character) -> int | None:
    data = pc.data
    if override := data["overrideHitPoints"].number:
        return override
    dice = [(row["definition.hitDice"].whole, row["level"].whole) for row in pc.classes]
    # With fixed hit points the site does not keep `baseHitPoints` up to date.
    if data["preferences.hitPointType"].number == _FIXED_HIT_POINTS and dice and min(dice)[0]:
        base = sum((die // 2 + 1) * levels for die, levels in dice) + dice[0][0] // 2 - 1
    elif not (base := data["baseHitPoints"].whole):
        return None
    if "con" not in pc.scores:
        return None
    by_level = pc.of("bonus", "hit-points-per-level", provisos=True)
    total = base + pc.modifier("con") * pc.level + data["bonusHitPoints"].whole
    total += sum(m.node["value"].whole * m.levels for m in by_level)
    return max(
        total + sum(pc.worth(m) for m in pc.of("bonus", "hit-points") if not m.node["dice"]), 1
    )


def _own_class(pc: Character, row: Node) -> int:
    """Of a suit or shield, with its own magic."""
    magic = (m for m in pc.of("bonus", "armor-class") if m.item is row)
    return row["definition.armorClass"].whole + sum(map(pc.worth, magic))


def _in_suit(pc: Character, row: Node) -> int:
    weight, dex = row["definition.armorTypeId"].whole, pc.modifier("dex")
    raised = pc.of("set", "ac-max-dex-armored-modifier", "ac-max-dex-modifier", provisos=True)
    most = max([2, *(m.node["value"].whole for m in raised)])
    return _own_class(pc, row) + {_LIGHT: dex, _MEDIUM: min(dex, most)}.get(weight, 0)


def worn(pc: Character) -> tuple[Node | None, Node | None]:
    """The best suit and the best shield that are equipped."""
    weights = [(r["definition.armorTypeId"].whole, r) for r in pc.inventory if r["equipped"]]
    suits = (row for weight, row in weights if weight in (_LIGHT, _MEDIUM, _HEAVY))
    shields = (row for weight, row in weights if weight == _SHIELD)
    return (
        max(suits, key=lambda row: _in_suit(pc, row), default=None),
        max(shields, key=lambda row: _own_class(pc, row), default=None),
    )


def is_heavy(suit: Node | None) -> bool:
    return bool(suit and suit["definition.armorTypeId"].whole == _HEAVY)


def kind_of(suit: Node) -> str:
    """Its name in our table, or else one of its weight."""
    item = suit["definition"]
    name = slug(item["baseArmorName"].text or item["name"].text).removesuffix("-armor")
    by_weight = {_LIGHT: "leather", _MEDIUM: "scale-mail", _HEAVY: "chain-mail"}
    return name if name in ARMOUR else by_weight[item["armorTypeId"].whole]


def _unarmoured(pc: Character, in_suit: bool, with_shield: bool) -> list[int]:
    """Each feature's own way to reckon it. Natural armour may be used under a worse suit."""
    dex, ways = pc.modifier("dex"), []
    for way in pc.of("set", "unarmored-armor-class", "minimum-base-armor", provisos=True):
        ignores = {m.what for m in pc.of("ignore", provisos=True) if m.source == way.source}
        caps = pc.of("set", "ac-max-dex-modifier", "ac-max-dex-unarmored-modifier", provisos=True)
        own_dex = min([dex, *(m.node["value"].whole for m in caps if m.source == way.source)])
        is_natural = "Natural" in way.source and "unarmored-while-armored" not in ignores
        is_monks = way.node["statId"].whole == 5 and way.source == "Unarmored Defense"
        if way.what == "minimum-base-armor":
            ways.append(way.node["value"].whole)
        elif (is_natural or not in_suit) and not (is_monks and with_shield):
            ways.append(10 + pc.worth(way) + own_dex * ("unarmored-dex-ac-bonus" not in ignores))
    return ways


def armour_class(pc: Character) -> int | None:
    if (override := pc.changed(_AC_OVERRIDE).number) is not None:
        return override
    if "dex" not in pc.scores:
        return None
    suit, shield = worn(pc)
    ways = _unarmoured(pc, bool(suit), bool(shield))
    if suit:
        dressed = pc.of("bonus", "armored-armor-class", provisos=True)
        base = max([_in_suit(pc, suit) + sum(map(pc.worth, dressed)), *ways])
    else:
        bare = pc.of("bonus", "unarmored-armor-class", provisos=True)
        bare = [m for m in bare if not (shield and "Bracers" in m.source)]
        base = max([10 + pc.modifier("dex"), *ways]) + sum(map(pc.worth, bare))
    base = pc.changed(_BASE_OVERRIDE).number or base
    general = pc.of("bonus", "armor-class")
    base += sum(pc.worth(m) for m in general if not (m.item and m.item["definition.armorTypeId"]))
    if shield:
        base += _own_class(pc, shield)
    elif any(row["equipped"] and pc.changed(_OFF_HAND, row["id"].value) for row in pc.inventory):
        base += sum(map(pc.worth, pc.of("bonus", "dual-wield-armor-class", provisos=True)))
    return base + pc.changed(_AC_MAGIC).whole + pc.changed(_AC_MISC).whole
