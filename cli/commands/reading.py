"""The commands that show a fight."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from ... import projections
from ...core.errors import Misuse
from ..render.output import columns, say, say_all, say_json, styled, wrapped
from ..render.results import conflict_lines, numbered
from ..render.tracker import status_json, tracker_lines
from ..session import Session
from .base import command, players

if TYPE_CHECKING:
    from ...projections import Explanation

_SOURCES = {"engine": "rolled by the engine", "seed": "derived from the seed", "entered": "entered"}


@command("status --map")
@click.option("--at", metavar="REF", help="As it stood just after that action.")
@click.option("--map", "with_map", is_flag=True, help="Draw the grid too.")
@click.option("--watch", is_flag=True, help="Follow the log, for a second screen.")
@players
def status(
    session: Session, at: str | None, with_map: bool, watch: bool, players: bool, as_json: bool
) -> None:
    """Show the order, hit points, conditions, reactions and conflicts."""
    if watch:
        from . import watching

        if at is not None:
            raise Misuse("--watch follows the present.", "Leave out --at.")
        watching.watch(session, players, with_map, as_json)
        return
    now = projections.status(session.fight, at=at, players=players)
    if as_json:
        say_json(status_json(now))
        return
    say_all(tracker_lines(now, fixes=not players))
    if with_map:
        from ..render.grid_map import map_lines

        say_all(["", *map_lines(now)])


@command("log --round 2 --who Mira")
@click.option("--all", "everything", is_flag=True, help="Add undone and superseded versions.")
@click.option("--round", type=int, metavar="N", help="Only that round.")
@click.option("--who", metavar="NAME", help="Only what involves that creature.")
@players
def log(
    session: Session,
    everything: bool,
    round: int | None,
    who: str | None,
    players: bool,
    as_json: bool,
) -> None:
    """Tell the fight in sentences."""
    lines = projections.transcript(
        session.fight, round=round, who=who, everything=everything, players=players
    )
    if as_json:
        say_json({"fight": session.fight.name, "lines": lines})
        return
    pad = len(str(max((line.action for line in lines), default=0)))
    for line in lines:
        say_all(numbered(line, pad))
    if not lines:
        say("Nothing was recorded there.")


@command("replay --step")
@click.option("--step", is_flag=True, help="Show the status and wait for Enter after each action.")
@players
def replay(session: Session, step: bool, players: bool, as_json: bool) -> None:
    """Rebuild the fight from its events, action by action."""
    frames = projections.replay(session.fight, players=players)
    if as_json:
        told = [{"line": frame.line, "status": status_json(frame.status)} for frame in frames]
        say_json({"fight": session.fight.name, "frames": told})
        return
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


@command("explain 7")
@click.argument("ref")
@players
def explain(session: Session, ref: str, players: bool, as_json: bool) -> None:
    """Show every die, modifier and rule behind one result, and its revisions."""
    explanation = projections.explain(session.fight, ref, players=players)
    if as_json:
        say_json(explanation)
    else:
        say_all(_explained(explanation, fixes=not players))


def _explained(told: "Explanation", fixes: bool) -> Iterator[str]:
    standing = "" if told.standing == "in force" else f" [{told.standing}]"
    yield from wrapped(styled(f"{told.action}  ", bold=True), told.text + standing)
    when = f"in round {told.round}" if told.round else "before the start"
    turn = f", on {told.turn}'s turn" if told.turn else ""
    yield from wrapped("", f"Declared {when}{turn}: {told.declared}")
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
        yield from columns(rows, ">", "  ")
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
        yield from columns(terms, ">", "  ")
    if told.revisions:
        yield from ("", styled("Revisions", bold=True))
    for revision in told.revisions:
        yield from wrapped("  ", f"{revision.cause} [{revision.standing}]")
        yield from wrapped("    ", revision.text)
    yield from conflict_lines(told.conflicts, fixes)
