"""What every command gives with `--json`, for any viewer. Its keys are promised."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from .. import projections
from ..core.app.execute import Executed, execute
from ..core.app.fight import Fight
from ..core.app.receipt import Receipt, answered_by, change_of, is_eventful
from ..core.app.session import Session
from ..core.errors import Misuse, Refusal, StoreError
from ..core.history.commits import Played
from ..core.language.command import Command
from ..core.model.viewer import THE_REFEREE, Viewer
from ..core.text.matching import match_keyword, match_name, suggestion
from ..core.text.phrasing import clipped
from .view import View

if TYPE_CHECKING:
    from .repertoire.offers import Offer
    from .tracking.status import Status

Shape = dict[str, Any]


def reply(command: Command, session: Session, viewer: Viewer = THE_REFEREE) -> Any:
    """Carry out a command, and give what msgspec encodes as its JSON.

    Nothing that is hidden from the viewer is in it, or in a refusal. Whether the viewer may give
    the command at all is for the caller to say.
    """
    if command.does in ("reads", "runs"):
        if not has_reply(command):
            raise Misuse(f"That `{command.name}` needs a terminal.", "Use it from the shell.")
        return _READERS[command.name](session, viewer, **command.values)
    if viewer.referee:
        return executed(command, execute(command, session), session)
    from .commands import refusals_for, resolved_for

    fight, values = session.fight, dict(command.values)
    view = View(fight, viewer=viewer)
    for name in ("ref", "before", "after", "to"):
        if (name, command.name) == ("to", "next") and name in values:
            values[name] = match_name(values[name], view.state.creatures, "creature", "")
        elif values.get(name) is not None:
            values[name] = view.number_of(values[name])
    action = command.action and resolved_for(fight, command.action, viewer)
    with refusals_for(fight, viewer):
        done = execute(replace(command, action=action, values=values), session)
    return executed(command, done, session, viewer)


def has_reply(command: Command) -> bool:
    """Of a command that reads: it needs neither a file nor a terminal."""
    return command.name in _READERS and not (command.touches_files or command.values.get("watch"))


def refusal(refused: Refusal) -> Shape:
    return {"error": refused.reason, "hint": refused.hint}


def expected_refusal(refused: Refusal) -> Shape:
    return {"refused": refused.reason, "hint": refused.hint}


def written(file: str, format: str | None = None) -> Shape:
    return {"file": file, "format": format} if format else {"file": file}


def exported(format: str, text: str) -> Shape:
    return {"format": format, "text": text}


def executed(
    command: Command, done: Executed, session: Session, viewer: Viewer = THE_REFEREE
) -> Shape:
    """Of several receipts it is the last one's, with the `actions` and `events` of them all."""
    if command.name == "backup":
        return written(command.values["file"])
    if command.name == "import":
        return _imported(done, session)
    each = [_receipt(receipt, session, viewer) for receipt in done.receipts]
    shape = dict(each[-1]) if each else {}
    if command.name == "amend" and done.receipts[-1].dry_run:
        shape |= _foresight(command, done.receipts[-1], session, viewer)
    if done.fight:
        shape["fight"] = done.fight.name
    if done.enrolment:
        shape |= {"ignored": done.enrolment.ignored, "skipped": done.enrolment.skipped}
    if done.imports and viewer.referee:
        shape["imports"] = [msgspec.to_builtins(one) for one in done.imports]
    if done.notes and viewer.referee:
        shape["notes"] = done.notes
    if len(each) > 1 and not done.enrolment:
        shape["results"] = each
        if offered := [offer for one in each for offer in one.get("offers", ())]:
            shape["offers"] = offered
        shape["text"] = " ".join(one["text"].rstrip(".") + "." for one in each)
    if done.enrolment or len(each) > 1:
        shape["actions"] = [one["action"] for one in each]
        shape["events"] = [event for one in each for event in one["events"]]
    return shape


def _foresight(command: Command, receipt: Receipt, session: Session, viewer: Viewer) -> Shape:
    """What an amendment's dry run adds: `odds` if dice decide it, and `simulation` if asked."""
    from .analysis.odds import amendment_odds

    both = amendment_odds(session.fight, receipt, viewer)
    shape: Shape = {"odds": both} if both else {}
    if command.values.get("simulate"):
        from .analysis.simulation.replies import comparison

        shape["simulation"] = comparison(session, viewer, receipt, command.values)
    return shape


def _imported(done: Executed, session: Session) -> Shape:
    assert done.fight
    view = View(done.fight)
    chosen = f" `use {view.name}` makes it current." * (session.current_name() != view.name)
    text = f"Imported {view.name}, with the seal {view.seal[:12]}.{chosen}"
    receipt = Receipt(view.number_of("last"), (), view.conflicts, view.seal, dry_run=False)
    return {"fight": view.name, **msgspec.structs.asdict(receipt), "text": text}


def _receipt(receipt: Receipt, session: Session, viewer: Viewer) -> Shape:
    shown = receipt
    if not viewer.referee:
        from .commands import shown_receipt

        shown = shown_receipt(session.fight, receipt, viewer)
    shape = msgspec.structs.asdict(shown)
    if offered := offers_after(receipt, session, viewer):
        shape["offers"] = offered
    if isinstance(change_of(receipt).commit, Played) and not receipt.dry_run:
        return shape | {"text": projections.result(receipt, viewer=viewer).text}
    changed = projections.difference(receipt, viewer=viewer)
    text = (
        projections.result(receipt, viewer=viewer).text if is_response(receipt) else changed.ruling
    )
    return shape | {"text": text, "difference": changed}


