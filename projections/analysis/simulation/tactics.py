"""The usual tactics. They propose actions, the best first, and the rules refuse what they must."""

from collections.abc import Iterator

from msgspec.structs import replace

from ....core.model import actions as a
from ....core.model.state import Creature
from ....core.rules.common import grid
from ....core.rules.common.movement import movement_left
from ....core.rules.context import RuleContext
from .estimates import Estimates, Swing
from .ground import approach

# What a shot is worth at long range, or with a foe at one's elbow.
_AWKWARD = 0.6
# A swing, its worth now, its target, and how near it must first come (0: near enough).
Plan = tuple[Swing, float, Creature, int]


def in_reaction(ctx: RuleContext, me: Creature) -> Iterator[a.Action]:
    yield a.React(me.name)


def in_turn(ctx: RuleContext, me: Creature, estimates: Estimates) -> Iterator[a.Action]:
    rules = ctx.rules
    if rules.hindrance(me):
        return
    if "prone" in me.conditions and "stand" in rules.acts:
        yield a.Act(me.name, "stand")
    foes = [c for c in ctx.state.creatures.values() if c.side != me.side and c.state == "up"]
    spent = tuple(me.spent.items())
    if spent and not me.effects and not any(estimates.swings(me.name, spent, c.name) for c in foes):
        return
    gaps = [grid.gap(ctx, me, foe) for foe in foes]
    plans = _plans(ctx, me, foes, gaps, estimates)
    for swing, _, foe, closer in plans:
        if closer:
            yield from _walk(ctx, me, foe, closer)
        elif "mass-melee" in rules.chosen:
            yield replace(swing.action, target=None, details={"random": True})
        else:
            yield swing.action
    if plans or not me.at or "attack" in me.spent:
        if me.conditions & {"grappled", "restrained"} and a.Escape in rules.actions:
            yield a.Escape(me.name)
        return
    known = [(gap, foe.index, foe) for gap, foe in zip(gaps, foes, strict=True) if gap]
    if known and (nearest := min(known))[0] > 1:
        yield from _walk(ctx, me, nearest[2], 1)
        if a.Escape in rules.actions:
            yield a.Escape(me.name)
        if "dash" in rules.acts and "dash" not in me.spent:
            yield a.Act(me.name, "dash")


def _plans(
    ctx: RuleContext,
    me: Creature,
    foes: list[Creature],
    gaps: list[int | None],
    estimates: Estimates,
) -> list[Plan]:
    """Its best way at each foe, the one that it would drop soonest first.

    With a foe beside it, it stays where it is.
    """
    spent, engaged = tuple(me.spent.items()), 1 in gaps or 0 in gaps
    stride = 0 if engaged or not me.at else movement_left(ctx, _mover(ctx, me)) // ctx.rules.cell
    plans: list[Plan] = []
    for foe, gap in zip(foes, gaps, strict=True):
        swings = estimates.swings(me.name, spent, foe.name)
        if not swings and me.effects:
            # An effect, such as haste, may give an attack that the estimates know nothing of.
            swings = estimates.swings(me.name, (), foe.name)[:1]
        for swing in swings:
            if gap is None or (swing.reach and gap <= swing.reach):
                plans.append((swing, swing.routine, foe, 0))
            elif swing.reach and gap <= swing.reach + stride:
                plans.append((swing, swing.routine * 0.99, foe, swing.reach))
            elif swing.range < gap <= swing.range + stride and swing.range:
                plans.append((swing, swing.routine * 0.99, foe, swing.range))
            elif gap <= swing.long_range:
                awkward = engaged or gap > swing.range
                plans.append((swing, swing.routine * (_AWKWARD if awkward else 1), foe, 0))
    if len(plans) > 1:
        plans.sort(key=_urgency, reverse=True)
    return plans


def _urgency(plan: Plan) -> float:
    return plan[1] / max(plan[2].hp + plan[2].temp_hp, 1)


def _mover(ctx: RuleContext, me: Creature) -> Creature:
    return ctx.state.creatures.get(str(me.notes.get("riding")), me) if me.notes else me


def _walk(ctx: RuleContext, me: Creature, goal: Creature, reach: int) -> Iterator[a.Action]:
    mover = _mover(ctx, me)
    if cell := approach(ctx, mover, goal, reach, movement_left(ctx, mover) // ctx.rules.cell):
        yield a.Move(mover.name, (cell,))
