"""A log: the fights in one store, and which of them is current."""

from collections.abc import Iterable, Sequence
from types import TracebackType

from msgspec.structs import replace

from .. import limits
from ..dice.commit_dice import CommitDice
from ..engine.live import play_live
from ..errors import Refusal, StoreError, require
from ..files.paths import AnyPath, as_path
from ..history.codec import seal_commit
from ..history.timeline import Timeline
from ..model.actions import New
from ..schema.kinds import word
from ..stores import open_store
from ..stores.store import Clash, Store
from ..text.matching import match_name, name_key
from .fight import Fight
from .journal import receipts_again
from .receipt import Receipt, receipt_for
from .sending import Sending, sending

_FIGHT = "fight/"
# Holds a fight's name as it was typed, where its stream's name does not.
_NAME = "name/"
_CURRENT = "current"


def open_log(where: AnyPath = "fightlog.db") -> "Log":
    """Open a SQLite file, a `postgresql://` URL or `":memory:"`.

    A file that does not exist is created with its first fight, and not before.
    """
    return Log(open_store(as_path(where)))


class Log:
    """Close it, or use it in a `with` block. Threads may share it."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def __enter__(self) -> "Log":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def new(
        self,
        name: str,
        *,
        rules: str = "5e",
        options: Iterable[str] = (),
        seed: int | None = None,
        user: str | None = None,
        key: str | None = None,
    ) -> Fight:
        """Open a fight and make it the current one. A name that is taken gets a suffix."""
        require(options, Iterable, "The options", "Give their names, or leave them out.")
        chosen = (options,) if isinstance(options, str) else tuple(options)
        return self._open(New(name, rules, chosen, seed), user, key)[0]

    def fight(self, name: str | None = None) -> Fight:
        """The fight of that name, or the current one."""
        name = self._current() if name is None else word(name)
        if not self._has(name):
            self._store.require()
            name = match_name(name, self.fights(), "fight", "Open one with `new NAME`.")
        key = name_key(name)
        return Fight(self._store, _FIGHT + key, self._store.latest_note(_NAME + key) or key)

    def fights(self) -> list[str]:
        """Their names, sorted."""
        return [name for _, name in self._listing()]

    def use(self, name: str) -> Fight:
        """Make this fight the current one."""
        fight = self.fight(name)
        self._store.add_note(_CURRENT, fight.name)
        return fight

    def import_fight(self, path: AnyPath, *, name: str | None = None) -> Fight:
        """Bring in a file of the `jsonl` format, whole or not at all, with the same seal."""
        from ..files.textfile import read_bytes

        return self._import(read_bytes(as_path(path)), as_path(path), name)

    def backup(self, path: AnyPath) -> None:
        """Write the whole log to one new SQLite file, even while others write."""
        self._store.require()
        self._store.backup(as_path(path))

    def _listing(self) -> list[tuple[str, str]]:
        """Each fight's stream and name."""
        store = self._store
        keys = sorted(stream.removeprefix(_FIGHT) for stream in store.streams(_FIGHT))
        respelled = set(store.streams(_NAME))
        return [
            (_FIGHT + key, (_NAME + key in respelled and store.latest_note(_NAME + key)) or key)
            for key in keys
        ]

    def _every_fight(self) -> list[Fight]:
        """By stream, since a name is outside the chain and may have been edited."""
        return [Fight(self._store, stream, name) for stream, name in self._listing()]

    def _has(self, name: str) -> bool:
        return "\0" not in name and self._store.holds(_FIGHT + name_key(name))

    def _current(self) -> str:
        name = self._store.latest_note(_CURRENT) or next(iter(self.fights()), None)
        if name is None:
            self._store.require()
            raise Refusal("This log holds no fight yet.", "Open one with `new NAME`.")
        return name

    def _free_name(self, wanted: str) -> str:
        if "\0" in wanted:
            raise Refusal("A fight's name cannot hold a NUL character.", "Choose another.")
        if not self._has(wanted):
            return wanted
        stem = wanted[: limits.NAME - 8]
        taken = set(self._store.streams(f"{_FIGHT}{name_key(stem)}-"))
        names = (f"{stem}-{number}" for number in range(2, len(taken) + 3))
        return next(name for name in names if _FIGHT + name_key(name) not in taken)

    def _create(self, name: str, lines: Sequence[bytes], choose: bool) -> Fight | None:
        """None if someone else has just taken the name."""
        key = name_key(name)
        try:
            self._store.append(_FIGHT + key, 0, lines, {_NAME + key: name} if name != key else {})
        except Clash:
            return None
        if choose:
            self._store.add_note(_CURRENT, name)
        return Fight(self._store, _FIGHT + key, name)

    def _open(self, action: New, user: str | None, key: str | None) -> tuple[Fight, Receipt]:
        sent = sending(action, user, key)
        for attempt in range(1_000):
            timeline, name = Timeline(), self._free_name(word(action.name))
            if sent.key and (again := self._opened_by(sent, word(action.name))):
                return again
            played, _ = play_live(
                timeline, replace(action, name=name), {}, CommitDice(timeline.ledger)
            )
            seal, line = seal_commit("", commit := sent.stamped(played, timeline))
            if fight := self._create(name, [line], choose=True):
                return fight, receipt_for(timeline, commit, seal, dry_run=False)
            self._store.back_off(attempt)
        raise StoreError("Others keep taking that name.", "Choose another.")

    def _opened_by(self, sent: Sending, wanted: str) -> tuple[Fight, Receipt] | None:
        """The fight of that name, or with a suffix to it, that was opened with this key."""
        stem = name_key(wanted[: limits.NAME - 8])
        for name in self.fights():
            if name_key(name) == name_key(wanted) or name_key(name).rpartition("-")[0] == stem:
                with (fight := self.fight(name))._reading() as timeline:
                    if places := sent.sent_before(timeline):
                        return fight, receipts_again(timeline, places)[0]
        return None

    def _import(self, data: bytes, source: str, name: str | None) -> Fight:
        from ..files.exports import verified

        canonical, own_name = verified(data, source)
        first = self._store.latest_note(_CURRENT) is None
        while True:
            if fight := self._create(self._free_name(word(name or own_name)), canonical, first):
                return fight
