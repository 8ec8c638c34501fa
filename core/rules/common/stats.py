"""The abilities, skills and sizes that several systems have, and the rolls an effect can sway."""

from collections.abc import Mapping
from typing import Any

from ...schema.kinds import choice

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
SKILLS = {
    "athletics": "str",
    **dict.fromkeys(("acrobatics", "sleight-of-hand", "stealth"), "dex"),
    **dict.fromkeys(("arcana", "history", "investigation", "nature", "religion"), "int"),
    **dict.fromkeys(("animal-handling", "insight", "medicine", "perception", "survival"), "wis"),
    **dict.fromkeys(("deception", "intimidation", "performance", "persuasion"), "cha"),
}
ROLLS = (
    "attacks", "attacks-against", "melee-attacks", "ranged-attacks", "saves", "checks",
    "death-saves", "concentration", "initiative",
    *(f"{ability}-{kind}" for kind in ("saves", "checks") for ability in ABILITIES),
    *(f"{skill}-checks" for skill in SKILLS),
)  # fmt: skip
SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")
SIZE = choice("size", *SIZES)


def span(sheet: Mapping[str, Any]) -> int:
    return max(SIZES.index(sheet.get("size", "medium")) - 1, 1)
