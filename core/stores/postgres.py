"""A store in one table of a PostgreSQL database."""

import re
import time
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from threading import Lock, Semaphore, local
from typing import Any, TypeVar
from uuid import uuid4

from eventsourcing.persistence import PersistenceError

from ..errors import NoLog, StoreError
from .store import LOCK_SECONDS, STREAMS, Clash, Row, Store, closed_log, records

try:
    import psycopg
    from eventsourcing.postgres import PostgresAggregateRecorder as Recorder
    from eventsourcing.postgres import PostgresDatastore
    from psycopg.rows import dict_row
    from psycopg_pool import PoolTimeout

    from .postgres_url import Address
except ImportError:
    raise StoreError(
        "A PostgreSQL log needs fightlog's extra `postgres`, which is not installed.",
        'In the checkout of fightlog, run: pip install ".[postgres]"',
    ) from None

T = TypeVar("T")

_TABLE = "fightlog_events"
_CONNECTIONS = 8
_COLUMNS = ["originator_id", "originator_version", "topic", "state", "write_id"]
_FIND = f"""
SELECT nspname::text, array(
    SELECT attname::text FROM pg_attribute
    WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum
) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE c.oid = to_regclass('{_TABLE}')
"""
_NO_SCHEMA = "SELECT current_setting('search_path') WHERE current_schema() IS NULL"
_FLOG = 0x464C4F47
# Without the lock, two who make the table at once collide.
_CREATE = f"""
SELECT pg_advisory_xact_lock({_FLOG});
CREATE TABLE IF NOT EXISTS {_TABLE} (
    originator_id text COLLATE "C" NOT NULL, originator_version bigint NOT NULL,
    topic text NOT NULL, state bytea NOT NULL, write_id uuid NOT NULL,
    PRIMARY KEY (originator_id, originator_version)
)
"""
# Adds nothing while another writer has the stream's turn, or waits for it.
_UNLESS_TURN = "WHERE %s OR (SELECT pg_try_advisory_xact_lock_shared(%s))"
_INSERT_ONE = "INSERT INTO {table} SELECT %s, %s, %s, %b, %s " + _UNLESS_TURN
_INSERT_MANY = f"""
INSERT INTO {{table}} SELECT * FROM unnest(%b::text[], %b::bigint[], %b::text[], %b::bytea[]) rows,
    CAST(%s AS uuid) {_UNLESS_TURN}
"""
# A writer who hangs in its turn loses it.
_TURN = f"""
SET LOCAL idle_in_transaction_session_timeout = {LOCK_SECONDS * 1000};
SELECT pg_advisory_xact_lock(%d)
"""
_WROTE = "SELECT FROM {table} WHERE (originator_id, originator_version, write_id) = (%s, %s, %s)"
# The recorder tries a read ten times, so each try gets a tenth of the wait for a lock.
_SETTINGS = f"""
SET lock_timeout = {LOCK_SECONDS * 100};
SELECT set_config('synchronous_commit', 'on', false)
WHERE current_setting('synchronous_commit') = 'off'
"""
# The classes of SQLSTATE for a broken connection and for a server that is stopping or starting.
_CUT_OFF = ("08", "57P")
_BUSY = re.compile(
    "the database system is|too many c|connection slots|terminating conn|unexpectedly"
)
_TURNED_AWAY = re.compile("authentication failed|does not exist|pg_hba.conf|permission denied")


class _Datastore(PostgresDatastore):
    def __init__(self, address: Address, schema: str) -> None:
        super().__init__(
            "", "", "", "", "", connect_timeout=address.timeout / 10, max_overflow=_CONNECTIONS - 1,
            schema=schema.replace("%", "%%"), originator_id_type="text",
        )  # fmt: skip
        self.pool.conninfo = address.conninfo
        self.pool.kwargs = {"autocommit": True, "row_factory": dict_row}
        self.pool.reconnect_timeout = 0  # or it would sleep on after a restart

    def after_connect_func(self) -> Callable[[psycopg.Connection[Any]], Any]:
        return lambda connection: connection.execute(_SETTINGS)

    def register_type_adapters(self) -> None:
        """Only the recorder's insert needs them, and the search fails in a schema like `a-b`."""


