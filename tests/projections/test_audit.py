"""The audit of our own logs: integrity, rulings, dice and who did what."""

import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fightlog.core import Refusal, open_log
from fightlog.core.rules.versions import VERSION
from fightlog.projections import audit

HISTORY = """
    attack Mira Orc --d20 14 --d8 6
    attack Mira Orc
    next
    amend 5 --cover half --why "the cart"
    heal Mira 1d4 --by Mira
    undo
"""


@pytest.fixture
def played(duel):
    duel.run(HISTORY)
    return duel


def sql(statement, *values):
    with closing(sqlite3.connect("fightlog.db")) as db, db:
        return db.execute(statement, values).fetchall()


def failed(table, line="audit"):
    done = table.call(f"{line} --json")
    found = json.loads(done.out)
    assert (done.status, found["ok"]) == (1, False)
    return found["findings"][0]


def resealed(commits):
    """An export as a forger would write it, with every hash worked out again."""
    seal, lines = "", []
    for commit in commits:
        body = json.dumps(commit, separators=(",", ":"))
        seal = hashlib.sha256((seal + body).encode()).hexdigest()
        lines.append(f'{{"format":1,"seal":"{seal}","commit":{body}}}\n')
    Path("forged.jsonl").write_text("".join(lines))
    return "forged.jsonl"


def commits_of(table):
    return [json.loads(line)["commit"] for line in table("export").splitlines()]


def rulings(table):
    return [(finding["kind"], finding["action"]) for finding in table.json("audit")["findings"]]


def count(table, sides, roller=None):
    rows = table.json("audit")["dice"]
    return next(r["count"] for r in rows if (r["sides"], r["roller"]) == (sides, roller))


def test_the_verdict_comes_first(played):
    assert played("audit").startswith("OK  duel: The record is whole: 10 commits")


def test_an_export_audits_like_its_fight(played):
    played("export -o duel.jsonl")
    assert played.json("audit duel.jsonl")["dice"] == played.json("audit")["dice"]


def test_a_changed_value_names_the_first_bad_action(played):
    sql("UPDATE stored_events SET state = replace(state, '\"face\":14', '\"face\":19')")
    assert failed(played)["action"] == 5


def test_a_damaged_fight_is_not_played_on_but_can_be_exported(played):
    sql("UPDATE stored_events SET state = replace(state, '\"face\":14', '\"face\":19')")
    assert "damaged at commit 5" in played.refused("next")
    assert '"face":19' in played("export")


def test_a_removed_row_is_caught(played):
    sql("DELETE FROM stored_events WHERE originator_version = 6")
    assert failed(played)["action"] == 6


def test_a_removed_row_is_caught_even_if_the_rest_are_renumbered(played):
    sql("DELETE FROM stored_events WHERE originator_version = 7")
    sql(
        "UPDATE stored_events SET originator_version = originator_version - 1"
        " WHERE originator_version > 7"
    )
    assert failed(played)["kind"] == "broken"


@pytest.mark.parametrize(
    "order", [[0, 1, 2, 3, 5, 4], [0, 1, 2, 3, 5], [0, 1, 2, 3, 4, 4, 5], [1, 2]]
)
def test_a_reordered_removed_or_inserted_line_is_caught_and_not_imported(played, order):
    lines = played("export").splitlines()
    Path("bad.jsonl").write_text("\n".join(lines[n] for n in order))
    assert failed(played, "audit bad.jsonl")["kind"] == "broken"
    assert "chain is broken" in played.refused("import bad.jsonl")
    assert len(played.json("fights")["fights"]) == 1


def test_a_forged_outcome_is_caught_although_its_hashes_are_right(played):
    commits = commits_of(played)
    commits[4]["entry"]["outcomes"][-1].update(amount=19, lost=19)
    finding = failed(played, f"audit {resealed(commits)}")
    assert (finding["kind"], finding["action"]) == ("wrong", 5)


def test_a_forged_amendment_is_caught(played):
    commits = commits_of(played)
    commits[7]["entries"] = []
    assert "amendment of action 5" in failed(played, f"audit {resealed(commits)}")["text"]


def test_seeded_dice_are_derived_again(table):
    table.run("new s --seed 3\nroll 1d20")
    commits = commits_of(table)
    entry = commits[1]["entry"]
    face = entry["dice"][0]["face"] = entry["dice"][0]["face"] % 20 + 1
    entry["outcomes"][0].update(total=face, working=f"[{face}]")
    assert "dice are not those" in failed(table, f"audit {resealed(commits)}")["text"]


def test_claiming_other_rules_does_not_hide_a_forgery(played):
    for version in (0, VERSION - 1, VERSION + 1):
        commits = commits_of(played)
        commits[4]["rules_version"] = version
        assert failed(played, f"audit {resealed(commits)}")["action"] == 5


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))
    else:
        yield path


def test_any_edit_of_one_stored_value_is_caught(played):
    lines = [json.loads(line) for line in played("export").splitlines()]

    @settings(max_examples=300)
    @given(
        st.sampled_from(list(places(lines))), st.integers(-2, 30) | st.text(max_size=3) | st.none()
    )
    def check(path, value):
        edited = holder = json.loads(json.dumps(lines))
        for key in path[:-1]:
            holder = holder[key]
        if holder[path[-1]] != value:
            holder[path[-1]] = value
            Path("edited.jsonl").write_text("\n".join(map(json.dumps, edited)))
            assert not audit("edited.jsonl").ok
            with pytest.raises(Refusal):
                open_log(":memory:").import_fight("edited.jsonl")

    check()


