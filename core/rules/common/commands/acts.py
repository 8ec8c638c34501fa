"""`act`, and the commands that only some systems have."""

from msgspec.structs import replace

from ....errors import Refusal
from ....model.actions import AbilityAction, Act, Deed, Special
from ....text.matching import find_keyword, suggestion
from ...context import RuleContext
from ..budget import charge, may_act, own_turn

_OF_ABILITIES = [f for f in AbilityAction.__struct_fields__ if f not in Deed.__struct_fields__]


def act(ctx: RuleContext, action: Act) -> None:
    rules = ctx.rules
    what = find_keyword(action.what, rules.acts)
    if what is None:
        hint = rules.lacks.get(f"act {action.what}") or suggestion(action.what, rules.acts)
        raise Refusal(f"{rules.name} has no action '{action.what}'.", hint)
    simple = rules.acts[what]
    if len(action.targets) == 1 and not action.target:
        action = replace(action, target=action.targets[0], targets=())
    if action.targets:
        raise Refusal(
            f"{what} takes {'one target' if simple.needs_target else 'no targets'}.", "Name fewer."
        )
    if simple.needs_target and not action.target:
        raise Refusal(
            f"{what} needs a target.", f"Write `act {action.actor} {what} --target NAME`."
        )
    unused = [name for name in action.details if name not in simple.details]
    unused += [field for field in _OF_ABILITIES if getattr(action, field) not in (None, ())]
    if unused or (action.target and not simple.needs_target):
        raise Refusal(f"{what} takes no --{[*unused, 'target'][0]}.", "Leave it out.")
    if action.target == action.actor:
        raise Refusal(f"{action.actor} cannot {what} itself.", "Name another creature.")
    if simple.cost or action.cost:
        charge(ctx, action.actor, simple.cost)
    elif simple.is_movement:
        own_turn(ctx, ctx.state[action.actor])
    else:
        may_act(ctx, action.actor, "" if simple.needs_turn else "reaction")
    simple.do(ctx, action)


def special(ctx: RuleContext, action: Special) -> None:
    command = ctx.rules.commands.get(action.command)
    if command is None:
        raise Refusal(
            f"{ctx.rules.name} has no command '{action.command}'.",
            f"`rules {ctx.rules.name}` lists what it has.",
        )
    each = command.arguments == ("TARGETS",) and action.names
    if not each and len(action.names) != len(command.arguments):
        raise Refusal(
            f"{action.command} takes {' '.join(command.arguments)}.", f"Try `{command.example}`."
        )
    for name in action.names:
        ctx.state[name]
    for names in zip(action.names) if each else [action.names]:
        command.do(ctx, *names)
