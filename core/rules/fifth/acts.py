"""The table of simple actions, and the long rest."""

from collections.abc import Mapping
from typing import Any

from ...actions import Act
from ...errors import Refusal
from ...outcomes import Gauged
from ...values import Expiry, Modifier
from ..play import Play
from ..ruleset import Command, SimpleAction
from ..shared import grid
from ..shared.blow import restore
from ..shared.effects import end_named, impose
from ..shared.movement import dash
from . import armour, grappling, mounts, trials
from .conditions import exhaust, exhaustion
from .sheet import sheet_of

POOLS = {"hit-dice": "hit_dice", "mp": "mp"}


def _until_next_turn(play: Play, who: str) -> Expiry:
    creature = play.state[who]
    owner = str(creature.notes["rider"]) if mounts.is_controlled(creature) else who
    return Expiry("start", play.state.turn, owner)


def dodge(play: Play, action: Act) -> None:
    impose(play, action.actor, "dodging", expiry=_until_next_turn(play, action.actor))


def disengage(play: Play, action: Act) -> None:
    play.spend(action.actor, "disengage")


def help_out(play: Play, action: Act) -> None:
    """Name the ally to be helped, or the enemy to be distracted."""
    helper, target = play.state[action.actor], play.state[str(action.target)]
    ally = helper.side == target.side
    if not ally and not grid.within(play, helper, target, play.rules.cell):
        play.refuse(f"{target.name} is not next to {helper.name}.", "Move closer.")
    name = "helped" if ally else "distracted"
    impose(play, target.name, name, helper.name, _until_next_turn(play, helper.name))


def hide(play: Play, action: Act) -> None:
    impose(play, action.actor, "hidden")


def stabilize(play: Play, action: Act) -> None:
    healer, patient = play.state[action.actor], play.state[str(action.target)]
    if patient.state != "dying":
        raise Refusal(f"{patient.name} is not dying.", "Only the dying can be stabilized.")
    if not grid.within(play, healer, patient, play.rules.cell):
        play.refuse(f"{patient.name} is not next to {healer.name}.", "Move closer.")
    if trials.check(play, healer.name, "medicine", 10):
        play.rules.change_state(play, patient.name, "stable", "")


def pay_to_stand(play: Play, who: str) -> None:
    if "prone" not in play.state[who].conditions:
        raise Refusal(f"{who} is not prone.", "There is no need to stand.")
    mounts.half_speed(play, play.state[who])


def stand(play: Play, action: Act) -> None:
    pay_to_stand(play, action.actor)
    end_named(play, action.actor, "prone", "stood up")


def fill_pools(play: Play, who: str, changed: Mapping[str, Any]) -> None:
    for option, gauge in POOLS.items():
        if option in changed:
            left, _, most = (changed[option] or "0").partition("/")
            if most and int(left) > int(most):
                raise Refusal(f"--{option} {left}/{most} is more than all.", "Write LEFT/MAXIMUM.")
            play.emit(Gauged(who, gauge, int(left)))


def spent_of(play: Play, who: str, gauge: str) -> tuple[int, int]:
    """How much of a pool is spent, and its maximum."""
    creature = play.state[who]
    most = int(getattr(sheet_of(creature), gauge).rpartition("/")[2] or 0)
    return most - creature.gauges.get(gauge, 0), most


def sleep(play: Play, who: str, hit_dice: int, mp: int, levels: int) -> None:
    """A night that gives back all HP, and this much of the rest."""
    creature = play.state[who]
    if creature.state == "dead":
        raise Refusal(f"{who} is dead.", "Rest does nothing for the dead.")
    exhaust(play, who, max(exhaustion(creature) - levels, 0))
    for gauge, amount in (("hit_dice", max(hit_dice, 1)), ("mp", mp)):
        if regained := min(amount, spent_of(play, who, gauge)[0]):
            play.emit(Gauged(who, gauge, creature.gauges.get(gauge, 0) + regained))
    if missing := play.state[who].max_hp - creature.hp:
        restore(play, who, [Modifier("all lost HP", missing, "long rest")], cause="a long rest")


def rest(play: Play, who: str) -> None:
    sleep(play, who, spent_of(play, who, "hit_dice")[1] // 2, spent_of(play, who, "mp")[0], 1)


ACTS = {
    "dash": SimpleAction("Gain its speed again in movement.", dash),
    "dodge": SimpleAction("Attacks on it have disadvantage until its next turn.", dodge),
    "disengage": SimpleAction("Its moves provoke nothing this turn.", disengage),
    "help": SimpleAction("Help an ally, or distract an enemy.", help_out, needs_target=True),
    "hide": SimpleAction("Become hidden.", hide),
    "stabilize": SimpleAction("Medicine DC 10 on the dying.", stabilize, needs_target=True),
    "shield": SimpleAction("Ready or stow a shield.", armour.shield),
    "stand": SimpleAction("Get up, for half its speed.", stand, cost="", is_movement=True),
    "don": SimpleAction("Put armour on.", armour.don_or_doff, cost="", details=("armor",)),
    "doff": SimpleAction("Take armour off.", armour.don_or_doff, cost=""),
    "climb": SimpleAction("Climb on a much larger creature.", grappling.climb, needs_target=True),
    "mount": SimpleAction(
        "Mount, for half its speed.", mounts.mount, cost="", needs_target=True, is_movement=True
    ),
    "dismount": SimpleAction(
        "Dismount, for half its speed.", mounts.dismount, cost="", is_movement=True
    ),
}
COMMANDS = {"rest": Command("Take a long rest.", "rest Mira", ("NAME",), rest)}
