"""The fight in sentences, and action by action with where each left it."""

from collections.abc import Iterator

from msgspec import Struct

from ...core.app.fight import Fight
from ...core.app.receipt import Conflict, Receipt, change_of, open_conflicts
from ...core.engine.requests import Ref
from ...core.history.entry import Entry
from ...core.model import actions as a
from ...core.model.outcomes import About, Attacked, Contested, RoundStarted
from ...core.model.state import State
from ...core.model.viewer import THE_REFEREE, Viewer
from ...core.schema.kinds import whole, word
from ...core.text.matching import match_name
from ..tracking.status import Status, status_of
from ..view import Scene, Version, View, filter_after, scenes_of
from .sentences import whole_sentence


class Line(Struct, frozen=True):
    """`standing` is `in force`, or else `undone`, `dropped` or `superseded`."""

    action: int
    round: int
    text: str
    standing: str = "in force"
    revision: int = 1
    label: str | None = None
    why: str | None = None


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
    told = (
        _with_old_versions(view) if everything else ((s.entry, line_of(s)) for s in view.scenes())
    )
    return [
        line
        for entry, line in told
        if round in (None, line.round) and (who is None or _involves(entry, who))
    ]


def replay(fight: Fight, *, players: bool = False, viewer: Viewer = THE_REFEREE) -> Iterator[Frame]:
    """Rebuild the fight from its events, one action at a time."""
    view = View(fight, None, viewer, players)
    return _frames(view, view.seals())


def _frames(view: View, seals: dict[int, str]) -> Iterator[Frame]:
    conflicts: tuple[Conflict, ...] = ()
    for scene in view.scenes():
        conflicts += open_conflicts([scene.entry])
        seal = seals.get(scene.entry.number, view.seal)
        yield Frame(line_of(scene), status_of(scene.after, view.name, conflicts, seal))


def result(receipt: Receipt, *, viewer: Viewer = THE_REFEREE) -> Line:
    """What the action of a receipt came to. For a change to the past, see `difference`."""
    change = change_of(receipt)
    hiding = filter_after(change, viewer)
    for scene in scenes_of(change.base, change.new, hiding):
        if scene.entry.number == receipt.action:
            return line_of(scene)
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


def line_of(scene: Scene) -> Line:
    return _line(scene.entry, whole_sentence(scene.entry, scene.settled, scene.after), "in force")


def old_line(version: Version, state: State) -> Line:
    text = whole_sentence(version.entry, state, state, totals=False)
    return _line(version.entry, text, version.standing)


def _line(entry: Entry, text: str, standing: str) -> Line:
    label, why = entry.action.label, entry.action.why
    return Line(entry.number, round_of(entry), text, standing, entry.revision, label, why)


def _with_old_versions(view: View) -> Iterator[tuple[Entry, Line]]:
    versions, state = view.versions(), view.state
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
        if len(versions.get(entry.number, ())) > 1:
            yield from old_ones(entry.number, whole_sentence(entry, state, state, totals=False))
        yield entry, line_of(scene)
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
