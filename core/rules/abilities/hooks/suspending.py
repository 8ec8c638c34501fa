"""A charm or a fear that is held off for a while, and comes back if it outlasts that."""

from msgspec.structs import replace

from ....model.conditions import Condition
from ....model.outcomes import EffectAdded, EffectEnded
from ...context import RuleContext
from ..interpreter.modifiers import applying

SUSPENDED = "suspended "


def settle(ctx: RuleContext) -> None:
    for who, effect in ctx.state.borne:
        held = effect.name.startswith(SUSPENDED) and effect.quiet
        if not (held or (effect.known and ctx.state[who].gets("suspends"))):
            continue
        name = effect.name.removeprefix(SUSPENDED)
        causes = applying(ctx, ctx.state[who], "suspends", _essence(ctx, who, effect, name))
        if causes and not held:
            _swap(ctx, who, effect, replace(effect, name=SUSPENDED + name, quiet=True))
            ctx.remark(who, f"{who} is not {name} while {causes[0].name} holds.")
        elif held and not causes:
            _swap(ctx, who, effect, replace(effect, name=name, quiet=False))


def _essence(ctx: RuleContext, who: str, condition: Condition, name: str) -> str:
    """The first condition of the effect that it came with, since the others follow that one."""
    for effect in ctx.state[who].effects:
        if effect.spec and (effect.name, effect.source) == (condition.under, condition.source):
            return next(iter(effect.spec.conditions), name)
    return name


def _swap(ctx: RuleContext, who: str, old: Condition, new: Condition) -> None:
    ctx.emit(EffectEnded(who, old.name, old.source, quiet=True))
    ctx.emit(EffectAdded(who, new))
