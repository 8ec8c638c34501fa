"""Telling which of our abilities a sheet's name stands for."""

import re
import unicodedata
from collections.abc import Iterator

from ...model.definitions import Ability
from ...model.state import State
from ...rules.abilities.library import srd
from ...rules.common.armoury import SRD_WEAPONS
from ...rules.ruleset import Ruleset

_ALIASES = {
    "font-of-magic": "sorcery-points", "focus": "ki", "monks-focus": "ki",
    "healing-pool": "lay-on-hands", "deflect-attacks": "deflect-missiles",
    "radiant-strikes": "improved-divine-smite", "empowered-strikes": "ki-empowered-strikes",
    "evoker": "evocation", "luck": "lucky", "gnomish-cunning": "gnome-cunning",
    "bigbys-hand": "arcane-hand", "mordenkainens-sword": "arcane-sword",
    "nystuls-magic-aura": "arcanists-magic-aura",
}  # fmt: skip
_HEADING = re.compile(
    r"^(?:(?:path|college|circle|way|warrior|oath|school)-of-)?(?:the-)?"
    r"|-(?:domain|bloodline|sorcery|patron|points?|pool|fighting-style|style)$"
)
_WEAPON = re.compile("|".join(sorted(SRD_WEAPONS, key=len, reverse=True)))


def slug(name: str) -> str:
    plain = unicodedata.normalize("NFC", name[:90]).casefold()
    return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", plain)))


def _spellings(name: str, kind: str) -> Iterator[str]:
    """`Fighting Style: Archery`, `Rage (Enter)`, `Tasha's Hideous Laughter`, `Life Domain`."""
    bare = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", name)
    # `Potion of Healing (Greater)`, and `Wand of the War Mage, +1`.
    parts = [
        re.sub(r"^(.* of) (.*) \((.*)\)", r"\1 \3 \2", name[:100]).replace("+", " plus "),
        name,
    ]
    parts += [bare, re.split(": | - ", bare)[-1]]
    if kind == "spell":
        parts.append(re.sub(r"^\w+['’]s ", "", bare))
    for part in map(slug, parts):
        for spelling in (part, _HEADING.sub("", part)):
            yield from (spelling, _ALIASES.get(spelling, spelling))


class Known:
    """The SRD's abilities and the table's own; none under rules that have no abilities."""

    def __init__(self, rules: Ruleset, state: State | None) -> None:
        self._any = any(option.name == "has" for option in rules.sheet)
        self._own = {k: v for k, v in state.library.items() if k in state.homebrew} if state else {}

    def __bool__(self) -> bool:
        return self._any

    def get(self, key: str) -> Ability | None:
        return (self._own.get(key) or srd.definition(key)) if self._any else None

    def find(self, name: str, kind: str = "feature") -> Ability | None:
        found = (self.get(srd.key_of(kind, spelling)) for spelling in _spellings(name, kind))
        return next(filter(None, found), None)

    def enchantment(self, name: str) -> Ability | None:
        """`Flame Tongue Longsword`, `Vicious Rapier` and `Greatsword of Sharpness`."""
        plain = (_WEAPON.sub(word, slug(name), count=1) for word in ("", "weapon", "sword"))
        found = (self.find(spelling) for spelling in (name, *plain) if "+" not in name)
        return next((item for item in found if item and item.kind == "item"), None)

    def comes_with(self, kind: str) -> set[str]:
        """The features of every class, or of every race."""
        roots = srd.every(kind) if self._any else ()
        return {name for root in roots for names in root.grants.values() for name in names}
