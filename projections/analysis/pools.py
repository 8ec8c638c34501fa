"""Dice that are rerolled or raised one by one, taken without a fork for each."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

from ...core.dice.evaluation import Evaluator, Roller
from ...core.dice.notation import Pool
from ...core.errors import Refusal
from ...core.rules.context import RuleContext
from .unknowns import Chances, Unknown

_MOST_DICE, _MOST_SIDES = 100, 20


class SummingContext(RuleContext):
    def evaluator(self, who: str, purpose: str, role: str = "") -> Evaluator:
        return _Summing(self.roller(who, purpose, role), self.overrun)


class _Summing(Evaluator):
    """A die gives way to what it comes to, unless some rule goes on to look at its face."""

    def _pool(self, pool: Pool, roll: Roller, kept: list[tuple[int, int]]) -> tuple[int, str]:
        if not ((pool.suffixes or self.worth) and _is_die_by_die(pool)):
            return super()._pool(pool, roll, kept)
        faces: list[Any] = [roll(pool.sides) for _ in range(pool.count)]
        first = faces[0]
        if not (all(isinstance(face, Unknown) for face in faces) and first.branch.may_sum(first)):
            return super()._pool(pool, _first(faces, roll), kept)
        self.rolled += pool.count
        kept += ((pool.sides, face) for face in faces)
        sides = range(1, pool.sides + 1)
        worth = tuple(self.worth(pool.sides, face) if self.worth else face for face in sides)
        return first.branch.summed(faces, _one_die(pool, worth)), "?"


def _is_die_by_die(pool: Pool) -> bool:
    names = [suffix.name for suffix in pool.suffixes]
    small = 0 < pool.count <= _MOST_DICE and pool.sides <= _MOST_SIDES
    return small and {*names} <= {"ro", "mi", "ma"} and names.count("ro") < 2


@cache
def _one_die(pool: Pool, worth: tuple[int, ...]) -> Chances:
    """By the ordinary evaluator, on every face and every face of its reroll."""
    chances: Chances = {}
    for faces in product(range(1, pool.sides + 1), repeat=2):
        roll = _first([*faces], lambda sides: 1)
        evaluator = Evaluator(roll, _refuse, worth=lambda _, face: worth[face - 1])
        total, _ = evaluator.work(Pool(1, pool.sides, pool.suffixes))
        chances[total] = chances.get(total, 0) + pool.sides**-2
    return chances


def _first(faces: list[int], then: Roller) -> Callable[[int], int]:
    left = faces[::-1]
    return lambda sides: left.pop() if left else then(sides)


def _refuse(objection: Refusal, instead: str) -> None:
    raise objection
