"""What abilities do to a creature as it stands: its AC, its conditions, and their ending."""

from collections.abc import Callable

from msgspec.structs import replace

from ....errors import Refusal
from ....model.actions import Act, Escape, targets
from ....model.conditions import Condition
from ....model.outcomes import TempHpSet, Used
from ....model.state import Creature
from ....model.values import Modifier
from ....text.matching import keyword_key
from ...common import grid
from ...common.budget import charge
from ...common.damage import LENT_BY
from ...common.effects.bearing import end_effect
from ...context import NothingToDo, RuleContext
from ...systems.dnd5e.creature import d20_tests
from ...systems.dnd5e.creature.conditions import is_immune
from ...systems.dnd5e.creature.sheet import sheet_of
from ..interpreter.effects import lasting_name, refresh_figures, shrugs_off
from ..interpreter.modifiers import applying, effect_scope
from ..interpreter.scope import Moment
from ..interpreter.steps import begin
from ..interpreter.triggers import fire
from .suspending import SUSPENDED

RESCUE = "rescue"
_FINAL = "--ac is final"


def _total(parts: list[Modifier]) -> int:
    return sum(part.value for part in parts if not part.ignored)


def armour(
    usual: Callable[[RuleContext, Creature], list[Modifier]], ctx: RuleContext, creature: Creature
) -> list[Modifier]:
    """A given --ac holds whatever its traits and items add. Effects go on top of it."""
    parts, given = usual(ctx, creature), sheet_of(creature).ac is not None
    shield = [part for part in parts if part.label.startswith("shield")]
    for base in applying(ctx, creature, "base-ac"):
        other = [Modifier(base.name, base.value, base.source), *shield]
        if (given and not base.scope.effect) or _total(other) <= _total(parts):
            parts.append(
                replace(other[0], ignored=_FINAL if given else "another formula is better")
            )
        else:
            parts = other
    missed: list[Modifier] = []
    for bonus in applying(ctx, creature, "ac", missed=missed):
        if not bonus.passive.on:
            why_not = _FINAL if given and not bonus.scope.effect else ""
            parts.append(Modifier(bonus.name, bonus.value, bonus.source, why_not))
    for floor in applying(ctx, creature, "least-ac"):
        parts.append(Modifier(floor.name, max(floor.value - _total(parts), 0), floor.source))
    return parts + missed


def afflict(
    usual: Callable[[RuleContext, str, Condition], None],
    ctx: RuleContext,
    who: str,
    condition: Condition,
) -> None:
    name = condition.name
    if (
        condition.known
        and not is_immune(ctx, ctx.state[who], name)
        and shrugs_off(ctx, who, name, condition.by, condition.origin)
    ):
        ctx.remark(who, f"{who} cannot be {'exhausted' if name == 'exhaustion' else name}.")
    else:
        usual(ctx, who, condition)
        if condition.known:
            fire(ctx, "is-afflicted", who, condition.by, Moment(cause=condition.origin))


def relieve(
    usual: Callable[[RuleContext, str, str], bool] | None, ctx: RuleContext, who: str, name: str
) -> bool:
    """`clear` takes an ability's name for what is not listed: a rider, or a spell kept up."""
    key, effects = keyword_key(name), ctx.state[who].effects
    unlisted = [e for e in effects if e.quiet and e.origin and keyword_key(e.origin.ability) == key]
    unlisted += [e for e in effects if e.name == SUSPENDED + name]
    if key == "concentration":
        unlisted = [e for e in effects if e.concentration and e.by == who and e.quiet]
    # If it was among its own spell's targets, it was that which was meant.
    if not any(
        getattr(o, "name", "") == name and getattr(o, "who", "") == who for o in ctx.outcomes
    ):
        for effect in unlisted:
            end_effect(ctx, who, effect, "cleared")
    return bool(usual and usual(ctx, who, name)) or bool(unlisted)


def effect_ended(ctx: RuleContext, who: str, ended: Condition, cause: str) -> None:
    """With it go its conditions, the effect whose first condition it was, or a whole spell."""
    origin, creature = ended.origin, ctx.state[who]
    assert origin
    if ended.spec:
        refresh_figures(ctx, replace(creature, effects=(*creature.effects, ended)))
    for bearer, other in ctx.state.borne:
        if (
            other.source != ended.source
            or not other.origin
            or other.origin.ability != origin.ability
        ):
            continue
        essence = other.spec.conditions[:1] if other.spec else ()
        related = other.under == ended.name or (
            ended.under == other.name and essence == (ended.name,)
        )
        is_kept_up = other.spec is not None and other.spec.lasts not in ("always", "long-rest")
        if (bearer == who and related) or (
            is_kept_up and ended.name == lasting_name(origin.ability)
        ):
            end_effect(ctx, bearer, other, cause)
    if ctx.state[who].notes.get(LENT_BY) == origin.ability == ended.name:
        ctx.note(who, LENT_BY, None)
        if ctx.state[who].temp_hp:
            ctx.emit(TempHpSet(who, 0, 0))
    if ended.spec and ended.spec.ended:
        scope = replace(effect_scope(ctx, who, ended), effect=None)
        begin(scope, ended.spec.ended, [who]).finish()


def escape(usual: Callable[[RuleContext, Escape], None], ctx: RuleContext, action: Escape) -> None:
    """What an ability holds it with has a DC of its own."""
    who = action.actor
    hold = next((e for e in ctx.state[who].effects if e.spec and e.spec.escape), None)
    if hold is None or not hold.spec or not hold.origin:
        usual(ctx, action)
        return
    if ctx.state[who].state == "dead":
        raise Refusal(f"{who} is dead.", "It cannot escape.")
    if _passes(ctx, charge(ctx, who, "action"), hold.spec.escape, hold.origin.dc, "escape"):
        end_effect(ctx, who, hold, "broke free")


def _passes(
    ctx: RuleContext, creature: Creature, skills: tuple[str, ...], dc: int, occasion: str
) -> bool:
    skill = max(skills, key=lambda skill: d20_tests.skill_bonus(creature, skill).value)
    return bool(d20_tests.check(ctx, creature.name, skill, dc, occasion))


def rescue(ctx: RuleContext, action: Act) -> None:
    """Shake a sleeper awake, douse flames or pull a creature free: its oldest such effect ends."""
    who, *others = targets(action) or (action.actor,)
    if others:
        raise Refusal("rescue takes one target.", "Name fewer.")
    held = next((e for e in ctx.state[who].effects if e.spec and e.spec.rescue), None)
    if held is None or not held.spec or not held.origin:
        raise NothingToDo(
            f"{who} is under nothing that an action can end.",
            f"`clear {who} NAME` ends any effect.",
        )
    helper, skills = charge(ctx, action.actor, "action"), held.spec.rescue
    if who != helper.name:
        grid.must_adjoin(ctx, helper, ctx.state[who])
    ctx.emit(Used(helper.name, RESCUE, targets=targets(action)))
    if skills == ("action",) or _passes(ctx, helper, skills, held.origin.dc, RESCUE):
        end_effect(ctx, who, held, f"{helper.name} rescues")
