"""A Roll20 chat archive saved as it is displayed: finding its messages, rollers and rolls."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache

from .arithmetic import LABEL
from .ledger import NOBODY, Roll, RollCounter
from .roll20_working import Die, Working, read_roll

# A title holds markup of its own, so a tag ends only at a `>` outside quotes.
_ATTRIBUTES = r"""((?:[^<>"']++|"[^"]*+"|'[^']*+'){0,80}+)"""
_OPENING = re.compile(
    rf"<(?:(?:div|span)\s{_ATTRIBUTES}>|!--.*?(?:-->|\Z)|script\b.*?(?:</script|\Z))",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(rf"</?[a-z]{_ATTRIBUTES}>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""([\w-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""")
_OF_INTEREST = re.compile(r"message|\bby\b|formula|rolled|inlinerollresult")
_MESSAGE = re.compile(r"""<(?:div|DIV)\s[^<>]{0,500}?=\s*+["']?(?:[\w -]{0,100} )?message[ "'>]""")
_DIE_CLASS = re.compile(r"d([0-9]{1,9})")
_WHISPER = re.compile(r"\((To|From) (.*)\)")
_ROLLING = re.compile(r"^.*?rolling\s*", re.IGNORECASE)
_LONGEST_TEXT = 5_000
_LONGEST_ROLL = 1_000_000


def is_in(text: str) -> bool:
    return _MESSAGE.search(text) is not None


def read(text: str, ledger: RollCounter) -> None:
    chat = _Chat(text, ledger)
    for tag in _OPENING.finditer(text):
        if tag[1] and _OF_INTEREST.search(tag[1]):
            chat.meet(tag, _attributes(tag[1]))
    chat.end_message()


class _Chat:
    """Who is speaking and which roll is open, as the tags go by."""

    def __init__(self, text: str, ledger: RollCounter) -> None:
        self._text = text
        self._ledger = ledger
        self._messages = 0
        self._place = "Before the first message"
        self._classes: list[str] = []
        self._speaker = self._roller = self._owner = NOBODY
        self._formula: str | None = None
        self._working_start: int | None = None

    def meet(self, tag: re.Match[str], attributes: dict[str, str]) -> None:
        classes = attributes.get("class", "").split()
        if "message" in classes:
            self.end_message(tag.start())
            self._begin_message(classes, attributes.get("data-messageid", ""))
            self._ledger.advance(tag.start(), len(self._text))
        elif "by" in classes:
            self._name_speaker(self._text_after(tag))
        elif "inlinerollresult" in classes:
            # Hovering over a roll moves its title aside.
            title = attributes.get("title") or attributes.get("original-title", "")
            self._read_inline(title, self._text_after(tag))
        elif "formattedformula" in classes:
            self._working_start = tag.end()
        elif "formula" in classes:
            if self._formula is None:
                self._formula = _ROLLING.sub("", self._text_after(tag))
                formula_end = self._text.find("</", tag.end(), tag.end() + _LONGEST_TEXT)
                self._working_start = max(formula_end, tag.end())
            else:
                self._working_start = tag.end()
        elif "rolled" in classes:
            self._end_roll(tag.start(), self._text_after(tag))

    def end_message(self, end: int | None = None) -> None:
        if self._working_start is not None:
            self._end_roll(len(self._text) if end is None else end, "")

    def _begin_message(self, classes: list[str], key: str) -> None:
        self._messages += 1
        self._place = f"Message {self._messages}" + (f" ({key[:40]})" if key else "")
        self._classes = classes
        self._roller = NOBODY if "emote" in classes or "desc" in classes else self._speaker

    def _name_speaker(self, label: str) -> None:
        name = label.removesuffix(":")
        whisper = _WHISPER.fullmatch(name)
        if whisper and whisper[1] == "To":  # sent by whoever saved the page
            self._speaker = self._owner
        else:
            self._speaker = self._ledger.roller(whisper[2] if whisper else name)
            if "you" in self._classes:
                self._owner = self._speaker
        self._roller = self._speaker

    def _text_after(self, tag: re.Match[str]) -> str:
        """The element's text; none if the file ends within it."""
        end = self._text.find("</", tag.end(), tag.end() + _LONGEST_TEXT)
        return _plain(self._text[tag.end() : end]) if end >= 0 else ""

    def _read_inline(self, title: str, total: str) -> None:
        title = LABEL.sub(_without_equals, _unescaped(title[:_LONGEST_ROLL]))
        before, _, markup = title.rpartition(" = ")
        formula = _unescaped(before.partition("Rolling ")[2]).strip()
        self._read(formula, markup if before else "", total)

    def _end_roll(self, end: int, total: str) -> None:
        start = self._working_start or end
        markup = self._text[start : min(end, start + _LONGEST_ROLL)]
        self._read(self._formula or "", markup, total)
        self._formula = self._working_start = None

    def _read(self, formula: str, markup: str, total: str) -> None:
        roll = Roll(self._place, self._roller, formula)
        read_roll(roll, _working(markup), total, self._ledger)


def _without_equals(label: re.Match[str]) -> str:
    return label[0].replace(" = ", "=")


def _working(markup: str) -> Working:
    """`(<die>+<die>)+3 =` as text with `#` for each die, and the dice."""
    text: list[str] = []
    dice: list[Die] = []
    sides, dropped = None, False
    for classes, content in _pieces(markup):
        if "diceroll" in classes:
            sizes = [int(size[1]) for size in map(_DIE_CLASS.fullmatch, classes) if size]
            sides, dropped = sizes[0] if sizes else None, "dropped" in classes
        if "didroll" in classes or "basicdiceroll" in classes:
            dice.append(Die(content, sides, dropped or "dropped" in classes))
            text.append("#")
        else:
            text.append(content.replace("#", "?"))
    return Working(LABEL.sub("", "".join(text)).removesuffix("="), dice)


def _pieces(markup: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each tag's classes, with the text from there to the next tag."""
    parts = _TAG.split(markup)
    yield (), _unescaped(parts[0]).strip()
    for inside, content in zip(parts[1::2], parts[2::2], strict=True):
        if "roll" in inside:
            yield _classes(inside), _unescaped(content).strip()
        elif content:
            yield (), _unescaped(content).strip()


@lru_cache(maxsize=256)
def _classes(inside: str) -> tuple[str, ...]:
    return tuple(_attributes(inside).get("class", "").split())


def _attributes(inside: str) -> dict[str, str]:
    return {
        name.lower(): double or single or bare
        for name, double, single, bare in _ATTRIBUTE.findall(inside)
    }


def _plain(markup: str) -> str:
    return " ".join(_unescaped(_TAG.sub("", markup)).split())


def _unescaped(markup: str) -> str:
    if "&" not in markup:
        return markup
    # Titles are full of these three, and `replace` is far quicker than `unescape`.
    markup = markup.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"')
    try:
        return html.unescape(markup)
    except ValueError:  # a character reference of thousands of digits
        return ""
