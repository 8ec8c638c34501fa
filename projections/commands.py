"""What passes between a command and whoever gave it: names, a receipt or a refusal."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from ..core.app.fight import Fight
from ..core.app.receipt import Receipt, change_of, open_conflicts
from ..core.engine.resolve import Resolver
from ..core.errors import Refusal
from ..core.history.commits import entries_of
from ..core.model.actions import Action
from ..core.model.viewer import THE_REFEREE, Viewer
from .scenes import filter_after, scenes_of
from .view import View

# Where a refusal repeats what was typed. To hold that back would confirm a guess at a secret name.
_TYPED = re.compile(r"(?<!\w)'.*?'(?!\w)|(?<= has no )[^.]*")


def resolved_for(fight: Fight, action: Action, viewer: Viewer) -> Action:
    """With its names and references looked up as if nothing hidden existed."""
    if viewer == THE_REFEREE:
        return action
    view = View(fight, viewer=viewer)
    resolver = Resolver(replace(fight._rules(), completions={}), view.state, view.number_of)
    resolved = resolver.action(action)
    return replace(resolved, faces=resolver.faces(action.faces, resolved))


def shown_receipt(fight: Fight, receipt: Receipt, viewer: Viewer) -> Receipt:
    """With only the events and conflicts that the viewer may see."""
    change = change_of(receipt)
    if not (hiding := filter_after(change, viewer)):
        return receipt
    entries = [scene.entry for scene in scenes_of(change.base, change.new, hiding)]
    recorded = {entry.number for entry in entries_of(change.commit)}
    events = tuple(event for e in entries if e.number in recorded for event in e.events)
    earlier = {c.action for c in receipt.conflicts} - {entry.number for entry in change.new}
    still = [c for c in View(fight, viewer=viewer).conflicts if c.action in earlier]
    return replace(receipt, events=events, conflicts=(*still, *open_conflicts(entries)))


@contextmanager
def refusals_for(fight: Fight, viewer: Viewer) -> Iterator[None]:
    """Replaces a refusal that tells of a hidden creature, figure or action."""
    try:
        yield
    except Refusal as refusal:
        if viewer == THE_REFEREE or _is_open(refusal, View(fight, viewer=viewer)):
            raise
        raise Refusal("That cannot be done just now.", "The referee can say why.") from None


def _is_open(refusal: Refusal, view: View) -> bool:
    text = _TYPED.sub("", f"{refusal.reason} {refusal.hint}")
    numbers = re.findall(r"(?i)\baction (\d+)", text)
    return view.may_read(text) and all(view.scene(int(number)) for number in numbers)
