"""Kill a writing process at random moments, and look for every action that it had printed."""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from fightlog.core import Refusal, open_log
from fightlog.projections import audit, export

KILLS = 100
SCRIPT = "new arena\nadd Orc --hp 1000000\n" + "damage Orc 2d6\nheal Orc 1d4\nundo\n" * 1_000


def kill_once(folder: Path, rng: random.Random) -> list[str]:
    """The seals that the process printed before it died."""
    log = folder / "kills.db"
    command = [sys.executable, "-m", "fightlog.cli", "--log", log, "run", "--json", "script"]
    with open(folder / "printed", "wb") as printed:
        is_first = not log.exists()
        process = subprocess.Popen(command, cwd=folder, stdout=printed)
        try:
            # On a new log the clock starts as the file appears, to catch its creation too.
            while process.poll() is None and not (log.exists() if is_first else printed.tell()):
                time.sleep(0.0005)
            time.sleep(rng.uniform(0, 0.02 if is_first else 0.15))
            if process.poll() is not None:
                raise RuntimeError("The writer ended before it could be killed.")
        finally:
            process.kill()
            process.wait()
    return [
        json.loads(line)["seal"] for line in (folder / "printed").read_bytes().split(b"\n")[:-1]
    ]


def inspect(path: Path) -> tuple[set[str], bool]:
    """The seals in the log, and whether it passes the audit."""
    try:
        with open_log(path) as log:
            exports = [export(log.fight(name), "jsonl") for name in log.fights()]
            seals = {json.loads(line)["seal"] for text in exports for line in text.splitlines()}
            return seals, not exports or audit(log).ok
    except Refusal:
        return set(), False


def measure(kills: int = KILLS) -> dict[str, float]:
    """A log takes four kills in a row, each writer finding it as the last one left it."""
    rng = random.Random()
    result = {"kills": kills, "actions printed": 0, "actions lost": 0, "audits failed": 0}
    for done in range(0, kills, 4):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "script").write_text(SCRIPT)
            printed = [seal for _ in range(min(4, kills - done)) for seal in kill_once(folder, rng)]
            stored, ok = inspect(folder / "kills.db")
        result["actions printed"] += len(printed)
        result["actions lost"] += sum(seal not in stored for seal in printed)
        result["audits failed"] += not ok
    return dict(result)
