"""Reading a `postgresql://` URL, and speaking of it without its password."""

import os
import re

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from ..errors import StoreError

# With a stray @, / or ?, libpq would take part of the password for a host or a database.
_UNAMBIGUOUS = re.compile(r"postgres(?:ql)?://(?:[^@/?]*@)?[^@\0]*")
# So that a server that has vanished without a word is given up on.
_DEFAULTS = {
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
    "fallback_application_name": "fightlog",
}
_FIX_URL = "The form is postgresql://USER:PASSWORD@HOST:PORT/DATABASE"
_CAUSES = (
    (
        r"authentication failed|role .* does not exist|not permitted to log in",
        "refused the user name or the password",
        f"{_FIX_URL}.",
    ),
    ("no password supplied", "needs a password", "Put it in the URL, PGPASSWORD or ~/.pgpass."),
    (r"database .* does not exist", "does not exist", "Check its name, or make it with createdb."),
    ("pg_hba.conf", "does not let this user in from here", "See the server's pg_hba.conf."),
    (r"resolve host|translate host", "cannot be found", "Check the host's name."),
    ("timeout expired", "does not answer", "Check the host, the port and any firewall."),
    (
        r"Connection refused|Is the server running|No route|unreachable",
        "cannot be reached",
        "Check the host and the port, and that the server is running.",
    ),
    (
        r"permission denied",
        "does not allow this user to do that",
        "Writing needs SELECT and INSERT on fightlog_events, and the first fight CREATE too.",
    ),
    ("read-only transaction", "is read-only", "Write to the primary server."),
    ("No space left", "cannot be written, as its disk is full", "Free some; nothing was lost."),
    ("relation .* does not exist", "has lost its log", "Import your exports, or open a backup."),
    (
        "get a connection|too many c|connection slots",
        "has no connection to spare",
        "Try again in a moment.",
    ),
    ("lock timeout", "is locked by another program", "Try again when that has finished."),
    ("has no equivalent in encoding", "cannot hold that name", "Use a database in UTF8."),
)


class Address:
    def __init__(self, url: str) -> None:
        given = _parts(url.rstrip("\r\n"))
        # What libpq takes from PGHOST, PGCONNECT_TIMEOUT and their like.
        defaults = psycopg.pq.Conninfo.get_defaults()
        around = {o.keyword.decode(): os.fsdecode(o.val) for o in defaults if o.val}
        ours = {key: value for key, value in _DEFAULTS.items() if key not in around}
        self.conninfo = make_conninfo("", **{**ours, **given, "client_encoding": "utf8"})
        self.settings = settings = {**ours, **around, **given}
        try:
            self.timeout = max(int(settings["connect_timeout"]), 1)
        except ValueError:
            raise StoreError(
                "The connect_timeout is not a whole number of seconds.",
                "Check it in the URL and in PGCONNECT_TIMEOUT.",
            ) from None
        known = given if "service" in given else settings  # libpq alone reads that service's file
        host = known.get("host") or known.get("hostaddr") or known.get("service", "this machine")
        server = ":".join(filter(None, (host, known.get("port"))))
        self.name = " ".join(filter(None, ("database", known.get("dbname"), "on", server)))

    def explain(self, error: BaseException) -> StoreError:
        for pattern, cause, hint in _CAUSES:
            if re.search(pattern, str(error)):
                return StoreError(f"The {self.name} {cause}.", hint)
        said = str(error)
        for secret in filter(None, map(self.settings.get, ("password", "sslpassword"))):
            said = said.replace(secret, "***")
        said = re.split("failed: |FATAL: +|is bad: ", said.partition("\n")[0])[-1].rstrip(".")
        return StoreError(f"The {self.name} cannot be used: {said}.", "Check the URL and server.")


def _parts(url: str) -> dict[str, str]:
    try:
        if _UNAMBIGUOUS.fullmatch(url):
            given = {key: str(value) for key, value in conninfo_to_dict(url).items()}
            if re.fullmatch("[0-9,]*", given.get("port", "")):
                return given
    except (psycopg.Error, ValueError) as error:
        if unknown := re.search('invalid URI query parameter: (".*")', str(error)):
            # After `password=`, it may be the rest of a password that holds an &.
            name = "beside its password" if "password=" in url else unknown[1]
            raise StoreError(
                f"That PostgreSQL URL has an unknown parameter {name}.",
                "It takes libpq's, such as sslmode; a schema is options=-csearch_path%3DNAME.",
            ) from None
    raise StoreError(
        "That PostgreSQL URL cannot be read.",
        f"{_FIX_URL}; in a password write @ as %40, / as %2F, ? as %3F and % as %25.",
    )
