"""`damage` and `heal`."""

from ....errors import Refusal
from ....model.actions import Damage, Heal
from ....model.values import REFEREE, Modifier
from ...context import RuleContext
from ..damage import PendingDamage, deal, give_temp_hp, pieces_of, restore
from ..grid import in_force


def _rolled(ctx: RuleContext, action: Damage | Heal, purpose: str) -> list[tuple[str, Modifier]]:
    if action.by:
        ctx.state[action.by]
    evaluator = ctx.evaluator(action.by or REFEREE, purpose, "actor")
    return pieces_of(ctx, action.dice, evaluator, "", "declared")


def damage(ctx: RuleContext, action: Damage) -> None:
    if (action.save or action.half) and action.dc is None:
        raise Refusal("A save needs a DC.", "Add --save ABILITY --dc N.")
    pieces = _rolled(ctx, action, "damage")
    dodgeable = action.save in ("dex", "dexterity")
    sheltered = dodgeable and "total" in in_force(action.cover) and not ctx.detail("around-corners")
    for who in action.targets:
        saved = False
        if ctx.state[who].state == "dead":
            ctx.remark(who, f"{who} is dead already.")
            continue
        if sheltered:
            ctx.remark(who, f"{who} has total cover and takes no damage.")
            continue
        if action.dc is not None:
            saved = bool(ctx.rules.save(ctx, who, action.save, action.dc))
        if action.half or not saved:
            half_on = "dex" if dodgeable and action.half else ""
            deal(ctx, who, PendingDamage(pieces, action.by or "", halved=saved, half_on=half_on))
    if in_force(action.cover) and not dodgeable:
        ctx.remark(REFEREE, "Cover counts against Dex saves only.")


def heal(ctx: RuleContext, action: Heal) -> None:
    pieces = tuple(piece for _, piece in _rolled(ctx, action, "healing"))
    for who in action.targets:
        if action.temp and ctx.state[who].state != "dead":
            give_temp_hp(ctx, who, pieces)
        else:
            restore(ctx, who, pieces, action.by or "")
