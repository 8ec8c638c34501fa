"""Whether an action is refused never depends on its dice.

What could fail is refused before any is rolled. What fails all the same is cut short, and says so.
"""

from collections.abc import Iterator
from functools import lru_cache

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
    if type(action) is a.Next or (type(action) is a.Attack and not action.extra):
        if not action.bonus:
            return
    dice = 0
    types: list[str] = []
    for field, text in _expressions(action):
        if usual := usual_dice(text):
            dice += usual * _times_rolled(ctx, field)
        types += _own_types(text)
    if dice > limits.ACTION_DICE:
        raise limits.too_many_action_dice()
    for kind in dict.fromkeys(types) if types else ():
        ctx.remark(REFEREE, f"[{kind}] counts as a damage type of your own.", private=True)


@lru_cache(maxsize=1024)
def _own_types(text: str) -> tuple[str, ...]:
    return tuple(part.type for part in parse(text) if part.type not in ("", *DAMAGE_TYPES))


def _expressions(action: a.Action) -> Iterator[tuple[str, str]]:
    """Each that it rolls, or stores to be rolled later, with its field."""
    for field in dice_fields(type(action)):
        if not (value := getattr(action, field)):
            continue
        for text in value if isinstance(value, tuple) else (value,):
            if isinstance(text, str) and text != "none":
                yield field, text
    if type(action) is a.Add and (block := action.block):
        if action.hp is None and (hp := block.hit_dice if action.roll_hp else block.hp):
            yield "hp", hp
        for weapon in block.weapons:
            yield from [("damage", text) for text in (weapon.damage, weapon.other_damage) if text]


def _times_rolled(ctx: RuleContext, field: str) -> int:
    action = ctx.action
    if field in ("hp", "bonus"):
        rollers = ctx.state.creatures if isinstance(action, a.Start) else a.targets(action)
        return max(len(a.newcomers(action) or rollers), 1)
    return int(field in ("dice", "extra"))


def cut_short(ctx: RuleContext, objection: Refusal, instead: str) -> None:
    if Remarked(REFEREE, instead) not in reversed(ctx.outcomes):
        ctx.remark(REFEREE, instead)
