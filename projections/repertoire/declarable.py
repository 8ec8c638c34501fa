"""The abilities and spells that a creature can declare, each tried out against the rules."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...core.errors import Refusal
from ...core.language.printer import quoted
from ...core.model import actions as a
from ...core.model import definitions as d
from ...core.model.state import Creature
from ...core.rules.abilities import aiming, casting, declaring, paying, using
from ...core.rules.abilities.interpreter.figures import left_in
from ...core.rules.abilities.interpreter.scope import Scope
from ...core.rules.abilities.interpreter.steps import walk
from ...core.rules.abilities.library.known import acts_of
from ...core.rules.context import RuleContext
from .deeds import Deed, judged, objection
from .describer.describing import cost_of, describe, describe_use, is_declared, teller_for
from .spellbook import spell_named, spells_for


def abilities_of(ctx: RuleContext, creature: Creature, described: bool) -> Iterator[Deed]:
    who, kit = creature.name, creature.kit
    for name in acts_of(creature):
        if name in kit.pools and name not in kit.abilities:
            left = left_in(creature, name)
            counter = Deed(
                name, "act", "counter", f"act {quoted(who)} {name}", "free", "A plain counter.",
                pool=name, uses=left, takes_amount=True,
            )  # fmt: skip
            yield judged(counter, None if left else f"{who} has no {name} left.")
        else:
            yield _declarable(ctx, a.Act(who, name), described)
    for name in spells_for(ctx.state, creature):
        if spell := spell_named(ctx.state, name):
            yield _declarable(ctx, a.Cast(who, name, definition=spell), described)


def _declarable(ctx: RuleContext, action: a.Act | a.Cast, described: bool) -> Deed:
    who, creature, found = action.actor, ctx.state[action.actor], _declared(ctx, action)
    ability, use, scope = found.ability, found.use, declaring.scope_for(ctx, found)
    verb, least = "cast" if isinstance(action, a.Cast) else "act", ability.level or 0
    pools = (p for p in creature.kit.pools.values() if left_in(creature, p.name))
    slots = sorted({p.slot_level for p in pools if least and p.slot_level >= least})
    payer = next((x for x in creature.kit.abilities.values() if ability.name in x.casts), ability)
    pool = paying.pool_of(payer) if paying.pool_of(payer) in creature.kit.pools else None
    only_holds = not (use.steps or is_declared(ability) or use.cost)
    cost = "legendary" if casting.legendary_casting(ctx, creature, found) else cost_of(ability, use)
    deed = Deed(
        ability.name, verb, "lasting" if found.effect else ability.kind,
        f"{verb} {quoted(who)} {ability.name}", "free" if only_holds else cost,
        _text(found, scope) if described else "",
        left=ability.left, response=bool(use.answers), concentration=ability.concentration,
        level=ability.level, slots=tuple(slots), pool=pool,
        uses=left_in(creature, pool) if pool else None,
        takes_amount="amount" in str(ability.price), takes_form=ability.form,
        choices=(*(use.choices or ability.choices), *ability.variants),
    )  # fmt: skip
    deed = _aimed(deed, found, scope)
    return deed if only_holds else judged(deed, _why_not(ctx, found))


def _text(found: declaring.Declared, scope: Scope) -> str:
    if not found.effect:
        return describe(found.ability, scope)
    teller = teller_for(found.ability, scope, scope.origin.slot, scope.origin.spell)
    return describe_use(found.use, teller) or "Off a grid, it holds whoever is named."


def _aimed(deed: Deed, found: declaring.Declared, scope: Scope) -> Deed:
    ability, use = found.ability, found.use
    number = teller_for(ability, scope, scope.origin.slot if found.effect else None).figures.number
    kept = found.effect.spec if found.effect else ability.lasting
    aura = kept.aura if kept else ability.aura
    area, far = use.area or (aura.area if aura else None), number(use.range)
    limit = use.targets if use.rays is None else use.rays
    takes_one = far != 0 and not use.answers and any(step.who == "target" for step in use.steps)
    by_slot = {n: teller_for(ability, scope, n).figures.number(limit) for n in deed.slots if limit}
    leaps = any(isinstance(s, d.MoveStep) and s.how == "teleport" for s in walk(use.steps))
    aim = "center" if leaps else None
    if area and area.shape != "aura" and (use.area or (aura and aura.placed)):
        from_here = area.shape in ("cone", "line") or (area.shape == "cube" and not far)
        aim = "both" if area.shape == "wall" else "toward" if from_here else "center"
    return replace(
        deed,
        targets=number(limit) if limit is not None else None if area else int(takes_one),
        targets_by_slot={slot: count for slot, count in by_slot.items() if count is not None},
        rays=use.rays is not None,
        harmful=aiming.is_harmful(use),
        range=far,
        aim=aim,
        area=area and {"shape": area.shape, "size": number(area.size), "width": area.width},
    )


def _why_not(ctx: RuleContext, found: declaring.Declared) -> str | None:
    """What it needs of its target is for the target to meet, and any amount will do."""
    ability, use, action = found.ability, found.use, found.action
    needs = tuple(clause for clause in use.needs or ability.needs if "target" not in clause)
    action = replace(action, amount=1) if "amount" in str(ability.price) else action
    found = replace(
        found, action=action, ability=replace(ability, needs=needs), use=replace(use, needs=needs)
    )
    return objection(ctx, action, lambda trial: using.pay(declaring.scope_for(trial, found), found))


def _declared(ctx: RuleContext, action: a.Act | a.Cast) -> declaring.Declared:
    """One that lacks its form, or only holds an aura, is not refused for that."""
    try:
        return declaring.declared(ctx, action)
    except Refusal:
        if isinstance(action, a.Cast):
            assert action.definition
            return declaring.Declared(action, action.definition, action.definition)
        ability = ctx.state[action.actor].kit.abilities.get(action.what)
        ability = ability or d.Ability(name=action.what)
        return declaring.Declared(action, ability, ability)
