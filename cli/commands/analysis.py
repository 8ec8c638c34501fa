"""The commands that ask what might happen."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...core.app.receipt import Receipt
from ...core.model.actions import Action
from ...core.model.viewer import THE_REFEREE
from ...projections.analysis import odds as analysis
from ...projections.analysis import replies
from ...projections.analysis.phrases import percent
from ..render.output import columns, joined, say_all, styled, wrapped
from ..session import TerminalSession

_BARS, _BAR_WIDTH = 10, 24


def odds(session: TerminalSession, of: Action | str, players: bool) -> None:
    say_all(_odds_lines(analysis.odds(session.fight, of, players=players)))


def _odds_lines(found: analysis.Odds) -> Iterator[str]:
    number = "" if found.action is None else f"{found.action}  "
    indent = " " * len(number)
    yield from wrapped(styled(number, bold=True), found.text)
    for line in filter(None, (found.happened, *found.notes)):
        yield from wrapped(indent, line)
    charts = [("Total", found.total)] * (not found.targets)
    charts += [(f"Damage to {target.name}", target.damage) for target in found.targets]
    charts += [(f"Healing of {target.name}", target.healing) for target in found.targets]
    for title, chances in [chart for chart in charts if len(chart[1]) > 1][:1]:
        yield from ("", joined(indent, styled(title, bold=True)))
        yield from _histogram(chances, indent)


def foresee(session: TerminalSession, receipt: Receipt, values: dict[str, Any]) -> None:
    """What follows the differences in an amendment's dry run."""
    found = replies.foresight(session, THE_REFEREE, receipt, values)
    for name, one in found.get("odds", {}).items():
        say_all(wrapped(joined("  ", styled(f"Odds {name}:".ljust(13), bold=True)), one.text))


def _histogram(chances: Mapping[int, float], indent: str) -> Iterator[str]:
    """Zero has a bar of its own, and a long thin tail joins the last bar."""
    values, tail = sorted(value for value in chances if value), 0.0
    last = values[-1]
    while len(values) > _BARS and (tail := tail + chances[values[-1]]) < 0.002:
        values.pop()
    step = -((values[0] - values[-1] - 1) // _BARS)
    starts = range(values[0], values[-1] + 1, step)
    spans = [(low, last if low == starts[-1] else low + step - 1) for low in starts]
    apart = 0 in chances and values[0] > 0
    shares = {
        (low, high): sum(chance for value, chance in chances.items() if low <= value <= high)
        for low, high in [(0, 0)] * apart + spans
    }
    most = max(shares.values())
    rows = [
        (
            f"{low}" if low == high else f"{low} to {high}",
            percent(share),
            "#" * round(_BAR_WIDTH * share / most),
        )
        for (low, high), share in shares.items()
    ]
    yield from columns(rows, ">>", indent + "  ")
