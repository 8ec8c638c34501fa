"""Which of several effects apply, and the armour class and speed that come of them."""

from collections.abc import Iterator

from ....dice.forecast import mean
from ....model.conditions import Condition
from ....model.outcomes import ArmourSet
from ....model.state import Creature
from ....model.values import Modifier
from ...context import RuleContext

NO_STACKING = "effects of one name do not stack"


def strongest(creature: Creature, field: str) -> Iterator[tuple[Condition, bool]]:
    """Its effects that have this field, each with whether it applies: one of a name does."""
    having = [e for e in creature.effects if getattr(e, field)]
    for candidate in having:
        rivals = [e for e in having if e.name == candidate.name]
        best = max(rivals, key=lambda e: abs(mean(str(getattr(e, field)))))
        yield candidate, candidate is best


def source_of(found: Condition) -> str:
    return f"effect of action {found.source}" if found.source > 0 else "trait"


def refresh_armour(ctx: RuleContext, who: str) -> None:
    creature, rules = ctx.state[who], ctx.rules
    parts = rules.armour(ctx, creature)
    for found, applies in strongest(creature, "ac_bonus") if creature.effects else ():
        bonus = found.ac_bonus * rules.better_ac
        parts.append(Modifier(found.name, bonus, source_of(found), "" if applies else NO_STACKING))
    if tuple(parts) != creature.armour:
        ctx.emit(ArmourSet(who, tuple(parts)))


def changed_speed(creature: Creature, speed: int) -> int:
    """A new speed comes first (the lowest, of several), then changes, then half and double."""
    by_name: dict[str, list[str]] = {}
    for found in creature.effects:
        if found.speed:
            by_name.setdefault(found.name, []).append(found.speed)
    if not by_name:
        return speed
    changes = [
        max(rivals, key=lambda change: abs(with_changes(speed, [change]) - speed))
        for rivals in by_name.values()
    ]
    return with_changes(speed, changes)


def with_changes(speed: int, changes: list[str]) -> int:
    speed = min((int(change) for change in changes if change.isdigit()), default=speed)
    if speed:
        speed += sum(int(change) for change in changes if change[0] in "+-")
    return max(speed, 0) << changes.count("double") >> changes.count("half")
