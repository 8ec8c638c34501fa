"""Subdual, and hit points below zero."""

from collections.abc import Mapping
from typing import Any

from ....model.outcomes import Damaged, Gauged
from ....model.state import Creature
from ....model.values import Modifier
from ...common.damage import DamageTotals, PendingDamage, change_state, state_at_zero, take
from ...context import RuleContext

_DEAD_AT = -10


def at_least_one(
    ctx: RuleContext, creature: Creature, damage: PendingDamage, totals: DamageTotals
) -> None:
    if "attack" in damage.tags and not totals.total:
        totals.change(next(iter(totals.amounts)), 1, "at least 1", "a hit")


def wound(ctx: RuleContext, who: str, damage: PendingDamage, totals: DamageTotals) -> None:
    creature = ctx.state[who]
    temporary = _split_subdual(ctx, creature, totals) if "subdue" in damage.tags else 0
    through = take(ctx, who, damage, totals, below_zero=state_at_zero(creature) == "dying")
    if temporary:
        ctx.emit(Gauged(who, "subdual", creature.gauges.get("subdual", 0) + temporary))
    if through or temporary:
        _judge(ctx, who)


def _split_subdual(ctx: RuleContext, creature: Creature, totals: DamageTotals) -> int:
    """Leave the real damage in the totals, and return the temporary.

    A quarter of all such damage so far is real, so remainders carry over.
    """
    before, amount = int(str(creature.notes.get("subdual-taken", 0))), totals.total
    real = (before + amount) // 4 - before // 4
    totals.steps.append(Modifier("the rest is subdual", real - amount, "subduing"))
    totals.amounts = {next(iter(totals.amounts)): real}
    ctx.note(creature.name, "subdual-taken", before + amount)
    return amount - real


def _yields(creature: Creature) -> bool:
    return creature.gauges.get("subdual", 0) >= creature.hp


def _judge(ctx: RuleContext, who: str) -> None:
    creature = ctx.state[who]
    if creature.state == "dead":
        return
    if creature.hp > 0:
        if _yields(creature):
            change_state(ctx, who, "subdued", "")
    else:
        change_state(ctx, who, "dead" if creature.hp <= _DEAD_AT else state_at_zero(creature), "")


def recover(ctx: RuleContext, who: str) -> None:
    creature = ctx.state[who]
    if creature.hp <= 0:
        change_state(ctx, who, "stable", "")
    else:
        change_state(ctx, who, "subdued" if _yields(creature) else "up", "")


def past_saving(ctx: RuleContext, who: str, changed: Mapping[str, Any]) -> None:
    """Hit points that the referee sets can kill too."""
    if ctx.state[who].hp <= _DEAD_AT:
        change_state(ctx, who, "dead", "")


def bleed(ctx: RuleContext) -> None:
    for who in [c.name for c in ctx.state.creatures.values() if c.state == "dying"]:
        ctx.emit(Damaged(who, 1, 1, (("", 1),), cause="bleeding"))
        if ctx.state[who].hp <= _DEAD_AT:
            change_state(ctx, who, "dead", "")
