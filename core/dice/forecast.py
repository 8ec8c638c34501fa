"""What an expression may come to, found without rolling it."""

import operator
from collections.abc import Iterable, Iterator
from functools import lru_cache

from .. import limits
from ..errors import Refusal
from ..text.phrasing import clipped
from .notation import Bracket, Chain, Node, Pool, parse, too_large, too_many_dice

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}


@lru_cache(maxsize=1024)
def vet(text: str) -> int:
    """How many dice it takes on average. Refuses it if it could fail once they are rolled.

    A rare run of explosions is no such failure: the roll is then cut short.
    """
    nodes = [part.node for part in parse(text)]
    for node in nodes:
        _bounds(node, text, exploding=False)
        _bounds(node, text, exploding=True)
    if (dice := round(sum(map(_usual_dice, _pools(nodes))))) > limits.DICE:
        raise too_many_dice()
    return dice


def _pools(nodes: Iterable[Node]) -> Iterator[Pool]:
    for node in nodes:
        if isinstance(node, Pool):
            yield node
        elif isinstance(node, Bracket):
            yield from _pools([node.inner])
        elif isinstance(node, Chain):
            yield from _pools([node.first, *(operand for _, operand in node.rest)])


def _usual_dice(pool: Pool) -> float:
    dice = float(pool.count)
    for suffix in pool.suffixes:
        if suffix.explodes or suffix.name in ("ro", "rr"):
            chance = sum(map(suffix.picks, range(1, pool.sides + 1))) / pool.sides
            dice *= 1 + chance if suffix.name == "ro" else 1 / (1 - chance)
            dice = min(dice, limits.NUMBER)
    return dice


def _bounds(node: Node, text: str, exploding: bool) -> tuple[int, int]:
    """The least and the most that it can come to."""
    if isinstance(node, int):
        return node, node
    if isinstance(node, Pool):
        return _pool_bounds(node, exploding)
    if isinstance(node, Bracket):
        return _bounds(node.inner, text, exploding)
    low, high = _bounds(node.first, text, exploding)
    for sign, operand in node.rest:
        least, most = _bounds(operand, text, exploding)
        if sign == "/" and least <= 0 <= most:
            raise Refusal(
                f"The dice '{clipped(text)}' can divide by zero.",
                "Divide by something that is always above 0.",
            )
        ends = [_OPERATORS[sign](left, right) for left in (low, high) for right in (least, most)]
        low, high = min(ends), max(ends)
        if sign == "*" and not exploding and max(-low, high) > limits.NUMBER:
            raise too_large()
    return low, high


def _pool_bounds(pool: Pool, exploding: bool) -> tuple[int, int]:
    dice, faces = (pool.count, pool.count), (1, pool.sides)
    for suffix in pool.suffixes:
        name, number = suffix.name, suffix.number
        if name[0] == "k":
            dice = min(dice[0], number), min(dice[1], number)
        elif name[0] == "d":
            dice = max(dice[0] - number, 0), max(dice[1] - number, 0)
        elif name[0] == "m":
            bound = max if name == "mi" else min
            faces = bound(faces[0], number), bound(faces[1], number)
        else:
            faces = min(faces[0], 1), max(faces[1], pool.sides)
            if exploding and name == "e":
                dice = dice[0], limits.DICE
            elif exploding and name == "!!":
                faces = faces[0], faces[1] * limits.DICE
    return dice[0] * faces[0], dice[1] * faces[1]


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
