import gc
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("support")

from support.table import Table  # noqa: E402

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# Every command syncs its log, which on a disk is a fifth of the tests' time.
if os.access("/dev/shm", os.W_OK) and shutil.disk_usage("/dev/shm").free > 2**30:
    os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", "/dev/shm")


def pytest_collection_finish():
    """Thousands of collected tests are no garbage, so the collector need not walk them again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("FIGHTLOG_LOG", "FIGHTLOG_FIGHT", "FIGHTLOG_USER"):
        monkeypatch.delenv(name, raising=False)
    return Table()


@pytest.fixture
def duel(table):
    """Mira, at +5 with a d8+3 longsword and two attacks, is to act against an orc of AC 13."""
    table.run("""
        new duel
        add Mira --pc --hp 24 --ac 16 --str 16 --attacks 2 --weapon longsword
        add Orc --hp 30 --ac 13
        start --order Mira,Orc
    """)
    return table