def is_response(receipt: Receipt) -> bool:
    """Whether it recorded a new response, which is told as ordinary play."""
    return not receipt.dry_run and answered_by(change_of(receipt).commit) > 0


def offers_after(receipt: Receipt, session: Session, viewer: Viewer = THE_REFEREE) -> "list[Offer]":
    """The responses that would change what was played, amended or answered."""
    change = change_of(receipt)
    if receipt.dry_run or change.stepped or not change.base.has_abilities:
        return []
    if not any(entry.number == receipt.action and is_eventful(entry) for entry in change.new):
        return []
    return projections.offers(session.fight, receipt.action, viewer=viewer)


def status(now: "Status") -> Shape:
    """A system's own figures stand beside the others."""
    shape: Shape = msgspec.to_builtins(now)
    for combatant in shape["combatants"]:
        combatant.update(combatant.pop("gauges"))
    return shape


def _status(session: Session, viewer: Viewer, at: str | None, players: bool, **_: Any) -> Shape:
    return status(projections.status(session.fight, at=at, players=players, viewer=viewer))


def _log(session: Session, viewer: Viewer, times: bool, **options: Any) -> Shape:
    lines = projections.transcript(session.fight, viewer=viewer, **options)
    return {"fight": session.fight.name, "lines": lines}


def _explain(session: Session, viewer: Viewer, **options: Any) -> Any:
    return projections.explain(session.fight, viewer=viewer, **options)


def _sheet(session: Session, viewer: Viewer, name: str, players: bool, full: bool) -> Any:
    return projections.sheet(session.fight, name, players=players, viewer=viewer)


def _odds(session: Session, viewer: Viewer, of: Any, **options: Any) -> Any:
    return projections.odds(session.fight, of, viewer=viewer, **options)


def _simulate(session: Session, viewer: Viewer, **values: Any) -> Any:
    from .analysis.simulation.replies import simulate

    return simulate(session, viewer, **values)


def _replay(session: Session, viewer: Viewer, players: bool, step: bool) -> Shape:
    frames = projections.replay(session.fight, players=players, viewer=viewer)
    told = [{"line": frame.line, "status": status(frame.status)} for frame in frames]
    return {"fight": session.fight.name, "frames": told}


def _audit(
    session: Session, viewer: Viewer, whole_log: bool, seal: str | None, players: bool, **_: Any
) -> Any:
    subject = session.log if whole_log else session.fight
    return projections.audit(subject, seal=seal, players=players, viewer=viewer)


def _export(
    session: Session, viewer: Viewer, format: str | None, output: None, players: bool
) -> Shape:
    format = format or ("jsonl" if viewer.referee and not players else "markdown")
    return exported(
        format, projections.export(session.fight, format, players=players, viewer=viewer)
    )


def fights(session: Session, viewer: Viewer = THE_REFEREE) -> Shape:
    current = session.log.fight().name
    rows: list[Shape] = [{"name": n, "current": n == current} for n in session.log.fights()]
    for row in rows:
        try:
            now = projections.status(session.log.fight(row["name"]), viewer=viewer)
            row.update(rules=now.rules, round=now.round, ended=now.ended, seal=now.seal)
        except StoreError as error:
            row["error"] = error.reason
    return {"current": current, "fights": rows}


def rules(*_: object, system: str | None) -> Shape:
    known = projections.rule_systems()
    if system:
        return known[match_keyword(system, known, "rule system")]
    return {"systems": [{"name": name, "title": found["title"]} for name, found in known.items()]}


def monsters(*_: object, words: str | None) -> Shape:
    if found := projections.monsters(words or ""):
        return {"monsters": found}
    names = [monster["name"] for monster in projections.monsters()]
    hint = suggestion(words or "", names, "`monsters` lists them all.")
    raise Refusal(f"No monster matches '{words}'.", hint)


def spells(session: Session, viewer: Viewer = THE_REFEREE, *, words: str | None) -> Shape:
    return _looked_up(
        projections.spells, "spell", "spells", words or "", _with_homebrew(session, viewer)
    )


def abilities(session: Session, viewer: Viewer = THE_REFEREE, *, words: str | None) -> Shape:
    fight = _with_homebrew(session, viewer)
    return _looked_up(projections.abilities, "ability", "abilities", words or "", fight)


def _with_homebrew(session: Session, viewer: Viewer) -> Fight | None:
    """The current fight, if there is one. The table's own are the referee's to know."""
    try:
        session.state()
    except Refusal:
        return None
    return session.fight if viewer.referee else None


def _looked_up(
    search: Callable[..., list[Shape]], noun: str, plural: str, words: str, fight: Fight | None
) -> Shape:
    if found := search(words, fight=fight):
        return {plural: found}
    hint = suggestion(
        words, [one["name"] for one in search(fight=fight)], f"`{plural}` lists them all."
    )
    raise Refusal(f"No {noun} matches '{clipped(words)}'.", hint)


# Each takes the session, the viewer and the command's values.
_READERS: dict[str, Callable[..., Any]] = {
    "status": _status, "log": _log, "explain": _explain, "replay": _replay, "audit": _audit,
    "export": _export, "fights": fights, "rules": rules, "monsters": monsters,
    "sheet": _sheet, "spells": spells, "abilities": abilities,
    "odds": _odds, "simulate": _simulate,
}  # fmt: skip
