"""Where the referee stepped in. With `hiding`, only as far as a viewer may know."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from msgspec.structs import replace

from ...core.app.receipt import Conflict, change_of, receipt_for
from ...core.dice.die import Die
from ...core.history.commits import Amended, Commit, Objection, Played, Redone, Stamp, Undone
from ...core.history.entry import Entry
from ...core.history.timeline import Timeline
from ...core.language.printer import declaration, option_words, quoted
from ...core.model import actions as a
from ...core.model.outcomes import InitiativeSet, Overridden
from ...core.model.state import State
from ...core.text.phrasing import counted, listed
from ..narration.changes import NOTHING_SEEN, difference_of, each_die_once
from ..narration.contests import AnsweredContest
from ..narration.phrases import faces_line, in_brackets, typed_damage
from ..narration.times import byline, duration, time_of, user_of
from ..scenes import folded, scenes_of
from ..visibility.bands import anonymous
from .findings import Finding

if TYPE_CHECKING:
    from ..visibility.viewer_filter import ViewerFilter

_Hiding: TypeAlias = "ViewerFilter | None"
_KINDS = {"insert": "inserted", "drop": "dropped", "accept": "accepted"}


def rulings_in(timeline: Timeline, commit: Commit, hiding: _Hiding = None) -> Iterator[Finding]:
    """Of a commit that has not been applied yet."""
    stamp = hiding.stamp(commit.stamp) if hiding else commit.stamp
    found: Iterable[Finding] = ()
    if isinstance(commit, Played):
        found = _in_play(timeline, commit.entry, hiding)
    elif not isinstance(commit, Objection):
        found = _of_the_past(timeline, commit, stamp, hiding)
    for finding in (*found, *_clock(timeline, commit)):
        yield replace(finding, by=user_of(stamp), time=time_of(stamp))


def _clock(timeline: Timeline, commit: Commit) -> Iterator[Finding]:
    now = commit.stamp.time if commit.stamp else None
    if now is None:
        return
    times = (c.stamp.time for c in reversed(timeline.commits) if c.stamp)
    last = next((time for time in times if time is not None), now)
    if now < last:
        text = f"A commit is dated {duration(last - now)} before the one that it follows."
        yield Finding("clock", None, text)


def _in_play(timeline: Timeline, whole: Entry, hiding: _Hiding) -> Iterator[Finding]:
    state, entry = timeline.state, whole
    changes_a_sheet = state.round and _changes_a_sheet(whole.action)
    if hiding:
        shown, state = _shown(whole, state, hiding), hiding.state(state)
        name = getattr(whole.action, "name", "")
        if changes_a_sheet and name not in hiding.secrets_in(timeline.state).characters:
            if name in state.creatures:
                yield Finding("sheet", None, f"{name}'s sheet was changed in round {state.round}.")
            return
        if shown is None:
            return
        entry = shown
    action, number = entry.action, entry.number
    yield from _overrides(entry, None)
    yield from _corrections(timeline, entry, whole.all_dice, hiding)
    if changes_a_sheet and isinstance(action, a.Set) and (action.hp is not None or action.state):
        yield Finding("override", number, f"Set by hand: {_with_the_old(action, state)}")
    elif changes_a_sheet and isinstance(action, a.Set | a.Arm):
        yield Finding("sheet", number, f"Changed after the start: {_with_the_old(action, state)}")
    if isinstance(action, a.Define):
        names = listed(
            [x.name for x in action.abilities] + [x.name for x in action.monsters], most=12
        )
        yield Finding("defined", number, f"The table's own, from {action.file}: {names}.")
    if action.reroll:
        faces = faces_line(entry.dice) or "no dice"
        yield Finding("reroll", number, f"Rolled afresh{in_brackets(action.why)}: {faces}.")
    earlier = (e for e in reversed(timeline.entries) if not isinstance(e.action, a.Note))
    yield from _made_again(entry, state, next(earlier, None))


def _with_the_old(action: a.Set | a.Arm, before: State) -> str:
    """`set Orc --ac 30 (was --ac 13)`."""
    creature = before.creatures.get(action.name)
    old: dict[str, object] = {}
    if creature and isinstance(action, a.Set):
        figures = {
            "hp": f"{creature.hp}/{creature.max_hp}", "ac": creature.ac, "at": creature.at,
            "side": creature.side, "state": creature.state, "temp-hp": creature.temp_hp,
            **creature.sheet.values,
        }  # fmt: skip
        old = {name: figures.get(name) for name in (*option_words(action), *action.unset)}
    elif creature and isinstance(action, a.Arm) and (weapon := creature.weapons.get(action.weapon)):
        old = {
            "to-hit": weapon.to_hit,
            "damage": typed_damage(weapon),
            "magic": weapon.magic or None,
        }
    told = " ".join(_as_typed(name, value) for name, value in old.items() if value is not None)
    return declaration(action) + in_brackets(told and f"was {told}")


def _as_typed(option: str, value: object) -> str:
    if isinstance(value, bool):
        return f"--{'' if value else 'no-'}{option}"
    words = ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    return f"--{option} {quoted(words)}"


def _shown(entry: Entry, before: State, hiding: "ViewerFilter") -> Entry | None:
    return hiding.entry(entry, before, folded(before, [entry]))


def _changes_a_sheet(action: a.Action) -> bool:
    """Revealing a creature, or hiding it, changes none of its figures."""
    if isinstance(action, a.Set):
        return not option_words(action).keys() <= {"secret", "no-secret", "why", "label"}
    return isinstance(action, a.Arm)


def _made_again(entry: Entry, before: State, previous: Entry | None) -> Iterator[Finding]:
    """Rolls that a new action makes over again, with no undo or amendment to show for it."""
    action, number, why = entry.action, entry.number, in_brackets(entry.action.why)
    counts = [x for x in entry.outcomes if isinstance(x, InitiativeSet)]
    for count in counts if isinstance(action, a.Init) else ():
        if (creature := before.creatures.get(count.who)) and creature.initiative is not None:
            kind, verb = ("reroll", "rolled again") if entry.dice else ("override", "set by hand")
            change = f"{creature.initiative} became {count.total}"
            yield Finding(kind, number, f"{count.who}'s initiative was {verb}{why}: {change}.")
    if not entry.dice:
        return
    if (
        isinstance(action, a.Save | a.Check | a.Roll)
        and previous
        and _bare(action) == _bare(previous.action)
    ):
        yield Finding(
            "reroll", number, f"The same roll again at once{why}: {faces_line(entry.dice)}."
        )
    elif any(name in before.gone for name in a.newcomers(action)):
        yield Finding("reroll", number, f"Removed and added again{why}: {faces_line(entry.dice)}.")


def _bare(action: a.Action) -> a.Action:
    return replace(action, why=None, label=None, secret=None)


def _of_the_past(
    timeline: Timeline, commit: Amended | Undone | Redone, stamp: Stamp | None, hiding: _Hiding
) -> Iterator[Finding]:
    receipt = receipt_for(timeline, commit, "", dry_run=False)
    change = change_of(receipt)
    changed = difference_of(change, (), hiding)
    if changed.ruling == NOTHING_SEEN:
        return
    effect = "; ".join(f"{c.name} {c.text}" for c in changed.creatures[:6])
    results = counted(len(changed.results), "result")
    effect = effect or (f"{results} changed, but no creature" if changed.results else "no change")
    if isinstance(commit, Amended):
        how = commit.amendment.how
        kind = "response" if _is_response(timeline, commit) else _KINDS.get(how, "amended")
    else:
        kind = "undone" if isinstance(commit, Undone) else "redone"
    # An action put into the past is as late as the one that it was put beside is old.
    number = receipt.action
    if isinstance(commit, Amended) and commit.amendment.how == "insert":
        number = commit.amendment.before or commit.amendment.after or number
    steps = (s for s in reversed(timeline.done) if s.number == number and s.recorded)
    first = next(steps, None) if stamp and stamp.time is not None else None
    ruling = ", ".join(
        filter(None, (changed.ruling, byline(stamp, first.commit.stamp if first else None)))
    )
    yield Finding(kind, receipt.action, f"{ruling}: {effect}.")
    if not isinstance(commit, Amended):
        return
    old, new = (
        {s.entry.number: s.entry for s in scenes_of(change.base, entries, hiding)}
        if hiding
        else {entry.number: entry for entry in entries}
        for entries in (change.old, change.new)
    )
    for whole, dice in each_die_once(commit.entries):
        if entry := new.get(whole.number):
            yield from _overrides(entry, old.get(entry.number))
            yield from _corrections(timeline, entry, dice, hiding)


def _is_response(timeline: Timeline, commit: Amended) -> bool:
    """Adding to the latest action, or putting a reaction before it, is ordinary play."""
    amendment, action = commit.amendment, commit.amendment.action
    latest = (timeline.number_of("last"), timeline.entries[-1].number)
    if (
        amendment.how == "add"
        and amendment.number in latest
        and not (amendment.before or amendment.after)
    ):
        old = timeline.track.action(amendment.number)
        bare = {field: () for field in ("bonus", "extra") if hasattr(old, field)}
        return (
            action is not None
            and type(action) is type(old)
            and replace(action, **bare) == replace(old, **bare)
        )
    if amendment.how == "insert" and (on := _answered(commit)):
        return _is_this_turn(timeline, on)
    reaction = action is not None and action.cost == "reaction"
    return amendment.how == "insert" and reaction and amendment.before in latest


def _answered(commit: Amended) -> int:
    """The action that an inserted response answers, or 0."""
    inserted = next(e.action for e in commit.entries if e.number == commit.amendment.number)
    return int(inserted.on or 0) if isinstance(inserted, a.AbilityAction) else 0


def _is_this_turn(timeline: Timeline, number: int) -> bool:
    """The `next` that opened the turn counts."""
    return not any(e.opens_a_turn for e in timeline.entries[timeline.track.places[number] + 1 :])


def _overrides(entry: Entry, old: Entry | None) -> Iterator[Finding]:
    """What this version of an action overrides that the `old` one did not."""
    number, action = entry.number, entry.action
    why = in_brackets(action.why)
    known = old.outcomes if old else ()
    objections = [
        x.objection for x in entry.outcomes if isinstance(x, Overridden) and x not in known
    ]
    if objections or (action.force and not (old and old.action.force)):
        past = " ".join(objections) or "The rules had no objection."
        yield Finding("override", number, f"Forced{why}: {past}")
    rule = getattr(action, "rule", None)
    if rule and rule != (old and getattr(old.action, "rule", None)):
        yield Finding("override", number, f"Ruled a {rule}{why}, whatever the dice said.")
    for field in ("dc", "damage") if isinstance(action, a.AbilityAction) else ():
        given = getattr(action, field)
        if given is not None and given != getattr(old and old.action, field, None):
            yield Finding(
                "override", number, f"--{field} {given} in place of the ability's own{why}."
            )


def _corrections(
    timeline: Timeline, shown: Entry, dice: Iterable[Die], hiding: _Hiding
) -> Iterator[Finding]:
    for die in dice:
        corrected = die.was is not None and die.id > timeline.ledger.last_id
        if (
            corrected
            and die.source == "entered"
            and (not hiding or anonymous(die) in shown.all_dice)
        ):
            purpose = f"{die.who}'s {die.purpose} " if die.use != "spare" else "A spare "
            text = f"{purpose}d{die.sides}: {die.was} became {die.face}."
            yield Finding("corrected", shown.number, text)


def abandoned(timeline: Timeline, hiding: _Hiding = None) -> Iterator[tuple[int, list[Die]]]:
    """By action, the rolls that nothing uses any more."""
    accounted = {die.id for entry in timeline.entries for die in entry.all_dice}
    for number in sorted(timeline.retired, reverse=True):
        entry = timeline.retired[number]
        dice = [die for die in entry.all_dice if die.use == "used" and die.id not in accounted]
        accounted.update(die.id for die in dice)
        if dice and hiding:
            shown = hiding.retired_entry(entry, timeline)
            dice = [die for die in dice if shown and anonymous(die) in shown.all_dice]
        if dice:
            yield number, dice


def left_over(
    timeline: Timeline, conflicts: Iterable[Conflict], hiding: _Hiding = None
) -> Iterator[Finding]:
    """Abandoned rolls, and conflicts that are still open."""
    for number, dice in abandoned(timeline, hiding):
        yield Finding("abandoned", number, f"Rolled, then undone or dropped: {faces_line(dice)}.")
    for conflict in conflicts:
        yield Finding("conflict", conflict.action, f"Still open: {conflict.reason}.")


def contested(contests: Iterable[AnsweredContest]) -> Iterator[Finding]:
    for c in contests:
        answer = f"Answer: {c.answer}." if c.answer else "Still open."
        text = f"Contested {c.byline}".strip() + f': "{c.text}" {answer}'
        yield Finding("contest", c.action, text, by=c.by, time=c.time)
