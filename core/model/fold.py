"""`evolve`: how each outcome changes the state. It knows no rules and rolls no dice."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from msgspec.structs import replace

from . import outcomes as o
from .state import Creature, Sheet, State
from .values import Condition, Turn

E = TypeVar("E", bound=o.Outcome)

STEPS: dict[type, Callable[[State, Any], None]] = {}


def evolve(state: State, outcomes: Iterable[o.Outcome]) -> None:
    """Apply outcomes to the state, in place."""
    for outcome in outcomes:
        if step := STEPS.get(type(outcome)):
            step(state, outcome)


def _step(step: Callable[[State, E], None]) -> Callable[[State, E], None]:
    STEPS[step.__annotations__["event"]] = step
    return step


def _creature_step(change: Callable[[Creature, E], Creature]) -> Callable[[Creature, E], Creature]:
    def step(state: State, event: Any) -> None:
        creatures = state.creatures
        creatures[event.who] = change(creatures[event.who], event)

    STEPS[change.__annotations__["event"]] = step
    return change


@_step
def _opened(state: State, event: o.Opened) -> None:
    state.opened = event


@_step
def _order_fixed(state: State, event: o.OrderFixed) -> None:
    state.fixed_order = event.order


@_step
def _side_rolled(state: State, event: o.SideRolled) -> None:
    state.side_rolls = {**state.side_rolls, event.side: event.faces}


@_step
def _round_started(state: State, event: o.RoundStarted) -> None:
    state.round = event.round
    state.current = -1
    state.side_rolls = {}
    state.turn = Turn(event.round)
    state.acting = None


@_step
def _scheduled(state: State, event: o.Scheduled) -> None:
    state.slots = event.slots
    state.current = event.current


@_step
def _turn_started(state: State, event: o.TurnStarted) -> None:
    state.current += 1
    state.turn = Turn(state.round, event.who, event.nth)
    state.acting = event.who


@_step
def _turn_skipped(state: State, event: o.TurnSkipped) -> None:
    state.current += 1
    state.turn = Turn(state.round, event.who, event.nth)
    state.acting = None


@_step
def _turn_lost(state: State, event: o.TurnLost) -> None:
    state.acting = None


@_step
def _ended(state: State, event: o.Ended) -> None:
    state.ended = True
    state.acting = None
    state.windows = ()


@_step
def _profiled(state: State, event: o.Profiled) -> None:
    creature = state.creatures.get(event.who)
    if creature is None:
        last = next(reversed(state.creatures.values()), None)
        index = last.index + 1 if last else 0
        if state.gone:
            index = max(index, *(c.index + 1 for c in state.gone.values()))
            state.gone = {name: c for name, c in state.gone.items() if name != event.who}
        creature = Creature(event.who, index, Sheet())
    state.creatures[event.who] = replace(
        creature,
        side=event.side,
        pc=event.pc,
        secret=event.secret,
        at_zero=event.at_zero,
        span=event.span,
        sheet=Sheet(event.sheet),
    )


@_step
def _left(state: State, event: o.Left) -> None:
    state.gone = {**state.gone, event.who: state.creatures.pop(event.who)}
    _list_effects(state)
    if state.acting == event.who:
        state.acting = None


@_step
def _offered(state: State, event: o.Offered) -> None:
    state.windows += (event.window,)


@_step
def _answered(state: State, event: o.Answered) -> None:
    *below, top = state.windows
    offers = tuple(offer for offer in top.offers if offer.who != event.who)
    state.windows = (*below, replace(top, offers=offers))


@_step
def _window_closed(state: State, event: o.WindowClosed) -> None:
    state.windows = state.windows[:-1]


@_creature_step
def _revealed(creature: Creature, event: o.Revealed) -> Creature:
    return replace(creature, secret=False)


@_creature_step
def _benched(creature: Creature, event: o.Benched) -> Creature:
    return replace(creature, benched=event.benched)


@_creature_step
def _armed(creature: Creature, event: o.Armed) -> Creature:
    return replace(creature, weapons={**creature.weapons, event.weapon.name: event.weapon})


@_creature_step
def _unarmed(creature: Creature, event: o.Unarmed) -> Creature:
    return replace(creature, weapons={}, main=None, off=None)


@_creature_step
def _wielded(creature: Creature, event: o.Wielded) -> Creature:
    return replace(creature, main=event.main, off=event.off)


@_creature_step
def _armour_set(creature: Creature, event: o.ArmourSet) -> Creature:
    return replace(creature, armour=event.parts, ac=event.total)


@_creature_step
def _initiative_set(creature: Creature, event: o.InitiativeSet) -> Creature:
    return replace(creature, initiative=event.total)


@_creature_step
def _moved(creature: Creature, event: o.Moved) -> Creature:
    return replace(creature, at=event.to)


@_step
def _spent(state: State, event: o.Spent) -> None:
    creature = state.creatures[event.who]
    spent = creature.spent.copy()
    spent[event.resource] = spent.get(event.resource, 0) + event.amount
    state.creatures[event.who] = replace(creature, spent=spent)


@_step
def _restored(state: State, event: o.Restored) -> None:
    creature = state.creatures[event.who]
    spent = creature.spent.copy()
    for resource in event.resources:
        spent.pop(resource, None)
    state.creatures[event.who] = replace(creature, spent=spent)


@_step
def _noted(state: State, event: o.Noted) -> None:
    creature = state.creatures[event.who]
    notes = {key: value for key, value in creature.notes.items() if key != event.key}
    if event.value is not None:
        notes[event.key] = event.value
    state.creatures[event.who] = replace(creature, notes=notes)
    state.has_notes = True


@_creature_step
def _gauged(creature: Creature, event: o.Gauged) -> Creature:
    return replace(creature, gauges={**creature.gauges, event.gauge: event.value})


@_creature_step
def _damaged(creature: Creature, event: o.Damaged) -> Creature:
    return replace(creature, hp=creature.hp - event.lost, temp_hp=creature.temp_hp - event.absorbed)


@_creature_step
def _healed(creature: Creature, event: o.Healed) -> Creature:
    return replace(creature, hp=creature.hp + event.gained)


@_creature_step
def _temp_hp_set(creature: Creature, event: o.TempHpSet) -> Creature:
    return replace(creature, temp_hp=event.total)


@_creature_step
def _hp_set(creature: Creature, event: o.HpSet) -> Creature:
    return replace(creature, hp=event.hp, max_hp=event.max_hp)


@_creature_step
def _state_changed(creature: Creature, event: o.StateChanged) -> Creature:
    return replace(creature, state=event.state)


@_creature_step
def _death_saves_set(creature: Creature, event: o.DeathSavesSet) -> Creature:
    return replace(creature, successes=event.successes, failures=event.failures)


def _set_effects(state: State, who: str, effects: Iterable[Condition]) -> None:
    kept = tuple(effects)
    names = frozenset([effect.name for effect in kept])
    state.creatures[who] = replace(state.creatures[who], effects=kept, conditions=names)
    _list_effects(state)


def _list_effects(state: State) -> None:
    state.borne = tuple([(c.name, e) for c in state.creatures.values() for e in c.effects])


def _is(effect: Condition, event: o.EffectUsed | o.EffectEnded) -> bool:
    return effect.source == event.source and effect.name == event.name


@_step
def _effect_added(state: State, event: o.EffectAdded) -> None:
    _set_effects(state, event.who, (*state.creatures[event.who].effects, event.effect))


@_step
def _effect_used(state: State, event: o.EffectUsed) -> None:
    effects = state.creatures[event.who].effects
    used = (replace(e, uses=e.uses - 1) if e.uses and _is(e, event) else e for e in effects)
    _set_effects(state, event.who, used)


@_step
def _effect_ended(state: State, event: o.EffectEnded) -> None:
    effects = state.creatures[event.who].effects
    _set_effects(state, event.who, (e for e in effects if not _is(e, event)))
