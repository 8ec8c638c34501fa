"""Who threatens whom, and the three things that trigger a reaction."""

from ....errors import Refusal
from ....model.actions import Move
from ....model.outcomes import Offered
from ....model.state import Creature
from ....model.values import Offer, Weapon, Window
from ...common.attacks import AttackContext, enemies_near
from ...common.budget import spend_once
from ...common.d20 import disadvantage
from ...common.reactions import may_react, offer
from ...common.weapons import usual_weapon
from ...context import RuleContext
from ..dnd5e.creature.sheet import sheet_of
from ..dnd5e.position import moving
from .measures import reach


def _in_hand(ctx: RuleContext, creature: Creature) -> Weapon:
    """A melee weapon for choice. Empty hands leave natural weapons, not what it has put away."""
    weapons = creature.weapons
    ready = [weapons[name] for name in (creature.main, creature.off) if name] or [
        w for w in weapons.values() if w.to_hit is not None or "natural" in w.tags
    ]
    return min(ready, key=lambda w: "ranged" in w.tags, default=ctx.rules.weapons["unarmed"])


def threat_range(ctx: RuleContext, creature: Creature) -> int:
    """How far it threatens; 0 if it does not."""
    weapon = _in_hand(ctx, creature)
    shoots = "ranged" in weapon.tags and "point-blank" not in sheet_of(creature).feature
    return 0 if shoots or "peaceful" in creature.conditions else reach(ctx, creature, weapon)


def provokes(
    ctx: RuleContext, action: Move, enemy: Creature, before: int, after: int | None, steps: int
) -> bool:
    threatened = threat_range(ctx, enemy)
    if not action.details.get("disengage") or steps:
        return max(before, 1) <= threatened
    # With no grid the whole move is one question: can a later step still be caught?
    return after is None and threatened > 1 and (action.distance or 0) > 1


def move_cost(ctx: RuleContext, action: Move, distance: int, first: bool) -> int:
    care = 2 if first and distance and action.details.get("disengage") else 0
    return moving.move_cost(ctx, action, distance, first) + care


def sprint(ctx: RuleContext, action: Move) -> None:
    mover = ctx.state[action.actor]
    if not action.details.get("sprint"):
        return
    if action.cost:
        raise Refusal(
            "A sprint always costs the action.",
            f"Use `act {mover.name} dash --cost {action.cost}`.",
        )
    if "sprint" not in mover.spent:
        if hindrance := ctx.rules.hindrance(mover):
            ctx.refuse(f"{mover.name} {hindrance}.", "Leave out --sprint.")
        spend_once(ctx, mover.name, "action", "action")
        ctx.spend(mover.name, "sprint")
        ctx.spend(mover.name, "dash", 1 + mover.spent.get("dash", 0))


def fleeing_target(ctx: RuleContext, attack: AttackContext) -> None:
    if attack.window and ctx.past.action(attack.window.source).details.get("sprint"):
        attack.edges.append(disadvantage("target sprinting", "fleeing"))


def provoke_by_firing(ctx: RuleContext, attack: AttackContext) -> None:
    if "ranged" in attack.weapon.tags and not attack.window:
        near = enemies_near(ctx, attack)
        reactors = [e.name for e, apart in near if max(apart, 1) <= threat_range(ctx, e)]
        attack.paused = offer(ctx, "shot", attack.actor.name, reactors)


def reaction_weapon(ctx: RuleContext, attack: AttackContext) -> None:
    """It reacts with what it holds. A standoff needs neither threat nor range."""
    if not attack.window:
        return
    actor, standoff = attack.actor, attack.window.kind == "standoff"
    if not attack.action.weapon:
        attack.weapon = (usual_weapon if standoff else _in_hand)(ctx, actor)
    attack.any_distance = standoff


def ranged_reaction(ctx: RuleContext, attack: AttackContext) -> None:
    actor, window = attack.actor, attack.window
    if not window or window.kind == "standoff" or not attack.ranged:
        return
    if "point-blank" not in sheet_of(actor).feature:
        ctx.refuse(f"{actor.name} cannot react with a ranged attack.", "That needs point-blank.")


def standoff(ctx: RuleContext, who: str, target: str) -> None:
    if ctx.state.round:
        raise Refusal("A standoff comes before the fight starts.", "Put it --before the `start`.")
    ctx.note(who, "standoff", target)


def open_standoffs(ctx: RuleContext) -> None:
    creatures = ctx.state.creatures
    pairs = [(c.name, c.notes.get("standoff")) for c in creatures.values()]
    offers = tuple(
        Offer(who, str(target))
        for who, target in pairs
        if target in creatures and may_react(ctx, who)
    )
    if offers:
        ctx.emit(Offered(Window("standoff", ctx.number, offers[0].target, offers)))
