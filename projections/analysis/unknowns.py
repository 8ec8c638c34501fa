"""Exact chances from ordinary code: dice whose faces stay open until something depends on them.

The rules add and compare an `Unknown` as they would an int. A comparison that could go either way
is a fork, and `branches` runs the rules once for each way through the forks. So an attack is
decided a dozen times or so, however many faces its dice have.
"""

import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import count, repeat
from typing import Any, TypeVar, cast

from .tables import Column, Contents, Table, Terms, contents_of, shares_of

T = TypeVar("T")
Chances = dict[int, float]

_ROWS_A_BRANCH = 3_000
# Dice that explode have no last branch.
_NEGLIGIBLE = 1e-13


class TooMuchWork(Exception):
    pass


class _Entangled(Exception):
    """Dice that were merged into their sum turn out to be needed apart."""


class Search:
    """What the branches of one question share: the work done, and which dice to keep apart."""

    def __init__(self, most_branches: int) -> None:
        self._most = most_branches
        self.families: dict[Hashable, int] = {}
        self.by_faces: set[Hashable] = set()
        self.serial = count(1)
        self._runs = self._rows = 0
        self.has_dice = False

    def charge(self, rows: int) -> None:
        self._rows += rows
        if self._rows > self._most * _ROWS_A_BRANCH:
            raise TooMuchWork

    def branches(self, run: Callable[["Branch"], T]) -> list[tuple[float, T]]:
        """Each result of `run`, with its chance."""
        while True:
            try:
                return list(self._explore(run))
            except _Entangled:
                continue

    def _explore(self, run: Callable[["Branch"], T]) -> Iterator[tuple[float, T]]:
        waiting: list[list[Any]] = [[]]
        while waiting:
            self._runs += 1
            if self._runs + len(waiting) > self._most:
                raise TooMuchWork
            branch = Branch(self, waiting.pop(), waiting)
            result = run(branch)
            yield branch.chance, result


class Branch:
    """One run. It follows its `trail`, then takes the first way at each fork and leaves the others.

    The trail holds what earlier runs worked out up to the fork where this one leaves them.
    """

    def __init__(self, search: Search, trail: list[Any], waiting: list[list[Any]]) -> None:
        self.chance = 1.0
        self._search, self._trail, self._waiting = search, trail, waiting
        self._steps = self._dice = 0

    def once(self, work: Callable[..., T], *arguments: Any) -> T:
        if self._steps == len(self._trail):
            self._trail.append(work(*arguments))
        self._steps += 1
        return cast(T, self._trail[self._steps - 1])

    def throw(self, sides: int, who: str, purpose: str) -> Any:
        # It names the same die in every branch.
        key = self._dice, sides, who, purpose
        self._dice += 1
        self._search.has_dice = True
        self.once(self._search.charge, sides)
        # The rules look at a d20's own face as well as at the total.
        family = key if sides == 20 else self._search.families.get(key)
        column = Column(Table([1 / sides] * sides), [*range(1, sides + 1)], key, family)
        return _Face(self, 0, {column: 1})

    def may_sum(self, first: "Unknown") -> bool:
        return next(iter(first.terms)).key not in self._search.by_faces

    def summed(self, faces: Sequence["Unknown"], each: Chances) -> Any:
        """The total of a pool's dice, given the chances of what each comes to."""
        dice = [column for face in faces for column in face.terms]
        terms = {}
        for die in dice:
            die.pool = dice[0].key
            terms[Column(Table([*each.values()]), [*each], die.key, die.family)] = 1
        return Unknown(self, 0, terms)

    def chances(self, figure: "int | Unknown") -> Chances:
        """What it may still come to in this branch."""
        if not isinstance(figure, Unknown):
            return {figure: 1.0}
        table, values = self.rows(figure)
        return self.once(shares_of, values, table.weights)

    def settle(self, table: Table, values: Sequence[T]) -> T:
        """Take one of the values, and keep only the rows that have it."""
        taken, share = self.once(self._fork, values, table.weights)
        if share is not None:
            self.chance *= share
            table.fill(self.once(table.where, values, taken))
        return cast(T, taken)

    def _fork(self, values: Sequence[T], weights: list[float]) -> tuple[T, float | None]:
        ways = [*shares_of(values, weights).items()]
        if len(ways) == 1:
            return ways[0][0], None
        first, *others = [way for way in ways if self.chance * way[1] > _NEGLIGIBLE] or ways[:1]
        self._waiting += ([*self._trail, way] for way in others)
        return first

    def rows(self, figure: "Unknown") -> tuple[Table, list[int]]:
        """The one table that it depends on, and its value in each row."""
        terms = self.merge(figure.terms)
        table = self.join(terms)
        return table, self.once(self._values, figure.base, terms, len(table.weights))

    def _values(self, base: int, terms: Terms, rows: int) -> list[int]:
        self._search.charge(rows * len(terms))
        values = [base] * rows
        for column, factor in terms.items():
            values = [x + factor * y for x, y in zip(values, column.values, strict=True)]
        return values

    def merge(self, terms: Terms) -> Terms:
        """The same sum, with independent columns replaced by their total."""
        terms = self._current(terms)
        families: dict[Hashable, Terms] = {}
        for column, factor in terms.items():
            if column.pool:
                self._search.by_faces.add(column.pool)
                raise _Entangled
            if len(column.table.columns) == 1:
                families.setdefault(column.family, {})[column] = factor
        for family, parts in families.items():
            if len(parts) > 1:
                sums = self.once(self._convolve, parts)
                key = frozenset(column.key for column in parts)
                family = self._search.families.get(key, family)
                total = Column(Table([*sums.values()]), [*sums], key, family)
                merged = next(self._search.serial), total, parts
                for column in parts:
                    column.merged = merged
        return self._current(terms)

    def _convolve(self, parts: Terms) -> Chances:
        sums = {0: 1.0}
        for column, factor in parts.items():
            self._search.charge(len(sums) * len(column.values))
            before, sums = sums, {}
            for value, share in shares_of(column.values, column.table.weights).items():
                step = factor * value
                for total, chance in before.items():
                    sums[total + step] = sums.get(total + step, 0) + chance * share
        return sums

    def _current(self, terms: Terms) -> Terms:
        """With each set of merged columns replaced by the column of their sum."""
        while merges := [column.merged for column in terms if column.merged]:
            _, total, parts = min(merges, key=operator.itemgetter(0))
            ratios = {column: terms.get(column, 0) / factor for column, factor in parts.items()}
            if len(distinct := set(ratios.values())) > 1 or min(distinct) % 1:
                for ratio in distinct:
                    family = next(self._search.serial)
                    for column in (c for c in parts if ratios[c] == ratio):
                        own = next(self._search.serial) if ratio % 1 else family
                        self._search.families[column.key] = own
                raise _Entangled
            rest = {column: factor for column, factor in terms.items() if column not in parts}
            terms = _added(rest, {total: int(min(distinct))})
        return terms

    def join(self, terms: Terms) -> Table:
        first, *others = dict.fromkeys(column.table for column in terms) or [Table([1.0])]
        for other in others:
            product = self.once(self._product, first, other)
            for column in other.columns:
                column.table = first
            first.columns += other.columns
            first.fill(product)
        return first

    def _product(self, first: Table, other: Table) -> Contents:
        left, right = len(first.weights), len(other.weights)
        self._search.charge(left * right * (len(first.columns) + len(other.columns)))
        values = [column.values * right for column in first.columns]
        values += ([x for x in column.values for _ in range(left)] for column in other.columns)
        return contents_of([x * y for y in other.weights for x in first.weights], values)


