"""The chances of one action, past or not yet taken."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from math import sqrt

from msgspec import Struct
from msgspec.structs import replace

from ...core.app.fight import Fight, require_fight
from ...core.app.receipt import Receipt, change_of
from ...core.engine.requests import Ref
from ...core.engine.responses import trigger_of
from ...core.errors import Refusal, require
from ...core.history.commits import Amended
from ...core.history.entry import Entry
from ...core.model import actions as a
from ...core.model import outcomes as o
from ...core.model.state import State
from ...core.model.viewer import THE_PLAYERS, THE_REFEREE, Viewer
from ...core.text.phrasing import listed
from ..scenes import folded
from ..view import View
from .chances import Spread, Trial, spread
from .phrases import happened, summary
from .questions import allowed, answering, first_of, is_response, proposed, recorded
from .results import Fate, Result, Results, read
from .unknowns import Chances


class TargetOdds(Struct, frozen=True):
    """`saved` and `passed` are None if it makes no save, or no check.

    `damage` and `healing` give the chance of each amount, and `conditions` of gaining each one.
    """

    name: str
    saved: float | None
    passed: float | None
    mean_damage: float
    mean_healing: float
    drops: float
    dies: float
    loses_concentration: float
    damage: Chances
    healing: Chances
    conditions: dict[str, float]


class Odds(Struct, frozen=True):
    """Chances run from 0 to 1. Unless they are `exact`, each is within `margin`, 19 times in 20.

    `hit` and `crit` are for at least one of its attacks, and None if it makes none. `needs` is the
    lowest d20 that can hit and the lowest that must. `won` is for a contest, and `total` for a lone
    roll that has nothing to beat.
    """

    action: int | None
    actor: str | None
    exact: bool
    samples: int
    margin: float
    hit: float | None
    crit: float | None
    needs: tuple[int, int] | None
    won: float | None
    total: Chances
    targets: tuple[TargetOdds, ...]
    text: str = ""
    # Of a past action.
    happened: str | None = None
    # What was taken for granted.
    notes: tuple[str, ...] = ()


def odds(
    fight: Fight,
    action: a.Action | Ref = "last",
    *,
    all_attacks: bool = False,
    players: bool = False,
    viewer: Viewer = THE_REFEREE,
) -> Odds:
    """The chances of an action not yet taken, or of a past one as things then stood.

    It records nothing, and neither uses nor reveals a die of the fight. With `all_attacks` an
    attack stands for all that its actor can make with one action.
    """
    require_fight(fight)
    viewer = THE_PLAYERS if players else viewer
    require(viewer, Viewer, "A viewer", 'Give Viewer() for the players, or Viewer("Mira").')
    if not viewer.referee:
        from .open_odds import open_odds

        return open_odds(fight, action, View(fight, viewer=viewer), all_attacks)
    with fight._reading() as timeline:
        if isinstance(action, a.Action):
            trial = proposed(timeline, timeline.state, action, timeline.number_of, all_attacks)
            return weigh(answering(timeline, trial) if is_response(trial) else trial)
        trial = recorded(timeline, timeline.number_of(action))
        return weigh(trial, timeline.track.outcomes(trial.number))


def amendment_odds(
    fight: Fight, receipt: Receipt, viewer: Viewer = THE_REFEREE
) -> dict[str, Odds] | None:
    """`before` and `after` the dry run of an amendment, if dice decide the action amended.

    For a change to a sheet or the like, they are those of the first such action that it alters.
    """
    change = change_of(receipt)
    if not (receipt.dry_run and isinstance(change.commit, Amended)):
        return None
    amended = next((e for e in change.new if e.number == receipt.action), None)
    old = {entry.number: entry.outcomes for entry in change.old}
    altered = (e for e in change.new if e.dice and old.get(e.number, e.outcomes) != e.outcomes)
    subject = next((e for e in chain([amended], altered) if e and _may_be_chancy(e)), None)
    if subject is None or not (viewer.referee or subject is amended):
        return None
    try:
        found = {
            name: _odds_among(fight, change.base, entries, subject.number, viewer)
            for name, entries in (("before", change.old), ("after", change.new))
            if subject.number in old
        }
    except Refusal:
        return None
    return found if any(map(_is_chancy, found.values())) else None


def _odds_among(
    fight: Fight, base: State, entries: Sequence[Entry], number: int, viewer: Viewer
) -> Odds:
    place = [entry.number for entry in entries].index(number)
    while place and trigger_of(entries[place].action):
        place -= 1
    with fight._reading() as timeline:
        trial = first_of(timeline, folded(base, entries[:place]), entries[place:])
        if viewer.referee:
            return replace(weigh(trial), action=trial.number)
        from .open_odds import weigh_openly

        found = weigh_openly(trial, View(fight, viewer=viewer), entries[place:])
        return replace(found, action=trial.number)


def _may_be_chancy(entry: Entry) -> bool:
    if isinstance(entry.action, a.Move | a.Effect | a.Clear):
        return bool(entry.dice)
    return isinstance(entry.action, a.Deed | a.Targeted | a.Roll)


def _is_chancy(found: Odds) -> bool:
    chances = [found.hit, found.won, *found.total.values()]
    for target in found.targets:
        chances += (target.saved, target.passed, *target.damage.values(), *target.healing.values())
    return any(chance and chance < 1 for chance in chances)


def weigh(trial: Trial, outcomes: list[o.Outcome] | None = None) -> Odds:
    """`outcomes` are what came of it, if it is past."""
    trial, notes = allowed(trial)
    found = _summed(trial, ways := spread(trial))
    text = summary(found, ways, past=outcomes is not None)
    if outcomes is None:
        return replace(found, text=text, notes=notes)
    result = read(outcomes, trial.state, trial.actors)
    told = happened(found, result) if outcomes else "It was not applied."
    return replace(found, action=trial.number, text=text, happened=told, notes=notes)


def _summed(trial: Trial, found: Spread) -> Odds:
    results = found.results
    named = dict.fromkeys([*found.apart, *(who for _, one in results for who in one.fates)])
    declared = [who for who in a.targets(trial.action) if who in named]
    attacks = any(one.verdicts for _, one in results)
    contests = any(one.won is not None for _, one in results)
    totalled = not found.apart and all(one.total for _, one in results)
    return Odds(
        action=None,
        actor=listed(trial.actors) or next((r.attacker for _, r in results if r.attacker), None),
        exact=not found.samples,
        samples=found.samples,
        margin=round(0.98 / sqrt(found.samples), 4) if found.samples else 0.0,
        hit=_chance(results, lambda one: bool({*one.verdicts} - {"miss"})) if attacks else None,
        crit=_chance(results, lambda one: "crit" in one.verdicts) if attacks else None,
        needs=None if found.samples or len(trial.actors) > 1 else _needs(results),
        won=_chance(results, lambda one: bool(one.won)) if contests else None,
        total=_mixed((chance, one.total) for chance, one in results if totalled),
        targets=tuple(
            _target(who, found.apart.get(who, results))
            for who in dict.fromkeys([*declared, *named])
        ),
    )


def _needs(results: Results) -> tuple[int, int] | None:
    attacks = [one for _, one in results if one.faces]
    hits = [face for one in attacks if one.verdicts[0] != "miss" for face in one.faces]
    misses = [face for one in attacks if one.verdicts[0] == "miss" for face in one.faces]
    return (min(hits), max(min(hits), max(misses, default=0) + 1)) if hits else None


def _target(who: str, results: Results) -> TargetOdds:
    fates = [(chance, one.fates.get(who) or Fate()) for chance, one in results]
    events: dict[str, float] = {}
    for chance, fate in fates:
        for event in sorted(fate.events):
            events[event] = events.get(event, 0) + chance
    damage = _mixed((chance, fate.damage or {0: 1}) for chance, fate in fates)
    healing = _mixed((chance, fate.healing or {0: 1}) for chance, fate in fates)

    def given(event: str, tried: str) -> float | None:
        return _tidy(events.get(event, 0) / events[tried]) if tried in events else None

    return TargetOdds(
        who, given("saved", "saves"), given("passed", "checks"), _mean(damage), _mean(healing),
        _tidy(events.get("drops", 0)), _tidy(events.get("dies", 0)),
        _tidy(events.get("loses-concentration", 0)), damage, healing,
        {e.partition(":")[2]: _tidy(chance) for e, chance in events.items() if ":" in e},
    )  # fmt: skip


def _chance(results: Results, test: Callable[[Result], bool]) -> float:
    return _tidy(sum(chance for chance, one in results if test(one)))


def _mixed(parts: Iterable[tuple[float, Chances]]) -> Chances:
    mixed: Chances = {}
    for weight, chances in parts:
        for value, chance in chances.items():
            mixed[value] = mixed.get(value, 0) + weight * chance
    return {value: _tidy(mixed[value]) for value in sorted(mixed)}


def _mean(chances: Chances) -> float:
    return _tidy(sum(value * chance for value, chance in chances.items()))


def _tidy(number: float) -> float:
    """Without the noise of floating point, so that 55% is 0.55."""
    return float(f"{number:.11g}")
