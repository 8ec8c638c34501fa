"""Comparing today's results with those that a release gave."""

import inspect
import re

import msgspec

from fightlog import core, projections
from fightlog.core import Action, Die
from fightlog.core.language import catalogue

# Fields of actions that the engine fills in, with types that are not exported.
FILLED_IN = re.compile(r"\b(block|abilities|definition|form|monsters)\)")


def holds(new, old):
    """Whether the new JSON has all that the old one had. It may have more keys."""
    return cut_to(old, new) == old


def cut_to(old, new):
    """The new JSON without the keys that the old one lacks."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: cut_to(old[key], value) for key, value in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, old, new))
    return new


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def standing(status):
    """A status, as JSON, less what names the log or numbers its actions."""
    now = as_json(status)
    for combatant in now["combatants"]:
        combatant["effects"] = sorted(
            [e["name"], e["left"].split("part of")[0]] for e in combatant["effects"]
        )
    left_out = ("fight", "seal", "conflicts", "contests")
    return {key: value for key, value in now.items() if key not in left_out}


def outcomes(fight):
    return [event for event in fight.events() if not isinstance(event, Action | Die)]


def python_surface():
    def parameters(name, function):
        found = inspect.signature(function).parameters.values()
        for place, p in enumerate(found):
            if p.name == "terms":
                yield from (f"{name}({term})" for term in ("user", "key", "if_seal"))
                continue
            yield f"{name}({p.name})" if p.kind >= p.KEYWORD_ONLY else f"{name}({place}: {p.name})"

    for package in (core, projections):
        for name in package.__all__:
            found = getattr(package, name)
            yield name
            if inspect.isfunction(found):
                yield from parameters(name, found)
            elif issubclass(found, core.Action):
                yield from (line for line in parameters(name, found) if not FILLED_IN.search(line))
            elif issubclass(found, msgspec.Struct):
                yield from (
                    f"{name}.{field}" for field in found.__struct_fields__ if field[0] != "_"
                )
            else:
                for member, value in vars(found).items():
                    if member[0] != "_" and inspect.isfunction(value):
                        yield from parameters(f"{name}.{member}", value)


def command_surface(table):
    for name in catalogue.names():
        yield f"fightlog {name}"
        for flag in re.findall(r"^  (?:-\w, )?(--[\w-]+)", table(f"{name} --help"), re.MULTILINE):
            yield f"fightlog {name} {flag}"


def surface(table):
    """A line for each name, argument, field, command and flag."""
    return {*python_surface(), *command_surface(table)}
