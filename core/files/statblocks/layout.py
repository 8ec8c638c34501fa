"""Finding the stat blocks in a text, and the figures at the head of each."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...rules.common.stats import ABILITIES, SIZES
from .entries import entries_of, name_at, section_of
from .marks import Line
from .printed import Printed

_LABELS = {
    "ac": "Armou?r Class|AC",
    "hp": "Hit Points|HP",
    "speed": "Speed",
    "save": "Saving Throws?|Saves",
    "skill": "Skills?",
    "vulnerable": "(?:Damage )?Vulnerabilit(?:ies|y)",
    "resist": "(?:Damage )?Resistances?",
    "immune": "(?:Damage |Condition )?Immunit(?:ies|y)",
    "senses": "Senses",
    "cr": "Challenge(?: Rating)?|CR",
    "prof": r"Proficiency(?: Bonus)?(?: \(PB\))?|PB",
    "initiative": "Initiative",
    "other": "Languages?|Gear",
}
_ANY_LABEL = "|".join(f"(?P<{key}>{label})" for key, label in _LABELS.items())
# Within a line, only a label with its capitals is one.
_LABEL = re.compile(rf"(?<![\w-])(?:{_ANY_LABEL})\b[:.]?", re.I)
_ANCHOR = {
    key: re.compile(rf"(?:{_LABELS[key]})\b[:.]? ?(?:\d|$)", re.I) for key in ("ac", "hp")
}  # fmt: skip
_KIND = re.compile(rf"(?:{'|'.join(SIZES)})\b(?:,| [a-z(])", re.I)
_RUN_ON = re.compile(
    rf"(?:(.{{1,80}}?) )??((?:{'|'.join(SIZES).title()}) .{{3,90}}?) ((?:Armou?r Class|AC) \d.*)"
)
_ABILITY = "|".join(
    rf"{name[0]} ?{name[1:3]}(?:{name[3:]})?"
    for name in ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
)
_SCORE_TOKEN = re.compile(rf"(?<![a-z])({_ABILITY})(?![a-z])|([+-] ?)?(\d{{1,3}})(?!\d)", re.I)
_SCORES_START = re.compile(
    rf"(?:(?:{_ABILITY}|mod(?:ifier)?|save|stats?|scores?|values?|ability)(?![a-z])"
    r"|\([^()]{0,8}\)|[\d +:,-])++",
    re.I,
)
_AROUND_SCORES = re.compile(
    r" (?=MOD SAVE|S ?(?:TR|tr):? (?:\d|DEX|Dex))"
    r"|(?<=[\d)]) (?=Sav|Skill|Damage|Vuln|Resist|Immun|Cond|Gear|Senses|Lang|Chall)"
)
# What sites and books put between a name and its stat block.
_NO_TITLE = re.compile(
    r"Legacy.*|Learn More|This doesn't.*|Edit Page Content|(?:CR|Challenge) [\d/]+(?: \w+)?"
    r"|(?:[A-Z][\w']{1,7} ?)?p\d{1,3}"
)
_RATING = re.compile(r"\b(?:CR|Challenge|CHALLENGE) (\d[\d/]*)")
# How far from its AC the rest of a block's head may be.
_HEAD_LINES = 120


def has_stat_block(lines: list[Line], whole: bool) -> bool:
    """Unless it has to be `whole`, it may lack either its AC or its hit points."""
    found = [any(a.match(line.text) for line in _split(lines)) for a in _ANCHOR.values()]
    return all(found) if whole else any(found)


def _split(lines: list[Line]) -> Iterator[Line]:
    """Some programs copy a block as one line, or its AC and hit points side by side."""
    for line in lines:
        if run_on := _RUN_ON.fullmatch(line.text):
            rest = re.sub(
                r"(?<=[.)]) ((?:Bonus |Legendary )?Actions|Reactions|Traits) ", r"\n\1\n", run_on[3]
            )
            rest = re.sub(
                r"(?:(?<=[a-z)]\.)|(?<=XP\))|(?<=PB \+\d\))) (?=[A-Z])| (?=(?:Hit Points|HP) \d)",
                "\n",
                rest,
            )
            yield from (Line(text) for text in (run_on[1] or "", run_on[2], *rest.split("\n")))
        elif _ANCHOR["ac"].match(line.text):
            pieces = re.split(r" (?=(?:Hit Points|HP):? \d)", line.text, maxsplit=1)
            yield from (line._replace(text=text) for text in pieces)
        else:
            yield line


def blocks_in(lines: list[Line]) -> list[tuple[str, list[Line]]]:
    """The name of each, and its lines from its size and type on."""
    lines = [*_split(lines)]
    starts: list[tuple[int, int]] = []
    seen: set[str] = set()
    last, repeating = -1, False
    for at, line in enumerate(lines):
        # Roll20 lists every figure once more below the block.
        repeating = repeating or line.text.endswith(" Attribute List")
        key = next((key for key, anchor in _ANCHOR.items() if anchor.match(line.text)), None)
        if not key or not _has_figure(lines, at):
            continue
        kind = _kind_above(lines, at, last)
        if (
            not starts
            or kind is not None
            or (key in seen and not repeating and _is_head(lines, at))
        ):
            top = at if kind is None else kind
            starts.append((_name_above(lines, top, last), top))
            seen, repeating = set(), False
        seen.add(key)
        last = at
    return [
        (_title(lines[name].text) if name < top else "", _rated(lines[name:top], lines[top:end]))
        for (name, top), (end, _) in pairwise([*starts, (len(lines), 0)])
    ]


def _rated(above: list[Line], lines: list[Line]) -> list[Line]:
    """Some publishers give the challenge rating beside the name, or at the very end."""
    head = lines[:_HEAD_LINES]
    asides = (*above, *(line for line in lines if re.fullmatch(r"CR [\d/]+ \w+", line.text)))
    found = next(filter(None, (_RATING.search(line.text) for line in asides)), None)
    if not found or _has_rating([line for line in head if line not in asides]):
        return lines
    at = bool(_KIND.match(lines[0].text))
    return [*lines[:at], Line(f"CR {found[1]}", frame=lines[0].frame), *lines[at:]]


def _has_figure(lines: list[Line], at: int) -> bool:
    """On its own line, or on the next. A wrapped sentence may start with `hit points` too."""
    text = " ".join(line.text for line in lines[at : at + 4] if line.text)
    return text[0].isupper() and bool(re.match(r"[A-Za-z ]{2,12}[:.]? ?\d", text))


def _is_head(lines: list[Line], at: int) -> bool:
    return any(line.text.lower().startswith("speed") for line in lines[at : at + 12])


def _kind_above(lines: list[Line], at: int, floor: int) -> int | None:
    for above in range(at - 1, max(floor, at - _HEAD_LINES // 2), -1):
        text = lines[above].text
        if _KIND.match(text) and not lines[above].depth and len(text) < 120:
            return above
        if lines[above].depth and not _SCORES_START.fullmatch(text):
            break
    return None


def _name_above(lines: list[Line], top: int, floor: int) -> int:
    """A heading close above, or else the line before."""
    above = [n for n in range(top - 1, max(floor, top - 12), -1) if lines[n].text]
    # 5etools gives a book's initials and a page, on one line or on two.
    books = {n - 1 for n in above if re.fullmatch(r"p\d+", lines[n].text)}
    books = {n for n in books if re.fullmatch(r"[A-Z]\w{0,4}[A-Z]\w?(?:'\d\d)?", lines[n].text)}
    above = [n for n in above if n not in books and not _NO_TITLE.fullmatch(lines[n].text)]
    for n in above[:1]:
        if len(lines[n].text) <= 100 and not lines[n].text.endswith((".", ":")):
            if lines[n].depth or not lines[n].text.lower().startswith("source"):
                return n
    return next((n for n in above if lines[n].depth), top)


def _title(name: str) -> str:
    name = re.sub(
        r"(?i) (?:\(?(?:CR|Challenge) [\d/]+\b.*|Legacy\b.*|stat ?block)$|^name: ", "", name
    )
    return re.sub(r"(?<![\w'])\w", lambda m: m[0].upper(), name.lower()) if name.isupper() else name


def printed(name: str, lines: list[Line]) -> Printed:
    block = Printed(name)
    if _KIND.match(lines[0].text):
        block.fields["kind"], lines = lines[0].text, lines[1:]
    end = _head_end(lines)
    key, scores = "other", []
    for line in lines[:end]:
        for text in _AROUND_SCORES.split(line.text):
            listing = key == "save" and not block.fields.get(key, "").rstrip()[-1:].isdigit()
            if _SCORES_START.fullmatch(text) and (key == "scores" or _opens_scores(text, listing)):
                key = "scores"
                scores.append(text)
            else:
                key = _fields(text, key, block.fields)
    block.scores, saves = _scores(" ".join(scores))
    if saves:
        block.fields.setdefault("save", saves)
    block.entries = entries_of(lines[end:], lines[0].frame)
    return block


def _opens_scores(text: str, listing_saves: bool) -> bool:
    """`Dex +5` is a save. `STR` and `Str 18` are scores."""
    if listing_saves and re.match(r"\w+ [+-]", text):
        return False
    return bool(re.search(r"(?i)\bs ?tr|\bmod\b", text))


def _head_end(lines: list[Line]) -> int:
    for at, line in enumerate(lines[:_HEAD_LINES]):
        if _SCORES_START.fullmatch(line.text) or not line.text:
            continue
        label = _LABEL.match(line.text)
        named = name_at(lines, at)
        if label and (not named or _LABEL.fullmatch(named[0]) or re.search(r"\d", named[0])):
            continue
        if section_of(line.text) is not None or line.depth:
            return at
        if named and (len(named[1]) > 25 or line.bold or _has_rating(lines[:at])):
            return at
    return min(len(lines), _HEAD_LINES)


def _has_rating(lines: list[Line]) -> bool:
    """The challenge rating is the last of the head's fields."""
    return any(label.lastgroup == "cr" for line in lines for label in _LABEL.finditer(line.text))


