"""The `odds` command, and the odds that an amendment's dry run adds."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...core.app.receipt import Receipt
from ...core.model.actions import Action
from ...projections.analysis.odds import Odds, amendment_odds
from ...projections.analysis.odds import odds as odds_of
from ..render.histogram import histogram
from ..render.output import say_all, styled, wrapped
from ..session import TerminalSession


def odds(session: TerminalSession, of: Action | str, **options: Any) -> None:
    say_all(_odds_lines(odds_of(session.fight, of, **options)))


def compare(session: TerminalSession, receipt: Receipt) -> None:
    both = amendment_odds(session.fight, receipt) or {}
    for name, one in both.items():
        own_notes = [note for note in one.notes if any(note not in x.notes for x in both.values())]
        which = "" if one.action == receipt.action else f" of {one.action}"
        say_all(_under(f"  Odds{which} {name + ':':<8}", [*one.text.splitlines(), *own_notes]))


def _under(heading: str, lines: Iterable[str]) -> Iterator[str]:
    for nth, line in enumerate(lines):
        yield from wrapped(" " * len(heading) if nth else styled(heading, bold=True), line)


def _odds_lines(found: Odds) -> Iterator[str]:
    number = "" if found.action is None else f"{found.action}  "
    indent = " " * len(number)
    lines = (*found.text.splitlines(), found.happened, *found.notes)
    yield from _under(number, filter(None, lines))
    charts = [("Total", found.total)] * (not found.targets)
    charts += [(f"Damage to {target.name}", target.damage) for target in found.targets]
    charts += [(f"Healing of {target.name}", target.healing) for target in found.targets]
    for title, chances in [chart for chart in charts if len(chart[1]) > 1][:1]:
        yield from histogram(title, chances, indent)
