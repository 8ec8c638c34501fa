"""Spell lists: with slots, at will, or so many times a day."""

import re

from ....rules.abilities.library import srd
from .draft import Table, Unread
from .text import SCORE, N, score, slug, tidy

_HEADING = re.compile(
    r"(?:^| )(?:- )?(?:(?:cantrips? \(at will\)|(at will))"
    r"|(?:([1-9])(?:st|nd|rd|th)[ -]level|level ([1-9])) \((\d\d?) slots?\)"
    r"|(\d\d?)/day(?: each)?) ?:"
)
_IN_THE_OPENING = re.compile(
    r"(?:can (?:innately )?cast|casts) (?:the )?"
    r"(?!(?:one of )?(?:the )?following)([a-z', /]{1,80}?)"
    r"(?: spell)?(?: at will| on itself| on that | in response| ?\(|,? requiring|,? using|\.)"
)
_FOOTNOTE = re.compile(r"the [a-z ]{1,30} casts these spells on itself before combat\.?")


def is_spellcasting(name: str, text: str) -> bool:
    return "spellcasting" in name or bool(re.search("spellcasting ability", text, re.IGNORECASE))


def _spells(text: str) -> dict[str, int | None]:
    """Each with the level that it is cast at, where that is given."""
    found: dict[str, int | None] = {}
    for item in re.split(r",(?![^()]*\))", text):
        level = re.search(r"\(level ([1-9]) version|\(([1-9])(?:st|nd|rd|th)[ -]level", item)
        if name := _spell_name(item.partition("(")[0]):
            found[name] = int(level[1] or level[2]) if level else None
    return found


def _spell_name(text: str) -> str:
    """The SRD has Melf's Acid Arrow and its like without their makers' names."""
    plain = slug(re.sub(r"^\s*[a-z]+'s ", "", text))
    return plain if plain in srd.names("spell") else slug(text)


def _only_on_itself(text: str) -> list[str]:
    return [slug(name) for name in re.findall(r"([a-z'/ ]{1,40})\(self only\)", text)]


def _figure(pattern: str, text: str) -> int | None:
    found = re.search(pattern, text)
    return int(found[1]) if found else None


def read_spellcasting(name: str, text: str, own: Table) -> tuple[dict[str, Table], list[str]]:
    """Its abilities by name, and the spells that are not known. `own` has the uses in its title."""
    opening, *lists = _HEADING.split(_FOOTNOTE.sub("", tidy(text).lower()))
    ability = re.search(f"ability is ({SCORE})|using ({SCORE}) as", opening)
    if not (ability or "same spellcasting ability" in opening):
        raise Unread
    slots, listed, tables = [0] * 9, [], {}
    free = _IN_THE_OPENING.search(opening)
    at_will = _spells(re.sub(" and (?!good|water)| or ", ",", free[1])) if free else {}
    for always, level, new_level, count, daily, names in zip(*[iter(lists)] * 6, strict=True):
        spells = _spells(names)
        if count:
            slots[int(level or new_level) - 1] = int(count)
        if always:
            at_will |= spells
        for spell, at in spells.items():
            only = ["target is-owner"] * (spell in _only_on_itself(names))
            if daily or (always and (at or only)):
                uses = int(daily) if daily else None
                tables[spell] = {"casts": [spell], "casts-at": at, "uses": uses, "only": only}
                at_will.pop(spell, None)
            listed.append(spell)
    if not (listed or at_will):
        raise Unread
    casting = ability and {
        "ability": score(ability[1] or ability[2]),
        "slots": slots[: max((n for n, count in enumerate(slots, 1) if count), default=0)],
        "spells": list(dict.fromkeys([*at_will, *listed])),
        "level": _figure(f"({N})(?:st|nd|rd|th)[ -]level spellcaster", opening),
        "dc": _figure(f"dc ({N})", opening),
        "attack": _figure(rf"\+({N}) to hit", opening),
    }
    known = set(srd.names("spell"))
    unknown = [spell for spell in dict.fromkeys([*at_will, *listed]) if spell not in known]
    return {name: {**own, "casting": casting, "casts": list(at_will)}, **tables}, unknown
