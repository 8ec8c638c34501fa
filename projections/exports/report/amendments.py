"""Each amendment as a before and an after."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...narration.changes import (
    CreatureChange,
    ResultChange,
    creatures_of,
    replaced_by,
    results_of,
    ruling_of,
)
from ...view import View

# One amendment can change every later action; so that the page cannot grow by the square of the
# fight, only the first few are listed.
_MOST_RESULTS = 12


class Card(Struct, frozen=True):
    action: int
    ruling: str
    why: str | None
    results: list[ResultChange]
    more_results: int
    creatures: list[CreatureChange]


def amendments(view: View) -> Iterator[Card]:
    for rewrite in view.rewrites():
        amendment = rewrite.amendment
        assert amendment
        results = sorted(results_of(rewrite), key=lambda result: result.action != amendment.number)
        ruling = ruling_of(replace(amendment, why=None), replaced_by(rewrite))
        yield Card(
            amendment.number, ruling, amendment.why, results[:_MOST_RESULTS],
            len(results[_MOST_RESULTS:]), list(creatures_of(rewrite)),
        )  # fmt: skip
