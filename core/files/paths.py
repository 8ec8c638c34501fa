"""The paths that users give, and telling a log's files from others."""

import os
from contextlib import suppress

from ..errors import Refusal, require

AnyPath = str | os.PathLike[str]

# The SQLite files that this process has open. They must not be opened as plain files: closing one
# would cancel SQLite's locks, and other processes would then discard commits.
OPEN_LOGS: list[str] = []


def as_path(path: AnyPath) -> str:
    require(path, str | os.PathLike, "A path", "Give text or a pathlib.Path.")
    return os.fsdecode(path)


def is_open_log(path: AnyPath) -> bool:
    for file in [log + ending for log in OPEN_LOGS[:] for ending in ("", "-shm")]:
        with suppress(OSError, ValueError):
            if os.path.samefile(path, file):
                return True
    return False


def is_database(path: str) -> bool:
    if is_open_log(path):
        return True
    try:
        with open(path, "rb") as file:
            return file.seekable() and file.read(16) == b"SQLite format 3\0"
    except (OSError, ValueError):
        return False


def refuse_side_file(path: str) -> None:
    """SQLite takes a file of such a name for its own, and deletes it."""
    log, _, ending = os.path.realpath(path).rpartition("-")
    if ending in ("wal", "shm", "journal") and os.path.isfile(log) and is_database(log):
        raise Refusal(f"The name {path} belongs to the log beside it.", "Choose another name.")
