"""The commands that look things up: rule systems, spells, other abilities and monsters."""

from collections.abc import Iterator
from typing import Any

from ...core.text.matching import keyword_key
from ...core.text.phrasing import ordinal
from ...projections import shapes
from ..render.output import columns, described, say, say_all, styled, width, wrapped
from ..session import TerminalSession

_MOST_IN_FULL = 4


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


def spells(session: TerminalSession, words: str | None) -> None:
    _show(shapes.spells(session, words=words)["spells"], words, "spells")


def abilities(session: TerminalSession, words: str | None) -> None:
    _show(shapes.abilities(session, words=words)["abilities"], words, "abilities")


def _show(found: list[dict[str, Any]], words: str | None, command: str) -> None:
    """One that is named exactly, or a few, in full; more than that, a line each."""
    wanted = keyword_key((words or "").replace("'", ""))
    exact = [one for one in found if keyword_key(one["name"]) == wanted]
    if exact and exact[0]["kind"] in ("class", "subclass", "race"):
        say_all([*_entry_lines(exact[0]), ""])
        found, exact = [one for one in found if one is not exact[0]], []
    if exact or len(found) <= _MOST_IN_FULL:
        say_all(line for one in exact or found for line in _entry_lines(one))
        if others := [one["name"] for one in found if exact and one not in exact]:
            say_all(wrapped("See also: ", ", ".join(others)))
        return
    rows = [(one["name"], _kind(one), _standing(one)) for one in found]
    say_all(columns(rows))
    applied = sum(one["applied"] for one in found)
    say(f"{applied} of these {len(found)} are applied in full. `{command} NAME` shows one.")


def _kind(entry: dict[str, Any]) -> str:
    if entry["kind"] != "spell":
        return str(entry["kind"])
    level = f"{ordinal(entry['level'])} level" if entry["level"] else "cantrip"
    return f"{level} {entry['school'] or ''}".strip()


def _standing(entry: dict[str, Any]) -> str:
    return (
        ""
        if entry["applied"]
        else "some or all left to the referee"
        if entry["left"]
        else "no effect in a fight"
    )


def _entry_lines(entry: dict[str, Any]) -> Iterator[str]:
    classes = f" ({', '.join(entry['classes'])})" if entry["classes"] else ""
    yield from wrapped(styled(f"{entry['name']}: ", bold=True), _kind(entry) + classes)
    yield from wrapped("  ", entry["text"]) if entry["text"] else ()
    if entry["left"]:
        yield from wrapped("  ", f"Left to the referee: {'; '.join(entry['left'])}.")
    elif not entry["applied"]:
        yield "  Nothing else about it bears on a fight."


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
    own = {ability["name"]: ability["text"] for ability in m["abilities"] if ability["text"]}
    for name, text in m["attacks"].items():
        rider = own.pop(name, "")
        yield from described(f"  {name}: ", f"{text}. {rider}" if rider else text)
    for name, text in own.items():
        yield from described(f"  {name}: ", text)
    if m["left"]:
        yield from wrapped("Left to the referee: ", "; ".join(m["left"]))
    if m["besides"]:
        yield from wrapped("Besides: ", "; ".join(m["besides"]))
