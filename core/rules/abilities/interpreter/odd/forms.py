"""Taking another creature's form, for as long as an effect lasts.

What the creature was is kept in a note. Ordinary outcomes change it, and change it back.
"""

from fractions import Fraction
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from .....errors import Refusal
from .....model import definitions as d
from .....model.kit import Pool, kit_of
from .....model.outcomes import Armed, Granted, HpSet, Unarmed, Wielded
from .....model.state import Creature, Sheet
from .....model.values import Detail, Modifier, Value, Weapon
from .....text.phrasing import listed
from ....common.damage import DamageTotals, take
from ....common.effects.bearing import end_effect
from ....common.stats import SIZES
from ....context import RuleContext
from ..effects import apply
from ..formulas import BRACES, filled, number, worked
from ..modifiers import trait_scope
from ..scope import Scope
from ..triggers import fire
from .forms_altering import alter, bonuses_with, holding, unaltered

Values = dict[str, Detail]
_TRUE_FORM = "true form"
_LEAVE, _CARRY_OVER = "leave-form", "carry-damage-over"
_WORN = ("wearing", "shield-swapped")
# The options of its sheet that it `keeps` in the form.
_ALWAYS = ("group", "facing")
_SCORES = (*_ALWAYS, "int", "wis", "cha")
_KEPT = {
    "": _ALWAYS,
    "scores": _SCORES,
    "mind": (
        *_SCORES, "level", "prof", "cr", "class", "subclass", "race", "has", "feature", "spells",
        "slots", "uses", "casting", "spell-dc", "spell-attack", "hit-dice", "mp",
    ),
}  # fmt: skip


class TrueForm(Value, frozen=True):
    """`max_hp` is without what effects add, since those may end before it is itself again."""

    form: str
    sheet: Values
    hp: int
    max_hp: int
    weapons: tuple[Weapon, ...]
    hands: tuple[str | None, str | None]
    worn: dict[str, Detail | None]
    keys: tuple[str, ...]
    own: tuple[d.Ability, ...]
    pools: tuple[Pool, ...]
    dormant: bool
    # Its hit points are the same in either form.
    shares_hp: bool = False


def _true_form(creature: Creature) -> TrueForm | None:
    note = creature.notes.get(_TRUE_FORM)
    return msgspec.json.decode(str(note), type=TrueForm) if note else None


def true_self(creature: Creature) -> Creature:
    """With its own sheet, weapons, uses and hit points, whatever shape it is in."""
    if (true := _true_form(creature)) is None:
        return replace(creature, sheet=Sheet(unaltered(creature)))
    return replace(
        creature,
        sheet=Sheet(true.sheet),
        hp=creature.hp if true.shares_hp else true.hp,
        max_hp=true.max_hp + _added_hp(creature),
        weapons={weapon.name: weapon for weapon in true.weapons},
        kit=kit_of((), true.own, true.pools, true.dormant),
    )


def _added_hp(creature: Creature) -> int:
    return sum(effect.max_hp for effect in creature.effects)


def _block(scope: Scope) -> d.StatBlock:
    block: d.StatBlock | None = getattr(scope.ctx.action, "form", None)
    if block is None:
        raise Refusal(f"{scope.origin.ability} names no form.", "Its definition needs form = true.")
    return block


def _challenge(scope: Scope, limit: d.Formula) -> Fraction:
    """A formula by itself is not rounded, so that a CR of 1/2 stays that."""
    alone = BRACES.fullmatch(str(limit))
    return Fraction(worked(alone[1])(scope) if alone else filled(scope, limit))


def _moves(block: d.StatBlock, how: str) -> bool:
    """A stat block has only words for flying: `Fly 60 ft`, or that its speed is for it."""
    lines = [line.lower() for line in (*block.unapplied, *block.besides)]
    told = any(line.startswith(f"{how} ") or f"speed is for {how}" in line for line in lines)
    return told or bool(block.sheet.get(how))


