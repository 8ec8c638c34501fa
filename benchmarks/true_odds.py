"""Exact odds beside real play, for every spell, class, race and monster and for random fights.

    python benchmarks/true_odds.py [spells] [features] [monsters] [systems] [--plays N] [--only W]

Each action is played N times by the engine on seeded dice. A figure is reported if play gave what
the odds call impossible, or strayed from them further than one time in a million.
"""

import argparse
import math
import random
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from fightlog.core import Refusal, open_log
from fightlog.core.dice.commit_dice import CommitDice
from fightlog.core.dice.sources import Seeded
from fightlog.core.engine.live import play_live
from fightlog.core.model import outcomes as o
from fightlog.core.rules.abilities.library import srd
from fightlog.core.rules.abilities.library.known import acts_of
from fightlog.projections import monsters, odds

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support import random_play
from support.random_play import action

FOES = """
add Rook --hp 22 --ac 13 --dex 16 --class rogue:7 --race halfling --weapon dagger
add Monk --hp 30 --ac 14 --class cleric:3 --resist fire --vulnerable cold
add Husk --monster zombie --traits --hp 9
add Pal --pc --hp 11/40 --ac 12
effect Monk,Rook bless --by Monk --concentration --save-bonus 1d4
"""
START = "start --order Hero,Rook,Monk,Husk,Pal"
HERO = "add Hero --pc --hp 50/70 --str 16 --dex 14 --wis 16 --int 16 --cha 16 --weapon greatsword"
AIMS = ("Rook,Monk,Husk", "Husk", "Rook", "Pal", "")
tally = Counter()


class Dice(Seeded, frozen=True):
    def in_fight(self, seed, table_dice):
        return self


def strays(seen, plays, chance):
    """By Chernoff's bound on the binomial."""
    share = seen / plays
    pairs = ((share, chance), (1 - share, 1 - chance))
    return plays * sum(x * math.log(x / max(p, 1e-300)) for x, p in pairs if x) > 14.5


def played(fight, declared, plays):
    """How often each thing happened. It shares no code with the odds."""
    seen = Counter()
    with fight._reading() as timeline:
        for seed in range(plays):
            dice = CommitDice(timeline.ledger, Dice(seed))
            commit, after = play_live(timeline, declared, {}, dice)
            outcomes = commit.entry.outcomes
            verdicts = {
                x.verdict
                for x in outcomes
                if isinstance(x, o.Attacked) and x.how not in ("confirm", "cleave", "cover")
                if x.who == getattr(declared, "actor", x.who)
            }
            seen.update(["hit"] * bool(verdicts - {"miss"}) + ["crit"] * ("crit" in verdicts))
            seen["paused"] += bool(after.windows)
            for who, before in timeline.state.creatures.items():
                hurt = [x.amount for x in outcomes if isinstance(x, o.Damaged) and x.who == who]
                healed = [x.gained for x in outcomes if isinstance(x, o.Healed) and x.who == who]
                now = after.creatures.get(who, before)
                seen.update([(who, "damage", sum(hurt)), (who, "healing", sum(healed))])
                seen[who, "drops"] += before.state == "up" != now.state
    return seen


def faults(found, seen, plays, names):
    checks = [(key, seen[key], getattr(found, key) or 0) for key in ("hit", "crit")]
    targets = {target.name: target for target in found.targets}
    for who in names:
        checks.append(((who, "drops"), seen[who, "drops"], getattr(targets.get(who), "drops", 0)))
        for kind in ("damage", "healing"):
            chances = getattr(targets.get(who), kind, {0: 1})
            counts = {key[2]: n for key, n in seen.items() if key[:2] == (who, kind)}
            checks += [((who, kind, n), c, chances.get(n, 0)) for n, c in counts.items()]
            for most in counts:
                count = sum(c for n, c in counts.items() if n <= most)
                chance = sum(p for n, p in chances.items() if n <= most)
                checks.append(((who, kind, "up to", most), count, min(chance, 1)))
    return [check for check in checks if strays(check[1], plays, check[2])]


