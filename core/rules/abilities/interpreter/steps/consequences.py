"""The steps that roll nothing of their own, and take effect once all the rolls are made."""

from collections.abc import Callable
from functools import partial
from string import Template
from typing import Any

from .....model import definitions as d
from .....model.actions import Act
from .....model.conditions import Condition
from .....model.outcomes import VANISHED, Drawn, HpSet
from ....common import grid
from ....common.damage import state_at_zero
from ....common.effects.bearing import break_concentration, end_effect, impose
from ....common.movement import displace, grant_movement
from ....context import RuleContext
from ....systems.dnd5e.creature.conditions import exhaust, exhaustion
from ..effects import apply
from ..figures import left_in
from ..formulas import filled, number
from ..scope import Moment, Scope

EXTRA_ATTACK = "extra attack"


def _names(effect: Condition) -> tuple[str, ...]:
    lowered = ["lowered-maximum"] * (effect.max_hp < 0)
    return (effect.name, *(effect.spec.tags if effect.spec else ()), *lowered)


def _end(scope: Scope, step: d.EndStep) -> None:
    ctx, who, origin = scope.ctx, scope.target, scope.origin
    if not step.names and scope.effect and step.who != "affected":
        end_effect(ctx, scope.bearer, scope.effect, "")
        return
    for name in [filled(scope, name) for name in step.names] or [origin.ability]:
        if name == "concentration":
            break_concentration(ctx, who, origin.ability)
        mine = step.own or not step.names
        found = [
            e
            for e in ctx.state[who].effects
            if name in _names(e) and (not mine or e.by == origin.owner)
        ]
        for effect in found:
            end_effect(ctx, who, effect, origin.ability if scope.declared else "")
        if found and step.one:
            return


def _move(scope: Scope, step: d.MoveStep) -> None:
    ctx, mover, source = scope.ctx, scope.creature("target"), scope.creature("self")
    source = scope.creature("owner") if source is mover else source
    far, to = number(scope, step.distance), mover.at
    if mover.state == "dead":
        return
    if step.how == "teleport":
        there = scope.origin.toward or scope.origin.at
        if to and not there:
            ctx.remark(mover.name, "Left to the referee: where it appears. --center X,Y says so.")
            return
        if to and there:
            far, to = (
                grid.length((there[0] - to[0], there[1] - to[1]), False) * ctx.rules.cell,
                there,
            )
    elif to and source.at:
        x, y = grid.offset(source.at, grid.span(ctx, source), to, grid.span(ctx, mover))
        gap, cells = grid.length((x, y), False), far // ctx.rules.cell
        cells = cells if step.how == "push" else -min(cells, max(gap - 1, 0))
        x, y, gap = (x, y, gap) if gap else (1, 0, 1)
        to = (to[0] + round(x * cells / gap), to[1] + round(y * cells / gap))
        far = abs(cells) * ctx.rules.cell
    if far:
        displace(ctx, mover.name, to, far, step.how == "teleport")


def draw(ctx: RuleContext, who: str, pool: str, amount: int) -> None:
    """No more is taken than is left, nor given back than is spent."""
    creature = ctx.state[who]
    if amount := max(min(amount, left_in(creature, pool)), -creature.drawn.get(pool, 0)):
        ctx.emit(Drawn(who, pool, amount))


def _spend(scope: Scope, step: d.SpendStep) -> None:
    pool = filled(scope, step.pool) or scope.origin.ability
    draw(scope.ctx, scope.target, pool, number(scope, step.amount))


def _grant(scope: Scope, step: d.GrantStep) -> None:
    ctx, who = scope.ctx, scope.target
    if step.what in ctx.rules.acts:
        ctx.rules.acts[step.what].do(ctx, Act(who, step.what))
    elif step.what == "movement":
        grant_movement(ctx, who, number(scope, step.amount))
    elif step.what == "no-reaction":
        ctx.spend(who, "reaction")
    else:
        resource = EXTRA_ATTACK if step.what == "attack" else step.what
        ctx.spend(who, resource, -number(scope, step.amount))


def _state(scope: Scope, step: d.StateStep) -> None:
    ctx, creature, cause = scope.ctx, scope.creature("target"), scope.origin.ability
    who, change = creature.name, scope.ctx.rules.change_state
    if step.to in ("dead", "zero") and creature.state != "dead" and _is_saved(scope):
        return
    if step.to == "prone":
        if creature.state != "dead":
            impose(ctx, who, "prone")
    elif step.to == "exhausted":
        exhaust(ctx, who, max(exhaustion(creature) + number(scope, step.hp), 0))
    elif step.to == "up" and creature.state != "up" and creature.max_hp:
        ctx.emit(HpSet(who, min(number(scope, step.hp), creature.max_hp), creature.max_hp))
        change(ctx, who, "up", cause)
    elif step.to == "stable" and creature.state == "dying":
        change(ctx, who, "stable", cause)
    elif step.to == VANISHED and creature.state != "dead":
        ctx.emit(HpSet(who, 0, creature.max_hp))
        change(ctx, who, "dead", VANISHED)
    elif creature.state != "dead" and (step.to == "dead" or (step.to == "zero" and creature.hp)):
        ctx.emit(HpSet(who, 0, creature.max_hp))
        change(ctx, who, "dead" if step.to == "dead" else state_at_zero(creature), cause)


def _is_saved(scope: Scope) -> bool:
    """From being killed or felled outright, with no damage."""
    from ..triggers import fire  # Triggers run steps in their turn.

    moment, who = Moment(cause=scope.origin), scope.target
    fire(scope.ctx, "would-die", who, scope.origin.owner, moment)
    if moment.decided_by:
        scope.ctx.remark(who, f"{moment.decided_by} saves {who} from {scope.origin.ability}.")
    return bool(moment.decided_by)


def _note(scope: Scope, step: d.NoteStep) -> None:
    names = {"self": scope.bearer, "target": scope.target, "owner": scope.origin.owner}
    scope.ctx.remark(scope.target, Template(filled(scope, step.text)).safe_substitute(names))


def _put_off(do: Callable[[Scope, Any], None]) -> Callable[[Scope, Any], None]:
    return lambda scope, step: scope.later(partial(do, scope, step))


STEPS: dict[type, Callable[[Scope, Any], None]] = {
    d.EffectStep: _put_off(apply),
    d.EndStep: _put_off(_end),
    d.MoveStep: _put_off(_move),
    d.SpendStep: _put_off(_spend),
    d.GrantStep: _put_off(_grant),
    d.StateStep: _put_off(_state),
    d.NoteStep: _put_off(_note),
}
