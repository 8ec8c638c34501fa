"""Responses: abilities that are declared after the action that they answer, or along with it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ...errors import Refusal
from ...model.actions import Action, AttackAction, Deed, targets
from ...model.state import Creature
from ...text.matching import find_keyword, keyword_key
from ..context import Response, RuleContext
from . import using
from .declaring import declared, scope_for
from .interpreter.clauses import holds
from .interpreter.scope import Cancelled, dice_of
from .interpreter.triggers import Happening, concerns
from .library.known import acts_of, spells_of


def respond(ctx: RuleContext, response: Response, happening: Happening) -> None:
    """Take it, if this is its moment. If it is refused, the action goes on without it."""
    action, inline = response.action, response.number == response.on
    if action.actor not in ctx.state.creatures:
        return
    trial = ctx.rehearsal()
    try:
        found = declared(trial, action)
    except Refusal:
        return
    scope = scope_for(trial, found, happening)
    triggers = (t for t in found.use.answers if concerns(scope, t, happening))
    if not any(holds(scope, trigger.when) for trigger in triggers):
        return
    taken = (other.answered for other in ctx.responses if other.action.actor == action.actor)
    if any(t and t[0] == found.ability.name and t[1] is happening.moment for t in taken):
        return
    response.answered = found.ability.name, happening.moment
    name = found.ability.name if inline else ""
    with ctx.acting_as(action, response.number, response.dice), dice_of(ctx, name, not inline):
        response.refusal = ctx.attempt(lambda: using.perform(ctx, declared(ctx, action), happening))
    if inline and response.refusal:
        raise response.refusal
    if not inline:
        ctx.dice.borrow(response.dice)


def with_uses(usual: Callable[[RuleContext, Any], None], ctx: RuleContext, action: Action) -> None:
    """An attack, save or check, with the abilities that --use names."""
    if isinstance(action, AttackAction) and action.weapon:
        _not_an_ability(ctx.state[action.actor], action.weapon)
    slot = ctx.detail("slot")
    users = (action.actor,) if isinstance(action, Deed) else targets(action)
    if not using.bring(ctx, users, ctx.detail("use", ()), slot) and slot:
        raise Refusal(
            "Nothing here takes a slot.", "Name what does with --use, or leave out --slot."
        )
    with suppress(Cancelled):
        usual(ctx, action)


def _not_an_ability(actor: Creature, word: str) -> None:
    if any(keyword_key(name).startswith(keyword_key(word)) for name in (*actor.weapons, "unarmed")):
        return
    for verb, names in (("act", acts_of(actor)), ("cast", spells_of(actor))):
        if name := find_keyword(word, names):
            raise Refusal(f"{name} is not a weapon.", f"`{verb} {actor.name} {name} TARGET`.")
