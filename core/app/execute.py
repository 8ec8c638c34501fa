"""Carrying out a command that records in a fight or manages the log. Nothing is printed."""

import sys
from typing import Any

from msgspec import Struct

from ..errors import Misuse, Refusal
from ..language.command import Command
from ..language.parser import take_apart
from ..language.vocabulary import find_verb
from ..model import actions as a
from ..schema.verbs import command_name
from .fight import Fight
from .receipt import Enrolment, Receipt
from .session import Session


class Executed(Struct, frozen=True):
    """A receipt for each commit, what a roster left out, and the fight opened, chosen or read."""

    receipts: tuple[Receipt, ...] = ()
    enrolment: Enrolment | None = None
    fight: Fight | None = None


def execute(command: Command, session: Session) -> Executed:
    """One that only reads is answered by `projections.shapes.reply`, which takes these too."""
    action, values = command.action, command.values
    if command.does == "manages":
        return _manage(command, session)
    if "roster" in values or "from" in values:
        return _add_many(command, session)
    fight = session.fight
    match command.name:
        case "amend":
            receipt = _amend(command, session)
        case "undo" | "redo":
            if values["steps"] is not None and values.get("to") is not None:
                raise Misuse("--steps and --to both say how far.", "Give one of them.")
            given = {name: value for name, value in values.items() if value is not None}
            receipt = fight.undo(**given) if command.name == "undo" else fight.redo(**given)
        case "drop":
            receipt = fight.drop(**values)
        case "accept":
            receipt = fight.accept(**values)
        case _:
            assert action, command.name
            receipt = fight.apply(action, ask=session.ask, **values)
    return Executed((receipt,))


def _manage(command: Command, session: Session) -> Executed:
    log, values = session.log, command.values
    if isinstance(command.action, a.New):
        if values:
            raise Misuse(
                "`new` opens a fight, so it has no place in one.", "Leave that option out."
            )
        fight, receipt = log._open(command.action)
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


def _add_many(command: Command, session: Session) -> Executed:
    values, action = command.values, command.action
    assert isinstance(action, a.Add)
    alone = action == a.Add() if "from" in values else not action.name and not action.label
    if not alone or len(values) > 1:
        raise Misuse(
            "That does not go with --roster or --from.",
            "A roster takes only defaults for its rows, such as --pc; --from stands alone.",
        )
    if "roster" in values:
        added = session.fight.add_roster(values["roster"], defaults=action, ask=session.ask)
    else:
        added = session.fight.add_from(session.log.fight(values["from"]), ask=session.ask)
    return Executed(added.receipts, added)


def _amend(command: Command, session: Session) -> Receipt:
    """Only now is it known whose options the words are."""
    options: dict[str, Any] = dict(command.values)
    with session.timeline() as timeline:
        number = timeline.number_of(options.pop("ref"))
        verb = find_verb(command_name(command.action or timeline.track.action(number)))
    assert verb
    try:
        changes = take_apart(verb, command.words, amending=True).changes(verb)
    except Misuse as misuse:
        raise Refusal(f"Action {number} is `{verb.name}`, and {misuse}", misuse.hint) from None
    return session.fight.amend(number, command.action, ask=session.ask, **options, **changes)
