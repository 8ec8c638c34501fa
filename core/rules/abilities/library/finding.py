"""Finding a definition: the fight's own if it has one, else the SRD's."""

from collections.abc import Collection

from ....errors import Refusal
from ....model.definitions import Ability, StatBlock
from ....model.state import State
from ....text.matching import find_keyword, suggestion
from ....text.phrasing import clipped
from ...ruleset import Ruleset
from ...systems.dnd5e import bestiary
from . import srd
from .naming import find_ability

_LISTS = {"spell": "`spells WORD` searches them.", "feature": "`abilities WORD` searches them."}


def full_name(kind: str, word: str, state: State, first: Collection[str] = ()) -> str:
    word, prefix = word.replace("'", "").replace("’", "").replace("/", "-"), srd.key_of(kind, "")
    own = [
        key.removeprefix(prefix) for key in state.homebrew if key == prefix + key.rpartition(":")[2]
    ]
    known = dict.fromkeys([*srd.names(kind), *own])
    if found := find_keyword(word, known) or find_ability(word, first) or find_ability(word, known):
        return found
    hint = suggestion(word, known, _LISTS.get(kind, ""))
    if kind == "feature" and "+" in word:
        hint = "weapon-plus-1, armor-plus-1 and shield-plus-1 enchant the one that it has."
    raise Refusal(
        f"There is no {'ability' if kind == 'feature' else kind} '{clipped(word)}'.", hint
    )


def srd_unless_homebrew(state: State, key: str) -> Ability | None:
    return None if key in state.homebrew else srd.definition(key)


def block_of(rules: Ruleset, name: str, state: State) -> StatBlock:
    """With all its traits."""
    if own := find_keyword(name, state.monsters):
        return state.monsters[own]
    return bestiary.with_traits(bestiary.find_monster(name))
