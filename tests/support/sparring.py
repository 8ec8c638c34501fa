"""Opening a fight in which every die is entered, and reading the figures of an attack."""

from textwrap import dedent
from typing import NamedTuple


class Aim(NamedTuple):
    bonus: int
    ac: int
    needs: int | None


def opener(system):
    def fight(table, script, *options):
        chosen = ",".join(("table-dice", *options))
        table.run(f"new spar --rules {system} --option {chosen}\n{dedent(script)}")

    return fight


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
