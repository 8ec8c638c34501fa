"""The actions and outcomes now in force, as the commits so far have left them."""

from bisect import bisect
from collections.abc import Hashable, Iterable, Sequence

from msgspec import Struct

from ..dice.die import Ledger
from ..errors import Refusal
from ..model import actions as a
from ..model.fold import evolve
from ..model.state import State
from ..model.values import Turn
from ..text.matching import name_key, suggestion
from ..text.phrasing import clipped, counted
from .commits import Amended, BrokenChain, Commit, Objection, Played, Redone, Undone
from .entry import Entry, Track

_CHECKPOINT = 64


class Step(Struct, frozen=True, gc=False):
    """What one action or amendment did: from the place `since`, `old` became `new`."""

    commit: Played | Amended
    since: int
    old: Sequence[Entry]
    new: Sequence[Entry]
    # The commit's place among all commits.
    index: int

    @property
    def number(self) -> int:
        commit = self.commit
        return commit.entry.number if isinstance(commit, Played) else commit.amendment.number

    @property
    def recorded(self) -> Entry | None:
        """The action that it brought in, if it is not an amendment of an older one."""
        commit = self.commit
        if isinstance(commit, Played):
            return commit.entry
        inserted = commit.amendment.how == "insert"
        return next(e for e in commit.entries if e.number == self.number) if inserted else None


def inheritance_key(action: a.Action, turn: Turn) -> Hashable:
    """Equal for an undone action and one that may inherit its dice."""
    rollers = a.targets(action) if not isinstance(action, a.Deed | a.Damage | a.Heal) else ()
    return turn, type(action), a.author(action), rollers, getattr(action, "what", None)


