"""Damage, healing, saves and rolls that the referee declares, and the table of simple actions."""

from ...actions import Act, Damage, Heal, Note, Roll, Save, Special
from ...dice.throw import Throw
from ...errors import Refusal
from ...outcomes import Rolled, TempHpSet, Tested
from ...values import REFEREE, Modifier
from ...words import find_keyword, suggestion
from ..play import Play
from .blow import Blow, deal, pieces_of, restore
from .budget import charge, may_act, own_turn
from .d20 import effect_edges, roll_d20


def _thrown(play: Play, action: Damage | Heal, purpose: str) -> list[tuple[str, Modifier]]:
    if action.by:
        play.state[action.by]
    throw = Throw(play.roller(action.by or REFEREE, purpose, "actor"))
    return pieces_of(action.dice, throw, "", "declared")


def damage(play: Play, action: Damage) -> None:
    if (action.save or action.half) and action.dc is None:
        raise Refusal("A save needs a DC.", "Add --save ABILITY --dc N.")
    pieces = _thrown(play, action, "damage")
    dodgeable = action.save in ("dex", "dexterity")
    for who in action.targets:
        saved = False
        if play.state[who].state == "dead":
            play.remark(who, f"{who} is dead already.")
            continue
        if dodgeable and _sheltered(play, action):
            play.remark(who, f"{who} has total cover and takes no damage.")
            continue
        if action.dc is not None:
            saved = bool(play.rules.save(play, who, action.save, action.dc))
        if action.half or not saved:
            deal(play, who, Blow(pieces, action.by or "", halved=saved))
    if in_force(action.cover) and not dodgeable:
        play.remark(REFEREE, "Cover counts against Dex saves only.")


def _sheltered(play: Play, action: Damage) -> bool:
    return "total" in in_force(action.cover) and not play.detail("around-corners")


def in_force(cover: tuple[str, ...]) -> tuple[str, ...]:
    """`none` clears whatever was named before it."""
    while "none" in cover:
        cover = cover[cover.index("none") + 1 :]
    return cover


def heal(play: Play, action: Heal) -> None:
    pieces = tuple(piece for _, piece in _thrown(play, action, "healing"))
    amount = max(sum(piece.value for piece in pieces), 0)
    for who in action.targets:
        creature = play.state[who]
        if action.temp and creature.state != "dead":
            play.emit(TempHpSet(who, max(creature.temp_hp, amount), amount, pieces))
        else:
            restore(play, who, pieces, action.by or "")


def save(play: Play, action: Save) -> None:
    for who in action.targets:
        play.rules.save(play, who, action.ability, action.dc)


def plain_save(
    play: Play, who: str, what: str | None, dc: int | None, ones_fail: bool = False
) -> bool | None:
    """A d20 against the DC, for systems whose saves have no ability behind them."""
    creature = play.state[who]
    edges = effect_edges(play, creature, "saves", f"{what}-saves")
    roll = roll_d20(play, creature, "save", [], edges, effect_bonus="save_bonus")
    fumbled = ones_fail and roll.face == 1
    passed = False if fumbled else None if dc is None else roll.total >= dc
    play.emit(Tested(who, "save", what or "", roll, dc, passed, "a natural 1" if fumbled else ""))
    return passed


def roll(play: Play, action: Roll) -> None:
    who, dice = action.by or REFEREE, action.dice
    better = action.adv or who in action.adv_for
    worse = action.dis or who in action.dis_for
    if better != worse:
        head, d20, tail = dice.lower().partition("d20")
        if head not in ("", "1") or not d20 or tail[:1] not in " +-":
            raise Refusal("Advantage needs one d20 to start the roll.", "Or write 2d20kh1.")
        dice = f"2d20{'kh' if better else 'kl'}1{tail}"
    worked = [play.total(dice, who, "roll", "actor")]
    worked += [play.total(bonus, who, "bonus", "actor") for bonus in action.bonus]
    working = " + ".join(text for _, text in worked)
    play.emit(Rolled(who, " + ".join((dice, *action.bonus)), working, sum(t for t, _ in worked)))


def note(play: Play, action: Note) -> None:
    """The declaration is all there is to it."""


def act(play: Play, action: Act) -> None:
    rules = play.rules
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
        charge(play, action.actor, simple.cost)
    elif simple.is_movement:
        own_turn(play, play.state[action.actor])
    else:
        may_act(play, action.actor, "" if simple.needs_turn else "reaction")
    simple.do(play, action)


def special(play: Play, action: Special) -> None:
    command = play.rules.commands.get(action.command)
    if command is None:
        raise Refusal(
            f"{play.rules.name} has no command '{action.command}'.",
            f"`rules {play.rules.name}` lists what it has.",
        )
    if len(action.names) != len(command.arguments):
        raise Refusal(
            f"{action.command} takes {' '.join(command.arguments)}.", f"Try `{command.example}`."
        )
    for name in action.names:
        play.state[name]
    command.do(play, *action.names)
