"""Metres, melee range and armour."""

from msgspec import Struct
from msgspec.structs import replace

from ...state import Creature
from ...values import Modifier, StatBlock, Weapon
from ..fifth.armour import with_shield
from ..fifth.sheet import sheet_of
from ..play import Play
from ..shared.strike import Strike

_CLASS_REACH = (0, 1, 3, 5)
_ARMOUR = "armour"


def _metres(feet: int) -> int:
    return max(feet * 3 // 10, min(feet, 1))


def in_metres(weapon: Weapon) -> Weapon:
    reach = weapon.reach and _metres(weapon.reach)
    return replace(weapon, range=tuple(map(_metres, weapon.range)), reach=reach)


def block_in_metres(block: StatBlock) -> StatBlock:
    sheet = {
        key: _metres(value)
        if key in ("speed", "swim", "reach", "blindsight") and isinstance(value, int)
        else value
        for key, value in block.sheet.items()
    }
    return replace(block, sheet=sheet, weapons=tuple(map(in_metres, block.weapons)))


class _Extras(Struct, frozen=True):
    armour_bonus: int
    reach_class: int


def _extras(creature: Creature) -> _Extras:
    values = creature.sheet.values
    return _Extras(*(int(str(values.get(key, 0))) for key in ("armor-bonus", "reach-class")))


def reach(play: Play, creature: Creature, weapon: Weapon) -> int:
    own = weapon.reach or sheet_of(creature).reach or 1
    return own + _CLASS_REACH[_extras(creature).reach_class]


def armour(play: Play, creature: Creature) -> list[Modifier]:
    sheet, worn = sheet_of(creature), _extras(creature).armour_bonus
    if sheet.ac is None:
        parts = [Modifier("base", 10), Modifier("Dex", sheet.modifier("dex"), "ability")]
    else:
        parts = [Modifier("armour class, less armour", sheet.ac - worn, "sheet")]
    return with_shield(creature, [*parts, *([Modifier(_ARMOUR, worn, "sheet")] if worn else [])], 2)


def _is_touch(play: Play, strike: Strike) -> bool:
    return bool(play.detail("touch")) or "touch" in strike.weapon.tags


def touch_range(play: Play, strike: Strike) -> None:
    if not _is_touch(play, strike) or not strike.ranged:
        return
    most = reach(play, strike.actor, strike.weapon)
    if strike.distance is None or strike.distance > most:
        play.refuse(f"A touch needs the target within {most} m.", "Move closer.")


def touch(play: Play, strike: Strike) -> None:
    if _is_touch(play, strike):
        strike.ignore_armour(_ARMOUR, "a touch attack")
