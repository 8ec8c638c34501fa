"""A store in one table of a PostgreSQL database."""

import re
import time
from collections.abc import Callable, Sequence
from typing import TypeVar
from uuid import uuid4

from eventsourcing.persistence import StoredEvent

from ..errors import StoreError
from .store import Clash, Store, closed_log

try:
    import psycopg

    from .postgres_recorder import COLUMNS, TABLE, Datastore, Recorder, Write
    from .postgres_url import Address
except ImportError:
    raise StoreError(
        "A PostgreSQL log needs fightlog's extra `postgres`, which is not installed.",
        'In the checkout of fightlog, run: pip install ".[postgres]"',
    ) from None

T = TypeVar("T")

# The classes of SQLSTATE for a broken connection and for a server that is stopping or starting.
_CUT_OFF = ("08", "57P")
_BUSY = re.compile("the database system is|too many clients|connection slots|too many connections")
_TURNED_AWAY = re.compile("authentication failed|does not exist|pg_hba.conf|permission denied")


class PostgresStore(Store):
    def __init__(self, url: str) -> None:
        self._address = Address(url)
        self._datastore = Datastore(self._address.settings)
        self._opened: Recorder | None = None
        self._closed = False

    def _recorder(self, create: bool = False) -> Recorder | None:
        """None while there is no log here and none is to be created."""
        if self._opened is None and (found := self._datastore.find_table(create)):
            schema, columns = found
            if columns[: len(COLUMNS)] != COLUMNS:
                raise StoreError(
                    f"The table {TABLE} in the {self._address.name} is another program's, "
                    "and was left untouched.",
                    "Name another database.",
                )
            self._opened = Recorder(self._datastore, schema)
        return self._opened

    def _patiently(self, request: Callable[[], T]) -> T:
        """Ask again while the server restarts, for up to three times `connect_timeout`."""
        deadline = None
        while True:
            if self._closed:
                raise closed_log()
            try:
                return request()
            except psycopg.Error as error:
                deadline = deadline or time.monotonic() + 3 * max(self._address.timeout, 1)
                if not self._may_pass(error) or time.monotonic() > deadline:
                    raise self._address.explain(error) from None
            except UnicodeError:
                raise StoreError("That host or name is not valid text.", "Type it again.") from None
            time.sleep(0.05)

    def _may_pass(self, error: psycopg.Error) -> bool:
        if error.sqlstate:
            return error.sqlstate.startswith(_CUT_OFF)
        if not isinstance(error, psycopg.OperationalError) or _TURNED_AWAY.search(str(error)):
            return False
        return self._datastore.has_connected or bool(_BUSY.search(str(error)))

    def _select(
        self, stream: str, after: int | None = None, last: bool = False
    ) -> Sequence[StoredEvent]:
        def request() -> Sequence[StoredEvent]:
            if not (recorder := self._recorder()):
                return ()
            limit = 1 if last else None
            return list(recorder.select_events(stream, gt=after, desc=last, limit=limit))

        return self._patiently(request)

    def _insert(self, events: Sequence[StoredEvent]) -> None:
        """Safe to send twice: the key admits one copy, and the write's id tells whose it is.

        The bytes would not tell, since two writers who both say `next` make the same ones.
        """
        recorder = self._opened or self._patiently(lambda: self._recorder(create=True))
        assert recorder
        write, in_doubt = Write(uuid4()), False

        def request() -> None:
            nonlocal in_doubt
            write.sent = False
            try:
                recorder.insert_events(events, write=write)
            except psycopg.errors.UniqueViolation:
                if not (in_doubt and recorder.wrote(events[0], write)):
                    raise Clash from None
            except psycopg.OperationalError as error:
                in_doubt = in_doubt or (write.sent and self._may_pass(error))
                raise

        try:
            self._patiently(request)
        except StoreError:
            if not in_doubt:
                raise
            raise StoreError(
                f"The connection to the {self._address.name} was lost, "
                "so this may or may not have been recorded.",
                "When the server is back, look at `log` before you repeat it.",
            ) from None

    def streams(self, prefix: str) -> list[str]:
        recorder = self._patiently(self._recorder)
        return self._patiently(lambda: recorder.streams(prefix)) if recorder else []

    def require(self) -> None:
        if not self._patiently(self._recorder):
            raise StoreError(
                f"There is no log in the {self._address.name}.",
                "Start one with `fightlog new NAME`, or name another with --log.",
            )

    def close(self) -> None:
        self._closed = True
        self._datastore.close()
