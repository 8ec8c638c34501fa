"""Who is looking at a fight."""

from msgspec import Struct


class Viewer(Struct, frozen=True):
    """`Viewer()` is the players together, and `Viewer("Mira")` the one who plays Mira.

    A player sees what all of them see, and their own character even while it is secret.
    """

    character: str | None = None
    referee: bool = False


THE_REFEREE = Viewer(referee=True)
THE_PLAYERS = Viewer()