def compare(fight, declared, title, plays):
    """Says whether the rules allow the action."""
    try:
        fight.apply(declared, dry_run=True)
    except Refusal:
        return False
    try:
        began = time.process_time()
        found = odds(fight, declared)
        spent = time.process_time() - began
        tally["exact" if found.exact else "sampled"] += 1
        if spent > 1 or not found.exact:
            print(f"{'slow' if found.exact else 'sampled'} {spent:.1f} s: {title}")
        if found.exact and not any("is counted in" in note for note in found.notes):
            seen = played(fight, declared, 3 if "No die" in found.text else plays)
            plays = 3 if "No die" in found.text else plays
            with fight._reading() as timeline:
                wrong = faults(found, seen, plays, timeline.state.creatures)
            if wrong and not seen["paused"]:
                tally["wrong"] += 1
                print(f"WRONG {title}: {wrong[:3]}")
    except Exception:
        tally["crashed"] += 1
        print(f"CRASHED {title}\n{traceback.format_exc(-3)}")
    return True


def staged(log, hero):
    fight = log.new("odds", seed=1)
    fight.apply_all(map(action, [hero, *FOES.strip().splitlines(), START]))
    return fight


def used(log, hero, line, plays):
    """The ability at the first targets that it takes, and then attacks under what it left."""
    fight = staged(log, hero)
    for aim in AIMS:
        declared = action(f"{line} {aim} --force" if aim != AIMS[0] else f"{line} {aim}")
        if compare(fight, declared, f"{hero} / {line} {aim}", plays):
            break
    else:
        tally["refused"] += 1
        return
    fight.apply(replace(declared, faces={"d20": (2, 2, 2)}))
    with fight._reading() as timeline:
        lasts = len(timeline.state.borne) > 2
    for then in ("attack Hero Rook --force", "attack Rook Hero --force", "next") * lasts:
        compare(fight, action(then), f"{hero} / {line} {aim} / {then}", plays)


def fighter(log, hero, plays):
    fight = staged(log, hero)
    with fight._reading() as timeline:
        me = timeline.state["Hero"]
    lines = [f'attack Hero Husk --with "{weapon}"' for weapon in me.weapons]
    lines += ["attack Hero Monk --adv", "attack Rook Hero --adv --force"]
    lines += [f"damage Hero,Rook '{max(me.hp // 4, 1)}+2d6*3 fire' --save dex --dc 14 --half"]
    for line in lines:
        compare(fight, action(line), f"{hero} / {line}", plays)
    for name in acts_of(me):
        if me.kit.abilities[name].answers:
            line = f"attack Hero Husk --use {name}"
            compare(fight, action(line), f"{hero} / {line}", plays)
        else:
            used(log, hero, f"act Hero {name}", plays)


def spells(log, wanted, plays):
    for name in filter(wanted, srd.names("spell")):
        used(log, f"{HERO} --class wizard:1 --slots 4,3,3,3,3,2,2,1,1", f"cast Hero {name}", plays)


def features(log, wanted, plays):
    options = [f"--class {name}:{level}" for name in srd.names("class") for level in (5, 20)]
    options += [f"--race {name}" for name in srd.names("race")]
    options += [f"--class fighter:9 --has {name}" for name in srd.names("feature")]
    for option in filter(wanted, options):
        with suppress(Refusal):
            fighter(log, f"{HERO} {option}", plays)


def bestiary(log, wanted, plays):
    for name in filter(wanted, (monster["name"] for monster in monsters())):
        fighter(log, f'add Hero --side party --monster "{name}" --traits --hp 25', plays)


def systems(log, wanted, plays):
    for system in filter(wanted, random_play.SYSTEMS):
        for seed in range(8):
            rng = random.Random(seed)
            fight = random_play.open_fight(log, system, rng)
            for _ in range(40):
                declared = replace(random_play.random_action(fight, rng), faces={})
                if compare(fight, declared, f"{system} {seed} / {declared}", plays):
                    random_play.attempt(fight.apply, declared)


SWEEPS = {"spells": spells, "features": features, "monsters": bestiary, "systems": systems}

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("sweeps", nargs="*", default=[*SWEEPS])
    parser.add_argument("--plays", type=int, default=300)
    parser.add_argument("--only", default="")
    given = parser.parse_args()
    for sweep in given.sweeps:
        with open_log(":memory:") as log:
            SWEEPS[sweep](log, lambda name: given.only in name, given.plays)
        print(sweep, dict(tally))
        failed = tally["wrong"] + tally["crashed"]
    sys.exit(bool(failed))
