"""Reading text as people really save it: any common encoding and line ending."""

import codecs
import io
import os
import re
import sys
from typing import BinaryIO

from .. import limits
from ..errors import Refusal
from .paths import is_open_log

# A longer list guesses worse.
_ENCODINGS = [
    "utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "shift_jis", "utf_16_le", "utf_16_be",
]  # fmt: skip
# One accent fits several of them, and the library may rank `Zoл` above `Zoë`.
_MIXED = "[A-Za-z][\\u0400-\\u04ff\\u3000-\\uffef]|[\\u0400-\\u04ff\\u3000-\\uffef][A-Za-z]"
_LOG_HINT = "It is a log: open it as one."
_LEVELDB_FILE = re.compile(r"[0-9]{6,}\.(?:ldb|log)|CURRENT|LOCK|LOG(?:\.old)?|MANIFEST-[0-9]+")
_LEVELDB_END = bytes.fromhex("57fb808b247547db")
_NOT_TEXT = {
    b"PK\x03\x04": ("a zip archive or a spreadsheet workbook", "Unpack it, or save it as CSV."),
    b"\xd0\xcf\x11\xe0": ("an Office document", "Save it as CSV or plain text."),
    b"\x1f\x8b": ("compressed with gzip", "Unpack it first."),
    b"\x89PNG": ("a picture", "Give the text that it shows."),
    b"\xff\xd8\xff": ("a picture", "Give the text that it shows."),
    b"%PDF-": ("a PDF", "Give the text file that it was made from."),
    b"{\\rtf": ("rich text", "Save it as plain text."),
    b"SQLite format 3\0": ("a database", _LOG_HINT),
}


def read_text(path: str | os.PathLike[str]) -> str:
    """The file's text, with `\\n` ending its lines."""
    return as_utf8(read_bytes(path), os.fspath(path)).decode()


def read_named(path: str | os.PathLike[str]) -> tuple[str, str]:
    """What to call it in messages, and its text. The path `-` is standard input."""
    if path != "-":
        return os.path.basename(path), read_text(path)
    return "standard input", read_stream(sys.stdin.buffer, "standard input")


def read_stream(file: BinaryIO, name: str) -> str:
    return as_utf8(stream_bytes(file), name).decode()


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    if is_open_log(path):
        raise Refusal(f"{os.fspath(path)} is a database, not text.", _LOG_HINT)
    folder, file_name = os.path.split(path)
    if _LEVELDB_FILE.fullmatch(file_name) and os.path.isfile(os.path.join(folder, "CURRENT")):
        raise _part_of_a_world(os.fspath(path))
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > limits.FILE_BYTES:
                raise _too_big()
            return file.read(size) if size else stream_bytes(file)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Refusal(f"Cannot read {os.fspath(path)}: {cause}.", "Check the path.") from None


def stream_bytes(file: BinaryIO) -> bytes:
    data = io.BytesIO()
    while block := file.read(1 << 20):
        data.write(block)
        if data.tell() > limits.FILE_BYTES:
            raise _too_big()
    return data.getvalue()


def as_utf8(data: bytes, name: str) -> bytes:
    """Its text in UTF-8. The work is done on bytes, since one emoji makes a `str` huge."""
    if data.endswith(_LEVELDB_END):
        raise _part_of_a_world(name)
    for start, (kind, hint) in _NOT_TEXT.items():
        if data.startswith(start):
            raise Refusal(f"{name} is {kind}, not text.", hint)
    if b"\0" in data or not _is_utf8(data):
        from charset_normalizer import from_bytes

        fits = from_bytes(data, cp_isolation=_ENCODINGS)
        best = min(fits, key=lambda fit: bool(re.search(_MIXED, str(fit))), default=None)
        if best is None or "\0" in str(best):
            raise Refusal(f"{name} is not a text file.", "Check that it is the file you meant.")
        data = str(best).encode()
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
    return data.removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a")


def _is_utf8(data: bytes) -> bool:
    """Most files are, and are spared the time that importing the library takes."""
    blocks = (data[start : start + (1 << 16)] for start in range(0, len(data), 1 << 16))
    try:
        return data.isascii() or all(codecs.iterdecode(blocks, "utf-8"))
    except UnicodeDecodeError:
        return False


def _too_big() -> Refusal:
    return limits.past_limit(limits.FILE_BYTES // 10**6, "MB in a file", "Split the file.")


def _part_of_a_world(name: str) -> Refusal:
    return Refusal(
        f"{name} seems to be one file of a Foundry world's database.",
        "Do not edit or convert it. To `audit` the chat, give the world's folder.",
    )
