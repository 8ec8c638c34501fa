"""The file of a `define`: our own TOML, or the monsters of another program."""

import re
from collections.abc import Collection

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from ..errors import Refusal
from ..model.actions import Define
from ..model.definitions import StatBlock
from ..model.state import State
from ..rules.abilities.library.reading import definitions
from ..rules.ruleset import Ruleset
from ..text.phrasing import clipped
from .creatures.lookalikes import lookalike
from .creatures.recognise import MOST_TEXT, in_json, in_text
from .imported import Imported
from .picking import chosen
from .textfile import read_named

_TABLE = re.compile(r"^\[\w+\.[^\[\]\n]+\]$", re.MULTILINE)


class Definitions(Struct, frozen=True):
    """`notes` say what was left out."""

    action: Define
    imports: tuple[Imported, ...] = ()
    notes: tuple[str, ...] = ()


def read_definitions(
    path: str, rules: Ruleset, state: State, only: Collection[str] = ()
) -> Definitions:
    """`only` picks among its monsters. The path `-` is standard input."""
    if path.startswith('{"'):
        return Definitions(Define("a script", (), (_written_out(path),)))
    name, text = read_named(path)
    # As it was typed, so that an exported script finds the file again.
    file = name if path == "-" else path
    if not (found := in_json(name, text)):
        try:
            return Definitions(replace(_own(name, text, only), file=file))
        except Refusal as refusal:
            if name.lower().endswith(".toml") or _TABLE.search(text):
                raise
            if not (found := in_text(name, text)):
                hint = "Give definitions in TOML, stat blocks, or a file of monsters."
                raise lookalike(name, text) or Refusal(refusal.reason, hint) from None
    from .creatures.choosing import monsters
    from .creatures.enrolling import Enroller

    blocks, imports, notes = monsters(name, found, Enroller(rules, state, name), only)
    return Definitions(Define(file, (), tuple(blocks)), tuple(imports), tuple(notes))


def _written_out(text: str) -> StatBlock:
    """An exported script holds an imported creature's stat block in place of a file's name."""
    try:
        return json.decode(text, type=StatBlock)
    except (DecodeError, RecursionError) as error:
        reason = f"That is no stat block of an exported script: {clipped(error)}."
        raise Refusal(reason, "Export the script again, or give a file's name.") from None


def _own(name: str, text: str, only: Collection[str]) -> Define:
    if len(text) > MOST_TEXT:
        raise Refusal(f"{name} is past the limit of 2 MB of definitions.", "Split the file.")
    abilities, own = definitions(text, name)
    if not (abilities or own):
        raise Refusal(f"{name} defines nothing.", "Start a table with [spell.NAME], for one.")
    picked = chosen(name, [block.name for block in own], only)
    return Define(name, abilities, tuple(own[at] for at in picked))
