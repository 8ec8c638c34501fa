"""Class features that fit no tree of steps."""

from msgspec.structs import replace

from .....errors import Refusal
from .....model import definitions as d
from .....model.actions import Cast
from .....model.conditions import Condition
from .....model.kit import PACT, SLOT, Pool
from .....model.outcomes import Drawn, Granted
from .....text.phrasing import ordinal
from ....common import grid
from ....common.effects.bearing import end_effect
from ....common.weapons import needs_hand, usual_weapon
from ..clauses import in_words, unmet
from ..figures import left_in
from ..formulas import number
from ..scope import Scope
from ..steps import run
from ..steps.consequences import draw


def _figure(scope: Scope, step: d.OddStep, key: str, usual: int = 0) -> int:
    return number(scope, step.values.get(key, usual))


def goes_with_the_spell(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """As its bearer casts, the effect is used up, and a spell that it does not suit is refused.

    The spell may have to be from level `lowest` to `highest`, of this `cost`, of so many `rounds`
    or more, or for so many `targets` at most. A `price` is taken from the `pool`. Of those that go
    `alone`, a spell takes one.
    """
    ctx, me, name, cause = scope.ctx, scope.creature("self"), scope.origin.ability, scope.moment
    if not (isinstance(ctx.action, Cast) and scope.effect and cause and cause.cause):
        return
    spell = ctx.action.definition or ctx.state.library[f"spell:{ctx.action.spell}"]
    if wanted := _unsuited(replace(scope, origin=cause.cause), step, spell):
        ctx.refuse(f"{name} is for a spell {wanted}.", f"Cast {spell.name} without it.")
    rivals = [e.name for e in me.effects if e.name != name and e.spec and _goes_alone(e.spec)]
    if step.values.get("alone") and rivals:
        ctx.refuse(f"A spell takes {rivals[0]} or {name}, not both.", "Leave one of them out.")
    pool, price = str(step.values.get("pool", "")), _figure(scope, step, "price")
    if left_in(me, pool) < price:
        ctx.refuse(
            f"That takes {price} of {me.name}'s {pool}, which has {left_in(me, pool)} left.",
            f"Cast {spell.name} without {name}.",
        )
    draw(ctx, me.name, pool, price)
    ctx.use(me.name, scope.effect)


def _goes_alone(effect: d.EffectStep) -> bool:
    steps = (step for trigger in effect.triggers for step in trigger.steps)
    return any(isinstance(step, d.OddStep) and "alone" in step.values for step in steps)


def _unsuited(cast: Scope, step: d.OddStep, spell: d.Ability) -> str:
    lowest, highest = _figure(cast, step, "lowest"), _figure(cast, step, "highest", 9)
    use, cost = spell.variants.get(cast.origin.choice, spell), step.values.get("cost")
    if not lowest <= cast.origin.slot <= highest:
        return f"of {' to '.join(dict.fromkeys(map(ordinal, (lowest, highest))))} level"
    if cost and (spell.takes or (spell.cost or "action") != cost):
        return f"that takes one {cost}"
    if (rounds := _figure(cast, step, "rounds")) and number(cast, spell.rounds or 0) < rounds:
        return f"that lasts {rounds} rounds or more"
    most = _figure(cast, step, "targets")
    if most and (use.area or use.range == 0 or number(cast, use.rays or use.targets or 1) > most):
        return "that is aimed at one other creature"
    return ""


def heal_to_half(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """Each in turn is healed up to half its maximum, and by --amount at most, from one `pool`."""
    pool = _figure(scope, step, "pool")
    for who in targets:
        creature = scope.ctx.state[who]
        share = min(pool, creature.max_hp // 2 - creature.hp, scope.origin.amount or pool)
        if share > 0 and creature.state != "dead":
            pool -= share
            run(scope, [d.HealStep(share)], [who])
        else:
            why = "it is at half its HP or more" if pool else "none is left"
            scope.ctx.remark(who, f"{who} gets nothing from {scope.origin.ability}: {why}.")


def with_hit_dice(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """Its steps, if hit dice are spent in this rest."""
    if scope.ctx.detail("hit-dice"):
        run(scope, step.steps, targets)


def _slot_level(scope: Scope, step: d.OddStep) -> int:
    level, highest = _figure(scope, step, "level", 1), min(_figure(scope, step, "highest", 9), 9)
    if not 1 <= level <= highest:
        raise Refusal(
            f"{scope.origin.ability} gives a slot of up to {ordinal(highest)} level.",
            "Give the slot's level with --amount.",
        )
    return level


def regain_slot(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """One spent slot of this `level`, up to the `highest`, comes back."""
    me, level = scope.creature("self"), _slot_level(scope, step)
    spent = [name for name in (f"{SLOT}{level}", f"{PACT}{level}") if me.drawn.get(name, 0) > 0]
    if not spent:
        raise Refusal(
            f"{me.name} has spent no slot of {ordinal(level)} level.",
            "Give the slot's level with --amount.",
        )
    draw(scope.ctx, me.name, spent[0], -1)


def new_slot(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """A slot of this `level`, up to the `highest`, even beyond its usual number."""
    me, name = scope.creature("self"), f"{SLOT}{_slot_level(scope, step)}"
    if name not in (kit := me.kit).pools:
        keys = tuple(key for key, ability in kit.abilities.items() if ability not in kit.own)
        pools = (*kit.pools.values(), Pool(name, 0))
        scope.ctx.emit(Granted(me.name, keys, kit.own, pools, kit.dormant))
    scope.ctx.emit(Drawn(me.name, name, -1))


def end_a_spell(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """The latest that a foe has put on the target, or else the latest of any."""
    ctx = scope.ctx
    for who in targets:
        bearer = ctx.state[who]
        friends = {c.name for c in ctx.state.creatures.values() if c.side == bearer.side}
        spells = [
            effect
            for effect in reversed(bearer.effects)
            if effect.origin and effect.origin.spell is not None and not effect.under
        ]
        if not spells:
            raise Refusal(f"There is no spell on {who}.", f"`sheet {who}` shows what it bears.")
        ended = min(spells, key=lambda effect: (effect.by in friends, effect.quiet))
        end_effect(ctx, who, ended, scope.origin.ability)


def on_weapon_in_hand(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """The effect among its steps, with its modifiers kept to the weapon in the main hand."""
    for who in targets:
        weapon = usual_weapon(scope.ctx, scope.ctx.state[who])
        if not needs_hand(weapon):
            scope.ctx.refuse(f"{who} holds no weapon.", f"Give it one with `arm {who} WEAPON`.")
        for effect in (inner for inner in step.steps if isinstance(inner, d.EffectStep)):
            kept = (replace(p, when=(*p.when, f"with {weapon.name}")) for p in effect.modifiers)
            run(scope, [replace(effect, modifiers=tuple(kept))], [who])


def pin(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """The owner and the creature that it holds are both restrained until the grapple ends."""
    ctx, me = scope.ctx, scope.bearer
    for who, hold in ctx.state.borne:
        if who in targets and (hold.name, hold.by) == ("grappled", me):
            pinned = Condition("restrained", ctx.number, me, part_of=hold.source)
            ctx.rules.afflict(ctx, who, pinned)
            ctx.rules.afflict(ctx, me, pinned)


def attack_another(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """Whoever made the attack that this answers makes it again, on the creature named."""
    if not (attack := scope.attack):
        return
    attacker = attack.actor.name
    if attacker in targets or scope.bearer in targets:
        raise Refusal(f"{attacker} must attack some other creature.", "Name that one.")
    again = replace(scope, bearer=attacker, moment=None, declared=False)
    run(again, [d.AttackStep(weapon=attack.weapon.name)], targets)


def beside_the_last(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """The target must be another than one that bears the owner's `mark`, and next to that one."""
    ctx, target = scope.ctx, scope.creature("target")
    mark = step.values["mark"], scope.bearer
    marked = [ctx.state[who] for who, e in ctx.state.borne if (e.name, e.by) == mark]
    if not any((grid.distance(ctx, target, c) or 0) <= 5 for c in marked if c is not target):
        ctx.refuse(
            f"{scope.origin.ability} is for another creature within 5 ft of the first target.",
            "Name such a one.",
        )


def if_its_dealer_heeds(scope: Scope, step: d.OddStep, targets: list[str]) -> None:
    """It is refused unless the step's `dealer` clauses hold of whoever deals this damage."""
    damage = scope.moment.damage if scope.moment else None
    if damage and damage.by in scope.ctx.state.creatures:
        clauses = tuple(str(step.values["dealer"]).split("; "))
        if failed := unmet(scope.on(damage.by), clauses):
            scope.ctx.refuse(
                f"{scope.origin.ability} works on {damage.by} only if {in_words(failed)}.",
                "Let the damage stand.",
            )


ODD = {
    "if-its-dealer-heeds": if_its_dealer_heeds,
    "beside-the-last": beside_the_last,
    "goes-with-the-spell": goes_with_the_spell,
    "heal-to-half": heal_to_half,
    "with-hit-dice": with_hit_dice,
    "regain-slot": regain_slot,
    "new-slot": new_slot,
    "end-a-spell": end_a_spell,
    "on-weapon-in-hand": on_weapon_in_hand,
    "pin": pin,
    "attack-another": attack_another,
}
