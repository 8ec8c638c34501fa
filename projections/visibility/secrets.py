"""Who is hidden at one moment, whose figures are open, and which words would give either away."""

import re
from collections.abc import Collection, Iterable
from typing import Any

import msgspec

from ...core.text.matching import name_key

_FIGURE = r"(?:ac|armou?r class|thac0|hps?|hit[ -]?(?:points?|dice|die)|hd|maximum|seed)"
_QUOTES_A_FIGURE = re.compile(
    rf"(?<![a-z]){_FIGURE}(?![a-z])[^.;]{{0,30}}?(?<![a-z0-9])[0-9]"
    rf"|(?<![a-z0-9]){_FIGURE}[0-9]|(?<![a-z0-9])[0-9][^.;]{{0,15}}?(?<![a-z]){_FIGURE}(?![a-z])"
)


def _stem(key: str) -> str:
    return key.rstrip("0123456789").rstrip() or key


def _words(keys: Iterable[str]) -> set[str]:
    return {word for key in keys for word in re.findall(r"[^\W\d_]{4,}", key)}


class _WordFinder:
    """Finds words, but not as part of a longer name that is in the open: a Wolf, a Dire Wolf."""

    def __init__(self, words: set[str], innocent: set[str]) -> None:
        self._words = words - innocent
        known = sorted(self._words | innocent, key=len, reverse=True)
        self._pattern = re.compile(rf"(?<![a-z])({'|'.join(map(re.escape, known))})s?(?![a-z0-9])")

    def found_in(self, text: str) -> bool:
        return any(found[1] in self._words for found in self._pattern.finditer(name_key(text)))


class Secrets:
    """The players know of the `seen`, and know the figures of the `characters` among them."""

    def __init__(
        self, hidden: Collection[str], seen: Collection[str], characters: Collection[str]
    ) -> None:
        self.hidden, self.seen, self.characters = hidden, seen, characters
        self._told: dict[str, bool] = {}
        self._names = self._hints = None
        if hidden:
            keys, shown = set(map(name_key, hidden)), set(map(name_key, seen))
            names = keys | (set(map(_stem, keys)) - set(map(_stem, shown)))
            self._names = _WordFinder(names, shown)
            self._hints = _WordFinder(names | (_words(keys) - _words(shown)), shown)

    def tells(self, value: Any) -> bool:
        """Whether any text in it names a hidden creature."""
        if self._names is None:
            return False
        if isinstance(value, str):
            if value not in self._told:
                self._told[value] = self._names.found_in(value)
            return self._told[value]
        if isinstance(value, msgspec.Struct):
            return any(map(self.tells, msgspec.structs.astuple(value)))
        if isinstance(value, dict):
            return any(map(self.tells, value.items()))
        return isinstance(value, tuple | list) and any(map(self.tells, value))

    def prose(self, text: str | None) -> str | None:
        """Free text, unless it has even part of a hidden name, or a number beside `AC` or `HP`."""
        if not text or _QUOTES_A_FIGURE.search(name_key(text)):
            return None
        return None if self._hints and self._hints.found_in(text) else text

    def among(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in names if name in self.seen)
