"""Reading a `postgresql://` URL, and speaking of it without its password."""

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
        r"permission denied|no schema has been selected",
        "does not allow this user to do that",
        "Writing needs SELECT and INSERT on fightlog_events, and the first fight CREATE too.",
    ),
    ("read-only transaction", "is read-only", "Write to the primary server."),
    ("No space left", "cannot be written, as its disk is full", "Free some; nothing was lost."),
    ("lock timeout", "is locked by another program", "Try again when that has finished."),
    ("has no equivalent in encoding", "cannot hold that name", "Use a database in UTF8."),
)


class Address:
    def __init__(self, url: str) -> None:
        try:
            if not _UNAMBIGUOUS.fullmatch(url):
                raise ValueError
            given = {key: str(value) for key, value in conninfo_to_dict(url).items()}
            self.settings = {**_DEFAULTS, **given, "client_encoding": "utf8"}
            self.conninfo = make_conninfo("", **self.settings)
            self.timeout = max(int(self.settings["connect_timeout"]), 1)
            if not re.fullmatch("[0-9,]*", given.get("port", "")):
                raise ValueError
        except (psycopg.Error, ValueError):
            raise StoreError(
                "That PostgreSQL URL cannot be read.",
                f"{_FIX_URL}; in a password write @ as %40, / as %2F, ? as %3F and % as %25.",
            ) from None
        server = ":".join(filter(None, (given.get("host", "this machine"), given.get("port"))))
        self.name = " ".join(filter(None, ("database", given.get("dbname"), "on", server)))

    def explain(self, error: BaseException) -> StoreError:
        for pattern, cause, hint in _CAUSES:
            if re.search(pattern, str(error)):
                return StoreError(f"The {self.name} {cause}.", hint)
        said = str(error)
        for secret in filter(None, map(self.settings.get, ("password", "sslpassword"))):
            said = said.replace(secret, "***")
        said = said.partition("\n")[0].rstrip(".")
        return StoreError(f"The {self.name} cannot be used: {said}.", "Check the URL and server.")
