"""The one way into a fight for every projection, and so the one place that keeps secrets."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ..core.app.fight import Fight, require_fight
from ..core.app.receipt import Change, Conflict, open_conflicts
from ..core.engine.requests import Ref
from ..core.errors import Refusal, require
from ..core.history.commits import Amended, Amendment, entries_of
from ..core.history.entry import Entry
from ..core.history.timeline import Timeline, fold_entries
from ..core.model.fold import evolve
from ..core.model.state import State
from ..core.model.viewer import THE_PLAYERS, THE_REFEREE, Viewer
from ..core.text.matching import name_key

if TYPE_CHECKING:
    from .visibility.viewer_filter import ViewerFilter


class Scene(Struct, frozen=True):
    """An action with the state before it, once it is settled, and after its automatic passes."""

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
    """What a commit did when it was made: the entries that it replaced, and the state.

    `entries` pairs each old version with its new one; one of the two may be missing.
    """

    entries: list[tuple[Entry | None, Entry | None]]
    before: State
    after: State
    amendment: Amendment | None


def folded(base: State, entries: Iterable[Entry]) -> State:
    state = base.fork()
    fold_entries(state, entries)
    return state


def scenes_of(
    state: State, entries: Iterable[Entry], hiding: "ViewerFilter | None" = None
) -> Iterator[Scene]:
    for entry in entries:
        before, state = state, folded(state, [entry])
        settled = state
        if entry.auto_passes:
            settled = before.fork()
            evolve(settled, entry.outcomes)
        if hiding is None:
            yield Scene(entry, before, settled, state)
        elif shown := hiding.entry(entry, before, state):
            was, now = hiding.state(before), hiding.state(state)
            yield Scene(shown, was, hiding.state(settled) if shown.auto_passes else now, now)


def filter_for(viewer: Viewer, now: State, retired: Iterable[Entry]) -> "ViewerFilter | None":
    """None for the referee, from whom nothing is hidden."""
    require(viewer, Viewer, "A viewer", 'Give Viewer() for the players, or Viewer("Mira").')
    if viewer.referee:
        return None
    from .visibility.viewer_filter import ViewerFilter

    return ViewerFilter(viewer, now, retired)


def filter_after(change: Change, viewer: Viewer) -> "ViewerFilter | None":
    if viewer == THE_REFEREE:
        return None
    return filter_for(viewer, folded(change.base, change.new), change.old)


def rewrite_of(
    base: State,
    old: Sequence[Entry],
    new: Sequence[Entry],
    amendment: Amendment | None,
    hiding: "ViewerFilter | None",
) -> Rewrite:
    """After the state `base`, `old` became `new`."""
    before, after = folded(base, old), folded(base, new)
    was, now = ({entry.number: entry for entry in entries} for entries in (old, new))
    numbers = [*(n for n in was if n not in now), *(n for n in now if was.get(n) is not now[n])]
    if hiding:
        if amendment:
            own = [side[amendment.number] for side in (was, now) if amendment.number in side]
            amendment = hiding.amendment(amendment, own, after)
        was, now = (
            {
                scene.entry.number: shown
                for scene in scenes_of(base, entries)
                if (shown := hiding.old_entry(scene.entry, scene.before, scene.after))
            }
            for entries in (old, new)
        )
        numbers = [n for n in numbers if not _alike(was.get(n), now.get(n))]
        before, after = hiding.state(before), hiding.state(after)
    return Rewrite([(was.get(n), now.get(n)) for n in numbers], before, after, amendment)


class View:
    """A fight up to the action `at`, as the `viewer` sees it; `players` means all of them.

    It is a snapshot: what is recorded later does not show in it.
    """

    def __init__(
        self,
        fight: Fight,
        at: Ref | None = None,
        viewer: Viewer = THE_REFEREE,
        players: bool = False,
    ) -> None:
        require_fight(fight)
        self.name = fight.name
        self._fight = fight
        viewer = THE_PLAYERS if players else viewer
        with fight._reading() as timeline:
            self.hiding = filter_for(viewer, timeline.state, timeline.retired.values())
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
            if self.hiding:
                scenes = (self._scene_at(timeline, entry.number) for entry in conflicted)
                conflicted = [scene.entry for scene in scenes if scene]
        self.conflicts: tuple[Conflict, ...] = open_conflicts(conflicted) if conflicted else ()

    @property
    def state(self) -> State:
        return self.hiding.state(self._state) if self.hiding else self._state

    def scenes(self) -> Iterator[Scene]:
        return scenes_of(State(), self._entries, self.hiding)

    def scene(self, number: int) -> Scene | None:
        """None if the action is undone, dropped or not for these eyes."""
        with self._fight._reading() as timeline:
            return self._scene_at(timeline, number) if number in timeline.track else None

    def may_read(self, text: str) -> bool:
        return not self.hiding or bool(self.hiding.secrets_in(self._state).prose(text))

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
            return self._visible_versions(timeline, self.hiding, found) if self.hiding else found

    def rewrites(self) -> Iterator[Rewrite]:
        """The amendments in force, in the order made."""
        with self._fight._reading() as timeline:
            in_force = {step.index for step in timeline.done if isinstance(step.commit, Amended)}
            commits = timeline.commits[: max(in_force, default=-1) + 1]
        past = Timeline()
        for index, commit in enumerate(commits):
            past.apply(commit, "")
            if index in in_force and isinstance(commit, Amended):
                step = past.done[-1]
                base = past.state_before(step.since)
                rewrite = rewrite_of(base, step.old, step.new, commit.amendment, self.hiding)
                if rewrite.entries or not self.hiding:
                    yield rewrite

    def _number_in(self, timeline: Timeline, ref: Ref, retired: bool) -> int:
        if self.hiding is None:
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

    def _visible_versions(
        self, timeline: Timeline, hiding: "ViewerFilter", found: dict[int, list[Version]]
    ) -> dict[int, list[Version]]:
        """The versions of what the players can see that differ in their eyes; none undone."""
        shown: dict[int, list[Version]] = {}
        for number, versions in found.items():
            amended = any(version.amendment for version in versions)
            if not (amended and number in timeline.track and self._scene_at(timeline, number)):
                continue
            place = timeline.track.places[number]
            before, after = timeline.state_before(place), timeline.state_before(place + 1)
            kept = shown[number] = []
            for version in versions:
                show = hiding.entry if version.standing == "in force" else hiding.old_entry
                entry, amendment = show(version.entry, before, after), version.amendment
                if entry is None or version.standing == "undone":
                    continue
                if kept and _alike(kept[-1].entry, entry):
                    kept[-1] = replace(kept[-1], standing=version.standing)
                    continue
                if amendment:
                    own = (v.entry for v in found.get(amendment.number, ()))
                    amendment = hiding.amendment(amendment, own, after)
                kept.append(Version(entry, amendment, version.standing))
        return shown

    def _scene_at(self, timeline: Timeline, number: int) -> Scene | None:
        before = timeline.state_before(timeline.track.places[number])
        return next(scenes_of(before, [timeline.track[number]], self.hiding), None)


def _alike(one: Entry | None, other: Entry | None) -> bool:
    if one is None or other is None:
        return one is other
    return replace(one, revision=other.revision) == other
