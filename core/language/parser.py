"""Taking the words of a command apart.

Click's own parser would take `-1` for an option and `-d8` for 8 damage, and costs more than
deciding the action does; nor could a server use it.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from msgspec import Struct

from ..errors import COMMON_DICE, Misuse, Refusal
from ..model import actions as a
from ..schema import kinds
from ..schema.option import Option, Verb
from ..schema.verbs import options_of
from ..text.matching import near_miss
from ..text.phrasing import clipped
from .catalogue import AMEND, SECRET, Signature, find_command, general, steering
from .vocabulary import options_by_system

_DIE_OPTIONS = {f"d{sides}" for sides in COMMON_DICE}
_NEGATIVE = re.compile(r"-[0-9(]")


class Words(Struct):
    """A command taken apart. `control` holds the options that are not part of an action."""

    arguments: list[str] = []
    fields: dict[str, Any] = {}
    system_options: dict[str, Any] = {}
    faces: dict[str, tuple[int, ...]] = {}
    control: dict[str, Any] = {}
    # The long name of each option that was typed.
    options: list[str] = []

    def changes(self, verb: Verb) -> dict[str, Any]:
        """The fields of the action that its options give."""
        more = {verb.system_options: self.system_options, "faces": self.faces}
        return self.fields | {field: value for field, value in more.items() if value}


class UnknownOption(Misuse):
    def __init__(self, command: str, option: str, hint: str, near_miss: bool = False) -> None:
        super().__init__(f"{command} has no option {clipped(option)}.", hint)
        self.command = command
        self.option = option
        self.near_miss = near_miss


def arguments_as_options(verb: Verb) -> list[Option]:
    """An amendment gives an argument by its name, as in `--target Wolf`."""
    return [Option(o.name.lower(), o.kind, many=o.many, stored_as=o.field) for o in verb.arguments]


@cache
def _table(command: str, amending: bool) -> dict[str, tuple[Option, bool]]:
    """Each spelling of each option, and whether it steers the command rather than the action."""
    form = find_command(command)
    own: list[Option] = []
    control = [*form.options, *general(form)]
    if isinstance(form, Verb):
        own += options_of(form)
        own += arguments_as_options(form) if amending and form.action is not a.Special else ()
        control = [*(AMEND.options if amending else steering(form)), *general(form)]
        if any(option.name == SECRET.name for option in own):
            control = [option for option in control if option is not SECRET]
    return {
        spelling: (option, steers)
        for options, steers in ((own, False), (control, True))
        for option in options
        for spelling in (f"--{option.name}", *[f"-{option.short}"] * bool(option.short))
    }


def take_apart(verb: Verb | Signature, words: Iterable[str], amending: bool = False) -> Words:
    table, parsed = _table(verb.name, amending), Words()
    rest = iter(words)
    for word in rest:
        if word == "--":
            parsed.arguments += rest
        elif word[:1] != "-" or word == "-" or _NEGATIVE.match(word):
            parsed.arguments.append(word)
        elif isinstance(verb, Signature) and word[2:] and word[:2] in table:
            _take_option(verb, table, parsed, word[:2], word[2:], rest)
        else:
            name, equals, attached = word.partition("=")
            _take_option(verb, table, parsed, name, attached if equals else None, rest)
    return parsed


def _take_option(
    verb: Verb | Signature,
    table: dict[str, tuple[Option, bool]],
    parsed: Words,
    name: str,
    attached: str | None,
    rest: Iterator[str],
) -> None:
    is_action = isinstance(verb, Verb)
    if is_action and (name[2:] in _DIE_OPTIONS or name == "--face"):
        parsed.options.append(name)
        key, faces = name[2:], _value(name, attached, rest)
        if key == "face":
            key, equals, faces = faces.rpartition("=")
            if not equals:
                raise Misuse(f"--face {clipped(faces)} gives no face.", "Write it like Osk:d20=12.")
        sides = kinds.die_size(key.rpartition(":")[2])
        parsed.faces[key] = parsed.faces.get(key, ()) + kinds.face_list(sides, faces)
        return
    if is_action and name in ("--reaction", "--no-reaction"):
        parsed.options.append("--reaction")
        parsed.fields["cost"] = "reaction" if name == "--reaction" else None
        return
    negated = name.startswith("--no-")
    positive = "--" + name[5:] if negated else name
    option, steers = table.get(positive) or (None, None)
    if option is None and is_action:
        option = _system_option(verb.name, positive)
    if option is None or (negated and not option.is_flag):
        raise _unknown(verb, name, table)
    parsed.options.append(f"--{option.name}")
    value: Any
    if option.is_flag:
        if attached is not None:
            raise Misuse(f"{name} takes no value.", f"Write {positive} or --no-{positive[2:]}.")
        value = not negated
    elif steers is None:
        value = _any_systems(verb.name, option, _value(name, attached, rest))
    else:
        value = option.clean(_value(name, attached, rest, option.kind is kinds.TEXT))
    into = parsed.system_options if steers is None else parsed.control if steers else parsed.fields
    key = option.name if steers is None else option.field
    into[key] = into.get(key, ()) + value if option.many else value


def _value(name: str, attached: str | None, rest: Iterator[str], any_text: bool = False) -> str:
    value = next(rest, None) if attached is None else attached
    if value is None or (attached is None and value.startswith("--") and not any_text):
        raise Misuse(f"{name} needs a value.", "Put one after it.")
    return value


@cache
def _system_option(command: str, name: str) -> Option | None:
    return next((o for _, o in options_by_system(command) if f"--{o.name}" == name), None)


def _any_systems(command: str, first: Option, text: str) -> Any:
    """The text as it was typed. Where systems read the option differently, the fight's decides."""
    try:
        first.clean(text)
    except Refusal:
        others = (o for _, o in options_by_system(command) if o.name == first.name)
        if all(option.kind is first.kind for option in others):
            raise
    return (text,) if first.many else text


def _unknown(form: Verb | Signature, name: str, table: Iterable[str]) -> UnknownOption:
    known = [*table]
    if isinstance(form, Verb):
        known += (*(f"--{o.name}" for _, o in options_by_system(form.name)), "--reaction", "--face")
    close = near_miss(name, known)
    hint = f"Did you mean {close}?" if close else f"See `{form.name} --help`."
    if name == "--help":
        hint = "Ask for help at the shell or the prompt."
    elif isinstance(form, Signature):
        pass
    elif name in ("--to", "--at") and "--center" in known:
        hint = "The place where a spell goes, or takes someone, is --center X,Y."
    elif re.fullmatch("-d[0-9]+", name):
        dice = f"more damage, -d 1{name[1:]}" if "-d" in known else f"a die to roll, 1{name[1:]}"
        hint = f"For a face rolled at the table write -{name} FACE; for {dice}."
    elif re.fullmatch("--d[0-9]+", name):
        hint = f"Write --face {name[2:]}=FACE."
    elif name[:2] in table and name[1] != "-":
        hint = f"Put a space in: {name[:2]} {name[2:]}."
    return UnknownOption(form.name, name, hint, close is not None)
