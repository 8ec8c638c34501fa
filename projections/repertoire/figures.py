"""A definition's formulas and clauses in words, with whatever figures are known filled in."""

import ast
import re
from typing import Any

from msgspec import Struct

from ...core.model.definitions import Formula, When
from ...core.rules.abilities.interpreter.clauses import questions
from ...core.rules.abilities.interpreter.formulas import BRACES, OF_A_CREATURE, worked
from ...core.rules.abilities.interpreter.scope import Scope
from ...core.rules.common.stats import ABILITIES
from ...core.text.phrasing import listed

_NAMES = {
    "mod": "casting modifier", "prof": "proficiency", "hp": "HP", "max_hp": "maximum HP",
    "ac": "AC", "cr": "CR", "dc": "its DC", "slot": "the slot's level", "amount": "the amount",
    "up": "the slot's extra levels", "choice": "(chosen)", "roll": "the roll", "face": "the d20",
    "margin": "the margin", "dealt": "the damage dealt", "event": "that much",
    "event_slot": "that spell's level", "tier": "(1; 2 from level 5, 3 from 11, 4 from 17)",
    **{score: score.title() for score in ABILITIES},
    **{f"{score}_score": f"{score.title()} score" for score in ABILITIES},
}  # fmt: skip
_SIGNS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "x", ast.Div: "/", ast.Lt: "is under",
    ast.LtE: "is at most", ast.Gt: "is over", ast.GtE: "is at least", ast.Eq: "is",
    ast.NotEq: "is not",
}  # fmt: skip
_LOOKUPS = {"levels": "{} level", "left": "the {} left", "count": "the number of its {}"}
_SCORE = re.compile(rf"\b({'|'.join(ABILITIES)})\b")
_NO_SCOPE: Any = None


class Figures(Struct, frozen=True):
    """`known` has the values of some names. With a `scope`, its creature gives its own too."""

    known: dict[str, int] = {}
    scope: Scope | None = None

    def text(self, formula: Formula) -> str:
        """`8d6 fire`, or `1d8 + casting modifier`."""
        whole = BRACES.fullmatch(str(formula))
        text = BRACES.sub(lambda found: self._part(found, bool(whole)), str(formula))
        text = re.sub(r" ?\+ ?-(?=\d)", " - ", text)
        return re.sub(r"(?<=\d) ?\+ ?0(?!\d|d)", "", text)

    def number(self, formula: Formula | None) -> int | None:
        """None if it depends on something that is not known."""
        text = "" if formula is None else self.text(formula)
        return int(text) if text.removeprefix("-").isdecimal() else None

    def when(self, clauses: When) -> str:
        """Clauses about one subject name it once."""
        told, last = [], ""
        for clause in clauses:
            ways = []
            for text, question in zip(clause.split(" or "), questions(clause), strict=True):
                if formula := BRACES.search(text):
                    words, last = self._words(ast.parse(formula[1].strip(), mode="eval").body), ""
                    ways.append(f"it is not so that {words}" if question.negated else words)
                    continue
                words = _SCORE.sub(lambda score: score[0].title(), str(question))
                subject = re.match("it |the target |its source |", words)[0]  # type: ignore[index]
                ways.append(words.removeprefix(last) if subject == last else words)
                last = subject
            told.append(" or ".join(ways))
        text = listed(told, most=99)
        return re.sub(
            r"(melee|ranged) attack(,| and) is a (weapon|spell)( attack)?", r"\1 \3 attack", text
        )

    def _part(self, found: re.Match[str], alone: bool) -> str:
        node = ast.parse(found[1].strip(), mode="eval").body
        words, counts_dice = self._words(node), re.match(r"d\d", found.string[found.end() :])
        sides = found.string[: found.start()].endswith("d")
        if words.removeprefix("-").isdecimal() or alone or not (counts_dice or sides):
            return words
        return f"({words})"

    def _value(self, node: ast.expr) -> int | None:
        """With each known name put in its place, the interpreter works out the rest."""
        names = {n.id for n in ast.walk(node) if isinstance(n, ast.Name)} - {"min", "max", "by"}
        own = {*OF_A_CREATURE, "mod", "dc", "levels"} - {"hp"} if self.scope else set()
        if names - self.known.keys() - own:
            return None
        text = re.sub(
            r"(?<![\w'-])[a-z_]+(?![\w'(-])",
            lambda name: f"({self.known[name[0]]})" if name[0] in self.known else name[0],
            ast.unparse(node),
        )
        return int(worked(text)(self.scope or _NO_SCOPE))

    def _words(self, node: ast.expr, inner: bool = False) -> str:
        if not isinstance(node, ast.Compare) and (value := self._value(node)) is not None:
            return str(value)
        match node:
            case ast.Name(id=name):
                return _NAMES.get(name, name)
            case ast.Attribute(value=ast.Name(id=whose), attr=name):
                return ("its " if whose == "self" else "the target's ") + _NAMES.get(name, name)
            case ast.UnaryOp(operand=operand):
                return f"-{self._words(operand, True)}"
            case ast.BinOp(a, ast.Div(), ast.Constant(value=2)):
                return f"half {self._words(a, True)}"
            case ast.BinOp(a, op, b) | ast.Compare(a, [op], [b]):
                tight = isinstance(op, ast.Mult | ast.Div)
                text = f"{self._words(a, tight)} {_SIGNS[type(op)]} {self._words(b, tight)}"
                return f"({text})" if inner and not tight else text
            case ast.Call(ast.Name(id=name), [ast.Constant(value=str(word))]):
                return _LOOKUPS.get(name, name + " {}").format(word)
            case ast.Call(ast.Name(id="by"), [key, _, first, *table]):
                steps = [
                    *zip(map(self._words, table[::2]), map(self._words, table[1::2]), strict=False)
                ]
                later = [f"{value} from {least}" for least, value in steps]
                later[:1] = [f"{v} from {self._words(key)} {least}" for least, v in steps[:1]]
                return self._words(first) + (f" ({', '.join(later)})" if later else "")
            case ast.Call(ast.Name(id="min" | "max" as name), arguments):
                main, *bounds = sorted(arguments, key=lambda a: self._value(a) is not None)
                limit = listed(map(self._words, bounds))
                return f"{self._words(main)} (at {'most' if name == 'min' else 'least'} {limit})"
        return ast.unparse(node)
