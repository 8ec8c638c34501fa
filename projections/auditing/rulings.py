"""Where the referee stepped in."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ...core.app.receipt import open_conflicts, receipt_for
from ...core.dice.die import Die
from ...core.history.commits import Amended, Commit, Played, Undone
from ...core.history.entry import Entry
from ...core.history.timeline import Timeline
from ...core.language.printer import declaration
from ...core.model import actions as a
from ...core.model.outcomes import Overridden
from ...core.text.phrasing import counted
from ..narration.changes import difference, each_die_once
from ..narration.phrases import faces_line, in_brackets
from .findings import Finding

_KINDS = {"insert": "inserted", "drop": "dropped", "accept": "accepted"}


def rulings_in(timeline: Timeline, commit: Commit) -> Iterator[Finding]:
    """Of a commit that has not been applied yet."""
    if isinstance(commit, Played):
        yield from _overrides(commit.entry, None)
        yield from _corrections(timeline, commit.entry, commit.entry.all_dice)
        return
    receipt = receipt_for(timeline, commit, "", dry_run=False)
    changed = difference(receipt)
    effect = "; ".join(f"{c.name} {c.text}" for c in changed.creatures[:6])
    results = counted(len(changed.results), "result")
    effect = effect or (f"{results} changed, but no creature" if changed.results else "no change")
    if isinstance(commit, Amended):
        how = commit.amendment.how
        kind = "response" if _is_response(timeline, commit) else _KINDS.get(how, "amended")
    else:
        kind = "undone" if isinstance(commit, Undone) else "redone"
    yield Finding(kind, receipt.action, f"{changed.ruling}: {effect}.")
    if isinstance(commit, Amended):
        for entry, dice in each_die_once(commit.entries):
            yield from _overrides(entry, timeline.track.get(entry.number))
            yield from _corrections(timeline, entry, dice)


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
    reaction = action is not None and action.cost == "reaction"
    return amendment.how == "insert" and reaction and amendment.before in latest


def forced(entry: Entry, past: str) -> Finding:
    return Finding("override", entry.number, f"Forced{in_brackets(entry.action.why)}: {past}")


def ruled(entry: Entry, verdict: str) -> Finding:
    text = f"Ruled a {verdict}{in_brackets(entry.action.why)}, whatever the dice said."
    return Finding("override", entry.number, text)


def _overrides(entry: Entry, old: Entry | None) -> Iterator[Finding]:
    """What this version of an action overrides that the `old` one did not."""
    number, action = entry.number, entry.action
    why = in_brackets(action.why)
    known = old.outcomes if old else ()
    objections = [
        x.objection for x in entry.outcomes if isinstance(x, Overridden) and x not in known
    ]
    if objections or (action.force and not (old and old.action.force)):
        yield forced(entry, " ".join(objections) or "The rules had no objection.")
    rule = getattr(action, "rule", None)
    if rule and rule != (old and getattr(old.action, "rule", None)):
        yield ruled(entry, rule)
    if old is None and isinstance(action, a.Set) and entry.turn.round:
        if action.hp is not None or action.state:
            yield Finding("override", number, f"Set by hand: {declaration(action)}")
    if old is None and action.reroll:
        yield Finding(
            "reroll", number, f"Rolled afresh{why}: {faces_line(entry.dice) or 'no dice'}."
        )


def _corrections(timeline: Timeline, entry: Entry, dice: Iterable[Die]) -> Iterator[Finding]:
    for die in dice:
        if die.was is not None and die.id > timeline.ledger.last_id and die.source == "entered":
            purpose = f"{die.who}'s {die.purpose} " if die.use != "spare" else "A spare "
            yield Finding(
                "corrected", entry.number, f"{purpose}d{die.sides}: {die.was} became {die.face}."
            )


def left_over(timeline: Timeline) -> Iterator[Finding]:
    """Rolls that nothing uses any more, and conflicts that are still open."""
    accounted = {die.id for entry in timeline.entries for die in entry.all_dice}
    for number in sorted(timeline.retired, reverse=True):
        rolled = timeline.retired[number].all_dice
        dice = [die for die in rolled if die.use == "used" and die.id not in accounted]
        accounted.update(die.id for die in dice)
        if dice:
            yield Finding(
                "abandoned", number, f"Rolled, then undone or dropped: {faces_line(dice)}."
            )
    for conflict in open_conflicts(timeline.in_conflict()):
        yield Finding("conflict", conflict.action, f"Still open: {conflict.reason}.")
