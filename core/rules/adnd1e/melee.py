"""Who can get at whom: facing, invisibility, room around a figure, and mass melee."""

from fractions import Fraction

from ...actions import Act
from ...errors import Refusal
from ...state import Creature
from ...values import Cell
from ..play import Play
from ..shared import grid
from ..shared.strike import Strike
from .sheet import sheet_of
from .tables import ROOM

_SQUARE_WAYS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
_HEX_WAYS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
# By the number of cells round from the one that it faces.
_SQUARE_ARCS = ("front", "front", "flank", "rear-flank", "rear")
_HEX_ARCS = ("front", "front", "flank", "rear")


def arc(play: Play, attacker: Creature, target: Creature) -> str:
    facing, hexes = target.notes.get("facing"), play.rules.hexes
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


def recently(play: Play, creature: Creature, what: str) -> bool:
    """Whether that was noted of it in this round or the last."""
    when = creature.notes.get(what)
    return isinstance(when, int) and when >= play.state.round - 1


def unseen(attacker: Creature, target: Creature) -> bool:
    return "invisible" in target.conditions and "see-invisible" not in sheet_of(attacker).feature


def can_find(play: Play, attacker: Creature, target: Creature) -> bool:
    return (
        not unseen(attacker, target)
        or bool(play.detail("detected"))
        or recently(play, target, "attacked-in")
    )


def _crowd(play: Play, target: Creature) -> tuple[str, ...]:
    """Who has attacked it in melee in this round."""
    noted = target.notes.get("crowd")
    fresh = isinstance(noted, tuple) and noted[0] == play.state.round
    return tuple(map(str, noted[1:])) if fresh and isinstance(noted, tuple) else ()


def has_room(play: Play, attacker: Creature, target: Creature) -> bool:
    crowd, sheet = _crowd(play, target), sheet_of(target)
    if attacker.name in crowd:
        return True
    if sheet.room is not None:
        return len(crowd) < sheet.room
    everyone = {**play.state.gone, **play.state.creatures}
    sizes = [sheet_of(everyone[name]).size for name in (*crowd, attacker.name)]
    return sum(Fraction(1, ROOM[sheet.size][size]) for size in sizes) <= 1


def take_room(play: Play, strike: Strike) -> None:
    actor, target = strike.actor, play.state[strike.target.name]
    if strike.ranged:
        return
    if not has_room(play, actor, target):
        play.refuse(f"There is no room left around {target.name} this round.", "Attack another.")
    crowd = dict.fromkeys((*_crowd(play, target), actor.name))
    play.note(target.name, "crowd", (play.state.round, *crowd))


def opponent(play: Play, creature: Creature) -> Creature | None:
    """The one that it is locked with, while both are up."""
    other = play.state.creatures.get(str(creature.notes.get("locked")))
    mutual = other and other.notes.get("locked") == creature.name
    return other if mutual and other and other.state == creature.state == "up" else None


def _can_get_at(play: Play, strike: Strike, foe: Creature) -> bool:
    actor, weapon = strike.actor, strike.weapon
    if not can_find(play, actor, foe):
        return False
    if "ranged" in weapon.tags or play.detail("thrown"):
        return not weapon.range or grid.within(play, actor, foe, weapon.range[-1])
    reach = play.rules.reach(play, actor, weapon)
    return has_room(play, actor, foe) and grid.within(play, actor, foe, reach)


def pick_at_random(play: Play, strike: Strike) -> None:
    if not play.detail("random"):
        return
    actor = strike.actor
    if strike.action.target:
        raise Refusal("--random picks the target.", "Leave out one of the two.")
    foes = [foe for foe in grid.enemies(play, actor) if _can_get_at(play, strike, foe)]
    if locked := opponent(play, actor):
        foes = [locked]
    foes = [foe for foe in foes if not opponent(play, foe)] or foes
    if not foes:
        raise Refusal(f"{actor.name} can get at no enemy.", "Move closer, or wait for room.")
    face = play.tray.roll(len(foes), actor.name, "target") if len(foes) > 1 else 1
    strike.target = foes[face - 1]
    if (was := play.pinned("target", strike.target.name)) != strike.target.name:
        raise Refusal(
            f"The die would now pick {strike.target.name}, not {was}.", "Amend it to confirm that."
        )
    play.tray.roles = {**play.tray.roles, strike.target.name: "#1"}


def engage(play: Play, strike: Strike) -> None:
    """The option `mass-melee`."""
    actor, target = strike.actor, strike.target
    locked = opponent(play, actor)
    if locked and locked.name != target.name:
        play.refuse(
            f"{actor.name} is locked in melee with {locked.name}.",
            f"Use `act {actor.name} break-off` first.",
        )
    if strike.ranged:
        return
    chosen = play.detail("random") or play.detail("single-out")
    if not (locked or chosen or actor.notes.get("foe") == target.name):
        play.refuse(
            "In a mass melee a first target is not chosen.", "Use --random or --single-out."
        )
    play.note(actor.name, "foe", target.name)
    if not locked and not opponent(play, target):
        play.note(actor.name, "locked", target.name)
        play.note(target.name, "locked", actor.name)


def unlock_the_fallen(play: Play) -> None:
    for creature in list(play.state.creatures.values()):
        if "locked" in creature.notes and not opponent(play, creature):
            play.note(creature.name, "locked", None)


def break_off(play: Play, action: Act) -> None:
    other = opponent(play, play.state[action.actor])
    if other is None:
        raise Refusal(f"{action.actor} is not locked in melee.", "There is nothing to break off.")
    for who in (action.actor, other.name):
        play.note(who, "locked", None)
        play.note(who, "foe", None)
