"""The rules-light sheet, weapons and what a turn allows."""

from msgspec import Struct

from ...actions import Act, Move
from ...errors import Refusal
from ...outcomes import Restored
from ...state import Creature
from ...syntax import kinds as k
from ...syntax.option import Option, flag
from ...values import Modifier, Slot, Weapon
from ..play import Play
from ..shared.armoury import SRD_WEAPONS
from ..shared.budget import first_of, no_such_cost, restore_all, spend_once
from ..shared.effects import changed_speed, end_named
from ..shared.movement import afford, movement_left
from ..shared.turns import ranked
from ..shared.weapons import hold

# Resources under this prefix count down by one each turn instead of returning at once.
COOLING = "wait for "
OPENING = "opening"


class Sheet(Struct, frozen=True, rename="kebab"):
    level: int = 1
    str_bonus: int = 0
    ac: int = 10
    shield: bool = False
    dr: int = 0
    speed: int = 30


OPTIONS = (
    Option("level", k.AMOUNT, "Its level (1)."),
    Option("str-bonus", k.INTEGER, "Its Strength bonus (0)."),
    flag("shield", "A shield: +2 AC."),
    Option("dr", k.AMOUNT, "Damage reduction."),
    Option("speed", k.AMOUNT, "Feet a move (30)."),
)
WEAPONS = {
    **SRD_WEAPONS,
    **{
        name: Weapon(name, dice, "piercing", ("ranged", "two-handed"))
        for name, dice in (
            ("composite-bow", "1d8"),
            ("medium-crossbow", "1d8"),
            ("greater-crossbow", "1d12"),
        )
    },
    "unarmed": Weapon("unarmed", "", "bludgeoning", ("natural",)),
}


def sheet_of(creature: Creature) -> Sheet:
    return creature.sheet.view(Sheet)


def armour(play: Play, creature: Creature) -> list[Modifier]:
    sheet = sheet_of(creature)
    shield = Modifier("shield", 2, "shield", "it wields two weapons" if creature.off else "")
    return [Modifier("armour class", sheet.ac, "sheet"), *([shield] if sheet.shield else [])]


def wield(play: Play, who: str, main: str | None, off: str | None) -> None:
    weapons = play.state[who].weapons
    if off and any("two-handed" in weapons[name].tags for name in (main, off) if name):
        play.refuse("Dual wielding takes two one-handed weapons.", f"`wield {who}` one by itself.")
    hold(play, who, main, off)


def schedule(play: Play) -> list[Slot]:
    return [Slot(creature.name) for creature in ranked(play)]


def no_initiative(play: Play, names: list[str]) -> None:
    """The order is the referee's, or else the order added."""


def refresh(play: Play, who: str) -> None:
    restore_all(play, who, but=(COOLING,))
    for resource, turns in play.state[who].spent.items():
        if turns > 1:
            play.spend(who, resource, -1)
        else:
            play.emit(Restored(who, (resource,)))


def pay(play: Play, who: str, cost: str) -> None:
    if cost not in ("action", "attack"):
        raise no_such_cost(play, cost)
    if "staggered" in play.state[who].conditions:
        play.refuse(f"{who} is staggered and loses this action.", "It may still move.")
    spend_once(play, who, "action", "action")


def shake_off_stagger(play: Play, who: str) -> None:
    """It has lost an action once a turn ends with that action unspent."""
    if "action" not in play.state[who].spent:
        end_named(play, who, "staggered", "lost an action")


def speed(play: Play, creature: Creature) -> int:
    held = first_of(creature, ("grappled", "restrained"))
    return 0 if held else changed_speed(creature, sheet_of(creature).speed)


def close_opening(play: Play, action: Move) -> None:
    if OPENING in play.state[action.actor].spent:
        play.emit(Restored(action.actor, (OPENING,)))


def stand(play: Play, action: Act) -> None:
    creature = play.state[action.actor]
    if "prone" not in creature.conditions:
        raise Refusal(f"{creature.name} is not prone.", "There is no need to stand.")
    if not action.cost:
        whole_move = speed(play, creature)
        afford(play, creature, whole_move, movement_left(play, creature))
        play.spend(creature.name, "movement", whole_move)
    end_named(play, creature.name, "prone", "stood up")


def cast(play: Play, action: Act) -> None:
    """It takes the action; the referee declares what the spell does."""
