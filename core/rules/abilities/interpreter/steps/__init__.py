"""Running a definition's steps, and those that roll or branch."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import Any

from msgspec.structs import replace

from ..... import limits
from .....dice.notation import parse
from .....errors import Refusal
from .....model import definitions as d
from .....model.actions import Attack
from .....model.outcomes import Rolled, Tested
from .....model.values import Modifier, Weapon
from ....common import grid
from ....common.attacks import AttackContext
from ....common.d20 import D20Test
from ....common.weapons import carried, melee_weapon, usual_weapon
from ....context import RuleContext
from ....systems.dnd5e.creature import d20_tests
from ....systems.dnd5e.creature.sheet import sheet_of
from ....systems.dnd5e.position.grappling import contest
from ..clauses import holds
from ..effects import immunity_to
from ..figures import casting_of
from ..formulas import filled, number
from ..modifiers import applying, source_in
from ..scope import Cancelled, Moment, Run, Scope, dice_of
from . import adjusting, consequences
from .hit_points import damage, heal, rolled_damage


def walk(steps: d.Steps) -> Iterator[d.Step]:
    """Each step and those in its branches, but not those that an effect keeps for later."""
    for step in steps:
        yield step
        for field in _branches(type(step)):
            yield from walk(getattr(step, field))


@cache
def _branches(kind: type[d.Step]) -> list[str]:
    fields = ("hit", "miss", "fail", "success", "then", "otherwise", "steps")
    return [field for field in fields if field in kind.__struct_fields__]


def begin(scope: Scope, steps: d.Steps, targets: Sequence[str]) -> Run:
    """Make the rolls. What they come to takes effect when the run is finished."""
    scope = replace(scope, run=(state := Run(scope.ctx)))
    seen: dict[type, int] = {}
    for step in walk(steps):
        seen[type(step)] = nth = seen.get(type(step), 0) + 1
        if nth > 1:
            state.step_keys[id(step)] = f"{step.__struct_config__.tag}{nth}"
    run(scope, steps, targets)
    return state


def run(scope: Scope, steps: Sequence[d.Step], targets: Sequence[str]) -> None:
    assert scope.run
    for step in steps:
        if _is_past_the_limit(scope.ctx):
            return
        everyone = (who for who in _whom(scope, step, targets) if who in scope.ctx.state.creatures)
        chosen = [one for one in map(scope.on, everyone) if holds(one, step.when)]
        with dice_of(scope.ctx, scope.run.step_keys.get(id(step), "")):
            if isinstance(step, d.OddStep):
                odd_steps()[step.name](scope, step, [one.target for one in chosen])
                continue
            for one in chosen:
                _STEPS[type(step)](one, step)


def _is_past_the_limit(ctx: RuleContext) -> bool:
    """Triggers that set each other off can multiply beyond any check of their definitions."""
    ctx.steps_run += 1
    if ctx.steps_run == limits.STEPS + 1:
        objection = limits.past_limit(limits.STEPS, "steps in one action", "Simplify the ability.")
        ctx.overrun(objection, f"Past {limits.STEPS:,} steps in one action, no more are taken.")
    return ctx.steps_run > limits.STEPS


def odd_steps() -> dict[str, Callable[[Scope, d.OddStep, list[str]], None]]:
    """They run steps in their turn, and few fights need them."""
    return import_module("..odd", __package__).ODD  # type: ignore[no-any-return]


def _whom(scope: Scope, step: d.Step, targets: Sequence[str]) -> Sequence[str]:
    ctx, origin = scope.ctx, scope.origin
    if step.who == "target":
        return targets
    if step.who == "affected":
        borne = (
            (who, e.origin) for who, e in ctx.state.borne if not e.name.startswith("keeping up")
        )
        mine = (
            who for who, o in borne if o and (o.ability, o.owner) == (origin.ability, origin.owner)
        )
        return list(dict.fromkeys(mine))
    if step.who != "near":
        return [{"self": scope.bearer, "owner": origin.owner, "other": scope.other}[step.who]]
    me = scope.creature("self")
    if me.at is None:
        if holds(scope, tuple(clause for clause in step.when if "target" not in clause)):
            near = f"whoever is within {step.within} ft of {me.name}"
            ctx.remark(me.name, f"Left to the referee, with no grid: {origin.ability} on {near}.")
        return []
    return [
        other.name
        for other in ctx.state.creatures.values()
        if other.name != me.name and other.state != "dead" and other.at is not None
        if grid.within(ctx, me, other, step.within)
    ]


def declared(scope: Scope, option: str, default: Any = None) -> Any:
    """An option of the action, if these are its own steps."""
    return getattr(scope.ctx.action, option, default) if scope.declared else default


def _attack(scope: Scope, step: d.AttackStep) -> None:
    ctx, actor, target = scope.ctx, scope.creature("self"), scope.creature("target")
    if target.state == "dead":
        ctx.remark(target.name, f"{target.name} is dead already.")
        return
    action = Attack(
        actor.name, target.name, cover=declared(scope, "cover", ()),
        distance=declared(scope, "distance"), extra=declared(scope, "extra", ()),
    )  # fmt: skip
    weapon = _own_weapon(scope, step.weapon) if step.weapon else _as_a_weapon(scope, step)
    attack = AttackContext(action, actor, target, weapon, origin=scope.origin)
    attack.edges += _edges(scope, step.advantage)
    attack.on_hit = lambda: run(replace(scope, hit=attack), step.hit, [target.name])
    rolled = len(ctx.dice.used)
    try:
        if step.weapon:
            for aim in ctx.rules.aim:
                aim(ctx, attack)
        else:
            attack.ability, attack.ranged = scope.origin.casting, step.range == "ranged"
            apart = action.distance or grid.distance(ctx, actor, target)
            attack.distance = ctx.rules.cell if apart is None and not attack.ranged else apart
    except Refusal as refusal:
        # Once a die is rolled, nothing may be refused.
        if scope.declared and not rolled:
            raise
        ctx.remark(actor.name, f"No attack is made: {refusal.reason}")
        return
    try:
        for resolve in ctx.rules.resolve:
            resolve(ctx, attack)
    except Cancelled:
        return
    if attack.verdict == "miss":
        run(scope, step.miss, [target.name])


def _own_weapon(scope: Scope, name: str) -> Weapon:
    ctx, actor = scope.ctx, scope.creature("self")
    usual = usual_weapon(ctx, actor)
    if name == "melee":
        return melee_weapon(ctx, actor, grid.distance(ctx, actor, scope.creature("target")) or 0)
    if name == "ranged":
        return next((w for w in (usual, *actor.weapons.values()) if "ranged" in w.tags), usual)
    return usual if name == "usual" else carried(ctx, actor, name)


def _edges(scope: Scope, advantage: d.When, disadvantage: d.When = ()) -> tuple[Modifier, ...]:
    given = ((1, advantage), (-1, disadvantage))
    name, source = scope.origin.ability, source_in(scope)
    return tuple(
        Modifier(name, edge, source) for edge, when in given if when and holds(scope, when)
    )


def _as_a_weapon(scope: Scope, step: d.AttackStep) -> Weapon:
    owner, origin = scope.creature("owner"), scope.origin
    casting = casting_of(owner, scope.ability)
    bonus = origin.attack if step.bonus is None else number(scope, step.bonus)
    if bonus is None and (bonus := sheet_of(owner).spell_attack) is None and casting:
        bonus = casting.attack
    dice = (filled(scope, s.dice) for s in step.hit if isinstance(s, d.DamageStep))
    kind = parse(next(dice, "0"))[0].type
    tags = ("spell" if origin.magical else "natural", *["ranged"] * (step.range == "ranged"))
    return Weapon(origin.ability, "", kind, tags, to_hit=bonus)


def _save(scope: Scope, step: d.SaveStep) -> None:
    ctx, target, origin = scope.ctx, scope.creature("target"), scope.origin
    who, ability, immunity = target.name, step.ability, immunity_to(origin.ability)
    if target.state == "dead":
        return
    if step.immunity and any(
        e.name == immunity.name and e.by == origin.owner for e in target.effects
    ):
        ctx.remark(who, f"{who} is immune to {origin.owner}'s {origin.ability} by now.")
        return
    own = scope.declared and not scope.hit
    cover = declared(scope, "cover", ()) if own and ability == "dex" else ()
    if ctx.detail("around-corners"):
        cover = tuple(kind for kind in cover if kind != "total")
    if "total" in grid.in_force(cover):
        ctx.remark(who, f"{who} has total cover.")
        return
    if step.willing and target.side == scope.creature("owner").side:
        run(scope, step.fail, [who])
        return
    if step.dc is not None and declared(scope, "dc") is None:
        origin = replace(origin, dc=number(scope, step.dc))
    scope = replace(scope, origin=origin, save=step)
    harm = [s for s in step.fail if isinstance(s, d.DamageStep)]
    for part in harm if own else ():
        if not part.each and holds(scope, part.when):
            assert scope.run
            with dice_of(ctx, scope.run.step_keys.get(id(part), "")):
                rolled_damage(scope, part)
    test = D20Test(
        "save", ability, against=origin.owner, origin=origin,
        threats=(*threats(scope, step.fail), *step.against),
        edges=_edges(scope, step.advantage, step.disadvantage),
    )  # fmt: skip
    bonus = d20_tests.cover_bonus(cover, "" if step.cover else f"{origin.ability} ignores cover")
    saved = d20_tests.saving_throw(ctx, who, test, origin.dc, bonus, own)
    roll = next(o.roll for o in reversed(ctx.outcomes) if isinstance(o, Tested) and o.who == who)
    scope = replace(scope, margin=abs(origin.dc - roll.total) if roll else 0)
    if not saved:
        run(scope, step.fail, [who])
        return
    if step.half or applying(
        ctx, scope.creature("owner"), "half-on-save", "", Moment(cause=origin)
    ):
        run(replace(scope, saved=True), harm, [who])
    run(replace(scope, save=None), (*step.success, *[immunity] * step.immunity), [who])


def threats(scope: Scope, steps: d.Steps) -> tuple[str, ...]:
    """The conditions and damage types that a save is against, and the ability's own name."""
    found = [scope.origin.ability]
    for step in walk(steps):
        if isinstance(step, d.EffectStep):
            found += (*step.conditions, *step.tags, step.name)
        elif isinstance(step, d.StateStep):
            found.append(step.to)
        elif isinstance(step, d.DamageStep):
            found += (part.type for part in parse(filled(scope, step.dice)))
    return tuple(found)


