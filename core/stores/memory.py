"""A store that lasts as long as the process: for each stream, a list of its rows.

eventsourcing's own scans a whole stream to find what is new in it. Looking at a fight after each
of 2,000 actions then takes 45% longer, and the share grows with the fight.
"""

from collections.abc import Mapping
from threading import RLock

from .store import Clash, Row, Store


class MemoryStore(Store):
    def __init__(self) -> None:
        self._streams: dict[str, list[Row]] = {}
        self._lock = RLock()

    def read(self, stream: str, after: int = 0, most: int | None = None) -> list[Row]:
        """A list only grows, and by whole appends, so reading needs no lock."""
        return self._streams.get(stream, [])[after : most and after + most]

    def _last(self, stream: str) -> Row | None:
        return rows[-1] if (rows := self._streams.get(stream)) else None

    def _insert(self, stream: str, rows: list[Row], notes: Mapping[str, Row]) -> None:
        with self._lock:
            if rows[0].version <= len(self._streams.get(stream, ())):
                raise Clash
            if notes:
                if self._streams.keys() & notes:
                    raise Clash
                self._streams |= {name: [row] for name, row in notes.items()}
            self._streams.setdefault(stream, []).extend(rows)

    def turn(self, stream: str) -> RLock:
        return self._lock

    def streams(self, prefix: str) -> list[str]:
        with self._lock:
            return [stream for stream in self._streams if stream.startswith(prefix)]
