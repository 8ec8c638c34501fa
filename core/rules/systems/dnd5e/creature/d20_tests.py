"""Saving throws and ability checks."""

from typing import Any

from .....errors import Refusal
from .....model.outcomes import Tested
from .....model.state import Creature
from .....model.values import D20, Modifier
from ....common.budget import first_of
from ....common.d20 import D20Test, advantage, disadvantage, effect_edges, roll_d20
from ....common.effects.bearing import end_named
from ....common.grid import in_force
from ....common.stats import SKILLS
from ....context import RuleContext
from .conditions import HELPLESS, exhaustion, fears, is_dodging
from .sheet import ABILITY, listed_bonus, sheet_of

_COVER = {"half": 2, "three-quarters": 5, "total": 5}


def cover_bonus(cover: tuple[str, ...], ignored: str = "") -> list[Modifier]:
    """Of several, only the best counts."""
    kinds = sorted(set(in_force(cover)), key=list(_COVER).index, reverse=True)
    return [
        Modifier("cover", _COVER[kind], f"{kind} cover", "better cover counts" if n else ignored)
        for n, kind in enumerate(kinds)
    ]


def save(ctx: RuleContext, who: str, ability: str | None, dc: int | None) -> bool | None:
    if ability is None:
        raise Refusal("A save needs an ability.", "Name one, such as dex.")
    ability = ABILITY.clean(ability)
    cover = getattr(ctx.action, "cover", ())
    why_not = "" if ability == "dex" else "cover helps Dex saves only"
    if ctx.detail("around-corners"):
        cover = tuple(kind for kind in cover if kind != "total")
    return saving_throw(ctx, who, D20Test("save", ability), dc, cover_bonus(cover, why_not))


def saving_throw(
    ctx: RuleContext,
    who: str,
    test: D20Test,
    dc: int | None,
    modifiers: list[Modifier],
    declared: bool = True,
) -> bool | None:
    creature, ability = ctx.state[who], test.ability
    if ability in ("str", "dex") and (cause := first_of(creature, HELPLESS)):
        return _conclude(ctx, creature, test, None, dc, cause)
    sheet = sheet_of(creature)
    listed = listed_bonus(sheet.save, ability)
    own = (
        Modifier(ability.title(), sheet.modifier(ability), "ability")
        if listed is None
        else Modifier(f"{ability.title()} save", listed, "sheet")
    )
    holding = test.occasion == "concentration"
    roll = roll_d20(
        ctx, creature, "concentration" if holding else "save", [own, *modifiers],
        edges(ctx, creature, test), declared=declared, effect_bonus="save_bonus",
    )  # fmt: skip
    return _conclude(ctx, creature, test, roll, dc)


def _conclude(
    ctx: RuleContext,
    creature: Creature,
    test: D20Test,
    roll: D20 | None,
    dc: int | None,
    remark: str = "",
) -> bool | None:
    passed = False if roll is None else None if dc is None else roll.total >= dc
    if review := ctx.rules.review_test:
        roll, passed, decided_by = review(ctx, creature, test, roll, dc)
        remark = decided_by or remark
    kind: Any = "concentration" if test.occasion == "concentration" else "save"
    cause = test.origin.ability if test.origin else ""
    ctx.emit(Tested(creature.name, kind, test.ability, roll, dc, passed, remark, cause))
    return passed


def skill_bonus(creature: Creature, skill: str) -> Modifier:
    """`skill` may be a bare ability."""
    sheet, ability = sheet_of(creature), SKILLS.get(skill, skill)
    listed = listed_bonus(sheet.skill, skill)
    if listed is None:
        return Modifier(ability.title(), sheet.modifier(ability), "ability")
    return Modifier(skill, listed, "sheet")


def better_skill(creature: Creature) -> str:
    return max(("athletics", "acrobatics"), key=lambda skill: skill_bonus(creature, skill).value)


def roll_check(
    ctx: RuleContext,
    who: str,
    skill: str,
    purpose: str,
    occasion: str = "",
    against: str = "",
    declared: bool = True,
    dc: int | None = None,
) -> D20:
    creature = ctx.state[who]
    test = D20Test("check", SKILLS.get(skill, skill), skill, occasion, against)
    leaning = edges(ctx, creature, test)
    if "helped" in creature.conditions:
        leaning.append(advantage("helped", "Help action"))
        end_named(ctx, who, "helped", "used up")
    bonus = [skill_bonus(creature, skill)]
    roll = roll_d20(ctx, creature, purpose, bonus, leaning, declared=declared)
    return reviewed(ctx, creature, test, roll, dc)


def reviewed(ctx: RuleContext, creature: Creature, test: D20Test, roll: D20, dc: int | None) -> D20:
    review = ctx.rules.review_test
    return (review(ctx, creature, test, roll, dc)[0] if review else None) or roll


def check(
    ctx: RuleContext, who: str, skill: str, dc: int | None, occasion: str = ""
) -> bool | None:
    roll = roll_check(ctx, who, skill, "check", occasion, dc=dc)
    passed = None if dc is None else roll.total >= dc
    ctx.emit(Tested(who, "check", skill, roll, dc, passed))
    return passed


def edges(ctx: RuleContext, creature: Creature, test: D20Test) -> list[Modifier]:
    found = []
    if creature.effects:
        kinds = f"{test.kind}s", f"{test.ability}-{test.kind}s", f"{test.skill}-checks"
        found = effect_edges(ctx, creature, *kinds, test.occasion)
    for source in ctx.rules.d20_edges:
        found += source(ctx, creature, test)
    return found


def condition_edges(ctx: RuleContext, creature: Creature, test: D20Test) -> list[Modifier]:
    found, held, checking = [], creature.conditions, test.kind == "check"
    if exhaustion(creature) >= (1 if checking else 3):
        found.append(disadvantage("exhaustion", "condition"))
    if checking and "poisoned" in held:
        found.append(disadvantage("poisoned", "condition"))
    if checking and fears(ctx, creature):
        found.append(disadvantage("frightened", "condition"))
    if not checking and test.ability == "dex":
        if "restrained" in held:
            found.append(disadvantage("restrained", "condition"))
        if is_dodging(ctx, creature):
            found.append(advantage("dodging", "Dodge action"))
    return found
