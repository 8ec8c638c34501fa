"""ShownWorking out a roll once its dice are numbers, as a browser would: `floor((7+3)/2)+-1`."""

import ast
import math
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from ....core import limits

LABEL = re.compile(r"\[[^\[\]]*+\]")

_NUMBER = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]++)?")
# Nothing else reaches Python's parser, which warns of such things as `1or 2`.
_ARITHMETIC = re.compile(r"(?:[-+*/%(),. 0-9]|(?<![0-9.])[a-z]{3,5}+ *+\()++")
_LEADING_ZEROS = re.compile(r"(?<![0-9.])0+(?=[0-9])")
_LONGEST = 20 * limits.EXPRESSION
_TOO_DEEP = (MemoryError, RecursionError)
_EXACT = 2.0**53
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: math.fmod,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "ceil": math.ceil,
    "floor": math.floor,
    "max": lambda *values: max(values),
    "min": lambda *values: min(values),
    "round": lambda value: math.floor(value + 0.5),
    "trunc": math.trunc,
}


class Unreadable(Exception):
    """The record does not say enough to recompute the roll."""


def number(value: object) -> float:
    """A finite number, from JSON or from text."""
    if isinstance(value, str):
        value = float(value) if _NUMBER.fullmatch(value.strip(" \n\t")) else None
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300:
        return float(value)
    raise Unreadable


def written(value: float) -> str:
    """A number as it goes into an expression."""
    return f"({value:.0f})" if value % 1 == 0 else f"({value:.20f})"


@lru_cache(maxsize=2048)
def evaluate(expression: str) -> float:
    """The value of `+ - * / %`, brackets and rounding functions. `[Labels]` are passed over."""
    text = _LEADING_ZEROS.sub("", " ".join(LABEL.sub(" ", expression).lower().split()))
    if len(expression) <= _LONGEST and _ARITHMETIC.fullmatch(text):
        with suppress(ArithmeticError, KeyError, SyntaxError, TypeError, ValueError, *_TOO_DEEP):
            if abs(value := _value(ast.parse(text, mode="eval").body)) < _EXACT:
                return float(value)
    raise Unreadable


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(int(value) | float(value)):
            return float(value)
        case ast.BinOp(left, sign, right):
            return _OPERATORS[type(sign)](_value(left), _value(right))
        case ast.UnaryOp(prefix, operand):
            return _OPERATORS[type(prefix)](_value(operand))
        case ast.Call(ast.Name(name), arguments, []):
            return _FUNCTIONS[name](*map(_value, arguments))
    raise ValueError("not arithmetic")
