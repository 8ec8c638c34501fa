"""Where the face of a die comes from when nobody has entered one."""

import os
from collections.abc import Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import ClassVar, Literal

from msgspec import Struct

from ..errors import Refusal
from .die import Key, Owner

_SPAN = 2**64


class DiceSource(Struct, frozen=True):
    """The operating system's randomness, which the log cannot predict."""

    label: ClassVar[Literal["engine", "average"]] = "engine"

    def face(self, owner: Owner, key: Key, die_id: int, rerolled: bool) -> int:
        sides = key[2]
        while (number := int.from_bytes(os.urandom(8), "big")) >= _SPAN - _SPAN % sides:
            pass
        return number % sides + 1

    def in_fight(self, seed: int | None, table_dice: bool) -> "DiceSource | None":
        """What rolls in a fight that was opened so. None if only the table does."""
        return None if table_dice else self if seed is None else Seeded(seed)


class Seeded(DiceSource, frozen=True):
    """A face that depends on seed and key alone, the same on every platform."""

    seed: int

    def face(self, owner: Owner, key: Key, die_id: int, rerolled: bool) -> int:
        role, purpose, sides, nth = key
        text = f"|{owner}|{role}|{purpose}|{sides}|{nth}"
        if rerolled:
            text += f"|{die_id}"
        attempt = 0
        while True:
            digest = _keyed_hash(self.seed).copy()
            digest.update(f"{attempt}{text}".encode())
            if (number := int.from_bytes(digest.digest(), "big")) < _SPAN - _SPAN % sides:
                return number % sides + 1
            attempt += 1


@lru_cache(maxsize=64)
def _keyed_hash(seed: int) -> blake2b:
    return blake2b(digest_size=8, key=str(seed).encode())


class Recorded(DiceSource, frozen=True):
    """The faces of a stored commit, by die id, so that an audit can decide it again."""

    faces: Mapping[int, int]

    def face(self, owner: Owner, key: Key, die_id: int, rerolled: bool) -> int:
        _, purpose, sides, _ = key
        if not 1 <= (face := self.faces.get(die_id, 0)) <= sides:
            raise Refusal(f"Its d{sides} for {purpose} is missing or impossible.", "")
        return face


class Average(DiceSource, frozen=True):
    """For a dry run, which must not give a seeded die away."""

    label = "average"

    def face(self, owner: Owner, key: Key, die_id: int, rerolled: bool) -> int:
        return (key[2] + 1) // 2

    def in_fight(self, seed: int | None, table_dice: bool) -> DiceSource | None:
        return None if table_dice else self


SYSTEM, AVERAGE = DiceSource(), Average()
