"""One Foundry VTT roll: the faces in its terms, and the total that they give."""

import re
from collections.abc import Iterator
from contextlib import suppress

from .....core import limits
from ..arithmetic import LABEL, Unreadable, evaluate, number, written
from ..counter import compare, require_face
from ..loose_json import JsonObject, items, record, unpacked, words

# A game system's own class may total its terms in its own way.
_PLAIN_ROLLS = ("", "Roll", "BasicRoll", "D20Roll", "DamageRoll", "CheckRoll")
_NUMBERED_DICE = ("", "Die", "BasicDie", "D20Die", "DiceTerm")
_OTHER_DICE = ("Coin", "FateDie")
_POOLS = ("PoolTerm", "DicePool")
_FUNCTIONS = ("FunctionTerm", "MathTerm")
_DIE = re.compile(r"(?<![\w.)])([0-9]{0,4})d([0-9]{1,5})(?![0-9])[a-z0-9<>=]*+", re.IGNORECASE)


def faces_in(roll: JsonObject) -> Iterator[tuple[float, float]]:
    """The sides and face of every numbered die, the dropped and rerolled ones too."""
    waiting = [roll]
    while waiting:
        part = waiting.pop()
        if "faces" in part and words(part.get("class")) in _NUMBERED_DICE:
            for result in items(part.get("results")):
                with suppress(Unreadable):
                    yield number(part["faces"]), number(record(result).get("result"))
            continue
        inner = [*items(part.get("terms")), *items(part.get("operands")), part.get("term")]
        waiting += [term for term in inner if isinstance(term, dict)]
        waiting += map(unpacked, filter(None, [*items(part.get("rolls")), part.get("roll")]))
        waiting += _folded_dice(part)


def _folded_dice(roll: JsonObject) -> list[JsonObject]:
    """Dice in brackets. Before version 12 the terms keep only the number that these came to."""
    dice = items(roll.get("dice"))
    if dice and any(map(_keeps_its_dice, map(record, items(roll.get("terms"))))):
        return []
    return [record(die) for die in dice]


def _keeps_its_dice(term: JsonObject) -> bool:
    return bool(term.get("roll") or (term.get("class") in _FUNCTIONS and term.get("rolls")))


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
        return written(_die(term))
    if kind in ("", "NumericTerm"):
        return written(number(term.get("number")))
    raise Unreadable


def _die(term: JsonObject) -> float:
    kind = words(term.get("class"))
    results = [record(result) for result in items(term.get("results"))]
    if kind not in _NUMBERED_DICE + _OTHER_DICE or record(term.get("options")).get("marginSuccess"):
        raise Unreadable
    if not results and term.get("number") != 0:
        raise Unreadable
    faces = [number(result.get("result")) for result in results]
    if kind in _NUMBERED_DICE and not term.get("modifiers"):
        for face in faces:
            require_face(number(term.get("faces")), face)
    return _kept(results, faces)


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
