"""The sizes beyond which input is refused at once."""

from .errors import Refusal

DICE = 1_000
STEPS = 20_000
ACTION_DICE = 10_000
SIDES = 10_000
EXPRESSION = 1_000
BRACKETS = 20
NUMBER = 1_000_000
CREATURES = 1_000
ACTIONS = 100_000
NAME = 100
NOTE = 10_000
LINE = 200_000
SCRIPT_LINES = 250_000
FILE_BYTES = 200_000_000
# Of a simulation. Windows allows a pool no more processes.
RUNS, ROUNDS, JOBS = 100_000, 1_000, 61


def past_limit(limit: int, what: str, hint: str) -> Refusal:
    return Refusal(f"That is past the limit of {limit:,} {what}.", hint)


def too_many_creatures() -> Refusal:
    return past_limit(CREATURES, "creatures in a fight", "Split it into two fights.")


def too_many_action_dice() -> Refusal:
    return past_limit(ACTION_DICE, "dice in one action", "Split it into several actions.")
