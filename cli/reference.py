"""The commands that look things up: rule systems and monsters."""

from collections.abc import Iterable, Iterator
from typing import Any

import click

from ..core.errors import Refusal
from ..core.rules import ruleset, systems, with_every_option
from ..core.rules.ruleset import Ruleset
from ..core.syntax.option import Option
from ..core.syntax.verbs import BY_TYPE, SPECIAL
from ..core.values import Weapon
from ..core.words import keyword_key, suggestion
from .command import command
from .output import columns, say, say_all, say_json, styled, width, wrapped
from .session import Session


@command("rules adnd1e")
@click.argument("system", required=False)
def rules(session: Session, system: str | None, as_json: bool) -> None:
    """List the rule systems, or one system's actions, sheet, options and rulings."""
    if system is None:
        found = [{"name": rules.name, "title": rules.title} for rules in systems()]
        if as_json:
            say_json({"systems": found})
        else:
            say_all(columns([(row["name"], row["title"]) for row in found]))
            say("`rules SYSTEM` tells more.")
    elif as_json:
        say_json(_described(ruleset(system)))
    else:
        say_all(_rules_lines(_described(ruleset(system))))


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


def _rules_lines(rules: dict[str, Any]) -> Iterator[str]:
    yield styled(f"{rules['name']}: {rules['title']}", bold=True)
    titles = {
        "actions": "Actions",
        "acts": "Simple actions, for `act ACTOR WHAT`",
        "sheet": "Sheet, for `add` and `set`",
        "action_options": "Its own options on actions",
        "options": "Options, for `new --option`",
        "conditions": "Conditions",
        "weapons": "Weapons",
        "rulings": "Rulings",
    }
    for key, title in titles.items():
        yield from ("", styled(title, bold=True))
        section = rules[key]
        if isinstance(section, dict):
            pad = max(map(width, section), default=0)
            for name, text in section.items():
                yield from wrapped(f"  {name:<{pad}}  ", text)
        elif key == "rulings":
            yield from (line for ruling in section for line in wrapped("  - ", ruling))
        else:
            yield from wrapped("  ", ", ".join(section))


@command("monsters goblin")
@click.argument("words", nargs=-1, metavar="[WORD]")
def monsters(session: Session, words: tuple[str, ...], as_json: bool) -> None:
    """Search the SRD 5.1 bestiary by name or type, and show a monster."""
    from ..core.rules.fifth import bestiary

    word = " ".join(words)
    found = bestiary.search(word)
    if not found:
        hint = suggestion(word, bestiary.monsters(), "`monsters` lists them all.")
        raise Refusal(f"No monster matches '{word}'.", hint)
    if as_json:
        say_json({"monsters": [_monster_json(monster) for monster in found]})
        return
    exact = [m for m in found if keyword_key(m.block.name) == keyword_key(word)]
    if shown := next(iter(exact), found[0] if len(found) == 1 else None):
        say_all(_monster_lines(_monster_json(shown)))
        if others := [m.block.name for m in found if m is not shown]:
            say_all(["", *wrapped("See also: ", ", ".join(others))])
        return
    rows = [
        (m.block.name, m.type, f"CR {m.challenge}", f"AC {m.block.ac}", f"{m.block.hp} HP")
        for m in found
    ]
    say_all(columns(rows, "    >"))


def _monster_json(monster: Any) -> dict[str, Any]:
    block = monster.block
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
    }


def _attack_text(weapon: Weapon) -> str:
    parts = [f"{weapon.to_hit or 0:+} to hit"]
    parts += [f"reach {weapon.reach} ft"] if weapon.reach is not None else []
    parts += [f"range {'/'.join(map(str, weapon.range))} ft"] if weapon.range else []
    typed = weapon.damage_type in weapon.damage
    parts.append(
        (weapon.damage if typed else f"{weapon.damage} {weapon.damage_type}").strip() or "no damage"
    )
    return ", ".join(parts)


def _monster_lines(m: dict[str, Any]) -> Iterator[str]:
    sheet = dict(m["sheet"])
    yield styled(
        f"{m['name']}: {sheet.pop('size', 'medium')} {m['type']}, CR {m['challenge']}", bold=True
    )
    yield f"AC {m['ac']}, {m['hp']} HP ({m['hit_dice']}), speed {sheet.pop('speed', 30)} ft"
    abilities = ("str", "dex", "con", "int", "wis", "cha")
    yield "  ".join(f"{name.title()} {sheet.pop(name, 10)}" for name in abilities)
    for name, value in {**sheet, "senses": m["senses"]}.items():
        if value:
            yield from wrapped(
                f"{name}: ", ", ".join(value) if isinstance(value, tuple) else str(value)
            )
    for name, text in m["attacks"].items():
        yield from wrapped(styled(f"  {name}: ", bold=True), text)
    if m["unapplied"]:
        yield from wrapped("Left to the referee: ", "; ".join(m["unapplied"]))
