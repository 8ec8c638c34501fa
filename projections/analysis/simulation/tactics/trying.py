"""Learning what an action does by trying it: the real rules, on a spread of faces.

Every trial starts from the moment that the simulation starts at, and never from a run. So a run
plays the same whichever runs its process has played before it.
"""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from .....core.errors import Refusal
from .....core.model import actions as a
from .....core.model import outcomes as o
from .....core.model.conditions import Condition
from .....core.model.fold import evolve
from .....core.model.state import Creature, State
from .....core.rules.context import Idle, Past, RuleContext
from .....core.rules.decide import carry_out
from .....core.rules.ruleset import Ruleset
from ...trials import Throw, trial_dice

TOUGH = 10**6
# Over the trials, each d20 of an action shows every face once, and each in an order of its own.
_TRIALS, _STRIDES = 20, (1, 9, 13, 17, 3, 11, 7, 19)
_MOST_ATTACKS = 3


class Result(Struct):
    """What an action does to one creature, on average.

    `lands` is the chance of any damage and `sticks` that of an effect; `after` is a state in which
    that came about. `grants` says that the actor may do more in its turn.
    """

    damage: float = 0
    lands: float = 0
    healing: float = 0
    sticks: float = 0
    after: State | None = None
    effects: tuple[Condition, ...] = ()
    grants: bool = False


class Bench:
    """The fight off its grid, with everyone fresh."""

    def __init__(self, rules: Ruleset, start: State, past: Past, number: int) -> None:
        self.rules, self._past, self._number = rules, past, number
        creatures = {name: _fresh(creature) for name, creature in start.creatures.items()}
        self.state = replace(
            start, creatures=creatures, borne=(), windows=(), round=max(start.round, 1)
        )

    def with_changed(self, creature: Creature) -> "Bench":
        return Bench(self.rules, self.staged("", creature), self._past, self._number)

    def staged(self, acting: str, *changed: Creature, state: State | None = None) -> State:
        state = replace((state or self.state).fork(), acting=acting)
        for creature in changed:
            state.creatures[creature.name] = creature
        state.borne = tuple((c.name, e) for c in state.creatures.values() for e in c.effects)
        return state

    def context(self, state: State, action: a.Action, throw: Throw = lambda *_: 1) -> RuleContext:
        dice = trial_dice(self._number, throw)
        return RuleContext(self.rules, state.fork(), action, self._number, dice, self._past)

    def result(self, state: State, action: a.Deed, target: str) -> Result:
        """Nothing, if it is refused."""
        return self._tried(state, action, target, carry_out)

    def in_a_turn(self, state: State, attack: a.Attack) -> float:
        """The damage of that attack, made as often as its turn allows."""
        state = self._facing(state, attack)
        return self._tried(state, attack, str(attack.target), _again_and_again).damage

    def glance(self, state: State, attack: a.Attack) -> list[object]:
        """One trial of the same, which is enough to tell whether an effect bears on it at all."""
        ctx = self.context(self._facing(state, attack), attack, lambda sides, *_: max(sides - 1, 1))
        _again_and_again(ctx)
        hits = ((e.roll and e.roll.total, e.ac) for e in ctx.outcomes if type(e) is o.Attacked)
        wounds = (e.amount for e in ctx.outcomes if type(e) is o.Damaged)
        return [len(ctx.dice.used), *hits, *wounds]

    def _facing(self, state: State, attack: a.Attack) -> State:
        changed = replace(state[attack.actor], spent={}), tough(state[str(attack.target)])
        return self.staged(attack.actor, *changed, state=state)

    def as_time_passes(self, state: State, who: str) -> float:
        """The damage that it takes in a turn of its own in which it does nothing."""

        def wait(ctx: RuleContext) -> None:
            for step in (*ctx.rules.turn_start, *ctx.rules.turn_end):
                step(ctx, who)

        state = self.staged(who, tough(state[who]), state=state)
        state.turn = replace(state.turn, round=state.round + 1)
        return self._tried(state, a.Next(), who, wait).damage

    def _tried(
        self, state: State, action: a.Action, target: str, do: Callable[[RuleContext], None]
    ) -> Result:
        results = []
        for nth in range(_TRIALS):
            ctx = self.context(state, action, _spread(nth))
            try:
                do(ctx)
            except (Refusal, Idle):
                return Result()
            results.append(_read(ctx, state[target]))
            # With no d20 in it, the low and the high middle faces say it all.
            if nth and all(die.sides != 20 for die in ctx.dice.used):
                break
        stuck = max(results, key=lambda result: len(result.effects))
        damage, lands, healing, sticks = (
            fmean(getattr(result, field) for result in results)
            for field in ("damage", "lands", "healing", "sticks")
        )
        return replace(stuck, damage=damage, lands=lands, healing=healing, sticks=sticks)


def _again_and_again(ctx: RuleContext) -> None:
    with suppress(Refusal):
        for _ in range(_MOST_ATTACKS):
            carry_out(ctx)


def _spread(nth: int) -> Throw:
    """Any other die is just below its mean and just above it, by turns."""
    d20s, others = count(), count(nth)

    def throw(sides: int, who: str, purpose: str) -> int:
        if sides != 20:
            return min((sides + 1 + next(others) % 2) // 2, max(sides - 1, 1))
        place = next(d20s)
        return (nth * _STRIDES[place % len(_STRIDES)] + 7 * place) % 20 + 1

    return throw


def _read(ctx: RuleContext, target: Creature) -> Result:
    result = Result()
    for event in ctx.outcomes:
        if type(event) is o.Spent:
            result.grants |= event.amount < 0 and event.resource != "movement"
        elif type(event) is o.Damaged and event.who == target.name:
            result.damage += event.amount
        elif type(event) is o.Healed and event.who == target.name:
            result.healing += event.amount
    now = ctx.state.creatures.get(target.name, target)
    if now.state != "up" == target.state:
        result.damage = max(result.damage, target.hp)
    elif new := tuple(effect for effect in now.effects if effect not in target.effects):
        result.sticks, result.after, result.effects = 1, ctx.state, new
    result.lands = result.damage > 0
    return result


def tough(creature: Creature) -> Creature:
    """So that no damage is cut short by its fall."""
    return replace(creature, hp=TOUGH, max_hp=TOUGH)


def bearing(creature: Creature, effect: Condition) -> Creature:
    state = State(creatures={creature.name: creature})
    evolve(state, [o.EffectAdded(creature.name, effect)])
    return state[creature.name]


def _fresh(creature: Creature) -> Creature:
    return replace(
        creature, hp=creature.max_hp, temp_hp=0, state="up", at=None, effects=(),
        conditions=frozenset(), hooks=frozenset(),
        spent={}, notes={}, drawn={},
    )  # fmt: skip
