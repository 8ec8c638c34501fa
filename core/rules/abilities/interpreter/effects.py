"""Putting an ability's effect on a creature, with the conditions and figures that go with it."""

from msgspec.structs import replace

from ....model.conditions import Condition, Expiry, Origin
from ....model.definitions import EffectStep
from ....model.outcomes import EffectAdded, EffectEnded, HpSet
from ....model.state import Creature
from ....model.values import Turn
from ...common.effects.bearing import add_effect
from ...common.effects.stacking import refresh_armour
from ...context import RuleContext
from ...systems.dnd5e.creature import conditions
from .formulas import number
from .modifiers import applying, shaping
from .scope import Moment, Scope

# What a creature in an aura bears is `under` this.
AREA = "an area"


def lasting_name(ability: str) -> str:
    """Of what its user bears for as long as it lasts."""
    return f"keeping up {ability}"


def shrugs_off(ctx: RuleContext, who: str, name: str, by: str, origin: Origin | None) -> bool:
    creature = ctx.state[who]
    if creature.state != "up" and name in ("unconscious", "prone"):
        return False
    return conditions.is_immune(ctx, creature, name) or bool(
        applying(ctx, creature, "immune", name, Moment(cause=origin), by)
    )


def apply(scope: Scope, step: EffectStep) -> None:
    ctx, who, origin = scope.ctx, scope.target, scope.origin
    if ctx.state[who].state == "dead":
        return
    if step.conditions and shrugs_off(ctx, who, step.conditions[0], origin.owner, origin):
        ctx.remark(who, f"{who} cannot be {step.conditions[0]}.")
        return
    if "disease" in step.tags and shrugs_off(ctx, who, "disease", origin.owner, origin):
        ctx.remark(who, f"{who} is immune to disease.")
        return
    if step.repeat and scope.save and scope.save.immunity:
        step = replace(step, ended=(*step.ended, immunity_to(origin.ability)))
    # With no duration of its own, what an effect brings about lasts as long as that does.
    parent = scope.effect if step.rounds is None and not step.lasts else None
    source = parent.source if parent and parent.source > 0 else ctx.number
    name, quiet = step.name or origin.ability, step.quiet or _is_a_rider(scope, step)
    if any((e.name, e.source, e.under) == (name, source, AREA) for e in ctx.state[who].effects):
        name, quiet = f"caught by {name}", True
    own = scope.ability if scope.declared and not scope.effect else None
    held = scope.effect.concentration if scope.effect else bool(own and own.concentration)
    bear(scope, Condition(
        name, source, origin.owner, False, parent.expiry if parent else _expiry(scope, step),
        step.uses, held and step.lasts not in ("always", "long-rest"),
        origin=fixed(scope, step), spec=step, quiet=quiet,
        max_hp=max(number(scope, step.max_hp), -ctx.state[who].max_hp),
    ))  # fmt: skip


def immunity_to(ability: str) -> EffectStep:
    return EffectStep(name=f"immune to {ability}", quiet=True, lasts="long-rest")


def _is_a_rider(scope: Scope, step: EffectStep) -> bool:
    """What a monster imposes is listed as just the condition."""
    own = scope.creature("owner").kit.own
    is_its_own = scope.origin.spell is None and any(a.name == scope.origin.ability for a in own)
    return is_its_own and not step.name and bool(step.conditions or step.max_hp)


def fixed(scope: Scope, step: EffectStep) -> Origin:
    figures = {"amount": step.amount, "dc": step.dc}
    return replace(
        scope.origin, **{k: number(scope, v) for k, v in figures.items() if v is not None}
    )


def bear(scope: Scope, effect: Condition) -> None:
    ctx, who = scope.ctx, scope.target
    before = ctx.state[who]
    add_effect(ctx, who, effect)
    for name in effect.spec.conditions if effect.spec else ():
        child = Condition(name, effect.source, effect.by, origin=effect.origin, under=effect.name)
        ctx.rules.afflict(ctx, who, child)
    refresh_figures(ctx, before)


def refresh_figures(ctx: RuleContext, before: Creature) -> None:
    """Bring its AC and maximum HP into line with the effects that it now bears."""
    who, now = before.name, ctx.state[before.name]
    raised, lowered = (a - b for a, b in zip(_maximum(now), _maximum(before), strict=True))
    if raised or lowered:
        most = max(now.max_hp + raised + lowered, 0)
        ctx.emit(HpSet(who, min(now.hp + max(raised, 0) * (now.state != "dead"), most), most))
        if not most:
            ctx.rules.change_state(ctx, who, "dead", "drained")
        elif raised > 0 and now.state != "dead":
            ctx.rules.recover(ctx, who)
    refresh_armour(ctx, who)


def _maximum(creature: Creature) -> tuple[int, int]:
    """How far its effects raise and lower it. Only losses stack."""
    gains: dict[str, int] = {}
    for effect in creature.effects:
        gains[effect.name] = max(gains.get(effect.name, 0), effect.max_hp)
    return sum(gains.values()), sum(min(effect.max_hp, 0) for effect in creature.effects)


def _expiry(scope: Scope, step: EffectStep) -> Expiry | None:
    now = scope.ctx.state.turn
    whose, _, edge = step.lasts.partition("-")
    if step.lasts == "turn":
        return Expiry("end", now)
    if whose in ("owner", "target"):
        who = scope.origin.owner if whose == "owner" else scope.target
        return Expiry("start" if edge == "start" else "end", Turn() if edge == "turn" else now, who)
    rounds = scope.ability.rounds if step.rounds is None and scope.ability else step.rounds
    if step.lasts or rounds is None:
        return None
    count = number(scope, rounds)
    if scope.declared:
        for longer in shaping(scope, "spell-rounds"):
            count *= longer.value
    return Expiry("turn", Turn(max(now.round, 1) + count, now.who, now.nth))


def move_area(ctx: RuleContext, who: str, effect: Condition, origin: Origin) -> None:
    """It goes on as it was, somewhere else."""
    ctx.emit(EffectEnded(who, effect.name, effect.source, quiet=True))
    ctx.emit(EffectAdded(who, replace(effect, origin=origin)))
