"""Deciding one declared action against one moment of the fight."""

from .. import limits
from ..dice.action_dice import ActionDice
from ..dice.commit_dice import CommitDice
from ..errors import Refusal
from ..history.commits import Faces, Played
from ..history.entry import Entry
from ..history.timeline import Timeline, inheritance_key
from ..model.actions import Action, New
from ..model.state import State
from ..model.values import Turn
from ..rules import ruleset, with_abilities
from ..rules.context import Idle, RuleContext
from ..rules.decide import decide
from ..rules.ruleset import Ruleset
from ..rules.versions import VERSION
from .resolve import Resolver


def rules_of(timeline: Timeline) -> Ruleset:
    opened = timeline.state.opened
    return ruleset(opened.rules, opened.options, timeline.rules_version)


def rules_for(state: State, action: Action, commit_dice: CommitDice, version: int) -> Ruleset:
    """The fight's rules. Has the dice rolled as they say."""
    opened = state.opened
    if opened.rules:
        table_dice = "table-dice" in opened.options
        commit_dice.roller = commit_dice.source.in_fight(opened.seed, table_dice)
        rules = ruleset(opened.rules, opened.options, version)
        if (calls := rules.calls_for_abilities) and (state.has_abilities or calls(rules, action)):
            return with_abilities(opened.rules, opened.options, version)
        return rules
    if not isinstance(action, New):
        raise Refusal("The fight has not been opened.", "Its first action must be `new`.")
    return ruleset(action.rules, action.options, version)


def resolve(
    timeline: Timeline, state: State, action: Action, number: int, dice: CommitDice, version: int
) -> tuple[Ruleset, Resolver, Action]:
    """The rules, and the action as it is stored."""
    if type(action) is New:
        # It names its own rules, so it is checked before they can be looked up.
        action = Resolver(ruleset("5e"), state, timeline.number_of).action(action)
    rules = rules_for(state, action, dice, version)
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


def enter_faces(action_dice: ActionDice, rules: Ruleset, faces: Faces, added: Faces) -> None:
    action_dice.honest = "no-overrides" in rules.chosen
    action_dice.correct(faces)
    if added:
        action_dice.add(added)


def inherit_undone_dice(
    timeline: Timeline,
    action: Action,
    turn: Turn,
    action_dice: ActionDice,
    rules: Ruleset,
    faces: Faces,
) -> int | None:
    """Hand a new action the dice of the undone one that it stands in for, if there is one."""
    action_dice.reroll = action.reroll
    undone_entries = timeline.inheritable.get(inheritance_key(action, turn))
    if not undone_entries:
        return None
    undone = undone_entries[-1]
    # Under no-overrides, entered faces must meet the old dice so that they can be refused.
    if not action_dice.reroll and (not faces or "no-overrides" in rules.chosen):
        keyed = action_dice.commit_dice.owned(undone.number).values()
        action_dice.inherit([*keyed, *action_dice.commit_dice.free_spares(undone.dice)])
    return undone.number


def play_live(
    timeline: Timeline,
    declared: Action,
    asked: Faces,
    commit_dice: CommitDice,
    newest: int = VERSION,
) -> tuple[Played, State]:
    """Decide an action at the end of the timeline. A new fight is under the `newest` rules."""
    before, number = timeline.state, next_number(timeline)
    version = timeline.rules_version if timeline.done else newest
    rules, resolver, action = resolve(timeline, before, declared, number, commit_dice, version)
    faces = resolver.faces(declared.faces, action) if declared.faces else {}
    asked = resolver.faces(asked, action) if asked else {}
    action_dice, follows = ActionDice(commit_dice, number, number), None
    if timeline.inheritable or action.reroll:
        follows = inherit_undone_dice(timeline, action, before.turn, action_dice, rules, faces)
    if faces or asked:
        enter_faces(action_dice, rules, faces, asked)
    ctx = RuleContext(rules, before.fork(), action, number, action_dice, timeline.track)
    try:
        decide(ctx)
        state, outcomes, idle = ctx.state, tuple(ctx.outcomes), ""
    except Idle as reason:
        state, outcomes, idle = before, (), str(reason)
    entry = Entry(
        number, action, before.turn, bool(before.windows), 1, action_dice.close(), outcomes,  # type: ignore[arg-type]
        (), idle, (), ctx.replay_guards, follows,
    )  # fmt: skip
    return Played(entry, faces, asked, version), state
