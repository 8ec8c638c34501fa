"""The dice of a run."""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import count
from struct import unpack

from ....core.dice.action_dice import ActionDice
from ....core.dice.commit_dice import CommitDice
from ....core.dice.die import Die, Key, Owner


class Luck(dict[tuple[str, bool], Iterator[int]]):
    """Each creature's d20s have a stream, and its other dice another.

    Two fights that differ a little then meet much the same luck.
    """

    def __init__(self, seed: str) -> None:
        self._seed = seed

    def __missing__(self, key: tuple[str, bool]) -> Iterator[int]:
        self[key] = stream = _stream(f"{self._seed}/{key[0]}/{key[1]}")
        return stream


def _stream(name: str) -> Iterator[int]:
    """Numbers of 32 bits. Seeding a `Random` for each would take a tenth of a short run."""
    for block in count():
        yield from unpack("<16I", blake2b(f"{name}/{block}".encode()).digest())


class RunDice(ActionDice, kw_only=True, gc=False):
    """With no keys, which only a log needs."""

    luck: Luck

    def roll(self, sides: int, who: str, purpose: str, role: str = "") -> int:
        face = next(self.luck[who, sides == 20]) % sides + 1
        self.used.append(Die(0, sides, face, who, purpose, "engine", 0))
        return face


class KeyedDice(CommitDice, kw_only=True):
    """The same faces under the keys of a log, for a run that is to be kept."""

    luck: Luck

    def roll(self, owner: Owner, key: Key, who: str, rerolled: Die | None = None) -> Die:
        role, purpose, sides, nth = key
        face = next(self.luck[who, sides == 20]) % sides + 1
        return Die(self.next_id(), sides, face, who, purpose, "engine", owner, role, nth)
