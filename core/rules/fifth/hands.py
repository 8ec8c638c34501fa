"""A weapon, a shield and a held creature each fill one of two hands."""

from ...state import Creature
from ...values import Weapon
from ..play import Play
from ..shared.weapons import hold
from .sheet import has_shield


def captives(play: Play, who: str) -> list[str]:
    return [
        creature.name
        for creature in play.state.creatures.values()
        if "grappled" in creature.conditions
        and any(e.name == "grappled" and e.by == who for e in creature.effects)
    ]


def hands_free(play: Play, creature: Creature) -> int:
    weapons = bool(creature.main) + bool(creature.off)
    return 2 - weapons - has_shield(creature) - len(captives(play, creature.name))


def needs_both(creature: Creature, weapon: Weapon) -> bool:
    return "two-handed" in weapon.tags or (
        weapon.name == "lance" and "riding" not in creature.notes
    )


def wield(play: Play, who: str, main: str | None, off: str | None) -> None:
    hold(play, who, main, off)
    creature = play.state[who]
    both = next((n for n in (main, off) if n and needs_both(creature, creature.weapons[n])), None)
    if off and both:
        play.refuse(f"The {both} needs both hands.", f"Use `wield {who} {both}`.")
    elif main and hands_free(play, creature) < 0:
        play.refuse(
            f"{who} has no hand free for {off or main}.",
            "A weapon, a shield and a held creature each fill one.",
        )
