"""What a command gives back: what it recorded, and the conflicts that are open after it."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from ..errors import Misuse, face_option, require
from ..files.imported import Imported
from ..history.commits import Amended, Commit, Objection, Played, Redone, Undone
from ..history.entry import Entry, StoredConflict
from ..history.timeline import Timeline
from ..model import outcomes as o
from ..model.state import State
from ..model.values import Event

_EVENTFUL = (o.Attacked, o.Tested, o.Damaged, o.Healed, o.Used, o.Responded, o.Moved, o.TurnStarted)


class Conflict(Struct, frozen=True):
    """Something that an amendment left unsettled. Each of `fixes` is a command that closes it."""

    action: int
    reason: str
    fixes: tuple[str, ...] = ()


class Change(Struct, frozen=True, gc=False):
    """How a commit altered the timeline: after the state `base`, `old` became `new`."""

    commit: Commit
    base: State
    old: Sequence[Entry]
    new: Sequence[Entry]
    # The id of the last die that there was before.
    last_die: int
    # The actions and amendments that an undo or redo stepped over.
    stepped: Sequence[Played | Amended] = ()


class _Changing:
    """The change holds the whole state, secrets included, so it is not a field to be encoded."""

    __slots__ = ("_change",)


class Receipt(Struct, _Changing, frozen=True):
    """`action` is the number of the action recorded, amended, undone or redone."""

    action: int
    events: tuple[Event, ...]
    conflicts: tuple[Conflict, ...]
    seal: str
    dry_run: bool


def change_of(receipt: Receipt) -> Change:
    hint = "Give the Receipt that a Fight returned."
    require(receipt, Receipt, "A receipt", hint)
    change: Change | None = getattr(receipt, "_change", None)
    if change is None:
        raise Misuse("A copy of a receipt does not know what changed.", hint)
    return change


def answered_by(commit: Commit) -> int:
    """The action that the commit records a response to; 0 if it records none."""
    if not (isinstance(commit, Amended) and commit.amendment.how == "insert"):
        return 0
    on = getattr(commit.amendment.action, "on", None)
    return on if type(on) is int else 0


def is_eventful(entry: Entry) -> bool:
    """Whether it has any moment that a response could answer."""
    return any(isinstance(outcome, _EVENTFUL) for outcome in entry.outcomes)


class Enrolment(Struct, frozen=True):
    """What adding several creatures gave, and a roster's `ignored` columns and `skipped` rows.

    `imports` says what was read from another program's file, and what is left to the referee.
    """

    receipts: tuple[Receipt, ...]
    ignored: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    imports: tuple[Imported, ...] = ()
    notes: tuple[str, ...] = ()


def open_conflicts(entries: Iterable[Entry]) -> tuple[Conflict, ...]:
    return tuple(
        Conflict(entry.number, conflict.reason, _fixes(entry.number, conflict))
        for entry in entries
        for conflict in entry.conflicts
        if not conflict.accepted
    )


def _fixes(number: int, conflict: StoredConflict) -> tuple[str, ...]:
    from shlex import quote

    if conflict.kind == "impossible":
        fixes = [f"drop {number}", f"amend {number} ..."]
    elif conflict.kind == "die":
        fixes = [f"amend {number} --add {face_option(conflict.sides)}"]
    elif conflict.kind == "turn":
        fixes = [f"attack {quote(conflict.who)} ... --after {number}"]
    else:
        fixes = [f"react {quote(conflict.who)} --after {number}"]
    return (*fixes, f"accept {number}")


def receipt_for(timeline: Timeline, commit: Commit, seal: str, dry_run: bool) -> Receipt:
    """Made before the commit is applied."""
    conflicts = open_conflicts(timeline.in_conflict()) if timeline.conflicted else ()
    if isinstance(commit, Played):
        entry = commit.entry
        receipt = Receipt(entry.number, entry.events, conflicts, seal, dry_run)
        change = Change(commit, timeline.state, (), (entry,), timeline.ledger.last_id)
    elif isinstance(commit, Objection):
        receipt = Receipt(commit.number, (replace(commit, stamp=None),), conflicts, seal, dry_run)
        change = Change(commit, timeline.state, (), (), timeline.ledger.last_id)
    else:
        receipt, change = _for_the_past(timeline, commit, seal, dry_run)
    force_setattr(receipt, "_change", change)
    return receipt


def _for_the_past(
    timeline: Timeline, commit: Amended | Undone | Redone, seal: str, dry_run: bool
) -> tuple[Receipt, Change]:
    track, (since, new) = timeline.track, timeline.preview(commit)
    earlier = [entry for entry in timeline.in_conflict() if track.places[entry.number] < since]
    conflicts = open_conflicts([*earlier, *new])
    base, old = timeline.state_before(since), track.entries[since:]
    change = Change(commit, base, old, new, timeline.ledger.last_id)
    if isinstance(commit, Amended):
        events = (commit.amendment, *(event for entry in commit.entries for event in entry.events))
        return Receipt(commit.amendment.number, events, conflicts, seal, dry_run), change
    steps = timeline.steps_of(commit)
    change = replace(change, stepped=[step.commit for step in steps])
    return Receipt(
        steps[-1].number, (replace(commit, stamp=None),), conflicts, seal, dry_run
    ), change
