"""Whether an action is refused never depends on its dice.

What could fail is refused before any is rolled. What fails all the same is cut short, and says so.
"""

from collections.abc import Iterator

from .... import limits
from ....dice.forecast import vet as usual_dice
from ....dice.notation import DAMAGE_TYPES, parse
from ....errors import Refusal
from ....model import actions as a
from ....model.outcomes import Remarked
from ....model.values import REFEREE
from ....schema.verbs import dice_fields
from ...context import RuleContext


def vet(ctx: RuleContext) -> None:
    action = ctx.action
    if type(action) in (a.Attack, a.Next) and not (action.bonus or getattr(action, "extra", ())):
        return
    dice, types = 0, list[str]()
    for field, text in _expressions(action):
        dice += usual_dice(text) * _times_rolled(ctx, field)
        types += [part.type for part in parse(text) if part.type not in ("", *DAMAGE_TYPES)]
    if dice > limits.ACTION_DICE:
        raise limits.too_many_action_dice()
    for kind in dict.fromkeys(types):
        ctx.remark(REFEREE, f"[{kind}] counts as a damage type of your own.", private=True)


def _expressions(action: a.Action) -> Iterator[tuple[str, str]]:
    """Each that it rolls, or stores to be rolled later, with its field."""
    for field in dice_fields(type(action)):
        value = getattr(action, field)
        for text in value if isinstance(value, tuple) else (value,):
            if isinstance(text, str) and text != "none":
                yield field, text
    if isinstance(action, a.Add) and (block := action.block):
        if action.hp is None and (hp := block.hit_dice if action.roll_hp else block.hp):
            yield "hp", hp
        for weapon in block.weapons:
            yield from (("damage", text) for text in (weapon.damage, weapon.other_damage) if text)


def _times_rolled(ctx: RuleContext, field: str) -> int:
    action = ctx.action
    if field in ("hp", "bonus"):
        rollers = ctx.state.creatures if isinstance(action, a.Start) else a.targets(action)
        return max(len(a.newcomers(action) or rollers), 1)
    return int(field in ("dice", "extra"))


def cut_short(ctx: RuleContext, objection: Refusal, instead: str) -> None:
    if Remarked(REFEREE, instead) not in reversed(ctx.outcomes):
        ctx.remark(REFEREE, instead)
