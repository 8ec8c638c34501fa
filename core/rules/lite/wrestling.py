"""Wrestling: one contest, which either side may win."""

from ...actions import Escape, Grapple, Release
from ...errors import Refusal
from ...outcomes import Contested, Tested
from ...values import Condition
from ..play import Play
from ..shared import grid
from ..shared.budget import charge
from ..shared.d20 import effect_edges, roll_d20
from ..shared.effects import end_effect, impose
from .attack import brawn, on_crit

_OUTCOMES = {"hold": "grappled", "restrain": "restrained", "knock-down": "prone"}
OUTCOMES = tuple(_OUTCOMES)


def _holds(play: Play) -> list[tuple[str, Condition]]:
    return [
        (who, e) for who, e in play.state.borne if e.by and e.name in ("grappled", "restrained")
    ]


def _wrestle(play: Play, kind: str, who: str, rival: str) -> tuple[str, str, bool] | None:
    """The winner, the loser, and whether it was won with a natural 20. None for a tie."""
    rolls = []
    for name in (who, rival):
        creature = play.state[name]
        edges = effect_edges(play, creature, "checks", "str-checks")
        rolls.append(
            roll_d20(play, creature, "contest", brawn(creature), edges, declared=name == who)
        )
        play.emit(Tested(name, "contest", "wrestling", rolls[-1]))
    mine, theirs = rolls
    play.emit(Contested(who, rival, kind, mine.total > theirs.total))
    if mine.total == theirs.total:
        return None
    return (
        (who, rival, mine.face == 20)
        if mine.total > theirs.total
        else (rival, who, theirs.face == 20)
    )


def grapple(play: Play, action: Grapple) -> None:
    actor, target = charge(play, action.actor, "action"), play.state[action.target]
    if actor.name == target.name:
        raise Refusal(f"{actor.name} cannot wrestle itself.", "Name another target.")
    if "restrained" in actor.conditions:
        play.refuse(f"{actor.name} is restrained and cannot attack.", "Try `escape`.")
    if target.state != "up":
        play.refuse(f"{target.name} is {target.state}.", "Choose someone who is up.")
    if not grid.within(play, actor, target, 5):
        play.refuse(f"{target.name} is out of {actor.name}'s reach.", "Move closer.")
    if result := _wrestle(play, "grapple", actor.name, target.name):
        winner, loser, natural = result
        impose(play, loser, _OUTCOMES[play.detail("outcome", "hold")], winner)
        if natural:
            on_crit(play, winner, loser)


def escape(play: Play, action: Escape) -> None:
    who = action.actor
    holder = next((hold.by for bearer, hold in _holds(play) if bearer == who), None)
    if holder is None:
        raise Refusal(f"Nobody is holding {who}.", "`clear` ends a condition that has no holder.")
    charge(play, who, "action")
    if result := _wrestle(play, "escape", who, holder):
        winner, loser, natural = result
        if winner == who:
            _let_go(play, holder, who, "escaped")
        if natural:
            on_crit(play, winner, loser)


def _let_go(play: Play, holder: str, captive: str | None, cause: str) -> bool:
    held = [(who, e) for who, e in _holds(play) if e.by == holder and captive in (None, who)]
    for who, hold in held:
        end_effect(play, who, hold, cause)
    return bool(held)


def release(play: Play, action: Release) -> None:
    if not _let_go(play, action.actor, action.target, "released"):
        raise Refusal(f"{action.actor} is holding nobody.", "`status` shows who is held.")


def _is_wrestled(play: Play, hold: Condition) -> bool:
    """A net or a spell restrains too, and needs nobody to stay close."""
    source = play.past.action(hold.source) if hold.source in play.past else play.action
    return isinstance(source, Grapple)


def _part(play: Play, who: str, hold: Condition) -> None:
    if hold.name == "grappled" or _is_wrestled(play, hold):
        end_effect(play, who, hold, "parted")


def displaced(play: Play, moved: str) -> None:
    """With no grid to say otherwise, being moved parts it from whoever it wrestles."""
    for who, hold in _holds(play) if play.state[moved].at is None else ():
        if moved in (who, hold.by):
            _part(play, who, hold)


def settle(play: Play) -> None:
    for who, hold in _holds(play):
        holder = play.state.creatures.get(hold.by)
        if not holder or holder.state != "up" or not grid.within(play, holder, play.state[who], 5):
            _part(play, who, hold)
