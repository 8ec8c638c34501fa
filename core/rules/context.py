"""What a rule works with while it decides one action."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Protocol

from msgspec import Struct
from msgspec.structs import replace

from ..dice.action_dice import ActionDice, seat
from ..dice.commit_dice import CommitDice
from ..dice.die import Die, Owner
from ..dice.evaluation import Evaluator, Roller
from ..dice.sources import AVERAGE
from ..errors import MissingDie, Refusal
from ..limits import too_many_action_dice
from ..model.actions import AbilityAction, Action
from ..model.conditions import Condition
from ..model.fold import STEPS
from ..model.outcomes import Noted, Outcome, Overridden, Remarked, Spent
from ..model.state import State
from ..model.values import Detail
from .ruleset import Ruleset


class Past(Protocol):
    """The actions in force before this one."""

    def __contains__(self, number: int) -> bool: ...
    def action(self, number: int) -> Action: ...
    def dice(self, number: int) -> tuple[Die, ...]: ...
    def outcomes(self, number: int) -> list[Outcome]: ...


class Idle(Exception):
    """The action has nothing to do, and that is no conflict."""


class NothingToDo(Refusal):
    """What the action would end or build on is not there. One with an `--if` is idle instead."""


class NeedsTrigger(Refusal):
    """The action is a response, so it takes effect within the action that it answers."""


class Response(Struct, eq=False):
    """A declared response to the action numbered `on`, and what has become of it."""

    number: int
    on: int
    action: AbilityAction
    dice: ActionDice
    # Once its moment has come: the ability, and that moment.
    answered: tuple[str, object] | None = None
    refusal: Refusal | None = None


class RuleContext(Struct, eq=False):
    """Rules read `state` and `emit` outcomes, which take effect on it at once.

    The state is a fork: if a rule raises a `Refusal`, all that was emitted is forgotten.
    """

    rules: Ruleset
    state: State
    action: Action
    number: int
    dice: ActionDice
    past: Past
    outcomes: list[Outcome] = []
    replaying: bool = False
    missing: list[MissingDie] = []
    replay_guards: dict[str, int | str] = {}
    used: list[tuple[str, Condition]] = []
    # In a replay, whether this is the action that is being amended.
    amended: bool = False
    deferred: list[Callable[[], None]] | None = None
    responses: Sequence[Response] = ()
    # How many triggers are under way, one within another.
    depth: int = 0
    steps_run: int = 0

    def emit(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        if step := STEPS.get(type(outcome)):
            step(self.state, outcome)

    def refuse(self, reason: str, hint: str) -> None:
        """An objection that `--force` overrides. Raise `Refusal` for one that it cannot."""
        if not self.action.force:
            raise Refusal(reason, hint)
        self.outcomes.append(Overridden(reason))

    def detail(self, name: str, default: Any = None) -> Any:
        """One of the system's own options on this action."""
        return self.action.details.get(name, default)

    def guarded(self, name: str, value: int | str) -> int | str:
        """What this was when the action was recorded, so a replay can tell that it has changed."""
        return self.replay_guards.setdefault(name, value)

    def spend(self, who: str, resource: str, amount: int = 1) -> None:
        self.emit(Spent(who, resource, amount))

    def note(self, who: str, key: str, value: Detail | None) -> None:
        if self.state[who].notes.get(key) != value:
            self.emit(Noted(who, key, value))

    def remark(self, who: str, text: str, private: bool = False) -> None:
        self.outcomes.append(Remarked(who, text, private))

    def use(self, who: str, effect: Condition) -> None:
        """The effect applied. That costs one of its uses once the action is over."""
        if effect.uses and (who, effect) not in self.used:
            self.used.append((who, effect))

    def roller(self, who: str, purpose: str, role: str = "") -> Roller:
        dice, most = self.dice, self.rules.basics.most_dice

        def roll(sides: int) -> int:
            if len(dice.used) < most:
                return dice.roll(sides, who, purpose, role)
            instead = f"Past {most:,} dice in one action, each counts as its average."
            self.overrun(too_many_action_dice(), instead)
            return (sides + 1) // 2

        return roll

    def evaluator(self, who: str, purpose: str, role: str = "") -> Evaluator:
        return Evaluator(self.roller(who, purpose, role), self.overrun)

    def overrun(self, objection: Refusal, instead: str) -> None:
        self.rules.basics.overrun(self, objection, instead)

    def total(self, dice: str, who: str, purpose: str, role: str = "") -> tuple[int, str]:
        """Roll an expression, whatever its damage types: the total and its working."""
        evaluator = self.evaluator(who, purpose, role)
        worked = [evaluator.work(part.node) for part in self.rules.basics.parse(dice)]
        return sum(total for total, _ in worked), " + ".join(text for _, text in worked)

    def rehearsal(self) -> "RuleContext":
        """A copy in which to learn what would be refused. Nothing done in it counts or rolls."""
        commit_dice = CommitDice(self.dice.commit_dice.ledger, AVERAGE, AVERAGE)
        dice = ActionDice(commit_dice, self.number, self.number)
        return RuleContext(self.rules, self.state.fork(), self.action, self.number, dice, self.past)

    @contextmanager
    def all_at_once(self) -> Iterator[None]:
        """Hold back what is left for `afterwards`, so that no target's fate sways another's."""
        outer, deferred = self.deferred, list[Callable[[], None]]()
        self.deferred = deferred
        try:
            yield
        finally:
            self.deferred = outer
        for step in deferred:
            self.afterwards(step)

    def afterwards(self, step: Callable[[], None]) -> None:
        if self.deferred is None:
            step()
        else:
            self.deferred.append(step)

    def run_automatic(
        self, owner: Owner, steps: Iterable[Callable[..., None]], *arguments: Any
    ) -> None:
        """Run steps that nobody declared, with dice that belong to `owner`.

        In a replay a missing face must not hold up the fight, so its step is left out instead.
        """
        action_dice = self.dice
        before = action_dice.owner, action_dice.roles
        if owner != action_dice.owner:
            action_dice.owner, action_dice.roles = owner, {}
        for step in steps:
            if self.replaying and action_dice.commit_dice.roller is None:
                missing = self.attempt(partial(step, self, *arguments), MissingDie)
                self.missing += [missing] if isinstance(missing, MissingDie) else []
            else:
                step(self, *arguments)
        action_dice.owner, action_dice.roles = before

    def attempt(self, step: Callable[[], None], kind: type[Refusal] = Refusal) -> Refusal | None:
        """If the step is refused, all that it did is taken back but its dice."""
        state, used = self.state.fork(), self.used[:]
        outcomes, dice = len(self.outcomes), len(self.dice.used)
        try:
            step()
        except kind as refusal:
            # In place, since the callers hold this state too.
            for field in state.__struct_fields__:
                setattr(self.state, field, getattr(state, field))
            del self.outcomes[outcomes:]
            self.used = used
            self.dice.used[dice:] = [replace(die, use="dormant") for die in self.dice.used[dice:]]
            return refusal
        return None

    @contextmanager
    def acting_as(self, action: Action, number: int, dice: ActionDice) -> Iterator[None]:
        mine = self.action, self.number, self.dice
        self.action, self.number, self.dice = action, number, dice
        try:
            yield
        finally:
            self.action, self.number, self.dice = mine

    def resume(self, number: int, step: Callable[..., None], *arguments: Any) -> None:
        """Go on with the action that reactions interrupted, with its own options and dice."""
        if number not in self.past:
            step(self, *arguments)
            return

        def as_that_action(_: RuleContext) -> None:
            action_dice, mine = self.dice, (self.action, self.number)
            self.action, self.number = self.past.action(number), number
            actor, target = (getattr(self.action, field, None) for field in ("actor", "target"))
            action_dice.roles = seat(
                actor, (target,) if target else (), action_dice.commit_dice.owned(number)
            )
            theirs = action_dice.commit_dice.free_spares(self.past.dice(number))
            theirs = [die for die in theirs if die not in action_dice.spares]
            action_dice.spares[:0] = theirs
            try:
                step(self, *arguments)
            finally:
                action_dice.spares = [die for die in action_dice.spares if die not in theirs]
                self.action, self.number = mine

        self.run_automatic(number, [as_that_action])
