"""Playing recorded actions again, driven by the schedule.

As each turn comes, the actions declared in it are decided afresh. Those of a turn that no longer
comes are dealt with as soon as it has gone by. A turn or a reaction that nobody answers is passed.
"""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from ..dice.action_dice import ActionDice
from ..dice.commit_dice import CommitDice
from ..errors import MissingDie, Refusal, die_for
from ..history.entry import AutoPass, Entry, StoredConflict, Track
from ..model import actions as a
from ..model.outcomes import Responded
from ..model.state import State
from ..model.values import Slot
from ..rules.common.turns import anyone_plays
from ..rules.context import Idle, Response, RuleContext
from ..rules.decide import decide
from ..rules.ruleset import Ruleset
from .live import rules_for
from .responses import NoTrigger, as_response, set_apart, trigger_of

# Readies the amended action once the replay reaches it: gives it resolved, with its rules and dice.
Prepare = Callable[[Entry, State], tuple[Entry, Ruleset, ActionDice]]


class Replay:
    """`subject` is the action being amended. If the rules refuse it, so is the amendment."""

    def __init__(self, past: Track, state: State, commit_dice: CommitDice, version: int) -> None:
        self.past = past
        self.state = state
        self.commit_dice = commit_dice
        self.version = version
        self.subject = 0
        self.subject_is_new = False
        self.prepare: Prepare | None = None
        self._first = len(past.entries)
        self._accepted: dict[int, set[StoredConflict]] = {}
        # For each action, the responses that are decided within it.
        self._answers: dict[int, list[Entry]] = {}
        # The action that last opened a turn, and whether the current turn holds any action.
        self._opener = 0
        self._played = True

    def run(self, entries: Iterable[Entry]) -> list[Entry]:
        queue = deque(entries)
        self._accepted = {
            entry.number: {
                replace(conflict, accepted=False)
                for conflict in entry.conflicts
                if conflict.accepted
            }
            for entry in queue
            if entry.conflicts
        }
        queue, self._answers = set_apart(queue)
        while queue:
            place = 0 if queue[0].turn == self.state.turn else self._next_due(queue)
            if place is None:
                self._pass_unplayed_turn()
                continue
            entry = queue[place]
            if self.state.windows and not trigger_of(entry.action):
                self._pass_unanswered_reactions(entry)
            del queue[place]
            self._decide(entry)
        return self.past.entries[self._first :]

    def _next_due(self, queue: deque[Entry]) -> int | None:
        """The place of the first action whose turn has come or gone by."""
        state, now = self.state, self.state.turn
        if not state.round or state.ended or not anyone_plays(self._context(a.Next(), state)):
            return 0
        slots = {slot: place for place, slot in enumerate(state.slots)}
        for place, entry in enumerate(queue):
            home = entry.turn
            if home.round > now.round + 1:
                break
            if home.round > now.round or (place and isinstance(entry.action, a.End)):
                continue
            # A slot that is not there may yet come, with a newcomer that an earlier action adds.
            slot = slots.get(Slot(home.who, home.nth), len(slots) if place else -1)
            if home.round < now.round or slot <= state.current:
                return place
        return None

    def _ready(self, old: Entry) -> tuple[Entry, Ruleset, ActionDice]:
        if old.number == self.subject and self.prepare:
            return self.prepare(old, self.state)
        rules = rules_for(self.state, old.action, self.commit_dice, self.version)
        return old, rules, ActionDice.holding(self.commit_dice, old.number, old.dice)

    def _decide(self, old: Entry) -> None:
        (entry, rules, action_dice), is_subject = self._ready(old), old.number == self.subject
        answers = [self._ready(answer) for answer in self._answers.get(old.number, ())]
        responses = [as_response(answer, dice) for answer, _, dice in answers]
        ctx = RuleContext(
            answers[0][1] if answers else rules, self.state.fork(), entry.action, old.number,
            action_dice, self.past, responses=responses,
        )  # fmt: skip
        ctx.replaying = not (is_subject and self.subject_is_new)
        ctx.amended = is_subject
        ctx.replay_guards = dict(entry.replay_guards)
        in_its_turn = entry.turn == self.state.turn
        is_answered = any(response.number == self.subject for response in responses)
        idle, conflicts = "", []
        try:
            if trigger_of(entry.action):
                raise Idle("the action that it answers is gone")
            if not in_its_turn:
                _check_skipped(entry, self.state)
            if not is_subject:
                _check_names(entry.action, self.state)
            decide(ctx)
            if is_answered and self.subject_is_new and ctx.missing:
                raise ctx.missing[0]
        except Idle as reason:
            idle = str(reason)
        except Refusal as refusal:
            if self._stops_the_amendment(refusal, is_subject, is_answered):
                raise
            conflicts = [_conflict_from(refusal)]
        stands = not (idle or conflicts)
        if stands:
            self.state = ctx.state
            conflicts = [_conflict_from(missing) for missing in ctx.missing]
        entry = replace(entry, replay_guards=ctx.replay_guards)
        self._record(old, entry, action_dice, ctx.outcomes if stands else None, idle, conflicts)
        if self.past.entries[-1].opens_a_turn:
            self._opener, self._played = entry.number, False
        elif in_its_turn:
            self._played = True
        for (answer, _, _), response in zip(answers, responses, strict=True):
            self._record_response(answer, response, stands)

    def _stops_the_amendment(
        self, refusal: Refusal, is_subject: bool, is_answered: bool = False
    ) -> bool:
        """A die that is missing is asked for only by an action that is new."""
        if isinstance(refusal, MissingDie):
            return self.subject_is_new and (is_subject or is_answered)
        return is_subject

    def _record_response(self, old: Entry, response: Response, stands: bool) -> None:
        refusal, is_subject = response.refusal if stands else None, old.number == self.subject
        if refusal and self._stops_the_amendment(refusal, is_subject):
            raise refusal
        outcomes, idle, action, on = None, "", response.action, response.on
        if stands and response.answered and not refusal:
            outcomes = [Responded(action.actor, response.answered[0], on, type(action) is a.Cast)]
        elif not refusal:
            if is_subject and self.subject_is_new:
                raise NoTrigger(
                    f"Nothing in action {on} sets that off.", f"`explain {on}` shows what happened."
                )
            idle = f"nothing in action {on} sets it off"
        entry = replace(old, turn=self.state.turn, paused=bool(self.state.windows))
        self._record(
            old, entry, response.dice, outcomes, idle, [_conflict_from(refusal)] if refusal else []
        )

    def _record(
        self, old: Entry, entry: Entry, dice: ActionDice, outcomes: list[Any] | None, idle: str,
        conflicts: list[StoredConflict],
    ) -> None:  # fmt: skip
        """With no `outcomes` it has no effect, and its dice lie dormant."""
        if outcomes is None:
            dice.used = [replace(die, use="dormant") for die in dice.used]
        entry = replace(
            entry,
            dice=dice.close(),
            outcomes=tuple(outcomes or ()),
            auto_passes=(),
            idle=idle,
            conflicts=(),
        )
        self.past.append(old if entry == old else entry)
        for conflict in conflicts:
            self._attach(entry.number, conflict)

    def _attach(self, number: int, conflict: StoredConflict) -> None:
        if number not in self.past or self.past.places[number] < self._first:
            number = self.past.entries[-1].number
        if conflict in self._accepted.get(number, ()):
            conflict = replace(conflict, accepted=True)
        entry = self.past[number]
        self.past.entries[self.past.places[number]] = replace(
            entry, conflicts=(*entry.conflicts, conflict)
        )

    def _pass_unplayed_turn(self) -> None:
        while self.state.windows:
            self._decline_waiting()
        if not self._played and (who := self.state.acting):
            reason = f"{who}'s turn in round {self.state.round} was not played"
            self._attach(self._opener, StoredConflict("turn", reason, who))
        if anyone_plays(self._context(a.Next(), self.state)):
            self._auto_pass(a.Next())
        self._played = False

    def _pass_unanswered_reactions(self, entry: Entry) -> None:
        """Decline what is waiting, unless this action answers it or was declared meanwhile."""
        action = entry.action
        if isinstance(action, a.React | a.Pass):
            for _ in range(self._windows_before(a.author(action))):
                self._decline_waiting()
        elif not entry.paused or (isinstance(action, a.Next) and not action.force):
            while self.state.windows:
                self._decline_waiting()

    def _windows_before(self, reactor: str | None) -> int:
        """How many pauses a move makes before this creature gets its chance; 0 if it gets none."""
        state, count = self.state, 0
        while reactor and reactor not in state.waiting:
            if len(state.windows) != 1 or state.windows[0].kind != "move":
                return 0
            trial = self._context(a.Pass(), state.fork())
            decide(trial)
            state, count = trial.state, count + 1
        return count

    def _decline_waiting(self) -> None:
        source = self.state.windows[-1].source
        for who in self.state.waiting:
            self._attach(
                source, StoredConflict("reaction", f"{who}'s reaction was not answered", who)
            )
        self._auto_pass(a.Pass())

    def _context(self, action: a.Action, state: State) -> RuleContext:
        """For a step that nobody declared. It may use the spare faces of the action before it."""
        last = self.past.entries[-1]
        action_dice = ActionDice.holding(self.commit_dice, last.number, last.dice)
        ctx = RuleContext(
            rules_for(state, action, self.commit_dice, self.version),
            state,
            action,
            last.number,
            action_dice,
            self.past,
        )
        ctx.replaying = True
        return ctx

    def _auto_pass(self, action: a.Next | a.Pass) -> None:
        ctx = self._context(action, self.state.fork())
        decide(ctx)
        self.state = ctx.state
        auto_pass = AutoPass(
            "turn" if isinstance(action, a.Next) else "reaction",
            tuple(ctx.outcomes),  # type: ignore[arg-type]
            tuple(ctx.dice.used),
        )
        last = self.past.entries[-1]
        self.past.entries[-1] = replace(last, auto_passes=(*last.auto_passes, auto_pass))
        for missing in ctx.missing:
            self._attach(last.number, _conflict_from(missing))


