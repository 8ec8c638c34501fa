"""The commands that change the past."""

import click

from ...core.errors import Misuse, Refusal
from ...core.language.parser import AMENDING, Words, any_verb_takes, parse_declaration, take_apart
from ...core.language.tokens import split
from ...core.language.vocabulary import find_verb
from ...core.model.actions import Action
from ...core.schema.option import Option
from ...core.schema.verbs import command_name
from ..render.results import show
from ..session import Session
from .base import command, dry_run, example_of, why
from .recording import WordsCommand


class Amend(WordsCommand):
    """Change a past action, keep its dice, and see what follows.

    It takes the options of that action; those named replace the old ones, and each flag has a
    --no- form. Faces correct its dice.
    """

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return ["REF", "[OPTIONS]"]

    def sections(self) -> dict[str, list[Option]]:
        return {"Options": list(AMENDING)}

    def prepare(self, words: list[str]) -> tuple[list[str], Words, Action | None]:
        parsed = any_verb_takes(words)
        if len(parsed.arguments) != 1:
            raise Misuse(
                "amend takes one action, then options.",
                'For example: amend 7 --cover half, or amend 7 --as "attack Mira Wolf"',
            )
        control = parsed.control
        return words, parsed, parse_declaration(split(control["as"])) if "as" in control else None

    def invoke(self, ctx: click.Context) -> None:
        session, (words, loosely, declaration) = ctx.obj, ctx.params["order"]
        ref, control = loosely.arguments[0], loosely.control
        with session.fight._reading() as timeline:
            number = timeline.number_of(ref)
            verb = find_verb(command_name(declaration or timeline.track.action(number)))
        assert verb
        try:
            parsed = take_apart(verb, words, amending=True)
        except Misuse as misuse:
            raise Refusal(f"Action {number} is `{verb.name}`, and {misuse}", misuse.hint) from None
        changes = {
            **parsed.fields,
            "faces": parsed.faces,
            **({verb.system_options: parsed.system_options} if parsed.system_options else {}),
        }
        as_json = control.get("json", False)
        options = {name: value for name, value in control.items() if name not in ("as", "json")}
        show(
            session,
            session.fight.amend(number, declaration, ask=session.ask, **options, **changes),
            as_json,
        )


amend = Amend(
    "amend", help=Amend.__doc__, epilog=example_of('amend 7 --cover half --why "behind the cart"')
)


def _no_bare_number(ctx: click.Context, _: click.Parameter, stray: str | None) -> None:
    if stray is not None and not ctx.resilient_parsing:
        to = f", `undo --to {stray}` to keep that action, or `drop {stray}` to strike it out"
        raise Misuse(
            f"`{ctx.info_name} {stray}` could mean more than one thing.",
            f"Use `{ctx.info_name} --steps {stray}`{to if ctx.info_name == 'undo' else ''}.",
        )


_stray = click.argument(
    "stray", required=False, metavar="", expose_value=False, callback=_no_bare_number
)
_steps = click.option("--steps", type=int, metavar="N", help="How many actions or amendments.")


@command("undo --steps 2")
@_stray
@_steps
@click.option("--to", metavar="REF", help="Leave this action as the latest.")
@why
@dry_run
def undo(
    session: Session,
    steps: int | None,
    to: str | None,
    why: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Take back the last action or amendment."""
    if steps is not None and to is not None:
        raise Misuse("--steps and --to both say how far.", "Give one of them.")
    count = 1 if steps is None else steps
    show(session, session.fight.undo(count, to=to, why=why, dry_run=dry_run), as_json)


@command("redo")
@_stray
@_steps
@why
@dry_run
def redo(
    session: Session, steps: int | None, why: str | None, dry_run: bool, as_json: bool
) -> None:
    """Bring back what was undone."""
    show(
        session,
        session.fight.redo(1 if steps is None else steps, why=why, dry_run=dry_run),
        as_json,
    )


@command("drop 9")
@click.argument("ref")
@why
@dry_run
def drop(session: Session, ref: str, why: str | None, dry_run: bool, as_json: bool) -> None:
    """Strike one action out, and see what follows."""
    show(session, session.fight.drop(ref, why=why, dry_run=dry_run), as_json)


@command("accept 9")
@click.argument("ref")
@why
@dry_run
def accept(session: Session, ref: str, why: str | None, dry_run: bool, as_json: bool) -> None:
    """Close a conflict and leave things as they are."""
    show(session, session.fight.accept(ref, why=why, dry_run=dry_run), as_json)
