"""Rounds and slots: starting the fight, passing the turn and changing the order."""

from collections.abc import Collection

from ...errors import Refusal
from ...model import outcomes as o
from ...model.actions import Init, Next, Start
from ...model.conditions import Expiry
from ...model.state import Creature
from ...model.values import Slot
from ..context import RuleContext
from .budget import nobody_waiting
from .damage import PendingDamage, deal, pieces_of, restore
from .effects.bearing import impose
from .effects.durations import expire, spend_uses
from .effects.stacking import source_of, strongest
from .reactions import decline_all


def start(ctx: RuleContext, action: Start) -> None:
    state = ctx.state
    if state.round:
        raise Refusal("The fight has started already.", "`next` ends the turn.")
    if not anyone_plays(ctx):
        raise Refusal("Nobody is here to take a turn.", "Bring someone in with `add NAME --hp N`.")
    if action.order:
        named = [name for name in action.order if name in state.creatures]
        ctx.emit(o.OrderFixed(tuple(dict.fromkeys([*named, *state.creatures]))))
    else:
        ctx.rules.initiative(
            ctx, [c.name for c in state.creatures.values() if c.initiative is None]
        )
    for who in action.surprised:
        if who in state.creatures:
            impose(ctx, who, "surprised", expiry=Expiry("end", state.turn, who))
    _open_round(ctx)
    _open_turn(ctx)
    for step in ctx.rules.fight_start:
        step(ctx)


def next_turn(ctx: RuleContext, action: Next) -> None:
    if not ctx.state.round:
        raise Refusal("The fight has not started.", "Begin it with `start`.")
    if ctx.state.windows:
        nobody_waiting(ctx)
        decline_all(ctx)
    if not anyone_plays(ctx):
        raise Refusal("Nobody is left to take a turn.", "Close the fight with `end`.")
    advance(ctx)


def init(ctx: RuleContext, action: Init) -> None:
    """A latecomer that has had no turn is seated by its new count alone."""
    set_initiative(ctx, action)
    counted = {x.who for x in ctx.outcomes if isinstance(x, o.InitiativeSet)}
    reschedule(ctx, counted & ctx.state.latecomers)


def set_initiative(ctx: RuleContext, action: Init) -> None:
    if action.name in ctx.state.fixed_order:
        raise Refusal(
            f"{action.name}'s place was fixed by `start --order`.",
            "Amend that action's --order, or --unset it.",
        )
    ctx.state[action.name]
    if action.total is None:
        ctx.rules.initiative(ctx, [action.name])
    else:
        ctx.emit(o.InitiativeSet(action.name, action.total))


def anyone_plays(ctx: RuleContext) -> bool:
    for creature in ctx.state.creatures.values():  # noqa: SIM110, at each turn
        if ctx.rules.takes_turn(ctx, creature):
            return True
    return False


def takes_turn(ctx: RuleContext, creature: Creature) -> bool:
    return not creature.benched and creature.state not in ("dead", "subdued")


def advance(ctx: RuleContext) -> None:
    """End the current turn and open the next that someone takes."""
    if acting := ctx.state.acting:
        for step in ctx.rules.turn_end:
            step(ctx, acting)
    expire(ctx, "end")
    _open_turn(ctx)


def _open_turn(ctx: RuleContext) -> None:
    state, rules = ctx.state, ctx.rules
    while True:
        if state.current + 1 >= len(state.slots):
            if not anyone_plays(ctx):
                return
            _open_round(ctx)
        slot = state.slots[state.current + 1]
        creature = state.creatures.get(slot.who)
        if creature is None or not rules.takes_turn(ctx, creature):
            ctx.emit(o.TurnSkipped(slot.who, slot.nth))
            expire(ctx, "start")
        else:
            ctx.emit(o.TurnStarted(slot.who, slot.nth))
            expire(ctx, "start")
            ctx.run_automatic(
                f"turn {state.round}/{slot.nth}/{slot.who}", rules.turn_start, slot.who
            )
            settle(ctx)
            if state[slot.who].state != "dead":
                return
            ctx.emit(o.TurnLost(slot.who))
        expire(ctx, "end")


def _open_round(ctx: RuleContext) -> None:
    state = ctx.state
    ctx.emit(o.RoundStarted(state.round + 1))
    ctx.run_automatic(f"round {state.round}", ctx.rules.round_start)
    slots = tuple(ctx.rules.schedule(ctx))
    if slots != state.slots:
        ctx.emit(o.Scheduled(slots))


def settle(ctx: RuleContext) -> None:
    """Draw the consequences for effects and notes."""
    if ctx.used:
        spend_uses(ctx)
    if ctx.state.borne or ctx.state.has_notes or ctx.state.has_abilities:
        for step in ctx.rules.settle:
            step(ctx)


def ranked(ctx: RuleContext) -> list[Creature]:
    """Everyone who holds slots, the removed included: by any fixed order, then as added."""
    state = ctx.state
    everyone = [*state.creatures.values(), *state.gone.values()]
    if not state.fixed_order and not state.gone:
        return everyone
    fixed = {name: place for place, name in enumerate(state.fixed_order)}
    return sorted(everyone, key=lambda c: (fixed.get(c.name, len(fixed)), c.index))


def reschedule(ctx: RuleContext, afresh: Collection[str] = ()) -> None:
    """Fit newcomers and new initiatives into the round, so that no turn is skipped or repeated.

    Those to be seated `afresh` give up the slots that they had.
    """
    state = ctx.state
    if not state.round:
        return
    planned = ctx.rules.schedule(ctx)
    rank = {slot: place for place, slot in enumerate(planned)}
    now = state.slots[state.current]
    seated = {slot.who for slot in state.slots}.difference(afresh)
    past = [slot for slot in state.slots[: state.current] if slot.who in seated]
    coming = [slot for slot in state.slots[state.current + 1 :] if slot.who in seated]
    for slot in planned:
        if slot.who not in seated:
            (past if rank[slot] < rank.get(now, -1) else coming).append(slot)

    def place(slot: Slot) -> int:
        return rank.get(slot, len(rank))

    slots = (*sorted(past, key=place), now, *sorted(coming, key=place))
    if slots != state.slots:
        ctx.emit(o.Scheduled(slots, len(past)))


def each_turn(ctx: RuleContext, who: str) -> None:
    """Damage, then healing, from the effects that it bears."""
    creature = ctx.state[who]
    if not creature.effects:
        return
    for field in ("each_turn", "each_turn_heal"):
        for effect, applies in strongest(creature, field):
            now = ctx.state[who]
            if not applies or now.state == "dead" or effect not in now.effects:
                continue
            ctx.use(who, effect)
            evaluator = ctx.evaluator(who, effect.name)
            pieces = pieces_of(
                ctx, getattr(effect, field), evaluator, effect.name, source_of(effect)
            )
            if field == "each_turn":
                deal(ctx, who, PendingDamage(pieces, effect.by, effect.name))
            else:
                restore(ctx, who, [piece for _, piece in pieces], effect.by, effect.name)
