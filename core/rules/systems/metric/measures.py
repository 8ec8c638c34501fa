"""Metres, melee range and armour."""

from msgspec.structs import replace

from ....model.definitions import StatBlock
from ....model.state import Creature
from ....model.values import Modifier, Weapon
from ...common.attacks import AttackContext
from ...context import RuleContext
from ..dnd5e.creature.armour import with_shield
from ..dnd5e.creature.sheet import sheet_of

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


def _figure(creature: Creature, option: str) -> int:
    return int(str(creature.sheet.values.get(option, 0)))


def reach(ctx: RuleContext, creature: Creature, weapon: Weapon) -> int:
    own = weapon.reach or sheet_of(creature).reach or 1
    return own + _CLASS_REACH[_figure(creature, "reach-class")]


def armour(ctx: RuleContext, creature: Creature) -> list[Modifier]:
    sheet, worn = sheet_of(creature), _figure(creature, "armor-bonus")
    if sheet.ac is None:
        parts = [Modifier("base", 10), Modifier("Dex", sheet.modifier("dex"), "ability")]
    else:
        parts = [Modifier("armour class, less armour", sheet.ac - worn, "sheet")]
    return with_shield(creature, [*parts, *([Modifier(_ARMOUR, worn, "sheet")] if worn else [])], 2)


def _is_touch(ctx: RuleContext, attack: AttackContext) -> bool:
    return bool(ctx.detail("touch")) or "touch" in attack.weapon.tags


def touch_range(ctx: RuleContext, attack: AttackContext) -> None:
    if not _is_touch(ctx, attack) or not attack.ranged:
        return
    most = reach(ctx, attack.actor, attack.weapon)
    if attack.distance is None or attack.distance > most:
        ctx.refuse(f"A touch needs the target within {most} m.", "Move closer.")


def touch(ctx: RuleContext, attack: AttackContext) -> None:
    if _is_touch(ctx, attack):
        attack.ignore_armour(_ARMOUR, "a touch attack")
