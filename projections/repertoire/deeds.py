"""What any creature can declare: its attacks, and the simple actions."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from ...core.dice.forecast import mean
from ...core.errors import Refusal
from ...core.language.printer import quoted
from ...core.model import actions as a
from ...core.model.state import Creature
from ...core.model.values import Weapon
from ...core.rules.abilities.hooks import economy
from ...core.rules.abilities.interpreter.modifiers import applying, trait_scope
from ...core.rules.abilities.interpreter.scope import Moment
from ...core.rules.common.attacks import AttackContext
from ...core.rules.common.budget import may_act
from ...core.rules.common.weapons import carried
from ...core.rules.context import RuleContext
from ...core.rules.decide import decide
from ...core.rules.systems.dnd5e.actions.attacks import choose_ability
from ...core.rules.systems.dnd5e.creature.sheet import sheet_of
from ..narration.phrases import typed_damage
from .describer.describing import describe, is_declared


class Deed(Struct, frozen=True):
    """Something to declare: `command`, then its targets and options.

    `targets` is the most that it takes, 0 for none and None for any number. `slots` are the
    levels that it can be cast at now, and `aim` is the option that places its area on a grid:
    `center`, `toward` or `both`.
    """

    name: str
    verb: str
    kind: str
    command: str
    cost: str
    text: str
    ready: bool = True
    why_not: str | None = None
    left: tuple[str, ...] = ()
    response: bool = False
    concentration: bool = False
    level: int | None = None
    slots: tuple[int, ...] = ()
    pool: str | None = None
    uses: int | None = None
    takes_amount: bool = False
    choices: tuple[str, ...] = ()
    takes_form: bool = False
    targets: int | None = 0
    targets_by_slot: dict[int, int] = {}
    rays: bool = False
    harmful: bool = False
    range: int | None = None
    area: dict[str, str | int | None] | None = None
    aim: str | None = None


def objection(
    ctx: RuleContext, action: a.Action, step: Callable[[RuleContext], object]
) -> str | None:
    trial = ctx.rehearsal()
    trial.action = action
    try:
        if trial.state.ended:
            return "The fight has ended."
        step(trial)
    except Refusal as refusal:
        return refusal.reason
    return None


def judged(ability: Deed, why_not: str | None) -> Deed:
    return replace(ability, ready=why_not is None, why_not=why_not)


def _brawls(creature: Creature) -> bool:
    """An unarmed strike is listed for one with no weapon, or with a feature for it."""
    return not creature.weapons or "weapon-die" in creature.kit.passives


def attacks_of(ctx: RuleContext, creature: Creature) -> Iterator[Deed]:
    who = creature.name

    def pay(name: str, trial: RuleContext) -> None:
        may_act(trial, who, "attack")
        if trial.rules.respond:
            economy.pay_attack(trial, who, name)
        else:
            trial.rules.pay(trial, who, "attack")

    attacks = []
    for name in dict.fromkeys([*creature.weapons, *["unarmed"] * _brawls(creature)]):
        weapon = carried(ctx, creature, name)
        one = Deed(
            name, "attack", "weapon", f"attack {quoted(who)} --with {quoted(name)}", "attack",
            weapon_text(ctx, creature, weapon) + _rider(ctx, creature, name),
            targets=1, harmful=True,
            range=weapon.range[-1] if weapon.range else ctx.rules.reach(ctx, creature, weapon),
        )  # fmt: skip
        attacks.append(judged(one, objection(ctx, a.Attack(who), partial(pay, name))))
    routine = next((x for x in creature.kit.abilities.values() if x.routines), None)
    count = economy.attacks_of(ctx, creature) if ctx.rules.respond else 1
    if routine or count > 1:
        text = describe(routine) if routine else f"{count} attacks."
        best = max(attacks, key=lambda one: one.ready)
        yield replace(
            best, name="multiattack", kind="multiattack", cost="action", text=text,
            command=f"attack {quoted(who)} --all",
        )  # fmt: skip
    yield from attacks


def _rider(ctx: RuleContext, creature: Creature, weapon: str) -> str:
    rider = creature.kit.abilities.get(weapon)
    if rider is None or creature.kit.dormant or is_declared(rider):
        return ""
    return " " + describe(rider, trait_scope(ctx, creature, rider))


def _in_hand(ctx: RuleContext, creature: Creature, weapon: Weapon) -> tuple[str, str]:
    """Its bonus to hit and its damage, with all that holds now against anyone."""
    attack = AttackContext(a.Attack(creature.name), creature, creature, weapon)
    attack.ranged, own = "ranged" in weapon.tags, sheet_of(creature)

    def given(gives: str, on: str = "") -> list[str]:
        found = applying(ctx, creature, gives, on, Moment(attack))
        general = (x for x in found if not any("target" in clause for clause in x.passive.when))
        return [x.text.replace("casting", x.scope.origin.casting) for x in general]

    choose_ability(ctx, attack)
    attack.ability = max([attack.ability, *given("weapon-ability")], key=own.modifier)
    bonus = own.modifier(attack.ability) + weapon.magic
    to_hit = bonus + own.proficiency * ("unproficient" not in weapon.tags)
    dice = weapon.damage and max([weapon.damage, *given("weapon-die")], key=mean)
    damage = dice and dice + _sum([str(bonus), *given("damage-bonus")]).removeprefix("+0")
    return _sum([str(to_hit), *given("bonus", "attacks")]), typed_damage(
        replace(weapon, damage=damage)
    )


def _sum(terms: list[str]) -> str:
    """`+7+1d4`."""
    fixed = [term for term in terms if term.removeprefix("-").isdecimal()]
    rolled = (term if term[0] == "-" else f"+{term}" for term in terms if term not in fixed)
    return f"{sum(map(int, fixed)):+}{''.join(rolled)}"


def weapon_text(ctx: RuleContext, creature: Creature, weapon: Weapon) -> str:
    to_hit, damage = None if weapon.to_hit is None else f"{weapon.to_hit:+}", typed_damage(weapon)
    if to_hit is None and ctx.rules.respond and "spell" not in weapon.tags:
        to_hit, damage = _in_hand(ctx, creature, weapon)
    unit = ctx.rules.unit
    parts = [] if to_hit is None else [f"{to_hit} to hit"]
    parts += [f"reach {weapon.reach} {unit}"] if weapon.reach not in (None, 5) else []
    parts += [f"range {'/'.join(map(str, weapon.range))} {unit}"] if weapon.range else []
    return ", ".join([*parts, damage]) + "."


def simple_actions(ctx: RuleContext, creature: Creature) -> Iterator[Deed]:
    who = creature.name
    for name, act in ctx.rules.acts.items():
        action = a.Act(who, name)

        def pay(trial: RuleContext, cost: str = act.cost) -> None:
            may_act(trial, who, cost)
            if cost:
                trial.rules.pay(trial, who, cost)

        why_not = objection(ctx, action, pay if act.needs_target or act.details else decide)
        cost = act.cost or ("movement" if act.is_movement else "action")
        command, targets = f"act {quoted(who)} {name}", int(act.needs_target)
        yield judged(Deed(name, "act", "simple", command, cost, act.help, targets=targets), why_not)
