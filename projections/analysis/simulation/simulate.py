"""Who wins from here, and whether a ruling changes that."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import sqrt
from statistics import fmean
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from ....core import limits
from ....core.app.fight import Fight, require_fight
from ....core.app.receipt import Receipt, change_of
from ....core.engine.requests import Ref
from ....core.engine.responses import trigger_of
from ....core.errors import Misuse, Refusal, require
from ....core.history.entry import Entry
from ....core.history.timeline import Timeline
from ....core.model.state import Creature, State
from ...scenes import folded
from .bout import Recent, sides_standing
from .runs import Run, Setting, Tactics, party_of
from .unused import unused
from .workers import Progress, play_all

if TYPE_CHECKING:
    from concurrent.futures import Executor

RUNS, ROUNDS = 1_000, 50
_MOST = {"runs": limits.RUNS, "rounds": limits.ROUNDS, "jobs": limits.JOBS}
_Z = 1.96


class Prospects(Struct, frozen=True):
    """One creature's chances to drop and to die; the rest are means over the runs.

    `hp` and `slots` are what it ends with, and `unused` the abilities that no run used.
    """

    name: str
    side: str
    drops: float
    dies: float
    hp: float
    max_hp: int
    slots: tuple[float, ...]
    damage: float
    attacks: float
    unused: tuple[str, ...]


class Simulation(Struct, frozen=True):
    """Shares run from 0 to 1. Each of `wins` is within `margin` of the truth, 19 times in 20.

    `rounds` gives the share of runs that ended in each round, and `kept` names the fight stored.
    """

    runs: int
    seed: int
    wins: dict[str, float]
    undecided: float
    margin: float
    rounds: dict[int, float]
    combatants: tuple[Prospects, ...]
    kept: str | None = None
    note: str = "The tactics are simple: real players do better, or worse."


class Comparison(Struct, frozen=True):
    """`side`'s chance to win changes by `difference`, give or take `margin`, 19 times in 20.

    Both are played from now or, if the fight is over either way, from just after the action `at`.
    """

    side: str
    before: Simulation
    after: Simulation
    difference: float
    margin: float
    at: int | None


def simulate(
    fight: Fight,
    *,
    runs: int = RUNS,
    at: Ref | None = None,
    seed: int = 0,
    rounds: int = ROUNDS,
    jobs: int | None = None,
    keep: Literal["median", "worst", "best"] | None = None,
    tactics: Tactics | None = None,
    executor: "Executor | None" = None,
    progress: Progress | None = None,
) -> Simulation:
    """Play the fight on, from now or from just after the action `at`. It records nothing in it.

    The runs go to `executor`, or to `jobs` processes: one for each core, or with `tactics` just
    this one. `progress` is told how many more are done. `keep` stores one as a new fight.
    """
    require_fight(fight)
    _check(runs=runs, rounds=rounds, jobs=1 if jobs is None else jobs)
    _check_types(seed, tactics, executor, progress)
    if keep not in (None, "median", "worst", "best"):
        raise Misuse("That is not a run to keep.", "Give median, worst or best.")
    with fight._reading() as timeline:
        places = timeline.track.places
        place = len(timeline.entries) if at is None else places[timeline.number_of(at)] + 1
        # Its responses are part of it.
        while place < len(timeline.entries) and trigger_of(timeline.entries[place].action):
            place += 1
        state, entries = timeline.state_before(place), timeline.entries[:place]
        setting = _setting(timeline, state, entries, seed, rounds)
    if state.ended or _is_over(state):
        raise _nothing_to_play(state)
    [played] = play_all([setting], runs, tactics, jobs, executor, progress)
    found = _summed(setting, played)
    if keep:
        from .keeping import kept

        return replace(found, kept=kept(fight, entries, setting, played, keep, tactics))
    return found


def simulate_ruling(
    fight: Fight,
    receipt: Receipt,
    *,
    runs: int = RUNS,
    seed: int = 0,
    jobs: int | None = None,
    tactics: Tactics | None = None,
    executor: "Executor | None" = None,
    progress: Progress | None = None,
) -> Comparison:
    """Simulate the fight without and with the change that a receipt tells of, on paired dice."""
    require_fight(fight)
    _check(runs=runs, jobs=1 if jobs is None else jobs)
    _check_types(seed, tactics, executor, progress)
    change, at = change_of(receipt), None
    versions = [change.old, change.new]
    states = [folded(change.base, entries) for entries in versions]
    if all(map(_is_over, states)):
        at = receipt.action
        versions = [_until_begun(change.base, entries, at) for entries in versions]
        states = [folded(change.base, entries) for entries in versions]
    if all(map(_is_over, states)):
        raise Refusal("The fight is over either way.", "Leave out --simulate.")
    with fight._reading() as timeline:
        settings = [
            _setting(timeline, replace(state, ended=False), entries, seed, ROUNDS)
            for state, entries in zip(states, versions, strict=True)
        ]
    before, after = play_all(settings, runs, tactics, jobs, executor, progress)
    side = party_of(states[0])
    gains = [(y.winner == side) - (x.winner == side) for x, y in zip(before, after, strict=True)]
    mean = fmean(gains)
    # One gain and one loss are added, so that runs which all agree do not claim certainty.
    spread = (sum((gain - mean) ** 2 for gain in gains) + 2) / runs
    margin = round(min(_Z * sqrt(spread / runs), 1), 4)
    sums = _summed(settings[0], before), _summed(settings[1], after)
    return Comparison(side, *sums, round(mean, 6), margin, at)


def _until_begun(base: State, entries: Sequence[Entry], number: int) -> Sequence[Entry]:
    """Up to that action; if it only sets the fight up, on to the start."""
    end = next((n + 1 for n, entry in enumerate(entries) if entry.number == number), 0)
    if not folded(base, entries[:end]).round:
        return entries[: next((n for n, e in enumerate(entries) if e.opens_a_turn), len(entries))]
    return entries[:end]


def _check_types(seed: int, tactics: object, executor: object, progress: object) -> None:
    if type(seed) is not int:
        raise Misuse("The seed is not a whole number.", "Give one such as 7.")
    require(tactics, Callable | None, "The tactics", "Give a function of a Situation.")
    require(progress, Callable | None, "The progress", "Give a function of a count.")
    if executor is not None and not hasattr(executor, "submit"):
        raise Misuse("That is not an executor.", "Give one from concurrent.futures.")


def _check(**numbers: int) -> None:
    for name, number in numbers.items():
        if type(number) is not int or not 1 <= number <= _MOST[name]:
            raise Misuse(f"--{name} is from 1 to {_MOST[name]:,}.", "Give a number between them.")


def _is_over(state: State) -> bool:
    return len(sides_standing(state)) < 2


def _nothing_to_play(state: State) -> Refusal:
    if len({creature.side for creature in state.creatures.values()}) < 2:
        return Refusal("A fight needs two sides.", "Add creatures with --pc, or give a --side.")
    return Refusal("The fight is over.", "Simulate from an earlier action, with --at REF.")


def _setting(
    timeline: Timeline, state: State, entries: Sequence[Entry], seed: int, rounds: int
) -> Setting:
    """Without the fight's seed, which no worker needs."""
    sources = {window.source for window in state.windows} | {e.source for _, e in state.borne}
    known = (*timeline.entries, *entries) if sources else ()
    past = Recent({entry.number: entry.action for entry in known if entry.number in sources})
    state = replace(state, opened=replace(state.opened, seed=None))
    return Setting(state, timeline.rules_version, past, timeline.last_number + 2, seed, rounds)


