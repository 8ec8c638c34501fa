"""The live records of a LevelDB folder. Files are only read, and no lock is taken."""

import heapq
import os
import re
import struct
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import groupby
from pathlib import Path

from chromium_reader.leveldb import KeyState, LdbFile, LogFile, ManifestFile, Record

from .....core import limits
from .....core.errors import Refusal
from ..counter import RollCounter
from ..loose_json import JsonObject, unpacked

_DATA_FILE = re.compile(r"[0-9]{6,}\.(?:ldb|sst|log)")
# What the library raises when bytes are not as it expects.
_DAMAGE = (ValueError, IndexError, OverflowError, MemoryError, OSError, struct.error)


def is_database(folder: Path) -> bool:
    return folder.is_dir() and any(map(_DATA_FILE.fullmatch, os.listdir(folder)))


def documents(folder: Path, counter: RollCounter) -> Iterator[tuple[str, JsonObject]]:
    """Each key with its latest value. Tables are sorted, so merging them holds little in memory."""
    paths = _data_files(folder)
    size = sum(path.stat().st_size for path in paths)
    reached: dict[Path, int] = {}
    done = 0
    with ExitStack() as stack:
        files = [stack.enter_context(closing(_records(path, counter))) for path in paths]
        merged = heapq.merge(*files, key=_order)
        for key, versions in groupby(merged, lambda record: record.user_key):
            latest = next(versions)
            if (step := latest.offset - reached.get(latest.origin_file, 0)) > 0:
                reached[latest.origin_file], done = latest.offset, done + step
                counter.advance(min(done, size), size)
            if latest.state is KeyState.DELETED:
                continue
            if not (document := _document(latest)):
                raise _damaged(latest.origin_file, "is damaged: a record in it is not JSON")
            yield key.decode(errors="replace"), document


def _data_files(folder: Path) -> list[Path]:
    """While Foundry runs, a table may be half written. The manifest does not list it yet."""
    paths = [path for path in folder.iterdir() if _DATA_FILE.fullmatch(path.name)]
    if not all(path.is_file() for path in paths):
        raise _damaged(folder, "holds something other than files")
    if sum(path.stat().st_size for path in paths) > limits.FILE_BYTES:
        raise limits.past_limit(limits.FILE_BYTES // 10**6, "MB in a log", "Export the chat log.")
    listed = _listed_tables(folder)
    if listed is None:
        return paths
    if missing := listed - {int(path.stem) for path in paths}:
        raise _damaged(folder / f"{min(missing):06}.ldb", "is missing")
    return [p for p in paths if p.suffix == ".log" or int(p.stem) in listed or _is_whole(p)]


def _order(record: Record) -> tuple[bytes, int]:
    return record.user_key, -record.seq


def _document(record: Record) -> JsonObject:
    return unpacked(record.value.decode(errors="replace"))


def _records(path: Path, counter: RollCounter) -> Generator[Record, None, None]:
    with _reading(path):
        if path.suffix != ".log":
            with closing(LdbFile(path)) as table:
                yield from table
            return
        with closing(LogFile(path)) as log:
            records = list(log)
    if records and records[-1].state is KeyState.LIVE and not _document(records[-1]):
        records.pop()
        counter.note("The last change was only half written, and is left out.")
    yield from sorted(records, key=_order)


def _listed_tables(folder: Path) -> set[int] | None:
    """The numbers of the tables that the manifest calls for, if there is a manifest."""
    path = max(folder.glob("MANIFEST-" + "[0-9]" * 6), default=None)
    if path is None:
        return None
    listed: set[int] = set()
    with _reading(path), closing(ManifestFile(path)) as manifest:
        for edit in manifest:
            listed -= {number for _, number in edit.deleted_files}
            listed |= {table.file_no for table in edit.new_files}
    return listed


def _is_whole(table: Path) -> bool:
    with suppress(*_DAMAGE), closing(LdbFile(table)):
        return True
    return False


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise _damaged(path, "may not be read") from None
    except _DAMAGE:
        raise _damaged(path, "is damaged or cut short") from None


def _damaged(path: Path, fault: str) -> Refusal:
    return Refusal(
        f"{path} {fault}.", "Shut the world down, and give its whole folder or a fresh copy of it."
    )
