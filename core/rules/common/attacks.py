"""One attack as it passes through a system's steps, and the steps that systems share."""

from collections.abc import Callable

from msgspec import Struct

from ...dice.evaluation import Evaluator
from ...errors import Refusal
from ...model.actions import Attack, AttackAction, React
from ...model.conditions import Origin
from ...model.outcomes import Answered, Attacked, Overridden, Verdict
from ...model.state import Creature
from ...model.values import D20, Modifier, Weapon, Window
from ..context import RuleContext
from ..ruleset import AttackSteps
from . import grid
from .budget import may_act
from .d20 import effect_edges, roll_d20
from .damage import DamageTotals, PendingDamage, deal, pieces_of
from .effects.stacking import NO_STACKING, source_of, strongest
from .reactions import offered_to
from .weapons import carried, melee_weapon, needs_hand, usual_weapon


class AttackContext(Struct):
    """`actor` and `target` are the creatures as they stood when the attack was aimed."""

    action: AttackAction
    actor: Creature
    target: Creature
    weapon: Weapon
    # The reaction window that it answers.
    window: Window | None = None
    cost: str = "attack"
    distance: int | None = None
    any_distance: bool = False
    ranged: bool = False
    offhand: bool = False
    ability: str = ""
    paused: bool = False

    modifiers: list[Modifier] = []
    edges: list[Modifier] = []
    armour: list[Modifier] = []
    needs: int | None = None
    roll: D20 | None = None
    verdict: Verdict = "miss"
    remark: str = ""

    damage: PendingDamage | None = None
    dice: str = ""
    # Every damage die counts as its highest face, and none is rolled.
    maximum: bool = False
    # What a damage face counts as, where a rule changes that.
    worth: Callable[[int, int], int] | None = None
    weapon_roll: Evaluator | None = None
    totals: DamageTotals | None = None

    # Of an ability's attack: that ability, and what it does on a hit.
    origin: Origin | None = None
    on_hit: Callable[[], None] | None = None
    # What comes of the hit once its damage has landed.
    later: list[Callable[[], None]] = []

    @property
    def ac(self) -> int:
        total = 0
        for part in self.armour:
            if not part.ignored:
                total += part.value
        return total

    def ignore_armour(self, label: str, why: str) -> None:
        self.armour = [
            Modifier(part.label, part.value, part.source, why) if part.label == label else part
            for part in self.armour
        ]


def attack(ctx: RuleContext, action: Attack) -> None:
    actor = may_act(ctx, action.actor, action.cost or "")
    # Steps that choose a target themselves see the attacker in its place.
    target = ctx.state[action.target] if action.target else actor
    weapon = _weapon(ctx, action, actor)
    attack = AttackContext(action, actor, target, weapon, offhand=action.offhand)
    _run(ctx, attack, ctx.rules.aim, ctx.rules.commit, ctx.rules.resolve)


def react(ctx: RuleContext, action: React) -> None:
    window, offer = offered_to(ctx, action.actor)
    actor, target = ctx.state[action.actor], ctx.state[action.target or offer.target]
    if target.name != offer.target and target.notes.get("riding") != offer.target:
        raise Refusal(f"The reaction is against {offer.target}.", "Leave out --target.")
    if action.weapon or action.offhand:
        weapon = _weapon(ctx, action, actor)
    else:
        distance = action.distance or grid.distance(ctx, actor, target) or 0
        weapon = melee_weapon(ctx, actor, distance)
    attack = AttackContext(action, actor, target, weapon, window, "reaction")
    _run(ctx, attack, ctx.rules.aim, ctx.rules.commit, ctx.rules.resolve)


def resume(ctx: RuleContext, window: Window) -> None:
    """Loose a shot that reactions held up, unless the shooter or its target has fallen."""
    action = ctx.action
    assert isinstance(action, Attack)
    actor, target = ctx.state[action.actor], ctx.state.creatures.get(action.target or action.actor)
    try:
        if target is None or ctx.rules.hindrance(actor):
            raise Refusal("", "")
        weapon = _weapon(ctx, action, actor)
        attack = AttackContext(action, actor, target, weapon, offhand=action.offhand)
        _run(ctx, attack, ctx.rules.aim)
    except Refusal:
        ctx.remark(actor.name, f"{actor.name}'s shot is lost.")
    else:
        _run(ctx, attack, ctx.rules.resolve)


