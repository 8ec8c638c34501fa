"""The addresses that the server answers."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext, suppress
from importlib.resources import files
from typing import Annotated, Any, TypeVar

import jinja2
import msgspec
import segno
from msgspec import Meta, Struct
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response, StreamingResponse
from starlette.routing import Route

from ...core.app.session import Session
from ...core.errors import Misuse, Refusal, SealMoved, StoreError
from ...core.language.catalogue import names
from ...core.language.unfinished import spelled, unfinished
from ...core.model.viewer import Viewer
from ...projections import shapes
from ..prompt.candidates import candidates, matching
from ..prompt.choices import Lookup
from . import guards
from .feed import opened_up
from .guards import Rejected
from .links import Links, Tokens
from .permissions import Forbidden, may_give, may_use
from .streams import Stream, Streams
from .table import NotFound, Table

T = TypeVar("T")
_STATUSES = {Forbidden: 403, NotFound: 404, SealMoved: 409, StoreError: 503}
_MOST_CANDIDATES = 60
_TYPES = {"js": "text/javascript", "css": "text/css"}
_FOLDERS = {"web": f"{__package__}.static", "parts": "fightlog.projections.exports.report.parts"}


class Sent(Struct, forbid_unknown_fields=True):
    line: str
    key: str | None = None
    seal: str | None = None


class Seen(Struct, forbid_unknown_fields=True):
    seals: Annotated[list[str], Meta(max_length=100)]


class Revocation(Struct, forbid_unknown_fields=True):
    character: str | None = None


class Call(Struct):
    """A request from someone whose token is good."""

    viewer: Viewer
    fight: str
    query: dict[str, str]
    body: bytes

    def read(self, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(self.body, type=kind)
        except (ValueError, RecursionError) as error:
            example = 'A command is {"line": "next"}, with "key" and "seal" if you wish.'
            raise Misuse(f"The body cannot be read: {error}.", example) from None


class Api:
    """`address` is where the players' phones find the server."""

    def __init__(self, table: Table, links: Links, streams: Streams, address: str) -> None:
        self._table, self._links, self._streams, self._address = table, links, streams, address
        self._rates = guards.Rates()
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def routes(self) -> list[Route]:
        fight, door = "/api/fights/{fight:path}", self._door
        return [
            Route("/api/events", self.events),
            Route("/api/commands", door(self.command), methods=["POST"]),
            Route("/api/tokens", door(self.tokens, referee=True)),
            Route("/api/links", door(self.links, referee=True)),
            Route("/api/revoke", door(self.revoke, referee=True), methods=["POST"]),
            Route("/api/simulation", door(self.simulation, referee=True)),
            Route("/api/simulation/stop", door(self.stop, referee=True), methods=["POST"]),
            Route(f"{fight}/status", door(self.status)),
            Route(f"{fight}/events", self.events),
            Route(f"{fight}/commands", door(self.command), methods=["POST"]),
            Route(f"{fight}/moment", door(self.moment)),
            Route(f"{fight}/action", door(self.action)),
            Route(f"{fight}/completions", door(self.completions)),
            Route(f"{fight}/seals", door(self.seals), methods=["POST"]),
            Route(
                f"{fight}/roster", door(self.roster, True, guards.UPLOAD_BYTES), methods=["POST"]
            ),
        ]

    def _admit(self, request: Request) -> tuple[str, Viewer]:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        viewer = self._links.viewer(token) if scheme.lower() == "bearer" else None
        if viewer is None:
            raise Rejected(401, "This link is not good, or no longer.", "Ask the referee for one.")
        limit = guards.REFEREE_REQUESTS if viewer.referee else guards.PLAYER_REQUESTS
        self._rates.spend(token, limit)
        return token, viewer

    def _door(
        self, answer: Callable[[Call], Any], referee: bool = False, most: int = guards.BODY_BYTES
    ) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            token, viewer = self._admit(request)
            if referee and not viewer.referee:
                raise Forbidden("That is for the referee.", "Use the referee's link.")
            body, name = await guards.body_of(request, most), request.path_params.get("fight", "")
            call = Call(viewer, name, dict(request.query_params), body)
            # A player's requests take turns, so that no one phone can keep the server busy.
            async with nullcontext() if viewer.referee else self._turns[token]:
                response = await run_in_threadpool(lambda: _json(answer(call)))
            if request.method == "POST":
                self._streams.stir()
            return response

        return endpoint

    async def events(self, request: Request) -> Response:
        token, viewer = self._admit(request)
        name, streams = request.path_params.get("fight"), self._streams
        fight = await run_in_threadpool(self._table.fight, name, viewer) if name else None
        if sum(stream.token == token for stream in streams.open.copy()) >= guards.STREAMS_A_LINK:
            reason = f"The limit is {guards.STREAMS_A_LINK} open pages or streams for one link."
            raise Rejected(429, reason, "Close some.")
        return _EventStream(Stream(token, viewer, fight), streams)

    def command(self, call: Call) -> Any:
        sent = call.read(Sent)
        given = {"key": sent.key, "if_seal": sent.seal}
        terms = {name: value for name, value in given.items() if value is not None}
        return self._table.answer(call.fight, call.viewer, sent.line, terms)

    def status(self, call: Call) -> Any:
        return self._table.answer(call.fight, call.viewer, "status", {})

    def _seat(self, call: Call) -> tuple[Session, Viewer]:
        fight = self._table.fight(call.fight, call.viewer)
        return Session(self._table.log, fight), self._table.seated(fight, call.viewer)

    def moment(self, call: Call) -> Any:
        session, viewer = self._seat(call)
        return self._streams.moment(session.fight, viewer, call.query.get("at", "last"))

    def action(self, call: Call) -> Any:
        session, viewer = self._seat(call)
        return opened_up(session.fight, viewer, call.query.get("at", "last"))

    def completions(self, call: Call) -> Any:
        session, viewer = self._seat(call)
        if (typed := unfinished(call.query.get("line", ""))) is None:
            return {"start": 0, "candidates": []}
        lookup = Lookup(session, viewer, local=False)
        found = candidates(lookup, typed.words, typed.partial, at_prompt=True)
        if not typed.words:
            with suppress(Refusal):
                found = [*matching(lookup.abilities.shortcuts(), typed.partial), *found]
        shown = [
            {
                "word": spelled(c.word, c.is_whole) + " " * c.is_whole,
                "shown": c.shown,
                "note": c.note,
            }
            for c in found[:_MOST_CANDIDATES]
            if _may_type(typed.words, c.word, viewer)
        ]
        return {"start": typed.start, "candidates": shown}

    def seals(self, call: Call) -> Any:
        session, _ = self._seat(call)
        with session.timeline() as timeline:
            held = set(timeline.seals)
        return {"missing": [seal for seal in call.read(Seen).seals if seal not in held]}

    def roster(self, call: Call) -> Any:
        session, _ = self._seat(call)
        query = call.query
        options = [f"--{name}={query[name]}" for name in ("hp", "ac") if query.get(name)]
        options += [f"--only={name.strip()}" for name in query.get("only", "").split(",") if name]
        options += [f"--{flag}" for flag in ("pc", "traits") if flag in query]
        return self._table.enrol(session.fight, call.query.get("name", ""), call.body, options)

    def simulation(self, call: Call) -> Any:
        return {"played": self._table.simulator.played}

    def stop(self, call: Call) -> Any:
        self._table.simulator.stop()
        return {}

    def tokens(self, call: Call) -> Tokens:
        return self._links.issued(self._table.characters(self._table.current()))

    def links(self, call: Call) -> Any:
        tokens = self.tokens(call)
        pages: list[tuple[str | None, str, str]] = [(None, "watch", tokens.players)]
        pages += [(name, "player", token) for name, token in tokens.characters.items()]
        links = [(name, f"{self._address}/{page}#{token}") for name, page, token in pages]
        return {
            "links": [
                {
                    "character": name,
                    "url": url,
                    "code": segno.make_qr(url).svg_data_uri(light="#fff"),
                }
                for name, url in links
            ]
        }

    def revoke(self, call: Call) -> Any:
        self._links.revoke(call.read(Revocation).character)
        return self.links(call)


