"""Who can get at whom: facing, invisibility, room around a figure, and mass melee."""

from collections.abc import Callable
from fractions import Fraction

from msgspec.structs import replace

from ....errors import Refusal
from ....model.actions import Act
from ....model.state import Creature
from ....model.values import Cell
from ...common import grid
from ...common.attacks import AttackContext
from ...context import NothingToDo, RuleContext
from .sheet import sheet_of
from .tables import ROOM

_SQUARE_WAYS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
_HEX_WAYS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
# By the number of cells round from the one that it faces.
_SQUARE_ARCS = ("front", "front", "flank", "rear-flank", "rear")
_HEX_ARCS = ("front", "front", "flank", "rear")


def arc(ctx: RuleContext, attacker: Creature, target: Creature) -> str:
    facing, hexes = target.notes.get("facing"), ctx.rules.hexes
    if not isinstance(facing, tuple) or attacker.at is None or target.at is None:
        return "front"
    ways, arcs = (_HEX_WAYS, _HEX_ARCS) if hexes else (_SQUARE_WAYS, _SQUARE_ARCS)
    way = grid.offset(target.at, target.span, attacker.at, attacker.span)
    cells = grid.length(way, hexes)
    if not cells or facing not in ways:
        return "front"

    def miss(candidate: Cell) -> int:
        x, y = way[0] - candidate[0] * cells, way[1] - candidate[1] * cells
        return x * x + y * y + (x * y if hexes else 0)

    apart = abs(ways.index(min(ways, key=miss)) - ways.index(facing))
    return arcs[min(apart, len(ways) - apart)]


def recently(ctx: RuleContext, creature: Creature, what: str) -> bool:
    """Whether that was noted of it in this round or the last."""
    when = creature.notes.get(what)
    return isinstance(when, int) and when >= ctx.state.round - 1


def unseen(attacker: Creature, target: Creature) -> bool:
    return "invisible" in target.conditions and "see-invisible" not in sheet_of(attacker).feature


def can_find(ctx: RuleContext, attacker: Creature, target: Creature) -> bool:
    return (
        not unseen(attacker, target)
        or bool(ctx.detail("detected"))
        or recently(ctx, target, "attacked-in")
    )


def _crowd(ctx: RuleContext, target: Creature) -> tuple[str, ...]:
    """Who has attacked it in melee in this round."""
    noted = target.notes.get("crowd")
    fresh = isinstance(noted, tuple) and noted[0] == ctx.state.round
    return tuple(map(str, noted[1:])) if fresh and isinstance(noted, tuple) else ()


def has_room(ctx: RuleContext, attacker: Creature, target: Creature) -> bool:
    crowd, sheet = _crowd(ctx, target), sheet_of(target)
    if attacker.name in crowd:
        return True
    if sheet.room is not None:
        return len(crowd) < sheet.room
    everyone = {**ctx.state.gone, **ctx.state.creatures}
    sizes = [sheet_of(everyone[name]).size for name in (*crowd, attacker.name)]
    return sum(Fraction(1, ROOM[sheet.size][size]) for size in sizes) <= 1


def take_room(ctx: RuleContext, attack: AttackContext) -> None:
    actor, target = attack.actor, ctx.state[attack.target.name]
    if attack.ranged:
        return
    if not has_room(ctx, actor, target):
        ctx.refuse(f"There is no room left around {target.name} this round.", "Attack another.")
    crowd = dict.fromkeys((*_crowd(ctx, target), actor.name))
    ctx.note(target.name, "crowd", (ctx.state.round, *crowd))


def opponent(ctx: RuleContext, creature: Creature) -> Creature | None:
    """The one that it is locked with, while both are up."""
    other = ctx.state.creatures.get(str(creature.notes.get("locked")))
    mutual = other and other.notes.get("locked") == creature.name
    return other if mutual and other and other.state == creature.state == "up" else None


def _can_get_at(ctx: RuleContext, attack: AttackContext, foe: Creature) -> bool:
    actor, weapon = attack.actor, attack.weapon
    if not can_find(ctx, actor, foe):
        return False
    if "ranged" in weapon.tags or ctx.detail("thrown"):
        return not weapon.range or grid.within(ctx, actor, foe, weapon.range[-1])
    reach = ctx.rules.reach(ctx, actor, weapon)
    return has_room(ctx, actor, foe) and grid.within(ctx, actor, foe, reach)


def _lawful(ctx: RuleContext, attack: AttackContext, foes: list[Creature]) -> list[Creature]:
    """Those against whom the attack is not refused, so that no face of the die is."""
    rules, lawful, refusals = ctx.rules, [], []
    steps = (*rules.aim[rules.aim.index(pick_at_random) + 1 :], *rules.commit)
    for foe in foes:
        rehearsal, aimed = ctx.rehearsal(), replace(attack, target=foe)
        try:
            for step in steps:
                step(rehearsal, aimed)
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            lawful.append(foe)
    if not lawful:
        raise refusals[0]
    return lawful


def pick_at_random(
    ctx: RuleContext, attack: AttackContext, sift: Callable[..., list[Creature]] = _lawful
) -> None:
    if not ctx.detail("random"):
        return
    actor = attack.actor
    if attack.action.target:
        raise Refusal("--random picks the target.", "Leave out one of the two.")
    foes = [foe for foe in grid.enemies(ctx, actor) if _can_get_at(ctx, attack, foe)]
    if locked := opponent(ctx, actor):
        foes = [locked]
    foes = [foe for foe in foes if not opponent(ctx, foe)] or foes
    if not foes:
        raise Refusal(f"{actor.name} can get at no enemy.", "Move closer, or wait for room.")
    foes = sift(ctx, attack, foes)
    face = ctx.dice.roll(len(foes), actor.name, "target") if len(foes) > 1 else 1
    attack.target = foes[face - 1]
    if (was := ctx.guarded("target", attack.target.name)) != attack.target.name:
        raise Refusal(
            f"The die would now pick {attack.target.name}, not {was}.", "Amend it to confirm that."
        )
    ctx.dice.roles = {**ctx.dice.roles, attack.target.name: "#1"}


def engage(ctx: RuleContext, attack: AttackContext) -> None:
    """The option `mass-melee`."""
    actor, target = attack.actor, attack.target
    locked = opponent(ctx, actor)
    if locked and locked.name != target.name:
        ctx.refuse(
            f"{actor.name} is locked in melee with {locked.name}.",
            f"Use `act {actor.name} break-off` first.",
        )
    if attack.ranged:
        return
    chosen = ctx.detail("random") or ctx.detail("single-out")
    if not (locked or chosen or actor.notes.get("foe") == target.name):
        ctx.refuse("In a mass melee a first target is not chosen.", "Use --random or --single-out.")
    ctx.note(actor.name, "foe", target.name)
    if not locked and not opponent(ctx, target):
        ctx.note(actor.name, "locked", target.name)
        ctx.note(target.name, "locked", actor.name)


def unlock_the_fallen(ctx: RuleContext) -> None:
    for creature in list(ctx.state.creatures.values()):
        if "locked" in creature.notes and not opponent(ctx, creature):
            ctx.note(creature.name, "locked", None)


def break_off(ctx: RuleContext, action: Act) -> None:
    other = opponent(ctx, ctx.state[action.actor])
    if other is None:
        raise NothingToDo(
            f"{action.actor} is not locked in melee.", "There is nothing to break off."
        )
    for who in (action.actor, other.name):
        ctx.note(who, "locked", None)
        ctx.note(who, "foe", None)
