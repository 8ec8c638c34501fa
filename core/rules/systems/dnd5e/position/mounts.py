"""Riding, and staying in the saddle."""

from .....errors import Refusal
from .....model.actions import Act, Set, Shove
from .....model.outcomes import Answered, Benched, Moved
from .....model.state import Creature
from .....model.values import Slot, Window
from ....common import grid, turns
from ....common.budget import restore_all
from ....common.d20 import D20Test
from ....common.effects.bearing import impose
from ....common.movement import half_speed
from ....common.reactions import offer
from ....context import NothingToDo, RuleContext
from ..creature import d20_tests
from ..creature.sheet import sheet_of

STAY_MOUNTED = "stay-mounted"

_MARKS = frozenset(("rider", "riding"))


def mount_of(ctx: RuleContext, rider: Creature) -> Creature | None:
    return ctx.state.creatures.get(str(rider.notes["riding"])) if "riding" in rider.notes else None


def rider_of(ctx: RuleContext, mount: Creature) -> Creature | None:
    return ctx.state.creatures.get(str(mount.notes["rider"])) if "rider" in mount.notes else None


def is_controlled(creature: Creature) -> bool:
    return creature.benched and "rider" in creature.notes


def controlled_mount(ctx: RuleContext, rider: Creature) -> Creature | None:
    mount = mount_of(ctx, rider)
    return mount if mount and is_controlled(mount) else None


def shares_turn(creature: Creature, acting: str) -> bool:
    return is_controlled(creature) and creature.notes["rider"] == acting


def takes_turn(ctx: RuleContext, creature: Creature) -> bool:
    """A mount that moved on its rider's turn does not get a second one that round."""
    return turns.takes_turn(ctx, creature) and (
        not creature.notes or creature.notes.get("ridden-in") != ctx.state.round
    )


def bear_as_a_mount(ctx: RuleContext, who: str) -> None:
    mount, now = ctx.state[who], ctx.state.round
    if mount.effects and mount.notes.get("bore-in") != now:
        ctx.note(who, "bore-in", now)
        turns.each_turn(ctx, who)


def _pay_half_speed(ctx: RuleContext, rider: Creature) -> None:
    if "saddle" in rider.spent:
        ctx.refuse(f"{rider.name} has mounted or dismounted this turn.", "Wait for the next.")
    half_speed(ctx, rider)
    ctx.spend(rider.name, "saddle")


def mount(ctx: RuleContext, action: Act) -> None:
    rider, steed = ctx.state[action.actor], ctx.state[str(action.target)]
    for creature in (rider, steed):
        if "riding" in creature.notes or "rider" in creature.notes:
            raise Refusal(f"{creature.name} is riding or ridden already.", "Dismount first.")
    if steed.state != "up" or "prone" in steed.conditions or sheet_of(steed).object:
        raise Refusal(f"{steed.name} is not on its feet.", "Choose a mount that is standing.")
    if sheet_of(steed).bulk <= sheet_of(rider).bulk:
        ctx.refuse(f"{steed.name} is not larger than {rider.name}.", "Check its --size.")
    grid.must_adjoin(ctx, rider, steed)
    _pay_half_speed(ctx, rider)
    ctx.note(rider.name, "riding", steed.name)
    ctx.note(steed.name, "rider", rider.name)
    if steed.at != rider.at:
        ctx.emit(Moved(rider.name, "carried", steed.at))
    if "independent" not in sheet_of(steed).feature:
        ctx.emit(Benched(steed.name, True))
        if steed.notes.get("ridden-in") != ctx.state.round:
            restore_all(ctx, steed.name)
        if Slot(steed.name) in ctx.state.slots[ctx.state.current + 1 :]:
            bear_as_a_mount(ctx, steed.name)


def dismount(ctx: RuleContext, action: Act) -> None:
    rider = ctx.state[action.actor]
    if "riding" not in rider.notes:
        raise NothingToDo(
            f"{rider.name} is not mounted.", "Mount with `act NAME mount --target M`."
        )
    _pay_half_speed(ctx, rider)
    _get_off(ctx, rider.name)


