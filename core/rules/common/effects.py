"""Conditions and named effects: putting them on, stacking them and ending them."""

from collections.abc import Callable, Iterator

from ...dice.evaluation import mean
from ...errors import Refusal
from ...model.actions import Clear, Effect
from ...model.outcomes import ArmourSet, EffectAdded, EffectEnded, EffectUsed
from ...model.state import Creature
from ...model.values import Condition, Expiry, Modifier, Turn
from ...text.matching import find_keyword, keyword_key, match_keyword, near_miss, suggestion
from ...text.phrasing import listed
from ..context import RuleContext

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
SKILLS = {
    "athletics": "str",
    **dict.fromkeys(("acrobatics", "sleight-of-hand", "stealth"), "dex"),
    **dict.fromkeys(("arcana", "history", "investigation", "nature", "religion"), "int"),
    **dict.fromkeys(("animal-handling", "insight", "medicine", "perception", "survival"), "wis"),
    **dict.fromkeys(("deception", "intimidation", "performance", "persuasion"), "cha"),
}
ROLLS = (
    "attacks", "attacks-against", "melee-attacks", "ranged-attacks", "saves", "checks",
    "death-saves", "concentration", "initiative",
    *(f"{ability}-{kind}" for kind in ("saves", "checks") for ability in ABILITIES),
    *(f"{skill}-checks" for skill in SKILLS),
)  # fmt: skip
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
        raise Refusal(
            f"Action {part_of} has no effect in force for this to be part of.",
            "Name the action that put the other effect on.",
        )
    for target in action.targets:
        named = [e.name for _, e in ctx.state.borne]
        rules.afflict(ctx, target, Condition(
            known or find_keyword(action.name, named) or action.name, ctx.number, by,
            known is not None, _expiry(ctx, action), action.uses, action.concentration,
            None if part_of is None else int(part_of),
            action.attack_bonus or "", action.damage_bonus or "", action.save_bonus or "",
            action.ac_bonus or 0, action.each_turn or "", action.each_turn_heal or "",
            action.resist, action.immune, action.vulnerable, str(action.speed or ""),
            _rolls(action.adv_on), _rolls(action.dis_on),
        ))  # fmt: skip
    if not known and (close := near_miss(action.name, rules.conditions, 0.8)):
        ctx.remark(action.targets[0], f"If you meant the condition {close}, undo and use that.")
    if action.uses and not any(getattr(action, field) for field in _USED_UP_BY):
        ctx.remark(action.targets[0], "No roll counts its uses, so end it with `clear`.")


def _rolls(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(match_keyword(word, ROLLS, "kind of roll") for word in words)


def condition_name(ctx: RuleContext, name: str) -> str | None:
    alias = find_keyword(name, ctx.rules.aliases)
    return ctx.rules.aliases[alias] if alias else find_keyword(name, ctx.rules.conditions)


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
        raise Refusal(
            f"There is no {name}{source} on {listed(action.targets, 'or')}.",
            suggestion(name, borne - {name}, "`status` shows each creature's conditions."),
        )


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
        e.name == name and e.by == by and not (e.expiry or e.concentration or e.part_of or e.uses)
        for e in ctx.state[who].effects
    ):
        ctx.rules.afflict(ctx, who, Condition(name, ctx.number, by, expiry=expiry))


def end_effect(ctx: RuleContext, who: str, ended: Condition, cause: str) -> None:
    """End it, and whatever was part of it: on this bearer, or anywhere if it was the last."""
    if not any(e.name == ended.name and e.source == ended.source for e in ctx.state[who].effects):
        return
    ctx.emit(EffectEnded(who, ended.name, ended.source, cause))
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


def spend_uses(ctx: RuleContext) -> None:
    used, ctx.used = ctx.used, []
    for who, applied in used:
        if who in ctx.state.creatures and applied in ctx.state[who].effects:
            if applied.uses == 1:
                end_effect(ctx, who, applied, "used up")
            else:
                ctx.emit(EffectUsed(who, applied.name, applied.source))


def expire(ctx: RuleContext, edge: str) -> None:
    """End what lasts until the `start` or `end` of the current slot."""
    for bearer, found in ctx.state.borne:
        if found.expiry and _is_due(ctx, found.expiry, edge):
            end_effect(ctx, bearer, found, "expired")


def _is_turn_of(ctx: RuleContext, who: str) -> bool:
    """One that has given up its slot has its turn in the slot that it shares."""
    creature, shares = ctx.state.creatures.get(who), ctx.rules.shares_turn
    if creature and creature.benched and shares:
        if any(shares(creature, other) for other in ctx.state.creatures):
            return shares(creature, ctx.state.turn.who)
    return who == ctx.state.turn.who


def _is_due(ctx: RuleContext, expiry: Expiry, edge: str) -> bool:
    now, slots = ctx.state.turn, ctx.state.slots
    if expiry.at != "turn":
        return expiry.at == edge and (
            not expiry.who or (expiry.turn != now and _is_turn_of(ctx, expiry.who))
        )
    due = expiry.turn
    if edge != "start" or now.round != due.round:
        return edge == "start" and now.round > due.round
    # A creature may hold fewer slots in this round than in the one that counts.
    own = [slot.nth for slot in slots if slot.who == due.who]
    return not own or (now.who == due.who and now.nth >= min(due.nth, max(own)))


def strongest(creature: Creature, field: str) -> Iterator[tuple[Condition, bool]]:
    """Its effects that have this field, each with whether it applies: one of a name does."""
    having = [e for e in creature.effects if getattr(e, field)]
    for candidate in having:
        rivals = [e for e in having if e.name == candidate.name]
        best = max(rivals, key=lambda e: abs(mean(str(getattr(e, field)))))
        yield candidate, candidate is best


def source_of(found: Condition) -> str:
    return f"effect of action {found.source}"


NO_STACKING = "effects of one name do not stack"


def refresh_armour(ctx: RuleContext, who: str) -> None:
    creature, rules = ctx.state[who], ctx.rules
    parts = rules.armour(ctx, creature)
    for found, applies in strongest(creature, "ac_bonus") if creature.effects else ():
        bonus = found.ac_bonus * rules.better_ac
        parts.append(Modifier(found.name, bonus, source_of(found), "" if applies else NO_STACKING))
    if tuple(parts) != creature.armour:
        ctx.emit(ArmourSet(who, tuple(parts)))


def changed_speed(creature: Creature, speed: int) -> int:
    """A new speed comes first (the lowest, of several), then changes, then half and double."""
    by_name: dict[str, list[str]] = {}
    for found in creature.effects:
        if found.speed:
            by_name.setdefault(found.name, []).append(found.speed)
    if not by_name:
        return speed
    changes = [
        max(rivals, key=lambda change: abs(_with_changes(speed, [change]) - speed))
        for rivals in by_name.values()
    ]
    return _with_changes(speed, changes)


def _with_changes(speed: int, changes: list[str]) -> int:
    speed = min((int(change) for change in changes if change.isdigit()), default=speed)
    if speed:
        speed += sum(int(change) for change in changes if change[0] in "+-")
    return max(speed, 0) << changes.count("double") >> changes.count("half")
