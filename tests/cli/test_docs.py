"""The manual's examples run, and it leaves out no command, ruling or exported name."""

import os
import re
import runpy
import shutil

import pytest

from fightlog import core, projections
from fightlog.core.language import catalogue
from support.table import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# This page's Python is a change to the source, and has a test of its own.
NOT_STANDALONE = ROOT / "docs/house-rules.md"
BLOCK = re.compile(r"^(?:```|<!-- )(fight|console|python)\n(.*?)^(?:```|-->)$", re.M | re.S)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.fixture
def clone(table):
    shutil.copytree(ROOT / "examples", "examples")
    return table


@each_page
def test_the_examples_on_a_page_run_and_print_what_it_shows(clone, page):
    def played(block):
        kind, body = block.groups()
        if kind == "fight":
            clone.run(body)
        elif kind == "python" and page != NOT_STANDALONE:
            exec(body, {})
        elif kind == "console":
            lines = re.findall(r"^\$ fightlog (.*)$", body, re.M)
            printed = (f"$ fightlog {line}\n{''.join(clone.call(line)[1:])}" for line in lines)
            return f"```console\n{''.join(printed)}```"
        return block[0]

    text = page.read_text(encoding="utf-8")
    true_text = BLOCK.sub(played, text)
    if os.environ.get("FIGHTLOG_REWRITE_DOCS"):
        page.write_text(text := true_text, encoding="utf-8")
    assert text == true_text


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize(
    "script", sorted((ROOT / "examples").glob("*.fight")), ids=lambda p: p.name
)
def test_an_example_fight_runs_twice_in_a_row_and_passes_the_audit(table, script):
    """From any folder."""
    for _ in range(2):
        table(["run", str(script)])
    assert table.json("audit --all")["ok"]


def test_the_api_example_runs(capsys):
    runpy.run_path(str(ROOT / "examples/api.py"))
    assert "Orc HP 21 -> 30" in capsys.readouterr().out


@pytest.mark.parametrize("name", catalogue.names())
def test_each_command_is_in_the_manual(name):
    assert re.search(f"`{name}[ `]", text_of("commands.md"))


@pytest.mark.parametrize("name", [*core.__all__, *projections.__all__])
def test_each_exported_name_is_in_the_manual(name):
    assert re.search(f"`{name}[`(]", text_of("api.md"))


@pytest.mark.parametrize("system", projections.rule_systems())
def test_each_ruling_is_on_its_systems_page(system):
    pages = text_of(f"rules/{system}.md") + (text_of("rules/5e.md") if system == "5e-house" else "")
    words = " ".join(pages.split())
    assert [r for r in projections.rule_systems()[system]["rulings"] if r not in words] == []
