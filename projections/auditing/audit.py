"""The audit of a fight, a whole log, an export or another tool's log."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import count

from msgspec.structs import replace

from ...core.app.fight import Fight
from ...core.app.log import Log, open_log
from ...core.errors import Refusal, require
from ...core.files.exports import export_lines, is_export
from ...core.files.paths import AnyPath, as_path, is_database
from ...core.files.textfile import read_text
from ...core.model.outcomes import Overridden
from ...core.stores.store import COMMIT_TOPIC, Row
from ...core.text.phrasing import counted, listed
from ..view import View
from .fairness import DiceRow, FaceCounts, dice_rows
from .findings import FAULTS, Audit, Deeds, Finding
from .inspection import Inspection, count_deeds
from .rulings import forced, ruled

_WHOLE = "The record is whole: every commit is sealed, and was decided again."
_BROKEN = "The record is broken. The referee's audit names the place."
Progress = Callable[[int, int], None]


def audit(
    subject: Fight | Log | AnyPath,
    *,
    seal: str | None = None,
    die: int | None = None,
    progress: Progress | None = None,
) -> Audit:
    """Check the record, list the rulings and test the dice.

    `seal` is one shared earlier, which must be in the chain. `die` gives the sides for a file that
    holds only faces. `progress` is told now and then how much is done, and of how much.
    """
    require(seal, str | None, "A seal", "Give it as text.")
    require(die, int | None, "The die", "Give its number of sides.")
    require(progress, Callable | None, "`progress`", "Give a function of two numbers.")
    if seal is not None and not re.fullmatch("[0-9a-f]{12,64}", seal := seal.strip().lower()):
        raise Refusal("That is not a seal.", "Give all of it, or its first 12 characters or more.")
    if isinstance(subject, Fight | Log):
        _no_die(die)
        if isinstance(subject, Fight):
            return _audit_fights(subject.name, [(subject.name, subject._rows)], seal, progress)
        fights = [(f.name, f._rows) for f in subject._every_fight() or [subject.fight()]]
        return _audit_fights(counted(len(fights), "fight"), fights, seal, progress)
    name = as_path(subject)
    if is_database(name):
        with open_log(name) as log:
            return audit(log, seal=seal, die=die, progress=progress)
    text = read_text(name)
    if not is_export(text):
        if seal:
            raise Refusal(
                f"{name} is not a fightlog export, so it has no seal.", "Leave out --seal."
            )
        return _audit_rolls(text, name, die, progress)
    _no_die(die)
    rows = [Row(n, COMMIT_TOPIC, line) for n, (_, line) in enumerate(export_lines(text), 1)]
    return _audit_fights(name, [(None, lambda: rows)], seal, progress)


def _no_die(die: int | None) -> None:
    if die is not None:
        raise Refusal("--die is for a file that holds only faces.", "Leave it out.")


def _audit_fights(
    subject: str,
    fights: Sequence[tuple[str | None, Callable[[], Sequence[Row]]]],
    seal: str | None,
    progress: Progress | None,
) -> Audit:
    findings: list[Finding] = []
    tally: FaceCounts = Counter()
    deeds: dict[str, Deeds] = {}
    checked = unchecked = 0
    sealed, last_seal = None, None
    for done, (name, read) in enumerate(fights):
        rows = read()
        inspection = Inspection(rows, _stepper(progress, done, len(fights), len(rows)))
        timeline = inspection.timeline
        findings += [replace(finding, fight=name) for finding in inspection.findings]
        tally += inspection.tally()
        deeds |= {who: deeds.get(who, Deeds(who)) for who in timeline.state.creatures}
        count_deeds(timeline.entries, deeds)
        checked, unchecked = checked + inspection.checked, unchecked + inspection.unchecked
        last_seal = timeline.seal
        for place, known in enumerate(timeline.seals, 1) if seal else ():
            if known.startswith(str(seal)):
                sealed = f" The seal given is that of commit {place} of {len(rows)}."
    if seal and not sealed:
        text = f"The seal {seal[:12]} is not in the chain: the log was cut short or rewritten."
        findings.append(Finding("seal", None, text))
    findings.sort(key=lambda finding: finding.kind not in FAULTS)
    faults = [finding for finding in findings if finding.kind in FAULTS]
    dice = dice_rows(tally)
    if faults:
        where = f"{faults[0].fight}: " if len(fights) > 1 and faults[0].fight else ""
        verdict = f"The record is broken. {where}{faults[0].text}"
    else:
        verdict = f"The record is whole: {counted(checked, 'commit')} sealed and decided again."
        verdict += f"{sealed or ''} {_of_dice(dice)}"
    only_seal = last_seal if len(fights) == 1 and not faults else None
    return Audit(
        not faults, verdict, subject, checked, unchecked, tuple(findings), dice,
        tuple(deeds.values()), only_seal,
    )  # fmt: skip


def _stepper(progress: Progress | None, done: int, fights: int, rows: int) -> Callable[[], None]:
    steps = count(1)

    def step() -> None:
        if progress and ((seen := next(steps)) % 100 == 0 or seen == rows):
            progress(done * 1000 + seen * 1000 // rows, fights * 1000)

    return step


def _audit_rolls(text: str, name: str, die: int | None, progress: Progress | None) -> Audit:
    from .chatlogs import read_rolls

    rolls = read_rolls(text, name, die, progress)
    dice = dice_rows(rolls.tally)
    if rolls.wrong:
        verdict = f"The arithmetic is wrong in {len(rolls.wrong):,} of {rolls.checked:,} rolls."
    elif rolls.checked:
        verdict = f"All {counted(rolls.checked, 'total')} that could be checked add up."
    else:
        verdict = "There are no totals to check."
    if rolls.unchecked:
        verdict += f" {counted(rolls.unchecked, 'roll')} could not be checked."
    findings = tuple(Finding("wrong", None, text) for text in rolls.wrong)
    return Audit(
        not findings, f"{verdict} {_of_dice(dice)}", f"{name} ({rolls.kind})", rolls.checked,
        rolls.unchecked, findings, dice,
    )  # fmt: skip


def _of_dice(rows: Iterable[DiceRow]) -> str:
    tested = [row for row in rows if row.verdict != "too few"]
    biased = [row for row in tested if row.verdict == "biased"]
    named = [row for row in biased if row.roller] or biased
    if named:
        dice = dict.fromkeys(f"{row.roller or 'the table'}'s d{row.sides}" for row in named)
        return f"These dice look biased: {listed(dice)}."
    return "The dice look fair." if tested else "There are too few dice to test."


def players_audit(whole: Audit, view: View) -> Audit:
    """The referee's verdict, and otherwise only what the players' own log holds."""
    entries = [scene.entry for scene in view.scenes()]
    rolled = (die for entry in entries for die in entry.all_dice)
    dice = dice_rows(Counter((die.who, die.source, die.sides, die.face) for die in rolled))
    deeds = {name: Deeds(name) for name in view.state.creatures}
    count_deeds(entries, deeds)
    overrides = []
    for entry in entries:
        overrides += [
            forced(entry, x.objection) for x in entry.outcomes if isinstance(x, Overridden)
        ]
        if rule := getattr(entry.action, "rule", None):
            overrides.append(ruled(entry, rule))
    return Audit(
        whole.ok, f"{_WHOLE} {_of_dice(dice)}" if whole.ok else _BROKEN, view.name, 0, 0,
        tuple(overrides), dice, tuple(deeds.values()), whole.seal,
    )  # fmt: skip
