"""What a release has promised: its logs still open, and what it exported is still there.

`surface.json` and the `format-*` folders were written by a release. Add to them; never write them
again.
"""

import json
import shutil
from pathlib import Path

import pytest

from support.compat import holds, surface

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


def test_all_that_was_released_is_still_there(table):
    released = json.loads((SAMPLES / "surface.json").read_text(encoding="utf-8"))
    assert {f"{stem}{rest}" for stem, rests in released.items() for rest in rests} <= surface(table)
