"""Finding an ability by what people call it."""

import re
from collections.abc import Collection

from ....errors import Refusal
from ....text.matching import find_keyword, keyword_key, name_key
from ....text.phrasing import clipped, listed

# The headings that features stand under in the book.
_HEADING = re.compile(
    r"^(.* )?(fighting style|invocation|metamagic|channel divinity|hunters prey|multiattack"
    r"|defensive tactics|hunters defense) (?=.)"
)
_TITLES = {
    "of", "the", "plus", "path", "way", "oath", "college", "circle", "school", "domain",
    "bloodline",
}  # fmt: skip


def find_ability(word: str, known: Collection[str]) -> str | None:
    """By its whole name, else by a unique prefix or word of it, else by its title in the book."""
    if (exact := find_keyword(word, known)) is not None:
        return exact
    key = keyword_key(word)
    found = (
        [name for name in known if keyword_key(name).startswith(key)]
        or [name for name in known if f"-{word}" in name]
        or _titled(word, known)
    )
    if len(found) > 1:
        raise Refusal(
            f"'{clipped(word)}' could be {listed(found, 'or')}.", "Type more of the name."
        )
    return next(iter(found), None)


def _titled(word: str, known: Collection[str]) -> list[str]:
    """`Way of the Open Hand`, `Fighting Style: Dueling`, `Dragonborn (red)`, `+1 weapon`."""
    wanted = _gist(word[:100])
    return [name for name in known if _gist(name) == wanted] if wanted else []


def _gist(name: str) -> set[str]:
    words = " ".join(re.findall(r"[^\W_]+", name_key(name).replace("'", "")))
    return set(_HEADING.sub("", words).split()) - _TITLES
