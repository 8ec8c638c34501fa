"""House rules for grapples and for getting up off the ground."""

from msgspec.structs import replace

from .....errors import Refusal
from .....model.actions import Act, Escape, Grapple, Release
from .....model.outcomes import Restored
from .....model.state import Creature
from .....model.values import Modifier, Window
from .....schema.kinds import NAME
from .....schema.option import Option, flag
from ....common import grid
from ....common.attacks import AttackContext
from ....common.d20 import D20Test, advantage, disadvantage
from ....common.effects.bearing import end_named
from ....common.movement import half_speed, prone
from ....common.reactions import offer
from ....common.weapons import longest_reach
from ....context import RuleContext
from ....ruleset import Ruleset, swapped
from ..actions import attacks
from ..creature.conditions import sees
from ..creature.d20_tests import better_skill
from ..creature.hands import captives
from ..creature.sheet import sheet_of
from ..position import grappling

# All that a turn has spent when it has done nothing but keep a hold.
_ONLY_HOLDING = {"action": 1, "attack": 1, "hold": 1}


def wrestling(rules: Ruleset) -> Ruleset:
    careless = flag("careless", "Attack a wrestler with no care for the other.")
    return replace(
        rules,
        actions={**rules.actions, Grapple: _grapple, Escape: _escape, Release: _release},
        details=rules.with_details("attack", careless),
        d20_edges=(*rules.d20_edges, _size_tells),
        turn_start=(*rules.turn_start, _keep_hold),
        resolve=swapped(rules.resolve, attacks.roll, _into_a_tangle, attacks.roll),
    )


def _grapple(ctx: RuleContext, action: Grapple) -> None:
    grappling.grapple(ctx, action, better_skill(ctx.state[action.actor]))


def _size_tells(ctx: RuleContext, creature: Creature, test: D20Test) -> list[Modifier]:
    if test.occasion != "grapple":
        return []
    larger_by = sheet_of(creature).bulk - sheet_of(ctx.state[test.against]).bulk
    if larger_by > 0:
        return [advantage("larger", "wrestling")]
    return [disadvantage("smaller", "wrestling")] if larger_by else []


def _escape(ctx: RuleContext, action: Escape) -> None:
    who, holder = action.actor, grappling.hold_on(ctx, action.actor).by
    grappling.escape(ctx, action, "attack", better_skill(ctx.state[holder]))
    if who not in captives(ctx, holder):
        offer(ctx, "escape", holder, [who])


def _keep_hold(ctx: RuleContext, who: str) -> None:
    if captives(ctx, who) and not ctx.state[who].spent:
        for resource in _ONLY_HOLDING:
            ctx.spend(who, resource)


def _release(ctx: RuleContext, action: Release) -> None:
    who = action.actor
    grappling.release(ctx, action)
    if ctx.state[who].spent == _ONLY_HOLDING and not captives(ctx, who):
        ctx.emit(Restored(who, tuple(_ONLY_HOLDING)))


def _into_a_tangle(ctx: RuleContext, attack: AttackContext) -> None:
    target, tags = attack.target, attack.weapon.tags
    holders = [e.by for e in target.effects if e.name == "grappled" and e.by]
    partners = [*holders, *captives(ctx, target.name)]
    if partners and attack.actor.name not in partners:
        if "light" not in tags and "natural" not in tags and not ctx.detail("careless"):
            attack.edges.append(disadvantage("target is wrestling", "wrestling"))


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


def _stand(ctx: RuleContext, action: Act) -> None:
    who = action.actor
    half_speed(ctx, prone(ctx, who))
    riser, reactors = ctx.state[who], []
    for enemy in grid.enemies(ctx, riser):
        apart = grid.distance(ctx, riser, enemy)
        if apart is None:
            near = enemy.name in ctx.detail("leaving", ())
        elif enemy.name in ctx.detail("leaving", ()):
            raise Refusal(
                f"The grid shows whether {enemy.name} is in reach.", "Leave out --leaving."
            )
        else:
            near = apart <= longest_reach(ctx, enemy)
        if near and "disengage" not in riser.spent and sees(enemy, riser, apart):
            reactors.append(enemy.name)
    if not offer(ctx, "stand", who, reactors):
        end_named(ctx, who, "prone", "stood up")


def _rise(ctx: RuleContext, window: Window) -> None:
    riser = ctx.state[window.subject]
    if riser.state == "up" and ctx.rules.speed(ctx, riser):
        end_named(ctx, riser.name, "prone", "stood up")
