"""Conditions and named effects: putting them on, stacking them and ending them."""

from collections.abc import Callable, Iterator

from ...actions import Clear, Effect
from ...dice.throw import mean
from ...errors import Refusal
from ...outcomes import ArmourSet, EffectAdded, EffectEnded, EffectUsed
from ...state import Creature
from ...values import Condition, Expiry, Modifier, Turn
from ...words import find_keyword, keyword_key, listed, match_keyword, near_miss, suggestion
from ..play import Play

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


def effect(play: Play, action: Effect) -> None:
    rules = play.rules
    known = condition_name(play, action.name)
    by = action.by or ""
    if action.concentration:
        by = _concentrate(play, action)
    part_of = action.part_of
    if part_of is not None and not any(e.source == part_of for _, e in play.state.borne):
        raise Refusal(
            f"Action {part_of} has no effect in force for this to be part of.",
            "Name the action that put the other effect on.",
        )
    for target in action.targets:
        named = [e.name for _, e in play.state.borne]
        rules.afflict(play, target, Condition(
            known or find_keyword(action.name, named) or action.name, play.number, by,
            known is not None, _expiry(play, action), action.uses, action.concentration,
            None if part_of is None else int(part_of),
            action.attack_bonus or "", action.damage_bonus or "", action.save_bonus or "",
            action.ac_bonus or 0, action.each_turn or "", action.each_turn_heal or "",
            action.resist, action.immune, action.vulnerable, str(action.speed or ""),
            _rolls(action.adv_on), _rolls(action.dis_on),
        ))  # fmt: skip
    if not known and (close := near_miss(action.name, rules.conditions, 0.8)):
        play.remark(action.targets[0], f"If you meant the condition {close}, undo and use that.")
    if action.uses and not any(getattr(action, field) for field in _USED_UP_BY):
        play.remark(action.targets[0], "No roll counts its uses, so end it with `clear`.")


