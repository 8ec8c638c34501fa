"""The traits and actions of a stat block: where each starts and ends."""

import re
from typing import Any

from ...dice.notation import DAMAGE_TYPES
from .homemade import OPENING
from .marks import Line
from .wording import Entry

_SECTIONS = {
    "trait": "(?:special)?(?:traits|abilities|features)",
    "action": "actions?(?:for.{1,30})?",
    "bonus": "bonusactions?",
    "reaction": "reactions?",
    "legendary": "legendaryactions?",
    "other": "(?:lair|mythic|villain)actions?|regionaleffects",
    "": "description|lore|tactics|variant:.*|(?:monstertags|environment|habitat|source):.*"
    "|(?:show|hide)attributelist",
}
_SECTION = re.compile("|".join(f"(?P<_{key}>{words}):?" for key, words in _SECTIONS.items()))
_NAME = re.compile(
    r"((?:\+\d )?[^\W\d_][^.:!?()]{0,60}?)\.?((?: ?\([^()]{1,90}\)){0,2})([.:!])(?: (.*))?"
)
_SMALL_WORDS = frozenset((
    "a", "an", "and", "as", "at", "by", "for", "from", "in", "into", "of", "on", "or", "the", "to",
    "upon", "with", "within", "without",
))  # fmt: skip
_NO_NAME = re.compile(
    r"(?:(?:Melee|Ranged)\b.*\b(?:Attack|Roll)|\w+ Saving Throw|Hit|Miss|Hit or Miss|Trigger"
    r"|Response|Success|(?:\w+ )?Failures?(?: .*)?|At Will|Cantrips|DC .*|Legendary Action Uses"
    r"|(?:Saving )?Throw|(?:Weapon |Spell )Attack|(?:Attack )?Roll|(?:Hit )?Points?"
    rf"|(?:{'|'.join(DAMAGE_TYPES)}) (?-i:damage)\b.*|.* (?-i:conditions?)"
    r"|(?:Long |Short )?Rest|Half damage(?: only)?|(?:It|If|On|You|He|She|They|This|Each) .*)",
    re.I,
)
_ATTACK = re.compile(r"(?:Melee|Ranged)\b[\w ]{0,30}(?:Attack|Roll)\b", re.I)
_SPELL_LIST = re.compile(
    r"(?:cantrips|at will|constant|\d\w\w[- ](?:\d\w\w )?level|level \d|\de? ?/ ?(?:day|rest))"
    r"[^:.]{0,40}:",
    re.I,
)
_COMPOUND = re.compile(r"(?:\d|\b(?:foot|half|two|one|three|non|self))-$")
_PAGE_FURNITURE = re.compile(
    r"\d{1,3}|(?:\d+ )?System Reference Document.*|Not for resale\..*|CR [\d/]+ \w+|[\d,]+ XP"
)
_HEADING = re.compile(r"[A-Z][\w'-]*(?: (?:[A-Z][\w'-]*|of|and)){0,3}")
_MOST_LINES = 1_000


def section_of(text: str) -> str | None:
    """Which section this heading opens; empty for one that follows the stat block."""
    found = _SECTION.fullmatch(re.sub(r"\(.*\)|[ =-]", "", text[:80].lower()))
    return (found.lastgroup or "")[1:] if found and not text[0].islower() else None


def _attacks(text: str) -> bool:
    return bool(_ATTACK.match(text) or OPENING.match(text))


def _has_initial(name: str) -> bool:
    """`+1 Longsword` has one too."""
    return bool(re.match(r"(?:\+\d )?[^\W\d_]", name))


def name_at(lines: list[Line], at: int) -> tuple[str, str] | None:
    """The name that the line starts with, if it has the look of one, and the rest of the line."""
    line = lines[at]
    if line.bold and line.text.startswith(line.bold):
        rest = line.text.removeprefix(line.bold)
        remark = re.match(r"[.:]? ?(\([^()]*\)|\))?[.:]? ?(?:- )?", rest)
        assert remark
        name = f"{line.bold.rstrip('.: ')} {remark[1] or ''}".strip().replace(" )", ")")
        if _has_initial(name) and not _NO_NAME.fullmatch(name) and not _SPELL_LIST.match(line.text):
            return name, rest[remark.end() :]
        return None
    text = line.text
    if text.count("(") > text.count(")") and at + 1 < len(lines):
        text += " " + lines[at + 1].text
    found = _NAME.fullmatch(text)
    if not found or not text.lstrip("+123 ")[:1].isupper() or _NO_NAME.fullmatch(found[1].strip()):
        return None
    words, rest = found[1].split(), found[4] or ""
    titled = all(word[0].isupper() or word in _SMALL_WORDS for word in words) and len(words) <= 7
    short = len(words) <= 3 and words[0].lower() not in _SMALL_WORDS and rest[:1].isupper()
    # A bonus to hit may also follow a wrapped `Weapon Attack:`.
    if rest[:1] in ("+", "-") and (not _attacks(rest) or re.search("Attack|Roll", found[1])):
        return None
    if _attacks(rest) or ((titled or short) and (found[3] != ":" or len(rest) > 25)):
        if not _SPELL_LIST.match(text):
            return f"{found[1].strip()} {found[2].strip()}".strip(), rest
    return None


