"""A command as click sees it. Click gives it help; its words are read by `core.language`."""

from collections.abc import Sequence

import click
from msgspec.structs import replace

from ...core.errors import COMMON_DICE, Misuse
from ...core.language.catalogue import (
    AMEND,
    HELP,
    REACTION,
    Signature,
    find_command,
    general,
    steering,
)
from ...core.language.command import parse_command, usage
from ...core.language.vocabulary import options_by_system
from ...core.schema.option import Option, Verb
from ...core.schema.verbs import COMMON, D20
from ...core.text.phrasing import listed


def asks_for_help(words: Sequence[str]) -> bool:
    options = words[: words.index("--")] if "--" in words else words
    return "--help" in options or "-h" in options


class ShellCommand(click.Command):
    def __init__(self, name: str) -> None:
        self.form = form = find_command(name)
        super().__init__(
            form.name, help=form.help, epilog=f"\b\nExample:\n  fightlog {form.example}"
        )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:
            return []
        if asks_for_help(args):
            click.echo(self.get_help(ctx))
            ctx.exit()
        ctx.params["command"] = parse_command([self.form.name, *args])
        return []

    def invoke(self, ctx: click.Context) -> None:
        from .dispatch import carry_out

        command, given = ctx.params["command"], ctx.find_root().params
        if terms := {name: given[name] for name in ("key", "if_seal") if given[name] is not None}:
            if command.does != "records" and command.name != "new":
                raise Misuse(
                    f"--key and --if-seal are for a command that records, not `{command.name}`.",
                    "In a script or at the prompt, put them on the line.",
                )
            command = replace(command, terms=terms | command.terms)
        if not carry_out(command, ctx.obj):
            ctx.exit(1)

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*usage(self.form).split()[1:], "[OPTIONS]"]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        form = self.form
        options = (
            _sections(form)
            if isinstance(form, Verb)
            else {"Options": [*form.options, *general(form), HELP]}
        )
        sections = {title: [*map(_row, some)] for title, some in options.items() if some}
        if form is AMEND or not isinstance(form, Signature):
            sizes = " ".join(f"--d{sides}" for sides in COMMON_DICE if sides != 20)
            sections["Faces rolled at the table"] = [
                ("--d20 F,F", f"Used in the order needed. Likewise {sizes}."),
                ("--face [WHO:][PURPOSE:]dN=F", "For any size, roller or purpose."),
            ]
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)


def _sections(verb: Verb) -> dict[str, list[Option]]:
    holders: dict[tuple[str, str], tuple[Option, list[str]]] = {}
    for system, option in options_by_system(verb.name):
        holders.setdefault((option.name, option.help), (option, []))[1].append(system)
    sections = {"Options": [*verb.options, *steering(verb)]}
    for option, names in holders.values():
        sections.setdefault(f"In {listed(names)}", []).append(option)
    sections["For its d20"] = list(D20) if verb.d20 else []
    return sections | {"For every action": [*COMMON, REACTION, *general(verb)]}


def _row(option: Option) -> tuple[str, str]:
    short = f"-{option.short}, " if option.short else ""
    return f"{short}--{option.name} {option.kind.metavar}".strip(), option.help
