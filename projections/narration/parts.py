"""Going through a definition."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct


def parts_of(part: Any) -> Iterator[Any]:
    """It, and all that is within it."""
    yield part
    if isinstance(part, Struct):
        part = tuple(getattr(part, field) for field in part.__struct_fields__)
    if isinstance(part, tuple | dict):
        for inner in part.values() if isinstance(part, dict) else part:
            if isinstance(inner, Struct | tuple | dict):
                yield from parts_of(inner)
