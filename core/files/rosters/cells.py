"""One value of a roster, as people and spreadsheets write it."""

import re
from typing import Any

from ...errors import Refusal
from ...schema import kinds
from ...schema.option import Option
from ...text.matching import name_key
from ...text.phrasing import clipped

_YES = ("yes", "y", "true", "t", "1", "x", "on", "✓", "✔", "☑", "✅", "ja", "oui", "wahr", "vrai")
_NO = ("no", "n", "false", "f", "0", "off", "☐", "nein", "non", "falsch", "faux")
_NOT_APPLICABLE = ("n/a", "na", "none", "null")
_WIDE_DIGITS = {0xFF10 + digit: str(digit) for digit in range(10)}
_ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
_DISTANCES = ("speed", "swim", "reach", "blindsight")
_UNITS = {"ft": r"(ft\.?|feet|')", "m": r"(m|metres?|meters?)"}
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(rf"\d+[-/.]\d+[-/.]\d+([ t].*)?|\d+[-/. ]+{_MONTH}.*|{_MONTH}[-/. ]+\d.*")
# The numbers that a spreadsheet keeps the dates from 2000 to 2049 as.
_DATE_SERIALS = range(36_526, 54_789)
_SHEET_ERROR = re.compile(r"#(n/a|ref!|value!|name\?|div/0!|num!|null!|#+)")


def cleaned(option: Option, value: object, unit: str) -> Any:
    """The value in the option's stored form; None if the cell is as good as empty."""
    if isinstance(value, dict):
        value = _from_table(option, value)
    if isinstance(value, list) and option.kind is kinds.CELL:
        value = ",".join(map(_text, value))
    if option.many:
        items = value if isinstance(value, list) else [value]
        separator = "[,;/\n]" if option.name == "class" else "[,;\n]"
        pieces = [p.strip() for item in items for p in re.split(separator, _text(item))]
        given = [_bonus(option, piece) for piece in pieces if not _is_nothing(option, piece)]
        return tuple(map(option.kind.clean, given)) or None
    text = _text(value)
    if _is_nothing(option, text):
        return None
    if option.is_flag:
        return _switch(option, _plain_number(text))
    if option.kind.metavar in ("NAME", "WORD"):
        if isinstance(value, bool):
            raise Refusal(f"{text} is not a name.", "Give it as text.")
        return option.kind.clean(" ".join(text.split()))
    if option.kind is not kinds.CELL and not option.kind.choices:
        text = _figure(option, text, unit)
    return option.kind.clean(text)


def _text(value: object) -> str:
    if isinstance(value, dict | list):
        raise Refusal(f"{clipped(value)} is not a single value.", "Give a number or some text.")
    text = "" if value is None else str(value).strip().strip("\u200b\ufeff")
    if len(text) > 10_000:
        raise Refusal(f"'{clipped(text)}' is too long.", "Shorten it.")
    if _SHEET_ERROR.fullmatch(text.lower()):
        raise Refusal(f"'{text}' is a spreadsheet's error.", "Mend the cell, and save it again.")
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text


def _is_nothing(option: Option, text: str) -> bool:
    word = name_key(text)
    if word in _NOT_APPLICABLE:
        # Everyone has these, so the word marks a figure that went missing.
        needed = option.name in ("name", "ac") or option.kind is kinds.HP
        return not needed and word not in option.kind.choices
    return not word.strip("-–—")


def _from_table(option: Option, table: dict[str, Any]) -> object:
    """`{"athletics": 5}` and `{"current": 11, "max": 17}`."""
    if "=" in option.kind.metavar:
        return [f"{key}={_plain_number(_text(bonus))}" for key, bonus in table.items()]
    if option.name == "hp" and table.keys() == {"current", "max"}:
        return "/".join(_plain_number(_text(table[key])) for key in ("current", "max"))
    return table


def _bonus(option: Option, text: str) -> str:
    """`Athletics +5` is `Athletics=5`, and `Fighter 7` is `fighter:7`."""
    if option.name == "class":
        return re.sub(r"(?<=[a-z])[ :(]+(\d+)\)?$", r":\1", text.lower()).replace(" ", "-")
    if "=" not in option.kind.metavar:
        return text
    found = re.fullmatch(r"([A-Za-z][A-Za-z _-]{0,40}?) ?[:= ] ?([+−-]?\d+)", text)
    return f"{found[1]}={found[2]}" if found else text


def _switch(option: Option, text: str) -> bool:
    word = name_key(text)
    if word in (*_YES, option.name):
        return True
    if word in _NO or (option.name, word) == ("pc", "npc"):
        return False
    raise Refusal(f"'{clipped(text)}' is neither yes nor no.", "Write yes or no.")


def _plain_number(text: str) -> str:
    """Without the decimals of `24.0`. Three zeros could be thousands, so they stay."""
    return re.sub(r"^([+−-]?\d+)[.,]00?$", r"\1", text)


def _figure(option: Option, written: str, unit: str) -> str:
    text = written.removeprefix("'").lower().translate(_WIDE_DIGITS)
    if _DATE.fullmatch(text):
        raise _date(written)
    # A stat block's `16 (+3)`, `15 (leather armor)` or `7 (2d6)`, but not `11 (17)`.
    text = re.sub(r"^(\d+) ?\((?![\d /]*\))[^()]*\)$", r"\1", text)
    if option.name in _DISTANCES and unit in _UNITS:
        text = re.sub(rf"(?<=\d) ?{_UNITS[unit]}$", "", text)
    text = _plain_number(text)
    if option.name in _ABILITIES and text.startswith(("+", "-", "−")):
        raise Refusal(f"'{clipped(written)}' is a modifier, not a score.", "Give the score: 16.")
    if option.name == "hit-dice":
        return re.sub(r"^(\d+)d\d+$", r"\1", text)
    if option.kind is kinds.HP:
        return _hit_points(text.replace("−", "-").replace(" of ", "/"), written)
    return text


def _hit_points(text: str, written: str) -> str:
    """As dice, `11-17` would be a sum."""
    if re.fullmatch("[0-9]{5}", text) and int(text) in _DATE_SERIALS:
        raise _date(written)
    if re.fullmatch(r"[+-]?[0-9]+( */ *[0-9]+)?", text):
        return text.replace(" ", "").removeprefix("+")
    if not re.search("d[0-9%]", text):
        raise Refusal(f"'{clipped(written)}' is not hit points.", "Write 24, 11/17 or 2d8+2.")
    return text


def _date(written: str) -> Refusal:
    return Refusal(
        f"'{clipped(written)}' looks like a date, which a spreadsheet makes of 11/17.",
        "Format the column as text and type it again, or use the columns HP and Max HP.",
    )
