"""Reading the `jsonl` export: one sealed commit a line."""

import io
from collections.abc import Iterator

from .. import limits
from ..errors import Refusal
from ..history import commits as c
from ..history.codec import format_of, open_line, seal_commit
from ..history.timeline import Timeline
from ..limits import too_many_creatures
from ..model.actions import New
from ..text.phrasing import clipped
from .textfile import as_utf8

# No commit is shorter than 100 bytes, so no file within the limit holds more.
_MOST_LINES = limits.FILE_BYTES // 100
# Nor is any as dense as this. msgspec can crash outright if memory runs out while it decodes.
_MOST_OBJECTS = limits.FILE_BYTES // 40
_PLAYED = b'"commit":{"type":"played"'
_BYTE_ORDER_MARK = "\ufeff".encode()


def export_lines(text: str | bytes) -> Iterator[tuple[int, bytes]]:
    """Each line that is not empty, with its number."""
    data = text.encode() if isinstance(text, str) else text
    if data.count(b"\n") > _MOST_LINES:
        raise limits.past_limit(_MOST_LINES, "lines in an export", "Ask for a fresh export.")
    if data.count(_PLAYED) > limits.ACTIONS:
        raise _too_many_actions()
    if data.count(b"{") > _MOST_OBJECTS:
        raise limits.past_limit(_MOST_OBJECTS, "objects in an export", "Ask for a fresh export.")
    for number, raw in enumerate(io.BytesIO(data), 1):
        if line := raw.removeprefix(_BYTE_ORDER_MARK).strip():
            yield number, line


def _too_many_actions() -> Refusal:
    return limits.past_limit(limits.ACTIONS, "actions in a fight", "Ask for a fresh export.")


def is_export(text: str) -> bool:
    """Whether it looks like one, damaged or not."""
    head = text[:2_000].lstrip()
    return head.startswith("{") and sum(f'"{k}"' in head for k in ("format", "seal", "commit")) > 1


def verified(data: bytes, source: str) -> tuple[list[bytes], str]:
    """The lines as they are stored, and the fight's name; or a refusal that names the bad line."""
    data = as_utf8(data, source)
    head = data[:2_000].decode(errors="ignore")
    if not is_export(head) and is_export("{" + head):
        raise Refusal(
            f"{source} has something before its first commit: '{clipped(head.split()[0])}'.",
            "An export is one commit a line, with no title, code fence or [ ] round it.",
        )
    if not is_export(head):
        raise Refusal(
            f"{source} is {'not a fightlog export' if head.strip() else 'empty'}.",
            "`import` reads what `export` writes, one commit a line; a script goes to `run`.",
        )
    timeline, seal, stored = Timeline(), "", []
    for number, line in export_lines(data):
        try:
            previous = seal
            seal, commit = open_line(previous, line)
            if isinstance(commit, c.Amended) and not 0 <= commit.since <= len(timeline.entries):
                raise c.BrokenChain("it amends what is not there")
            timeline.apply(commit, seal)
            if len(timeline.state.creatures) > limits.CREATURES:
                raise too_many_creatures()
            if timeline.last_number > limits.ACTIONS:
                raise _too_many_actions()
        except c.BrokenChain as broken:
            raise Refusal(
                f"The chain is broken at line {number} of {source}: {broken.reason.rstrip('.')}.",
                "Nothing was imported. Any edit breaks a seal, even sorting keys or respelling "
                "accents: ask for a fresh export. `audit FILE` tells more.",
            ) from None
        resealed, canonical = seal_commit(previous, commit, format_of(line))
        stored.append(canonical if resealed == seal else line)
    opening = timeline.entries[0].action if timeline.entries else None
    if not isinstance(opening, New) or not timeline.state.opened.rules:
        raise Refusal(f"{source} does not start with `new`.", "Ask for a fresh export.")
    return stored, opening.name
