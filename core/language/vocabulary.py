"""The commands and options that rule systems add. A system is loaded only if it is needed."""

from collections.abc import Iterator
from functools import cache

from ..model.actions import Special
from ..rules import all_systems, with_every_option
from ..schema import kinds
from ..schema.option import Option, Verb, argument
from ..schema.verbs import VERBS


def options_by_system(command: str) -> Iterator[tuple[str, Option]]:
    """Each system's own options for a command, with the system's name."""
    for rules in all_systems():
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
            tuple(argument(word, kinds.NAME, many=word == "TARGETS") for word in command.arguments),
        )
        for rules in all_systems()
        for name, command in with_every_option(rules).commands.items()
    }


def find_verb(name: str) -> Verb | None:
    return VERBS.get(name) or system_verbs().get(name)
