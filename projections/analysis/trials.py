"""Running the real rules on dice that are not the fight's. Nothing here is recorded."""

from collections.abc import Callable
from random import Random

from ...core.dice.action_dice import ActionDice
from ...core.dice.commit_dice import CommitDice
from ...core.dice.die import Die, Ledger
from ...core.engine.live import rules_for
from ...core.model.actions import Action
from ...core.model.state import State
from ...core.rules.ruleset import Ruleset

# Takes the sides, who rolls and what for.
Throw = Callable[[int, str, str], int]
# Nothing is ever entered in it, so no recorded face can answer a roll.
NO_DICE = CommitDice(Ledger())


class TrialDice(ActionDice, kw_only=True):
    """Every roll is answered by `throw`, whatever the fight's seed, options or ledger."""

    throw: Throw

    def roll(self, sides: int, who: str, purpose: str, role: str = "") -> int:
        face = self.throw(sides, who, purpose)
        self.used.append(Die(0, sides, face, who, purpose, "engine", 0))
        return face


def trial_dice(number: int, throw: Throw) -> TrialDice:
    return TrialDice(NO_DICE, number, number, throw=throw)


def rules_at(state: State, action: Action, version: int) -> Ruleset:
    return rules_for(state, action, CommitDice(Ledger()), version)


def random_throw(seed: int | str) -> Throw:
    random = Random(seed).random
    return lambda sides, who, purpose: int(random() * sides) + 1
