"""Matching what people type to names and keywords."""

import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from ..errors import Refusal
from .phrasing import clipped, listed

_KEYWORD_NOISE = str.maketrans("", "", " -_")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Equal for names that differ only in case, Unicode normal form or kind of apostrophe."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return folded.replace("’", "'").strip()


@lru_cache(maxsize=4096)
def keyword_key(word: str) -> str:
    """Like `name_key`, and blind to spaces and hyphens too."""
    return name_key(word).translate(_KEYWORD_NOISE)


def near_miss(word: str, known: Iterable[str], cutoff: float = 0.65) -> str | None:
    from difflib import get_close_matches

    by_key = {keyword_key(item): item for item in known}
    close = get_close_matches(keyword_key(word[:100]), by_key, 1, cutoff)
    return by_key[close[0]] if close else None


def suggestion(word: str, known: Collection[str], otherwise: str = "") -> str:
    """A hint for a word that matched nothing."""
    if close := near_miss(word, known):
        return f"Did you mean {close}?"
    return otherwise or f"Choose from {listed(known, 'or', 20)}."


def find_keyword(word: str, known: Collection[str]) -> str | None:
    if word in known:
        return word
    key = keyword_key(word)
    return next((item for item in known if keyword_key(item) == key), None)


def match_keyword(word: str, known: Collection[str], what: str, otherwise: str = "") -> str:
    found = find_keyword(word, known)
    if found is None:
        raise Refusal(f"There is no {what} '{clipped(word)}'.", suggestion(word, known, otherwise))
    return found


def find_name(name: str, known: Collection[str]) -> str | None:
    """The known name that is this one, but for case and normal form."""
    if name in known:
        return name
    key = name_key(name)
    return next((item for item in known if name_key(item) == key), None)


def match_name(name: str, known: Collection[str], what: str, if_none: str) -> str:
    """An exact match, else the one name that starts this way."""
    if (exact := find_name(name, known)) is not None:
        return exact
    key = name_key(name)
    started = [item for item in known if key and name_key(item).startswith(key)]
    started = started or _numbered(key, known) or _by_a_later_word(key, known)
    if len(started) == 1:
        return started[0]
    if started:
        raise Refusal(f"'{name}' could be {listed(started, 'or')}.", "Type more of the name.")
    hint = suggestion(name, known) if known else if_none
    raise Refusal(f"There is no {what} named '{clipped(name)}'.", hint)


def _numbered(key: str, known: Iterable[str]) -> list[str]:
    """`gob2` is Goblin2: a prefix of the name, then its whole number."""
    stem = key.rstrip("0123456789")
    if not stem or stem == key:
        return []
    return [
        item
        for item in known
        if (full := name_key(item)).startswith(stem)
        and full[len(full.rstrip("0123456789")) :] == key[len(stem) :]
    ]


def _by_a_later_word(key: str, known: Iterable[str]) -> list[str]:
    """`osk` is Old Osk."""
    return [item for item in known if key and f" {key}" in name_key(item)]
