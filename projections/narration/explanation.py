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
from ...core.model.values import Modifier
from ...core.model.viewer import THE_REFEREE, Viewer
from ..view import Version, View
from .changes import ruling_of, told
from .contests import AnsweredContest, contests_in
from .phrases import amounts, declared, faces_of, in_brackets
from .times import byline, time_of, user_of
from .transcript import line_of, old_line


class Term(Struct, frozen=True):
    """One line of a calculation. `source` is its rule, and `ignored` why it did not apply."""

    value: int | None
    label: str
    source: str = ""
    ignored: str = ""


class Calculation(Struct, frozen=True):
    title: str
    terms: tuple[Term, ...] = ()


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
    answers = _responses_to(view, entry) if scene else []
    dice = _latest([*entry.all_dice, *later_dice], versions)
    stamp = view.stamps().get(number)
    return Explanation(
        number, line.standing, entry.turn.round, entry.turn.who or None, line.text,
        declared(entry),
        (*(_explained(die, entry, inherited, view.seeded) for die in dice), *answers),
        tuple(w for event in (*entry.all_outcomes, *later_outcomes) for w in workings_of(event)),
        open_conflicts([entry]) if scene else (),
        tuple(_revisions(versions, scene.after if scene else state)) if revised else (),
        user_of(stamp), time_of(stamp), tuple(c for c in contests_in(view) if c.action == number),
    )  # fmt: skip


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


def _terms(modifiers: Iterable[Modifier]) -> tuple[Term, ...]:
    return tuple(Term(m.value, m.label, m.source, m.ignored) for m in modifiers)


def _d20(event: o.Attacked | o.Tested, name: str, verdict: str) -> Calculation:
    roll, verdict = event.roll, verdict + in_brackets(event.remark)
    if roll is None:
        return Calculation(f"{event.who}'s {name.strip()}: no roll{verdict}")
    label = "d20"
    if faces := faces_of(roll):
        label += ", " + faces.replace("disadvantage:", "the worse of").replace(
            "advantage:", "the better of"
        )
    edges = (
        Term(None, f"{'' if e.value > 0 else 'dis'}advantage: {e.label}", e.source, e.ignored)
        for e in roll.edges
    )
    terms = (*edges, Term(roll.face, label), *_terms(roll.modifiers))
    return Calculation(f"{event.who}'s {name.strip()}: {roll.total}{verdict}", terms)


def workings_of(event: o.Outcome) -> Iterator[Calculation]:
    match event:
        case o.Attacked():
            needs = "" if event.needs is None else f", needs {event.needs} against AC {event.ac}"
            kind = f"{event.how} {event.range} {event.kind} attack"
            yield _d20(event, kind, f"{needs}, a {event.verdict}")
            if event.armour:
                yield Calculation(f"{event.target}'s AC: {event.ac}", _terms(event.armour))
        case o.Tested():
            dc = f" against DC {event.dc}" if event.dc is not None else ""
            cause = f" against {event.cause}" if event.cause else ""
            verdict = {None: "", True: ", made", False: ", failed"}[event.passed]
            yield _d20(event, f"{event.what} {event.kind}{cause}", dc + verdict)
        case o.Damaged():
            terms = _terms((*event.pieces, *event.steps))
            if event.absorbed:
                terms += (Term(None, f"{event.absorbed} of it comes off temporary HP"),)
            if beyond := event.amount - event.absorbed - event.lost:
                terms += (Term(None, f"{beyond} of it is left over at 0 HP"),)
            yield Calculation(f"Damage to {event.who}: {amounts(event, notes=False)}", terms)
        case o.Healed() if event.pieces:
            terms = _terms(event.pieces)
            if event.gained < event.amount:
                terms += (Term(event.gained - event.amount, "no more than the maximum"),)
            yield Calculation(f"Healing for {event.who}: {event.gained}", terms)
        case o.TempHpSet():
            title = f"Temporary HP for {event.who}: {event.offered}"
            yield Calculation(title, _terms(event.pieces))
        case o.Offered() if event.window.kind == "shot":
            yield Calculation("The shot is rolled by the `react` or `pass` that answers last.")
        case o.Responded():
            yield Calculation(
                f"It is worked into action {event.to}: `explain {event.to}` shows how."
            )
        case o.ArmourSet():
            yield Calculation(f"{event.who}'s AC: {event.total}", _terms(event.parts))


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
