"""Writing a file whole or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..errors import Refusal
from .paths import is_database, refuse_side_file


def write_text(path: str, text: str, encoding: str = "utf-8") -> None:
    """A pipe or a device cannot be replaced, so it is written as it is."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            _write(path, text, encoding)
        else:
            with whole_file(path) as draft:
                _write(draft, text, encoding)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}.", "Choose another place.") from None


def _write(path: str, text: str, encoding: str) -> None:
    with open(path, "w", encoding=encoding, newline="") as file:
        file.write(text)


@contextmanager
def whole_file(path: str, *, overwrite: bool = True, mode: int = 0o666) -> Iterator[str]:
    """The path of an empty draft, which becomes `path` when the block ends without an error.

    A file that is replaced keeps its permissions, and a new one gets `mode`, less the umask. A log
    or a read-only file is never replaced. Without `overwrite`, a taken name is a FileExistsError.
    """
    refuse_side_file(path)
    if not overwrite and os.path.lexists(path):
        raise FileExistsError(path)
    target = os.path.realpath(path)
    old = _replaceable(path) if overwrite and os.path.exists(target) else None
    draft = os.path.join(os.path.dirname(target), f"fightlog-{os.urandom(6).hex()}.part")
    os.close(os.open(draft, os.O_CREAT | os.O_EXCL, old.st_mode & 0o600 if old else mode))
    try:
        yield draft
        with open(draft, "ab") as file:
            os.fsync(file.fileno())
        if old:
            _copy_permissions(old, draft)
        (os.replace if overwrite else _give_free_name)(draft, target)
    finally:
        for ending in ("", "-wal", "-shm", "-journal"):  # the draft may be a database
            with suppress(OSError):
                os.remove(draft + ending)


def _replaceable(path: str) -> os.stat_result:
    if is_database(path):
        raise Refusal(f"{path} is a log, and would be overwritten.", "Choose another name.")
    status = os.stat(path)
    if not (status.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise Refusal(f"{path} is read-only.", "Choose another name, or allow writing to it.")
    return status


def _copy_permissions(old: os.stat_result, draft: str) -> None:
    """What the old file allowed its group is not handed to another group."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    withheld = 0 if os.stat(draft).st_gid == old.st_gid else stat.S_IRWXG
    with suppress(OSError):  # not every file system has permissions
        os.chmod(draft, old.st_mode & 0o777 & ~withheld)


def _give_free_name(draft: str, path: str) -> None:
    """A link fails if someone has just taken the name; not every file system has links."""
    try:
        os.link(draft, path)
    except OSError:
        if os.path.lexists(path):
            raise FileExistsError(path) from None
        os.replace(draft, path)
