"""`decide`: from an action to its outcomes, or a refusal."""

from ..dice.action_dice import seat
from ..errors import Refusal
from ..model import actions as a
from ..model.outcomes import Revealed
from ..model.values import REFEREE
from ..schema.verbs import BY_TYPE, command_name, flags_of
from ..text.phrasing import listed
from .common.budget import charge
from .common.reactions import review
from .common.turns import settle
from .context import RuleContext


def decide(ctx: RuleContext) -> None:
    """Emit the outcomes of `ctx.action`. Raises `Refusal`, or `Idle` if it does not apply."""
    action, state = ctx.action, ctx.state
    if state.ended and not isinstance(action, a.Note):
        raise Refusal("The fight has ended.", "`undo` reopens it; `new NAME` opens another.")
    _check_vocabulary(ctx)
    actor: str | None = getattr(action, "actor", None)
    named = a.targets(action)
    if actor or named:
        ctx.dice.roles = seat(actor, named, ctx.dice.commit_dice.owned(ctx.number))
    ctx.rules.basics.vet(ctx)
    if action.only_if:
        ctx.rules.basics.linked(ctx, carry_out)
    else:
        carry_out(ctx)


def carry_out(ctx: RuleContext) -> None:
    """`decide` for an action that is known to be well formed, and has no `--if`."""
    action, state = ctx.action, ctx.state
    actor: str | None = getattr(action, "actor", None)
    if action.cost and (not actor or isinstance(action, a.Release)):
        charge(ctx, _payer(action), action.cost)
    ctx.rules.actions[type(action)](ctx, action)
    if state.ended:
        return
    author = state.creatures.get(actor or getattr(action, "by", None) or "")
    if author and author.secret and _is_open(action, author.name):
        ctx.emit(Revealed(author.name))
    settle(ctx)
    if state.windows:
        review(ctx)
    elif action.adv or action.dis or action.bonus or action.adv_for or action.dis_for:
        _own_up(ctx, action)


def _own_up(ctx: RuleContext, action: a.Action) -> None:
    """Say so when an option for a d20 met none. An amendment may yet bring one."""
    if isinstance(action, a.Roll):
        return
    rollers = {die.who for die in ctx.dice.used if die.sides == 20}
    idle = [f"--{n}" for n in ("adv", "dis", "bonus") if getattr(action, n) and not rollers]
    idle += [f"--adv-for {who}" for who in action.adv_for if who not in rollers]
    idle += [f"--dis-for {who}" for who in action.dis_for if who not in rollers]
    if idle:
        ctx.remark(REFEREE, f"No d20 was rolled for {listed(idle, 'or')}.", private=True)


def _check_vocabulary(ctx: RuleContext) -> None:
    """Refuse what this system, or this table, does not have."""
    action, rules = ctx.action, ctx.rules
    if type(action) not in rules.actions:
        name = command_name(action)
        instead = rules.lacks.get(name, f"`rules {rules.name}` lists what it has.")
        raise Refusal(f"{rules.name} has no command '{name}'.", instead)
    options = flags_of(type(action))
    for flag in rules.lacks:
        if flag in options and getattr(action, options[flag]) not in (None, False, ()):
            named = "`spawn` or --traits" if flag == "--traits" else flag
            raise Refusal(f"{rules.name} has no {named}.", rules.lacks[flag])
    if "no-overrides" in rules.chosen:
        for field in ("force", "rule", "reroll"):
            if getattr(action, field, None):
                raise Refusal(
                    f"This table plays with no-overrides, so --{field} is refused.",
                    "Let the rules and the dice decide.",
                )
    if ctx.replaying:
        for key, detail in getattr(action, BY_TYPE[type(action)].system_options).items():
            if rules.detail(command_name(action), key).clean(detail) != detail:
                raise Refusal(rules.basics.misread(rules, command_name(action), key), "Amend it.")


def _payer(action: a.Action) -> str:
    payer = a.author(action)
    if not payer and isinstance(action, a.Check) and len(action.targets) == 1:
        payer = action.targets[0]
    if payer and not isinstance(action, a.Pass):
        return payer
    if isinstance(action, a.Refereed):
        raise Refusal("Someone has to pay that cost.", "Name them with --by.")
    raise Refusal(f"{command_name(action)} is nobody's to pay for.", "Leave out --cost.")


def _is_open(action: a.Action, author: str) -> bool:
    """A secret creature acts openly when it does something to another."""
    if isinstance(action, a.Save | a.Check):
        return False
    return isinstance(action, a.AttackAction | a.Escape | a.Cast) or bool(
        set(a.targets(action)) - {author}
    )
