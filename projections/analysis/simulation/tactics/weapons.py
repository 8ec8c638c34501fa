"""The attacks that a creature can still pay for in its turn, and what each is worth."""

from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from .....core.errors import Refusal
from .....core.model import actions as a
from .....core.model.state import Creature
from .....core.model.values import Weapon
from .trying import Bench, Result, tough

Spent = tuple[tuple[str, int], ...]
_MOST_ATTACKS = 40


class Swing(Struct, frozen=True):
    """An attack. `routine` adds the damage of those that can follow it; distances are in cells."""

    action: a.Attack
    # With the referee's word that an ally is near, for a fight with no grid.
    flanking: a.Attack
    damage: float
    lands: float
    routine: float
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
        self._results: dict[tuple[str, str, bool, str], Result] = {}
        self._ways: dict[tuple[str, Spent], list[tuple[Weapon, bool, Spent]]] = {}
        self._swings: dict[tuple[str, Spent, str], list[Swing]] = {}

    @cached_property
    def reach(self) -> dict[str, int]:
        """How many cells each creature threatens."""
        bench = self._bench
        ctx, rules = bench.context(bench.state, a.Next()), bench.rules
        return {
            name: max((rules.reach(ctx, c, w) // rules.cell for w in c.weapons.values()), default=1)
            for name, c in bench.state.creatures.items()
        }

    def swings(self, who: str, spent: Spent, foe: str) -> list[Swing]:
        """The best routine first."""
        found = self._swings.get((who, spent, foe))
        if found is None:
            found = [self._swing(who, foe, *way) for way in self.ways(who, spent)]
            found = sorted((s for s in found if s.damage), key=lambda s: (-s.routine, -s.damage))
            self._swings[who, spent, foe] = found
        return found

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
        foe = next((c.name for c in bench.state.creatures.values() if c.side != me.side), who)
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
        key = self._kinds[who], weapon.name, offhand, self._kinds[foe]
        if key not in self._results:
            state = bench.staged(who, tough(bench.state[foe]))
            self._results[key] = bench.result(state, replace(flanking, force=True), foe)
        result, shoots = self._results[key], "ranged" in weapon.tags
        ctx = bench.context(bench.state, action)
        reach = 0 if shoots else max(bench.rules.reach(ctx, me, weapon) // cell, 1)
        # Where a system has no ranges by weapon, its rules refuse what is too far.
        ranges = weapon.range or ((90, 180) if shoots else (0,))
        more = self.swings(who, after, foe) if all(n < _MOST_ATTACKS for _, n in after) else []
        then = next((s.routine for s in more if bool(s.reach) == bool(reach)), 0)
        return Swing(
            action, flanking, result.damage, result.lands, result.damage + then, reach,
            ranges[0] // cell, ranges[-1] // cell,
        )  # fmt: skip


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
