"""Fantasy Grounds' `chatlog.html`: `Mira: [ATTACK] Bow [ADV] [DROPPED 6] [g20+5 = 21]`.

It shows totals only, so nothing can be added up again. A single die's face follows from its total.
"""

import re
from collections.abc import Iterator

from .counter import Gap, RollCounter
from .markup import HtmlReader

_SIGNS = re.compile(
    r"<b>(?:Session|Chat log) started at |</font> ?\[[^\[\]<>]{0,200}= -?[0-9]", re.I
)
_ROLL = re.compile(r"\[([^\[\]=]{0,1000})= (-?[0-9]{1,9})(?:\.0+)?\]")
# The letter is the die's colour.
_TERM = re.compile(r"([-+]?)(?:([0-9]{0,4})[a-z]([0-9]{1,9})|([0-9]{1,9}))")
_TERMS = re.compile(r"-?[0-9]*+[a-z]?[0-9]*+(?:[-+][0-9]*+[a-z]?[0-9]*+)*+")
_DROPPED = re.compile(r"\[DROPPED ([0-9]{1,9})\]")
_CHOSEN = re.compile(r"\[(?:ADV|DIS|DROPPED|KEEP|(?:MIS)?FORTUNE|REROLL|RELIABLE|MAX|MIN\b)")


def is_in(text: str) -> bool:
    return _SIGNS.search(text) is not None


def read(text: str, counter: RollCounter) -> None:
    for line in _lines(text, counter):
        if line.endswith("]") and (roll := _ROLL.fullmatch(line, max(line.rfind("["), 0))):
            label = line[: roll.start()]
            speaker, colon, _ = label.partition("[")[0].partition(":")
            roller = counter.roller(speaker.partition(" -> ")[0] if colon else "")
            counter.skip(_count(roller, label, roll[1].replace(" ", ""), int(roll[2]), counter))


def _lines(text: str, counter: RollCounter) -> Iterator[str]:
    pieces: list[str] = []
    for tag in HtmlReader().tags(text, counter.advance):
        if tag.name in ("br", "font") and pieces:
            yield "".join(pieces).strip()
            pieces = []
        if tag.text:
            pieces.append(tag.text)
    yield "".join(pieces).strip()


def _count(roller: str, label: str, formula: str, total: int, counter: RollCounter) -> Gap | None:
    """Count the faces that follow from the total, or say why none does."""
    if not formula:
        return Gap.HIDDEN
    if not _TERMS.fullmatch(formula) or _TERM.sub("", formula):
        return Gap.SUM_ONLY
    terms = _TERM.findall(formula)
    dice = [(sign, int(count or 1), int(sides)) for sign, count, sides, _ in terms if sides]
    dropped = [int(face) for face in _DROPPED.findall(label)]
    if not dice:
        return None
    # Newer versions list the dropped die too, though it is no part of the total.
    if dropped and formula.lstrip("1").startswith(("g20+d20", "r20+d20")):
        del dice[1]
    sign, count, sides = dice[0]
    if len(dice) > 1 or count != 1 or sign == "-":
        return Gap.SUM_ONLY
    chosen = _CHOSEN.search(label) or (sides == 20 and re.search("[gr]20", formula))
    if chosen and len(dropped) != 1:
        return Gap.UNPARTNERED
    faces = [total - sum(int(sign + bonus) for sign, _, _, bonus in terms if bonus), *dropped]
    if not all(1 <= face <= sides for face in faces):  # an effect has changed the total
        return Gap.SUM_ONLY
    for face in faces:
        counter.count(roller, sides, face)
    return None
