"""The monsters of the System Reference Document 5.1. See NOTICE for the credit."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ...actions import Add
from ...state import State
from ...values import StatBlock
from ...words import find_keyword, keyword_key, match_name
from ..ruleset import Ruleset


class Monster(msgspec.Struct, frozen=True):
    """A stat block, and what one searches the bestiary by."""

    type: str
    challenge: str
    block: StatBlock


@cache
def monsters() -> dict[str, Monster]:
    lines = Path(__file__).with_name("monsters.jsonl").read_bytes()
    return {m.block.name: m for m in msgspec.json.Decoder(Monster).decode_lines(lines)}


def find_monster(name: str) -> Monster:
    known = monsters()
    return known[find_keyword(name, known) or match_name(name, known, "monster", "")]


def complete(rules: Ruleset, action: Add, state: State) -> Add:
    """Copy the monster's whole sheet into the action, so that no log depends on the bestiary."""
    block = action.block
    if not action.monster or (block and keyword_key(block.name) == keyword_key(action.monster)):
        return action
    block = find_monster(action.monster).block
    name = action.name or block.name.split(",")[0]
    return replace(action, name=name, monster=block.name, block=rules.adapt_block(block))
