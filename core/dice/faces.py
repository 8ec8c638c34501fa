"""Faces entered at the table, and which of them a roll takes."""

from collections.abc import Mapping
from typing import Protocol, TypeVar

from msgspec import Struct

PURPOSES = (
    "attack", "damage", "critical", "extra", "bonus", "save", "check", "contest",
    "concentration", "death-save", "initiative", "hp", "healing", "roll",
)  # fmt: skip
# A face entered for the broader purpose serves these too.
_BROADER = {"critical": "damage", "extra": "damage", "contest": "check", "death-save": "save"}


class Entered(Struct, frozen=True):
    """A face with no key yet. `who` and `purpose` are empty unless it was entered for them."""

    sides: int
    face: int
    who: str
    purpose: str


class _Face(Protocol):
    @property
    def sides(self) -> int: ...
    @property
    def who(self) -> str: ...
    @property
    def purpose(self) -> str: ...


F = TypeVar("F", bound=_Face)


def entered(faces: Mapping[str, tuple[int, ...]]) -> list[Entered]:
    """From resolved keys, which are `dN` or `WHO:PURPOSE:dN` with either part empty."""
    found = []
    for key, values in faces.items():
        who, purpose, die = ["", "", *key.rsplit(":", 2)][-3:]
        found += [Entered(int(die[1:]), face, who, purpose) for face in values]
    return found


def take(pool: list[F], sides: int, who: str, purpose: str) -> F | None:
    """Remove the face meant most exactly for this roll; of equals, the first."""
    best, best_fit = None, -1
    for place, face in enumerate(pool):
        if face.sides != sides or face.who not in ("", who):
            continue
        if face.purpose and face.purpose not in (purpose, _BROADER.get(purpose)):
            continue
        fit = 2 * bool(face.who) + bool(face.purpose) + (face.purpose == purpose)
        if fit > best_fit:
            best, best_fit = place, fit
    return None if best is None else pool.pop(best)
