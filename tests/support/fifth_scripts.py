"""Strict scripts for the tests of the fifth edition and its house rules."""

import re
from functools import partial
from types import SimpleNamespace

# Unarmed, each has +2 to hit against AC 10 and deals 1.
PAIR = "add A --pc --hp 20\nadd B --hp 20\n"
DUEL = PAIR + "start --order A,B\n"
_REFUSED = "!  Refused, as it should be: "


def play(table, *scripts, option=""):
    """Open a fight in which the engine rolls nothing, and run the scripts in it."""
    table(f"new test --option table-dice {option and f'--option {option}'}")
    return go_on(table, *scripts)


def given(table, *scripts, option=""):
    """A fight that has got this far, with a `run` to go on from there."""
    play(table, *scripts, option=option)
    return SimpleNamespace(run=partial(go_on, table))


def go_on(table, *scripts):
    """Every face entered must be used, and each `!` line's comment must be in its refusal."""
    if not scripts:
        return ""
    lines = [line.strip() for script in scripts for line in script.splitlines()]
    out = table.run("\n".join(lines))
    assert "spare d" not in out, out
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
