"""Working out a parsed expression from the faces that its dice show."""

from collections.abc import Callable

from msgspec import Struct

from .. import limits
from ..errors import Refusal
from .notation import Bracket, Node, Pool, Suffix, too_large, too_many_dice

Roller = Callable[[int], int]


class Evaluator(Struct, eq=False, gc=False):
    """One roll of an expression.

    With `again`, as on a critical hit, every pool is rolled a second time with that roller.
    `worth(sides, face)` is what a face counts as, where a rule changes that; a roller that gives 0
    rolls nothing and leaves it all to `worth`. Where the faces take it past a limit, `overrun` is
    told the objection and what is done instead.
    """

    roll: Roller
    overrun: Callable[[Refusal, str], None]
    again: Roller | None = None
    worth: Callable[[int, int], int] | None = None
    rolled: int = 0
    # Sides and face of each die that counted.
    kept: list[tuple[int, int]] = []
    kept_again: list[tuple[int, int]] = []

    def work(self, node: Node) -> tuple[int, str]:
        """The total, and the working: `[6, 2] + 3`. Dropped faces stand in round brackets."""
        if isinstance(node, int):
            return node, str(node)
        if isinstance(node, Pool):
            total, text = self._pool(node, self.roll, self.kept)
            if self.again:
                more, more_text = self._pool(node, self.again, self.kept_again)
                return total + more, f"[{text}, {more_text}]"
            return total, f"[{text}]"
        if isinstance(node, Bracket):
            total, text = self.work(node.inner)
            return total, f"({text})"
        total, text = self.work(node.first)
        for sign, operand in node.rest:
            value, shown = self.work(operand)
            total = self._apply(total, sign, value)
            text = f"{text} {sign} {shown}"
        return total, text

    def _pool(self, pool: Pool, roll: Roller, kept: list[tuple[int, int]]) -> tuple[int, str]:
        if pool.count == 1 and not pool.suffixes and not self.worth:
            self.rolled += 1
            kept.append((pool.sides, face := roll(pool.sides)))
            return face, str(face)

        def die() -> _Shown:
            self.rolled += 1
            shown = roll(pool.sides)
            return _Shown(shown, self.worth(pool.sides, shown) if self.worth else shown)

        def another() -> _Shown | None:
            return die() if self._has_room() else None

        # The pool's own dice are rolled even past the limit.
        dice = [another() or die() for _ in range(pool.count)]
        for suffix in pool.suffixes:
            _SUFFIXES[suffix.name](dice, suffix, another)
        total = 0
        for shown in dice:
            if shown.counts:
                total += shown.value
                kept.append((pool.sides, shown.face))
        return total, ", ".join(map(str, dice))

    def _has_room(self) -> bool:
        if self.rolled < limits.DICE * (2 if self.again else 1):
            return True
        self.overrun(too_many_dice(), f"No die explodes or is rerolled past {limits.DICE:,} dice.")
        return False

    def _apply(self, left: int, sign: str, right: int) -> int:
        if sign in "+-":
            return left + right if sign == "+" else left - right
        if sign == "*":
            if abs(left * right) > limits.NUMBER:
                self.overrun(too_large(), f"A product is held to the limit of {limits.NUMBER:,}.")
            return max(-limits.NUMBER, min(left * right, limits.NUMBER))
        if not right:
            refusal = Refusal("The dice divide by zero.", "Divide by something that cannot be 0.")
            self.overrun(refusal, "A divisor came to 0, and counts as 1.")
        return left // (right or 1)


class _Shown:
    __slots__ = ("added", "counts", "face", "value")

    def __init__(self, face: int, value: int) -> None:
        self.face = face
        self.value = value
        self.counts = True
        self.added: tuple[int, ...] = ()

    def __str__(self) -> str:
        faces = "+".join(map(str, (self.face, *self.added))) if self.added else str(self.face)
        if not self.counts:
            return f"({faces})"
        if not self.face:
            return str(self.value)
        return faces if self.face + sum(self.added) == self.value else f"{faces} as {self.value}"


# Rolls one more die, unless the limit is reached.
_Another = Callable[[], _Shown | None]


def _keep_or_drop(dice: list[_Shown], suffix: Suffix, _: _Another) -> None:
    ranked = sorted((d for d in dice if d.counts), key=lambda d: d.value)
    if suffix.name[1] == "h":
        ranked.reverse()
    for die in ranked[suffix.number :] if suffix.name[0] == "k" else ranked[: suffix.number]:
        die.counts = False


def _bound(dice: list[_Shown], suffix: Suffix, _: _Another) -> None:
    for die in dice:
        die.value = (max if suffix.name == "mi" else min)(die.value, suffix.number)


def _reroll(dice: list[_Shown], suffix: Suffix, another: _Another) -> None:
    """With `rr` the new dice, which join the list, are looked at too."""
    for die in dice if suffix.name == "rr" else list(dice):
        if die.counts and suffix.picks(die.face) and (die.face or suffix.name == "ro"):
            if new := another():
                die.counts = False
                dice.append(new)


def _explode(dice: list[_Shown], suffix: Suffix, another: _Another) -> None:
    for die in dice:
        if die.counts and die.face and suffix.picks(die.face) and (new := another()):
            dice.append(new)


def _compound(dice: list[_Shown], suffix: Suffix, another: _Another) -> None:
    """As `_explode`, but a die and those that it adds count as one."""
    pending = [(die, die.face) for die in dice if die.counts]
    for die, face in pending:
        if face and suffix.picks(face) and (new := another()):
            die.value += new.value
            die.added += (new.face,)
            pending.append((die, new.face))


_SUFFIXES = {
    **dict.fromkeys(("kh", "kl", "dh", "dl"), _keep_or_drop),
    **dict.fromkeys(("mi", "ma"), _bound),
    **dict.fromkeys(("ro", "rr"), _reroll),
    "!!": _compound,
    "e": _explode,
}
