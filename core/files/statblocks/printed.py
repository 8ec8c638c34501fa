"""A stat block taken apart, with each part still in its own words."""

from msgspec import Struct

from .wording import Entry


class Printed(Struct):
    """`fields` has such keys as `ac`, `speed` and `immune`, and `kind` for `Large beast`.

    One with a `base` gives only what differs from that monster, and may be `without` some entries.
    """

    name: str
    fields: dict[str, str] = {}
    scores: dict[str, int] = {}
    entries: list[Entry] = []
    base: str = ""
    without: list[str] = []