class PostgresStore(Store):
    def __init__(self, url: str) -> None:
        self._address = Address(url)
        self._lock = Lock()
        self._this_thread = local()
        # A turn holds one connection and works through another.
        self._turns = Semaphore(_CONNECTIONS // 2)
        self._opened: Recorder | None = None
        self._closed = False

    def _recorder(self, create: bool = False) -> Recorder | None:
        """None while there is no log here and none is to be created."""
        return self._opened or self._patiently(lambda: self._open(create))

    def _open(self, create: bool) -> Recorder | None:
        with self._lock, self._connect() as connection:
            found = connection.execute(_FIND).fetchone()
            if not found and (path := connection.execute(_NO_SCHEMA).fetchone()):
                raise StoreError(
                    f"The {self._address.name} has no schema {path[0]} that this user may use.",
                    "Check the search path, make it with CREATE SCHEMA, or grant USAGE on it.",
                )
            if create and not found:
                connection.execute(_CREATE)
                found = connection.execute(_FIND).fetchone()
            if found and found[1][: len(_COLUMNS)] != _COLUMNS:
                raise StoreError(
                    f"The table {_TABLE} in the {self._address.name} is another program's, "
                    "and was left untouched.",
                    "Name another database.",
                )
            if found and not self._opened and not self._closed:
                datastore = _Datastore(self._address, found[0])
                weakref.finalize(self, datastore.close)
                self._opened = Recorder(datastore, events_table_name=_TABLE)
        return self._opened

    def _connect(self) -> psycopg.Connection[Any]:
        """Past the pool, which reports every cause, a wrong password too, as a timeout."""
        return psycopg.connect(self._address.conninfo, autocommit=True)

    def _patiently(self, request: Callable[[], T]) -> T:
        """Ask again while the server restarts or another program holds a lock."""
        began, again = time.monotonic(), False
        while not self._closed:
            try:
                if again and self._opened:
                    self._opened.datastore.pool.check()
                return request()
            except (psycopg.Error, PersistenceError) as failure:
                error = self._cause(failure)
                if not self._closed and time.monotonic() > began + self._patience(error, again):
                    raise self._address.explain(error) from None
            except UnicodeError:
                raise StoreError("That host or name is not valid text.", "Type it again.") from None
            again = True
            time.sleep(0.05)
        raise closed_log()

    def _cause(self, error: BaseException) -> BaseException:
        if isinstance(error, PersistenceError):
            error = error.__cause__ or error
        if isinstance(error, PoolTimeout):
            try:
                self._connect().close()
            except psycopg.Error as real:
                return real
        return error

    def _patience(self, error: BaseException, again: bool) -> float:
        if isinstance(error, psycopg.errors.LockNotAvailable):
            return LOCK_SECONDS
        passing = _is_cut_off(error) and (again or self._opened or _BUSY.search(str(error)))
        return 3 * self._address.timeout if passing else -1

    def read(self, stream: str, after: int = 0, most: int | None = None) -> list[Row]:
        return self._select(stream, gt=after or None, limit=most)

    def _last(self, stream: str) -> Row | None:
        return next(iter(self._select(stream, desc=True, limit=1)), None)

    def _select(self, stream: str, **how: Any) -> list[Row]:
        if not (recorder := self._recorder()):
            return []
        events = self._patiently(lambda: list(recorder.select_events(stream, **how)))
        return [Row(event.originator_version, event.topic, event.state) for event in events]

    def _insert(self, stream: str, rows: list[Row], notes: Mapping[str, Row]) -> None:
        """Safe to send twice: the key admits one copy, and the write's id tells whose it is.

        The bytes would not tell, since two writers who both say `next` make the same ones. The
        recorder's own insert has no such id, and would take its first copy for another's.
        """
        if not (recorder := self._recorder(create=True)):
            raise closed_log()
        new, version = records(stream, rows, notes), rows[0].version
        values: Iterable[object]
        insert, values = _INSERT_ONE, new[0]  # arrays would double its cost
        if len(new) > 1:
            insert, values = _INSERT_MANY, [list(column) for column in zip(*new, strict=True)]
        write, in_doubt = uuid4(), False

        def request() -> None:
            nonlocal in_doubt
            # A copy that is in doubt may still be on its way, so then only the key can decide.
            urgent = in_doubt or getattr(self._this_thread, "turn", None) == stream
            with recorder.datastore.cursor() as cursor:
                try:
                    cursor.execute(_sql(recorder, insert), (*values, write, urgent, _key(stream)))
                except psycopg.errors.UniqueViolation:
                    if not in_doubt:
                        raise Clash from None
                    cursor.execute(_sql(recorder, _WROTE), (stream, version, write))
                except psycopg.Error as error:
                    in_doubt = in_doubt or _is_cut_off(error)
                    raise
                if not cursor.rowcount:
                    raise Clash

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

    @contextmanager
    def turn(self, stream: str) -> Iterator[None]:
        """The server hands out turns in the order of asking."""

        def request() -> ExitStack:
            with ExitStack() as held:
                if recorder := self._recorder():
                    held.enter_context(recorder.datastore.transaction()).execute(
                        _TURN % _key(stream)
                    )
                return held.pop_all()

        with self._turns, self._patiently(request):
            self._this_thread.turn = stream
            try:
                yield
            finally:
                self._this_thread.turn = None

    def streams(self, prefix: str) -> list[str]:
        def request(recorder: Recorder) -> list[str]:
            statement = _sql(recorder, STREAMS.replace(":prefix", "%(prefix)s"))
            with recorder.datastore.cursor() as cursor:
                return [row["id"] for row in cursor.execute(statement, {"prefix": prefix})]

        recorder = self._recorder()
        return self._patiently(lambda: request(recorder)) if recorder else []

    def require(self) -> None:
        if not self._recorder():
            raise NoLog(f"There is no log in the {self._address.name}.")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._opened:
                self._opened.datastore.close()


def _key(stream: str) -> int:
    """The number of the stream's advisory lock."""
    return _FLOG << 32 | zlib.crc32(stream.encode())


def _sql(recorder: Recorder, statement: str) -> str:
    schema = recorder.datastore.schema.replace('"', '""')
    return statement.format(table=f'"{schema}".{_TABLE}')


def _is_cut_off(error: BaseException) -> bool:
    if not isinstance(error, psycopg.OperationalError) or _TURNED_AWAY.search(str(error)):
        return False
    return not error.sqlstate or error.sqlstate.startswith(_CUT_OFF)
