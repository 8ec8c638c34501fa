"""Version 1, as its differences from version 2."""

import re
import sys
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from msgspec.structs import replace

from ...dice.notation import Parser, Part
from ...errors import Refusal
from ...model.actions import Init
from ..common import turns
from ..common.commands import links
from ..context import Idle, RuleContext
from ..ruleset import Ruleset
from ..systems.adnd1e import melee
from ..systems.dnd5e.actions import referee, resting


class _Parser(Parser):
    """`!!` explodes twice, and a label is a known type only if that is all it says."""

    suffixes = re.compile(Parser.suffixes.pattern.replace("|!!", ""))

    def meaning(self, label: str) -> str | None:
        was_allowed = label.replace("-", "").replace(" ", "").isalpha()
        return None if was_allowed else super().meaning(label)


@lru_cache(maxsize=1024)
def _parse(text: str) -> tuple[Part, ...]:
    return _Parser(text).parts()


def _refuse(ctx: RuleContext, objection: Refusal, instead: str) -> None:
    raise objection


def _linked(ctx: RuleContext, carry_out: Callable[[RuleContext], None]) -> None:
    """It may come before the action that it names, and is refused if it has nothing to do."""
    if not links.narrow(ctx):
        number, wanted = links.condition(ctx.action)
        result = {"failed": "failed save", "saved": "successful save"}.get(wanted, wanted)
        raise Idle(f"it waits on a {result} in action {number}")
    carry_out(ctx)


def _init(ctx: RuleContext, action: Init) -> None:
    """A latecomer's first count decides whether it acts in this round."""
    turns.set_initiative(ctx, action)
    turns.reschedule(ctx)


_REPLACED: dict[object, Any] = {
    turns.init: _init,
    referee.damage: referee.damage_in_order,
    melee.pick_at_random: partial(melee.pick_at_random, sift=lambda ctx, attack, foes: foes),
}
_ADDED = (resting.not_while_dying, resting.wake)


def _misread(
    usual: Callable[[Ruleset, str, str], str], rules: Ruleset, command: str, name: str
) -> str:
    """Only adnd1e had classes."""
    if name == "class" and rules.calls_for_abilities:
        return f"{rules.name} has no --class for {command}."
    return usual(rules, command, name)


def restore(rules: Ruleset) -> Ruleset:
    basics = replace(
        rules.basics,
        parse=_parse,
        vet=lambda ctx: None,
        most_dice=sys.maxsize,
        overrun=_refuse,
        linked=_linked,
        first_number=lambda state, name: 1,
        misread=partial(_misread, rules.basics.misread),
    )
    return replace(
        rules,
        basics=basics,
        actions={kind: _REPLACED.get(do, do) for kind, do in rules.actions.items()},
        aim=tuple(_REPLACED.get(step, step) for step in rules.aim),
        long_rest=tuple(step for step in rules.long_rest if step not in _ADDED),
    )
