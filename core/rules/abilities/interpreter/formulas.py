"""The `{...}` parts of a definition: whole-number arithmetic over a closed set of names.

Python's parser reads them, and nothing is ever run as Python.
"""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from .... import limits
from ....errors import Refusal
from ....model.definitions import Formula
from ....model.state import Creature
from ....text.matching import suggestion
from ....text.phrasing import clipped
from ...common.stats import ABILITIES
from ...systems.dnd5e.creature.sheet import sheet_of
from .figures import left_in, level_of
from .scope import Scope

Worked = Callable[[Scope], Any]
BRACES = re.compile(r"\{([^{}]*)\}")
_LONGEST = 200
DIED_IN = "died in round"

# Each is the owner's, unless `self.` or `target.` stands before it.
OF_A_CREATURE: dict[str, Callable[[Creature], Any]] = {
    "level": level_of,
    "tier": lambda c: 1 + sum(level_of(c) >= level for level in (5, 11, 17)),
    "prof": lambda c: sheet_of(c).proficiency,
    "hp": lambda c: c.hp,
    "max_hp": lambda c: c.max_hp,
    "speed": lambda c: 30 if (speed := sheet_of(c).speed) is None else speed,
    "moved": lambda c: c.spent.get("movement", 0),
    "ac": lambda c: c.ac,
    "cr": lambda c: Fraction(sheet_of(c).cr or level_of(c)),
}
for _score in ABILITIES:
    OF_A_CREATURE[_score] = lambda c, a=_score: sheet_of(c).modifier(a)  # type: ignore[misc]
    OF_A_CREATURE[f"{_score}_score"] = lambda c, a=_score: getattr(sheet_of(c), a)  # type: ignore[misc]
OF_THE_USE: dict[str, Worked] = {
    "slot": lambda s: s.origin.slot,
    "up": lambda s: s.origin.slot - (s.origin.spell or 0),
    "mod": lambda s: sheet_of(s.creature("owner")).modifier(s.origin.casting or "cha"),
    "dc": lambda s: s.origin.dc,
    "choice": lambda s: s.origin.choice,
    "amount": lambda s: s.origin.amount,
    "roll": lambda s: s.roll,
    "margin": lambda s: s.margin,
    "dealt": lambda s: (
        s.run.dealt.get(s.other or s.target, sum(s.run.dealt.values())) if s.run else 0
    ),
    "event": lambda s: s.moment.amount if s.moment else 0,
    "event_slot": lambda s: s.moment.cause.slot if s.moment and s.moment.cause else 0,
    "event_level": lambda s: (s.moment and s.moment.cause and s.moment.cause.spell) or 0,
    "round": lambda s: s.ctx.state.round,
    "dead_for": lambda s: _dead_for(s.creature("target"), s.ctx.state.round),
    "face": lambda s: s.moment.roll.face if s.moment and s.moment.roll else 0,
}
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: lambda a, b: max(min(int(a) * int(b), limits.NUMBER), -limits.NUMBER),
    ast.Div: lambda a, b: int(a) // (int(b) or 1),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def _dead_for(creature: Creature, now: int) -> int:
    died = creature.notes.get(DIED_IN)
    return now - died if isinstance(died, int) else 0


def _by(value: int, *table: int) -> int:
    """`by(level, 1, 2, 9, 3)` is 2 from level 1 and 3 from level 9."""
    steps = zip(table[::2], table[1::2], strict=False)
    return next((result for least, result in reversed([*steps]) if value >= least), 0)


_FUNCTIONS: dict[str, Callable[..., Any]] = {"min": min, "max": max, "by": _by}
# These take a name in quotes.
_LOOKUPS: dict[str, Callable[[Scope, str], int]] = {
    "levels": lambda s, name: sheet_of(s.creature("owner")).class_levels.get(name, 0),
    "taken": lambda s, name: [*sheet_of(s.creature("owner")).class_levels, name].index(name),
    "left": lambda s, name: left_in(s.creature("owner"), name),
    "held": lambda s, name: len(
        {who for who, e in s.ctx.state.borne if e.name == name and e.by == s.origin.owner}
    ),
    "count": lambda s, name: sum(e.name == name for e in s.creature("self").effects),
}


@lru_cache(maxsize=2048)
def worked(text: str) -> Worked:
    """What stands between one pair of braces."""
    try:
        if len(text) > _LONGEST:
            raise SyntaxError
        return _built(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError, KeyError, RecursionError):
        raise Refusal(
            f"'{{{clipped(text)}}}' is not a formula.",
            "It takes names, whole numbers, + - * /, one comparison, min, max and by.",
        ) from None


def _built(node: ast.expr) -> Worked:
    match node:
        case ast.Constant(value=int(number)) if abs(number) <= limits.NUMBER:
            return lambda scope: number
        case ast.Name(id=name) if name in OF_THE_USE:
            return OF_THE_USE[name]
        case ast.Name(id=name):
            return _of_a_creature("owner", name)
        case ast.Attribute(value=ast.Name(id="self" | "target" as whose), attr=name):
            return _of_a_creature(whose, name)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return _built(ast.BinOp(ast.Constant(0), ast.Sub(), operand))
        case ast.BinOp(a, op, b) | ast.Compare(a, [op], [b]):
            apply, left, right = _OPERATORS[type(op)], _figure(a), _figure(b)
            return lambda scope: apply(left(scope), right(scope))
        case ast.Call(ast.Name(id=name), [ast.Constant(value=str(word))], []):
            lookup = _LOOKUPS[name]
            return lambda scope: lookup(scope, word)
        case ast.Call(ast.Name(id=name), [_, _, *_] as arguments, []):
            function, parts = _FUNCTIONS[name], [*map(_figure, arguments)]
            return lambda scope: function(*[part(scope) for part in parts])
    raise SyntaxError


def _figure(node: ast.expr) -> Worked:
    if isinstance(node, ast.Name) and node.id == "choice":
        raise SyntaxError
    return _built(node)


def _of_a_creature(whose: str, name: str) -> Worked:
    if name not in OF_A_CREATURE:
        known = [*OF_THE_USE, *OF_A_CREATURE]
        raise Refusal(f"A formula knows no '{clipped(name)}'.", suggestion(name, known))
    figure = OF_A_CREATURE[name]
    return lambda scope: figure(scope.creature(whose))


def filled(scope: Scope, formula: Formula) -> str:
    if isinstance(formula, int) or "{" not in formula:
        return str(formula)
    return BRACES.sub(lambda found: _text(worked(found[1])(scope)), formula)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else str(int(value))


def thrown(scope: Scope, formula: Formula, who: str = "") -> tuple[int, str]:
    """Its total, and a label with the working. Dice in it are rolled under the ability's name."""
    name, text = scope.origin.ability, filled(scope, formula)
    if text.removeprefix("-").isdecimal():
        return int(text), name
    total, working = scope.ctx.total(text, who or scope.bearer, name)
    return total, f"{name} {text} = {working}" if "[" in working else name


def number(scope: Scope, formula: Formula) -> int:
    return formula if isinstance(formula, int) else thrown(scope, formula)[0]
