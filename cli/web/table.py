"""The served log: finding a fight for a viewer, and carrying out a viewer's line in it."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from ...core.app.fight import Fight
from ...core.app.log import Log
from ...core.app.sending import sending
from ...core.app.session import Session
from ...core.errors import MissingDie, NoLog, Refusal, SealMoved, StoreError
from ...core.history.timeline import Timeline
from ...core.language.catalogue import names, sections
from ...core.language.command import Command, parse_command
from ...core.language.scripts import words_of
from ...core.language.shorthand import in_full
from ...core.model.values import REFEREE
from ...core.model.viewer import THE_PLAYERS, THE_REFEREE, Viewer
from ...core.text.phrasing import clipped
from ...projections import shapes
from ...projections.commands import resolved_for
from ...projections.view import View
from ..prompt import help_text
from ..prompt.shortcuts import spelled_out
from . import permissions
from .simulating import Simulator, simulates

_OPEN_FIGHTS = 4
_TRIES = 20
_WITHOUT_A_FIGHT = ("new", "use", "fights", "rules", "monsters", "spells", "abilities")


class NotFound(Refusal):
    pass


class Table:
    """The fight on the table is the one `pinned`, or else whichever is the log's current one."""

    def __init__(self, log: Log, pinned: str | None = None) -> None:
        self.log = log
        self.pinned = pinned and log.fight(pinned).name
        self._fight: Callable[[str], Fight] = lru_cache(_OPEN_FIGHTS)(log.fight)
        self.simulator = Simulator()

    def current(self) -> Fight | None:
        try:
            name = self.pinned or Session(self.log).current_name()
        except Refusal as refusal:
            if isinstance(refusal, StoreError) and not isinstance(refusal, NoLog):
                raise
            return None
        return self._fight(name)

    def fight(self, name: str, viewer: Viewer) -> Fight:
        """To the players, a fight that is still being prepared elsewhere does not exist."""
        current = self.current()
        if current and current.name == name:
            return current
        for known in self.log.fights() if current else ():
            if known.casefold() == name.casefold():
                fight = self._fight(known)
                if viewer.referee or fight is current or Session(self.log, fight).state().round:
                    return fight
        raise NotFound(f"There is no fight named '{clipped(name)}'.", "`new NAME` opens one.")

    def characters(self, fight: Fight | None) -> list[str]:
        creatures = Session(self.log, fight).state().creatures.values() if fight else ()
        return [creature.name for creature in creatures if creature.pc]

    def seated(self, fight: Fight, viewer: Viewer) -> Viewer:
        """A character's link only watches a fight in which that is no player character."""
        absent = viewer.character and viewer.character not in self.characters(fight)
        return THE_PLAYERS if absent else viewer

    def answer(self, name: str, viewer: Viewer, line: str, terms: dict[str, str]) -> Any:
        """The line's `--json`. `terms` may hold a `key` and an `if_seal`."""
        words = words_of(line)
        session = Session(self.log)
        if viewer.referee and (told := _help(words)):
            return {"text": "\n".join(told)}
        if not (viewer.referee and _needs_no_fight(words)):
            session.choose(self.fight(name, viewer))
            viewer = self.seated(session.fight, viewer)
            if viewer == THE_PLAYERS:
                permissions.check_words(words, viewer)
            words = words and _in_full(words, session, viewer)
        permissions.check_words(words, viewer)
        command = parse_command(words)
        permissions.check_command(command, viewer)
        if simulates(command):
            return self.simulator.reply(command, session)
        if command.does == "reads":
            return shapes.reply(command, session, viewer)
        command = replace(command, terms=command.terms | terms)
        session.user = viewer.character or REFEREE
        if not viewer.referee:
            return _played(command, session, viewer)
        reply = shapes.reply(command, session)
        if self.pinned and command.does == "manages":
            self.pinned = session.fight.name
        return reply

    def enrol(self, fight: Fight, file_name: str, content: bytes, options: list[str]) -> Any:
        """`add --roster` on an upload, which lies in a folder of its own meanwhile."""
        session = Session(self.log, fight)
        session.user = REFEREE
        with TemporaryDirectory() as folder:
            path = Path(folder, re.sub(r"[^\w. -]", "_", file_name)[-50:].lstrip(". ") or "roster")
            path.write_bytes(content)
            try:
                return shapes.reply(
                    parse_command(["add", "--roster", str(path), *options]), session
                )
            except Refusal as refusal:
                refusal.reason = refusal.reason.replace(str(path), path.name)
                refusal.hint = refusal.hint.replace(str(path), path.name)
                raise


def _help(words: list[str]) -> list[str]:
    """For `help`, `help attack` and `attack --help`. `help Mira` is a creature's action."""
    match [word.lower() for word in words]:
        case ["help" | "--help"]:
            tasks = {
                t: [n for n in some if permissions.may_give(n, THE_REFEREE)]
                for t, some in sections().items()
            }
            listing = [f"{task}: {', '.join(some)}" for task, some in tasks.items() if some]
            return [
                *listing,
                "",
                "`help attack` tells more. An ability's name is enough, and so is `attack gob2`.",
            ]
        case ["help", name] | [name, "--help"] if name in names():
            return help_text.full(name)
    return []


def _needs_no_fight(words: list[str]) -> bool:
    return bool(words) and words[0].lower() in _WITHOUT_A_FIGHT


def _in_full(words: list[str], session: Session, viewer: Viewer) -> list[str]:
    """The actor that a player leaves out is their own character, whoever's turn it is."""
    if own := viewer.character:
        words = in_full(
            words, lambda: replace(View(session.fight, viewer=viewer).state, acting=own)
        )
    return spelled_out(words, session, viewer)


def _this_turn(timeline: Timeline) -> set[int]:
    numbers = set()
    for entry in reversed(timeline.entries):
        numbers.add(entry.number)
        if entry.opens_a_turn:
            break
    return numbers


def _played(command: Command, session: Session, viewer: Viewer) -> Any:
    """Recorded only on the very seal at which the player was found to have the right."""
    assert viewer.character
    fight, wanted = session.fight, sending(None, **command.terms).seal
    for _ in range(_TRIES):
        with session.timeline() as timeline:
            view, key = View(fight, viewer=viewer), command.terms.get("key")
            again = bool(key) and any(c.stamp and c.stamp.key == key for c in timeline.commits)
            if not (again or view.seal.startswith(wanted)):
                break
            state = replace(view.state, acting=viewer.character) if again else view.state
            this_turn = range(timeline.last_number + 1) if again else _this_turn(timeline)
            action = command.action and permissions.as_their_own(
                resolved_for(fight, command.action, viewer), viewer.character, state, this_turn
            )
            checked = replace(command, action=action, terms=command.terms | {"if_seal": view.seal})
            try:
                return shapes.reply(checked, session, viewer)
            except Refusal as refusal:
                if isinstance(refusal, MissingDie) and refusal.who != viewer.character:
                    raise Refusal(refusal.reason, "It is not yours: ask the referee.") from None
                if fight.seal == view.seal:
                    raise
    raise SealMoved(
        f"The fight has moved on: its seal is now {fight.seal[:12]}.",
        "Look again, and send the command anew if it still holds.",
    )
