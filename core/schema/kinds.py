"""The kinds of value that an option holds. Each cleans typed text and Python values alike."""

import re
import unicodedata
from collections.abc import Callable, Collection
from typing import Any, Literal

from msgspec import Struct

from .. import limits
from ..dice.notation import DAMAGE_TYPES, parse, too_large
from ..errors import Misuse, Refusal
from ..text.matching import find_keyword, match_keyword, name_key, near_miss
from ..text.phrasing import clipped

Clean = Callable[[Any], Any]
_WHOLE = re.compile(r"[+-]?[0-9]+")


class Kind(Struct, frozen=True):
    """`clean` gives the value in its one stored form, or refuses it.

    `refers` says that it names a creature or an action, which only the fight can resolve.
    """

    metavar: str
    clean: Clean
    refers: Literal["", "name", "ref", "until", "if"] = ""
    choices: tuple[str, ...] = ()


def whole(value: Any) -> int:
    if type(value) is not int:
        digits = str(value).strip().replace("−", "-")
        if not _WHOLE.fullmatch(digits):
            raise Misuse(f"'{clipped(value)}' is not a whole number.", "Write it in digits.")
        if len(digits) > 30:
            raise too_large()
        value = int(digits)
    if abs(value) > limits.NUMBER:
        raise too_large()
    return int(value)


def number(least: int = -limits.NUMBER, most: int = limits.NUMBER) -> Kind:
    def clean(value: Any) -> int:
        if least <= (given := whole(value)) <= most:
            return given
        allowed = f"{least} or more" if most == limits.NUMBER else f"from {least} to {most:,}"
        raise Refusal(f"{given} is out of range.", f"Give a number {allowed}.")

    return Kind("N", clean)


def _seed(value: Any) -> int:
    if re.fullmatch("-?[0-9]{1,18}", str(value)):
        return int(value)
    raise Misuse(f"'{clipped(value)}' is not a seed.", "Give a whole number of up to 18 digits.")


def _flag(value: Any) -> bool:
    if isinstance(value, bool):
        return value
    raise Misuse(f"'{clipped(value)}' is not True or False.", "This option is a switch.")


def _text(value: Any, most: int = limits.NOTE, what: str = "a note") -> str:
    if not isinstance(value, str):
        raise Misuse(f"{clipped(value)} is not text.", "Give it as a string.")
    if len(value) > most:
        raise limits.past_limit(most, f"characters in {what}", "Shorten it.")
    if not value.isascii() and re.search("[\ud800-\udfff]", value):
        raise Refusal("The text is not valid Unicode.", "Set the terminal to UTF-8.")
    return value


def word(value: Any) -> str:
    text = _text(value, limits.NAME, "a name").strip()
    if not text:
        raise Refusal("A name cannot be empty.", "Give at least one character.")
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def new_name(value: Any) -> str:
    name = word(value)
    if "," in name:
        raise Refusal(
            f"The name '{name}' holds a comma, which joins several names.",
            "Leave the comma out, or add each creature by itself.",
        )
    return name


def keyword(value: Any) -> str:
    return "-".join(name_key(word(value)).replace("_", " ").split())


def _label(value: Any) -> str:
    label = word(value)
    if _WHOLE.fullmatch(label) or name_key(label) == "last":
        raise Refusal(f"'{label}' cannot be a label.", "A label is a word, other than `last`.")
    return label


def _ref(value: Any) -> int | str:
    return whole(value) if _WHOLE.fullmatch(str(value)) else word(value)


def choice(what: str, *choices: str, aliases: dict[str, str] | None = None) -> Kind:
    def clean(value: Any) -> str:
        given = word(value)
        if aliases and (alias := find_keyword(given, aliases)):
            return aliases[alias]
        return match_keyword(given, choices, what)

    return Kind(what.upper().replace(" ", "-"), clean, choices=choices)


def _damage(value: Any) -> str:
    text = str(value).strip() if type(value) is int else _text(value, 10**9).strip()
    parse(text)
    return text


def _dice(value: Any) -> str:
    text = _damage(value)
    if named := next((part.type for part in parse(text) if part.type), None):
        raise Refusal(f"'{clipped(text)}' is not damage.", f"Leave out '{named}'.")
    return text


def _hp(value: Any) -> int | str:
    if type(value) is int:
        return whole(value)
    text = _dice(value)
    return whole(text) if _WHOLE.fullmatch(text) else text


def _cell(value: Any) -> tuple[int, int]:
    pair = value.strip("() ").split(",") if isinstance(value, str) else value
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise Misuse(f"'{clipped(value)}' is not a cell.", "Write it as X,Y, like 3,4.")
    return whole(pair[0]), whole(pair[1])


