"""What can be asked of a fight. Each is decided against the timeline, as often as it takes."""

from contextlib import suppress
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from ..dice.commit_dice import CommitDice
from ..errors import MissingDie, Misuse, Refusal
from ..history import commits as c
from ..history.timeline import Timeline
from ..model.actions import Action, Add, newcomers
from ..model.state import State
from ..rules.context import NeedsTrigger
from ..schema import kinds
from ..text.matching import match_name, name_key
from .live import next_number, play_live

Ref = int | str
# A commit, and the state that results if it is known already.
Decided = tuple[c.Commit, State | None]


class Request(Struct, kw_only=True):
    why: str | None = None
    before: Ref | None = None
    after: Ref | None = None
    # Where it was written, such as a row of a roster.
    place: str = ""
    # Keeps the reason from the players.
    secret: bool = False
    # The faces that the table has been asked for.
    asked: c.Faces = {}
    # If it is optional, the requests beside it go on without it, and `refused` says why.
    optional: bool = False
    refused: Refusal | None = None

    def decide(self, timeline: Timeline, commit_dice: CommitDice) -> Decided:
        raise NotImplementedError

    @property
    def reason(self) -> str | None:
        return None if self.why is None else str(kinds.TEXT.clean(self.why))

    def amended(
        self,
        timeline: Timeline,
        commit_dice: CommitDice,
        amendment: c.Amendment,
        is_response: bool = False,
    ) -> c.Amended:
        from .amending import amend, respond

        if self.before is not None and self.after is not None:
            raise Misuse("An action has one place.", "Give --before or --after, not both.")
        sides = {"before": self.before, "after": self.after}
        numbers = {side: timeline.number_of(ref) for side, ref in sides.items() if ref is not None}
        amendment = replace(amendment, why=self.reason, secret=self.secret, **numbers)
        return (respond if is_response else amend)(timeline, amendment, commit_dice)


class Declare(Request):
    action: Action

    def decide(self, timeline: Timeline, commit_dice: CommitDice) -> Decided:
        action: Any = self.action
        is_response = getattr(action, "on", None) is not None
        if self.before is None and self.after is None and not is_response:
            try:
                return play_live(timeline, action, self.asked, commit_dice)
            except NeedsTrigger:
                is_response = True
        self.why, faces = getattr(action, "why", None), getattr(action, "faces", {})
        insertion = c.Amendment("insert", next_number(timeline), action, faces, self.asked)
        return self.amended(timeline, commit_dice, insertion, is_response), None


class Amend(Request):
    """If someone `can_ask` for a die that the action now lacks, that is no conflict."""

    ref: Ref
    declaration: Action | None
    changes: dict[str, Any]
    add: bool
    unset: list[str]
    can_ask: bool
    number: int = 0

    def decide(self, timeline: Timeline, commit_dice: CommitDice) -> Decided:
        from .revising import redeclared, revised

        # Once a face has been asked for, `last` stays the action that it was asked for.
        self.number = number = amended_number(timeline, self.number if self.asked else self.ref)
        changes = dict(self.changes)
        faces = changes.pop("faces", None) or getattr(self.declaration, "faces", {})
        old = timeline.track.action(number)
        declared = old if self.declaration is None else redeclared(old, self.declaration)
        action: Any = revised(declared, changes, self.add, self.unset)
        if self.add:
            amendment = c.Amendment("add", number, action, added=_with(faces, self.asked))
        else:
            amendment = c.Amendment("amend", number, action, faces, self.asked)
        commit = self.amended(timeline, commit_dice, amendment)
        subject = next(entry for entry in commit.entries if entry.number == number)
        for conflict in subject.conflicts if self.can_ask else ():
            if conflict.kind == "die" and not conflict.accepted:
                raise MissingDie(conflict.sides, conflict.who, conflict.purpose)
        return commit, None


def amended_number(timeline: Timeline, ref: Ref) -> int:
    """Where no action has that label, a creature's name means its `add`."""
    try:
        return timeline.number_of(ref)
    except Refusal:
        adds = [(e.number, e.action) for e in timeline.entries if isinstance(e.action, Add)]
        numbers = {add.name: number for number, add in adds if add.name}
        numbers |= {name: number for number, add in adds for name in newcomers(add)}
        if not str(ref).strip().isdigit() and name_key(str(ref)) not in timeline.labels:
            with suppress(Refusal):
                return numbers[match_name(str(ref), numbers, "creature", "")]
        raise


def _with(faces: c.Faces, asked: c.Faces) -> c.Faces:
    """Those asked for come after those given; the empty qualifiers keep their keys apart."""
    return {**faces, **{f"::{die}": more for die, more in asked.items()}} if asked else faces


class Close(Request):
    how: Literal["drop", "accept"]
    ref: Ref

    def decide(self, timeline: Timeline, commit_dice: CommitDice) -> Decided:
        amendment = c.Amendment(self.how, timeline.number_of(self.ref))
        return self.amended(timeline, commit_dice, amendment), None


class Contest(Request):
    ref: Ref
    text: str

    def decide(self, timeline: Timeline, commit_dice: CommitDice) -> Decided:
        if not (text := kinds.TEXT.clean(self.text).strip()):
            raise Refusal("A contest needs its grounds.", 'For example: contest 7 "I had cover"')
        return c.Objection(timeline.number_of(self.ref), text), None


class Undo(Request):
    steps: int
    to: Ref | None

    def decide(self, timeline: Timeline, commit_dice: CommitDice) -> Decided:
        if self.to is None:
            return c.Undone(kinds.whole(self.steps), self.reason, self.secret), None
        number = timeline.number_of(self.to)
        steps = next(
            count
            for count, step in enumerate(reversed(timeline.done))
            if step.number == number and step.recorded
        )
        if not steps:
            raise Refusal(f"Action {number} is the latest already.", "Plain `undo` takes it back.")
        return c.Undone(steps, self.reason, self.secret), None


class Redo(Request):
    steps: int

    def decide(self, timeline: Timeline, commit_dice: CommitDice) -> Decided:
        return c.Redone(kinds.whole(self.steps), self.reason, self.secret), None
