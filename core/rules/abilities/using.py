"""`cast` and `act`: from a declared ability to its steps."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from msgspec.structs import replace

from ... import limits
from ...dice.forecast import vet as usual_dice
from ...errors import Refusal
from ...model import definitions as d
from ...model.actions import Act, Cast, targets
from ...model.outcomes import Used
from ...text.matching import find_keyword, suggestion
from ...text.phrasing import counted
from ..common.commands import acts
from ..common.effects.bearing import break_concentration
from ..common.effects.durations import spend_uses
from ..context import NeedsTrigger, Response, RuleContext
from . import aiming, paying
from .casting import legendary_casting, pay_for_spell
from .declaring import Declared, declared, lingering, scope_for
from .hooks.granting import wake
from .hooks.standing import RESCUE, rescue
from .interpreter import zones
from .interpreter.clauses import holds, in_words, unmet
from .interpreter.effects import apply, lasting_name, move_area
from .interpreter.formulas import filled, number
from .interpreter.modifiers import out_of_reach, shaping
from .interpreter.scope import Moment, Scope, dice_of
from .interpreter.steps import begin, walk
from .interpreter.steps.consequences import EXTRA_ATTACK
from .interpreter.triggers import Happening, conclude, fire, joining
from .library.known import acts_of
from .library.naming import find_ability


def cast(ctx: RuleContext, action: Cast) -> None:
    _declare(ctx, declared(ctx, action))


def act(ctx: RuleContext, action: Act) -> None:
    if find_keyword(action.what, ctx.rules.acts):
        acts.act(ctx, action)
        return
    wake(ctx, action)
    actor = ctx.state[action.actor]
    if action.what == RESCUE and RESCUE not in actor.kit.abilities:
        rescue(ctx, action)
    elif action.what in actor.kit.pools and _is_a_counter(actor.kit.abilities.get(action.what)):
        ctx.emit(Used(actor.name, action.what))
        paying.pay_uses(ctx, actor.name, action.what, action.amount or 1)
    elif not _hold_in_area(ctx, action):
        _declare(ctx, declared(ctx, action))


def _is_a_counter(ability: d.Ability | None) -> bool:
    """It is the table's own, or nothing but uses, as ki is."""
    return ability is None or ability == d.Ability(
        name=ability.name, uses=ability.uses, back=ability.back
    )


def _declare(ctx: RuleContext, found: Declared) -> None:
    if found.use.answers:
        raise NeedsTrigger(f"{found.ability.name} answers another action.", "Name that with --on.")
    perform(ctx, found)


def _hold_in_area(ctx: RuleContext, action: Act) -> bool:
    """With no grid to say so, naming a creature brings it into an aura, for free."""
    effect = lingering(ctx.state[action.actor], action.what)
    again = effect and effect.spec and effect.spec.again
    zone = _zone(ctx, action.actor, action.what)
    if zone is None or (again and (again.steps or not targets(action))):
        return False
    if not targets(action):
        if (own := ctx.state[action.actor].kit.abilities.get(action.what)) and own.lasting:
            return False
        raise Refusal(f"{action.what} holds whoever is named.", "Name those who are in it.")
    ctx.emit(Used(action.actor, action.what, targets=targets(action), how="holds"))
    for who in targets(action):
        if zone.covers(ctx.state[who]) is not None:
            hint = "--center X,Y moves it, with no target." if again else "Leave it to the grid."
            raise Refusal(f"The grid says whether {who} is in it.", hint)
    newcomers = _admit(ctx, zone, targets(action))
    # In its owner's turn it is the area that has come to them.
    for who in newcomers if ctx.state.acting not in (None, action.actor) else ():
        fire(ctx, "enters", who, moment=Moment(cause=zone.scope.origin))
    return True


def _zone(ctx: RuleContext, who: str, name: str) -> zones.Zone | None:
    own = (z for z in zones.zones(ctx) if (z.scope.bearer, z.scope.origin.ability) == (who, name))
    return next(reversed([*own]), None)


def _admit(ctx: RuleContext, zone: zones.Zone, named: tuple[str, ...]) -> list[str]:
    creatures = [ctx.state[who] for who in named]
    new = [
        c.name
        for c in creatures
        if zone.covers(c) is None and zone.affects(c) and not zone.membership(c)
    ]
    for who in new:
        zone.admit(who, named=True)
    return new


