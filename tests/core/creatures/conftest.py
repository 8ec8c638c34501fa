import json

import pytest

from fightlog.core.files.rosters import read_roster
from fightlog.core.rules import ruleset


@pytest.fixture
def save(tmp_path):
    def save(content, name="creature"):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def blocks(save):
    """The stat blocks that a file's creatures are recorded with."""

    def blocks(content, rules="5e"):
        rows = read_roster(save(content), ruleset(rules)).rows
        return [action.block for _, action in rows if getattr(action, "block", None)]

    return blocks


@pytest.fixture
def block(blocks):
    def block(content, rules="5e"):
        (only,) = blocks(content, rules)
        return only

    return block


@pytest.fixture
def fight(table, save):
    """A fight with the file's creature in it, and a dummy to hit."""

    def fight(content):
        save(content)
        table.run("new test\nadd --roster creature\nadd Dummy --hp 200 --ac 15")
        return table

    return fight
