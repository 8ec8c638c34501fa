"""Foundry's "Export Chat Log": `[date] Name`, the content, and `1d20 + 6 = 11 + 6 = 17`.

Each term is shown as one number, so only a die that was rolled alone shows its face.
"""

import re
from contextlib import suppress
from functools import partial

from .....core import limits
from ..arithmetic import LABEL, Unreadable, evaluate, number
from ..counter import Gap, RollCounter, RollOrigin, compare, require_face
from ..lines import numbered_lines

_HEADING = re.compile(r"\[[^\[\]\n]{0,30}?[0-9][:.][0-9]{2}[^\[\]\n]{0,30}\](?: (.*))?")
_SEPARATOR = "-" * 27
_ROLL = re.compile(r"(?m)^[^\n]{1,1000}? = [-+*/(). 0-9]{1,1000} = -?[0-9]")
_DICE = re.compile(r"([0-9]{0,4})d([0-9]{1,9})(.*)")
_HAS_DICE = re.compile(r"(?<![a-z])d[0-9]")
_FORMULA = re.compile(r"[0-9]*d[0-9]+[a-z0-9<>=]*(?: *[-+] *[-+0-9dkhl ]+|(?: [0-9]+)+)?")
_BRACKETS = re.compile(r"(?<![a-z])[a-z]*+[({][^(){}]*+[)}]")
_MARKS_ONLY = re.compile(r"(?:k[hl]?1?)?")


def is_in(text: str) -> bool:
    head = text[:100_000].lstrip()
    first = head.removeprefix(_SEPARATOR).lstrip().partition("\n")[0].strip()
    return bool(_HEADING.fullmatch(first) and (_SEPARATOR in head or _ROLL.search(head)))


def read(text: str, counter: RollCounter) -> None:
    roller, opening = counter.roller(""), True
    # A module's card is exported as bare text, in which its dice cannot be told from the rest.
    cards, rolled = 0, False
    for place, line in numbered_lines(text, counter):
        if line == _SEPARATOR:
            if cards and not rolled:
                counter.skip(Gap.HIDDEN, cards)
            opening, cards, rolled = True, 0, False
        elif opening and (heading := _HEADING.fullmatch(line)):
            roller, opening = counter.roller(heading[1]), False
        elif len(parts := line.rsplit(" = ", 2)) == 3 and _is_roll(*parts):
            _read_roll(RollOrigin(place, roller, parts[0]), parts[1], parts[2], counter)
            rolled = True
        elif _FORMULA.fullmatch(LABEL.sub("", line[: limits.EXPRESSION])):
            # A card shows a formula again above its faces. With them on one line, it is a roll.
            cards = cards + 1 if re.fullmatch(r"\S+(?: [0-9]+)+", line) else max(cards, 1)
    if cards and not rolled:
        counter.skip(Gap.HIDDEN, cards)


def _is_roll(formula: str, working: str, total: str) -> bool:
    return bool(_HAS_DICE.search(formula)) and total.lstrip("-").replace(".", "").isdigit()


def _read_roll(origin: RollOrigin, working: str, total: str, counter: RollCounter) -> None:
    terms, values = _operands(origin.formula), _operands(working)
    faces: list[tuple[int, float]] = []
    # A game system may total other terms in a way of its own.
    sure = len(terms) == len(values)
    for term, value in zip(terms, values, strict=True) if sure else ():
        dice = _DICE.fullmatch(term)
        if not dice:
            sure = sure and term.replace(".", "").isdigit()
            if "@" in term:
                counter.leave_out(Gap.SUM_ONLY)
        elif int(dice[1] or 1) == 1 and _MARKS_ONLY.fullmatch(dice[3]):
            with suppress(Unreadable):
                faces.append((int(dice[2]), number(value)))
        else:
            sure = sure and dice[3].startswith(("k", "r", "min")) == bool(dice[3])
            counter.leave_out(Gap.UNPARTNERED if dice[3][:1] in ("k", "r") else Gap.SUM_ONLY)
    if len(terms) != len(values):
        counter.leave_out(Gap.SUM_ONLY)
    for sides, face in faces:
        counter.count(origin.roller, sides, face)
    counter.check(origin, partial(_verify, working, total, faces, sure))


def _operands(expression: str) -> list[str]:
    """What stands between the operators. Brackets become `@` if they hold dice, or else `?`."""
    bare = LABEL.sub("", expression[: 5 * limits.EXPRESSION]).lower()
    for _ in range(limits.BRACKETS):
        if not _BRACKETS.search(bare):
            break
        bare = _BRACKETS.sub(lambda b: "@" if "@" in b[0] or _HAS_DICE.search(b[0]) else "?", bare)
    return [operand for part in re.split("[-+*/]", bare) if (operand := part.strip())]


def _verify(working: str, total: str, faces: list[tuple[int, float]], sure: bool) -> None:
    for sides, face in faces if sure else ():
        require_face(sides, face)
    compare(number(total), evaluate(working), sure)
