"""Moving, and pausing where a step gives someone a reaction."""

from bisect import bisect_right
from itertools import pairwise

from ...actions import Act, Move
from ...errors import Refusal
from ...outcomes import Moved, Offered
from ...state import Creature
from ...values import Cell, Offer, Window
from ..play import Play
from . import grid
from .budget import charge, own_turn
from .reactions import may_react


def move(play: Play, action: Move) -> None:
    mover = play.state[action.actor]
    distance = _distance(play, action, mover)
    if action.forced or action.teleport:
        if action.details or action.leaving:
            option = next(iter(action.details), "leaving")
            raise Refusal(f"--{option} means nothing in such a move.", "Leave it out.")
        if action.cost:
            charge(play, mover.name, action.cost)
        displace(play, mover.name, action.to[-1] if action.to else None, distance, action.teleport)
        return
    if mover.state != "up":
        play.refuse(f"{mover.name} is {mover.state}.", "The referee can use `move --forced`.")
    if action.cost:
        charge(play, mover.name, action.cost)
    else:
        own_turn(play, mover)
    for step in play.rules.set_off:
        step(play, action)
    mover = play.state[mover.name]
    left = play.rules.speed(play, mover) if action.cost else movement_left(play, mover)
    afford(play, mover, play.rules.move_cost(play, action, distance, True), left)
    _walk(play, action, action.to, (), 0)


def _distance(play: Play, action: Move, mover: Creature) -> int:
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
    cells = sum(grid.length((b[0] - a[0], b[1] - a[1]), play.rules.hexes) for a, b in legs)
    return cells * play.rules.cell


def movement_left(play: Play, creature: Creature) -> int:
    spent = creature.spent
    allowed = play.rules.speed(play, creature) * (1 + spent.get("dash", 0))
    return max(allowed - spent.get("movement", 0), 0)


def afford(play: Play, creature: Creature, cost: int, left: int) -> None:
    name, unit = creature.name, play.rules.unit
    if not play.rules.speed(play, creature):
        hindrance = play.rules.hindrance(creature)
        reason = (
            f"{name} {hindrance}, and its speed is 0." if hindrance else f"{name}'s speed is 0."
        )
        play.refuse(reason, "`status` shows what holds it.")
    elif cost > left:
        play.refuse(
            f"That takes {cost} {unit} of movement, and {name} has {left} {unit} left.",
            "Go less far, or wait for the next turn.",
        )


def dash(play: Play, action: Act) -> None:
    play.spend(action.actor, "dash")


def resume(play: Play, window: Window) -> None:
    mover, action = play.state[window.subject], play.action
    assert isinstance(action, Move)
    stopped = not play.rules.speed(play, mover) and not action.force
    if mover.state != "up" or stopped or (mover.at is None and window.path):
        play.remark(mover.name, f"{mover.name} gets no farther.")
    else:
        most = None if action.force else _still_in_range(play, action, window.steps)
        _walk(play, action, window.path, window.offered, window.steps, most)


def _still_in_range(play: Play, action: Move, steps: int) -> int:
    """How much farther it can pay to go. It may have been tripped or slowed in the pause."""
    rules, mover = play.rules, play.state[action.actor]
    left = movement_left(play, mover)
    if action.cost:
        left = rules.speed(play, mover) - rules.move_cost(play, action, steps * rules.cell, True)
    return bisect_right(
        range(1, left + 1), left, key=lambda far: rules.move_cost(play, action, far, not steps)
    )


