"""Write a format's corpus, once, with the release that brings the format in.

    PYTHONPATH=tests python tests/compat/write_corpus.py tests/compat/format-N

`corpus.sqlite.xz` is a log of the cases and of random fights. `corpus.json.xz` holds what the
release made of each fight: see `observed`. One fight is kept unpacked too, as a sample to read.
What the release exports is added to `surface.json`.
"""

import hashlib
import json
import lzma
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from fightlog.core import Die, open_log
from fightlog.projections import export, rule_systems, status, transcript
from support import random_abilities
from support.compat import as_json, outcomes, standing, surface
from support.random_play import (
    CASTS,
    LINES,
    NAMES,
    SYSTEMS,
    WITH_ABILITIES,
    action,
    amend_at_random,
    attempt,
    play,
)
from support.table import Table

FIGHTLOG = Path(sys.executable).with_name("fightlog")
HERE = Path(__file__).parent
# The cases that no earlier format's corpus holds.
CASES = ("5e-spells", "5e-features", "5e-monsters", "table")
SCRIPTS = [HERE.parent / "rules" / "cases" / f"{name}.fight" for name in CASES]
SAMPLE = """
    new crypt
    add Osk --pc --hp 22 --int 16 --class wizard:3
    spawn ghoul
    start --order Ghoul,Osk
    attack Ghoul Osk --with bite --d20 10
    cast Osk shield
    next
    cast Osk magic-missile Ghoul
    contest 5 "It was dark."
    amend 5 --add -b=-2 --why "the torch was out"
    contest last "One dart too many?"
"""

# Rulings that are likely to be revised. The fights that hold them have `edge` in their names.
EDGES = (
    "damage {you} 1d6!! --d6 6,6,2",
    "damage {you} 2d4!!",
    "damage {you} '2d6+5[Fire Damage]'",
    "damage {you} '1d6[magical slashing]'",
    "damage {you} '1d8[slashing]+3[STR]'",
    "attack {me} {you} -d '1d4[prof]'",
    "attack {me} {you} -d '6/(1d2-1)'",
    "damage {you} '(3d6-10)/2+4'",
    "damage {you} '8/1d4 fire'",
    "roll 4d6kh3+2d6ro<3+1d10!>8+2d6mi2",
    "add Late{face} --hp 5",
    "init Late {face}",
    "init {you} {face}",
    "rest {you}",
    "heal {you} 5 --temp",
    "effect {you},{third} bless --by {you} --concentration --save-bonus 1d4",
    "damage {you},{third} 2d4 --save dex --dc 12 --half",
    "save {you},{third} wis --dc 11",
    "clear {you} prone --if {ref}:saved",
    "effect {you},{third} prone --if {ref}:failed",
    "damage {you} 1d4 --if {ref}:miss",
)
MONSTERS = ("black-pudding", "brown-bear", "giant-wasp", "goblin", "purple-worm", "troll")


def random_fight(log, system, nth):
    """Odd ones have no seed. The first has no options, and the third `table-dice`."""
    rng = random.Random(f"{system} {nth}")
    edge = nth >= 3
    system, _, abilities = system.partition(" ")
    own = sorted(rule_systems()[system]["options"].keys() - {"table-dice", "no-overrides"})
    options = [option for option in own if nth and rng.random() < 0.35]
    options += {2: ["table-dice"], 5: ["no-overrides"]}.get(nth, [])
    name = f"{system}-{'abilities' if abilities else 'edge' if edge else 'random'}-{nth}"
    fight = log.new(name, rules=system, options=options, seed=None if nth % 2 else nth + 1)
    lines = (*LINES[system], *EDGES * 2) if edge else LINES[system]
    opening = list(CASTS[system])
    opening += [f"set {who} --hp 40/40" for who in NAMES if rng.random() < 0.7]
    if edge and system not in ("adnd1e", "lite"):
        opening += [
            "set Orc --immune fire",
            f"add Beast --monster {rng.choice(MONSTERS)} --roll-hp",
        ]
    if rng.random() < 0.6:
        opening += [f"set {who} --at {n // 2},{n % 2}" for n, who in enumerate(NAMES)]
    if abilities:
        placed = [line for line in opening if "--at " in line]
        opening, lines = [*random_abilities.cast(rng), *placed], None
    for line in (*opening, "start"):
        fight.apply(action(line), ask=lambda die: rng.randint(1, die.sides))
    for _ in range(6):
        play(fight, rng, rng.randint(6, 14), lines)
        for _ in range(rng.randint(1, 2)):
            amend_at_random(fight, rng, lines)
        if rng.random() < 0.3:
            attempt(fight.contest, "last", "Really?", user="Wren", key=str(rng.random()))
        if (conflicts := status(fight).conflicts) and rng.random() < 0.4:
            attempt(rng.choice([fight.accept, fight.drop]), rng.choice(conflicts).action)
        if rng.random() < 0.5 and attempt(fight.undo, rng.randint(1, 3)) and rng.random() < 0.6:
            fight.redo()
    if nth == 1:
        attempt(fight.apply, action("end"))


