"""Going through one fight's commits in order, and deciding each again."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from ...core.app.journal import check_row
from ...core.app.receipt import open_conflicts
from ...core.dice.commit_dice import CommitDice
from ...core.dice.die import Die
from ...core.dice.sources import Recorded
from ...core.engine.amending import amend
from ...core.engine.live import play_live
from ...core.errors import Refusal, StoreError
from ...core.history import commits as c
from ...core.history.codec import open_line
from ...core.history.entry import Entry
from ...core.history.timeline import Timeline
from ...core.model import actions as a
from ...core.model.outcomes import Attacked, Damaged, Healed
from ...core.model.values import REFEREE
from ...core.rules.versions import VERSION
from ...core.stores.store import Row
from ..narration.contests import answered
from ..scenes import disputes_in, first_stamps
from .findings import Deeds, Finding
from .rulings import contested, left_over, rulings_in


class Inspection:
    """Stops at the first bad commit: nothing after it can be vouched for."""

    def __init__(self, rows: Sequence[Row], step: Callable[[], None]) -> None:
        self.timeline = Timeline()
        self.findings: list[Finding] = []
        self.checked = 0
        # Whether it ever was: an amendment may have taken the seed away.
        self.seeded = False
        self._dice: dict[int, Die] = {}
        self._mistyped: set[int] = set()
        fault = None
        for row in rows:
            if fault := self._inspect(row):
                break
            step()
        self.unchecked = len(rows) - self.checked
        timeline = self.timeline
        self.findings[:0] = [fault] if fault else []
        self.findings += left_over(timeline, open_conflicts(timeline.in_conflict()))
        if timeline.contests:
            disputes = disputes_in(timeline, None, len(timeline.commits))
            self.findings += contested(answered(disputes, first_stamps(timeline)))

    def _inspect(self, row: Row) -> Finding | None:
        timeline = self.timeline
        place = len(timeline.commits) + 1
        try:
            check_row(row, place)
            seal, commit = open_line(timeline.seal, row.line)
        except StoreError as error:
            told = error.commit if isinstance(error, c.BrokenChain) else None
            return self._fault("broken", told, error.reason.rstrip("."))
        try:
            if problem := self._judge_again(commit):
                return self._fault("wrong", commit, problem)
            rulings = list(rulings_in(timeline, commit))
            timeline.apply(commit, seal)
            self.seeded |= timeline.state.opened.seed is not None
        except Refusal as refusal:
            self.timeline = timeline.as_it_was(place - 1)
            return self._fault("wrong", commit, f"it could not have been recorded: {refusal}")
        except (LookupError, ValueError, TypeError, AssertionError, StopIteration):
            # A forger who works out the hashes again can store anything of the right shape.
            self.timeline = timeline.as_it_was(place - 1)
            return self._fault("wrong", commit, "it makes no sense in its place")
        self.findings += rulings
        self._count_dice(commit)
        return None

    def _fault(self, kind: str, commit: c.Commit | None, problem: str) -> Finding:
        number = self.timeline.last_number + 1
        if isinstance(commit, c.Amended):
            number, what = commit.amendment.number, "the amendment of action {}"
        elif isinstance(commit, c.Objection):
            number, what = commit.number, "the contest of action {}"
        elif isinstance(commit, c.Undone | c.Redone):
            number, what = number - 1, "the undo or redo after action {}"
        else:
            what = "action {}" if commit else "where action {} should be"
        place = len(self.timeline.commits) + 1
        return Finding(
            kind, number, f"Commit {place}, {what.format(number)}: {problem.rstrip('.')}."
        )

    def _judge_again(self, commit: c.Commit) -> str | None:
        """Why the rules and its recorded dice do not give this commit, if they do not."""
        timeline = self.timeline
        if isinstance(commit, c.Played | c.Amended):
            if commit.rules_version > VERSION:
                return "it claims a newer version of the rules; upgrade fightlog to check it"
            dice = [die for entry in c.entries_of(commit) for die in entry.all_dice]
            rolled = Recorded({die.id: die.face for die in dice if die.source == "engine"})
            # Its claim counts only where a version may be chosen: `new`, and a bare `amend 1`.
            commit_dice, claimed = CommitDice(timeline.ledger, rolled), commit.rules_version
            again: c.Played | c.Amended
            if isinstance(commit, c.Played):
                declared = replace(commit.entry.action, faces=commit.faces)
                again = play_live(timeline, declared, commit.asked, commit_dice, claimed)[0]
            else:
                again = amend(timeline, commit.amendment, commit_dice, claimed)
            if again.rules_version != claimed:
                return f"it claims version {claimed} of the rules, which is not the fight's"
            if again != replace(commit, stamp=None):
                if dice != [die for entry in c.entries_of(again) for die in entry.all_dice]:
                    return "its dice are not those that the seed, the table or the rules gave"
                return "its result does not follow from its dice and the rules"
        elif isinstance(commit, c.Objection) and commit.number not in timeline.track:
            return "there was no such action to contest"
        self.checked += 1
        return None

    def _count_dice(self, commit: c.Commit) -> None:
        for entry in c.entries_of(commit):
            for die in entry.all_dice:
                known = self._dice.get(die.id)
                if known is None or (known.use == "spare" and die.use != "spare"):
                    self._dice[die.id] = replace(
                        die, who=die.who or a.author(entry.action) or REFEREE
                    )
                replaced = self._dice.get(die.replaces or 0)
                if replaced and replaced.source == "entered" and isinstance(commit, c.Amended):
                    self._mistyped.add(replaced.id)

    def dice(self) -> list[Die]:
        """Every face once, but for typos: those corrected, and corrections that were undone."""
        standing = {die.id for entry in self.timeline.entries for die in entry.all_dice}
        restored = self._mistyped & standing
        typos = self._mistyped | {d.id for d in self._dice.values() if d.replaces in restored}
        return [die for die in self._dice.values() if die.id in standing or die.id not in typos]


def count_deeds(entries: Iterable[Entry], deeds: dict[str, Deeds]) -> None:
    def of(name: str) -> Deeds:
        return deeds.setdefault(name, Deeds(name))

    for entry in entries:
        for outcome in entry.all_outcomes:
            if isinstance(outcome, Damaged):
                of(outcome.who).taken += outcome.amount
                if outcome.by:
                    of(outcome.by).dealt += outcome.amount
            elif isinstance(outcome, Healed):
                of(outcome.who).healed += outcome.gained
                if outcome.by:
                    of(outcome.by).healing += outcome.gained
            elif isinstance(outcome, Attacked) and outcome.how not in (
                "confirm",
                "cleave",
                "cover",
            ):
                striker = of(outcome.who)
                striker.attacks += 1
                striker.hits += outcome.verdict != "miss"
                striker.criticals += outcome.verdict == "crit"
