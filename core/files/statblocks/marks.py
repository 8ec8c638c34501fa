"""From Markdown, HTML and a PDF's typography to plain lines."""

import html
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from ... import limits

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\xad", "")
    | {"\u2044": "/", "\f": "\n", "\v": "\n", "\u2028": "\n", "\u2029": "\n"}
)
_FIGURES = str.maketrans("lIO", "110")
_HIDDEN = re.compile(r"<(style|script|head)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)", re.I | re.S)
_TAGS = (
    (re.compile(r"<h[1-6]\b[^<>]*>", re.I), "\n# "),
    (
        re.compile(r"</?(?:p|div|br|li|tr|h[1-6]|ul|ol|table|hr|d[ltd]|section)\b[^<>]*>", re.I),
        "\n",
    ),
    (re.compile(r"</?(?:b|strong)\b[^<>]*>", re.I), "**"),
    (re.compile(r"</?t[dh]\b[^<>]*>", re.I), " "),
    (re.compile(r"</?[a-z][^<>]*>", re.I), ""),
)
_LINKS = (
    (re.compile(r"!\[\[[^\[\]]*\]\]|!\[[^\[\]]*\]\([^()]*\)(?:\{[^{}]*\})?"), ""),
    (re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]"), r"\1"),
    (re.compile(r"\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)"), r"\1"),
    # Obsidian's dice, with or without the text that is shown in their place.
    (re.compile(r"`dice:[^`]*\|text\(([^`()]*)\)[^`]*`"), r"\1"),
    (re.compile(r"`dice:[^`]*` \(`([^`]*)`\)"), r"\1"),
    (re.compile(r"`dice: ?([^`|]*)[^`]*`"), r"\1"),
    # Homebrewery's styles.
    (re.compile(r"\{\{[^\s{}]*|\}\}|\{[^{}]*\}$|\\(?:page|column)\w*"), ""),
)
_BOLD_START = re.compile(r"[*_]*(?:\*\*|__)[*_]* ?([^*_]{1,120})[*_]{2,}")
# Not the `+ 3)` of wrapped dice.
_BULLET = re.compile(
    r"^(?:[-+] (?!\d+(?:[) ,]|d\d|$))|\* |[•\u25a0-\u27bf\U0001f300-\U0001faff]\ufe0f? ?|title: )"
)
_TABLE = re.compile(r"(?m)^([> ]*+)(\|.*+)\n[> ]*+\|[-:| ]++\n[> ]*+(\|.*+)$")
_SCANNED_DICE = re.compile(r"\b([\dlI]{1,2}) ?d ?([468]|[1lI][02O]|2[0O])\b")
_RULE = re.compile(r"[-_*=:|\s]*")


class Line(NamedTuple):
    """`depth` counts a heading's hashes. `frame` numbers the box or quotation that it is in."""

    text: str
    bold: str = ""
    depth: int = 0
    frame: int = 0
    is_framed: bool = False


def typed(text: str) -> str:
    """As it would be typed: no ligatures, one kind of dash, and `1d6` for a scanner's `ld6`."""
    text = re.sub("\xad\n", "", text)
    # Some PDFs, the SRD 5.1 among them, give a tab and a line break for every space.
    text = re.sub("\t\n(?: *\xa0|  )", " ", text) if text.count("\t\n ") > 20 else text
    text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    text = re.sub(r"(?<=\w)--+(?=\w)", "-", text)
    text = re.sub(r"(?<=\d) ?ft\b(?: ?\.)?", " ft.", text)
    text = re.sub(r"(?<=[a-z)]\.)(?=Melee|Ranged|Hit:)", " ", text)
    return _SCANNED_DICE.sub(lambda m: f"{m[1]}d{m[2]}".translate(_FIGURES), text)


def _untagged(text: str) -> str:
    for tag, replacement in _TAGS:
        text = tag.sub(replacement, text)
    return text


def _without_html(text: str) -> str:
    if "<" in text:
        text = _HIDDEN.sub("", text)
        if re.search("<(?:html|body)\\b", text, re.I):
            text = " ".join(text.split())
        # A line that a tag breaks in a quotation is still quoted.
        text = re.sub(r"(?m)^>.*", lambda line: _untagged(line[0]).replace("\n", "\n>"), text)
        text = _untagged(text)
    return html.unescape(re.sub(r"&#\d{8,}", "", text))


def _without_links(text: str) -> str:
    for link, replacement in _LINKS:
        text = link.sub(replacement, text)
    return text


def _bare(text: str) -> str:
    text = re.sub(r"[*`\\]|(?<![^\W_])_|_(?![^\W_])", "", text)
    text = " ".join(re.sub(r"::|\|", " ", text).split())
    return re.sub(r" (?=[.,;:](?: |$))", "", text)


def _downwards(table: re.Match[str]) -> str:
    """A table with AC and hit points among its headings, as a line for each of its columns."""
    heads, cells = ([*map(_bare, row.strip("| ").split("|"))] for row in (table[2], table[3]))
    if not ({"AC", "Armor Class"} & {*heads} and {"HP", "Hit Points"} & {*heads}):
        return table[0]
    return "\n".join(f"{table[1]}{head} {cell}" for head, cell in zip(heads, cells, strict=False))


def lines_of(text: str) -> Iterator[Line]:
    frame, boxes, quoted = 0, 0, False
    for raw in _TABLE.sub(_downwards, typed(_without_html(text))).split("\n"):
        raw = " ".join(raw[: limits.NOTE].split())
        was_inside = boxes or quoted
        boxes = max(boxes + raw.count("{{") - raw.count("}}"), 0)
        # Text that follows a quoted line at once goes on with it.
        quoted = raw.startswith(">") or (quoted and bool(raw) and raw[0] not in "#_-\\")
        raw = _without_links(re.sub(r"^[> ]*(?:\[![^\[\]]*\][+-]?)?", "", raw)).strip()
        raw = _BULLET.sub("", raw)
        depth = len(raw) - len(raw.lstrip("#"))
        if _RULE.fullmatch(raw) or raw.startswith(("```", "~~~", "^")):
            yield Line("", frame=frame)
        else:
            bold = _BOLD_START.match(raw)
            name = _bare(bold[1]) if bold else ""
            yield Line(_bare(raw.strip("#")), name, depth, frame, bool(boxes or quoted))
        frame += bool(was_inside and not (boxes or quoted))


def prose(text: str) -> str:
    """An entry's text without its marks, a paragraph to a line."""
    return "\n".join(line.text for line in lines_of(text) if line.text)