def _summed(setting: Setting, played: list[Run]) -> Simulation:
    runs, creatures = len(played), setting.state.creatures.values()
    winners, rounds = Counter(run.winner for run in played), Counter(run.round for run in played)
    wins = {creature.side: winners[creature.side] / runs for creature in creatures}
    margin = max(_margin(share, runs) for share in wins.values())
    used = set().union(*(run.used for run in played))
    return Simulation(
        runs, setting.seed, wins, winners[None] / runs, round(margin, 4),
        {number: rounds[number] / runs for number in sorted(rounds)},
        tuple(_prospects(creature, played, unused(creature, used)) for creature in creatures),
    )  # fmt: skip


def _margin(share: float, runs: int) -> float:
    """To the far end of Wilson's interval, which does not shrink to nothing at 0% and 100%."""
    pad = _Z**2 / runs
    return (pad * abs(share - 0.5) + sqrt(pad * share * (1 - share) + pad**2 / 4)) / (1 + pad)


def _prospects(creature: Creature, played: list[Run], idle: tuple[str, ...]) -> Prospects:
    tallies = [run.tallies[creature.name] for run in played]

    def mean(field: str) -> float:
        return round(fmean(getattr(tally, field) for tally in tallies), 6)

    slots = tuple(
        round(fmean(level), 6) for level in zip(*(t.slots for t in tallies), strict=False)
    )
    return Prospects(
        creature.name, creature.side, mean("dropped"), mean("dead"), mean("hp"), creature.max_hp,
        slots, mean("dealt"), mean("attacks"), idle,
    )  # fmt: skip
