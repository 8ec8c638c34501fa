"""Chances as a few rows of bars."""

from collections.abc import Iterator, Mapping

from ...projections.analysis.phrases import percent
from .output import columns, joined, styled

_BARS, _BAR_WIDTH = 10, 24


def histogram(title: str, chances: Mapping[int, float], indent: str) -> Iterator[str]:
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
