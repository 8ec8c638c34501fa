"""Entries beside the states around them, with what is hidden from a viewer taken out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ..core.app.receipt import Change
from ..core.errors import require
from ..core.history.commits import Amended, Amendment, Stamp, entries_of
from ..core.history.entry import Entry
from ..core.history.timeline import Timeline, fold_entries
from ..core.model.fold import evolve
from ..core.model.outcomes import EffectEnded
from ..core.model.state import State
from ..core.model.viewer import THE_REFEREE, Viewer

if TYPE_CHECKING:
    from .visibility.viewer_filter import ViewerFilter


class Scene(Struct, frozen=True):
    """An action with the state before it, once it is settled, and after its automatic passes."""

    entry: Entry
    before: State
    settled: State
    after: State


class Rewrite(Struct, frozen=True):
    """What a commit did when it was made: the entries that it replaced, and the state.

    `entries` pairs each old version with its new one; one of the two may be missing.
    """

    entries: list[tuple[Entry | None, Entry | None]]
    before: State
    after: State
    amendment: Amendment | None
    # By action, the states that the old and the new versions left, where their words depend on it.
    moments: tuple[dict[int, State], dict[int, State]]
    stamp: Stamp | None = None


class Dispute(Struct, frozen=True):
    """An objection, and the amendment that answered it, with the version that this replaced."""

    number: int
    text: str
    stamp: Stamp | None
    is_open: bool
    answer: Amendment | None = None
    answer_stamp: Stamp | None = None
    contested: Entry | None = None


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
    was, now = ({entry.number: entry for entry in entries} for entries in (old, new))
    numbers = [*(n for n in was if n not in now), *(n for n in now if was.get(n) is not now[n])]
    changed = set(numbers)
    (before, then), (after, since) = _moments(base, old, changed), _moments(base, new, changed)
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
        numbers = [n for n in numbers if not alike(was.get(n), now.get(n))]
        before, after = hiding.state(before), hiding.state(after)
        then, since = ({n: hiding.state(s) for n, s in states.items()} for states in (then, since))
    pairs = [(was.get(n), now.get(n)) for n in numbers]
    return Rewrite(pairs, before, after, amendment, (then, since))


def _moments(
    base: State, entries: Iterable[Entry], wanted: set[int]
) -> tuple[State, dict[int, State]]:
    """The state at the end, and after each wanted entry that ends an effect."""
    state, moments = base.fork(), {}
    for entry in entries:
        fold_entries(state, (entry,))
        if entry.number in wanted and EffectEnded in map(type, entry.all_outcomes):
            moments[entry.number] = state.fork()
    return state, moments


def first_stamps(timeline: Timeline) -> dict[int, Stamp | None]:
    """For each action, the stamp of the commit that brought it in."""
    return {e.number: c.stamp for c in reversed(timeline.commits) for e in entries_of(c)}


def disputes_in(timeline: Timeline, hiding: "ViewerFilter | None", commits: int) -> list[Dispute]:
    """Those raised in the first so many commits, as they stand now."""
    found = (_dispute(timeline, place, hiding) for place in timeline.contests if place < commits)
    return [dispute for dispute in found if dispute]


def _dispute(timeline: Timeline, place: int, hiding: "ViewerFilter | None") -> Dispute | None:
    objection, step = timeline.contests[place], timeline.answer_to(place)
    number, track = objection.number, timeline.track
    dispute = Dispute(number, objection.text, objection.stamp, number in track and not step)
    versions = [e for e in (*step.old, *step.new) if e.number == number] if step else []
    if step and isinstance(step.commit, Amended):
        answer, stamp = step.commit.amendment, step.commit.stamp
        dispute = replace(dispute, answer=answer, answer_stamp=stamp, contested=versions[0])
    if hiding is None:
        return dispute
    if number in track:
        before = timeline.state_before(track.places[number])
        after = folded(before, [track[number]])
        shown = hiding.entry(track[number], before, after)
        old = hiding.old_entry(versions[0], before, after) if versions else None
    else:
        shown = old = hiding.retired_entry(timeline.retired[number], timeline)
    if shown is None:
        return None
    answered = (
        hiding.amendment(dispute.answer, versions, timeline.state) if dispute.answer else None
    )
    return Dispute(
        number, hiding.objection(objection, timeline.state), hiding.stamp(dispute.stamp),
        dispute.is_open, answered, hiding.stamp(dispute.answer_stamp), old,
    )  # fmt: skip


def alike(one: Entry | None, other: Entry | None) -> bool:
    if one is None or other is None:
        return one is other
    return replace(one, revision=other.revision) == other
