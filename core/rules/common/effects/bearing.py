"""Putting conditions and named effects on, and ending them."""

from collections.abc import Callable

from ....model.actions import Effect
from ....model.conditions import Condition, Expiry
from ....model.outcomes import EffectAdded, EffectEnded
from ....text.matching import find_keyword, keyword_key
from ...context import RuleContext
from .stacking import refresh_armour


def condition_name(ctx: RuleContext, name: str) -> str | None:
    alias = find_keyword(name, ctx.rules.aliases)
    return ctx.rules.aliases[alias] if alias else find_keyword(name, ctx.rules.conditions)


def add_effect(ctx: RuleContext, who: str, condition: Condition) -> None:
    bearer = ctx.state[who]
    if any(e.name == condition.name and e.source == condition.source for e in bearer.effects):
        return
    ctx.emit(EffectAdded(who, condition))
    if condition.ac_bonus:
        refresh_armour(ctx, who)


def impose(
    ctx: RuleContext, who: str, name: str, by: str = "", expiry: Expiry | None = None
) -> None:
    """Put on a condition as a result of the rules, unless it is there for good already."""
    if not any(
        not (e.expiry or e.concentration or e.part_of or e.uses or e.save_ends or e.under)
        for e in ctx.state[who].effects
        if e.name == name and e.by == by
    ):
        ctx.rules.afflict(ctx, who, Condition(name, ctx.number, by, expiry=expiry))


def end_effect(ctx: RuleContext, who: str, ended: Condition, cause: str) -> None:
    """End it, and whatever was part of it: on this bearer, or anywhere if it was the last."""
    if not any(e.name == ended.name and e.source == ended.source for e in ctx.state[who].effects):
        return
    ctx.emit(EffectEnded(who, ended.name, ended.source, cause, ended.quiet))
    if ended.origin and ctx.rules.effect_ended:
        ctx.rules.effect_ended(ctx, who, ended, cause)
    if ended.ac_bonus:
        refresh_armour(ctx, who)
    borne = ctx.state.borne
    parts = [(bearer, e) for bearer, e in borne if e.part_of == ended.source]
    if not parts or _is_incidental(ctx, ended):
        return
    others = any(e.source == ended.source and e.name == ended.name for _, e in borne)
    for bearer, part in parts:
        if bearer == who or not others:
            end_effect(ctx, bearer, part, f"part of {ended.name}")


def _is_incidental(ctx: RuleContext, found: Condition) -> bool:
    """It only came with the effect that was declared, as `prone` comes with `unconscious`."""
    declared = ctx.past.action(found.source) if found.source in ctx.past else None
    return isinstance(declared, Effect) and keyword_key(found.name) != keyword_key(
        condition_name(ctx, declared.name) or declared.name
    )


def end_named(ctx: RuleContext, who: str, name: str, cause: str) -> None:
    for found in ctx.state[who].effects:
        if found.name == name:
            end_effect(ctx, who, found, cause)


def end_where(ctx: RuleContext, test: Callable[[Condition], object], cause: str) -> None:
    for bearer, found in ctx.state.borne:
        if test(found):
            end_effect(ctx, bearer, found, cause)


def break_concentration(ctx: RuleContext, caster: str, cause: str) -> None:
    end_where(ctx, lambda e: e.concentration and e.by == caster, cause)
