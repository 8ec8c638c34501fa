"""Naming SQLite files, writing one whole, and saying what went wrong with one."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..errors import StoreError
from ..files.paths import refuse_side_file


def is_address(path: str) -> bool:
    """Whether a server was meant: such a name must not become a file, nor be quoted."""
    return "://" in path or "password=" in path or path.startswith(("postgresql:", "postgres:"))


def as_uri(path: str) -> str:
    """As `pathlib` would give it, without the milliseconds that importing that takes."""
    plain = os.fsencode(path.replace(os.sep, "/").removeprefix("/"))
    return "file:///" + "".join(
        chr(byte) if byte < 128 and (chr(byte).isalnum() or byte in b"/._-") else f"%{byte:02X}"
        for byte in plain
    )


@contextmanager
def whole_file(path: str) -> Iterator[str]:
    """A path to write to, which becomes `path` only once it is complete."""
    if not path or "\0" in path or path in ("-", ":memory:") or is_address(path):
        raise StoreError("A backup is a file.", "Give a file's name, such as thursday.db.")
    path = os.path.expanduser(path)
    refuse_side_file(path)
    if os.path.lexists(path):
        raise _taken(path)
    draft = f"{os.path.abspath(path)}.{os.urandom(4).hex()}.part"
    try:
        yield draft
        _give_name(draft, path)
    except (sqlite3.Error, OSError) as error:
        raise explain(path, error) from None
    except StoreError as error:
        error.reason = error.reason.replace(draft, path)
        raise
    finally:
        for suffix in ("", "-wal", "-shm", "-journal"):
            with suppress(OSError):
                os.remove(draft + suffix)


def _give_name(draft: str, path: str) -> None:
    """A link fails if someone has just taken the name; not every file system has links."""
    try:
        os.link(draft, path)
    except OSError:
        if os.path.lexists(path):
            raise _taken(path) from None
        os.replace(draft, path)


def _taken(path: str) -> StoreError:
    return StoreError(f"{path} exists already.", "Choose a new name; a backup overwrites nothing.")


_CAUSES = (
    ("not a database", "is not a fightlog log", "Check the path; an export goes to `import`."),
    ("malformed", "is damaged or cut short", "Restore a backup, or import an export."),
    ("no such table", "is damaged", "Restore a backup, or import an export."),
    ("full", "cannot be written, as the disk is full", "Free some space; nothing was lost."),
    ("readonly", "is read-only, or its folder is", "Copy it to where you may write."),
    ("locked", "is locked by another program", "Close that program and try again."),
    ("unable to open", "cannot be opened", "Check the path, and that you may write there."),
    ("I/O", "cannot be read or written", "Check that the disk is not full; nothing was lost."),
)


def explain(name: str, error: Exception) -> StoreError:
    for words, cause, hint in _CAUSES:
        if words in str(error):
            return StoreError(f"{name} {cause}.", hint)
    return StoreError(f"{name} cannot be used: {error}.", "Check the file and its folder.")
