"""One fight in a log: everything that records in it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ..engine.live import rules_of
from ..engine.requests import Amend, Close, Declare, Redo, Ref, Request, Undo
from ..errors import MissingDie, require
from ..files.paths import AnyPath, as_path
from ..model.actions import Action, Add
from ..model.values import Event
from ..rules.ruleset import Ruleset
from ..stores.store import Row, Store
from .journal import Journal
from .receipt import Enrolment, Receipt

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
        return self._record([Declare(action, before=before, after=after)], dry_run, ask)[0]

    def apply_all(self, actions: Iterable[Action], *, ask: Ask | None = None) -> list[Receipt]:
        """Record several actions, all or none."""
        require(actions, Iterable, "The actions", "Give a list of them, or use `apply`.")
        return self._record([Declare(action) for action in actions], ask=ask)

    def add_roster(
        self, path: AnyPath, *, defaults: Add | None = None, ask: Ask | None = None
    ) -> Enrolment:
        """Add every row of a CSV, TSV, JSON or TOML file, or none. `defaults` fill in its gaps."""
        from ..files.rosters import read_roster

        require(defaults, Add | None, "The defaults", "Give them as an Add, such as Add(pc=True).")
        roster = read_roster(as_path(path), self._rules(), defaults)
        receipts = self._record([Declare(row, place=place) for place, row in roster.rows], ask=ask)
        return Enrolment(tuple(receipts), roster.ignored, roster.skipped)

    def add_from(self, earlier: "Fight", *, ask: Ask | None = None) -> Enrolment:
        """Carry the party over from another fight, with the hit points that it has there."""
        from .party import carried_over

        require_fight(earlier)
        rules = self._rules()
        with earlier._reading() as timeline:
            party = carried_over(timeline.state, rules)
        requests = [Declare(one, place=str(one.name)) for one in party]
        return Enrolment(tuple(self._record(requests, ask=ask)))

    def amend(
        self,
        ref: Ref,
        declaration: Action | None = None,
        *,
        add: bool = False,
        unset: Iterable[str] = (),
        why: str | None = None,
        before: Ref | None = None,
        after: Ref | None = None,
        dry_run: bool = False,
        ask: Ask | None = None,
        **changes: Any,
    ) -> Receipt:
        """Change an action's fields, or its whole `declaration`, and decide again from there.

        `faces` corrects dice. With `add`, faces, bonuses and damage join those that it has.
        """
        require(declaration, Action | None, "A declaration", "Give an action, such as Attack(...).")
        require(unset, Iterable, "What to unset", "Give the names of options.")
        names = [unset] if isinstance(unset, str) else list(unset)
        can_ask = ask is not None and not dry_run
        request = Amend(
            ref, declaration, changes, add, names, can_ask, why=why, before=before, after=after
        )
        return self._record([request], dry_run, ask)[0]

    def drop(self, ref: Ref, *, why: str | None = None, dry_run: bool = False) -> Receipt:
        """Strike one action out, and decide again from there."""
        return self._record([Close("drop", ref, why=why)], dry_run)[0]

    def accept(self, ref: Ref, *, why: str | None = None, dry_run: bool = False) -> Receipt:
        """Close an action's conflict and leave things as they are."""
        return self._record([Close("accept", ref, why=why)], dry_run)[0]

    def undo(
        self,
        steps: int = 1,
        *,
        to: Ref | None = None,
        why: str | None = None,
        dry_run: bool = False,
    ) -> Receipt:
        """Step back over actions and amendments; `to` leaves that action as the latest."""
        return self._record([Undo(steps, to, why=why)], dry_run)[0]

    def redo(self, steps: int = 1, *, why: str | None = None, dry_run: bool = False) -> Receipt:
        return self._record([Redo(steps, why=why)], dry_run)[0]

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
            return rules_of(timeline)

    def _record(
        self, requests: Sequence[Request], dry_run: bool = False, ask: Ask | None = None
    ) -> list[Receipt]:
        while True:
            try:
                return self._journal.record(requests, dry_run)
            except MissingDie as missing:
                if ask is None:
                    raise
                require(ask, Callable, "`ask`", "Give a function from a MissingDie to a face.")
                asked = next(request.asked for request in requests if request.lacks is missing)
                die = f"d{missing.sides}"
                asked[die] = (*asked.get(die, ()), ask(missing))


def require_fight(fight: Fight) -> None:
    require(fight, Fight, "A fight", "Get one with log.fight(NAME).")
