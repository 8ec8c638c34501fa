"""Subdual, and hit points below zero."""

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
    if "subdue" in blow.tags:
        _subdue(play, creature, tally)
    through = take(play, who, blow, tally, below_zero=state_at_zero(creature) == "dying")
    if through or "subdue" in blow.tags:
        _judge(play, who)


def _subdue(play: Play, creature: Creature, tally: Tally) -> None:
    """A quarter of all such damage so far is real, so remainders carry over."""
    before, amount = int(str(creature.notes.get("subdual-taken", 0))), tally.total
    real = (before + amount) // 4 - before // 4
    tally.steps.append(Modifier("temporary", real - amount, "subdual"))
    tally.amounts = {next(iter(tally.amounts)): real}
    play.note(creature.name, "subdual-taken", before + amount)
    play.emit(Gauged(creature.name, "subdual", creature.gauges.get("subdual", 0) + amount - real))


def _judge(play: Play, who: str) -> None:
    creature = play.state[who]
    if creature.state == "dead":
        return
    if creature.hp > 0:
        yields = creature.gauges.get("subdual", 0) >= creature.hp
        change_state(play, who, "subdued" if yields else "up", "")
    else:
        change_state(play, who, "dead" if creature.hp <= _DEAD_AT else state_at_zero(creature), "")


def recover(play: Play, who: str) -> None:
    creature = play.state[who]
    if creature.hp <= 0:
        change_state(play, who, "stable", "")
    else:
        yields = creature.gauges.get("subdual", 0) >= creature.hp
        change_state(play, who, "subdued" if yields else "up", "")


def bleed(play: Play) -> None:
    for who in [c.name for c in play.state.creatures.values() if c.state == "dying"]:
        play.emit(Damaged(who, 1, 1, (("", 1),), cause="bleeding"))
        if play.state[who].hp <= _DEAD_AT:
            change_state(play, who, "dead", "")


def save(play: Play, who: str, what: str | None, dc: int | None) -> bool | None:
    return plain_save(play, who, what, dc, ones_fail=True)
