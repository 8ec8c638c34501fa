"""The fight as the page's script reads it: a frame for each action, and only what each changed."""

from typing import Any

from msgspec import Struct

from ....core.history.commits import Stamp
from ....core.model.state import State
from ....core.model.values import Slot
from ...narration.transcript import line_of
from ...narration.workings import Term, workings_of
from ...scenes import Scene
from .looks import Look, Sides, blows_in, fates_in, labels, legible, look_of, only_passes, text_of


class PageFrame(Struct, array_like=True):
    """Creatures are given by their place in the cast, and terms by theirs among all terms."""

    action: int
    round: int
    text: str
    why: str
    by: str
    time: str
    passing: bool
    acting: int | None
    slot: int
    waiting: list[int]
    blows: list[tuple[int, int, bool]]
    workings: list[tuple[str, list[int]]]


class ReportFrames:
    def __init__(self) -> None:
        self.actions: set[int] = set()
        self._frames: list[PageFrame] = []
        self._ids: dict[str, int] = {}
        self._sides = Sides()
        # For each creature, the frames at which its look changed; None once it has left.
        self._looks: list[list[tuple[int, Look | None]]] = []
        self._orders: list[tuple[int, list[int]]] = []
        self._terms: dict[Term, int] = {}
        self._fates: dict[str, str] = {}
        self._slots: tuple[Slot, ...] = ()
        self._last = State()

    def add(self, scene: Scene, stamp: Stamp | None) -> None:
        state, line, terms = scene.after, line_of(scene, stamp), self._terms
        self._fates.update(fates_in(scene))
        self._add_looks(state)
        ids = self._ids
        if state.slots != self._slots:
            self._slots = state.slots
            self._orders.append((len(self._frames), [ids.get(s.who, -1) for s in state.slots]))
        workings = [
            (legible(one.title), [terms.setdefault(term, len(terms)) for term in one.terms])
            for outcome in scene.entry.all_outcomes
            for one in workings_of(outcome)
        ]
        self.actions.add(line.action)
        self._frames.append(PageFrame(
            line.action, state.round, text_of(line), legible(line.why or ""),
            legible(line.by or ""), line.time or "", only_passes(scene),
            ids.get(state.acting or ""), state.current, [ids[name] for name in state.waiting],
            [(ids[x], ids[y], hit) for x, y, hit in blows_in(scene)], workings,
        ))  # fmt: skip
        self._last = state

    def data(self) -> dict[str, Any]:
        return {
            "hexes": self._last.opened.hexes,
            "names": [(legible(name), label) for name, label in labels(self._ids).items()],
            "looks": self._looks,
            "orders": self._orders,
            "terms": [
                (t.value, *map(legible, (t.label, t.source, t.ignored))) for t in self._terms
            ],
            "frames": self._frames,
        }

    def _add_looks(self, state: State) -> None:
        last, new_round = self._last.creatures, state.round != self._last.round
        # Who concentrates is read from the effects that others bear.
        casters = {e.by for _, e in (*state.borne, *self._last.borne) if e.concentration}
        for name, creature in state.creatures.items():
            if (
                last.get(name) is not creature
                or name in casters
                or (new_round and creature.effects)
            ):
                self._record(name, look_of(creature, state, self._sides, self._fates.get(name, "")))
        for name in last.keys() - state.creatures.keys():
            self._record(name, None)

    def _record(self, name: str, look: Look | None) -> None:
        if name not in self._ids:
            self._ids[name] = len(self._looks)
            self._looks.append([])
        looks = self._looks[self._ids[name]]
        if not looks or looks[-1][1] != look:
            looks.append((len(self._frames), look))
