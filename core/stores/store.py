"""What a log asks of a store. Rows are only ever added."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, closing, suppress
from itertools import count

from msgspec import Struct

from ..errors import StoreError
from ..history.codec import FORMAT, format_of, newer_format

# A commit's topic names the format of its line, so that an older fightlog asks for an upgrade.
_TOPICS = {n: f"fightlog.commit/{n}" for n in range(1, FORMAT + 1)}
COMMIT_TOPIC = f"fightlog.commit/{FORMAT}"
NOTE_TOPIC = "fightlog.note/1"
LOCK_SECONDS = 30
# The recorders cannot list streams. This hops along the key, and so reads one row of each.
STREAMS = """
WITH RECURSIVE hop(id) AS (
    SELECT min(originator_id) FROM {table} WHERE originator_id >= :prefix
    UNION ALL
    SELECT (SELECT min(originator_id) FROM {table} WHERE originator_id > id)
    FROM hop WHERE substr(id, 1, length(:prefix)) = :prefix
)
SELECT id FROM hop WHERE substr(id, 1, length(:prefix)) = :prefix
"""


class Clash(Exception):
    """Another writer has appended to the stream first."""


class Row(Struct, frozen=True, gc=False):
    version: int
    topic: str
    line: bytes

    @property
    def is_commit(self) -> bool:
        """Refuses a row of a newer format outright."""
        if self.topic in _TOPICS.values():
            return True
        kind, _, version = str(self.topic).partition("/")
        if kind == "fightlog.commit" and version.isdecimal() and int(version[:9]) > FORMAT:
            raise newer_format(int(version[:9]))
        return False


class Store(ABC):
    """Streams of rows numbered from 1. A fight is one; a note, such as a name, is its last row."""

    @abstractmethod
    def read(self, stream: str, after: int = 0, most: int | None = None) -> list[Row]:
        """The rows past the version `after`, or only the first `most` of them."""

    @abstractmethod
    def _last(self, stream: str) -> Row | None: ...

    @abstractmethod
    def _insert(self, stream: str, rows: list[Row], notes: Mapping[str, Row]) -> None:
        """With the first row of each of the `notes`, all or none. `Clash` if a version is taken."""

    @abstractmethod
    def streams(self, prefix: str) -> list[str]: ...

    @abstractmethod
    def turn(self, stream: str) -> AbstractContextManager[object]:
        """Keep other writers off the stream, so that a slow one can read, decide and append once.

        The key still settles every race, so a turn that is lost costs only a `Clash`.
        """

    def close(self) -> None: ...  # noqa: B027

    def require(self) -> None:  # noqa: B027
        """Refuse if there is no log here at all."""

    def holds(self, stream: str) -> bool:
        return self._last(stream) is not None

    def append(
        self,
        stream: str,
        after: int,
        lines: Sequence[bytes],
        first_notes: Mapping[str, str] | None = None,
    ) -> None:
        rows = [Row(n, _TOPICS[format_of(line)], line) for n, line in enumerate(lines, after + 1)]
        notes = {}
        if first_notes:
            notes = {name: Row(1, NOTE_TOPIC, text.encode()) for name, text in first_notes.items()}
        self._insert(stream, rows, notes)

    def latest_note(self, stream: str) -> str | None:
        last = self._last(stream)
        return last.line.decode(errors="replace") if last else None

    def add_note(self, stream: str, text: str) -> None:
        for attempt in count(1):
            last = self._last(stream)
            row = Row(last.version + 1 if last else 1, NOTE_TOPIC, text.encode())
            with suppress(Clash):
                return self._insert(stream, [row], {})
            self.back_off(attempt)

    def back_off(self, attempt: int) -> None:
        """Wait a random moment, longer after each loss, so that writers fall out of step."""
        time.sleep(os.urandom(1)[0] / 255 * min(attempt, 20) / 1000)

    def backup(self, path: str) -> None:
        """Each stream is read at one moment, so every fight in the copy is whole."""
        from .sqlite import SQLiteStore
        from .sqlite_files import backup_file

        with backup_file(path) as draft, closing(SQLiteStore(draft)) as copy:
            listed = self.streams("")
            for stream in listed:
                copy._insert(stream, self.read(stream), {})
            # A note that was just copied may name a fight that began after the listing.
            for stream in set(self.streams("")).difference(listed):
                copy._insert(stream, self.read(stream), {})


def records(
    stream: str, rows: list[Row], notes: Mapping[str, Row]
) -> list[tuple[str, int, str, bytes]]:
    """As the columns of eventsourcing's table have them."""
    placed = [*((stream, row) for row in rows), *notes.items()]
    return [(name, row.version, row.topic, row.line) for name, row in placed]


def closed_log() -> StoreError:
    return StoreError("The log is closed.", "Open it again, and load its fights anew.")
