"""From a request to change the past to the commit that holds what changed."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct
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
from ..rules.ruleset import Ruleset
from ..rules.versions import VERSION
from .live import enter_faces, inherit_undone_dice, resolve
from .replay import Replay
from .responses import NoTrigger, candidates, trigger_of, with_trigger


def amend(
    timeline: Timeline, request: Amendment, commit_dice: CommitDice, newest: int = VERSION
) -> Amended:
    """Under the fight's own rules, but that a bare `amend 1` moves it to the `newest`."""
    if request.how == "accept":
        return _accept(timeline, request)
    bare = replace(request, why=None, secret=False) == Amendment(
        "amend", 1, timeline.entries[0].action
    )
    version = max(newest, timeline.rules_version) if bare else timeline.rules_version
    if isinstance(action := request.action, a.AbilityAction) and action.on is not None:
        request = replace(request, action=with_trigger(timeline, action, request.number))
    return _Revision(timeline, request, commit_dice, version).commit()


def respond(timeline: Timeline, request: Amendment, commit_dice: CommitDice) -> Amended:
    """Put a response after the action that it names, or the latest of this turn to set it off."""
    action = request.action
    assert isinstance(action, a.AbilityAction)
    if request.before or request.after or action.only_if:
        raise Refusal("A response comes within the action that it answers.", "Name that with --on.")
    for trigger, last in candidates(timeline, action):
        attempt = replace(request, action=replace(action, on=trigger), after=last)
        with suppress(*[NoTrigger] * (action.on is None)):
            return amend(timeline, attempt, CommitDice(commit_dice.ledger, commit_dice.source))
    name = action.spell if isinstance(action, a.Cast) else getattr(action, "what", "")
    raise Refusal(
        f"Nothing in this turn sets off {name} for {action.actor}.",
        "For an earlier action, add --on REF.",
    )


def _accept(timeline: Timeline, request: Amendment) -> Amended:
    number = request.number
    contested = any(contest.number == number for contest in timeline.open_contests().values())
    if number not in timeline.conflicted and not contested:
        raise Refusal(f"Action {number} has no conflict.", "`status` lists the conflicts.")
    entry = timeline.track[number]
    closed = replace(entry, conflicts=tuple(replace(c, accepted=True) for c in entry.conflicts))
    return Amended(request, timeline.track.places[number], (closed,), (), timeline.rules_version)


class _Revision(Struct):
    timeline: Timeline
    request: Amendment
    commit_dice: CommitDice
    version: int

    def commit(self) -> Amended:
        timeline = self.timeline
        drafts, first = self._drafts()
        if (trigger := trigger_of(self.request.action)) in timeline.track:
            first = min(first, timeline.track.places[trigger] + 1)
        # From the action that opened the turn, which answers for it if it is left unplayed.
        start = next((p for p in range(first - 1, 0, -1) if timeline.entries[p].opens_a_turn), 0)
        past = Track(timeline.entries[:start], dict(timeline.track.places))
        replay = Replay(past, timeline.state_before(start), self.commit_dice, self.version)
        replay.subject, replay.prepare = self.request.number, self._prepare
        replay.subject_is_new = self.request.how == "insert"
        return self._only_changes(start, replay.run(drafts[start:]))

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
            timeline, state, draft.action, draft.number, self.commit_dice, self.version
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

    def _only_changes(self, start: int, new: Sequence[Entry]) -> Amended:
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
        return Amended(self.request, since, changed, links, self.version)


def _links(first: int, entries: Sequence[Entry]) -> list[tuple[int, int]]:
    numbers = [entry.number for entry in entries]
    return list(zip(numbers, [first, *numbers], strict=False))
