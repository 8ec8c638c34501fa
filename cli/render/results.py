"""Printing what a command recorded."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ...core.app.receipt import Conflict, Receipt, change_of
from ...core.history.commits import Played
from ...core.model.actions import End
from ...projections.narration.phrases import faces_line
from ...projections.narration.transcript import Line, result
from ..session import Session
from .output import joined, say, say_all, say_json, styled, wrapped

if TYPE_CHECKING:
    from ...projections.narration.changes import Difference

_MOST_SHOWN = 12


def numbered(line: Line, pad: int = 0) -> list[str]:
    remarks = [
        *([line.standing] if line.standing != "in force" else ["amended"] * (line.revision > 1)),
        *([line.why] if line.why else []),
    ]
    aside = f" [{'; '.join(remarks)}]" if remarks else ""
    stands = line.standing == "in force"
    number = styled(f"{line.action:>{pad}}", bold=stands, dim=not stands)
    return wrapped(joined(number, "  "), line.text + aside)


def show(session: Session, receipt: Receipt, as_json: bool, **more: Any) -> None:
    if session.quiet and not receipt.dry_run:
        return
    commit = change_of(receipt).commit
    if isinstance(commit, Played) and not receipt.dry_run:
        line = result(receipt)
        if as_json or session.json:
            say_json({**_recorded(receipt), "text": line.text, **more})
            return
        say_all(numbered(line))
        entry = commit.entry
        inherited = entry.follows and not (commit.faces or entry.action.reroll)
        if entry.dice and (inherited or commit.faces or commit.asked):
            kept = f"dice kept from {entry.follows}" if inherited else "dice"
            indent = " " * (len(str(entry.number)) + 2)
            say(indent, styled(f"{kept}: {faces_line(entry.dice)}", dim=True))
        if isinstance(entry.action, End):
            say("Seal: ", receipt.seal)
            say("Share the seal to vouch for this log. `undo` reopens the fight.")
        return
    from ...projections.narration.changes import difference

    changed = difference(receipt)
    if as_json or session.json:
        say_json({**_recorded(receipt), "text": changed.ruling, "difference": changed})
    else:
        say_all(_difference_lines(changed, receipt.dry_run))


def say_done(session: Session, as_json: bool, text: str, /, **facts: object) -> None:
    if as_json:
        say_json(facts)
    elif not session.quiet:
        say(text)


def _recorded(receipt: Receipt) -> dict[str, Any]:
    return {
        "action": receipt.action,
        "events": receipt.events,
        "conflicts": receipt.conflicts,
        "seal": receipt.seal,
        "dry_run": receipt.dry_run,
    }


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
        or changed.ruling.startswith("Accepted")
    ):
        yield "  No result changes."
    yield from conflict_lines(changed.conflicts)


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
