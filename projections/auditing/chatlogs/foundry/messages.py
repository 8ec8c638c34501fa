"""Foundry VTT chat messages: a world's `messages.db`, or the same messages in one array."""

import json
import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from .....core.errors import Refusal
from .....core.text.phrasing import clipped
from ..arithmetic import number
from ..counter import FORMATS, RollCounter, RollOrigin, compare
from ..loose_json import JsonObject, items, record, unpacked, words
from .terms import faces_in, verified

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s\ufeff]*+(?:,|\]?[\s\ufeff]*+\[?)[\s\ufeff]*+(?:\]\s*+\Z)?")
_INLINE_ROLL = re.compile(r'data-roll="(%7B[^"]*+)"')
_MESSAGE_KEYS = ("speaker", "rolls", "roll", "whisper", "$$deleted")
_SAVE_AGAIN = "Copy or export the messages again, with the world shut down."


def read(text: str, name: str, counter: RollCounter) -> None:
    """Two passes, so that only one message is ever in memory: find the latest, then read them."""
    latest: dict[str | int, int] = {}
    recognised = False
    for start, message in _values(text, name):
        counter.advance(start, 2 * len(text))
        if not isinstance(message, dict):
            if not recognised:
                break
            raise _damaged(text, name, start, "something other than a message")
        recognised = recognised or any(key in message for key in _MESSAGE_KEYS)
        key = words(message.get("_id")) or start
        latest.pop(key, None)
        if not message.get("$$deleted"):
            latest[key] = start
    if not recognised:
        raise Refusal(f"{name} is JSON, but holds no Foundry VTT chat messages.", FORMATS)

    line, counted_to = 1, 0
    for key, start in latest.items():
        counter.advance(len(text) + start, 2 * len(text))
        line += text.count("\n", counted_to, start)
        counted_to = start
        place = f"Line {line}, message {clipped(key)}" if isinstance(key, str) else f"Line {line}"
        _read_message(record(_value(text, name, start)[0]), place, counter)


def _values(text: str, name: str) -> Iterator[tuple[int, object]]:
    """Each value with its offset, whether they stand one after another or in arrays."""
    at = 0
    while (between := _BETWEEN.match(text, at)) and between.end() < len(text):
        value, at = _value(text, name, between.end())
        yield between.end(), value
    if text[:100].lstrip().startswith("[") and "]" not in text[at:]:
        raise _damaged(text, name, at, "no comma or closing bracket after a message")


def _value(text: str, name: str, at: int) -> tuple[object, int]:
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
    return Refusal(f"{name} is damaged or cut short: line {line} has {cause}.", _SAVE_AGAIN)


def _read_message(message: JsonObject, place: str, counter: RollCounter) -> None:
    alias = record(message.get("speaker")).get("alias")
    about = RollOrigin(
        place, counter.roller(alias or message.get("author") or message.get("user")), ""
    )
    stored = message.get("rolls") or message.get("roll") or []
    rolls = [unpacked(roll) for roll in (stored if isinstance(stored, list) else [stored])]
    if entries := items(record(record(message.get("flags")).get("betterrolls5e")).get("entries")):
        rolls = [roll for roll in rolls if roll.get("formula") != "0"]
        _read_better_rolls(entries, about, counter)
    elif not rolls:
        inline = _INLINE_ROLL.findall(words(message.get("content")))
        rolls = [unpacked(unquote(roll)) for roll in inline]
    for roll in rolls:
        _read_roll(roll, about, counter)


def _read_roll(roll: JsonObject, about: RollOrigin, counter: RollCounter) -> None:
    _count(roll, about.roller, counter)
    counter.check(about._replace(formula=words(roll.get("formula"))), partial(verified, roll))


def _count(roll: JsonObject, roller: str, counter: RollCounter) -> None:
    for sides, face in faces_in(roll):
        counter.count(roller, sides, face)


def _read_better_rolls(entries: list[object], about: RollOrigin, counter: RollCounter) -> None:
    """The Better Rolls module's card: d20s that share a bonus, and damage, alone or in groups."""
    waiting = entries[::-1]
    while waiting:
        entry = record(waiting.pop())
        if entry.get("type") == "multiroll":
            _read_multiroll(entry, about, counter)
            continue
        waiting += reversed(items(entry.get("entries")))
        # The backup is a copy of the critical dice, and all that is left if they were taken back.
        critical = entry.get("critRoll") or entry.get("_critBackup")
        for roll in filter(None, (entry.get("roll"), entry.get("baseRoll"), critical)):
            _read_roll(unpacked(roll), about, counter)


def _read_multiroll(entry: JsonObject, about: RollOrigin, counter: RollCounter) -> None:
    bonus = unpacked(entry.get("bonus"))
    _count(bonus, about.roller, counter)
    about = about._replace(formula=words(entry.get("formula")))
    for attempt in map(record, items(entry.get("entries"))):
        roll = unpacked(attempt.get("roll"))
        _count(roll, about.roller, counter)
        counter.check(about, partial(_verify_attempt, attempt.get("total"), roll, bonus))


def _verify_attempt(total: object, roll: JsonObject, bonus: JsonObject) -> None:
    computed = verified(roll) + (verified(bonus) if bonus else 0)
    if total is not None:
        compare(number(total), computed)
