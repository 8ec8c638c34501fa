"""A file is written whole or not at all, and is never left more open than it was."""

import os
import stat

import pytest

from fightlog.core.errors import Refusal
from fightlog.core.files.writing import whole_file, write_text

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


def mode_of(path):
    return stat.S_IMODE(os.stat(path).st_mode)


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.txt"
    path.write_text("old")
    return path


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666], ids=oct)
def test_a_replaced_file_keeps_its_mode_and_the_draft_is_no_more_open(old, mode):
    old.chmod(mode)
    with whole_file(str(old)) as draft:
        assert mode_of(draft) & ~mode == 0
    assert (mode_of(old), old.read_text()) == (mode, "")


def test_a_new_file_gets_the_mode_asked_for(tmp_path):
    with whole_file(str(tmp_path / "new"), overwrite=False, mode=0o600) as draft:
        assert mode_of(draft) == 0o600
    assert [mode_of(path) for path in tmp_path.iterdir()] == [0o600]


def test_a_read_only_file_is_refused(old):
    old.chmod(0o444)
    with pytest.raises(Refusal, match="is read-only"):
        write_text(str(old), "new")
    assert old.read_text() == "old"


def test_a_failure_leaves_the_old_file_and_no_draft(old):
    with pytest.raises(UnicodeEncodeError):
        write_text(str(old), "Zoë", "ascii")
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


def test_a_link_is_written_through(old):
    link = old.with_name("link")
    link.symlink_to(old)
    write_text(str(link), "new")
    assert (link.is_symlink(), old.read_text()) == (True, "new")


def test_a_name_taken_meanwhile_is_not_overwritten(tmp_path):
    path = tmp_path / "new"
    with pytest.raises(FileExistsError), whole_file(str(path), overwrite=False):
        path.write_text("theirs")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]
