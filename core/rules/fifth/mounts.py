"""Riding, and staying in the saddle."""

from ...actions import Act, Check, Set, Shove
from ...errors import Refusal
from ...outcomes import Answered, Benched, Moved
from ...state import Creature
from ...values import Condition, Slot, Window
from ...words import find_keyword, match_keyword
from ..play import Play
from ..shared import grid, turns
from ..shared.budget import restore_all
from ..shared.d20 import Trial
from ..shared.effects import ABILITIES, SKILLS, impose
from ..shared.movement import afford, movement_left
from ..shared.reactions import offer
from . import conditions, trials
from .sheet import ABILITY_NAMES, sheet_of

STAY_MOUNTED = "stay-mounted"


def mount_of(play: Play, rider: Creature) -> Creature | None:
    return play.state.creatures.get(str(rider.notes["riding"])) if "riding" in rider.notes else None


def rider_of(play: Play, mount: Creature) -> Creature | None:
    return play.state.creatures.get(str(mount.notes["rider"])) if "rider" in mount.notes else None


def is_controlled(creature: Creature) -> bool:
    return creature.benched and "rider" in creature.notes


def controlled_mount(play: Play, rider: Creature) -> Creature | None:
    mount = mount_of(play, rider)
    return mount if mount and is_controlled(mount) else None


def shares_turn(creature: Creature, acting: str) -> bool:
    return is_controlled(creature) and creature.notes["rider"] == acting


def takes_turn(play: Play, creature: Creature) -> bool:
    """A mount that moved on its rider's turn does not get a second one that round."""
    return turns.takes_turn(play, creature) and (
        not creature.notes or creature.notes.get("ridden-in") != play.state.round
    )


def bear_effects(play: Play, who: str) -> None:
    """`--each-turn`. A controlled mount's turn starts with its rider's, and once a round."""
    creature = play.state[who]
    if creature.effects and creature.notes.get("bore-in") != play.state.round:
        turns.each_turn(play, who)
    if creature.notes and (mount := controlled_mount(play, creature)):
        _bear_as_a_mount(play, mount.name)


def _bear_as_a_mount(play: Play, who: str) -> None:
    mount, now = play.state[who], play.state.round
    if mount.effects and mount.notes.get("bore-in") != now:
        play.note(who, "bore-in", now)
        turns.each_turn(play, who)


def _pay_half_speed(play: Play, rider: Creature) -> None:
    if "saddle" in rider.spent:
        play.refuse(f"{rider.name} has mounted or dismounted this turn.", "Wait for the next.")
    half_speed(play, rider)
    play.spend(rider.name, "saddle")


def half_speed(play: Play, creature: Creature) -> None:
    """Pay half its speed, unless the action names another cost."""
    cost = 0 if play.action.cost else play.rules.speed(play, creature) // 2
    afford(play, creature, cost, movement_left(play, creature))
    if cost:
        play.spend(creature.name, "movement", cost)


def mount(play: Play, action: Act) -> None:
    rider, steed = play.state[action.actor], play.state[str(action.target)]
    for creature in (rider, steed):
        if "riding" in creature.notes or "rider" in creature.notes:
            raise Refusal(f"{creature.name} is riding or ridden already.", "Dismount first.")
    if steed.state != "up" or "prone" in steed.conditions or sheet_of(steed).object:
        raise Refusal(f"{steed.name} is not on its feet.", "Choose a mount that is standing.")
    if sheet_of(steed).bulk <= sheet_of(rider).bulk:
        play.refuse(f"{steed.name} is not larger than {rider.name}.", "Check its --size.")
    if not grid.within(play, rider, steed, play.rules.cell):
        play.refuse(f"{steed.name} is not next to {rider.name}.", "Move closer.")
    _pay_half_speed(play, rider)
    play.note(rider.name, "riding", steed.name)
    play.note(steed.name, "rider", rider.name)
    if steed.at != rider.at:
        play.emit(Moved(rider.name, "carried", steed.at))
    if "independent" not in sheet_of(steed).feature:
        play.emit(Benched(steed.name, True))
        if steed.notes.get("ridden-in") != play.state.round:
            restore_all(play, steed.name)
        if Slot(steed.name) in play.state.slots[play.state.current + 1 :]:
            _bear_as_a_mount(play, steed.name)


def dismount(play: Play, action: Act) -> None:
    rider = play.state[action.actor]
    if "riding" not in rider.notes:
        raise Refusal(f"{rider.name} is not mounted.", "Mount with `act NAME mount --target M`.")
    _pay_half_speed(play, rider)
    _get_off(play, rider.name)


