"""A server on loopback for the log in the current folder, and a client for each of its links."""

import json
import socket
import subprocess
from contextlib import contextmanager
from itertools import pairwise
from threading import Thread

import httpx

from fightlog.cli.web.links import Links
from fightlog.cli.web.serving import Server
from fightlog.cli.web.table import Table
from fightlog.core import open_log

from .table import FIGHTLOG

CRYPT = """
    new crypt
    add Mira --pc --hp 24 --ac 16 --str 16 --attacks 2 --weapon longsword --at 1,1
    add Osk --pc --hp 14 --ac 12 --weapon dagger --at 0,3
    add Orc --hp 173 --ac 13 --weapon greataxe --at 2,1
    add Zlurker --hp 9 --secret --at 7,7
    start --order Mira,Osk,Orc,Zlurker
"""


class Client:
    """`who` is `referee`, `players`, a character, or a token as it stands."""

    def __init__(self, url, tokens, fight="crypt"):
        self.url, self.fight = url, fight
        self.tokens = {**tokens.pop("characters"), **tokens}
        self.http = httpx.Client(base_url=url, trust_env=False, verify=False, timeout=20)

    def call(self, who, path, method="GET", headers=(), stream=False, **more):
        path = path if path.startswith("/") else f"/api/fights/{self.fight}/{path}"
        headers = {"Authorization": f"Bearer {self.tokens.get(who, who)}", **dict(headers)}
        return self.http.send(
            self.http.build_request(method, path, headers=headers, **more), stream=stream
        )

    def send(self, who, line, **terms):
        return self.call(who, "commands", "POST", json={"line": line, **terms})

    def __call__(self, who, line, **terms):
        """The reply to a line that must succeed."""
        response = self.send(who, line, **terms)
        assert response.status_code == 200, response.text
        return response.json()

    def events(self, who, path="events", named="status"):
        response = self.call(who, path, stream=True)
        assert response.status_code == 200
        pairs = pairwise(response.iter_lines())
        return (json.loads(data[6:]) for name, data in pairs if name == f"event: {named}")

    def link(self, who):
        page = {"referee": "referee", "players": "watch"}.get(who, "player")
        return f"{self.url}/{page}#{self.tokens[who]}"


@contextmanager
def served(port=0, lan=False):
    """In a thread. `lan` changes whom it answers, and not where it listens."""
    with open_log("fightlog.db") as log, socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        table, links = Table(log), Links("fightlog.db")
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        tokens = links.issued(table.characters(table.current()))
        server = Server(table, links, url, lan)
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        client = Client(url, {name: getattr(tokens, name) for name in tokens.__struct_fields__})
        try:
            client.http.get("/")
            yield client
        finally:
            client.http.close()
            server.should_exit = True
            thread.join()


@contextmanager
def server_process():
    command = [*FIGHTLOG, "--json", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            client = Client(**json.loads(process.stdout.readline()))
            with client.http:
                yield process, client
        finally:
            process.kill()
