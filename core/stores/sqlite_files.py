"""Naming SQLite files, writing one whole, and saying what went wrong with one."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import StoreError
from ..files.writing import whole_file


def is_address(path: str) -> bool:
    """Whether a server was meant: such a name must not become a file, nor be quoted."""
    return "://" in path or "password=" in path or path.startswith(("postgresql:", "postgres:"))


@contextmanager
def backup_file(path: str, mode: int = 0o666) -> Iterator[str]:
    """A path to write to, which becomes `path` only once it is complete."""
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
    ("to open|No such|denied", "cannot be opened", "Check the path, and that you may write there."),
    ("I/O", "cannot be read or written", "Check that the disk is not full; nothing was lost."),
)


def explain(name: str, error: Exception) -> StoreError:
    for words, cause, hint in _CAUSES:
        if re.search(words, str(error)):
            return StoreError(f"{name} {cause}.", hint)
    return StoreError(f"{name} cannot be used: {error}.", "Check the file and its folder.")
