"""The monsters of the System Reference Document 5.1. See NOTICE for the credit."""

import os
import re
from functools import cache, lru_cache

import msgspec
from msgspec.structs import replace

from ....errors import Refusal
from ....model.actions import Add
from ....model.definitions import Ability, StatBlock
from ....model.state import State
from ....model.values import Detail
from ....text.matching import name_key, suggestion
from ....text.phrasing import clipped, listed
from ...ruleset import Ruleset

# The form that a shapechanger's bare name stands for.
_USUAL_FORMS = (", Hybrid Form", ", Vampire Form")


class Monster(msgspec.Struct, frozen=True):
    """A stat block, and what one searches the bestiary by. `senses` is for display."""

    type: str
    challenge: str
    block: StatBlock
    senses: str = ""

    @property
    def typed_block(self) -> StatBlock:
        kind = "beast" if self.type.startswith("swarm") else self.type.partition(" ")[0]
        return replace(self.block, type=kind, challenge=self.challenge)


class Traits(msgspec.Struct, frozen=True, omit_defaults=True):
    """What `spawn` adds to a stat block. An option that is None is taken off its sheet."""

    monster: str
    abilities: tuple[Ability, ...] = ()
    sheet: dict[str, Detail | None] = {}
    left: tuple[str, ...] = ()
    besides: tuple[str, ...] = ()


@cache
def _data(name: str) -> bytes:
    with open(os.path.join(os.path.dirname(__file__), "data", name), "rb") as file:
        return file.read()


@cache
def monsters() -> dict[str, Monster]:
    found = msgspec.json.Decoder(Monster).decode_lines(_data("monsters.jsonl"))
    return {monster.block.name: monster for monster in found}


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", name_key(text))


def _key(text: str) -> str:
    return "".join(_words(text))


def search(word: str) -> list[Monster]:
    """Those with each of the words in their name or type; all of them for no word."""
    wanted = _words(word)
    if word.strip() and not wanted:
        return []
    return [
        monster
        for name, monster in monsters().items()
        if all(part in f"{_key(name)} {_key(monster.type)}" for part in wanted)
    ]


def _short_names(name: str) -> list[str]:
    if "," in name:
        return [name.partition(",")[0]] if name.endswith(_USUAL_FORMS) else []
    return name.split("/")


@lru_cache(maxsize=512)
def find_monster(name: str) -> Monster:
    """The one of that name, or else the only one whose name starts so."""
    known, key = monsters(), _key(name)
    for full, monster in known.items():
        if key in map(_key, (full, *_short_names(full))):
            return monster
    started = [full for full in known if key and _key(full).startswith(key)]
    if len(started) == 1:
        return known[started[0]]
    if started:
        raise Refusal(f"'{clipped(name)}' could be {_either(started)}.", "Type more of the name.")
    if key and (alike := [monster.block.name for monster in search(name)]):
        hint = f"Did you mean {_either(alike)}?"
    else:
        hint = suggestion(name, known, "`monsters WORD` searches the bestiary.")
    raise Refusal(f"There is no monster named '{clipped(name)}'.", hint)


def _either(names: list[str]) -> str:
    return listed((name.replace(",", "") for name in names), "or")


def short_name(block: StatBlock) -> str:
    return re.split("[,(/]", block.name)[0].strip()


@lru_cache(maxsize=512)
def _traits(name: str) -> Traits:
    """Only its own line is decoded."""
    lines = _data("monsters-traits.jsonl")
    start = lines.index(b'{"monster":%s' % msgspec.json.encode(name))
    return msgspec.json.decode(lines[start : lines.index(b"\n", start)], type=Traits)


def with_traits(monster: Monster) -> StatBlock:
    """Its whole stat block, and only what is then still left to the referee."""
    block, own = monster.typed_block, _traits(monster.block.name)
    sheet = {key: value for key, value in {**block.sheet, **own.sheet}.items() if value is not None}
    return replace(
        block, sheet=sheet, abilities=own.abilities, unapplied=own.left, besides=own.besides
    )


@lru_cache(maxsize=512)
def _typed_block(name: str) -> StatBlock:
    return find_monster(name).typed_block


def complete(rules: Ruleset, action: Add, state: State) -> Add:
    """Copy the monster's whole sheet into the action, so that no log depends on the bestiary."""
    block = action.block
    if not action.monster or (block and _key(block.name) == _key(action.monster)):
        return action
    block = _typed_block(action.monster)
    name = action.name or short_name(block)
    return replace(action, name=name, monster=block.name, block=rules.adapt_block(block))
