"""What every request must pass, and the limits on size and rate."""

import socket
import time
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...core.errors import Refusal

BODY_BYTES = 64_000
UPLOAD_BYTES = 20_000_000
STREAMS_A_LINK = 32
# At once, and then each second.
REFEREE_REQUESTS = (1_000, 200)
PLAYER_REQUESTS = (120, 20)

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Rejected(Refusal):
    """A refusal of the request itself, with its HTTP status."""

    def __init__(self, status: int, reason: str, hint: str) -> None:
        super().__init__(reason, hint)
        self.status = status


class SameSite:
    """Turns away a page of another site, and a name that someone has pointed at this machine."""

    def __init__(self, app: ASGIApp, lan: bool) -> None:
        self._app, self._lan = app, lan
        own = socket.gethostname().lower()
        self._names = {"localhost", *((own, f"{own}.local") if lan else ())}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers, app = Headers(scope=scope), self._app
        host = headers.get("host", "")
        if not self._is_ours(host) or headers.get("origin") not in (None, f"http://{host}"):
            refusal = {"error": "That is not this server's address.", "hint": "Use its own link."}
            app = JSONResponse(refusal, 403)
        await app(scope, receive, with_headers)

    def _is_ours(self, host: str) -> bool:
        with suppress(ValueError):
            name = "" if "@" in host else urlsplit(f"//{host}").hostname or ""
            return name in self._names or ip_address(name).is_loopback or self._lan
        return False


class Rates:
    """A bucket of requests for each link."""

    def __init__(self) -> None:
        self._buckets: dict[str, tuple[float, float]] = {}

    def spend(self, token: str, limit: tuple[int, int]) -> None:
        (most, a_second), now = limit, time.monotonic()
        left, then = self._buckets.get(token, (most, now))
        left = min(most, left + (now - then) * a_second)
        if left < 1:
            raise Rejected(429, f"The limit is {a_second} requests a second.", "Wait a moment.")
        self._buckets[token] = left - 1, now


async def body_of(request: Request, most: int) -> bytes:
    too_big = Rejected(413, f"The limit is {most:,} bytes in a request.", "Send less.")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_big
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > most:
            raise too_big
    return bytes(body)
