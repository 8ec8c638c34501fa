"""Whom a declared ability is used on: those named, or those whom the grid says it catches."""

from itertools import combinations

from msgspec.structs import replace

from ... import limits
from ...errors import Refusal
from ...model import definitions as d
from ...model.actions import AbilityAction, targets
from ...model.values import Cell
from ...text.phrasing import counted
from ..common import grid
from ..systems.dnd5e.creature.conditions import sees, spare_the_charmer
from .interpreter import areas
from .interpreter.formulas import number
from .interpreter.modifiers import shaping
from .interpreter.scope import Scope
from .interpreter.steps import walk

_HARMFUL = (d.AttackStep, d.SaveStep, d.DamageStep, d.CheckStep)


def is_harmful(use: d.Use) -> bool:
    return use.harmful or any(isinstance(step, _HARMFUL) for step in walk(use.steps))


def takes_the_willing(use: d.Use) -> bool:
    return any(isinstance(step, d.SaveStep) and step.willing for step in walk(use.steps))


def only_strikes(scope: Scope, use: d.Use) -> bool:
    """It is plain weapon attacks on its user's own turn, which may as well be declared singly."""
    aimed = [step for step in use.steps if step.who == "target"]
    plain = all(isinstance(s, d.AttackStep) and s.weapon and not (s.hit or s.miss) for s in aimed)
    return bool(aimed) and plain and not use.area and scope.ctx.state.acting == scope.bearer


def _range(scope: Scope, use: d.Use) -> int | None:
    if use.range is None:
        return None
    far = number(scope, use.range)
    far = max([far, *(least.value for least in shaping(scope, "least-range"))])
    for longer in shaping(scope, "spell-range"):
        far = 30 if far == 5 else far * longer.value
    return far


def place(scope: Scope, action: AbilityAction, use: d.Use, area: d.Area | None) -> None:
    """Fix where its area is, or where it teleports to."""
    ctx, actor, name, cell = (
        scope.ctx,
        scope.creature("self"),
        scope.origin.ability,
        action.center or action.toward,
    )
    if cell is None:
        return
    far = _range(scope, use)
    leaps = [s for s in walk(use.steps) if isinstance(s, d.MoveStep) and s.how == "teleport"]
    wall, both = bool(area and area.shape == "wall"), bool(action.center and action.toward)
    if wall and (not both or action.center == action.toward):
        raise Refusal(f"{name} is a wall.", "Give its two ends, with --center X,Y --toward X,Y.")
    if not (leaps or use.point or (area and area.shape != "aura")) or both != wall:
        raise Refusal(f"{name} has no area to place like that.", "Leave out --center and --toward.")
    if (start := areas.nearest_cell(scope, actor, cell)) is None:
        raise Refusal(
            f"{actor.name} has no position.", "Name the targets, or give it one with `set --at`."
        )
    aimed = not action.center
    if area and aimed != (area.shape in ("cone", "line") or (area.shape == "cube" and not far)):
        raise Refusal(
            f"{name} is a {area.shape}.", f"Give --{'center' if action.toward else 'toward'} X,Y."
        )
    if area and aimed:
        if start == cell:
            raise Refusal(f"That cell is {actor.name}'s own.", "Name a cell to aim toward.")
        scope.origin = replace(scope.origin, at=start, toward=cell)
        return
    far = number(scope, leaps[0].distance) if leaps and not area else far
    # A lingering area that is moved goes from where it is.
    if scope.effect and (area or use.point) and not use.area and scope.origin.at:
        start = scope.origin.at
    apart = grid.length((cell[0] - start[0], cell[1] - start[1]), False) * ctx.rules.cell
    if far is not None and apart > far:
        ctx.refuse(
            f"That is {apart} ft away, and {name} reaches {far} ft.", "Choose a nearer cell."
        )
    if use.range == 0 and leaps:
        _must_be_free(scope, cell)
    scope.origin = replace(scope.origin, at=cell, toward=action.toward if wall else None)


def _must_be_free(scope: Scope, cell: Cell) -> None:
    actor = scope.creature("self")
    wanted = set(areas.cells_of(scope, actor, cell))
    for other in scope.ctx.state.creatures.values():
        stands = other.name != actor.name and other.state != "dead"
        if stands and not wanted.isdisjoint(areas.cells_of(scope, other)):
            scope.ctx.refuse(f"{other.name} is in that space.", "Choose a free cell.")


