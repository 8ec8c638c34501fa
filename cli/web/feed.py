"""A fight's log in sentences for one viewer, kept up to date at the cost of what has changed."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from operator import is_not
from typing import Any

import msgspec
from msgspec import Struct

from ... import projections
from ...core.app.fight import Fight
from ...core.app.session import Session
from ...core.errors import Refusal
from ...core.history.commits import entries_of
from ...core.history.entry import Entry
from ...core.model.state import State
from ...core.model.viewer import Viewer
from ...projections.exports.report.looks import (
    Sides,
    blows_in,
    fates_in,
    labels,
    legible,
    look_of,
    only_passes,
    text_of,
)
from ...projections.exports.report.wording import plainly
from ...projections.narration.transcript import line_of
from ...projections.narration.workings import workings_of
from ...projections.scenes import Scene, scenes_of
from ...projections.view import View


class FeedLine(Struct, frozen=True, omit_defaults=True):
    action: int
    round: int
    text: str
    why: str = ""
    by: str = ""
    revised: bool = False
    passing: bool = False


class Feed:
    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self.lines: list[FeedLine] = []
        self.seal = ""
        self._entries: list[Entry] = []
        # For each line, the place of its entry.
        self._places: list[int] = []
        self._fates: list[tuple[int, str, str]] = []
        self._secrecy: dict[str, tuple[bool, bool]] = {}
        self._authors: dict[int, str] = {}
        self._commits = 0

    def catch_up(self, session: Session) -> None:
        with session.timeline() as timeline:
            if timeline.seal == self.seal:
                return
            view = View(session.fight, viewer=self._viewer)
            entries, now = timeline.entries[:], timeline.state
            same = self._same_so_far(entries) if self._hides_the_same(now) else 0
            base = timeline.state_before(same)
            commits, self._commits = timeline.commits[self._commits :], len(timeline.commits)
        for commit in commits:
            for entry in entries_of(commit):
                self._authors.setdefault(entry.number, commit.stamp.user if commit.stamp else "")
        self._entries, self.seal = entries, view.seal
        # A line that is told again as it was stays the same object, and so is not sent again.
        kept = bisect_left(self._places, same)
        earlier = {line: line for line in self.lines[kept:]}
        del self._places[kept:], self.lines[kept:]
        self._fates = [fate for fate in self._fates if fate[0] < same]
        places = {entry.number: place for place, entry in enumerate(entries[same:], same)}
        for scene in scenes_of(base, entries[same:], view.hiding):
            line, place = line_of(scene), places[scene.entry.number]
            by = self._authors[line.action]
            self._places.append(place)
            self._fates += [(place, *fate) for fate in fates_in(scene)]
            told = FeedLine(
                line.action, line.round, text_of(line), legible(line.why or ""),
                by if view.may_read(by) else "", line.revision > 1, only_passes(scene),
            )  # fmt: skip
            self.lines.append(earlier.get(told, told))

    @property
    def _last_deed(self) -> int:
        """The latest action that does more than pass the turn."""
        return next((line.action for line in reversed(self.lines) if not line.passing), 1)

    def board(self, fight: Fight, at: str | None = None) -> dict[str, Any]:
        """What a page draws after that action, with its blows and workings; or else now."""
        view = View(fight, at, self._viewer)
        action = self._last_deed if at is None else view.number_of(at)
        whole = View(fight, at).state if view.hiding else view.state
        lines = zip(reversed(self.lines), reversed(self._places), strict=True)
        until = next((place for line, place in lines if line.action == action), 0)
        fates = {name: text for place, name, text in self._fates if place <= until}
        return _board(view.state, view.scene(action), fates) | {"zones": [*self._zones(whole)]}

    def _zones(self, whole: State) -> Iterator[dict[str, Any]]:
        """The areas that last on the ground, if the viewer was told of their placing."""
        for _, effect in whole.borne:
            aura, origin = effect.spec and effect.spec.aura, effect.origin
            if not (aura and aura.placed and origin and origin.at):
                continue
            area = aura.area
            is_told = any(line.action == effect.source for line in reversed(self.lines))
            if is_told and isinstance(area.size, int):
                yield {
                    "name": legible(origin.ability), "at": origin.at, "toward": origin.toward,
                    "shape": area.shape, "size": area.size, "width": area.width,
                }  # fmt: skip

    def _same_so_far(self, entries: list[Entry]) -> int:
        differs = [*map(is_not, self._entries, entries), True]
        return differs.index(True)

    def _hides_the_same(self, now: State) -> bool:
        """Who is secret now decides what the players are told of the past as well."""
        if self._viewer.referee:
            return True
        everyone = {**now.gone, **now.creatures}.values()
        was, self._secrecy = self._secrecy, {c.name: (c.secret, c.pc) for c in everyone}
        if was == self._secrecy:
            return True
        only_grew = was.items() <= self._secrecy.items()
        return only_grew and not any(secret for secret, _ in self._secrecy.values())


def opened_up(fight: Fight, viewer: Viewer, ref: str) -> dict[str, Any]:
    """`explain`, with its rulings in plain words, and the odds if it has any for this viewer."""
    told: dict[str, Any] = msgspec.to_builtins(projections.explain(fight, ref, viewer=viewer))
    for revision in told["revisions"]:
        revision["cause"] = plainly(revision["cause"])
    for contest in told["contests"]:
        contest["answer"] = contest["answer"] and plainly(contest["answer"])
    if told["dice"]:
        with suppress(Refusal):
            told["odds"] = projections.odds(fight, ref, viewer=viewer)
    return told


def _board(state: State, scene: Scene | None, fates: dict[str, str]) -> dict[str, Any]:
    ids = {name: place for place, name in enumerate(state.creatures)}
    short, sides = labels(ids), Sides()
    blows = blows_in(scene) if scene else ()
    return {
        "hexes": state.opened.hexes,
        "round": state.round,
        "cast": [
            {"name": name, "shown": legible(name), "label": short[name],
             "look": look_of(creature, state, sides, fates.get(name, ""))}
            for name, creature in state.creatures.items()
        ],
        "order": [ids.get(slot.who, -1) for slot in state.slots],
        "slot": state.current,
        "acting": ids.get(state.acting or ""),
        "waiting": [ids[name] for name in state.waiting],
        "blows": [(ids[x], ids[y], hit) for x, y, hit in blows if x in ids and y in ids],
        "workings": [w for o in scene.entry.all_outcomes for w in workings_of(o)] if scene else [],
    }  # fmt: skip
