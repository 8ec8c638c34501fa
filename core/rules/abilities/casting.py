"""Who may cast a spell, and whether a slot, a trait or an item pays for it."""

from msgspec.structs import replace

from ...errors import Refusal
from ...model import definitions as d
from ...model.actions import AbilityAction, targets
from ...model.state import Creature
from ...text.matching import suggestion
from ..context import RuleContext
from . import paying
from .declaring import Declared
from .interpreter.clauses import in_words, unmet
from .interpreter.figures import left_in, origin_of
from .interpreter.formulas import number
from .interpreter.modifiers import shaping
from .interpreter.scope import Scope
from .library.known import spells_of
from .library.naming import find_ability


def legendary_casting(ctx: RuleContext, actor: Creature, found: Declared) -> d.Ability | None:
    """The cheapest legendary action that casts this spell, in another's turn."""
    if ctx.state.acting in (None, actor.name) or found.use.answers or found.action.cost:
        return None
    ways = [a for a in actor.kit.abilities.values() if a.cost == "legendary"]
    ways = [a for a in ways if found.ability.kind == "spell" and found.ability.name in a.casts]
    return min(ways, key=lambda a: str(a.price), default=None)


def pay_for_spell(scope: Scope, action: AbilityAction, spell: d.Ability) -> None:
    ctx, caster = scope.ctx, scope.creature("self")
    who, abilities = caster.name, caster.kit.abilities.values()
    for bar in shaping(scope, "no-spells"):
        ctx.refuse(
            f"{who} cannot cast spells under {bar.name}.", f"`clear {who} {bar.name}` ends it."
        )
    slotted = any(pool.slot_level for pool in caster.kit.pools.values())
    has_list = "spells" in caster.sheet.values or any(
        a.casting and a.casting.spells for a in abilities
    )
    own = slotted and (not has_list or spell.name in spells_of(caster, paid_for=False))
    if payer := _payer(scope, action, spell, own):
        _pay_with(scope, action, spell, payer)
        return
    casts = slotted or any(a.casting and a.casting.progression for a in abilities)
    if has_list and spell.name not in spells_of(caster):
        ctx.refuse(f"{who} does not have {spell.name}.", suggestion(spell.name, spells_of(caster)))
    elif not (
        has_list or casts or {"casting", "spell-dc", "spell-attack"} & caster.sheet.values.keys()
    ):
        ctx.refuse(
            f"{who} casts no spells.", f"Give it a class or slots: `set {who} --class wizard:3`."
        )
    is_free = action.slot in (None, spell.level) and shaping(scope, "no-slot")
    slot = spell.level or 0 if is_free else paying.pay_slot(ctx, action, spell)
    scope.origin = replace(scope.origin, slot=slot)


def _payer(scope: Scope, action: AbilityAction, spell: d.Ability, own: bool) -> d.Ability | None:
    """The ability that pays in place of a slot. An item does unasked only if no `own` slot can."""
    caster = scope.creature("self")
    ways = [a for a in caster.kit.abilities.values() if spell.name in a.casts]
    named = targets(action) or (caster.name,)
    ways = [a for a in ways if a.cost != "legendary"]
    for way in ways:
        failed = next(filter(None, (unmet(scope.on(who), way.only) for who in named)), None)
        if failed and (way.name in action.use or not own):
            scope.ctx.refuse(
                f"{way.name} casts {spell.name} only if {in_words(failed)}.", "Name another target."
            )
        elif failed:
            ways = [a for a in ways if a is not way]
    for word in action.use:
        if name := find_ability(word, [a.name for a in ways]):
            return next(a for a in ways if a.name == name)
    ways = [a for a in ways if not (own and (action.slot or a.kind == "item"))]
    for way in ways:
        pool, at = paying.pool_of(way), replace(scope.origin, slot=_level(action, spell, way))
        if not pool or left_in(caster, pool) >= number(replace(scope, origin=at), way.price):
            return way
    return None if own else next(iter(ways), None)


def _level(action: AbilityAction, spell: d.Ability, payer: d.Ability) -> int:
    usual = payer.casts_at or spell.level or 0
    return max(action.slot or 0, usual) if "slot" in str(payer.price) else usual


def _pay_with(scope: Scope, action: AbilityAction, spell: d.Ability, payer: d.Ability) -> None:
    ctx, caster, slot = scope.ctx, scope.creature("self"), _level(action, spell, payer)
    if payer.level:
        slot = paying.pay_slot(ctx, action, spell)
    elif action.slot not in (None, slot):
        raise Refusal(f"{payer.name} casts {spell.name} with no slot.", "Leave out --slot.")
    origin = origin_of(caster, spell, payer.casting) if payer.casting else scope.origin
    scope.origin = replace(origin, choice=scope.origin.choice, slot=slot)
    if payer.casting:
        scope.origin = replace(
            scope.origin, dc=payer.casting.dc or origin.dc, attack=payer.casting.attack
        )
    paying.pay_uses(ctx, caster.name, paying.pool_of(payer), number(scope, payer.price))
