"""What the rule systems and the bestiary hold, as plain data."""

from collections.abc import Iterable
from typing import Any

from ..core.errors import require
from ..core.model.values import Weapon
from ..core.rules import SYSTEMS, ruleset, with_every_option
from ..core.rules.ruleset import Ruleset
from ..core.rules.systems.dnd5e import bestiary
from ..core.schema.option import Option
from ..core.schema.verbs import BY_TYPE, SPECIAL
from .narration.phrases import typed_damage


def rule_systems() -> dict[str, dict[str, Any]]:
    """By name, each system's actions, sheet, options and rulings, as `rules SYSTEM --json` has."""
    return {name: _described(ruleset(name)) for name in SYSTEMS}


def monsters(word: str = "") -> list[dict[str, Any]]:
    """The monsters whose name or type holds the word, as `monsters --json` has them."""
    require(word, str, "The word", "Give text, or leave it out.")
    return [_stat_block(monster) for monster in bestiary.search(word)]


def _described(rules: Ruleset) -> dict[str, Any]:
    full = with_every_option(rules)

    def options(own: Iterable[Option], command: str) -> dict[str, str]:
        usual = {option.name for option in rules.details_of(command)}
        return {
            f"--{o.name} {o.kind.metavar}".strip(): o.help
            + ("" if o.name in usual else " Needs an option.")
            for o in own
        }

    commands = [BY_TYPE[kind].name for kind in rules.actions if BY_TYPE[kind] is not SPECIAL]
    return {
        "name": rules.name,
        "title": rules.title,
        "version": rules.version,
        "actions": [*commands, *rules.commands],
        "acts": {name: act.help for name, act in full.acts.items()},
        "sheet": options(full.sheet, "add"),
        "action_options": {
            f"{command} {name}": text
            for command, own in full.details.items()
            if command != "react"
            for name, text in options(own, command).items()
        },
        "options": {
            name: option.help + " Always on." * (name in rules.chosen)
            for name, option in rules.options.items()
        },
        "conditions": sorted(rules.conditions),
        "weapons": list(rules.weapons),
        "rulings": list(rules.rulings),
    }


def _stat_block(monster: bestiary.Monster) -> dict[str, Any]:
    from .repertoire.library import entry

    block, whole = monster.block, bestiary.with_traits(monster)
    left = [*whole.unapplied, *(f"{x.name}: {part}" for x in whole.abilities for part in x.left)]
    return {
        "name": block.name,
        "type": monster.type,
        "challenge": monster.challenge,
        "ac": block.ac,
        "hp": int(block.hp),
        "hit_dice": block.hit_dice,
        "senses": monster.senses,
        "sheet": block.sheet,
        "attacks": {weapon.name: _attack_text(weapon) for weapon in block.weapons},
        "unapplied": block.unapplied,
        "abilities": [entry(ability) for ability in whole.abilities],
        "left": left,
        "besides": whole.besides,
        "applied": not left,
    }


def _attack_text(weapon: Weapon) -> str:
    parts = [f"{weapon.to_hit or 0:+} to hit"]
    parts += [f"reach {weapon.reach} ft"] if weapon.reach is not None else []
    parts += [f"range {'/'.join(map(str, weapon.range))} ft"] if weapon.range else []
    return ", ".join([*parts, typed_damage(weapon)])
