"""A store in one SQLite file."""

import math
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import starmap
from threading import RLock, local
from typing import Any

from eventsourcing.persistence import IntegrityError, PersistenceError, StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder as Recorder
from eventsourcing.sqlite import SQLiteDatastore

from ..errors import NoLog, StoreError
from ..files.paths import OPEN_LOGS
from .sqlite_files import (
    Changed,
    as_uri,
    backup_file,
    explain,
    is_address,
    is_read_only,
    lacks_room,
    looking_only,
)
from .store import LOCK_SECONDS, STREAMS, Clash, Row, Store, closed_log, records

Request = Callable[[Recorder], Any]

# "FLOG", in the header of every log, so that another program's database is left alone.
_APPLICATION_ID = 0x464C4F47
# An editor may have put text, or anything else, where bytes were.
_ROWS = """
SELECT originator_version, topic, coalesce(CAST(state AS BLOB), x'') FROM stored_events
WHERE originator_id = ? AND originator_version > ? ORDER BY originator_version
"""


class SQLiteStore(Store):
    def __init__(self, path: str) -> None:
        if not path or "\0" in path or is_address(path):
            raise StoreError(
                "That is no place for a log.", "Give a file, a postgresql:// URL or :memory:."
            )
        self._name = path
        self._path = os.path.realpath(os.path.expanduser(path))
        self._lock = RLock()
        self._this_thread = local()
        self._opened: Recorder | None = None
        # The file that was first opened here.
        self._file: os.stat_result | None = None
        self._closed = False

    def _recorder(self, mode: str) -> Recorder | None:
        """None while there is no log here and none is to be created."""
        if self._opened is None and (mode == "rwc" or os.path.exists(self._path)):
            if os.path.isdir(self._path):
                raise StoreError(f"{self._name} is a folder, not a log.", "Name a file in it.")
            if not os.path.isdir(os.path.dirname(self._path)):
                raise StoreError(f"The folder for {self._name} does not exist.", "Check the path.")
            datastore = SQLiteDatastore(as_uri(self._path, mode), originator_id_type="text")
            # Set once, with retries, as the file is made; the pool would try it on any file.
            datastore.pool.is_journal_mode_wal = True
            recorder = Recorder(datastore)
            with ExitStack() as unless_opened:
                unless_opened.callback(datastore.close)
                # Calls come one at a time, so the pool never makes a second connection.
                with datastore.get_connection(commit=False) as pooled, pooled.cursor() as cursor:
                    self._db = _set_up(cursor.connection)
                if self._is_log(
                    self._db, recorder.create_table_statements if mode == "rwc" else ()
                ):
                    self._opened, self._file = recorder, os.stat(self._path)
                    OPEN_LOGS.append(self._path)
                    unless_opened.pop_all()
        return self._opened

    def _is_log(self, db: sqlite3.Connection, create_statements: Sequence[str]) -> bool:
        """Make it one if it is empty and there are statements to do it with."""
        owner, tables = db.execute(
            "SELECT application_id, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id"
        ).fetchone()
        if owner != _APPLICATION_ID and (owner or tables):
            raise StoreError(
                f"{self._name} is another program's database, and was left untouched.",
                "Name another log.",
            )
        if not create_statements:
            return bool(tables)
        if not tables:
            db.execute("BEGIN IMMEDIATE")
            for statement in (f"PRAGMA application_id = {_APPLICATION_ID}", *create_statements):
                db.execute(statement)
            db.execute("COMMIT")
        db.execute("PRAGMA journal_mode = WAL")
        return True

    def _use(self, request: Request, write: bool = False) -> Any:
        """One call at a time, so that no connection is closed under another thread.

        SQLite's own waiting slows to ten tries a second, and so loses to any busy writer.
        """
        deadline = time.monotonic() + LOCK_SECONDS
        while True:
            with self._lock:
                try:
                    self._check_still_there()
                    return self._write(request) if write else self._read(request)
                except (IntegrityError, sqlite3.IntegrityError):
                    raise Clash from None
                except (PersistenceError, sqlite3.Error, OSError, Changed) as error:
                    if self._opened and self._db.in_transaction:  # the commit itself failed
                        self._disconnect()
                    passing = isinstance(error, Changed) or "is locked" in str(error)
                    if not passing or time.monotonic() > deadline:
                        raise explain(self._name, error) from None
                except (KeyboardInterrupt, SystemExit):
                    # The pool may have been left with a lock held or a transaction open.
                    self._disconnect()
                    raise
            self.back_off(2)

    def _ask(self, request: Request, mode: str) -> Any:
        return request(recorder) if (recorder := self._recorder(mode)) else ()

    def _write(self, request: Request) -> Any:
        if not self._opened and is_read_only(self._path):
            raise sqlite3.OperationalError("readonly")
        return self._ask(request, "rwc")

    def _read(self, request: Request) -> Any:
        """Without the right or the room to make side files, connect for this request alone."""
        if self._opened or not is_read_only(self._path):
            try:
                return self._ask(request, "rw")
            except (PersistenceError, sqlite3.Error) as error:
                if not lacks_room(error):
                    raise
                self._disconnect()
        with looking_only(self._path) as mode:
            try:
                return self._ask(request, mode)
            finally:
                self._disconnect()

    def _check_still_there(self) -> None:
        if self._closed:
            raise closed_log()
        if self._file and not (
            os.path.exists(self._path) and os.path.samestat(self._file, os.stat(self._path))
        ):
            self._fold_in()
            self._disconnect()
            raise StoreError(
                f"{self._name} was moved, deleted or replaced while it was open.",
                "Open it again, under its new name if it has one.",
            )

    def read(self, stream: str, after: int = 0, most: int | None = None) -> list[Row]:
        """Past the recorder, with which `status` on 30,000 actions runs 14% more instructions."""
        rows = self._query(_ROWS + "LIMIT ?", (stream, after or -math.inf, most or -1))
        return list(starmap(Row, rows))

    def _last(self, stream: str) -> Row | None:
        rows = self._query(_ROWS + "DESC LIMIT 1", (stream, -math.inf))
        return Row(*rows[0]) if rows else None

    def streams(self, prefix: str) -> list[str]:
        rows = self._query(STREAMS.format(table="stored_events"), {"prefix": prefix})
        return [row[0] for row in rows]

    def _query(self, statement: str, values: Any) -> Any:
        return self._use(lambda _: self._db.execute(statement, values).fetchall())

    def _insert(self, stream: str, rows: list[Row], notes: Mapping[str, Row]) -> None:
        new = records(stream, rows, notes)

        def request(recorder: Recorder) -> None:
            turn = getattr(self._this_thread, "turn", None)
            if turn is None:
                recorder.insert_events(list(starmap(StoredEvent, new)))
                return
            # The recorder would begin a transaction of its own, and wait for the turn's.
            self._this_thread.turn = None
            with turn:
                turn.executemany(recorder.insert_events_statement, new)

        self._use(request, write=True)

    @contextmanager
    def turn(self, stream: str) -> Iterator[None]:
        """SQLite has one write lock, so this holds up the writers of every fight."""

        def begin(_: Recorder) -> None:
            db = sqlite3.connect(as_uri(self._path, "rw"), isolation_level=None, uri=True)
            self._this_thread.turn = held.enter_context(closing(db))

        with ExitStack() as held:
            held.callback(setattr, self._this_thread, "turn", None)
            self._use(begin, write=True)
            self._use(lambda _: _set_up(self._this_thread.turn).execute("BEGIN IMMEDIATE"), True)
            yield

    def require(self) -> None:
        if not os.path.exists(self._path):
            raise NoLog(f"There is no log at {self._name}.")

    def backup(self, path: str) -> None:
        def request(_: Recorder) -> None:
            try:
                with closing(sqlite3.connect(draft)) as copy:
                    self._db.backup(copy)
            except sqlite3.Error as error:
                raise explain(path, error) from None

        self.holds("")  # which refuses what is no log
        with backup_file(path, os.stat(self._path).st_mode & 0o666 | 0o600) as draft:
            self._use(request)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._fold_in()
            self._disconnect()

    def _fold_in(self) -> None:
        """Empty the write-ahead file. SQLite does not if the log is moved, or open elsewhere."""
        if self._opened:
            with suppress(sqlite3.Error):
                self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _disconnect(self) -> None:
        if recorder := self._opened:
            self._opened = None
            # After Ctrl-C a cursor may live on, and closing alone would then keep its lock.
            with suppress(sqlite3.Error):
                self._db.rollback()
            recorder.datastore.close()
            OPEN_LOGS.remove(self._path)


def _set_up(db: sqlite3.Connection) -> sqlite3.Connection:
    """Some builds of SQLite default to NORMAL, where a power cut may take the last commits."""
    db.execute("PRAGMA busy_timeout = 0")
    db.execute("PRAGMA synchronous = FULL")
    # A fight is read once, so caching all its pages would only take time and memory.
    db.execute("PRAGMA cache_size = 64")
    return db