def _is_part(name: str, whole: str, text: str) -> bool:
    """`Fire Breath` is one of the `Breath Weapons` that follow."""
    shared = {*re.findall(r"[a-z]{3,}?(?=s?\b)", name.partition("(")[0].lower())}
    shared &= {*re.findall(r"[a-z]{3,}?(?=s?\b)", whole.partition("(")[0].lower())}
    return bool(shared - _SMALL_WORDS and re.search("following|below|one of these", text[:400]))


def _may_follow(text: str, line: Line, rest: str) -> bool:
    """Whether a name can start here, or the last sentence is still going on."""
    if line.bold or not text or text.endswith("\n") or _attacks(rest):
        return True
    if _SPELL_LIST.match(text.rpartition("\n")[2]):
        return bool(rest) and not text.endswith((",", ":"))
    return text.endswith((".", "!", ")", '"', "damage")) and not re.search(r"\d\)$", text[-2:])


def _joined(text: str, more: str, apart: bool) -> str:
    if not text or text.endswith("\n"):
        return text + more
    if apart or _SPELL_LIST.match(more) or re.match(r"\d{1,2}[.:] [A-Z]", more):
        return f"{text}\n{more}"
    if re.search(r"\w-$", text[-2:]) and more[0].islower():
        return (text if _COMPOUND.search(text[-8:]) else text[:-1]) + more
    return f"{text} {more}"


def _without_next_heading(lines: list[Line]) -> list[Line]:
    """A book puts `Fungi`, or the next monster's name once more, above that monster's block."""
    end = len(lines)
    while end and (not (text := lines[end - 1].text) or _HEADING.fullmatch(text)):
        end -= 1
    return lines[:end] if end and lines[end - 1].text.endswith(".") else lines


def entries_of(lines: list[Line], frame: int) -> list[Entry]:
    """Up to the end of the block's `frame`, or a heading that is none of its own."""
    lines = _without_next_heading(lines[:_MOST_LINES])
    found: list[list[Any]] = [["trait", "", ""]]
    in_bold = sum(bool(line.bold and name_at(lines, at)) for at, line in enumerate(lines[:40])) > 1
    skip = False
    for at, line in enumerate(lines):
        section, name, text = entry = found[-1]
        if skip or _PAGE_FURNITURE.fullmatch(line.text):
            skip = False
        elif not line.text:
            # A PDF may put an empty line in the middle of a sentence.
            entry[2] += "\n" if text.endswith((".", ":", ")")) else ""
        elif (opened := section_of(line.text)) is not None:
            if not opened:
                break
            found.append([opened, "", ""])
            frame = line.frame
        elif line.frame != frame and line.is_framed and line.bold and (named := name_at(lines, at)):
            found.append([section, *named])  # it goes on in a box on the next page
            frame = line.frame
        elif line.frame != frame or (line.depth and not _heads_an_entry(lines, at)):
            break
        elif line.depth:
            found.append([section, line.text.rstrip("."), ""])
        elif (
            (named := name_at(lines, at))
            and (line.bold or not in_bold or section == "legendary" or _attacks(named[1]))
            and (not lines[at - 1].text or _may_follow(text, line, named[1]))
            and (text or not name or line.bold or _attacks(named[1]))
        ):
            if _is_part(named[0], name, text):
                entry[2] = _joined(text, line.text, apart=True)
            else:
                found.append([section, *named])
                skip = not line.bold and line.text.count("(") > line.text.count(")")
        else:
            entry[2] = _joined(text, line.text, apart=False)
    return [
        Entry(section, name or _stand_in(section, text), text.strip())
        for section, name, text in found
        if name or text.strip()
    ]


def _stand_in(section: str, text: str) -> str:
    """Text with no name is not lost. The legendary actions' preamble has none."""
    return "" if section == "legendary" else " ".join(text.replace("(", " ").split()[:6])


def _heads_an_entry(lines: list[Line], at: int) -> bool:
    """Some notes give each trait and action a small heading of its own."""
    above = next((line for line in reversed(lines[:at]) if section_of(line.text)), None)
    return bool(above and 0 < above.depth < lines[at].depth and not lines[at - 1].bold)
