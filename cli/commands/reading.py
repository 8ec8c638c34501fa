"""The commands that show a fight."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ... import projections
from ...core.errors import Misuse
from ...projections.visibility.bands import SEEDED
from ..render.output import say, say_all, styled, table, wrapped
from ..render.results import conflict_lines, numbered
from ..render.tracker import tracker_lines
from ..session import TerminalSession

if TYPE_CHECKING:
    from ...projections import Explanation

_SOURCES = {"engine": "rolled by the engine", "seed": "derived from the seed", "entered": "entered"}


def status(session: TerminalSession, at: str | None, map: bool, watch: bool, players: bool) -> None:
    if watch:
        from . import watching

        if at is not None:
            raise Misuse("--watch follows the present.", "Leave out --at.")
        watching.watch(session, players, map)
        return
    now = projections.status(session.fight, at=at, players=players)
    say_all(tracker_lines(now, fixes=not players))
    if players and now.seeded:
        say_all(wrapped("", SEEDED))
    if map:
        from ..render.grid_map import map_lines

        say_all(["", *map_lines(now)])


def log(
    session: TerminalSession,
    everything: bool,
    round: int | None,
    who: str | None,
    players: bool,
    times: bool,
) -> None:
    lines = projections.transcript(
        session.fight, round=round, who=who, everything=everything, players=players
    )
    pad = len(str(max((line.action for line in lines), default=0)))
    signed = None
    for line in lines:
        if times and signed != (signed := _signature(line.time, line.by)):
            say(styled(signed or "no time or author is recorded", dim=True))
        say_all(numbered(line, pad))
    if not lines:
        say("Nothing was recorded there.")


def _signature(time: str | None, by: str | None) -> str:
    """In this machine's time zone."""
    from datetime import datetime

    when = time and f"{datetime.fromisoformat(time).astimezone():%Y-%m-%d %H:%M:%S %Z}"
    return " ".join(filter(None, (when, by and f"by {by}")))


def replay(session: TerminalSession, step: bool, players: bool) -> None:
    frames = projections.replay(session.fight, players=players)
    for frame in frames:
        say_all(numbered(frame.line))
        if step:
            say_all([*tracker_lines(frame.status, fixes=False), ""])
            if sys.stdin.isatty():
                say(styled("Enter goes on; q stops.", dim=True))
                sys.stdout.flush()
                if sys.stdin.readline()[:1] in ("q", ""):
                    return
    if not step:
        say_all(
            ["", *tracker_lines(projections.status(session.fight, players=players), not players)]
        )


def explain(session: TerminalSession, ref: str, players: bool) -> None:
    say_all(_explained(projections.explain(session.fight, ref, players=players), not players))


def _explained(told: "Explanation", fixes: bool) -> Iterator[str]:
    standing = "" if told.standing == "in force" else f" [{told.standing}]"
    *opening, last = told.rows or (told.text,)
    for place, text in enumerate((*opening, last + standing)):
        number = f"{told.action}  "
        yield from wrapped(" " * len(number) if place else styled(number, bold=True), text)
    when = f"in round {told.round}" if told.round else "before the start"
    turn = f", on {told.turn}'s turn" if told.turn else ""
    yield from wrapped("", f"Declared {when}{turn}: {told.declared}")
    if told.time or told.by:
        yield from wrapped("", f"Recorded {_signature(told.time, told.by)}")
    if told.dice:
        yield from ("", styled("Dice", bold=True))
        faces: dict[tuple[str, str, str], list[str]] = {}
        for die in told.dice:
            origin = (_SOURCES[die.source], die.use * (die.use != "used"), die.note)
            row = (
                f"d{die.sides}",
                f"{die.who} {die.purpose}".strip(),
                ", ".join(filter(None, origin)),
            )
            faces.setdefault(row, []).append(str(die.face))
        rows = [(die, ",".join(shown), *rest) for (die, *rest), shown in faces.items()]
        yield from table(rows, "  ")
    for working in told.workings:
        yield from ("", styled(working.title, bold=True))
        first = next((term for term in working.terms if term.value is not None), None)
        terms = [
            (
                "" if t.value is None else str(t.value) if t is first else f"{t.value:+}",
                t.label,
                styled(f"not applied: {t.ignored}" if t.ignored else t.source, dim=True),
            )
            for t in working.terms
        ]
        yield from table(terms, "  ")
    if told.revisions:
        yield from ("", styled("Revisions", bold=True))
    for revision in told.revisions:
        cause = ", ".join(filter(None, (revision.cause, revision.byline)))
        yield from wrapped("  ", f"{cause} [{revision.standing}]")
        yield from wrapped("    ", revision.text)
    if told.contests:
        yield from ("", styled("Contests", bold=True))
    for contest in told.contests:
        yield from wrapped("  ", f"Contested {contest.byline}".strip() + f": {contest.text}")
        yield from wrapped("    ", f"Answer: {contest.answer}" if contest.answer else "Still open")
    yield from conflict_lines(told.conflicts, fixes)
