"""Commits as lines of each format, and the hash chain that seals them."""

from hashlib import sha256

import msgspec
from msgspec import Raw, Struct

from ..errors import StoreError
from .commits import BrokenChain, Commit

FORMAT = 2

_encode = msgspec.json.Encoder().encode
_read_commit = msgspec.json.Decoder(Commit).decode
# Format 2 only added keys and tags, so the same types read both.
_READERS = {1: _read_commit, 2: _read_commit}
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)
# How a line that is written here starts in each format, and the place of its commit.
_OPENINGS = {format: b'{"format":%d,"seal":"' % format for format in _READERS}
_STARTS = {b'{"format":%d,' % format: format for format in _READERS}
_START = len(b'{"format":1,')
_BODY = slice(len(_OPENINGS[1]) + 64 + len(b'","commit":'), -1)


class _Versioned(Struct, gc=False):
    format: int


class _Sealed(_Versioned, forbid_unknown_fields=True, gc=False):
    seal: str
    commit: Raw


def _sealed(previous: str, body: bytes | Raw, format: int) -> tuple[str, bytes]:
    seal = sha256(previous.encode() + body).hexdigest()
    return seal, b"".join((_OPENINGS[format], seal.encode(), b'","commit":', body, b"}"))


def seal_commit(previous: str, commit: Commit, format: int = FORMAT) -> tuple[str, bytes]:
    """The commit's seal, and the line that is both its row in a store and its line in an export."""
    return _sealed(previous, _encode(commit), format)


def open_line(previous: str, line: bytes) -> tuple[str, Commit]:
    """The seal and commit of a line, which must follow from the `previous` seal."""
    try:
        # One that is just as it was written need not be parsed to find its commit.
        if (format := _STARTS.get(line[:_START])) and (body := line[_BODY]) == body.strip():
            seal, written = _sealed(previous, body, format)
            if line == written:
                return seal, _READERS[format](body)
        sealed = msgspec.json.decode(line, type=_Sealed)
        if sealed.format not in _READERS:
            raise msgspec.ValidationError(f"there is no format {sealed.format}")
        commit: Commit = _READERS[sealed.format](sealed.commit)
    except _UNREADABLE as error:
        if (format := format_of(line)) > FORMAT:
            raise newer_format(format) from None
        raise BrokenChain(f"it cannot be read ({error})") from None
    # The hash is of the stored bytes. A line that was only laid out anew is still the same line.
    bodies = (sealed.commit, _encode(commit))
    if not any(_sealed(previous, body, sealed.format)[0] == sealed.seal for body in bodies):
        raise BrokenChain("it does not match its seal, or does not follow the one before", commit)
    return sealed.seal, commit


def format_of(line: bytes) -> int:
    """0 if the line does not say."""
    try:
        return _STARTS.get(line[:_START]) or msgspec.json.decode(line, type=_Versioned).format
    except _UNREADABLE:
        return 0


def newer_format(format: int) -> StoreError:
    return StoreError(
        f"This is in format {format}, which is newer than the format {FORMAT} that is known here.",
        "Upgrade fightlog to open it.",
    )