def _each(work: Callable[[Any, Any], T], values: list[int], other: float) -> list[T]:
    return [*map(work, values, repeat(other))]


def _added(terms: Terms, more: Terms, sign: int = 1) -> Terms:
    terms = terms.copy()
    for column, factor in more.items():
        if total := terms.pop(column, 0) + sign * factor:
            terms[column] = total
    return terms


def _comparison(test: Callable[[Any, Any], bool]) -> Callable[["Unknown", Any], bool]:
    def compare(self: "Unknown", other: Any) -> bool:
        if not isinstance(other, int | float | Unknown):
            return NotImplemented  # type: ignore[no-any-return]
        gap = self - other
        if not isinstance(gap, Unknown):
            return test(gap, 0)
        low, high = gap.bounds()
        if test(low, 0) == test(high, 0) == test(min(max(low, 0), high), 0):
            return test(low, 0)
        if isinstance(other, Unknown):
            self.branch.merge(self.terms)
            self.branch.merge(other.terms)
        table, values = self.branch.rows(gap)
        verdicts: list[bool] = self.branch.once(_each, test, values, 0)
        return self.branch.settle(table, verdicts)

    return compare


def _row_by_row(work: Callable[[Any, Any], Any]) -> Callable[["Unknown", Any], Any]:
    def operate(self: "Unknown", other: Any) -> Any:
        if not isinstance(other, int | float):
            other = int(other) if isinstance(other, Unknown) else other
        table, values = self.branch.rows(self)
        if not isinstance(other, int | float):
            return work(self.branch.settle(table, values), other)
        column = Column(table, self.branch.once(_each, work, values, other), None, None)
        return Unknown(self.branch, 0, {column: 1})

    return operate


class Unknown:
    """A whole number that dice decide: `base`, plus each column of `terms` times its factor."""

    __slots__ = ("base", "branch", "terms")

    def __init__(self, branch: Branch, base: int, terms: Terms) -> None:
        self.branch, self.base, self.terms = branch, base, terms

    def bounds(self) -> tuple[int, int]:
        low = high = self.base
        for column, factor in self.terms.items():
            low += factor * (column.low if factor > 0 else column.high)
            high += factor * (column.high if factor > 0 else column.low)
        return low, high

    def __add__(self, other: Any, sign: int = 1) -> Any:
        if not isinstance(other, Unknown):
            return Unknown(self.branch, self.base + sign * other, self.terms)
        base, terms = self.base + sign * other.base, _added(self.terms, other.terms, sign)
        return Unknown(self.branch, base, terms) if terms else base

    def __sub__(self, other: Any) -> Any:
        return self.__add__(other, -1)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __neg__(self) -> "Unknown":
        return Unknown(self.branch, -self.base, _added({}, self.terms, -1))

    def __abs__(self) -> "Unknown":
        return cast(Unknown, _row_by_row(lambda value, _: abs(value))(self, 0))

    def __bool__(self) -> bool:
        return self != 0

    def __index__(self) -> int:
        return self.branch.settle(*self.branch.rows(self))

    def __format__(self, spec: str) -> str:
        return format(int(self), spec)

    def __str__(self) -> str:
        return format(self)

    def __hash__(self) -> int:
        return hash(int(self))

    __radd__ = __add__
    __mul__ = __rmul__ = _row_by_row(operator.mul)
    __floordiv__, __mod__ = _row_by_row(operator.floordiv), _row_by_row(operator.mod)
    __rfloordiv__ = _row_by_row(lambda value, other: other // value)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)


class _Face(Unknown):
    """A bare face is written out only to show the working, so that need not settle it."""

    __slots__ = ()

    def __format__(self, spec: str) -> str:
        return "?"
