"""A store that lasts as long as the process."""

from collections.abc import Sequence
from threading import Lock

from eventsourcing.persistence import IntegrityError, StoredEvent
from eventsourcing.popo import POPOAggregateRecorder

from .store import Clash, Store


class MemoryStore(Store):
    def __init__(self) -> None:
        self._recorder = POPOAggregateRecorder()
        self._lock = Lock()
        # The recorder would scan a whole stream to find that nothing is new in it.
        self._versions: dict[str, int] = {}

    def _select(
        self, stream: str, after: int | None = None, last: bool = False
    ) -> Sequence[StoredEvent]:
        if self._versions.get(stream, 0) <= (after or 0):
            return ()
        return self._recorder.select_events(stream, gt=after, desc=last, limit=1 if last else None)

    def _insert(self, events: Sequence[StoredEvent]) -> None:
        with self._lock:
            try:
                self._recorder.insert_events(events)
            except IntegrityError:
                raise Clash from None
            for event in events:
                self._versions[str(event.originator_id)] = event.originator_version

    def streams(self, prefix: str) -> list[str]:
        with self._lock:
            return [stream for stream in self._versions if stream.startswith(prefix)]

    def close(self) -> None:
        pass
