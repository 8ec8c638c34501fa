"""Looking up spells and other abilities, each with whether the engine applies it."""

from typing import Any

from msgspec import Struct

from ...core.app.fight import Fight, require_fight
from ...core.errors import require
from ...core.model import definitions as d
from ...core.rules.abilities.library import srd
from ...core.text.matching import keyword_key
from .describer.describing import cost_of, describe, is_declared

# These only lead to other steps, or tell the referee something.
_IDLE_ALONE = (d.NoteStep, d.IfStep, d.SaveStep, d.CheckStep, d.Use, d.Trigger, d.Aura, d.Area)
_DOINGS = (
    "conditions", "max_hp", "casts", "routines", "weapons", "sheet", "grants", "casting", "form",
    "changes",
)  # fmt: skip


def spells(word: str = "", *, fight: Fight | None = None) -> list[dict[str, Any]]:
    """Those whose name, school or class holds each word, as `spells --json` has them."""
    return _search(("spell",), word, fight)


def abilities(word: str = "", *, fight: Fight | None = None) -> list[dict[str, Any]]:
    """Features, traits, items, classes and races, as `abilities --json` has them."""
    return _search(("feature", "class", "subclass", "race"), word, fight)


def _search(kinds: tuple[str, ...], word: str, fight: Fight | None) -> list[dict[str, Any]]:
    require(word, str, "The word", "Give text, or leave it out.")
    known = {x.key: x for kind in kinds for x in srd.every(kind)}
    known |= {x.key: x for x in _homebrew(fight) if (x.kind == "spell") == ("spell" in kinds)}
    givers: dict[str, list[str]] = {}
    for giver in known.values():
        for level, names in giver.grants.items():
            for name in names:
                at = f" {level}" if giver.kind != "race" or level > 1 else ""
                givers.setdefault(name, []).append(giver.name + at)
    wanted = [keyword_key(part) for part in word.replace("'", "").replace("/", " ").split()]
    found = []
    for ability in known.values():
        sources = (*ability.classes, *givers.get(ability.key, ()))
        tags = [ability.name, ability.kind, ability.school, *(s.split()[0] for s in sources)]
        tags += ["cantrip"] if (ability.kind, ability.level) == ("spell", 0) else []
        if all(
            str(ability.level) == part if part.isdecimal() and ability.kind == "spell"
            else any(part in keyword_key(tag) for tag in tags)
            for part in wanted
        ):  # fmt: skip
            found.append(entry(ability) | {"classes": sources})
    return sorted(found, key=lambda one: one["name"])


def _homebrew(fight: Fight | None) -> list[d.Ability]:
    if fight is None:
        return []
    require_fight(fight)
    with fight._reading() as timeline:
        state = timeline.state
    return [state.library[key] for key in sorted(state.homebrew) if key in state.library]


def entry(ability: d.Ability, text: str | None = None) -> dict[str, Any]:
    return {
        "name": ability.name,
        "kind": ability.kind,
        "level": ability.level,
        "school": ability.school or None,
        "cost": cost_of(ability) if is_declared(ability) else None,
        "concentration": ability.concentration,
        "text": describe(ability) if text is None else text,
        "left": ability.left,
        "applied": not ability.left and (_does_something(ability) or _is_a_pool(ability)),
    }


def _is_a_pool(ability: d.Ability) -> bool:
    """Such as ki, which others draw on."""
    return ability.uses is not None and not is_declared(ability)


def _does_something(part: Any) -> bool:
    if isinstance(part, tuple | dict):
        return any(map(_does_something, part.values() if isinstance(part, dict) else part))
    if not isinstance(part, Struct):
        return False
    if not isinstance(part, (d.EffectStep, *_IDLE_ALONE)):
        return True
    return any(
        bool(value) if field in _DOINGS else _does_something(value)
        for field in part.__struct_fields__
        for value in [getattr(part, field)]
    )
