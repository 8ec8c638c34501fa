"""The `simulate` command, and what `--simulate` adds to an amendment's dry run."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import click

from ...core.app.receipt import Receipt
from ...core.model.viewer import THE_REFEREE
from ...core.text.phrasing import counted, listed
from ...projections.analysis.phrases import percent, points
from ...projections.analysis.simulation import replies
from ...projections.analysis.simulation.simulate import RUNS, Comparison, Simulation
from ..render.histogram import histogram
from ..render.output import columns, joined, say_all, styled, wrapped
from ..session import TerminalSession


def simulate(session: TerminalSession, **values: Any) -> None:
    with _progress_bar(values, 1) as progress:
        found = replies.simulate(session, THE_REFEREE, progress, **values)
    say_all(_simulation_lines(found))


def compare(session: TerminalSession, receipt: Receipt, values: dict[str, Any]) -> None:
    with _progress_bar(values, 2) as progress:
        found = replies.comparison(session, THE_REFEREE, receipt, values, progress)
    say_all(_comparison_lines(found))


@contextmanager
def _progress_bar(values: dict[str, Any], sets: int) -> Iterator[Callable[[int], None] | None]:
    """It appears with the first runs, so that a refusal has none above it."""
    length = sets * (values.get("runs") or RUNS)
    with ExitStack() as stack:

        @cache
        def bar() -> Any:
            return stack.enter_context(
                click.progressbar(length=length, label="Playing", file=sys.stderr)
            )

        yield (lambda done: bar().update(done)) if sys.stderr.isatty() else None


def _simulation_lines(found: Simulation) -> Iterator[str]:
    yield f"Of {counted(found.runs, 'run')}, each share within {points(found.margin)}:"
    shares = [(f"{side} win", share) for side, share in found.wins.items()]
    shares += [("undecided", found.undecided)] * bool(found.undecided)
    yield from columns([(styled(percent(n), bold=True), name) for name, n in shares], ">", "  ")
    yield from histogram("Last round", found.rounds, "")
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
    yield found.note
    if found.kept:
        yield f"That run is stored as the fight {found.kept}."


def _comparison_lines(found: Comparison) -> Iterator[str]:
    before, after = (percent(one.wins.get(found.side, 0)) for one in (found.before, found.after))
    start = "now" if found.at is None else f"action {found.at}"
    verdict = "It matters" if abs(found.difference) > found.margin else "No clear difference"
    yield from wrapped(
        joined("  ", styled(f"{verdict}: ", bold=True)),
        f"from {start}, {found.side} win {before} without the ruling and {after} with it: "
        f"{found.difference * 100:+.1f}, give or take {points(found.margin)}, "
        f"over {counted(found.before.runs, 'pair')} of runs. {found.after.note}",
    )
