"""Every way that one action may go, each with its chance."""

from collections.abc import Collection, Hashable, Iterable
from contextlib import suppress
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from ...core.engine.responses import trigger_of
from ...core.model import actions as a
from ...core.model import outcomes as o
from ...core.model.state import State
from ...core.model.values import Modifier
from ...core.rules.common.damage import DamageTotals, PendingDamage
from ...core.rules.common.reactions import decline_all
from ...core.rules.context import Idle, Past, Response, RuleContext
from ...core.rules.decide import decide
from ...core.rules.ruleset import Ruleset
from .pools import SummingContext
from .results import Result, Results, read
from .trials import Throw, random_throw, trial_dice
from .unknowns import Branch, Search, TooMuchWork

MOST_BRANCHES, SAMPLES, _FEWEST_SAMPLES = 2_000, 2_500, 100
# Work is counted in dice while sampling, and in rows of a table otherwise.
_SAMPLED_DICE, _DICE_AN_OUTCOME, _ROWS_AN_OUTCOME = 1_000_000, 15, 50


class Trial(Struct, frozen=True):
    """An action at its moment in a fight."""

    rules: Ruleset
    state: State
    action: a.Action
    number: int
    past: Past
    # By number, the responses that stand on it.
    responses: dict[int, a.AbilityAction] = {}
    # Further attacks, by its actor or the rest of a group. They stop when the target falls.
    sequels: tuple[a.Attack, ...] = ()

    @property
    def actors(self) -> list[str]:
        return [*filter(None, dict.fromkeys(map(a.author, (self.action, *self.sequels))))]

    def run(self, throw: Throw) -> list[o.Outcome]:
        ctx = self.decided(throw)
        outcomes, targets = ctx.outcomes, a.targets(self.action)
        for sequel in self.sequels:
            if any(ctx.state[name].state != self.state[name].state for name in targets):
                break
            if ctx.state[sequel.actor].state != self.state[sequel.actor].state:
                continue
            action = replace(sequel, force=self.action.force)
            ctx = replace(self, state=ctx.state, action=action).decided(throw)
            outcomes += ctx.outcomes
        return outcomes

    def context(self, throw: Throw) -> RuleContext:
        dice = trial_dice(self.number, throw)
        state = self.state.fork()
        ctx = SummingContext(self.rules, state, self.action, self.number, dice, self.past)
        ctx.responses = [
            Response(number, trigger_of(response), response, trial_dice(number, throw))
            for number, response in self.responses.items()
        ]
        return ctx

    def decided(self, throw: Throw) -> RuleContext:
        """An attack that reactions hold up goes on as if nobody took one."""
        ctx = self.context(throw)
        try:
            decide(ctx)
        except Idle:
            ctx.outcomes.clear()
        if isinstance(self.action, a.Attack) and not self.state.windows:
            decline_all(ctx)
        return ctx


class Spread(Struct, frozen=True):
    """`apart` has the results for creatures that were worked out one by one."""

    results: Results
    apart: dict[str, Results] = {}
    samples: int = 0
    rolls: bool = True


class _Swayed(Exception):
    """What befalls one creature changes what befalls another, as a death burst does."""


def spread(trial: Trial) -> Spread:
    """Exact if the work allows, else sampled."""
    search = Search(MOST_BRANCHES)
    try:
        if len(victims := _victims(trial)) > 1:
            with suppress(_Swayed):
                return _one_by_one(search, trial, victims)
        return Spread(_exact(search, trial), rolls=search.has_dice)
    except TooMuchWork:
        return _sampled(trial)


def loaded(d20: int) -> Throw:
    """That face on each d20, and high ones on other dice: for a while, since they may explode."""
    places = count()
    return lambda sides, *_: 1 if next(places) > 200 else d20 if sides == 20 else sides


