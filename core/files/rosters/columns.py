"""Which option of `add` a heading stands for."""

import re

from ...model.actions import Add
from ...rules.ruleset import Ruleset
from ...schema import kinds
from ...schema.option import Option, flag
from ...schema.verbs import VERBS
from ...text.matching import name_key

_OWN = (
    Option("name", kinds.NEW_NAME),
    Option("current-hp", kinds.HP),
    Option("max-hp", kinds.HP),
    flag("npc", ""),
)
_USUAL_NAMES = {
    "name": "character, character name, char, char name, creature, creature name, combatant, hero",
    "hp": "hit points, hitpoint, hps, health, hp/max, current/max hp",
    "current-hp": "current hit points, hp current, hit points current, cur hp, curr hp, hp left",
    "max-hp": "maximum hp, hp max, hp maximum, max hit points, maximum hit points, "
    "hit point maximum, hit points max, hit points maximum, total hp, max health",
    "ac": "armor class",
    "pc": "player character, is pc",
    "npc": "is npc",
    "side": "team, faction",
    "weapon": "weapons, main weapon",
    "at": "position, cell",
    "count": "quantity, qty, how many",
    "monster": "stat block",
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence",
    "wis": "wisdom",
    "cha": "charisma",
    "str-bonus": "strength bonus, str mod, strength modifier",
    "level": "lvl, lv",
    "prof": "proficiency, proficiency bonus, prof bonus",
    "speed": "walking speed, movement, move",
    "swim": "swim speed, swimming speed",
    "skill": "skills",
    "save": "saves, saving throws",
    "resist": "resists, resistance, resistances, damage resistances",
    "immune": "immunity, immunities, damage immunities, condition immunities",
    "vulnerable": "vulnerability, vulnerabilities, damage vulnerabilities",
    "feature": "features",
    "class": "classes, class and level, class & level, class/level",
    "subclass": "archetype",
    "race": "species",
    "spells": "spell, spells known, prepared spells, spells prepared, cantrips",
    "slots": "spell slots",
    "casting": "casting ability, spellcasting ability",
    "spell-dc": "spell save dc",
    "spell-attack": "spell attack bonus",
    "type": "creature type",
    "cr": "challenge, challenge rating",
    "mp": "magic points",
    "hd": "hit dice",
    "dr": "damage reduction",
}
# A sheet's Init is a modifier, not a count.
_NEVER = ("init", "first", "traits")
# Rosters have long had such columns for the referee's eyes, so they are read only when asked for.
WITH_TRAITS = (
    "class", "subclass", "race", "has", "spells", "slots", "casting", "spell-dc", "spell-attack",
    "uses", "type", "cr",
)  # fmt: skip
_NOISE = re.compile(r"[\s_.:*?()\u200b\ufeff-]")


def _key(heading: str) -> str:
    return _NOISE.sub("", name_key(heading[:200])).replace("armour", "armor")


class Columns:
    """The columns that one rule system understands."""

    def __init__(self, rules: Ruleset, traits: bool = False) -> None:
        self.rules = rules
        lacking = () if Add in rules.completions else ("monster", "roll-hp")
        shared = [
            option
            for option in VERBS["add"].options
            if option.name not in lacking and f"--{option.name}" not in rules.lacks
        ]
        every = {option.name: option for option in (*_OWN, *shared, *rules.sheet)}
        unread = _NEVER if traits or "type" not in every else (*_NEVER, *WITH_TRAITS)
        options = {name: option for name, option in every.items() if name not in unread}
        self._by_key = {
            _key(usual): option
            for name, option in options.items()
            for usual in _USUAL_NAMES.get(name, name).split(", ")
        } | {_key(name): option for name, option in options.items()}

    def find(self, heading: str) -> Option | None:
        """Also for `Weapon 2`, `Speed (ft)` and `Armor Class (AC)`."""
        key = _key(heading)
        if option := self._by_key.get(key):
            return option
        if (option := self._by_key.get(key.rstrip("0123456789"))) and option.many:
            return option
        stem, _, remark = heading.partition("(")
        option, remark = self._by_key.get(_key(stem)), _key(remark)
        plain = remark in (self.rules.unit, "score", "y/n", "yes/no")
        return option if plain or self._by_key.get(remark) is option else None

    def known(self, headings: list[str]) -> int:
        """How many options these give, if one of them says who a creature is."""
        names = {option.name for option in map(self.find, headings) if option}
        return len(names) if names & {"name", "monster"} else 0
