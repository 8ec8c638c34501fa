from textwrap import dedent

import pytest

from fightlog.core import open_log
from fightlog.core.language.command import parse_command
from fightlog.core.language.tokens import split


@pytest.fixture
def declare():
    return lambda line: parse_command(split(line)).action


@pytest.fixture
def staged(declare):
    """Gives a fight in memory, from lines that each declare an action."""
    with open_log(":memory:") as log:

        def stage(script, **opening):
            fight = log.new("staged", **opening)
            fight.apply_all(map(declare, dedent(script).strip().splitlines()))
            return fight

        yield stage
