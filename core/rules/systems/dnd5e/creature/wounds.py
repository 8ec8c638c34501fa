"""What damage does: dropping to 0, dying, death saves and concentration."""

from .....model.actions import Next
from .....model.outcomes import DeathSavesSet, StateChanged, Tested
from .....model.state import Creature
from .....model.values import Modifier
from ....common import damage as common
from ....common.d20 import D20Test, roll_d20
from ....common.damage import DamageTotals, PendingDamage, restore, state_at_zero, take
from ....common.effects.bearing import break_concentration, end_named, impose
from ....context import RuleContext
from .conditions import exhaustion, incapacity
from .d20_tests import edges, reviewed, saving_throw


def defences(
    ctx: RuleContext, creature: Creature, damage: PendingDamage, totals: DamageTotals
) -> None:
    """Conditions resist too, and a resistance counts once however many give it."""
    granted: dict[str, tuple[str, ...]] = {}
    if "underwater" in creature.conditions:
        granted["resist"] = ("fire",)
    if "petrified" in creature.conditions:
        granted = {"resist": ("all",), "immune": ("poison",)}
    common.defences(ctx, creature, damage, totals, granted)


def wound(ctx: RuleContext, who: str, damage: PendingDamage, totals: DamageTotals) -> None:
    before = ctx.state[who]
    if damage.soaked and not totals.total:
        _hold_concentration(ctx, before, damage.soaked)
        return
    through = take(ctx, who, damage, totals)
    creature = ctx.state[who]
    if before.state == "dead" or not totals.total:
        return
    if before.hp == 0:
        _hurt_while_down(ctx, creature, through, damage)
    elif creature.hp == 0:
        state, cause = state_at_zero(creature), ""
        if "knock-out" in damage.tags:
            state, cause = "stable", "knocked out"
        elif state == "dying" and through - before.hp >= creature.max_hp:
            state, cause = "dead", "massive damage"
        ctx.rules.change_state(ctx, who, state, cause)
    else:
        _hold_concentration(ctx, creature, totals.total + damage.soaked)


def _hurt_while_down(
    ctx: RuleContext, creature: Creature, amount: int, damage: PendingDamage
) -> None:
    who = creature.name
    if amount >= creature.max_hp:
        ctx.rules.change_state(ctx, who, "dead", "massive damage")
    else:
        ctx.rules.change_state(ctx, who, "dying", "")
        _count(ctx, who, 0, 2 if damage.critical else 1)


def _hold_concentration(ctx: RuleContext, creature: Creature, amount: int) -> None:
    who = creature.name
    casters = [effect.by for _, effect in ctx.state.borne if effect.concentration]
    if who in casters and not incapacity(creature):
        # The action's own --adv and --bonus are for this roll only if it has no other d20.
        declared = isinstance(ctx.action, Next) or getattr(ctx.action, "dc", 0) is None
        test = D20Test("save", "con", occasion="concentration")
        if not saving_throw(ctx, who, test, max(10, amount // 2), [], declared):
            ctx.afterwards(lambda: break_concentration(ctx, who, f"{who} lost concentration"))


def change_state(ctx: RuleContext, who: str, state: str, cause: str) -> None:
    before = ctx.state[who]
    if before.state == state:
        return
    ctx.emit(StateChanged(who, state, cause))  # type: ignore[arg-type]
    afresh = state in ("up", "stable") or before.state == "dead"
    if afresh and (before.successes or before.failures):
        ctx.emit(DeathSavesSet(who, 0, 0))
    if state in ("dying", "stable"):
        impose(ctx, who, "unconscious")
    elif state == "up":
        end_named(ctx, who, "unconscious", "awake")


def recover(ctx: RuleContext, who: str) -> None:
    if exhaustion(ctx.state[who]) < 6:
        common.recover(ctx, who)


def death_save(ctx: RuleContext, who: str) -> None:
    creature = ctx.state[who]
    if creature.state != "dying":
        return
    test = D20Test("save", "death")
    leaning = edges(ctx, creature, test)
    roll = roll_d20(ctx, creature, "death-save", [], leaning, effect_bonus="save_bonus")
    roll = reviewed(ctx, creature, test, roll, 10)
    passed = roll.face == 20 or (roll.total >= 10 and roll.face != 1)
    remark = {1: "a natural 1", 20: "a natural 20"}.get(roll.face, "")
    ctx.emit(Tested(who, "death-save", "", roll, 10, passed, remark))
    if roll.face == 20:
        restore(ctx, who, [Modifier("natural 20", 1, "death save")])
    else:
        _count(ctx, who, passed, 0 if passed else 2 if roll.face == 1 else 1)


def _count(ctx: RuleContext, who: str, successes: int, failures: int) -> None:
    creature = ctx.state[who]
    successes, failures = creature.successes + successes, min(creature.failures + failures, 3)
    ctx.emit(DeathSavesSet(who, successes, failures))
    if failures == 3:
        ctx.rules.change_state(ctx, who, "dead", "three failures")
    elif successes >= 3:
        ctx.rules.change_state(ctx, who, "stable", "three successes")
