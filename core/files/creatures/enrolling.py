"""From a sheet's figures to the stat block that the fight records."""

import re
from typing import Any

from msgspec.structs import replace

from ... import limits
from ...errors import Refusal
from ...model.actions import Add
from ...model.definitions import StatBlock
from ...model.state import State
from ...rules.common.stats import ABILITIES
from ...rules.ruleset import Ruleset
from ...rules.systems.dnd5e import bestiary
from ...schema.kinds import HP
from ...text.matching import find_keyword
from ...text.phrasing import listed
from ..imported import Imported
from ..statblocks.homemade import in_usual_words
from ..statblocks.languages import in_english
from ..statblocks.wording import read_entries
from .figures import MOST_ENTRIES, Figures, Found, modifier, within_reason
from .kit import Kit
from .known import Known, slug
from .report import what_was_read


def plain_name(name: str) -> str:
    """A comma would join two names."""
    text = "".join(c if c.isprintable() and c != "," else " " for c in name[: limits.NOTE])
    return " ".join(text.split())[: limits.NAME - 5].strip()


class Enroller:
    def __init__(self, rules: Ruleset, state: State | None, file: str) -> None:
        if Add not in rules.completions:
            raise Refusal(
                f"{file} holds fifth-edition creatures, and this fight is under {rules.name}.",
                "Open a fight with --rules 5e, or list them in a CSV file: Name,HP,AC.",
            )
        self.rules, self.known = rules, Known(rules, state)
        self.defined = state.monsters if state else {}

    def block(self, found: Found, figures: Figures, given: Add) -> tuple[StatBlock, Imported]:
        """What is `given` stands in for figures that the file lacks."""
        figures = replace(figures, left=[*figures.left])
        base = self._base(figures)
        _check_whole(figures, base, given)
        within_reason(figures.entries, "traits and actions", MOST_ENTRIES)
        left = figures.left
        entries = [in_usual_words(in_english(entry, left)) for entry in figures.entries]
        reading = read_entries(entries, figures.name, _flying_speed(figures))
        kit = Kit(figures, self.known, left)
        sheet: dict[str, Any] = base.sheet | reading.sheet | figures.scores | figures.sheet
        sheet |= {key: value for key, value in kit.sheet.items() if value}
        sheet |= _bonuses(figures, kit)
        weapons = (*base.weapons, *reading.weapons, *(arm.weapon for arm in kit.weapons.values()))
        abilities = (*base.abilities, *reading.abilities, *kit.own)
        block = StatBlock(
            figures.name,
            _hit_points(figures) or base.hp,
            base.ac if figures.ac is None else figures.ac,
            _checked_dice(figures.hit_dice) or base.hit_dice,
            weapons=tuple({weapon.name: weapon for weapon in weapons}.values()),
            abilities=tuple({ability.key: ability for ability in abilities}.values()),
            type=sheet.pop("type", base.type or "humanoid"),
            challenge=sheet.pop("cr", base.challenge),
            besides=tuple(dict.fromkeys((*reading.besides, *base.besides, *figures.besides))),
        )
        left = [*reading.left, *base.unapplied, *left]
        if not self.known:
            left += (ability.name for ability in block.abilities)
            block = replace(block, abilities=(), type="", challenge="")
        options = {option.name: option for option in self.rules.sheet}
        left += (f"Its {key}" for key in ("slots", "uses") if key in sheet and key not in options)
        block = replace(
            block,
            sheet={k: options[k].clean(value) for k, value in sheet.items() if k in options},
            unapplied=tuple(dict.fromkeys(" ".join(text[:300].split()) for text in left)),
        )
        block = self.rules.adapt_block(block)
        read = what_was_read(block, figures, kit, self.rules.unit)
        return block, Imported(block.name, found.source, read, block.unapplied)

    def _base(self, figures: Figures) -> StatBlock:
        """The monster that it is a variant of, less the entries that it drops or writes anew."""
        if not figures.base:
            return StatBlock("", "")
        try:
            own = find_keyword(figures.base, self.defined)
            base = self.defined[own] if own else _from_bestiary(figures.base)
        except Refusal:
            if figures.max_hp and figures.scores:
                figures.left.append(f"Whatever it has from {figures.base}")
                return StatBlock("", "")
            raise Refusal(
                f"It only refers to {figures.base}, which is not in the bestiary.",
                "Give that monster's own note, or `define` it first.",
            ) from None
        names = (*figures.without, *(entry.name for entry in figures.entries))
        gone = {slug(re.sub(r"\(.*", "", name)) for name in names}
        return replace(
            base,
            weapons=tuple(weapon for weapon in base.weapons if weapon.name not in gone),
            abilities=tuple(ability for ability in base.abilities if ability.name not in gone),
        )


def _flying_speed(figures: Figures) -> int:
    if "Its speed is for flying" in figures.besides:
        return int(str(figures.sheet["speed"]))
    return next((int(line.split()[1]) for line in figures.besides if line.startswith("Fly ")), 0)


def _from_bestiary(name: str) -> StatBlock:
    block = bestiary.with_traits(bestiary.find_monster(name))
    if slug(name) not in (slug(block.name), slug(bestiary.short_name(block))):
        raise Refusal(f"{name} only starts like {block.name}.", "Give its whole name.")
    return block


def _check_whole(figures: Figures, base: StatBlock, given: Add) -> None:
    scores = [a for a in ABILITIES if a not in {**base.sheet, **figures.scores, **given.sheet}]
    lacking = {
        "its hit points": ["hp"] * (not (figures.max_hp or base.hp) and given.hp is None),
        "its AC": ["ac"] * (figures.ac is None and base.ac is None and given.ac is None),
        f"its {listed(map(str.title, scores))}": scores,
    }
    if options := [f"--{option} N" for group in lacking.values() for option in group]:
        what = listed(words for words, group in lacking.items() if group)
        raise Refusal(f"The file does not let {what} be worked out.", f"Give {' '.join(options)}.")


def _hit_points(figures: Figures) -> str:
    most, now = figures.max_hp, figures.hp
    if not most:
        return ""
    return str(most) if now is None or now >= most else f"{max(now, 0)}/{most}"


def _checked_dice(dice: str) -> str:
    try:
        return dice and str(HP.clean(dice))
    except Refusal:
        return ""


def _bonuses(figures: Figures, kit: Kit) -> dict[str, list[str]]:
    """A character has all its saves listed, so that its class adds no proficiency of its own."""
    more = kit.beyond_the_rules(figures.bonuses.get("saves", []), "bonus")
    saves = figures.saves
    if more:
        saves = {a: saves.get(a, modifier(score)) for a, score in figures.scores.items()}
    checks = kit.beyond_the_rules(figures.bonuses.get("checks", []), "bonus")
    both = {
        "save": [f"{ability}={bonus + more}" for ability, bonus in saves.items()],
        "skill": [f"{skill}={bonus + checks}" for skill, bonus in figures.skills.items()],
    }
    return {option: entries for option, entries in both.items() if entries}
