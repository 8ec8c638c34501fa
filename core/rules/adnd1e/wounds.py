"""Subdual, and hit points below zero."""

from collections.abc import Mapping
from typing import Any

from ...outcomes import Damaged, Gauged
from ...state import Creature
from ...values import Modifier
from ..play import Play
from ..shared.blow import Blow, Tally, change_state, state_at_zero, take
from ..shared.referee import plain_save

_DEAD_AT = -10


def at_least_one(play: Play, creature: Creature, blow: Blow, tally: Tally) -> None:
    if "attack" in blow.tags and not tally.total:
        tally.change(next(iter(tally.amounts)), 1, "at least 1", "a hit")


def wound(play: Play, who: str, blow: Blow, tally: Tally) -> None:
    creature = play.state[who]
    temporary = _split_subdual(play, creature, tally) if "subdue" in blow.tags else 0
    through = take(play, who, blow, tally, below_zero=state_at_zero(creature) == "dying")
    if temporary:
        play.emit(Gauged(who, "subdual", creature.gauges.get("subdual", 0) + temporary))
    if through or temporary:
        _judge(play, who)


def _split_subdual(play: Play, creature: Creature, tally: Tally) -> int:
    """Leave the real damage in the tally, and return the temporary.

    A quarter of all such damage so far is real, so remainders carry over.
    """
    before, amount = int(str(creature.notes.get("subdual-taken", 0))), tally.total
    real = (before + amount) // 4 - before // 4
    tally.steps.append(Modifier("the rest is subdual", real - amount, "subduing"))
    tally.amounts = {next(iter(tally.amounts)): real}
    play.note(creature.name, "subdual-taken", before + amount)
    return amount - real


def _yields(creature: Creature) -> bool:
    return creature.gauges.get("subdual", 0) >= creature.hp


def _judge(play: Play, who: str) -> None:
    creature = play.state[who]
    if creature.state == "dead":
        return
    if creature.hp > 0:
        if _yields(creature):
            change_state(play, who, "subdued", "")
    else:
        change_state(play, who, "dead" if creature.hp <= _DEAD_AT else state_at_zero(creature), "")


def recover(play: Play, who: str) -> None:
    creature = play.state[who]
    if creature.hp <= 0:
        change_state(play, who, "stable", "")
    else:
        change_state(play, who, "subdued" if _yields(creature) else "up", "")


def past_saving(play: Play, who: str, changed: Mapping[str, Any]) -> None:
    """Hit points that the referee sets can kill too."""
    if play.state[who].hp <= _DEAD_AT:
        change_state(play, who, "dead", "")


def bleed(play: Play) -> None:
    for who in [c.name for c in play.state.creatures.values() if c.state == "dying"]:
        play.emit(Damaged(who, 1, 1, (("", 1),), cause="bleeding"))
        if play.state[who].hp <= _DEAD_AT:
            change_state(play, who, "dead", "")


def save(play: Play, who: str, what: str | None, dc: int | None) -> bool | None:
    return plain_save(play, who, what, dc, ones_fail=True)
