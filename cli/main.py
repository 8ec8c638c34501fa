"""The `fightlog` command."""

import io
import os
import re
import signal
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import click

from ..core.errors import Misuse, Refusal
from ..core.language.vocabulary import system_verbs
from .commands import registry
from .render.output import say_refusal
from .session import Session

_ONLY_READ = (None, "export", "fights", *registry.TASKS["Look"])
_STANDS = "What was recorded stands; `log` shows it."


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return registry.names()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        try:
            return registry.find(cmd_name)
        except Misuse:
            if ctx.resilient_parsing:
                return None
            raise

    def invoke(self, ctx: click.Context) -> Any:
        """A reader who has seen enough, such as `head`, is no error unless something records."""
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            if ctx.invoked_subcommand in _ONLY_READ:
                raise
            _discard_output()
            raise Refusal("The output was closed, so the command stopped.", _STANDS) from None
        return result

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for task, names in {**registry.TASKS, "In some rule systems": system_verbs()}.items():
            with formatter.section(task):
                for name in names:
                    command = registry.find(name)
                    example = str(command.epilog).rpartition("fightlog ")[2]
                    formatter.write(f"  {name:<9}{command.get_short_help_str(200)}\n")
                    formatter.write(f"{'':<13}{example}\n")


@click.group(
    "fightlog",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="`fightlog COMMAND --help` lists a command's options.",
)
@click.option(
    "--log", "where", envvar="FIGHTLOG_LOG", default="fightlog.db", metavar="FILE",
    help="A SQLite file (fightlog.db), a postgresql:// URL or :memory:.",
)  # fmt: skip
@click.option("--fight", envvar="FIGHTLOG_FIGHT", metavar="NAME", help="Not the current fight.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.version_option(package_name="fightlog", message="fightlog %(version)s")
@click.pass_context
def fightlog(ctx: click.Context, where: str, fight: str | None, as_json: bool) -> None:
    """A combat log for tabletop role-playing games: amend a ruling, keep the dice."""
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())
        return
    session = ctx.ensure_object(Session)
    session.where, session.fight_name, session.json = where, fight, as_json
    ctx.call_on_close(session.close)


def run(arguments: Sequence[str], session: Session | None = None) -> int:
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
            raise registry.as_misuse(error) from None
        except MemoryError:
            raise Refusal("There is not enough memory for that.", "Try a smaller file.") from None
    except Refusal as refusal:
        say_refusal(_without_passwords(refusal), as_json)
        return 2 if isinstance(refusal, Misuse) else 1
    except (click.Abort, KeyboardInterrupt):
        return 128 + signal.SIGINT
    return status if isinstance(status, int) else 0


def _without_passwords(refusal: Refusal) -> Refusal:
    """A message may quote a URL that was typed in the wrong place."""
    url = re.compile(r"(postgres[\w+]*:/+)[^\s/]\S*?(?=['`]?[:.]?(\s|$))", re.IGNORECASE)
    return Refusal(url.sub(r"\1...", refusal.reason), refusal.hint)


def _discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _stop(number: int, _: Any) -> NoReturn:
    """Leave by the usual way out, so that the log is closed and is one file again."""
    raise SystemExit(128 + number)


def main(session: Session) -> int:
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
        if not isinstance(error, BrokenPipeError):
            reason = f"The output cannot be written: {error.strerror}."
            say_refusal(Refusal(reason, _STANDS), False)
        status = 1
    return status
