"""Working out a parsed expression from the faces that its dice show."""

from collections.abc import Callable

from msgspec import Struct

from .. import limits
from ..errors import Refusal
from .notation import Bracket, Node, Pool, Suffix, parse, too_large, too_many_dice

Roller = Callable[[int], int]


class Evaluator(Struct, eq=False, gc=False):
    """One roll of an expression.

    With `again`, as on a critical hit, every pool is rolled a second time with that roller.
    `worth(sides, face)` is what a face counts as, where a rule changes that; a roller that gives 0
    rolls nothing and leaves it all to `worth`.
    """

    roll: Roller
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
            total = _apply(total, sign, value)
            text = f"{text} {sign} {shown}"
        return total, text

    def _pool(self, pool: Pool, roll: Roller, kept: list[tuple[int, int]]) -> tuple[int, str]:
        if pool.count == 1 and not pool.suffixes and not self.worth:
            self.rolled += 1
            kept.append((pool.sides, face := roll(pool.sides)))
            return face, str(face)

        def die() -> _Shown:
            self.rolled += 1
            if self.rolled > limits.DICE * (2 if self.again else 1):
                raise too_many_dice()
            shown = roll(pool.sides)
            return _Shown(shown, self.worth(pool.sides, shown) if self.worth else shown)

        dice = [die() for _ in range(pool.count)]
        for suffix in pool.suffixes:
            _SUFFIXES[suffix.name](dice, suffix, die)
        total = 0
        for shown in dice:
            if shown.counts:
                total += shown.value
                kept.append((pool.sides, shown.face))
        return total, ", ".join(map(str, dice))


class _Shown:
    __slots__ = ("counts", "face", "value")

    def __init__(self, face: int, value: int) -> None:
        self.face = face
        self.value = value
        self.counts = True

    def __str__(self) -> str:
        if not self.counts:
            return f"({self.face})"
        return str(self.value) if self.face in (0, self.value) else f"{self.face} as {self.value}"


def _apply(left: int, sign: str, right: int) -> int:
    if sign == "+":
        return left + right
    if sign == "-":
        return left - right
    if sign == "*":
        if abs(left * right) > limits.NUMBER:
            raise too_large()
        return left * right
    if not right:
        raise Refusal("The dice divide by zero.", "Divide by something that cannot be 0.")
    return left // right


def _keep_or_drop(dice: list[_Shown], suffix: Suffix, _: Callable[[], _Shown]) -> None:
    ranked = sorted((d for d in dice if d.counts), key=lambda d: d.value)
    if suffix.name[1] == "h":
        ranked.reverse()
    for die in ranked[suffix.number :] if suffix.name[0] == "k" else ranked[: suffix.number]:
        die.counts = False


def _bound(dice: list[_Shown], suffix: Suffix, _: Callable[[], _Shown]) -> None:
    for die in dice:
        die.value = (max if suffix.name == "mi" else min)(die.value, suffix.number)


def _reroll(dice: list[_Shown], suffix: Suffix, another: Callable[[], _Shown]) -> None:
    for die in list(dice):
        if die.counts and suffix.picks(die.face):
            die.counts = False
            dice.append(another())


def _explode(dice: list[_Shown], suffix: Suffix, another: Callable[[], _Shown]) -> None:
    place = 0
    while place < len(dice):
        if dice[place].counts and dice[place].face and suffix.picks(dice[place].face):
            dice.append(another())
        place += 1


_SUFFIXES = {
    **dict.fromkeys(("kh", "kl", "dh", "dl"), _keep_or_drop),
    **dict.fromkeys(("mi", "ma"), _bound),
    "ro": _reroll,
    "e": _explode,
}


def mean(text: str) -> float:
    """Roughly what an expression comes to, for telling the stronger of two."""
    return sum(_mean(part.node) for part in parse(text))


def _mean(node: Node) -> float:
    if isinstance(node, int):
        return node
    if isinstance(node, Pool):
        return node.count * (node.sides + 1) / 2
    if isinstance(node, Bracket):
        return _mean(node.inner)
    total = _mean(node.first)
    for sign, operand in node.rest:
        value = _mean(operand)
        if sign in "+-":
            total += value if sign == "+" else -value
        else:
            total = total * value if sign == "*" else total / (value or 1)
    return total
