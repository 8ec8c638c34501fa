"""What a command gives back: what it recorded, and the conflicts that are open after it."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from .errors import Misuse, face_option, require
from .history.commits import Amended, Commit, Played
from .history.entry import Entry, Snag
from .history.timeline import Timeline
from .state import State
from .values import Event


class Conflict(Struct, frozen=True):
    """Something that an amendment left unsettled. Each of `fixes` is a command that closes it."""

    action: int
    reason: str
    fixes: tuple[str, ...] = ()


class Change(Struct, frozen=True):
    """How a commit altered the timeline: after the state `base`, `old` became `new`."""

    commit: Commit
    base: State
    old: Sequence[Entry]
    new: Sequence[Entry]
    # The id of the last die that there was before.
    last_die: int
    # The actions and amendments that an undo or redo stepped over.
    stepped: Sequence[Played | Amended] = ()


class Receipt(Struct, frozen=True, dict=True):
    """`action` is the number of the action recorded, amended, undone or redone."""

    action: int
    events: tuple[Event, ...]
    conflicts: tuple[Conflict, ...]
    seal: str
    dry_run: bool

    def _of(self, change: Change) -> "Receipt":
        # The change holds the whole state, secrets included, so it is not a field to be encoded.
        self.__dict__["change"] = change
        return self


def change_of(receipt: Receipt) -> Change:
    hint = "Give the Receipt that a Fight returned."
    require(receipt, Receipt, "A receipt", hint)
    change: Change | None = receipt.__dict__.get("change")
    if change is None:
        raise Misuse("A copy of a receipt does not know what changed.", hint)
    return change


class Enrolment(Struct, frozen=True):
    """What adding several creatures gave, and a roster's `ignored` columns and `skipped` rows."""

    receipts: tuple[Receipt, ...]
    ignored: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()


def open_conflicts(entries: Iterable[Entry]) -> tuple[Conflict, ...]:
    return tuple(
        Conflict(entry.number, snag.reason, _fixes(entry.number, snag))
        for entry in entries
        for snag in entry.snags
        if not snag.accepted
    )


def _fixes(number: int, snag: Snag) -> tuple[str, ...]:
    from shlex import quote

    if snag.kind == "impossible":
        fixes = [f"drop {number}", f"amend {number} ..."]
    elif snag.kind == "die":
        fixes = [f"amend {number} --add {face_option(snag.sides)}"]
    elif snag.kind == "turn":
        fixes = [f"attack {quote(snag.who)} ... --after {number}"]
    else:
        fixes = [f"react {quote(snag.who)} --after {number}"]
    return (*fixes, f"accept {number}")


def receipt_for(timeline: Timeline, commit: Commit, seal: str, dry_run: bool) -> Receipt:
    """Made before the commit is applied."""
    track = timeline.track
    conflicted = timeline.in_conflict() if timeline.conflicted else []
    if isinstance(commit, Played):
        entry = commit.entry
        change = Change(commit, timeline.state, (), (entry,), timeline.ledger.last_id)
        conflicts = open_conflicts(conflicted) if conflicted else ()
        return Receipt(entry.number, entry.events, conflicts, seal, dry_run)._of(change)
    since, new = timeline.preview(commit)
    conflicts = open_conflicts([*(e for e in conflicted if track.places[e.number] < since), *new])
    base, old = timeline.state_before(since), track.entries[since:]
    change = Change(commit, base, old, new, timeline.ledger.last_id)
    if isinstance(commit, Amended):
        events = (commit.amendment, *(event for entry in commit.entries for event in entry.events))
        return Receipt(commit.amendment.number, events, conflicts, seal, dry_run)._of(change)
    steps = timeline.steps_of(commit)
    change = replace(change, stepped=[step.commit for step in steps])
    return Receipt(steps[-1].number, (commit,), conflicts, seal, dry_run)._of(change)