def test_any_edit_of_one_stored_byte_is_caught(played):
    rows = sql(
        "SELECT originator_version, state FROM stored_events WHERE originator_id = 'fight/duel'"
    )
    update = "UPDATE stored_events SET state = ? WHERE originator_id LIKE 'fight/%'"
    update += " AND originator_version = ?"

    @settings(max_examples=100)
    @given(st.sampled_from(rows), st.integers(0, 10**4), st.integers(1, 255))
    def check(row, place, flip):
        version, state = row
        edited = bytearray(state)
        edited[place % len(state)] ^= flip
        sql(update, bytes(edited), version)
        try:
            with open_log() as log:
                assert not audit(log.fight()).ok
        finally:
            sql(update, state, version)

    check()


def test_a_seal_shared_earlier_is_found_in_the_chain(played):
    seal = played.json("end")["seal"]
    played("undo")
    assert "commit 11 of 12" in played(f"audit --seal {seal[:12].upper()}")


def test_a_seal_catches_a_log_that_was_cut_short(played):
    seal = played.json("status")["seal"]
    sql("DELETE FROM stored_events WHERE originator_version > 8")
    assert played.json("audit")["ok"]
    assert failed(played, f"audit --seal {seal}")["kind"] == "seal"


def test_a_seal_needs_twelve_characters(played):
    assert "12 characters" in played.refused("audit --seal 0123456789a")


def test_end_prints_the_seal(played):
    assert played("end").splitlines()[1] == f"Seal: {played.json('status')['seal']}"


def test_all_names_the_fight_that_is_broken(played):
    played("new other")
    sql("DELETE FROM stored_events WHERE originator_version = 6")
    assert played.json("audit")["ok"]
    assert failed(played, "audit --all")["fight"] == "duel"


def test_an_amendment_is_listed_with_its_reason_and_effect(duel):
    duel.run('attack Mira Orc --d20 9 --d8 6\namend 5 --cover half --why "the cart"')
    (finding,) = duel.json("audit")["findings"]
    assert finding["text"] == "Amended 5: --cover half (the cart): Orc HP 21 -> 30."


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("note a\ndrop 5", [("dropped", 5)]),
        ("note a\nundo\nredo", [("undone", 5), ("redone", 5)]),
        ("note a --before 4", [("inserted", 5)]),
        ("attack Orc Mira --force", [("override", 5)]),
        ("attack Mira Orc --rule miss", [("override", 5)]),
        ("set Orc --hp 3", [("override", 5)]),
        ("roll d20\nundo\nroll d20 --reroll", [("undone", 5), ("reroll", 6), ("abandoned", 5)]),
        ("roll d20\nundo\nroll d20", [("undone", 5)]),
        ("roll d20 --d20 3\namend 5 --d20 4", [("amended", 5), ("corrected", 5)]),
        ("attack Mira Orc\neffect Mira stunned --before 5", [("inserted", 6), ("conflict", 5)]),
        ("attack Mira Orc\namend last --add -d 2d8", [("response", 5)]),
        ("attack Mira Orc\neffect Orc ward --by Orc --reaction --before last", [("response", 6)]),
        ("attack Mira Orc\nnext\namend 5 --add -d 2d8", [("amended", 5)]),
        ("attack Mira Orc\namend last --add --cover half", [("amended", 5)]),
    ],
)
def test_each_kind_of_ruling_is_listed(duel, script, expected):
    duel.run(script)
    assert rulings(duel) == expected


def test_dropped_dormant_spare_and_abandoned_faces_count_once_each(duel):
    duel.run("""
        attack Mira Orc --adv --d20 9,3,11 --d8 6
        amend 5 --cover half
        amend 5 --no-adv
        undo --to 4
        attack Mira Orc
        roll 1d20 --by Mira
        undo
    """)
    assert (count(duel, 20), count(duel, 20, "Mira"), count(duel, 8)) == (4, 4, 1)


def test_a_corrected_typo_is_not_a_roll(duel):
    duel.run("roll d20 --d20 3\namend 5 --d20 13")
    assert count(duel, 20) == 1


def test_engine_and_entered_dice_are_tested_apart(table):
    table.run(f"new s --seed 1\nroll 120d6\nroll 60d6 --d6 {','.join('6' * 60)}")
    found = table.json("audit")
    verdicts = {r["source"]: r["verdict"] for r in found["dice"] if r["roller"] is None}
    assert (verdicts["engine"], verdicts["entered"], found["ok"]) == ("fair", "biased", True)


def test_who_did_what(duel):
    duel.run("""
        attack Mira Orc --d20 20 --d8 1,2
        attack Mira Orc --d20 2
        heal Orc 4 --by Mira
    """)
    mira, orc = duel.json("audit")["creatures"]
    assert [mira[key] for key in ("dealt", "healing", "attacks", "hits", "criticals")] == [
        6,
        4,
        2,
        1,
        1,
    ]
    assert (orc["taken"], orc["healed"]) == (6, 4)


def test_a_file_of_faces_is_audited_with_its_die(table):
    Path("faces.csv").write_text("\n".join("123456" * 10))
    assert table.json("audit faces.csv --die d6")["dice"][0]["verdict"] == "fair"


def test_an_unknown_file_gets_a_message(table):
    Path("notes.txt").write_text("We met at the inn.\nThen we left.")
    assert "notes.txt" in table.refused("audit notes.txt")


def test_progress_runs_to_the_end(played):
    seen = []
    with open_log() as log:
        audit(log, progress=lambda done, total: seen.append(done / total))
    assert seen[-1] == 1
