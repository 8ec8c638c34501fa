"""A turn's action, bonus action and reaction."""

from ...state import Creature
from ..play import Play
from ..shared.budget import restore_all, spend_once
from .conditions import hindrance
from .mounts import controlled_mount, is_controlled
from .sheet import sheet_of

_NAMES = {"action": "action", "bonus": "bonus action", "reaction": "reaction"}
_MOUNT_ACTIONS = ("dash", "disengage", "dodge")


def pay(play: Play, who: str, cost: str) -> None:
    creature = play.state[who]
    if is_controlled(creature) and getattr(play.action, "what", "") not in _MOUNT_ACTIONS:
        play.refuse(
            f"{who} is a controlled mount: it can only dash, disengage or dodge.",
            "A mount with --feature independent acts for itself.",
        )
    if cost != "attack":
        spend_once(play, who, cost, _NAMES[cost], reactions(creature) if cost == "reaction" else 1)
    elif "attack" in creature.spent:
        spend_once(play, who, "attack", "attack", sheet_of(creature).attacks)
    else:
        spend_once(play, who, "action", "action")
        play.spend(who, "attack")


def reactions(creature: Creature) -> int:
    """One, unless its system's sheet gives it more."""
    most = creature.sheet.values.get("reactions", 1)
    return most if isinstance(most, int) else 1


def may_react(play: Play, creature: Creature) -> bool:
    left = reactions(creature) - creature.spent.get("reaction", 0)
    return left > 0 and not hindrance(creature) and not is_controlled(creature)


def refresh(play: Play, who: str) -> None:
    restore_all(play, who)
    if play.state.has_notes and (mount := controlled_mount(play, play.state[who])):
        restore_all(play, mount.name)