def pay(scope: Scope, found: Declared) -> None:
    """Check that it can be used now, spend all that it costs, and fix its slot and DC."""
    ctx, action, ability, actor = scope.ctx, found.action, found.ability, scope.creature("self")
    named = next(iter(targets(action)), scope.target)
    if failed := unmet(scope.on(named), found.use.needs or ability.needs):
        ctx.refuse(
            f"{ability.name} works only if {in_words(failed)}.",
            f"`sheet {actor.name}` shows what it can do.",
        )
    if legendary := legendary_casting(ctx, actor, found):
        paying.pay_cost(scope, action, legendary, legendary)
        paying.pay_uses(ctx, actor.name, paying.pool_of(legendary), number(scope, legendary.price))
    else:
        paying.pay_cost(scope, action, ability, found.use)
    if found.effect:
        if action.slot:
            raise Refusal(f"Going on with {ability.name} takes no slot.", "Leave out --slot.")
    elif ability.kind == "spell":
        pay_for_spell(scope, action, ability)
        paying.one_spell_a_turn(ctx, actor.spent, actor.name, ability)
    else:
        if ability.price == "{amount}" and not action.amount:
            raise Refusal(f"{ability.name} needs an amount.", "Give it with --amount N.")
        scope.origin = replace(scope.origin, slot=paying.pay_slot(ctx, action, ability))
        paying.pay_uses(ctx, actor.name, paying.pool_of(ability), number(scope, ability.price))
    if not found.effect:
        raised = shaping(scope, "save-dc")
        scope.origin = replace(
            scope.origin, dc=scope.origin.dc + sum(more.value for more in raised)
        )
    if action.dc is not None:
        scope.origin = replace(scope.origin, dc=action.dc)


def perform(ctx: RuleContext, found: Declared, happening: Happening | None = None) -> None:
    action, ability, use, who = found.action, found.ability, found.use, found.action.actor
    slot = None if ability.level or ability.kind == "spell" else action.slot
    if bring(ctx, [who], action.use, slot):
        action = replace(action, slot=None)
        found = replace(found, action=action)
    scope = scope_for(ctx, found, happening)
    pay(scope, found)
    if scope.origin.slot >= ability.concentration_below:
        scope.ability = ability = replace(ability, concentration=False)
    kept = found.effect.spec if found.effect else ability.lasting
    aura = kept.aura if kept else None
    aiming.place(scope, action, use, use.area or (aura.area if aura and aura.placed else None))
    named, caught = aiming.chosen(scope, action, use, aura is not None)
    if use.point and named:
        aiming.approach(scope, action, use, named[0])
    _vet(scope, use, len(named))
    origin, is_spell = scope.origin, ability.kind == "spell"
    left = (
        *ability.left,
        *[f"its casting time of {ability.takes}"] * bool(ability.takes and ctx.state.round),
    )
    how: Any = "again" if found.effect else "response" if happening else ""
    shown = () if happening or named == [who] else tuple(dict.fromkeys(named))
    ctx.emit(
        Used(who, ability.name, is_spell, origin.slot, shown, origin.choice, caught, how, left)
    )
    if ability.concentration:
        break_concentration(ctx, who, "replaced")
    if is_spell:
        fire(ctx, "casts", who, moment=(casting := Moment(cause=origin)))
        if casting.decided_by:
            ctx.remark(who, f"{who}'s {ability.name} is stopped by {casting.decided_by}.")
            return
    if found.effect and (use.point or (aura and (action.center or action.toward))):
        move_area(ctx, who, found.effect, origin)
    elif not found.effect and (ability.concentration or kept):
        apply(
            scope.on(who),
            replace(kept or d.EffectStep(), name=lasting_name(ability.name), quiet=True),
        )
    if use.point and origin.at:
        ctx.remark(who, f"{who}'s {ability.name} is at {origin.at[0]},{origin.at[1]}.")
    if aura and (zone := _zone(ctx, who, ability.name)):
        _admit(ctx, zone, targets(action))
    if not named and aiming.only_strikes(scope, use):
        count = number(scope, use.rays or 1) * sum(s.who == "target" for s in use.steps)
        ctx.spend(who, EXTRA_ATTACK, -count)
        ctx.remark(who, f"{who} may make {counted(count, 'more attack')}.")
    _run(scope, use, _affected(scope, use, named, happening is None), happening)


