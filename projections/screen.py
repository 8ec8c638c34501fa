"""The game master's screen: what is left of a state or an action once the secrets are out of it.

Outcomes are let through by kind, so one that is not listed here stays hidden.
"""

import re
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec.structs import replace

from ..core import actions as a
from ..core import outcomes as o
from ..core.dice.die import Die
from ..core.history.commits import Amendment
from ..core.history.entry import Entry, Lapse, Snag
from ..core.state import Creature, Sheet, State
from ..core.values import D20, REFEREE, Condition, Modifier, Slot, Turn
from ..core.words import name_key

_PLAIN = (
    o.RoundStarted, o.TurnStarted, o.Ended, o.Left, o.Revealed, o.InitiativeSet, o.Moved,
    o.Wielded, o.Contested, o.Rolled, o.StateChanged, o.DeathSavesSet, o.Answered, o.Overridden,
)  # fmt: skip
_OF_CHARACTERS_ONLY = (o.Armed, o.ArmourSet, o.Gauged, o.TempHpSet, o.HpSet, o.Spent)
_SOMEONE = "someone unseen"


def band(creature: Creature) -> str:
    """How it looks from across the room."""
    if veiled := creature.notes.get("band"):
        return str(veiled)
    if creature.state != "up":
        return "dead" if creature.state == "dead" else "down"
    if creature.hp >= creature.max_hp:
        return "unhurt"
    if creature.hp * 2 > creature.max_hp:
        return "hurt"
    return "bloodied"


def is_veiled(creature: Creature) -> bool:
    """Whether its figures have been taken out."""
    return "band" in creature.notes


def _secret(state: State) -> set[str]:
    return {c.name for c in (*state.creatures.values(), *state.gone.values()) if c.secret}


class Screen:
    """A creature is hidden wherever it was secret, and everywhere if it is secret `now`."""

    def __init__(self, now: State) -> None:
        self._secret_now = _secret(now)
        self._now = {**now.gone, **now.creatures}

    def state(self, state: State) -> State:
        sieve = _Sieve(self._secret_now | _secret(state), self._now, state, state)
        hidden, shown = sieve.hidden, state.fork()
        shown.opened = replace(state.opened, seed=None)
        shown.creatures = {
            n: sieve.creature(c) for n, c in state.creatures.items() if n not in hidden
        }
        shown.gone, shown.side_rolls = {}, {}
        shown.fixed_order = tuple(name for name in state.fixed_order if name not in hidden)
        shown.slots = tuple(slot for slot in state.slots if slot.who not in hidden)
        shown.current = sum(slot.who not in hidden for slot in state.slots[: state.current + 1]) - 1
        if state.turn.who in hidden:
            shown.turn, shown.acting = Turn(state.round), None
        shown.windows = tuple(filter(None, map(sieve.window, state.windows)))
        return shown

    def entry(self, entry: Entry, before: State, after: State) -> Entry | None:
        return _Sieve(self._secret_now | _secret(after), self._now, before, after).entry(entry)

    def amendment(self, amendment: Amendment | None, state: State) -> Amendment | None:
        if amendment is None:
            return None
        sieve = _Sieve(self._secret_now | _secret(state), self._now, state, state)
        private = isinstance(amendment.action, a.SheetAction | a.Arm | a.New | a.Effect)
        why = None if private or sieve.tells(amendment) else amendment.why
        return Amendment(amendment.how, amendment.number, why=why)


