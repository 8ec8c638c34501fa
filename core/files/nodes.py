"""Another program's JSON or YAML, in which anything may be missing or of another type."""

import re
from collections.abc import Iterator

from .. import limits


class Node:
    """`node["hp.max"].number` is None wherever the path ends, and never an error."""

    __slots__ = ("value",)

    def __init__(self, value: object = None) -> None:
        self.value = value

    def __getitem__(self, path: str) -> "Node":
        value = self.value
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return Node(value)

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def __bool__(self) -> bool:
        return bool(self.value)

    def __iter__(self) -> Iterator["Node"]:
        """A list's items, or a table's values."""
        items = self.value.values() if isinstance(self.value, dict) else self.value
        return map(Node, items) if self.is_many else iter(())  # type: ignore[call-overload]

    @property
    def is_many(self) -> bool:
        return isinstance(self.value, dict | list)

    @property
    def pairs(self) -> list[tuple[str, "Node"]]:
        table = self.value if isinstance(self.value, dict) else {}
        return [(str(key), Node(value)) for key, value in table.items()]

    @property
    def first(self) -> "Node":
        """Of a list, or else itself."""
        return next(iter(self), Node()) if isinstance(self.value, list) else self

    @property
    def text(self) -> str:
        if isinstance(self.value, str):
            return self.value[: limits.NOTE * 2].strip()
        return "" if self.fraction is None else f"{self.fraction:g}"

    @property
    def fraction(self) -> float | None:
        value = self.value
        if isinstance(value, str) and re.fullmatch(r"\s*[+-]?[0-9]{1,7}(\.[0-9]+)?\s*", value):
            value = float(value)
        if isinstance(value, bool) or not isinstance(value, int | float):
            return None
        return value if abs(value) <= limits.NUMBER else None

    @property
    def number(self) -> int | None:
        return None if (value := self.fraction) is None else int(value)

    @property
    def whole(self) -> int:
        """0 if it is no number."""
        return self.number or 0
