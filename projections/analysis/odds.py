"""The chances of one action, past or not yet taken."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from math import sqrt

from msgspec import Struct
from msgspec.structs import replace

from ...core.app.fight import Fight, require_fight
from ...core.app.receipt import Receipt, change_of
from ...core.engine.requests import Ref
from ...core.engine.resolve import Resolver
from ...core.engine.responses import trigger_of
from ...core.errors import Misuse, Refusal
from ...core.history.commits import Amended
from ...core.history.entry import Entry
from ...core.history.timeline import Timeline
from ...core.model import actions as a
from ...core.model import outcomes as o
from ...core.model.state import State
from ...core.model.viewer import THE_PLAYERS, THE_REFEREE, Viewer
from ..scenes import folded
from ..view import View
from .chances import Fate, Result, Spread, Trial, read, spread
from .phrases import happened, summary
from .trials import random_throw, rules_at
from .unknowns import Chances

Results = list[tuple[float, Result]]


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
    damage: Chances
    healing: Chances
    conditions: dict[str, float]


class Odds(Struct, frozen=True):
    """Chances run from 0 to 1. Unless they are `exact`, each is within `margin`, 19 times in 20.

    `hit` and `crit` are for at least one of its attacks, and None if it makes none. `needs` is the
    lowest d20 that can hit and the lowest that must. `won` is for a contest, and `total` a `roll`.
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
    players: bool = False,
    viewer: Viewer = THE_REFEREE,
) -> Odds:
    """The chances of an action not yet taken, or of a past one as things then stood.

    It records nothing, and neither uses nor reveals a die of the fight.
    """
    require_fight(fight)
    viewer = THE_PLAYERS if players else viewer
    if not viewer.referee:
        from .open_odds import open_odds

        return open_odds(fight, action, View(fight, viewer=viewer))
    with fight._reading() as timeline:
        if isinstance(action, a.Action):
            return weigh(proposed(timeline, timeline.state, action, timeline.number_of))
        trial = recorded(timeline, timeline.number_of(action))
        return weigh(trial, timeline.track.outcomes(trial.number))


def amendment_odds(
    fight: Fight, receipt: Receipt, viewer: Viewer = THE_REFEREE
) -> dict[str, Odds] | None:
    """`before` and `after` the dry run of an amendment, if dice decide the action amended."""
    change = change_of(receipt)
    if not (receipt.dry_run and isinstance(change.commit, Amended)):
        return None
    found = {}
    for name, entries in (("before", change.old), ("after", change.new)):
        place = next((n for n, e in enumerate(entries) if e.number == receipt.action), None)
        if place is None or not isinstance(entries[place].action, a.Deed | a.Targeted):
            return None
        state = folded(change.base, entries[:place])
        try:
            with fight._reading() as timeline:
                trial = _first_of(timeline, state, entries[place:])
                if viewer.referee:
                    found[name] = weigh(trial)
                else:
                    from .open_odds import weigh_openly

                    found[name] = weigh_openly(trial, View(fight, viewer=viewer), entries[place])
        except Refusal:
            return None
    return found if any(map(_is_chancy, found.values())) else None


def _is_chancy(found: Odds) -> bool:
    chances = [found.hit, found.won]
    for target in found.targets:
        chances += (target.saved, target.passed, *target.damage.values(), *target.healing.values())
    return any(chance and chance < 1 for chance in chances)


def proposed(
    timeline: Timeline, state: State, action: a.Action, number_of: Callable[[Ref], int]
) -> Trial:
    if action.faces:
        raise Misuse("Odds are for dice not yet rolled.", "Leave out the faces.")
    if isinstance(action, a.New):
        raise Misuse("`new` has no odds.", "For example: odds attack Mira Orc")
    rules = rules_at(state, action, timeline.rules_version)
    action = Resolver(rules, state, number_of).action(action)
    return Trial(rules, state, action, timeline.last_number + 1, timeline.track)


def recorded(timeline: Timeline, number: int) -> Trial:
    """A response has the odds of the action that it answers."""
    while trigger_of(timeline.track.action(number)) in timeline.track:
        number = trigger_of(timeline.track.action(number))
    place = timeline.track.places[number]
    return _first_of(timeline, timeline.state_before(place), timeline.entries[place:])


def _first_of(timeline: Timeline, before: State, entries: Sequence[Entry]) -> Trial:
    entry = entries[0]
    if isinstance(entry.action, a.New):
        raise Refusal(f"Action {entry.number} only opens the fight.", "`log` shows the numbers.")
    rules = rules_at(before, entry.action, timeline.rules_version)
    answers = takewhile(lambda later: trigger_of(later.action), entries[1:])
    responses = {e.number: e.action for e in answers if isinstance(e.action, a.AbilityAction)}
    return Trial(rules, before, entry.action, entry.number, timeline.track, responses)


def weigh(trial: Trial, outcomes: list[o.Outcome] | None = None) -> Odds:
    """`outcomes` are what came of it, if it is past."""
    trial, notes = _allowed(trial)
    found = _summed(trial, spread(trial))
    found = replace(found, text=summary(found, past=outcomes is not None), notes=notes)
    if outcomes is None:
        return found
    return replace(
        found, action=trial.number, happened=happened(found, read(outcomes, trial.state))
    )


def _allowed(trial: Trial) -> tuple[Trial, tuple[str, ...]]:
    """One may ask out of turn, so what `--force` would override is supposed away, and named."""
    try:
        outcomes = trial.run(random_throw(0))
    except Refusal as refusal:
        chosen = tuple(option for option in trial.rules.chosen if option != "no-overrides")
        rules, action = replace(trial.rules, chosen=chosen), replace(trial.action, force=True)
        trial = replace(trial, rules=rules, action=action)
        try:
            outcomes = trial.run(random_throw(0))
        except Refusal:
            raise refusal from None
    notes = [f"As if allowed: {x.objection}" for x in outcomes if isinstance(x, o.Overridden)]
    for response in trial.responses.values():
        name = response.spell if isinstance(response, a.Cast) else getattr(response, "what", "")
        notes.append(f"{response.actor}'s {name} is counted, whenever its moment comes.")
    if any(isinstance(event, o.Offered) for event in outcomes):
        notes.append("The reactions that it offers are not counted.")
    return trial, tuple(notes)


def _summed(trial: Trial, found: Spread) -> Odds:
    results = found.results
    named = dict.fromkeys([*found.apart, *(who for _, one in results for who in one.fates)])
    order = {who: place for place, who in enumerate([*trial.state.creatures, *named])}
    attacks = any(one.verdicts for _, one in results)
    contests = any(one.won is not None for _, one in results)
    return Odds(
        action=None,
        actor=a.author(trial.action),
        exact=not found.samples,
        samples=found.samples,
        margin=round(0.98 / sqrt(found.samples), 4) if found.samples else 0.0,
        hit=_chance(results, lambda one: bool({*one.verdicts} - {"miss"})) if attacks else None,
        crit=_chance(results, lambda one: "crit" in one.verdicts) if attacks else None,
        needs=None if found.samples else _needs(results),
        won=_chance(results, lambda one: bool(one.won)) if contests else None,
        total=_mixed((chance, one.total) for chance, one in results),
        targets=tuple(
            _target(who, found.apart.get(who, results))
            for who in sorted(named, key=order.__getitem__)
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
        _tidy(events.get("drops", 0)), _tidy(events.get("dies", 0)), damage, healing,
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
