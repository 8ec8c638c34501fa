"""What a creature does in a turn. These propose actions, the best first; the rules may refuse."""

from collections.abc import Iterable, Iterator
from operator import attrgetter

from msgspec.structs import replace

from .....core.model import actions as a
from .....core.model.state import Creature
from .....core.rules.context import RuleContext
from .estimates import Estimates
from .ground import walk
from .plans import Plan, Planner
from .powers import Power
from .weapons import Spent, spent_by

_WORTH = attrgetter("worth")
_HELD = frozenset(("grappled", "restrained"))


def in_reaction(ctx: RuleContext, me: Creature, estimates: Estimates) -> Iterable[a.Action]:
    return (a.React(me.name),)


def in_turn(ctx: RuleContext, me: Creature, estimates: Estimates) -> Iterable[a.Action]:
    if ctx.rules.hindrance(me):
        return ()
    powers = _affordable(me, estimates.powers.ready(me)) if ctx.rules.respond else []
    spent = spent_by(me) if me.spent else ()
    if spent and not estimates.weapons.ways(me.name, spent):
        if _may_attack_again(me):
            spent = ()
        elif not (powers or "prone" in me.conditions or _presses_on(me, estimates)):
            return ()
    return _in_turn(ctx, me, estimates, powers, spent)


def _in_turn(
    ctx: RuleContext, me: Creature, estimates: Estimates, powers: list[Power], spent: Spent
) -> Iterator[a.Action]:
    if "prone" in me.conditions and "stand" in ctx.rules.acts:
        yield a.Act(me.name, "stand")
    planner = Planner(ctx, me, estimates)
    plans = planner.attacks(spent)
    if powers:
        yield from _carried_out(ctx, me, planner.cures(powers))
        plans += planner.uses(powers, max(map(_WORTH, plans), default=0))
    plans.sort(key=_WORTH, reverse=True)
    yield from _carried_out(ctx, me, _prepared(plans, "attack" in me.spent) if powers else plans)
    if powers and me.spent.get("action") and (me.at is None or planner.attacks(())):
        yield from _carried_out(ctx, me, planner.surges(powers))
    if not _HELD.isdisjoint(me.conditions) and a.Escape in ctx.rules.actions:
        if not me.spent.get("action"):
            yield a.Escape(me.name)
    if not planner.engaged and me.at and (not me.spent.get("action") or _presses_on(me, estimates)):
        yield from _close_in(planner)


def after_a_turn(ctx: RuleContext, me: Creature, estimates: Estimates) -> Iterable[a.Action]:
    """A legendary action, as another's turn ends."""
    if ctx.rules.hindrance(me) or not (powers := estimates.powers.ready(me, own_turn=False)):
        return ()
    plans = sorted(Planner(ctx, me, estimates).uses(powers, 0), key=_WORTH, reverse=True)
    return [plan.action for plan in plans]


def _presses_on(me: Creature, estimates: Estimates) -> bool:
    """With its action gone: it has dashed, or it attacked from afar for want of anything better."""
    if "dash" in me.spent:
        return True
    return bool(me.at) and "attack" in me.spent and me.name in estimates.weapons.skirmishers


def _may_attack_again(me: Creature) -> bool:
    """By an effect such as haste, of which the estimates know nothing."""
    return "extra-action" in me.hooks and "extra action" not in me.spent


def _affordable(me: Creature, powers: list[Power]) -> list[Power]:
    spent = me.spent
    if not spent:
        return powers
    return [
        power
        for power in powers
        if spent.get(power.cost, 0) < 1
        or (power.besides and not any(resource.endswith(power.name) for resource in spent))
    ]


def _prepared(plans: list[Plan], has_attacked: bool) -> list[Plan]:
    """A rage or a mark goes before an attack, but not before something that it would rule out."""
    rest = [plan for plan in plans if not plan.prepares]
    first = [plan for plan in plans if plan.prepares]
    if not rest:
        return first if has_attacked else []
    if not first or rest[0].goal:
        return rest
    if not (power := rest[0].power):
        return first + rest
    if not power.limited:
        # What is part of a Multiattack would take the action that a breath needs.
        spared = power.cost != "action"
        return [p for p in first if spared or not (p.power and p.power.besides)] + rest
    return sorted(
        [*rest, *(p for p in first if p.power and p.power.cost)], key=_WORTH, reverse=True
    )


def _carried_out(ctx: RuleContext, me: Creature, plans: Iterable[Plan]) -> Iterator[a.Action]:
    for plan in plans:
        if plan.goal:
            if move := walk(ctx, me, plan.goal, plan.reach):
                yield move
            continue
        yield plan.action
        if "mass-melee" in ctx.rules.chosen and isinstance(plan.action, a.Attack):
            yield replace(plan.action, target=None, details={"random": True})


def _close_in(planner: Planner) -> Iterator[a.Action]:
    ctx, me = planner.ctx, planner.me
    if known := [
        (gap, foe.index, foe) for foe, gap in planner.foes if gap and planner.can_hurt(foe)
    ]:
        if move := walk(ctx, me, min(known)[2], 1):
            yield move
        elif "dash" in ctx.rules.acts and "dash" not in me.spent and "movement" in me.spent:
            yield a.Act(me.name, "dash")
