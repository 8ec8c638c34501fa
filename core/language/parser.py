"""From the words of a command to an action.

Click's own parser would take `-1` for an option and `-d8` for 8 damage, and costs more than
deciding the action does; so the commands that record something are parsed here.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from msgspec import Struct

from ..errors import COMMON_DICE, Misuse, Refusal
from ..model import actions as a
from ..schema import kinds
from ..schema.option import Option, Verb, flag
from ..schema.verbs import VERBS, options_of
from ..text.matching import suggestion
from ..text.phrasing import clipped
from .vocabulary import find_verb, options_by_system

JSON = flag("json", "Print JSON.")
DRY_RUN = flag("dry-run", "Show what would change, and record nothing.")
PLACING = (
    Option("before", kinds.REF, "Put it into the past, before that action."),
    Option("after", kinds.REF, "Put it into the past, after that action."),
    DRY_RUN,
    JSON,
)
BULK = (
    Option("roster", kinds.TEXT, "Add every row of a CSV, TSV, JSON or TOML file."),
    Option("from", kinds.WORD, "Carry the party over from that fight."),
)
AMENDING = (
    flag("add", "Add bonuses, damage and faces to those that it has."),
    Option("as", kinds.TEXT, "Replace the whole declaration."),
    Option("unset", kinds.WORD, "Remove this option.", "commas"),
    Option("why", kinds.TEXT, "The reason for the amendment."),
    *PLACING,
)
_DIE_OPTIONS = {f"d{sides}" for sides in COMMON_DICE}
_NEGATIVE = re.compile(r"-[0-9(]")


class Words(Struct):
    """A command taken apart. `control` holds the options that are not part of the action."""

    arguments: list[str] = []
    fields: dict[str, Any] = {}
    system_options: dict[str, Any] = {}
    faces: dict[str, tuple[int, ...]] = {}
    control: dict[str, Any] = {}


class ParsedCommand(Struct, frozen=True):
    """An action to record, unless `control` names a roster or a fight to add from."""

    action: a.Action
    control: dict[str, Any]


def arguments_as_options(verb: Verb) -> list[Option]:
    """An amendment gives an argument by its name, as in `--target Wolf`."""
    return [Option(o.name.lower(), o.kind, many=o.many, stored_as=o.field) for o in verb.arguments]


@cache
def _table(command: str, amending: bool) -> dict[str, tuple[Option, bool]]:
    """Each spelling of each option, and whether it steers the command rather than the action."""
    verb = find_verb(command)
    assert verb
    own = list(options_of(verb))
    if amending and verb.action is not a.Special:
        own += arguments_as_options(verb)
    control = AMENDING if amending else (*PLACING, *(BULK if command == "add" else ()))
    table = {f"--{option.name}": (option, False) for option in own}
    table |= {f"-{option.short}": (option, False) for option in own if option.short}
    return table | {f"--{option.name}": (option, True) for option in control}


def take_apart(verb: Verb, words: Iterable[str], amending: bool = False) -> Words:
    table, parsed = _table(verb.name, amending), Words()
    rest = iter(words)
    for word in rest:
        if word == "--":
            parsed.arguments += rest
        elif word[:1] != "-" or word == "-" or _NEGATIVE.match(word):
            parsed.arguments.append(word)
        else:
            name, equals, attached = word.partition("=")
            _take_option(verb, table, parsed, name, attached if equals else None, rest)
    return parsed


def _take_option(
    verb: Verb,
    table: dict[str, tuple[Option, bool]],
    parsed: Words,
    name: str,
    attached: str | None,
    rest: Iterator[str],
) -> None:
    if name[2:] in _DIE_OPTIONS or name == "--face":
        key, faces = name[2:], _value(name, attached, rest)
        if key == "face":
            key, equals, faces = faces.rpartition("=")
            if not equals:
                raise Misuse(f"--face {clipped(faces)} gives no face.", "Write it like Osk:d20=12.")
        sides = kinds.die_size(key.rpartition(":")[2])
        parsed.faces[key] = parsed.faces.get(key, ()) + kinds.face_list(sides, faces)
        return
    if name in ("--reaction", "--no-reaction"):
        parsed.fields["cost"] = "reaction" if name == "--reaction" else None
        return
    negated = name.startswith("--no-")
    positive = "--" + name[5:] if negated else name
    option, steers = table.get(positive) or (_system_option(verb.name, positive), None)
    if option is None or (negated and not option.is_flag):
        raise _unknown(verb, name, table)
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


def _unknown(verb: Verb, name: str, table: Iterable[str]) -> Misuse:
    known = [
        *table,
        *(f"--{o.name}" for _, o in options_by_system(verb.name)),
        "--reaction",
        "--face",
    ]
    hint = suggestion(name, known, f"See `fightlog {verb.name} --help`.")
    if re.fullmatch("-d[0-9]+", name):
        dice = f"more damage, -d 1{name[1:]}" if "-d" in known else f"a die to roll, 1{name[1:]}"
        hint = f"For a face rolled at the table write -{name} FACE; for {dice}."
    elif name == "--help":
        hint = f"Run `fightlog {verb.name} --help` from the shell."
    elif re.fullmatch("--d[0-9]+", name):
        hint = f"Write --face {name[2:]}=FACE."
    elif name[:2] in table and name[1] != "-":
        hint = f"Put a space in: {name[:2]} {name[2:]}."
    elif name in ("--log", "--fight"):
        hint = f"It goes before the command: `fightlog {name} ... {verb.name}`."
    return Misuse(f"{verb.name} has no option {clipped(name)}.", hint)


def usage(verb: Verb) -> str:
    names = (o.name if o.required else f"[{o.name}]" for o in verb.arguments)
    return " ".join([verb.name, *names])


def parse_action(verb: Verb, words: Sequence[str]) -> ParsedCommand:
    parsed = take_apart(verb, words)
    given, wanted = parsed.arguments, verb.arguments
    # Dice and notes read the same whether or not they were quoted.
    if len(given) > len(wanted) and wanted and wanted[-1].name in ("DICE", "TEXT"):
        given[len(wanted) - 1 :] = [" ".join(given[len(wanted) - 1 :])]
    if len(given) > len(wanted):
        raise Misuse(
            f"{verb.name} did not expect '{clipped(given[len(wanted)])}'.",
            f"It is `{usage(verb)}`; put quotes round anything with a space in it.",
        )
    if len(given) < len(wanted) and wanted[len(given)].required:
        raise Misuse(
            f"{verb.name} needs {wanted[len(given)].name}.", f"For example: {verb.example}"
        )
    fields = parsed.fields
    if verb.action is a.Special:
        fields |= {"command": verb.name, "names": tuple(given)}
    else:
        for option, word in zip(wanted, given, strict=False):
            fields[option.field] = option.clean(word)
    if parsed.system_options:
        fields[verb.system_options] = parsed.system_options
    if parsed.faces:
        fields["faces"] = parsed.faces
    return ParsedCommand(verb.action(**fields), parsed.control)


def parse_declaration(words: Sequence[str]) -> a.Action:
    """The action of `amend --as`."""
    verb = find_verb(words[0]) if words else None
    if verb is None:
        raise Misuse("--as needs a whole action.", 'For example: --as "attack Mira Wolf"')
    order = parse_action(verb, words[1:])
    if order.control:
        raise Misuse(
            f"--{next(iter(order.control))} goes outside --as.", "Move it out of the quotes."
        )
    return order.action


def any_verb_takes(words: Sequence[str]) -> Words:
    """An amendment's words, as far as they can be checked before its action is known."""
    faults = []
    for verb in VERBS.values():
        try:
            return take_apart(verb, words, amending=True)
        except Refusal as refusal:
            faults.append(refusal)
    if fault := next((f for f in faults if " has no option " not in f.reason), None):
        raise fault
    unknown = min(faults, key=lambda f: -_place_of(f, words))
    raise Misuse("amend" + unknown.reason[unknown.reason.index(" has no option") :], unknown.hint)


def _place_of(fault: Refusal, words: Sequence[str]) -> int:
    """How far into the words the parse got, and a little more if it has a suggestion."""
    name = fault.reason.rpartition(" ")[2][:-1]
    place = next((n for n, word in enumerate(words) if word.partition("=")[0] == name), 0)
    return 2 * place + fault.hint.startswith("Did you mean")
