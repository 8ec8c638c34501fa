"""What the user is told of a creature that came from another program's file."""

from msgspec import Struct


class Imported(Struct, frozen=True):
    """`source` says what it was taken for. `left` is on its sheet, and is for the referee."""

    name: str
    source: str
    read: tuple[str, ...]
    left: tuple[str, ...] = ()
