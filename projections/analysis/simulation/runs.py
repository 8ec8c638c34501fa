"""Playing one run to its end."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from ....core.engine.resolve import Resolver
from ....core.errors import Misuse
from ....core.model import actions as a
from ....core.model.state import Creature, State
from ....core.rules.context import Idle, RuleContext
from ..trials import rules_at
from .bout import Bout, Recent, Record, Tally
from .tactics.estimates import Estimates
from .tactics.responses import Responses
from .tactics.trying import Bench
from .tactics.turns import after_a_turn, in_reaction, in_turn

if TYPE_CHECKING:
    from ...tracking.status import Status

Moment = Literal["turn", "reaction", "legendary", "response"]
_USUAL = {"turn": in_turn, "reaction": in_reaction, "legendary": after_a_turn}
_MOST_IN_A_TURN = 60
_NEXT = a.Next()


class Situation:
    """What tactics are asked: what `actor` does at this `moment`.

    That is its `turn`; a `reaction` that the rules offer; the end of another's turn, for a
    `legendary` action; or a `response`, such as shield, that the usual tactics would take.
    """

    def __init__(
        self, bout: Bout, ctx: RuleContext, actor: str, moment: Moment,
        proposals: Iterable[a.Action],
    ) -> None:  # fmt: skip
        self.actor, self.moment = actor, moment
        self._bout, self._ctx, self._proposals = bout, ctx, proposals

    @cached_property
    def status(self) -> "Status":
        from ...tracking.status import status_of

        return status_of(self._ctx.state)

    @cached_property
    def usual(self) -> a.Action | None:
        """What the built-in tactics would do."""
        if self.moment == "response":
            return next(iter(self._proposals))
        return next(filter(partial(self._bout.allows, self._ctx), self._proposals), None)

    def allows(self, action: a.Action) -> bool:
        """Whether the rules would accept it now."""
        return self._bout.allows(self._ctx, self._resolved(action))

    def _resolved(self, action: a.Action) -> a.Action:
        # The usual one is resolved already. Asking for `usual` itself would work it out.
        if id(action) == id(self.__dict__.get("usual")):
            return action
        kinds = a.AbilityAction if self.moment == "response" else a.Deed | a.Targeted | a.Wield
        if not isinstance(action, kinds) or action.faces or action.only_if:
            raise Misuse(
                "Tactics give what a creature does, with no faces and no `only_if`.",
                "Give an action such as Attack(...), or None to do nothing more.",
            )
        resolved: a.Action = Resolver(self._ctx.rules, self._ctx.state, int).action(action)
        return resolved


# Gives the actor's next action, or None to end its turn or let the moment pass.
Tactics = Callable[[Situation], a.Action | None]


class Setting(Struct, frozen=True):
    """All that a run starts from. `number` is that of the next action."""

    state: State
    version: int
    past: Recent
    number: int
    seed: int
    rounds: int


class Run(Struct, frozen=True):
    """`winner` is None if no side was left standing alone. `used` has creatures and abilities."""

    winner: str | None
    round: int
    tallies: dict[str, Tally]
    used: set[tuple[str, str]]


class Arena:
    def __init__(self, setting: Setting) -> None:
        self.setting, state = setting, setting.state
        # A list of spells alone brings abilities into a fight only once one is cast.
        listed = any("spells" in creature.sheet.values for creature in state.creatures.values())
        first = a.Cast("", "") if listed else _NEXT
        self._rules = rules_at(state, first, setting.version)
        # The estimates must be free to suppose any target.
        options = tuple(option for option in state.opened.options if option != "mass-melee")
        free = replace(state, opened=replace(state.opened, options=options))
        rules = rules_at(free, first, setting.version)
        self._estimates = Estimates(Bench(rules, state, setting.past, setting.number))
        self._responses = Responses(state) if self._rules.respond else None
        self._legends = [c.name for c in state.creatures.values() if "legendary" in c.kit.pools]

    def play(self, nth: int, tactics: Tactics | None, record: Record | None = None) -> Run:
        start, responder = self.setting, self._responses.to if self._responses else None

        def as_told(ctx: RuleContext, happening: Any) -> Iterator[tuple[Any, bool]]:
            assert responder
            assert tactics
            for usual, good in responder(ctx, happening):
                situation = Situation(bout, ctx, usual.actor, "response", [usual])
                action = tactics(situation) if good else None
                yield (situation._resolved(action), True) if action else (usual, False)

        bout = Bout(
            self._rules, start.state, start.past, start.number, f"{start.seed}/{nth}",
            as_told if tactics and responder else responder, record,
        )  # fmt: skip
        if not start.state.round:
            bout.take(a.Start())
        last = max(start.state.round, 1) + start.rounds - 1
        while len(bout.sides) > 1 and bout.ctx.state.round <= last:
            if not self._turn(bout, tactics):
                break
        state = bout.ctx.state
        for name, tally in bout.tallies.items():
            creature = state.creatures.get(name) or state.gone[name]
            tally.hp, tally.dead = max(creature.hp, 0), creature.state == "dead"
            if creature.kit.pools:
                tally.slots = _slots(creature)
        winner = min(bout.sides) if len(bout.sides) == 1 else None
        return Run(winner, min(state.round, last), bout.tallies, bout.used)

    def _turn(self, bout: Bout, tactics: Tactics | None) -> bool:
        """Says whether the fight goes on."""
        acting = bout.ctx.state.acting
        for _ in range(_MOST_IN_A_TURN):
            if bout.ctx.state.windows:
                self._reactions(bout, tactics)
            if len(bout.sides) < 2:
                return False
            if not (acting and self._acts(bout, acting, "turn", tactics)):
                break
        for who in self._legends:
            if who != acting and len(bout.sides) > 1:
                self._acts(bout, who, "legendary", tactics)
        if bout.ctx.state.windows:
            self._reactions(bout, tactics)
        return len(bout.sides) > 1 and bout.attempt(_NEXT)

    def _reactions(self, bout: Bout, tactics: Tactics | None) -> None:
        taken = 0
        while waiting := bout.ctx.state.waiting:
            taken += 1
            if taken > _MOST_IN_A_TURN or not self._acts(bout, waiting[0], "reaction", tactics):
                bout.take(a.Pass(waiting[0]))

    def _acts(self, bout: Bout, who: str, moment: Moment, tactics: Tactics | None) -> bool:
        ctx = bout.ctx
        me = ctx.state.creatures[who]
        proposals = _USUAL[moment](ctx, me, self._estimates.of(me))
        if tactics is None:
            return any(map(bout.attempt, proposals))
        situation = Situation(bout, ctx, who, moment, proposals)
        action = tactics(situation)
        try:
            if action is not None:
                bout.take(situation._resolved(action))
        except Idle:
            return False
        return action is not None


def party_of(state: State) -> str:
    """The side of the first player character, or else of the first creature."""
    return min(state.creatures.values(), key=lambda creature: not creature.pc).side


def _slots(creature: Creature) -> tuple[int, ...]:
    """Those left, from 1st level."""
    left: list[int] = []
    for pool in creature.kit.pools.values():
        if level := pool.slot_level:
            left += [0] * (level - len(left))
            left[level - 1] += max(pool.most - creature.drawn.get(pool.name, 0), 0)
    return tuple(left)
