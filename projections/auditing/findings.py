"""What an audit reports."""

from msgspec import Struct

from .fairness import DiceRow

# These make an audit fail. All other kinds are for information.
FAULTS = ("broken", "wrong", "seal")
NOT_RULINGS = ("response", "contest", "clock")


class Finding(Struct, frozen=True):
    kind: str
    action: int | None
    text: str
    fight: str | None = None
    # Who recorded it and when (ISO 8601), where that is known.
    by: str | None = None
    time: str | None = None


class Luck(Struct, frozen=True):
    """A roller's d20s. `chance` is how often fair dice stray as far to the same side."""

    name: str
    count: int
    mean: float
    chance: float
    text: str


class Deeds(Struct):
    """Who did what. Damage is counted as dealt, even past 0 HP."""

    name: str
    dealt: int = 0
    taken: int = 0
    # Healing given, and healing received.
    healing: int = 0
    healed: int = 0
    attacks: int = 0
    hits: int = 0
    criticals: int = 0


class Audit(Struct, frozen=True):
    """`ok` is false only when the record is broken or its arithmetic is wrong.

    `checked` counts the commits that were decided again, or another tool's rolls whose totals were
    added up again; `unchecked`, those that could not be.
    """

    ok: bool
    verdict: str
    subject: str
    checked: int
    unchecked: int
    findings: tuple[Finding, ...]
    dice: tuple[DiceRow, ...]
    creatures: tuple[Deeds, ...] = ()
    seal: str | None = None
    luck: tuple[Luck, ...] = ()
    seeded: bool = False
