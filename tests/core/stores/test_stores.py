"""One contract, kept by the memory, SQLite and PostgreSQL stores alike."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier, Event

import pytest

from fightlog.core import Add, Damage, Next, Note, Refusal, Roll, Start, StoreError, open_log
from fightlog.core.stores.store import Store
from fightlog.projections import audit, export, status
from support.postgres_server import postgres_server  # noqa: F401

STORES = ["memory", "sqlite", "postgres"]


def place(request, kind, name):
    if kind == "postgres":
        return request.getfixturevalue("postgres_server").empty_database(name)
    return ":memory:" if kind == "memory" else request.getfixturevalue("tmp_path") / f"{name}.db"


@pytest.fixture(params=STORES)
def where(request):
    return place(request, request.param, "one")


@pytest.fixture
def log(where):
    with open_log(where) as log:
        yield log


@pytest.fixture(params=STORES)
def other_log(request):
    with open_log(place(request, request.param, "other")) as log:
        yield log


lasting = pytest.mark.parametrize("where", ["sqlite", "postgres"], indirect=True)


def skirmish(log, name="bridge"):
    fight = log.new(name, seed=1)
    fight.apply_all([Add("Mira", hp=500), Add("Orc", hp=500), Start(order=("Mira", "Orc"))])
    return fight


def notes(fight):
    return [event.text for event in fight.events() if isinstance(event, Note)]


def together(task, count):
    """What `task(n)` gives in each of several threads that start at once."""
    gate = Barrier(count)

    def start(n):
        gate.wait()
        return task(n)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(start, range(count)))


def test_an_empty_log_has_no_fights_and_says_how_to_start(log):
    assert log.fights() == []
    with pytest.raises(Refusal) as refused:
        log.fight()
    assert "new NAME" in refused.value.hint


def test_what_is_recorded_is_read_back(log):
    fight = skirmish(log)
    fight.apply(Damage(("Orc",), "2d6"))
    assert list(log.fight("bridge").events()) == list(fight.events())


@lasting
def test_a_log_outlasts_its_closing(where):
    with open_log(where) as log:
        seal = skirmish(log).seal
    with open_log(where) as log:
        assert log.fight().seal == seal


def test_the_current_fight_is_the_last_made_or_chosen(log):
    log.new("one")
    log.new("two")
    assert log.fight().name == "two"
    log.use("one")
    assert log.fight().name == "one"


def test_a_batch_is_recorded_whole_or_not_at_all(log):
    fight = skirmish(log)
    with pytest.raises(Refusal):
        fight.apply_all([Note("kept?"), Damage(("Nobody",), "1")])
    assert notes(log.fight()) == []


def test_history_only_grows(log):
    fight = skirmish(log)
    fight.apply(Damage(("Orc",), "5"))
    before = export(fight, "jsonl")
    fight.amend("last", dice="6")
    fight.undo(2)
    assert export(log.fight(), "jsonl").startswith(before)


def test_odd_names_are_fights_of_their_own(log):
    names = ["100%", "100_", "%s", "a/b", "a", "a\\b", "current", "name/a", "fight/", "Zoë", "竜"]
    names += ["🐉", 'it\'s "x"; DROP TABLE--', "{a,b}", "NULL", "x" * 100, "\ufdfa" * 100]
    for name in names:
        log.new(name).apply(Note(name))
    assert sorted(log.fights()) == sorted(names)
    assert [notes(log.fight(name)) for name in names] == [[name] for name in names]


@pytest.mark.parametrize("name", ["a\0b", "\ud800", " "])
def test_a_name_that_no_store_could_hold_is_refused(log, name):
    with pytest.raises(Refusal):
        log.new(name)
    assert log.fights() == []


def test_names_ignore_case_and_normal_form(log):
    log.new("Zoë")
    assert log.fight("ZOE\u0308").name == "Zoë"
    assert log.new("zoë").name == "zoë-2"


def test_a_stale_writer_decides_again_after_the_other(log):
    first, second = skirmish(log), log.fight()
    assert first.seal == second.seal
    assert [first.apply(Next()).action, second.apply(Next()).action] == [5, 6]
    assert status(first).round == 2


@pytest.mark.parametrize("shared", ["fight", "log"])
def test_threads_may_share_a_fight_or_a_log(log, shared):
    fight = skirmish(log)

    def write(n):
        mine = fight if shared == "fight" else log.fight()
        return {mine.apply(Note(f"{n}.{i}")).action: f"{n}.{i}" for i in range(10)}

    told = {number: text for part in together(write, 12) for number, text in part.items()}
    assert notes(fight) == [told[number] for number in range(5, 125)]
    assert audit(fight).ok


def test_a_slow_writer_does_not_starve_behind_a_quick_one(log, monkeypatch):
    slow, quick, done, tries = skirmish(log), log.fight(), Event(), []
    append = Store.append

    def slowly(store, stream, after, lines, *more):
        """Long enough for the quick writer to get in first, if it is let."""
        if b"slow" in lines[0]:
            tries.append(after)
            assert len(tries) < 20
            time.sleep(0.1)
        append(store, stream, after, lines, *more)

    def write(n):
        while n and not done.wait(0.002):
            quick.apply(Note("quick"))
        try:
            (quick if n else slow).apply(Note("last" if n else "slow"))
        finally:
            done.set()

    monkeypatch.setattr(Store, "append", slowly)
    together(write, 2)
    assert len(tries) <= 2
    assert notes(slow)[-1] == "last"
    assert audit(slow).ok


def test_a_writer_who_is_refused_in_its_turn_holds_nobody_up(log):
    first, second = skirmish(log), log.fight()
    assert first.seal == second.seal
    first.apply(Add("Troll", hp=9))
    with pytest.raises(Refusal, match="Troll"):
        second.apply(Add("Troll", hp=9))
    assert together(lambda _: first.apply(Note("on")).action, 1) == [6]


@lasting
def test_a_die_that_was_shown_is_the_die_that_is_stored(where):
    with open_log(where) as log:
        fight = log.new("unseeded")

        def roll(_):
            with open_log(where) as mine:
                theirs = mine.fight()
                return [theirs.apply(Roll("d10000")) for _ in range(10)]

        receipts = sorted((r for part in together(roll, 4) for r in part), key=lambda r: r.action)
        shown = [event for receipt in receipts for event in receipt.events]
        assert list(fight.events())[-len(shown) :] == shown


@lasting
def test_first_opens_at_once_each_get_a_fight(where):
    def open_one(_):
        with open_log(where) as log:
            return log.new("ambush").name

    assert set(together(open_one, 8)) == {"ambush", *(f"ambush-{n}" for n in range(2, 9))}


def test_a_fight_moves_between_stores_with_its_seal(log, other_log, tmp_path):
    fight = skirmish(log)
    fight.apply(Damage(("Orc",), "2d6"))
    fight.amend("last", dice="3d6")
    fight.undo()
    file = tmp_path / "bridge.jsonl"
    file.write_text(export(fight, "jsonl"), encoding="utf-8")
    moved = other_log.import_fight(file, name="Moved")
    assert (moved.name, moved.seal) == ("Moved", fight.seal)
    assert export(moved, "jsonl") == export(fight, "jsonl")


def test_a_backup_is_one_sqlite_file_with_every_fight(log, tmp_path):
    seals = {name: skirmish(log, name).seal for name in ("Bridge", "crypt")}
    log.use("bridge")
    folder = tmp_path / "backups"
    folder.mkdir()
    log.backup(folder / "copy.db")
    assert [path.name for path in folder.iterdir()] == ["copy.db"]
    with open_log(folder / "copy.db") as copy:
        assert {name: copy.fight(name).seal for name in copy.fights()} == seals
        assert copy.fight().name == "Bridge"


def test_a_backup_overwrites_nothing(log, tmp_path):
    log.new("bridge")
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(StoreError, match="exists already"):
        log.backup(tmp_path / "taken")
    assert (tmp_path / "taken").read_text() == "mine"


def test_a_backup_into_a_missing_folder_names_the_file(log, tmp_path):
    log.new("bridge")
    with pytest.raises(StoreError, match=r"copy\.db (does not exist|cannot be opened)"):
        log.backup(tmp_path / "missing" / "copy.db")


def test_a_backup_is_whole_while_others_write(log, tmp_path):
    fight = skirmish(log)

    def write_or_copy(n):
        if n:
            return log.backup(tmp_path / f"{n}.db")
        for number in range(20):
            fight.apply_all([Note("one"), Note("of a pair")])
            log.new(f"Table{number}")

    together(write_or_copy, 4)
    for n in (1, 2, 3):
        with open_log(tmp_path / f"{n}.db") as copy:
            assert audit(copy).ok
            assert len(notes(copy.fight("bridge"))) % 2 == 0
            assert {copy.fight().name, *copy.fights()} <= set(log.fights())


@lasting
def test_closing_under_a_writer_stores_exactly_what_was_returned(where):
    log = open_log(where)
    fight, stored, under_way = log.new("bridge"), [], Event()

    def write_or_close(n):
        if not n:
            under_way.wait(30)
            return log.close()
        with pytest.raises(StoreError, match="is closed"):  # noqa: PT012
            while True:
                stored.append(fight.apply(Note("x")).action)
                under_way.set()

    together(write_or_close, 4)
    with open_log(where) as again:
        assert len(notes(again.fight())) == len(stored) > 0


def test_of_backups_to_one_name_at_once_only_one_is_written(log, tmp_path):
    log.new("bridge")
    written = []

    def back_up(n):
        with suppress(StoreError):
            log.backup(tmp_path / "copy.db")
            written.append(n)

    together(back_up, 4)
    assert len(written) == 1
