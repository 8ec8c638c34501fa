"""Timing whole processes, and the logs that they are timed on."""

import os
import random
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from fightlog.core import Act, Add, Attack, Cast, Heal, Next, Set, Start, open_log
from fightlog.projections import status

FIGHTLOG = [str(Path(sys.executable).with_name("fightlog"))]
HEROES = Path(__file__).parents[1] / "examples" / "heroes.csv"
# A process starts from its parent's peak memory, so it is launched by a small one.
_LAUNCHER = """
import os, sys, time
began = time.perf_counter()
null = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=null)
_, status, usage = os.wait4(child, 0)
print(status, time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def cost(command: list[str]) -> Cost:
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *command]
    failed, *figures = subprocess.run(launch, stdout=subprocess.PIPE, check=True).stdout.split()
    if int(failed):
        raise RuntimeError(f"{command} failed")
    return Cost(*map(float, figures))


def on_a_copy(log: Path, *words: str) -> Cost:
    copy = log.with_name("copy.db")
    shutil.copy(log, copy)
    os.sync()
    return cost([*FIGHTLOG, "--log", str(copy), *words])


def medians(runs: int, **measures) -> dict[str, Cost]:
    """The measures take turns, so that a busy moment weighs on all of them."""
    costs = [{name: measure() for name, measure in measures.items()} for _ in range(runs)]
    return {
        name: Cost(*map(statistics.median, zip(*(run[name] for run in costs), strict=True)))
        for name in measures
    }


def long_fight(path: Path, actions: int, name: str = "long") -> Path:
    """Four against four who never fall. Action 11 is a hit by F0, and it ends on F0's turn."""
    rng = random.Random(actions)
    names = [f"{side}{n}" for n in range(4) for side in "FG"]
    played = [
        Add(who, hp=100_000, ac=14, pc=who[0] == "F", weapons=("longsword",), sheet={"str": 16})
        for who in names
    ]
    played.append(Start(order=tuple(names)))
    while len(played) + 1 < actions:
        for who in names:
            foe = f"{'G' if who[0] == 'F' else 'F'}{rng.randrange(4)}"
            played.append(Attack(who, foe, faces={"d20": (10,)} if len(played) == 9 else {}))
            if rng.random() < 0.1:
                played.append(Heal((who,), "1d8"))
            played.append(Next())
    with open_log(path) as log:
        log.new(name, seed=1).apply_all(played)
    return path


def long_fight_with_abilities(path: Path, actions: int) -> Path:
    """Six heroes against two dragons, who breathe when they can. It ends on Osk's turn."""
    rng = random.Random(actions)
    heroes = ("Osk", "Ilsa", "Mira", "Grok", "Bram", "Wren")
    cantrips = {"Osk": "ray-of-frost", "Ilsa": "sacred-flame"}
    breaths = {"Red": "fire-breath", "Green": "poison-breath"}
    with open_log(path) as log:
        fight = log.new("long", seed=1)
        fight.add_roster(HEROES, defaults=Add(traits=True))
        for who in breaths:
            fight.apply(Add(who, monster=f"young-{who}-dragon", traits=True))
        fight.apply_all(Set(who, hp="100000/100000") for who in (*heroes, *breaths))
        latest = fight.apply(Start(order=(*heroes, *breaths)))
        while latest.action < actions:
            for who in (*heroes, *breaths):
                foe = rng.choice(heroes if who in breaths else [*breaths])
                if who in cantrips:
                    fight.apply(Cast(who, cantrips[who], (foe,)))
                elif who in breaths and status(fight)[who].uses[breaths[who]]:
                    fight.apply(Act(who, breaths[who], targets=heroes[:3]))
                else:
                    fight.apply(Attack(who, foe))
                latest = fight.apply(Next())
    return path
