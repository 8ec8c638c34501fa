"""A fight as a file: the lossless `jsonl`, a script, a spreadsheet or a page of Markdown."""

import csv
import io
import re
from collections.abc import Callable, Iterator

from ...core.app.fight import Fight, require_fight
from ...core.errors import Refusal
from ...core.model import actions as a
from ...core.model.viewer import THE_PLAYERS, THE_REFEREE, Viewer
from ...core.schema.kinds import word
from ...core.schema.verbs import command_name
from ...core.text.escaping import printable, printable_json
from ...core.text.matching import match_keyword
from ..narration.contests import contests_in
from ..narration.phrases import declared, faces_line, health
from ..narration.transcript import line_of
from ..view import View
from .script import script_lines


def export(
    fight: Fight, format: str = "jsonl", *, players: bool = False, viewer: Viewer = THE_REFEREE
) -> str:
    """`format` is `jsonl`, `script`, `csv` or `markdown`. Only `jsonl` can be imported.

    The `players` can have the last two, which come without the secrets.
    """
    require_fight(fight)
    format = match_keyword(word(format), FORMATS, "format")
    viewer = THE_PLAYERS if players else viewer
    if viewer != THE_REFEREE and format in ("jsonl", "script"):
        raise Refusal(
            f"A {format} export holds the referee's secrets.", "Give --format markdown or csv."
        )
    return "".join(f"{line}\n" for line in FORMATS[format](fight, viewer))


def _jsonl(fight: Fight, viewer: Viewer) -> Iterator[str]:
    """The stored rows as they are, so that even a damaged fight can be taken away and examined."""
    return (printable_json(row.line.decode(errors="replace")) for row in fight._rows())


def _csv(fight: Fight, viewer: Viewer) -> Iterator[str]:
    yield "action,round,turn,command,actor,targets,result,dice,declared,revision,label,why"
    for scene in View(fight, viewer=viewer).scenes():
        entry, line, action = scene.entry, line_of(scene), scene.entry.action
        command = "" if action == a.Note("") else command_name(action)
        texts = (
            entry.turn.who, command, a.author(action), ",".join(a.targets(action)),
            line.text, faces_line(entry.all_dice), declared(entry),
        )  # fmt: skip
        cells = [*map(_cell, texts), entry.revision, _cell(line.label), _cell(line.why)]
        row = io.StringIO()
        csv.writer(row, csv.excel, lineterminator="", quoting=csv.QUOTE_NONNUMERIC).writerow(
            [entry.number, line.round, *cells]
        )
        yield row.getvalue()


def _cell(text: str | None) -> str:
    """A spreadsheet would take these openings for a formula."""
    text = printable(text or "")
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20")) else text


def _markdown(fight: Fight, viewer: Viewer) -> Iterator[str]:
    view, heading = View(fight, viewer=viewer), None
    yield f"# {_plain(view.name)}"
    for scene in view.scenes():
        line = line_of(scene)
        if heading is None or line.round > heading:
            heading = line.round
            yield f"\n## {f'Round {heading}' if heading else 'Before the fight'}\n"
        remarks = [*(["amended"] if line.revision > 1 else []), *filter(None, [line.why])]
        aside = f" ({_plain('; '.join(remarks))})" if remarks else ""
        yield f"- **{line.action}** {_plain(line.text)}{aside}"
    if contests := contests_in(view):
        yield "\n## Contests\n"
    for contest in contests:
        by, answer = f" {contest.by}:" if contest.by else "", contest.answer or "Still open"
        yield f"- **{contest.action}**" + _plain(f'{by} "{contest.text}" {answer}.')
    if viewer != THE_REFEREE:
        yield from _audited(fight, viewer)
    yield "\n## Where it stands\n"
    yield "| Creature | Side | HP | State | Conditions |\n|---|---|---|---|---|"
    for c in view.state.creatures.values():
        cells = (c.name, c.side, health(c), c.state, ", ".join(sorted(c.conditions)))
        yield f"| {' | '.join(map(_plain, cells))} |"
    yield f"\nSeal: `{view.seal}`"


def _audited(fight: Fight, viewer: Viewer) -> Iterator[str]:
    """The players cannot audit the file themselves, so it carries the audit."""
    from ..auditing.audit import audit

    found = audit(fight, viewer=viewer)
    yield f"\n## Audit\n\n{_plain(found.verdict)}\n"
    for finding in found.findings:
        if finding.kind != "contest":
            yield f"- {f'**{finding.action}** ' if finding.action else ''}{_plain(finding.text)}"
    yield from (f"- {_plain(luck.name)}'s d20: {luck.text}." for luck in found.luck)


def _plain(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]|~#$]", r"\\\g<0>", printable(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


FORMATS: dict[str, Callable[[Fight, Viewer], Iterator[str]]] = {
    "jsonl": _jsonl,
    "script": lambda fight, _: script_lines(View(fight)),
    "csv": _csv,
    "markdown": _markdown,
}
