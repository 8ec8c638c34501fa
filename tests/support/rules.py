"""Strict fights for the tests of the rules: every die is entered, and every refusal named."""

import re
from functools import partial
from types import SimpleNamespace
from typing import NamedTuple

# Unarmed, each has +2 to hit against AC 10 and deals 1.
PAIR = "add A --pc --hp 20\nadd B --hp 20\n"
DUEL = PAIR + "start --order A,B\n"
_REFUSED = "!  Refused, as it should be: "


def play(table, *scripts, option="", rules="5e", spares=False):
    """Open a fight in which the engine rolls nothing, and run the scripts in it."""
    table(f"new test --rules {rules} --option table-dice {option and f'--option {option}'}")
    return go_on(table, *scripts, spares=spares)


def given(table, *scripts, **choices):
    """A fight that has got this far, with a `run` to go on from there."""
    play(table, *scripts, **choices)
    return SimpleNamespace(run=partial(go_on, table))


def pairing(rules, first, second):
    """A `duel` between the creatures that these two `add` lines describe, with the first to act."""

    def duel(table, more_first="", more_second="", *scripts, option=""):
        order = ",".join(sheet.split()[0] for sheet in (first, second))
        cast = f"add {first} {more_first}\nadd {second} {more_second}\nstart --order {order}"
        play(table, cast, *scripts, option=option, rules=rules)

    return duel


def go_on(table, *scripts, spares=False):
    """Each `!` line's comment must be in its refusal, and no face left over without `spares`."""
    if not scripts:
        return ""
    lines = [line.strip() for script in scripts for line in script.splitlines()]
    out = table.run("\n".join(lines))
    assert spares or "spare d" not in out, out
    reasons = [line.removeprefix(_REFUSED) for line in out.splitlines() if line.startswith("!")]
    wanted = [line.partition("# ")[2] for line in lines if line.startswith("!")]
    for words, reason in zip(wanted, reasons, strict=True):
        assert words, f"No reason is given for: {reason}"
        assert words in reason
    return " ".join(out.split())


def leaning(table, line):
    """`advantage`, `disadvantage` or `plain`: how the line rolls a d20 that is too low to hit."""
    out = " ".join(table(f"{line} --d20 3,4").split())
    if found := re.search(r"\((\w+): 3 and 4\)", out):
        return found[1]
    assert "spare d20 4" in out, out
    return "plain"


class Aim(NamedTuple):
    bonus: int
    ac: int
    needs: int | None


def aim(table, attack):
    """What an attack would add to its d20, and what it is up against. It is free, and misses."""
    events = table.json(f"attack {attack} --d20 2 --rule miss --cost free")["events"]
    made = next(event for event in events if event["type"] == "attacked")
    return Aim(made["roll"]["total"] - 2, made["ac"], made.get("needs"))


def dealt(table, line):
    """The damage that a command deals."""
    return sum(e["amount"] for e in table.json(line)["events"] if e["type"] == "damaged")


def terms(table, ref="last"):
    """From `explain`: each term's value by its label, or None if it was not applied."""
    workings = table.json(f"explain {ref}")["workings"]
    return {t["label"]: None if t["ignored"] else t["value"] for w in workings for t in w["terms"]}
