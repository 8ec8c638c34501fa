"""A response as ordinary play: what it is, then what is now different in what it answers."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ...core.app.receipt import Change
from ...core.engine.responses import trigger_of
from ...core.model import outcomes as o
from ...core.model.state import State
from ...core.text.phrasing import listed
from ..scenes import Scene, folded, scenes_of
from ..visibility.bands import is_veiled
from .outcomes import abilities
from .phrases import health
from .sentences import whole_rows
from .transcript import Line, line_of

if TYPE_CHECKING:
    from ..visibility.viewer_filter import ViewerFilter

_LONGEST_ROW = 150


def answered_together(change: Change, number: int) -> list[int]:
    """The response, whatever it answers in turn, and last the action that they are within."""
    triggers = {entry.number: trigger_of(entry.action) for entry in change.new}
    chain = [number]
    while triggers.get(chain[-1]):
        chain.append(triggers[chain[-1]])
    return chain


def response_line(change: Change, number: int, hiding: "ViewerFilter | None") -> Line | None:
    """None if the response, or what it answers, is not for these eyes."""
    chain = answered_together(change, number)
    old, new = (
        {scene.entry.number: scene for scene in scenes_of(change.base, entries, hiding)}
        for entries in (change.old, change.new)
    )
    was, now, own = old.get(chain[-1]), new.get(chain[-1]), new.get(number)
    answer = (
        next((x for x in own.entry.outcomes if isinstance(x, o.Responded)), None) if own else None
    )
    if not (was and now and own and answer):
        return None
    said = [sentence for row in _sentences(was) for sentence in row]
    opening, rows = "", list[list[str]]()
    for row in _sentences(now):
        rows.append([])
        for sentence in row:
            # A roll that stands may have had its damage at the end of its sentence.
            if same := [
                old for old in said if old == sentence or old.startswith(f"{sentence[:-1]},")
            ]:
                said.remove(same[0])
            elif not opening and re.fullmatch(
                rf"{re.escape(answer.who)} .*{re.escape(answer.ability)}.* in response\.", sentence
            ):
                opening = f"{sentence[:-1]} to {answer.to}."
            else:
                rows[-1].append(sentence)
    before, after = (folded(change.base, entries) for entries in (change.old, change.new))
    if hiding:
        before, after = hiding.state(before), hiding.state(after)
    parts = [opening, *map(" ".join, rows), " ".join(_as_it_leaves_them(before, after))]
    told = tuple(filter(None, parts))
    text = " ".join(told)
    return replace(line_of(own), text=text, rows=told if len(text) > _LONGEST_ROW else ())


def _as_it_leaves_them(before: State, after: State) -> Iterator[str]:
    """The hit points, slots and uses that are not what they were a moment ago."""
    pairs = [(before.creatures.get(name, now), now) for name, now in after.creatures.items()]
    if changed := [
        f"{now.name} {'' if is_veiled(now) else 'at '}{health(now)}"
        + f" ({now.state})" * (was.state != now.state and not is_veiled(now))
        for was, now in pairs
        if (health(was), was.state) != (health(now), now.state)
    ]:
        yield f"That leaves {listed(changed, most=20)}."
    for was, now in pairs:
        for pool in now.kit.pools.values():
            if was.drawn.get(pool.name, 0) != now.drawn.get(pool.name, 0):
                yield from filter(None, [abilities.left_in(now, pool)])


def _sentences(scene: Scene) -> list[list[str]]:
    rows = whole_rows(scene.entry, scene.settled, scene.after, totals=False)
    return [re.split(r"(?<=\.) ", row) for row in rows]
