"""Damage, healing, saves and rolls that the referee declares, and the table of simple actions."""

from ...dice.evaluation import Evaluator
from ...errors import Refusal
from ...model.actions import Act, Damage, Heal, Note, Roll, Save, Special
from ...model.outcomes import Rolled, TempHpSet, Tested
from ...model.values import REFEREE, Modifier
from ...text.matching import find_keyword, suggestion
from ..context import RuleContext
from .budget import charge, may_act, own_turn
from .d20 import effect_edges, roll_d20
from .damage import PendingDamage, deal, pieces_of, restore


def _thrown(ctx: RuleContext, action: Damage | Heal, purpose: str) -> list[tuple[str, Modifier]]:
    if action.by:
        ctx.state[action.by]
    evaluator = Evaluator(ctx.roller(action.by or REFEREE, purpose, "actor"))
    return pieces_of(action.dice, evaluator, "", "declared")


def damage(ctx: RuleContext, action: Damage) -> None:
    if (action.save or action.half) and action.dc is None:
        raise Refusal("A save needs a DC.", "Add --save ABILITY --dc N.")
    pieces = _thrown(ctx, action, "damage")
    dodgeable = action.save in ("dex", "dexterity")
    for who in action.targets:
        saved = False
        if ctx.state[who].state == "dead":
            ctx.remark(who, f"{who} is dead already.")
            continue
        if dodgeable and _sheltered(ctx, action):
            ctx.remark(who, f"{who} has total cover and takes no damage.")
            continue
        if action.dc is not None:
            saved = bool(ctx.rules.save(ctx, who, action.save, action.dc))
        if action.half or not saved:
            deal(ctx, who, PendingDamage(pieces, action.by or "", halved=saved))
    if in_force(action.cover) and not dodgeable:
        ctx.remark(REFEREE, "Cover counts against Dex saves only.")


def _sheltered(ctx: RuleContext, action: Damage) -> bool:
    return "total" in in_force(action.cover) and not ctx.detail("around-corners")


def in_force(cover: tuple[str, ...]) -> tuple[str, ...]:
    """`none` clears whatever was named before it."""
    while "none" in cover:
        cover = cover[cover.index("none") + 1 :]
    return cover


def heal(ctx: RuleContext, action: Heal) -> None:
    pieces = tuple(piece for _, piece in _thrown(ctx, action, "healing"))
    amount = max(sum(piece.value for piece in pieces), 0)
    for who in action.targets:
        creature = ctx.state[who]
        if action.temp and creature.state != "dead":
            ctx.emit(TempHpSet(who, max(creature.temp_hp, amount), amount, pieces))
        else:
            restore(ctx, who, pieces, action.by or "")


def save(ctx: RuleContext, action: Save) -> None:
    for who in action.targets:
        ctx.rules.save(ctx, who, action.ability, action.dc)


def plain_save(
    ctx: RuleContext, who: str, what: str | None, dc: int | None, ones_fail: bool = False
) -> bool | None:
    """A d20 against the DC, for systems whose saves have no ability behind them."""
    creature = ctx.state[who]
    edges = effect_edges(ctx, creature, "saves", f"{what}-saves")
    roll = roll_d20(ctx, creature, "save", [], edges, effect_bonus="save_bonus")
    fumbled = ones_fail and roll.face == 1
    passed = False if fumbled else None if dc is None else roll.total >= dc
    ctx.emit(Tested(who, "save", what or "", roll, dc, passed, "a natural 1" if fumbled else ""))
    return passed


def roll(ctx: RuleContext, action: Roll) -> None:
    who, dice = action.by or REFEREE, action.dice
    better = action.adv or who in action.adv_for
    worse = action.dis or who in action.dis_for
    if better != worse:
        head, d20, tail = dice.lower().partition("d20")
        if head not in ("", "1") or not d20 or tail[:1] not in " +-":
            raise Refusal("Advantage needs one d20 to start the roll.", "Or write 2d20kh1.")
        dice = f"2d20{'kh' if better else 'kl'}1{tail}"
    worked = [ctx.total(dice, who, "roll", "actor")]
    worked += [ctx.total(bonus, who, "bonus", "actor") for bonus in action.bonus]
    working = " + ".join(text for _, text in worked)
    ctx.emit(Rolled(who, " + ".join((dice, *action.bonus)), working, sum(t for t, _ in worked)))


def note(ctx: RuleContext, action: Note) -> None:
    """The declaration is all there is to it."""


def act(ctx: RuleContext, action: Act) -> None:
    rules = ctx.rules
    what = find_keyword(action.what, rules.acts)
    if what is None:
        hint = rules.lacks.get(f"act {action.what}") or suggestion(action.what, rules.acts)
        raise Refusal(f"{rules.name} has no action '{action.what}'.", hint)
    simple = rules.acts[what]
    if simple.needs_target and not action.target:
        raise Refusal(
            f"{what} needs a target.", f"Write `act {action.actor} {what} --target NAME`."
        )
    unused = [name for name in action.details if name not in simple.details]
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
    if len(action.names) != len(command.arguments):
        raise Refusal(
            f"{action.command} takes {' '.join(command.arguments)}.", f"Try `{command.example}`."
        )
    for name in action.names:
        ctx.state[name]
    command.do(ctx, *action.names)
