"""Watching the log, and sending each open stream what has changed for its viewer."""

import asyncio
from collections.abc import AsyncIterator, Callable
from operator import is_not
from threading import Event, RLock, Thread
from typing import Any

import msgspec

from ... import projections
from ...core.app.fight import Fight
from ...core.app.session import Session
from ...core.errors import Refusal
from ...core.model.viewer import THE_PLAYERS, Viewer
from ...projections import shapes
from .controls import controls, vocabulary
from .feed import Feed, FeedLine
from .links import Links
from .table import Table

# How often the log is asked what other processes have recorded, while any stream is open.
POLL_SECONDS = 0.05
# The buttons cost more to work out than the news, so they wait until that has gone out.
BREATH_SECONDS = 0.015
HEARTBEAT_SECONDS = 15
# A reader that falls this many events behind is cut off, and starts afresh when it comes back.
BACKLOG = 64


class Stream:
    """A page's follows the fight on the table. A bot's stays with the fight that it named."""

    def __init__(self, token: str, viewer: Viewer, fight: Fight | None) -> None:
        self.token, self.viewer, self.fight = token, viewer, fight
        self.moment: tuple[str, str] | None = None
        self.lines: list[FeedLine] = []
        # A page's buttons as last sent, and whether news has come since.
        self.controls, self.owed = b"", False
        self.system: dict[str, Any] = {}
        self._loop = asyncio.get_running_loop()
        self._queue: asyncio.Queue[bytes | None] = asyncio.Queue()

    def send(self, event: bytes | None) -> None:
        """From any thread. None ends it."""
        self._loop.call_soon_threadsafe(self._queue.put_nowait, event)

    @property
    def lags(self) -> bool:
        return self._queue.qsize() > BACKLOG

    async def events(self) -> AsyncIterator[bytes]:
        while True:
            try:
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    event = await self._queue.get()
            except TimeoutError:
                event = b": still here\n\n"
            if event is None:
                return
            yield event


class Streams:
    def __init__(self, table: Table, links: Links) -> None:
        self._table, self._links = table, links
        self.open: set[Stream] = set()
        self._feeds: dict[tuple[Fight, Viewer], Feed] = {}
        self._lock = RLock()
        self._stirred = Event()
        self._closed = False
        self._thread = Thread(target=self._watch, daemon=True)
        self._thread.start()

    def add(self, stream: Stream) -> None:
        self.open.add(stream)
        self.stir()

    def stir(self) -> None:
        """Look now, and not only at the next poll."""
        self._stirred.set()

    def close(self) -> None:
        self._closed = True
        self.stir()
        self._thread.join()
        for stream in self.open.copy():
            stream.send(None)

    def moment(self, fight: Fight, viewer: Viewer, ref: str) -> dict[str, Any]:
        with self._lock:
            return self._feed(fight, self._sharing(fight, viewer)).board(fight, ref)

    def _watch(self) -> None:
        told = False
        while not self._closed:
            self._stirred.wait(BREATH_SECONDS if told else POLL_SECONDS if self.open else None)
            self._stirred.clear()
            with self._lock:
                told = self._tell_all()

    def _tell_all(self) -> bool:
        """Gives whether there was news. Streams of one viewer share the work."""
        known: dict[Any, Any] = {}

        def once(work: Callable[..., Any], *arguments: Any) -> Any:
            if (key := (work, *arguments)) not in known:
                known[key] = work(*arguments)
            return known[key]

        told = False
        for stream in self.open.copy():
            try:
                fight = stream.fight or once(self._table.current)
                if stream.lags or (once(self._links.viewer, stream.token) is None):
                    self._end(stream)
                elif stream.moment != (once(_moment, fight) if fight else ("", "")):
                    self._tell(stream, fight, once)
                    told = True
                elif stream.owed and not (told or self._stirred.is_set()):
                    event, stream.owed = once(self._controls, fight, stream.viewer), False
                    if event != stream.controls:
                        stream.send(event)
                    stream.controls = event
            except Exception as error:
                is_open = isinstance(error, Refusal) and stream.viewer.referee
                reason = str(error) if is_open else "The log cannot be read just now."
                stream.send(_event("trouble", {"error": reason}))
                self._end(stream)
        return told

    def _controls(self, fight: Fight, viewer: Viewer) -> bytes:
        return _event("controls", controls(fight, self._table.seated(fight, viewer)))

    def _end(self, stream: Stream) -> None:
        self.open.discard(stream)
        stream.send(None)

    def _tell(self, stream: Stream, fight: Fight | None, once: Callable[..., Any]) -> None:
        if fight is None:
            stream.moment, stream.owed = ("", ""), False
            stream.send(_event("status", {"fight": None, "referee": stream.viewer.referee}))
            return
        viewer, is_page = once(self._table.seated, fight, stream.viewer), stream.fight is None
        news, lines = once(self._news, fight, once(self._sharing, fight, viewer), is_page)
        keep = _alike(stream.lines, lines)
        news = news | {"keep": keep, "lines": lines[keep:]}
        if is_page:
            news |= {"referee": viewer.referee, "character": viewer.character}
            if (system := once(vocabulary, fight, viewer)) != stream.system:
                news["system"] = stream.system = system
        stream.moment, stream.lines, stream.owed = (fight.name, news["seal"]), lines, is_page
        stream.send(_event("status", news))

    def _news(self, fight: Fight, viewer: Viewer, page: bool) -> tuple[dict[str, Any], Any]:
        """All of one moment: if another process records meanwhile, it is put together again."""
        with Session(self._table.log, fight).timeline():
            for _ in range(5):
                seal, feed = fight.seal, self._feed(fight, viewer)
                news = shapes.status(projections.status(fight, viewer=viewer))
                if page:
                    news["board"] = feed.board(fight)
                if fight.seal == seal:
                    break
        if page and not viewer.referee:
            del news["combatants"]
        # The earliest seal, so that a mixed moment is followed by a whole one.
        return news | {"seal": seal}, feed.lines[:]

    def _sharing(self, fight: Fight, viewer: Viewer) -> Viewer:
        """The players are all told the same, but for a character who is secret from the others."""
        own = Session(self._table.log, fight).state().creatures.get(viewer.character or "")
        return viewer if viewer.referee or (own and own.secret) else THE_PLAYERS

    def _feed(self, fight: Fight, viewer: Viewer) -> Feed:
        if (fight, viewer) not in self._feeds:
            watched = {fight, self._table.current(), *(s.fight for s in self.open.copy())}
            self._feeds = {key: feed for key, feed in self._feeds.items() if key[0] in watched}
            self._feeds[fight, viewer] = Feed(viewer)
        feed = self._feeds[fight, viewer]
        feed.catch_up(Session(self._table.log, fight))
        return feed


def _alike(sent: list[FeedLine], lines: list[FeedLine]) -> int:
    """How many stay as they were sent. Mostly all do, which one comparison shows."""
    if sent == lines[: len(sent)]:
        return len(sent)
    return [*map(is_not, sent, lines), True].index(True)


def _moment(fight: Fight) -> tuple[str, str]:
    return fight.name, fight.seal


def _event(name: str, data: dict[str, Any]) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (name.encode(), msgspec.json.encode(data))
