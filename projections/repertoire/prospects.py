"""What a response would do for its side, from the outcomes without it and with it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from ...core.model import outcomes as o
from ...core.model.state import State

T = TypeVar("T")
Outcomes = Sequence[o.Outcome]
# The purposes of damage dice.
HARM = ("damage", "critical")
_RANKS = {"miss": 0, "hit": 1, "crit": 2}
_VERDICTS = {"miss": "a miss", "hit": "a hit", "crit": "a critical hit"}


def _each(kind: type[T], outcomes: Outcomes) -> list[T]:
    return [outcome for outcome in outcomes if isinstance(outcome, kind)]


class Prospect:
    """`dice` are those that it would roll, by purpose and size.

    Unless it may be `exact`, it tells no figure of anyone but player characters.
    """

    def __init__(
        self,
        state: State,
        who: str,
        old: Outcomes,
        new: Outcomes,
        dice: Counter[tuple[str, int]],
        exact: bool,
    ) -> None:
        self.state, self.who, self.old, self.new = state, who, old, new
        self.dice, self.exact = dice, exact
        self.is_a_gamble = any(purpose not in (*HARM, "concentration") for purpose, _ in dice)

    def text(self) -> str:
        """Empty if it would do no good."""
        return next(self.changes(), "")

    def is_friend(self, name: str) -> bool:
        creature = self.state.creatures.get(name)
        return creature is not None and creature.side == self.state[self.who].side

    def changes(self) -> Iterator[str]:
        """The most telling first."""
        yield from self.castings()
        if self.stopped(self.old) != self.stopped(self.new):
            return
        yield from self.attacks()
        yield from self.tests()
        yield from self.damage()
        yield from self.consequences()

    def stopped(self, outcomes: Outcomes) -> list[tuple[str, str]]:
        remarks = [x.text for x in _each(o.Remarked, outcomes)]
        return [
            (x.who, x.ability)
            for x in _each(o.Used, outcomes)
            if any(text.startswith(f"{x.who}'s {x.ability} is stopped") for text in remarks)
        ]

    def castings(self) -> Iterator[str]:
        for caster, spell in self.stopped(self.new):
            if (caster, spell) not in self.stopped(self.old) and not self.is_friend(caster):
                checks = len(_each(o.Tested, self.new)) and any(
                    x.who == self.who and x.kind == "check" for x in _each(o.Tested, self.new)
                )
                yield f"{'might stop' if checks or not self.exact else 'stops'} {caster}'s {spell}"

    def attacks(self) -> Iterator[str]:
        for was, now in zip(_each(o.Attacked, self.old), _each(o.Attacked, self.new), strict=False):
            gain = _RANKS[now.verdict] - _RANKS[was.verdict]
            if not gain or (gain > 0) != self.is_friend(was.who) or was.target != now.target:
                continue
            target = self.state.creatures.get(now.target or "")
            if self.is_a_gamble:
                yield f"might turn {_VERDICTS[was.verdict]} into {_VERDICTS[now.verdict]}"
            elif now.roll and now.verdict == "miss" and target and (self.exact or target.pc):
                yield f"{now.roll.total} misses AC {now.ac}"
            else:
                yield f"turns {_VERDICTS[was.verdict]} into {_VERDICTS[now.verdict]}"
        for attack in _each(o.Attacked, self.new)[len(_each(o.Attacked, self.old)) :]:
            if attack.who == self.who and not self.is_friend(attack.target or ""):
                yield f"an attack on {attack.target}"

    def tests(self) -> Iterator[str]:
        for was, now in zip(_each(o.Tested, self.old), _each(o.Tested, self.new), strict=False):
            same = (was.who, was.kind, was.what) == (now.who, now.kind, now.what)
            if same and self.is_harmless(was):
                continue
            if same and was.passed != now.passed and now.passed == self.is_friend(was.who):
                whose = "the" if was.who == self.who else f"{was.who}'s"
                name = (
                    f"{was.what.title()} {was.kind}" if was.kind in ("save", "check") else was.kind
                )
                verb = "succeed" if now.passed else "fail"
                name = name.replace("concentration", "concentration save").replace("-", " ")
                yield f"{whose} {name} {f'might {verb}' if self.is_a_gamble else f'{verb}s'}"

    def is_harmless(self, save: o.Tested) -> bool:
        """All that it failed against was damage, to which it is immune."""
        own = [x for x in self.old if isinstance(x, o.About) and x.who == save.who]
        wounds = _each(o.Damaged, own)
        more = any(isinstance(x, o.EffectAdded | o.Moved | o.StateChanged) for x in own)
        return bool(wounds) and not more and not any(x.amount for x in wounds)

    def damage(self) -> Iterator[str]:
        before, after = Counter[str](), Counter[str]()
        for totals, outcomes in ((before, self.old), (after, self.new)):
            for event in _each(o.Damaged, outcomes):
                totals[event.who] += event.amount
        dead = {x.who for x in _each(o.StateChanged, self.old) if x.state == "dead"}
        sizes = Counter(sides for why, sides in self.dice.elements() if why in HARM)
        rolled = " + ".join(f"{count}d{sides}" for sides, count in sizes.items())
        for name in {**before, **after}:
            was, now = before[name], after[name]
            if now < was and self.is_friend(name):
                whom = "" if name == self.who else f" to {name}"
                is_open = self.exact or self.state[name].pc
                figures = f"{now} damage{whom}, not {was}"
                yield f"less damage{whom}" if self.is_a_gamble or rolled or not is_open else figures
            elif now > was and not self.is_friend(name) and name not in dead:
                amount = rolled or (str(now - was) if self.exact and not self.dice else "")
                yield f"{amount}{' more' * bool(was)} damage to {name}".strip()

    def consequences(self) -> Iterator[str]:
        """A roll that only the response calls for, or what it leaves on another."""
        dead = {x.who for x in _each(o.StateChanged, self.old) if x.state == "dead"}
        asked = Counter((x.who, x.kind, x.what) for x in _each(o.Tested, self.old))
        for test in _each(o.Tested, self.new):
            asked[key := (test.who, test.kind, test.what)] -= 1
            is_new = asked[key] < 0
            if (
                is_new
                and test.kind == "save"
                and not self.is_friend(test.who)
                and test.who not in dead
            ):
                yield f"{test.who} makes a DC {test.dc} {test.what.title()} save"
        borne = [(x.who, x.effect.name) for x in _each(o.EffectAdded, self.old)]
        for added in _each(o.EffectAdded, self.new):
            is_new = (added.who, added.effect.name) not in borne
            if is_new and not self.is_friend(added.who) and added.who not in dead:
                yield f"it takes effect on {added.who}"
        fallen = {x.who for x in _each(o.StateChanged, self.new)}
        for change in _each(o.StateChanged, self.old):
            if change.state != "up" and change.who not in fallen and self.is_friend(change.who):
                yield f"{change.who} {'might stay' if self.is_a_gamble else 'stays'} up"
