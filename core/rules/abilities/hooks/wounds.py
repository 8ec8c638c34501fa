"""Abilities in damage and healing."""

from collections.abc import Callable

from msgspec.structs import replace

from ....model.actions import Heal
from ....model.conditions import Condition, Origin
from ....model.outcomes import VANISHED, Healed
from ....model.state import Creature
from ....model.values import Modifier
from ...common.damage import DamageTotals, PendingDamage, pieces_of, restore, take
from ...context import RuleContext
from ...systems.dnd5e.creature.conditions import incapacity
from ..interpreter.formulas import DIED_IN, filled
from ..interpreter.modifiers import applying
from ..interpreter.scope import Moment
from ..interpreter.steps.hit_points import the_most
from ..interpreter.triggers import fire

Stage = Callable[[RuleContext, Creature, PendingDamage, DamageTotals], None]


def _moment(damage: PendingDamage, totals: DamageTotals) -> Moment:
    return Moment(
        damage.attack, damage=damage, totals=totals, cause=damage.origin, amount=totals.total
    )


def evade(
    ctx: RuleContext, creature: Creature, damage: PendingDamage, totals: DamageTotals
) -> None:
    moment = _moment(damage, totals)
    if author := ctx.state.creatures.get(damage.by):
        for weak in applying(ctx, author, "half-damage", "", moment, creature.name)[:1]:
            totals.scale(lambda amount: amount // 2, f"{weak.name} halves", weak.source)
    if damage.half_on == "dex":
        for nimble in applying(ctx, creature, "evasion", "", moment, damage.by, totals.steps)[:1]:
            label = f"{nimble.name} {'avoids' if damage.halved else 'halves'}"
            totals.scale(lambda amount: 0 if damage.halved else amount // 2, label, nimble.source)


def defences(
    usual: Stage, ctx: RuleContext, creature: Creature, damage: PendingDamage, totals: DamageTotals
) -> None:
    """What abilities give counts as an effect's would, so that no defence counts twice."""
    who, moment = creature.name, _moment(damage, totals)
    if totals.total:
        fire(ctx, "would-take-damage", who, damage.by, moment)
    creature, granted = ctx.state[who], []
    for gives in ("immune", "resist", "vulnerable", "absorbs"):
        for found in applying(ctx, creature, gives, "", moment, damage.by):
            kinds, effect = (
                tuple(filled(found.scope, k) for k in found.passive.on),
                found.scope.effect,
            )
            if gives != "absorbs":
                granted.append(
                    replace(Condition(found.name, effect.source if effect else 0), **{gives: kinds})
                )
            elif absorbed := sum(totals.amounts.get(kind, 0) for kind in kinds):
                granted.append(Condition(found.name, 0, immune=kinds))
                restore(ctx, who, [Modifier(found.name, absorbed, found.source)], cause=found.name)
    usual(ctx, replace(creature, effects=(*creature.effects, *granted)), damage, totals)


def wound(
    usual: Callable[[RuleContext, str, PendingDamage, DamageTotals], None],
    ctx: RuleContext, who: str, damage: PendingDamage, totals: DamageTotals,
) -> None:  # fmt: skip
    before, moment = ctx.state[who], _moment(damage, totals)
    if before.state == "dead" or not totals.total:
        usual(ctx, who, damage, totals)
        return
    if totals.total - before.temp_hp >= before.hp > 0:
        fire(ctx, "would-drop", who, damage.by, moment)
    if moment.decided_by:
        left = ctx.state[who]
        excess = max(totals.total - left.temp_hp - left.hp + 1, 0)
        for kind, amount in totals.amounts.items():
            if cut := min(amount, excess):
                totals.change(kind, amount - cut, f"{moment.decided_by} cuts", "it stays at 1 HP")
                excess -= cut
    if not ctx.state[who].hp and applying(ctx, before, "stays-stable"):
        take(ctx, who, damage, totals)
    else:
        usual(ctx, who, damage, totals)
    if moment.decided_by:
        ctx.remark(who, f"{who} stays up, by {moment.decided_by}.")
    fire(ctx, "takes-damage", who, damage.by, moment)
    fell = before.hp > 0 and not ctx.state[who].hp
    if fell:
        fire(ctx, "drops", who, damage.by, moment)
    if damage.by in ctx.state.creatures:
        for event in ("deals-damage", "fells")[: 1 + fell]:
            fire(ctx, event, damage.by, who, moment)


def change_state(
    usual: Callable[[RuleContext, str, str, str], None],
    ctx: RuleContext,
    who: str,
    state: str,
    cause: str,
) -> None:
    before = ctx.state[who]
    if state in ("dead", "dying") and not cause and not before.hp and before.state == "up":
        state = "stable" if applying(ctx, before, "stays-stable") else state
    usual(ctx, who, state, cause)
    if (state == "dead") != (before.state == "dead"):
        ctx.note(who, DIED_IN, ctx.state.round if state == "dead" else None)
    if state == "dead" != before.state:
        fire(ctx, "dies", who, moment=Moment(vanished=cause == VANISHED))


def heal(ctx: RuleContext, healed: Healed, origin: Origin | None) -> None:
    who, by = healed.who, healed.by
    if bars := applying(ctx, ctx.state[who], "no-healing"):
        ctx.remark(who, f"{who} cannot regain HP, under {bars[0].name}.")
        return
    if isinstance(ctx.action, Heal) and not (origin or healed.cause):
        healed = _at_the_most(ctx, ctx.action, healed)
    ctx.emit(healed)
    if healed.amount:
        ctx.rules.recover(ctx, who)
        moment = Moment(amount=healed.gained, cause=origin)
        fire(ctx, "is-healed", who, by, moment)
        if by in ctx.state.creatures and not incapacity(ctx.state[by]):
            fire(ctx, "heals", by, who, moment)


def _at_the_most(ctx: RuleContext, action: Heal, healed: Healed) -> Healed:
    """The referee's healing is raised as a spell's is."""
    creature = ctx.state[healed.who]
    for hope in applying(ctx, creature, "max-healed")[:1]:
        pieces = pieces_of(ctx, action.dice, the_most(hope.scope), "", hope.name)
        amount = max(sum(piece.value for _, piece in pieces), 0)
        gained = min(amount, creature.max_hp - creature.hp)
        return replace(healed, amount=amount, gained=gained, pieces=tuple(p for _, p in pieces))
    return healed
