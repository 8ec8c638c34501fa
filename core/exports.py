"""Reading the `jsonl` export: one sealed commit a line."""

import os

from .actions import New
from .errors import Refusal
from .history import commits as c
from .history.timeline import Timeline
from .textfile import read_text


def read_export(path: str | os.PathLike[str]) -> list[tuple[int, bytes]]:
    return export_lines(read_text(path))


def export_lines(text: str) -> list[tuple[int, bytes]]:
    """Each line that is not empty, with its number."""
    numbered = enumerate(text.split("\n"), 1)
    return [(number, line.encode()) for number, raw in numbered if (line := raw.strip(" \t\ufeff"))]


def is_export(text: str) -> bool:
    """Whether it looks like one, damaged or not."""
    head = text[:2_000].lstrip()
    return head.startswith("{") and sum(f'"{k}"' in head for k in ("format", "seal", "commit")) > 1


def verified(lines: list[tuple[int, bytes]], source: str) -> tuple[list[bytes], str]:
    """The lines as they are stored, and the fight's name; or a refusal that names the bad line."""
    if not lines or not is_export(lines[0][1][:2_000].decode(errors="ignore")):
        raise Refusal(
            f"{source} is {'not a fightlog export' if lines else 'empty'}.",
            "`import` reads what `export` writes, one commit a line; a script goes to `run`.",
        )
    timeline, seal, stored = Timeline(), "", []
    for number, line in lines:
        try:
            previous = seal
            seal, commit = c.open_line(previous, line)
            timeline.apply(commit, seal)
            timeline.state  # noqa: B018
        except c.BrokenChain as broken:
            raise Refusal(
                f"The chain is broken at line {number} of {source}: {broken.reason.rstrip('.')}.",
                "Nothing was imported. Ask for a fresh export; `audit FILE` tells more.",
            ) from None
        resealed, canonical = c.seal_commit(previous, commit)
        stored.append(canonical if resealed == seal else line)
    opening = timeline.entries[0].action if timeline.entries else None
    if not isinstance(opening, New) or not timeline.state.opened.rules:
        raise Refusal(f"{source} does not start with `new`.", "Ask for a fresh export.")
    return stored, opening.name
