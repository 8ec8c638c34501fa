"""One fight in a log: everything that records in it."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import RLock
from typing import Any

from msgspec.structs import replace

from .actions import Action, Add
from .dice.cup import Cup
from .errors import MissingDie, Misuse, Refusal, StoreError
from .history import commits as c
from .history.sitting import next_number, play_live
from .history.timeline import Timeline
from .receipt import Enrolment, Receipt, receipt_for
from .rules import ruleset
from .rules.ruleset import Ruleset
from .state import State
from .stores.store import Clash, Row, Store
from .syntax import kinds
from .values import Event

Ref = int | str
Ask = Callable[[MissingDie], int]
# Decides a commit against the timeline; it may hand back the state that results.
_Decision = Callable[[Timeline, Cup], tuple[c.Commit, State | None]]
_TRIES = 1_000


class Fight:
    """Get one from a `Log`. It follows what other processes record, and threads may share it.

    A REF is an action's number, its label or `"last"`. Whatever is refused raises `Refusal` and
    records nothing. With `dry_run` nothing is recorded either, and no die is rolled.
    """

    def __init__(self, store: Store, stream: str, name: str) -> None:
        self.name = name
        self._store = store
        self._stream = stream
        self._lock = RLock()
        self._forget()

    def __repr__(self) -> str:
        return f"<Fight {self.name!r}>"

    @property
    def seal(self) -> str:
        """The hash of the last commit, which vouches for all before it."""
        with self._reading() as timeline:
            return timeline.seal

    def apply(
        self,
        action: Action,
        *,
        before: Ref | None = None,
        after: Ref | None = None,
        dry_run: bool = False,
        ask: Ask | None = None,
    ) -> Receipt:
        """Record an action, now or in the past. Under `table-dice`, `ask` gives missing faces."""
        asked: c.Faces = {}

        def decide(timeline: Timeline, cup: Cup) -> tuple[c.Commit, State | None]:
            if before is None and after is None:
                return play_live(timeline, action, asked, cup)
            faces = getattr(action, "faces", {})
            request = c.Amendment("insert", next_number(timeline), action, faces, asked)  # type: ignore[arg-type]
            return _amended(timeline, cup, request, getattr(action, "why", None), before, after)

        while True:
            try:
                return self._record([decide], dry_run)[0]
            except MissingDie as missing:
                if ask is None:
                    raise
                die = f"d{missing.sides}"
                asked[die] = (*asked.get(die, ()), ask(missing))

    def apply_all(self, actions: Iterable[Action]) -> list[Receipt]:
        """Record several actions, all or none."""
        return self._record([_live(action) for action in actions])

    def add_roster(self, path: str | os.PathLike[str], defaults: Add | None = None) -> Enrolment:
        """Add every row of a CSV, TSV, JSON or TOML file, or none. `defaults` fill in its gaps."""
        from .rosters import read_roster

        roster = read_roster(path, self._rules(), defaults)
        receipts = self._record([_live(action, place) for place, action in roster.rows])
        return Enrolment(tuple(receipts), roster.ignored, roster.skipped)

    def add_from(self, earlier: "Fight") -> Enrolment:
        """Carry the party over from another fight, with the hit points that it has there."""
        from .carrying import carried_over

        rules = self._rules()
        with earlier._reading() as timeline:
            party = carried_over(timeline.state, rules)
        return Enrolment(tuple(self._record([_live(one, str(one.name)) for one in party])))

    def amend(
        self,
        ref: Ref,
        declaration: Action | None = None,
        /,
        *,
        add: bool = False,
        unset: Iterable[str] = (),
        why: str | None = None,
        before: Ref | None = None,
        after: Ref | None = None,
        dry_run: bool = False,
        **changes: Any,
    ) -> Receipt:
        """Change an action's fields, or its whole `declaration`, and decide again from there.

        `faces` corrects dice. With `add`, faces, bonuses and damage join those that it has.
        """
        from .history.revising import redeclared, revised

        faces = changes.pop("faces", None) or getattr(declaration, "faces", {})
        unset = [unset] if isinstance(unset, str) else list(unset)

        def decide(timeline: Timeline, cup: Cup) -> tuple[c.Commit, None]:
            number = timeline.number_of(ref)
            old = timeline.track.action(number)
            action = revised(
                redeclared(old, declaration) if declaration else old, changes, add, unset
            )
            request = c.Amendment(
                "add" if add else "amend", number, action,  # type: ignore[arg-type]
                {} if add else faces, faces if add else {},
            )  # fmt: skip
            return _amended(timeline, cup, request, why, before, after)

        return self._record([decide], dry_run)[0]

    def drop(self, ref: Ref, *, why: str | None = None, dry_run: bool = False) -> Receipt:
        """Strike one action out, and decide again from there."""
        return self._record(
            [lambda t, cup: _amended(t, cup, c.Amendment("drop", t.number_of(ref)), why)], dry_run
        )[0]

    def accept(self, ref: Ref, *, why: str | None = None, dry_run: bool = False) -> Receipt:
        """Close an action's conflict and leave things as they are."""
        return self._record(
            [lambda t, cup: _amended(t, cup, c.Amendment("accept", t.number_of(ref)), why)], dry_run
        )[0]

    def undo(
        self,
        steps: int = 1,
        *,
        to: Ref | None = None,
        why: str | None = None,
        dry_run: bool = False,
    ) -> Receipt:
        """Step back over actions and amendments; `to` leaves that action as the latest."""

        def decide(timeline: Timeline, cup: Cup) -> tuple[c.Commit, None]:
            count = kinds.whole(steps) if to is None else _steps_back_to(timeline, to)
            return c.Undone(count, _reason(why)), None

        return self._record([decide], dry_run)[0]

    def redo(self, steps: int = 1, *, why: str | None = None, dry_run: bool = False) -> Receipt:
        commit = c.Redone(kinds.whole(steps), _reason(why))
        return self._record([lambda timeline, cup: (commit, None)], dry_run)[0]

    def events(self) -> Iterator[Event]:
        """The events now in force, in order: each action, then its dice, then its outcomes."""
        with self._reading() as timeline:
            entries = list(timeline.entries)
        return (event for entry in entries for event in entry.events)

    # For the projections

    @contextmanager
    def _reading(self) -> Iterator[Timeline]:
        """Holds the fight still, and up to date, while its timeline is read."""
        with self._lock:
            self._catch_up()
            yield self._timeline

    def _rules(self) -> Ruleset:
        with self._reading() as timeline:
            return ruleset(timeline.state.opened.rules, timeline.state.opened.options)

    def _rows(self) -> Sequence[Row]:
        return self._store.read(self._stream)

    # The store

    def _forget(self) -> None:
        self._timeline = Timeline()
        self._loaded = False

    def _catch_up(self) -> bool:
        """Apply what others have recorded. Says whether there was any."""
        timeline = self._timeline
        rows = self._store.read(self._stream, len(timeline.commits))
        try:
            for row in rows:
                check_row(row, len(timeline.commits) + 1)
                seal, commit = c.open_line(timeline.seal, row.line)
                timeline.apply(commit, seal)
        except BaseException as error:
            self._forget()
            if isinstance(error, c.BrokenChain):
                error.at(f"The fight {self.name} is damaged at commit {len(timeline.commits) + 1}")
                error.reason += "."
            raise
        self._loaded = True
        return bool(rows)

    def _record(self, decisions: list[_Decision], dry_run: bool = False) -> list[Receipt]:
        """Decide and store. If another writer gets in first, catch up and decide again."""
        with self._lock:
            if dry_run or not self._loaded:
                self._catch_up()
            for attempt in range(_TRIES):
                try:
                    return self._attempt(decisions, dry_run)
                except Clash:
                    self._store.back_off(attempt)
                    self._catch_up()
                except StoreError:
                    raise
                except Refusal:
                    if not self._catch_up():
                        raise
        raise StoreError("Others keep writing to this fight.", "Try again in a moment.")

    def _attempt(self, decisions: list[_Decision], dry_run: bool) -> list[Receipt]:
        timeline = self._timeline
        stored = len(timeline.commits)
        receipts, lines, last = [], [], len(decisions) - 1
        applying = False
        try:
            for place, decide in enumerate(decisions):
                commit, state = decide(timeline, Cup(timeline.ledger, dry_run))
                seal, line = (
                    (timeline.seal, b"") if dry_run else c.seal_commit(timeline.seal, commit)
                )
                receipts.append(receipt_for(timeline, commit, seal, dry_run))
                if dry_run:
                    break
                lines.append(line)
                if place == last:
                    self._store.append(self._stream, stored, lines)
                applying = True
                timeline.apply(commit, seal, state)
        except BaseException:
            if applying:
                self._forget()
                for commit, seal in zip(timeline.commits[:stored], timeline.seals, strict=False):
                    self._timeline.apply(commit, seal)
            raise
        return receipts


