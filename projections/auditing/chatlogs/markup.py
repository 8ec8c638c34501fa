"""HTML as a flat run of tags. No tree is built, so neither size nor depth costs memory."""

from collections.abc import Iterator

from msgspec import Struct

from .counter import Progress

_BLOCK = 1 << 16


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
        self._parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True)

    def tags(self, text: str, progress: Progress | None = None, end: int = 0) -> Iterator[Tag]:
        end = end or len(text)
        self._parser.feed(b"<div>")
        for start in range(0, end, _BLOCK):
            if progress:
                progress(start, end)
            self._parser.feed(text[start : min(start + _BLOCK, end)].encode(errors="replace"))
            whole, self._tags = self._tags[:-1], self._tags[-1:]
            yield from whole
        self._parser.close()
        rest, self._tags = self._tags, []
        yield from rest

    # What the parser calls.

    def start(self, name: str, attributes: dict[str, str]) -> None:
        classes = attributes.get("class", "").split() if attributes else []
        self._tags.append(Tag(name, classes, attributes))

    def end(self, name: str) -> None:
        self._tags.append(Tag("/" + name, [], {}))

    def data(self, text: str) -> None:
        self._tags[-1].text += text

    def close(self) -> None:
        pass
