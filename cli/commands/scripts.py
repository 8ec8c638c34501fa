"""Running commands from a file, one a line."""

import sys
from collections.abc import Iterator
from itertools import groupby, islice

import click
from msgspec import Struct

from ... import projections
from ...core import limits
from ...core.errors import Misuse, Refusal, StoreError
from ...core.files.textfile import read_stream, read_text
from ...core.language.parser import ParsedCommand, parse_action
from ...core.language.tokens import split
from ...core.model import actions as a
from ...core.schema.verbs import VERBS
from ...core.text.matching import match_name, name_key, suggestion
from ...core.text.phrasing import clipped
from ..render.output import say, say_json
from ..render.tracker import status_json
from ..session import Session
from . import registry
from .base import command
from .recording import record

# How many actions of a quiet script go into one transaction.
_BATCH = 200


class Expectation(Struct, frozen=True):
    who: str | None
    wanted: dict[str, str]


class ScriptLine(Struct, frozen=True):
    """One checked line. A `task` that is a refusal belongs to a `!` line that cannot but fail."""

    task: ParsedCommand | Expectation | click.Context | Refusal
    must_fail: bool = False


def check_length(line: str) -> None:
    if len(line) > limits.LINE:
        raise limits.past_limit(limits.LINE, "characters in a line", "Shorten it.")


def read_step(session: Session, words: list[str]) -> ScriptLine:
    must_fail = words[0].startswith("!")
    if must_fail:
        words = words[1:] if words[0] == "!" else [words[0][1:], *words[1:]]
    if words[:1] == ["fightlog"]:
        words = words[1:]
    if not words:
        raise Misuse("The line has no command.", "For example: ! attack Mira Orc")
    try:
        return ScriptLine(_task(session, words[0].lower(), words[1:]), must_fail)
    except Refusal as refusal:
        if must_fail and not isinstance(refusal, Misuse):
            return ScriptLine(refusal, must_fail)
        raise


def _task(
    session: Session, name: str, words: list[str]
) -> ParsedCommand | Expectation | click.Context:
    if name in VERBS:
        return parse_action(VERBS[name], words)
    if name == "expect":
        return _expectation(words)
    if name in ("run", "play") or (name == "status" and "--watch" in words):
        raise Misuse(f"That `{name}` would never come back.", "Use it from the shell.")
    if "--help" in words:
        raise Misuse("--help records nothing.", "Use it from the shell.")
    try:
        return registry.find(name).make_context(name, words, obj=session)
    except click.ClickException as error:
        raise registry.as_misuse(error) from None


def _expectation(words: list[str]) -> Expectation:
    who = words[0] if words and "=" not in words[0] else None
    pairs = [word.partition("=") for word in words[who is not None :]]
    if not pairs or not all(key and equals for key, equals, _ in pairs):
        raise Misuse("expect takes KEY=VALUE pairs.", "For example: expect Mira hp=20 state=up")
    return Expectation(who, {key.lower(): value for key, _, value in pairs})


def take_step(session: Session, step: ScriptLine) -> None:
    if not step.must_fail:
        _do(session, step)
        return
    try:
        _do(session, step)
    except StoreError:
        raise
    except Refusal as refusal:
        if session.quiet:
            return
        if session.json:
            say_json({"refused": refusal.reason, "hint": refusal.hint})
        else:
            say(f"!  Refused, as it should be: {refusal.reason}")
    else:
        raise Refusal("This line should have been refused, and was not.", "`undo` takes it back.")


def _do(session: Session, step: ScriptLine) -> None:
    task = step.task
    if isinstance(task, ParsedCommand):
        record(session, task)
    elif isinstance(task, Expectation):
        _check(session, task)
    elif isinstance(task, Refusal):
        raise task
    else:
        try:
            with task:
                task.command.invoke(task)
        except click.exceptions.Exit as leaving:
            if leaving.exit_code:
                raise Refusal(f"The {task.info_name} failed.", "It says why above.") from None


def _check(session: Session, expectation: Expectation) -> None:
    subject, whose = status_json(projections.status(session.fight)), ""
    if expectation.who is not None:
        by_name = {found["name"]: found for found in subject["combatants"]}
        name = match_name(expectation.who, by_name, "creature", "Add it first.")
        subject, whose = by_name[name], f"{name}'s "
    for key, wanted in expectation.wanted.items():
        if key not in subject:
            raise Refusal(f"The status has no key '{clipped(key)}'.", suggestion(key, subject))
        found = _as_text(len(subject[key]) if key == "conflicts" else subject[key])
        if name_key(found) != name_key(wanted):
            raise Refusal(
                f"Expected {whose}{key} to be '{wanted}', but it is '{found}'.",
                "`log` and `explain` show how it got there.",
            )


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return "" if value is None else str(value)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    start, number = 0, 0
    while start < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        number += 1
        if end > start:
            yield number, text[start:end]
        start = end + 1


def read_script(session: Session, text: str, name: str) -> list[tuple[str, ScriptLine]]:
    """Each line with its place. Nothing has run if this is refused."""
    if text.count("\n") > limits.SCRIPT_LINES:
        raise limits.past_limit(limits.SCRIPT_LINES, "lines in a script", "Split it up.")
    steps = []
    # Long scripts repeat themselves, and an action is frozen.
    known: dict[str, ScriptLine] = {}
    actions = 0
    for number, line in _lines(text):
        place = f"{name}:{number}"
        try:
            step = known.get(line)
            if step is None:
                check_length(line)
                if not (words := split(line)):
                    continue
                step = read_step(session, words)
            if isinstance(step.task, ParsedCommand) and not step.must_fail:
                known[line] = step
                actions = 1 if isinstance(step.task.action, a.New) else actions + 1
                if actions > limits.ACTIONS:
                    raise limits.past_limit(limits.ACTIONS, "actions in a fight", "Split it up.")
            elif isinstance(step.task, click.Context) and step.task.info_name == "use":
                actions = 0
        except Refusal as refusal:
            raise refusal.at(place) from None
        steps.append((place, step))
    return steps


def _plain_action(step: ScriptLine) -> a.Action | None:
    task = step.task
    if isinstance(task, ParsedCommand) and not (
        task.control or step.must_fail or isinstance(task.action, a.New)
    ):
        return task.action
    return None


def _run_each(session: Session, steps: list[tuple[str, ScriptLine]]) -> None:
    for place, step in steps:
        try:
            take_step(session, step)
        except Refusal as refusal:
            raise Refusal(refusal.reason, refusal.hint).at(place) from None
        sys.stdout.flush()


def _run_in_batches(session: Session, steps: list[tuple[str, ScriptLine]]) -> None:
    """A batch that is refused is run again line by line, so that the lines before it stay."""
    for plain, group in groupby(steps, lambda placed: _plain_action(placed[1]) is not None):
        while batch := list(islice(group, _BATCH)):
            try:
                if plain:
                    session.fight.apply_all(
                        filter(None, (_plain_action(step) for _, step in batch))
                    )
                    continue
            except StoreError as error:
                raise error.at(batch[0][0]) from None
            except Refusal:
                pass
            _run_each(session, batch)


@command("run examples/bridge.fight")
@click.argument("file")
@click.option("--quiet", "-q", is_flag=True, help="Print no results.")
def run(session: Session, file: str, quiet: bool, as_json: bool) -> None:
    """Run a script of commands, one a line; - is standard input."""
    name = "<stdin>" if file == "-" else file
    text = read_stream(sys.stdin.buffer, name) if file == "-" else read_text(file)
    session.json, session.quiet = as_json, quiet
    (_run_in_batches if quiet else _run_each)(session, read_script(session, text, name))
