"""Every die, modifier and rule behind one result, and its revisions."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from ...core.app.fight import Fight
from ...core.app.receipt import Conflict, open_conflicts
from ...core.dice.die import Die
from ...core.engine.requests import Ref
from ...core.engine.responses import trigger_of
from ...core.history.entry import Entry
from ...core.model import outcomes as o
from ...core.model.state import State
from ...core.model.viewer import THE_REFEREE, Viewer
from ..scenes import Scene
from ..view import Version, View
from ..visibility.bands import is_veiled
from ..visibility.dcs import setters_of
from .changes import ruling_of, told
from .contests import AnsweredContest, contests_in
from .phrases import declared
from .times import byline, time_of, user_of
from .transcript import line_of, old_line
from .workings import Calculation, workings_in


class ExplainedDie(Struct, frozen=True):
    """`source` is `engine`, `seed` or `entered`; `use` is `used`, `spare` or `dormant`."""

    sides: int
    face: int
    who: str
    purpose: str
    source: str
    use: str
    note: str


class Revision(Struct, frozen=True):
    """`cause` is the ruling that gave this version, with its reason.

    `byline` is such as `by the referee, 41 minutes later`, counted from the first version.
    """

    cause: str
    declared: str
    text: str
    standing: str
    by: str | None = None
    time: str | None = None
    byline: str = ""


class Explanation(Struct, frozen=True):
    action: int
    standing: str
    round: int
    turn: str | None
    text: str
    declared: str
    dice: tuple[ExplainedDie, ...]
    workings: tuple[Calculation, ...]
    conflicts: tuple[Conflict, ...]
    revisions: tuple[Revision, ...]
    by: str | None = None
    time: str | None = None
    contests: tuple[AnsweredContest, ...] = ()
    # A long text, cut into a row for each target or turn.
    rows: tuple[str, ...] = ()


def explain(
    fight: Fight, ref: Ref, *, players: bool = False, viewer: Viewer = THE_REFEREE
) -> Explanation:
    view = View(fight, None, viewer, players)
    number, state = view.number_of(ref), view.state
    scene, all_versions = view.scene(number), view.versions()
    versions = all_versions.get(number, [])
    if scene:
        entry, line = scene.entry, line_of(scene)
    elif versions:
        last = next((v for v in versions if v.standing == "dropped"), versions[-1])
        entry, line = last.entry, old_line(last, state)
    else:
        raise view.unseen(ref)
    undone = all_versions.get(entry.follows or 0, [])
    revised = len(versions) > 1 or any(
        v.amendment and not trigger_of(entry.action) for v in versions
    )
    inherited = {die.id for version in undone for die in version.entry.dice}
    later_dice, later_outcomes = _once_it_went_on(view, entry) if scene else ([], [])
    dice = [
        _explained(die, entry, inherited, view.seeded)
        for die in _latest([*entry.all_dice, *later_dice], versions)
    ]
    workings = [*workings_in([*entry.all_outcomes, *later_outcomes])]
    rows = line.rows or (line.text,)
    if scene and (within := _decided_within(view, scene)):
        first, *rest = (now := line_of(within)).rows or (now.text,)
        rows += (f"Action {within.entry.number} now reads: {first}", *rest)
        dice += (_explained(d, entry, set(), view.seeded) for d in within.entry.all_dice)
        workings += (*workings_in(within.entry.all_outcomes), *_dcs(within))
    elif scene:
        dice += _responses_to(view, entry)
        workings += _dcs(scene)
    stamp = view.stamps().get(number)
    return Explanation(
        number, line.standing, entry.turn.round, entry.turn.who or None, " ".join(rows),
        declared(entry), tuple(dice), tuple(workings), open_conflicts([entry]) if scene else (),
        tuple(_revisions(versions, scene.after if scene else state)) if revised else (),
        user_of(stamp), time_of(stamp), tuple(c for c in contests_in(view) if c.action == number),
        rows if len(rows) > 1 else (),
    )  # fmt: skip


def _decided_within(view: View, response: Scene) -> Scene | None:
    """The action that a response answers, or that the response which it answers does."""
    answer = next((x for x in response.entry.outcomes if isinstance(x, o.Responded)), None)
    answered = view.scene(answer.to) if answer else None
    return answered and (_decided_within(view, answered) or answered)


def _dcs(scene: Scene) -> Iterator[Calculation]:
    """Once for each ability that called for a save."""
    outcomes, state = scene.entry.all_outcomes, scene.settled
    saves = (x for x in outcomes if isinstance(x, o.Tested) and x.kind == "save" and x.cause)
    for save in {(x.cause, x.dc): x for x in saves if x.dc is not None}.values():
        from .dcs import dc_terms

        for name in sorted(setters_of(save, outcomes, state)):
            setter = state.creatures.get(name)
            if setter and not is_veiled(setter):
                if terms := dc_terms(save, setter, scene.entry.action, state):
                    yield Calculation(f"The DC of {name}'s {save.cause}: {save.dc}", terms)
                    break


def _once_it_went_on(view: View, entry: Entry) -> tuple[list[Die], list[o.Outcome]]:
    """The dice and outcomes of an action that reactions held up, which a later one recorded."""
    for later in (scene.entry for scene in view.scenes()) if entry.was_held_up else ():
        if later.number != entry.number and (outcomes := later.once_resumed(entry.number)):
            if dice := [die for die in later.all_dice if die.owner == entry.number]:
                return dice, [*outcomes]
    return [], []


def _responses_to(view: View, entry: Entry) -> list[ExplainedDie]:
    """The dice that responses brought to it."""
    if not any(isinstance(x, o.Used) and x.how in ("response", "again") for x in entry.outcomes):
        return []
    answered, dice = {entry.number}, list[ExplainedDie]()
    for later in (scene.entry for scene in view.scenes()):
        for event in later.outcomes:
            if isinstance(event, o.Responded) and event.to in answered:
                answered.add(later.number)
                note = f"for {event.ability}, action {later.number}"
                used = (die for die in later.dice if die.use == "used")
                dice += (replace(_explained(d, later, set(), view.seeded), note=note) for d in used)
    return dice


def _latest(dice: list[Die], versions: Iterable[Version]) -> list[Die]:
    """Each die as it was last listed, without the spares that were used and then corrected."""
    corrected = {die.replaces for version in versions for die in version.entry.dice}
    # The players' dice have no ids.
    last = {die.id or -place: die for place, die in enumerate(dice)}
    return [die for die in last.values() if die.use != "spare" or die.id not in corrected]


def _explained(die: Die, entry: Entry, inherited: set[int], seeded: bool) -> ExplainedDie:
    notes = []
    # The role itself follows the abilities and steps that rolled it.
    path = takewhile(lambda step: step not in ("actor", die.who), die.role.split("/")[:-1])
    if steps := [step for step in path if step[:1].isalpha()]:
        notes.append(f"for {', '.join(steps)}")
    if die.id in inherited:
        notes.append(f"inherited from the undone action {entry.follows}")
    if die.was is not None:
        notes.append(f"{'corrected' if die.source == 'entered' else 'rerolled'} from {die.was}")
    if die.owner and die.owner != entry.number:
        owner = str(die.owner).split()[0]
        notes.append(f"belongs to {'action' if owner.isdigit() else 'the'} {owner}")
    source = "seed" if die.source == "engine" and seeded else die.source
    return ExplainedDie(
        die.sides, die.face, die.who, die.purpose, source, die.use, "; ".join(notes)
    )


def _revisions(versions: list[Version], state: State) -> Iterator[Revision]:
    previous = None
    for place, version in enumerate(versions):
        entry, amendment = version.entry, version.amendment
        # To accept a result is not to replace it.
        later = [v for v in versions[place + 1 :] if v.standing != "undone"]
        is_accepted = later and all(v.amendment and v.amendment.how == "accept" for v in later)
        if is_accepted and version.standing == "superseded":
            version = replace(version, standing=later[-1].standing)
        if amendment is None:
            cause = "As first played"
        elif amendment.number == entry.number:
            cause = ruling_of(amendment, previous)
        else:
            cause = f"Followed from: {ruling_of(amendment, None)}"
        stamp = version.stamp
        yield Revision(
            cause, declared(entry), told(entry, state), version.standing, user_of(stamp),
            time_of(stamp), byline(stamp, versions[0].stamp if previous else None),
        )  # fmt: skip
        previous = entry if version.standing != "undone" else previous
