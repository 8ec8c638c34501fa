"""Multiattack: each way to make it, as how often it holds each attack or action."""

import re
from collections import Counter
from collections.abc import Collection

from .draft import Unread

Way = Counter[str]

# In a sentence, each name is first put between angle brackets.
_PART = r"<([^<>]+)>"
_ITS = "(?:its |an? |1 |a use of |1 use of )?"
_ITEM = re.compile(
    rf"(?:(?:makes? )?(\d\d?) (?:(?:melee |ranged |other )?attacks?,? )?"
    rf"(?:either )?(?:with|to|using) {_ITS}{_PART}(?: in any combination)?"
    rf"|(?:makes? )?(\d\d?) {_PART}(?: attacks?)?(?: in any combination)?"
    r"|(?:makes? )?(\d\d?) (?:(melee|ranged) )?(?:weapon )?attacks?"
    rf"|(?:can )?(?:also )?uses? {_ITS}{_PART}(?: (once|twice|\d times))?)"
    r"(?: if (?:it can|available))?"
)
_TOTAL = re.compile(r"makes? (?:either )?(\d\d?) (?:melee |ranged )?attacks(?::|--) ?")
_NEW = f"{_ITS}<(?P<new>[^<>]+)>(?: attack)?"
_SWAPS = (
    r"(?:@|it) can replace (?P<count>\d|any|the) "
    rf"(?:of (?:those|these|the|its) attacks|(?:{_PART} )?attacks?) with {_NEW}(?: if available)?",
    rf"(?:@|it) can (?:use|make) {_NEW} (?:in place|instead) of (?P<count>its \d|\d|any|its) "
    rf"(?:other |melee )?(?:{_PART} ?)?(?:attacks?)?",
)
_MOST_WAYS = 24


def read_multiattack(
    sentences: list[str], weapons: Collection[str], actions: Collection[str]
) -> list[dict[str, int]]:
    ways = [Way()]
    for sentence in sentences:
        ways = _with_sentence(ways, _marked(sentence, [*weapons, *actions]), weapons)
        if len(ways) > _MOST_WAYS:
            raise Unread
    if not all(ways):
        raise Unread
    return [dict(way) for n, way in enumerate(ways) if way not in ways[:n]]


def _marked(sentence: str, names: list[str]) -> str:
    spellings = {
        form.replace("-", " "): name
        for name in names
        for form in (name.removesuffix("s"), f"{name}s")
    } | {name.replace("-", " "): name for name in names}
    text = re.sub(r"\([a-c]\) | \(level \d version\)|(?<=uses )either ", "", sentence)
    text = re.sub(r"spellcasting(?: to cast (?:(?! or | and it )[a-z' ])+)?", "<spell>", text)
    text = text.replace("casts 1 spell", "1 <spell>").replace(", if it can,", "")
    if spellings:
        pattern = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        text = re.sub(rf"(?<![\w<])(?:{pattern})\b", lambda m: f"<{spellings[m[0]]}>", text)
    text = re.sub(r"> and <(?=[^<>]+> in any combination)", " or ", text)
    return re.sub(r">(?:,? or|,) (?:its )?<", " or ", text)


def _with_sentence(ways: list[Way], text: str, weapons: Collection[str]) -> list[Way]:
    for pattern in _SWAPS:
        if found := re.fullmatch(pattern, text):
            old = next(part for part in (*re.findall(_PART, text), "") if part != found["new"])
            return _swapped(ways, old, found["new"], found["count"], weapons)
    if found := re.fullmatch(r"(?:or|alternatively,) (?:@|it) (.*)", text):
        return [*ways, *_ways(found[1], weapons)]
    found = re.fullmatch(r"(?:if it has a <[^<>]+> drawn, )?(?:@|it) (?:then )?(.*)", text)
    if not found:
        raise Unread
    return [way + more for way in ways for more in _ways(found[1], weapons)]


def _ways(text: str, weapons: Collection[str]) -> list[Way]:
    text = re.sub("^makes? an? ", "makes 1 ", re.sub("^can (?:also )?(?=make)", "", text))
    if found := re.fullmatch(
        rf"(.*), only 1 of which can be (?:a|with its) {_PART}(?: attack)?", text
    ):
        others = " or ".join(name for name in weapons if name != found[2])
        (way,) = _ways(found[1], weapons)[:1]
        return [+Way({"any": 1, others or "unarmed": way.total() - 1})]
    if found := re.fullmatch(rf"(.*), each of which it can replace with {_ITS}{_PART}", text):
        return _swapped(_ways(found[1], weapons), "", found[2], "any", weapons)
    if text == "makes 2 melee attacks, each 1 with a different weapon":
        names = [*weapons]
        return [Way({a: 1, " or ".join(names[n:]): 1}) for n, a in enumerate(names[:-1], 1)]
    total = _TOTAL.match(text)
    rest = text[total.end() :] if total else text
    ways = [_way(part) for part in re.split(r"(?:,? |--)or (?:it )?(?![^<>]*>)", rest)]
    if total and ways[0].total() != int(total[1]):
        raise Unread
    return ways


def _way(text: str) -> Way:
    way = Way()
    for item in re.split(r"(?:,? and |, (?!either|using))(?:it )?", text):
        if not (found := _ITEM.fullmatch(item)):
            raise Unread
        count, part, *_ = *filter(None, found.groups()), "any"
        if not count.isdecimal():
            part, count = count, {"any": "1", "once": "1", "twice": "2"}.get(part, part[0])
        way[part] += int(count)
    return way


def _swapped(
    ways: list[Way], old: str, new: str, count: str, weapons: Collection[str]
) -> list[Way]:
    """`its 2` gives up two for one. With no `old` named, any attack may be replaced."""
    found = []
    for way in ways:
        attacks = (*weapons, "any", "melee", "ranged")
        parts = [p for p in way if (p == old if old else p.partition(" or ")[0] in attacks)]
        if count == "any":
            found.append(Way({f"{p} or {new}" if p in parts else p: n for p, n in way.items()}))
            continue
        gone = int(count[-1]) if count[-1].isdecimal() else 1
        for part in parts:
            swap = {new: 1} if count.startswith("its ") else {f"{part} or {new}": gone}
            found.append(way - Way({part: gone}) + Way(swap))
        if not parts or count.startswith("its "):
            found.append(way)
    if found == ways:
        raise Unread
    return found
