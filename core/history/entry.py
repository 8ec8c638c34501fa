"""One version of an action, with all that came of it."""

from collections.abc import Iterator
from typing import Literal

from msgspec import field

from ..dice.die import Die
from ..model.actions import Action, AnyAction
from ..model.outcomes import AnyOutcome, Offered, Outcome, TurnSkipped, TurnStarted, WindowClosed
from ..model.values import Event, Turn, Value


class StoredConflict(Value, frozen=True):
    """A conflict as it is stored.

    The action is `impossible`, or lacks a `die` of so many `sides` for `who`; or it gave `who` a
    `turn` or a `reaction` that nobody played.
    """

    kind: Literal["impossible", "die", "turn", "reaction"]
    reason: str
    who: str = ""
    sides: int = 0
    purpose: str = ""
    accepted: bool = False


class AutoPass(Value, frozen=True):
    """A turn that ended, or reactions that were declined, with no action to say so."""

    kind: Literal["turn", "reaction"]
    outcomes: tuple[AnyOutcome, ...]
    dice: tuple[Die, ...] = ()


class Entry(Value, frozen=True):
    number: int
    action: AnyAction
    # The turn that it was declared in, and whether reactions were waiting then.
    turn: Turn = Turn()
    paused: bool = False
    revision: int = 1
    dice: tuple[Die, ...] = ()
    outcomes: tuple[AnyOutcome, ...] = ()
    # What followed by itself before the next action.
    auto_passes: tuple[AutoPass, ...] = field(default=(), name="lapses")
    # Why it did nothing, where that is no conflict.
    idle: str = ""
    conflicts: tuple[StoredConflict, ...] = field(default=(), name="snags")
    replay_guards: dict[str, int | str] = field(default={}, name="pins")
    # The undone action whose dice it inherits or abandons.
    follows: int | None = None

    @property
    def all_dice(self) -> tuple[Die, ...]:
        if not self.auto_passes:
            return self.dice
        return (*self.dice, *(die for auto_pass in self.auto_passes for die in auto_pass.dice))

    @property
    def all_outcomes(self) -> tuple[Outcome, ...]:
        if not self.auto_passes:
            return self.outcomes
        return (*self.outcomes, *(o for auto_pass in self.auto_passes for o in auto_pass.outcomes))

    @property
    def events(self) -> tuple[Event, ...]:
        if not self.auto_passes:
            return (self.action, *self.dice, *self.outcomes)
        return (self.action, *self.all_dice, *self.all_outcomes)

    @property
    def opens_a_turn(self) -> bool:
        return any(isinstance(outcome, TurnStarted | TurnSkipped) for outcome in self.outcomes)

    @property
    def was_held_up(self) -> bool:
        return any(isinstance(outcome, Offered) for outcome in self.outcomes)

    def once_resumed(self, number: int) -> tuple[Outcome, ...]:
        """Its outcomes from where it let that action go on; none if it did not."""
        outcomes, closed = self.all_outcomes, WindowClosed(number)
        return outcomes[outcomes.index(closed) :] if closed in outcomes else ()

    @property
    def void(self) -> StoredConflict | None:
        """The conflict that leaves the action itself without effect."""
        for conflict in self.conflicts:
            if conflict.kind == "impossible" or (conflict.kind == "die" and not self.outcomes):
                return conflict
        return None


class Track:
    """Entries in the order that they take effect, with look-up by number."""

    def __init__(self, entries: list[Entry], places: dict[int, int]) -> None:
        self.entries = entries
        # May hold stale places, so that cutting the list short costs nothing.
        self.places = places

    def __contains__(self, number: int) -> bool:
        place = self.places.get(number, len(self.entries))
        return place < len(self.entries) and self.entries[place].number == number

    def __getitem__(self, number: int) -> Entry:
        return self.entries[self.places[number]]

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def get(self, number: int) -> Entry | None:
        return self.entries[self.places[number]] if number in self else None

    def append(self, entry: Entry) -> None:
        self.places[entry.number] = len(self.entries)
        self.entries.append(entry)

    def action(self, number: int) -> Action:
        return self[number].action

    def dice(self, number: int) -> tuple[Die, ...]:
        return self[number].dice

    def outcomes(self, number: int) -> list[Outcome]:
        """Its own, and for one that reactions held up, those that came once it went on."""
        if number not in self:
            return []
        found: list[Outcome] = list(self[number].outcomes)
        if not self[number].was_held_up:
            return found
        for place in range(self.places[number], len(self.entries)):
            if later := self.entries[place].once_resumed(number):
                return [*found, *later]
        return found
