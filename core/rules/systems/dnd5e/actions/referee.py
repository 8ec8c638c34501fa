"""Checks, damage and conditions that the referee declares."""

from .....errors import Refusal
from .....model.actions import Check, Damage
from .....model.conditions import Condition
from .....text.matching import find_keyword, match_keyword
from ....common.commands import hit_points
from ....common.stats import ABILITIES, SKILLS
from ....context import RuleContext
from ..creature import conditions, d20_tests
from ..creature.sheet import ABILITY_NAMES
from ..position.mounts import STAY_MOUNTED, fall, keeps_seat, unseat


def check(ctx: RuleContext, action: Check) -> None:
    """Any skill or ability; `stay-mounted` is Athletics, and failure unseats."""
    full_name = find_keyword(action.skill, ABILITY_NAMES)
    known = (*SKILLS, *ABILITIES, STAY_MOUNTED)
    skill = ABILITY_NAMES[full_name] if full_name else match_keyword(action.skill, known, "skill")
    for who in action.targets:
        if skill != STAY_MOUNTED:
            d20_tests.check(ctx, who, skill, action.dc)
        elif "riding" not in ctx.state[who].notes or action.dc is None:
            raise Refusal(f"{skill} is for a rider, against a DC.", "Mount first, and give --dc.")
        elif not d20_tests.check(ctx, who, "athletics", action.dc, STAY_MOUNTED):
            fall(ctx, who)


def damage(ctx: RuleContext, action: Damage) -> None:
    """A target that loses concentration keeps its spell up until all have saved and been hurt."""
    with ctx.all_at_once():
        damage_in_order(ctx, action)


def damage_in_order(ctx: RuleContext, action: Damage) -> None:
    """With a cost it is its author's own deed, such as a spell."""
    if action.cost and action.by:
        for target in action.targets:
            conditions.spare_the_charmer(ctx, ctx.state[action.by], target)
    hit_points.damage(ctx, action)


def afflict(ctx: RuleContext, who: str, condition: Condition) -> None:
    """A rider who is knocked prone stays upright in the saddle if it saves."""
    rider = ctx.state[who]
    if condition.name == "prone" and "riding" in rider.notes:
        if not conditions.is_immune(ctx, rider, "prone"):
            if keeps_seat(ctx, who):
                return
            unseat(ctx, who)
    conditions.afflict(ctx, who, condition)
