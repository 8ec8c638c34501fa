"""Printing what a command recorded."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ... import projections
from ...core.app.execute import Executed
from ...core.app.receipt import Conflict, Receipt, change_of
from ...core.history.commits import Amended, Played
from ...core.language.command import Command
from ...core.model.actions import End
from ...core.text.phrasing import listed
from ...projections import shapes
from ...projections.narration.phrases import faces_line
from ...projections.narration.transcript import Line, result
from ..session import TerminalSession
from .output import joined, say, say_all, say_json, styled, width, wrapped

if TYPE_CHECKING:
    from ...projections.narration.changes import Difference

_MOST_IMPORTS = 12
_MOST_SHOWN = 12
_MANAGED = {
    "use": "The current fight is {fight}.",
    "import": "{text}",
    "backup": "Wrote {file}; open it with --log.",
}


def numbered(line: Line, pad: int = 0) -> list[str]:
    remarks = [
        *([line.standing] if line.standing != "in force" else ["amended"] * (line.revision > 1)),
        *([line.why] if line.why else []),
    ]
    aside = f" [{'; '.join(remarks)}]" if remarks else ""
    stands = line.standing == "in force"
    number = styled(f"{line.action:>{pad}}", bold=stands, dim=not stands)
    *rows, last = line.rows or (line.text,)
    prefixes = (joined(number, "  "), *[" " * (width(number) + 2)] * len(rows))
    pairs = zip(prefixes, (*rows, last + aside), strict=True)
    return [piece for prefix, row in pairs for piece in wrapped(prefix, row)]


def show(command: Command, done: Executed, session: TerminalSession) -> None:
    if session.quiet and done.receipts and not done.receipts[0].dry_run:
        return
    if session.json or not done.receipts:
        shape = shapes.executed(command, done, session)
        say_done(session, _MANAGED.get(command.name, "").format_map(shape), shape)
        return
    for receipt in done.receipts:
        say_all(_receipt_lines(receipt, receipt is done.receipts[-1]))
        say_all(_offer_lines(receipt, session, receipt is done.receipts[-1]))
    say_all(_import_lines(done))
    if done.enrolment and (ignored := done.enrolment.ignored):
        say(f"Ignored the column{'s' * (len(ignored) > 1)} {listed(ignored, most=100)}.")
    if done.enrolment and done.enrolment.skipped:
        say(f"Skipped, as totals: {'; '.join(done.enrolment.skipped)}.")
    say_all(line for note in done.notes for line in wrapped("", note))


def _import_lines(done: Executed) -> Iterator[str]:
    """What is left is said only where the action's own sentence has not said all of it."""
    told = " ".join(result(r).text for r in done.receipts if done.imports and not r.dry_run)
    for one in done.imports[:_MOST_IMPORTS]:
        yield styled(f"{one.name}, read as {one.source}:", bold=True)
        for line in one.read:
            yield from wrapped("  ", line)
        if any(part not in told for part in one.left):
            yield from wrapped("  ", f"Left to the referee: {'; '.join(one.left)}.")
    if (more := len(done.imports) - _MOST_IMPORTS) > 0:
        yield f"And {more:,} more; --json lists what was read and left of each."


def say_done(session: TerminalSession, text: str, shape: shapes.Shape) -> None:
    if session.json:
        say_json(shape)
    elif not session.quiet:
        say(text)


def _receipt_lines(receipt: Receipt, is_last: bool) -> Iterator[str]:
    commit = change_of(receipt).commit
    if shapes.is_response(receipt):
        yield from _response_lines(receipt)
        return
    if not isinstance(commit, Played) or receipt.dry_run:
        yield from _difference_lines(projections.difference(receipt), receipt.dry_run)
        yield from conflict_lines(receipt.conflicts if is_last else ())
        return
    yield from numbered(result(receipt))
    entry = commit.entry
    inherited = entry.follows and not (commit.faces or entry.action.reroll)
    if entry.dice and (inherited or commit.faces or commit.asked):
        kept = f"dice kept from {entry.follows}" if inherited else "dice"
        indent = " " * (len(str(entry.number)) + 2)
        yield joined(indent, styled(f"{kept}: {faces_line(entry.dice)}", dim=True))
    if isinstance(entry.action, End):
        yield f"Seal: {receipt.seal}"
        yield "Share the seal to vouch for this log. `undo` reopens the fight."


