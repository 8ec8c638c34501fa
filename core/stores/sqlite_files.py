"""Naming SQLite files, reading one without a trace, writing one whole, and what went wrong."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..errors import StoreError

_ESCAPES = {ord(sign): f"%{ord(sign):X}" for sign in "%?#"}


class Changed(Exception):
    """The file changed under a reader who could not lock it."""


def is_address(path: str) -> bool:
    """Whether a server was meant: such a name must not become a file, nor be quoted."""
    return "://" in path or "password=" in path or path.startswith(("postgresql:", "postgres:"))


def as_uri(path: str, mode: str) -> str:
    return f"file:///{path.replace(os.sep, '/').removeprefix('/').translate(_ESCAPES)}?mode={mode}"


def is_read_only(path: str) -> bool:
    # In this order, since another process may create the file between the two looks.
    return os.path.isfile(path) and not all(
        os.access(place, os.W_OK) for place in (path, os.path.dirname(path))
    )


def lacks_room(error: Exception) -> bool:
    """What SQLite says when it cannot make or fill a side file."""
    return bool(re.search("I/O|is full|unable to open", str(error)))


@contextmanager
def looking_only(path: str) -> Iterator[str]:
    """The mode for one read that makes no side file. Raises `Changed` if it must be done again.

    Commits in the write-ahead file are read under its writer's locks. If it has none, the main
    file is read with no lock, and must be the same afterwards.
    """
    before = in_use, main = _footprint(path)
    try:
        yield "ro&readonly_shm=1" if in_use else "ro&immutable=1"
    except Exception:
        if _footprint(path) == before:
            raise
        _remove_stray(path)
    else:
        if in_use or _footprint(path)[1] == main:
            return
    raise Changed("it keeps changing")


def _footprint(path: str) -> tuple[bool, tuple[int, int]]:
    """Whether the write-ahead file holds anything, and the main file's time and size."""
    main, in_use = os.stat(path), False
    with suppress(FileNotFoundError):
        in_use = os.path.getsize(f"{path}-wal") > 0
    return in_use, (main.st_mtime_ns, main.st_size)


def _remove_stray(path: str) -> None:
    """If the writer left just as we came, SQLite made a side file that it could not write to."""
    with suppress(OSError, AttributeError):
        side = os.stat(f"{path}-wal")
        if not side.st_size and not os.access(path, os.W_OK) and side.st_uid == os.geteuid():
            os.remove(f"{path}-wal")


@contextmanager
def backup_file(path: str, mode: int = 0o666) -> Iterator[str]:
    """A path to write to, which becomes `path` only once it is complete."""
    from ..files.writing import whole_file

    if not path or "\0" in path or path in ("-", ":memory:") or is_address(path):
        raise StoreError("A backup is a file.", "Give a file's name, such as thursday.db.")
    draft = path
    try:
        with whole_file(os.path.expanduser(path), overwrite=False, mode=mode) as draft:
            yield draft
    except FileExistsError:
        hint = "Choose a new name; a backup overwrites nothing."
        raise StoreError(f"{path} exists already.", hint) from None
    except (sqlite3.Error, OSError) as error:
        raise explain(path, error) from None
    except StoreError as error:
        error.reason = error.reason.replace(draft, path)
        raise


_CAUSES = (
    ("not a database", "is not a fightlog log", "Check the path; an export goes to `import`."),
    ("malformed", "is damaged or cut short", "Restore a backup, or import an export."),
    ("no such table", "is damaged", "Restore a backup, or import an export."),
    ("full|No space", "cannot be written, as the disk is full", "Free some; nothing was lost."),
    ("readonly", "is read-only, or its folder is", "Copy it to where you may write."),
    ("locked", "is locked by another program", "Close that program and try again."),
    ("keeps changing", "changes too fast to be followed", "Get the right to write to it."),
    (
        "to open|No such|denied",
        "cannot be opened",
        "Check the path, and who may use the file and its -wal and -shm.",
    ),
    ("I/O", "cannot be read or written", "Check that the disk is not full; nothing was lost."),
)


def explain(name: str, error: Exception) -> StoreError:
    for words, cause, hint in _CAUSES:
        if re.search(words, str(error)):
            return StoreError(f"{name} {cause}.", hint)
    return StoreError(f"{name} cannot be used: {error}.", "Check the file and its folder.")