class Timeline:
    def __init__(self) -> None:
        self.commits: list[Commit] = []
        self.seals: list[str] = []
        self.seal = ""
        self.track = Track([], {})
        self.ledger = Ledger()
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self.last_number = 0
        # The latest version of each action that is undone or dropped.
        self.retired: dict[int, Entry] = {}
        self.inheritable: dict[Hashable, list[Entry]] = {}
        self.conflicted: set[int] = set()
        self.labels: dict[str, int] = {}
        # Each objection, by its place among all commits.
        self.contests: dict[int, Objection] = {}
        self._checkpoints = [State()]
        self._head = self._checkpoints[0]
        self._folded = 0

    @property
    def entries(self) -> list[Entry]:
        return self.track.entries

    def in_conflict(self) -> list[Entry]:
        places = sorted([self.track.places[number] for number in self.conflicted])
        return [self.track.entries[place] for place in places]

    @property
    def rules_version(self) -> int:
        """The version that the fight is played under; 0 before it is opened."""
        return self.done[-1].commit.rules_version if self.done else 0

    def answer_to(self, contest: int) -> Step | None:
        """The first amendment in force, since that objection, of the action that it contests."""
        number = self.contests[contest].number
        later = self.done[bisect(self.done, contest, key=lambda step: step.index) :]
        return next((step for step in later if step.number == number), None)

    def open_contests(self) -> dict[int, Objection]:
        contests = self.contests.items()
        return {n: c for n, c in contests if c.number in self.track and not self.answer_to(n)}

    # Applying commits

    def apply(self, commit: Commit, seal: str, state: State | None = None) -> None:
        """`state` spares folding an action whose result the caller already has."""
        index = len(self.commits)
        if isinstance(commit, Played):
            entry, place = commit.entry, len(self.track.entries)
            self.done.append(Step(commit, place, (), (entry,), index))
            self._enter(entry)
            self._number(entry, commit)
            if state is not None and self._folded == place:
                self._reach(place + 1, state)
        elif isinstance(commit, Amended):
            old, new = self.entries[commit.since :], self._amended(commit)
            self.done.append(Step(commit, commit.since, old, new, index))
            self._splice(commit.since, new)
            if inserted := self.done[-1].recorded:
                self._number(inserted, commit)
        elif isinstance(commit, Objection):
            self.contests[index] = commit
        else:
            self._retrace(commit)
        if self.undone and isinstance(commit, Played | Amended):
            self.undone = []
        self.commits.append(commit)
        self.seals.append(seal)
        self.seal = seal

    def as_it_was(self, commits: int) -> "Timeline":
        """A new timeline of only so many commits."""
        earlier = Timeline()
        for commit, seal in zip(self.commits[:commits], self.seals, strict=False):
            earlier.apply(commit, seal)
        return earlier

    def _number(self, entry: Entry, commit: Commit) -> None:
        if entry.number != self.last_number + 1:
            raise BrokenChain(f"action {entry.number} is out of sequence", commit)
        self.last_number = entry.number
        if entry.follows:
            self._end_inheritance(entry.follows, entry)

    def _amended(self, commit: Amended) -> list[Entry]:
        """The entries from `since` on, as the amendment leaves them."""
        old = self.entries[commit.since :]
        versions = {entry.number: entry for entry in (*old, *commit.entries)}
        first = self.entries[commit.since - 1].number if commit.since else 0
        follows = dict(zip((e.number for e in old), (first, *versions), strict=False))
        follows.update(commit.links)
        if commit.amendment.how == "drop":
            follows.pop(commit.amendment.number, None)
        next_after = {before: number for number, before in follows.items()}
        new, number = [], first
        while number := next_after.pop(number, 0):
            if number in versions:
                new.append(versions[number])
        if len(new) != len(follows):
            raise BrokenChain("its order of actions does not join up", commit)
        return new

    def _retrace(self, commit: Undone | Redone) -> None:
        try:
            steps = self.steps_of(commit)
        except Refusal:
            raise BrokenChain("it steps over what is not there", commit) from None
        for step in steps:
            entry = step.recorded
            if isinstance(commit, Redone):
                self.done.append(self.undone.pop())
                self._splice(step.since, step.new)
                if entry:
                    self._end_inheritance(entry.number, entry)
                continue
            self.undone.append(self.done.pop())
            if isinstance(step.commit, Amended):
                self._forget_corrections(step.commit)
            self._splice(step.since, step.old)
            if entry:
                self.inheritable.setdefault(inheritance_key(entry.action, entry.turn), []).append(
                    entry
                )

    def steps_of(self, commit: Undone | Redone) -> list[Step]:
        """What it would step over, in that order."""
        undoing = isinstance(commit, Undone)
        stack, most = (
            (self.done, len(self.done) - 1) if undoing else (self.undone, len(self.undone))
        )
        verb = "undo" if undoing else "redo"
        if most < 1:
            hint = (
                "Only the opening is left." if undoing else "A new action ends the chance to redo."
            )
            raise Refusal(f"There is nothing to {verb}.", hint)
        if not 1 <= commit.steps <= most:
            raise Refusal(
                f"There {'is' if most == 1 else 'are'} only {counted(most, 'step')} to {verb}.",
                f"Give --steps from 1 to {most}.",
            )
        return stack[: -commit.steps - 1 : -1]

    def _forget_corrections(self, commit: Amended) -> None:
        for entry in commit.entries:
            for die in entry.all_dice:
                if die.replaces and commit.amendment.faces:
                    self.ledger.forget(die)

    def _end_inheritance(self, number: int, heir: Entry) -> None:
        undone_entries = self.inheritable.get(inheritance_key(heir.action, heir.turn), [])
        undone_entries[:] = [entry for entry in undone_entries if entry.number != number]

    def _splice(self, since: int, new: Sequence[Entry]) -> None:
        entries = self.track.entries
        old: dict[int, Entry] = {}
        if since < len(entries):
            old = {entry.number: entry for entry in entries[since:]}
            del entries[since:]
            self.retired.update(old)
            self.conflicted.difference_update(old)
            del self._checkpoints[since // _CHECKPOINT + 1 :]
            if self._folded > since:
                self._head = self._checkpoints[-1]
                self._folded = (len(self._checkpoints) - 1) * _CHECKPOINT
        for entry in new:
            self.retired.pop(entry.number, None)
            self._enter(entry, known=old.get(entry.number) is entry)

    def _enter(self, entry: Entry, known: bool = False) -> None:
        self.track.append(entry)
        if (entry.dice or entry.auto_passes) and not known:
            self.ledger.enter(entry.all_dice if entry.auto_passes else entry.dice)
        if entry.conflicts and not all(conflict.accepted for conflict in entry.conflicts):
            self.conflicted.add(entry.number)
        if entry.action.label:
            self.labels[name_key(entry.action.label)] = entry.number

    def preview(self, commit: Amended | Undone | Redone) -> tuple[int, Sequence[Entry]]:
        """The place from which the commit would change the timeline, and what would stand there."""
        if isinstance(commit, Amended):
            return commit.since, self._amended(commit)
        steps = self.steps_of(commit)
        since = min(step.since for step in steps)
        entries = self.entries[since:]
        for step in steps:
            entries[step.since - since :] = step.old if isinstance(commit, Undone) else step.new
        return since, entries

    # The state at any place

    @property
    def state(self) -> State:
        """The state now. Fork it before folding further."""
        if self._folded < len(self.track.entries):
            state = self._head.fork()
            entries, folded = self.track.entries, self._folded
            while folded < len(entries):
                mark = len(self._checkpoints) * _CHECKPOINT
                fold_entries(state, entries[folded:mark])
                folded = min(mark, len(entries))
                self._reach(folded, state.fork())
        return self._head

    def _reach(self, place: int, state: State) -> None:
        self._head, self._folded = state, place
        if place == len(self._checkpoints) * _CHECKPOINT:
            self._checkpoints.append(state)

    def state_before(self, place: int) -> State:
        """A state of the caller's own."""
        if place == self._folded:
            return self._head.fork()
        if place > self._folded:
            self.state  # noqa: B018
        mark = place // _CHECKPOINT
        state = self._checkpoints[mark].fork()
        fold_entries(state, self.entries[mark * _CHECKPOINT : place])
        return state

    def seals_by_action(self) -> dict[int, str]:
        """For each action in force, the seal of the last commit that shaped the fight up to it."""
        seals, end = {}, len(self.entries)
        for step in reversed(self.done):
            for entry in self.entries[step.since : end]:
                seals[entry.number] = self.seals[step.index]
            end = min(end, step.since)
        return seals

    # References

    def labelled(self, label: str) -> int | None:
        """The action in force that has this label."""
        number = self.labels.get(name_key(label), 0)
        current = number in self.track and self.track.action(number).label
        return number if current and name_key(current) == name_key(label) else None

    def number_of(self, ref: int | str, retired: bool = False) -> int:
        """The action that a number, a label or `last` refers to."""
        text = str(ref).strip()
        if name_key(text) == "last":
            number = next(n for n in range(self.last_number, 0, -1) if n in self.track)
        elif text.isascii() and text.isdigit() and len(text) < 10:
            number = int(text)
            if not 1 <= number <= self.last_number:
                raise Refusal(f"There is no action {number}.", "`log` shows the numbers.")
        else:
            number = self.labelled(text) or self.labels.get(name_key(text), 0)
            if not number or (number in self.track and not self.labelled(text)):
                known = [label for entry in self.entries if (label := entry.action.label)]
                hint = suggestion(text, known, "Give its number, its --label or `last`.")
                raise Refusal(f"No action is labelled '{clipped(text)}'.", hint)
        if number not in self.track and not retired:
            raise Refusal(
                f"Action {number} is undone or dropped.", f"`explain {number}` still shows it."
            )
        return number


def fold_entries(state: State, entries: Iterable[Entry]) -> None:
    for entry in entries:
        try:
            evolve(state, entry.all_outcomes if entry.auto_passes else entry.outcomes)
        except (KeyError, ValueError):
            raise BrokenChain(f"Action {entry.number} does not fit those before it.") from None
