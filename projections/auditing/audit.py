"""The audit of a fight, a whole log, an export or another tool's log."""

import os
import re
from collections.abc import Callable, Sequence
from itertools import count
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ...core.app.fight import Fight
from ...core.app.log import Log, open_log
from ...core.dice.die import Die
from ...core.errors import Refusal, require
from ...core.files.exports import export_lines, is_export
from ...core.files.paths import AnyPath, as_path, is_database
from ...core.files.textfile import read_text
from ...core.model.viewer import THE_PLAYERS, THE_REFEREE, Viewer
from ...core.stores.store import COMMIT_TOPIC, Row
from ...core.text.phrasing import counted
from ..view import View
from ..visibility.bands import SEEDED
from .fairness import dice_rows, rows_in_order
from .findings import FAULTS, Audit, Deeds, Finding
from .headline import luck_of, of_dice, of_rulings, unaccused
from .inspection import Inspection, count_deeds

if TYPE_CHECKING:
    from .chatlogs import RollLog

Progress = Callable[[int, int], None]


def audit(
    subject: Fight | Log | AnyPath,
    *,
    seal: str | None = None,
    die: int | None = None,
    column: str | None = None,
    progress: Progress | None = None,
    players: bool = False,
    viewer: Viewer = THE_REFEREE,
) -> Audit:
    """Check the record, list the rulings and test the dice.

    `seal` is one shared earlier, which must be in the chain. `die` gives the sides for a file that
    holds only faces, and `column` the heading of a spreadsheet's faces. `progress` is told now and
    then how much is done, and of how much. Only a fight can be audited for the `players`.
    """
    require(seal, str | None, "A seal", "Give it as text.")
    require(die, int | None, "The die", "Give its number of sides.")
    require(column, str | None, "The column", "Give its heading.")
    require(progress, Callable | None, "`progress`", "Give a function of two numbers.")
    if seal is not None and not re.fullmatch("[0-9a-f]{12,64}", seal := seal.strip().lower()):
        raise Refusal("That is not a seal.", "Give all of it, or its first 12 characters or more.")
    if players or viewer != THE_REFEREE:
        if not isinstance(subject, Fight):
            raise Refusal("--players is for one fight in the log.", "Choose it with --fight.")
        _ours(die, column)
        return _audit_for(subject, THE_PLAYERS if players else viewer, seal, progress)
    if isinstance(subject, Fight | Log):
        _ours(die, column)
        if isinstance(subject, Fight):
            return _audit_fights(subject.name, [(subject.name, subject._rows)], seal, progress)
        fights = [(f.name, f._rows) for f in subject._every_fight() or [subject.fight()]]
        return _audit_fights(counted(len(fights), "fight"), fights, seal, progress)
    name = as_path(subject)
    is_folder = os.path.isdir(name)
    if not is_folder and is_database(name):
        with open_log(name) as log:
            return audit(log, seal=seal, die=die, column=column, progress=progress)
    text = "" if is_folder else read_text(name)
    if not is_export(text):
        from .chatlogs import read_folder, read_rolls

        if seal:
            raise Refusal(
                f"{name} is not a fightlog export, so it has no seal.", "Leave out --seal."
            )
        if is_folder:
            return _audit_rolls(name, read_folder(name, die, progress, column))
        return _audit_rolls(name, read_rolls(text, name, die, progress, column))
    _ours(die, column)
    rows = [Row(n, COMMIT_TOPIC, line) for n, (_, line) in enumerate(export_lines(text), 1)]
    return _audit_fights(name, [(None, lambda: rows)], seal, progress)


def _ours(die: int | None, column: str | None) -> None:
    if die is not None:
        raise Refusal("--die is for a file that holds only faces.", "Leave it out.")
    if column is not None:
        raise Refusal("--column is for a spreadsheet of rolls.", "Leave it out.")


