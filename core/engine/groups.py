"""Words that stand for several creatures: a side, a plural or a range."""

import re

from ..errors import Refusal
from ..model.state import Creature, State
from ..text.matching import find_name, match_name, name_key
from ..text.phrasing import clipped

_RANGE = r"(.*?[^0-9])([0-9]{1,7}) ?[-–] ?\1?([0-9]{1,7})"
# The endings of plurals, each with its singular's.
_ENDINGS = (
    ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"),
    ("ice", "ouse"), ("i", "us"), ("oxen", "ox"),
)  # fmt: skip
_OWN_PLURALS = (
    "folk", "fish", "spawn", "deer", "elk", "sheep", "drow", "duergar", "sahuagin", "merrow", "oni",
    "azer", "magmin", "xorn", "erinyes",
)  # fmt: skip


def group(state: State, word: str) -> tuple[str, ...] | None:
    """Its living members in the order added; None for a creature's own name, or no group's."""
    if find_name(word, state.creatures) or find_name(word, state.gone):
        return None
    key, everyone = name_key(word), [*state.creatures.values(), *state.gone.values()]
    members = (
        [c for c in everyone if name_key(c.side) == key]
        or _of_kind(key, everyone)
        or _in_range(key, everyone)
    )
    if not members:
        return None
    if living := [c.name for c in members if c.state != "dead" and c.name in state.creatures]:
        return tuple(living)
    raise Refusal(f"Nobody is left of '{clipped(word)}'.", "To mean the dead, name each of them.")


def _stem(creature: Creature) -> str:
    return name_key(creature.name).rstrip("0123456789").rstrip()


def _of_kind(key: str, everyone: list[Creature]) -> list[Creature]:
    """`wolves` are Wolf1 and Wolf2; where there are none such, Dire Wolf1 too."""
    noun, of, rest = key.replace("-", " ").partition(" of ")
    endings = [("", "")] if noun.endswith(_OWN_PLURALS) else _ENDINGS
    singulars = {noun.removesuffix(s) + one + of + rest for s, one in endings if noun.endswith(s)}
    stems = [(c, _stem(c).replace("-", " ")) for c in everyone]
    found = [c for c, stem in stems if stem in singulars] or [
        c
        for c, stem in stems
        if any(stem.endswith(f" {one}") or stem.startswith(f"{one} of ") for one in singulars)
    ]
    # A lone drow is found by its name, dead or alive.
    return found if endings is _ENDINGS or len(found) > 1 else []


def _in_range(key: str, everyone: list[Creature]) -> list[Creature]:
    """`gob1-3` or `gob1-gob3`: the name is matched as any other is."""
    found = re.fullmatch(_RANGE, key)
    numbers = {c.name: re.search("[0-9]+$", c.name) for c in everyone}
    numbered = [(c, int(number[0])) for c in everyone if (number := numbers[c.name])]
    if not found or not any(found[1].strip() in _stem(c) for c, _ in numbered):
        return []
    stem = match_name(found[1], {_stem(c): None for c, _ in numbered}, "group", "")
    first, last = sorted(map(int, found.group(2, 3)))
    return [c for c, number in numbered if _stem(c) == stem and first <= number <= last]
