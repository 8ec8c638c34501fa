"""The `audit` and `report` commands."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ... import projections
from ...core.errors import Misuse
from ...core.files.writing import write_text
from ...core.schema import kinds
from ...projections import shapes
from ...projections.auditing.fairness import DiceRow, has_chi_square
from ...projections.auditing.findings import FAULTS, NOT_RULINGS, Audit, Deeds, Finding, Luck
from ..render.output import columns, joined, say_all, say_json, styled, wrapped
from ..render.results import say_done
from ..session import TerminalSession

_MOST_FINDINGS = 12
_MOST_DICE = 14
# The kinds of finding whose own words do not say who recorded them.
_UNSIGNED = ("override", "reroll", "sheet", "clock")


def audit(
    session: TerminalSession,
    file: str | None,
    whole_log: bool,
    seal: str | None,
    die: str | None,
    column: str | None,
    full: bool,
    players: bool,
) -> bool:
    if file and whole_log:
        raise Misuse("--all is for the log, not for a file.", "Give one of the two.")
    size = kinds.die_size(die if "d" in die.lower() else f"d{die}") if die else None
    with _progress() as progress:
        subject = file or (session.log if whole_log else session.fight)
        found = projections.audit(
            subject, seal=seal, die=size, column=column, progress=progress, players=players
        )
    if session.json:
        say_json(found)
    else:
        say_all(_audit_lines(found, full, whole_log, players))
    return found.ok


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None] | None]:
    """On a terminal, once the work has taken long enough to wonder about."""
    due, drawn = time.monotonic() + 0.3, False

    def draw(done: int, total: int) -> None:
        nonlocal due, drawn
        if time.monotonic() >= due:
            due, drawn = time.monotonic() + 0.1, True
            percent = min(done * 100 // max(total, 1), 100)
            sys.stderr.write(f"\rAuditing... [{'#' * (percent // 5):.<20}] {percent}%")
            sys.stderr.flush()

    try:
        yield draw if sys.stderr.isatty() else None
    finally:
        if drawn:
            sys.stderr.write("\r" + " " * 40 + "\r")


def _audit_lines(found: Audit, full: bool, several: bool, players: bool) -> Iterator[str]:
    mark = styled("OK" if found.ok else "FAILED", fg="green" if found.ok else "red", bold=True)
    yield from wrapped(joined(mark, "  "), f"{found.subject}: {found.verdict}")
    if found.seal:
        yield f"Seal: {found.seal}"
    faults = [f for f in found.findings if f.kind in FAULTS]
    responses = [f for f in found.findings if f.kind == "response"]
    rulings = [f for f in found.findings if f.kind not in (*FAULTS, *NOT_RULINGS)]
    most = sys.maxsize if full else _MOST_FINDINGS
    yield from _findings(
        "Faults", [f for f in faults if f.text not in found.verdict], most, several
    )
    if found.ok and found.creatures and not (rulings or responses):
        hedge = " that the players can see" if players else ""
        yield from (
            "",
            f"No rulings{hedge}: nothing was amended, undone, overridden or rolled again.",
        )
    yield from _findings("Rulings", rulings, most, several)
    yield from _findings("Responses in ordinary play", responses, most // 4, several)
    for title, kind in (("Contests", "contest"), ("The clock", "clock")):
        yield from _findings(title, [f for f in found.findings if f.kind == kind], most, several)
    yield from _dice(found.dice, full)
    yield from _luck(found.luck, most)
    deeds = sorted(found.creatures, key=lambda d: -d.dealt)
    if deeds:
        yield ""
        head = ("Who did what", "dealt", "taken", "healing", "healed", "hits", "crits")
        rows = map(_deeds_row, deeds[:most])
        yield from columns([[styled(word, bold=True) for word in head], *rows], " >>>>>>")
        yield from _more(len(deeds) - most)


def _deeds_row(d: Deeds) -> list[str]:
    figures = d.dealt, d.taken, d.healing, d.healed, f"{d.hits}/{d.attacks}", d.criticals
    return [f"  {d.name}", *map(str, figures)]


def _more(count: int) -> list[str]:
    return [styled(f"  and {count:,} more; --full lists them", dim=True)] if count > 0 else []


def _findings(title: str, findings: Sequence[Finding], most: int, several: bool) -> Iterator[str]:
    if not findings:
        return
    kinds = Counter(finding.kind for finding in findings)
    summary = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
    summary = summary if len(kinds) > 1 else str(len(findings))
    yield ""
    yield from wrapped(styled(f"{title}: ", bold=True), summary)
    pad = max(len(str(finding.action or "")) for finding in findings)
    for finding in findings[:most]:
        where = f"{finding.fight} " if several and finding.fight else ""
        by = f" [by {finding.by}]" if finding.by and finding.kind in _UNSIGNED else ""
        yield from wrapped(f"  {where}{finding.action or '':>{pad}}  ", finding.text + by)
    yield from _more(len(findings) - most)


def _dice(rows: Sequence[DiceRow], full: bool) -> Iterator[str]:
    """One screen holds the biased, then the best tested; a roller with too few is left out."""
    worth = [row for row in rows if not (row.roller or row.source) or row.verdict != "too few"]
    ranked = sorted(
        worth, key=lambda row: (row.verdict != "biased", row.verdict == "too few", -row.count)
    )
    shown = rows if full else [row for row in rows if row in ranked[:_MOST_DICE]]
    if not shown:
        return
    names = _shortened({row.roller or "everyone" for row in shown})
    head = ("Dice", "", "", "count", "mean", "low to high", "chi2", "p", "")
    table: list[Sequence[str]] = [[styled(word, bold=True) for word in head]]
    for row in shown:
        tested = has_chi_square(row)
        table.append((
            f"  d{row.sides}", names[row.roller or "everyone"], row.source or "", f"{row.count:,}",
            f"{row.mean:.2f}", _histogram(row.histogram), f"{row.chi2:.1f}" if tested else "",
            f"{row.p:.2g}" if tested else "",
            styled(row.verdict, fg="red" if row.verdict == "biased" else None),
        ))  # fmt: skip
    yield from ("", *columns(table, "   >> >>"), *_more(len(rows) - len(shown)))


def _shortened(names: set[str]) -> dict[str, str]:
    """No two are cut to the same."""
    starts = Counter(name[:14] for name in names)
    return {name: name[:14] if starts[name[:14]] == 1 else name for name in names}


def _luck(found: Sequence[Luck], most: int) -> Iterator[str]:
    """One screen holds those furthest from the middle."""
    furthest = sorted(found, key=lambda luck: luck.chance)[:most]
    if shown := [(luck.name, luck.text) for luck in found if luck in furthest]:
        yield from ("", styled("Luck with the d20", bold=True), *columns(shown, "", "  "))
        yield from _more(len(found) - len(shown))


def _histogram(counts: Sequence[int]) -> str:
    bins = min(len(counts), 10 if len(counts) != 12 else 12)
    groups = [counts[n * len(counts) // bins : (n + 1) * len(counts) // bins] for n in range(bins)]
    heights = [sum(group) / len(group) for group in groups]
    blocks = " ▁▂▃▄▅▆▇█" if "utf" in (sys.stdout.encoding or "").lower() else " .,:-=+*#"
    return "".join(blocks[-int(-8 * height // (max(heights) or 1))] for height in heights)


def report(session: TerminalSession, output: str, players: bool) -> None:
    page = projections.report(session.fight, players=players)
    write_text(output, page)
    text = f"Wrote {output}; it opens in any browser, offline too."
    say_done(session, text, shapes.written(output))
