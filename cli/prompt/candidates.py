"""What may be typed next, for the prompt, the shell and a page alike."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from ...core.errors import COMMON_DICE, Refusal
from ...core.language.catalogue import (
    AMEND,
    COMMANDS,
    FILE,
    HELP,
    JSON,
    REACTION,
    find_command,
    general,
    sections,
    steering,
)
from ...core.language.parser import arguments_as_options
from ...core.language.shorthand import implied_actor, takes_actor
from ...core.language.vocabulary import find_verb
from ...core.rules.ruleset import Ruleset
from ...core.schema import kinds
from ...core.schema.option import Option, Verb, argument
from ...core.schema.verbs import VERBS, command_name, options_of
from ...core.text.matching import keyword_key
from .choices import Choices, Lookup, TypedLine, files, plain
from .shortcuts import spelled_out

_FACES = (
    *(Option(f"d{sides}", kinds.WORD, "Faces rolled at the table.") for sides in COMMON_DICE),
    Option("face", kinds.WORD, "[WHO:][PURPOSE:]dN=F, for any size, roller or purpose."),
)


class Candidate(Struct, frozen=True):
    """`word` replaces the whole unfinished word; `shown` leaves out a list's earlier items."""

    word: str
    shown: str
    note: str = ""
    in_list: bool = False
    is_file: bool = False

    @property
    def is_whole(self) -> bool:
        return not self.word.endswith((":", "=", "/"))


def command_names(rules: Ruleset) -> list[str]:
    """Those that the system has."""
    names = (name for task in sections().values() for name in task)
    return [*(n for n in names if n not in VERBS or VERBS[n].action in rules.actions),
            *rules.commands]  # fmt: skip


def own_options(verb: Verb, rules: Ruleset) -> list[Option]:
    """The command's options in this system, without those of every action or every d20."""
    shared = (*verb.options, *steering(verb))
    return [*_had(shared, rules), *rules.details_of(verb.name)]


def all_options(verb: Verb, rules: Ruleset) -> list[Option]:
    if verb.name == "new":
        return [*verb.options, JSON]
    usual = _had(options_of(verb)[len(verb.options) :], rules)
    return [*own_options(verb, rules), *usual, REACTION, *_FACES, *general(verb)]


def _had(options: Sequence[Option], rules: Ruleset) -> list[Option]:
    return [option for option in options if f"--{option.name}" not in rules.lacks]


def matching(choices: Choices, partial: str) -> list[Candidate]:
    key = keyword_key(partial)
    return [Candidate(c, c, note) for c, note in choices.items() if keyword_key(c).startswith(key)]


def file_candidates(partial: str) -> list[Candidate]:
    return [
        Candidate(path, path[partial.rfind("/") + 1 :], is_file=True)
        for path in files(partial)
        if path.startswith(partial)
    ]


def candidates(
    lookup: Lookup, words: Sequence[str], partial: str, at_prompt: bool = False
) -> list[Candidate]:
    """For the word after `words`, which start with the command. The prompt implies the actor."""
    if not words:
        return matching(plain(command_names(lookup.rules)), partial)
    if words[0].lower() == "odds" and words[1:] and find_verb(words[1].lower()):
        return candidates(lookup, words[1:], partial, at_prompt)
    if words[0].lower() == "odds" and not words[1:] and partial[:1].isalpha():
        if verbs := matching(plain(n for n in command_names(lookup.rules) if n in VERBS), partial):
            return verbs
    if at_prompt and words[0].lower() not in COMMANDS:
        with suppress(Refusal):
            words = [w.strip() for w in spelled_out([*words], lookup.session, lookup.viewer)]
    line = TypedLine(words[0].lower())
    try:
        arguments, options = _syntax(lookup, line.command, words[1:])
    except Refusal:
        return []
    spellings = {f"--{o.name}": o for o in (*options, HELP)}
    pending = _read(line, words[1:], spellings | {f"-{o.short}": o for o in options if o.short})
    verb = VERBS.get(line.command)
    if at_prompt and verb and takes_actor(verb):
        with suppress(Refusal):
            line.implied = implied_actor(verb, line.arguments, line.options, lookup.state)
    if pending:
        return _values(lookup, line, pending, partial)
    if partial.startswith("-") and "--" not in words:
        name, equals, value = partial.partition("=")
        if equals and name in spellings:
            return _values(lookup, line, spellings[name], value, f"{name}=")
        return _options(spellings, line, partial)
    place = len(line.arguments)
    slots = list(arguments[place : place + 1])
    if line.command in ("act", "cast") and line.implied and place:
        slots = list(arguments[place + 1 : place + 2])
    elif line.implied and not place and len(arguments) > 1:
        slots.insert(0, arguments[1])
    elif line.implied and line.command != "attack" and place == len(arguments) - 1 > 0:
        slots = slots if lookup.creature(line.arguments[0]) else []
    elif line.command == "damage" and place > 1 and partial:
        slots = [argument("TYPE", kinds.WORD)]
    for slot in slots:
        found = _values(lookup, line, slot, partial)
        if slot.name == "TARGET":
            actor = lookup.creature(line.arguments[0] if place else line.implied or "")
            found = _foes_first(lookup, found, actor.name) if actor else found
        elif slot.name == "TARGETS" and line.command in ("act", "cast"):
            found = _fitting_first(lookup, line, found)
        if found:
            return found
    if line.command in ("act", "cast") and (deed := lookup.deed(line)) and deed.targets == 0:
        slots = []
    return [] if partial or slots else _options(spellings, line, "-")


