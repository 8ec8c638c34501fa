"""An item as its enchantments leave it. Since version 4, a +1 sword may be saved as a plain one."""

import re
from contextlib import suppress
from typing import Any

import msgspec

from ...nodes import Node

MODES = ("custom", "multiply", "add", "downgrade", "upgrade", "override")
_NUMBERS = ("magicalBonus", "armor.magicalBonus", "armor.value", "armor.dex")
_WORDS = ("attunement", "rarity", "proficient")
_UNIMPORTANT = re.compile(r"img|(?:description|price|weight|unidentified|strength|source)\b.*")


def changes_of(effect: Node) -> list[tuple[str, str, Node]]:
    """The key, mode and value of each."""
    return [
        (
            re.sub(r"^(?:system|data)\.", "", change["key"].text),
            change["type"].text or dict(enumerate(MODES)).get(change["mode"].whole, ""),
            change["value"],
        )
        for change in effect["changes"] or effect["system.changes"]
    ]


def enchanted(item: Node, left: list[str]) -> Node:
    """Those that its own activities hand out are only patterns."""
    patterns = {
        e["_id"].text for activity in item["system.activities"] for e in activity["effects"]
    }
    for effect in item["effects"]:
        is_applied = effect["transfer"] or (effect["origin"] and effect["_id"].text not in patterns)
        if effect["type"].text == "enchantment" and is_applied and not effect["disabled"]:
            for key, mode, value in changes_of(effect)[:50]:
                if changed := _changed(item, key, mode, value):
                    item = changed
                elif not _UNIMPORTANT.fullmatch(key):
                    left.append(f"{item['name'].text}: some of {effect['name'].text}")
    return item


def _changed(item: Node, key: str, mode: str, value: Node) -> Node | None:
    system = item["system"]
    if key == "name":
        name = item["name"].text
        return _with(
            item, key, name + value.text if mode == "add" else value.text.replace("{}", name)
        )
    if key in _NUMBERS and (by := value.number) is not None:
        old = system[key].whole
        ways = {"add": old + by, "upgrade": max(old, by), "downgrade": min(old, by)}
        return _with(item, f"system.{key}", ways.get(mode, by))
    if key in _WORDS:
        return _with(item, f"system.{key}", value.text if value.number is None else value.number)
    if key == "properties" and mode == "add":
        words = {word.text for word in system[key]} - {value.text.lstrip("-")}
        return _with(item, "system.properties", sorted(words | {value.text}))
    if key == "damage.parts" and mode == "add":
        with suppress(msgspec.DecodeError, RecursionError):
            part = value if value.is_many else Node(msgspec.json.decode(value.text))
            for name, activity in system["activities"].pairs:
                if activity["type"].text == "attack":
                    parts = [*(old.value for old in activity["damage.parts"]), part.first.value]
                    item = _with(item, f"system.activities.{name}.damage.parts", parts)
            return item
    return None


def _with(node: Node, path: str, value: object) -> Node:
    """A copy with one value changed."""
    key, _, rest = path[:200].partition(".")
    table: dict[str, Any] = node.value if isinstance(node.value, dict) else {}
    return Node(table | {key: _with(node[key], rest, value).value if rest else value})
