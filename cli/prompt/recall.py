"""The lines typed at the prompt, kept between runs. Losing them is never an error."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from prompt_toolkit.history import History

_KEPT = 1_000


def _file() -> Path:
    state = os.environ.get("LOCALAPPDATA" if os.name == "nt" else "XDG_STATE_HOME", "")
    folder = Path(state) if os.path.isabs(state) else Path.home() / ".local" / "state"
    return folder / "fightlog" / "history"


class Recall(History):
    def load_history_strings(self) -> Iterable[str]:
        lines: list[bytes] = []
        with suppress(OSError, RuntimeError):
            lines = _file().read_bytes().splitlines()
            if len(lines) > 2 * _KEPT:
                _file().write_bytes(b"\n".join([*lines[-_KEPT:], b""]))
        return [line.decode(errors="replace") for line in reversed(lines[-_KEPT:])]

    def store_string(self, string: str) -> None:
        with suppress(OSError, RuntimeError):
            _file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with _file().open("ab") as file:
                file.write(string.encode(errors="replace") + b"\n")
