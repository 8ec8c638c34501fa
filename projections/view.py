"""The one way into a fight for every projection, and so the one place that keeps secrets."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ..core.app.fight import Fight, require_fight
from ..core.app.receipt import Conflict, open_conflicts
from ..core.engine.requests import Ref
from ..core.errors import Refusal
from ..core.history.commits import Amended, Amendment, Stamp, entries_of
from ..core.history.entry import Entry
from ..core.history.timeline import Timeline
from ..core.model.fold import evolve
from ..core.model.state import State
from ..core.model.viewer import THE_PLAYERS, THE_REFEREE, Viewer
from ..core.text.matching import name_key
from .scenes import (
    Dispute,
    Rewrite,
    Scene,
    alike,
    disputes_in,
    filter_for,
    first_stamps,
    rewrite_of,
    scenes_of,
)

if TYPE_CHECKING:
    from .visibility.viewer_filter import ViewerFilter


class Version(Struct, frozen=True):
    """One stored version of an action, and the amendment that brought it about, if any."""

    entry: Entry
    amendment: Amendment | None
    standing: str
    stamp: Stamp | None = None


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
            self._state, self.seal = timeline.state, timeline.seal
            self.hiding = filter_for(viewer, self._state, timeline.retired.values())
            self._entries = timeline.track.entries[:]
            self.seeded = self._state.opened.seed is not None
            self._commits, self._contested = len(timeline.commits), bool(timeline.contests)
            conflicted = timeline.in_conflict() if timeline.conflicted else []
            if at is not None:
                place = timeline.track.places[self._number_in(timeline, at, retired=False)]
                del self._entries[place + 1 :]
                self._state = timeline.state_before(place)
                evolve(self._state, self._entries[-1].outcomes)
                conflicted = [e for e in conflicted if timeline.track.places[e.number] <= place]
                seal = timeline.seals_by_action()[self._entries[-1].number]
                self._commits = timeline.seals.index(seal) + 1
                self.seal = self._seals(timeline)[self._entries[-1].number]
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
            return self._seals(timeline)

    def stamps(self) -> dict[int, Stamp | None]:
        """Who first recorded each action, and when."""
        with self._fight._reading() as timeline:
            return {n: self._stamp(stamp) for n, stamp in first_stamps(timeline).items()}

    def disputes(self) -> list[Dispute]:
        """Every contest up to here, as it stands now, in the order raised."""
        if not self._contested:
            return []
        with self._fight._reading() as timeline:
            return disputes_in(timeline, self.hiding, self._commits)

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
                    found.setdefault(number, []).append(
                        Version(entry, amendment, standing, commit.stamp)
                    )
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
                    yield replace(rewrite, stamp=self._stamp(commit.stamp))

    def _stamp(self, stamp: Stamp | None) -> Stamp | None:
        return self.hiding.stamp(stamp) if self.hiding else stamp

    def _seals(self, timeline: Timeline) -> dict[int, str]:
        """Two seals in a row give away an unsalted commit, so the players get only the last."""
        seals = timeline.seals_by_action()
        if not self.hiding:
            return seals
        pairs = zip(timeline.commits, timeline.seals, strict=True)
        safe = {timeline.seal, *(seal for c, seal in pairs if c.stamp and c.stamp.salt)}
        return {number: seal if seal in safe else "" for number, seal in seals.items()}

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
                if kept and alike(kept[-1].entry, entry):
                    kept[-1] = replace(kept[-1], standing=version.standing)
                    continue
                if amendment:
                    own = (v.entry for v in found.get(amendment.number, ()))
                    amendment = hiding.amendment(amendment, own, after)
                kept.append(Version(entry, amendment, version.standing, self._stamp(version.stamp)))
        return shown

    def _scene_at(self, timeline: Timeline, number: int) -> Scene | None:
        before = timeline.state_before(timeline.track.places[number])
        return next(scenes_of(before, [timeline.track[number]], self.hiding), None)
