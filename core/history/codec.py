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


class _Versioned(Struct, gc=False):
    format: int


class _Sealed(_Versioned, forbid_unknown_fields=True, gc=False):
    seal: str
    commit: Raw


_read_sealed = msgspec.json.Decoder(_Sealed).decode


def _hash(previous: str, body: bytes | Raw) -> str:
    return sha256(previous.encode() + body).hexdigest()


def seal_commit(previous: str, commit: Commit, format: int = FORMAT) -> tuple[str, bytes]:
    """The commit's seal, and the line that is both its row in a store and its line in an export."""
    body = _encode(commit)
    seal = _hash(previous, body)
    return seal, b'{"format":%d,"seal":"%b","commit":%b}' % (format, seal.encode(), body)


def open_line(previous: str, line: bytes) -> tuple[str, Commit]:
    """The seal and commit of a line, which must follow from the `previous` seal."""
    try:
        sealed = _read_sealed(line)
        if sealed.format not in _READERS:
            raise msgspec.ValidationError(f"there is no format {sealed.format}")
        commit: Commit = _READERS[sealed.format](sealed.commit)
    except _UNREADABLE as error:
        if (format := format_of(line)) > FORMAT:
            raise newer_format(format) from None
        raise BrokenChain(f"it cannot be read ({error})") from None
    # The hash is of the stored bytes. A line that was only laid out anew is still the same line.
    if sealed.seal != _hash(previous, sealed.commit) and sealed.seal != _hash(
        previous, _encode(commit)
    ):
        raise BrokenChain("it does not match its seal, or does not follow the one before", commit)
    return sealed.seal, commit


def format_of(line: bytes) -> int:
    """0 if the line does not say."""
    if line.startswith(b'{"format":%d,' % FORMAT):
        return FORMAT
    try:
        return msgspec.json.decode(line, type=_Versioned).format
    except _UNREADABLE:
        return 0


def newer_format(format: int) -> StoreError:
    return StoreError(
        f"This is in format {format}, which is newer than the format {FORMAT} that is known here.",
        "Upgrade fightlog to open it.",
    )
