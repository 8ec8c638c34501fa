"""The long rest, and the pools that it refills."""

from collections.abc import Mapping
from typing import Any

from .....errors import Refusal
from .....model.outcomes import Gauged, TempHpSet
from .....model.values import Modifier
from ....common.budget import first_of
from ....common.damage import restore
from ....common.effects.bearing import end_effect, end_named
from ....context import RuleContext
from ....ruleset import SystemCommand
from ..creature.conditions import HELPLESS, exhaust, exhaustion
from ..creature.sheet import sheet_of

POOLS = {"hit-dice": "hit_dice", "mp": "mp"}
# Eight hours, in rounds.
_NIGHT = 4_800


def fill_pools(ctx: RuleContext, who: str, changed: Mapping[str, Any]) -> None:
    for option, gauge in POOLS.items():
        if option in changed:
            left, _, most = (changed[option] or "0").partition("/")
            if most and int(left) > int(most):
                raise Refusal(f"--{option} {left}/{most} is more than all.", "Write LEFT/MAXIMUM.")
            ctx.emit(Gauged(who, gauge, int(left)))


def spent_of(ctx: RuleContext, who: str, gauge: str) -> tuple[int, int]:
    """How much of a pool is spent, and its maximum."""
    creature = ctx.state[who]
    sheet = sheet_of(creature)
    by_class = sheet.total_level if sheet.classes and gauge == "hit_dice" else 0
    most = int(getattr(sheet, gauge).rpartition("/")[2] or by_class)
    return most - creature.gauges.get(gauge, 0), most


def sleep(ctx: RuleContext, who: str, hit_dice: int, mp: int, levels: int) -> None:
    """A night that gives back all HP, and this much of the rest."""
    creature = ctx.state[who]
    if creature.state == "dead":
        raise Refusal(f"{who} is dead.", "Rest does nothing for the dead.")
    exhaust(ctx, who, max(exhaustion(creature) - levels, 0))
    for gauge, amount in (("hit_dice", max(hit_dice, 1)), ("mp", mp)):
        if regained := min(amount, spent_of(ctx, who, gauge)[0]):
            ctx.emit(Gauged(who, gauge, creature.gauges.get(gauge, 0) + regained))
    if missing := ctx.state[who].max_hp - creature.hp:
        restore(ctx, who, [Modifier("all lost HP", missing, "long rest")], cause="a long rest")


def sleep_well(ctx: RuleContext, who: str) -> None:
    sleep(ctx, who, spent_of(ctx, who, "hit_dice")[1] // 2, spent_of(ctx, who, "mp")[0], 1)


def not_while_dying(ctx: RuleContext, who: str) -> None:
    if ctx.state[who].state == "dying":
        ctx.refuse(f"{who} is dying and cannot rest.", f"Heal or stabilize {who} first.")


def wake(ctx: RuleContext, who: str) -> None:
    """Temporary HP and short effects are gone by morning, and whoever can has got up."""
    if ctx.state[who].temp_hp:
        ctx.emit(TempHpSet(who, 0, 0))
    for effect in ctx.state[who].effects:
        if effect.expiry and effect.expiry.turn.round <= max(ctx.state.round, 1) + _NIGHT:
            end_effect(ctx, who, effect, "expired")
    if not first_of(ctx.state[who], HELPLESS):
        end_named(ctx, who, "prone", "stood up")


def _rest(ctx: RuleContext, who: str) -> None:
    for step in ctx.rules.long_rest:
        step(ctx, who)


COMMANDS = {
    "rest": SystemCommand("Take a long rest, or a short one.", "rest party", ("TARGETS",), _rest)
}