def _exact(search: Search, trial: Trial) -> Results:
    def run(branch: Branch) -> Result:
        outcomes = trial.run(branch.throw)
        search.charge(len(outcomes) * _ROWS_AN_OUTCOME)
        return read(outcomes, trial.state, trial.actors, branch.chances)

    return search.branches(run)


def _victims(trial: Trial) -> list[str]:
    """Those who save or are hurt when all goes worst for them, unless they roll against others."""
    if not isinstance(trial.action, a.Targeted | a.AbilityAction):
        return []
    worst = trial.run(loaded(1))
    if any(isinstance(event, o.Attacked | o.Contested | o.InitiativeSet) for event in worst):
        return []
    return [*dict.fromkeys(x.who for x in worst if isinstance(x, o.Damaged | o.Tested))]


def _one_by_one(search: Search, trial: Trial, victims: list[str]) -> Spread:
    """Their forks add up instead of multiplying. Each branch proves that it sways no one else."""
    undisturbed = _marks(_ignoring(trial, victims, loaded(1)))

    def alone(who: str) -> Results:
        others = {*victims} - {who}
        expected = [mark for mark in undisturbed if mark[0] != who]

        def run(branch: Branch) -> Result:
            outcomes = _ignoring(trial, others, branch.throw)
            search.charge(len(outcomes) * _ROWS_AN_OUTCOME)
            if [mark for mark in _marks(outcomes) if mark[0] != who] != expected:
                raise _Swayed
            told = [x for x in outcomes if not (isinstance(x, o.Damaged) and x.who in others)]
            return read(told, trial.state, trial.actors, branch.chances)

        return search.branches(run)

    apart = {who: alone(who) for who in victims}
    return Spread(apart[victims[0]], apart)


def _ignoring(trial: Trial, ignored: Collection[str], throw: Throw) -> list[o.Outcome]:
    """The `ignored` roll only ones and lose no hit points, so they make no forks."""
    author = a.author(trial.action)

    def wound(ctx: RuleContext, who: str, damage: PendingDamage, totals: DamageTotals) -> None:
        if who in ignored:
            ctx.outcomes.append(o.Damaged(who, 0, 0, (), steps=tuple(totals.steps), by=damage.by))
        else:
            trial.rules.wound(ctx, who, damage, totals)

    def roll(sides: int, who: str, purpose: str) -> int:
        fixed = who in ignored and (who != author or sides == 20)
        return 1 if fixed else throw(sides, who, purpose)

    return replace(trial, rules=replace(trial.rules, wound=wound)).run(roll)


def _marks(outcomes: Iterable[o.Outcome]) -> list[tuple[str, Hashable]]:
    """For each thing done to a creature, the rules that bore on it, without the figures."""

    def causes(*terms: Modifier) -> Hashable:
        return tuple((term.source, term.ignored) for term in terms)

    marks: list[tuple[str, Hashable]] = []
    for x in outcomes:
        match x:
            case o.Tested():
                marks.append((x.who, x.roll and causes(*x.roll.modifiers, *x.roll.edges)))
            case o.Damaged():
                marks.append((x.who, (x.by, causes(*x.steps))))
            case o.EffectAdded() if not x.effect.quiet:
                marks.append((x.who, x.effect.name))
            case o.Attacked() | o.Healed() | o.TempHpSet() | o.HpSet() | o.StateChanged():
                marks.append((x.who, type(x)))
    return marks


def _sampled(trial: Trial) -> Spread:
    """The same dice every time, so that one question has one answer."""
    results: list[Result] = []
    random, work = random_throw(0), 0

    def throw(sides: int, who: str, purpose: str) -> int:
        nonlocal work
        work += 1
        return random(sides, who, purpose)

    while len(results) < (SAMPLES if work < _SAMPLED_DICE else _FEWEST_SAMPLES):
        outcomes = trial.run(throw)
        work += len(outcomes) * _DICE_AN_OUTCOME
        results.append(read(outcomes, trial.state, trial.actors))
    return Spread([(1 / len(results), result) for result in results], samples=len(results))
