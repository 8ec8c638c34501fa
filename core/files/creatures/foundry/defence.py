"""An actor's hit points, armour class and resistances."""

from ....dice.notation import DAMAGE_TYPES
from ....rules.systems.dnd5e.creature.sheet import ARMOUR
from ....text.matching import find_keyword
from ...statblocks import fields
from ..figures import Figures
from .actors import Actor, Item

_UNARMOURED = {
    "mage": (13, "dex"), "draconic": (13, "dex"), "unarmoredMonk": (10, "dex", "wis"),
    "unarmoredBarb": (10, "dex", "con"), "unarmoredBard": (10, "dex", "cha"),
}  # fmt: skip
_BY_WEIGHT = {"light": "leather", "medium": "scale-mail", "heavy": "chain-mail"}
_BASE_ITEMS = {"studded": "studded-leather"}
_DEFENCES = {"resist": ("dr",), "immune": ("di", "ci"), "vulnerable": ("dv",)}
_WEAPON_TYPES = ("bludgeoning", "piercing", "slashing")


def most_hit_points(actor: Actor) -> int | None:
    """A stored maximum wins. Otherwise each level's die is in its class's advancement."""
    most = actor.number("attributes.hp.max") if actor.system["attributes.hp.max"] else None
    if most is None:
        gains = [gain for item in actor.classes for gain in _hit_dice(item)]
        if not gains or len(gains) < actor.level:
            return None
        most = sum(max(gain + actor.modifier("con"), 1) for gain in gains)
        most += actor.level * actor.total("hit points", "attributes.hp.bonuses.level")
        most += actor.total("hit points", "attributes.hp.bonuses.overall")
    return max(most + (actor.number("attributes.hp.tempmax") or 0), 1)


def _hit_dice(item: Item) -> list[int]:
    die = (item.system["hd.denomination"] or item.system["hitDice"]).text.lstrip("d")
    sides = int(die) if die.isascii() and die.isdigit() and len(die) < 4 else 0
    taken = next(
        (s["value"] for s in item.system["advancement"] if s["type"].text == "HitPoints"), None
    )
    if taken is None:
        return []
    gains = (taken[str(level + 1)] for level in range(min(item.system["levels"].whole, 30)))
    named = {"max": sides, "avg": sides and sides // 2 + 1}
    return [points for gain in gains if (points := named.get(gain.text, gain.whole))]


def _weight(item: Item) -> str:
    return (item.system["armor.type"] or item.system["type.value"]).text


def worn(actor: Actor) -> tuple[Item | None, Item | None]:
    """Foundry counts the first suit and the first shield that are equipped."""
    equipped = [item for item in actor.of("equipment") if item.system["equipped"]]
    return (
        next((item for item in equipped if _weight(item) in (*_BY_WEIGHT, "natural")), None),
        next((item for item in equipped if _weight(item) == "shield"), None),
    )


def kind_of(suit: Item) -> str:
    """Its name in our table, or else one of its weight."""
    base = (suit.system["type.baseItem"] or suit.system["baseItem"]).text
    return find_keyword(_BASE_ITEMS.get(base, base), ARMOUR) or _BY_WEIGHT.get(_weight(suit), "")


def _own_class(item: Item | None) -> int:
    if not item:
        return 0
    return (
        item.system["armor.value"].whole + item.is_attuned * item.system["armor.magicalBonus"].whole
    )


def armour_class(actor: Actor) -> int | None:
    way, flat = actor.text("attributes.ac.calc"), actor.number("attributes.ac.flat")
    if way == "flat" or (not way and "value" in actor.system["attributes.ac"]):
        return flat if way else actor.number("attributes.ac.value")
    suit, shield = worn(actor)
    armour, dex = _own_class(suit) or 10, actor.modifier("dex")
    if suit and _weight(suit) == "heavy":
        dex = 0
    elif suit and (most := suit.system["armor.dex"].number) is not None:
        dex = min(dex, most)
    base: int | None = armour + dex
    if way == "natural":
        base = flat
    elif way in _UNARMOURED:
        start, *abilities = _UNARMOURED[way]
        base = int(str(start)) + sum(actor.modifier(str(ability)) for ability in abilities)
    elif way not in ("default", ""):
        own = {
            "attributes.ac.armor": armour,
            "attributes.ac.base": armour,
            "attributes.ac.dex": dex,
        }
        found = actor.sum(actor.text("attributes.ac.formula") or "?", **own)
        base = found.flat if found and not found.dice else None
    if base is None:
        return None
    more = actor.total("AC", "attributes.ac.bonus", "attributes.ac.value")
    return max(base + _own_class(shield) + more, actor.number("attributes.ac.min") or 0)


def defences(actor: Actor, figures: Figures) -> None:
    for option, keys in _DEFENCES.items():
        clauses: list[str] = []
        for key in keys:
            kinds, passing = (actor.words(f"traits.{key}.{part}") for part in ("value", "bypasses"))
            if "physical" in kinds:  # how old versions say it
                kinds, passing = [*(k for k in kinds if k != "physical"), *_WEAPON_TYPES], ["mgc"]
            metals = [metal for metal in ("silver", "adamantine") if metal[:3] in passing]
            proviso = f" nonmagical {' '.join(metals)}" if passing else ""
            kinds = [kind for word in kinds for kind in (DAMAGE_TYPES if word == "ALL" else [word])]
            clauses += (kind + proviso * (kind in _WEAPON_TYPES) for kind in kinds)
            clauses.append(actor.text(f"traits.{key}.custom"))
        if found := fields.defences("; ".join(clauses), option, figures.left):
            figures.sheet[option] = tuple(found)
