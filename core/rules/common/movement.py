"""Moving, and pausing where a step gives someone a reaction."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import pairwise

from msgspec.structs import replace

from ...errors import Refusal
from ...model.actions import Act, Move
from ...model.outcomes import Moved, Offered
from ...model.state import Creature
from ...model.values import Cell, Offer, Window
from ..context import NothingToDo, RuleContext
from . import grid
from .budget import charge, nobody_waiting, own_turn
from .reactions import may_react

_MAY_MOVE = "may move in"


def move(ctx: RuleContext, action: Move) -> None:
    mover = ctx.state[action.actor]
    distance = _distance(ctx, action, mover)
    if action.forced or action.teleport:
        if action.details or action.leaving:
            option = next(iter(action.details), "leaving")
            raise Refusal(f"--{option} means nothing in such a move.", "Leave it out.")
        if action.cost:
            charge(ctx, mover.name, action.cost)
        displace(ctx, mover.name, action.to[-1] if action.to else None, distance, action.teleport)
        return
    if mover.state != "up":
        ctx.refuse(f"{mover.name} is {mover.state}.", "The referee can use `move --forced`.")
    if action.cost:
        charge(ctx, mover.name, action.cost)
    elif mover.notes and mover.notes.get(_MAY_MOVE) == (ctx.state.round, ctx.state.turn.who):
        nobody_waiting(ctx)
    else:
        own_turn(ctx, mover)
    for step in ctx.rules.set_off:
        step(ctx, action)
    mover = ctx.state[mover.name]
    left = ctx.rules.speed(ctx, mover) if action.cost else movement_left(ctx, mover)
    afford(ctx, mover, ctx.rules.move_cost(ctx, action, distance, True), left)
    _walk(ctx, action, action.to, (), 0)


def _distance(ctx: RuleContext, action: Move, mover: Creature) -> int:
    if bool(action.to) == (action.distance is not None):
        raise Refusal("A move needs either --to or --distance.", "Give one of the two.")
    if action.distance is not None:
        if mover.at is not None:
            raise Refusal(f"{mover.name} is on the grid.", "Say where it goes, with --to X,Y.")
        return action.distance
    if mover.at is None:
        raise Refusal(
            f"{mover.name} has no position.",
            f"Use --distance, or place it with `set {mover.name} --at X,Y`.",
        )
    legs = pairwise((mover.at, *action.to))
    cells = sum(grid.length((b[0] - a[0], b[1] - a[1]), ctx.rules.hexes) for a, b in legs)
    return cells * ctx.rules.cell


def _balance(ctx: RuleContext, creature: Creature) -> int:
    spent = creature.spent
    return ctx.rules.speed(ctx, creature) * (1 + spent.get("dash", 0)) - spent.get("movement", 0)


def movement_left(ctx: RuleContext, creature: Creature) -> int:
    return max(_balance(ctx, creature), 0)


def grant_movement(ctx: RuleContext, who: str, distance: int) -> None:
    """More in its own turn. In another's it may go just so far, until that turn ends."""
    state = ctx.state
    if state.acting in (who, None):
        ctx.spend(who, "movement", -distance)
    else:
        ctx.spend(who, "movement", _balance(ctx, state[who]) - distance)
        ctx.note(who, _MAY_MOVE, (state.round, state.turn.who))
        ctx.remark(who, f"{who} may move {distance} {ctx.rules.unit}.")


def afford(ctx: RuleContext, creature: Creature, cost: int, left: int) -> None:
    name, unit = creature.name, ctx.rules.unit
    if not ctx.rules.speed(ctx, creature):
        hindrance = ctx.rules.hindrance(creature)
        whose = f"{name} {hindrance}, and its" if hindrance else f"{name}'s"
        ctx.refuse(f"{whose} speed is 0.", "`status` shows what holds it.")
    elif cost > left:
        ctx.refuse(
            f"That takes {cost} {unit} of movement, and {name} has {left} {unit} left.",
            "Go less far, or wait for the next turn.",
        )


def marks(way: str) -> Callable[[RuleContext, Act], None]:
    return lambda ctx, action: ctx.spend(action.actor, way)


def resume(ctx: RuleContext, window: Window) -> None:
    mover, action = ctx.state[window.subject], ctx.action
    assert isinstance(action, Move)
    stopped = not ctx.rules.speed(ctx, mover) and not action.force
    if mover.state != "up" or stopped or (mover.at is None and window.path):
        ctx.remark(mover.name, f"{mover.name} gets no farther.")
    else:
        rest = replace(action, to=window.path)
        most = None if action.force else _still_in_range(ctx, rest, window.steps)
        _walk(ctx, action, window.path, window.offered, window.steps, most)


def _still_in_range(ctx: RuleContext, action: Move, steps: int) -> int:
    """How much farther it can pay to go. It may have been tripped or slowed in the pause."""
    rules, mover = ctx.rules, ctx.state[action.actor]
    left = movement_left(ctx, mover)
    if action.cost:
        left = rules.speed(ctx, mover) - rules.move_cost(ctx, action, steps * rules.cell, True)
    return bisect_right(
        range(1, left + 1), left, key=lambda far: rules.move_cost(ctx, action, far, not steps)
    )


