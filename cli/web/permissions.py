"""What each role may ask for. For the players, whatever is not listed here is forbidden."""

import re
from collections.abc import Container

from msgspec.structs import replace

from ...core.errors import Refusal
from ...core.language.command import Command
from ...core.model import actions as a
from ...core.model.state import State
from ...core.model.viewer import Viewer


class Forbidden(Refusal):
    """The role may not do that, whatever the state of the fight."""


def _allowed(**options: str) -> dict[str, set[str]]:
    return {name: {f"--{word}" for word in words.split()} for name, words in options.items()}


_ON_THE_SERVER = {"import", "backup", "run", "play", "serve", "report", "define"}
_ATTACK = (
    "with offhand two-handed thrown knock-out cleave careless subdue disarm random single-out"
    " on-crit in-melee touch confirm guess adv dis use slot"
)
_ABILITY = "slot choose center toward use"
_READING = _allowed(
    status="at map players", log="all round who times players", explain="players",
    replay="players", audit="seal full players", export="format players", rules="", monsters="",
    spells="", abilities="", sheet="full players", odds=f"{_ATTACK} {_ABILITY} players",
)  # fmt: skip
_PLAYING = _allowed(
    attack=f"{_ATTACK} all", react=f"{_ATTACK} target", cast=f"{_ABILITY} on",
    act=f"{_ABILITY} on amount target leaving",
    move="to distance leaving difficult disengage sprint",
    grapple="adv dis outcome on-crit", escape="adv dis on-crit", shove="adv dis push", release="",
    wield="", next="", contest="", **{"pass": ""},
)  # fmt: skip
_WITH_ANY_PLAY = re.compile(r"--(d\d+|face|why|key|if-seal)")
_ASK = "Ask the referee."


def may_give(name: str, viewer: Viewer) -> bool:
    if viewer.referee:
        return name not in _ON_THE_SERVER
    return name in _READING or (viewer.character is not None and name in _PLAYING)


def check_words(words: list[str], viewer: Viewer) -> None:
    """Before the line is parsed, so that no fault in it stands in for this refusal."""
    name = words[0].lower() if words else ""
    if name in _ON_THE_SERVER:
        raise _on_the_server()
    if any(word.partition("=")[0] in ("--log", "--fight") for word in words):
        raise Forbidden("A line cannot turn to another log or fight.", "The address names it.")
    if may_give(name, viewer) or not words:
        return
    if viewer.character is None:
        raise Forbidden("This link only watches.", "Ask the referee for your character's own.")
    raise Forbidden("A player cannot give that command.", _ASK)


def check_command(command: Command, viewer: Viewer) -> None:
    inner = (command.action, command.values.get("of"))
    defines = "--file" in command.options or any(isinstance(one, a.Define) for one in inner)
    if command.touches_files or defines:
        raise _on_the_server()
    for option in command.options:
        if not may_use(command.name, option, viewer):
            raise Forbidden(f"A player cannot give {option} with `{command.name}`.", _ASK)


def may_use(name: str, option: str, viewer: Viewer) -> bool:
    if viewer.referee or option == "--json":
        return True
    if name in _PLAYING:
        return option in _PLAYING[name] or bool(_WITH_ANY_PLAY.fullmatch(option))
    return option in _READING.get(name, ())


def as_their_own(
    action: a.Action, character: str, state: State, this_turn: Container[int]
) -> a.Action:
    """A resolved action, if it is the character's. Its faces then serve nobody else's rolls."""
    if isinstance(action, a.AbilityAction) and action.on is not None and action.on not in this_turn:
        raise Forbidden("That action's turn is over.", "Contest it, or ask the referee.")
    if isinstance(action, a.Pass) and action.name is None:
        action = replace(action, name=character)
    if isinstance(action, a.Next):
        if state.acting != character:
            raise Forbidden(f"It is not {character}'s turn.", "Only your own can be ended.")
    elif a.author(action) != character:
        raise Forbidden(f"This link plays only {character}.", f"Name {character} as the actor.")
    faces: dict[str, tuple[int, ...]] = {}
    for key, given in action.faces.items():
        who, purpose, die = key.rsplit(":", 2) if ":" in key else ("", "", key)
        if who not in ("", character):
            raise Forbidden(f"This link rolls only {character}'s dice.", _ASK)
        own = f"{character}:{purpose}:{die}"
        faces[own] = faces.get(own, ()) + given
    return replace(action, faces=faces)


def _on_the_server() -> Forbidden:
    return Forbidden(
        "That needs a file or a terminal on the server.",
        "Use it from the shell. The referee's screen uploads rosters and sheets.",
    )
