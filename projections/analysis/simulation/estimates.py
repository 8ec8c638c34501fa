"""What each creature's attacks are worth, asked of the rules once and remembered.

Every answer is worked out from the moment that the simulation starts at, and never from a run.
So a run plays the same whichever runs a process has played before it.
"""

from msgspec import Struct
from msgspec.structs import replace

from ....core.errors import Refusal
from ....core.model import actions as a
from ....core.model.state import Creature, State
from ....core.model.values import Weapon
from ....core.rules.context import Past, RuleContext
from ....core.rules.ruleset import Ruleset
from ..chances import Trial, mean_damage
from ..trials import trial_dice

Spent = tuple[tuple[str, int], ...]
_TOUGH, _MOST_ATTACKS = 10**6, 40


class Swing(Struct, frozen=True):
    """An attack. `routine` adds those that can follow it in the turn; distances are in cells."""

    action: a.Attack
    mean: float
    routine: float
    # 0 for a weapon that only shoots.
    reach: int
    range: int
    long_range: int


class Estimates:
    def __init__(self, rules: Ruleset, start: State, past: Past, number: int) -> None:
        self.rules, self._past, self._number = rules, past, number
        creatures = {name: _at_ease(creature) for name, creature in start.creatures.items()}
        self._state = replace(
            start, creatures=creatures, borne=(), windows=(), round=max(start.round, 1)
        )
        self._means: dict[tuple[str, str, bool, str], float] = {}
        self._swings: dict[tuple[str, Spent, str], list[Swing]] = {}

    def trial(self, action: a.Deed, spent: Spent = ()) -> Trial:
        """In the actor's turn, off the grid, with everyone fresh and too tough to drop."""
        state = replace(self._state.fork(), acting=action.actor)
        state.creatures[action.actor] = replace(state[action.actor], spent=dict(spent))
        return Trial(self.rules, state, action, self._number, self._past)

    def swings(self, who: str, spent: Spent, foe: str) -> list[Swing]:
        """The attacks that it can still pay for, the best routine first."""
        found = self._swings.get((who, spent, foe))
        if found is None:
            found = [self._swing(who, foe, *way) for way in self._payable(who, spent, foe)]
            found = sorted((s for s in found if s.mean), key=lambda s: (-s.routine, -s.mean))
            self._swings[who, spent, foe] = found
        return found

    def _swing(self, who: str, foe: str, weapon: Weapon, offhand: bool, after: Spent) -> Swing:
        action = a.Attack(who, foe, weapon.name, offhand)
        if (key := (who, weapon.name, offhand, foe)) not in self._means:
            self._means[key] = mean_damage(self.trial(replace(action, force=True)), foe)
        trial, cell = self.trial(action), self.rules.cell
        ctx = self._context(trial)
        shoots = "ranged" in weapon.tags
        reach = 0 if shoots else max(self.rules.reach(ctx, trial.state[who], weapon) // cell, 1)
        # Where a system has no ranges by weapon, its rules refuse what is too far.
        ranges = weapon.range or ((90, 180) if shoots else (0,))
        more = self.swings(who, after, foe) if _uses(after) < _MOST_ATTACKS else []
        then = next((s.routine for s in more if bool(s.reach) == bool(reach)), 0)
        mean = self._means[key]
        return Swing(action, mean, mean + then, reach, ranges[0] // cell, ranges[-1] // cell)

    def _payable(self, who: str, spent: Spent, foe: str) -> list[tuple[Weapon, bool, Spent]]:
        """Each weapon and hand that the rules accept, and what is spent after it."""
        me, found = self._state[who], []
        ways = [(weapon, False) for weapon in me.weapons.values()]
        if all("ranged" in weapon.tags for weapon, _ in ways):
            ways.append((self.rules.weapons["unarmed"], False))
        if me.off:
            ways.append((me.weapons[me.off], True))
        for weapon, offhand in ways:
            ctx = self._context(self.trial(a.Attack(who, foe, weapon.name, offhand), spent))
            ctx.rules = replace(self.rules, resolve=())
            try:
                ctx.rules.actions[a.Attack](ctx, ctx.action)
            except Refusal:
                continue
            if (after := tuple(ctx.state[who].spent.items())) != spent:
                found.append((weapon, offhand, after))
        return found

    def _context(self, trial: Trial) -> RuleContext:
        dice = trial_dice(trial.number, lambda *_: 1)
        return RuleContext(trial.rules, trial.state, trial.action, trial.number, dice, trial.past)


def _uses(spent: Spent) -> int:
    return max((n for resource, n in spent if resource != "movement"), default=0)


def _at_ease(creature: Creature) -> Creature:
    return replace(
        creature, hp=_TOUGH, max_hp=_TOUGH, temp_hp=0, state="up", at=None, effects=(),
        conditions=frozenset(), spent={}, notes={},
    )  # fmt: skip
