"""Rounds and slots: starting the fight, passing the turn and changing the order."""

from ...actions import End, Init, Next, Start
from ...dice.throw import Throw
from ...errors import Refusal
from ...outcomes import (
    Ended,
    InitiativeSet,
    OrderFixed,
    RoundStarted,
    Scheduled,
    TurnLost,
    TurnSkipped,
    TurnStarted,
)
from ...state import Creature
from ...values import Expiry, Slot
from ..play import Play
from .blow import Blow, deal, pieces_of, restore
from .budget import nobody_waiting
from .effects import expire, impose, source_of, spend_uses, strongest
from .reactions import decline_all


def start(play: Play, action: Start) -> None:
    state = play.state
    if state.round:
        raise Refusal("The fight has started already.", "`next` ends the turn.")
    if not anyone_plays(play):
        raise Refusal("Nobody is here to take a turn.", "Bring someone in with `add NAME --hp N`.")
    if action.order:
        named = [name for name in action.order if name in state.creatures]
        play.emit(OrderFixed(tuple(dict.fromkeys([*named, *state.creatures]))))
    else:
        play.rules.initiative(
            play, [c.name for c in state.creatures.values() if c.initiative is None]
        )
    for who in action.surprised:
        if who in state.creatures:
            impose(play, who, "surprised", expiry=Expiry("end", state.turn, who))
    _open_round(play)
    _open_turn(play)
    for step in play.rules.fight_start:
        step(play)


def next_turn(play: Play, action: Next) -> None:
    if not play.state.round:
        raise Refusal("The fight has not started.", "Begin it with `start`.")
    if play.state.windows:
        nobody_waiting(play)
        decline_all(play)
    if not anyone_plays(play):
        raise Refusal("Nobody is left to take a turn.", "Close the fight with `end`.")
    advance(play)


def end(play: Play, action: End) -> None:
    play.emit(Ended())


def init(play: Play, action: Init) -> None:
    if action.name in play.state.fixed_order:
        raise Refusal(
            f"{action.name}'s place was fixed by `start --order`.",
            "Amend that action's --order, or --unset it.",
        )
    play.state[action.name]
    if action.total is None:
        play.rules.initiative(play, [action.name])
    else:
        play.emit(InitiativeSet(action.name, action.total))
    reschedule(play)


def anyone_plays(play: Play) -> bool:
    takes_turn = play.rules.takes_turn
    for creature in play.state.creatures.values():  # noqa: SIM110
        if takes_turn(play, creature):
            return True
    return False


def takes_turn(play: Play, creature: Creature) -> bool:
    return not creature.benched and creature.state not in ("dead", "subdued")


def advance(play: Play) -> None:
    """End the current turn and open the next that someone takes."""
    _close_turn(play)
    _open_turn(play)


def _close_turn(play: Play) -> None:
    if acting := play.state.acting:
        for step in play.rules.turn_end:
            step(play, acting)
    expire(play, "end")


def _open_turn(play: Play) -> None:
    state, rules = play.state, play.rules
    while True:
        if state.current + 1 >= len(state.slots):
            if not anyone_plays(play):
                return
            _open_round(play)
        slot = state.slots[state.current + 1]
        creature = state.creatures.get(slot.who)
        if creature is None or not rules.takes_turn(play, creature):
            play.emit(TurnSkipped(slot.who, slot.nth))
            expire(play, "start")
        else:
            play.emit(TurnStarted(slot.who, slot.nth))
            expire(play, "start")
            play.unbidden(f"turn {state.round}/{slot.nth}/{slot.who}", rules.turn_start, slot.who)
            settle(play)
            if state[slot.who].state != "dead":
                return
            play.emit(TurnLost(slot.who))
        expire(play, "end")


def _open_round(play: Play) -> None:
    state = play.state
    play.emit(RoundStarted(state.round + 1))
    play.unbidden(f"round {state.round}", play.rules.round_start)
    slots = tuple(play.rules.schedule(play))
    if slots != state.slots:
        play.emit(Scheduled(slots))


def settle(play: Play) -> None:
    """Draw the consequences for effects and notes."""
    if play.used:
        spend_uses(play)
    if play.state.borne or play.state.has_notes:
        for step in play.rules.settle:
            step(play)


def ranked(play: Play) -> list[Creature]:
    """Everyone who holds slots, the removed included: by any fixed order, then as added."""
    state = play.state
    everyone = [*state.creatures.values(), *state.gone.values()]
    if not state.fixed_order and not state.gone:
        return everyone
    fixed = {name: place for place, name in enumerate(state.fixed_order)}
    return sorted(everyone, key=lambda c: (fixed.get(c.name, len(fixed)), c.index))


def reschedule(play: Play) -> None:
    """Fit newcomers and new initiatives into the round, so that no turn is skipped or repeated."""
    state = play.state
    if not state.round:
        return
    planned = play.rules.schedule(play)
    rank = {slot: place for place, slot in enumerate(planned)}
    now = state.slots[state.current]
    seated = {slot.who for slot in state.slots}
    past, coming = list(state.slots[: state.current]), list(state.slots[state.current + 1 :])
    for slot in planned:
        if slot.who not in seated:
            (past if rank[slot] < rank.get(now, -1) else coming).append(slot)

    def place(slot: Slot) -> int:
        return rank.get(slot, len(rank))

    slots = (*sorted(past, key=place), now, *sorted(coming, key=place))
    if slots != state.slots:
        play.emit(Scheduled(slots, len(past)))


def each_turn(play: Play, who: str) -> None:
    """Damage, then healing, from the effects that it bears."""
    creature = play.state[who]
    if not creature.effects:
        return
    for field in ("each_turn", "each_turn_heal"):
        for effect, applies in strongest(creature, field):
            if (
                not applies
                or play.state[who].state == "dead"
                or effect not in play.state[who].effects
            ):
                continue
            play.use(who, effect)
            throw = Throw(play.roller(who, effect.name))
            pieces = pieces_of(getattr(effect, field), throw, effect.name, source_of(effect))
            if field == "each_turn":
                deal(play, who, Blow(pieces, effect.by, effect.name))
            else:
                restore(play, who, [piece for _, piece in pieces], effect.by, effect.name)