def _fields(text: str, key: str, fields: dict[str, str]) -> str:
    """Adds a line's words to their fields, and gives the one that the next line may go on with."""
    at = 0
    for label in _LABEL.finditer(text):
        bracketed = text.count("(", 0, label.start()) > text.count(")", 0, label.start())
        if label[0][0].isupper() and (not bracketed or label.lastgroup == "prof"):
            fields[key] = f"{fields.get(key, '')} {text[at : label.start()]}".strip()
            key, at = label.lastgroup or "other", label.end()
            if fields.get(key):
                fields[key] += ";"
    before, rest = fields.get(key, ""), text[at:].strip()
    broken = re.search("[a-z]-$", before) and rest[:1].islower()
    fields[key] = before[:-1] + rest if broken else f"{before} {rest}".strip()
    return key


def _scores(text: str) -> tuple[dict[str, int], str]:
    """Across or down. 2024's tables give a modifier and a save after each, or in rows below."""
    waiting: list[str] = []
    scores: dict[str, int] = {}
    signed: dict[str, list[int]] = {}
    for name, sign, digits in _SCORE_TOKEN.findall(re.sub(r"\([^()]*\)", " ", text)):
        if name:
            waiting.append(name.replace(" ", "").lower()[:3])
        elif waiting and not sign:
            scores.setdefault(waiting[0], int(digits))
            signed[waiting.pop(0)] = []
        elif signed:
            figures = signed[next(reversed(signed))]
            # A PDF may lose the minus of a save that only repeats the modifier.
            is_lost = not sign and figures == [-int(digits)]
            figures.append(figures[0] if is_lost else int(sign.strip() + digits))
    saves = {name: figures[1] for name, figures in signed.items() if len(figures) == 2}
    if len(rows := signed.get("cha", [])) == 12:
        saves = dict(zip(ABILITIES, rows[6:], strict=True))
    return scores, ", ".join(f"{name} {bonus:+}" for name, bonus in saves.items())
