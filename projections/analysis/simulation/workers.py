"""Sharing the runs out: in this process, among its own workers, or on any executor."""

import gc
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING

from ....core.errors import Refusal
from .runs import Arena, Run, Setting, Tactics

if TYPE_CHECKING:
    from concurrent.futures import Executor

Progress = Callable[[int], None]
_BATCH = 25


@lru_cache(maxsize=4)
def _arena(setting: bytes) -> Arena:
    """A worker keeps its estimates from one batch to the next."""
    return Arena(pickle.loads(setting))


def _batch(setting: bytes, numbers: range, tactics: Tactics | None) -> list[Run]:
    arena = _arena(setting)
    return [arena.play(nth, tactics) for nth in numbers]


def play_all(
    settings: Sequence[Setting],
    runs: int,
    tactics: Tactics | None,
    jobs: int | None,
    executor: "Executor | None",
    progress: Progress | None,
) -> list[list[Run]]:
    """For each setting, its runs in order."""
    batches = [
        (packed, range(first, min(first + _BATCH, runs)), tactics)
        for packed in map(pickle.dumps, settings)
        for first in range(0, runs, _BATCH)
    ]
    jobs = min(jobs or (1 if tactics else _cores()), len(batches))
    played: list[Run] = []
    with ExitStack() as stack:
        if executor is None and jobs > 1:
            executor = stack.enter_context(_pool(jobs))
        if executor:
            futures = [executor.submit(_batch, *batch) for batch in batches]
            stack.callback(lambda: [future.cancel() for future in futures])
            results = (future.result() for future in futures)
        else:
            results = (_batch(*batch) for batch in batches)
        for some in results:
            played += some
            if progress:
                progress(len(some))
    return [played[first : first + runs] for first in range(0, len(played), runs)]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _pool(jobs: int) -> Iterator["Executor"]:
    """A process with threads, such as a server, must not fork."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    serving = threading.active_count() > 1
    context = get_context("spawn" if serving else None)
    try:
        with ProcessPoolExecutor(jobs, context, _as_a_worker, (serving,)) as pool:
            yield pool
    except BrokenExecutor:
        raise Refusal("A process that was playing runs has stopped.", "Try --jobs 1.") from None


def _as_a_worker(serving: bool) -> None:
    """It leaves Ctrl-C to its parent, gives way to a server, and does not outlive the parent."""
    from multiprocessing import parent_process

    def follow() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    # The collector would otherwise touch, and so copy, every page that came with the fork.
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if serving and hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=follow, daemon=True).start()
