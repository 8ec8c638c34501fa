"""What a plain `attack`, `escape` or `release` means for a monster, going by its stat block."""

from collections.abc import Callable

from msgspec.structs import replace

from ...model import definitions as d
from ...model.actions import Act, Attack, Escape, Release
from ...model.state import Creature
from ..common.effects.bearing import end_effect
from ..common.weapons import carried, usual_weapon
from ..context import RuleContext
from .hooks.economy import has_room, next_attack
from .hooks.standing import RESCUE, rescue
from .interpreter.clauses import holds
from .interpreter.modifiers import effect_scope

# What a creature bears while a monster clings to it.
_ATTACHED = "attached"


def attack(usual: Callable[[RuleContext, Attack], None], ctx: RuleContext, action: Attack) -> None:
    actor = ctx.state[action.actor]
    if actor.kit.own and not actor.kit.dormant:
        if not action.weapon and (weapon := _needed_by_its_use(ctx, actor)):
            action = replace(action, weapon=weapon)
        if "attack" in actor.spent and not action.cost and ctx.state.acting == actor.name:
            action = _going_on(ctx, actor, action)
    usual(ctx, action)


def _needed_by_its_use(ctx: RuleContext, actor: Creature) -> str | None:
    """`--use pounce` is an attack with the claw."""
    named = (a for a in actor.kit.own if a.name in ctx.detail("use", ()))
    clauses = (clause for a in named for trigger in a.triggers for clause in trigger.when)
    return next((c[5:] for c in clauses if c.startswith("with ") and c[5:] in actor.weapons), None)


def _going_on(ctx: RuleContext, actor: Creature, action: Attack) -> Attack:
    """The next attack of its Multiattack, or else one that it has earned as a bonus action."""
    weapon = carried(ctx, actor, action.weapon) if action.weapon else usual_weapon(ctx, actor)
    if has_room(ctx, actor, weapon.name):
        return action
    if not action.weapon and (following := next_attack(ctx, actor)):
        return replace(action, weapon=following)
    whom = action.target or ""
    for effect in actor.effects if actor.spent.get("bonus", 0) < 1 else ():
        again = effect.spec.again if effect.spec and effect.by == actor.name else None
        if not again or again.cost != "bonus":
            continue
        for name in (step.weapon for step in again.steps if isinstance(step, d.AttackStep)):
            fits = name == weapon.name or (name in actor.weapons and not action.weapon)
            if fits and holds(effect_scope(ctx, actor.name, effect, whom), again.needs):
                return replace(action, weapon=name, cost="bonus")
    return action


def escape(usual: Callable[[RuleContext, Escape], None], ctx: RuleContext, action: Escape) -> None:
    """Pulling a stirge off takes an action, and no check."""
    actor = ctx.state[action.actor]
    clinging = any(e.name == _ATTACHED and e.spec and not e.spec.escape for e in actor.effects)
    if clinging and "grappled" not in actor.conditions:
        rescue(ctx, Act(actor.name, RESCUE))
    else:
        usual(ctx, action)


def release(
    usual: Callable[[RuleContext, Release], None], ctx: RuleContext, action: Release
) -> None:
    clung_to = [
        (who, effect)
        for who, effect in ctx.state.borne
        if (effect.name, effect.by) == (_ATTACHED, action.actor) and action.target in (None, who)
    ]
    for who, effect in clung_to:
        end_effect(ctx, who, effect, "released")
    if not clung_to:
        usual(ctx, action)
