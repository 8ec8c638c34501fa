"""People's text, for the page."""

from ....core.text.escaping import printable


def legible(text: str) -> str:
    """Lines stay lines; other control characters are written out."""
    return "\n".join(map(printable, text.split("\n")))
