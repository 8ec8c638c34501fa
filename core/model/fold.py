"""`evolve`: how each outcome changes the state. It knows no rules and rolls no dice."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from msgspec.structs import replace

from . import outcomes as o
from .conditions import Condition
from .definitions import EffectStep, Trigger
from .kit import kit_of
from .state import Creature, Sheet, State
from .values import Slot, Turn

E = TypeVar("E", bound=o.Outcome)
A = TypeVar("A", bound=o.About)

STEPS: dict[type, Callable[[State, Any], None]] = {}


def evolve(state: State, outcomes: Iterable[o.Outcome]) -> None:
    """Apply outcomes to the state, in place."""
    for outcome in outcomes:
        if step := STEPS.get(type(outcome)):
            step(state, outcome)


def _step(step: Callable[[State, E], None]) -> Callable[[State, E], None]:
    STEPS[step.__annotations__["event"]] = step
    return step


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
    state.latecomers = frozenset()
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
    if state.latecomers:
        state.latecomers -= {event.who}


@_step
def _turn_skipped(state: State, event: o.TurnSkipped) -> None:
    _turn_started(state, o.TurnStarted(event.who, event.nth))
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
        if state.round and Slot(event.who) not in state.slots:
            state.latecomers |= {event.who}
        creature = Creature(event.who, index, Sheet())
    state.creatures[event.who] = replace(
        creature,
        side=event.side,
        pc=event.pc,
        secret=event.secret,
        at_zero=event.at_zero,
        span=event.span,
        sheet=Sheet(event.sheet),
        monster=event.monster or creature.monster,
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


def _changes(kind: type[A], change: Callable[[Creature, A], Creature]) -> None:
    """The step for an outcome that changes only the creature that it is about."""

    def step(state: State, event: A) -> None:
        creatures = state.creatures
        creatures[event.who] = change(creatures[event.who], event)

    STEPS[kind] = step


_changes(o.Revealed, lambda c, e: replace(c, secret=False))
_changes(o.Benched, lambda c, e: replace(c, benched=e.benched))
_changes(o.Armed, lambda c, e: replace(c, weapons={**c.weapons, e.weapon.name: e.weapon}))
_changes(o.Unarmed, lambda c, e: replace(c, weapons={}, main=None, off=None))
_changes(o.Wielded, lambda c, e: replace(c, main=e.main, off=e.off))
_changes(o.ArmourSet, lambda c, e: replace(c, armour=e.parts, ac=e.total))
_changes(o.InitiativeSet, lambda c, e: replace(c, initiative=e.total))
_changes(o.Moved, lambda c, e: replace(c, at=e.to))
_changes(o.Gauged, lambda c, e: replace(c, gauges={**c.gauges, e.gauge: e.value}))
_changes(o.Damaged, lambda c, e: replace(c, hp=c.hp - e.lost, temp_hp=c.temp_hp - e.absorbed))
_changes(o.Healed, lambda c, e: replace(c, hp=c.hp + e.gained))
_changes(o.TempHpSet, lambda c, e: replace(c, temp_hp=e.total))
_changes(o.HpSet, lambda c, e: replace(c, hp=e.hp, max_hp=e.max_hp))
_changes(o.StateChanged, lambda c, e: replace(c, state=e.state))
_changes(o.DeathSavesSet, lambda c, e: replace(c, successes=e.successes, failures=e.failures))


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


def _set_effects(state: State, who: str, effects: Iterable[Condition]) -> None:
    kept = tuple(effects)
    names = frozenset([effect.name for effect in kept if not effect.quiet])
    hooks = frozenset([hook for effect in kept if effect.spec for hook in _hooks(effect.spec)])
    state.creatures[who] = replace(
        state.creatures[who], effects=kept, conditions=names, hooks=hooks
    )
    _list_effects(state)


def _hooks(spec: EffectStep) -> list[str]:
    triggers = (*spec.triggers, *(spec.again.answers if spec.again else ()))
    events = [event for trigger in triggers for event in trigger.on]
    return [*events, *spec.until, *[passive.gives for passive in spec.modifiers]]


def _watch(state: State, triggers: Iterable[Trigger]) -> None:
    state.watched |= {event for one in triggers if one.of != "self" for event in one.on}


def _list_effects(state: State) -> None:
    state.borne = tuple([(c.name, e) for c in state.creatures.values() for e in c.effects])


def _is(effect: Condition, event: o.EffectUsed | o.EffectEnded) -> bool:
    return effect.source == event.source and effect.name == event.name


@_step
def _effect_added(state: State, event: o.EffectAdded) -> None:
    _set_effects(state, event.who, (*state.creatures[event.who].effects, event.effect))
    if event.effect.spec:
        _watch(state, event.effect.spec.triggers)
    if event.effect.origin:
        state.has_abilities = True


@_step
def _effect_used(state: State, event: o.EffectUsed) -> None:
    effects = state.creatures[event.who].effects
    used = (replace(e, uses=e.uses - 1) if e.uses and _is(e, event) else e for e in effects)
    _set_effects(state, event.who, used)


@_step
def _effect_ended(state: State, event: o.EffectEnded) -> None:
    effects = state.creatures[event.who].effects
    _set_effects(state, event.who, (e for e in effects if not _is(e, event)))


@_step
def _defined(state: State, event: o.Defined) -> None:
    state.library = state.library | {ability.key: ability for ability in event.abilities}
    state.monsters = state.monsters | {block.name: block for block in event.monsters}
    if event.homebrew:
        state.homebrew |= {ability.key for ability in event.abilities}
    state.has_abilities = True


@_step
def _granted(state: State, event: o.Granted) -> None:
    kit = kit_of([state.library[key] for key in event.keys], event.own, event.pools, event.dormant)
    state.creatures[event.who] = replace(state.creatures[event.who], kit=kit)
    _watch(state, (one for ability in kit.abilities.values() for one in ability.triggers))
    state.has_abilities = True


@_step
def _drawn(state: State, event: o.Drawn) -> None:
    creature = state.creatures[event.who]
    drawn = {**creature.drawn, event.pool: creature.drawn.get(event.pool, 0) + event.amount}
    state.creatures[event.who] = replace(creature, drawn=drawn)
