"""The commands that look things up: rule systems and monsters."""

from collections.abc import Iterator
from typing import Any

import click

from ... import projections
from ...core.errors import Refusal
from ...core.text.matching import keyword_key, match_keyword, suggestion
from ..render.output import columns, say, say_all, say_json, styled, width, wrapped
from ..session import Session
from .base import command


@command("rules adnd1e")
@click.argument("system", required=False)
def rules(session: Session, system: str | None, as_json: bool) -> None:
    """List the rule systems, or one system's actions, sheet, options and rulings."""
    known = projections.rule_systems()
    chosen = known[match_keyword(system, known, "rule system")] if system else None
    titles = [{"name": name, "title": found["title"]} for name, found in known.items()]
    if as_json:
        say_json(chosen or {"systems": titles})
    elif chosen:
        say_all(_rules_lines(chosen))
    else:
        say_all(columns([list(row.values()) for row in titles]))
        say("`rules SYSTEM` tells more.")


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
    word = " ".join(words)
    found = projections.monsters(word)
    if not found:
        names = [monster["name"] for monster in projections.monsters()]
        hint = suggestion(word, names, "`monsters` lists them all.")
        raise Refusal(f"No monster matches '{word}'.", hint)
    exact = [m for m in found if keyword_key(m["name"]) == keyword_key(word)]
    if as_json:
        say_json({"monsters": found})
    elif exact or len(found) == 1:
        shown = (exact or found)[0]
        say_all(_monster_lines(shown))
        if others := [m["name"] for m in found if m is not shown]:
            say_all(["", *wrapped("See also: ", ", ".join(others))])
    else:
        rows = [
            (m["name"], m["type"], f"CR {m['challenge']}", f"AC {m['ac']}", f"{m['hp']} HP")
            for m in found
        ]
        say_all(columns(rows, "    >"))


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
