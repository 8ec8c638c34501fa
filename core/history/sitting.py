"""Deciding one declared action against one moment of the fight."""

from .. import limits
from ..actions import Action, New
from ..dice.cup import Cup
from ..dice.tray import Tray
from ..errors import Refusal
from ..rules import ruleset
from ..rules.decide import decide
from ..rules.play import Idle, Play
from ..rules.ruleset import Ruleset
from ..state import State
from ..syntax.resolve import Resolver
from ..values import Turn
from .commits import Faces, Played
from .entry import Entry
from .timeline import Timeline, kinship


def rules_for(state: State, action: Action, cup: Cup) -> Ruleset:
    """The fight's rules. Sets the cup to roll as they say."""
    opened = state.opened
    if opened.rules:
        cup.seed, cup.table_only = opened.seed, "table-dice" in opened.options
        return ruleset(opened.rules, opened.options)
    if not isinstance(action, New):
        raise Refusal("The fight has not been opened.", "Its first action must be `new`.")
    return ruleset(action.rules, action.options)


def resolve(
    timeline: Timeline, state: State, action: Action, number: int, cup: Cup
) -> tuple[Ruleset, Resolver, Action]:
    """The rules, and the action as it is stored."""
    if type(action) is New:
        # It names its own rules, so it is checked before they can be looked up.
        action = Resolver(ruleset("5e"), state, timeline.number_of).action(action)
    rules = rules_for(state, action, cup)
    resolver = Resolver(rules, state, timeline.number_of)
    action = resolver.action(action)
    if action.label and (holder := timeline.labelled(action.label)) not in (None, number):
        raise Refusal(f"Action {holder} has the label '{action.label}'.", "Choose another.")
    return rules, resolver, action


def next_number(timeline: Timeline) -> int:
    if timeline.last_number >= limits.ACTIONS:
        raise limits.past_limit(
            limits.ACTIONS, "actions in a fight", "Open a new one, and `add --from` this one."
        )
    return timeline.last_number + 1


def fill_tray(tray: Tray, rules: Ruleset, faces: Faces, added: Faces) -> None:
    tray.honest = "no-overrides" in rules.chosen
    tray.correct(faces)
    if added:
        tray.add(added)


def succeed(
    timeline: Timeline, action: Action, turn: Turn, tray: Tray, rules: Ruleset, faces: Faces
) -> int | None:
    """Hand a new action the dice of the undone one that it stands in for, if there is one."""
    tray.reroll = action.reroll
    estate = timeline.inheritable.get(kinship(action, turn))
    if not estate:
        return None
    undone = estate[-1]
    # Under no-overrides, entered faces must meet the old dice so that they can be refused.
    if not tray.reroll and (not faces or "no-overrides" in rules.chosen):
        keyed = tray.cup.owned(undone.number).values()
        tray.inherit([*keyed, *tray.cup.free_spares(undone.dice)])
    return undone.number


def play_live(timeline: Timeline, declared: Action, asked: Faces, cup: Cup) -> tuple[Played, State]:
    """Decide an action at the end of the timeline."""
    before, number = timeline.state, next_number(timeline)
    rules, resolver, action = resolve(timeline, before, declared, number, cup)
    faces = resolver.faces(declared.faces, action) if declared.faces else {}
    asked = resolver.faces(asked, action) if asked else {}
    tray, follows = Tray(cup, number, number), None
    if timeline.inheritable or action.reroll:
        follows = succeed(timeline, action, before.turn, tray, rules, faces)
    if faces or asked:
        fill_tray(tray, rules, faces, asked)
    play = Play(rules, before.fork(), action, number, tray, timeline.track)
    try:
        decide(play)
        state, outcomes, idle = play.state, tuple(play.outcomes), ""
    except Idle as reason:
        state, outcomes, idle = before, (), str(reason)
    entry = Entry(
        number, action, before.turn, bool(before.windows), 1, tray.close(), outcomes,  # type: ignore[arg-type]
        idle=idle, pins=play.pins, follows=follows,
    )  # fmt: skip
    return Played(entry, faces, asked, rules.version), state
