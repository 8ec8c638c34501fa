"""Telling by its content which creatures a file holds, if it is another program's."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec

from ... import limits
from ...errors import Refusal
from ..nodes import Node
from .figures import Figures, Found

MOST_JSON = 50_000_000
MOST_TEXT = 2_000_000
_MOST_PARTS = 1_000_000
_MOST_LINES = 50_000
_BEYOND, _FOUNDRY = "a D&D Beyond character", "a Foundry actor"
_TRACKER = "an Improved Initiative export"
# What betrays a file that is too damaged to parse.
_MARKS = {
    r'"(?:baseHitPoints|overrideStats)"': _BEYOND,
    r'"(?:prototypeToken|system)" ?: ?\{|"abilities" ?: ?\{\s*"str" ?: ?\{': _FOUNDRY,
    r'"ImprovedInitiative\.|"Creatures\.': _TRACKER,
    r'"challenge_rating"': "a file of monsters",
}
_NOT_RECORDS = re.compile("encounter|spells|^items$", re.I)
_CLUE = re.compile(r"(?i)armou?r\W{1,9}class|\bAC\b|hit\W{1,9}points|\bHP\b|statblock")


def is_json(text: str) -> bool:
    return bool(re.match(r"\s*+(?:\{(?!\{)|\[\s*\{)", text))


def in_text(name: str, text: str, partly: bool = True) -> list[Found]:
    """Its stat blocks. Where there is no whole one, `partly` takes one with no AC or no HP."""
    if is_json(text) or not _CLUE.search(text):
        return []
    if len(text) > MOST_TEXT or text.count("\n") > _MOST_LINES:
        if not re.search(r"Armou?r Class\W{1,9}\d|statblock|\nAC \d", text[:MOST_TEXT]):
            return []
        hint = "Give only the stat blocks that you need."
        raise limits.past_limit(_MOST_LINES, "lines or 2 MB of stat blocks", hint)
    if re.search(r"(?m)^type: (?:npc|character)$", text) and "\nprototypeToken:\n" in text:
        from ..statblocks.obsidian import from_yaml

        # As Foundry's command line tool unpacks a compendium.
        return [*_within(Node(from_yaml(name, text, _FOUNDRY)), 0)]
    return _from_text(name, text, whole=True) or (_from_text(name, text, False) if partly else [])


def in_json(name: str, text: str) -> list[Found]:
    """Nothing for one of our own rosters."""
    if text.startswith(("```json\n", "```\n")):  # as a chat shows it
        text = text.partition("\n")[2].rstrip().removesuffix("```")
    if not is_json(text):
        return []
    marked = (kind for mark, kind in _MARKS.items() if re.search(mark, text[:1_000_000]))
    seems = next(marked, None)
    if len(text) > MOST_JSON or text.count("{") + text.count("[") > _MOST_PARTS:
        if not seems:
            return []
        hint = "Export only the creatures that you need."
        raise limits.past_limit(MOST_JSON // 10**6, "MB, or a million parts, of JSON", hint)
    try:
        document = _parsed(text)
    except (msgspec.DecodeError, RecursionError) as error:
        if not seems:
            return []
        place = "".join(re.findall(r" \(byte \d+\)$", str(error)))
        is_deep = isinstance(error, RecursionError)
        fault = "nested too deeply" if is_deep else f"cut short or damaged{place}"
        raise Refusal(
            f"{name} seems to be {seems}, but its JSON is {fault}.", "Export it again, whole."
        ) from None
    return [*_within(Node(document), 0)]


def _parsed(text: str) -> Any:
    if not re.search(r"\}\s*\n\{", text) or text.lstrip().startswith("["):
        return msgspec.json.decode(text)
    # Foundry's old databases have a record on each line, and a later one replaces an earlier.
    rows = enumerate(map(Node, msgspec.json.Decoder().decode_lines(text)))
    return [*{row["_id"].text or number: row.value for number, row in rows}.values()]


def _within(node: Node, depth: int) -> Iterator[Found]:
    """Through the lists and wrappers that programs put round their records."""
    if found := _creature(node):
        yield found
    elif depth < 4:
        for key, inner in node.pairs or [("", item) for item in node]:
            if not inner or _NOT_RECORDS.search(key):
                continue
            if isinstance(inner.value, str) and re.search(r"(?:Creatures|Characters)\.", key):
                with suppress(msgspec.DecodeError, RecursionError):
                    inner = Node(msgspec.json.decode(inner.value))
            if inner.is_many:
                yield from _within(inner, depth + 1)


def _creature(node: Node) -> Found | None:
    if not isinstance(node.value, dict):
        return None
    name = node["name"].text
    if "baseHitPoints" in node and node["stats"].is_many and "classes" in node:
        from .beyond import character

        return Found(name, _BEYOND, partial(character, node))
    system = node["system"] or node["data"]
    if node["type"].text in ("character", "npc") and _is_dnd5e(node, system):
        from .foundry import actor

        return Found(name, _FOUNDRY, partial(actor, node))
    stats = node["StatBlock"] or node
    if "Value" in stats["HP"] and "Value" in stats["AC"]:
        from .monsters import from_tracker

        return Found(node["Name"].text or stats["Name"].text, _TRACKER, partial(from_tracker, node))
    rated = any(f"challenge_rating{end}" in node for end in ("", "_text", "_decimal"))
    if rated and any(key in node for key in ("actions", "special_abilities", "index", "slug")):
        bits = "proficiencies" in node or "index" in node
        return Found(name, f"a monster of {'5e-bits' if bits else 'Open5e'}", partial(_api, node))
    return None


def _is_dnd5e(node: Node, system: Node) -> bool:
    named = node["_stats.systemId"].text or node["flags.exportSource.system"].text
    return named in ("dnd5e", "") and "proficient" in system["abilities.str"]


def _api(node: Node) -> Figures:
    from .monsters import figures_of, from_api

    return figures_of(from_api(node))


def _from_text(name: str, text: str, whole: bool) -> list[Found]:
    from ..statblocks import layout, marks, obsidian
    from .monsters import figures_of

    def note(node: Node) -> Figures:
        return figures_of(obsidian.printed(node))

    def block(title: str, lines: list[marks.Line]) -> Figures:
        return figures_of(layout.printed(title, lines))

    if notes := obsidian.documents_in(name, text, whole):
        source = "an Obsidian stat block"
        return [Found(obsidian.name_of(node), source, partial(note, node)) for node in notes]
    lines = [*marks.lines_of(text)]
    if not layout.has_stat_block(lines, whole):
        return []
    return [Found(t, "a stat block", partial(block, t, own)) for t, own in layout.blocks_in(lines)]
