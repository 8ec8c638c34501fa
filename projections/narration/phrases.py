"""Figures as they are said aloud."""

from collections.abc import Sequence

from ...core.dice.die import Die
from ...core.history.entry import Entry
from ...core.language.printer import declaration
from ...core.model import outcomes as o
from ...core.model.actions import Note
from ...core.model.state import Creature
from ...core.model.values import D20, Weapon
from ...core.text.phrasing import listed
from ..visibility.bands import band, is_veiled


def health(creature: Creature) -> str:
    if is_veiled(creature):
        return band(creature)
    temporary = f" +{creature.temp_hp} temp" if creature.temp_hp else ""
    return f"{creature.hp}/{creature.max_hp}{temporary}"


def sum_of(roll: D20) -> str:
    """`14 + 5 = 19`, and the other die if there was one."""
    bonus = roll.total - roll.face
    text = f"{roll.face} {'-' if bonus < 0 else '+'} {abs(bonus)} = {roll.total}"
    text = text if bonus else str(roll.face)
    return text + in_brackets(faces_of(roll))


def faces_of(roll: D20) -> str:
    """`advantage: 5 and 1`, and any face that an ability put in their place."""
    leanings = {edge.value > 0 for edge in roll.edges if not edge.ignored}
    replaced = any(" in place of " in term.label for term in roll.modifiers)
    if len(roll.faces) < 2:
        return ""
    if replaced and len(leanings) != 1:
        return f"in place of {roll.faces[0]}"
    edge = "advantage" if True in leanings else "disadvantage"
    later = "".join(f", then {face}" for face in roll.faces[2:])
    return f"{edge}: {roll.faces[0]} and {roll.faces[1]}{later}"


def amounts(damage: o.Damaged, notes: bool = True) -> str:
    parts = [f"{amount} {kind or 'damage'}" for kind, amount in damage.parts if amount]
    changes = [
        step.label.split()[0] if step.label.startswith(("halved", "doubled", "DR")) else step.label
        for step in (damage.steps if notes else ())
        if step.value and not step.ignored and not step.label.startswith("no less than 0")
    ]
    return (listed(parts) or "no damage") + in_brackets(", ".join(dict.fromkeys(changes)))


def typed_damage(weapon: Weapon) -> str:
    """`1d8 slashing`."""
    if weapon.damage and weapon.damage_type not in weapon.damage.lower():
        return f"{weapon.damage} {weapon.damage_type}"
    return weapon.damage or "no damage"


def declared(entry: Entry) -> str:
    return "(not shown)" if entry.action == Note("") else declaration(entry.action)


def in_brackets(aside: str | None) -> str:
    return f" ({aside})" if aside else ""


def faces_line(dice: Sequence[Die]) -> str:
    """Who got each face."""
    groups: dict[str, list[str]] = {}
    for die in dice:
        owner = f"{die.who} {die.purpose}" if die.use == "used" else die.use
        groups.setdefault(f"{owner} d{die.sides}", []).append(str(die.face))
    return "; ".join(f"{name} {','.join(faces)}" for name, faces in groups.items())
