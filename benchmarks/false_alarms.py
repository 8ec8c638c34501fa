"""How often an audit calls fair dice biased, by simulation. The promise is 1 audit in 100."""

import random

from fightlog.core import Die
from fightlog.projections.auditing.fairness import rows_in_order

AUDITS = 20_000

# Each table: its rollers, its sources, and how many dice of each size a roller takes from a source.
TABLES: dict[str, tuple[int, tuple[str, ...], dict[int, int]]] = {
    "one roller, 14 d2": (1, ("engine",), {2: 14}),
    "one roller, 12 d20": (1, ("engine",), {20: 12}),
    "8 rollers, one fight": (8, ("engine",), {6: 6, 8: 5, 20: 9}),
    "one roller, 100 d20": (1, ("engine",), {20: 100}),
    "one roller, 1,000 d20": (1, ("engine",), {20: 1000}),
    "5 rollers, 4 sizes, 2 sources, 5 a face": (
        5,
        ("engine", "entered"),
        {4: 20, 6: 30, 8: 40, 20: 100},
    ),
    "40 rollers, 30 d6 each": (40, ("engine",), {6: 30}),
    "6 rollers, a campaign": (6, ("",), {6: 150, 8: 90, 12: 20, 20: 300}),
}


def false_alarm_rate(
    rollers: int, sources: tuple[str, ...], dice: dict[int, int], audits: int
) -> float:
    rng = random.Random(1)
    hands = [
        ([Die(0, sides, n + 1, f"P{roller}", "", source, 0) for n in range(sides)], count)
        for roller in range(rollers)
        for source in sources
        for sides, count in dice.items()
    ]
    alarms = 0
    for _ in range(audits):
        rolled = (die for faces, count in hands for die in rng.choices(faces, k=count))
        alarms += any(row.verdict == "biased" for row in rows_in_order(rolled))
    return alarms / audits


def measure() -> dict[str, float]:
    """For each table, the share of audits with any row called biased."""
    return {name: false_alarm_rate(*table, AUDITS) for name, table in TABLES.items()}
