"""What Tab does at the prompt, and the menu that it opens."""

from itertools import takewhile

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples

from ...core.app.session import Session
from ...core.language.catalogue import COMMANDS
from ...core.language.shorthand import command_place
from ...core.language.unfinished import spelled, unfinished
from ...core.language.vocabulary import find_verb
from ...core.text.escaping import printable
from ..render.output import width
from ..render.panel import cut
from .candidates import Candidate, candidates, matching
from .choices import Lookup, plain
from .help_text import prompt_usage

# Rows of candidates; one more says something about the chosen one.
ROWS = 3


class Menu:
    """The first Tab fills in what is certain and lists the rest; further ones step through it."""

    def __init__(self, session: Session, buffer: Buffer) -> None:
        self._session = session
        self._buffer = buffer
        self._items: list[Candidate] = []
        self._chosen: int | None = None
        self._start = 0
        # The line as the menu left it. Any other edit closes the menu.
        self._left: Document | None = None

    @property
    def _is_open(self) -> bool:
        return bool(self._items) and self._left == self._buffer.document

    def step(self, by: int) -> None:
        if not self._is_open:
            self._open()
            return
        place = min(by, 0) if self._chosen is None else self._chosen + by
        self._chosen = place % len(self._items)
        self._choose(self._items[self._chosen])

    def join_list(self) -> None:
        """A comma takes back the space that completion put after a name."""
        before = self._buffer.document.text_before_cursor
        if self._left == self._buffer.document and before.endswith(" "):
            self._buffer.delete_before_cursor()
        self._buffer.insert_text(",")

    def _open(self) -> None:
        before = self._buffer.document.text_before_cursor
        line = self._buffer.document.current_line_before_cursor
        if (typed := unfinished(line)) is None:
            return
        found = self._candidates(typed.words[command_place(typed.words) :], typed.partial)
        self._start, self._chosen = len(before) - len(line) + typed.start, None
        self._items = found if len(found) > 1 else []
        if len(found) == 1:
            self._choose(found[0])
            return
        common = _common_start([candidate.word for candidate in found])
        if len(common) > len(typed.partial) and printable(common) == common:
            self._put(spelled(common, whole=False))
        self._left = self._buffer.document

    def _candidates(self, words: list[str], partial: str) -> list[Candidate]:
        lookup = Lookup(self._session)
        if words and words != ["help"]:
            return candidates(lookup, words, partial, at_prompt=True)
        found = [
            c for c in candidates(lookup, [], partial) if c.word not in ("play", "run", "serve")
        ]
        if words:
            return found
        own = {
            name: note
            for name, note in lookup.abilities.shortcuts().items()
            if name not in COMMANDS
        }
        return [*matching(own, partial), *found, *matching(plain(["help", "quit"]), partial)]

    def _choose(self, candidate: Candidate) -> None:
        self._put(spelled(candidate.word) + " " * candidate.is_whole)

    def _put(self, text: str) -> None:
        document = self._buffer.document
        before = document.text[: self._start] + text
        self._left = Document(before + document.text_after_cursor, len(before))
        self._buffer.document = self._left

    def fragments(self, room: int) -> StyleAndTextTuples:
        """The page that holds the chosen candidate; with no menu, how the command goes."""
        if not self._is_open:
            name, space, _ = self._buffer.text.lstrip().partition(" ")
            verb = find_verb(name.lower()) if space else None
            return [("class:aside", cut(f"  {prompt_usage(verb)}", room) if verb else "")]
        labels = [cut(item.shown, room - 4) for item in self._items]
        each = max(map(width, labels)) + 2
        across = max((room - 2) // each, 1)
        first = (self._chosen or 0) // (across * ROWS) * (across * ROWS)
        page = labels[first : first + across * ROWS]
        pieces: StyleAndTextTuples = []
        for n, label in enumerate(page):
            pieces += [
                ("", "" if n % across else "\n  " if n else "  "),
                ("reverse" if first + n == self._chosen else "", label),
                ("", " " * (each - width(label))),
            ]
        notes = [self._items[self._chosen].note] if self._chosen is not None else []
        notes += [f"({len(labels) - len(page)} more)"] * (len(page) < len(labels))
        return [*pieces, ("class:aside", "\n  " + cut(" ".join(notes), room - 2))]


def _common_start(words: list[str]) -> str:
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*words, strict=False))
    return "".join(letters[0] for letters in alike)
