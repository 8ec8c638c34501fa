"""Commands one a line, with `!` before those that must be refused, and `expect`."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from .. import limits
from ..errors import Misuse, Refusal
from ..text.matching import find_keyword, match_name, name_key, suggestion
from ..text.phrasing import clipped
from .command import Command, parse_command
from .tokens import split


class ScriptLine(Struct, frozen=True):
    """One checked line. A refusal stands for the command of a `!` line that cannot but fail."""

    command: Command | Refusal
    must_fail: bool = False


def words_of(line: str) -> list[str]:
    if len(line) > limits.LINE:
        raise limits.past_limit(limits.LINE, "characters in a line", "Shorten it.")
    return split(line)


def read_line(words: list[str]) -> ScriptLine:
    must_fail = words[0].startswith("!")
    if must_fail:
        words = words[1:] if words[0] == "!" else [words[0][1:], *words[1:]]
    try:
        command = parse_command(words[words[:1] == ["fightlog"] :])
    except Refusal as refusal:
        if must_fail and not isinstance(refusal, Misuse):
            return ScriptLine(refusal, must_fail)
        raise
    if command.action is None and (command.does == "runs" or command.values.get("watch")):
        raise Misuse(f"That `{command.name}` would never come back.", "Use it from the shell.")
    return ScriptLine(command, must_fail)


def read_script(text: str, name: str) -> list[tuple[str, ScriptLine]]:
    """Each line with its place."""
    if text.count("\n") > limits.SCRIPT_LINES:
        raise limits.past_limit(limits.SCRIPT_LINES, "lines in a script", "Split it up.")
    lines = []
    # Long scripts repeat themselves, and a command is frozen.
    known: dict[str, ScriptLine] = {}
    actions = 0
    for number, found in enumerate(re.finditer("^.*", text, re.MULTILINE), 1):
        typed, place = found[0], f"{name}:{number}"
        try:
            if (line := known.get(typed)) is None:
                if not (words := words_of(typed)):
                    continue
                line = known[typed] = read_line(words)
            if isinstance(command := line.command, Command) and not line.must_fail:
                actions = 0 if command.name in ("new", "use") else actions
                actions += command.action is not None
                if actions > limits.ACTIONS:
                    raise limits.past_limit(limits.ACTIONS, "actions in a fight", "Split it up.")
        except Refusal as refusal:
            raise refusal.at(place) from None
        lines.append((place, line))
    return lines


def check(status: Mapping[str, Any], who: str | None, wanted: Mapping[str, str]) -> None:
    """Hold an `expect` against the status, as `status --json` has it."""
    whose = ""
    if who is not None:
        by_name = {found["name"]: found for found in status["combatants"]}
        name = match_name(who, by_name, "creature", "Add it first.")
        status, whose = by_name[name], f"{name}'s "
    for key, value in wanted.items():
        found = _as_text(_figure(status, key, whose))
        if name_key(found) != name_key(value):
            raise Refusal(
                f"Expected {whose}{key} to be '{value}', but it is '{found}'.",
                "`log` and `explain` show how it got there.",
            )


def _figure(status: Mapping[str, Any], key: str, whose: str) -> object:
    """`uses.rage` is one of the `uses`."""
    key, dot, part = key.partition(".")
    if key not in status or (dot and not isinstance(status[key], dict)):
        raise Refusal(
            f"The status has no key '{clipped(key + dot + part)}'.", suggestion(key, status)
        )
    found = status[key]
    if not dot:
        return len(found) if key in ("conflicts", "contests") else found
    if (name := find_keyword(part, found)) is None:
        hint = suggestion(part, found) if found else "It has none."
        raise Refusal(f"There is no '{clipped(part)}' among {whose}{key}.", hint)
    return found[name]


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return ",".join(f"{name}={figure}" for name, figure in value.items())
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return "" if value is None else str(value)
