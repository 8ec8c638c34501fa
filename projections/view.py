"""The one way into a fight for every projection, and so the one place that keeps secrets."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from ..core.errors import Refusal
from ..core.fight import Fight, Ref
from ..core.fold import evolve
from ..core.history.commits import Amended, Amendment, entries_of
from ..core.history.entry import Entry
from ..core.history.timeline import Timeline, fold_entry
from ..core.receipt import Conflict, open_conflicts
from ..core.state import State
from .screen import Screen


class Scene(Struct, frozen=True):
    """An action with the state before it, once it is settled, and after any lapses."""

    entry: Entry
    before: State
    settled: State
    after: State


class Version(Struct, frozen=True):
    """One stored version of an action, and the amendment that brought it about, if any."""

    entry: Entry
    amendment: Amendment | None
    standing: str


def scenes_of(state: State, entries: Iterable[Entry]) -> Iterator[Scene]:
    for entry in entries:
        before, state = state, state.fork()
        fold_entry(state, entry)
        settled = state
        if entry.lapses:
            settled = before.fork()
            evolve(settled, entry.outcomes)
        yield Scene(entry, before, settled, state)


class View:
    """A fight up to the action `at`, as the referee sees it or as the `players` do.

    It is a snapshot: what is recorded later does not show in it.
    """

    def __init__(self, fight: Fight, at: Ref | None = None, players: bool = False) -> None:
        self.name = fight.name
        self._fight = fight
        with fight._reading() as timeline:
            self._screen = Screen(timeline.state) if players else None
            self._entries = timeline.entries[:]
            self._state, self.seal = timeline.state, timeline.seal
            conflicted = timeline.in_conflict()
            if at is not None:
                place = timeline.track.places[timeline.number_of(at)]
                del self._entries[place + 1 :]
                self._state = timeline.state_before(place)
                evolve(self._state, self._entries[-1].outcomes)
                conflicted = [e for e in conflicted if timeline.track.places[e.number] <= place]
                last = next(step for step in reversed(timeline.done) if step.since <= place)
                self.seal = timeline.seals[last.index]
            if self._screen:
                scenes = (self._scene_at(timeline, entry.number) for entry in conflicted)
                conflicted = [scene.entry for scene in scenes if scene]
        self.conflicts: tuple[Conflict, ...] = open_conflicts(conflicted)

    @property
    def state(self) -> State:
        return self._screen.state(self._state) if self._screen else self._state

    def scenes(self) -> Iterator[Scene]:
        scenes = scenes_of(State(), self._entries)
        return filter(None, map(self._screened, scenes)) if self._screen else scenes

    def scene(self, number: int) -> Scene | None:
        """None if the action is undone, dropped or not for these eyes."""
        with self._fight._reading() as timeline:
            return self._scene_at(timeline, number) if number in timeline.track else None

    def number_of(self, ref: Ref) -> int:
        with self._fight._reading() as timeline:
            try:
                return timeline.number_of(ref, retired=True)
            except Refusal:
                if self._screen is None:
                    raise
        raise self.unseen(ref)

    def unseen(self, ref: Ref) -> Refusal:
        """The same for an action that is hidden as for one that never was."""
        return Refusal(
            f"The players' log has no action {ref}.", "`log --players` shows what it has."
        )

    def versions(self) -> dict[int, list[Version]]:
        """For each action that has ever been recorded, its versions from first to last."""
        found: dict[int, list[Version]] = {}
        with self._fight._reading() as timeline:
            done = {step.index for step in timeline.done}
            dropped = {
                step.number
                for step in timeline.done
                if isinstance(step.commit, Amended) and step.commit.amendment.how == "drop"
            }
            for index, commit in enumerate(timeline.commits):
                amendment = commit.amendment if isinstance(commit, Amended) else None
                for entry in entries_of(commit):
                    number = entry.number
                    if number in timeline.track and timeline.track[number] is entry:
                        standing = "in force"
                    elif index not in done:
                        standing = "undone"
                    elif number in dropped and timeline.retired[number] is entry:
                        standing = "dropped"
                    else:
                        standing = "superseded"
                    found.setdefault(number, []).append(Version(entry, amendment, standing))
            if self._screen:
                return self._screened_versions(timeline, found)
        return found

    def _screened_versions(
        self, timeline: Timeline, found: dict[int, list[Version]]
    ) -> dict[int, list[Version]]:
        """The old versions of what the players can see; not what was undone or dropped."""
        assert self._screen
        shown = {}
        for number, versions in found.items():
            if len(versions) > 1 and (
                self._scene_at(timeline, number) if number in timeline.track else None
            ):
                place = timeline.track.places[number]
                before, after = timeline.state_before(place), timeline.state_before(place + 1)
                shown[number] = [
                    Version(entry, self._screen.amendment(v.amendment, after), v.standing)
                    for v in versions
                    if (entry := self._screen.entry(v.entry, before, after))
                ]
        return shown

    def _scene_at(self, timeline: Timeline, number: int) -> Scene | None:
        place = timeline.track.places[number]
        scene = next(scenes_of(timeline.state_before(place), [timeline.track[number]]))
        return self._screened(scene)

    def _screened(self, scene: Scene) -> Scene | None:
        screen = self._screen
        if screen is None:
            return scene
        entry = screen.entry(scene.entry, scene.before, scene.after)
        states = (screen.state(state) for state in (scene.before, scene.settled, scene.after))
        return Scene(entry, *states) if entry else None
