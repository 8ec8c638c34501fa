"""The worked example of docs/house-rules.md, followed to the letter in a copy of the package."""

import os
import re
import shutil
import subprocess
import sys

from support.table import ROOT

PAGE = (ROOT / "docs" / "house-rules.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGE)


def test_the_example_needs_only_the_rules_folder(tmp_path):
    package = tmp_path / "fightlog"
    for part in ("core", "projections", "cli"):
        shutil.copytree(ROOT / part, package / part)
    # A regular package, so that the copy hides the installed one.
    (package / "__init__.py").touch()
    house = package / "core" / "rules" / "systems" / "dnd5e" / "house"
    module, entry = blocks("python")
    (house / "flanking.py").write_text(module, encoding="utf-8")
    index = house / "__init__.py"
    opening = f"from . import flanking\nOPTIONS = {{\n{entry}"
    index.write_text(index.read_text("utf-8").replace("OPTIONS = {\n", opening), encoding="utf-8")

    script = f"{blocks('sh')[0]}explain last\nnext\narm Orc sling\n! attack Orc Mira --flanking\n"
    done = subprocess.run(
        [sys.executable, "-m", "fightlog.cli", "--log", ":memory:", "run", "-"],
        input=script,
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path), "FIGHTLOG_FIGHT": ""},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )

    assert done.returncode == 0, done.stderr
    assert blocks("text")[0] in done.stdout
    assert re.search("flanking.*house rule", done.stdout)
    assert "Only a melee attack can flank." in done.stdout
