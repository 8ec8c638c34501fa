"""A response as ordinary play: what it is, then what is now different in what it answers."""

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ...core.app.receipt import Change
from ...core.engine.responses import trigger_of
from ...core.model import outcomes as o
from ..scenes import Scene, folded, scenes_of
from ..visibility.bands import is_veiled
from . import abilities
from .phrases import health
from .sentences import whole_rows
from .transcript import Line, line_of

if TYPE_CHECKING:
    from ..visibility.viewer_filter import ViewerFilter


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
    said, told = _sentences(was), list[str]()
    for sentence in _sentences(now):
        if sentence in said:
            said.remove(sentence)
        elif re.fullmatch(
            rf"{re.escape(answer.who)} .*{re.escape(answer.ability)}.* in response\.", sentence
        ):
            told.insert(0, f"{sentence[:-1]} to {answer.to}.")
        else:
            told.append(sentence)
    before, after = (folded(change.base, entries) for entries in (change.old, change.new))
    if hiding:
        before, after = hiding.state(before), hiding.state(after)
    for name, creature in after.creatures.items():
        earlier = before.creatures.get(name, creature)
        if health(earlier) != health(creature) or earlier.state != creature.state:
            told.append(f"{name}{' is' * is_veiled(creature)} {health(creature)}.")
        told += [
            abilities.left_in(creature, pool)
            for pool in creature.kit.pools.values()
            if earlier.drawn.get(pool.name, 0) != creature.drawn.get(pool.name, 0)
        ]
    return replace(line_of(own), text=" ".join(filter(None, told)), rows=())


def _sentences(scene: Scene) -> list[str]:
    rows = whole_rows(scene.entry, scene.settled, scene.after, totals=False)
    return re.split(r"(?<=\.) ", " ".join(rows))
