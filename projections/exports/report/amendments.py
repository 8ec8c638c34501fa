"""Each amendment as a before and an after."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ....core.model.state import State
from ...narration.changes import ResultChange, ruling_of, told
from ...tracking.status import combatant, remarks
from ...view import Rewrite, View
from .text import figure

# One amendment can change every later action; so that the page cannot grow by the square of the
# fight, only the first few are listed.
_MOST_RESULTS = 12


class Card(Struct, frozen=True):
    """`creatures` holds each one's name, and how it stood before and after."""

    action: int
    ruling: str
    why: str | None
    results: list[ResultChange]
    more_results: int
    creatures: list[tuple[str, str, str]]


def amendments(view: View) -> Iterator[Card]:
    for rewrite in view.rewrites():
        amendment, results = rewrite.amendment, list(_results(rewrite))
        results.sort(key=lambda result: result.action != amendment.number)
        old = next((x for x, _ in rewrite.entries if x and x.number == amendment.number), None)
        yield Card(
            amendment.number, ruling_of(replace(amendment, why=None), old), amendment.why,
            results[:_MOST_RESULTS], len(results[_MOST_RESULTS:]), list(_creatures(rewrite)),
        )  # fmt: skip


def _results(rewrite: Rewrite) -> Iterator[ResultChange]:
    for old, new in rewrite.entries:
        before = told(old, rewrite.before) if old else None
        after = told(new, rewrite.after) if new else None
        if before != after and (entry := new or old):
            yield ResultChange(entry.number, before, after)


def _creatures(rewrite: Rewrite) -> Iterator[tuple[str, str, str]]:
    before, after = rewrite.before, rewrite.after
    for name in {**after.creatures, **before.creatures}:
        if before.creatures.get(name) is after.creatures.get(name):
            continue
        was, now = _standing(name, before), _standing(name, after)
        if was != now:
            shown = [n for n in was if was[n] != now.get(n)] if was and now else ["hp"]
            was_text, now_text = (", ".join(filter(None, map(s.get, shown))) for s in (was, now))
            absent = "nothing" if was and now else "not in the fight"
            yield name, was_text or absent, now_text or absent


def _standing(name: str, state: State) -> dict[str, str]:
    if name not in state.creatures:
        return {}
    c = combatant(state[name], state)
    return {
        "hp": figure(c) if c.hp is None else f"{figure(c)} HP",
        "ac": "" if c.ac is None else f"AC {c.ac}",
        "at": f"at {c.at[0]},{c.at[1]}" if c.at else "",
        "remarks": ", ".join(remarks(c)),
    }
