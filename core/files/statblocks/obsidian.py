"""Obsidian's Fantasy Statblocks: YAML in a `statblock` fence, or in a note's front matter."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any

from ... import limits
from ...errors import Refusal
from ...rules.common.stats import ABILITIES
from ..nodes import Node
from .marks import prose
from .printed import Printed
from .wording import Entry

_FENCE = re.compile(r"^[> \t]*(?:`{3,}|~{3,})[ \t]*statblock[ \t]*$", re.M | re.I)
_CLOSE = re.compile(r"^[> \t]*(?:`{3,}|~{3,})", re.M)
_FRONT = re.compile(r"\s*---[ \t]*\n(.*?)\n---", re.S)
_MOST_CHARACTERS = 100_000
_SPACES = str.maketrans({"\t": "  ", "\xa0": " "})
_MOST_BLOCKS = 2_000
_FIELDS = {
    "ac": ("ac",), "hp": ("hp", "hit_dice"), "speed": ("speed",), "senses": ("senses",),
    "cr": ("cr",), "save": ("saves",), "skill": ("skillsaves",), "kind": ("size", "type"),
    "resist": ("damage_resistances",), "vulnerable": ("damage_vulnerabilities",),
    "immune": ("damage_immunities", "condition_immunities"),
}  # fmt: skip
_SECTIONS: dict[str, Any] = {
    "traits": "trait", "actions": "action", "bonus_actions": "bonus", "reactions": "reaction",
    "legendary_actions": "legendary", "mythic_actions": "other", "lair_actions": "other",
}  # fmt: skip


def documents_in(name: str, text: str, whole: bool) -> list[Node]:
    """A block's keys go over those of the front matter, if both are about one creature.

    Front matter that has to be `whole` does not count if it only sums up a block in the text.
    """
    front = found[1] if (found := _FRONT.match(text)) else ""
    if not front and re.match(r"(?:\s*#.*\n)*\s*(?:---\s+)?[\w-]+:[ \n]", text[:2_000]):
        front = "" if _FENCE.search(text) else text
    has = {*re.findall(r'(?m)^[ \t]*"?(\w+)"?:', front[:_MOST_CHARACTERS])}
    is_enough = not whole or {"stats", "actions"} <= has or ("stats" in has and _FENCE.search(text))
    note = _loaded(name, front) if {"ac", "hp"} <= has and is_enough else {}
    blocks, end = list[dict[str, Any]](), 0
    while fence := _FENCE.search(text, end):
        if len(blocks) == _MOST_BLOCKS:
            raise limits.past_limit(_MOST_BLOCKS, "stat blocks in a note", "Split the note.")
        close = _CLOSE.search(text, fence.end())
        end = close.start() if close else len(text)
        body = text[fence.end() : end]
        if fence[0].lstrip().startswith(">"):
            body = re.sub(r"(?m)^(?:[ \t]*>)+ ?", "", body)
        block = _loaded(name, body)
        named = block.get("name") or block.get("monster") or block.get("creature")
        if note and named in (None, note.get("name")):
            block = note | {k: v for k, v in block.items() if k not in ("monster", "creature")}
            note = {}
        blocks.append(block)
    return [Node(block) for block in (note, *blocks) if block]


def _loaded(name: str, body: str) -> dict[str, Any]:
    if len(body) > _MOST_CHARACTERS:
        raise Refusal(f"{name} has too long a stat block.", "Give each creature its own block.")
    # As the plugin does, take a link for text. An alias could make a small file huge.
    body = re.sub(r"!?\[\[(?:[^\[\]|\n]*\|)?([^\[\]|\n]*)\]\]", r"\1", body.translate(_SPACES))
    body = re.sub(r"(?m)^ *(?:image|token|- \.\.\.).*$", "", body)
    # People write a description's colons without quoting it.
    body = re.sub(
        r"""(?m)^( *+(?:- +)?desc: ++)(?!["'|>])(?=\*|.*: )(.*+)$(?!\n +[^-\s][^:\n]*$)""",
        lambda m: "{}'{}'".format(m[1], m[2].replace("'", "''")),
        body,
    )
    table = from_yaml(name, textwrap.dedent(body), "an Obsidian stat block")
    return {str(k).lower(): v for k, v in table.items()} if isinstance(table, dict) else {}


def from_yaml(name: str, body: str, seems: str) -> Any:
    import yaml

    try:
        depth = 0
        for event in yaml.parse(body, yaml.CSafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > 30 or isinstance(event, yaml.AliasEvent):
                raise Refusal(
                    f"{name} is nested too deeply, or repeats itself with `*`.",
                    "Write each value out, in quotation marks if it starts with `*`.",
                )
        return yaml.load(body, yaml.CSafeLoader)
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" in its line {mark.line + 1}" if mark else ""
        raise Refusal(
            f"{name} seems to hold {seems}, whose YAML is not valid{where}.",
            "Mend it there; text with a colon in it needs quotation marks.",
        ) from None


def _words(node: Node) -> str:
    """Text, a list of it, or bonuses: `- dex: 5`, or `- name: Stealth` with `desc: +4`."""
    if "name" in node:
        return prose(f"{node['name'].text} {node['desc'].text}")
    if node.pairs:
        return ", ".join(f"{key} {value.text}" for key, value in node.pairs)
    return ", ".join(map(_words, node)) if node.is_many else prose(node.text).replace("\n", " ")


def _entries(section: Any, node: Node) -> Iterator[Entry]:
    for item in node:
        name, text = item["name"].text, item["desc"].text
        if isinstance(item.value, list):  # `[Bite, its text]`, which YAML cuts at every comma
            name, text = item.first.text, ", ".join(map(_line, [*item][1:]))
        name = prose(name).rstrip(".")
        name = "" if name.lower() == "legendary actions" else name
        if name or (text and section == "legendary"):
            yield Entry(section, name, prose(text))


def _base(note: Node) -> str:
    return _words((note["monster"] or note["creature"] or note["extends"]).first)


def name_of(note: Node) -> str:
    return _words(note["name"]) or _base(note)


def printed(note: Node) -> Printed:
    block = Printed(name_of(note), base=_base(note))
    for field, keys in _FIELDS.items():
        if words := "; ".join(filter(None, (_words(note[key]) for key in keys))):
            block.fields[field] = words
    # The plugin's own key is `modifier`, which its templates leave at 0.
    block.fields["initiative"] = (note["initiative"] or note["modifier"] or Node()).text
    for ability, score in zip(ABILITIES, note["stats"], strict=False):
        if figure := re.match(r"\d{1,2}\b", score.text):
            block.scores[ability] = int(figure[0])
    if intro := note["legendary_description"].text:
        block.entries.append(Entry("legendary", "", prose(intro)))
    for key, section in _SECTIONS.items():
        block.entries += (*_entries(section, note[key]), *_entries(section, note[f"{key}+"]))
        block.without += (entry.name for entry in _entries(section, note[f"{key}-"]))
    if spells := [prose(_line(line)) for line in note["spells"]]:
        innate = "innate" in spells[0].lower()
        block.entries.append(Entry("trait", "Innate " * innate + "Spellcasting", "\n".join(spells)))
    return block


def _line(line: Node) -> str:
    """YAML takes text with a colon in it for a table."""
    return line.text or "\n".join(f"{level}: {_words(names)}" for level, names in line.pairs)
