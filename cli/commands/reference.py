"""The commands that look things up: rule systems and monsters."""

from collections.abc import Iterator
from typing import Any

from ...core.text.matching import keyword_key
from ...projections import shapes
from ..render.output import columns, say, say_all, styled, width, wrapped
from ..session import TerminalSession


def rules(session: TerminalSession, system: str | None) -> None:
    found = shapes.rules(system=system)
    if system:
        say_all(_rules_lines(found))
    else:
        say_all(columns([list(row.values()) for row in found["systems"]]))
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


def monsters(session: TerminalSession, words: str | None) -> None:
    found = shapes.monsters(words=words)["monsters"]
    exact = [m for m in found if keyword_key(m["name"]) == keyword_key(words or "")]
    if exact or len(found) == 1:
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
