"""A typed line as a value: what it asks for, before anything is done."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from ..errors import Misuse, Refusal
from ..model import actions as a
from ..schema.option import Verb
from ..schema.verbs import VERBS
from ..text.matching import suggestion
from ..text.phrasing import clipped
from .catalogue import AMEND, BULK, COMMANDS, FILE, ODDS, TERMS, Signature, find_command
from .parser import UnknownOption, Words, take_apart
from .tokens import split
from .vocabulary import find_verb


class Command(Struct, frozen=True):
    """`action` is what it declares. `values` holds its other arguments and options, by field.

    `options` names every option that was typed, as `--name` whatever its spelling.
    """

    name: str
    words: tuple[str, ...]
    values: dict[str, Any] = {}
    action: a.Action | None = None
    options: tuple[str, ...] = ()
    json: bool = False
    # `user`, `key` and `if_seal`, where they are given.
    terms: dict[str, str] = {}

    @property
    def does(self) -> str:
        """One of `Signature.does`. To open a fight is to manage the log."""
        found = COMMANDS.get(self.name)
        if isinstance(found, Signature):
            return found.does
        return {"new": "manages", "expect": "reads"}.get(self.name, "records")

    @property
    def gist(self) -> list[str]:
        """Its words without those that say how it is sent, which a second try may change."""
        sending, words = {f"--{option.name}" for option in TERMS}, (self.name, *self.words)
        return [
            word
            for before, word in zip(("", *words), words, strict=False)
            if word != "--json" and not sending & {before, word.partition("=")[0]}
        ]

    @property
    def touches_files(self) -> bool:
        found = COMMANDS.get(self.name)
        slots = (*found.arguments, *found.options) if isinstance(found, Signature) else BULK
        return isinstance(self.action, a.Define) or any(
            o.kind is FILE and self.values.get(o.field) is not None for o in slots
        )


def parse_command(words: Sequence[str]) -> Command:
    """From a line's words, the first of which names the command."""
    if not words:
        raise Misuse("The line has no command.", "For example: attack Mira Orc")
    if words[0].lower() == "expect":
        return _expectation(words[1:])
    found, rest = find_command(words[0]), tuple(words[1:])
    action = None
    if isinstance(found, Verb):
        parsed = take_apart(found, rest)
        action = _action(found, parsed)
    elif found is AMEND:
        parsed = _any_verb_takes(rest)
        if len(parsed.arguments) != 1:
            raise Misuse(
                "amend takes one action, then options.",
                'For example: amend 7 --cover half, or amend 7 --as "attack Mira Wolf"',
            )
        parsed.control["ref"] = parsed.arguments[0]
        if "as" in parsed.control:
            action = parse_declaration(split(parsed.control.pop("as")))
        simulating = {"simulate", "runs", "jobs"} & {*parsed.control}
        if simulating and not {"simulate", "dry_run"} <= {*parsed.control}:
            raise Misuse("A ruling is simulated in a dry run.", "Give --dry-run --simulate.")
    elif found is ODDS:
        parsed = _question(rest)
    else:
        parsed = take_apart(found, rest)
        _fill_in(found, parsed)
    as_json = parsed.control.pop("json", False)
    terms = {o.field: parsed.control.pop(o.field) for o in TERMS if o.field in parsed.control}
    return Command(found.name, rest, parsed.control, action, tuple(parsed.options), as_json, terms)


def parse_declaration(words: Sequence[str]) -> a.Action:
    """The action of `amend --as`."""
    verb = find_verb(words[0]) if words else None
    if verb is None:
        raise Misuse("--as needs a whole action.", 'For example: --as "attack Mira Wolf"')
    parsed = take_apart(verb, words[1:])
    if parsed.control:
        stray = next(iter(parsed.control)).replace("_", "-")
        raise Misuse(f"--{stray} goes outside --as.", "Move it out of the quotes.")
    return _action(verb, parsed)


# These read the same whether or not they were quoted.
_PHRASES = ("DICE", "TEXT", "WORDS", "WORD", "MONSTER")


def usage(form: Verb | Signature) -> str:
    names = (o.name if o.required else f"[{o.name}]" for o in form.arguments)
    return " ".join([form.name, *names])


