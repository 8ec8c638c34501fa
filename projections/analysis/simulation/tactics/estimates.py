"""What things are worth, worked out once and remembered.

The one measure is a share of a side's strength: each creature counts by the damage that it can
deal in a turn, and taking a third of its hit points takes a third of that away.
"""

from collections import defaultdict
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from .....core.model.definitions import EffectStep
from .....core.model.state import Creature, State
from .powers import Power, Powers, harms
from .trying import Bench, bearing, tough
from .weapons import Weapons

# The rounds that a fight is taken to have left, and those that a lasting effect is good for.
_FIGHT, _LASTING = 5, 3
_FOES_TRIED = 3
# What a spell counts for if its caster may repeat it with no slot.
_REPEATED = 2
# The sway of an effect that lets its bearer declare an attack.
_ANOTHER_ATTACK = 0.5


class Worth(Struct, frozen=True):
    """Of a power, on one creature. `sway` is the share of its strength that effects add or take."""

    damage: float = 0
    lands: float = 0
    healing: float = 0
    sway: float = 0
    grants: bool = False
    # Those that come with the effects.
    conditions: frozenset[str] = frozenset()


class Estimates:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._others: dict[object, Estimates] = {}
        self._kinds = _kinds(bench.state)
        self.weapons, self.powers = Weapons(bench, self._kinds), Powers(bench)
        self._worths: dict[tuple[Power, str], Worth] = {}
        self._usual: dict[tuple[str, str], float] = {}
        self._glances: dict[tuple[str, str], list[object]] = {}

    def of(self, me: Creature) -> "Estimates":
        """For a creature that has since changed its shape or its weapons, there are others."""
        then = self._bench.state[me.name]
        if me.weapons is then.weapons or me.weapons == then.weapons:
            return self
        key = me.name, tuple(me.weapons.values()), me.main, me.off, tuple(me.kit.abilities)
        if key not in self._others:
            now = replace(
                then, weapons=me.weapons, main=me.main, off=me.off, sheet=me.sheet, kit=me.kit
            )
            other = Estimates(self._bench.with_changed(now))
            other.weights, other._threats = self.weights, self._threats
            self._others[key] = other
        return self._others[key]

    @cached_property
    def weights(self) -> dict[str, float]:
        """Each creature's share of its side's strength."""
        creatures, totals = self._bench.state.creatures, defaultdict[str, float](float)
        for name, creature in creatures.items():
            totals[creature.side] += self._threats[name]
        return {name: self._threats[name] / totals[c.side] for name, c in creatures.items()}

    @cached_property
    def _threats(self) -> dict[str, float]:
        creatures = self._bench.state.creatures
        threats = {kind: self._threat(creatures[kind]) for kind in set(self._kinds.values())}
        return {name: threats[kind] for name, kind in self._kinds.items()}

    def _threat(self, me: Creature) -> float:
        """Never 0, so that the harmless too are fought in the end."""
        damages = [0.5]
        for foe in self._foes(me)[:_FOES_TRIED]:
            damages += [swing.routine for swing in self.weapons.swings(me.name, (), foe)[:1]]
        for power in self.powers.ready(me) if self._bench.rules.respond else ():
            damages += [self.worth(power, foe).damage for foe in self._foes(me)[:1]]
        return max(damages)

    def _foes(self, me: Creature) -> list[str]:
        """One of each kind, the toughest first."""
        foes = [c for c in self._bench.state.creatures.values() if c.side != me.side]
        foes.sort(key=lambda foe: -foe.max_hp)
        return list(dict.fromkeys(self._kinds[foe.name] for foe in foes))

    def worth(self, power: Power, target: str) -> Worth:
        found = self._worths.get((power, target))
        if found is None:
            who, kind = power.action.actor, self._kinds[target]
            alike = kind != target and who not in (kind, target)
            found = self.worth(power, kind) if alike else self._appraised(power, target)
            self._worths[power, target] = found
        return found

    def _appraised(self, power: Power, who: str) -> Worth:
        bench = self._bench
        me, target = bench.state[power.action.actor], bench.state[who]
        hostile = target.side != me.side
        if power.harms and not hostile:
            return Worth()
        if power.effect:
            me = bearing(me, power.effect)
        if not hostile:
            target = replace(me if who == me.name else target, hp=1)
        state = bench.staged(
            who if power.price else me.name, me, tough(target) if power.rays else target
        )
        slot = power.slot if power.slot and power.slot != power.ability.level else None
        action = replace(power.action, targets=(who,), slot=slot, force=bool(power.use.needs))
        result = bench.result(state, action, who)
        if not hostile and result.damage:
            return Worth()
        damage, sway = result.damage, 0.0
        # An effect with no definition, such as being hidden, rests on the referee's word.
        specs = [effect.spec for effect in result.effects if effect.spec]
        if result.after and specs:
            rounds = max(map(_rounds, specs))
            sway = result.sticks * self._sway(result.after, specs, me, target) * rounds / _FIGHT
            if hostile and any(spec.triggers for spec in specs):
                damage += result.sticks * rounds * bench.as_time_passes(result.after, who)
        lasting = power.ability.lasting
        if lasting and lasting.again and lasting.again.steps == power.use.steps:
            damage *= _REPEATED
        lands = result.lands or (result.sticks if damage else 0)
        conditions = frozenset(name for spec in specs for name in spec.conditions)
        return Worth(damage, lands, result.healing, sway, result.grants, conditions)

    def _sway(self, after: State, specs: list[EffectStep], me: Creature, target: Creature) -> float:
        """By how much more it deals with its usual attack, and how much less it takes."""
        who, foes = target.name, self._foes(target)
        hostile = target.side != me.side
        # A charm spares only the charmer, so another is tried if there is one.
        victim = next((name for name in foes if name != me.name), foes[0])
        dealt = self._change(after, who, victim)
        if not hostile and dealt:
            # A better attack is of little use to one who has better things to do.
            dealt *= self._usual[who, victim] / max(self._threats[who], self._usual[who, victim])
        if not hostile and any(spec.again and harms(spec.again.steps) for spec in specs):
            return _ANOTHER_ATTACK
        if not hostile and (dealt < 0 or any("has-attacked" in spec.until for spec in specs)):
            # It means to go on fighting.
            return dealt
        taken = self._change(after, me.name if hostile else victim, who)
        # To put anyone out of reach only puts the fight off.
        return 0 if taken == -1 and dealt == -1 else dealt - taken / 2

    def _change(self, after: State, who: str, foe: str) -> float:
        """In the damage of its usual attack, from -1 to 1."""
        swings = self.weapons.swings(who, (), foe)
        if not swings:
            return 0
        bench, attack, pair = self._bench, swings[0].flanking, (who, foe)
        if pair not in self._glances:
            self._glances[pair] = bench.glance(bench.state, attack)
        if bench.glance(after, attack) == self._glances[pair]:
            return 0
        if pair not in self._usual:
            self._usual[pair] = bench.in_a_turn(bench.state, attack)
        usual = self._usual[pair]
        return min(bench.in_a_turn(after, attack) / usual - 1, 1) if usual else 0


def _rounds(spec: EffectStep) -> float:
    if spec.uses or spec.until or spec.lasts not in ("", "long-rest", "always") or spec.rounds == 1:
        return 1
    return _LASTING / 2 if spec.repeat or spec.escape else _LASTING


def _kinds(state: State) -> dict[str, str]:
    """For each creature, the first that is just like it."""
    firsts: list[tuple[Creature, str]] = []
    kinds = {}
    for name, creature in state.creatures.items():
        plain = replace(creature, name="", index=0, initiative=None)
        kinds[name] = next((first for other, first in firsts if other == plain), name)
        if kinds[name] == name:
            firsts.append((plain, name))
    return kinds
