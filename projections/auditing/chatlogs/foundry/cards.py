"""Rolls that stand only in a message's HTML, as Midi-QOL leaves them."""

import re
from contextlib import suppress

from msgspec import Struct

from ..arithmetic import LABEL, Unreadable, evaluate, number, written
from ..counter import compare, require_face
from ..markup import HtmlReader

_SIDES = re.compile(r"d([0-9]{1,9})")
_TERM = re.compile(r"(?<![\w.])[0-9]*+d[0-9]++[a-z0-9<>=]*+")
# After these, a term's total is still the sum of the faces that are not struck out.
_SUMMED = re.compile(r"[0-9]*d[0-9]+(?:(?:[kd][hl]?|rr?|xo?)[<>=]{0,2}[0-9]*+)*+")


class CardDice(Struct):
    """One term, such as `2d20kh`. A face comes with its sides, and whether it was kept."""

    formula: str = ""
    faces: list[tuple[int, str, bool]] = []


class CardRoll(Struct):
    """`by_target` marks a save, which the card's speaker did not roll."""

    by_target: bool
    formula: str = ""
    total: str = ""
    terms: list[CardDice] = []

    def faces(self) -> list[tuple[float, float]]:
        faces: list[tuple[float, float]] = []
        for sides, shown, _ in (face for term in self.terms for face in term.faces):
            with suppress(Unreadable):
                faces.append((sides, number(shown)))
        return faces

    def verify(self) -> None:
        waiting = self.terms[::-1]

        def rolled(asked: re.Match[str]) -> str:
            if not waiting or waiting[-1].formula.removeprefix("1d") not in asked[0]:
                raise Unreadable
            return written(_total(waiting.pop()))

        expression = _TERM.sub(rolled, LABEL.sub(" ", self.formula).lower())
        if waiting:
            raise Unreadable
        shown, computed = number(self.total), evaluate(expression)
        compare(shown, computed, sure=not computed < 0 <= shown <= 1)  # damage has a floor


def _total(term: CardDice) -> float:
    if not (term.faces and _SUMMED.fullmatch(term.formula)):
        raise Unreadable
    for sides, shown, _ in term.faces:
        require_face(sides, number(shown))
    return sum(number(shown) for _, shown, kept in term.faces if kept)


def rolls_in(content: str, html: HtmlReader) -> list[CardRoll]:
    rolls: list[CardRoll] = []
    by_target = False
    for tag in html.tags(content):
        if not (classes := tag.classes):
            continue
        if "midi-qol-saves-display" in classes or "end-midi-qol-saves-display" in classes:
            by_target = "midi-qol-saves-display" in classes
        is_part = "tooltip-part" in classes or "part-formula" in classes
        is_die = tag.name == "li" and "roll" in classes
        # A save shows only the dice, without the frame of a roll round them.
        if "dice-roll" in classes or (
            (is_part or is_die) and (not rolls or rolls[-1].by_target != by_target)
        ):
            rolls.append(CardRoll(by_target))
        if not rolls:
            continue
        roll, text = rolls[-1], tag.text.strip()
        if "tooltip-part" in classes or ((is_part or is_die) and not roll.terms):
            roll.terms.append(CardDice())
        if "dice-formula" in classes:
            roll.formula = text
        elif "dice-total" in classes:
            roll.total = text
        elif "part-formula" in classes:
            roll.terms[-1].formula = LABEL.sub("", text).lower()
        elif is_die and not {"fatedie", "coin"}.intersection(classes):
            sides = next((int(size[1]) for size in map(_SIDES.fullmatch, classes) if size), 0)
            kept = "discarded" not in classes and "rerolled" not in classes
            roll.terms[-1].faces.append((sides, text, kept))
    return [roll for roll in rolls if roll.terms or roll.total]
