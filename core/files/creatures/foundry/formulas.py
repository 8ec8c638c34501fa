"""Foundry's roll formulas, such as `1d6 + max(1, @abilities.wis.mod)`. None is run as code."""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from .... import limits

_FUNCTIONS: dict[str, Callable[..., float]] = {
    "floor": math.floor, "ceil": math.ceil, "round": round, "abs": abs, "min": min, "max": max,
}  # fmt: skip
_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
}  # fmt: skip
_LONGEST = 200


class Sum(NamedTuple):
    """Dice such as `2d6`, and a number."""

    dice: tuple[str, ...] = ()
    flat: int = 0

    def __str__(self) -> str:
        dice = "+".join(self.dice)
        return f"{dice}{self.flat:+}" if dice and self.flat else dice or str(self.flat)

    def plus(self, other: "Sum") -> "Sum":
        return Sum((*self.dice, *other.dice), self.flat + other.flat)

    @property
    def average(self) -> int:
        pairs = (map(int, die.split("d")) for die in self.dice)
        return max(sum(count * (sides + 1) for count, sides in pairs) // 2 + self.flat, 0)


def worked_out(formula: str, lookup: Callable[[str], str | None]) -> Sum | None:
    """None if it holds anything that is not known."""
    if len(formula) > _LONGEST:
        return None
    text = re.sub(r"\[[^\[\]]*\]|Math\.", "", formula)
    text = re.sub(r"@([\w.-]*\w)", lambda found: f"({lookup(found[1]) or '?'})", text)
    text = re.sub(r"\((\d+)\)(?=d\d)", r"\1", text)
    text = re.sub(r"\b(\d{0,3})[dD](\d{1,3})\b", lambda m: f"_{m[1] or 1}d{m[2]}", text)
    if not re.fullmatch(r"[a-z0-9_+*/(),. -]{0,600}", text := text.strip(" +") or "0"):
        return None
    try:
        dice, flat = _value(ast.parse(re.sub(r"(?<=\d)(?=[a-ce-z])", " ?", text), mode="eval").body)
        return Sum(dice, math.floor(flat)) if abs(flat) <= limits.NUMBER else None
    except (SyntaxError, ValueError, TypeError, ArithmeticError, RecursionError, MemoryError):
        return None


def _value(node: ast.expr) -> tuple[tuple[str, ...], float]:
    match node:
        case ast.Constant(int() | float() as number):
            return (), number
        case ast.Name(name) if re.fullmatch(r"_\d+d\d+", name):
            return (name[1:],), 0
        case ast.UnaryOp(ast.UAdd(), operand):
            return _value(operand)
        case ast.UnaryOp(ast.USub(), operand):
            return (), -_number(operand)
        case ast.BinOp(left, ast.Add(), right):
            (dice, flat), (more_dice, more) = _value(left), _value(right)
            return dice + more_dice, flat + more
        case ast.BinOp(left, ast.Sub(), right):
            dice, flat = _value(left)
            return dice, flat - _number(right)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return (), _OPERATORS[type(sign)](_number(left), _number(right))
        case ast.Call(ast.Name(name), arguments, []) if name in _FUNCTIONS:
            return (), _FUNCTIONS[name](*map(_number, arguments))
    raise ValueError


def _number(node: ast.expr) -> float:
    dice, flat = _value(node)
    if dice:
        raise ValueError
    return flat
