"""One run: the rules decide each action, with no log, seal or names to look up."""

from collections.abc import Callable
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from ....core.dice.die import Die
from ....core.errors import Refusal
from ....core.model import actions as a
from ....core.model import outcomes as o
from ....core.model.state import Creature, State
from ....core.rules.context import Idle, RuleContext
from ....core.rules.decide import carry_out
from ....core.rules.ruleset import Ruleset
from ..trials import Throw, trial_dice


class Recent(dict[int, a.Action]):
    """As much of the past as the rules ask for here: the actions that reactions hold up."""

    def action(self, number: int) -> a.Action:
        return self[number]

    def dice(self, number: int) -> tuple[Die, ...]:
        return ()

    def outcomes(self, number: int) -> list[o.Outcome]:
        return []


class Tally(Struct, array_like=True):
    """How one creature fared in one run."""

    dropped: bool = False
    dead: bool = False
    hp: int = 0
    dealt: int = 0
    attacks: int = 0
    slots: tuple[int, ...] = ()


def own_streams(seed: str) -> Throw:
    """Each creature's d20s have a stream, and its other dice another.

    Two fights that differ a little then meet much the same luck.
    """
    streams: tuple[dict[str, Callable[[], float]], ...] = {}, {}

    def throw(sides: int, who: str, purpose: str) -> int:
        own = streams[sides == 20]
        random = own.get(who)
        if random is None:
            random = own[who] = Random(f"{seed}/{sides == 20}/{who}").random
        return int(random() * sides) + 1

    return throw


def standing(state: State) -> list[Creature]:
    return [
        creature
        for creature in state.creatures.values()
        if creature.state == "up" and not creature.sheet.values.get("object")
    ]


class Bout:
    """`ctx` is the context of the latest action, and so holds the state now."""

    def __init__(self, rules: Ruleset, state: State, past: Recent, number: int, seed: str) -> None:
        self._throw = own_streams(seed)
        self._past = Recent(past)
        self.ctx = RuleContext(
            rules, state, a.Next(), number - 1, trial_dice(0, self._throw), self._past
        )
        self.tallies = {name: Tally() for name in state.creatures}
        self.used: set[tuple[str, str]] = set()
        self.sides = {creature.side for creature in standing(state)}
        # With a list here, each action is added to it with the faces that it rolled.
        self.record: list[a.Action] | None = None

    def decided(self, action: a.Action, throw: Throw) -> RuleContext:
        now = self.ctx
        number = now.number + 1
        dice = trial_dice(number, throw)
        ctx = RuleContext(now.rules, now.state.fork(), action, number, dice, self._past)
        carry_out(ctx)
        return ctx

    def allows(self, action: a.Action) -> bool:
        try:
            self.decided(action, lambda *_: 1)
        except (Refusal, Idle):
            return False
        return True

    def attempt(self, action: a.Action) -> bool:
        try:
            self.take(action)
        except (Refusal, Idle):
            return False
        return True

    def take(self, action: a.Action) -> None:
        self.ctx = ctx = self.decided(action, self._throw)
        if ctx.state.windows:
            self._past[ctx.number] = action
        if self.record is not None:
            self.record.append(replace(action, faces=_faces(ctx.dice.used)))
        tallies = self.tallies
        for event in ctx.outcomes:
            if type(event) is o.Attacked:
                tallies[event.who].attacks += 1
            elif type(event) is o.Damaged:
                if event.by in tallies:
                    tallies[event.by].dealt += event.amount
            elif type(event) is o.StateChanged:
                tallies[event.who].dropped |= event.state != "up"
                self.sides = {creature.side for creature in standing(ctx.state)}


def _faces(dice: list[Die]) -> dict[str, tuple[int, ...]]:
    faces: dict[str, tuple[int, ...]] = {}
    for die in dice:
        faces[f"d{die.sides}"] = (*faces.get(f"d{die.sides}", ()), die.face)
    return faces
