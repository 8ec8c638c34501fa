"""The referee's simulations: one at a time, and in other processes, so that play goes on."""

import multiprocessing
import os
from concurrent.futures import BrokenExecutor
from threading import Lock
from typing import Any

from msgspec.structs import replace

from ...core.app.execute import execute
from ...core.app.session import Session
from ...core.errors import Refusal
from ...core.language.command import Command
from ...core.model.viewer import THE_REFEREE
from ...projections import shapes

_MOST_JOBS = 8


def simulates(command: Command) -> bool:
    return command.name == "simulate" or bool(command.values.get("simulate"))


class Simulator:
    def __init__(self) -> None:
        self._running = Lock()
        # How many runs of the present one are done.
        self.played = 0

    def reply(self, command: Command, session: Session) -> Any:
        if not self._running.acquire(timeout=1):
            raise Refusal("Another simulation is still running.", "Wait for it to end.")
        try:
            return self._reply(command, session)
        except BrokenExecutor:
            raise Refusal("The simulation was stopped.", "Start it again.") from None
        finally:
            self.played = 0
            self._running.release()

    def stop(self) -> None:
        for worker in multiprocessing.active_children():
            worker.terminate()

    def _reply(self, command: Command, session: Session) -> Any:
        from ...projections.analysis.simulation import replies

        # One job would be played in this process.
        jobs = max(min(command.values.get("jobs") or os.cpu_count() or 1, _MOST_JOBS), 2)
        values = command.values | {"jobs": jobs}
        if command.name == "simulate":
            return replies.simulate(session, THE_REFEREE, self._count, **values)
        done = execute(plain := replace(command, values=values | {"simulate": False}), session)
        found = replies.comparison(session, THE_REFEREE, done.receipts[-1], values, self._count)
        return shapes.executed(plain, done, session) | {"simulation": found}

    def _count(self, more: int) -> None:
        self.played += more