def check_row(row: Row, expected: int) -> None:
    """A store accepts gaps and any topic, so both are checked here."""
    if row.version != expected:
        raise c.BrokenChain(f"commit {expected} is missing, and {row.version} stands there")
    if not row.is_commit:
        raise c.BrokenChain("its topic is not that of a commit")


def _live(action: Action, place: str = "") -> _Decision:
    def decide(timeline: Timeline, cup: Cup) -> tuple[c.Commit, State]:
        try:
            return play_live(timeline, action, {}, cup)
        except Refusal as refusal:
            raise (refusal.at(place) if place else refusal) from None

    return decide


def _reason(why: str | None) -> str | None:
    return None if why is None else str(kinds.TEXT.clean(why))


def _amended(
    timeline: Timeline,
    cup: Cup,
    request: c.Amendment,
    why: str | None,
    before: Ref | None = None,
    after: Ref | None = None,
) -> tuple[c.Commit, None]:
    from .history.amending import amend

    if before is not None and after is not None:
        raise Misuse("An action has one place.", "Give --before or --after, not both.")
    place = {"before": before, "after": after}
    numbers = {side: timeline.number_of(ref) for side, ref in place.items() if ref is not None}
    return amend(timeline, replace(request, why=_reason(why), **numbers), cup), None


def _steps_back_to(timeline: Timeline, ref: Ref) -> int:
    number = timeline.number_of(ref)
    steps = next(
        count
        for count, step in enumerate(reversed(timeline.done))
        if step.number == number and step.recorded
    )
    if not steps:
        raise Refusal(f"Action {number} is the latest already.", "Plain `undo` takes it back.")
    return steps
