"""The fight as the page's script reads it: a frame for each action, and only what each changed."""

from typing import Any

from msgspec import Struct

from ....core.model import actions as a
from ....core.model.outcomes import Attacked, Damaged
from ....core.model.state import Creature, State
from ....core.model.values import Cell, Slot
from ....core.text.escaping import printable
from ...narration.phrases import health
from ...narration.transcript import line_of
from ...scenes import Scene
from ...tracking.status import combatant, remarks

# How much of a bar stands for a band.
_BAND_FILL = {"unhurt": 100, "hurt": 75, "bloodied": 25}


class Look(Struct, frozen=True, array_like=True):
    """A creature as it is drawn. `fill` is a percentage, and `seated` says that it takes turns."""

    fill: int
    figure: str
    band: str
    remarks: tuple[str, ...]
    at: Cell | None
    span: int
    side: int
    ac: int | None
    initiative: int | None
    seated: bool
    veiled: bool


class PageFrame(Struct, array_like=True):
    """Creatures are given by their place in the cast. A blow is from one, to one, and landed."""

    action: int
    round: int
    text: str
    why: str
    acting: int | None
    slot: int
    waiting: list[int]
    blows: list[tuple[int, int, bool]]


class ReportFrames:
    def __init__(self) -> None:
        self.actions: set[int] = set()
        self._frames: list[PageFrame] = []
        self._ids: dict[str, int] = {}
        self._sides = {"party": 0, "foes": 1}
        # For each creature, the frames at which its look changed; None once it has left.
        self._looks: list[list[tuple[int, Look | None]]] = []
        self._orders: list[tuple[int, list[int]]] = []
        self._slots: tuple[Slot, ...] = ()
        self._last = State()

    def add(self, scene: Scene) -> None:
        state, line = scene.after, line_of(scene)
        self._add_looks(state)
        ids = self._ids
        if state.slots != self._slots:
            self._slots = state.slots
            self._orders.append((len(self._frames), [ids.get(s.who, -1) for s in state.slots]))
        self.actions.add(line.action)
        self._frames.append(PageFrame(
            line.action, state.round, legible(line.text), legible(line.why or ""),
            ids.get(state.acting or ""), state.current, [ids[name] for name in state.waiting],
            self._blows(scene),
        ))  # fmt: skip
        self._last = state

    def data(self, hexes: bool, amended: list[int]) -> dict[str, Any]:
        return {
            "hexes": hexes,
            "amended": amended,
            "names": [legible(name) for name in self._ids],
            "looks": self._looks,
            "orders": self._orders,
            "frames": self._frames,
        }

    def _add_looks(self, state: State) -> None:
        last, new_round = self._last.creatures, state.round != self._last.round
        for name, creature in state.creatures.items():
            if last.get(name) is not creature or (new_round and creature.effects):
                self._record(name, self._look(creature, state))
        for name in last.keys() - state.creatures.keys():
            self._record(name, None)

    def _record(self, name: str, look: Look | None) -> None:
        if name not in self._ids:
            self._ids[name] = len(self._looks)
            self._looks.append([])
        looks = self._looks[self._ids[name]]
        if not looks or looks[-1][1] != look:
            looks.append((len(self._frames), look))

    def _look(self, creature: Creature, state: State) -> Look:
        c = combatant(creature, state)
        if c.hp is None or not c.max_hp:
            fill = _BAND_FILL.get(c.band, 0)
        else:
            fill = max(-(-100 * c.hp // c.max_hp), 0)
        return Look(
            fill, health(creature), c.band, tuple(map(legible, remarks(c))), c.at, c.span,
            self._sides.setdefault(c.side, len(self._sides)), c.ac, c.initiative,
            c.state != "dead" and not creature.benched, c.hp is None,
        )  # fmt: skip

    def _blows(self, scene: Scene) -> list[tuple[int, int, bool]]:
        entry, ids = scene.entry, self._ids
        blows = []
        for event in entry.outcomes:
            if isinstance(event, Attacked):
                blows.append((event.who, event.target, event.verdict != "miss"))
            elif isinstance(event, Damaged) and isinstance(entry.action, a.Damage):
                blows.append((event.by, event.who, True))
        return [(ids[x], ids[y], hit) for x, y, hit in blows if x in ids and y in ids]


def legible(text: str) -> str:
    """Lines stay lines; other control characters are written out."""
    return "\n".join(map(printable, text.split("\n")))