def _audit_for(fight: Fight, viewer: Viewer, seal: str | None, progress: Progress | None) -> Audit:
    from .players import players_audit

    whole = _audit_fights(fight.name, [(fight.name, fight._rows)], seal, progress)
    if not whole.ok:
        faults = tuple(finding for finding in whole.findings if finding.kind == "seal")
        cause = faults[0].text if faults else "The referee's audit names the place."
        return Audit(False, f"The record is broken. {cause}", fight.name, 0, 0, faults, ())
    record = "The record is whole: every commit is sealed, and was decided again."
    record += " The seal given is in the chain." if seal else ""
    with fight._reading() as timeline:
        commits = timeline.commits[:]
    return players_audit(whole, View(fight, viewer=viewer), commits, record)


def _audit_fights(
    subject: str,
    fights: Sequence[tuple[str | None, Callable[[], Sequence[Row]]]],
    seal: str | None,
    progress: Progress | None,
) -> Audit:
    findings: list[Finding] = []
    rolled: list[Die] = []
    deeds: dict[str, Deeds] = {}
    checked = unchecked = 0
    sealed, last_seal, seeded = "", None, False
    for done, (name, read) in enumerate(fights):
        rows = read()
        inspection = Inspection(rows, _stepper(progress, done, len(fights), len(rows)))
        timeline = inspection.timeline
        findings += [replace(finding, fight=name) for finding in inspection.findings]
        rolled += inspection.dice()
        deeds |= {who: deeds.get(who, Deeds(who)) for who in timeline.state.creatures}
        count_deeds(timeline.entries, deeds)
        checked, unchecked = checked + inspection.checked, unchecked + inspection.unchecked
        last_seal, seeded = timeline.seal, seeded or inspection.seeded
        for place, known in enumerate(timeline.seals, 1) if seal else ():
            if known.startswith(str(seal)):
                sealed = f"The seal given is that of commit {place} of {len(rows)}."
    if seal and not sealed:
        text = f"The seal {seal[:12]} is not in the chain: the log was cut short or rewritten."
        findings.append(Finding("seal", None, text))
    findings.sort(key=lambda finding: finding.kind not in FAULTS)
    faults = [finding for finding in findings if finding.kind in FAULTS]
    dice = rows_in_order(rolled)
    if faults:
        where = f"{faults[0].fight}: " if len(fights) > 1 and faults[0].fight else ""
        verdict = f"The record is broken. {where}{faults[0].text}"
    else:
        record = f"The record is whole: {counted(checked, 'commit')} sealed and decided again."
        said = (record, sealed, of_rulings(findings), of_dice(dice), SEEDED if seeded else "")
        verdict = " ".join(filter(None, said))
    only_seal = last_seal if len(fights) == 1 and not faults else None
    return Audit(
        not faults, verdict, subject, checked, unchecked, tuple(findings), dice,
        tuple(deeds.values()), only_seal, luck_of(dice), seeded,
    )  # fmt: skip


def _stepper(progress: Progress | None, done: int, fights: int, rows: int) -> Callable[[], None]:
    steps = count(1)

    def step() -> None:
        if progress and ((seen := next(steps)) % 100 == 0 or seen == rows):
            progress(done * 1000 + seen * 1000 // rows, fights * 1000)

    return step


def _audit_rolls(name: str, rolls: "RollLog") -> Audit:
    dice = dice_rows(rolls.tally)
    said, luck = of_dice(dice), luck_of(dice)
    if rolls.lacks_faces:
        said, dice, luck = *unaccused(dice), ()
    if rolls.wrong:
        verdict = f"The arithmetic is wrong in {len(rolls.wrong):,} of {rolls.checked:,} rolls."
    elif rolls.checked:
        verdict = f"All {counted(rolls.checked, 'total')} that could be checked add up."
    else:
        verdict = "There are no totals to check."
    if rolls.unchecked:
        verdict += f" {counted(rolls.unchecked, 'roll')} could not be checked."
    findings = tuple(Finding("wrong", None, text) for text in rolls.wrong)
    verdict = " ".join((verdict, said, *rolls.notes))
    return Audit(
        not findings, verdict, f"{name} ({rolls.kind})", rolls.checked, rolls.unchecked, findings,
        dice, luck=luck,
    )  # fmt: skip