def form_allowed(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """Refuses a form above `cr` or `size`, of another `type`, or whose name is not so `named`.

    It may have to be `without` certain speeds.
    """
    block, limits, name = _block(scope), step.values, scope.origin.ability
    types = str(limits.get("type", block.type)).split(",")
    size, largest = str(block.sheet.get("size", "medium")), str(limits.get("size", SIZES[-1]))
    for one in map(scope.on, targets):
        why = [
            f"a form that cannot {how}"
            for how in str(limits.get("without", "")).split(",")
            if how and _moves(block, how)
        ]
        if "cr" in limits and Fraction(block.challenge or 0) > _challenge(one, limits["cr"]):
            why = [f"a form of CR {_challenge(one, limits['cr'])} or less, not {block.challenge}"]
        if SIZES.index(size) > SIZES.index(largest):
            why = [f"a form that is {largest} or smaller"]
        if block.type not in types:
            why = [f"a form of the type {listed(types, 'or')}"]
        if not block.name.lower().startswith(named := str(limits.get("named", "")).lower()):
            why = [f"one of the {named}'s forms"]
        if why:
            scope.ctx.refuse(
                f"{one.target} cannot become {_a(block.name)}: {name} takes {why[0]}.",
                "`monsters WORD` lists creatures with their type and CR.",
            )


def _a(name: str) -> str:
    return f"{'an' if name[0] in 'AEIOU' else 'a'} {name.lower()}"


def form(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """The chosen stat block, for as long as the effect among its steps lasts.

    It `keeps` its mental `scores`, or its whole `mind`; with `hp = "own"`, its hit points too.
    """
    if not scope.save:
        form_allowed(scope, step, targets)
    holder = holding(step, d.OddStep(name=_LEAVE))
    watchers: tuple[d.Trigger, ...] = (
        d.Trigger(("would-drop",), (d.OddStep(name=_CARRY_OVER),)),
        d.Trigger(("drops", "dies"), (d.EndStep(),)),
    )
    if step.values.get("hp") == "own":
        watchers = (d.Trigger(("dies",), (d.EndStep(),)),)
    holder = replace(holder, triggers=(*holder.triggers, *watchers))
    for one in map(scope.on, targets):
        one.later(partial(_take, one, holder, step))


def _take(scope: Scope, holder: d.EffectStep, step: d.OddStep) -> None:
    ctx, who, block = scope.ctx, scope.target, _block(scope)
    keeps, shares_hp = str(step.values.get("keeps", "")), step.values.get("hp") == "own"
    for effect in ctx.state[who].effects:
        if effect.spec and d.OddStep(name=_LEAVE) in effect.spec.ended:
            end_effect(ctx, who, effect, "replaced")
    apply(scope, holder)
    was = ctx.state[who]
    if not any(effect.spec is holder for effect in was.effects):
        return
    kit = was.kit
    shared = {key: ability for key, ability in kit.abilities.items() if ability not in kit.own}
    true = TrueForm(
        block.name, unaltered(was), was.hp, was.max_hp - _added_hp(was), (*was.weapons.values(),),
        (was.main, was.off), {key: was.notes.get(key) for key in _WORN}, (*shared,), kit.own,
        (*kit.pools.values(),), kit.dormant, shares_hp,
    )  # fmt: skip
    ctx.note(who, _TRUE_FORM, msgspec.json.encode(true).decode())
    # Its gear merges with the form, and a form has no legendary actions.
    keys = tuple(key for key, a in shared.items() if keeps == "mind" and a.kind != "item")
    own = tuple(a for a in block.abilities if a.cost != "legendary" and a.name != "legendary")
    pools = [*_pools(ctx, was, own), *(true.pools if keeps == "mind" else ())]
    own = (*kit.own, *own) if keeps == "mind" else own
    sheet = _sheet_in_form(true.sheet, block, keeps, keys)
    hp = max(ctx.total(block.hp, who, "hp")[0] + _added_hp(was), 1)
    _become(ctx, who, TrueForm(
        block.name, sheet, hp, hp - _added_hp(was), block.weapons, (None, None),
        dict.fromkeys(_WORN), keys, own, tuple(pools), False, shares_hp,
    ))  # fmt: skip
    _tell(ctx, who, f"takes the form of {_a(block.name)}")


def _pools(ctx: RuleContext, creature: Creature, abilities: tuple[d.Ability, ...]) -> list[Pool]:
    return [
        Pool(a.name, 1, "short-rest", a.recharge)
        if a.recharge
        else Pool(a.name, number(trait_scope(ctx, creature, a), a.uses or 0), a.back)
        for a in abilities
        if a.recharge or a.uses
    ]


def _sheet_in_form(own: Values, block: d.StatBlock, keeps: str, keys: tuple[str, ...]) -> Values:
    given = {**block.sheet, "type": block.type, "cr": block.challenge, "ac": block.ac}
    sheet: dict[str, Any] = {
        key: value for key, value in given.items() if value not in (None, "")
        if key not in _KEPT[keeps]
    }  # fmt: skip
    sheet |= {key: own[key] for key in _KEPT[keeps] if key in own}
    if "has" in sheet:
        sheet["has"] = tuple(name for name in sheet["has"] if name in keys)
    for option in ("skill", "save") if keeps == "mind" else ():
        bonuses = bonuses_with(block.sheet, option, block.sheet)
        for name, bonus in bonuses_with(own, option, sheet).items():
            bonuses[name] = max(bonus, bonuses.get(name, bonus))
        if bonuses:
            sheet[option] = tuple(f"{name}={bonus}" for name, bonus in bonuses.items())
    return sheet


def _become(ctx: RuleContext, who: str, body: TrueForm) -> None:
    creature = ctx.state[who]
    ctx.emit(Granted(who, body.keys, body.own, body.pools, body.dormant))
    ctx.emit(Unarmed(who))
    for weapon in body.weapons:
        ctx.emit(Armed(who, weapon))
    if body.hands[0]:
        ctx.emit(Wielded(who, *body.hands))
    for key, value in body.worn.items():
        ctx.note(who, key, value)
    if not body.shares_hp:
        most = max(body.max_hp + _added_hp(creature), 1)
        ctx.emit(HpSet(who, min(body.hp, most) if creature.state == "up" else 0, most))
    alter(ctx, who, body.sheet)


def _tell(ctx: RuleContext, who: str, what: str) -> None:
    now = ctx.state[who]
    figures = f" (AC {now.ac}, {now.hp}/{now.max_hp} HP)" if now.pc else ""
    ctx.remark(who, f"{who} {what}{figures}.")


def leave_form(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """It is itself again, with the hit points that it had."""
    ctx, who = scope.ctx, scope.bearer
    if true := _true_form(ctx.state[who]):
        ctx.note(who, _TRUE_FORM, None)
        if ctx.state[who].state in ("dying", "stable") and true.hp and not true.shares_hp:
            ctx.emit(HpSet(who, 1, ctx.state[who].max_hp))
            ctx.rules.recover(ctx, who)
        _become(ctx, who, true)
        _tell(ctx, who, "is back in its own form")


def carry_damage_over(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """The form takes what it can of a blow, and ends. The rest is for the creature itself."""
    ctx, me, moment = scope.ctx, scope.creature("self"), scope.moment
    true = _true_form(me)
    if not (true and scope.effect and moment and moment.damage and moment.totals):
        return
    if moment.decided_by:
        return
    damage, totals, room = moment.damage, moment.totals, me.hp + me.temp_hp
    taken, whole = DamageTotals({}, [*totals.steps]), totals.total
    for kind, amount in totals.amounts.items():
        if share := min(amount, room - taken.total):
            taken.amounts[kind] = share
            totals.change(
                kind, amount - share, f"less the {true.form.lower()}'s", scope.origin.ability
            )
    if whole > room:
        taken.steps.append(Modifier("the rest carries over", room - whole, scope.origin.ability))
    take(ctx, me.name, damage, taken)
    damage.soaked += room
    end_effect(ctx, me.name, scope.effect, "")
    if totals.total >= ctx.state[me.name].hp:
        moment.amount = totals.total
        fire(ctx, "would-drop", me.name, damage.by, moment)


ODD = {
    "form": form,
    "form-allowed": form_allowed,
    _LEAVE: leave_form,
    _CARRY_OVER: carry_damage_over,
}