def _run(ctx: RuleContext, attack: AttackContext, *stages: AttackSteps) -> None:
    for steps in stages:
        if attack.paused:
            return
        for step in steps:
            step(ctx, attack)


def _weapon(ctx: RuleContext, action: AttackAction, actor: Creature) -> Weapon:
    if action.weapon:
        return carried(ctx, actor, action.weapon)
    if not action.offhand:
        return usual_weapon(ctx, actor)
    if not actor.off:
        raise Refusal(
            f"{actor.name} holds no second weapon.", f"Use `wield {actor.name} MAIN OFF` first."
        )
    return actor.weapons[actor.off]


def a_living_target(ctx: RuleContext, attack: AttackContext) -> None:
    if attack.target is attack.actor:
        if attack.action.target:
            ctx.refuse(f"{attack.actor.name} cannot attack itself.", "Name another target.")
        else:
            raise Refusal("The attack has no target.", "Write `attack ACTOR TARGET`.")
    if attack.target.state == "dead":
        ctx.refuse(f"{attack.target.name} is dead.", "Choose a living target.")


def measure(ctx: RuleContext, attack: AttackContext, reach: int) -> None:
    """Find the distance and whether the attack is ranged; melee must be within `reach`."""
    weapon, unit = attack.weapon, ctx.rules.unit
    distance, declared = grid.distance(ctx, attack.actor, attack.target), attack.action.distance
    if declared is not None:
        if distance is not None and declared < distance:
            objection = f"On the grid {attack.target.name} is {distance} {unit} away."
            if "no-overrides" in ctx.rules.chosen:
                raise Refusal(objection, "Leave out --distance, or move closer.")
            ctx.emit(Overridden(objection))
        distance = declared
    far = distance is not None and distance > reach
    thrown = ctx.detail("thrown")
    if thrown and "thrown" not in weapon.tags:
        ctx.refuse(
            f"The {weapon.name} is not made for throwing.", "`arm --tags thrown` makes it so."
        )
    attack.ranged = bool("ranged" in weapon.tags or thrown or (far and "thrown" in weapon.tags))
    attack.distance = ctx.rules.cell if distance is None and not attack.ranged else distance
    if far and not attack.ranged and not attack.any_distance:
        name = "an unarmed strike" if weapon.name == "unarmed" else weapon.name
        ctx.refuse(
            f"{attack.target.name} is {distance} {unit} away, and {name} reaches {reach} {unit}.",
            "Move closer, or attack --with another weapon.",
        )


def within_range(ctx: RuleContext, attack: AttackContext, most: int) -> None:
    if attack.ranged and (attack.distance or 0) > most and not attack.any_distance:
        unit = ctx.rules.unit
        ctx.refuse(
            f"{attack.target.name} is {attack.distance} {unit} away, "
            f"and {attack.weapon.name} carries {most} {unit}.",
            "Move closer.",
        )


def enemies_near(ctx: RuleContext, attack: AttackContext) -> list[tuple[Creature, int]]:
    """Each enemy of the attacker whose distance is known, with that distance."""
    near = []
    for enemy in grid.enemies(ctx, attack.actor):
        is_target = enemy.name == attack.target.name
        distance = attack.distance if is_target else grid.distance(ctx, attack.actor, enemy)
        if distance is not None:
            near.append((enemy, distance))
    return near


def pay(ctx: RuleContext, attack: AttackContext) -> None:
    cost = attack.action.cost or attack.cost
    if cost != "free":
        ctx.rules.pay(ctx, attack.actor.name, cost)


def answer(ctx: RuleContext, attack: AttackContext) -> None:
    """One reaction answers the offer."""
    if attack.window:
        ctx.emit(Answered(attack.actor.name, "taken"))


def draw(ctx: RuleContext, attack: AttackContext) -> None:
    """A weapon that is not in hand is drawn in place of the main one."""
    actor, name = attack.actor, attack.weapon.name
    if name != actor.main and name != actor.off and needs_hand(attack.weapon):
        ctx.rules.wield(ctx, actor.name, name, actor.off)


def target_armour(ctx: RuleContext, attack: AttackContext) -> None:
    target = attack.target
    attack.armour = list(target.armour)
    if target.effects and target is not attack.actor:
        for effect, applies in strongest(target, "ac_bonus"):
            if applies:
                ctx.use(target.name, effect)


