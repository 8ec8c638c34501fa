"""House rules that change what a hit does."""

from msgspec.structs import replace

from .....dice.evaluation import Evaluator
from .....errors import Refusal
from .....model.conditions import Condition
from .....model.outcomes import Attacked
from .....model.state import Creature
from .....model.values import Modifier
from .....schema.kinds import NAME
from .....schema.option import Option, flag
from ....common import attacks as common
from ....common import grid
from ....common.attacks import AttackContext
from ....common.d20 import roll_d20
from ....common.damage import PendingDamage, deal
from ....context import RuleContext
from ....ruleset import Ruleset, after, swapped
from ..actions import attacks
from ..actions.attacks import verdict_of
from ..creature.conditions import spare_the_charmer


def crit_ones(rules: Ruleset) -> Ruleset:
    steps = after(rules.resolve, common.announce, _raise_ones)
    return replace(rules, resolve=steps)


def _raise_ones(ctx: RuleContext, attack: AttackContext) -> None:
    if attack.verdict == "crit":
        attack.worth = lambda sides, face: sides if face == 1 else face


def injuries(rules: Ruleset) -> Ruleset:
    confirm = flag("confirm", "After a critical hit, roll again for an injury.")
    return replace(
        rules,
        details=rules.with_details("attack", confirm),
        purposes=(*rules.purposes, "confirm"),
        resolve=swapped(rules.resolve, common.land, _confirm_and_land),
    )


def _confirm_and_land(ctx: RuleContext, attack: AttackContext) -> None:
    """The attacker's second roll comes before any that the damage asks of the target."""
    confirmed = False
    if attack.verdict == "crit" and attack.roll and ctx.detail("confirm"):
        first = attack.roll
        edges = [Modifier(edge.label, edge.value, edge.source) for edge in first.edges]
        again = roll_d20(ctx, attack.actor, "confirm", list(first.modifiers), edges, declared=False)
        confirmed = verdict_of(again.face, again.total, attack.ac) != "miss"
        report = _report(attack, attack.target, confirmed, "confirm")
        ctx.emit(replace(report, roll=again, ac=attack.ac, armour=tuple(attack.armour)))
    common.land(ctx, attack)
    if confirmed and attack.totals and attack.totals.total:
        worst = max(attack.totals.amounts, key=attack.totals.amounts.__getitem__)
        injury = Condition(f"injury-{worst or 'untyped'}", ctx.number, attack.actor.name)
        ctx.rules.afflict(ctx, attack.target.name, injury)


def _report(attack: AttackContext, target: Creature, hit: bool, how: str) -> Attacked:
    """The same roll, against another creature."""
    return Attacked(
        attack.actor.name, target.name, attack.weapon.name,
        "ranged" if attack.ranged else "melee",
        "spell" if "spell" in attack.weapon.tags else "weapon",
        "hit" if hit else "miss", attack.roll, target.ac, target.armour, how=how,
    )  # fmt: skip


def _bystander(ctx: RuleContext, attack: AttackContext, option: str) -> Creature | None:
    name = ctx.detail(option)
    if name is None:
        return None
    if name in (attack.actor.name, attack.target.name):
        raise Refusal(f"--{option} names a third creature.", "Name another.")
    if ctx.state[name].state == "dead":
        ctx.refuse(f"{name} is dead.", f"Leave out --{option}.")
    return ctx.state[name]


def cover_hits(rules: Ruleset) -> Ruleset:
    behind = Option("behind", NAME, "The creature that gives the cover.")
    steps = after(rules.resolve, attacks.bonuses, _living_cover)
    steps = after(steps, common.announce, _hit_the_cover)
    return replace(rules, details=rules.with_details("attack", behind), resolve=steps)


def _living_cover(ctx: RuleContext, attack: AttackContext) -> None:
    if _bystander(ctx, attack, "behind") and not attack.action.cover:
        attack.armour.append(Modifier("cover", 2, "half cover"))


