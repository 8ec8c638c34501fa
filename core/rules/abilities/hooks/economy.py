"""Extra Attack, Multiattack, extra actions, and what takes actions away."""

from collections.abc import Callable, Iterator, Sequence

from ....model.outcomes import Restored
from ....model.state import Creature
from ....text.phrasing import listed
from ...common.attacks import AttackContext
from ...context import RuleContext
from ...systems.dnd5e import rounds
from ...systems.dnd5e.creature.conditions import hindrance
from ...systems.dnd5e.creature.sheet import sheet_of
from ...systems.dnd5e.position.mounts import is_controlled
from ..interpreter.modifiers import applying
from ..interpreter.steps.consequences import EXTRA_ATTACK

_MADE, _EXTRA_ACTION = "multiattack with ", "extra action"
# The part of a Multiattack that any one-action spell fills.
SPELL = "spell"
Pay = Callable[[RuleContext, str, str], None]


def pay(usual: Pay, ctx: RuleContext, who: str, cost: str) -> None:
    creature, what = ctx.state[who], getattr(ctx.action, "what", "")
    spent = creature.spent
    if cost == "attack" and not is_controlled(creature):
        pay_attack(ctx, who, "")
        return
    if cost == "action" and what and not ctx.action.cost:
        if _EXTRA_ACTION not in spent and applying(ctx, creature, "extra-action", what):
            ctx.spend(who, _EXTRA_ACTION)
            return
        if spent.get("bonus", 0) < 1 and applying(ctx, creature, "bonus-acts", what):
            cost = "bonus"
    _not_barred(ctx, creature, cost)
    if cost == "reaction" and 0 < spent.get(cost, 0) < _reactions(ctx, creature):
        ctx.spend(who, cost)
    elif cost == "action" and _struck_in_haste(ctx, creature):
        ctx.spend(who, _EXTRA_ACTION)
        ctx.emit(Restored(who, tuple(r for r in spent if r == "attack" or r.startswith(_MADE))))
    else:
        usual(ctx, who, cost)


def _struck_in_haste(ctx: RuleContext, creature: Creature) -> bool:
    """Its action has gone on one attack, which an extra action can pay for instead."""
    spent = creature.spent
    is_one = spent.get("action") == spent.get("attack") == 1 and _EXTRA_ACTION not in spent
    return is_one and bool(applying(ctx, creature, "extra-action"))


def _not_barred(ctx: RuleContext, creature: Creature, cost: str) -> None:
    who = creature.name
    bars = applying(ctx, creature, "no-reactions" if cost == "reaction" else "no-actions")
    if cost != "reaction" and creature.spent.get("action" if cost == "bonus" else "bonus", 0) > 0:
        bars += applying(ctx, creature, "action-or-bonus")
    for bar in bars[:1]:
        name = "bonus action" if cost == "bonus" else cost
        cause = effect.name if (effect := bar.scope.effect) and not effect.quiet else bar.name
        ctx.refuse(f"Under {cause}, {who} has no {name}.", f"`sheet {who}` shows what holds it.")


def _reactions(ctx: RuleContext, creature: Creature) -> int:
    return max(
        [rounds.reactions(creature), *(a.value for a in applying(ctx, creature, "reactions"))]
    )


def may_react(usual: object, ctx: RuleContext, creature: Creature) -> bool:
    if hindrance(creature) or is_controlled(creature) or applying(ctx, creature, "no-reactions"):
        return False
    return creature.spent.get("reaction", 0) < _reactions(ctx, creature)


def pay_for_attack(ctx: RuleContext, attack: AttackContext) -> None:
    who, cost = attack.actor.name, attack.action.cost or attack.cost
    if cost == "attack" and not is_controlled(attack.actor):
        pay_attack(ctx, who, attack.weapon.name)
    elif cost != "free":
        ctx.rules.pay(ctx, who, cost)


