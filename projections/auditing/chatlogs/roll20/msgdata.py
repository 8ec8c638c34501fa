"""A Roll20 chat archive saved as it is served: its messages are base64 JSON in `msgdata`."""

import binascii
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import msgspec

from .....core import limits
from .....core.errors import Refusal
from ..arithmetic import Unreadable, evaluate, number, written
from ..counter import Gap, RollCounter, RollOrigin, compare, require_face
from ..loose_json import JsonObject, items, record, unpacked, words

_MSGDATA = re.compile(r"""msgdata\s*+=\s*+["']([A-Za-z0-9+/=\s]*+)(["']?)""")
_HALF_CHARACTER = re.compile(
    rb"\\ud[89ab]..\\ud[c-f]..|\\\\|(\\ud[89a-f]..)", re.IGNORECASE | re.DOTALL
)
_Page = dict[str, msgspec.Raw]
_PAGES = msgspec.json.Decoder(list[_Page] | _Page)
_CHANGED_FACES = ("compounding", "penetrating")
_MARKS_ONLY = ("customCrit", "customFumble", "sort")
_SUMMED = {*_CHANGED_FACES, *_MARKS_ONLY, "drop", "exploding", "keep", "reroll"}


def is_in(text: str) -> bool:
    """Whether the page has messages in `msgdata`. One saved after display may have emptied it."""
    found = _MSGDATA.search(text)
    return found is not None and found.end(1) - found.start(1) > len("W3t9XQ==")


def read(text: str, name: str, counter: RollCounter) -> None:
    messages = [entry for page in _pages(text, name) for entry in page.items()]
    for index, (key, raw) in enumerate(messages):
        counter.advance(index, len(messages))
        message = unpacked(_decoded(bytes(raw)))
        if not message:
            continue
        about = RollOrigin(
            f"Message {index + 1} ({key[:40]})", counter.roller(message.get("who")), ""
        )
        if words(message.get("type")).endswith("rollresult"):
            formula = words(message.get("origRoll"))
            _read_roll(unpacked(message.get("content")), about._replace(formula=formula), counter)
        inlines = items(message.get("inlinerolls"))
        if message.get("type") == "advancedroll":
            named = message.get("rolls")
            inlines = inlines or items(named) or list(unpacked(named).values())
            if not inlines and "dnd-2024--chat" not in words(message.get("content")):
                counter.skip(Gap.HIDDEN)
        for inline in map(record, inlines):
            formula = words(inline.get("expression"))
            _read_roll(unpacked(inline.get("results")), about._replace(formula=formula), counter)


def _pages(text: str, name: str) -> Iterator[_Page]:
    for found in _MSGDATA.finditer(text):
        if not found[2]:
            raise _damaged(name, "is cut short or is not base64")
        try:
            data = binascii.a2b_base64(found[1])
        except ValueError:
            raise _damaged(name, "is not base64") from None
        # Roll20 may cut a text within an emoji, which the strict parser would not accept.
        data = _HALF_CHARACTER.sub(lambda escape: b"?" if escape[1] else escape[0], data)
        try:
            pages = _PAGES.decode(data or b"[]")
        except (msgspec.DecodeError, ValueError, RecursionError):
            raise _damaged(name, "is not a list of chat messages") from None
        yield from pages if isinstance(pages, list) else [pages]


def _damaged(name: str, cause: str) -> Refusal:
    return Refusal(
        f"{name} is a damaged Roll20 archive: its msgdata {cause}.",
        "Let the chat archive finish loading, then save it again.",
    )


def _decoded(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")


def _read_roll(result: JsonObject, about: RollOrigin, counter: RollCounter) -> None:
    waiting = list(items(result.get("rolls")))
    while waiting:
        part = record(waiting.pop())
        for member in items(part.get("rolls")):
            waiting += items(member)
        if part.get("type") != "R":
            continue
        dice, asked = items(part.get("results")), part.get("dice")
        if not _shows_faces(part):
            counter.leave_out(Gap.CHANGED)
        elif part.get("mods") and isinstance(asked, int) and len(dice) < asked:
            counter.leave_out(Gap.UNPARTNERED)
        else:
            for die in dice:
                with suppress(Unreadable):
                    face = number(record(die).get("v"))
                    counter.count(about.roller, number(part.get("sides")), face)
    counter.check(about, partial(_verify, result))


def _shows_faces(part: JsonObject) -> bool:
    changed = any(modifier in record(part.get("mods")) for modifier in _CHANGED_FACES)
    return not (changed or part.get("fate") or part.get("table"))


def _verify(result: JsonObject) -> None:
    if result.get("resultType", "sum") not in ("sum", "M"):
        raise Unreadable
    compare(number(result.get("total")), _sum(items(result.get("rolls")), 0))


def _sum(parts: list[object], depth: int) -> float:
    if depth > limits.BRACKETS:
        raise Unreadable
    return evaluate(" ".join(_part(record(part), depth) for part in parts))


def _part(part: JsonObject, depth: int) -> str:
    kind = part.get("type")
    if kind in ("C", "L"):  # a comment or a label
        return ""
    if kind == "M":
        return words(part.get("expr")) or written(number(part.get("expr")))
    modifiers = {key for key, value in record(part.get("mods")).items() if value is not None}
    if kind not in ("R", "G") or part.get("table") or not modifiers <= _SUMMED:
        raise Unreadable
    results = [record(result) for result in items(part.get("results"))]
    if kind == "G":
        values = [_sum(items(member), depth + 1) for member in items(part.get("rolls"))]
        if not modifiers:
            return written(sum(values))
        # A group of one keeps and drops single dice, which its results do not show.
        if len(values) != len(results) or len(values) < 2:
            raise Unreadable
    else:
        values = [number(result.get("v")) for result in results]
        if not values and part.get("dice") != 0:
            raise Unreadable
        if not modifiers and _shows_faces(part):
            for value in values:
                require_face(number(part.get("sides")), value)
    kept = [value for value, result in zip(values, results, strict=True) if not result.get("d")]
    if len(kept) == len(values) > 1 and modifiers & {"keep", "drop"}:
        raise Unreadable
    return written(sum(kept))
