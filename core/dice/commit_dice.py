"""The dice of one commit while it is decided."""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from ..errors import MissingDie
from .die import Die, Key, Ledger, Owner
from .sources import SYSTEM, DiceSource


class CommitDice(Struct, eq=False, gc=False):
    """The ledger as it would be with this commit's dice, which the ledger does not have yet."""

    ledger: Ledger
    source: DiceSource = SYSTEM
    # What rolls in this fight, which its seed or table-dice may make another source or none.
    roller: DiceSource | None = SYSTEM
    ids_given: int = 0
    new: dict[Owner, dict[Key, Die]] = {}
    keyed_ids: set[int] = set()

    def owned(self, owner: Owner) -> Mapping[Key, Die]:
        return self.new.get(owner) or self.ledger.owned(owner)

    def keep(self, die: Die) -> None:
        owned = self.new.get(die.owner)
        if owned is None:
            owned = self.new[die.owner] = self.ledger.owned(die.owner).copy()
        owned[die.role, die.purpose, die.sides, die.nth] = die
        self.keyed_ids.add(die.id)

    def free_spares(self, dice: Iterable[Die]) -> list[Die]:
        return [
            die
            for die in dice
            if die.use == "spare"
            and die.id not in self.keyed_ids
            and not self.ledger.has_keyed(die.id)
        ]

    def next_id(self) -> int:
        self.ids_given += 1
        return self.ledger.last_id + self.ids_given

    def roll(self, owner: Owner, key: Key, who: str, rerolled: Die | None = None) -> Die:
        role, purpose, sides, nth = key
        if self.roller is None:
            raise MissingDie(sides, who, purpose)
        number = self.next_id()
        face = self.roller.face(owner, key, number, rerolled is not None)
        die = Die(number, sides, face, who, purpose, self.roller.label, owner, role, nth)
        return die if rerolled is None else replace(die, replaces=rerolled.id, was=rerolled.face)
