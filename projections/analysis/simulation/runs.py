"""Playing runs to their end, in this process or on any executor."""

import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ....core.engine.resolve import Resolver
from ....core.errors import Misuse
from ....core.model import actions as a
from ....core.model.state import State
from ....core.rules.context import Idle
from ..trials import rules_at
from .bout import Bout, Recent, Tally
from .estimates import Estimates
from .tactics import in_reaction, in_turn

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ...tracking.status import Status

_MOST_IN_A_TURN, _BATCH = 60, 25
_NEXT = a.Next()


class Situation:
    """What tactics are asked about: `actor` is to act in its turn or, if `reacting`, may react."""

    def __init__(self, bout: Bout, actor: str, estimates: Estimates) -> None:
        self.actor = actor
        self.reacting = bool(bout.ctx.state.windows)
        self._bout, self._estimates = bout, estimates

    @cached_property
    def status(self) -> "Status":
        from ...tracking.status import status_of

        return status_of(self._bout.ctx.state)

    def allows(self, action: a.Action) -> bool:
        """Whether the rules would accept it now."""
        return self._bout.allows(_resolved(self._bout, action))

    def usual(self) -> a.Action | None:
        """What the built-in tactics would do."""
        return next(
            filter(self._bout.allows, _proposals(self._bout, self.actor, self._estimates)), None
        )


# Gives the actor's next action, or None to end its turn or let the reaction go.
Tactics = Callable[[Situation], a.Action | None]
Progress = Callable[[int], None]


class Setting(Struct, frozen=True):
    """All that a run starts from. `number` is that of the next action."""

    state: State
    version: int
    past: Recent
    number: int
    seed: int
    rounds: int


class Run(Struct, frozen=True):
    """`winner` is None if no side was left standing alone."""

    winner: str | None
    round: int
    tallies: dict[str, Tally]
    used: set[tuple[str, str]]


class Arena:
    def __init__(self, setting: Setting) -> None:
        self.setting, opened = setting, setting.state.opened
        self._rules = rules_at(setting.state, _NEXT, setting.version)
        # Those two forbid what the estimates must suppose: any target, and any turn.
        free = tuple(x for x in opened.options if x not in ("mass-melee", "no-overrides"))
        rules = rules_at(
            replace(setting.state, opened=replace(opened, options=free)), _NEXT, setting.version
        )
        self._estimates = Estimates(rules, setting.state, setting.past, setting.number)

    def play(self, nth: int, tactics: Tactics | None, record: list[a.Action] | None = None) -> Run:
        start = self.setting
        bout = Bout(self._rules, start.state, start.past, start.number, f"{start.seed}/{nth}")
        bout.record = record
        if not start.state.round:
            bout.take(a.Start())
        last, taken = max(start.state.round, 1) + start.rounds - 1, 0
        while len(bout.sides) > 1 and (state := bout.ctx.state).round <= last:
            who = state.waiting[0] if state.windows else state.acting
            if who and taken < _MOST_IN_A_TURN and self._acts(bout, who, tactics):
                taken += 1
            elif state.windows:
                bout.take(a.Pass(who))
            elif bout.attempt(_NEXT):
                taken = 0
            else:
                break
        state = bout.ctx.state
        for name, tally in bout.tallies.items():
            creature = state.creatures.get(name) or state.gone[name]
            tally.hp, tally.dead = max(creature.hp, 0), creature.state == "dead"
        winner = min(bout.sides) if len(bout.sides) == 1 else None
        return Run(winner, min(state.round, last), bout.tallies, bout.used)

    def _acts(self, bout: Bout, who: str, tactics: Tactics | None) -> bool:
        if tactics is None:
            return any(map(bout.attempt, _proposals(bout, who, self._estimates)))
        action = tactics(Situation(bout, who, self._estimates))
        try:
            if action is not None:
                bout.take(_resolved(bout, action))
        except Idle:
            return False
        return action is not None


def _proposals(bout: Bout, who: str, estimates: Estimates) -> Iterator[a.Action]:
    ctx = bout.ctx
    me = ctx.state.creatures[who]
    return in_reaction(ctx, me) if ctx.state.windows else in_turn(ctx, me, estimates)


def _resolved(bout: Bout, action: a.Action) -> a.Action:
    if not isinstance(action, a.Deed | a.Targeted | a.Wield) or action.faces or action.only_if:
        raise Misuse(
            "Tactics give what a creature does, with no faces and no `only_if`.",
            "Give an action such as Attack(...), or None to end the turn.",
        )
    return Resolver(bout.ctx.rules, bout.ctx.state, int).action(action)


@lru_cache(maxsize=4)
def _arena(setting: bytes) -> Arena:
    """A worker keeps its estimates from one batch to the next."""
    return Arena(pickle.loads(setting))


def _batch(setting: bytes, numbers: range, tactics: Tactics | None) -> list[Run]:
    arena = _arena(setting)
    return [arena.play(nth, tactics) for nth in numbers]


def play_all(
    settings: Sequence[Setting],
    runs: int,
    tactics: Tactics | None,
    jobs: int | None,
    executor: "Executor | None",
    progress: Progress | None,
) -> list[list[Run]]:
    """For each setting, its runs in order."""
    batches = [
        (packed, range(first, min(first + _BATCH, runs)), tactics)
        for packed in map(pickle.dumps, settings)
        for first in range(0, runs, _BATCH)
    ]
    jobs = min(jobs or (1 if tactics else _cores()), len(batches))
    played: list[Run] = []
    with ExitStack() as stack:
        if executor is None and jobs > 1:
            executor = stack.enter_context(_pool(jobs))
        if executor:
            futures = [executor.submit(_batch, *batch) for batch in batches]
            stack.callback(lambda: [future.cancel() for future in futures])
            results = (future.result() for future in futures)
        else:
            results = (_batch(*batch) for batch in batches)
        for some in results:
            played += some
            if progress:
                progress(len(some))
    return [played[first : first + runs] for first in range(0, len(played), runs)]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _pool(jobs: int) -> "Executor":
    """Ctrl-C is left to the parent. A process with threads, such as a server, must not fork."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    context = get_context("spawn" if threading.active_count() > 1 else None)
    return ProcessPoolExecutor(jobs, context, signal.signal, (signal.SIGINT, signal.SIG_IGN))
