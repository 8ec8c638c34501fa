"""What a release has promised: its logs still open, and what it exported is still there.

`surface.json` and the `format-*` folders were written by a release. Add to them; never write them
again.
"""

import inspect
import json
import re
import shutil
from pathlib import Path

import msgspec
import pytest

from fightlog import core, projections
from fightlog.core.language import catalogue
from support.compat import holds

SAMPLES = Path(__file__).parent
FORMATS = sorted(SAMPLES.glob("format-*"))
each_export = pytest.mark.parametrize(
    "export", sorted(SAMPLES.glob("format-*/*.jsonl")), ids=lambda p: f"{p.parent.name}-{p.stem}"
)


def status_then(export):
    return json.loads(export.with_suffix(".status.json").read_text(encoding="utf-8"))


@each_export
def test_a_released_export_imports_whole(table, export):
    table(["import", str(export)])
    assert holds(table.json("status"), status_then(export))
    assert table("export") == export.read_text(encoding="utf-8")


@each_export
def test_a_released_log_opens_whole(table, export):
    shutil.copy(export.with_name("log.sqlite"), "fightlog.db")
    assert holds(table.json(f"--fight {export.stem} status"), status_then(export))


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_released_log_passes_the_audit_and_can_be_played_on(table, folder):
    shutil.copy(folder / "log.sqlite", "fightlog.db")
    table.run("amend 1\nnext")
    assert table.json("audit --all")["ok"]


def python_surface():
    def parameters(name, function):
        found = inspect.signature(function).parameters.values()
        for place, p in enumerate(found):
            yield f"{name}({p.name})" if p.kind >= p.KEYWORD_ONLY else f"{name}({place}: {p.name})"

    for package in (core, projections):
        for name in package.__all__:
            found = getattr(package, name)
            yield name
            if inspect.isfunction(found):
                yield from parameters(name, found)
            elif issubclass(found, core.Action):
                yield from (line for line in parameters(name, found) if "block" not in line)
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


def test_all_that_was_released_is_still_there(table):
    released = json.loads((SAMPLES / "surface.json").read_text(encoding="utf-8"))
    assert {f"{stem}{rest}" for stem, rests in released.items() for rest in rests} <= surface(table)
