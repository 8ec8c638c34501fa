"""Abilities in saves and checks, and what they do to any d20."""

from msgspec.structs import replace

from ....dice.notation import parse
from ....model.actions import Damage, Effect
from ....model.state import Creature
from ....model.values import D20, Modifier
from ...common.d20 import D20Test
from ...context import RuleContext
from ...systems.dnd5e.creature.sheet import listed_bonus, sheet_of
from ..interpreter.modifiers import Applied, applying
from ..interpreter.scope import Moment, dice_of
from ..interpreter.steps.adjusting import with_face, with_term
from ..interpreter.triggers import fire

# A creature, the rolls that its modifiers must be on, and the other party.
Party = tuple[Creature, str, str]


def held(
    ctx: RuleContext,
    parties: list[Party],
    gives: str,
    moment: Moment,
    missed: list[Modifier] | None = None,
) -> list[Applied]:
    found = []
    for creature, on, other in parties:
        if gives in creature.hooks or gives in creature.kit.passives:
            found += applying(ctx, creature, gives, on, moment, other, missed)
    return found


def leanings(
    ctx: RuleContext, parties: list[Party], moment: Moment, missed: list[Modifier] | None = None
) -> list[Modifier]:
    found = []
    for gives, value in (("advantage", 1), ("disadvantage", -1)):
        for applied in held(ctx, parties, gives, moment, missed):
            applied.use()
            found.append(Modifier(applied.name, value, applied.source))
    return found


def improved(
    ctx: RuleContext, parties: list[Party], moment: Moment, roll: D20, purpose: str
) -> D20:
    """With its rerolls, floors and bonuses."""
    who, missed = parties[0][0].name, list[Modifier]()
    luck = next(iter(held(ctx, parties, "reroll-ones", moment)), None)
    if luck and 1 in roll.faces:
        with dice_of(ctx, luck.name):
            faces = [*roll.faces, ctx.dice.roll(20, who, purpose)]
        faces.remove(1)
        better = any(edge.value > 0 and not edge.ignored for edge in roll.edges)
        roll = with_face(roll, (max if better else min)(faces), luck.name, luck.source)
    for floor in held(ctx, parties, "least-face", moment):
        if floor.value > roll.face:
            roll = with_term(roll, Modifier(floor.name, floor.value - roll.face, floor.source))
    for bonus in held(ctx, parties, "bonus", moment, missed):
        roll = with_term(roll, bonus.term())
    for floor in held(ctx, parties, "least-total", moment):
        if floor.value > roll.total:
            roll = with_term(roll, Modifier(floor.name, floor.value - roll.total, floor.source))
    return replace(roll, modifiers=(*roll.modifiers, *missed)) if missed else roll


def _setting(ctx: RuleContext, creature: Creature, test: D20Test) -> tuple[list[Party], Moment]:
    action = ctx.action
    if test.kind == "save" and not (test.origin or test.occasion):
        if isinstance(action, Effect):
            test = replace(test, threats=(action.name.lower(),), against=action.by or "")
        elif isinstance(action, Damage):
            kinds = tuple(part.type for part in parse(action.dice))
            test = replace(test, threats=kinds, against=action.by or "")
    parties = [(creature, f"{test.kind}s", test.against)]
    if test.ability == "death":
        parties.append((creature, "death-saves", ""))
    if test.origin and (owner := ctx.state.creatures.get(test.origin.owner)):
        parties.append((owner, f"{test.kind}s-against", creature.name))
    return parties, Moment(test=test, cause=test.origin)


def edges(ctx: RuleContext, creature: Creature, test: D20Test) -> list[Modifier]:
    return [*test.edges, *leanings(ctx, *_setting(ctx, creature, test))]


def review(
    ctx: RuleContext, creature: Creature, test: D20Test, roll: D20 | None, dc: int | None
) -> tuple[D20 | None, bool | None, str]:
    """The roll as abilities leave it, whether it passes, and what decided that outright."""
    parties, moment = _setting(ctx, creature, test)
    sheet = sheet_of(creature)
    if roll:
        listed = sheet.save if test.kind == "save" else sheet.skill
        if listed_bonus(listed, test.skill if test.kind == "check" else test.ability) is None:
            for skilled in held(ctx, parties[:1], "proficiency", moment)[:1]:
                roll = with_term(roll, Modifier("proficiency", sheet.proficiency, skilled.name))
        roll = improved(ctx, parties, moment, roll, test.kind)
    moment.roll, moment.dc = roll, dc
    for gives in ("fails", "succeeds"):
        for sure in held(ctx, parties, gives, moment)[:1]:
            sure.use()
            moment.passed, moment.decided_by = gives == "succeeds", sure.name
    judge(moment)
    fire(ctx, f"rolls-{test.kind}", creature.name, test.against, moment)
    judge(moment)
    return moment.roll, moment.passed, moment.decided_by


def judge(moment: Moment) -> None:
    if not moment.decided_by and moment.dc is not None:
        moment.passed = moment.roll is not None and moment.roll.total >= moment.dc
