"""Working out a roll once its dice are numbers, as a browser would: `floor((7+3)/2)+-1`."""

import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache

from ....core import limits

LABEL = re.compile(r"\[[^\[\]]*+\]")

_NUMBER = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]++)?")
_TOKEN = re.compile(r"[0-9]++\.?[0-9]*+|\.[0-9]++|[a-z]++|\S")
_LONGEST = 20 * limits.EXPRESSION
_EXACT = 2.0**53
_PRODUCTS: dict[str, Callable[[float, float], float]] = {
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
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


def evaluate(expression: str) -> float:
    """The value of `+ - * / %`, brackets and rounding functions. `[Labels]` are passed over."""
    value = _evaluate(expression) if len(expression) <= _LONGEST else None
    if value is None:
        raise Unreadable
    return value


@lru_cache(maxsize=2048)
def _evaluate(expression: str) -> float | None:
    tokens = ["", *reversed(_TOKEN.findall(LABEL.sub(" ", expression).lower()))]
    try:
        value = _sum(tokens, 0)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return None
    return float(value) if tokens == [""] and abs(value) < _EXACT else None


def _sum(tokens: list[str], depth: int) -> float:
    if depth > limits.BRACKETS:
        raise ValueError("too many brackets")
    value = _product(tokens, depth)
    while tokens[-1] in ("+", "-"):
        value += _product(tokens, depth)
    return value


def _product(tokens: list[str], depth: int) -> float:
    value = _signed(tokens, depth)
    while tokens[-1] in _PRODUCTS:
        value = _PRODUCTS[tokens.pop()](value, _signed(tokens, depth))
    return value


def _signed(tokens: list[str], depth: int) -> float:
    sign = 1
    while (token := tokens.pop()) in ("+", "-"):
        sign = -sign if token == "-" else sign
    if token == "(":
        (value,) = _bracketed(tokens, depth)
    elif token in _FUNCTIONS and tokens.pop() == "(":
        value = _FUNCTIONS[token](*_bracketed(tokens, depth))
    elif token.isalpha():
        raise ValueError("not a number")
    else:
        value = float(token)
    return sign * value


def _bracketed(tokens: list[str], depth: int) -> list[float]:
    values = [_sum(tokens, depth + 1)]
    while (token := tokens.pop()) == ",":
        values.append(_sum(tokens, depth + 1))
    if token != ")":
        raise ValueError("unclosed bracket")
    return values
