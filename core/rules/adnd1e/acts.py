"""The table of simple actions."""

from ...actions import Act
from ...errors import Refusal
from ...outcomes import HpSet
from ...state import Creature
from ...values import Expiry, Turn
from ..play import Play
from ..ruleset import SimpleAction
from ..shared import grid
from ..shared.budget import first_of, started
from ..shared.effects import end_named, impose
from .melee import can_find, recently
from .sheet import HELPLESS


def parry(play: Play, action: Act) -> None:
    who, now = action.actor, play.state.round
    started(play)
    if play.state[who].notes.get("attacked-in") == now:
        play.refuse(f"{who} has attacked this round.", "Parry in a round with no attack.")
    impose(play, who, "parrying", expiry=Expiry("turn", Turn(now + 1)))


def _beside(play: Play, action: Act) -> Creature:
    target = play.state[str(action.target)]
    if not grid.within(play, play.state[action.actor], target, play.rules.cell):
        play.refuse(f"{target.name} is not next to {action.actor}.", "Move closer.")
    return target


def _at_its_mercy(play: Play, action: Act) -> Creature:
    actor, victim = play.state[action.actor], _beside(play, action)
    if victim.state == "dead":
        raise Refusal(f"{victim.name} is dead.", "Choose a living target.")
    if not can_find(play, actor, victim):
        play.refuse(f"{victim.name} is invisible.", "Add --detected if it has been found.")
    if not first_of(victim, HELPLESS):
        play.refuse(f"{victim.name} is not helpless.", "Use `attack`.")
    if recently(play, actor, "beset-in"):
        play.refuse(f"{actor.name} has been attacked this round or the last.", "Use `attack`.")
    if "once" in actor.spent or "parrying" in actor.conditions:
        play.refuse(f"{actor.name} has no time for that in this round.", "It is one a round.")
    play.spend(actor.name, "once")
    return victim


def slay(play: Play, action: Act) -> None:
    victim = _at_its_mercy(play, action)
    play.emit(HpSet(victim.name, min(victim.hp, 0), victim.max_hp))
    play.rules.change_state(play, victim.name, "dead", "slain")


def bind(play: Play, action: Act) -> None:
    impose(play, _at_its_mercy(play, action).name, "bound", action.actor)


def stabilize(play: Play, action: Act) -> None:
    patient = _beside(play, action)
    if patient.state != "dying":
        raise Refusal(f"{patient.name} is not dying.", "Only the dying can be stabilized.")
    play.rules.change_state(play, patient.name, "stable", "")


def stand(play: Play, action: Act) -> None:
    if "prone" not in play.state[action.actor].conditions:
        raise Refusal(f"{action.actor} is not prone.", "There is no need to stand.")
    end_named(play, action.actor, "prone", "stood up")


ACTS = {
    "parry": SimpleAction("Forgo this round's attacks to parry.", parry, cost="", needs_turn=False),
    "slay": SimpleAction(
        "Kill a helpless creature.", slay, needs_target=True, details=("detected",)
    ),
    "bind": SimpleAction(
        "Tie up a helpless creature.", bind, needs_target=True, details=("detected",)
    ),
    "stabilize": SimpleAction("Stop the dying from bleeding.", stabilize, needs_target=True),
    "stand": SimpleAction("Get up, which takes a routine.", stand),
}
