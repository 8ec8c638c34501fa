"""The `fightlog` command."""

import errno
import io
import os
import re
import signal
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

import click

from ..core.errors import Misuse, NoLog, Refusal
from ..core.language import catalogue
from ..core.language.parser import UnknownOption
from ..core.language.vocabulary import system_verbs
from ..core.text.phrasing import clipped
from .commands.shell import ShellCommand
from .render.output import say_refusal
from .session import TerminalSession

_STANDS = "What was recorded stands; `log` shows it."


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return catalogue.names()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        try:
            return ShellCommand(cmd_name)
        except Misuse:
            if ctx.resilient_parsing:
                return None
            raise

    def invoke(self, ctx: click.Context) -> Any:
        """A reader who has seen enough, such as `head`, is no error unless something records."""
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except OSError as error:
            if not _is_closed_pipe(error):
                raise
            name = ctx.invoked_subcommand
            if name is None or getattr(catalogue.find_command(name), "does", "") == "reads":
                raise
            _discard_output()
            raise Refusal("The output was closed, so the command stopped.", _STANDS) from None
        return result

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = {**catalogue.sections(), "In some rule systems": list(system_verbs())}
        for task, names in sections.items():
            with formatter.section(task):
                for name in names:
                    command = ShellCommand(name)
                    formatter.write(f"  {name:<10}{command.get_short_help_str(200)}\n")
                    formatter.write(f"{'':<14}{command.form.example}\n")


def _help(ctx: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked and not ctx.resilient_parsing:
        click.echo(ctx.get_help())
        ctx.exit()


def _version(ctx: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked and not ctx.resilient_parsing:
        from importlib.metadata import version

        click.echo(f"fightlog {version('fightlog')}")
        ctx.exit()


# Click's own two options look for translations of their help, at every command.
_at_once = partial(click.option, is_flag=True, is_eager=True, expose_value=False)


@click.group(
    "fightlog",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": []},
    epilog="`fightlog COMMAND --help` lists a command's options.",
)
@click.option(
    "--log", "where", envvar="FIGHTLOG_LOG", default="fightlog.db", metavar="FILE",
    help="A SQLite file (fightlog.db), a postgresql:// URL or :memory:.",
)  # fmt: skip
@click.option("--fight", envvar="FIGHTLOG_FIGHT", metavar="NAME", help="Not the current fight.")
@click.option("--user", envvar="FIGHTLOG_USER", metavar="NAME", help="Who gives the command.")
@click.option("--key", metavar="KEY", help="Sent again with this key, it records nothing more.")
@click.option("--if-seal", metavar="HASH", help="Refuse if the fight's seal is no longer this.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@_at_once("--version", callback=_version, help="Show the version and exit.")
@_at_once("-h", "--help", callback=_help, help="Show this message and exit.")
@click.pass_context
def fightlog(
    ctx: click.Context, /, where: str, fight: str | None, user: str | None, as_json: bool, **_: str
) -> None:
    """A combat log for tabletop role-playing games: amend a ruling, keep the dice."""
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())
        return
    session = ctx.ensure_object(TerminalSession)
    session.where, session.choice, session.fight_name = where, fight, fight
    session.json, session.user = as_json, user
    ctx.call_on_close(session.close)


def run(arguments: Sequence[str], session: TerminalSession | None = None) -> int:
    """Carry out one command, and give its exit status."""
    as_json = "--json" in arguments
    try:
        try:
            status = fightlog.main(
                list(arguments),
                "fightlog",
                obj=session,
                standalone_mode=False,
                windows_expand_args=False,
            )
        except click.ClickException as error:
            raise _as_misuse(error) from None
        except MemoryError:
            raise Refusal("There is not enough memory for that.", "Try a smaller file.") from None
    except Refusal as refusal:
        say_refusal(_for_the_shell(refusal), as_json)
        return 2 if isinstance(refusal, Misuse) else 1
    except (click.Abort, KeyboardInterrupt):
        return 128 + signal.SIGINT
    return status if isinstance(status, int) else 0


def _as_misuse(error: click.ClickException) -> Misuse:
    """One of click's own complaints, as a sentence and a hint."""
    hint = "See `fightlog --help`."
    if isinstance(error, click.NoSuchOption):
        hint = f"Did you mean {error.possibilities[0]}?" if error.possibilities else hint
        return Misuse(f"fightlog has no option {clipped(error.option_name)}.", hint)
    return Misuse(error.format_message().rstrip(".") + ".", hint)


def _for_the_shell(refusal: Refusal) -> Refusal:
    """With the hints that hold only here, and without a URL that was typed in the wrong place."""
    hint = refusal.hint
    if isinstance(refusal, NoLog):
        hint = "Start one with `fightlog new NAME`, or name another with --log FILE."
    elif isinstance(refusal, UnknownOption):
        if any(refusal.option in param.opts for param in fightlog.params):
            hint = f"It goes before the command: `fightlog {refusal.option} ... {refusal.command}`."
    url = re.compile(r"(postgres[\w+]*:/+)[^\s/]\S*?(?=['`]?[:.]?(\s|$))", re.IGNORECASE)
    return Refusal(url.sub(r"\1...", refusal.reason), hint)


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument."""
    return error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)


def _discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _stop(number: int, _: Any) -> NoReturn:
    """Leave by the usual way out, so that the log is closed and is one file again."""
    raise SystemExit(128 + number)


def main(session: TerminalSession) -> int:
    """Carry out the process's command, with its signals and streams seen to."""
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), _stop)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if "_FIGHTLOG_COMPLETE" in os.environ:
        # Click cannot complete a command that reads its own words, so its completers are replaced.
        from .prompt.completion import register

        register()
    try:
        status = run(sys.argv[1:], session)
        sys.stdout.flush()
    except OSError as error:
        _discard_output()
        if not _is_closed_pipe(error):
            what = (
                f"{error.filename} cannot be opened"
                if error.filename
                else "The output cannot be written"
            )
            reason = f"{what}: {error.strerror}."
            say_refusal(Refusal(reason, _STANDS), False)
        status = 1
    return status
