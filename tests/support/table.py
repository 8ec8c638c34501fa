"""The command line, as the tests call it."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from fightlog.cli.main import run
from fightlog.core.language.tokens import split

ROOT = Path(__file__).parents[2]
# The command in a process of its own.
FIGHTLOG = [sys.executable, "-m", "fightlog.cli"]


class Done(NamedTuple):
    status: int
    out: str
    err: str


def _stream(data=b""):
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", write_through=True, newline="")


class Table:
    """The command line, called in this process, on the log in the current folder."""

    def call(self, line, stdin=""):
        out, err, before = _stream(), _stream(), sys.stdin
        sys.stdin = _stream(stdin.encode())
        try:
            with redirect_stdout(out), redirect_stderr(err):
                status = run(split(line) if isinstance(line, str) else line)
        finally:
            sys.stdin = before
        return Done(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    def __call__(self, line, stdin=""):
        """What a command that must succeed prints."""
        done = self.call(line, stdin)
        assert done.status == 0, done.out + done.err
        return done.out

    def run(self, script):
        """Run a script, whose `expect` and `!` lines are assertions."""
        return self("run -", dedent(script))

    def json(self, line):
        return json.loads(self(f"{line} --json"))

    def refused(self, line, status=1):
        """The message of a command that must fail with a hint and record nothing."""
        before = self.call("export").out
        done = self.call(line)
        assert done.status == status, done.out + done.err
        assert "\nHint: " in done.err
        assert self.call("export").out == before
        return done.err

    def creature(self, name):
        return next(c for c in self.json("status")["combatants"] if c["name"] == name)
