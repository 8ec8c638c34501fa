"""Abilities in an attack, step by step."""

import re

from msgspec.structs import replace

from ....dice.forecast import mean
from ....model.values import Modifier
from ...common.attacks import AttackContext
from ...common.damage import pieces_of
from ...context import RuleContext
from ...systems.dnd5e.actions import attacks as fifth
from ...systems.dnd5e.creature.sheet import sheet_of
from ..interpreter.clauses import in_words
from ..interpreter.modifiers import Applied, applying
from ..interpreter.scope import Cancelled, Moment
from ..interpreter.triggers import fire
from .d20_tests import Party, held, improved, leanings

_POOL = re.compile(r"[0-9]*d([0-9]+)")


def _moment(attack: AttackContext) -> Moment:
    return Moment(attack, roll=attack.roll, cause=attack.origin)


def _parties(ctx: RuleContext, attack: AttackContext) -> list[Party]:
    actor, target = ctx.state[attack.actor.name], ctx.state[attack.target.name]
    against = [(target, "attacks-against", actor.name)] if target is not actor else []
    return [(actor, "attacks", target.name), *against]


def _attackers(
    ctx: RuleContext, attack: AttackContext, gives: str, missed: list[Modifier] | None = None
) -> list[Applied]:
    actor = ctx.state.creatures[attack.actor.name]
    if gives not in actor.hooks and gives not in actor.kit.passives:
        return []
    return applying(ctx, actor, gives, "", _moment(attack), attack.target.name, missed)


def _both(ctx: RuleContext, attack: AttackContext, own: str, targets: str, moment: Moment) -> None:
    actor, target = attack.actor.name, attack.target.name
    fire(ctx, own, actor, target, moment)
    if target != actor:
        fire(ctx, targets, target, actor, moment)


def aim(ctx: RuleContext, attack: AttackContext) -> None:
    who, target = attack.actor.name, attack.target
    for bar in _attackers(ctx, attack, "no-attacks")[:1]:
        why = f"Under {bar.name}, {who} cannot attack {target.name}."
        if not bar.scope.effect:
            causes = tuple(c for c in bar.passive.when if not c.startswith("with "))
            why = f"{who} cannot attack {target.name} with {attack.weapon.name}"
            why += f" while {in_words(causes)}." if causes else "."
        ctx.refuse(why, f"`sheet {who}` shows what holds it.")
    if attack.cost == "attack":
        attack.cost = next((a.text for a in _attackers(ctx, attack, "attack-cost")), attack.cost)
    for away in applying(ctx, target, "untouchable", "", _moment(attack), who)[:1]:
        ctx.refuse(f"{target.name} is out of reach, under {away.name}.", "Choose another target.")
    if attack.ability and not ctx.detail("ability"):
        others = (
            a.text.replace("casting", a.scope.origin.casting)
            for a in _attackers(ctx, attack, "weapon-ability")
        )
        attack.ability = max([attack.ability, *others], key=sheet_of(attack.actor).modifier)


def declare(ctx: RuleContext, attack: AttackContext) -> None:
    _both(ctx, attack, "attacks", "is-attacked", moment := _moment(attack))
    if moment.decided_by:
        who = attack.actor.name
        ctx.remark(
            who, f"{who}'s attack on {attack.target.name} is stopped by {moment.decided_by}."
        )
        raise Cancelled


def lean(ctx: RuleContext, attack: AttackContext) -> None:
    """What nearly applied is listed among the modifiers."""
    parties, moment = _parties(ctx, attack), _moment(attack)
    attack.edges += leanings(ctx, parties, moment, attack.modifiers)
    for denial in held(ctx, parties, "no-advantage", moment)[:1]:
        attack.edges = [replace(e, ignored=denial.name) if e.value > 0 else e for e in attack.edges]
    for sense in _attackers(ctx, attack, "blind-fighting")[:1]:
        attack.edges = [
            replace(e, ignored=sense.name) if e.label == "target unseen" else e
            for e in attack.edges
        ]
    attack.armour += [bonus.term() for bonus in held(ctx, parties[1:], "ac", moment)]


