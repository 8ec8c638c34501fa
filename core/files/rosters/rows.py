"""Turning one record of a roster into an `add`."""

from typing import Any

from msgspec.structs import replace

from ...errors import Refusal
from ...model.actions import Add
from ...schema.verbs import fields_of
from ...text.phrasing import clipped
from .cells import cleaned
from .columns import Columns
from .listing import RosterEntry


def action_for(record: RosterEntry, columns: Columns, defaults: Add) -> Add:
    values = _values(record, columns)
    try:
        _join_hit_points(values)
        if "npc" in values:
            pc = not values.pop("npc")
            if values.setdefault("pc", pc) != pc:
                raise Refusal("Its PC and NPC columns disagree.", "Keep one of them.")
        if values.get("count") == 1:
            del values["count"]
        fields = {option.name: field for field, option in fields_of(Add).items()} | {"name": "name"}
        own = {option.name for option in columns.rules.sheet}
        action = replace(
            defaults,
            sheet=defaults.sheet | {k: v for k, v in values.items() if k in own},
            **{fields[k]: v for k, v in values.items() if k not in own},
        )
        if not (action.monster or action.name):
            raise Refusal("It has no name.", "Give it one under Name, or remove it.")
        if not action.monster and action.hp is None:
            raise Refusal(f"{action.name} has no hit points.", "Give them under HP, or remove it.")
    except Refusal as refusal:
        raise refusal.at(record.place) from None
    return action


def _values(record: RosterEntry, columns: Columns) -> dict[str, Any]:
    """Under the names of their options. Columns of one list join; others must agree."""
    values: dict[str, Any] = {}
    headings: dict[str, str] = {}
    for heading, cell in record.cells:
        if not (option := columns.find(heading)):
            continue
        try:
            value = cleaned(option, cell, columns.rules.unit)
        except Refusal as refusal:
            raise refusal.at(f"{record.place}, column {clipped(heading)}") from None
        if value is None:
            continue
        if option.many:
            earlier = values.get(option.name, ())
            values[option.name] = earlier if earlier == value else earlier + value
        elif (earlier := values.setdefault(option.name, value)) != value:
            raise Refusal(
                f"{record.place}: The columns {clipped(headings[option.name])} and "
                f"{clipped(heading)} both give its {option.name}, as {earlier} and {value}.",
                "Remove or rename one of them.",
            )
        headings[option.name] = heading
    return values


def _join_hit_points(values: dict[str, Any]) -> None:
    """Beside a current or a maximum figure, plain HP is the other one."""
    current, most = values.pop("current-hp", None), values.pop("max-hp", None)
    given = [hp for hp in (current, values.get("hp"), most) if hp is not None]
    if len(set(given)) == 1:
        values["hp"] = given[0]
    elif given:
        if len(set(given)) > 2 or not all(isinstance(hp, int) for hp in given):
            raise Refusal(
                f"Its hit points are given as {' and '.join(map(clipped, given))}.",
                "Give one number for the current and one for the maximum.",
            )
        values["hp"] = f"{given[0]}/{given[-1]}"
