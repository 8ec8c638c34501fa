"""Showing people's text so that no terminal obeys it."""

import re

# Controls that JSON lets stand, line separators and the marks that reorder text on a screen.
_UNSAFE_IN_JSON = "\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069"


def printable(text: str) -> str:
    """The text with anything that a terminal would obey written out as an escape."""
    if text.isprintable():
        return text
    return re.sub(f"[\x00-\x1f{_UNSAFE_IN_JSON}\ud800-\udfff]", lambda c: ascii(c[0])[1:-1], text)


def printable_json(text: str, ascii_only: bool = False) -> str:
    """The same for JSON. Such characters stand only in its strings, so it reads back the same."""
    if text.isascii() and "\x7f" not in text:
        return text
    unsafe = "[^\x00-\x7e]" if ascii_only else f"[{_UNSAFE_IN_JSON}]"
    return re.sub(
        unsafe, lambda c: "\\u" + c[0].encode("utf-16-be").hex("u", 2).replace("u", "\\u"), text
    )
