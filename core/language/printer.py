"""An action written as the command that would declare it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from ..dice.die import Die
from ..errors import face_option
from ..model import actions as a
from ..schema.option import Option
from ..schema.verbs import BY_TYPE, command_name, given, options_of
from ..text.escaping import printable
from .vocabulary import find_verb

_BARE = re.compile(r"[\w@%+=:,./-]+")


def quoted(word: str) -> str:
    """One shell word. What cannot stand on one line goes in `$'...'`, as in bash."""
    if _BARE.fullmatch(word):
        return word
    if printable(word) != word:
        return "$'" + printable(word.replace("\\", "\\\\").replace("'", "\\'")) + "'"
    if not set(word) & set('"\\$`!'):
        return f'"{word}"'
    return "'" + word.replace("'", "'\\''") + "'"


def option_words(action: a.Action) -> dict[str, list[str]]:
    """The words of each option that it was given, by the option's name."""
    verb, fields = BY_TYPE[type(action)], given(action)
    words = {
        option.name: _words(option.name, getattr(action, option.field), option)
        for option in options_of(verb)
        if option.field in fields
    }
    system_options: Mapping[str, Any] = getattr(action, verb.system_options)
    return words | {name: _words(name, value) for name, value in system_options.items()}


def _words(name: str, value: Any, option: Option | None = None) -> list[str]:
    flag = f"-{option.short}" if option and option.short else f"--{name}"
    if isinstance(value, bool):
        return [flag if value else f"--no-{name}"]
    items = value if option and option.many == "repeats" else [value]
    texts = [_text(item) for item in items]
    return [
        w
        for text in texts
        for w in (
            [f"--{name}={text}"] if text[:1] in "-–—" and not text[1:2].isdigit() else [flag, text]
        )
    ]


def _text(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)


def argument_words(action: a.Action) -> list[str]:
    if isinstance(action, a.Special):
        verb = find_verb(action.command)
        several = verb and any(option.many for option in verb.arguments)
        return [_text(action.names)] if several else list(action.names)
    values = (getattr(action, option.field) for option in BY_TYPE[type(action)].arguments)
    return [_text(value) for value in values if value not in (None, ())]


def face_words(dice: Iterable[Die]) -> list[str]:
    """Options that enter these faces, in this order."""
    by_size: dict[int, list[int]] = {}
    for die in dice:
        by_size.setdefault(die.sides, []).append(die.face)
    return [w for sides, faces in by_size.items() for w in face_option(sides, _text(faces)).split()]


def declaration(action: a.Action, more: Iterable[str] = ()) -> str:
    arguments = argument_words(action)
    options = [*(word for words in option_words(action).values() for word in words), *more]
    if any(word[:1] in "-–—" and word and not word[1:2].isdigit() for word in arguments):
        words = [*options, "--", *arguments]
    else:
        words = [*arguments, *options]
    return " ".join([command_name(action), *map(quoted, words)])
