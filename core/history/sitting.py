"""Deciding one declared action against one moment of the fight."""

from msgspec.structs import replace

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
from .commits import Faces, Played
from .entry import Entry
from .timeline import Timeline, kinship


def rules_for(state: State, action: Action, cup: Cup) -> Ruleset:
    """The fight's rules. Sets the cup to roll as they say."""
    opened = state.opened
    if opened.rules or not isinstance(action, New):
        if not opened.rules:
            raise Refusal("The fight has not been opened.", "Its first action must be `new`.")
        rules = ruleset(opened.rules, opened.options)
    else:
        rules = ruleset(action.rules, action.options)
    cup.seed, cup.table_only = opened.seed, "table-dice" in rules.chosen
    return rules


def resolve(
    timeline: Timeline, state: State, action: Action, number: int, cup: Cup
) -> tuple[Ruleset, Resolver, Action]:
    """The rules, and the action as it is stored."""
    # `new` names its rules, so it is checked under any before they are looked up.
    rules = ruleset("5e") if isinstance(action, New) else rules_for(state, action, cup)
    resolver = Resolver(rules, state, timeline.number_of)
    action = resolver.action(action)
    if isinstance(action, New):
        rules = rules_for(state, action, cup)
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
    if faces:
        tray.correct(faces)
    if added:
        tray.add(added)


def succeed(
    timeline: Timeline, draft: Entry, tray: Tray, rules: Ruleset, faces: Faces
) -> int | None:
    """Hand a new action the dice of the undone one that it stands in for, if there is one."""
    tray.reroll = draft.action.reroll
    estate = timeline.inheritable and timeline.inheritable.get(kinship(draft.action, draft.turn))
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
    draft = Entry(number, action, before.turn, bool(before.windows))  # type: ignore[arg-type]
    tray = Tray(cup, number)
    follows = succeed(timeline, draft, tray, rules, faces)
    fill_tray(tray, rules, faces, asked)
    play = Play(rules, before.fork(), action, tray, timeline.track)
    try:
        decide(play)
    except Idle as idle:
        entry = replace(draft, dice=tray.close(), idle=str(idle), follows=follows)
        return Played(entry, faces, asked, rules.version), before
    entry = replace(
        draft, dice=tray.close(), outcomes=tuple(play.outcomes), pins=play.pins, follows=follows
    )
    return Played(entry, faces, asked, rules.version), play.state