def _may_type(before: Sequence[str], word: str, viewer: Viewer) -> bool:
    if not before:
        return may_give(word, viewer) or word not in names()
    return not word.startswith("--") or may_use(before[0], word, viewer)


class _EventStream(StreamingResponse):
    def __init__(self, stream: Stream, streams: Streams) -> None:
        super().__init__(stream.events(), media_type="text/event-stream")
        self._stream, self._streams = stream, streams
        streams.add(stream)

    async def __call__(self, *arguments: Any) -> None:
        try:
            await super().__call__(*arguments)
        finally:
            self._streams.open.discard(self._stream)


def application(api: Api, lan: bool) -> guards.SameSite:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(_FOLDERS["web"], ""), autoescape=True, trim_blocks=True
    )
    pages = {"/": "watch", "/watch": "watch", "/player": "player", "/referee": "referee"}
    html = templates.get_template("page.html")
    fixed: dict[str, Response] = {
        path: HTMLResponse(html.render(role=role)) for path, role in pages.items()
    }
    for folder, package in _FOLDERS.items():
        for file in files(package).iterdir():
            if kind := _TYPES.get(file.name.rpartition(".")[2]):
                fixed[f"/{folder}/{file.name}"] = Response(file.read_bytes(), media_type=kind)
    routes = [*api.routes(), *(Route(path, page, methods=["GET"]) for path, page in fixed.items())]
    faults = dict.fromkeys((Refusal, HTTPException, ClientDisconnect, Exception), _refused)
    return guards.SameSite(Starlette(routes=routes, exception_handlers=faults), lan)


def _json(value: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value), status, headers, "application/json")


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        error = Rejected(error.status_code, f"{error.detail}.", "The manual lists the addresses.")
    elif not isinstance(error, Refusal):
        error = Rejected(500, "fightlog failed on that.", "What was recorded stands.")
    kinds = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
    status = error.status if isinstance(error, Rejected) else next(kinds, 422)
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(status)
    return _json(shapes.refusal(error), status, headers)
