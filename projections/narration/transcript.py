"""The fight in sentences, and action by action with where each left it."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...core.app.fight import Fight
from ...core.app.receipt import Conflict, Receipt, answered_by, change_of, open_conflicts
from ...core.engine.requests import Ref
from ...core.history.commits import Objection, Stamp
from ...core.history.entry import Entry
from ...core.model import actions as a
from ...core.model.outcomes import About, Attacked, Contested, RoundStarted
from ...core.model.state import State
from ...core.model.viewer import THE_REFEREE, Viewer
from ...core.schema.kinds import whole, word
from ...core.text.matching import match_name
from ..scenes import Scene, filter_after, scenes_of
from ..tracking.status import Status, status_of
from ..view import Version, View
from .sentences import whole_rows
from .times import time_of, user_of


class Line(Struct, frozen=True):
    """`standing` is `in force`, or else `undone`, `dropped` or `superseded`.

    `rows` is a long text cut into one for each target or turn. `by` and `time` (ISO 8601) say
    who recorded the action and when, where that is known.
    """

    action: int
    round: int
    text: str
    standing: str = "in force"
    revision: int = 1
    label: str | None = None
    why: str | None = None
    rows: tuple[str, ...] = ()
    by: str | None = None
    time: str | None = None


class Frame(Struct, frozen=True):
    line: Line
    status: Status


def transcript(
    fight: Fight,
    *,
    at: Ref | None = None,
    round: int | None = None,
    who: str | None = None,
    everything: bool = False,
    players: bool = False,
    viewer: Viewer = THE_REFEREE,
) -> list[Line]:
    """With `everything`, undone and superseded versions stand before what replaced them."""
    view = View(fight, at, viewer, players)
    round = None if round is None else whole(round)
    if who is not None:
        names = [*view.state.creatures, *view.state.gone]
        who = match_name(word(who), names, "creature", "Nobody has been added yet.")
    told = _with_old_versions(view) if everything else _in_force(view)
    return [
        line
        for entry, line in told
        if round in (None, line.round) and (who is None or _involves(entry, who))
    ]


def _in_force(view: View) -> Iterator[tuple[Entry, Line]]:
    stamps = view.stamps()
    return ((s.entry, line_of(s, stamps[s.entry.number])) for s in view.scenes())


def replay(fight: Fight, *, players: bool = False, viewer: Viewer = THE_REFEREE) -> Iterator[Frame]:
    """Rebuild the fight from its events, one action at a time."""
    view = View(fight, None, viewer, players)
    return _frames(view, view.seals())


def _frames(view: View, seals: dict[int, str]) -> Iterator[Frame]:
    conflicts: tuple[Conflict, ...] = ()
    stamps = view.stamps()
    for scene in view.scenes():
        conflicts += open_conflicts([scene.entry])
        seal = seals.get(scene.entry.number, view.seal)
        status = replace(status_of(scene.after, view.name, conflicts, seal), seeded=view.seeded)
        yield Frame(line_of(scene, stamps[scene.entry.number]), status)


def result(receipt: Receipt, *, viewer: Viewer = THE_REFEREE) -> Line:
    """What the action of a receipt came to. For a change to the past, see `difference`."""
    change = change_of(receipt)
    hiding = filter_after(change, viewer)
    commit = change.commit
    stamp = hiding.stamp(commit.stamp) if hiding else commit.stamp
    if isinstance(commit, Objection):
        text = f"Contested {commit.number}: {commit.text}"
        return Line(commit.number, change.base.round, text, by=user_of(stamp), time=time_of(stamp))
    if answered_by(commit):
        from .responses import response_line

        if line := response_line(change, receipt.action, hiding):
            return replace(line, by=user_of(stamp), time=time_of(stamp))
    for scene in scenes_of(change.base, change.new, hiding):
        if scene.entry.number == receipt.action:
            return line_of(scene, None if change.stepped else stamp)
    entry = next((entry for entry in change.old if entry.number == receipt.action), None)
    if hiding:
        return Line(receipt.action, change.base.round, "Nothing that the players can see.")
    if entry is None:
        return Line(receipt.action, change.base.round, "Nothing changes.")
    return old_line(Version(entry, None, "undone" if change.stepped else "dropped"), change.base)


def round_of(entry: Entry) -> int:
    """The action that opens a round belongs to it."""
    opened = [outcome.round for outcome in entry.outcomes if isinstance(outcome, RoundStarted)]
    return opened[-1] if opened else entry.turn.round


def line_of(scene: Scene, stamp: Stamp | None = None) -> Line:
    rows = whole_rows(scene.entry, scene.settled, scene.after)
    return _line(scene.entry, rows, "in force", stamp)


def old_line(version: Version, state: State) -> Line:
    """`state` is the nearest to be had: where the version in force, or its neighbour, left it."""
    rows = whole_rows(version.entry, state, state, totals=False)
    return _line(version.entry, rows, version.standing, version.stamp)


def _line(entry: Entry, rows: list[str], standing: str, stamp: Stamp | None) -> Line:
    return Line(
        entry.number, round_of(entry), " ".join(rows), standing, entry.revision, entry.action.label,
        entry.action.why, tuple(rows) if len(rows) > 1 else (), user_of(stamp), time_of(stamp),
    )  # fmt: skip


def _with_old_versions(view: View) -> Iterator[tuple[Entry, Line]]:
    versions, stamps, state = view.versions(), view.stamps(), view.state
    gone = [n for n, own in versions.items() if all(v.standing != "in force" for v in own)]
    gone.sort(reverse=True)

    def old_ones(number: int, unlike: str = "") -> Iterator[tuple[Entry, Line]]:
        said = {unlike}
        for version in versions.get(number, ()):
            line = old_line(version, state)
            if version.standing == "dropped" or (
                version.standing != "in force" and line.text not in said
            ):
                said.add(line.text)
                yield version.entry, line

    for scene in view.scenes():
        entry = scene.entry
        # An action put into the past has a late number, so only those played in turn set the pace.
        in_turn = (versions.get(entry.number) or [Version(entry, None, "")])[0].amendment is None
        while in_turn and gone and gone[-1] < entry.number:
            yield from old_ones(gone.pop())
        state = scene.after
        if len(versions.get(entry.number, ())) > 1:
            yield from old_ones(entry.number, " ".join(whole_rows(entry, state, state, False)))
        yield entry, line_of(scene, stamps[entry.number])
    while gone:
        yield from old_ones(gone.pop())


def _involves(entry: Entry, who: str) -> bool:
    return (
        who == a.author(entry.action)
        or who in a.targets(entry.action)
        or any(
            (isinstance(outcome, About) and outcome.who == who)
            or (isinstance(outcome, Attacked | Contested) and outcome.target == who)
            for outcome in entry.all_outcomes
        )
    )
