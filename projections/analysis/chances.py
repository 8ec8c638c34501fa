"""Every way that one action may go, each with its chance."""

from collections.abc import Callable, Collection
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from ...core.engine.responses import trigger_of
from ...core.errors import Refusal
from ...core.model import actions as a
from ...core.model import outcomes as o
from ...core.model.state import State
from ...core.rules.common.reactions import decline_all
from ...core.rules.context import Idle, Past, Response, RuleContext
from ...core.rules.decide import decide
from ...core.rules.ruleset import Ruleset
from .trials import Throw, random_throw, trial_dice
from .unknowns import Branch, Chances, Search, TooMuchWork

MOST_BRANCHES, SAMPLES, _SAMPLED_DICE = 2_000, 2_500, 500_000
# Branches or samples enough for a rough answer.
_QUICK = 100
# Attacks that only follow from the one that was declared.
_SEQUELS = ("confirm", "cleave", "cover")


class Trial(Struct, frozen=True):
    """An action at its moment in a fight."""

    rules: Ruleset
    state: State
    action: a.Action
    number: int
    past: Past
    # By number, the responses that stand on it.
    responses: dict[int, a.AbilityAction] = {}

    def run(self, throw: Throw) -> list[o.Outcome]:
        """An attack that reactions hold up goes on as if nobody took one."""
        dice = trial_dice(self.number, throw)
        ctx = RuleContext(self.rules, self.state.fork(), self.action, self.number, dice, self.past)
        ctx.responses = [
            Response(number, trigger_of(response), response, trial_dice(number, throw))
            for number, response in self.responses.items()
        ]
        try:
            decide(ctx)
        except Idle:
            return []
        if isinstance(self.action, a.Attack) and not self.state.windows:
            decline_all(ctx)
        return ctx.outcomes


class Fate(Struct):
    """What befell one creature. `events` are such as `saved`, `drops` and `condition:prone`."""

    events: set[str] = set()
    damage: Chances = {}
    healing: Chances = {}


class Result(Struct):
    """One way that it went. `faces` are those of the first attack's d20."""

    fates: dict[str, Fate] = {}
    verdicts: list[str] = []
    faces: Chances = {}
    total: Chances = {}
    won: bool | None = None

    def fate(self, who: str) -> Fate:
        return self.fates.setdefault(who, Fate())


class Spread(Struct, frozen=True):
    """`apart` has the results for creatures that were worked out one by one."""

    results: list[tuple[float, Result]]
    apart: dict[str, list[tuple[float, Result]]] = {}
    samples: int = 0


def read(
    outcomes: Collection[o.Outcome],
    before: State,
    chances: Callable[[int], Chances] = lambda figure: {figure: 1.0},
) -> Result:
    result, damage, healing = Result(), dict[str, int](), dict[str, int]()
    states: dict[str, str] = {}
    for event in outcomes:
        match event:
            case o.Attacked() if event.how not in _SEQUELS:
                if event.roll and not result.verdicts:
                    result.faces = chances(event.roll.face)
                result.verdicts.append(event.verdict)
                if event.target:
                    result.fate(event.target)
            case o.Tested(kind="save" | "death-save" | "check") if event.passed is not None:
                events = result.fate(event.who).events
                tried, done = ("checks", "passed") if event.kind == "check" else ("saves", "saved")
                if tried not in events:
                    events.update([tried, done] if event.passed else [tried])
            case o.Contested():
                result.won = event.won
                result.fate(event.target)
            case o.Rolled():
                result.total = chances(event.total)
            case o.Damaged():
                damage[event.who] = damage.get(event.who, 0) + event.amount
            case o.Healed():
                healing[event.who] = healing.get(event.who, 0) + event.gained
            case o.StateChanged():
                states[event.who] = event.state
            case o.EffectAdded() if event.who not in states:
                result.fate(event.who).events.add(f"condition:{event.effect.name}")
    for who, amount in damage.items():
        result.fate(who).damage = chances(amount)
    for who, amount in healing.items():
        result.fate(who).healing = chances(amount)
    for who, state in states.items():
        if state != "up" and who in before.creatures and before[who].state == "up":
            result.fate(who).events.add("drops")
        if state == "dead":
            result.fate(who).events.add("dies")
    return result


def spread(trial: Trial) -> Spread:
    """Exact if the work allows, else sampled."""
    search = Search(MOST_BRANCHES)
    try:
        if names := _independent(trial):
            apart = {who: _exact(search, trial, set(names) - {who}) for who in names}
            return Spread(apart[names[0]], apart)
        return Spread(_exact(search, trial, ()))
    except TooMuchWork:
        return _sampled(trial, SAMPLES)


def mean_damage(trial: Trial, who: str) -> float:
    """0 if the action is refused."""
    try:
        try:
            results = _exact(Search(_QUICK), trial, ())
        except TooMuchWork:
            results = _sampled(trial, _QUICK).results
    except Refusal:
        return 0
    damage = ((chance, one.fate(who).damage) for chance, one in results)
    return sum(chance * n * share for chance, shares in damage for n, share in shares.items())


def _exact(search: Search, trial: Trial, ignored: Collection[str]) -> list[tuple[float, Result]]:
    """The `ignored` roll no dice of their own and take no wounds, so they make no forks."""
    rules, author = trial.rules, a.author(trial.action)
    if ignored:
        wound = rules.wound
        rules = replace(
            rules, wound=lambda c, who, *x: None if who in ignored else wound(c, who, *x)
        )
        trial = replace(trial, rules=rules)

    def run(branch: Branch) -> Result:
        places = count()

        def throw(sides: int, who: str, purpose: str) -> int:
            if who in ignored and (who != author or sides == 20):
                return 1
            face: int = branch.die(sides, (next(places), sides, who, purpose))
            return face

        return read(trial.run(throw), trial.state, branch.chances)

    return search.branches(run)


def _independent(trial: Trial) -> list[str]:
    """Its several victims, unless what befalls one can sway another, as a death burst does.

    That is judged from the worst that can happen to them all.
    """
    places = count()
    # High faces must end, or a die that explodes would not.
    worst = trial.run(lambda sides, *_: 1 if sides == 20 or next(places) > 200 else sides)
    author, relieved, victims = a.author(trial.action) or "", set(), list[str]()
    for event in worst:
        if isinstance(event, o.Attacked | o.Contested | o.Healed):
            return []
        if isinstance(event, o.EffectEnded) and victims:
            relieved.add(event.who)
        if isinstance(event, o.Damaged | o.Tested):
            if event.who in relieved or getattr(event, "by", author) != author:
                return []
            victims.append(event.who)
    victims = list(dict.fromkeys(victims))
    return victims if len(victims) > 1 else []


def _sampled(trial: Trial, most: int) -> Spread:
    """The same dice every time, so that one question has one answer."""
    results: list[Result] = []
    random, dice = random_throw(0), 0

    def throw(sides: int, who: str, purpose: str) -> int:
        nonlocal dice
        dice += 1
        return random(sides, who, purpose)

    while len(results) < (most if dice < _SAMPLED_DICE else _QUICK):
        results.append(read(trial.run(throw), trial.state))
    return Spread([(1 / len(results), result) for result in results], samples=len(results))
