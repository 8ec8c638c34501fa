"""One Foundry VTT roll: the faces in its terms, and the total that they give."""

import re
from collections.abc import Iterator
from contextlib import suppress

from .....core import limits
from ..arithmetic import LABEL, Unreadable, evaluate, number, written
from ..counter import Gap, compare, require_face
from ..loose_json import JsonObject, items, record, unpacked, words

# A game system's own class may total its terms in its own way.
_PLAIN_ROLLS = ("", "Roll", "BasicRoll", "D20Roll", "DamageRoll", "CheckRoll")
_NUMBERED_DICE = ("", "Die", "BasicDie", "D20Die", "DiceTerm")
_OTHER_DICE = ("Coin", "FateDie")
_POOLS = ("PoolTerm", "DicePool")
_FUNCTIONS = ("FunctionTerm", "MathTerm")
_DIE = re.compile(r"(?<![\w.)])([0-9]{0,4})d([0-9]{1,5})(?![0-9])[a-z0-9<>=]*+", re.IGNORECASE)


def faces_in(roll: JsonObject) -> list[tuple[float, float]]:
    return [face for dice in dice_in(roll) for face in faces_of(dice)]


def faces_of(dice: JsonObject) -> list[tuple[float, float]]:
    """The sides and face of each die of a term, the dropped and rerolled ones too."""
    faces = []
    for result in items(dice.get("results")):
        with suppress(Unreadable):
            faces.append((_amount(dice["faces"]), number(record(result).get("result"))))
    return faces


def gap_in(dice: JsonObject) -> Gap | None:
    """Why a term's faces cannot be tested, if they cannot."""
    if words(dice.get("class")) not in _NUMBERED_DICE:
        return Gap.CHANGED
    with suppress(Unreadable):
        if dice.get("modifiers") and 0 < len(items(dice.get("results"))) < _amount(
            dice.get("number")
        ):
            return Gap.UNPARTNERED
    return None


def _amount(value: object) -> float:
    """A count of dice or sides. Since version 12 it may be a roll itself, as in `(1d4)d6`."""
    return number(unpacked(value).get("total", value))


def dice_in(roll: JsonObject) -> Iterator[JsonObject]:
    """Every term that has sides."""
    waiting = [roll]
    while waiting:
        part = waiting.pop()
        if "faces" in part:
            yield part
            waiting += _rolled_amounts(part)
            continue
        inner = [*items(part.get("terms")), *items(part.get("operands")), part.get("term")]
        waiting += [term for term in inner if isinstance(term, dict)]
        waiting += map(unpacked, filter(None, [*items(part.get("rolls")), part.get("roll")]))
        waiting += _folded_dice(part)


def _rolled_amounts(dice: JsonObject) -> list[JsonObject]:
    return [roll for key in ("number", "faces") if (roll := unpacked(dice.get(key)))]


def _folded_dice(roll: JsonObject) -> list[JsonObject]:
    """Dice in brackets. Before version 12 the terms keep only the number that these came to."""
    dice = items(roll.get("dice"))
    if dice and any(map(_keeps_its_dice, map(record, items(roll.get("terms"))))):
        return []
    return [record(die) for die in dice]


def _keeps_its_dice(term: JsonObject) -> bool:
    in_function = term.get("class") in _FUNCTIONS and term.get("rolls")
    return bool(term.get("roll") or in_function or _rolled_amounts(term))


def verified(roll: JsonObject, depth: int = 0) -> float:
    """The roll's total, after checking it and each roll inside it against the faces."""
    if depth > limits.BRACKETS:
        raise Unreadable
    shown = number(roll.get("total"))
    terms = items(roll.get("terms"))
    try:
        computed = evaluate(" ".join(_term(term, depth) for term in terms))
    except Unreadable:
        computed = _by_formula(roll)
    else:
        if _folded_dice(roll) and _formula_fits(roll):
            with suppress(Unreadable):
                computed = _by_formula(roll)
    return compare(shown, computed, sure=words(roll.get("class")) in _PLAIN_ROLLS)


def _term(term: object, depth: int) -> str:
    if not isinstance(term, dict):  # version 0.7 stores operators and numbers bare
        return term if isinstance(term, str) else written(number(term))
    kind = words(term.get("class"))
    if "operator" in term and "operands" not in term:
        return words(term["operator"]) or "?"
    if kind in _POOLS:
        return written(_pool(term, depth))
    if kind in _FUNCTIONS:
        values = [written(verified(unpacked(roll), depth + 1)) for roll in items(term.get("rolls"))]
        return f"{words(term.get('fn')) or '?'}({','.join(values)})"
    if kind == "ParentheticalTerm":
        return written(verified(unpacked(term.get("roll")), depth + 1))
    if "results" in term or "faces" in term:
        for roll in _rolled_amounts(term):
            verified(roll, depth + 1)
        return written(_die(term))
    if kind in ("", "NumericTerm"):
        return written(number(term.get("number")))
    raise Unreadable


def _die(term: JsonObject) -> float:
    kind = words(term.get("class"))
    results = [record(result) for result in items(term.get("results"))]
    if kind not in _NUMBERED_DICE + _OTHER_DICE or record(term.get("options")).get("marginSuccess"):
        raise Unreadable
    count = 1 if term.get("number") is None else _amount(term["number"])
    if not results and count != 0:
        raise Unreadable
    faces = [number(result.get("result")) for result in results]
    if kind in _NUMBERED_DICE and not term.get("modifiers"):
        for face in faces:
            require_face(_amount(term.get("faces")), face)
    return _kept(results, faces) * (-1 if count < 0 else 1)


def _pool(term: JsonObject, depth: int) -> float:
    totals = [verified(unpacked(roll), depth + 1) for roll in items(term.get("rolls"))]
    results = [record(result) for result in items(term.get("results"))]
    if totals and len(results) == len(totals):
        return _kept(results, totals)
    if totals and not term.get("modifiers"):
        return sum(totals)
    raise Unreadable


def _kept(results: list[JsonObject], values: list[float]) -> float:
    """The sum of the active results. A `count`, as for a success, stands in for the value."""
    return sum(
        value if result.get("count") is None else number(result["count"])
        for result, value in zip(results, values, strict=True)
        if result.get("active", not (result.get("discarded") or result.get("rerolled")))
    )


def _formula_fits(roll: JsonObject) -> bool:
    """Whether the formula still describes the terms, which a module may have added to."""
    depth = operators = 0
    for char in LABEL.sub("", words(roll.get("formula"))[: limits.EXPRESSION]):
        depth += (char == "(") - (char == ")")
        operators += depth == 0 and char in "+-*/"
    return operators == sum("operator" in record(term) for term in items(roll.get("terms")))


def _by_formula(roll: JsonObject) -> float:
    """The total from the formula's text, where each die in it can be told from the others."""
    formula = words(roll.get("formula"))
    terms = [record(term) for term in items(roll.get("terms"))]
    dice = [term for term in terms if "results" in term] + _folded_dice(roll)
    if not dice or len(formula) > limits.EXPRESSION:
        raise Unreadable

    def rolled(found: re.Match[str]) -> str:
        size = (int(found[1] or 1), int(found[2]))
        matching = [die for die in dice if (die.get("number"), die.get("faces")) == size]
        if len(matching) != 1:
            raise Unreadable
        dice.remove(matching[0])
        return written(_die(matching[0]))

    expression = _DIE.sub(rolled, LABEL.sub(" ", formula))
    if dice:
        raise Unreadable
    return evaluate(expression)
