"""Each creature's hit points, and how they got there."""

from msgspec import Struct

from ...core.app.fight import Fight
from ...core.engine.requests import Ref
from ...core.model.values import Life
from ..view import View
from .outcomes.narrator import HP_CHANGES
from .sentences import sentence


class HpChange(Struct, frozen=True):
    """`hp` and `temp_hp` are what the action left."""

    action: int
    change: int
    hp: int
    temp_hp: int
    text: str


class HitPoints(Struct, frozen=True):
    hp: int
    max_hp: int
    temp_hp: int
    state: Life
    history: tuple[HpChange, ...]


def hit_points(fight: Fight, *, at: Ref | None = None) -> dict[str, HitPoints]:
    view = View(fight, at)
    history: dict[str, list[HpChange]] = {}
    for scene in view.scenes():
        changes = (o for o in scene.entry.all_outcomes if isinstance(o, HP_CHANGES))
        for who in dict.fromkeys(change.who for change in changes):
            was, now = scene.before.creatures.get(who), scene.after.creatures.get(who)
            if was is None:
                history[who] = []
            if now and (not was or (was.hp, was.temp_hp) != (now.hp, now.temp_hp)):
                change, text = now.hp - (was.hp if was else 0), sentence(scene.entry, scene.settled)
                history[who].append(HpChange(scene.entry.number, change, now.hp, now.temp_hp, text))
    return {
        name: HitPoints(c.hp, c.max_hp, c.temp_hp, c.state, tuple(history[name]))
        for name, c in view.state.creatures.items()
    }
