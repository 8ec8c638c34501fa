"""Who threatens whom, and the three things that trigger a reaction."""

from ...actions import Move
from ...errors import Refusal
from ...outcomes import Offered
from ...state import Creature
from ...values import Offer, Weapon, Window
from ..fifth import moving
from ..fifth.sheet import sheet_of
from ..play import Play
from ..shared.budget import spend_once
from ..shared.d20 import disadvantage
from ..shared.reactions import may_react, offer
from ..shared.strike import Strike, enemies_near
from ..shared.weapons import usual_weapon
from .measures import reach


def _in_hand(play: Play, creature: Creature) -> Weapon:
    """A melee weapon for choice. Empty hands leave natural weapons, not what it has put away."""
    weapons = creature.weapons
    ready = [weapons[name] for name in (creature.main, creature.off) if name] or [
        w for w in weapons.values() if w.to_hit is not None or "natural" in w.tags
    ]
    return min(ready, key=lambda w: "ranged" in w.tags, default=play.rules.weapons["unarmed"])


def threat_range(play: Play, creature: Creature) -> int:
    """How far it threatens; 0 if it does not."""
    weapon = _in_hand(play, creature)
    shoots = "ranged" in weapon.tags and "point-blank" not in sheet_of(creature).feature
    return 0 if shoots or "peaceful" in creature.conditions else reach(play, creature, weapon)


def provokes(
    play: Play, action: Move, enemy: Creature, before: int, after: int | None, steps: int
) -> bool:
    threatened = threat_range(play, enemy)
    if not action.details.get("disengage") or steps:
        return max(before, 1) <= threatened
    # With no grid the whole move is one question: can a later step still be caught?
    return after is None and threatened > 1 and (action.distance or 0) > 1


def move_cost(play: Play, action: Move, distance: int, first: bool) -> int:
    care = 2 if first and distance and action.details.get("disengage") else 0
    return moving.move_cost(play, action, distance, first) + care


def sprint(play: Play, action: Move) -> None:
    mover = play.state[action.actor]
    if not action.details.get("sprint"):
        return
    if action.cost:
        raise Refusal(
            "A sprint always costs the action.",
            f"Use `act {mover.name} dash --cost {action.cost}`.",
        )
    if "sprint" not in mover.spent:
        if hindrance := play.rules.hindrance(mover):
            play.refuse(f"{mover.name} {hindrance}.", "Leave out --sprint.")
        spend_once(play, mover.name, "action", "action")
        play.spend(mover.name, "sprint")
        play.spend(mover.name, "dash", 1 + mover.spent.get("dash", 0))


def fleeing_target(play: Play, strike: Strike) -> None:
    if strike.window and play.past.action(strike.window.source).details.get("sprint"):
        strike.edges.append(disadvantage("target sprinting", "fleeing"))


def provoke_by_firing(play: Play, strike: Strike) -> None:
    if "ranged" in strike.weapon.tags and not strike.window:
        near = enemies_near(play, strike)
        reactors = [e.name for e, apart in near if max(apart, 1) <= threat_range(play, e)]
        strike.paused = offer(play, "shot", strike.actor.name, reactors)


def reaction_weapon(play: Play, strike: Strike) -> None:
    """It reacts with what it holds. A standoff needs neither threat nor range."""
    if not strike.window:
        return
    actor, standoff = strike.actor, strike.window.kind == "standoff"
    if not strike.action.weapon:
        strike.weapon = (usual_weapon if standoff else _in_hand)(play, actor)
    strike.any_distance = standoff


def ranged_reaction(play: Play, strike: Strike) -> None:
    actor, window = strike.actor, strike.window
    if not window or window.kind == "standoff" or not strike.ranged:
        return
    if "point-blank" not in sheet_of(actor).feature:
        play.refuse(f"{actor.name} cannot react with a ranged attack.", "That needs point-blank.")


def standoff(play: Play, who: str, target: str) -> None:
    if play.state.round:
        raise Refusal("A standoff comes before the fight starts.", "Put it --before the `start`.")
    play.note(who, "standoff", target)


def open_standoffs(play: Play) -> None:
    creatures = play.state.creatures
    pairs = [(c.name, c.notes.get("standoff")) for c in creatures.values()]
    offers = tuple(
        Offer(who, str(target))
        for who, target in pairs
        if target in creatures and may_react(play, who)
    )
    if offers:
        play.emit(Offered(Window("standoff", play.number, offers[0].target, offers)))
