"""House rules for grapples and for getting up off the ground."""

from msgspec.structs import replace

from ....actions import Act, Escape, Grapple, Release
from ....errors import Refusal
from ....outcomes import Restored
from ....state import Creature
from ....syntax.kinds import NAME
from ....syntax.option import Option, flag
from ....values import Modifier, Window
from ...play import Play
from ...ruleset import Ruleset, swapped
from ...shared import grid
from ...shared.d20 import Trial, advantage, disadvantage
from ...shared.effects import end_named
from ...shared.reactions import offer
from ...shared.strike import Strike
from ...shared.weapons import longest_reach
from .. import acts, attack, grappling
from ..conditions import sees
from ..hands import captives
from ..sheet import sheet_of
from ..trials import better_skill

# All that a turn has spent when it has done nothing but keep a hold.
_ONLY_HOLDING = {"action": 1, "attack": 1, "hold": 1}


def wrestling(rules: Ruleset) -> Ruleset:
    careless = flag("careless", "Attack a wrestler with no care for the other.")
    return replace(
        rules,
        actions={**rules.actions, Grapple: _grapple, Escape: _escape, Release: _release},
        details=rules.with_details("attack", careless),
        trial_edges=(*rules.trial_edges, _size_tells),
        turn_start=(*rules.turn_start, _keep_hold),
        resolve=swapped(rules.resolve, attack.roll, _into_a_tangle, attack.roll),
    )


def _grapple(play: Play, action: Grapple) -> None:
    grappling.grapple(play, action, better_skill(play.state[action.actor]))


def _size_tells(play: Play, creature: Creature, trial: Trial) -> list[Modifier]:
    if trial.occasion != "grapple":
        return []
    larger_by = sheet_of(creature).bulk - sheet_of(play.state[trial.against]).bulk
    if larger_by > 0:
        return [advantage("larger", "wrestling")]
    return [disadvantage("smaller", "wrestling")] if larger_by else []


def _escape(play: Play, action: Escape) -> None:
    who, holder = action.actor, grappling.hold_on(play, action.actor).by
    grappling.escape(play, action, "attack", better_skill(play.state[holder]))
    if who not in captives(play, holder):
        offer(play, "escape", holder, [who])


def _keep_hold(play: Play, who: str) -> None:
    if captives(play, who) and not play.state[who].spent:
        for resource in _ONLY_HOLDING:
            play.spend(who, resource)


def _release(play: Play, action: Release) -> None:
    who = action.actor
    grappling.release(play, action)
    if play.state[who].spent == _ONLY_HOLDING and not captives(play, who):
        play.emit(Restored(who, tuple(_ONLY_HOLDING)))


def _into_a_tangle(play: Play, strike: Strike) -> None:
    target, tags = strike.target, strike.weapon.tags
    holders = [e.by for e in target.effects if e.name == "grappled" and e.by]
    partners = [*holders, *captives(play, target.name)]
    if partners and strike.actor.name not in partners:
        if "light" not in tags and "natural" not in tags and not play.detail("careless"):
            strike.edges.append(disadvantage("target is wrestling", "wrestling"))


def standing_provokes(rules: Ruleset) -> Ruleset:
    leaving = Option("leaving", NAME, "Who has it in reach as it stands, without a grid.", "commas")
    stand = replace(rules.acts["stand"], do=_stand, details=("leaving",))
    return replace(
        rules,
        acts={**rules.acts, "stand": stand},
        details=rules.with_details("act", leaving),
        aliases={**rules.aliases, "supine": "prone"},
        resumes={**rules.resumes, "stand": _rise},
    )


def _stand(play: Play, action: Act) -> None:
    who = action.actor
    acts.pay_to_stand(play, who)
    riser, reactors = play.state[who], []
    for enemy in grid.enemies(play, riser):
        apart = grid.distance(play, riser, enemy)
        if apart is None:
            near = enemy.name in play.detail("leaving", ())
        elif enemy.name in play.detail("leaving", ()):
            raise Refusal(
                f"The grid shows whether {enemy.name} is in reach.", "Leave out --leaving."
            )
        else:
            near = apart <= longest_reach(play, enemy)
        if near and "disengage" not in riser.spent and sees(enemy, riser, apart):
            reactors.append(enemy.name)
    if not offer(play, "stand", who, reactors):
        end_named(play, who, "prone", "stood up")


def _rise(play: Play, window: Window) -> None:
    riser = play.state[window.subject]
    if riser.state == "up" and play.rules.speed(play, riser):
        end_named(play, riser.name, "prone", "stood up")
