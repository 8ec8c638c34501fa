"""A Foundry world's folder. Its LevelDB files are written here, without compression."""

import json
import struct

import pytest

from fightlog.core.errors import Refusal
from fightlog.core.files.textfile import read_text
from fightlog.projections.auditing.chatlogs import read_folder
from support.roll_logs import die, message, roll


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def sized(data):
    return varint(len(data)) + data


def framed(data):
    return struct.pack("<IHB", 0, len(data), 1) + data


def log_file(*records):
    """Each record is a sequence number, a key and a value, or None for a deletion."""
    return b"".join(
        framed(
            struct.pack("<QI?", seq, 1, bool(value)) + sized(key) + (sized(value) if value else b"")
        )
        for seq, key, value in records
    )


def table_file(*records):
    def block(entries):
        data = b"".join(b"\0" + varint(len(k)) + varint(len(v)) + k + v for k, v in entries)
        return data + struct.pack("<II", 0, 1)

    data = block((k + struct.pack("<Q", seq << 8 | bool(v)), v or b"") for seq, k, v in records)
    index = block([(b"~", varint(0) + varint(len(data)))])
    footer = (b"\0\0" + varint(len(data) + 5) + varint(len(index))).ljust(40, b"\0")
    return data + bytes(5) + index + bytes(5) + footer + struct.pack("<Q", 0xDB4775248B80FB57)


def rolled(seq, key, face):
    text = face and message(roll(face, die(20, face)), key=key, speaker={}, author="u1").encode()
    return seq, f"!messages!{key}".encode(), text


@pytest.fixture
def world(tmp_path):
    files = {
        "messages/000005.ldb": table_file(rolled(1, "a", 1), rolled(2, "b", 2), rolled(3, "c", 3)),
        "messages/000008.ldb": table_file(rolled(5, "a", 11), rolled(4, "d", 4)),
        "messages/000009.log": log_file(rolled(6, "b", None), rolled(7, "d", 14)),
        "messages/lost/000002.log": log_file(rolled(9, "z", 20)),
        "messages/MANIFEST-000007": framed(b"\7\0\5\1" + sized(b"a") + sized(b"c")),
        "messages/CURRENT": b"MANIFEST-000007\n",
        "messages.db": message(roll(19, die(20, 19))).encode(),
        "users/000003.log": log_file(
            (1, b"!users!u1", json.dumps({"_id": "u1", "name": "Osk"}).encode())
        ),
    }
    for name, data in files.items():
        path = tmp_path / "world/data" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    (tmp_path / "world/world.json").write_text("{}")
    return tmp_path / "world"


def found(folder):
    return sorted((who, face) for who, _, _, face in read_folder(str(folder)).tally.elements())


def refusal(folder):
    with pytest.raises(Refusal) as caught:
        read_folder(str(folder))
    return f"{caught.value.reason} {caught.value.hint}"


@pytest.mark.parametrize("within", ["", "data", "data/messages"])
def test_the_latest_version_of_each_live_message_is_read(world, within):
    assert found(world / within) == [("Osk", 3), ("Osk", 11), ("Osk", 14)]


def test_nothing_in_the_world_is_touched(world):
    def state():
        return {path: path.stat().st_mtime_ns for path in world.rglob("*")}

    before = state()
    found(world)
    assert state() == before


def test_a_world_from_before_version_11_is_read(world):
    (world / "data/messages").rename(world / "elsewhere")
    assert found(world) == [("Mira", 19)]


def test_a_change_that_is_still_being_written_is_left_out_and_said_to_be(world):
    log = world / "data/messages/000009.log"
    log.write_bytes(log.read_bytes()[:-20])
    assert found(world) == [("Osk", 3), ("Osk", 4), ("Osk", 11)]
    assert "half written" in read_folder(str(world)).notes[0]


@pytest.mark.parametrize(
    "spoil",
    [lambda data: data[:-9], lambda data: b"", lambda data: data.replace(b'"rolls"', b"\xff" * 7)],
    ids=["cut", "empty", "overwritten"],
)
def test_a_damaged_table_is_refused_by_name(world, spoil):
    table = world / "data/messages/000005.ldb"
    table.write_bytes(spoil(table.read_bytes()))
    assert "000005.ldb is damaged" in refusal(world)


def test_a_table_that_is_still_being_written_is_passed_over(world):
    before = found(world)
    (world / "data/messages/000010.ldb").write_bytes(table_file(rolled(5, "a", 11))[:70])
    assert found(world) == before


def test_a_missing_table_is_refused(world):
    (world / "data/messages/000005.ldb").unlink()
    assert "000005.ldb is missing" in refusal(world)


@pytest.mark.parametrize(
    ("within", "words"), [("..", "seems to hold Foundry worlds"), ("data/users", "Foundry's users")]
)
def test_another_folder_is_refused_as_what_it_is(world, within, words):
    assert words in refusal(world / within)


@pytest.mark.parametrize("name", ["000005.ldb", "000009.log", "CURRENT"])
def test_one_file_of_a_world_points_to_the_folder(world, name):
    with pytest.raises(Refusal, match="one file of a Foundry world") as caught:
        read_text(world / "data/messages" / name)
    assert "give the world's folder" in caught.value.hint


def test_progress_runs_forward_to_the_end(world):
    calls = []
    read_folder(str(world), progress=lambda done, total: calls.append(done / total))
    assert calls == sorted(calls)
    assert calls[0] < calls[-1] == 1
