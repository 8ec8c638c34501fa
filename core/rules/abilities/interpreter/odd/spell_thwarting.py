"""Spells that thwart an attack, a casting or another spell."""

from msgspec.structs import replace

from .....model.conditions import Condition
from .....model.definitions import EffectStep, OddStep, SpendStep, Trigger
from .....model.outcomes import Drawn, EffectUsed
from ....common.effects.bearing import end_effect
from ....systems.dnd5e.actions.attacks import verdict_of
from ....systems.dnd5e.creature.d20_tests import check
from ....systems.dnd5e.creature.sheet import sheet_of
from ..effects import AREA, apply, lasting_name
from ..scope import Scope, dice_of
from ..steps.consequences import draw
from .spells import throw

# By the number of images, the least d20 that turns an attack on one.
_DECOYED_FROM = {1: 11, 2: 8}
_DELAYED_FROM = 11


def mirror_image(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """The attack that has just been rolled may be on an image. The effect's uses count them."""
    ctx, who, images, moment = scope.ctx, scope.bearer, scope.effect, scope.moment
    if not (images and images.uses and moment and moment.roll):
        return
    if throw(scope, "1d20", who) < _DECOYED_FROM.get(images.uses, 6):
        return
    moment.passed, moment.decided_by = False, scope.origin.ability
    ac = 10 + sheet_of(ctx.state[who]).modifier("dex")
    if verdict_of(moment.roll.face, moment.roll.total, ac) == "miss":
        ctx.remark(who, f"The attack is on an image of {who}, and misses that too.")
        return
    ctx.remark(who, f"The attack destroys an image of {who}, leaving {images.uses - 1}.")
    ctx.emit(EffectUsed(who, images.name, images.source))
    if images.uses == 1:
        end_effect(ctx, who, images, "used up")


def delay_casting(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """A spell of one action may need the next turn's too, when it is declared again.

    Its slot is handed back for that, and taken for good when that turn ends.
    """
    ctx, who, moment = scope.ctx, scope.bearer, scope.moment
    if not (moment and moment.cause):
        return
    name = moment.cause.ability
    spell = getattr(ctx.action, "definition", None) or ctx.state.library.get(f"spell:{name}")
    if spell is None or spell.takes or spell.cost not in ("", "action"):
        return
    paid = [o for o in ctx.outcomes if isinstance(o, Drawn) and o.who == who and o.amount > 0]
    begun = next((e for e in ctx.state[who].effects if e.name == f"finishing-{name}"), None)
    if not begun and throw(scope, "1d20", who) < _DELAYED_FROM:
        return
    for drawn in paid:
        draw(ctx, who, drawn.pool, -drawn.amount)
    if begun:
        end_effect(ctx, who, begun, "")
        return
    moment.decided_by = scope.origin.ability
    ctx.remark(who, f"{who} must cast {name} again in its next turn, or waste it.")
    owed = tuple(SpendStep(pool=drawn.pool, amount=drawn.amount) for drawn in paid)
    own = replace(scope, origin=replace(moment.cause, spell=None), effect=None)
    # It is finished even if what slowed its caster has ended by then.
    again = Trigger(("casts",), (step,), (f"by {name}",))
    waiting = EffectStep(name=f"finishing-{name}", lasts="target-end", ended=owed)
    apply(own.on(who), replace(waiting, triggers=(again,)))


def _can_be_dispelled(effect: Condition, areas: bool) -> bool:
    """A spell that is on the creature; or, with `areas`, one that it keeps up elsewhere."""
    spec, origin = effect.spec, effect.origin
    if not (spec and origin) or origin.spell is None or effect.under == AREA:
        return False
    if effect.name != lasting_name(origin.ability):
        return not areas and spec.lasts not in ("always", "long-rest")
    return areas or bool(spec.aura and not spec.aura.placed)


def dispel(scope: Scope, step: OddStep, targets: list[str]) -> None:
    """Each spell ends that is of no higher level than this slot, or that a check overcomes."""
    ctx, origin = scope.ctx, scope.origin
    for who in targets:
        effects = ctx.state[who].effects
        found = [e for e in effects if _can_be_dispelled(e, origin.choice == "area")]
        if not found:
            ctx.remark(who, f"There is no spell to dispel on {who}.")
        for source, spell in {e.source: e.origin for e in found if e.origin}.items():
            with dice_of(ctx, spell.ability):
                weaker = spell.slot <= origin.slot
                if not (weaker or check(ctx, scope.bearer, origin.casting, 10 + spell.slot)):
                    continue
            for effect in (e for e in found if e.source == source):
                end_effect(ctx, who, effect, "dispelled")
            rest = [(bearer, e) for bearer, e in ctx.state.borne if e.source == source]
            for bearer, kept in rest if len(rest) == 1 else ():
                if kept.name == lasting_name(spell.ability):
                    end_effect(ctx, bearer, kept, "dispelled")


ODD = {"mirror-image": mirror_image, "delay-casting": delay_casting, "dispel": dispel}
