"""The die as an event, and the ledger that keeps every key's face."""

from collections.abc import Iterable
from typing import Literal

from ..model.values import Event

# An action's number, or the name of the turn or round whose start called for the die.
Owner = int | str
# Role, purpose, sides and ordinal.
Key = tuple[str, str, int, int]


class Die(Event, frozen=True):
    """One face. It keeps its `id` however often it is used, inherited or laid aside.

    A `spare` was entered but not needed, and has no key yet; `who` and `purpose` then say what it
    was entered for. A `dormant` die was needed once. `replaces` is the id of the die that this one
    corrects or rerolls, and `was` that die's face.
    """

    id: int
    sides: int
    face: int
    who: str
    purpose: str
    source: Literal["engine", "entered", "average"]
    owner: Owner
    role: str = ""
    nth: int = 0
    use: Literal["used", "spare", "dormant"] = "used"
    replaces: int | None = None
    was: int | None = None

    @property
    def key(self) -> Key:
        return (self.role, self.purpose, self.sides, self.nth)


class Ledger:
    """Every keyed die so far, those of undone actions included."""

    def __init__(self) -> None:
        self.by_owner: dict[Owner, dict[Key, Die]] = {}
        self.keyed_ids: set[int] = set()
        self.last_id = 0

    def enter(self, dice: Iterable[Die]) -> None:
        for die in dice:
            if die.id > self.last_id:
                self.last_id = die.id
            if die.use != "spare":
                owned = self.by_owner.get(die.owner)
                if owned is None:
                    owned = self.by_owner[die.owner] = {}
                owned[die.role, die.purpose, die.sides, die.nth] = die
                self.keyed_ids.add(die.id)

    def find(self, die: Die) -> Die | None:
        """The die that now holds this one's key."""
        return self.by_owner.get(die.owner, {}).get(die.key)

    def forget(self, die: Die) -> None:
        if self.find(die) == die:
            del self.by_owner[die.owner][die.key]
