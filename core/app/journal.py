"""Keeping one fight's timeline in step with its stream in a store."""

from collections.abc import Sequence
from threading import RLock

from ..dice.commit_dice import CommitDice
from ..dice.sources import AVERAGE, SYSTEM
from ..engine.requests import Request
from ..errors import Refusal, StoreError
from ..history.codec import open_line, seal_commit
from ..history.commits import BrokenChain
from ..history.timeline import Timeline
from ..stores.store import COMMIT_TOPIC, Clash, Row, Store
from .receipt import Receipt, receipt_for

_TRIES = 1_000


class Journal:
    """As a context it gives the timeline, up to date, and keeps other threads off it."""

    def __init__(self, store: Store, stream: str, name: str) -> None:
        self._store = store
        self._stream = stream
        self._name = name
        self._lock = RLock()
        self._timeline = Timeline()

    def __enter__(self) -> Timeline:
        self._lock.acquire()
        try:
            self._catch_up()
        except BaseException:
            self._lock.release()
            raise
        return self._timeline

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def rows(self) -> Sequence[Row]:
        """As they are stored, unchecked."""
        return self._store.read(self._stream)

    def record(self, requests: Sequence[Request], dry_run: bool = False) -> list[Receipt]:
        """Decide and store. If another writer gets in first, catch up and decide again."""
        with self._lock:
            if dry_run or not self._timeline.commits:
                self._catch_up()
            for attempt in range(_TRIES):
                try:
                    return self._attempt(requests, dry_run)
                except Clash:
                    self._store.back_off(attempt)
                    self._catch_up()
                except StoreError:
                    raise
                except Refusal:
                    if not self._catch_up():
                        raise
        raise StoreError("Others keep writing to this fight.", "Try again in a moment.")

    def _catch_up(self) -> bool:
        """Apply what others have recorded. Says whether there was any."""
        timeline = self._timeline
        rows = self._store.read(self._stream, len(timeline.commits))
        if not rows:
            return False
        place, seal = len(timeline.commits), timeline.seal
        try:
            for row in rows:
                place += 1
                check_row(row, place)
                seal, commit = open_line(seal, row.line)
                timeline.apply(commit, seal)
        except BaseException as error:
            self._timeline = Timeline()
            if isinstance(error, BrokenChain):
                error.at(f"The fight {self._name} is damaged at commit {place}").reason += "."
            raise
        return True

    def _attempt(self, requests: Sequence[Request], dry_run: bool) -> list[Receipt]:
        timeline = self._timeline
        stored, seal = len(timeline.commits), timeline.seal
        receipts: list[Receipt] = []
        lines: list[bytes] = []
        touched = False
        try:
            for request in requests:
                commit, state = request.commit(
                    timeline, CommitDice(timeline.ledger, AVERAGE if dry_run else SYSTEM)
                )
                if dry_run:
                    return [receipt_for(timeline, commit, seal, dry_run)]
                seal, line = seal_commit(seal, commit)
                receipts.append(receipt_for(timeline, commit, seal, dry_run))
                lines.append(line)
                if len(lines) == len(requests):
                    self._store.append(self._stream, stored, lines)
                touched = True
                timeline.apply(commit, seal, state)
        except BaseException:
            if touched:
                self._timeline = timeline.as_it_was(stored)
            raise
        return receipts


def check_row(row: Row, expected: int) -> None:
    """A store accepts gaps and any topic, so both are checked here."""
    if row.version != expected:
        raise BrokenChain(f"commit {expected} is missing, and {row.version} stands there")
    if row.topic != COMMIT_TOPIC and not row.is_commit:
        raise BrokenChain("its topic is not that of a commit")