def _syntax(
    lookup: Lookup, name: str, words: Sequence[str]
) -> tuple[Sequence[Option], Sequence[Option]]:
    """A command's arguments and options."""
    if name == "amend":
        return [argument("REF", kinds.REF)], [
            *_amendable(lookup, words),
            *AMEND.options,
            *general(AMEND),
        ]
    if name == "expect":
        return [argument("NAME", kinds.NAME)], []
    form = find_command(name)
    own = (
        all_options(form, lookup.rules)
        if isinstance(form, Verb)
        else [*form.options, *general(form)]
    )
    return form.arguments, own


def _amendable(lookup: Lookup, words: Sequence[str]) -> list[Option]:
    """The options of the action that is being amended, its arguments among them."""
    action = lookup.action(words[0]) if words else None
    verb = action and find_verb(command_name(action))
    return [*all_options(verb, lookup.rules), *arguments_as_options(verb)] if verb else []


def _read(line: TypedLine, words: Sequence[str], spellings: dict[str, Option]) -> Option | None:
    """Fill in the line. Gives the option that still waits for its value."""
    pending = None
    for place, word in enumerate(words):
        name, equals, value = word.partition("=")
        if pending:
            line.options[pending.name], pending = word, None
        elif word == "--":
            line.arguments += words[place + 1 :]
            break
        elif option := spellings.get(name):
            line.options[option.name] = value
            pending = None if equals or option.is_flag else option
        elif not word.startswith("--"):
            line.arguments.append(word)
    return pending


def _options(spellings: dict[str, Option], line: TypedLine, partial: str) -> list[Candidate]:
    return [
        Candidate(name, name, option.help)
        for name, option in spellings.items()
        if name.startswith(partial) and (option.many or option.name not in line.options)
    ]


def _values(
    lookup: Lookup, line: TypedLine, option: Option, partial: str, head: str = ""
) -> list[Candidate]:
    if option.kind is FILE:
        found = file_candidates(partial) if lookup.local else []
        return [Candidate(head + c.word, c.shown, is_file=True) for c in found]
    in_list = option.many == "commas"
    *earlier, partial = partial.split(",") if in_list else [partial]
    head += "".join(f"{item}," for item in earlier)
    choices = lookup.values(line, option, partial)
    found = matching(choices, partial)
    if option.kind.refers == "name":
        earlier = [c.name for c in map(lookup.creature, earlier) if c]
        if not found and (meant := lookup.creature(partial)) and meant.name in choices:
            found = [Candidate(meant.name, meant.name)]
    return [
        Candidate(head + c.word, c.word, c.note, in_list) for c in found if c.word not in earlier
    ]


def _foes_first(lookup: Lookup, found: list[Candidate], actor: str) -> list[Candidate]:
    state = lookup.state
    others = (c for c in found if c.word != actor)
    return sorted(others, key=lambda c: state[c.word].side == state[actor].side)


def _fitting_first(lookup: Lookup, line: TypedLine, found: list[Candidate]) -> list[Candidate]:
    """Foes for what does harm, else friends; and nobody for what takes no target."""
    deed, actor, creatures = lookup.deed(line), lookup.actor(line), lookup.state.creatures
    if deed is None or actor is None:
        return found

    def is_friend(candidate: Candidate) -> bool:
        creature = creatures.get(candidate.shown)
        return (creature.side if creature else candidate.shown) == actor.side

    return [] if deed.targets == 0 else sorted(found, key=lambda c: is_friend(c) == deed.harmful)
