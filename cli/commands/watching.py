"""Following a log from a second screen."""

import shutil
import sys
import time
from collections.abc import Iterator

from ... import projections
from ...projections import shapes
from ...projections.tracking.status import Status
from ..render.grid_map import map_lines
from ..render.output import say_all, say_json
from ..render.panel import panel_lines
from ..render.tracker import tracker_lines
from ..session import TerminalSession

POLL_SECONDS = 0.25
_CLEAR = "\x1b[H\x1b[2J"


def watch(session: TerminalSession, players: bool, with_map: bool) -> None:
    """Until Ctrl-C. A terminal is redrawn, to fit; anything else gets each status in turn."""
    shown: list[str] = []
    try:
        for now in _changes(session, players):
            if session.json:
                say_json(shapes.status(now))
            elif (lines := _lines(now, players, with_map)) != shown:
                shown = lines
                sys.stdout.write(_CLEAR * sys.stdout.isatty())
                say_all(lines if sys.stdout.isatty() else [*lines, ""])
            sys.stdout.flush()
    except KeyboardInterrupt:
        return


def _lines(now: Status, players: bool, with_map: bool) -> list[str]:
    grid = ["", *map_lines(now)] if with_map else []
    if not sys.stdout.isatty():
        return [*tracker_lines(now, fixes=not players), *grid]
    room, rows = shutil.get_terminal_size()
    panel = panel_lines(now, max(rows - 1 - len(grid), rows // 3), room - 1, fixes=not players)
    return [*panel, *grid][: rows - 1]


def _changes(session: TerminalSession, players: bool) -> Iterator[Status]:
    """Unless a fight was named, this goes on to each one that becomes current."""
    shown = None
    while True:
        if session.fight_name is None and session.current_name() != session.fight.name:
            session.choose(session.log.fight())
        moment = (session.fight.name, session.fight.seal, shutil.get_terminal_size())
        if moment != shown:
            shown = moment
            yield projections.status(session.fight, players=players)
        time.sleep(POLL_SECONDS)
