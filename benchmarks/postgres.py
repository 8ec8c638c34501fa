"""Actions a second into a throwaway PostgreSQL server, from one writer and from four."""

import multiprocessing
import runpy
import time
from multiprocessing.queues import SimpleQueue
from multiprocessing.synchronize import Barrier
from pathlib import Path

import psycopg

from fightlog.core import Add, Damage, open_log

SECONDS = 3
STRONG_LOCKS = """
SELECT count(*) FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'relation' AND backend_type = 'client backend'
    AND mode NOT IN ('AccessShareLock', 'RowShareLock', 'RowExclusiveLock')
"""


def write(url: str, gate: Barrier, counts: "SimpleQueue[int]") -> None:
    """One action a transaction, in a fight of its own."""
    with open_log(url) as log:
        fight = log.new("table")
        fight.apply(Add("Orc", hp=1_000_000))
        gate.wait()
        count, end = 0, time.monotonic() + SECONDS
        while time.monotonic() < end:
            fight.apply(Damage(("Orc",), "2d6"))
            count += 1
        counts.put(count)


def race(url: str, writers: int) -> tuple[float, list[int]]:
    """Their actions a second together, and the strong locks seen at each look."""
    context = multiprocessing.get_context("spawn")
    gate, counts = context.Barrier(writers + 1), context.SimpleQueue()
    processes = [context.Process(target=write, args=(url, gate, counts)) for _ in range(writers)]
    for process in processes:
        process.start()
    looks = []
    with psycopg.connect(url, autocommit=True) as watcher:
        gate.wait(60)
        while any(process.is_alive() for process in processes):
            looks += [count for (count,) in watcher.execute(STRONG_LOCKS)]
            time.sleep(0.01)
    if any(process.exitcode for process in processes):
        raise RuntimeError("A writer failed.")
    return sum(counts.get() for _ in processes) / SECONDS, looks


def measure() -> dict[str, float]:
    """The server syncs each commit to disk, as one in use would."""
    servers = runpy.run_path(str(Path(__file__).parent.parent / "tests/support/postgres_server.py"))
    if missing := servers["what_is_missing"]():
        raise RuntimeError(missing)
    with servers["throwaway_server"](fsync=True) as server:
        one, looks = race(server.empty_database(), 1)
        four, more_looks = race(server.empty_database(), 4)
    return {
        "one writer, actions a second": one,
        "four writers, actions a second": four,
        "four writers against one": four / one,
        "looks at pg_locks": len(looks + more_looks),
        "table locks seen": sum(looks + more_looks),
    }
