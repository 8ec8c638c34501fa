"""The joint chances of dice, as tables with a row for each way that they may still fall."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import compress
from typing import TypeVar

T = TypeVar("T")
Terms = dict["Column", int]
# The weight of each row, and each column's values with the lowest and the highest.
Contents = tuple[list[float], list[tuple[list[int], int, int]]]


class Table:
    """The joint chances of its columns. Different tables are independent."""

    __slots__ = ("columns", "weights")

    def __init__(self, weights: list[float]) -> None:
        self.weights = weights
        self.columns: list[Column] = []

    def where(self, values: Sequence[T], taken: T) -> Contents:
        kept = [value == taken for value in values]
        columns = ([*compress(column.values, kept)] for column in self.columns)
        return contents_of([*compress(self.weights, kept)], columns)

    def fill(self, contents: Contents) -> None:
        self.weights, columns = contents
        for column, found in zip(self.columns, columns, strict=True):
            column.values, column.low, column.high = found


class Column:
    """A die, or a figure made from dice. Only columns of one `family` are merged into a sum."""

    __slots__ = ("family", "high", "key", "low", "merged", "pool", "table", "values")

    def __init__(self, table: Table, values: list[int], key: Hashable, family: Hashable) -> None:
        self.table, self.values, self.key, self.family = table, values, key, family
        self.low, self.high = min(values), max(values)
        # When it was merged, into which column, and with what.
        self.merged: tuple[int, Column, Terms] | None = None
        # Of a die that gave way to what it comes to: the key of its pool's first.
        self.pool: Hashable = None
        table.columns.append(self)


def contents_of(weights: list[float], columns: Iterable[list[int]]) -> Contents:
    return weights, [(values, min(values), max(values)) for values in columns]


def shares_of(values: Sequence[T], weights: Sequence[float]) -> dict[T, float]:
    found: dict[T, float] = {}
    for value, weight in zip(values, weights, strict=True):
        found[value] = found.get(value, 0) + weight
    whole = sum(found.values())
    return {value: weight / whole for value, weight in found.items()}
