"""A definition's formulas in words, with whatever figures are known filled in."""

import ast
import re
from typing import Any

from msgspec import Struct

from ....core.model.definitions import Formula
from ....core.rules.abilities.interpreter.formulas import BRACES, OF_A_CREATURE, worked
from ....core.rules.abilities.interpreter.scope import Scope
from ....core.rules.common.stats import ABILITIES
from ....core.text.phrasing import listed

_NAMES = {
    "mod": "casting modifier", "prof": "proficiency", "hp": "HP", "max_hp": "maximum HP",
    "ac": "AC", "cr": "CR", "dc": "its DC", "slot": "the slot's level", "amount": "the amount",
    "up": "the slot's extra levels", "choice": "(as chosen)", "roll": "the roll", "face": "the d20",
    "margin": "the margin", "dealt": "the damage dealt", "event": "that much",
    "event_level": "that spell's level", "dead_for": "the number of rounds since its death",
    "event_slot": "that spell's level", "tier": "(1; 2 from level 5, 3 from 11, 4 from 17)",
    **{score: score.title() for score in ABILITIES},
    **{f"{score}_score": f"{score.title()} score" for score in ABILITIES},
}  # fmt: skip
_SIGNS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "x", ast.Div: "/", ast.Lt: "is under",
    ast.LtE: "is at most", ast.Gt: "is over", ast.GtE: "is at least", ast.Eq: "is",
    ast.NotEq: "is not",
}  # fmt: skip
_LOOKUPS = {
    "levels": "{} level",
    "left": "the {} left",
    "count": "the number of its {}",
    "held": "the number of those under {}",
}
_NO_SCOPE: Any = None
_DICE_BY_LEVEL = re.compile(r"(\d+d)?\((\d+) \(([^()]* from [^()]*)\)\)(d\d+)?")


def tidy_dice(text: str) -> str:
    """`1d(8)` is `1d8`, and `(2 (3 from level 6))d6` is `2d6 (3d6 from level 6)`."""
    plain = re.sub(r"(?<=\dd)\(\d+\)|\(\d+\)(?=d\d)", lambda found: found[0][1:-1], text)
    return _DICE_BY_LEVEL.sub(_dice_by_level, plain)


def _dice_by_level(found: re.Match[str]) -> str:
    before, first, later, after = (part or "" for part in found.groups())
    later = re.sub(r"(\d+) from", lambda step: f"{before}{step[1]}{after} from", later)
    return f"{before}{first}{after} ({later})"


class Figures(Struct, frozen=True):
    """`known` has the values of some names. With a `scope`, its creature gives its own too."""

    known: dict[str, int] = {}
    scope: Scope | None = None
    choice: str = ""

    def text(self, formula: Formula) -> str:
        """`8d6 fire`, or `1d8 + casting modifier`."""
        whole = BRACES.fullmatch(str(formula))
        text = BRACES.sub(lambda found: self._part(found, bool(whole)), str(formula))
        text = tidy_dice(text)
        text = re.sub(r"^\((.*)\) ?/ ?2\b", r"half of \1", text)
        text = re.sub(r" ?\+ ?-(?=\d)", " - ", text)
        return re.sub(r"(?<=\d) ?\+ ?0(?!\d|d)", "", text)

    def number(self, formula: Formula | None) -> int | None:
        """None if it depends on something that is not known."""
        text = "" if formula is None else self.text(formula)
        return int(text) if text.removeprefix("-").isdecimal() else None

    def _part(self, found: re.Match[str], alone: bool) -> str:
        node = ast.parse(found[1].strip(), mode="eval").body
        words, counts_dice = self.words(node), re.match(r"d\d", found.string[found.end() :])
        sides = found.string[: found.start()].endswith("d")
        if words.removeprefix("-").isdecimal() or alone or not (counts_dice or sides):
            return words
        return f"({words.removesuffix(',')})"

    def _value(self, node: ast.expr) -> int | None:
        """With each known name put in its place, the interpreter works out the rest."""
        names = {n.id for n in ast.walk(node) if isinstance(n, ast.Name)} - {"min", "max", "by"}
        own = {*OF_A_CREATURE, "mod", "dc", "levels"} - {"hp"} if self.scope else set()
        if names - self.known.keys() - own:
            return None
        text = re.sub(
            r"'[^']*'|[\w.]+",
            lambda name: f"({self.known[name[0]]})" if name[0] in self.known else name[0],
            ast.unparse(node),
        )
        return int(worked(text)(self.scope or _NO_SCOPE))

    def _is_a_score(self, node: ast.expr) -> bool:
        """Only a modifier can be so low that its floor is worth telling."""
        return any(isinstance(n, ast.Name) and n.id in ABILITIES for n in ast.walk(node))

    def words(self, node: ast.expr, inner: bool = False) -> str:
        if not isinstance(node, ast.Compare) and (value := self._value(node)) is not None:
            return str(value)
        match node:
            case ast.Name(id=name):
                return self.choice if name == "choice" and self.choice else _NAMES.get(name, name)
            case ast.Attribute(value=ast.Name(id=whose), attr=name):
                return ("its " if whose == "self" else "the target's ") + _NAMES.get(name, name)
            case ast.UnaryOp(operand=operand):
                return f"-{self.words(operand, True)}"
            case ast.BinOp(ast.BinOp(a, ast.Add(), ast.Constant(1)), ast.Div(), ast.Constant(2)):
                return f"half {self.words(a, True)}, rounded up,"
            case ast.BinOp(a, ast.Div(), ast.Constant(value=2)):
                return f"half {self.words(a, True)}"
            case ast.BinOp(a, op, b) | ast.Compare(a, [op], [b]):
                tight = isinstance(op, ast.Mult | ast.Div)
                text = f"{self.words(a, tight)} {_SIGNS[type(op)]} {self.words(b, tight)}"
                return f"({text})" if inner and not tight else text
            case ast.Call(ast.Name(id=name), [ast.Constant(value=str(word))]):
                return _LOOKUPS.get(name, name + " {}").format(word)
            case ast.Call(ast.Name(id="by"), [key, _, first, *table]):
                steps = [
                    *zip(map(self.words, table[::2]), map(self.words, table[1::2]), strict=False)
                ]
                later = [f"{value} from {least}" for least, value in steps]
                later[:1] = [f"{v} from {self.words(key)} {least}" for least, v in steps[:1]]
                return self.words(first) + (f" ({', '.join(later)})" if later else "")
            case ast.Call(ast.Name(id="min" | "max" as name), arguments):
                main, *bounds = sorted(arguments, key=lambda a: self._value(a) is not None)
                if (
                    (limit := listed(map(self.words, bounds))) in ("0", "1")
                    and name == "max"
                    and not self._is_a_score(main)
                ):
                    return self.words(main, inner)
                return f"{self.words(main)} (at {'most' if name == 'min' else 'least'} {limit})"
        return ast.unparse(node)
