"""One fight in a log: everything that records in it."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from .actions import Action, Add
from .dice.cup import Cup
from .errors import MissingDie, Misuse, Refusal
from .history import commits as c
from .history.sitting import next_number, play_live
from .history.timeline import Timeline
from .journal import Journal
from .receipt import Enrolment, Receipt
from .rules import ruleset
from .rules.ruleset import Ruleset
from .state import State
from .stores.store import Row, Store
from .syntax import kinds
from .values import Event

Ref = int | str
Ask = Callable[[MissingDie], int]


class Fight:
    """Get one from a `Log`. It follows what other processes record, and threads may share it.

    A REF is an action's number, its label or `"last"`. Whatever is refused raises `Refusal` and
    records nothing. With `dry_run` nothing is recorded either, and no die is rolled.
    """

    def __init__(self, store: Store, stream: str, name: str) -> None:
        self.name = name
        self._journal = Journal(store, stream, name)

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
        return self._play([_Play(action, "", before, after)], ask, dry_run)[0]

    def apply_all(self, actions: Iterable[Action], *, ask: Ask | None = None) -> list[Receipt]:
        """Record several actions, all or none."""
        return self._play([_Play(action) for action in actions], ask)

    def add_roster(
        self, path: str | os.PathLike[str], *, defaults: Add | None = None, ask: Ask | None = None
    ) -> Enrolment:
        """Add every row of a CSV, TSV, JSON or TOML file, or none. `defaults` fill in its gaps."""
        from .rosters import read_roster

        roster = read_roster(path, self._rules(), defaults)
        receipts = self._play([_Play(action, place) for place, action in roster.rows], ask)
        return Enrolment(tuple(receipts), roster.ignored, roster.skipped)

    def add_from(self, earlier: "Fight", *, ask: Ask | None = None) -> Enrolment:
        """Carry the party over from another fight, with the hit points that it has there."""
        from .carrying import carried_over

        rules = self._rules()
        with earlier._reading() as timeline:
            party = carried_over(timeline.state, rules)
        return Enrolment(tuple(self._play([_Play(one, str(one.name)) for one in party], ask)))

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

        return self._journal.record([decide], dry_run)[0]

    def drop(self, ref: Ref, *, why: str | None = None, dry_run: bool = False) -> Receipt:
        """Strike one action out, and decide again from there."""
        return self._journal.record(
            [lambda t, cup: _amended(t, cup, c.Amendment("drop", t.number_of(ref)), why)], dry_run
        )[0]

    def accept(self, ref: Ref, *, why: str | None = None, dry_run: bool = False) -> Receipt:
        """Close an action's conflict and leave things as they are."""
        return self._journal.record(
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

        return self._journal.record([decide], dry_run)[0]

    def redo(self, steps: int = 1, *, why: str | None = None, dry_run: bool = False) -> Receipt:
        commit = c.Redone(kinds.whole(steps), _reason(why))
        return self._journal.record([lambda timeline, cup: (commit, None)], dry_run)[0]

    def events(self) -> Iterator[Event]:
        """The events now in force, in order: each action, then its dice, then its outcomes."""
        with self._reading() as timeline:
            entries = list(timeline.entries)
        return (event for entry in entries for event in entry.events)

    # For the projections

    def _reading(self) -> Journal:
        """A context that gives the timeline, up to date and held still."""
        return self._journal

    def _rows(self) -> Sequence[Row]:
        return self._journal.rows()

    def _rules(self) -> Ruleset:
        with self._journal as timeline:
            return ruleset(timeline.state.opened.rules, timeline.state.opened.options)

    def _play(self, plays: list["_Play"], ask: Ask | None, dry_run: bool = False) -> list[Receipt]:
        while True:
            try:
                return self._journal.record(plays, dry_run)
            except MissingDie as missing:
                if ask is None:
                    raise
                asked, die = next(p.asked for p in plays if p.lacks is missing), f"d{missing.sides}"
                asked[die] = (*asked.get(die, ()), ask(missing))


class _Play(Struct):
    """The decision on one declared action. `place` says where it was written, for a refusal."""

    action: Action
    place: str = ""
    before: Ref | None = None
    after: Ref | None = None
    asked: c.Faces = {}
    lacks: MissingDie | None = None

    def __call__(self, timeline: Timeline, cup: Cup) -> tuple[c.Commit, State | None]:
        action = self.action
        try:
            if self.before is None and self.after is None:
                return play_live(timeline, action, self.asked, cup)
            faces, why = getattr(action, "faces", {}), getattr(action, "why", None)
            request = c.Amendment("insert", next_number(timeline), action, faces, self.asked)  # type: ignore[arg-type]
            return _amended(timeline, cup, request, why, self.before, self.after)
        except Refusal as refusal:
            self.lacks = refusal if isinstance(refusal, MissingDie) else None
            raise (refusal.at(self.place) if self.place else refusal) from None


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
