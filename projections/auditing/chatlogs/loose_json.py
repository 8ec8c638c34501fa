"""Reading JSON whose shape nobody guarantees: a value of the wrong type reads as an empty one."""

import json
from typing import Any

JsonObject = dict[str, Any]


def record(value: object) -> JsonObject:
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def words(value: object) -> str:
    return value if isinstance(value, str) else ""


def unpacked(value: object) -> JsonObject:
    """An object, whether stored as such or as JSON inside a string."""
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return {}
    return record(value)
