"""A Roll20 chat archive saved as it is displayed: finding its messages, rollers and rolls."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from ..arithmetic import LABEL
from ..counter import NOBODY, Gap, RollCounter, RollOrigin
from ..markup import HtmlReader, Tag
from .working import read_roll

_MESSAGE = re.compile(r"""<(?:div|DIV)\s[^<>]{0,500}?=\s*+["']?(?:[\w -]{0,100} )?message[ "'>]""")
_WHISPER = re.compile(r"\((To|From) (.*)\)")
_ROLLING = re.compile(r"^.*?rolling\s*", re.IGNORECASE)
_SHEET_CARD = re.compile(r"sheet-rolltemplate-(?!default$)")
_MOST_TAGS = 100_000


def is_in(text: str) -> bool:
    return _MESSAGE.search(text) is not None


def read(text: str, counter: RollCounter) -> None:
    chat = _Chat(counter)
    # Text after the last tag may be a total that was cut short.
    tags = HtmlReader().tags(text, counter.advance, end=text.rfind(">") + 1)
    for tag in tags:
        chat.meet(tag, tags)
    chat.end_message()


class _Chat:
    """Who is speaking and which roll is open, as the tags go by."""

    def __init__(self, counter: RollCounter) -> None:
        self._counter = counter
        self._titles = HtmlReader()
        self._messages = 0
        self._place = "Before the first message"
        self._classes: list[str] = []
        self._speaker = self._roller = self._owner = NOBODY
        self._formula = ""
        self._working: list[Tag] | None = None
        # A character sheet's card: whether one is open, whether it is a roll, and its totals.
        self._in_card = self._rolls_due = False
        self._totals: dict[str, str] = {}

    def meet(self, tag: Tag, following: Iterator[Tag]) -> None:
        if "message" in tag.classes:
            self.end_message()
            self._begin_message(tag.classes, tag.attributes.get("data-messageid", ""))
        elif "by" in tag.classes:
            self._name_speaker(_text_of(tag, following))
        elif tag.name == "rolltemplate" or any(map(_SHEET_CARD.match, tag.classes)):
            self._in_card = True
            self._rolls_due = self._rolls_due or "dnd-2024--roll" in tag.classes
        elif "inlinerollresult" in tag.classes or "rt-formula__evaluated-string" in tag.classes:
            # Hovering over a roll moves its title aside.
            title = tag.attributes.get("title") or tag.attributes.get("original-title", "")
            self._read_inline(title, _text_of(tag, following))
        elif "formattedformula" in tag.classes or "formula" in tag.classes:
            if self._working is None and "formattedformula" not in tag.classes:
                self._formula, self._working = _ROLLING.sub("", _text_of(tag, following)), []
            else:
                self._working = [tag]
        elif "rolled" in tag.classes:
            self._working = self._working or []
            self._end_roll(_text_of(tag, following))
        elif self._working is not None and len(self._working) < _MOST_TAGS:
            self._working.append(tag)

    def end_message(self) -> None:
        self._end_roll("")
        if self._rolls_due and not self._totals:
            self._counter.skip(Gap.HIDDEN)
        self._in_card, self._rolls_due, self._totals = False, False, {}

    def _end_roll(self, total: str) -> None:
        if self._working is not None:
            self._read(self._formula, self._working, total)
        self._formula, self._working = "", None

    def _begin_message(self, classes: list[str], key: str) -> None:
        self._messages += 1
        self._place = f"Message {self._messages}" + (f" ({key[:40]})" if key else "")
        self._classes = classes
        self._rolls_due = "advancedroll" in classes
        self._roller = NOBODY if "emote" in classes or "desc" in classes else self._speaker

    def _name_speaker(self, label: str) -> None:
        name = label.removesuffix(":")
        whisper = _WHISPER.fullmatch(name)
        if whisper and whisper[1] == "To":  # sent by whoever saved the page
            self._speaker = self._owner
        else:
            self._speaker = self._counter.roller(whisper[2] if whisper else name)
            if "you" in self._classes:
                self._owner = self._speaker
        self._roller = self._speaker

    def _read_inline(self, title: str, total: str) -> None:
        """The title is markup of its own: `Rolling 1d20+3 = (<span ...>7</span>)+3`."""
        # A sheet may show a value that it computed over a roll's dice, even beside the roll itself.
        if self._totals.setdefault(title, total) != total and self._in_card:
            self._counter.skip()
            return
        title = LABEL.sub(lambda label: label[0].replace(" = ", "="), title)
        before, _, markup = title.rpartition(" = ")
        formula = before.partition("Rolling ")[2].strip()
        if "&" in formula:
            formula = "".join(tag.text for tag in self._titles.tags(formula))
        self._read(formula, self._titles.tags(markup) if before else [], total)

    def _read(self, formula: str, working: Iterable[Tag], total: str) -> None:
        origin = RollOrigin(self._place, self._roller, formula)
        read_roll(origin, working, total, self._counter, sure=not self._in_card)


def _text_of(tag: Tag, following: Iterator[Tag]) -> str:
    """The text up to the first tag that closes."""
    within = takewhile(lambda inner: not inner.name.startswith("/"), following)
    return " ".join((tag.text + "".join(inner.text for inner in within)).split())