def pattern(metavar: str, shape: str, example: str) -> Kind:
    """Text of a fixed shape, whose numbers are within the limit."""

    def clean(value: Any) -> str:
        text = "".join(str(value).lower().split())
        if not re.fullmatch(shape, text):
            raise Refusal(f"'{clipped(value)}' is not {metavar}.", f"Write it like {example}.")
        for digits in re.findall("[0-9]+", text):
            whole(digits)
        return text

    return Kind(metavar, clean)


def pair(key: Kind, example: str) -> Kind:
    """`athletics=5`."""

    def clean(value: Any) -> str:
        name, equals, bonus = str(value).rpartition("=")
        if not equals:
            raise Misuse(f"'{clipped(value)}' gives no bonus.", f"Write it like {example}.")
        return f"{key.clean(name)}={whole(bonus)}"

    return Kind(f"{key.metavar}=N", clean)


# What gets past a defence with this qualifier.
QUALIFIERS = {
    "nonmagical": ("magic",),
    "nonsilvered": ("magic", "silvered"),
    "nonadamantine": ("magic", "adamantine"),
}


def defence(also: Collection[str] = (), participles: bool = False) -> Kind:
    """A damage type or `all`, perhaps qualified as in `slashing:nonmagical`.

    With `participles`, a word such as `poisoned` is a condition and not a misspelt type.
    """
    known = (*DAMAGE_TYPES, "all", *also)

    def clean(value: Any) -> str:
        name, _, qualifier = word(value).partition(":")
        typo = near_miss(name, known, 0.75) and not (participles and name.lower().endswith("ed"))
        if not find_keyword(name, known) and not typo:
            name = keyword(name)
        else:
            name = match_keyword(name, known, "damage type")
        return f"{name}:{match_keyword(qualifier, QUALIFIERS, 'qualifier')}" if qualifier else name

    return Kind("TYPE", clean, choices=known)


def _until(value: Any) -> str:
    edge, colon, name = _text(value).partition(":")
    edge = name_key(edge)
    if edge == "end" and not colon:
        return edge
    if edge not in ("start", "end") or not name:
        raise Refusal(f"'{clipped(value)}' is not a time.", "Use start:NAME, end:NAME or end.")
    return f"{edge}:{word(name)}"


def _condition(value: Any) -> str:
    ref, colon, result = _text(value).rpartition(":")
    if not colon:
        raise Refusal(f"'{clipped(value)}' names no result.", "Write it like 7:hit or last:failed.")
    return f"{_ref(ref)}:{RESULT.clean(result)}"


def die_size(die: str) -> int:
    """The sides of a die written as `d20`."""
    found = re.fullmatch("1?d(0*[1-9][0-9]{0,8}|%)", die.strip().lower())
    if not found:
        raise Misuse(f"'{clipped(die)}' is not a die.", "Write it like d20.")
    sides = 100 if found[1] == "%" else int(found[1])
    if sides > limits.SIDES:
        raise limits.past_limit(limits.SIDES, "sides on a die", "Use a smaller die.")
    return sides


def face_list(sides: int, value: Any) -> tuple[int, ...]:
    """The faces entered for a die of that size."""
    given = value.split(",") if isinstance(value, str) else value
    faces = tuple(map(whole, given if isinstance(given, tuple | list) else [given]))
    for face in faces:
        if not 1 <= face <= sides:
            raise Refusal(f"A d{sides} cannot show {face}.", f"Give a face from 1 to {sides}.")
    return faces


FLAG = Kind("", _flag)
INTEGER = number()
AMOUNT = number(0)
COUNT = number(1)
SEED = Kind("N", _seed)
TEXT = Kind("TEXT", _text)
WORD = Kind("WORD", word)
KEYWORD = Kind("WORD", keyword)
LABEL = Kind("WORD", _label)
NEW_NAME = Kind("NAME", new_name)
NAME = Kind("NAME", word, "name")
# The same creature may come twice, as for two rays.
NAME_AGAIN = Kind("NAME", word, "name")
FILE = Kind("FILE", str)
REF = Kind("REF", _ref, "ref")
DICE = Kind("DICE", _dice)
DAMAGE = Kind("DICE", _damage)
DAMAGE_OR_NONE = Kind("DICE", lambda value: value if value == "none" else _damage(value))
HP = Kind("N[/MAX]", _hp)
CELL = Kind("X,Y", _cell)
UNTIL = Kind("WHEN", _until, "until")
RESULT = choice("result", "hit", "miss", "crit", "failed", "saved")
IF = Kind("REF:RESULT", _condition, "if")
POOL = pattern("N/MAX", "[0-9]+(/[0-9]+)?", "3/8")
RANGE = pattern("N/N", "[0-9]+(/[0-9]+){0,2}", "80/320")
SPEED = pattern("SPEED", "[+-]?[0-9]+|half|double", "0, +10, half or double")
COVER = choice(
    "cover", "none", "half", "three-quarters", "total",
    aliases={"1/2": "half", "3/4": "three-quarters", "full": "total"},
)  # fmt: skip
