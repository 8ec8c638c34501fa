"""Spells whose place changes by itself, or matters after they are cast."""

from math import hypot

from msgspec.structs import replace

from .....model.definitions import Area, DamageStep, OddStep
from .....model.outcomes import EffectEnded
from .....model.values import Cell
from ....common.effects.bearing import end_effect
from .. import areas, zones
from ..effects import lasting_name, move_area
from ..formulas import number
from ..scope import Scope
from ..steps import run


def occupied(scope: Scope, *but: str) -> set[Cell]:
    others = (c for c in scope.ctx.state.creatures.values() if c.name not in but)
    return {cell for c in others if c.state != "dead" for cell in areas.cells_of(scope, c)}


def drift(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """The area moves so many `feet` straight away from its owner."""
    ctx, origin, owner = scope.ctx, scope.origin, scope.creature("owner")
    feet = number(scope, step.values.get("feet", 0))
    if not (scope.effect and origin.at and owner.at):
        ctx.remark(owner.name, f"Left to the referee, with no grid: {origin.ability} drifts away.")
        return
    x, y = origin.at[0] - owner.at[0], origin.at[1] - owner.at[1]
    x, scale = x if x or y else 1, feet / ctx.rules.cell / (hypot(x, y) or 1)
    at = origin.at[0] + round(x * scale), origin.at[1] + round(y * scale)
    move_area(ctx, scope.bearer, scope.effect, replace(origin, at=at))
    ctx.remark(owner.name, f"{origin.ability} drifts to {at[0]},{at[1]}.")


def stay_here(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """The area is fixed where its owner stands. With no grid, it holds the owner."""
    ctx, owner = scope.ctx, scope.creature("owner")
    for zone in list(zones.zones(ctx)):
        if zone.source == ctx.number and (effect := zone.scope.effect):
            if owner.at:
                move_area(ctx, owner.name, effect, replace(scope.origin, at=owner.at))
            elif not zone.membership(owner):
                zone.admit(owner.name, named=True)


def build_up(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """The effect's `amount` is one more."""
    if scope.effect:
        stronger = replace(scope.origin, amount=scope.origin.amount + 1)
        move_area(scope.ctx, scope.bearer, scope.effect, stronger)


def burst(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """As an area ends, its steps fall on those within `feet` of it, or else those that it held."""
    ctx, origin = scope.ctx, scope.origin
    ended = (o for o in ctx.outcomes if isinstance(o, EffectEnded))
    held = [o.who for o in ended if o.name == origin.ability]
    sphere = Area("sphere", step.values.get("feet", 0))
    run(scope, step.steps, areas.caught(scope, sphere) if origin.at else held)


def dispel_darkness(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Any `darkness` ends that is within `feet`, or holds a target, up to the slot `most`."""
    ctx, here = scope.ctx, scope.origin.at
    feet, most = (number(scope, step.values.get(name, 9)) for name in ("feet", "most"))
    for zone in list(zones.zones(ctx)):
        origin, effect = zone.scope.origin, zone.scope.effect
        if not effect or effect.name != lasting_name("darkness") or origin.slot > most:
            continue
        if here and origin.at:
            apart = hypot(here[0] - origin.at[0], here[1] - origin.at[1]) * ctx.rules.cell
            lit = apart <= feet + number(zone.scope, zone.aura.area.size)
        else:
            lit = any(zone.membership(ctx.state[who]) for who in targets)
        if lit:
            end_effect(ctx, zone.scope.bearer, effect, "dispelled")


def travel_together(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Its steps move the caster and the targets in step. A taken space deals `mishap` instead."""
    ctx, origin, caster = scope.ctx, scope.origin, scope.creature("self")
    party = list(dict.fromkeys([caster.name, *targets]))
    if not (origin.at and caster.at):
        run(scope, step.steps, party)
        return
    if not occupied(scope, *party).isdisjoint(areas.cells_of(scope, caster, origin.at)):
        ctx.remark(caster.name, "That space is taken, so nobody travels.")
        run(scope, [DamageStep(dice=step.values.get("mishap", 0))], party)
        return
    for who in party:
        x, y = ctx.state[who].at or caster.at
        at = origin.at[0] + x - caster.at[0], origin.at[1] + y - caster.at[1]
        run(replace(scope, origin=replace(origin, at=at)), step.steps, [who])


ODD = {
    "drift": drift,
    "stay-here": stay_here,
    "build-up": build_up,
    "burst": burst,
    "dispel-darkness": dispel_darkness,
    "travel-together": travel_together,
}
