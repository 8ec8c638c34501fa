"""The attacks that a creature can still pay for in its turn, and what each is worth."""

from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from .....core.errors import Refusal
from .....core.model import actions as a
from .....core.model.state import Creature
from .....core.model.values import Weapon
from .trying import Bench, Result, tough

Spent = tuple[tuple[str, int], ...]
_MOST_ATTACKS = 40
# How many times a shot's damage is much more.
_MUCH = 1.25
# Damage to spare counts for just enough to break a tie.
_SPARE = 0.001


class Swing(Struct, frozen=True):
    """An attack. `routine` adds the damage of those that can follow it; distances are in cells."""

    action: a.Attack
    # With the referee's word that an ally is near, for a fight with no grid.
    flanking: a.Attack
    damage: float
    lands: float
    routine: float
    # The share of its damage that is left with no ally beside the foe.
    alone: float
    # 0 for a weapon that only shoots.
    reach: int
    range: int
    long_range: int


def spent_by(creature: Creature) -> Spent:
    """Of what bears on its attacks."""
    spent = creature.spent
    if "movement" in spent:
        return tuple([item for item in spent.items() if item[0] != "movement"])
    return tuple(spent.items())


class Weapons:
    def __init__(self, bench: Bench, kinds: dict[str, str]) -> None:
        self._bench, self._kinds = bench, kinds
        self._paying = replace(bench.rules, resolve=())
        self._results: dict[tuple[str, str, bool, bool, str], Result] = {}
        self._ways: dict[tuple[str, Spent], list[tuple[Weapon, bool, Spent]]] = {}
        self._swings: dict[tuple[str, Spent, str], list[Swing]] = {}
        self.shares = lru_cache(maxsize=20_000)(self._shares)

    @cached_property
    def reach(self) -> dict[str, int]:
        """How many cells each creature threatens."""
        bench = self._bench
        ctx, rules = bench.context(bench.state, a.Next()), bench.rules
        return {
            name: max((rules.reach(ctx, c, w) // rules.cell for w in c.weapons.values()), default=1)
            for name, c in bench.state.creatures.items()
        }

    @cached_property
    def skirmishers(self) -> frozenset[str]:
        """Those who can throw or shoot, but do much better hand to hand."""

        def is_one(me: Creature) -> bool:
            swings = self.swings(me.name, (), self._a_foe(me))
            shot = max((swing.routine for swing in swings if not swing.reach), default=0)
            return any(s.range for s in swings) and swings[0].routine > _MUCH * shot

        return frozenset(c.name for c in self._bench.state.creatures.values() if is_one(c))

    def _a_foe(self, me: Creature) -> str:
        creatures = self._bench.state.creatures.values()
        return next((c.name for c in creatures if c.side != me.side), me.name)

    def swings(self, who: str, spent: Spent, foe: str) -> list[Swing]:
        """The best routine first."""
        found = self._swings.get((who, spent, foe))
        if found is None:
            found = [self._swing(who, foe, *way) for way in self.ways(who, spent)]
            found = sorted((s for s in found if s.damage), key=lambda s: (-s.routine, -s.damage))
            self._swings[who, spent, foe] = found
        return found

    def _shares(self, who: str, spent: Spent, foe: str, hp: int) -> list[tuple[Swing, float]]:
        """Each swing, and the share of those hit points that it and the rest should take."""

        def per_point(swing: Swing) -> float:
            return min(1 / hp, swing.lands / swing.damage + _SPARE)

        # Whichever it begins with, the attacks that follow are its best.
        swings = self.swings(who, spent, foe)
        return [
            (s, s.damage * per_point(s) + (s.routine - s.damage) * per_point(swings[0]))
            for s in swings
        ]

    def ways(self, who: str, spent: Spent) -> list[tuple[Weapon, bool, Spent]]:
        """Each weapon and hand that the rules accept, and what is spent after it."""
        key = self._kinds[who], spent
        found = self._ways.get(key)
        if found is None:
            found = self._ways[key] = self._payable(*key)
        return found

    def _payable(self, who: str, spent: Spent) -> list[tuple[Weapon, bool, Spent]]:
        bench, found = self._bench, []
        me = replace(bench.state[who], spent=dict(spent))
        foe = self._a_foe(me)
        ways = [(weapon, False) for weapon in me.weapons.values()]
        if all("ranged" in weapon.tags for weapon, _ in ways):
            ways.append((bench.rules.weapons["unarmed"], False))
        if me.off:
            ways.append((me.weapons[me.off], True))
        for weapon, offhand in ways:
            ctx = bench.context(bench.staged(who, me), a.Attack(who, foe, weapon.name, offhand))
            ctx.rules = self._paying
            try:
                ctx.rules.actions[a.Attack](ctx, ctx.action)
            except Refusal:
                continue
            if (after := spent_by(ctx.state[who])) != spent:
                found.append((weapon, offhand, after))
        return found

    def _swing(self, who: str, foe: str, weapon: Weapon, offhand: bool, after: Spent) -> Swing:
        bench, action = self._bench, a.Attack(who, foe, weapon.name, offhand)
        me, cell = bench.state[who], bench.rules.cell
        helped = _helped_by_allies(me)
        flanking = replace(action, details={"use": helped}) if helped else action
        result, shoots = self._result(flanking), "ranged" in weapon.tags
        alone = self._result(action).damage / result.damage if result.damage else 1
        ctx = bench.context(bench.state, action)
        reach = 0 if shoots else max(bench.rules.reach(ctx, me, weapon) // cell, 1)
        # Where a system has no ranges by weapon, its rules refuse what is too far.
        ranges = weapon.range or ((90, 180) if shoots else (0,))
        more = self.swings(who, after, foe) if all(n < _MOST_ATTACKS for _, n in after) else []
        then = next((s.routine for s in more if bool(s.reach) == bool(reach)), 0)
        return Swing(
            action, flanking, result.damage, result.lands, result.damage + then, alone, reach,
            ranges[0] // cell, ranges[-1] // cell,
        )  # fmt: skip

    def _result(self, attack: a.Attack) -> Result:
        bench, kinds, who, foe = self._bench, self._kinds, attack.actor, str(attack.target)
        key = kinds[who], str(attack.weapon), attack.offhand, bool(attack.details), kinds[foe]
        if key not in self._results:
            state = bench.staged(who, tough(bench.state[foe]))
            result = bench.result(state, replace(attack, force=True), foe)
            if result.after and not result.damage:
                # Its harm may come later, as when it smothers.
                result.damage = result.sticks * bench.as_time_passes(result.after, foe)
                result.lands = result.sticks
            self._results[key] = result
        return self._results[key]


def _helped_by_allies(creature: Creature) -> tuple[str, ...]:
    return tuple(
        ability.name
        for ability in (() if creature.kit.dormant else creature.kit.abilities.values())
        if any(
            "ally-near" in clause
            for whens in (ability.modifiers, ability.triggers)
            for part in whens
            for clause in part.when
        )
    )
