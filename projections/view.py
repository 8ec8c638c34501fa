"""The one way into a fight for every projection, and so the one place that keeps secrets."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ..core.app.fight import Fight, require_fight
from ..core.app.receipt import Conflict, open_conflicts
from ..core.engine.requests import Ref
from ..core.errors import Refusal
from ..core.history.commits import Amended, Amendment, entries_of
from ..core.history.entry import Entry
from ..core.history.timeline import Timeline, fold_entries
from ..core.model.fold import evolve
from ..core.model.state import State
from ..core.text.matching import name_key

if TYPE_CHECKING:
    from .visibility.screen import Screen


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


class Rewrite(Struct, frozen=True):
    """What an amendment did when it was made: the entries that it replaced, and the state.

    `entries` pairs each old version with its new one; one of the two may be missing.
    """

    amendment: Amendment
    entries: tuple[tuple[Entry | None, Entry | None], ...]
    before: State
    after: State


def scenes_of(state: State, entries: Iterable[Entry]) -> Iterator[Scene]:
    for entry in entries:
        before, state = state, state.fork()
        fold_entries(state, [entry])
        settled = state
        if entry.auto_passes:
            settled = before.fork()
            evolve(settled, entry.outcomes)
        yield Scene(entry, before, settled, state)


def _screen_for(timeline: Timeline) -> "Screen":
    from .visibility.screen import Screen

    return Screen(timeline.state, timeline.retired.values())


class View:
    """A fight up to the action `at`, as the referee sees it or as the `players` do.

    It is a snapshot: what is recorded later does not show in it.
    """

    def __init__(self, fight: Fight, at: Ref | None = None, players: bool = False) -> None:
        require_fight(fight)
        self.name = fight.name
        self._fight = fight
        with fight._reading() as timeline:
            self._screen = _screen_for(timeline) if players else None
            self._entries = timeline.entries[:]
            self._state, self.seal = timeline.state, timeline.seal
            conflicted = timeline.in_conflict() if timeline.conflicted else []
            if at is not None:
                place = timeline.track.places[self._number_in(timeline, at, retired=False)]
                del self._entries[place + 1 :]
                self._state = timeline.state_before(place)
                evolve(self._state, self._entries[-1].outcomes)
                conflicted = [e for e in conflicted if timeline.track.places[e.number] <= place]
                self.seal = timeline.seals_by_action()[self._entries[-1].number]
            if self._screen:
                scenes = (self._scene_at(timeline, entry.number) for entry in conflicted)
                conflicted = [scene.entry for scene in scenes if scene]
        self.conflicts: tuple[Conflict, ...] = open_conflicts(conflicted) if conflicted else ()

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

    def seals(self) -> dict[int, str]:
        with self._fight._reading() as timeline:
            return timeline.seals_by_action()

    def number_of(self, ref: Ref) -> int:
        with self._fight._reading() as timeline:
            return self._number_in(timeline, ref, retired=True)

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

    def rewrites(self) -> Iterator[Rewrite]:
        """The amendments that still stand, in the order made."""
        with self._fight._reading() as timeline:
            standing = {step.index for step in timeline.done if isinstance(step.commit, Amended)}
            commits = timeline.commits[: max(standing, default=-1) + 1]
        past = Timeline()
        for index, commit in enumerate(commits):
            past.apply(commit, "")
            if index in standing and isinstance(commit, Amended):
                step = past.done[-1]
                base = past.state_before(step.since)
                old, new = (list(scenes_of(base, entries)) for entries in (step.old, step.new))
                if rewrite := self._rewrite(commit.amendment, base, old, new):
                    yield rewrite

    def _rewrite(
        self, amendment: Amendment, base: State, old: list[Scene], new: list[Scene]
    ) -> Rewrite | None:
        was, now = ({scene.entry.number: scene for scene in scenes} for scenes in (old, new))
        before, after = (scenes[-1].after if scenes else base for scenes in (old, new))
        pairs = [(was.get(number), now.get(number)) for number in {**was, **now}]
        pairs = [(x, y) for x, y in pairs if not (x and y and x.entry is y.entry)]
        screen = self._screen
        if screen is None:
            entries = tuple((x.entry if x else None, y.entry if y else None) for x, y in pairs)
            return Rewrite(amendment, entries, before, after)

        def shown(scene: Scene | None) -> Entry | None:
            return screen.old_entry(scene.entry, scene.before, scene.after) if scene else None

        entries = tuple(pair for x, y in pairs if not _alike(*(pair := (shown(x), shown(y)))))
        if not entries:
            return None
        own = [s[amendment.number].entry for s in (was, now) if amendment.number in s]
        amendment = screen.amendment(amendment, own, after)
        return Rewrite(amendment, entries, screen.state(before), screen.state(after))

    def _number_in(self, timeline: Timeline, ref: Ref, retired: bool) -> int:
        if self._screen is None:
            return timeline.number_of(ref, retired)
        try:
            numbers = [timeline.number_of(ref)]
        except Refusal:
            raise self.unseen(ref) from None
        if name_key(str(ref)) == "last":
            numbers = [n for n in range(numbers[0], 0, -1) if n in timeline.track]
        for number in numbers:
            if self._scene_at(timeline, number):
                return number
        raise self.unseen(ref)

    def _screened_versions(
        self, timeline: Timeline, found: dict[int, list[Version]]
    ) -> dict[int, list[Version]]:
        """The versions of what the players can see that differ in their eyes; none undone."""
        screen = self._screen
        assert screen
        shown: dict[int, list[Version]] = {}
        for number, versions in found.items():
            amended = any(version.amendment for version in versions)
            if not (amended and number in timeline.track and self._scene_at(timeline, number)):
                continue
            place = timeline.track.places[number]
            before, after = timeline.state_before(place), timeline.state_before(place + 1)
            kept = shown[number] = []
            for version in versions:
                sift = screen.entry if version.standing == "in force" else screen.old_entry
                entry, amendment = sift(version.entry, before, after), version.amendment
                if entry is None or version.standing == "undone":
                    continue
                if kept and _alike(kept[-1].entry, entry):
                    kept[-1] = replace(kept[-1], standing=version.standing)
                    continue
                if amendment:
                    own = (v.entry for v in found.get(amendment.number, ()))
                    amendment = screen.amendment(amendment, own, after)
                kept.append(Version(entry, amendment, version.standing))
        return shown

    def _scene_at(self, timeline: Timeline, number: int) -> Scene | None:
        place = timeline.track.places[number]
        scene = next(scenes_of(timeline.state_before(place), [timeline.track[number]]))
        return self._screened(scene)

    def _screened(self, scene: Scene) -> Scene | None:
        screen = self._screen
        if screen is None:
            return scene
        before = screen.state(scene.before)
        entry = screen.entry(scene.entry, scene.before, scene.after)
        if entry is None:
            return None
        after = screen.state(scene.after)
        settled = screen.state(scene.settled) if entry.auto_passes else after
        return Scene(entry, before, settled, after)


def _alike(one: Entry | None, other: Entry | None) -> bool:
    if one is None or other is None:
        return one is other
    return replace(one, revision=other.revision) == other