def _get_off(ctx: RuleContext, who: str, beside: bool = True) -> None:
    rider = ctx.state[who]
    steed = mount_of(ctx, rider)
    ctx.note(who, "riding", None)
    if steed is None:
        return
    _free(ctx, steed)
    if beside and steed.at:
        taken = {c.at for c in ctx.state.creatures.values()}
        x, y = steed.at
        cells = [(x - rider.span, y), (x, y - rider.span), (x + steed.span, y), (x, y + steed.span)]
        ctx.emit(Moved(who, "carried", next((c for c in cells if c not in taken), cells[0])))


def _free(ctx: RuleContext, steed: Creature) -> None:
    if is_controlled(steed):
        ctx.emit(Benched(steed.name, False))
        if steed.spent and ctx.state.acting == steed.notes["rider"]:
            ctx.note(steed.name, "ridden-in", ctx.state.round)
    ctx.note(steed.name, "rider", None)


def unseat(ctx: RuleContext, who: str) -> None:
    _get_off(ctx, who)
    ctx.remark(who, f"{who} falls from the saddle.")


def fall(ctx: RuleContext, who: str) -> None:
    unseat(ctx, who)
    impose(ctx, who, "prone")


def keeps_seat(ctx: RuleContext, who: str) -> bool:
    """A shover's --adv and --bonus are for its own roll."""
    test = D20Test("save", "dex", occasion=STAY_MOUNTED)
    declared = not isinstance(ctx.action, Shove)
    return bool(d20_tests.saving_throw(ctx, who, test, 10, [], declared))


def displaced(ctx: RuleContext, who: str) -> None:
    creature = ctx.state[who]
    if "riding" in creature.notes:
        _get_off(ctx, who, beside=False)
    elif rider := rider_of(ctx, creature):
        if getattr(ctx.action, "teleport", False):
            _get_off(ctx, rider.name, beside=False)
        else:
            jolt(ctx, who)


def jolt(ctx: RuleContext, who: str) -> None:
    """It is pushed or dragged, so any rider saves or falls."""
    if (rider := rider_of(ctx, ctx.state[who])) and not keeps_seat(ctx, rider.name):
        fall(ctx, rider.name)


def settle(ctx: RuleContext) -> None:
    """Part a rider and mount when either is gone or down."""
    if not ctx.state.has_notes:
        return
    for name in [
        c.name for c in ctx.state.creatures.values() if c.notes and not _MARKS.isdisjoint(c.notes)
    ]:
        creature = ctx.state[name]
        if "rider" in creature.notes and not rider_of(ctx, creature):
            _free(ctx, creature)
        if "riding" not in creature.notes:
            continue
        steed = mount_of(ctx, creature)
        placed = steed and isinstance(ctx.action, Set) and ctx.action.name == steed.name
        if steed and placed and creature.at != steed.at:
            ctx.emit(Moved(name, "carried", steed.at))
            creature = ctx.state[name]
        if steed is None or creature.state == "dead" or creature.at != steed.at:
            _get_off(ctx, name, beside=False)
        elif steed.state != "up" or "prone" in steed.conditions:
            _get_off(ctx, name)
            ctx.note(name, "thrown", True)
            if not offer(ctx, "fall", name, [name]):
                land(ctx, Window("fall", ctx.number, name, ()))


def land_standing(ctx: RuleContext, who: str) -> None:
    ctx.rules.pay(ctx, who, "reaction")
    ctx.emit(Answered(who, "taken"))
    ctx.note(who, "thrown", None)
    ctx.remark(who, f"{who} lands standing.")


def land(ctx: RuleContext, window: Window) -> None:
    if "thrown" in ctx.state[window.subject].notes:
        ctx.note(window.subject, "thrown", None)
        fall(ctx, window.subject)
