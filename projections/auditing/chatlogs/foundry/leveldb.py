"""The live records of a LevelDB folder. Files are only read, and no lock is taken."""

import heapq
import os
import re
import struct
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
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
    paths = [
        path for path in folder.iterdir() if _DATA_FILE.fullmatch(path.name) and path.is_file()
    ]
    size = sum(path.stat().st_size for path in paths)
    if size > limits.FILE_BYTES:
        raise limits.past_limit(
            limits.FILE_BYTES // 10**6, "MB of messages", "Export the chat log."
        )
    _require_every_table(folder, paths)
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


def _require_every_table(folder: Path, paths: list[Path]) -> None:
    """A copy that was made while Foundry ran may lack a table, and all the rolls in it."""
    manifests = sorted(folder.glob("MANIFEST-" + "[0-9]" * 6))
    wanted: set[int] = set()
    for path in manifests[-1:]:
        with _reading(path), closing(ManifestFile(path)) as manifest:
            for edit in manifest:
                wanted -= {number for _, number in edit.deleted_files}
                wanted |= {table.file_no for table in edit.new_files}
    if missing := wanted - {int(path.stem) for path in paths}:
        raise _damaged(folder / f"{min(missing):06}.ldb", "is missing")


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
