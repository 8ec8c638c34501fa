"""A store that lasts as long as the process: for each stream, a list of its rows.

eventsourcing's own scans a whole stream to find what is new in it. Looking at a fight after each
of 2,000 actions then takes 45% longer, and the share grows with the fight.
"""

from collections.abc import Sequence
from threading import RLock

from eventsourcing.persistence import StoredEvent

from .store import Clash, Store


class MemoryStore(Store):
    def __init__(self) -> None:
        self._streams: dict[str, list[StoredEvent]] = {}
        self._lock = RLock()

    def _select(self, stream: str, after: int = 0, last: bool = False) -> Sequence[StoredEvent]:
        with self._lock:
            return self._streams.get(stream, [])[-1 if last else after :]

    def _insert(self, events: Sequence[StoredEvent]) -> None:
        with self._lock:
            for event in events:
                if event.originator_version <= len(self._streams.get(str(event.originator_id), ())):
                    raise Clash
            for event in events:
                self._streams.setdefault(str(event.originator_id), []).append(event)

    def turn(self, stream: str) -> RLock:
        return self._lock

    def streams(self, prefix: str) -> list[str]:
        with self._lock:
            return [stream for stream in self._streams if stream.startswith(prefix)]
