"""Putting the page together, so that nothing in it but its own script and style can run."""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files

import jinja2
import msgspec
from markupsafe import Markup
from msgspec.structs import replace

from ....core.app.fight import Fight
from ....core.model.viewer import THE_REFEREE, Viewer
from ....core.text.phrasing import counted
from ...auditing.audit import audit
from ...narration import changes
from ...view import View
from .frames import ReportFrames, legible

_SCRIPTS = ("frames.js", "map.js", "chart.js", "tracker.js", "controls.js")
# One amendment can change every later action; so that the page cannot grow by the square of the
# fight, only the first few are listed.
_MOST_RESULTS = 12


class Card(msgspec.Struct, frozen=True):
    action: int
    ruling: str
    why: str | None
    results: list[changes.ResultChange]
    more_results: int
    creatures: list[changes.CreatureChange]


def _cards(view: View) -> Iterator[Card]:
    for rewrite in view.rewrites():
        amendment = rewrite.amendment
        assert amendment
        results = sorted(
            changes.results_of(rewrite), key=lambda result: result.action != amendment.number
        )
        ruling = changes.ruling_of(replace(amendment, why=None), changes.replaced_by(rewrite))
        yield Card(
            amendment.number, ruling, amendment.why, results[:_MOST_RESULTS],
            len(results[_MOST_RESULTS:]), list(changes.creatures_of(rewrite)),
        )  # fmt: skip


def report(fight: Fight, *, players: bool = False, viewer: Viewer = THE_REFEREE) -> str:
    """The fight as one HTML page that needs no network."""
    view = View(fight, None, viewer, players)
    audited = audit(fight, players=players, viewer=viewer)
    frames, players = ReportFrames(), view.hiding is not None
    for scene in view.scenes():
        frames.add(scene)
    cards, state = list(_cards(view)), view.state
    style, script = _file("page.css"), "\n".join(map(_file, _SCRIPTS))
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: legible(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.from_string(_file("page.html")).render(
        counted=counted,
        name=view.name,
        players=players,
        opened=state.opened,
        rounds=state.round,
        ended=state.ended,
        actions=frames.actions,
        conflicts=view.conflicts,
        amendments=cards,
        audit=audited,
        seal=view.seal,
        data=_json(frames.data(state.opened.hexes, [r.action for c in cards for r in c.results])),
        style=Markup(style),
        script=Markup(script),
        style_hash=_hash(style),
        script_hash=_hash(script),
    )


def _file(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()


def _json(value: object) -> Markup:
    """Without `<`, nothing in it can end its element."""
    return Markup(msgspec.json.encode(value).decode().replace("<", "\\u003c"))
