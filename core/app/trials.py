"""A place to try things out, where nothing counts and no real die is rolled."""

from ..dice.action_dice import ActionDice
from ..dice.commit_dice import CommitDice
from ..dice.sources import AVERAGE
from ..engine.live import rules_of
from ..history.timeline import Timeline
from ..model.actions import Action, Next
from ..rules import with_abilities
from ..rules.context import RuleContext


def trial_of(timeline: Timeline, action: Action | None = None) -> RuleContext:
    """The fight as it stands, with abilities if its system has any."""
    rules, opened, number = rules_of(timeline), timeline.state.opened, timeline.last_number + 1
    if rules.calls_for_abilities:
        rules = with_abilities(opened.rules, opened.options, timeline.rules_version)
    dice = ActionDice(CommitDice(timeline.ledger, AVERAGE, AVERAGE), number, number)
    return RuleContext(rules, timeline.state.fork(), action or Next(), number, dice, timeline.track)
