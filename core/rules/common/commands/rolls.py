"""`save` and `roll`."""

from ....errors import Refusal
from ....model.actions import Roll, Save
from ....model.outcomes import Rolled
from ....model.values import REFEREE
from ...context import RuleContext


def save(ctx: RuleContext, action: Save) -> None:
    for who in action.targets:
        ctx.rules.save(ctx, who, action.ability, action.dc)


def roll(ctx: RuleContext, action: Roll) -> None:
    who, dice = action.by or REFEREE, action.dice
    better = action.adv or who in action.adv_for
    worse = action.dis or who in action.dis_for
    if better != worse:
        head, d20, tail = dice.lower().partition("d20")
        if head not in ("", "1") or not d20 or tail[:1] not in " +-":
            raise Refusal("Advantage needs one d20 to start the roll.", "Or write 2d20kh1.")
        dice = f"2d20{'kh' if better else 'kl'}1{tail}"
    worked = [ctx.total(dice, who, "roll", "actor")]
    worked += [ctx.total(bonus, who, "bonus", "actor") for bonus in action.bonus]
    working = " + ".join(text for _, text in worked)
    ctx.emit(Rolled(who, " + ".join((dice, *action.bonus)), working, sum(t for t, _ in worked)))
