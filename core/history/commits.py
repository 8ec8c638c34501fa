"""What one command appends to a fight."""

from typing import Literal

from ..errors import StoreError
from ..model.actions import AnyAction
from ..model.values import Event, Value
from .entry import Entry

Faces = dict[str, tuple[int, ...]]


class Stamp(Value, frozen=True):
    """Who made a commit and when, in seconds since 1970. A seeded fight has no time and no salt.

    The `salt` keeps a seal from giving away what it seals. A command that was sent with a `key`
    leaves that, and a digest of the `command`, so that it can be sent twice.
    """

    time: int | None = None
    salt: str = ""
    user: str = ""
    key: str = ""
    command: str = ""


class Stamped(Event, frozen=True, kw_only=True):
    stamp: Stamp | None = None


class Played(Stamped, frozen=True):
    """An action at the end of the timeline. `asked` are faces entered when the rules asked."""

    entry: Entry
    faces: Faces = {}
    asked: Faces = {}
    rules_version: int = 1


class Amendment(Event, frozen=True):
    """What was asked of the past. `faces` correct dice, and `added` supply missing ones.

    Here and in an undo or redo, `secret` keeps the reason from the players.
    """

    how: Literal["amend", "add", "insert", "drop", "accept"]
    number: int
    action: AnyAction | None = None
    faces: Faces = {}
    added: Faces = {}
    before: int | None = None
    after: int | None = None
    why: str | None = None
    secret: bool = False


class Amended(Stamped, frozen=True):
    """An amendment and only the entries that it changed, none of them before the place `since`.

    `links` pairs each action that now follows a different one with that one (0: with none).
    """

    amendment: Amendment
    since: int
    entries: tuple[Entry, ...] = ()
    links: tuple[tuple[int, int], ...] = ()
    rules_version: int = 1


class Undone(Stamped, frozen=True):
    steps: int
    why: str | None = None
    secret: bool = False


class Redone(Stamped, frozen=True):
    steps: int
    why: str | None = None
    secret: bool = False


class Objection(Stamped, frozen=True):
    """Someone contests an action. That changes nothing, and is not a step to be undone."""

    number: int
    text: str


Commit = Played | Amended | Undone | Redone | Objection


def entries_of(commit: Commit) -> tuple[Entry, ...]:
    if isinstance(commit, Played):
        return (commit.entry,)
    return commit.entries if isinstance(commit, Amended) else ()


class BrokenChain(StoreError):
    """A stored line is not what was written. `commit` is what it says now, if it can be read."""

    def __init__(self, cause: str, commit: Commit | None = None) -> None:
        super().__init__(cause, "`audit` names the first bad action; a backup may hold it whole.")
        self.commit = commit
