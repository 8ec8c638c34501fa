"""Discord's messages as JSON: from DiscordChatExporter, from Discord itself, or one to a line."""

import re
from collections.abc import Iterator

from .....core.text.phrasing import clipped
from ..counter import NOBODY, RollCounter
from ..loose_json import JsonObject, items, objects, record, words
from .lines import is_in, read_lines

KEYS = ("embeds", "author_name", "event_type")

_MENTION = re.compile(r"<@!?([0-9]{1,30})>")


def read(text: str, name: str, counter: RollCounter) -> None:
    names: dict[str, str] = {}
    seen: set[tuple[str, int]] = set()
    for index, (start, message) in enumerate(objects(text, name), 1):
        counter.advance(start, len(text))
        author = record(message.get("author")) or {
            key: message.get(f"author_{key}") for key in ("id", "name", "bot")
        }
        for person in map(record, (author, *items(message.get("mentions")))):
            called = (person.get(key) for key in ("nickname", "global_name", "name", "username"))
            if known := words(next(filter(None, called), "")):
                names[_id(person.get("id"))] = known
        # Anyone can type what looks like a roll, and other events repeat a message's dice.
        by_person = author.get("isBot", author.get("bot", "username" not in author)) is False
        if by_person or message.get("event_type", "message") != "message":
            continue
        key = _id(message.get("id", message.get("message_id")))
        place = f"Message {index}" + (f" ({clipped(key)})" if key else "")
        texts = tuple((who, said) for who, said in _texts(message) if is_in(said))
        if not texts or (key and (key, hash(texts)) in seen):  # exports that overlap
            continue
        seen.add((key, hash(texts)))
        for speaker, said in texts:
            said = _MENTION.sub(lambda who: f"@{names.get(who[1], who[1])} 🎲", said)
            lines = ((place, line) for line in said.split("\n"))
            read_lines(lines, counter, counter.roller(speaker))


def _id(value: object) -> str:
    return str(value) if isinstance(value, str | int) else ""


def _texts(message: JsonObject) -> Iterator[tuple[str, str]]:
    """The content and each embed, laid out as Discord shows it, with whoever is named above it."""
    yield NOBODY, words(message.get("content"))
    for embed in map(record, items(message.get("embeds"))):
        parts = [embed.get("title"), embed.get("description")]
        for field in map(record, items(embed.get("fields"))):
            parts += field.get("name"), field.get("value")
        yield words(record(embed.get("author")).get("name")), "\n".join(map(words, parts))