def review(ctx: RuleContext, attack: AttackContext) -> None:
    """Judge the roll again after each thing that may change it."""
    parties, moment = _parties(ctx, attack), _moment(attack)
    assert attack.roll
    moment.roll = improved(ctx, parties, moment, attack.roll, "attack")
    _judge(ctx, attack, moment)
    if attack.action.rule:
        return
    actor, target = attack.actor.name, attack.target.name
    for event, who, other in (
        ("rolls-attack", actor, target),
        ("faces-attack", target, actor),
        ("is-hit", target, actor),
    ):
        if event != "is-hit" or attack.verdict != "miss":
            so_far = len(ctx.outcomes), len(attack.armour), moment.roll, moment.decided_by
            fire(ctx, event, who, other, moment)
            if so_far != (len(ctx.outcomes), len(attack.armour), moment.roll, moment.decided_by):
                _judge(ctx, attack, moment)
    if attack.verdict == "crit" and (hard := applying(ctx, ctx.state[target], "no-crits")):
        attack.verdict, attack.remark = "hit", hard[0].name


def _judge(ctx: RuleContext, attack: AttackContext, moment: Moment) -> None:
    attack.roll = moment.roll
    if moment.passed is not None:
        verdict = "miss" if not moment.passed else "crit" if attack.verdict == "crit" else "hit"
        attack.verdict, attack.remark = verdict, moment.decided_by  # type: ignore[assignment]
    elif not moment.decided_by:
        own = sheet_of(attack.actor).crit_range
        given = "crit-range" in attack.actor.sheet.values
        wider = () if given else (a.value for a in _attackers(ctx, attack, "crit-range"))
        fifth.judge(ctx, attack, min([own, *wider]))


def weapon_dice(ctx: RuleContext, attack: AttackContext) -> None:
    dice = attack.dice or attack.weapon.damage
    if not attack.damage or not dice:
        return
    for tagged in _attackers(ctx, attack, "weapon-tags"):
        attack.damage.tags.update(tagged.passive.on)
    for other in _attackers(ctx, attack, "weapon-damage")[-1:]:
        dice = other.text
        attack.damage.pieces.append(
            (attack.weapon.damage_type, Modifier(other.name, 0, other.source))
        )
    if attack.weapon.to_hit is None:
        dice = max([dice, *(die.text for die in _attackers(ctx, attack, "weapon-die"))], key=mean)
    for again in _attackers(ctx, attack, "reroll-damage")[:1]:
        dice = _POOL.sub(rf"\g<0>ro<{again.value + 1}", dice)
        attack.damage.pieces.append(
            (attack.weapon.damage_type, Modifier(again.name, 0, again.source))
        )
    attack.dice = dice


def add_damage(ctx: RuleContext, attack: AttackContext) -> None:
    damage, kind, who = attack.damage, attack.weapon.damage_type, attack.actor.name
    if not damage or attack.verdict == "miss":
        return
    damage.origin, damage.attack = attack.origin, attack
    if attack.offhand and _attackers(ctx, attack, "offhand-modifier"):
        damage.pieces = [
            (k, replace(p, ignored="") if p.ignored == "off-hand attack" else p)
            for k, p in damage.pieces
        ]
    if attack.on_hit:
        attack.on_hit()
    if attack.verdict == "crit" and (die := _POOL.search(attack.dice)):
        for more in _attackers(ctx, attack, "crit-dice"):
            evaluator = replace(
                ctx.evaluator(who, "critical", f"actor/{more.name}"), worth=attack.worth
            )
            damage.pieces += pieces_of(
                ctx, f"{more.value}d{die[1]}", evaluator, more.name, more.source, kind
            )
    missed: list[Modifier] = []
    for bonus in _attackers(ctx, attack, "damage-bonus", missed) if damage.pieces else ():
        bonus.use()
        evaluator = fifth.DICE.evaluator(ctx, attack, bonus.name)
        damage.pieces += pieces_of(ctx, bonus.text, evaluator, bonus.name, bonus.source, kind)
    for floor in _attackers(ctx, attack, "least-damage") if damage.pieces else ():
        if (short := floor.value - sum(p.value for _, p in damage.pieces if not p.ignored)) > 0:
            damage.pieces.append((kind, Modifier(f"no less than {floor.value}", short, floor.name)))
    damage.pieces += [(kind, term) for term in missed]
    fire(ctx, "hits", who, attack.target.name, _moment(attack))


def follow_through(ctx: RuleContext, attack: AttackContext) -> None:
    moment = _moment(attack)
    moment.totals, moment.amount = attack.totals, attack.totals.total if attack.totals else 0
    _both(ctx, attack, "has-attacked", "was-attacked", moment)
    for consequence in attack.later:
        consequence()
    if attack.verdict != "miss":
        fire(ctx, "was-hit", attack.target.name, attack.actor.name, moment)