def _walk(
    play: Play,
    action: Move,
    path: tuple[Cell, ...],
    offered: tuple[str, ...],
    steps: int,
    most: int | None = None,
) -> None:
    """Go along the path, at `most` so far, until someone who has not been `offered` may react."""
    rules, mover = play.rules, play.state[action.actor]
    carried = rules.carried(play, mover.name) if rules.carried else []
    enemies = [
        enemy
        for enemy in (grid.enemies(play, mover) if rules.provokes else ())
        if enemy.name not in carried and may_react(play, enemy.name)
    ]
    watchers = [enemy for enemy in enemies if enemy.name not in offered]
    at, taken, spent = mover.at, 0, False
    reactors = _left_behind(play, action, mover, watchers) if not steps else []
    while path and at is not None and not (reactors or spent):
        for cell in grid.steps(at, path[0], rules.hexes):
            spent = most is not None and (taken + 1) * rules.cell > most
            if spent or (reactors := _provoked(play, action, watchers, at, cell, steps + taken)):
                break
            at, taken = cell, taken + 1
            if not rules.provokes_once:
                offered, watchers = (), enemies
        else:
            path = path[1:]
    distance = taken * rules.cell if action.to else 0 if reactors else action.distance or 0
    if most is not None and distance > most:
        distance, spent = most, True
    if distance:
        if not action.cost:
            play.spend(mover.name, "movement", rules.move_cost(play, action, distance, not steps))
        _shift(play, mover, at, distance, "walked", carried)
    if spent:
        play.remark(mover.name, f"{mover.name} has no movement left to go farther.")
    if reactors:
        offers = tuple(Offer(who, mover.name) for who in reactors)
        offered = (*offered, *reactors)
        window = Window("move", play.number, mover.name, offers, path, offered, steps + taken)
        play.emit(Offered(window))


def _left_behind(play: Play, action: Move, mover: Creature, watchers: list[Creature]) -> list[str]:
    """Those named by `--leaving`, where there are no positions to tell."""
    provokes = play.rules.provokes
    if not action.leaving or not provokes:
        return []
    for name in action.leaving:
        if grid.gap(play, mover, play.state[name]) is not None:
            raise Refusal(f"The grid shows whether it leaves {name}.", "Leave out --leaving.")
    return [
        enemy.name
        for enemy in watchers
        if enemy.name in action.leaving and provokes(play, action, enemy, 1, None, 0)
    ]


def _provoked(
    play: Play, action: Move, watchers: list[Creature], at: Cell, to: Cell, steps: int
) -> list[str]:
    mover, provokes = play.state[action.actor], play.rules.provokes
    reactors = []
    for enemy in watchers:
        before, after = grid.gap(play, mover, enemy, at), grid.gap(play, mover, enemy, to)
        if provokes is None or before is None or after is None:
            continue
        if after > before and provokes(play, action, enemy, before, after, steps):
            reactors.append(enemy.name)
    return reactors


def _shift(
    play: Play, mover: Creature, to: Cell | None, distance: int, how: str, carried: list[str]
) -> None:
    play.emit(Moved(mover.name, how, to, distance))  # type: ignore[arg-type]
    for name in carried:
        at = play.state[name].at
        if at and to and mover.at:
            at = (at[0] + to[0] - mover.at[0], at[1] + to[1] - mover.at[1])
        play.emit(Moved(name, "carried", at, distance))


def displace(play: Play, who: str, to: Cell | None, distance: int, teleport: bool = False) -> None:
    """Move it at no cost and with no reactions. Only those who sit on it go along."""
    mover, rules = play.state[who], play.rules
    carried = rules.carried(play, who) if rules.carried and not teleport else []
    riders = [name for name in carried if not _is_held_by(play.state[name], who)]
    _shift(play, mover, to, distance, "teleported" if teleport else "forced", riders)
    if rules.displaced:
        rules.displaced(play, who)


def _is_held_by(creature: Creature, who: str) -> bool:
    return any(effect.name == "grappled" and effect.by == who for effect in creature.effects)


def push(play: Play, pusher: str, who: str) -> None:
    """One cell straight away from the pusher."""
    source, target = play.state[pusher], play.state[who]
    to = target.at
    if to and source.at:
        x, y = grid.offset(source.at, grid.span(play, source), to, grid.span(play, target))
        to = (to[0] + (grid.sign(x) if x or y else 1), to[1] + grid.sign(y))
    displace(play, who, to, play.rules.cell)


def plain_cost(play: Play, action: Move, distance: int, first: bool) -> int:
    return distance
