"""The terminal under `play`: the tracker, the line being typed and its menu."""

import asyncio
import sys

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition, has_focus
from prompt_toolkit.formatted_text import ANSI, StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import BufferControl, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.output import ColorDepth, create_output
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.styles import Style
from prompt_toolkit.widgets import SearchToolbar

from ... import projections
from ...core.app.session import Session
from ...core.errors import Refusal
from ...core.text.escaping import printable
from ...projections.tracking.status import Status
from ..commands.watching import POLL_SECONDS
from ..render.output import coloured, say, styled, wrapped
from ..render.panel import panel_lines
from .menu import Menu
from .recall import Recall

_NO_FIGHT = "No fight yet. Type `new NAME` to open one."


class Console:
    """It draws below what has been printed and erases itself, so the terminal keeps the story."""

    def __init__(self, session: Session) -> None:
        self._session = session
        # The fight, or why there is none.
        self._now: Status | str = ""
        self._question = ""
        self._output = create_output()
        if isinstance(self._output, Vt100_Output):
            # Nothing here needs the cursor's position, and not every terminal tells it.
            self._output.enable_cpr = False
        commands = Buffer(history=Recall(), multiline=False, enable_history_search=True)
        self._commands = self._application(commands, Menu(session, commands))
        self._answers = self._application(Buffer(multiline=False), None)

    def read_command(self, question: str) -> str:
        return self._read(self._commands, question)

    def read_answer(self, question: str) -> str:
        return self._read(self._answers, question)

    def _read(self, app: Application[str], question: str) -> str:
        self._question = printable(question)
        self._look()
        sys.stdout.flush()

        def begin() -> None:
            app.current_buffer.reset()
            app.create_background_task(self._follow(app))

        text = app.run(pre_run=begin)
        for line in text.split("\n"):
            say(styled(question + line, bold=True))
        return text

    async def _follow(self, app: Application[str]) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if self._look():
                app.invalidate()

    def _look(self) -> bool:
        """Catch up with the log, and say whether anything has changed."""
        session, before = self._session, self._now
        try:
            if isinstance(before, str) and not session.log.fights():
                self._now = _NO_FIGHT
            elif isinstance(before, str) or (before.fight, before.seal) != (
                session.fight.name,
                session.fight.seal,
            ):
                self._now = projections.status(session.fight)
        except Refusal as refusal:
            self._now = f"{refusal.reason} {refusal.hint}"
        return self._now != before

    def _tracker(self) -> ANSI:
        """The lines are escaped already, so the only codes in them are their colours."""
        rows, room = self._output.get_size()
        if isinstance(self._now, str):
            return ANSI("\n".join(wrapped("", self._now)))
        return ANSI("\n".join(panel_lines(self._now, rows // 2, room - 1)))

    def _application(self, buffer: Buffer, menu: Menu | None) -> Application[str]:
        def below() -> StyleAndTextTuples:
            if menu is None:
                return [("class:aside", "  Ctrl-C cancels this command.")]
            return menu.fragments(self._output.get_size().columns - 1)

        search = SearchToolbar()
        control = BufferControl(
            buffer,
            [BeforeInput(lambda: [("class:question", self._question)])],
            search_buffer_control=search.control,
            preview_search=True,
        )
        windows = [
            Window(FormattedTextControl(self._tracker), dont_extend_height=True),
            Window(control, wrap_lines=True, dont_extend_height=True),
            Window(FormattedTextControl(below), dont_extend_height=True),
        ]
        styles = {"question": "bold", "aside": "ansibrightblack"} if coloured() else {}
        return Application(
            Layout(HSplit([*windows, search]), control),
            Style.from_dict(styles),
            key_bindings=_keys(buffer, menu),
            color_depth=ColorDepth.DEPTH_4_BIT if coloured() else ColorDepth.DEPTH_1_BIT,
            erase_when_done=True,
            output=self._output,
        )


def _keys(buffer: Buffer, menu: Menu | None) -> KeyBindings:
    keys, typing = KeyBindings(), has_focus(buffer)

    @keys.add("enter", filter=typing)
    def accept(event: KeyPressEvent) -> None:
        buffer.append_to_history()
        event.app.exit(result=buffer.text)

    @keys.add("c-c", filter=typing)
    @keys.add("<sigint>", filter=typing)
    def interrupt(event: KeyPressEvent) -> None:
        if menu:
            buffer.reset()
        elif not event.app.is_done:
            event.app.exit(exception=KeyboardInterrupt)

    @keys.add("c-d", filter=typing & Condition(lambda: not buffer.text))
    def leave(event: KeyPressEvent) -> None:
        event.app.exit(exception=EOFError)

    keys.add("c-z")(lambda event: event.app.suspend_to_background())
    if menu:
        keys.add("tab", filter=typing)(lambda _: menu.step(1))
        keys.add("s-tab", filter=typing)(lambda _: menu.step(-1))
        keys.add(",", filter=typing)(lambda _: menu.join_list())
    return keys
