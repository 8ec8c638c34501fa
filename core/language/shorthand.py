"""What a line at the prompt may leave out: the actor, and the word `act`."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from itertools import takewhile

from ..engine.groups import group
from ..errors import Refusal
from ..model.state import State
from ..rules import ruleset
from ..schema.option import Verb
from ..schema.verbs import VERBS
from ..text.matching import find_keyword, find_name, match_name
from .catalogue import COMMANDS, names
from .parser import take_apart


def takes_actor(verb: Verb) -> bool:
    return bool(verb.arguments) and verb.arguments[0].field == "actor"


def command_place(words: Sequence[str]) -> int:
    """How many words come before the command: `!` and `fightlog` may."""
    return next((n for n, word in enumerate(words) if word not in ("!", "fightlog")), len(words))


def in_full(words: list[str], state: Callable[[], State]) -> list[str]:
    """`dodge` is `act Mira dodge` in her turn. The state is asked for only if it is needed."""
    if words[0].lower() == "odds" and words[1:] and words[1].lower() in VERBS:
        own = [word for word in words if word == "--players"]
        return [words[0], *in_full([w for w in words[1:] if w not in own], state), *own]
    if words[0].lower() not in COMMANDS:
        with suppress(Refusal):
            if find_keyword(words[0], _acts(state())) and words[0].lower() not in names():
                words = ["act", *words]
    place = command_place(words) + 1
    verb = VERBS.get(words[place - 1].lower().removeprefix("!")) if place <= len(words) else None
    if verb is None or not takes_actor(verb):
        return words
    try:
        parsed = take_apart(verb, words[place:])
    except Refusal:
        return words
    actor = implied_actor(
        verb, parsed.arguments, [*parsed.system_options, *parsed.control], state()
    )
    # The space keeps a name that starts with a dash from reading as an option.
    return words if actor is None else [*words[:place], f" {actor}", *words[place:]]


def implied_actor(
    verb: Verb, arguments: Sequence[str], options: Collection[str], state: State
) -> str | None:
    """None if the arguments name the actor themselves."""
    if not _lacks_actor(verb, arguments, options, state):
        return None
    if "before" in options or "after" in options:
        raise Refusal(
            "An action in the past needs its actor named.", f"For example: {verb.example}"
        )
    if verb.name == "react":
        if not state.waiting:
            hint = "For a reaction of your own, use `attack ACTOR TARGET --reaction`."
            raise Refusal("Nobody is waiting to react.", hint)
        return state.waiting[0]
    if state.ended:
        raise Refusal("The fight has ended.", "`undo` reopens it.")
    if state.acting is None:
        hint = "Name the actor, or go on with `next`." if state.round else "`start` begins round 1."
        raise Refusal("It is nobody's turn.", hint)
    return state.acting


def names_its_actor(words: Sequence[str], state: State) -> bool:
    """Of the words after `act` or `cast`: `mir dodge` does, and `help mir` does not."""
    first, *rest = [*takewhile(lambda word: not word.startswith("--"), words)] or [""]
    if find_name(first, state.creatures):
        return bool(rest) or not find_keyword(first, _acts(state))
    return (
        bool(rest)
        and _is_someone(first, state)
        and not _is_someone(rest[0].partition(",")[0], state)
    )


def _is_someone(word: str, state: State) -> bool:
    with suppress(Refusal):
        return bool(group(state, word) or match_name(word, state.creatures, "creature", ""))
    return False


def _lacks_actor(
    verb: Verb, arguments: Sequence[str], options: Collection[str], state: State
) -> bool:
    if not arguments:
        return True
    if len(arguments) >= len(verb.arguments) or "random" in options:
        return False
    if verb.name in ("act", "cast"):
        return not names_its_actor(arguments, state)
    with suppress(Refusal):
        creature = state[match_name(arguments[0], state.creatures, "creature", "")]
        if verb.name == "release":
            return any(e.name == "grappled" and e.by == state.acting for e in creature.effects)
        return creature.name != state.acting
    return True


def _acts(state: State) -> Collection[str]:
    return ruleset(state.opened.rules, state.opened.options).acts
