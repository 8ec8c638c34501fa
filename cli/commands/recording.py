"""The commands that record an action, made from the table of verbs."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import click

from ...core.errors import COMMON_DICE, Misuse
from ...core.language.parser import BULK, PLACING, ParsedCommand, parse_action, usage
from ...core.language.vocabulary import options_by_system
from ...core.model import actions as a
from ...core.schema.option import Option, Verb, flag
from ...core.schema.verbs import COMMON, D20
from ...core.text.phrasing import listed
from ..render.output import say
from ..render.results import show
from ..session import Session
from .base import example_of


def record(session: Session, order: ParsedCommand) -> None:
    action, control = order.action, order.control
    as_json = control.get("json", False)
    if isinstance(action, a.New):
        if control.keys() - {"json"}:
            raise Misuse(
                "`new` opens a fight, so it has no place in one.", "Leave that option out."
            )
        session.fight, receipt = session.log._open(action)
        show(session, receipt, as_json, fight=session.fight.name)
    elif "roster" in control or "from" in control:
        _add_many(session, order, as_json)
    else:
        receipt = session.fight.apply(
            action, before=control.get("before"), after=control.get("after"),
            dry_run=control.get("dry_run", False), ask=session.ask,
        )  # fmt: skip
        show(session, receipt, as_json)


def _add_many(session: Session, order: ParsedCommand, as_json: bool) -> None:
    control, action = order.control, order.action
    assert isinstance(action, a.Add)
    alone = action == a.Add() if "from" in control else not action.name and not action.label
    if not alone or len(control.keys() - {"json"}) > 1:
        raise Misuse(
            "That does not go with --roster or --from.",
            "A roster takes only defaults for its rows, such as --pc; --from stands alone.",
        )
    if "roster" in control:
        added = session.fight.add_roster(control["roster"], defaults=action, ask=session.ask)
    else:
        added = session.fight.add_from(session.log.fight(control["from"]), ask=session.ask)
    receipts = added.receipts
    if as_json or session.json:
        show(
            session, receipts[-1], True, ignored=added.ignored, skipped=added.skipped,
            actions=[receipt.action for receipt in receipts],
            events=[event for receipt in receipts for event in receipt.events],
        )  # fmt: skip
        return
    for receipt in receipts:
        show(session, receipt, False)
    if added.ignored and not session.quiet:
        say(
            f"Ignored the column{'s' * (len(added.ignored) > 1)} {listed(added.ignored, most=100)}."
        )
    if added.skipped and not session.quiet:
        say(f"Skipped, as totals: {'; '.join(added.skipped)}.")


class WordsCommand(click.Command):
    """A command that reads its own words. Click gives it help."""

    def sections(self) -> dict[str, list[Option]]:
        raise NotImplementedError

    def prepare(self, words: list[str]) -> Any:
        """Check the words, and give whatever `invoke` needs as `ctx.params["order"]`."""
        raise NotImplementedError

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:
            return []
        options = args[: args.index("--")] if "--" in args else args
        if "--help" in options or "-h" in options:
            click.echo(self.get_help(ctx))
            ctx.exit()
        ctx.params["order"] = self.prepare(args)
        return []

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, options in self.sections().items():
            if options:
                with formatter.section(title):
                    formatter.write_dl([*map(_help_row, options)])
        with formatter.section("Faces rolled at the table"):
            sizes = " ".join(f"--d{sides}" for sides in COMMON_DICE if sides != 20)
            formatter.write_dl([
                ("--d20 F,F", f"Used in the order needed. Likewise {sizes}."),
                ("--face [WHO:][PURPOSE:]dN=F", "For any size, roller or purpose."),
            ])  # fmt: skip


def _help_row(option: Option) -> tuple[str, str]:
    short = f"-{option.short}, " if option.short else ""
    return f"{short}--{option.name} {option.kind.metavar}".strip(), option.help


class ActionCommand(WordsCommand):
    def __init__(self, verb: Verb) -> None:
        super().__init__(verb.name, help=verb.help, epilog=example_of(verb.example))
        self.verb = verb

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*usage(self.verb).split()[1:], "[OPTIONS]"]

    @cached_property
    def _by_systems(self) -> dict[str, list[Option]]:
        holders: dict[tuple[str, str], tuple[Option, list[str]]] = {}
        for system, option in options_by_system(self.verb.name):
            holders.setdefault((option.name, option.help), (option, []))[1].append(system)
        sections: dict[str, list[Option]] = {}
        for option, names in holders.values():
            sections.setdefault(f"In {listed(names)}", []).append(option)
        return sections

    def sections(self) -> dict[str, list[Option]]:
        verb = self.verb
        general: Iterable[Option] = (*COMMON, REACTION, *PLACING)
        return {
            "Options": [*verb.options, *(BULK if verb.name == "add" else ())],
            **self._by_systems,
            "For its d20": list(D20) if verb.d20 else [],
            "For every action": list(general),
        }

    def prepare(self, words: list[str]) -> ParsedCommand:
        return parse_action(self.verb, words)

    def invoke(self, ctx: click.Context) -> None:
        record(ctx.obj, ctx.params["order"])


REACTION = flag("reaction", "Short for --cost reaction.")
