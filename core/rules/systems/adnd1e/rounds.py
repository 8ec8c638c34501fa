"""Side initiative, and how routines interleave and are spent."""

from collections.abc import Callable
from fractions import Fraction

from ....model.conditions import Expiry
from ....model.outcomes import SideRolled
from ....model.state import Creature
from ....model.values import Slot, Turn
from ...common.budget import only_actions, restore_all
from ...common.turns import ranked
from ...context import RuleContext
from .sheet import sheet_of
from .tables import EXTRA_ROUTINES

# An attack of a routine is counted in halves, since one on the helpless costs half.
WHOLE = 2
ROUTINE = "routine: "
_ALL = f"{ROUTINE}all"


def side_initiative(ctx: RuleContext) -> None:
    state = ctx.state
    if state.fixed_order:
        return
    standing = {c.side for c in state.creatures.values() if c.state != "dead"}
    sides = [side for side in dict.fromkeys(c.side for c in ranked(ctx)) if side in standing]
    faces: dict[str, tuple[int, ...]] = dict.fromkeys(sides, ())
    rolling = sides
    while rolling:
        for side in rolling:
            faces[side] += (ctx.dice.roll(6, side, "initiative"),)
        rolled = list(faces.values())
        tied = [side for side in rolling if rolled.count(faces[side]) > 1]
        # A dry run gives every new die the same face, which would tie for ever.
        rolling = [] if ctx.dice.used[-1].source == "average" else tied
    for side in sides:
        ctx.emit(SideRolled(side, faces[side]))


def _hasted(creature: Creature, round_number: int) -> bool:
    """Haste given before the fight runs out as a round opens, so it is no use in that round."""
    opening = Expiry("turn", Turn(round_number))
    return any(e.name == "haste" and e.expiry != opening for e in creature.effects)


def routines(creature: Creature, round_number: int) -> int:
    sheet = sheet_of(creature)
    if sheet.routines:
        rate = Fraction(sheet.routines)
    else:
        levels = EXTRA_ROUTINES.get(sheet.profession, ())
        rate = 1 + Fraction(sum(sheet.level >= level for level in levels), 2)
    if _hasted(creature, round_number):
        rate *= 2
    return int(rate) + (rate.denominator > 1 and round_number % 2 == 1)


def schedule(ctx: RuleContext) -> list[Slot]:
    """Those who are in this round's slots already keep their number of routines."""
    state = ctx.state
    fixed = set(state.fixed_order)
    held = {slot.who: slot.nth + 1 for slot in state.slots} if state.current >= 0 else {}

    def initiative(creature: Creature) -> tuple[int, ...]:
        if creature.name in fixed:
            return (0,)
        faces = state.side_rolls.get(creature.side)
        return (1, *(-face for face in faces)) if faces else (2,)

    timed = []
    for creature in sorted(ranked(ctx), key=initiative):
        count = held.get(creature.name) or routines(creature, state.round)
        for nth in range(count):
            moment = Fraction(nth, count - 1) if count > 1 else Fraction(1, 2)
            timed.append((moment, Slot(creature.name, nth)))
    return [slot for _, slot in sorted(timed, key=lambda pair: pair[0])]


def refresh(ctx: RuleContext, who: str) -> None:
    """Each slot brings a routine; movement, and the like, come once a round."""
    restore_all(ctx, who, but=("movement", "once") if ctx.state.turn.nth else ())


def pay(ctx: RuleContext, who: str, cost: str) -> None:
    """Anything but an attack takes the whole routine."""
    only_actions(ctx, cost)
    if any(resource.startswith(ROUTINE) for resource in ctx.state[who].spent):
        ctx.refuse(f"{who} has begun this routine already.", "`next` ends the turn.")
    ctx.spend(who, _ALL)


def fits(creature: Creature, attack: str, most: int, halves: int, routine: tuple[str, ...]) -> bool:
    """Whether this attack of the routine has room, and nothing outside the routine was done."""
    done = {r.removeprefix(ROUTINE): n for r, n in creature.spent.items() if r.startswith(ROUTINE)}
    return all(name in routine for name in done) and done.get(attack, 0) + halves <= most * WHOLE


def once_a_round(step: Callable[[RuleContext, str], None]) -> Callable[[RuleContext, str], None]:
    """The step, for a creature's first slot only."""
    return lambda ctx, who: None if ctx.state.turn.nth else step(ctx, who)
