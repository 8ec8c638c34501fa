"""A program in a real pseudo-terminal, and what its screen shows."""

import os
import time

import pexpect
import pyte
import pytest

PATIENCE = 30


class Terminal:
    def __init__(self, command, rows=24, columns=80, **env):
        if os.name != "posix":
            pytest.skip("needs a POSIX terminal")
        self.screen = pyte.Screen(columns, rows)
        self.raw = b""
        self._stream = pyte.ByteStream(self.screen)
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLUMNS", "LINES")
        }
        env = {**inherited, "TERM": "xterm", "PYTHONUTF8": "1", **env}
        self.child = pexpect.spawn(command[0], command[1:], env=env, dimensions=(rows, columns))
        self.child.delaybeforesend = None
        self.child.ptyproc.delayafterclose = 0.01

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def lines(self):
        return [line.rstrip() for line in self.screen.display]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def typed(self):
        """The line that the cursor is on, as far as the cursor."""
        return self.screen.display[self.screen.cursor.y][: self.screen.cursor.x]

    def send(self, keys):
        self.child.send(keys.encode())

    def _read(self):
        try:
            data = self.child.read_nonblocking(65536, 0.05)
        except pexpect.TIMEOUT:
            return
        self.raw += data
        self._stream.feed(data)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.text
            try:
                self._read()
            except pexpect.EOF:
                raise AssertionError(f"It ended, showing:\n{self.text}") from None

    def shows(self, *texts, typed=None):
        self.until(lambda: all(t in self.text for t in texts) and typed in (None, self.typed))

    def exit_status(self):
        self.child.expect(pexpect.EOF, timeout=PATIENCE)
        return self.child.wait()