def _offer_lines(receipt: Receipt, session: TerminalSession, is_latest: bool) -> Iterator[str]:
    indent = " " * (len(str(receipt.action)) + 2)
    for offer in shapes.offers_after(receipt, session):
        text = offer.text + ("" if is_latest else f" (--on {offer.on})")
        for line in wrapped(indent, text):
            yield styled(line, fg="cyan")


def _response_lines(receipt: Receipt) -> Iterator[str]:
    """As ordinary play; then, as for an amendment, whatever else comes out differently."""
    from ...projections.narration.responses import answered_together

    change, changed = change_of(receipt), projections.difference(receipt)
    yield from numbered(result(receipt))
    indent = " " * (len(str(receipt.action)) + 2)
    if isinstance(change.commit, Amended) and (change.commit.amendment.faces):
        dice = (die for e in change.new for die in e.dice if die.id > change.last_die)
        last = {die.id: die for die in sorted(dice, key=lambda die: die.use == "used")}
        yield joined(indent, styled(f"dice: {faces_line([*last.values()])}", dim=True))
    told = answered_together(change, receipt.action)
    if later := tuple(found for found in changed.results if found.action not in told):
        heading = replace(changed, ruling="That changes what followed:", results=later, notes=())
        yield from _difference_lines(heading, dry_run=False)
    yield from conflict_lines(receipt.conflicts)


def _difference_lines(changed: "Difference", dry_run: bool) -> Iterator[str]:
    yield styled(f"{'Dry run, nothing recorded. ' if dry_run else ''}{changed.ruling}", bold=True)
    shown = changed.results[:_MOST_SHOWN]
    pad = max((len(str(found.action)) for found in shown), default=0)
    for found in shown:
        number = f"{found.action:>{pad}}"
        was, now = _without_what_stayed(found.before, found.after)
        for word, text, colour in (("was", was, "red"), ("now", now, "green")):
            if text is not None:
                yield from wrapped(joined("  ", number, "  ", styled(word, fg=colour), "  "), text)
                number = " " * pad
    if hidden := len(changed.results) - len(shown):
        yield f"  and {hidden:,} more results; `log --all` or --json shows them"
    for creature in changed.creatures:
        yield from wrapped(joined("  ", styled(creature.name, bold=True), ": "), creature.text)
    for note in changed.notes[:_MOST_SHOWN]:
        yield from wrapped("  ", note)
    if len(changed.notes) > _MOST_SHOWN:
        yield f"  and {len(changed.notes) - _MOST_SHOWN:,} more notes; --json shows them"
    if not (
        changed.results
        or changed.creatures
        or changed.notes
        or changed.ruling.startswith(("Accepted", "Contested"))
    ):
        yield "  No result changes."


def _without_what_stayed(was: str | None, now: str | None) -> tuple[str | None, str | None]:
    """Leave out the sentences that both have, but for the first if one would be left with none."""
    if was is None or now is None:
        return was, now
    old, new = (text.removesuffix(".").split(". ") for text in (was, now))
    shared = set(old) & set(new)
    if shared in (set(old), set(new)):
        shared.discard(old[0])
    was, now = (". ".join(s for s in told if s not in shared) for told in (old, new))
    return f"{was or old[0]}.", f"{now or new[0]}."


def conflict_lines(conflicts: Iterable[Conflict], fixes: bool = True) -> Iterator[str]:
    conflicts = list(conflicts)
    for conflict in conflicts[:_MOST_SHOWN]:
        prefix = styled(f"Conflict on {conflict.action}: ", fg="yellow", bold=True)
        yield from wrapped(prefix, f"{conflict.reason}.")
        if fixes:
            yield from wrapped("  close it with: ", "  |  ".join(conflict.fixes))
    if len(conflicts) > _MOST_SHOWN:
        yield f"and {len(conflicts) - _MOST_SHOWN:,} more conflicts; --json lists them all"
