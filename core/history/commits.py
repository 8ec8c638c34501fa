"""What one command appends to a fight, and the hash chain that seals it."""

from hashlib import sha256
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from ..errors import StoreError
from ..model.actions import AnyAction
from ..model.values import Event
from .entry import Entry

FORMAT = 1
Faces = dict[str, tuple[int, ...]]


class Played(Event, frozen=True):
    """An action at the end of the timeline. `asked` are faces entered when the rules asked."""

    entry: Entry
    faces: Faces = {}
    asked: Faces = {}
    rules_version: int = 1


class Amendment(Event, frozen=True):
    """What was asked of the past. `faces` correct dice, and `added` supply missing ones."""

    how: Literal["amend", "add", "insert", "drop", "accept"]
    number: int
    action: AnyAction | None = None
    faces: Faces = {}
    added: Faces = {}
    before: int | None = None
    after: int | None = None
    why: str | None = None


class Amended(Event, frozen=True):
    """An amendment and only the entries that it changed, none of them before the place `since`.

    `links` pairs each action that now follows a different one with that one (0: with none).
    """

    amendment: Amendment
    since: int
    entries: tuple[Entry, ...] = ()
    links: tuple[tuple[int, int], ...] = ()
    rules_version: int = 1


class Undone(Event, frozen=True):
    steps: int
    why: str | None = None


class Redone(Event, frozen=True):
    steps: int
    why: str | None = None


Commit = Played | Amended | Undone | Redone


def entries_of(commit: Commit) -> tuple[Entry, ...]:
    if isinstance(commit, Played):
        return (commit.entry,)
    return commit.entries if isinstance(commit, Amended) else ()


class _Line(Struct, forbid_unknown_fields=True, gc=False):
    format: int
    seal: str
    commit: Raw


class _Versioned(Struct):
    format: int


class BrokenChain(StoreError):
    """A stored line is not what was written. `commit` is what it says now, if it can be read."""

    def __init__(self, cause: str, commit: Commit | None = None) -> None:
        super().__init__(cause, "`audit` names the first bad action; a backup may hold it whole.")
        self.commit = commit


_LINE_START = b'{"format":%d,"seal":"' % FORMAT
_encode = msgspec.json.Encoder().encode
_read_line = msgspec.json.Decoder(_Line).decode
_read_commit = msgspec.json.Decoder(Commit).decode
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


def _hash(previous: str, body: bytes | Raw) -> str:
    return sha256(previous.encode() + body).hexdigest()


def seal_commit(previous: str, commit: Commit) -> tuple[str, bytes]:
    """The commit's seal, and the line that is both its row in a store and its line in an export."""
    body = _encode(commit)
    seal = _hash(previous, body)
    return seal, b"".join((_LINE_START, seal.encode(), b'","commit":', body, b"}"))


def open_line(previous: str, line: bytes) -> tuple[str, Commit]:
    """The seal and commit of a line, which must follow from the `previous` seal."""
    try:
        sealed = _read_line(line)
        if sealed.format != FORMAT:
            raise msgspec.ValidationError(f"there is no format {sealed.format}")
        commit: Commit = _read_commit(sealed.commit)
    except _UNREADABLE as error:
        _refuse_newer(line)
        raise BrokenChain(f"it cannot be read ({error})") from None
    # The hash is of the stored bytes. A line that was only laid out anew is still the same line.
    if sealed.seal != _hash(previous, sealed.commit) and sealed.seal != _hash(
        previous, _encode(commit)
    ):
        raise BrokenChain("it does not match its seal, or does not follow the one before", commit)
    return sealed.seal, commit


def _refuse_newer(line: bytes) -> None:
    try:
        version = msgspec.json.decode(line, type=_Versioned).format
    except _UNREADABLE:
        return
    if version > FORMAT:
        raise newer_format(version)


def newer_format(version: int) -> StoreError:
    return StoreError(
        f"This is in format {version}, which is newer than the format {FORMAT} that is known here.",
        "Upgrade fightlog to open it.",
    )
