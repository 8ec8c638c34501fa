"""One displayed Roll20 roll: its formula, set beside the working that shows the faces."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from .....core import limits
from ..arithmetic import LABEL, Unreadable, evaluate, number, written
from ..counter import Gap, RollCounter, RollOrigin, compare, require_face
from ..markup import Tag

_DIE_CLASS = re.compile(r"d([0-9]{1,9})")
_TABLE = re.compile(r"(?<![a-z])t\[[^\[\]]*+\]")
_TERM = re.compile(r"(?<![a-z0-9])([0-9]{0,9})d([0-9]{1,9}+|[f%(?])([a-z0-9!<>=]*+)")
_POINT = r"(?:[<>=]?[0-9]++)"
_SUMMED = re.compile(rf"(?:(?:c[sf]|ro?|![!p]?){_POINT}?+|[kd][hl]?[0-9]*+|s[ad]?)*+")
_DISCARDS = re.compile(r"[kr]|(?<!s)d")
_NOT_A_SUM = re.compile(r"[<>=]|\{.*\}[a-z]")
_ROLLED_COUNT = re.compile(r"d[0-9][^()]*+\)d[0-9]")
_GROUP = re.compile(r"#(?:\+?#)*+")
_FATE_FACES = {"+": "1", "-": "-1", "−": "-1", "": "0"}


class ShownDie(NamedTuple):
    """A die as displayed. An inline roll does not give its sides."""

    shown: str
    sides: int | None
    dropped: bool


class _AskedDice(NamedTuple):
    """Dice as the formula asks for them: `2d20kh1`."""

    dice: int | None
    size: str
    modifiers: str

    @property
    def shows_faces(self) -> bool:
        """Fate dice, tables, and compounding and penetrating dice show other values."""
        return self.size not in ("f", "?") and not re.search("![!p]", self.modifiers)

    @property
    def sides(self) -> int | None:
        return 100 if self.size == "%" else int(self.size) if self.size.isdigit() else None

    def lacks_dropped(self, shown: int) -> bool:
        return bool(_DISCARDS.search(self.modifiers)) and shown < (self.dice or 0)

    def fits(self, shown: int) -> bool:
        adds_dice = "!" in self.modifiers or "r" in self.modifiers
        return self.dice is None or shown == self.dice or (adds_dice and shown > self.dice)


_DiceRun = tuple[_AskedDice | None, list[ShownDie]]


def read_roll(
    roll: RollOrigin, working: Iterable[Tag], total: str, counter: RollCounter, sure: bool = True
) -> None:
    """Unless `sure` that the total shown is the roll's own, a difference proves nothing."""
    text, shown = _shown(working)
    terms, is_sum = _terms(roll.formula[: 5 * limits.EXPRESSION])
    groups = _paired(terms, text, shown)
    # Dice that are asked for and not shown, such as the d4 of `(1d4)d6`.
    if len(groups) < len(terms) and _ROLLED_COUNT.search(roll.formula[: limits.EXPRESSION]):
        counter.skip(Gap.HIDDEN)
        groups = _paired(tuple(term for term in terms if term.dice is None), text, shown)
    for term, dice in groups:
        if not (term.shows_faces if term else all(other.shows_faces for other in terms)):
            counter.leave_out(Gap.CHANGED)
        elif not term and any(other.lacks_dropped(len(dice)) for other in terms):
            counter.leave_out(Gap.UNPARTNERED)
        else:
            for die in dice:
                # The formula's word wins: Roll20 draws some sizes with the picture of another.
                sides = (term and term.sides) or die.sides or 0
                with suppress(Unreadable):
                    counter.count(roll.roller, sides, number(die.shown))
    counter.check(roll, partial(_verify, text, groups, total, is_sum and sure))


def _shown(working: Iterable[Tag]) -> tuple[str, list[ShownDie]]:
    """`(<die>+<die>)+3 =` as text with `#` for each die, and the dice."""
    text, dice, sides, dropped = [], [], None, False
    for tag in working:
        if "diceroll" in tag.classes:
            sizes = (int(size[1]) for size in map(_DIE_CLASS.fullmatch, tag.classes) if size)
            sides, dropped = next(sizes, None), "dropped" in tag.classes
        if "didroll" in tag.classes or "basicdiceroll" in tag.classes:
            dice.append(ShownDie(tag.text.strip(), sides, dropped or "dropped" in tag.classes))
            text.append("#")
        elif tag.text:
            text.append(tag.text.strip().replace("#", "?"))
    return LABEL.sub("", "".join(text)).removesuffix("="), dice


@lru_cache(maxsize=1024)
def _terms(formula: str) -> tuple[tuple[_AskedDice, ...], bool]:
    """The formula's dice, and whether the rest of it only adds up (it may count successes)."""
    bare = LABEL.sub(" ", _TABLE.sub("d?", formula.lower()))
    terms = []
    for found in _TERM.finditer(bare):
        computed = bare.endswith(")", 0, found.start())
        terms.append(_AskedDice(None if computed else int(found[1] or 1), found[2], found[3]))
    return tuple(terms), not _NOT_A_SUM.search(_TERM.sub(" ", bare))


def _paired(terms: tuple[_AskedDice, ...], text: str, shown: list[ShownDie]) -> list[_DiceRun]:
    """Each run of dice with its term. A broken macro rolls only the first of its terms."""
    runs, start = [], 0
    for run in _GROUP.findall(text):
        runs.append(shown[start : (start := start + run.count("#"))])
    asked = [term for term in terms if term.dice != 0]
    pairs = list(zip(asked, runs, strict=False))
    if len(pairs) == len(runs) and all(term.fits(len(dice)) for term, dice in pairs):
        return [(term, dice) for term, dice in pairs]
    return [(None, dice) for dice in runs]


def _verify(text: str, groups: list[_DiceRun], total: str, sure: bool) -> None:
    shown = number(total)
    sums = []
    for term, dice in groups:
        if term is None or term.size == "?" or not _SUMMED.fullmatch(term.modifiers):
            raise Unreadable
        values = [
            number(_FATE_FACES.get(die.shown, die.shown) if term.size == "f" else die.shown)
            for die in dice
        ]
        if term.sides and not term.modifiers:
            for value in values:
                require_face(term.sides, value)
        may_hide_drops = _DISCARDS.search(term.modifiers) and len(dice) > 1
        if may_hide_drops and not any(die.dropped for die in dice):
            sure = False
        sums.append(sum(value for value, die in zip(values, dice, strict=True) if not die.dropped))
    remaining = iter(sums)
    compare(shown, evaluate(_GROUP.sub(lambda _: written(next(remaining)), text)), sure)
