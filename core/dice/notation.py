"""Parsing dice expressions such as `2d20kh1+5` and `1d8+3 slashing + 1d6[fire]`."""

import re
from functools import lru_cache

from msgspec import Struct

from .. import limits
from ..errors import Refusal
from ..text.matching import find_keyword, near_miss

DAMAGE_TYPES = (
    "acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic",
    "piercing", "poison", "psychic", "radiant", "slashing", "thunder",
)  # fmt: skip


class Suffix(Struct, frozen=True):
    """`kh2`, `ro<3`, `mi2`, `e`: `compare` and `number` pick the dice that it acts on."""

    name: str
    number: int
    compare: str = "="

    @property
    def explodes(self) -> bool:
        return self.name in ("e", "!!")

    def picks(self, face: int) -> bool:
        if self.compare == "=":
            return face == self.number
        return face < self.number if self.compare == "<" else face > self.number


class Pool(Struct, frozen=True):
    count: int
    sides: int
    suffixes: tuple[Suffix, ...] = ()


class Chain(Struct, frozen=True):
    """Operands of equal precedence, worked from the left."""

    first: "Node"
    rest: "tuple[tuple[str, Node], ...]"


class Bracket(Struct, frozen=True):
    inner: "Node"


Node = int | Pool | Chain | Bracket


class Part(Struct, frozen=True):
    """The terms of one damage type; `type` is empty where none was named."""

    node: Node
    type: str
    text: str


_POOL = re.compile(r"([0-9]*)d([0-9]+|%)")
_NUMBER = re.compile(r"[0-9]+")
_SUFFIX = re.compile(
    r"(?P<keep>kh|kl|dh|dl|k|d(?=[0-9]))(?P<many>[0-9]*)"
    r"|(?P<bound>mi|ma)(?:(?<=i)n|(?<=a)x)?(?P<at>[0-9]+)"
    r"|(?P<again>ro|rr|r(?=[0-9<>=])|!!|!|e|x)(?:(?P<compare>[<>]=?|=)?(?P<face>[0-9]+))?"
)
_SPELLINGS = {"k": "kh", "d": "dl", "r": "ro", "!": "e", "x": "e"}
# A label made of these words says where a number comes from, and is no damage type.
_COMMENTS = frozenset((
    "str", "dex", "con", "int", "wis", "cha", "strength", "dexterity", "constitution",
    "intelligence", "wisdom", "charisma", "prof", "proficiency", "mod", "modifier", "bonus",
))  # fmt: skip
_TYPE = re.compile(r"\[([^\[\]]*)\]|([^\W\d_]+)")
_TYPED_SIGNS = str.maketrans("−–×", "--*")


@lru_cache(maxsize=1024)
def parse(text: str) -> tuple[Part, ...]:
    """The expression, split where its damage type changes."""
    if len(text) > limits.EXPRESSION:
        raise limits.past_limit(limits.EXPRESSION, "characters in an expression", "Shorten it.")
    return Parser(text).parts()


