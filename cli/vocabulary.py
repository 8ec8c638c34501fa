"""The commands and options that rule systems add. A system is loaded only if it is needed."""

from collections.abc import Iterator
from functools import cache

from ..core.actions import Special
from ..core.rules import systems, with_every_option
from ..core.syntax import kinds
from ..core.syntax.option import Option, Verb, argument
from ..core.syntax.verbs import VERBS


def system_options(command: str) -> Iterator[tuple[str, Option]]:
    """Each system's own options for a command, with the system's name."""
    for rules in systems():
        for option in with_every_option(rules).details_of(command):
            yield rules.name, option


@cache
def system_verbs() -> dict[str, Verb]:
    return {
        name: Verb(
            name,
            Special,
            command.help,
            command.example,
            tuple(argument(word, kinds.NAME) for word in command.arguments),
        )
        for rules in systems()
        for name, command in with_every_option(rules).commands.items()
    }


def find_verb(name: str) -> Verb | None:
    return VERBS.get(name) or system_verbs().get(name)
