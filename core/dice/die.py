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


_NONE: dict[Key, Die] = {}


class Ledger:
    """Every keyed die so far, those of undone actions included.

    Only a replay or an undone action looks one up, so they are sorted by key no sooner.
    """

    def __init__(self) -> None:
        self.last_id = 0
        self._owners: set[Owner] = set()
        self._unsorted: list[Die] = []
        self._by_owner: dict[Owner, dict[Key, Die]] = {}
        self._keyed_ids: set[int] = set()

    def enter(self, dice: Iterable[Die]) -> None:
        for die in dice:
            if die.id > self.last_id:
                self.last_id = die.id
            if die.use != "spare":
                self._owners.add(die.owner)
                self._unsorted.append(die)

    def _sort(self) -> None:
        for die in self._unsorted:
            self._by_owner.setdefault(die.owner, {})[die.key] = die
            self._keyed_ids.add(die.id)
        self._unsorted = []

    def owned(self, owner: Owner) -> dict[Key, Die]:
        if owner not in self._owners:
            return _NONE
        if self._unsorted:
            self._sort()
        return self._by_owner[owner]

    def has_keyed(self, die_id: int) -> bool:
        self._sort()
        return die_id in self._keyed_ids

    def forget(self, die: Die) -> None:
        if self.owned(die.owner).get(die.key) == die:
            del self._by_owner[die.owner][die.key]
