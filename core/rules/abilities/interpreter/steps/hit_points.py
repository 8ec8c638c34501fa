"""The steps that deal damage and heal."""

from collections.abc import Iterator

from .....dice.evaluation import Evaluator
from .....model.definitions import DamageStep, HealStep
from .....model.state import Creature
from .....model.values import Modifier
from ....common.attacks import AttackContext
from ....common.damage import PendingDamage, deal, give_temp_hp, pieces_of, restore
from ....systems.dnd5e.actions.attacks import DICE
from ..formulas import filled
from ..modifiers import Applied, applying, out_of_reach, source_in
from ..scope import Moment, Scope

Pieces = list[tuple[str, Modifier]]


def the_most(scope: Scope) -> Evaluator:
    return Evaluator(lambda sides: 0, scope.ctx.overrun, worth=lambda sides, face: sides)


def _owners(scope: Scope, gives: str, damage: PendingDamage | None = None) -> list[Applied]:
    moment = Moment(damage=damage, cause=scope.origin)
    return applying(scope.ctx, scope.creature("owner"), gives, "", moment, scope.target)


def _is_first(scope: Scope, step: DamageStep) -> bool:
    """The action's --damage and -d are for its first damage."""
    return scope.declared and scope.run is not None and id(step) not in scope.run.step_keys


def _dice(scope: Scope, step: DamageStep) -> str:
    given = _is_first(scope, step) and getattr(scope.ctx.action, "damage", None)
    return given or filled(scope, step.dice)


def _thrown(scope: Scope, step: DamageStep, evaluator: Evaluator, kind: str = "") -> Pieces:
    origin = scope.origin
    if scope.declared and _owners(scope, "max-damage"):
        evaluator = the_most(scope)
    if _dice(scope, step) != (own := filled(scope, step.dice)):
        kind = pieces_of(scope.ctx, own, the_most(scope), "", "")[0][0]
    dice, source = _dice(scope, step), source_in(scope)
    pieces = pieces_of(scope.ctx, dice, evaluator, origin.ability, source, kind)
    for luck in _owners(scope, "reroll-low")[:1] if _is_first(scope, step) else ():
        pieces += [(pieces[0][0], term) for term in _rerolled(luck, evaluator)]
    return pieces


def _rerolled(luck: Applied, evaluator: Evaluator) -> Iterator[Modifier]:
    """The change that each makes. Only dice under their average are rolled again, worst first."""
    roll = luck.scope.ctx.roller(luck.scope.origin.owner, "damage", f"actor/{luck.name}")
    dice = () if evaluator.worth else (*evaluator.kept, *evaluator.kept_again)
    low = sorted((2 * face - sides, sides, face) for sides, face in dice if 2 * face <= sides)
    for _, sides, face in low[: luck.value]:
        new = roll(sides)
        yield Modifier(f"{luck.name}: [{new}] in place of {face}", new - face, luck.source)


def rolled_damage(scope: Scope, step: DamageStep) -> Pieces:
    """The same for every target, once it has been rolled."""
    ctx, owner = scope.ctx, scope.origin.owner
    assert scope.run
    key = id(step), _dice(scope, step)
    if step.each or key not in scope.run.rolled:
        evaluator = ctx.evaluator(owner, "damage", f"at {scope.target}" if step.each else "actor")
        pieces = _thrown(scope, step, evaluator)
        kind = pieces[0][0]
        if id(step) not in scope.run.step_keys:
            bonuses = _owners(scope, "damage-bonus", PendingDamage(pieces))
            pieces += [(kind, bonus.term()) for bonus in bonuses]
        for dice in getattr(ctx.action, "extra", ()) if _is_first(scope, step) else ():
            extra = ctx.evaluator(owner, "extra", "actor")
            pieces += pieces_of(ctx, dice, extra, "extra", "referee", kind)
        scope.run.rolled[key] = pieces
    return scope.run.rolled[key]


def damage(scope: Scope, step: DamageStep) -> None:
    hit, origin, run = scope.hit, scope.origin, scope.run
    assert run
    if hit and hit.damage and scope.target == hit.target.name:
        _join(scope, step, hit, hit.damage)
        return
    pending = PendingDamage(
        [*rolled_damage(scope, step)], origin.owner, "" if scope.declared else origin.ability,
        halved=scope.saved, tags={"magic"} if origin.magical else set(), origin=origin,
        half_on=scope.save.ability if scope.save and scope.save.half else "",
    )  # fmt: skip

    def land() -> None:
        target = scope.creature("target")
        if target.state != "dead" and (scope.declared or not _is_away(scope, target)):
            run.dealt[scope.target] = deal(scope.ctx, scope.target, pending).total

    scope.later(land)


def _is_away(scope: Scope, target: Creature) -> bool:
    """What has put it out of reach may still hurt it."""
    return any(away.name != scope.origin.ability for away in out_of_reach(scope, target))


def _join(scope: Scope, step: DamageStep, hit: AttackContext, pending: PendingDamage) -> None:
    """What stands behind a save is not doubled by a critical hit."""
    ctx, run = scope.ctx, scope.run
    assert run
    if scope.save:
        evaluator = ctx.evaluator(scope.origin.owner, "damage", "actor")
    else:
        evaluator = DICE.evaluator(ctx, hit, "damage")
    pieces = _thrown(scope, step, evaluator, hit.weapon.damage_type)
    pending.pieces += pieces
    for kind, piece in pieces if scope.saved else ():
        half = Modifier(f"halved {kind}", piece.value // 2 - piece.value, "successful save")
        pending.pieces.append((kind, half))

    def count() -> None:
        amounts = hit.totals.amounts if hit.totals else {}
        run.dealt[scope.target] = sum(amounts.get(kind, 0) for kind in dict(pieces))

    scope.later(count)


def heal(scope: Scope, step: HealStep) -> None:
    """Unless it depends on the damage dealt, it is rolled before anything takes effect."""
    ctx, who, origin = scope.ctx, scope.target, scope.origin
    early = None if "dealt" in str(step.dice) else _healing(scope, step)

    def land() -> None:
        pieces, creature = early or _healing(scope, step), ctx.state[who]
        if not step.temp:
            restore(
                ctx, who, pieces, origin.owner, "" if scope.declared else origin.ability, origin
            )
        elif creature.state != "dead":
            give_temp_hp(ctx, who, pieces, origin.ability * step.lent)

    scope.later(land)


def _healing(scope: Scope, step: HealStep) -> list[Modifier]:
    ctx, origin, dice = scope.ctx, scope.origin, filled(scope, step.dice)
    assert scope.run
    source, rolled, key = source_in(scope), scope.run.rolled, (id(step), dice)
    most = (
        []
        if step.temp
        else [
            *_owners(scope, "max-healing"),
            *applying(ctx, scope.creature("target"), "max-healed"),
        ]
    )
    if most:
        pieces = pieces_of(ctx, dice, the_most(scope), origin.ability, most[0].name)
    else:
        if key not in rolled:
            evaluator = ctx.evaluator(origin.owner, "healing", "actor")
            rolled[key] = pieces_of(ctx, dice, evaluator, origin.ability, source)
        pieces = rolled[key]
    bonuses = [] if step.temp else _owners(scope, "healing-bonus")
    return [*(piece for _, piece in pieces), *(bonus.term() for bonus in bonuses)]
