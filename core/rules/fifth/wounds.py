"""What damage does: dropping to 0, dying, death saves and concentration."""

from ...actions import Next
from ...outcomes import DeathSavesSet, StateChanged, Tested
from ...state import Creature
from ...values import Modifier
from ..play import Play
from ..shared import blow as shared
from ..shared.blow import Blow, Tally, restore, state_at_zero, take
from ..shared.d20 import Trial, roll_d20
from ..shared.effects import break_concentration, end_named, impose
from .conditions import exhaustion, incapacity
from .trials import edges, saving_throw


def defences(play: Play, creature: Creature, blow: Blow, tally: Tally) -> None:
    """Conditions resist too, and a resistance counts once however many give it."""
    granted: dict[str, tuple[str, ...]] = {}
    if "underwater" in creature.conditions:
        granted["resist"] = ("fire",)
    if "petrified" in creature.conditions:
        granted = {"resist": ("all",), "immune": ("poison",)}
    shared.defences(play, creature, blow, tally, granted)


def wound(play: Play, who: str, blow: Blow, tally: Tally) -> None:
    before = play.state[who]
    through = take(play, who, blow, tally)
    creature = play.state[who]
    if before.state == "dead" or not tally.total:
        return
    if before.hp == 0:
        _hurt_while_down(play, creature, through, blow)
    elif creature.hp == 0:
        state, cause = state_at_zero(creature), ""
        if "knock-out" in blow.tags:
            state, cause = "stable", "knocked out"
        elif state == "dying" and through - before.hp >= creature.max_hp:
            state, cause = "dead", "massive damage"
        change_state(play, who, state, cause)
    else:
        _hold_concentration(play, creature, tally.total)


def _hurt_while_down(play: Play, creature: Creature, damage: int, blow: Blow) -> None:
    who = creature.name
    if damage >= creature.max_hp:
        change_state(play, who, "dead", "massive damage")
    else:
        change_state(play, who, "dying", "")
        _count(play, who, 0, 2 if blow.critical else 1)


def _hold_concentration(play: Play, creature: Creature, damage: int) -> None:
    who = creature.name
    casters = [effect.by for _, effect in play.state.borne if effect.concentration]
    if who in casters and not incapacity(creature):
        # The action's own --adv and --bonus are for this roll only if it has no other d20.
        declared = isinstance(play.action, Next) or getattr(play.action, "dc", 0) is None
        trial = Trial("save", "con", occasion="concentration")
        if not saving_throw(play, who, trial, max(10, damage // 2), [], declared):
            break_concentration(play, who, f"{who} lost concentration")


def change_state(play: Play, who: str, state: str, cause: str) -> None:
    before = play.state[who]
    if before.state == state:
        return
    play.emit(StateChanged(who, state, cause))  # type: ignore[arg-type]
    afresh = state in ("up", "stable") or before.state == "dead"
    if afresh and (before.successes or before.failures):
        play.emit(DeathSavesSet(who, 0, 0))
    if state in ("dying", "stable"):
        impose(play, who, "unconscious")
    elif state == "up":
        end_named(play, who, "unconscious", "awake")


def recover(play: Play, who: str) -> None:
    if exhaustion(play.state[who]) < 6:
        shared.recover(play, who)


def death_save(play: Play, who: str) -> None:
    creature = play.state[who]
    if creature.state != "dying":
        return
    leaning = edges(play, creature, Trial("save", "death"))
    roll = roll_d20(play, creature, "death-save", [], leaning, effect_bonus="save_bonus")
    passed = roll.face == 20 or (roll.total >= 10 and roll.face != 1)
    remark = {1: "a natural 1", 20: "a natural 20"}.get(roll.face, "")
    play.emit(Tested(who, "death-save", "", roll, 10, passed, remark))
    if roll.face == 20:
        restore(play, who, [Modifier("natural 20", 1, "death save")])
    else:
        _count(play, who, passed, 0 if passed else 2 if roll.face == 1 else 1)


def _count(play: Play, who: str, successes: int, failures: int) -> None:
    creature = play.state[who]
    successes, failures = creature.successes + successes, min(creature.failures + failures, 3)
    play.emit(DeathSavesSet(who, successes, failures))
    if failures == 3:
        change_state(play, who, "dead", "three failures")
    elif successes >= 3:
        change_state(play, who, "stable", "three successes")
