"""Putting a sentence into one spelling, and the patterns that phrases are made of.

In that spelling all is in lower case, `@` is the creature itself, `7 (2d6)` is `[2d6]`, numbers
are figures, and `has the Prone condition` is `is prone`.
"""

import re
from collections.abc import Iterable

from ....dice.notation import DAMAGE_TYPES
from ....rules.common.stats import SIZES
from ....rules.systems.dnd5e.creature.sheet import ABILITY_NAMES, CREATURE_TYPES, SRD_CONDITIONS


def one_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(map(re.escape, words), key=len, reverse=True))})"


def several(pattern: str) -> str:
    return f"{pattern}(?:(?:,? (?:and|or) |, ){pattern})*"


N = r"\d{1,4}"
DICE = rf"(?:\[[\dd+-]+\]|{N}d{N}(?: ?[+-] ?{N})?|{N})"
KIND = one_of(DAMAGE_TYPES)
ONE_DAMAGE = f"{DICE} {KIND} damage"
DAMAGE = f"{ONE_DAMAGE}(?:,? (?:plus|and) {ONE_DAMAGE})*"
SCORE = one_of(ABILITY_NAMES)
SIZE = one_of(SIZES)
TYPE = one_of(CREATURE_TYPES)
CONDITION = one_of(name for name in SRD_CONDITIONS if name != "exhaustion")
TARGET = f"(?:(?:the|that|an?) (?:{CONDITION} )?(?:target|creature)|each target|it)"
# The subject of a clause, which a second verb goes without.
WHO = f"(?:{TARGET} )?(?:also )?"
IT = "(?:@|it)"
TIME = f"({N}) (round|minute|hour|day)s?"

_ROUNDS = {"round": 1, "minute": 10, "hour": 600, "day": 14_400}
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MARKS = str.maketrans(
    {"’": "'", "‘": "'", "–": "-", "−": "-", "—": "--", "*": "", "_": "", "@": "#"}
)
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(?:feet|foot|ft\b\.?)", "ft"),
        (rf"\b{N} ?\( ?({N}d{N}) ?(?:([+-]) ?({N}) ?)?\)", r"[\1\2\3]"),
        (rf"\b(?:has|have) the ({several(CONDITION)}) conditions?", r"is \1"),
        (r"\bdoesn't is\b", "isn't"),
        (r"\b(?:she|he|him)\b", "it"),
        (r"\b(?:herself|himself)\b", "itself"),
        (r"\bher(?=$|[,;]| (?:and|or|that|must)\b)", "it"),
        (r"\b(?:her|his)\b", "its"),
        (r"\bcannot\b", "can't"),
        (r"\bspell casting\b", "spellcasting"),
        (r"\bsave\b(?! dc)", "saving throw"),
        (r" ([,;:])", r"\1"),
    )
]
_SENTENCE_END = re.compile(r"(?<!\bft)\s?\.+(?:\s+|(?=[A-Z][a-z]))|(?<=\bft)\.+\s+(?=[A-Z0-9])")
_SUBJECT = re.compile(
    r"(?:if )?the ([a-z-]+)(?: head)?( makes| can use| magically| exhales| "
    r"regains| casts| moves at)?"
)


def tidy(text: str) -> str:
    return " ".join(text.translate(_MARKS).split())


def sentences(text: str) -> list[str]:
    return [part for part in _SENTENCE_END.split(f"{tidy(text)} ") if part.strip()]


def self_pattern(name: str, texts: Iterable[str]) -> re.Pattern[str]:
    """What the block calls its creature: its name, the end of that, or a word that stands in."""
    full = re.split("[,(/]", tidy(name).lower()[:100])[0].strip()
    words = full.partition(" of ")[0].split()
    nouns = {full, *(" ".join(words[start:]) for start in range(len(words)))}
    openings = [tidy(text[:100]) for text in texts]
    for found in (_SUBJECT.match(opening.lower()) for opening in openings):
        if found and (found[2] or found[1] in words) and found[1] not in ("target", "creature"):
            nouns.add(found[1])
    # A proper name is one that some entry starts with.
    subject = re.compile(rf"(?i:{one_of([full, *words[:1]])})(?= [a-z]+s\b| can)")
    starts = map(subject.match, openings)
    proper = {found[0] for found in starts if found and found[0] not in ("", "The")}
    common = f"[Tt]h(?:e|is) (?i:{one_of(nouns - {''} or ['@'])})"
    return re.compile(rf"\b(?:{common}|{one_of(proper or ['@'])})\b")


def spelled(sentence: str, itself: re.Pattern[str]) -> str:
    text = itself.sub("@", sentence.strip()).lower()
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    return re.sub(rf"\b{one_of(_NUMBERS)}\b", lambda m: str(_NUMBERS.index(m[0]) + 1), text)


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", tidy(name).lower().replace("'", "")))


def dice(text: str) -> str:
    return text.strip("[]").replace(" ", "")


def damage(text: str) -> str:
    """`[2d6+3] piercing damage plus [1d6] fire damage` is `2d6+3 piercing + 1d6 fire`."""
    return " + ".join(f"{dice(n)} {kind}" for n, kind in re.findall(f"({DICE}) ({KIND})", text))


def rounds(count: str, unit: str) -> int:
    return int(count) * _ROUNDS[unit]


def score(name: str) -> str:
    return ABILITY_NAMES[name]


def found_in(text: str, pattern: str) -> list[str]:
    return re.findall(rf"\b{pattern}", text)


def opening(sentence: str) -> str:
    """Its first words, to quote."""
    words = re.sub(r"[][]", "", sentence).replace("@'s", "its").replace("@", "it").split()
    return " ".join(words[:8]) + " ..." * (len(words) > 8)


def usage(name: str) -> dict[str, object]:
    """What the brackets in a name say."""
    text = tidy(name).lower()
    table: dict[str, object] = {}
    if found := re.search(r"recharge ([1-6])", text):
        table["recharge"] = int(found[1])
    elif found := re.search(r"(\d\d?)/day", text):
        table["uses"] = int(found[1])
    elif re.search(r"\(.*\brest\b", text):
        table |= {"uses": 1, "back": "short-rest" if "short" in text else "long-rest"}
    if found := re.search(r"(\d) actions", text):
        table["price"] = int(found[1])
    return table