def roll_to_hit(ctx: RuleContext, attack: AttackContext) -> D20:
    actor, target = attack.actor, attack.target
    if actor.effects:
        kind = "ranged-attacks" if attack.ranged else "melee-attacks"
        attack.edges += effect_edges(ctx, actor, "attacks", kind)
    if target.effects and target is not actor:
        attack.edges += effect_edges(ctx, target, "attacks-against")
    attack.roll = roll_d20(
        ctx, actor, "attack", attack.modifiers, attack.edges, effect_bonus="attack_bonus"
    )
    return attack.roll


def weapon_bonus(attack: AttackContext) -> None:
    """A stat block's bonus to hit, or else the weapon's magic."""
    weapon = attack.weapon
    if weapon.to_hit is not None:
        attack.modifiers.append(Modifier("to hit", weapon.to_hit, "stat block"))
    elif weapon.magic:
        attack.modifiers.append(Modifier("magic", weapon.magic, weapon.name))


def announce(ctx: RuleContext, attack: AttackContext) -> None:
    """Record the result, after any `--rule`, and ready the damage if it hit."""
    action, weapon = attack.action, attack.weapon
    if action.rule:
        attack.verdict, attack.remark = action.rule, "by the referee's ruling"  # type: ignore[assignment]
    placed = attack.target is attack.actor and not action.target
    ctx.emit(Attacked(
        attack.actor.name, None if placed else attack.target.name, weapon.name,
        "ranged" if attack.ranged else "melee", "spell" if "spell" in weapon.tags else "weapon",
        attack.verdict, attack.roll, None if placed else attack.ac,
        () if placed else tuple(attack.armour), attack.needs,
        "reaction" if attack.window else "off-hand" if attack.offhand else "", attack.remark,
    ))  # fmt: skip
    if attack.verdict != "miss" and not placed:
        attack.damage = damage_of(attack)


def damage_of(attack: AttackContext) -> PendingDamage:
    """The hit's damage, with no pieces in it yet."""
    tags = {"attack", *attack.weapon.tags}
    if attack.weapon.magic or "spell" in tags or "magical" in tags:
        tags.add("magic")
    return PendingDamage([], attack.actor.name, critical=attack.verdict == "crit", tags=tags)


class DamageDice(Struct, frozen=True):
    """The steps that roll damage. `twice` says whether a critical hit rolls each die again."""

    twice: bool = False

    def evaluator(self, ctx: RuleContext, attack: AttackContext, purpose: str) -> Evaluator:
        who = attack.actor.name
        if attack.maximum:
            return Evaluator(lambda sides: 0, ctx.overrun, worth=lambda sides, face: sides)
        evaluator = ctx.evaluator(who, purpose)
        evaluator.worth = attack.worth
        if self.twice and attack.verdict == "crit":
            evaluator.again = ctx.roller(who, "critical", f"actor/{purpose}")
        return evaluator

    def weapon_dice(self, ctx: RuleContext, attack: AttackContext) -> None:
        weapon = attack.weapon
        dice = attack.dice or weapon.damage
        if attack.damage and dice:
            attack.weapon_roll = evaluator = self.evaluator(ctx, attack, "damage")
            attack.damage.pieces += pieces_of(
                ctx, dice, evaluator, weapon.name, "weapon", weapon.damage_type
            )

    def extra_dice(self, ctx: RuleContext, attack: AttackContext) -> None:
        damage, actor, kind = attack.damage, attack.actor, attack.weapon.damage_type
        if not damage:
            return
        for dice in attack.action.extra:
            damage.pieces += pieces_of(
                ctx, dice, self.evaluator(ctx, attack, "extra"), "extra", "referee", kind
            )
        for effect, applies in strongest(actor, "damage_bonus") if actor.effects else ():
            name, source = effect.name, source_of(effect)
            if applies:
                evaluator = self.evaluator(ctx, attack, name)
                damage.pieces += pieces_of(ctx, effect.damage_bonus, evaluator, name, source, kind)
                ctx.use(actor.name, effect)
            else:
                damage.pieces.append((kind, Modifier(name, 0, source, NO_STACKING)))


def add_damage(
    attack: AttackContext, label: str, value: int, source: str, ignored: str = ""
) -> None:
    """A number added to the weapon's own damage. A stat block's damage is final."""
    if attack.damage and value and attack.weapon.to_hit is None:
        term = Modifier(label, value, source, ignored)
        attack.damage.pieces.append((attack.weapon.damage_type, term))


def land(ctx: RuleContext, attack: AttackContext) -> None:
    if attack.damage and attack.damage.pieces:
        attack.totals = deal(ctx, attack.target.name, attack.damage)