def _vet(scope: Scope, use: d.Use, targets: int) -> None:
    """Its dice are refused now or never, and not once an attack roll has been seen."""
    rolled = (step.dice for step in walk(use.steps) if isinstance(step, d.DamageStep | d.HealStep))
    dice = sum(usual_dice(filled(scope, text)) for text in rolled)
    if dice * (1 if use.rays is None else targets) > limits.ACTION_DICE:
        raise limits.too_many_action_dice()


def bring(ctx: RuleContext, users: Sequence[str], names: Sequence[str], slot: int | None) -> bool:
    """What --use names comes first, or waits for its moment. Says whether one takes the slot."""
    waiting = []
    for who, name in product(users, names):
        along = Act(who, name, force=ctx.action.force)
        with ctx.acting_as(along, ctx.number, ctx.dice):
            if found := _prepare(ctx, along):
                along = replace(
                    along, what=found.ability.name, slot=slot if found.ability.level else None
                )
                waiting.append(Response(ctx.number, ctx.number, along, ctx.dice))
                # It must not be for the die to say whether the command is refused.
                trial = ctx.rehearsal()
                trial.action = found.action = along
                pay(scope_for(trial, found), found)
    if waiting:
        ctx.responses = [*waiting, *ctx.responses]
    return any(response.action.slot for response in waiting)


def _prepare(ctx: RuleContext, action: Act) -> Declared | None:
    """An ability named by --use. It takes effect now, unless it is a response: that is returned."""
    actor = ctx.state[action.actor]
    name = find_ability(action.what, dict.fromkeys([*acts_of(actor), *actor.kit.abilities]))
    if name is None:
        hint = suggestion(action.what, acts_of(actor), f"`sheet {actor.name}` shows what it has.")
        raise Refusal(f"{actor.name} has no {action.what}.", hint)
    if name not in acts_of(actor) or (
        name in actor.kit.abilities and actor.kit.abilities[name].casts
    ):
        return None
    found = declared(ctx, replace(action, what=name))
    if found.use.answers:
        return found
    with dice_of(ctx, name):
        perform(ctx, found)
    return None


def _affected(scope: Scope, use: d.Use, named: list[str], aimed: bool) -> list[str]:
    ctx, origin, actor = scope.ctx, scope.origin, scope.creature("self")
    spares = shaping(scope, "spares") if use.area else []
    allies = [who for who in named if ctx.state[who].side == actor.side and who != actor.name]
    out = set()
    for who in dict.fromkeys(named):
        welcome = ctx.state[who].side == actor.side and aiming.takes_the_willing(use)
        harmful = aiming.is_harmful(use) and not welcome
        moment = Moment(cause=origin, harmful=harmful, area=bool(use.area))
        if spares and who in allies[: spares[0].value]:
            why = f"{who} is spared by {spares[0].name}."
        elif not holds(scope.on(who), use.only):
            needed = in_words(unmet(scope.on(who), use.only))
            why = f"{origin.ability} does nothing to {who}: it works only if {needed}."
        elif away := out_of_reach(scope, ctx.state[who]):
            why = f"{who} is out of reach, under {away[0].name}."
        else:
            if aimed:
                fire(ctx, "targets", actor.name, who, moment)
                fire(ctx, "is-targeted", who, actor.name, moment)
            why = moment.decided_by and f"{moment.decided_by} keeps {origin.ability} off {who}."
        if why:
            ctx.remark(who, why)
            out.add(who)
    return [who if who not in out else "" for who in named]


def _run(scope: Scope, use: d.Use, named: list[str], happening: Happening | None) -> None:
    """Each ray is over before the next is loosed. An empty name is a target that is left out."""
    if happening:
        conclude(begin(joining(scope, happening), use.steps, [*filter(None, named)]), happening)
        return
    if named and not any(named):
        return
    for nth, group in enumerate([named] if use.rays is None else [[who] for who in named], 1):
        if nth > 1:
            spend_uses(scope.ctx)
        with dice_of(scope.ctx, f"ray{nth}" if nth > 1 else ""):
            begin(scope, use.steps, [*filter(None, group)]).finish()
