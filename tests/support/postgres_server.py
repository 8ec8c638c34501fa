"""A throwaway PostgreSQL server on loopback, and the fixtures that hand it to tests."""

import importlib.util
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

USER = "referee"
PASSWORD = "xyzzy-plugh"


def binaries():
    """The folder of initdb and pg_ctl, or None."""
    on_path = shutil.which("initdb")
    debian = sorted(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda p: float(p.parts[-3])
    )
    found = Path(on_path).resolve() if on_path else debian[-1] if debian else None
    return found and found.parent


def what_is_missing():
    if not all(map(importlib.util.find_spec, ("psycopg", "psycopg_pool"))):
        return 'psycopg is not installed (pip install ".[postgres]")'
    if not binaries():
        return "no PostgreSQL server is installed (no initdb on PATH or in /usr/lib/postgresql)"
    if _is_root() and subprocess.run(["id", "postgres"], capture_output=True).returncode:
        return "PostgreSQL does not run as root, and there is no user postgres"
    return None


def _is_root():
    return hasattr(os, "geteuid") and os.geteuid() == 0


class Server:
    def __init__(self, folder, fsync):
        self.folder = folder
        self.port = None
        self._fsync = "on" if fsync else "off"
        self._databases = set()

    def _run(self, program, *arguments, check=True):
        owner = {"user": "postgres", "extra_groups": []} if _is_root() else {}
        done = subprocess.run(
            [binaries() / program, "-D", self.folder / "data", *arguments],
            cwd=self.folder, capture_output=True, text=True, timeout=120, **owner,
        )  # fmt: skip
        if check and done.returncode:
            raise RuntimeError(f"{program} failed: {done.stdout}{done.stderr}")
        return not done.returncode

    def create(self):
        (self.folder / "password").write_text(PASSWORD)
        if _is_root():
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "postgres")
        self._run(
            "initdb", "--no-sync", "--no-locale", "--encoding=UTF8", "--auth=scram-sha-256",
            f"--username={USER}", "--pwfile=password",
        )  # fmt: skip
        # Another process may take a free port before the server does.
        for last in (False, False, True):
            with socket.create_server(("127.0.0.1", 0)) as probe:
                self.port = probe.getsockname()[1]
            if self.start(check=last):
                return

    def start(self, check=True):
        options = (
            f"-h 127.0.0.1 -p {self.port} -c unix_socket_directories='' -c fsync={self._fsync}"
        )
        return self._run("pg_ctl", "start", "-w", "-l", "server.log", "-o", options, check=check)

    def stop(self, mode="immediate", check=True):
        """`immediate` is a crash: the next start recovers from the write-ahead log."""
        self._run("pg_ctl", "stop", "-w", "-m", mode, check=check)

    def url(self, database="postgres"):
        return f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def empty_database(self, name="games"):
        """Its URL. A database is used again, since making and removing one is slow."""
        if name in self._databases:
            sql(self.url(name), "DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        else:
            sql(self.url(), f"CREATE DATABASE {name}")
            self._databases.add(name)
        return self.url(name)


def sql(url, statement):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@contextmanager
def throwaway_server(fsync=False):
    with tempfile.TemporaryDirectory(prefix="fightlog-postgres-") as folder:
        server = Server(Path(folder), fsync)
        try:
            server.create()
            yield server
        finally:
            server.stop(check=False)


@pytest.fixture(scope="session")
def postgres_server():
    """One for each pytest process, so that a test may stop it."""
    if missing := what_is_missing():
        required = os.environ.get("FIGHTLOG_REQUIRE_POSTGRES") == "1"
        (pytest.fail if required else pytest.skip)(missing)
    with throwaway_server() as server:
        yield server


@pytest.fixture
def postgres_url(postgres_server):
    """The URL of an empty database."""
    return postgres_server.empty_database()
