"""What all commands have in common: an example in the help, and `--json`."""

from collections.abc import Callable
from typing import Any

import click

from ..session import Session

Callback = Callable[..., None]


def command(example: str, name: str | None = None) -> Callable[[Callback], click.Command]:
    """A command whose callback takes the session first, and `as_json`."""

    def make(callback: Callback) -> click.Command:
        @click.pass_obj
        def run(session: Session, /, as_json: bool, **options: Any) -> None:
            callback(session, as_json=as_json or session.json, **options)

        params = list(reversed(getattr(callback, "__click_params__", [])))
        params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print JSON."))
        return click.Command(
            name or callback.__name__, callback=run, params=params, help=callback.__doc__,
            epilog=example_of(example),
        )  # fmt: skip

    return make


def example_of(example: str) -> str:
    return f"\b\nExample:\n  fightlog {example}"


players = click.option("--players", is_flag=True, help="Show only what the players may know.")
dry_run = click.option("--dry-run", is_flag=True, help="Show what would change; record nothing.")
why = click.option("--why", metavar="TEXT", help="A reason, kept in the log.")
