"""The `serve` command: listening, giving out the links, and stopping cleanly."""

import asyncio
import socket
import sys
from contextlib import suppress
from ipaddress import ip_address

import ifaddr
import segno
import uvicorn

from ...core.errors import Misuse, Refusal
from ..render.output import say, say_json
from ..session import TerminalSession
from .links import Links, Tokens
from .routes import Api, application
from .streams import Streams
from .table import Table

USUAL_PORT = 8020
_LOOPBACK = "127.0.0.1"


def serve(session: TerminalSession, port: int | None, lan: bool) -> None:
    """Until Ctrl-C."""
    links = Links(session.where if isinstance(session.where, str) else ":memory:")
    table = Table(session.log, session.fight_name)
    tokens = links.issued(table.characters(table.current()))
    with _listening(USUAL_PORT if port is None else port, lan) as listener:
        port = listener.getsockname()[1]
        here = f"http://{_LOOPBACK}:{port}"
        there = f"http://{lan_address()}:{port}" if lan else here
        server = Server(table, links, there, lan)
        if session.json:
            say_json({"url": there, "tokens": tokens})
        else:
            _announce(here, there, tokens, lan)
        sys.stdout.flush()
        with suppress(KeyboardInterrupt):
            server.run([listener])


class Server(uvicorn.Server):
    """Ends its streams first, since it waits for every response to finish."""

    def __init__(self, table: Table, links: Links, address: str, lan: bool) -> None:
        self._streams, self._simulator = Streams(table, links), table.simulator
        super().__init__(uvicorn.Config(
            application(Api(table, links, self._streams, address), lan),
            log_level="error", access_log=False, server_header=False, proxy_headers=False,
            lifespan="off", ws="none", timeout_graceful_shutdown=2,
        ))  # fmt: skip

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await asyncio.to_thread(self._streams.close)
        self._simulator.stop()
        await super().shutdown(sockets)


def _listening(port: int, lan: bool) -> socket.socket:
    if not 0 <= port <= 65_535:
        raise Misuse(f"There is no port {port}.", "Give one from 0 to 65535.")
    try:
        listener = socket.create_server(("" if lan else _LOOPBACK, port))
    except OSError as error:
        reason = f"The port {port} cannot be opened: {str(error.strerror).partition(' (')[0]}."
        raise Refusal(reason, "Name another with --port N.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def lan_address() -> str:
    """From the list of interfaces. Homes use 192.168; containers and tunnels mostly do not."""
    own = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    usable = [
        ip
        for ip in own
        if isinstance(ip, str) and not (ip_address(ip).is_loopback or ip_address(ip).is_link_local)
    ]
    return min(
        usable, key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.17.")),
        default=_LOOPBACK,
    )  # fmt: skip


def _announce(here: str, there: str, tokens: Tokens, lan: bool) -> None:
    watch = f"{there}/watch#{tokens.players}"
    say(f"Referee:  {here}/referee#{tokens.referee}")
    say(f"Players:  {watch}")
    if not lan:
        say("Only this computer can reach it; --lan lets phones in.")
    elif there == here:
        say("This computer is on no network, so no phone can reach it.")
    else:
        with suppress(UnicodeError):
            segno.make_qr(watch).terminal(sys.stdout, compact=True, border=2)
        say("This is plain HTTP: use it only on a network that you trust.")
    say("Each character's own link is on the referee's screen. Ctrl-C stops the server.")
