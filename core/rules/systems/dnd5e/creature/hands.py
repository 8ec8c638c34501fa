"""A weapon, a shield and a held creature each fill one of two hands."""

from .....model.state import Creature
from .....model.values import Weapon
from ....common.weapons import hold
from ....context import RuleContext
from .sheet import has_shield


def captives(ctx: RuleContext, who: str) -> list[str]:
    held = [bearer for bearer, e in ctx.state.borne if e.name == "grappled" and e.by == who]
    return list(dict.fromkeys(held))


def hands_free(ctx: RuleContext, creature: Creature) -> int:
    weapons = bool(creature.main) + bool(creature.off)
    return 2 - weapons - has_shield(creature) - len(captives(ctx, creature.name))


def needs_both(creature: Creature, weapon: Weapon) -> bool:
    lance_on_foot = weapon.name == "lance" and "riding" not in creature.notes
    return lance_on_foot or "two-handed" in weapon.tags


def wield(ctx: RuleContext, who: str, main: str | None, off: str | None) -> None:
    hold(ctx, who, main, off)
    creature = ctx.state[who]
    both = next((n for n in (main, off) if n and needs_both(creature, creature.weapons[n])), None)
    if off and both:
        ctx.refuse(f"The {both} needs both hands.", f"Use `wield {who} {both}`.")
    elif main and hands_free(ctx, creature) < 0:
        ctx.refuse(
            f"{who} has no hand free for {off or main}.",
            "A weapon, a shield and a held creature each fill one.",
        )
