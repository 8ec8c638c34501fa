"""Putting the page together, so that nothing in it but its own script and style can run."""

import re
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
from ...narration.contests import contests_in
from ...narration.times import byline
from ...view import View
from ...visibility.bands import SEEDED
from .frames import ReportFrames
from .looks import legible
from .wording import plainly

# Modules, each after those that it imports. The page holds them as one.
_SCRIPTS = (
    *(f"parts/{name}.js" for name in ("dom", "order", "workings", "log", "camera", "map")),
    "frames.js", "chart.js", "controls.js",
)  # fmt: skip
_STYLES = ("parts/parts.css", "page.css")


class Card(msgspec.Struct, frozen=True):
    action: int
    ruling: str
    why: str | None
    byline: str
    results: list[changes.ResultChange]
    creatures: list[changes.CreatureChange]


def _cards(view: View) -> Iterator[Card]:
    stamps = view.stamps()
    for rewrite in view.rewrites():
        amendment = rewrite.amendment
        assert amendment
        results = sorted(
            changes.results_of(rewrite), key=lambda result: result.action != amendment.number
        )
        ruling = changes.ruling_of(replace(amendment, why=None), changes.replaced_by(rewrite))
        yield Card(
            amendment.number, plainly(ruling), amendment.why,
            byline(rewrite.stamp, stamps.get(amendment.number)), results,
            list(changes.creatures_of(rewrite)),
        )  # fmt: skip


def _amended(cards: list[Card]) -> dict[int, list[int]]:
    """For each action, the numbers of the cards that tell of a change to it."""
    found: dict[int, list[int]] = {}
    for number, card in enumerate(cards, 1):
        for action in {card.action, *(result.action for result in card.results)}:
            found.setdefault(action, []).append(number)
    return found


def report(fight: Fight, *, players: bool = False, viewer: Viewer = THE_REFEREE) -> str:
    """The fight as one HTML page that needs no network."""
    view = View(fight, None, viewer, players)
    audited = audit(fight, players=players, viewer=viewer)
    frames, players = ReportFrames(), view.hiding is not None
    stamps = view.stamps()
    for scene in view.scenes():
        frames.add(scene, stamps.get(scene.entry.number))
    cards, state = list(_cards(view)), view.state
    style, script = ("\n".join(map(_file, names)) for names in (_STYLES, _SCRIPTS))
    script = re.sub(r"(?m)^(import .*\n|export )", "", script)
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: legible(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.from_string(_file("page.html")).render(
        counted=counted,
        plainly=plainly,
        contests=contests_in(view),
        seeded=SEEDED if view.seeded else "",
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
        data=_json(frames.data() | {"amended": _amended(cards)}),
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
