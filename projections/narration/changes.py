"""What an amendment, an undo or a redo changed, and nothing that stayed the same."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from ...core.app.receipt import Change, Conflict, Receipt, change_of, open_conflicts
from ...core.dice.die import Die
from ...core.history.commits import (
    Amended,
    Amendment,
    Objection,
    Played,
    Redone,
    Undone,
    entries_of,
)
from ...core.history.entry import Entry
from ...core.language.printer import argument_words, declaration, option_words, quoted
from ...core.model.actions import AbilityAction
from ...core.model.state import State
from ...core.model.viewer import THE_REFEREE, Viewer
from ...core.text.phrasing import listed
from ..scenes import Rewrite, filter_after, rewrite_of, scenes_of
from ..tracking.status import Combatant, combatant
from ..visibility.bands import anonymous
from .outcomes.narrator import OutcomeNarrator
from .phrases import faces_line, in_brackets
from .sentences import sentence

if TYPE_CHECKING:
    from ..visibility.viewer_filter import ViewerFilter

NOTHING_SEEN = "Nothing that the players can see changes"
_NEW_DICE = {"engine": "Rolled", "entered": "Entered", "average": "Averaged, not rolled,"}


class ResultChange(Struct, frozen=True):
    """`before` is None for an action that is new, and `after` for one that is gone."""

    action: int
    before: str | None
    after: str | None


class CreatureChange(Struct, frozen=True):
    name: str
    text: str
    before: Combatant | None
    after: Combatant | None


class Difference(Struct, frozen=True):
    """`notes` tell of dice that were corrected, rolled or averaged, and of a change of turn."""

    ruling: str
    results: tuple[ResultChange, ...]
    creatures: tuple[CreatureChange, ...]
    notes: tuple[str, ...]
    conflicts: tuple[Conflict, ...]


def difference(receipt: Receipt, *, viewer: Viewer = THE_REFEREE) -> Difference:
    """Anyone but the referee is told only of the conflicts from the changed place on."""
    change = change_of(receipt)
    return difference_of(change, receipt.conflicts, filter_after(change, viewer))


def difference_of(
    change: Change, conflicts: tuple[Conflict, ...], hiding: "ViewerFilter | None"
) -> Difference:
    amendment = change.commit.amendment if isinstance(change.commit, Amended) else None
    rewrite = rewrite_of(change.base, change.old, change.new, amendment, hiding)
    if hiding:
        conflicts = open_conflicts(s.entry for s in scenes_of(change.base, change.new, hiding))
    notes = (*_dice_notes(change, rewrite if hiding else None), *_turn_notes(rewrite))
    ruling = _ruling(change, rewrite, hiding is None)
    return Difference(
        ruling, tuple(results_of(rewrite)), tuple(creatures_of(rewrite)), notes, conflicts
    )


def _ruling(change: Change, rewrite: Rewrite, is_referee: bool) -> str:
    commit = change.commit
    if isinstance(commit, Objection):
        return f"Contested {commit.number}: {commit.text}"
    if not (is_referee or rewrite.entries):
        return NOTHING_SEEN
    if amendment := rewrite.amendment:
        return ruling_of(amendment, replaced_by(rewrite))
    if isinstance(commit, Undone | Redone):
        verb = "Undid" if isinstance(commit, Undone) else "Redid"
        if not is_referee:
            numbers = {entry.number for pair in rewrite.entries for entry in pair if entry}
            seen = [_step(step) for step in change.stepped if _number(step) in numbers]
            return f"{verb} {listed(seen) or 'something hidden'}"
        return f"{verb} {listed(map(_step, change.stepped))}{in_brackets(commit.why)}"
    return "".join(f"Action {e.number}: {declaration(e.action)}" for _, e in rewrite.entries if e)


def replaced_by(rewrite: Rewrite) -> Entry | None:
    """The old version of the action that was amended."""
    number = rewrite.amendment and rewrite.amendment.number
    return next((old for old, _ in rewrite.entries if old and old.number == number), None)


def _number(step: Played | Amended) -> int:
    return step.entry.number if isinstance(step, Played) else step.amendment.number


def _step(step: Played | Amended) -> str:
    noun = {"drop": "the drop of", "accept": "the acceptance of", "insert": "action"}
    how = "insert" if isinstance(step, Played) else step.amendment.how
    return f"{noun.get(how, 'the amendment of')} {_number(step)}"


def ruling_of(amendment: Amendment, old: Entry | None, contested: bool = False) -> str:
    """Such as `Amended 7: --cover half (behind the cart)`."""
    number, new = amendment.number, amendment.action
    anchor = amendment.before or amendment.after
    place = f"{'before' if amendment.before else 'after'} {anchor}"
    if amendment.how == "insert" and isinstance(new, AbilityAction) and new.on:
        text = f"Response {number} to {new.on}: {declaration(replace(new, why=None, on=None))}"
    elif amendment.how == "insert":
        text = f"Put {number} {place}" + (f": {declaration(replace(new, why=None))}" if new else "")
    elif amendment.how == "drop":
        text = f"Dropped {number}" + (f": {declaration(old.action)}" if old else "")
    elif amendment.how == "accept":
        settles_a_contest = contested or (old and not old.conflicts)
        text = (
            f"Accepted {number} as it stands"
            if settles_a_contest
            else f"Accepted the conflict on {number}"
        )
    else:
        words = _altered(old, amendment) if old and new else []
        words += [f"moved {place}"] if anchor else []
        text = f"{'Added to' if amendment.how == 'add' else 'Amended'} {number}"
        text += f": {' '.join(words)}" if words else ""
    return text + in_brackets(amendment.why)


def _altered(old: Entry, amendment: Amendment) -> list[str]:
    new = amendment.action
    assert new
    words = []
    if type(new) is not type(old.action) or argument_words(new) != argument_words(old.action):
        words = [declaration(new)]
    else:
        was, now = option_words(old.action), option_words(new)
        words += [quoted(word) for name, ws in now.items() if was.get(name) != ws for word in ws]
        words += [f"no --{name}" for name in was if name not in now]
    for key, faces in {**amendment.faces, **amendment.added}.items():
        words.append(f"{key.strip(':').replace('::', ':')}={','.join(map(str, faces))}")
    return words


def told(entry: Entry, state: State) -> str:
    """Its result with no totals, and anything that its automatic passes did besides."""
    passes = (OutcomeNarrator.consequences(one.outcomes, state) for one in entry.auto_passes)
    return " ".join(filter(None, (sentence(entry, state, totals=False), *passes)))


def results_of(rewrite: Rewrite) -> Iterator[ResultChange]:
    then, now = rewrite.moments
    for old, new in rewrite.entries:
        before = told(old, then.get(old.number, rewrite.before)) if old else None
        after = told(new, now.get(new.number, rewrite.after)) if new else None
        if before != after and (entry := new or old):
            yield ResultChange(entry.number, before, after)


def creatures_of(rewrite: Rewrite) -> Iterator[CreatureChange]:
    before, after = rewrite.before, rewrite.after
    for name in dict.fromkeys((*after.creatures, *before.creatures)):
        if before.creatures.get(name) is after.creatures.get(name):
            continue
        was, now = (combatant(s[name], s) if name in s.creatures else None for s in (before, after))
        if was and now:
            text = ", ".join(_changes(was, now))
        else:
            text = "in the fight" if now else "not in the fight"
        if text:
            yield CreatureChange(name, text, was, now)


def _changes(was: Combatant, now: Combatant) -> Iterator[str]:
    def figures(c: Combatant) -> dict[str, Any]:
        return {
            "HP ": c.hp,
            "maximum ": c.max_hp,
            "temporary HP ": c.temp_hp,
            "": c.state if c.hp is not None or c.state != "up" else c.band,
            "AC ": c.ac,
            "at ": c.at and f"{c.at[0]},{c.at[1]}",
            "side ": c.side,
            "death saves ": f"{c.successes} made/{c.failures} failed",
            "slots ": c.slots and "/".join(map(str, c.slots)),
            **{f"{name} ": left for name, left in (c.uses or {}).items()},
            **{f"{gauge} ": value for gauge, value in c.gauges.items()},
        }

    old = figures(was)
    for label, value in figures(now).items():
        if old.get(label, value) != value:
            yield f"{label}{old[label]} -> {value}"
    if gained := [name for name in now.conditions if name not in was.conditions]:
        yield f"gains {listed(gained)}"
    if lost := [name for name in was.conditions if name not in now.conditions]:
        yield f"loses {listed(lost)}"


def _dice_notes(change: Change, filtered: Rewrite | None) -> Iterator[str]:
    """With a `filtered` rewrite, only of the dice that it still holds."""
    if not isinstance(change.commit, Amended | Played):
        return
    known = {die.id for entry in change.old for die in entry.all_dice}
    shown = {new.number: new.all_dice for _, new in filtered.entries if new} if filtered else {}
    for entry, dice in each_die_once(entries_of(change.commit)):
        if filtered:
            dice = [die for die in dice if anonymous(die) in shown.get(entry.number, ())]
        new = [die for die in dice if die.id not in known and die.id > change.last_die]
        if kept := [die for die in dice if die.id not in known and die.id <= change.last_die]:
            yield f"Kept from before for {entry.number}: {faces_line(kept)}"
        for die in new:
            if die.was is not None:
                was = faces_line([replace(die, face=die.was)])
                yield f"Corrected in {entry.number}: {was} -> {die.face}"
        for source, verb in _NEW_DICE.items():
            if alike := [die for die in new if die.source == source and die.was is None]:
                yield f"{verb} for {entry.number}: {faces_line(alike)}"


def each_die_once(entries: Sequence[Entry]) -> Iterator[tuple[Entry, list[Die]]]:
    """A die that waits in one action and is used in a later one is listed where it is used."""
    used = {die.id for entry in entries for die in entry.all_dice if die.use == "used"}
    for entry in entries:
        yield entry, [die for die in entry.all_dice if die.use == "used" or die.id not in used]


def _turn_notes(rewrite: Rewrite) -> Iterator[str]:
    before, after = rewrite.before, rewrite.after
    if before.turn != after.turn or (before.ended and not after.ended):
        turn = f"round {after.round}, {after.acting or 'nobody'}'s turn"
        yield f"It is now {turn}." if after.round else "The fight has not started."
    if after.waiting and before.waiting != after.waiting:
        yield f"{listed(after.waiting)} may react."