def _rolls(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(match_keyword(word, ROLLS, "kind of roll") for word in words)


def condition_name(play: Play, name: str) -> str | None:
    alias = find_keyword(name, play.rules.aliases)
    return play.rules.aliases[alias] if alias else find_keyword(name, play.rules.conditions)


def _concentrate(play: Play, action: Effect) -> str:
    if not action.by and len(action.targets) > 1:
        raise Refusal("Someone has to concentrate on it.", "Name them with --by.")
    caster = action.by or action.targets[0]
    hindrance = play.rules.hindrance(play.state[caster])
    if hindrance and hindrance != "is surprised":
        raise Refusal(f"{caster} {hindrance} and cannot concentrate.", "Leave out --concentration.")
    break_concentration(play, caster, "replaced")
    return caster


def _expiry(play: Play, action: Effect) -> Expiry | None:
    now = play.state.turn
    if action.rounds and action.until:
        raise Refusal("An effect has one duration.", "Give --rounds or --until, not both.")
    if action.rounds:
        return Expiry("turn", Turn(max(now.round, 1) + action.rounds, now.who, now.nth))
    if action.until:
        edge, _, who = action.until.partition(":")
        return Expiry("start" if edge == "start" else "end", now, who)
    return None


def clear(play: Play, action: Clear) -> None:
    name = condition_name(play, action.name) or action.name
    key, relieve = keyword_key(name), play.rules.relieve
    cleared = False
    for target in action.targets:
        for found in play.state[target].effects:
            if keyword_key(found.name) == key and action.source in (None, found.source):
                end_effect(play, target, found, "cleared")
                cleared = True
        cleared |= bool(relieve and relieve(play, target, name))
    if not cleared:
        borne = {e.name for target in action.targets for e in play.state[target].effects}
        source = f" from action {action.source}" if action.source else ""
        raise Refusal(
            f"There is no {name}{source} on {listed(action.targets, 'or')}.",
            suggestion(name, borne - {name}, "`status` shows each creature's conditions."),
        )


def add_effect(play: Play, who: str, condition: Condition) -> None:
    bearer = play.state[who]
    if any(e.name == condition.name and e.source == condition.source for e in bearer.effects):
        return
    play.emit(EffectAdded(who, condition))
    if condition.ac_bonus:
        refresh_armour(play, who)


def impose(play: Play, who: str, name: str, by: str = "", expiry: Expiry | None = None) -> None:
    """Put on a condition as a result of the rules, unless it is there for good already."""
    if not any(
        e.name == name and e.by == by and not (e.expiry or e.concentration or e.part_of or e.uses)
        for e in play.state[who].effects
    ):
        play.rules.afflict(play, who, Condition(name, play.number, by, expiry=expiry))


def end_effect(play: Play, who: str, ended: Condition, cause: str) -> None:
    """End it, and whatever was part of it: on this bearer, or anywhere if it was the last."""
    if not any(e.name == ended.name and e.source == ended.source for e in play.state[who].effects):
        return
    play.emit(EffectEnded(who, ended.name, ended.source, cause))
    if ended.ac_bonus:
        refresh_armour(play, who)
    borne = play.state.borne
    parts = [(bearer, e) for bearer, e in borne if e.part_of == ended.source]
    if not parts or _is_incidental(play, ended):
        return
    others = any(e.source == ended.source and e.name == ended.name for _, e in borne)
    for bearer, part in parts:
        if bearer == who or not others:
            end_effect(play, bearer, part, f"part of {ended.name}")


def _is_incidental(play: Play, found: Condition) -> bool:
    """It only came with the effect that was declared, as `prone` comes with `unconscious`."""
    declared = play.past.action(found.source) if found.source in play.past else None
    return isinstance(declared, Effect) and keyword_key(found.name) != keyword_key(
        condition_name(play, declared.name) or declared.name
    )


def end_named(play: Play, who: str, name: str, cause: str) -> None:
    for found in play.state[who].effects:
        if found.name == name:
            end_effect(play, who, found, cause)


def end_where(play: Play, test: Callable[[Condition], object], cause: str) -> None:
    for bearer, found in play.state.borne:
        if test(found):
            end_effect(play, bearer, found, cause)


def break_concentration(play: Play, caster: str, cause: str) -> None:
    end_where(play, lambda e: e.concentration and e.by == caster, cause)


def spend_uses(play: Play) -> None:
    used, play.used = play.used, []
    for who, applied in used:
        if who in play.state.creatures and applied in play.state[who].effects:
            if applied.uses == 1:
                end_effect(play, who, applied, "used up")
            else:
                play.emit(EffectUsed(who, applied.name, applied.source))


def expire(play: Play, edge: str) -> None:
    """End what lasts until the `start` or `end` of the current slot."""
    for bearer, found in play.state.borne:
        if found.expiry and _is_due(play, found.expiry, edge):
            end_effect(play, bearer, found, "expired")


def _is_turn_of(play: Play, who: str) -> bool:
    """One that has given up its slot has its turn in the slot that it shares."""
    creature, shares = play.state.creatures.get(who), play.rules.shares_turn
    if creature and creature.benched and shares:
        if any(shares(creature, other) for other in play.state.creatures):
            return shares(creature, play.state.turn.who)
    return who == play.state.turn.who


def _is_due(play: Play, expiry: Expiry, edge: str) -> bool:
    now, slots = play.state.turn, play.state.slots
    if expiry.at != "turn":
        return expiry.at == edge and (
            not expiry.who or (expiry.turn != now and _is_turn_of(play, expiry.who))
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


def refresh_armour(play: Play, who: str) -> None:
    creature, rules = play.state[who], play.rules
    parts = rules.armour(play, creature)
    for found, applies in strongest(creature, "ac_bonus") if creature.effects else ():
        bonus = found.ac_bonus * rules.better_ac
        parts.append(Modifier(found.name, bonus, source_of(found), "" if applies else NO_STACKING))
    if tuple(parts) != creature.armour:
        play.emit(ArmourSet(who, tuple(parts)))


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
