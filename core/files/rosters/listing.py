"""What a roster holds, whatever its format, before its values are understood."""

from msgspec import Struct

from ... import limits
from ...errors import Refusal

MOST_CHARACTERS = 2_000_000


class RosterEntry(Struct, frozen=True):
    """One creature's headings and values. A heading may come twice."""

    place: str
    cells: list[tuple[str, object]]


class Listing(Struct):
    """`ignored` and `skipped` name what belongs to no record."""

    records: list[RosterEntry] = []
    ignored: list[str] = []
    skipped: list[str] = []

    def add(self, place: str, cells: list[tuple[str, object]]) -> None:
        if len(self.records) == limits.CREATURES:
            raise too_long()
        self.records.append(RosterEntry(place, cells))


def too_long() -> Refusal:
    what = f"rows or {MOST_CHARACTERS // 10**6} MB in a roster"
    return limits.past_limit(limits.CREATURES, what, "List only the creatures of this fight.")