def observed(fight, folder):
    """The status, the exports, and an amendment with what came of it."""
    exported = export(fight).encode()
    (file := folder / "copy.jsonl").write_bytes(exported)

    def amended(number, changes):
        """The standing is left out if it hangs on a die that no seed fixes."""
        other = open_log(":memory:").import_fight(file)
        if not attempt(other.amend, number, **changes) or outcomes(other) == outcomes(fight):
            return None
        dice = [{e.id for e in f.events() if isinstance(e, Die)} for f in (fight, other)]
        fixed = next(fight.events()).seed is not None or dice[1] <= dice[0]
        now = standing(status(other)) if fixed else {}
        return {"action": number, "changes": changes, "standing": now}

    numbers = [line.action for line in transcript(fight)]
    tries = (
        (n, c) for c in ({"rule": "miss"}, {"dice": "1"}, {"hp": 33}, {"ac": 3}) for n in numbers
    )
    return {
        "status": as_json(status(fight)),
        "export_sha256": hashlib.sha256(exported).hexdigest(),
        "script": export(fight, "script"),
        "real_amendment": next(filter(None, (amended(*one) for one in tries))),
    }


def write(target, folder):
    path = folder / "log.db"
    for script in SCRIPTS:
        command = [FIGHTLOG, "--log", path, "run", "--quiet", script]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    with open_log(path) as log:
        for system in (*SYSTEMS, *WITH_ABILITIES):
            for nth in range(6) if system in WITH_ABILITIES else (1, 4):
                random_fight(log, system, nth)
        played = [name for name in log.fights() if len(transcript(log.fight(name))) > 1]
        fights = {name: observed(log.fight(name), folder) for name in played}
        log.backup(folder / "whole.db")
    script = "".join(f"use {name}\nstatus\n" for name in fights).encode()
    shown = subprocess.check_output([FIGHTLOG, "--log", path, "run", "--json", "-"], input=script)
    for then, line in zip(fights.values(), shown.splitlines()[1::2], strict=True):
        then["status_json"] = json.loads(line)
    target.mkdir(exist_ok=True)
    for name, data in (
        ("corpus.sqlite.xz", (folder / "whole.db").read_bytes()),
        ("corpus.json.xz", json.dumps(fights, indent=1).encode()),
    ):
        with lzma.open(target / name, "xb") as file:
            file.write(data)


def write_sample(target, folder):
    def call(*words, **more):
        log = ["--log", folder / "sample.db", "--user", "Referee"]
        return subprocess.check_output([FIGHTLOG, *log, *words], **more)

    call("run", "-", input=SAMPLE.encode())
    call("backup", target / "log.sqlite")
    (target / "crypt.jsonl").write_bytes(call("export"))
    (target / "crypt.status.json").write_bytes(call("status", "--json"))


def add_to_surface():
    file = HERE / "surface.json"
    released = json.loads(file.read_text(encoding="utf-8"))
    known = {stem + rest for stem, rests in released.items() for rest in rests}
    for line in sorted(surface(Table()) - known):
        stem = re.match(r"fightlog [\w-]+|[\w.]+(?=\()|\w+", line)[0]
        released.setdefault(stem, []).append(line.removeprefix(stem))
    rows = (f"{json.dumps(stem)}: {json.dumps(rests)}" for stem, rests in sorted(released.items()))
    file.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(sys.argv[1]), Path(scratch))
        write_sample(Path(sys.argv[1]), Path(scratch))
    add_to_surface()