def _hit_the_cover(ctx: RuleContext, attack: AttackContext) -> None:
    bonus = sum(part.value for part in attack.armour if part.label == "cover" and not part.ignored)
    roll = attack.roll
    if attack.verdict != "miss" or attack.remark or not roll or roll.total < attack.ac - bonus:
        return
    shield = _bystander(ctx, attack, "behind")
    if shield is None:
        ctx.remark(attack.actor.name, "It hits the cover.")
        return
    hit = roll.total >= shield.ac
    ctx.emit(_report(attack, shield, hit, "cover"))
    if hit:
        attack.target = shield
        attack.damage = common.damage_of(attack)


def lethal(rules: Ruleset) -> Ruleset:
    steps = after(rules.resolve, attacks.DICE.weapon_dice, _add_lethal)
    return replace(rules, resolve=steps, purposes=(*rules.purposes, "lethal"))


def _add_lethal(ctx: RuleContext, attack: AttackContext) -> None:
    roll, evaluator = attack.roll, attack.weapon_roll
    if not (roll and evaluator and attack.damage) or "lethal" not in attack.weapon.tags:
        return
    if len(roll.faces) < 2 or not any(edge.value > 0 for edge in roll.edges):
        return
    worse = min(roll.faces)
    if verdict_of(worse, roll.total - roll.face + worse, attack.ac) == "miss":
        return
    pending = [
        sides for sides, face in (*evaluator.kept, *evaluator.kept_again) if face == sides > 1
    ]
    added = []
    for sides in pending:
        added.append(ctx.dice.roll(sides, attack.actor.name, "lethal"))
        if added[-1] == sides:
            pending.append(sides)
    if added:
        term = Modifier(f"lethal dice = {added}", sum(added), "house rule")
        attack.damage.pieces.append((attack.weapon.damage_type, term))


def cleave(rules: Ruleset) -> Ruleset:
    option = Option("cleave", NAME, "A second creature, next to the first.")
    return replace(
        rules,
        details=rules.with_details("attack", option),
        aim=(*rules.aim, _may_cleave),
        resolve=(*rules.resolve, _cleave),
    )


def _may_cleave(ctx: RuleContext, attack: AttackContext) -> None:
    if second := _bystander(ctx, attack, "cleave"):
        spare_the_charmer(ctx, attack.actor, second.name)
        if "cleave" not in attack.weapon.tags:
            ctx.refuse(
                f"{attack.actor.name} cannot cleave with {attack.weapon.name}.",
                "Tag it: `arm --tags cleave`.",
            )
        if not grid.within(ctx, attack.target, second, ctx.rules.cell):
            ctx.refuse(f"{second.name} is not next to {attack.target.name}.", "Name another.")


def _cleave(ctx: RuleContext, attack: AttackContext) -> None:
    name, roll, evaluator = ctx.detail("cleave"), attack.roll, attack.weapon_roll
    if not (name and roll and evaluator and attack.damage) or attack.verdict == "miss":
        return
    second = ctx.state[name]
    hit = roll.total >= second.ac
    ctx.emit(_report(attack, second, hit, "cleave"))
    if hit:
        pieces = _bare_dice(ctx, attack)
        deal(ctx, name, PendingDamage(pieces, attack.actor.name, tags=attack.damage.tags))


def _bare_dice(ctx: RuleContext, attack: AttackContext) -> list[tuple[str, Modifier]]:
    """The faces that the weapon's own dice showed, each under its damage type."""
    weapon = attack.weapon
    shown = (die.face for die in ctx.dice.used if die.purpose == "damage")
    pieces = []
    for part in ctx.rules.basics.parse(attack.dice or weapon.damage):
        evaluator = Evaluator(lambda sides: next(shown, (sides + 1) // 2), ctx.overrun)
        evaluator.work(part.node)
        faces = [face for _, face in evaluator.kept]
        term = Modifier(f"{weapon.name} dice = {faces}", sum(faces), "cleave")
        pieces.append((part.type or weapon.damage_type, term))
    return pieces
