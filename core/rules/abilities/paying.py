"""What using an ability costs: an action, a slot, or some of its uses."""

from ...errors import Refusal
from ...model.actions import AbilityAction
from ...model.definitions import Ability, Use
from ...model.state import Creature
from ...text.phrasing import listed, ordinal
from ..common.budget import may_act, nobody_waiting
from ..context import RuleContext
from .hooks.economy import SPELL, in_multiattack, pay_attack
from .interpreter.figures import left_in
from .interpreter.modifiers import shaping
from .interpreter.scope import Scope
from .interpreter.steps.consequences import draw

_BONUS_SPELL, _FULL_SPELL = "bonus-action spell", "spell other than a cantrip"


def pay_cost(scope: Scope, action: AbilityAction, ability: Ability, use: Use) -> None:
    ctx = scope.ctx
    state, who, spell = ctx.state, action.actor, ability.kind == "spell"
    cost: str = use.cost or ability.cost or ("free" if use.answers else "action")
    if spell and cost == "action":
        cost = next((a.text for a in shaping(scope, "spell-cost")), cost)
    cost = action.cost or cost
    # A response comes at its own moment, and one that is free needs no effort at all.
    if not (use.answers and cost == "free"):
        may_act(
            ctx, who, "reaction" if use.answers or cost == "legendary" or not state.round else cost
        )
    if not state.round or cost == "free":
        return
    if cost == "legendary":
        _one_to_a_turn(ctx, state[who])
    elif cost in ("action", "attack") and in_multiattack(state[who], ability.name):
        pay_attack(ctx, who, ability.name)
    elif cost == "action" and spell and in_multiattack(state[who], SPELL):
        pay_attack(ctx, who, SPELL)
    else:
        ctx.rules.pay(ctx, who, cost)


def _one_to_a_turn(ctx: RuleContext, creature: Creature) -> None:
    who, now = creature.name, (ctx.state.round, ctx.state.turn.who)
    nobody_waiting(ctx)
    if ctx.state.acting == who:
        ctx.refuse(f"It is {who}'s own turn.", "A legendary action comes in another's.")
    elif creature.notes.get("legendary action in") == now:
        ctx.refuse(f"{who} has taken a legendary action in this turn.", "`next` ends the turn.")
    ctx.note(who, "legendary action in", now)


def one_spell_a_turn(
    ctx: RuleContext, spent_before: dict[str, int], who: str, spell: Ability
) -> None:
    """Beside a bonus-action spell, only a cantrip that takes an action."""
    spent = ctx.state[who].spent
    if ctx.state.acting != who or ctx.action.cost == "free":
        return
    quick = spent.get("bonus", 0) > spent_before.get("bonus", 0)
    if not quick and not spell.level:
        return
    if _BONUS_SPELL in spent or (quick and _FULL_SPELL in spent):
        ctx.refuse(
            f"Beside a bonus-action spell, {who} can cast only a one-action cantrip this turn.",
            "Cast a cantrip, or wait for the next turn.",
        )
    ctx.spend(who, _BONUS_SPELL if quick else _FULL_SPELL)


def pay_slot(ctx: RuleContext, action: AbilityAction, ability: Ability) -> int:
    """The level that it is cast at. Of two slots alike, the one that a short rest returns."""
    creature, least = ctx.state[action.actor], ability.level or 0
    who, wanted = creature.name, action.slot
    if wanted is not None and (not least or wanted < least):
        takes = f"a slot of {ordinal(least)} level or higher" if least else "no slot"
        raise Refusal(
            f"{ability.name} takes {takes}.",
            "Leave out --slot.",
        )
    if not least:
        return 0
    pools = [p for p in creature.kit.pools.values() if p.slot_level and left_in(creature, p.name)]
    fitting = [p for p in pools if (p.slot_level == wanted if wanted else p.slot_level >= least)]
    if not fitting:
        levels = listed(map(ordinal, sorted({p.slot_level for p in pools})))
        level = f"{ordinal(wanted or least)} level{'' if wanted else ' or higher'}"
        ctx.refuse(
            f"{who} has no slot of {level} left.",
            f"It has slots of {levels} level."
            if pools
            else f"`rest {who}` or `set {who} --slots` gives it some.",
        )
        return wanted or least
    pool = min(fitting, key=lambda p: (p.slot_level, p.back != "short-rest"))
    draw(ctx, who, pool.name, 1)
    return pool.slot_level


def pool_of(ability: Ability) -> str:
    """Empty if it has no limit."""
    if ability.spends or ability.cost == "legendary":
        return ability.spends or "legendary"
    return ability.name if ability.uses is not None or ability.recharge else ""


def pay_uses(ctx: RuleContext, who: str, pool: str, price: int) -> None:
    creature = ctx.state[who]
    # A pool of no size has no limit, as a rage has none at level 20.
    if not pool or (pool in creature.kit.abilities and pool not in creature.kit.pools):
        return
    if (left := left_in(creature, pool)) < price:
        found = creature.kit.pools.get(pool)
        ctx.refuse(
            f"{who}'s {pool} has not recharged."
            if found and found.recharge
            else f"That takes {price} of {who}'s {pool}, which has {left} left.",
            f"`sheet {who}` shows what it can do; `set {who} --uses {pool}=N` corrects the count.",
        )
    draw(ctx, who, pool, price)