def _walk(
    ctx: RuleContext,
    action: Move,
    path: tuple[Cell, ...],
    offered: tuple[str, ...],
    steps: int,
    most: int | None = None,
) -> None:
    """Go along the path, at `most` so far, until someone who has not been `offered` may react.

    It halts too in a cell where something may befall it, and goes on from there if it still can.
    """
    rules, mover = ctx.rules, ctx.state[action.actor]
    carried = rules.carried(ctx, mover.name) if rules.carried else []
    enemies = [
        enemy
        for enemy in (grid.enemies(ctx, mover) if rules.provokes else ())
        if enemy.name not in carried and may_react(ctx, enemy.name)
    ]
    watchers = [enemy for enemy in enemies if enemy.name not in offered]
    at, taken, spent, halted, cells = mover.at, 0, False, False, list[Cell]()
    halts = rules.halts(ctx, mover) if rules.halts and path else None
    reactors = _left_behind(ctx, action, mover, watchers) if not steps else []
    while path and at is not None and not (reactors or spent or halted):
        for cell in grid.steps(at, path[0], rules.hexes):
            if halted := bool(halts and cells and halts(at)):
                break
            spent = most is not None and (taken + 1) * rules.cell > most
            if spent or (reactors := _provoked(ctx, action, watchers, at, cell, steps + taken)):
                break
            at, taken = cell, taken + 1
            cells.append(cell)
            if not rules.provokes_once:
                offered, watchers = (), enemies
        else:
            path = path[1:]
    distance = taken * rules.cell if action.to else 0 if reactors else action.distance or 0
    if most is not None and distance > most:
        distance, spent = most, True
    if distance:
        if not action.cost:
            way = replace(action, to=tuple(cells)) if rules.halts else action
            ctx.spend(mover.name, "movement", rules.move_cost(ctx, way, distance, not steps))
        _shift(ctx, mover, at, distance, "walked", carried)
        if rules.moved:
            rules.moved(ctx, mover.name, cells, distance)
    if spent:
        ctx.remark(mover.name, f"{mover.name} has no movement left to go farther.")
    if reactors or halted:
        offers = tuple(Offer(who, mover.name) for who in reactors)
        offered = (*offered, *reactors)
        window = Window("move", ctx.number, mover.name, offers, path, offered, steps + taken)
        if halted:
            resume(ctx, window)
        else:
            ctx.emit(Offered(window))


def _left_behind(
    ctx: RuleContext, action: Move, mover: Creature, watchers: list[Creature]
) -> list[str]:
    """Those named by `--leaving`, where there are no positions to tell."""
    provokes = ctx.rules.provokes
    if not action.leaving or not provokes:
        return []
    for name in action.leaving:
        if grid.gap(ctx, mover, ctx.state[name]) is not None:
            raise Refusal(f"The grid shows whether it leaves {name}.", "Leave out --leaving.")
    return [
        enemy.name
        for enemy in watchers
        if enemy.name in action.leaving and provokes(ctx, action, enemy, 1, None, 0)
    ]


def _provoked(
    ctx: RuleContext, action: Move, watchers: list[Creature], at: Cell, to: Cell, steps: int
) -> list[str]:
    mover, provokes = ctx.state[action.actor], ctx.rules.provokes
    reactors = []
    for enemy in watchers:
        before, after = grid.gap(ctx, mover, enemy, at), grid.gap(ctx, mover, enemy, to)
        if provokes and before is not None and after is not None and after > before:
            if provokes(ctx, action, enemy, before, after, steps):
                reactors.append(enemy.name)
    return reactors


def _shift(
    ctx: RuleContext, mover: Creature, to: Cell | None, distance: int, how: str, carried: list[str]
) -> None:
    ctx.emit(Moved(mover.name, how, to, distance))  # type: ignore[arg-type]
    for name in carried:
        at = ctx.state[name].at
        if at and to and mover.at:
            at = (at[0] + to[0] - mover.at[0], at[1] + to[1] - mover.at[1])
        ctx.emit(Moved(name, "carried", at, distance))


def displace(
    ctx: RuleContext, who: str, to: Cell | None, distance: int, teleport: bool = False
) -> None:
    """Move it at no cost and with no reactions. Only those who sit on it go along."""
    mover, rules = ctx.state[who], ctx.rules
    carried = rules.carried(ctx, who) if rules.carried and not teleport else []
    riders = [name for name in carried if not ctx.state[name].bears("grappled", who)]
    _shift(ctx, mover, to, distance, "teleported" if teleport else "forced", riders)
    if rules.moved:
        rules.moved(ctx, who, [to] if to else [], 0 if teleport else distance)
    for step in rules.displaced:
        step(ctx, who)


def push(ctx: RuleContext, pusher: str, who: str) -> None:
    """One cell straight away from the pusher."""
    source, target = ctx.state[pusher], ctx.state[who]
    to = target.at
    if to and source.at:
        x, y = grid.offset(source.at, grid.span(ctx, source), to, grid.span(ctx, target))
        to = (to[0] + (grid.sign(x) if x or y else 1), to[1] + grid.sign(y))
    displace(ctx, who, to, ctx.rules.cell)


def half_speed(ctx: RuleContext, creature: Creature) -> None:
    """Pay half its speed, unless the action names another cost."""
    cost = 0 if ctx.action.cost else ctx.rules.speed(ctx, creature) // 2
    afford(ctx, creature, cost, movement_left(ctx, creature))
    if cost:
        ctx.spend(creature.name, "movement", cost)


def prone(ctx: RuleContext, who: str) -> Creature:
    """The creature that is to stand up."""
    if "prone" not in ctx.state[who].conditions:
        raise NothingToDo(f"{who} is not prone.", "There is no need to stand.")
    return ctx.state[who]
