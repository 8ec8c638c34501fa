"""Monsters' abilities that fit no tree of steps."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from .....model.definitions import MoveStep, OddStep
from .....model.outcomes import Moved, Restored
from .....model.values import Modifier
from ....common.damage import PendingDamage, deal, pieces_of
from ....common.effects.stacking import refresh_armour
from ....systems.dnd5e.creature import d20_tests
from ....systems.dnd5e.creature.hands import captives
from ..areas import cells_of
from ..effects import move_area
from ..formulas import filled, number
from ..modifiers import source_in
from ..scope import Scope
from ..steps import run

Odd = Callable[[Scope, OddStep, list[str]], None]


def _text(scope: Scope, step: OddStep, key: str) -> str:
    return filled(scope, step.values.get(key, ""))


def figure(scope: Scope, step: OddStep, key: str) -> int:
    return number(scope, step.values.get(key, 0))


def makes_a_check(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Of that `skill`, against no DC."""
    for who in targets:
        d20_tests.check(scope.ctx, who, _text(scope, step, "skill") or "perception", None)


def uses(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Its steps go by the name of that `action`."""
    name = _text(scope, step, "action") or scope.origin.ability
    run(replace(scope, origin=replace(scope.origin, ability=name)), step.steps, targets)


def is_carried_along(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """The bearer goes where the one that holds it is."""
    captive, holder = scope.creature("self"), scope.creature("owner")
    if captive.at and holder.at and captive.at != holder.at:
        far = scope.moment.amount if scope.moment else 0
        scope.ctx.emit(Moved(captive.name, "carried", holder.at, far))


def takes_it_along(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """The one that clings to the bearer goes where the bearer is."""
    bearer, clinger = scope.creature("self"), scope.creature("owner")
    if bearer.at and clinger.at and bearer.at != clinger.at:
        far = scope.moment.amount if scope.moment else 0
        scope.ctx.emit(Moved(clinger.name, "carried", bearer.at, far))


def if_in_its_space(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Its steps run on those who share a cell with it."""
    space = set(cells_of(scope, scope.creature("self")))
    others = (scope.ctx.state[who] for who in targets if who != scope.bearer)
    run(scope, step.steps, [c.name for c in others if space.intersection(cells_of(scope, c))])


def takes_its_own_steps(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """A trigger does what declaring its ability would."""
    if scope.ability and targets:
        run(scope, scope.ability.steps, targets)


def along_with_itself(scope: Scope, step: OddStep, targets: list[str]) -> None:
    run(scope, step.steps, list(dict.fromkeys([scope.bearer, *targets])))


def on_those_it_holds(scope: Scope, step: OddStep, targets: list[str]) -> None:
    run(scope, step.steps, list(captives(scope.ctx, scope.bearer)))


def _tallied(scope: Scope) -> tuple[str, tuple[int | str, ...], int]:
    """The note, the turn, and the damage so far in that turn."""
    key, turn = f"damage toward {scope.origin.ability}", scope.ctx.state.turn
    note, now = scope.creature("self").notes.get(key), (turn.round, turn.who)
    return key, now, int(note[2]) if isinstance(note, tuple) and note[:2] == now else 0


def counts_the_damage(scope: Scope, step: OddStep, targets: list[str]) -> None:
    key, now, before = _tallied(scope)
    if targets and scope.moment:
        scope.ctx.note(scope.bearer, key, (*now, before + scope.moment.amount))


def if_it_counted(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Its steps run if the damage counted in this turn is at `least` so much."""
    if _tallied(scope)[2] >= figure(scope, step, "least"):
        run(scope, step.steps, targets)


def counts_only(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """From here on, `dealt` is only that type of the hit's `damage`."""

    def count() -> None:
        if scope.run and scope.attack and scope.attack.totals:
            amounts = scope.attack.totals.amounts
            scope.run.dealt[scope.target] = amounts.get(_text(scope, step, "damage"), 0)

    scope.later(count)


def leaves_it_stable(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """If it is the bearer's `damage` of that type that fells the creature. Then its steps run."""
    moment, victim, kind = scope.moment, scope.creature("target"), _text(scope, step, "damage")
    if not (moment and moment.damage and moment.totals) or moment.damage.by != scope.bearer:
        return
    other = moment.totals.total - moment.totals.amounts.get(kind, 0) if kind else 0
    if other < victim.hp + victim.temp_hp and not moment.decided_by:
        moment.damage.tags.add("knock-out")
        run(scope, step.steps, targets)


def regains_its_reaction(scope: Scope, step: OddStep, targets: list[str]) -> None:
    for who in targets:
        if "reaction" in scope.ctx.state[who].spent:
            scope.ctx.emit(Restored(who, ("reaction",)))


def doubles_its_own_damage(scope: Scope, step: OddStep, targets: list[str]) -> None:
    moment = scope.moment
    if moment and moment.totals and moment.damage and moment.damage.by == scope.bearer:
        label = f"{scope.origin.ability} doubles"
        moment.totals.scale(lambda amount: amount * 2, label, source_in(scope))


def rolls_once_more(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """These `dice` join the hit, and a critical hit does not double them."""
    ctx, hit = scope.ctx, scope.hit
    if targets and hit and hit.damage:
        evaluator = ctx.evaluator(scope.bearer, "critical", "actor")
        dice, name = _text(scope, step, "dice") or "0", scope.origin.ability
        hit.damage.pieces += pieces_of(ctx, dice, evaluator, name, source_in(scope))


def passes_on_half(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Half of the damage under way, rounded up, goes to it, or `to` one under that effect."""
    totals, name = scope.moment and scope.moment.totals, scope.origin.ability
    if hold := _text(scope, step, "to"):
        targets = [
            who for who, e in scope.ctx.state.borne if (e.name, e.by) == (hold, scope.bearer)
        ]
    if not (totals and targets):
        return
    pieces = [
        (kind, Modifier(name, amount - amount // 2, source_in(scope)))
        for kind, amount in totals.amounts.items()
    ]
    totals.scale(lambda amount: amount // 2, f"{name} halves", source_in(scope))
    deal(scope.ctx, targets[0], PendingDamage(pieces, "", name, tags={"magic"}))


def at_the_casters_dc(scope: Scope, step: OddStep, targets: list[str]) -> None:
    if scope.moment and (spell := scope.moment.cause):
        run(replace(scope, origin=replace(scope.origin, dc=spell.dc)), step.steps, targets)


def on_whoever_holds_it(scope: Scope, step: OddStep, targets: list[str]) -> None:
    effects = scope.creature("self").effects
    run(scope, step.steps, [e.by for e in effects if e.name == "grappled" and e.by])


def deepens(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """The `amount` of that `effect` grows by one. Its steps run on one who is not under it."""
    ctx, name = scope.ctx, _text(scope, step, "effect")

    def deepen(who: str) -> None:
        for effect in ctx.state[who].effects:
            if effect.name == name and (origin := effect.origin):
                move_area(ctx, who, effect, replace(origin, amount=origin.amount + 1))
                ctx.remark(who, f"{who}'s {name} is now {origin.amount + 1} deep.")
                refresh_armour(ctx, who)
                return

    for who in targets:
        if any(effect.name == name for effect in ctx.state[who].effects):
            scope.on(who).later(partial(deepen, who))
        else:
            run(scope, step.steps, [who])


def reels_in(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """All whom it grapples are pulled that `distance`. Off the grid, that parts no grapple."""
    far = figure(scope, step, "distance")
    for who in captives(scope.ctx, scope.bearer):
        if scope.ctx.state[who].at and scope.creature("self").at:
            run(scope, [MoveStep(how="pull", distance=far)], [who])
        else:
            scope.ctx.emit(Moved(who, "forced", None, far))


def by_name(*functions: Odd) -> dict[str, Odd]:
    return {function.__name__.replace("_", "-"): function for function in functions}


ODD = by_name(
    makes_a_check, uses, is_carried_along, counts_the_damage, if_it_counted, counts_only,
    leaves_it_stable, regains_its_reaction, doubles_its_own_damage, rolls_once_more,
    passes_on_half, at_the_casters_dc, on_whoever_holds_it, deepens, reels_in, takes_it_along,
    if_in_its_space, takes_its_own_steps, along_with_itself, on_those_it_holds,
)  # fmt: skip