def _arguments(form: Verb | Signature, given: list[str]) -> dict[str, Any]:
    wanted = form.arguments
    if len(given) > len(wanted) and wanted and wanted[-1].name in _PHRASES:
        given[len(wanted) - 1 :] = [" ".join(given[len(wanted) - 1 :])]
    if len(given) > len(wanted):
        raise Misuse(
            f"{form.name} did not expect '{clipped(given[len(wanted)])}'.",
            f"It is `{usage(form)}`; put quotes round anything with a space in it.",
        )
    if len(given) < len(wanted) and wanted[len(given)].required:
        raise Misuse(
            f"{form.name} needs {wanted[len(given)].name}.", f"For example: {form.example}"
        )
    return {option.field: option.clean(word) for option, word in zip(wanted, given, strict=False)}


def _action(verb: Verb, parsed: Words) -> a.Action:
    fields = _arguments(verb, parsed.arguments)
    if verb.action is a.Special:
        fields = {"command": verb.name, "names": fields.get("targets") or tuple(parsed.arguments)}
    return verb.action(**verb.preset, **fields, **parsed.changes(verb))


def _fill_in(form: Signature, parsed: Words) -> None:
    """Give every argument and option a value."""
    name, values = form.name, parsed.control
    if name in ("undo", "redo") and parsed.arguments:
        stray = clipped(parsed.arguments[0])
        to = f", `undo --to {stray}` to keep that action, or `drop {stray}` to strike it out"
        raise Misuse(
            f"`{name} {stray}` could mean more than one thing.",
            f"Use `{name} --steps {stray}`{to if name == 'undo' else ''}.",
        )
    values |= _arguments(form, parsed.arguments)
    for option in (*form.arguments, *form.options):
        if option.required and option.field not in values:
            raise Misuse(f"{name} needs --{option.name}.", f"For example: {form.example}")
        values.setdefault(option.field, False if option.is_flag else None)


def _any_verb_takes(words: Sequence[str]) -> Words:
    """An amendment's words, as far as they can be checked before its action is known."""
    faults: list[Refusal] = []
    unknown: list[UnknownOption] = []
    for verb in VERBS.values():
        try:
            return take_apart(verb, words, amending=True)
        except UnknownOption as fault:
            unknown.append(fault)
        except Refusal as fault:
            faults.append(fault)
    if faults:
        raise faults[0]
    spelled = [word.partition("=")[0] for word in words]
    furthest = max(unknown, key=lambda fault: (spelled.index(fault.option), fault.near_miss))
    raise UnknownOption("amend", furthest.option, furthest.hint)


def _question(words: Sequence[str]) -> Words:
    """Of `odds`: its value `of` is a REF, or the action that the other words declare."""
    end = words.index("--") if "--" in words else len(words)
    own = [word for word in words[:end] if word in ("--players", "--json")]
    rest = [*(word for word in words[:end] if word not in own), *words[end:]]
    if rest and " " in rest[0].strip():
        rest[:1] = split(rest[0])
    asked = take_apart(ODDS, own)
    asked.control.setdefault("players", False)
    name = rest[0].lower() if rest else "last"
    # Only what cannot be a REF is looked for among the systems' verbs, which loads them all.
    verb = find_verb(name) if rest[1:] else VERBS.get(name)
    if verb is None:
        if rest[1:] or name.startswith("-"):
            hint = "For example: odds 7, or odds attack Mira Orc --adv"
            hint = hint if name.startswith("-") else suggestion(name, VERBS, hint)
            raise Misuse("odds takes one REF, or a whole action.", hint)
        asked.control["of"] = rest[0] if rest else name
        return asked
    parsed = take_apart(verb, rest[1:])
    asked.control["all_attacks"] = parsed.control.pop("all", False)
    if parsed.control:
        stray = next(iter(parsed.control)).replace("_", "-")
        raise Misuse(f"odds does not take --{stray}.", "Leave it out: nothing is recorded.")
    asked.control["of"] = _action(verb, parsed)
    asked.options += parsed.options
    return asked


def _expectation(words: Sequence[str]) -> Command:
    who = words[0] if words and "=" not in words[0] else None
    pairs = [word.partition("=") for word in words[who is not None :]]
    if not pairs or not all(key and equals for key, equals, _ in pairs):
        raise Misuse("expect takes KEY=VALUE pairs.", "For example: expect Mira hp=20 state=up")
    wanted = {key.lower(): value for key, _, value in pairs}
    return Command("expect", tuple(words), {"who": who, "wanted": wanted})
