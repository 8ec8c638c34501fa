"""A store in one SQLite file."""

import math
import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from itertools import starmap
from threading import RLock
from typing import Any

from eventsourcing.persistence import IntegrityError, PersistenceError, StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder as Recorder
from eventsourcing.sqlite import SQLiteDatastore

from ..errors import NoLog, StoreError
from ..files.paths import OPEN_LOGS
from .sqlite_files import backup_file, explain, is_address
from .store import LOCK_SECONDS, STREAMS, Clash, Row, Store, closed_log

# "FLOG", in the header of every log, so that another program's database is left alone.
_APPLICATION_ID = 0x464C4F47
_ESCAPES = {ord(sign): f"%{ord(sign):X}" for sign in "%?#"}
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
        self._opened: Recorder | None = None
        # The file that was first opened here.
        self._file: os.stat_result | None = None
        self._closed = False

    def _recorder(self, create: bool = False) -> Recorder | None:
        """None while there is no log here and none is to be created."""
        if self._opened is None and (create or os.path.exists(self._path)):
            uri = self._uri(create)
            datastore = SQLiteDatastore(uri, lock_timeout=LOCK_SECONDS, originator_id_type="text")
            # Set once, with retries, as the file is made; the pool would try it on any file.
            datastore.pool.is_journal_mode_wal = True
            recorder = Recorder(datastore)
            with closing(sqlite3.connect(uri, LOCK_SECONDS, isolation_level=None, uri=True)) as db:
                if not self._is_log(db, recorder.create_table_statements if create else ()):
                    return None
            # Calls come one at a time, so the pool never makes a second connection.
            with datastore.get_connection(commit=False) as connection, connection.cursor() as c:
                self._db = c.connection
                OPEN_LOGS.append(self._path)
                self._opened, self._file = recorder, os.stat(self._path)
        return self._opened

    def _uri(self, create: bool) -> str:
        path, folder = self._path, os.path.dirname(self._path)
        if os.path.isdir(path):
            raise StoreError(f"{self._name} is a folder, not a log.", "Name a file in it.")
        if not os.path.isdir(folder):
            raise StoreError(f"The folder for {self._name} does not exist.", "Check the path.")
        uri = "file:///" + path.replace(os.sep, "/").removeprefix("/").translate(_ESCAPES)
        # In this order, since another process may create the file between the two looks.
        if not os.path.exists(path) or all(os.access(p, os.W_OK) for p in (path, folder)):
            return f"{uri}?mode={'rwc' if create else 'rw'}"
        # Reading would leave side files, or fail for want of them; but they may hold commits.
        in_use = os.path.exists(f"{path}-wal") and os.path.getsize(f"{path}-wal")
        return f"{uri}?mode=ro{'' if in_use else '&immutable=1'}"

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

    def _use(self, request: Callable[[Recorder], Any], create: bool = False) -> Any:
        """One call at a time, so that no connection is closed under another thread."""
        deadline = time.monotonic() + LOCK_SECONDS
        while True:
            with self._lock:
                try:
                    self._check_still_there()
                    return request(recorder) if (recorder := self._recorder(create)) else ()
                except IntegrityError:
                    raise Clash from None
                except (PersistenceError, sqlite3.Error, OSError) as error:
                    if "is locked" not in str(error) or time.monotonic() > deadline:
                        raise explain(self._name, error) from None
                except (KeyboardInterrupt, SystemExit):
                    # The pool may have been left with a lock held or a transaction open.
                    self._disconnect()
                    raise
            self.back_off(2)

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

    def _select(self, stream: str, after: int = 0, last: bool = False) -> Any:
        limit = 1 if last else None
        return self._use(
            lambda r: r.select_events(stream, gt=after or None, desc=last, limit=limit)
        )

    def read(self, stream: str, after: int = 0) -> list[Row]:
        """Past the recorder, with which `status` on 30,000 actions runs 14% more instructions."""
        return list(starmap(Row, self._query(_ROWS, (stream, after or -math.inf))))

    def streams(self, prefix: str) -> list[str]:
        rows = self._query(STREAMS.format(table="stored_events"), {"prefix": prefix})
        return [row[0] for row in rows]

    def _query(self, statement: str, values: Any) -> Any:
        return self._use(lambda _: self._db.execute(statement, values).fetchall())

    def _insert(self, events: Sequence[StoredEvent]) -> None:
        self._use(lambda recorder: recorder.insert_events(events), create=True)

    def require(self) -> None:
        if not os.path.exists(self._path):
            raise NoLog(f"There is no log at {self._name}.")

    def backup(self, path: str) -> None:
        self.holds("")  # which refuses what is no log
        with (
            backup_file(path, os.stat(self._path).st_mode & 0o666 | 0o600) as draft,
            closing(sqlite3.connect(self._uri(create=False), LOCK_SECONDS, uri=True)) as source,
            closing(sqlite3.connect(draft)) as copy,
        ):
            source.backup(copy)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._fold_in()
            self._disconnect()

    def _fold_in(self) -> None:
        """Empty the write-ahead file. SQLite does not if the log is moved, or open elsewhere."""
        if self._opened:
            with suppress(sqlite3.Error):
                self._db.execute("PRAGMA busy_timeout = 0")
                self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _disconnect(self) -> None:
        if recorder := self._opened:
            self._opened = None
            # After Ctrl-C a cursor may live on, and closing alone would then keep its lock.
            with suppress(sqlite3.Error):
                self._db.rollback()
            recorder.datastore.close()
            OPEN_LOGS.remove(self._path)
