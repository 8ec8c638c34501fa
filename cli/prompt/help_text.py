"""Help at the prompt, short enough to be read above the tracker."""

from collections.abc import Iterator

import click

from ...core.app.session import Session
from ...core.language.catalogue import sections
from ...core.language.command import usage
from ...core.language.shorthand import takes_actor
from ...core.language.vocabulary import find_verb
from ...core.schema.option import Verb
from ..commands.shell import ShellCommand
from ..render.output import styled, wrapped
from .candidates import all_options, command_names, own_options
from .choices import Lookup

# Beyond this many, options are only named.
_MOST_EXPLAINED = 9


def prompt_usage(verb: Verb) -> str:
    words = usage(verb).split()
    if takes_actor(verb):
        words[1] = f"[{words[1]}]"
    return " ".join(words).replace("attack [ACTOR] [TARGET]", "attack [ACTOR] TARGET")


def overview(session: Session) -> Iterator[str]:
    rules = Lookup(session).rules
    usable = set(command_names(rules)) - {"play", "run", "serve"}
    for task, names in {**sections(), f"In {rules.name}": list(rules.commands)}.items():
        if listing := " ".join(name for name in names if name in usable):
            yield from wrapped(styled(f"{task:<19}", bold=True), listing)
    yield from wrapped("", "Leave out the actor for whoever's turn it is: `attack gob2`, `dodge`.")
    if rules.calls_for_abilities:
        yield from wrapped("", "An ability's name is enough: `fireball kobolds`, `rage`, `shield`.")
    yield from wrapped(
        "", "`help attack` tells more. Tab completes, Up recalls, and `quit` leaves."
    )


def brief(session: Session, name: str) -> Iterator[str]:
    verb = find_verb(name.lower())
    if verb is None:
        yield from full(name)
        return
    rules = Lookup(session).rules
    own = own_options(verb, rules)
    explained = own if len(own) <= _MOST_EXPLAINED else own[: _MOST_EXPLAINED - 3]
    yield from wrapped(styled(f"{prompt_usage(verb)}  ", bold=True), verb.help)
    spellings = [f"--{o.name} {o.kind.metavar}" for o in explained]
    pad = max(map(len, spellings), default=0)
    for spelling, option in zip(spellings, explained, strict=True):
        yield from wrapped(f"  {spelling:<{pad}}  ", option.help)
    if verb.name == "act":
        yield from wrapped("WHAT: ", " ".join(rules.acts))
    rest = own[len(explained) :] or [o for o in all_options(verb, rules) if o not in own]
    yield from wrapped("Also: ", " ".join(f"--{option.name}" for option in rest))
    yield from wrapped("Example: ", verb.example)
    yield f"`{verb.name} --help` explains every option."


def full(name: str) -> list[str]:
    command = ShellCommand(name)
    return command.get_help(click.Context(command, info_name=command.name)).splitlines()
