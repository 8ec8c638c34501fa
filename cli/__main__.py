"""Starting and leaving the process, which is most of what one command costs."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn


def launch() -> NoReturn:
    # What is imported never becomes garbage, and events make no cycles.
    gc.disable()
    from .main import main
    from .session import TerminalSession

    gc.freeze()
    gc.set_threshold(500_000)
    gc.enable()
    session = TerminalSession()
    status = main(session)
    with suppress(OSError):
        sys.stderr.flush()
    # The log is closed and the output flushed; freeing each object in turn would only take time.
    os._exit(status)


if __name__ == "__main__":
    launch()
