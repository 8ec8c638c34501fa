"""One run: the rules decide each action, with no log, seal or names to look up."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ....core.dice.action_dice import ActionDice, seat
from ....core.dice.commit_dice import CommitDice
from ....core.dice.die import Die, Ledger
from ....core.errors import Refusal
from ....core.model import actions as a
from ....core.model import outcomes as o
from ....core.model.state import State
from ....core.rules.context import Idle, Response, RuleContext
from ....core.rules.decide import carry_out
from ....core.rules.ruleset import Ruleset
from ..trials import NO_DICE, trial_dice
from .luck import KeyedDice, Luck, RunDice
from .tactics.ground import OUT_FOR_GOOD, stands

# Gives each response that could answer what has just happened, and whether to take it.
Responder = Callable[[RuleContext, Any], Iterable[tuple[a.AbilityAction, bool]]]
# Stands among an action's responses, so that the rules tell of each moment that could be answered.
_LISTENING = a.Act("", "")
_TALLIED = frozenset((o.Attacked, o.Damaged, o.StateChanged, o.Used, o.EffectAdded))


class Recent(dict[int, a.Action]):
    """As much of the past as the rules ask for: actions that are held up, or that made effects."""

    def action(self, number: int) -> a.Action:
        return self[number]

    def dice(self, number: int) -> tuple[Die, ...]:
        return ()

    def outcomes(self, number: int) -> list[o.Outcome]:
        return []


class Tally(Struct, array_like=True, gc=False):
    """How one creature fared in one run."""

    dropped: bool = False
    dead: bool = False
    hp: int = 0
    dealt: int = 0
    attacks: int = 0
    slots: tuple[int, ...] = ()


class Record(Struct):
    """A run's actions by number, and every die under the key that a log would give it."""

    actions: dict[int, a.Action] = {}
    dice: list[Die] = []


def sides_standing(state: State) -> set[str]:
    return {creature.side for creature in state.creatures.values() if stands(creature)}


class Bout:
    """`ctx` is the context of the latest action, and so holds the state now."""

    def __init__(
        self, rules: Ruleset, state: State, past: Recent, number: int, seed: str,
        responder: Responder | None = None, record: Record | None = None,
    ) -> None:  # fmt: skip
        self._luck, self._past, self._next = Luck(seed), Recent(past), number
        self._responder, self._record, self._plain_rules = responder, record, rules
        self._taken: list[Response] = []
        self._let_pass: list[tuple[int, a.AbilityAction]] = []
        if responder:
            rules = replace(rules, respond=self._listen)
        self.ctx = RuleContext(rules, state, a.Next(), number, self._dice(number), self._past)
        self.tallies = {name: Tally() for name in state.creatures}
        self.used: set[tuple[str, str]] = set()
        self.sides = sides_standing(state)

    def allows(self, now: RuleContext, action: a.Action) -> bool:
        dice = trial_dice(self._next, lambda *_: 1)
        try:
            carry_out(RuleContext(now.rules, now.state.fork(), action, self._next, dice, now.past))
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
        now, number = self.ctx, self._next
        dice = self._dice(number, action)
        ctx = RuleContext(now.rules, now.state.fork(), action, number, dice, self._past)
        if self._responder:
            ctx.responses = [Response(number, number, _LISTENING, dice)]
            self._taken, self._let_pass = [], []
        carry_out(ctx)
        self.ctx, self._next = ctx, number + 1 + len(self._taken)
        if ctx.state.windows:
            self._past[number] = action
        if self._record is not None:
            self._record.actions[number] = action
            self._record.actions |= {r.number: r.action for r in self._taken if not r.refusal}
            self._record.dice += [
                d for owned in dice.commit_dice.new.values() for d in owned.values()
            ]
        for event in ctx.outcomes:
            if type(event) in _TALLIED:
                self._tally(event)

    def _tally(self, event: Any) -> None:
        kind, tallies = type(event), self.tallies
        if kind is o.Attacked:
            tallies[event.who].attacks += 1
        elif kind is o.Damaged:
            if event.by in tallies:
                tallies[event.by].dealt += event.amount
        elif kind is o.Used:
            self.used.add((event.who, event.ability))
        elif kind is o.StateChanged or event.effect.name == OUT_FOR_GOOD:
            tallies[event.who].dropped |= kind is o.EffectAdded or event.state != "up"
            self.sides = sides_standing(self.ctx.state)

    def _dice(
        self, number: int, action: a.Action | None = None, shared: CommitDice | None = None
    ) -> ActionDice:
        if self._record is None or action is None:
            return RunDice(NO_DICE, number, number, luck=self._luck)
        roles = seat(getattr(action, "actor", None), a.targets(action), {})
        commit_dice = shared or KeyedDice(Ledger(), luck=self._luck)
        return ActionDice(commit_dice, number, number, roles=roles)

    def _listen(self, ctx: RuleContext, response: Response, happening: Any) -> None:
        """A response is taken at its moment, as a replay takes one that was declared afterwards."""
        respond = self._plain_rules.respond
        assert respond
        assert self._responder
        if response.action is not _LISTENING:
            respond(ctx, response, happening)
            return
        for action, wanted in self._responder(ctx, happening):
            # In a log it would answer the first moment of the action that sets it off.
            if not wanted or (ctx.number, action) in self._let_pass:
                self._let_pass.append((ctx.number, action))
                continue
            number, action = self._next + 1 + len(self._taken), replace(action, on=ctx.number)
            dice = self._dice(number, action, ctx.dice.commit_dice)
            self._taken.append(new := Response(number, ctx.number, action, dice))
            before = ctx.responses
            ctx.responses = [*before, Response(number, number, _LISTENING, dice)]
            respond(ctx, new, happening)
            # The rules see to it that one ability answers one moment once.
            ctx.responses = [*before, new] if new.answered else before
            if not new.answered:
                self._taken.pop()
