"""Changes of size or of a score, for as long as an effect lasts."""

from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from .....model import definitions as d
from .....model.outcomes import Profiled
from .....model.state import Creature
from .....model.values import Detail
from ....common.effects.stacking import refresh_armour
from ....common.stats import ABILITIES, SIZES, SKILLS
from ....context import RuleContext
from ....systems.dnd5e.creature.sheet import sheet_of
from ..effects import apply
from ..formulas import number
from ..scope import Scope

# The note of what the changed options were before, and the step that puts them back.
_UNALTERED, _RESTORE = "unaltered", "restore-shape"


def holding(step: d.OddStep, ending: d.OddStep) -> d.EffectStep:
    effect = next((s for s in step.steps if isinstance(s, d.EffectStep)), d.EffectStep())
    return replace(effect, ended=(ending, *effect.ended))


def bonuses_with(sheet: dict[str, Any], option: str, scores: dict[str, Any]) -> dict[str, int]:
    """The sheet's final skill or save bonuses, as they are with these other scores."""
    bonuses = {}
    for name, _, bonus in (entry.partition("=") for entry in sheet.get(option, ())):
        score = SKILLS.get(name, name)
        bonuses[name] = int(bonus) + scores.get(score, 10) // 2 - sheet.get(score, 10) // 2
    return bonuses


def reshape(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """While the effect among its steps lasts: `size` steps larger, and with these scores.

    A score is only ever raised to its value, unless that is 1.
    """
    for one in map(scope.on, targets):
        figures: dict[str, d.Formula] = {k: number(one, v) for k, v in step.values.items()}
        holder = holding(step, d.OddStep(name=_RESTORE, values=figures))
        one.later(partial(_reshape, one, holder))


def _reshape(scope: Scope, holder: d.EffectStep) -> None:
    apply(scope, holder)
    restore_shape(scope, d.OddStep(name=_RESTORE), [scope.target])


def restore_shape(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """Its size and scores are its own again, but for the effects that still change them."""
    for who in targets:
        size = sheet_of(scope.ctx.state[who]).size
        alter(scope.ctx, who, unaltered(scope.ctx.state[who]))
        if (now := sheet_of(scope.ctx.state[who]).size) != size:
            scope.ctx.remark(who, f"{who} is now {now}.")


def unaltered(creature: Creature) -> dict[str, Detail]:
    note = str(creature.notes.get(_UNALTERED, "{}"))
    before = msgspec.json.decode(note, type=dict[str, Detail | None])
    return {k: v for k, v in {**creature.sheet.values, **before}.items() if v is not None}


def alter(ctx: RuleContext, who: str, own: dict[str, Any]) -> None:
    """Give it this sheet, as its effects change it. Those of one name do not stack."""
    creature, sheet = ctx.state[who], dict(own)
    changes: dict[str, dict[str, Any]] = {
        effect.name: ending.values
        for effect in creature.effects
        for ending in (effect.spec.ended if effect.spec else ())
        if isinstance(ending, d.OddStep) and ending.name == _RESTORE
    }
    for change in changes.values():
        for score in (score for score in ABILITIES if score in change):
            new = change[score]
            sheet[score] = new if new == 1 else max(new, sheet.get(score, 10))
    if growth := sum(change.get("size", 0) for change in changes.values()):
        bulk = SIZES.index(sheet.get("size", "medium")) + growth
        sheet["size"] = SIZES[max(min(bulk, len(SIZES) - 1), 0)]
    before = {key: own.get(key) for key, value in sheet.items() if own.get(key) != value}
    for option in ("skill", "save") if before.keys() & ABILITIES else ():
        if option in own:
            sheet[option] = tuple(f"{k}={v}" for k, v in bonuses_with(own, option, sheet).items())
            before[option] = own[option]
    ctx.note(who, _UNALTERED, msgspec.json.encode(before).decode() if before else None)
    if sheet != creature.sheet.values:
        c = creature
        ctx.emit(Profiled(who, c.side, c.pc, c.secret, c.at_zero, ctx.rules.span(sheet), sheet))
    refresh_armour(ctx, who)


ODD = {"reshape": reshape, _RESTORE: restore_shape}
