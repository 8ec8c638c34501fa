"""What one run of an action came to, read from its outcomes."""

from collections.abc import Callable, Collection

from msgspec import Struct

from ...core.model import outcomes as o
from ...core.model.state import State
from .unknowns import Chances

# Attacks that only follow from the one that was declared.
_SEQUELS = ("confirm", "cleave", "cover")


class Fate(Struct):
    """What befell one creature. `events` are such as `saved`, `drops` and `condition:prone`."""

    events: set[str] = set()
    damage: Chances = {}
    healing: Chances = {}


class Result(Struct):
    """`attacker` and `faces` are those of the first attack. `total` is of a lone open roll."""

    fates: dict[str, Fate] = {}
    attacker: str | None = None
    verdicts: list[str] = []
    faces: Chances = {}
    total: Chances = {}
    won: bool | None = None

    def fate(self, who: str) -> Fate:
        return self.fates.setdefault(who, Fate())


Results = list[tuple[float, Result]]


def read(
    outcomes: Collection[o.Outcome],
    before: State,
    actors: Collection[str] = (),
    chances: Callable[[int], Chances] = lambda figure: {figure: 1.0},
) -> Result:
    """Where there are `actors`, only their attacks have verdicts."""
    result, damage, healing = Result(), dict[str, int](), dict[str, int]()
    states: dict[str, str] = {}
    totals: list[int] = []
    for event in outcomes:
        match event:
            case o.Attacked() if event.how not in _SEQUELS and (event.who in actors or not actors):
                if not result.verdicts:
                    result.attacker = event.who
                    result.faces = chances(event.roll.face) if event.roll else {}
                result.verdicts.append(event.verdict)
                if event.target:
                    result.fate(event.target)
            case o.Tested(kind="save" | "death-save" | "check") if event.passed is not None:
                events = result.fate(event.who).events
                tried, done = ("checks", "passed") if event.kind == "check" else ("saves", "saved")
                if tried not in events:
                    events.update([tried, done] if event.passed else [tried])
            case o.Tested(kind="save" | "check" | "initiative") if event.roll:
                totals.append(event.roll.total)
            case o.Contested():
                result.won = event.won
                result.fate(event.target)
            case o.Rolled():
                totals.append(event.total)
            case o.TempHpSet():
                totals.append(event.offered)
            case o.Damaged():
                damage[event.who] = damage.get(event.who, 0) + event.amount
            case o.Healed():
                healing[event.who] = healing.get(event.who, 0) + event.gained
            case o.StateChanged():
                states[event.who] = event.state
            case o.EffectAdded() if event.who not in states and not event.effect.quiet:
                result.fate(event.who).events.add(f"condition:{event.effect.name}")
    if len(totals) == 1:
        result.total = chances(totals[0])
    for who, amount in damage.items():
        result.fate(who).damage = chances(amount)
    for who, amount in healing.items():
        result.fate(who).healing = chances(amount)
    for who, state in states.items():
        if state != "up" and who in before.creatures and before[who].state == "up":
            result.fate(who).events.add("drops")
        if state == "dead":
            result.fate(who).events.add("dies")
    for who in _distracted(outcomes, before) & result.fates.keys():
        result.fate(who).events.add("loses-concentration")
    return result


def _distracted(outcomes: Collection[o.Outcome], before: State) -> set[str]:
    """Those for whom all that they concentrated on has ended."""
    held = {(who, e.name, e.source): e.by for who, e in before.borne if e.concentration}
    if not held:
        return set()
    ended = {(x.who, x.name, x.source) for x in outcomes if isinstance(x, o.EffectEnded)}
    return {*held.values()} - {by for effect, by in held.items() if effect not in ended}