class Parser:
    suffixes = _SUFFIX

    def __init__(self, text: str) -> None:
        self.given = text
        self.text = "".join(c.lower()[0] for c in text.translate(_TYPED_SIGNS))
        self.place = 0
        self.depth = 0
        self.dice = 0
        # Of the part being read: its labels, its damage type, and that of the part before it.
        self.labels: list[re.Match[str]] = []
        self.type = self.follows = ""

    def fail(self, problem: str, hint: str, place: int | None = None) -> Refusal:
        place = self.place if place is None else place
        before, after = self.given[max(0, place - 30) : place], self.given[place : place + 30]
        where = f"at character {place + 1}" if after else "at the end"
        return Refusal(f"The dice '{before}>>{after}' {problem} {where}.", hint)

    def peek(self) -> str:
        while self.text[self.place : self.place + 1].isspace():
            self.place += 1
        return self.text[self.place : self.place + 1]

    def take(self, signs: str) -> str:
        sign = self.peek()
        if not sign or sign not in signs:
            return ""
        self.place += 1
        return sign

    def parts(self) -> tuple[Part, ...]:
        parts: list[Part] = []
        while True:
            self.peek()
            start, self.labels = self.place, []
            self.type, self.follows = "", parts[-1].type if parts else ""
            node = self.sum()
            parts.append(Part(node, self.type, self.without_labels(start)))
            if not self.peek():
                return tuple(parts)
            if self.peek() not in "+-":
                raise self.fail("go on unexpectedly", "Join terms with +, -, * or /.")

    def without_labels(self, start: int) -> str:
        edges = [start, *(edge for label in self.labels for edge in label.span()), self.place]
        kept = (self.text[a:b].rstrip() for a, b in zip(edges[::2], edges[1::2], strict=True))
        return "".join(kept).removeprefix("+").strip()

    def label(self) -> None:
        """Read any label after an operand. A comment's terms go with the type before them."""
        found = _TYPE.match(self.text, self.place) if self.peek() else None
        if not found:
            return
        word = (found[1] or found[2] or "").strip()
        kind = find_keyword(word, DAMAGE_TYPES) or (self.meaning(word) if found[1] else None)
        if kind is None:
            close = near_miss(word, DAMAGE_TYPES, 0.75)
            if close or not (found[1] and word):
                raise self.fail(
                    "have an unknown suffix or damage type",
                    f"Did you mean {close}?"
                    if close
                    else "Suffixes are kh, kl, dh, dl, ro, rr, mi, ma, ! and !!; "
                    "put a damage type of your own in square brackets.",
                )
            kind = word.replace(" ", "-")
        if kind and self.type not in ("", kind):
            raise self.fail("have two damage types in one term", "Write a term for each type.")
        self.type = kind or self.type or ("" if self.depth else self.follows)
        self.labels.append(found)
        self.place = found.end()

    def meaning(self, label: str) -> str | None:
        """The known type among its words; empty for a comment, and None for any other label."""
        words = re.findall(r"[^\W\d_]+", label)
        if known := [word for word in words if word in DAMAGE_TYPES]:
            return str(known[0])
        return "" if words and _COMMENTS.issuperset(words) else None

    def sum(self) -> Node:
        first, rest = self.product(), []
        while (self.depth or not self.type) and (sign := self.take("+-")):
            rest.append((sign, self.product()))
        return Chain(first, tuple(rest)) if rest else first

    def product(self) -> Node:
        first, rest = self.signed(), []
        while sign := self.take("*/"):
            place = self.place
            rest.append((sign, self.signed()))
            if rest[-1] == ("/", 0):
                raise self.fail("divide by zero", "Divide by another number.", place)
        return Chain(first, tuple(rest)) if rest else first

    def signed(self) -> Node:
        negative = False
        while sign := self.take("+-"):
            negative ^= sign == "-"
        node = self.operand()
        self.label()
        if not negative:
            return node
        return -node if isinstance(node, int) else Bracket(Chain(0, (("-", node),)))

    def operand(self) -> Node:
        # Division rounds down by itself.
        if self.text.startswith("floor(", self.place):
            self.place += len("floor")
        if self.take("("):
            self.depth += 1
            if self.depth > limits.BRACKETS:
                raise limits.past_limit(limits.BRACKETS, "brackets deep", "Use fewer brackets.")
            inner = self.sum()
            if not self.take(")"):
                raise self.fail("lack a )", "Close the bracket.")
            self.depth -= 1
            return Bracket(inner)
        if found := _POOL.match(self.text, self.place):
            return self.pool(found)
        if found := _NUMBER.match(self.text, self.place):
            self.place = found.end()
            return _number(found[0])
        raise self.fail("lack a number or a die", "Write dice like 2d6+3.")

    def pool(self, found: re.Match[str]) -> Pool:
        count = int(found[1] or 1)
        sides = 100 if found[2] == "%" else int(found[2])
        self.dice += count
        if self.dice > limits.DICE:
            raise too_many_dice()
        if sides > limits.SIDES:
            raise limits.past_limit(limits.SIDES, "sides on a die", "Use a smaller die.")
        if not sides:
            raise self.fail("have a die with no sides", "A die has at least one side.")
        self.place = found.end()
        suffixes = []
        while (suffix := self.suffixes.match(self.text, self.place)) and not self.is_word(suffix):
            suffixes.append(self.suffix(suffix, sides))
            self.place = suffix.end()
        return Pool(count, sides, tuple(suffixes))

    def is_word(self, suffix: re.Match[str]) -> bool:
        """Whether letters go on that are neither another suffix nor a damage type."""
        rest = self.text[suffix.end() :]
        return (
            suffix[0].isalpha()
            and rest[:1].isalpha()
            and not self.suffixes.match(rest)
            and not rest.startswith(DAMAGE_TYPES)
        )

    def suffix(self, found: re.Match[str], sides: int) -> Suffix:
        spelled = found["keep"] or found["bound"] or found["again"]
        name = _SPELLINGS.get(spelled, spelled)
        if not found["again"]:
            return Suffix(name, _number(found["many"] or found["at"] or "1"))
        number = _number(found["face"]) if found["face"] else 1 if name[0] == "r" else sides
        if spelled == "x" and number != sides and not found["compare"]:
            hint = f"Write *{number} to multiply, or x={number} to explode on that face."
            raise self.fail("have an x that could mean two things", hint)
        compare = found["compare"] or "="
        number += {"<=": 1, ">=": -1}.get(compare, 0)
        suffix = Suffix(name, number, compare[0])
        if name != "ro" and suffix.picks(1) and suffix.picks(sides):
            does = "is always rerolled" if name == "rr" else "always explodes"
            raise self.fail(f"have a die that {does}", "Let some face end the roll.")
        return suffix


def _number(digits: str) -> int:
    if int(digits) > limits.NUMBER:
        raise too_large()
    return int(digits)


def too_large() -> Refusal:
    return limits.past_limit(limits.NUMBER, "for a number", "Use a smaller number.")


def too_many_dice() -> Refusal:
    return limits.past_limit(
        limits.DICE, "dice in one expression, explosions included", "Roll fewer dice."
    )
