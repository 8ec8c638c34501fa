"""The abilities of the System Reference Document 5.1. Only the one that is asked for is parsed."""

import os
import re
from functools import cache

from ....model.definitions import Ability
from ...systems import dnd5e
from .reading import KINDS, ability_from, tables

_DATA = os.path.join(os.path.dirname(dnd5e.__file__), "data")
_HEADING = re.compile(rf"^\[({'|'.join(KINDS)})\.([\w-]+)\]", re.MULTILINE)


@cache
def _sections(folder: str) -> dict[str, tuple[str, str, str]]:
    """By key: the kind, the name and the text of each definition in a folder's files."""
    found = {}
    for file in sorted(os.listdir(path := os.path.join(_DATA, folder))):
        with open(os.path.join(path, file), encoding="utf-8") as stream:
            _, *pieces = _HEADING.split(stream.read())
        for kind, name, text in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            found[key_of(kind, name)] = kind, name, text
    return found


def key_of(kind: str, name: str) -> str:
    return name if kind in ("feature", "item") else f"{kind}:{name}"


def _folder(key: str) -> str:
    return "spells" if key.startswith("spell:") else "features"


@cache
def names(kind: str, holding: str = "") -> tuple[str, ...]:
    """Features and items go together. With `holding`, those whose text has that key."""
    sections = _sections(_folder(key_of(kind, ""))).items()
    return tuple(
        name for key, (_, name, text) in sections if key == key_of(kind, name) and holding in text
    )


@cache
def definition(key: str) -> Ability | None:
    if (section := _sections(_folder(key)).get(key)) is None:
        return None
    kind, name, text = section
    return ability_from(kind, name, tables(f"[{kind}.{name}]{text}", key)[kind][name])


def every(kind: str) -> list[Ability]:
    return [found for name in sorted(names(kind)) if (found := definition(key_of(kind, name)))]
