"""All that a creature might do now, each with its worth."""

from collections.abc import Iterator
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from .....core.model import actions as a
from .....core.model.state import Creature
from .....core.rules.abilities.interpreter.figures import left_in
from .....core.rules.abilities.paying import pool_of
from .....core.rules.common import grid
from .....core.rules.common.movement import movement_left
from .....core.rules.context import RuleContext
from .areas import placed
from .estimates import Estimates
from .ground import carrier, is_proof_against, is_within_touch, stands
from .powers import Power
from .weapons import Spent

# What is left of a plan's worth: for a shot at long range or with a foe at one's elbow; for a shot
# by one who could strike, and to more effect; for a walk first; and for spending a slot or a use.
_AWKWARD, _SECOND_BEST, _FAR, _DEAR = 0.6, 0.35, 0.99, 0.7
_LEAST = 0.002


class Plan(Struct, gc=False):
    """With a `goal`, it must first come within `reach` cells of that creature."""

    worth: float
    action: a.Action
    goal: Creature | None = None
    reach: int = 0
    power: Power | None = None
    # It only readies what follows: a rage, a mark.
    prepares: bool = False


class Planner:
    """A creature does not walk out of a foe's reach: it stays, or goes nearer to that foe."""

    def __init__(self, ctx: RuleContext, me: Creature, estimates: Estimates) -> None:
        self.ctx, self.me, self._estimates = ctx, me, estimates
        side, gap = me.side, grid.gap
        self.foes = [
            (foe, gap(ctx, me, foe))
            for foe in ctx.state.creatures.values()
            if foe.side != side and stands(foe) and is_within_touch(ctx, me, foe)
        ]
        self.engaged = False
        for _, apart in self.foes:
            if apart is not None and apart < 2:
                self.engaged = True
        self._stride = None if me.at and not self.engaged and ctx.state.acting == me.name else 0
        self._held_by: list[Creature] = []

    def stride(self, goal: Creature) -> int:
        """How many cells it would walk toward that creature."""
        if self._stride is None:
            ctx, reach = self.ctx, self._estimates.weapons.reach
            self._stride = movement_left(ctx, carrier(ctx, self.me)) // ctx.rules.cell
            self._held_by = [foe for foe, gap in self.foes if gap and gap <= reach[foe.name]]
        if self._held_by and not any(foe is goal for foe in self._held_by):
            return 0
        return self._stride

    def attacks(self, spent: Spent) -> list[Plan]:
        """Each way at each foe. A shot from here stays among them, in case a walk is refused."""
        blows, shots, can_strike = list[Plan](), list[Plan](), False
        weights, shares = self._estimates.weights, self._estimates.weapons.shares
        for foe, gap in self.foes:
            weight, ways = weights[foe.name], shares(self.me.name, spent, foe.name, _left(foe))
            for swing, share in ways:
                worth = weight * share
                if gap is None:
                    blows.append(Plan(worth, swing.flanking if self._has_ally() else swing.action))
                    continue
                if swing.alone < 1 and not self._has_ally(beside=foe):
                    worth *= swing.alone
                if swing.reach and gap <= swing.reach:
                    blows.append(Plan(worth, swing.action))
                    can_strike |= swing is ways[0][0]
                    continue
                if swing.reach and gap <= swing.reach + self.stride(foe):
                    blows.append(Plan(worth * _FAR, swing.action, foe, swing.reach))
                    can_strike |= swing is ways[0][0]
                elif swing.range and swing.range < gap <= swing.range + self.stride(foe):
                    shots.append(Plan(worth * _FAR, swing.action, foe, swing.range))
                if gap <= swing.long_range:
                    awkward = self.engaged or gap > swing.range
                    shots.append(Plan(worth * _AWKWARD if awkward else worth, swing.action))
        if can_strike and self.me.name in self._estimates.weapons.skirmishers:
            for shot in shots:
                shot.worth *= _SECOND_BEST
        return blows + shots

    def can_hurt(self, foe: Creature) -> bool:
        """If it were near enough."""
        estimates = self._estimates
        if estimates.weapons.swings(self.me.name, (), foe.name):
            return True
        powers = estimates.powers.ready(self.me) if self.ctx.rules.respond else ()
        worths = (estimates.worth(power, foe.name) for power in powers)
        return any(worth.damage or worth.sway < 0 for worth in worths)

    def _has_ally(self, beside: Creature | None = None) -> bool:
        allies = (c for c in self._allies() if c.state == "up" and c is not self.me)
        return any(not beside or self._gap(ally, beside) < 2 for ally in allies)

    def _gap(self, one: Creature, other: Creature) -> int:
        """In cells; with no grid everyone is at hand."""
        return grid.gap(self.ctx, one, other) or 0

    def _allies(self) -> list[Creature]:
        ctx, me = self.ctx, self.me
        creatures = ctx.state.creatures.values()
        return [c for c in creatures if c.side == me.side and is_within_touch(ctx, me, c)]

    def uses(self, powers: list[Power], to_beat: float) -> list[Plan]:
        """What harms foes or helps friends. An action that cannot reach `to_beat` is left out."""
        me, plans = self.me, []
        busy = any(e.concentration and e.by == me.name for _, e in self.ctx.state.borne)
        friends = [c for c in self._allies() if c.state == "up"]
        kept_up = {e.origin.ability for e in me.effects if e.origin and e.by == me.name}
        for power in powers:
            if not power.effect and power.ability.lasting and power.name in kept_up:
                continue
            if busy and power.ability.concentration:
                continue
            harms = self._harms(power)
            worths = harms if harms or power.harms else self._helps(power, friends)
            scale = _DEAR if power.limited else 1 / max(power.price, 1)
            least = to_beat if power.cost == "action" and not power.besides else 0
            if sum(worths.values()) * scale < max(least, _LEAST):
                continue
            plan = self._aimed(power, worths)
            if plan and plan.worth * scale >= _LEAST:
                plan.worth, plan.power = plan.worth * scale, power
                quick = power.cost != "action" or power.besides
                plan.prepares = quick and not any(
                    self._estimates.worth(power, w).damage for w in worths
                )
                plans.append(plan)
                if not quick:
                    to_beat = max(to_beat, plan.worth * _AWKWARD)
        return plans

    def _harms(self, power: Power) -> dict[str, float]:
        estimates, found = self._estimates, {}
        for foe, _ in self.foes:
            worth = estimates.worth(power, foe.name)
            share = min(worth.damage / _left(foe), worth.lands * (power.rays or 1))
            if worth.sway < 0 and not self._is_past_swaying(foe, power):
                if not is_proof_against(self.ctx, foe, worth.conditions):
                    share -= worth.sway * max(1 - share, 0)
            if share > 0:
                found[foe.name] = share * estimates.weights[foe.name]
        return found

    def _helps(self, power: Power, friends: list[Creature]) -> dict[str, float]:
        estimates, found = self._estimates, {}
        for friend in friends if power.range or power.area else [self.me]:
            sway = estimates.worth(power, friend.name).sway
            if sway > 0 and not self._is_past_swaying(friend, power):
                found[friend.name] = sway * estimates.weights[friend.name]
        return found

    def _is_past_swaying(self, creature: Creature, power: Power) -> bool:
        """It is under that ability or has shrugged it off for good, or it is helpless anyway."""
        for effect in creature.effects:
            if effect.origin and effect.origin.ability == power.name and (spec := effect.spec):
                # On a friend, one that does nothing is only the ability's own bookkeeping.
                does = spec.modifiers or spec.triggers or spec.conditions or spec.again
                if does or creature.side != self.me.side:
                    return True
        return bool(creature.conditions and self.ctx.rules.hindrance(creature))

    def _aimed(self, power: Power, worths: dict[str, float]) -> Plan | None:
        ctx, me, creatures = self.ctx, self.me, self.ctx.state.creatures
        if power.area:
            placing = placed(ctx, me, power, worths)
            return Plan(*placing) if placing else None
        reach = power.range if power.use.range is not None else self._weapons_reach(power)
        ranked = sorted(worths, key=worths.__getitem__, reverse=True)
        near = [who for who in ranked if self._gap(me, creatures[who]) <= reach]
        if not near:
            goal = creatures[ranked[0]]
            if self._gap(me, goal) > reach + self.stride(goal):
                return None
            return Plan(worths[goal.name] * _FAR, power.action, goal, reach)
        if power.rays:
            return self._rays(power, near)
        named = tuple(near[: power.targets])
        return Plan(sum([worths[who] for who in named]), replace(power.action, targets=named))

    def _weapons_reach(self, power: Power) -> int:
        """For an ability with no range of its own. One that harms without a weapon is at hand."""
        ctx, me = self.ctx, self.me
        name = next((getattr(step, "weapon", "") for step in power.use.steps), "")
        weapon = me.weapons.get(name) or (name and me.weapons.get(me.main or ""))
        if not name and power.harms:
            return self._estimates.weapons.reach[me.name]
        if not weapon or "ranged" in weapon.tags:
            return power.range
        return ctx.rules.reach(ctx, me, weapon) // ctx.rules.cell

    def _rays(self, power: Power, ranked: list[str]) -> Plan:
        """As many at each foe as should drop it."""
        named, total = list[str](), 0.0
        for who in ranked:
            foe, each = self.ctx.state[who], self._estimates.worth(power, who).damage / power.rays
            hp = _left(foe)
            rays = min(ceil(hp / each) if each else 1, power.rays - len(named))
            named += [who] * rays
            total += min(rays * each / hp, 1) * self._estimates.weights[who]
        return Plan(total, replace(power.action, targets=tuple(named)))

    def cures(self, powers: list[Power]) -> Iterator[Plan]:
        """For the fallen, the quickest first; for itself at half, one that spares its action."""
        me = self.me
        fallen = [c for c in self._allies() if c.state in ("dying", "stable")]
        fallen.sort(key=lambda c: (c.state != "dying", -c.failures))
        for patient in [*fallen, *[me] * (me.hp * 2 <= me.max_hp)]:
            cures = [
                (power, self._estimates.worth(power, patient.name).healing) for power in powers
            ]
            cures = [(p, healing) for p, healing in cures if healing]
            cures.sort(key=lambda cure: (cure[0].cost == "action", cure[0].slot, -cure[1]))
            for power, _ in cures:
                if patient is me and (power.cost == "action" or power.slot):
                    continue
                action = replace(power.action, targets=(patient.name,))
                if action.amount:
                    left = left_in(me, pool_of(power.ability))
                    action = replace(action, amount=min(left, patient.max_hp - patient.hp))
                gap = self._gap(me, patient)
                if gap <= power.range:
                    yield Plan(1, action)
                elif gap <= power.range + self.stride(patient):
                    yield Plan(1, action, patient, power.range)

    def surges(self, powers: list[Power]) -> Iterator[Plan]:
        """What gives it another action or attack."""
        for power in powers:
            if power.cost != "action" and self._estimates.worth(power, self.me.name).grants:
                yield Plan(1, power.action)


def _left(creature: Creature) -> int:
    """The damage that would drop it."""
    return max(creature.hp + creature.temp_hp, 1)
