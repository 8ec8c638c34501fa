"""The commands that manage a log and its fights."""

import sys

import click

from ... import projections
from ...core.errors import StoreError
from ..render.output import columns, say_all, say_json, write_file
from ..render.results import say_done
from ..session import Session
from .base import command


@command("fights")
def fights(session: Session, as_json: bool) -> None:
    """List the fights in the log."""
    log = session.log
    names, current = log.fights(), log.fight().name
    found = []
    for name in names:
        row = {"name": name, "current": name == current}
        try:
            now = projections.status(log.fight(name))
        except StoreError as error:
            found.append({**row, "error": error.reason})
        else:
            found.append(
                {
                    **row,
                    "rules": now.rules,
                    "round": now.round,
                    "ended": now.ended,
                    "seal": now.seal,
                }
            )
    if as_json:
        say_json({"current": current, "fights": found})
        return
    say_all(columns([("*" if f["current"] else " ", str(f["name"]), *_summary(f)) for f in found]))


def _summary(fight: dict[str, object]) -> tuple[str, ...]:
    if "error" in fight:
        return "", "cannot be read; `audit` tells why"
    moment = (
        "ended"
        if fight["ended"]
        else f"round {fight['round']}"
        if fight["round"]
        else "not started"
    )
    return str(fight["rules"]), moment


@command("use bridge")
@click.argument("name")
def use(session: Session, name: str, as_json: bool) -> None:
    """Make a fight the current one."""
    session.fight = fight = session.log.use(name)
    say_done(session, as_json, f"The current fight is {fight.name}.", fight=fight.name)


@command("export -o bridge.jsonl")
@click.option(
    "--format", default="jsonl", metavar="jsonl|script|csv|markdown", help="jsonl by default."
)
@click.option("-o", "--output", metavar="FILE", help="Write to this file.")
def export(session: Session, format: str, output: str | None, as_json: bool) -> None:
    """Write the fight out. Only jsonl keeps everything."""
    text = projections.export(session.fight, format)
    if output and output != "-":
        # Without the mark, a spreadsheet takes UTF-8 for the local code page.
        marked = format.lower() == "csv" and not text.isascii()
        write_file(output, text, "utf-8-sig" if marked else "utf-8")
        say_done(session, as_json, f"Wrote {output}.", file=output, format=format)
    elif as_json:
        say_json({"format": format, "text": text})
    else:
        sys.stdout.flush()
        data = memoryview(text.encode())
        while data:
            data = data[sys.stdout.buffer.write(data) :]


@command("import bridge.jsonl", name="import")
@click.argument("file")
@click.option("--name", metavar="NAME", help="Its name here; --fight does the same.")
def import_(session: Session, file: str, name: str | None, as_json: bool) -> None:
    """Bring in a fight from a jsonl export, whole or not at all."""
    name = name or session.fight_name
    if file == "-":
        from ...core.files.textfile import stream_bytes

        fight = session.log._import(stream_bytes(sys.stdin.buffer), "standard input", name)
    else:
        fight = session.log.import_fight(file, name=name)
    now = projections.status(fight)
    chosen = (
        "" if session.log._current() == fight.name else f" `use {fight.name}` makes it current."
    )
    with fight._reading() as timeline:
        last = timeline.number_of("last")
    text = f"Imported {fight.name}, with the seal {now.seal[:12]}.{chosen}"
    say_done(
        session, as_json, text, fight=fight.name, action=last, events=[], conflicts=now.conflicts,
        seal=now.seal, text=text, dry_run=False,
    )  # fmt: skip


@command("backup thursday.db")
@click.argument("file")
def backup(session: Session, file: str, as_json: bool) -> None:
    """Copy the whole log to one new file, even while others write."""
    session.log.backup(file)
    say_done(session, as_json, f"Wrote {file}; open it with --log.", file=file)
