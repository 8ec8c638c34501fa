"""Measure every speed target as a ratio, in one run: python benchmarks/run.py [PART...]

The parts are those of `PARTS`; with none named, all but `servers` and `slow` run.
"""

import platform
import sys
import tempfile
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType

import skirmish
from processes import FIGHTLOG, cost, long_fight, long_fight_with_abilities, medians, on_a_copy

from fightlog.core import open_log
from fightlog.projections import export

ATTACK = ("attack", "F0", "G0")
CAST = ("cast", "Osk", "fireball", "Red,Green")
IMPORTS = [sys.executable, "-c", "import click, msgspec, eventsourcing.sqlite"]


def row(measure: str, ratio: float, target: float, figures: str, at_least: bool = False) -> None:
    met = ratio >= target if at_least else ratio <= target
    wanted = f"{target} or {'more' if at_least else 'less'}{'' if met else ', MISSED'}"
    print(f"| {measure} | {ratio:.2f} | {wanted} | {figures} |", flush=True)


def the_peer() -> ModuleType:
    try:
        return import_module("peer")
    except ImportError:
        sys.exit('The peer is missing: use Python 3.12 or later, and pip install ".[bench]".')


def simulation(folder: Path) -> None:
    the_peer()
    import simulation

    with open_log(":memory:") as log:
        small, large = skirmish.staged(log), simulation.lair(log)
        simulation.against_the_peer(small)
        simulation.two_cores(small)
        simulation.dragon(large)
        simulation.on_dask(large)


def throughput(folder: Path) -> None:
    peer = the_peer()
    script, attacks = skirmish.as_script(400)
    file = folder / "skirmishes.fight"
    file.write_text(script, encoding="utf-8")
    peer.attacks_a_second(5)
    runs = [
        (
            peer.attacks_a_second(40),
            skirmish.attacks_a_second(200),
            skirmish.attacks_a_second(200, seeded=False),
            attacks / cost([*FIGHTLOG, "--log", f"{file}.{n}.db", "run", "--quiet", str(file)]).cpu,
        )
        for n in range(15)
    ]
    theirs, seeded, salted, run = map(max, zip(*runs, strict=True))
    for measure, ours, target in (
        ("the API, in memory", seeded, 5),
        ("the API, unseeded, with times and salts", salted, 5),
        ("`run --quiet`", run, 2),
    ):
        figures = f"{ours:,.0f} against {theirs:,.0f} a CPU second"
        row(f"Attacks through {measure}, to dnd5e-engine's", ours / theirs, target, figures, True)


def latency(folder: Path) -> None:
    new, long = long_fight(folder / "new.db", 0), long_fight(folder / "long.db", 3_000)
    heroes = long_fight_with_abilities(folder / "heroes.db", 0)
    epic = long_fight_with_abilities(folder / "epic.db", 3_000)
    for n in range(1_000):
        many = long_fight(folder / "many.db", 100 if n < 999 else 0, f"fight {n}")
    took = medians(
        41,
        imports=lambda: cost(IMPORTS),
        new=lambda: on_a_copy(new, *ATTACK),
        long=lambda: on_a_copy(long, *ATTACK),
        next=lambda: on_a_copy(new, "next"),
        status=lambda: on_a_copy(new, "status"),
        cast=lambda: on_a_copy(heroes, *CAST),
        late_cast=lambda: on_a_copy(epic, *CAST),
        many=lambda: on_a_copy(many, *ATTACK),
        amend=lambda: on_a_copy(long, "amend", "11", "--cover", "half"),
    )
    for measure, name, base, target in (
        ("One action as a process, to importing the three libraries", "new", "imports", 1.25),
        ("`next`, to that attack", "next", "new", 1.3),
        ("`status`, to that attack", "status", "new", 1.3),
        ("A fireball among heroes and dragons, to that attack", "cast", "new", 1.3),
        ("One action after 3,000, to a new fight's", "long", "new", 1.3),
        ("The fireball after 3,000 actions, to a new fight's", "late_cast", "cast", 1.3),
        ("One action in a log of 1,000 fights, to a new log's", "many", "new", 1.5),
        ("Amending the start of the 3,000, to an action in a new fight", "amend", "new", 5),
    ):
        ours, other = took[name].seconds, took[base].seconds
        figures = f"{ours * 1000:.0f} against {other * 1000:.0f} ms; {took[name].megabytes:.0f} MB"
        row(measure, ours / other, target, figures)
    with open_log(long) as log:
        fight = log.fight()
        before = len(export(fight))
        fight.amend(11, cover=("half",))
        growth = len(export(fight)) - before
    print(f"| What that amendment adds to the log | | | {growth:,} bytes to {before:,} |")
    with open_log(heroes) as first, open_log(epic) as last:
        start, end = (len(export(log.fight())) for log in (first, last))
    print(f"| The fight with abilities | | | {start:,} bytes as it starts, {end:,} after 3,000 |")


def scaling(folder: Path) -> None:
    small, large = (long_fight(folder / f"{n}.db", n) for n in (3_000, 30_000))
    out = str(folder / "out")
    for words in (("audit",), ("export", "-o", out), ("report", "-o", out)):
        took = medians(
            3,
            small=lambda words=words: on_a_copy(small, *words),
            large=lambda words=words: on_a_copy(large, *words),
        )
        for field, what, unit in (("seconds", "time", "s"), ("megabytes", "memory", "MB")):
            few, many = (getattr(took[size], field) for size in ("small", "large"))
            figures = f"{many:.3g} against {few:.3g} {unit}"
            row(f"`{words[0]}` of 30,000 actions to 3,000: {what}", many / few, 12, figures)


def listing(title: str, figures: Mapping[str, object]) -> None:
    print(f"\n| {title} | |\n|---|---|")
    for name, figure in figures.items():
        print(f"| {name} | {figure} |", flush=True)


def servers(folder: Path) -> None:
    import postgres

    listing("PostgreSQL", {name: f"{round(n, 2):,g}" for name, n in postgres.measure().items()})


def slow(folder: Path) -> None:
    import chatlogs
    import false_alarms
    import kills

    listing("A log of 50 MB", chatlogs.measure())
    listing("False alarms", {name: f"{rate:.2%}" for name, rate in false_alarms.measure().items()})
    listing("Kills", kills.measure())


PARTS = {part.__name__: part for part in (simulation, throughput, latency, scaling, servers, slow)}

if __name__ == "__main__":
    chosen = sys.argv[1:] or [name for name in PARTS if name not in ("servers", "slow")]
    if not set(chosen) <= PARTS.keys():
        sys.exit(f"The parts are {', '.join(PARTS)}.")
    print(f"Python {platform.python_version()} on {platform.machine()}\n")
    print("| measure | ratio | target | figures |\n|---|---|---|---|")
    for name in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name](Path(scratch))
