"""One fight in a log: everything that records in it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from ..engine.live import rules_of
from ..engine.requests import Amend, Close, Contest, Declare, Redo, Ref, Request, Undo
from ..errors import Misuse, require
from ..files.paths import AnyPath, as_path
from ..model.actions import Action, Add
from ..model.values import Event
from ..rules.ruleset import Ruleset
from ..schema.kinds import word
from ..stores.store import Row, Store
from .journal import Ask, Journal
from .receipt import Enrolment, Receipt
from .sending import PLAINLY, Terms, sending

if TYPE_CHECKING:
    from ..files.definitions import Definitions


class Fight:
    """Get one from a `Log`. It follows what other processes record, and threads may share it.

    A REF is an action's number, its label or `"last"`. Whatever is refused raises `Refusal` and
    records nothing. With `dry_run` nothing is recorded either, and no die is rolled. Each call
    that records takes `user`, `key` and `if_seal`. The players are not shown a `secret_why`.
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
        **terms: Unpack[Terms],
    ) -> Receipt:
        """Record an action, now or in the past. Under `table-dice`, `ask` gives missing faces."""
        return self._record([Declare(action, before=before, after=after)], terms, dry_run, ask)[0]

    def apply_all(
        self, actions: Iterable[Action], *, ask: Ask | None = None, **terms: Unpack[Terms]
    ) -> list[Receipt]:
        """Record several actions, all or none."""
        require(actions, Iterable, "The actions", "Give a list of them, or use `apply`.")
        return self._record([Declare(action) for action in actions], terms, ask=ask)

    def add_roster(
        self,
        path: AnyPath,
        *,
        defaults: Add | None = None,
        only: Collection[str] = (),
        ask: Ask | None = None,
        **terms: Unpack[Terms],
    ) -> Enrolment:
        """Add all the creatures of a roster, character sheet or stat block, or none.

        `defaults` fill in its gaps, and `only` picks some by name.
        """
        from ..files.rosters import read_roster

        require(defaults, Add | None, "The defaults", "Give them as an Add, such as Add(pc=True).")
        with self._journal as timeline:
            rules, state = rules_of(timeline), timeline.state
        roster = read_roster(as_path(path), rules, defaults, _names(only), state)
        requests: list[Request] = [Declare(row, place=place) for place, row in roster.rows]
        receipts = self._record(requests, terms, ask=ask)
        return Enrolment(
            tuple(receipts), roster.ignored, roster.skipped, roster.imports, roster.notes
        )

    def define(
        self, path: AnyPath, *, only: Collection[str] = (), **terms: Unpack[Terms]
    ) -> Enrolment:
        """Record a file's abilities and monsters: our own TOML, or monsters as in `add_roster`."""
        read = self._definitions(as_path(path), _names(only))
        receipts = self._record([Declare(read.action)], terms)
        return Enrolment(tuple(receipts), imports=read.imports, notes=read.notes)

    def _definitions(self, path: str, only: Collection[str]) -> "Definitions":
        from ..files.definitions import read_definitions

        with self._journal as timeline:
            rules, state = rules_of(timeline), timeline.state
        return read_definitions(path, rules, state, only)

    def add_from(
        self, earlier: "Fight", *, ask: Ask | None = None, **terms: Unpack[Terms]
    ) -> Enrolment:
        """Carry the party over from another fight, with what it has left there."""
        from .party import carried_over

        require_fight(earlier)
        rules = self._rules()
        with earlier._reading() as timeline:
            party = carried_over(timeline.state, rules)
        requests: list[Request] = [Declare(one, place=getattr(one, "name", "")) for one in party]
        return Enrolment(tuple(self._record(requests, terms, ask=ask)))

    def amend(
        self,
        ref: Ref,
        declaration: Action | None = None,
        *,
        add: bool = False,
        unset: Iterable[str] = (),
        why: str | None = None,
        secret_why: str | None = None,
        before: Ref | None = None,
        after: Ref | None = None,
        dry_run: bool = False,
        ask: Ask | None = None,
        user: str | None = None,
        key: str | None = None,
        if_seal: str | None = None,
        **changes: Any,
    ) -> Receipt:
        """Change an action's fields, or its whole `declaration`, and decide again from there.

        `faces` corrects dice. With `add`, faces, bonuses and damage join those that it has.
        """
        require(declaration, Action | None, "A declaration", "Give an action, such as Attack(...).")
        require(unset, Iterable, "What to unset", "Give the names of options.")
        names = [unset] if isinstance(unset, str) else list(unset)
        for name in names:
            require(name, str, "What to unset", "Give the names of options.")
        can_ask = ask is not None and not dry_run
        request = Amend(
            ref, declaration, changes, add, names, can_ask, before=before, after=after,
            **reason(why, secret_why),
        )  # fmt: skip
        return self._record([request], Terms(user=user, key=key, if_seal=if_seal), dry_run, ask)[0]

    def drop(
        self,
        ref: Ref,
        *,
        why: str | None = None,
        secret_why: str | None = None,
        dry_run: bool = False,
        **terms: Unpack[Terms],
    ) -> Receipt:
        """Strike one action out, and decide again from there."""
        return self._record([Close("drop", ref, **reason(why, secret_why))], terms, dry_run)[0]

    def accept(
        self,
        ref: Ref,
        *,
        why: str | None = None,
        secret_why: str | None = None,
        dry_run: bool = False,
        **terms: Unpack[Terms],
    ) -> Receipt:
        """Close an action's conflict or contest, and leave things as they are."""
        return self._record([Close("accept", ref, **reason(why, secret_why))], terms, dry_run)[0]

    def contest(self, ref: Ref, text: str, **terms: Unpack[Terms]) -> Receipt:
        """Object to an action. That changes nothing; `amend`, `drop` or `accept` answers it."""
        return self._record([Contest(ref, text)], terms)[0]

    def undo(
        self,
        steps: int = 1,
        *,
        to: Ref | None = None,
        why: str | None = None,
        secret_why: str | None = None,
        dry_run: bool = False,
        **terms: Unpack[Terms],
    ) -> Receipt:
        """Step back over actions and amendments; `to` leaves that action as the latest."""
        return self._record([Undo(steps, to, **reason(why, secret_why))], terms, dry_run)[0]

    def redo(
        self,
        steps: int = 1,
        *,
        why: str | None = None,
        secret_why: str | None = None,
        dry_run: bool = False,
        **terms: Unpack[Terms],
    ) -> Receipt:
        return self._record([Redo(steps, **reason(why, secret_why))], terms, dry_run)[0]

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
        self, requests: list[Request], terms: Terms, dry_run: bool = False, ask: Ask | None = None
    ) -> list[Receipt]:
        sent = sending(requests, **terms) if terms else PLAINLY
        return self._journal.record(requests, sent, dry_run, ask)


def reason(why: str | None, secret_why: str | None) -> dict[str, Any]:
    if why is not None and secret_why is not None:
        raise Misuse("A change has one reason.", "Give an open one or a secret one.")
    return {"why": why} if secret_why is None else {"why": secret_why, "secret": True}


def require_fight(fight: Fight) -> None:
    require(fight, Fight, "A fight", "Get one with log.fight(NAME).")


def _names(only: Collection[str]) -> list[str]:
    require(only, Collection, "The names to pick", "Give a list of them.")
    return [word(name) for name in ([only] if isinstance(only, str) else only)]
