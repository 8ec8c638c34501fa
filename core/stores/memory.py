"""A store that lasts as long as the process: for each stream, a list of its rows."""

from collections.abc import Mapping, Sequence
from threading import Lock

from eventsourcing.persistence import StoredEvent

from .store import COMMIT_TOPIC, Clash, Row, Store


class MemoryStore(Store):
    def __init__(self) -> None:
        self._streams: dict[str, list[Row]] = {}
        self._lock = Lock()

    def read(self, stream: str, after: int = 0) -> list[Row]:
        return self._streams.get(stream, [])[after:]

    def append(
        self,
        stream: str,
        after: int,
        lines: Sequence[bytes],
        first_notes: Mapping[str, str] | None = None,
    ) -> None:
        if not after:
            super().append(stream, after, lines, first_notes)
            return
        with self._lock:
            rows = self._streams[stream]
            if len(rows) != after:
                raise Clash
            if len(lines) == 1:
                rows.append(Row(after + 1, COMMIT_TOPIC, lines[0]))
            else:
                rows += [Row(n, COMMIT_TOPIC, line) for n, line in enumerate(lines, after + 1)]

    def _select(
        self, stream: str, after: int | None = None, last: bool = False
    ) -> Sequence[StoredEvent]:
        rows = self.read(stream, -1 if last else after or 0)
        return [StoredEvent(stream, row.version, row.topic, row.line) for row in rows]

    def _insert(self, events: Sequence[StoredEvent]) -> None:
        with self._lock:
            for event in events:
                if event.originator_version <= len(self._streams.get(str(event.originator_id), ())):
                    raise Clash
            for event in events:
                row = Row(event.originator_version, event.topic, event.state)
                self._streams.setdefault(str(event.originator_id), []).append(row)

    def streams(self, prefix: str) -> list[str]:
        with self._lock:
            return [stream for stream in self._streams if stream.startswith(prefix)]

    def close(self) -> None:
        pass
