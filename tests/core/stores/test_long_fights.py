"""A long fight is read a page of rows at a time."""

import sqlite3
from contextlib import closing

import pytest

from fightlog.core import Note, StoreError, open_log


def noted(path, commits):
    with open_log(path) as log:
        return log.new("long").apply_all(Note(f"note {n}") for n in range(2, commits + 1))[-1].seal


@pytest.mark.parametrize("commits", [199, 200, 201, 400, 401])
def test_every_commit_is_read_wherever_the_pages_end(tmp_path, commits):
    seal = noted(tmp_path / "log.db", commits)
    with open_log(tmp_path / "log.db") as log:
        assert log.fight().seal == seal


@pytest.mark.parametrize("place", [200, 201, 401])
@pytest.mark.parametrize("edit", ["state = replace(state, 'note ', 'Note ')", "topic = 'other'"])
def test_an_edited_row_is_refused_on_any_page(tmp_path, place, edit):
    noted(tmp_path / "log.db", 401)
    with closing(sqlite3.connect(tmp_path / "log.db")) as db, db:
        db.execute(f"UPDATE stored_events SET {edit} WHERE originator_version = ?", [place])
    damaged = f"damaged at commit {place}:"
    with open_log(tmp_path / "log.db") as log, pytest.raises(StoreError, match=damaged):
        log.fight().apply(Note("more"))
