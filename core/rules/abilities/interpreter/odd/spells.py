"""Spells that pick their victims, or count, in ways that fit no tree of steps."""

from msgspec.structs import replace

from .....model.definitions import EffectStep, OddStep
from .....model.outcomes import Rolled, Wielded
from .....model.values import Modifier
from ....common import grid
from ....common.damage import restore
from ....common.weapons import needs_hand, usual_weapon
from ..formulas import filled, number
from ..scope import Scope
from ..steps import begin, run

_TWO_RAYS = 8


def throw(scope: Scope, dice: str, who: str, purpose: str = "roll", role: str = "") -> int:
    total, working = scope.ctx.total(dice, who, purpose, role)
    scope.ctx.emit(Rolled(who, f"{dice} for {scope.origin.ability}", working, total))
    return total


def weakest_first(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Its steps take the creatures, fewest hit points first, for as long as `dice` cover them."""
    ctx, dice = scope.ctx, filled(scope, step.values.get("dice", 0))
    left = throw(scope, dice, scope.bearer, "damage", "actor")
    for who in sorted(targets, key=lambda who: ctx.state[who].hp):
        if (left := left - ctx.state[who].hp) >= 0:
            run(scope, step.steps, [who])
        else:
            ctx.remark(who, f"It is not enough for {who}.")


def one_at_random(scope: Scope, step: OddStep, targets: list[str]) -> None:
    if len(targets) > 1:
        targets = [targets[throw(scope, f"1d{len(targets)}", scope.bearer) - 1]]
    run(scope, step.steps, targets)


def near_the_first(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """On a grid, every other target must be within so many `feet` of the first."""
    ctx, feet = scope.ctx, number(scope, step.values.get("feet", 0))
    for who in targets[1:]:
        if (grid.distance(ctx, ctx.state[targets[0]], ctx.state[who]) or 0) > feet:
            ctx.refuse(f"{who} is more than {feet} ft from {targets[0]}.", f"Leave out {who}.")
    run(scope, step.steps, targets)


def prismatic_rays(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Its steps see each target's d8 as `roll`. An 8 is two rays, each with a save of its own."""
    for who in targets:
        faces = [throw(scope, "1d8", who)]
        if faces == [_TWO_RAYS]:
            faces = [throw(scope, f"1d8rr{_TWO_RAYS}", who) for _ in range(2)]
        for face in faces:
            run(replace(scope, roll=face), step.steps, [who])


def share_healing(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Each target in turn is healed in full, for as long as `hp` last."""
    ctx, left = scope.ctx, number(scope, step.values.get("hp", 0))
    for creature in (ctx.state[who] for who in targets):
        if creature.state != "dead" and (share := min(left, creature.max_hp - creature.hp)):
            left -= share
            term = Modifier(scope.origin.ability, share, "spell")
            restore(ctx, creature.name, [term], scope.bearer, "", scope.origin)


def first_that_helps(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Its steps take effect one by one, until one of them changes the target."""
    for who in targets:
        before = scope.ctx.state[who]
        for attempt in step.steps:
            if scope.ctx.state[who] == before:
                begin(scope, (attempt,), [who]).finish()
        if scope.ctx.state[who] == before:
            scope.ctx.remark(who, f"{who} has nothing that {scope.origin.ability} would end.")


def tally(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Adds one, or `by`, to a `count` that this casting keeps. Its steps run once it is `of`."""
    ctx, ability, what = scope.ctx, scope.origin.ability, step.values.get("count", "in all")
    key = f"{what} of {ability} {scope.effect.source if scope.effect else ctx.number}"
    most, more = (number(scope, step.values.get(name, 1)) for name in ("of", "by"))
    for who in targets:
        before = ctx.state[who].notes.get(key)
        count = more + (before if isinstance(before, int) else 0)
        ctx.note(who, key, count if count < most else None)
        ctx.remark(who, f"That makes {count} of {most} {what} for {who}, under {ability}.")
        if count >= most:
            run(scope, step.steps, [who])


def drop_held(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """It lets go of its weapons; with `hands = 1`, of the main one only."""
    for creature in (scope.ctx.state[who] for who in targets):
        kept = creature.off if step.values.get("hands") == 1 else None
        held = (name for name in (creature.main, creature.off) if name and name != kept)
        if dropped := [name for name in held if needs_hand(creature.weapons[name])]:
            scope.ctx.emit(Wielded(creature.name, kept))
            scope.ctx.remark(creature.name, f"{creature.name} drops its {' and '.join(dropped)}.")


def held_weapon(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """The modifiers of its effects hold for one weapon: the one in hand, if that is not magic."""
    ctx = scope.ctx
    for who in targets:
        weapon = usual_weapon(ctx, ctx.state[who])
        if weapon.magic or "magic" in weapon.tags or not needs_hand(weapon):
            ctx.remark(who, f"{who} holds no nonmagical weapon, so nothing comes of it.")
            continue
        for effect in (inner for inner in step.steps if isinstance(inner, EffectStep)):
            tied = (replace(m, when=(*m.when, f"with {weapon.name}")) for m in effect.modifiers)
            run(scope, [replace(effect, modifiers=tuple(tied))], [who])


ODD = {
    "weakest-first": weakest_first,
    "one-at-random": one_at_random,
    "near-the-first": near_the_first,
    "prismatic-rays": prismatic_rays,
    "share-healing": share_healing,
    "first-that-helps": first_that_helps,
    "tally": tally,
    "drop-held": drop_held,
    "held-weapon": held_weapon,
}