class _Sieve:
    def __init__(
        self, hidden: set[str], now: dict[str, Creature], before: State, after: State
    ) -> None:
        self.hidden = hidden
        self.now = now
        self.before = before
        self.after = after
        self.present = {**after.gone, **after.creatures}
        stems = {name_key(name).rstrip("0123456789") or name for name in hidden}
        shown = {name_key(name).rstrip("0123456789") for name in self.present if name not in hidden}
        words = [*map(name_key, hidden), *(stems - shown)]
        self.telltale = (
            re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})s?(?!\w)") if words else None
        )

    def tells(self, value: Any) -> bool:
        """Whether any text in it names a hidden creature."""
        if self.telltale is None:
            return False
        if isinstance(value, str):
            return bool(self.telltale.search(name_key(value)))
        if isinstance(value, msgspec.Struct):
            return self.tells(msgspec.structs.astuple(value))
        if isinstance(value, dict):
            return self.tells(list(value.items()))
        return isinstance(value, tuple | list) and any(map(self.tells, value))

    def sees(self, name: str | None) -> bool:
        return name in self.present and name not in self.hidden

    def is_character(self, name: str | None) -> bool:
        """Its figures are open only if it was a player character then and still is one."""
        return name is not None and all(
            name in among and among[name].pc for among in (self.present, self.now)
        )

    def creature(self, creature: Creature) -> Creature:
        effects = tuple(self.effect(creature.name, effect) for effect in creature.effects)
        shown = replace(
            creature, effects=effects, conditions=frozenset(e.name for e in effects), notes={}
        )
        if self.is_character(creature.name):
            return shown
        return replace(
            shown, hp=0, max_hp=0, temp_hp=0, ac=0, armour=(), sheet=Sheet(), weapons={}, gauges={},
            spent={}, at_zero="", notes={"band": band(creature)},
        )  # fmt: skip

    def effect(self, who: str, effect: Condition) -> Condition:
        expiry = effect.expiry
        if expiry and self.tells(expiry):
            expiry = None
        name = "an effect" if self.tells(effect.name) else effect.name
        by = "" if effect.by in self.hidden else effect.by
        if self.is_character(who):
            return replace(effect, name=name, by=by, expiry=expiry)
        return Condition(
            name, effect.source, by, effect.known, expiry, effect.uses, effect.concentration
        )

    def window(self, window: Any) -> Any:
        offers = tuple(offer for offer in window.offers if not self.tells(offer))
        return (
            replace(window, offers=offers, offered=(), path=())
            if offers and self.sees(window.subject)
            else None
        )

    def entry(self, entry: Entry) -> Entry | None:
        action = self.action(entry.action)
        outcomes = self.outcomes(entry.outcomes)
        lapses = tuple(
            Lapse(lapse.kind, shown, self.dice(lapse.dice))
            for lapse in entry.lapses
            if (shown := self.outcomes(lapse.outcomes))
        )
        news = any(not isinstance(x, o.Spent | o.Answered) for x in outcomes) or bool(lapses)
        if action is None or isinstance(action, a.Next | a.Set):
            if not news:
                return None
            action = action or a.Note("")
        snags = tuple(
            Snag(s.kind, "the referee has something to settle here", accepted=s.accepted)
            if s.kind == "impossible" or self.tells(s)
            else s
            for s in entry.snags
            if s.who not in self.hidden
        )
        turn = Turn(entry.turn.round) if entry.turn.who in self.hidden else entry.turn
        return Entry(
            entry.number, action, turn, False, entry.revision, self.dice(entry.dice), outcomes,  # type: ignore[arg-type]
            lapses, "" if self.tells(entry.idle) else entry.idle, snags,
        )  # fmt: skip

    def action(self, action: a.Action) -> a.Action | None:
        """None if the declaration cannot be shown; some of its outcomes still may be."""
        if isinstance(action, a.New):
            return a.New(action.name, action.rules, action.options)
        if isinstance(action, a.Add):
            names = [n for n in self.after.creatures if n not in self.before.creatures]
            if not names or not all(map(self.sees, names)):
                return None
            return (
                action
                if self.is_character(names[0]) and not self.tells(action)
                else a.Add(action.name, action.count)
            )
        if isinstance(action, a.Set | a.Arm) and not self.is_character(action.name):
            return a.Set(action.name) if self.sees(action.name) else None
        if isinstance(action, a.Start):
            return a.Start()
        if isinstance(action, a.Targeted):
            action = replace(action, targets=tuple(filter(self.sees, action.targets)))
            if not action.targets:
                return None
        if isinstance(action, a.Effect) and not all(map(self.is_character, action.targets)):
            action = a.Effect(action.targets, action.name, by=action.by)
        if isinstance(action, a.Heal) and not all(map(self.is_character, action.targets)):
            action = a.Heal(action.targets, "", by=action.by)
        if isinstance(action, a.Pass):
            return action if self.sees(action.name) else None
        action = replace(action, why=None) if self.tells(action.why) else action
        strangers = [n for n in (a.author(action), *a.targets(action)) if n and not self.sees(n)]
        return None if strangers or self.tells(action) else action

    def outcomes(self, outcomes: Iterable[o.Outcome]) -> tuple[Any, ...]:
        shown = (self.outcome(outcome) for outcome in outcomes)
        return tuple(outcome for outcome in shown if outcome and not self.tells(outcome))

    def outcome(self, event: o.Outcome) -> o.Outcome | None:
        who = event.who if isinstance(event, o.About) else None
        if who not in (None, REFEREE) and not self.sees(who):
            return None
        match event:
            case o.Opened():
                return replace(event, seed=None)
            case o.Scheduled():
                return o.Scheduled(
                    tuple(Slot(s.who, s.nth) for s in event.slots if self.sees(s.who))
                )
            case o.SideRolled():
                return event if self.has_side(event.side) else None
            case o.Profiled():
                was = self.before.creatures.get(event.who)
                if was and not self.is_character(who):
                    return o.Revealed(event.who) if was.secret else None
                return event if self.is_character(who) else o.Profiled(event.who, event.side)
            case o.Attacked():
                event = replace(event, roll=self.roll(event.roll))
                if self.is_character(event.target):
                    return event
                return replace(event, ac=None, armour=(), needs=None)
            case o.Tested():
                return replace(event, roll=self.roll(event.roll))
            case o.Damaged() | o.Healed():
                return self.hp_change(event)
            case o.EffectAdded():
                return replace(event, effect=self.effect(event.who, event.effect))
            case o.EffectEnded():
                return replace(event, cause="") if self.tells(event.cause) else event
            case o.Offered():
                window = self.window(event.window)
                return o.Offered(window) if window else None
            case o.Remarked():
                return None if event.private else event
        open_to_all = isinstance(event, _PLAIN)
        return (
            event
            if open_to_all or (isinstance(event, _OF_CHARACTERS_ONLY) and self.is_character(who))
            else None
        )

    def hp_change(self, event: o.Damaged | o.Healed) -> o.Outcome:
        if self.tells(event):
            event = replace(event, by="", cause="", pieces=self.terms(event.pieces))
        if self.is_character(event.who):
            return event
        if isinstance(event, o.Healed):
            return o.Healed(event.who, 0, 0, by=event.by, cause=event.cause)
        return replace(event, lost=event.amount, absorbed=0, steps=self.terms(event.steps))

    def roll(self, roll: D20 | None) -> D20 | None:
        if roll is None or not self.hidden:
            return roll
        edges = (
            replace(e, label="circumstances", source="") if "enemy" in e.label else e
            for e in roll.edges
        )
        return replace(roll, modifiers=self.terms(roll.modifiers), edges=self.terms(edges))

    def terms(self, terms: Iterable[Modifier]) -> tuple[Modifier, ...]:
        return tuple(Modifier(_SOMEONE, t.value) if self.tells(t) else t for t in terms)

    def has_side(self, side: str) -> bool:
        return any(c.side == side and self.sees(c.name) for c in self.present.values())

    def dice(self, dice: Iterable[Die]) -> tuple[Die, ...]:
        """Only those whose roll is shown; their ids and owners would count the others."""
        hidden_rolls = ("hp", "healing")
        return tuple(
            replace(die, id=0, owner=0, role="", replaces=None)
            for die in dice
            if die.use == "used"
            and (die.who == REFEREE or self.sees(die.who) or self.has_side(die.who))
            and not self.tells(die.purpose)
            and (die.purpose not in hidden_rolls or self.is_character(die.who))
        )
