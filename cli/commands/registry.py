"""Finding a command by its name. Its module is imported only then."""

from importlib import import_module

import click

from ...core.errors import Misuse
from ...core.language.vocabulary import system_verbs
from ...core.schema.verbs import VERBS
from ...core.text.matching import suggestion
from ...core.text.phrasing import clipped
from .recording import ActionCommand

TASKS = {
    "Set up a fight": ("new", "add", "arm", "wield", "set", "remove", "init", "start"),
    "Play": (
        "play", "attack", "move", "act", "grapple", "escape", "release", "shove", "react", "pass",
        "next", "end",
    ),
    "Referee": ("damage", "heal", "effect", "clear", "save", "check", "roll", "note"),
    "Settle a ruling": ("undo", "redo", "amend", "drop", "accept"),
    "Look": ("status", "log", "explain", "replay", "audit", "report", "rules", "monsters"),
    "Scripts and files": ("run", "fights", "use", "export", "import", "backup"),
}  # fmt: skip
_HOMES = {
    "history": ("undo", "redo", "amend", "drop", "accept"),
    "reading": ("status", "log", "explain", "replay"),
    "auditing": ("audit", "report"),
    "reference": ("rules", "monsters"),
    "files": ("fights", "use", "export", "import", "backup"),
    "scripts": ("run",),
    ".prompt.play": ("play",),
}


def names() -> list[str]:
    return [*(name for task in TASKS.values() for name in task), *system_verbs()]


def find(name: str) -> click.Command:
    name = name.lower()
    if verb := VERBS.get(name):
        return ActionCommand(verb)
    for module, commands in _HOMES.items():
        if name in commands:
            found: click.Command = getattr(
                import_module(f".{module}", __package__), "import_" if name == "import" else name
            )
            return found
    if verb := system_verbs().get(name):
        return ActionCommand(verb)
    hint = suggestion(name, names(), "`fightlog --help` lists the commands.")
    if name in ("dash", "dodge", "disengage", "hide", "stand", "parry", "mount", "dismount"):
        hint = f"It is a simple action: `act NAME {name}`."
    raise Misuse(f"There is no command '{clipped(name)}'.", hint)


def as_misuse(error: click.ClickException) -> Misuse:
    """One of click's own complaints, as a sentence and a hint."""
    ctx = error.ctx if isinstance(error, click.UsageError) else None
    command = f" {ctx.info_name}" if ctx and ctx.info_name != "fightlog" else ""
    hint = f"See `fightlog{command} --help`."
    if isinstance(error, click.NoSuchOption):
        if error.option_name in ("--log", "--fight"):
            hint = f"It goes before the command: `fightlog {error.option_name} ...{command}`."
        elif error.possibilities:
            hint = f"Did you mean {error.possibilities[0]}?"
        return Misuse(
            f"{command.strip() or 'fightlog'} has no option {clipped(error.option_name)}.", hint
        )
    return Misuse(error.format_message().rstrip(".") + ".", hint)
