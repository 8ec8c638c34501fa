"""Reading text as people really save it: any common encoding and line ending."""

import codecs
import io
import os
from typing import BinaryIO

from .. import limits
from ..errors import Refusal
from .paths import is_open_log

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LOG_HINT = "To open a log, put --log FILE before the command."
_NOT_TEXT = {
    b"PK\x03\x04": ("a zip archive or a spreadsheet workbook", "Unpack it, or save it as CSV."),
    b"\xd0\xcf\x11\xe0": ("an Office document", "Save it as CSV or plain text."),
    b"\x1f\x8b": ("compressed with gzip", "Unpack it first."),
    b"%PDF-": ("a PDF", "Give the text file that it was made from."),
    b"{\\rtf": ("rich text", "Save it as plain text."),
    b"SQLite format 3\0": ("a database", _LOG_HINT),
}


def read_text(path: str | os.PathLike[str]) -> str:
    """The file's text, with `\\n` ending its lines."""
    return _as_text(read_bytes(path), os.fspath(path))


def read_stream(file: BinaryIO, name: str) -> str:
    return _as_text(stream_bytes(file), name)


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    if is_open_log(path):
        raise Refusal(f"{os.fspath(path)} is a database, not text.", _LOG_HINT)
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
    """Its text in UTF-8. Most files are that already, and one emoji would make a `str` huge."""
    if data.startswith(tuple(_NOT_TEXT)) or b"\0" in data or not _is_utf8(data):
        return _as_text(data, name).encode()
    return _plain_line_ends(data).removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a")


def _is_utf8(data: bytes) -> bool:
    blocks = (data[start : start + (1 << 16)] for start in range(0, len(data), 1 << 16))
    try:
        return data.isascii() or all(codecs.iterdecode(blocks, "utf-8"))
    except UnicodeDecodeError:
        return False


def _plain_line_ends(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _as_text(data: bytes, name: str) -> str:
    for start, (kind, hint) in _NOT_TEXT.items():
        if data.startswith(start):
            raise Refusal(f"{name} is {kind}, not text.", hint)
    encoding = next((code for mark, code in _MARKS if data.startswith(mark)), None)
    encoding = encoding or _unmarked_utf16(data[:400])
    if encoding in (None, "utf-8-sig"):
        # Done on the bytes, since one emoji makes each copy of the text four times their size.
        data = _plain_line_ends(data)
    text = _decode(data, encoding, name)
    del data
    if "\0" in text:
        raise Refusal(f"{name} is not a text file.", "Check that it is the file you meant.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").rstrip("\x1a")


def _too_big() -> Refusal:
    return limits.past_limit(limits.FILE_BYTES // 10**6, "MB in a file", "Split the file.")


def _decode(data: bytes, encoding: str | None, name: str) -> str:
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or error.reason == "unexpected end of data":
            line = error.object.count(b"\n", 0, error.start) + 1
            raise Refusal(
                f"{name} is damaged or cut short: line {line} is not {error.encoding}.",
                "Save it again as UTF-8.",
            ) from None
    return _legacy(data, name)


def _unmarked_utf16(head: bytes) -> str | None:
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) * 3 < len(head) or min(even, odd) * 10 > len(head):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _legacy(data: bytes, name: str) -> str:
    """Text in a code page. A few accents among ASCII are too little to guess from: Windows wins."""
    sample = data[:200_000]
    beyond_ascii = [byte > 127 for byte in sample]
    in_runs = sum(map(all, zip(beyond_ascii, beyond_ascii[1:], beyond_ascii[2:], strict=False)))
    encoding = "cp1252"
    if in_runs * 5 > sum(beyond_ascii):
        from charset_normalizer import from_bytes

        if best := from_bytes(sample).best():
            encoding = best.encoding
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        raise Refusal(f"{name} is not text in a known encoding.", "Save it as UTF-8.") from None
