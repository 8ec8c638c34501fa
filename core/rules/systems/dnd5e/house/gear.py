"""House rules for shields, saddles and sleeping in armour."""

from msgspec.structs import replace

from .....model.state import Creature
from .....model.values import Modifier, Weapon
from .....schema.kinds import choice
from .....schema.option import Option
from ....common.d20 import D20Test, advantage, disadvantage
from ....context import RuleContext
from ....ruleset import Ruleset, swapped
from ..actions import resting
from ..creature import armour
from ..creature.sheet import ARMOUR, armour_worn, has_shield, sheet_of
from ..position import mounts


def shield_sizes(rules: Ruleset) -> Ruleset:
    size = Option("shield-size", choice("shield size", "small", "medium", "big"), "Its shield.")
    return replace(
        rules,
        sheet=(*rules.sheet, size),
        armour=_armour,
        improvised=_bash,
        lacks={what: hint for what, hint in rules.lacks.items() if what != "--with shield"},
        d20_edges=(*rules.d20_edges, _big_shield),
    )


def _size(creature: Creature) -> str:
    return str(creature.sheet.values.get("shield-size", "medium"))


def _armour(ctx: RuleContext, creature: Creature) -> list[Modifier]:
    small = 2 if sheet_of(creature).dex >= 16 else 1
    bonus = {"small": small, "medium": 2, "big": 3}[_size(creature)]
    return armour.with_shield(creature, armour.body(creature), bonus)


def _bash(creature: Creature) -> Weapon | None:
    dice = "1d4" if _size(creature) == "small" else "1d6"
    return Weapon("shield", dice, "bludgeoning", ("shield",)) if has_shield(creature) else None


def _big_shield(ctx: RuleContext, creature: Creature, test: D20Test) -> list[Modifier]:
    hampered = test.ability == "dex" and _size(creature) == "big" and has_shield(creature)
    return [disadvantage("big shield", "house rule")] if hampered else []


def saddles(rules: Ruleset) -> Ruleset:
    saddle = Option("saddle", choice("saddle", "riding", "military", "none"), "A mount's saddle.")
    return replace(rules, sheet=(*rules.sheet, saddle), d20_edges=(*rules.d20_edges, _saddle))


def _saddle(ctx: RuleContext, rider: Creature, test: D20Test) -> list[Modifier]:
    mount = mounts.mount_of(ctx, rider) if test.occasion == mounts.STAY_MOUNTED else None
    saddle = mount.sheet.values.get("saddle") if mount else None
    if saddle == "military":
        return [advantage("military saddle", "house rule")]
    return [disadvantage("no saddle", "house rule")] if saddle == "none" else []


def armored_sleep(rules: Ruleset) -> Ruleset:
    return replace(rules, long_rest=swapped(rules.long_rest, resting.sleep_well, _sleep))


def _sleep(ctx: RuleContext, who: str) -> None:
    worn = armour_worn(ctx.state[who])
    if not worn or ARMOUR[worn][1] == "light":
        resting.sleep_well(ctx, who)
    else:
        hit_dice, mp = (resting.spent_of(ctx, who, pool)[0] // 4 for pool in ("hit_dice", "mp"))
        ctx.remark(who, f"{who} sleeps badly in {worn}.")
        resting.sleep(ctx, who, hit_dice, mp, levels=0)
