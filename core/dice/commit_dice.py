"""Where new faces come from while one commit is decided."""

import os
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import blake2b

from msgspec import Struct

from ..errors import MissingDie, Refusal
from .die import Die, Key, Ledger, Owner

_SPAN = 2**64
_NONE: dict[Key, Die] = {}


@lru_cache(maxsize=64)
def _keyed_hash(seed: int) -> blake2b:
    return blake2b(digest_size=8, key=str(seed).encode())


def seeded_face(seed: int, key: str, sides: int) -> int:
    """A face that depends on seed and key alone, the same on every platform."""
    attempt = 0
    while True:
        digest = _keyed_hash(seed).copy()
        digest.update(f"{attempt}|{key}".encode())
        if (number := int.from_bytes(digest.digest(), "big")) < _SPAN - _SPAN % sides:
            return number % sides + 1
        attempt += 1


def random_face(sides: int) -> int:
    fair_below = _SPAN - _SPAN % sides
    while (number := int.from_bytes(os.urandom(8), "big")) >= fair_below:
        pass
    return number % sides + 1


class CommitDice(Struct, eq=False, gc=False):
    """The ledger as it would be with this commit's dice, which the ledger does not have yet.

    A `dry` cup gives averages. One with `recorded` faces, by die id, gives those in place of the
    operating system's, so that an audit can decide a commit again.
    """

    ledger: Ledger
    dry: bool = False
    recorded: Mapping[int, int] | None = None
    seed: int | None = None
    table_only: bool = False
    ids_given: int = 0
    new: dict[Owner, dict[Key, Die]] = {}
    keyed_ids: set[int] = set()

    def owned(self, owner: Owner) -> Mapping[Key, Die]:
        return self.new.get(owner) or self.ledger.by_owner.get(owner, _NONE)

    def keep(self, die: Die) -> None:
        owned = self.new.get(die.owner)
        if owned is None:
            owned = self.new[die.owner] = self.ledger.by_owner.get(die.owner, _NONE).copy()
        owned[die.role, die.purpose, die.sides, die.nth] = die
        self.keyed_ids.add(die.id)

    def free_spares(self, dice: Iterable[Die]) -> list[Die]:
        return [
            die
            for die in dice
            if die.use == "spare"
            and die.id not in self.keyed_ids
            and die.id not in self.ledger.keyed_ids
        ]

    def next_id(self) -> int:
        self.ids_given += 1
        return self.ledger.last_id + self.ids_given

    def roll(self, owner: Owner, key: Key, who: str, rerolled: Die | None = None) -> Die:
        role, purpose, sides, nth = key
        if self.table_only:
            raise MissingDie(sides, who, purpose)
        number = self.next_id()
        if self.dry:
            return Die(number, sides, (sides + 1) // 2, who, purpose, "average", owner, role, nth)
        if self.seed is not None:
            salt = f"|{number}" if rerolled else ""
            face = seeded_face(self.seed, f"{owner}|{role}|{purpose}|{sides}|{nth}{salt}", sides)
        elif self.recorded is None:
            face = random_face(sides)
        elif not 1 <= (face := self.recorded.get(number, 0)) <= sides:
            raise Refusal(f"Its d{sides} for {purpose} is missing or impossible.", "")
        if rerolled is None:
            return Die(number, sides, face, who, purpose, "engine", owner, role, nth)
        return Die(
            number, sides, face, who, purpose, "engine", owner, role, nth,
            replaces=rerolled.id, was=rerolled.face,
        )  # fmt: skip
