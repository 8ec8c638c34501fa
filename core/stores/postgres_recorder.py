"""eventsourcing's PostgreSQL aggregate recorder, fitted to tell whose write a row is."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import BoundedSemaphore
from typing import Any
from uuid import UUID

import psycopg
from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from msgspec import Struct
from psycopg.conninfo import make_conninfo
from psycopg.rows import DictRow, dict_row
from psycopg.sql import SQL, Identifier

TABLE = "fightlog_events"
COLUMNS = ["originator_id", "originator_version", "topic", "state", "write_id"]
_CONNECTIONS = 8
# "FLOG": the advisory lock under which the table is made.
_CREATION_LOCK = 0x464C4F47

_SETTINGS = """
SELECT set_config('lock_timeout', '30s', false),
    CASE current_setting('synchronous_commit')
        WHEN 'off' THEN set_config('synchronous_commit', 'on', false) END
"""
_FIND = f"""
SELECT nspname::text, array(
    SELECT attname::text FROM pg_attribute
    WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum
) AS columns
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE relname = '{TABLE}' AND nspname = ANY(current_schemas(false))
ORDER BY array_position(current_schemas(false), nspname)
"""
_CREATE = f"""
CREATE TABLE {TABLE} (
    originator_id text COLLATE "C" NOT NULL,
    originator_version bigint NOT NULL,
    topic text NOT NULL,
    state bytea NOT NULL,
    write_id uuid NOT NULL,
    PRIMARY KEY (originator_id, originator_version)
)
"""
_INSERT_ONE = SQL("INSERT INTO {} VALUES (%s, %s, %s, %b, %s)")
_INSERT_MANY = SQL(
    "INSERT INTO {} SELECT *, %s FROM unnest(%b::text[], %b::bigint[], %b::text[], %b::bytea[])"
)
_WROTE = SQL(
    "SELECT 1 FROM {} WHERE originator_id = %s AND originator_version = %s AND write_id = %s"
)
# Hops from each stream to the next along the key, and so reads one row of each.
_STREAMS = SQL("""
WITH RECURSIVE hop(id) AS (
    SELECT min(originator_id) FROM {0} WHERE originator_id >= %(prefix)s
    UNION ALL
    SELECT (SELECT min(originator_id) FROM {0} WHERE originator_id > id)
    FROM hop WHERE starts_with(id, %(prefix)s)
)
SELECT id FROM hop WHERE starts_with(id, %(prefix)s)
""")


class Write(Struct):
    """One append, however often it is sent."""

    id: UUID
    sent: bool = False


class Datastore(PostgresDatastore):
    """Connects in the caller's thread.

    The library's pool connects in the background. It reports a wrong password as a timeout, and
    after an outage it sleeps on for as long again.
    """

    def __init__(self, settings: dict[str, str]) -> None:
        self._idle: list[psycopg.Connection[DictRow]] = []
        super().__init__("", "", "", "", "", originator_id_type="text")
        self._settings = settings
        self._room = BoundedSemaphore(_CONNECTIONS)
        self.has_connected = False

    @contextmanager
    def get_connection(self) -> Iterator[psycopg.Connection[DictRow]]:
        with self._room:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                if connection.pgconn.transaction_status == psycopg.pq.TransactionStatus.IDLE:
                    self._idle.append(connection)
                else:
                    # Whatever broke this one has most likely broken the others.
                    connection.close()
                    self.close()

    def _connect(self) -> psycopg.Connection[DictRow]:
        connection = psycopg.connect(
            make_conninfo("", **self._settings), autocommit=True, row_factory=dict_row
        )
        self.has_connected = True
        try:
            connection.execute(_SETTINGS)
        except BaseException:
            connection.close()
            raise
        return connection

    def register_type_adapters(self) -> None:
        """Rows are sent as plain values, so the database needs no type of the library's."""

    def find_table(self, create: bool) -> tuple[str, list[str]] | None:
        """Its schema and its columns."""
        with self.get_connection() as connection:
            found = connection.execute(_FIND).fetchone()
            if create and not found:
                with connection.transaction():
                    connection.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
                    connection.execute("SELECT pg_advisory_xact_lock(%s)", [_CREATION_LOCK])
                    if not connection.execute(_FIND).fetchone():
                        connection.execute(_CREATE)
                found = connection.execute(_FIND).fetchone()
        return (found["nspname"], found["columns"]) if found else None

    def close(self) -> None:
        while True:
            try:
                self._idle.pop().close()
            except IndexError:
                return


class Recorder(PostgresAggregateRecorder):
    """Raises psycopg's own errors, which the library's blind retries do not catch."""

    def __init__(self, datastore: Datastore, schema: str) -> None:
        datastore.schema = schema
        super().__init__(datastore, events_table_name=TABLE)
        self._one, self._many, self._wrote, self._streams = (
            statement.format(Identifier(schema, TABLE)).as_bytes()
            for statement in (_INSERT_ONE, _INSERT_MANY, _WROTE, _STREAMS)
        )

    def _insert_stored_events(
        self, curs: psycopg.Cursor[DictRow], stored_events: Sequence[StoredEvent], **kwargs: Any
    ) -> None:
        write: Write = kwargs["write"]
        write.sent = True
        rows = [(e.originator_id, e.originator_version, e.topic, e.state) for e in stored_events]
        if len(rows) == 1:
            curs.execute(self._one, (*rows[0], write.id))
        else:
            curs.execute(self._many, (write.id, *map(list, zip(*rows, strict=True))))

    def wrote(self, event: StoredEvent, write: Write) -> bool:
        with self.datastore.cursor() as cursor:
            cursor.execute(self._wrote, (event.originator_id, event.originator_version, write.id))
            return cursor.fetchone() is not None

    def streams(self, prefix: str) -> list[str]:
        with self.datastore.cursor() as cursor:
            return [row["id"] for row in cursor.execute(self._streams, {"prefix": prefix})]
