"""Initiative, the start of a turn, and its action, bonus action and reaction."""

from ....model.outcomes import InitiativeSet, Tested
from ....model.state import Creature
from ....model.values import Slot
from ...common.budget import restore_all, spend_once
from ...common.effects.durations import repeat_saves
from ...common.turns import each_turn, ranked, takes_turn
from ...context import RuleContext
from .creature.conditions import hindrance
from .creature.d20_tests import roll_check
from .creature.sheet import sheet_of
from .position.mounts import bear_as_a_mount, controlled_mount, is_controlled

_NAMES = {"action": "action", "bonus": "bonus action", "reaction": "reaction"}
_MOUNT_ACTIONS = ("dash", "disengage", "dodge")


def pay(ctx: RuleContext, who: str, cost: str) -> None:
    creature = ctx.state[who]
    if is_controlled(creature) and getattr(ctx.action, "what", "") not in _MOUNT_ACTIONS:
        ctx.refuse(
            f"{who} is a controlled mount: it can only dash, disengage or dodge.",
            "A mount with --feature independent acts for itself.",
        )
    if cost != "attack":
        spend_once(ctx, who, cost, _NAMES[cost], reactions(creature) if cost == "reaction" else 1)
    elif "attack" in creature.spent:
        spend_once(ctx, who, "attack", "attack", sheet_of(creature).attacks)
    else:
        spend_once(ctx, who, "action", "action")
        ctx.spend(who, "attack")


def reactions(creature: Creature) -> int:
    """One, unless its system's sheet gives it more."""
    most = creature.sheet.values.get("reactions", 1)
    return most if isinstance(most, int) else 1


def may_react(ctx: RuleContext, creature: Creature) -> bool:
    left = reactions(creature) - creature.spent.get("reaction", 0)
    return left > 0 and not hindrance(creature) and not is_controlled(creature)


def refresh(ctx: RuleContext, who: str) -> None:
    restore_all(ctx, who)
    if ctx.state.has_notes and (mount := controlled_mount(ctx, ctx.state[who])):
        restore_all(ctx, mount.name)


def bear_effects(ctx: RuleContext, who: str) -> None:
    """`--each-turn`. A controlled mount's turn starts with its rider's, and once a round."""
    creature = ctx.state[who]
    if creature.effects and creature.notes.get("bore-in") != ctx.state.round:
        each_turn(ctx, who)
    if creature.notes and (mount := controlled_mount(ctx, creature)):
        bear_as_a_mount(ctx, mount.name)


def shake_off_effects(ctx: RuleContext, who: str) -> None:
    """`--save-ends`. A controlled mount's turn ends with its rider's."""
    if ctx.state.borne:
        repeat_saves(ctx, who)
        if mount := controlled_mount(ctx, ctx.state[who]):
            repeat_saves(ctx, mount.name)


def initiative(ctx: RuleContext, names: list[str]) -> None:
    """A Dex check each. A newcomer takes its group's count; one who rolls again does so for all."""
    everyone = ctx.state.creatures
    again = {sheet_of(everyone[n]).group for n in names if everyone[n].initiative is not None}
    if again - {""}:
        living = (c for c in everyone.values() if c.state != "dead")
        along = (c.name for c in living if sheet_of(c).group in again - {""})
        names = list(dict.fromkeys([*names, *along]))
    pending = set(names)
    for who in names:
        sheet = sheet_of(ctx.state[who])
        if sheet.object:
            continue
        fellows = (
            c.initiative
            for c in (ctx.state.creatures.values() if sheet.group else ())
            if c.name not in pending
            and c.initiative is not None
            and c.state != "dead"
            and sheet_of(c).group == sheet.group
        )
        total = next(fellows, None)
        if total is None:
            roll = roll_check(ctx, who, "dex", "initiative", "initiative")
            ctx.emit(Tested(who, "initiative", "dex", roll))
            total = roll.total
        ctx.emit(InitiativeSet(who, total))
        pending.discard(who)


def reroll_initiative(ctx: RuleContext) -> None:
    state = ctx.state
    if state.round > 1 and not state.fixed_order:
        initiative(ctx, [c.name for c in state.creatures.values() if takes_turn(ctx, c)])


def schedule(ctx: RuleContext) -> list[Slot]:
    fixed = set(ctx.state.fixed_order)

    def count(creature: Creature) -> tuple[int, ...]:
        if creature.name in fixed:
            return (0,)
        if creature.initiative is None:
            return (2,)
        return (1, -creature.initiative, -sheet_of(creature).dex)

    return [Slot(creature.name) for creature in sorted(ranked(ctx), key=count)]
