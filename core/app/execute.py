"""Carrying out a command that records in a fight or manages the log. Nothing is printed."""

import sys
from collections.abc import Iterable
from functools import partial
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from ..engine.groups import group
from ..engine.requests import Amend, Close, Contest, Declare, Redo, Request, Undo, amended_number
from ..errors import Misuse, Refusal
from ..files.imported import Imported
from ..history.timeline import Timeline
from ..language.command import Command
from ..language.parser import take_apart
from ..language.vocabulary import find_verb
from ..model import actions as a
from ..schema.verbs import command_name
from .fight import Fight, reason
from .journal import Plan
from .receipt import Enrolment, Receipt
from .sending import Terms, sending
from .session import Session


class Executed(Struct, frozen=True):
    """A receipt for each commit, what a roster left out, and the fight opened, chosen or read."""

    receipts: tuple[Receipt, ...] = ()
    enrolment: Enrolment | None = None
    fight: Fight | None = None
    # What a series left out.
    notes: tuple[str, ...] = ()
    imports: tuple[Imported, ...] = ()


def execute(command: Command, session: Session) -> Executed:
    """One that only reads is answered by `projections.shapes.reply`, which takes these too."""
    values = command.values
    terms = cast(Terms, {"user": session.user, **command.terms})
    if command.does == "manages":
        return _manage(command, session, terms)
    if "roster" in values or "from" in values:
        return _add_many(command, session, terms)
    if isinstance(define := command.action, a.Define) and command.name == "define":
        if not (define.abilities or define.monsters):
            return _define(command, define, session)
    if "only" in values:
        raise Misuse("--only picks creatures from a file.", "Give it with --roster FILE.")
    notes: list[str] = []
    if command.name == "amend":
        plan = _amendment(command, session)
    elif action := command.action:
        plan = partial(_declared, action, values, notes)
    else:
        plan = partial(_about_the_past, command.name, values)
    sent = sending(terms.get("key") and command.gist, **terms)
    receipts = session.fight._journal.record(plan, sent, bool(values.get("dry_run")), session.ask)
    return Executed(tuple(receipts), notes=tuple(notes))


def _declared(
    action: a.Action, values: dict[str, Any], notes: list[str], timeline: Timeline
) -> Iterable[Request]:
    notes.clear()
    is_many = isinstance(action, a.Attack) and (
        values.get("all") or _is_group(action.actor, timeline)
    )
    if is_many or "to" in values:
        from .series import requests_of, series_of

        return requests_of(series_of(action, values, timeline, notes), action, notes)
    return [Declare(action, before=values.get("before"), after=values.get("after"))]


def _is_group(actor: str, timeline: Timeline) -> bool:
    state = timeline.state
    return actor not in state.creatures and ("," in actor or group(state, actor) is not None)


def _about_the_past(name: str, values: dict[str, Any], timeline: Timeline) -> list[Request]:
    if name == "contest":
        return [Contest(values["ref"], values["text"])]
    why = _reason(values)
    if name in ("undo", "redo"):
        steps = 1 if values["steps"] is None else values["steps"]
        if values["steps"] is not None and values.get("to") is not None:
            raise Misuse("--steps and --to both say how far.", "Give one of them.")
        return [Undo(steps, values["to"], **why) if name == "undo" else Redo(steps, **why)]
    text = str(values["ref"])
    refs = [text] if timeline.labelled(text) else [ref for ref in text.split(",") if ref] or [text]
    # The latest first, so that none is left in conflict on the way.
    places = timeline.track.places
    numbers = sorted({*map(timeline.number_of, refs)}, key=lambda number: -places[number])
    return [Close("drop" if name == "drop" else "accept", number, **why) for number in numbers]


def _reason(values: dict[str, Any]) -> dict[str, Any]:
    why = reason(values.get("why"), values.get("secret_why"))
    if values.get("secret") and why["why"] is None:
        raise Misuse("--secret keeps a reason from the players.", "Give one with --why TEXT.")
    return why | {"secret": True} if values.get("secret") else why


def _amendment(command: Command, session: Session) -> Plan:
    """Only the fight can say whose options the words are. Its answer holds for every attempt."""
    values, requests = command.values, list[Request]()
    session.state()  # catch up first

    def plan(timeline: Timeline) -> list[Request]:
        if requests:
            return requests
        number = amended_number(timeline, values["ref"])
        verb = find_verb(command_name(command.action or timeline.track.action(number)))
        assert verb
        try:
            parsed = take_apart(verb, command.words, amending=True)
        except Misuse as misuse:
            raise Refusal(f"Action {number} is `{verb.name}`, and {misuse}", misuse.hint) from None
        changes, given = parsed.changes(verb), parsed.control
        # Beside --why, --secret is about the reason; but it still hides a creature or a note.
        hidden = given.get("secret") or ("why" in given and changes.get("secret"))
        if hidden and verb.name not in ("add", "set", "note"):
            changes.pop("secret", None)
        request = Amend(
            number, command.action, changes, given.get("add", False), [*given.get("unset", ())],
            session.ask is not None and not given.get("dry_run"),
            before=values.get("before"), after=values.get("after"),
            **_reason(given | {"secret": hidden}),
        )  # fmt: skip
        requests.append(request)
        return requests

    return plan


def _manage(command: Command, session: Session, terms: Terms) -> Executed:
    log, values = session.log, command.values
    if isinstance(command.action, a.New):
        if values or "if_seal" in terms:
            raise Misuse(
                "`new` opens a fight, so it has no place in one.", "Leave that option out."
            )
        fight, receipt = log._open(command.action, terms.get("user"), terms.get("key"))
        session.choose(fight)
        return Executed((receipt,), fight=fight)
    if command.name == "use":
        session.choose(log.use(values["name"]))
        return Executed(fight=session.fight)
    if command.name == "backup":
        log.backup(values["file"])
        return Executed()
    name = values["name"] or session.fight_name
    if values["file"] != "-":
        return Executed(fight=log.import_fight(values["file"], name=name))
    from ..files.textfile import stream_bytes

    return Executed(fight=log._import(stream_bytes(sys.stdin.buffer), "standard input", name))


def _add_many(command: Command, session: Session, terms: Terms) -> Executed:
    values, action = command.values, command.action
    assert isinstance(action, a.Add)
    alone = action == a.Add() if "from" in values else not action.label
    if not alone or len(values) > 1 + ("roster" in values and "only" in values):
        raise Misuse(
            "That does not go with --roster or --from.",
            "A roster takes only defaults for its rows, such as --pc; --from stands alone.",
        )
    if "roster" in values:
        added = session.fight.add_roster(
            values["roster"], defaults=action, only=values.get("only", ()), ask=session.ask, **terms
        )
    else:
        added = session.fight.add_from(session.log.fight(values["from"]), ask=session.ask, **terms)
    return Executed(added.receipts, added, notes=added.notes, imports=added.imports)


def _define(command: Command, action: a.Define, session: Session) -> Executed:
    """Its file is read once, here. The action holds what it said."""
    values = dict(command.values)
    read = session.fight._definitions(action.file, values.pop("only", ()))
    found = read.action
    action = replace(action, file=found.file, abilities=found.abilities, monsters=found.monsters)
    done = execute(replace(command, action=action, values=values), session)
    return replace(done, notes=read.notes, imports=read.imports)
