"""Responses are decided within the action that they answer, and stand right after it."""

from collections import deque
from collections.abc import Iterator

from msgspec.structs import replace

from ..dice.action_dice import ActionDice, seat
from ..errors import Refusal
from ..history.entry import Entry
from ..history.timeline import Timeline
from ..model import actions as a
from ..rules.context import Response


class NoTrigger(Refusal):
    """Nothing in the action that a new response names sets it off."""


def trigger_of(action: a.Action | None) -> int:
    """The number of the action that it answers; 0 if it is no response."""
    return action.on if isinstance(action, a.AbilityAction) and type(action.on) is int else 0


def with_trigger(timeline: Timeline, action: a.AbilityAction, number: int) -> a.AbilityAction:
    """With `on` as a number. A response that is amended may have lost its action since."""
    assert action.on is not None
    link = trigger = timeline.number_of(action.on, retired=number in timeline.track)
    while link in timeline.track and link != number:
        link = trigger_of(timeline.track.action(link))
    if link == number:
        raise Refusal("A response cannot answer itself.", "Name another action with --on.")
    return replace(action, on=trigger)


def candidates(timeline: Timeline, action: a.AbilityAction) -> Iterator[tuple[int, int]]:
    """Each action that it may answer, latest first, with the last of the responses to that."""
    entries = timeline.entries
    named = None if action.on is None else timeline.track.places[timeline.number_of(action.on)]
    for place in range(len(entries) - 1, 0, -1) if named is None else [named]:
        last = place
        while last + 1 < len(entries) and trigger_of(entries[last + 1].action):
            last += 1
        if entries[place].outcomes or named is not None:
            yield entries[place].number, entries[last].number
        if entries[place].opens_a_turn:
            return


def set_apart(entries: deque[Entry]) -> tuple[deque[Entry], dict[int, list[Entry]]]:
    """The actions to decide in turn, and for each the responses to it and to those."""
    triggers = {entry.number: trigger_of(entry.action) for entry in entries}
    if not any(triggers.values()):
        return entries, {}
    queue, answers = deque[Entry](), dict[int, list[Entry]]()
    for entry in entries:
        root = entry.number
        for _ in entries:
            if triggers[root] not in triggers:
                break
            root = triggers[root]
        (queue if root == entry.number else answers.setdefault(root, [])).append(entry)
    return queue, answers


def as_response(entry: Entry, dice: ActionDice) -> Response:
    action = entry.action
    assert isinstance(action, a.AbilityAction)
    dice.roles = seat(action.actor, a.targets(action), dice.commit_dice.owned(entry.number))
    return Response(entry.number, trigger_of(action), action, dice)
