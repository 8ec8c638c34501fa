"""Reading JSON whose shape nobody guarantees: a value of the wrong type reads as an empty one."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ....core.errors import Refusal

JsonObject = dict[str, Any]

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s\ufeff]*+(?:,|\]?[\s\ufeff]*+\[?)[\s\ufeff]*+(?:\]\s*+\Z)?")
_EXPORTER_KEY = r'"(?:guild|channel|dateRange|exportedAt|messageCount)\w*"'
_WRAPPER = re.compile(rf'(?s)\s*+\{{\s*+(?:{_EXPORTER_KEY}.{{0,20000}}?)?"messages"\s*+:\s*+\[')
_WRAPPER_END = re.compile(r'\s*+\]\s*+(?:,\s*+"|\})')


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


def objects(text: str, name: str) -> Iterator[tuple[int, JsonObject]]:
    """Each message with its offset: one after another, in arrays, or under the key `messages`."""
    wrapper = _WRAPPER.match(text)
    at = wrapper.end() if wrapper else 0
    while (between := _BETWEEN.match(text, at)) and between.end() < len(text):
        if wrapper and _WRAPPER_END.match(text, at):
            return
        value, at = value_at(text, name, between.end())
        if not isinstance(value, dict):
            raise _damaged(text, name, between.end(), "something other than a message")
        yield between.end(), value
    if wrapper or (text[:100].lstrip().startswith("[") and "]" not in text[at:]):
        raise _damaged(text, name, at, "no comma or closing bracket after a message")


def first_keys(text: str, name: str) -> set[str]:
    """The keys of the first few messages, by which their maker is known."""
    if re.match(r'\s*+\[\s*+(?:"|\[(?!\s*+\[))', text):
        return set()
    keys: set[str] = set()
    for _, message in islice(objects(text, name), 20):
        keys.update(message)
    return keys


def value_at(text: str, name: str, at: int) -> tuple[object, int]:
    try:
        return _DECODER.raw_decode(text, at)
    except json.JSONDecodeError as error:
        raise _damaged(text, name, min(error.pos, len(text) - 1), "broken JSON") from None
    except ValueError:
        raise _damaged(text, name, at, "a number of thousands of digits") from None
    except RecursionError:
        raise _damaged(text, name, at, "JSON nested too deeply") from None


def _damaged(text: str, name: str, at: int, cause: str) -> Refusal:
    line = text.count("\n", 0, at) + 1
    return Refusal(
        f"{name} is damaged or cut short: line {line} has {cause}.",
        "Export or copy the messages again, once nothing is writing to them.",
    )
