"""Armour class, and getting in and out of armour."""

from collections.abc import Mapping
from typing import Any

from .....errors import Refusal
from .....model.actions import Act
from .....model.state import Creature
from .....model.values import Modifier
from ....common.budget import charge, may_act
from ....common.effects.bearing import end_named, impose
from ....common.effects.stacking import refresh_armour
from ....context import RuleContext
from .hands import hands_free
from .sheet import ARMOUR, armour_worn, has_shield, sheet_of

_MOST_DEX = {"light": 99, "medium": 2}
_ROUNDS = {
    "don": {"light": 10, "medium": 50, "heavy": 100},
    "doff": {"light": 10, "medium": 10, "heavy": 50},
}
_BUSY = {"don": "donning", "doff": "doffing"}


def armour(ctx: RuleContext, creature: Creature) -> list[Modifier]:
    return with_shield(creature, body(creature), 2)


def with_shield(creature: Creature, parts: list[Modifier], bonus: int) -> list[Modifier]:
    """A given `--ac` includes the shield, so it is the stowing of one that changes it."""
    held, sheet = has_shield(creature), sheet_of(creature)
    if sheet.ac is None or armour_worn(creature) != sheet.armor:
        return [*parts, Modifier("shield", bonus, "shield")] if held else parts
    if "shield-swapped" not in creature.notes:
        return parts
    return [*parts, Modifier("shield" if held else "shield stowed", bonus if held else -bonus)]


def body(creature: Creature) -> list[Modifier]:
    """The best formula that applies. The others stay listed."""
    sheet, worn = sheet_of(creature), armour_worn(creature)
    if sheet.ac is not None and worn == sheet.armor:
        return [Modifier("armour class", sheet.ac, "sheet")]
    dex = Modifier("Dex", sheet.modifier("dex"), "ability")
    if worn:
        base, weight = ARMOUR[worn]
        parts = [Modifier(worn, base, "armour")]
        if weight == "heavy":
            return [*parts, Modifier("Dex", dex.value, "ability", "heavy armour")]
        return [*parts, Modifier("Dex", min(dex.value, _MOST_DEX[weight]), f"{weight} armour")]
    formulas = [[Modifier("unarmoured", 10, "base"), dex]]
    if sheet.natural_armor is not None:
        formulas.append([Modifier("natural armour", sheet.natural_armor, "sheet"), dex])
    if sheet.unarmored == "barbarian":
        formulas.append([*formulas[0], Modifier("Con", sheet.modifier("con"), "barbarian")])
    if sheet.unarmored == "monk" and not has_shield(creature):
        formulas.append([*formulas[0], Modifier("Wis", sheet.modifier("wis"), "monk")])
    best = max(formulas, key=_total)
    return best + [
        Modifier(" + ".join(p.label for p in other), _total(other), "", "another formula is better")
        for other in formulas[1:]
        if other is not best
    ]


def _total(parts: list[Modifier]) -> int:
    return sum(part.value for part in parts)


def outfit(ctx: RuleContext, who: str, changed: Mapping[str, Any]) -> None:
    """What the sheet says it wears and holds replaces what it did in play."""
    if "armor" in changed:
        ctx.note(who, "wearing", None)
    if "shield" in changed or "shield-size" in changed:
        ctx.note(who, "shield-swapped", None)


def shield(ctx: RuleContext, action: Act) -> None:
    who, creature = action.actor, ctx.state[action.actor]
    if not has_shield(creature) and hands_free(ctx, creature) < 1:
        ctx.refuse(f"{who} has no hand free for a shield.", f"Free one with `wield {who}`.")
    ctx.note(who, "shield-swapped", None if "shield-swapped" in creature.notes else True)
    refresh_armour(ctx, who)
    ctx.remark(who, f"{who} {'readies a' if has_shield(ctx.state[who]) else 'stows its'} shield.")


def don_or_doff(ctx: RuleContext, action: Act) -> None:
    """The work takes each turn's action until it is done; declaring it again is harmless."""
    who, task = action.actor, "doff" if "doff" in action.what else "don"
    creature = may_act(ctx, who)
    if _BUSY[task] in creature.conditions:
        ctx.remark(who, f"{who} goes on {_BUSY[task]} armour.")
        finish_dressing(ctx, who)
        return
    worn = armour_worn(creature)
    suit = worn if task == "doff" else ctx.detail("armor") or sheet_of(creature).armor
    if bool(worn) != (task == "doff"):
        raise Refusal(f"{who} wears {worn or 'no armour'}.", f"There is nothing to {task}.")
    if not suit:
        raise Refusal(f"{who} has no armour to don.", "Name it with --armor.")
    if not action.cost:
        charge(ctx, who, "action")
    rounds = _ROUNDS[task][ARMOUR[suit][1]]
    ctx.note(who, "dressing", (suit if task == "don" else "", rounds - 1))
    impose(ctx, who, _BUSY[task])
    ctx.remark(who, f"{who} starts to {task} {suit}, which takes {rounds} rounds' actions.")


def _work(creature: Creature) -> tuple[str, int] | None:
    """The armour that it will end up in, and the rounds left."""
    work = creature.notes.get("dressing")
    if isinstance(work, tuple) and not creature.conditions.isdisjoint(_BUSY.values()):
        return str(work[0]), int(work[1])
    return None


def keep_dressing(ctx: RuleContext, who: str) -> None:
    creature = ctx.state[who]
    if creature.notes and (work := _work(creature)) and not ctx.rules.hindrance(creature):
        ctx.spend(who, "action")
        ctx.note(who, "dressing", (work[0], work[1] - 1))


def finish_dressing(ctx: RuleContext, who: str) -> None:
    creature = ctx.state[who]
    if creature.notes and (work := _work(creature)) and work[1] <= 0:
        ctx.note(who, "dressing", None)
        ctx.note(who, "wearing", work[0])
        for name in _BUSY.values():
            end_named(ctx, who, name, "finished")
        ctx.remark(who, f"{who} now wears {work[0] or 'no armour'}.")
        refresh_armour(ctx, who)