def _get_off(play: Play, who: str, beside: bool = True) -> None:
    rider = play.state[who]
    steed = mount_of(play, rider)
    play.note(who, "riding", None)
    if steed is None:
        return
    _free(play, steed)
    if beside and steed.at:
        taken = {c.at for c in play.state.creatures.values()}
        x, y = steed.at
        cells = [(x - rider.span, y), (x, y - rider.span), (x + steed.span, y), (x, y + steed.span)]
        play.emit(Moved(who, "carried", next((c for c in cells if c not in taken), cells[0])))


def _free(play: Play, steed: Creature) -> None:
    if is_controlled(steed):
        play.emit(Benched(steed.name, False))
        if steed.spent and play.state.acting == steed.notes["rider"]:
            play.note(steed.name, "ridden-in", play.state.round)
    play.note(steed.name, "rider", None)


def _fall(play: Play, who: str) -> None:
    _get_off(play, who)
    play.remark(who, f"{who} falls from the saddle.")
    impose(play, who, "prone")


def _keeps_seat(play: Play, who: str) -> bool:
    """A shover's --adv and --bonus are for its own roll."""
    trial, declared = (
        Trial("save", "dex", occasion=STAY_MOUNTED),
        not isinstance(play.action, Shove),
    )
    return bool(trials.saving_throw(play, who, trial, 10, [], declared))


def displaced(play: Play, who: str) -> None:
    creature = play.state[who]
    if "riding" in creature.notes:
        _get_off(play, who, beside=False)
    elif rider := rider_of(play, creature):
        if getattr(play.action, "teleport", False):
            _get_off(play, rider.name, beside=False)
        else:
            jolt(play, who)


def jolt(play: Play, who: str) -> None:
    """It is pushed or dragged, so any rider saves or falls."""
    if (rider := rider_of(play, play.state[who])) and not _keeps_seat(play, rider.name):
        _fall(play, rider.name)


def afflict(play: Play, who: str, condition: Condition) -> None:
    """A rider who is knocked prone stays upright in the saddle if it saves."""
    rider = play.state[who]
    if condition.name == "prone" and "riding" in rider.notes:
        if not conditions.is_immune(play, rider, "prone"):
            if _keeps_seat(play, who):
                return
            _get_off(play, who)
            play.remark(who, f"{who} falls from the saddle.")
    conditions.afflict(play, who, condition)


def settle(play: Play) -> None:
    """Part a rider and mount when either is gone or down."""
    if not play.state.has_notes:
        return
    for name in [c.name for c in play.state.creatures.values() if c.notes]:
        creature = play.state[name]
        if "rider" in creature.notes and not rider_of(play, creature):
            _free(play, creature)
        if "riding" not in creature.notes:
            continue
        steed = mount_of(play, creature)
        placed = steed and isinstance(play.action, Set) and play.action.name == steed.name
        if steed and placed and creature.at != steed.at:
            play.emit(Moved(name, "carried", steed.at))
            creature = play.state[name]
        if steed is None or creature.state == "dead" or creature.at != steed.at:
            _get_off(play, name, beside=False)
        elif steed.state != "up" or "prone" in steed.conditions:
            _get_off(play, name)
            play.note(name, "thrown", True)
            if not offer(play, "fall", name, [name]):
                land(play, Window("fall", play.number, name, ()))


def land_standing(play: Play, who: str) -> None:
    play.rules.pay(play, who, "reaction")
    play.emit(Answered(who, "taken"))
    play.note(who, "thrown", None)
    play.remark(who, f"{who} lands standing.")


def land(play: Play, window: Window) -> None:
    if "thrown" in play.state[window.subject].notes:
        play.note(window.subject, "thrown", None)
        _fall(play, window.subject)


def check(play: Play, action: Check) -> None:
    """Any skill or ability; `stay-mounted` is Athletics, and failure unseats."""
    full_name = find_keyword(action.skill, ABILITY_NAMES)
    known = (*SKILLS, *ABILITIES, STAY_MOUNTED)
    skill = ABILITY_NAMES[full_name] if full_name else match_keyword(action.skill, known, "skill")
    for who in action.targets:
        if skill != STAY_MOUNTED:
            trials.check(play, who, skill, action.dc)
        elif "riding" not in play.state[who].notes or action.dc is None:
            raise Refusal(f"{skill} is for a rider, against a DC.", "Mount first, and give --dc.")
        elif not trials.check(play, who, "athletics", action.dc, STAY_MOUNTED):
            _fall(play, who)
