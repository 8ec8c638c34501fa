"""The step that changes a roll, damage or a casting while it is under way."""

from msgspec.structs import replace

from .....model.definitions import AdjustStep
from .....model.values import D20, Modifier
from ....common.damage import DamageTotals
from ..formulas import number, thrown
from ..modifiers import source_in
from ..scope import Scope


def with_term(roll: D20, term: Modifier) -> D20:
    total = roll.total + (0 if term.ignored else term.value)
    return replace(roll, total=total, modifiers=(*roll.modifiers, term))


def with_face(roll: D20, face: int, name: str, source: str) -> D20:
    """The face that it had stays among its faces."""
    note = Modifier(f"{name}: the d20 is {face} in place of {roll.face}", 0, source)
    faces = roll.faces if face in roll.faces else (*roll.faces, face)
    return with_term(
        replace(roll, faces=faces, face=face, total=roll.total + face - roll.face), note
    )


def adjust(scope: Scope, step: AdjustStep) -> None:
    moment, name, source = scope.moment, scope.origin.ability, source_in(scope)
    if moment is None:
        return
    attack, roll, totals = moment.attack, moment.roll, moment.totals
    match step.what:
        case "roll" if roll:
            value, label = thrown(scope, step.by)
            moment.roll = with_term(roll, Modifier(label, value, source))
        case "face" if roll:
            moment.roll = with_face(roll, number(scope, step.by), name, source)
        case "reroll" if roll:
            who = attack.actor.name if attack else scope.bearer
            faces = [
                scope.ctx.dice.roll(20, who, "attack" if attack else "save") for _ in roll.faces[:2]
            ]
            better = any(edge.value > 0 and not edge.ignored for edge in roll.edges)
            moment.roll = with_face(roll, (max if better else min)(faces), name, source)
        case "ac" if attack:
            value, label = thrown(scope, step.by)
            attack.armour.append(Modifier(label, value, source))
        case "advantage" | "disadvantage" if attack and not attack.roll:
            attack.edges.append(Modifier(name, 1 if step.what == "advantage" else -1, source))
        case "critical" if attack and attack.verdict != "miss":
            attack.verdict, attack.remark, moment.decided_by = "crit", name, name
        case "succeed" | "fail":
            moment.passed, moment.decided_by = step.what == "succeed", name
        case "halve" if totals:
            totals.scale(lambda amount: amount // 2, f"{name} halves", source)
        case "damage" if totals:
            _change_damage(totals, *thrown(scope, step.by), source)
        case "survive" | "cancel":
            moment.decided_by = name


def _change_damage(totals: DamageTotals, change: int, label: str, source: str) -> None:
    """A cut comes off each type in turn."""
    for kind, amount in totals.amounts.items():
        if (new := max(amount + change, 0)) != amount:
            totals.change(kind, new, f"{label} {'cuts' if change < 0 else 'adds'}", source)
            change -= new - amount