def _conflict_from(refusal: Refusal) -> StoredConflict:
    if isinstance(refusal, MissingDie):
        reason = f"needs a {die_for(refusal.sides, refusal.who, refusal.purpose)}"
        return StoredConflict("die", reason, refusal.who, refusal.sides, refusal.purpose)
    return StoredConflict("impossible", refusal.reason.removesuffix("."))


def _check_skipped(entry: Entry, state: State) -> None:
    """In a turn that does not come, its holder can do nothing, even by force."""
    action, who = entry.action, entry.turn.who
    if isinstance(action, a.Next):
        raise Idle(f"{who or 'nobody'} has no turn there")
    free = isinstance(action, a.React | a.Release) or (
        isinstance(action, a.Move) and (action.forced or action.teleport)
    )
    needs_turn = (
        action.cost != "reaction" if action.cost else isinstance(action, a.Deed) and not free
    )
    if needs_turn and a.author(action) == who and state.round and not state.ended:
        creature = state[who]
        reason = "has no such turn" if creature.state == "up" else f"is {creature.state}"
        raise Refusal(f"{who} {reason}.", "Move the action with --before or --after, or drop it.")


def _check_names(action: a.Action, state: State) -> None:
    """Everyone whom it depends on must still be there. An order or an edge can do without one."""
    named = [a.author(action), *getattr(action, "leaving", ())]
    if not isinstance(action, a.Add):
        named += a.targets(action)
    if isinstance(action, a.Effect) and action.until:
        named.append(action.until.partition(":")[2])
    for name in named:
        if name and not isinstance(action, a.Pass):
            state[name]
