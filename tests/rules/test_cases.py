"""The fights in tests/cases, whose `expect` and `!` lines are the assertions."""

import re
from pathlib import Path

import pytest

CASES = [
    pytest.param(case, id=f"{path.stem}/{case.split()[1]}")
    for path in sorted((Path(__file__).parent / "cases").glob("*.fight"))
    for case in re.split(r"(?m)^(?=new )", path.read_text(encoding="utf-8"))
    if case.startswith("new ")
]


@pytest.mark.parametrize("case", CASES)
def test_case(table, case):
    done = table.call("run -", case)
    assert done.status == 0, done.out + done.err
