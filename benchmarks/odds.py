"""What `odds` costs beside the command that it asks about, and beside a plain `attack`.

    python benchmarks/odds.py [--runs N] [--instructions]

Each figure is a whole process. --instructions counts them under callgrind, which noise cannot sway.
"""

import argparse
import re
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from processes import FIGHTLOG, medians, on_a_copy

FIGHT = """
new odds --seed 1
add Mira --pc --hp 38 --ac 15 --dex 18 --level 7 --weapon rapier
add Orc --hp 25 --ac 15
effect Mira bless --attack-bonus 1d4
{}
start --order Mira,Orc
"""
KOBOLDS = "\n".join(f"add K{n} --hp {9 + 3 * n} --dex {7 + n}" for n in range(1, 9))
BLAST = "damage K1-8 8d6 --save dex --dc 15 --half"
SNEAK = "attack Mira Orc --adv -d 4d6"
# The first line of each is the plain command that the others are measured by.
FIGHTS = {
    "without abilities": (KOBOLDS, ["attack Mira Orc", f"odds {SNEAK}", f"odds {BLAST}"]),
    "with abilities": (
        f"{KOBOLDS}\nset Mira --class rogue:7 --class wizard:7 --int 18",
        [
            "attack Mira Orc",
            "odds attack Mira Orc --adv",
            "odds cast Mira fireball K1-8",
            "odds cast Mira scorching-ray Orc",
        ],
    ),
}


def instructions(log: Path, *words: str) -> float:
    copy = shutil.copy(log, log.with_name("copy.db"))
    valgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={log.with_name('out')}"]
    command = [*valgrind, *FIGHTLOG, "--log", str(copy), *words]
    told = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return int(re.search(r"Collected : (\d+)", told)[1]) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--instructions", action="store_true")
    given = parser.parse_args()
    for title, (more, lines) in FIGHTS.items():
        with tempfile.TemporaryDirectory() as folder:
            log = Path(folder, "odds.db")
            command = [*FIGHTLOG, "--log", str(log), "run", "-q", "-"]
            script = FIGHT.format(more).encode()
            subprocess.run(command, input=script, stdout=subprocess.DEVNULL, check=True)
            if given.instructions:
                unit, found = "M", {line: instructions(log, *line.split()) for line in lines}
            else:
                measures = {line: partial(on_a_copy, log, *line.split()) for line in lines}
                costs = medians(given.runs, **measures)
                unit, found = "ms of CPU", {line: cost.cpu * 1000 for line, cost in costs.items()}
        print(title)
        for line, figure in found.items():
            print(f"  {line:<50}{figure:6.0f} {unit}  x{figure / found[lines[0]]:.2f}")


if __name__ == "__main__":
    main()
