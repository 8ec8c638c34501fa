"""Foundry VTT chat messages: a world's `messages.db`, or the same messages in one array."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from .....core.text.phrasing import clipped
from ..arithmetic import number
from ..counter import NOBODY, Gap, RollCounter, RollOrigin, compare
from ..loose_json import JsonObject, items, objects, record, unpacked, value_at, words
from ..markup import HtmlReader
from .cards import rolls_in
from .terms import dice_in, faces_in, faces_of, gap_in, verified

KEYS = ("speaker", "rolls", "roll", "whisper", "$$deleted")

_INLINE_ROLL = re.compile(r"""data-roll=["'](%7B[^"]*+)""", re.IGNORECASE)
_CARD_DICE = re.compile(r"""dice-roll|class=["']roll """)


class MessageReader:
    """Finds a message's rolls, wherever the system or a module has put them."""

    def __init__(self, counter: RollCounter, users: dict[str, str]) -> None:
        self.counter = counter
        self._users = users
        self._html: HtmlReader | None = None

    def read(self, message: JsonObject, place: str) -> None:
        user = words(message.get("author") or message.get("user"))
        name = record(message.get("speaker")).get("alias") or self._users.get(user) or user
        about = RollOrigin(place, self.counter.roller(name), "")
        stored = message.get("rolls") or message.get("roll") or []
        rolls = [unpacked(roll) for roll in (stored if isinstance(stored, list) else [stored])]
        flags = record(message.get("flags"))
        if entries := items(record(flags.get("betterrolls5e")).get("entries")):
            _read_better_rolls(entries, about, self.counter)
            for roll in rolls:
                if roll.get("formula") != "0":
                    _read_roll(roll, about, self.counter)
            return
        # The content often shows the stored rolls once more.
        known: Counter[tuple[float, float]] = Counter()
        for roll in rolls:
            known.update(_read_roll(roll, about, self.counter))
        known.update(self._read_content(words(message.get("content")), about, known))
        for roll in _rolls_in_flags(flags):
            if not Counter(faces_in(roll)) <= known:
                self.counter.skip(Gap.HIDDEN)

    def _read_content(
        self, content: str, about: RollOrigin, known: Counter[tuple[float, float]]
    ) -> list[tuple[float, float]]:
        """The faces of the inline rolls and cards that are not `known` already."""
        found = []
        for inline in _INLINE_ROLL.findall(content):
            roll = unpacked(unquote(inline))
            if not (known and Counter(faces_in(roll)) <= known):
                found += _read_roll(roll, about, self.counter)
        if not _CARD_DICE.search(content):
            return found
        self._html = self._html or HtmlReader()
        for card in rolls_in(content, self._html):
            faces = card.faces()
            if known and not card.by_target and Counter(faces) <= known:
                continue
            roller = NOBODY if card.by_target else about.roller
            for sides, face in faces:
                self.counter.count(roller, sides, face)
            if not faces and re.search("d[0-9]", card.formula):
                self.counter.leave_out(Gap.HIDDEN)
            self.counter.check(RollOrigin(about.place, roller, card.formula), card.verify)
            found += faces
        return found


def read(text: str, name: str, reader: MessageReader) -> None:
    """Two passes, so that only one message is ever in memory: find the latest, then read them."""
    latest: dict[str | int, int] = {}
    for start, message in objects(text, name):
        reader.counter.advance(start, 2 * len(text))
        key = words(message.get("_id")) or start
        latest.pop(key, None)
        if not message.get("$$deleted"):
            latest[key] = start

    line, counted_to = 1, 0
    for key, start in latest.items():
        reader.counter.advance(len(text) + start, 2 * len(text))
        line += text.count("\n", counted_to, start)
        counted_to = start
        place = f"Line {line}, message {clipped(key)}" if isinstance(key, str) else f"Line {line}"
        reader.read(record(value_at(text, name, start)[0]), place)


def _rolls_in_flags(flags: JsonObject) -> Iterator[JsonObject]:
    """What other modules keep there may be a copy, or someone else's roll."""
    waiting: list[object] = [flags]
    while waiting:
        value = waiting.pop()
        if isinstance(value, str) and value.startswith("{") and '"terms"' in value:
            value = unpacked(value)
        if isinstance(value, dict) and "terms" in value and "formula" in value:
            yield value
        elif isinstance(value, dict | list):
            waiting += value.values() if isinstance(value, dict) else value


def _read_roll(
    roll: JsonObject, about: RollOrigin, counter: RollCounter
) -> list[tuple[float, float]]:
    counter.check(about._replace(formula=words(roll.get("formula"))), partial(verified, roll))
    return _count(roll, about.roller, counter)


def _count(roll: JsonObject, roller: str, counter: RollCounter) -> list[tuple[float, float]]:
    """Tally the faces that can be tested, and return all of them."""
    found = []
    for dice in dice_in(roll):
        found += (faces := faces_of(dice))
        if gap := gap_in(dice):
            counter.leave_out(gap)
        else:
            for sides, face in faces:
                counter.count(roller, sides, face)
    return found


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
