"""Keeping one fight's timeline in step with its stream in a store."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from threading import RLock

from msgspec import Struct

from ..dice.commit_dice import CommitDice
from ..dice.sources import AVERAGE, SYSTEM
from ..engine.requests import Request
from ..errors import MissingDie, Refusal, StoreError, require
from ..history.codec import open_line, seal_commit
from ..history.commits import BrokenChain, Faces
from ..history.timeline import Timeline
from ..stores.store import COMMIT_TOPIC, Clash, Row, Store
from .receipt import Receipt, receipt_for
from .sending import Sending

Ask = Callable[[MissingDie], int]
# What to record, or a function from the timeline to that, which is called anew for each attempt.
# A generator is read as the timeline moves on.
Plan = list[Request] | Callable[[Timeline], Iterable[Request]]
_TRIES = 1_000
# Rows are read so many at a time, so that a long fight is not in memory twice.
_PAGE = 200


class _Job(Struct, gc=False):
    """One call of `record`: the faces asked for each request, and this attempt's receipts."""

    plan: Plan
    sent: Sending
    dry_run: bool
    asked: dict[int, Faces] = {}
    receipts: list[Receipt] = []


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

    def record(
        self, plan: Plan, sent: Sending, dry_run: bool = False, ask: Ask | None = None
    ) -> list[Receipt]:
        """Store all that the plan asks for, or none. `ask` is called with the fight let go."""
        job = _Job(plan, sent, dry_run)
        while True:
            try:
                with self._lock:
                    if dry_run or not self._timeline.commits:
                        self._catch_up()
                    if not self._try(job):
                        self._retry(job)
                return job.receipts
            except MissingDie as missing:
                if ask is None:
                    raise
                require(ask, Callable, "`ask`", "Give a function from a MissingDie to a face.")
                faces, die = job.asked.setdefault(len(job.receipts), {}), f"d{missing.sides}"
                faces[die] = (*faces.get(die, ()), ask(missing))

    def _retry(self, job: _Job) -> None:
        """Catch up and decide again. Others must wait, or a slow decision would lose for ever."""
        for _ in range(_TRIES):
            with nullcontext() if job.dry_run else self._store.turn(self._stream):
                self._catch_up()
                if self._try(job):
                    return
        raise StoreError("Others keep writing to this fight.", "Try again in a moment.")

    def _try(self, job: _Job) -> bool:
        """False if another writer got in first."""
        timeline, sent = self._timeline, job.sent
        job.receipts = []
        try:
            if sent.key and (places := sent.sent_before(timeline)):
                job.receipts = receipts_again(timeline, places)
                return True
            if sent.seal:
                sent.check_seal(timeline)
            self._attempt(job.plan if isinstance(job.plan, list) else job.plan(timeline), job)
            return True
        except Clash:
            pass
        except StoreError:
            raise
        except Refusal:
            if not self._catch_up():
                raise
        return False

    def _catch_up(self) -> bool:
        """Apply what others have recorded. Says whether there was any."""
        found = False
        while rows := self._store.read(self._stream, len(self._timeline.commits), _PAGE):
            self._take_in(rows)
            found = True
            if len(rows) < _PAGE:
                break
        return found

    def _take_in(self, rows: Sequence[Row]) -> None:
        timeline = self._timeline
        place, seal = len(timeline.commits), timeline.seal
        try:
            for row in rows:
                place += 1
                if row.version != place or row.topic != COMMIT_TOPIC:
                    check_row(row, place)
                seal, commit = open_line(seal, row.line)
                timeline.apply(commit, seal)
        except BaseException as error:
            self._timeline = Timeline()
            if isinstance(error, BrokenChain):
                error.at(f"The fight {self._name} is damaged at commit {place}").reason += "."
            raise

    def _attempt(self, requests: Iterable[Request], job: _Job) -> None:
        """Each request meets the timeline as those before it left it; a failure takes that back."""
        sent, dry_run, receipts = job.sent, job.dry_run, job.receipts
        timeline, source = self._timeline, AVERAGE if dry_run else SYSTEM
        stored, seal = len(timeline.commits), timeline.seal
        alone = type(requests) is list and len(requests) == 1
        lines: list[bytes] = []
        refusal, kept = None, alone
        try:
            for request in requests:
                request.asked = job.asked.get(len(receipts), {})
                try:
                    commit, state = request.decide(timeline, CommitDice(timeline.ledger, source))
                except Refusal as refused:
                    if request.place:
                        refused.at(request.place)
                    if not request.optional or isinstance(refused, MissingDie):
                        raise
                    request.refused, refusal = refused, refusal or refused
                    continue
                if not dry_run:
                    seal, line = seal_commit(seal, commit := sent.stamped(commit, timeline))
                    lines.append(line)
                receipts.append(receipt_for(timeline, commit, seal, dry_run))
                if alone and dry_run:
                    return
                if alone:  # a clash then costs no rebuilding
                    self._store.append(self._stream, stored, lines)
                kept = False
                timeline.apply(commit, seal, state)
            if refusal and not receipts:
                raise refusal
            if lines and not alone:
                self._store.append(self._stream, stored, lines)
            kept = not dry_run
        finally:
            if receipts and not kept:
                self._timeline = timeline.as_it_was(stored)


def receipts_again(timeline: Timeline, places: Sequence[int]) -> list[Receipt]:
    """As they were given for these commits, which follow one another."""
    past, receipts = timeline.as_it_was(places[0]), []
    for place in places:
        commit, seal = timeline.commits[place], timeline.seals[place]
        receipts.append(receipt_for(past, commit, seal, dry_run=False))
        past.apply(commit, seal)
    return receipts


def check_row(row: Row, expected: int) -> None:
    """A store accepts gaps and any topic, so both are checked here."""
    if row.version != expected:
        raise BrokenChain(f"commit {expected} is missing, and {row.version} stands there")
    if row.topic != COMMIT_TOPIC and not row.is_commit:
        raise BrokenChain("its topic is not that of a commit")