def pay_attack(ctx: RuleContext, who: str, name: str) -> None:
    """In the Attack action under way; else as a granted attack, a new action or an extra one."""
    creature = ctx.state[who]
    spent, made = creature.spent, _made(creature)
    _not_barred(ctx, creature, "action")
    begun = bool(made) or "attack" in spent
    is_attack = name in creature.weapons or (name not in creature.kit.abilities and name != SPELL)
    slowed = applying(ctx, creature, "one-attack") if is_attack and "attack" in spent else []
    if slowed:
        ctx.refuse(
            f"Under {slowed[0].name}, {who} makes one attack a turn.", "`next` ends the turn."
        )
    if not (begun and has_room(ctx, creature, name)):
        if is_attack and spent.get(EXTRA_ATTACK, 0) < 0:
            ctx.spend(who, EXTRA_ATTACK)
            return
        if spent.get("action", 0) > 0:
            if is_attack and _EXTRA_ACTION not in spent and applying(ctx, creature, "extra-action"):
                ctx.spend(who, _EXTRA_ACTION)
                return
            _refuse_attack(ctx, creature, name, begun)
        elif begun:
            ctx.emit(Restored(who, tuple(r for r in spent if r == "attack" or r.startswith(_MADE))))
        ctx.spend(who, "action")
    if is_attack:
        ctx.spend(who, "attack")
    if _routines(creature):
        ctx.spend(who, _MADE + name)


def _refuse_attack(ctx: RuleContext, creature: Creature, name: str, begun: bool) -> None:
    who, hint = creature.name, "`next` ends the turn; --cost free waives it."
    if begun and name and (ways := _routines(creature)):
        listing = ", or ".join(listed(f"{n} {part}" for part, n in way.items()) for way in ways)
        ctx.refuse(f"{who}'s Multiattack has no {name} left.", f"It holds {listing}. {hint}")
    else:
        ctx.refuse(f"{who} has no {'attack' if begun else 'action'} left.", hint)


def _routines(creature: Creature) -> list[dict[str, int]]:
    return [*creature.kit.routines]


def _made(creature: Creature) -> list[str]:
    counted = ((r, n) for r, n in creature.spent.items() if r.startswith(_MADE))
    return [r.removeprefix(_MADE) for r, n in counted for _ in range(n)]


def attacks_of(ctx: RuleContext, creature: Creature) -> int:
    """--attacks, if it was given, wins."""
    own = sheet_of(creature).attacks
    if "attacks" in creature.sheet.values:
        return own
    return max([own, *(more.value for more in applying(ctx, creature, "attacks"))])


def has_room(ctx: RuleContext, creature: Creature, name: str) -> bool:
    if ways := _routines(creature):
        made = [*_made(creature), name]
        return any(next(_fittings(creature, way, made), None) is not None for way in ways)
    return creature.spent.get("attack", 0) < attacks_of(ctx, creature)


def _serves(creature: Creature, part: str, name: str) -> bool:
    """A part is a name, `melee`, `ranged`, `any` or `spell`, or several joined by ` or `."""
    kinds = [name]
    if weapon := creature.weapons.get(name):
        kinds += [
            "any",
            *["melee"] * ("ranged" not in weapon.tags),
            *["ranged"] * bool(weapon.range),
        ]
    return any(choice in kinds for choice in part.split(" or "))


def _fittings(
    creature: Creature, way: dict[str, int], made: Sequence[str]
) -> Iterator[dict[str, int]]:
    """What is left of the routine, for each way that these attacks fit into it."""
    if not made:
        yield way
        return
    for part, left in way.items():
        if left and _serves(creature, part, made[0]):
            yield from _fittings(creature, {**way, part: left - 1}, made[1:])


def in_multiattack(creature: Creature, name: str) -> bool:
    return any(_serves(creature, part, name) for way in _routines(creature) for part in way)


def next_attack(ctx: RuleContext, creature: Creature, wanted: str = "") -> str | None:
    """The weapon of its next attack in this action: empty for its usual one, None if it is done."""
    if applying(ctx, creature, "one-attack") and "attack" in creature.spent:
        return None
    if not (ways := _routines(creature)):
        return wanted if creature.spent.get("attack", 0) < attacks_of(ctx, creature) else None
    made = _made(creature)
    weapons = sorted(creature.weapons, key=lambda name: name != wanted)
    ways.sort(key=lambda way: not any(_serves(creature, part, wanted) for part in way))
    for way in ways:
        for left in _fittings(creature, way, made):
            for part in (part for part, count in left.items() if count):
                if name := next((w for w in weapons if _serves(creature, part, w)), None):
                    return name
    return None if "attack" in creature.spent else wanted