def _check(scope: Scope, step: d.CheckStep) -> None:
    ctx, target = scope.ctx, scope.creature("target")
    skills = [scope.origin.casting if skill == "casting" else skill for skill in step.skills]
    skill = max(skills, key=lambda skill: d20_tests.skill_bonus(target, skill).value)
    if step.against:
        own = scope.origin.casting if step.against == "casting" else step.against
        passed = not contest(ctx, scope.origin.ability, scope.bearer, own, target.name, skill)
    else:
        dc = scope.origin.dc if step.dc is None else number(scope, step.dc)
        passed = bool(d20_tests.check(ctx, target.name, skill, dc))
    run(scope, step.success if passed else step.fail, [target.name])


def _if(scope: Scope, step: d.IfStep) -> None:
    def branch() -> None:
        inner = replace(scope, hit=None) if step.after else scope
        if step.roll is not None:
            dice = filled(scope, step.roll)
            total, working = scope.ctx.total(dice, scope.target, "roll")
            purpose = f"{dice} for {scope.origin.ability}"
            scope.ctx.emit(Rolled(scope.target, purpose, working, total))
            inner = replace(inner, roll=total)
        run(inner, step.then if holds(inner, step.test) else step.otherwise, [scope.target])

    if step.after:
        scope.later(branch)
    else:
        branch()


_STEPS: dict[type, Callable[[Scope, Any], None]] = {
    d.AttackStep: _attack,
    d.SaveStep: _save,
    d.CheckStep: _check,
    d.IfStep: _if,
    d.DamageStep: damage,
    d.HealStep: heal,
    d.AdjustStep: adjusting.adjust,
    **consequences.STEPS,
}
