"""How fast fights are simulated: python benchmarks/simulation.py

It needs Python 3.12 and the extra `bench`. Dask runs as a local cluster, on loopback.
"""

import platform
import time
from collections.abc import Callable
from pathlib import Path

import peer
import skirmish

from fightlog.core import Add, Fight, Log, Remove, Set, open_log
from fightlog.projections import simulate

HEROES = Path(__file__).parents[1] / "examples" / "heroes.csv"


def lair(log: Log) -> Fight:
    """A fighter, a rogue, a cleric and a wizard, 40 feet from four kobolds and their dragon."""
    fight = log.new("lair")
    fight.add_roster(HEROES, defaults=Add(traits=True))
    fight.apply_all([Remove("Grok"), Remove("Bram")])
    places = {"Mira": (2, 1), "Wren": (2, 3), "Ilsa": (2, 5), "Osk": (0, 3)}
    fight.apply_all([Set(name, at=at) for name, at in places.items()])
    fight.apply(Add("Dragon", monster="young-green-dragon", traits=True, at=(12, 2)))
    for n in range(4):
        fight.apply(Add(f"Kobold{n + 1}", monster="kobold", traits=True, at=(10, 2 * n)))
    return fight


def attacks_a_second(fight: Fight, runs: int, seed: int) -> float:
    """Per CPU second. A new seed makes it work its estimates out afresh, within the time."""
    began = time.process_time()
    found = simulate(fight, runs=runs, seed=seed, jobs=1)
    return runs * sum(one.attacks for one in found.combatants) / (time.process_time() - began)


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def row(measure: str, figure: str, target: str, figures: str) -> None:
    print(f"| {measure} | {figure} | {target} | {figures} |", flush=True)


def against_the_peer(fight: Fight) -> None:
    peer.attacks_a_second(5)
    pairs = [(attacks_a_second(fight, 500, n), peer.attacks_a_second(40)) for n in range(15)]
    ours, theirs = map(max, zip(*pairs, strict=True))
    figures = f"{ours:,.0f} against {theirs:,.0f} attacks a CPU second"
    row("The skirmish on one core, to dnd5e-engine", f"{ours / theirs:.1f}", "10", figures)


def two_cores(fight: Fight) -> None:
    pairs = [
        [seconds(simulate, fight, runs=5_000, seed=n, jobs=jobs) for jobs in (1, 2)]
        for n in range(3)
    ]
    one, two = map(min, zip(*pairs, strict=True))
    figures = f"5,000 runs in {two:.2f} against {one:.2f} s"
    row("The skirmish on two cores, to one", f"{one / two:.2f}", "1.7", figures)


def dragon(fight: Fight) -> None:
    took = min(seconds(simulate, fight, seed=n, jobs=2) for n in range(3))
    row("1,000 runs of the dragon's lair on two cores", f"{took:.1f} s", "10 s", "")


def on_dask(fight: Fight) -> None:
    from distributed import Client, LocalCluster

    local = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )  # fmt: skip
    with local, Client(local) as client:
        began = time.perf_counter()
        found = simulate(fight, executor=client.get_executor())
        took = time.perf_counter() - began
    same = "the same as" if found == simulate(fight, jobs=2) else "NOT the same as"
    row("The lair on two Dask workers", f"{took:.1f} s", "", f"the result is {same} without")


if __name__ == "__main__":
    print(f"Python {platform.python_version()} on {platform.machine()}\n")
    print("| measure | result | target | figures |\n|---|---|---|---|")
    with open_log(":memory:") as log:
        small, large = skirmish.staged(log), lair(log)
        against_the_peer(small)
        two_cores(small)
        dragon(large)
        on_dask(large)
