"""What conditions do to acting, seeing and speed, and what follows when one is put on."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from .....errors import Refusal
from .....model.conditions import Condition, Expiry
from .....model.outcomes import Benched, Gauged, HpSet
from .....model.state import Creature
from .....model.values import Turn
from ....common import grid
from ....common.budget import first_of
from ....common.effects.bearing import add_effect, end_effect, impose
from ....common.effects.stacking import changed_speed
from ....context import RuleContext
from .sheet import SRD_CONDITIONS, sheet_of

CONDITIONS = (
    *SRD_CONDITIONS, "climbing", "distracted", "dodging", "doffing", "donning", "helped",
    "hidden", "surprised", "underwater",
)  # fmt: skip
ALIASES = {"paralysed": "paralyzed", "exhausted": "exhaustion"}
INCAPACITATING = ("unconscious", "petrified", "paralyzed", "stunned", "incapacitated")
# They fail Str and Dex saves, and are attacked with advantage.
HELPLESS = ("unconscious", "petrified", "paralyzed", "stunned")
_ROOTED = (*HELPLESS, "grappled", "restrained", "surprised")
_SIGHTLESS = ("blinded", "unconscious", "petrified")


def incapacity(creature: Creature) -> str | None:
    return creature.state if creature.state != "up" else first_of(creature, INCAPACITATING)


def hindrance(creature: Creature) -> str | None:
    if creature.state == "up" and not creature.conditions and not creature.benched:
        return None
    if sheet_of(creature).object:
        return "is an object"
    cause = incapacity(creature) or first_of(creature, ("surprised",))
    return f"is {cause}" if cause else None


def exhaustion(creature: Creature) -> int:
    return creature.gauges.get("exhaustion", 0)


def sees(viewer: Creature, seen: Creature, distance: int | None) -> bool:
    if not viewer.effects and not seen.effects:
        return True
    blind = first_of(viewer, _SIGHTLESS)
    senses = sheet_of(viewer).blindsight
    if senses and (distance or 0) <= senses and not first_of(viewer, _SIGHTLESS[1:]):
        return True
    invisible = "invisible" in seen.conditions and not (
        viewer.gets("sees-invisible") or viewer.gets("truesight") or seen.gets("outlined")
    )
    obscured = viewer.name != seen.name and (viewer.gets("obscured") or seen.gets("obscured"))
    if obscured and viewer.gets("sees-in-darkness") and (distance or 0) <= 120:
        obscured = any(map(_is_fog, (*viewer.effects, *seen.effects)))
    return not (blind or invisible or obscured or "hidden" in seen.conditions)


def _is_fog(effect: Condition) -> bool:
    """It obscures, and is no mere darkness."""
    hides = effect.spec and any(passive.gives == "obscured" for passive in effect.spec.modifiers)
    return bool(hides and effect.origin and "darkness" not in effect.origin.ability)


def fears(ctx: RuleContext, creature: Creature) -> bool:
    """Frightened, with the source in sight. With no source named, it is taken to be."""
    for effect in creature.effects:
        if effect.name == "frightened":
            source = ctx.state.creatures.get(effect.by)
            seen = source and sees(creature, source, grid.distance(ctx, creature, source))
            if seen or not effect.by:
                return True
    return False


def is_dodging(ctx: RuleContext, creature: Creature) -> bool:
    dodging = "dodging" in creature.conditions
    return dodging and not incapacity(creature) and speed(ctx, creature) > 0


def speed(ctx: RuleContext, creature: Creature) -> int:
    sheet, level = sheet_of(creature), exhaustion(creature)
    if first_of(creature, _ROOTED) or level >= 5 or sheet.object:
        return 0
    pace = ctx.rules.usual_speed if sheet.speed is None else sheet.speed
    if sheet.swim and "underwater" in creature.conditions:
        pace = sheet.swim
    pace = changed_speed(creature, pace)
    return pace // 2 if level >= 2 else pace


def spare_the_charmer(ctx: RuleContext, actor: Creature, target: str) -> None:
    if actor.bears("charmed", target):
        ctx.refuse(f"{actor.name} is charmed by {target}.", "Choose another target.")


def is_immune(ctx: RuleContext, creature: Creature, name: str) -> bool:
    """No immunity keeps one that is down from falling unconscious and prone."""
    if creature.state != "up" and name in ("unconscious", "prone"):
        return False
    immunities = (*sheet_of(creature).immune, *(i for e in creature.effects for i in e.immune))
    named = [ctx.rules.aliases.get(immunity, immunity) for immunity in immunities]
    return name in named or (name == "poisoned" and "petrified" in creature.conditions)


def afflict(ctx: RuleContext, who: str, condition: Condition) -> None:
    creature, name = ctx.state[who], condition.name
    if name == "surprised" and not condition.expiry:
        condition = replace(condition, expiry=Expiry("end", Turn(), who))
    if condition.known and is_immune(ctx, creature, name):
        ctx.remark(who, f"{who} cannot be {'exhausted' if name == 'exhaustion' else name}.")
    elif name == "exhaustion":
        if condition != Condition(name, condition.source, condition.by):
            raise Refusal("Exhaustion is a level, with no duration.", "Give it with no options.")
        exhaust(ctx, who, exhaustion(creature) + 1)
    else:
        add_effect(ctx, who, condition)
        if name == "unconscious":
            impose(ctx, who, "prone")


def relieve(ctx: RuleContext, who: str, name: str) -> bool:
    if name != "exhaustion" or not exhaustion(ctx.state[who]):
        return False
    exhaust(ctx, who, 0)
    return True


def exhaust(ctx: RuleContext, who: str, level: int) -> None:
    """Set the level. The fourth halves the maximum, and the sixth kills."""
    creature, level = ctx.state[who], min(level, 6)
    if level != exhaustion(creature):
        ctx.emit(Gauged(who, "exhaustion", level))
    full = creature.notes.get("full-max-hp")
    if level >= 4 and full is None:
        ctx.note(who, "full-max-hp", creature.max_hp)
        half = max(creature.max_hp // 2, 1)
        ctx.emit(HpSet(who, min(creature.hp, half), half))
    elif level < 4 and isinstance(full, int):
        ctx.note(who, "full-max-hp", None)
        ctx.emit(HpSet(who, creature.hp, full))
    if level == 6 and creature.state != "dead":
        ctx.emit(HpSet(who, 0, ctx.state[who].max_hp))
        ctx.rules.change_state(ctx, who, "dead", "exhaustion")


def outfit(ctx: RuleContext, who: str, changed: Mapping[str, Any]) -> None:
    creature = ctx.state[who]
    if "object" in changed and creature.benched != sheet_of(creature).object:
        ctx.emit(Benched(who, not creature.benched))
    if "exhaustion" in changed:
        exhaust(ctx, who, changed["exhaustion"] or 0)
    elif exhaustion(creature):
        exhaust(ctx, who, exhaustion(creature))


def end_lapsed_concentration(ctx: RuleContext) -> None:
    for bearer, effect in ctx.state.borne:
        if effect.concentration:
            caster = ctx.state.creatures.get(effect.by)
            if caster is None or incapacity(caster):
                end_effect(ctx, bearer, effect, f"{effect.by} cannot concentrate")
