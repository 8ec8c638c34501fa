"""HTML as a flat run of tags. No tree is built, so size costs no memory."""

from collections.abc import Iterator

from msgspec import Struct

from ....core import limits
from .counter import Progress

_BLOCK = 1 << 16
_DEEPEST = 5_000


class Tag(Struct, gc=False):
    """A tag, with the text from there to the next. A closing one is named like `/div`."""

    name: str
    classes: list[str]
    attributes: dict[str, str]
    text: str = ""


class HtmlReader:
    """Reads one text at a time. Making a parser takes longer than reading a roll does."""

    def __init__(self) -> None:
        from lxml import etree  # type: ignore[import-untyped]

        self._tags: list[Tag] = []
        self._texts: list[str] = []
        self._depth = 0
        self._parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True)

    def tags(self, text: str, progress: Progress | None = None, end: int = 0) -> Iterator[Tag]:
        end = end or len(text)
        self._parser.feed(b"<div>")
        for start in range(0, end, _BLOCK):
            if progress:
                progress(start, end)
            self._parser.feed(text[start : min(start + _BLOCK, end)].encode(errors="replace"))
            if self._depth > _DEEPEST:
                raise limits.past_limit(_DEEPEST, "nested HTML tags", "Save the log again.")
            whole, self._tags = self._tags[:-1], self._tags[-1:]
            yield from whole
        self._parser.close()
        rest, self._tags = self._tags, []
        yield from rest

    # What the parser calls.

    def start(self, name: str, attributes: dict[str, str]) -> None:
        classes = attributes.get("class", "").split() if attributes else []
        self._depth += 1
        self._add(Tag(name, classes, attributes))

    def end(self, name: str) -> None:
        self._depth -= 1
        self._add(Tag("/" + name, [], {}))

    def data(self, text: str) -> None:
        self._texts.append(text)

    def close(self) -> None:
        self._texts = []

    def _add(self, tag: Tag) -> None:
        if self._texts and self._tags:
            self._tags[-1].text, self._texts = "".join(self._texts), []
        self._tags.append(tag)
