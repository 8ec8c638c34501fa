"""The commands that ask what might happen."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from ...core.app.receipt import Receipt
from ...core.model.actions import Action
from ...core.model.viewer import THE_REFEREE
from ...core.text.phrasing import counted, listed
from ...projections.analysis import replies
from ...projections.analysis.odds import Odds
from ...projections.analysis.phrases import percent, points
from ..render.output import columns, joined, say_all, say_json, styled, wrapped
from ..session import TerminalSession

if TYPE_CHECKING:
    from ...projections.analysis.simulation.simulate import Comparison, Simulation

_BARS, _BAR_WIDTH = 10, 24
_CAVEAT = "The tactics are simple: real players do better, or worse."


def odds(session: TerminalSession, of: Action | str, players: bool) -> None:
    say_all(_odds_lines(replies.odds(session, THE_REFEREE, of, players)))


def simulate(session: TerminalSession, **values: Any) -> None:
    with _progress_bar(values, 1) as progress:
        found = replies.simulate(session, THE_REFEREE, progress, **values)
    if session.json:
        say_json(found)
    else:
        say_all(_simulation_lines(found))


def foresee(session: TerminalSession, receipt: Receipt, values: dict[str, Any]) -> None:
    """What follows the differences in an amendment's dry run."""
    with _progress_bar(values, 2 if values.get("simulate") else 0) as progress:
        found = replies.foresight(session, THE_REFEREE, receipt, values, progress)
    for name, one in found.get("odds", {}).items():
        say_all(wrapped(joined("  ", styled(f"Odds {name}:".ljust(13), bold=True)), one.text))
    if "simulation" in found:
        say_all(_comparison_lines(found["simulation"]))


@contextmanager
def _progress_bar(values: dict[str, Any], sets: int) -> Iterator[Callable[[int], None] | None]:
    if not (sets and sys.stderr.isatty()):
        yield None
        return
    from ...projections.analysis.simulation.simulate import RUNS

    length = sets * max(values.get("runs") or RUNS, 1)
    bar: Any = click.progressbar(length=length, label="Playing", file=sys.stderr)
    with bar:
        yield bar.update


def _odds_lines(found: Odds) -> Iterator[str]:
    number = "" if found.action is None else f"{found.action}  "
    indent = " " * len(number)
    yield from wrapped(styled(number, bold=True), found.text)
    for line in filter(None, (found.happened, *found.notes)):
        yield from wrapped(indent, line)
    charts = [("Total", found.total)] * (not found.targets)
    charts += [(f"Damage to {target.name}", target.damage) for target in found.targets]
    charts += [(f"Healing of {target.name}", target.healing) for target in found.targets]
    for title, chances in [chart for chart in charts if len(chart[1]) > 1][:1]:
        yield from _histogram(title, chances, indent)


def _simulation_lines(found: "Simulation") -> Iterator[str]:
    yield f"Of {counted(found.runs, 'run')}, each share within {points(found.margin)}:"
    shares = [(f"{side} win", share) for side, share in found.wins.items()]
    shares += [("undecided", found.undecided)] * bool(found.undecided)
    yield from columns([(styled(percent(n), bold=True), name) for name, n in shares], ">", "  ")
    yield from _histogram("Last round", found.rounds, "")
    casters = any(one.slots for one in found.combatants)
    head = ("", "drops", "dies", "HP left", "damage dealt", *["slots left"] * casters)
    rows = [
        (
            one.name, percent(one.drops), percent(one.dies), f"{one.hp:.0f} of {one.max_hp}",
            f"{one.damage:.1f}", " ".join(f"{left:.1f}" for left in one.slots),
        )
        for one in found.combatants
    ]  # fmt: skip
    yield from ("", *columns([[styled(word, bold=True) for word in head], *rows], "<>>>>"), "")
    unused: dict[tuple[str, ...], list[str]] = {}
    for one in found.combatants:
        if one.unused:
            unused.setdefault(one.unused, []).append(one.name)
    for abilities, names in unused.items():
        yield from wrapped("", f"Not used by {listed(names)}: {', '.join(abilities)}.")
    yield _CAVEAT
    if found.kept:
        yield f"That run is stored as the fight {found.kept}."


def _comparison_lines(found: "Comparison") -> Iterator[str]:
    before, after = (percent(one.wins.get(found.side, 0)) for one in (found.before, found.after))
    start = "now" if found.at is None else f"action {found.at}"
    verdict = "It matters" if abs(found.difference) > found.margin else "No clear difference"
    yield from wrapped(
        joined("  ", styled(f"{verdict}: ", bold=True)),
        f"from {start}, {found.side} win {before} without the ruling and {after} with it: "
        f"{found.difference * 100:+.1f}, give or take {points(found.margin)}, "
        f"over {counted(found.before.runs, 'pair')} of runs. {_CAVEAT}",
    )


def _histogram(title: str, chances: Mapping[int, float], indent: str) -> Iterator[str]:
    """Zero has a bar of its own, and a long thin tail joins the last bar."""
    apart = min(chances) == 0
    values, tail = sorted(chances)[apart:], 0.0
    last = values[-1]
    while len(values) > _BARS and (tail := tail + chances[values[-1]]) < 0.005:
        values.pop()
    step = -((values[0] - values[-1] - 1) // _BARS)
    starts = range(values[0], values[-1] + 1, step)
    spans = [(low, last if low == starts[-1] else low + step - 1) for low in starts]
    shares = {
        f"{low}" if low == high else f"{low} to {high}": round(
            sum(chance for value, chance in chances.items() if low <= value <= high), 9
        )
        for low, high in [(0, 0)] * apart + spans
    }
    scale = _BAR_WIDTH / max(shares.values())
    rows = [(span, percent(share), "#" * round(share * scale)) for span, share in shares.items()]
    yield from ("", joined(indent, styled(title, bold=True)), *columns(rows, ">>", indent + "  "))
