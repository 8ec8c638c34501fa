"""From a request to change the past to the commit that holds what changed."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..dice.action_dice import ActionDice
from ..dice.commit_dice import CommitDice
from ..errors import Refusal
from ..history.commits import Amended, Amendment
from ..history.entry import Entry, Track
from ..history.timeline import Timeline
from ..model import actions as a
from ..model.fold import evolve
from ..model.outcomes import RoundStarted, TurnStarted
from ..model.state import State
from ..model.values import Turn
from ..rules import ruleset
from ..rules.ruleset import Ruleset
from .live import enter_faces, inherit_undone_dice, resolve
from .replay import Replay


def amend(timeline: Timeline, request: Amendment, commit_dice: CommitDice) -> Amended:
    if request.how == "accept":
        return _accept(timeline, request)
    return _Revision(timeline, request, commit_dice).commit()


def _version(state: State) -> int:
    return ruleset(state.opened.rules, state.opened.options).version


def _accept(timeline: Timeline, request: Amendment) -> Amended:
    number = request.number
    if number not in timeline.conflicted:
        raise Refusal(f"Action {number} has no conflict.", "`status` lists the conflicts.")
    entry = timeline.track[number]
    closed = replace(
        entry, conflicts=tuple(replace(conflict, accepted=True) for conflict in entry.conflicts)
    )
    return Amended(request, timeline.track.places[number], (closed,), (), _version(timeline.state))


def _replay_from(timeline: Timeline, place: int, commit_dice: CommitDice) -> Replay:
    past = Track(timeline.entries[:place], dict(timeline.track.places))
    return Replay(past, timeline.state_before(place), commit_dice)


class _Revision:
    def __init__(self, timeline: Timeline, request: Amendment, commit_dice: CommitDice) -> None:
        self.timeline = timeline
        self.request = request
        self.commit_dice = commit_dice

    def commit(self) -> Amended:
        timeline = self.timeline
        self._check_drift()
        drafts, first = self._drafts()
        # From the action that opened the turn, which answers for it if it is left unplayed.
        start = next((p for p in range(first - 1, 0, -1) if timeline.entries[p].opens_a_turn), 0)
        replay = _replay_from(timeline, start, self.commit_dice)
        replay.subject, replay.prepare = self.request.number, self._prepare
        replay.subject_is_new = self.request.how == "insert"
        new = replay.run(drafts[start:])
        return self._only_changes(start, new, _version(replay.state))

    def _drafts(self) -> tuple[list[Entry], int]:
        """The actions as now declared, and the first place that the request touches."""
        timeline, request = self.timeline, self.request
        drafts, first = list(timeline.entries), len(timeline.entries)
        anchor = request.before or request.after
        if request.before == 1 or (request.number == 1 and (request.how == "drop" or anchor)):
            raise Refusal("Action 1 opens the fight and stays first.", "It can still be amended.")
        if anchor == request.number:
            raise Refusal("An action cannot move next to itself.", "Name another action.")
        if request.how == "insert":
            assert request.action
            subject = Entry(request.number, request.action)
        else:
            first = timeline.track.places[request.number]
            subject = drafts.pop(first)
            if request.action is None:
                return drafts, first
            if isinstance(request.action, a.New) != (request.number == 1):
                raise Refusal("Action 1, and no other, is `new`.", "Amend its options instead.")
            subject = replace(
                subject, action=request.action, revision=subject.revision + 1, replay_guards={}
            )
        if anchor is None:
            drafts.insert(first, subject)
            return drafts, first
        at = timeline.track.places[anchor]
        turn, paused = self._setting(at, subject.action)
        place = at - (at > first) + (request.after is not None)
        drafts.insert(place, replace(subject, turn=turn, paused=paused))
        return drafts, min(first, place)

    def _setting(self, at: int, action: a.Action) -> tuple[Turn, bool]:
        """The turn that an action falls in next to this place, and whether reactions wait there."""
        entries = self.timeline.entries
        anchor = entries[at]
        if self.request.before:
            return anchor.turn, anchor.paused
        state = self.timeline.state_before(at)
        evolve(state, anchor.outcomes)
        lapsed = any(auto_pass.kind == "reaction" for auto_pass in anchor.auto_passes)
        paused = bool(state.windows) and (not lapsed or isinstance(action, a.React | a.Pass))
        if not (anchor.opens_a_turn or isinstance(anchor.action, a.Next)):
            return anchor.turn, paused
        # Several unplayed turns may follow one `next`. A creature's action goes to its own.
        opened, actor = state.turn, a.author(action)
        if opened.who == actor or not (isinstance(action, a.Deed) or action.cost):
            return opened, paused
        for entry in entries[at:]:
            if entry is not anchor and entry.opens_a_turn:
                break
            for auto_pass in entry.auto_passes:
                for outcome in auto_pass.outcomes:
                    if isinstance(outcome, TurnStarted | RoundStarted):
                        evolve(state, [outcome])
                        if state.acting == actor:
                            return state.turn, False
        return opened, paused

    def _prepare(self, draft: Entry, state: State) -> tuple[Entry, Ruleset, ActionDice]:
        """Names are resolved against the fight as it stands where the action falls."""
        request, timeline = self.request, self.timeline
        rules, resolver, action = resolve(
            timeline, state, draft.action, draft.number, self.commit_dice
        )
        faces, added = resolver.faces(request.faces, action), resolver.faces(request.added, action)
        self.request = replace(request, action=action, faces=faces, added=added)
        draft = replace(draft, action=action)
        action_dice = ActionDice.holding(self.commit_dice, draft.number, draft.dice)
        if request.how == "insert":
            follows = inherit_undone_dice(timeline, action, draft.turn, action_dice, rules, faces)
            draft = replace(draft, follows=follows)
        enter_faces(action_dice, rules, faces, added)
        return draft, rules, action_dice

    def _only_changes(self, start: int, new: Sequence[Entry], version: int) -> Amended:
        track = self.timeline.track
        old = track.entries[start:]
        same = next(
            (p for p, (was, now) in enumerate(zip(old, new, strict=False)) if was != now),
            min(len(old), len(new)),
        )
        since, old, new = start + same, old[same:], new[same:]
        changed = tuple(e for e in new if e.number not in track or track[e.number] != e)
        first = track.entries[since - 1].number if since else 0
        kept = set(_links(first, old))
        links = tuple(link for link in _links(first, new) if link not in kept)
        return Amended(self.request, since, changed, links, version)

    def _check_drift(self) -> None:
        """Never mix an amendment with what a newer version of the rules would change by itself."""
        timeline, request = self.timeline, self.request
        current = _version(timeline.state)
        for step in reversed(timeline.done):
            if step.commit.rules_version != current:
                break
            if step.number == 1:
                return
        bare = request.number == 1 and request.action == timeline.entries[0].action
        replayed = _replay_from(timeline, 0, CommitDice(timeline.ledger, dry=True)).run(
            timeline.entries
        )
        pairs = zip(timeline.entries, replayed, strict=True)
        differing = next((was.number for was, now in pairs if was != now), None)
        if differing and not bare:
            raise Refusal(
                f"This fight was decided by another version of the rules, and action {differing} "
                "would change even without this amendment.",
                "`amend 1 --dry-run` shows how, and `amend 1` judges it again; then amend it.",
            )


def _links(first: int, entries: Sequence[Entry]) -> list[tuple[int, int]]:
    numbers = [entry.number for entry in entries]
    return list(zip(numbers, [first, *numbers], strict=False))