def approach(scope: Scope, action: AbilityAction, use: d.Use, who: str) -> None:
    """On a grid, its point goes to the nearest cell beside the target, unless --center says."""
    ctx, name, target = scope.ctx, scope.origin.ability, scope.ctx.state[who]
    start = scope.origin.at
    if target.at and not (start or scope.effect):
        start = areas.nearest_cell(scope, scope.creature("self"), target.at)
    if not (start and (near := areas.nearest_cell(scope, target, start))):
        return
    (x, y), (x0, y0) = near, start
    beside = min(max(x0, x - 1), x + 1), min(max(y0, y - 1), y + 1)
    feet = grid.length((beside[0] - x0, beside[1] - y0), False) * ctx.rules.cell
    if feet and (action.center or action.toward):
        ctx.refuse(f"{x0},{y0} is not beside {who}.", "Choose a nearer cell, or leave it out.")
    elif feet > (far := _range(scope, use) or 0):
        ctx.refuse(
            f"{name} would go {feet} ft from {x0},{y0} to reach {who}, and it goes {far} ft.",
            "Choose a nearer target, or leave it out and give --center X,Y.",
        )
    scope.origin = replace(scope.origin, at=beside)


def chosen(
    scope: Scope, action: AbilityAction, use: d.Use, has_zone: bool
) -> tuple[list[str], bool]:
    """Its targets, with one name for each ray; and whether the grid chose them."""
    ctx, actor, name, area = scope.ctx, scope.creature("self"), scope.origin.ability, use.area
    named, limit = list(targets(action)), use.targets if use.rays is None else use.rays
    most = number(scope, limit) if limit is not None else None if area or has_zone else 1
    if most is not None:
        most += sum(more.value for more in shaping(scope, "spell-targets"))
    if not named:
        if area and (scope.origin.at or (area.shape == "aura" and actor.at)):
            return areas.caught(scope, area)[:most], True
        named = _unnamed(scope, use, has_zone)
    elif area and scope.origin.at:
        raise Refusal(
            "The grid says who is caught.", "Name the targets or place the area, not both."
        )
    elif use.rays is None and len(set(named)) < len(named):
        raise Refusal(f"{max(named, key=named.count)} is named twice.", "Name each creature once.")
    if most is not None and len(named) > most:
        higher = (
            " A higher --slot may take more." if "{" in str(limit) and scope.origin.slot else ""
        )
        ctx.refuse(
            f"{name} takes {counted(most, 'target')}, not {len(named)}.", f"Name fewer.{higher}"
        )
    harmful = is_harmful(use)
    for who in dict.fromkeys(named) if not scope.other else ():
        if harmful and actor.effects:
            spare_the_charmer(ctx, actor, who)
        if not area and not has_zone:
            _within_reach(scope, action, use, who, harmful)
    for one, other in combinations(dict.fromkeys(named), 2) if use.spread else ():
        if (grid.distance(ctx, ctx.state[one], ctx.state[other]) or 0) > (use.spread or 0):
            ctx.refuse(
                f"The targets of {name} are within {use.spread} ft of each other.",
                f"Leave out {one} or {other}.",
            )
    if use.rays is not None and most and named:
        if most > limits.DICE:
            raise limits.past_limit(limits.DICE, "rays", "Give it fewer.")
        named += named[-1:] * (most - len(named))
    return named, False


def _unnamed(scope: Scope, use: d.Use, has_zone: bool) -> list[str]:
    """A response is aimed at whoever set it off, and what does no harm at its user."""
    aimed = [step for step in use.steps if step.who == "target"]
    if scope.other:
        return [scope.other]
    if has_zone or use.point or not aimed or only_strikes(scope, use):
        return []
    if not use.area and (use.range == 0 or takes_the_willing(use) or not is_harmful(use)):
        return [scope.bearer]
    hint = "Name them, joined by commas"
    if use.area and use.area.shape == "wall":
        hint += "; on a grid, --center X,Y --toward X,Y works them out"
    elif use.area and use.area.shape != "aura":
        from_here = use.area.shape in ("cone", "line") or not use.range
        hint += f"; on a grid, --{'toward' if from_here else 'center'} X,Y works them out"
    raise Refusal(f"{scope.origin.ability} needs its targets.", f"{hint}.")


def _within_reach(scope: Scope, action: AbilityAction, use: d.Use, who: str, harmful: bool) -> None:
    ctx, actor, name, far = (
        scope.ctx,
        scope.creature("self"),
        scope.origin.ability,
        _range(scope, use),
    )
    if who == actor.name:
        return
    apart = max(action.distance or 0, grid.distance(ctx, actor, ctx.state[who]) or 0)
    if use.point:
        far = None if scope.effect or far is None else far + ctx.rules.cell
    if far == 0:
        ctx.refuse(f"{name} is for {actor.name} alone.", "Leave the target out.")
    elif far is not None and apart > far:
        ctx.refuse(f"{who} is {apart} ft away, and {name} reaches {far} ft.", "Move closer.")
    if harmful and ctx.state[who].state == "dead":
        ctx.refuse(f"{who} is dead.", "Choose a living target.")
    if use.sight and not sees(actor, ctx.state[who], apart):
        ctx.refuse(f"{actor.name} cannot see {who}.", f"{name} needs a target in sight.")
    if "total" in grid.in_force(action.cover):
        ctx.refuse(f"{who} has total cover.", "It cannot be targeted from here.")
