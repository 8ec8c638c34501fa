"""`effect` and `clear`."""

from ....errors import Refusal
from ....model.actions import Clear, Effect
from ....model.conditions import Condition, Expiry, RepeatedSave
from ....model.values import Turn
from ....text.matching import find_keyword, keyword_key, match_keyword, near_miss, suggestion
from ....text.phrasing import listed
from ...context import NothingToDo, RuleContext
from ..effects.bearing import break_concentration, condition_name, end_effect
from ..stats import ROLLS

_USED_UP_BY = (
    "attack_bonus", "damage_bonus", "save_bonus", "ac_bonus", "each_turn", "each_turn_heal",
    "resist", "immune", "vulnerable", "adv_on", "dis_on",
)  # fmt: skip


def effect(ctx: RuleContext, action: Effect) -> None:
    rules = ctx.rules
    known = condition_name(ctx, action.name)
    by = action.by or ""
    if action.concentration:
        by = _concentrate(ctx, action)
    part_of = action.part_of
    if part_of is not None and not any(e.source == part_of for _, e in ctx.state.borne):
        raise NothingToDo(
            f"Action {part_of} has no effect in force for this to be part of.",
            "Name the action that put the other effect on.",
        )
    if (action.save or action.save_ends) and action.dc is None:
        raise Refusal("A save needs a DC.", "Add --save ABILITY --dc N.")
    named = [e.name for _, e in ctx.state.borne]
    condition = Condition(
        known or find_keyword(action.name, named) or action.name, ctx.number, by,
        known is not None, _expiry(ctx, action), action.uses, action.concentration,
        None if part_of is None else int(part_of),
        action.attack_bonus or "", action.damage_bonus or "", action.save_bonus or "",
        action.ac_bonus or 0, action.each_turn or "", action.each_turn_heal or "",
        action.resist, action.immune, action.vulnerable, str(action.speed or ""),
        _rolls(action.adv_on), _rolls(action.dis_on),
        RepeatedSave(action.save or "", action.dc or 0) if action.save_ends else None,
    )  # fmt: skip
    for target in action.targets if action.dc is None else _failing(ctx, action, condition):
        rules.afflict(ctx, target, condition)
    if not known and (close := near_miss(action.name, rules.conditions, 0.8)):
        ctx.remark(action.targets[0], f"If you meant the condition {close}, undo and use that.")
    if action.uses and not any(getattr(action, field) for field in _USED_UP_BY):
        ctx.remark(action.targets[0], "No roll counts its uses, so end it with `clear`.")


def _failing(ctx: RuleContext, action: Effect, condition: Condition) -> list[str]:
    """The targets that fail the save. Any refusal of the condition comes before they roll."""
    rehearsal, failing = ctx.rehearsal(), []
    for who in action.targets:
        ctx.rules.afflict(rehearsal, who, condition)
    for who in action.targets:
        if ctx.state[who].state == "dead":
            ctx.remark(who, f"{who} is dead already.")
        elif not ctx.rules.save(ctx, who, action.save, action.dc):
            failing.append(who)
    return failing


def _rolls(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(match_keyword(word, ROLLS, "kind of roll") for word in words)


def _concentrate(ctx: RuleContext, action: Effect) -> str:
    if not action.by and len(action.targets) > 1:
        raise Refusal("Someone has to concentrate on it.", "Name them with --by.")
    caster = action.by or action.targets[0]
    hindrance = ctx.rules.hindrance(ctx.state[caster])
    if hindrance and hindrance != "is surprised":
        raise Refusal(f"{caster} {hindrance} and cannot concentrate.", "Leave out --concentration.")
    break_concentration(ctx, caster, "replaced")
    return caster


def _expiry(ctx: RuleContext, action: Effect) -> Expiry | None:
    now = ctx.state.turn
    if action.rounds and action.until:
        raise Refusal("An effect has one duration.", "Give --rounds or --until, not both.")
    if action.rounds:
        return Expiry("turn", Turn(max(now.round, 1) + action.rounds, now.who, now.nth))
    if action.until:
        edge, _, who = action.until.partition(":")
        return Expiry("start" if edge == "start" else "end", now, who)
    return None


def clear(ctx: RuleContext, action: Clear) -> None:
    name = condition_name(ctx, action.name) or action.name
    key, relieve = keyword_key(name), ctx.rules.relieve
    cleared = False
    for target in action.targets:
        for found in ctx.state[target].effects:
            if keyword_key(found.name) == key and action.source in (None, found.source):
                end_effect(ctx, target, found, "cleared")
                cleared = True
        cleared |= bool(relieve and relieve(ctx, target, name))
    if not cleared:
        borne = {e.name for target in action.targets for e in ctx.state[target].effects}
        source = f" from action {action.source}" if action.source else ""
        raise NothingToDo(
            f"There is no {name}{source} on {listed(action.targets, 'or')}.",
            suggestion(name, borne - {name}, "`status` shows each creature's conditions."),
        )
