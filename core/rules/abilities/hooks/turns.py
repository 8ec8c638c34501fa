"""Abilities as time passes: the edges of a turn, the end of an action, and rests."""

from collections.abc import Callable, Iterable

from ....errors import Refusal
from ....model.outcomes import Gauged, Rolled
from ....model.values import Slot
from ...common.d20 import D20Test
from ...common.damage import pieces_of, restore
from ...common.effects.bearing import end_effect
from ...context import RuleContext
from ...systems.dnd5e.creature.d20_tests import saving_throw
from ...systems.dnd5e.creature.sheet import sheet_of
from ..interpreter import zones
from ..interpreter.modifiers import applying
from ..interpreter.scope import dice_of
from ..interpreter.steps.consequences import draw
from ..interpreter.triggers import fire

_HOUR = 600


def fight_start(ctx: RuleContext) -> None:
    for who in list(ctx.state.creatures):
        fire(ctx, "initiative", who)


def schedule(usual: Callable[[RuleContext], Iterable[Slot]], ctx: RuleContext) -> list[Slot]:
    """A second turn comes before all who have less initiative; in a fixed order, it comes last."""
    slots, state = list(usual(ctx)), ctx.state
    for creature in state.creatures.values() if state.round == 1 else ():
        for again in applying(ctx, creature, "second-turn")[:1]:
            count = (creature.initiative or 0) - again.value
            counts = [getattr(state.creatures.get(s.who), "initiative", None) for s in slots]
            later = (n for n, other in enumerate(counts) if other is not None and other < count)
            place = len(slots) if state.fixed_order else next(later, len(slots))
            slots.insert(place, Slot(creature.name, 1))
    return slots


def turn_start(ctx: RuleContext, who: str) -> None:
    creature = ctx.state[who]
    for pool in creature.kit.pools.values():
        if not creature.drawn.get(pool.name):
            continue
        if pool.recharge and not creature.kit.dormant:
            face = ctx.dice.roll(6, who, "recharge", f"{pool.name}/{who}")
            ctx.emit(Rolled(who, f"1d6 to recharge {pool.name}", f"[{face}]", face))
            draw(ctx, who, pool.name, -pool.most * (face >= pool.recharge))
        elif pool.back == "turn":
            draw(ctx, who, pool.name, -pool.most)
    fire(ctx, "turn-start", who)


def turn_end(ctx: RuleContext, who: str) -> None:
    turn = ctx.state.turn
    ctx.run_automatic(f"turn end {turn.round}/{turn.nth}/{who}", [_end_turn], who)


def _end_turn(ctx: RuleContext, who: str) -> None:
    fire(ctx, "turn-end", who)
    for effect in ctx.state[who].effects:
        spec, origin, creature = effect.spec, effect.origin, ctx.state[who]
        if (
            spec
            and spec.repeat
            and origin
            and effect in creature.effects
            and creature.state != "dead"
        ):
            threats = (origin.ability, effect.name, *spec.conditions, *spec.tags)
            test = D20Test(
                "save", spec.repeat, against=origin.owner, origin=origin, threats=threats
            )
            with dice_of(ctx, origin.ability):
                if saving_throw(ctx, who, test, origin.dc, []):
                    end_effect(ctx, who, effect, "saved")


def settle(ctx: RuleContext) -> None:
    for who, effect in ctx.state.borne:
        if effect.spec and effect.spec.lasts == "action":
            end_effect(ctx, who, effect, "")
    zones.sync(ctx)


def rest(usual: Callable[[RuleContext, str], None], ctx: RuleContext, who: str) -> None:
    short = ctx.detail("short")
    if ctx.detail("hit-dice") is not None and not short:
        raise Refusal("Hit dice are spent in a short rest.", "Add --short.")
    if short and ctx.state[who].state != "up":
        raise Refusal(f"{who} is {ctx.state[who].state}.", "A short rest is for those who are up.")
    for bar in applying(ctx, ctx.state[who], "no-rest")[:1]:
        cause = bar.scope.effect.name if bar.scope.effect else bar.name
        ctx.remark(who, f"{who} gains nothing from a rest, under {cause}.")
        return
    until = ctx.state.round + _HOUR * (1 if short else 8) + 1
    for effect in ctx.state[who].effects if ctx.state[who].state != "dead" else ():
        over = effect.expiry and (effect.expiry.at != "turn" or effect.expiry.turn.round <= until)
        slept = not short and (
            effect.concentration or (effect.spec and effect.spec.lasts == "long-rest")
        )
        if effect.origin and (over or slept):
            end_effect(ctx, who, effect, "expired")
    if short:
        _spend_hit_dice(ctx, who, ctx.detail("hit-dice", 0))
    else:
        usual(ctx, who)
    for pool in ctx.state[who].kit.pools.values() if ctx.state[who].state == "up" else ():
        if pool.back in ("short-rest", "turn") or (pool.back == "long-rest" and not short):
            draw(ctx, who, pool.name, -pool.most)
    fire(ctx, "short-rest" if short else "long-rest", who)


def _spend_hit_dice(ctx: RuleContext, who: str, count: int) -> None:
    """They are of its largest size; d8 for one with no class."""
    if not count:
        return
    creature = ctx.state[who]
    if (left := creature.gauges.get("hit_dice", 0)) < count:
        ctx.refuse(
            f"{who} has {left} hit dice left, not {count}.",
            f"`set {who} --hit-dice N/MAX` gives it some.",
        )
    sides = max([a.hit_die for a in creature.kit.abilities.values() if a.hit_die], default=8)
    dice = f"{count}d{sides}{count * sheet_of(creature).modifier('con'):+}"
    pieces = pieces_of(ctx, dice, ctx.evaluator(who, "healing"), "hit dice", "short rest")
    ctx.emit(Gauged(who, "hit_dice", max(left - count, 0)))
    restore(ctx, who, [piece for _, piece in pieces], cause="a short rest")
