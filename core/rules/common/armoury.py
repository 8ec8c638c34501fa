"""The weapon table of the System Reference Document 5.1, which several systems borrow."""

from ...model.values import Weapon

_B, _P, _S = "bludgeoning", "piercing", "slashing"


def _weapon(
    name: str, damage: str, kind: str, tags: str = "", *ranges: int, two: str = ""
) -> Weapon:
    marks = (*tags.split(), *(["versatile"] if two else []))
    return Weapon(name, damage, kind, marks, ranges, other_damage=two)


_TABLE = (
    _weapon("club", "1d4", _B, "light"),
    _weapon("dagger", "1d4", _P, "finesse light thrown", 20, 60),
    _weapon("greatclub", "1d8", _B, "two-handed"),
    _weapon("handaxe", "1d6", _S, "light thrown", 20, 60),
    _weapon("javelin", "1d6", _P, "thrown", 30, 120),
    _weapon("light-hammer", "1d4", _B, "light thrown", 20, 60),
    _weapon("mace", "1d6", _B),
    _weapon("quarterstaff", "1d6", _B, two="1d8"),
    _weapon("sickle", "1d4", _S, "light"),
    _weapon("spear", "1d6", _P, "thrown", 20, 60, two="1d8"),
    _weapon("light-crossbow", "1d8", _P, "ranged loading two-handed", 80, 320),
    _weapon("dart", "1d4", _P, "ranged finesse thrown", 20, 60),
    _weapon("shortbow", "1d6", _P, "ranged two-handed", 80, 320),
    _weapon("sling", "1d4", _B, "ranged", 30, 120),
    _weapon("battleaxe", "1d8", _S, two="1d10"),
    _weapon("flail", "1d8", _B),
    _weapon("glaive", "1d10", _S, "heavy reach two-handed"),
    _weapon("greataxe", "1d12", _S, "heavy two-handed"),
    _weapon("greatsword", "2d6", _S, "heavy two-handed"),
    _weapon("halberd", "1d10", _S, "heavy reach two-handed"),
    _weapon("lance", "1d12", _P, "reach"),
    _weapon("longsword", "1d8", _S, two="1d10"),
    _weapon("maul", "2d6", _B, "heavy two-handed"),
    _weapon("morningstar", "1d8", _P),
    _weapon("pike", "1d10", _P, "heavy reach two-handed"),
    _weapon("rapier", "1d8", _P, "finesse"),
    _weapon("scimitar", "1d6", _S, "finesse light"),
    _weapon("shortsword", "1d6", _P, "finesse light"),
    _weapon("trident", "1d6", _P, "thrown", 20, 60, two="1d8"),
    _weapon("war-pick", "1d8", _P),
    _weapon("warhammer", "1d8", _B, two="1d10"),
    _weapon("whip", "1d4", _S, "finesse reach"),
    _weapon("blowgun", "1", _P, "ranged loading", 25, 100),
    _weapon("hand-crossbow", "1d6", _P, "ranged light loading", 30, 120),
    _weapon("heavy-crossbow", "1d10", _P, "ranged heavy loading two-handed", 100, 400),
    _weapon("longbow", "1d8", _P, "ranged heavy two-handed", 150, 600),
    _weapon("net", "", "", "ranged thrown", 5, 15),
    _weapon("unarmed", "1", _B, "natural"),
)
SRD_WEAPONS = {weapon.name: weapon for weapon in _TABLE}
