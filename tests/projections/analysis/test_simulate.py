"""The command, its workers and the runs that it keeps."""

import shlex
from concurrent.futures import ThreadPoolExecutor

import pexpect
import pytest

from fightlog.core import Log
from fightlog.projections import audit, export, simulate, simulate_ruling, status
from support.table import FIGHTLOG, ROOT

FORD = """
    add Mira --pc --hp 14 --ac 14 --str 16 --weapon longsword --at 0,0
    add Osk --pc --hp 9 --ac 12 --int 16 --class wizard:1 --spells shield,fire-bolt,alarm --at 0,1
    spawn orc --name Orc1 --at 5,0
    spawn orc --name Orc2 --at 5,3
    start --order Mira,Orc1,Osk,Orc2
"""
FEW = "--runs 30 --jobs 1"


@pytest.fixture
def ford(table):
    table.run(f"    new ford --seed 987654{FORD}")
    return table


def test_it_prints_the_chances_and_its_limits_and_records_nothing(ford):
    before, found, text = ford("export"), ford.json(f"simulate {FEW}"), ford(f"simulate {FEW}")
    assert {"runs", "wins", "undecided", "margin", "rounds", "combatants"} <= found.keys()
    assert found["runs"] == 30
    assert sum(found["wins"].values()) + found["undecided"] == pytest.approx(1)
    assert sum(found["rounds"].values()) == pytest.approx(1)
    assert f"{found['wins']['party']:.0%}  party win" in text
    assert f"{found['combatants'][1]['slots'][0]:.1f}\n" in text
    for words in ("Last round", "real players do better, or worse", "Not used by Osk:", "alarm"):
        assert words in text
    assert ford("export") == before


def test_one_seed_gives_one_result_however_the_runs_are_shared_out(staged):
    fight = staged(FORD)
    alone = simulate(fight, runs=60, seed=5, jobs=1)
    assert simulate(fight, runs=60, seed=5, jobs=3) == alone
    with ThreadPoolExecutor(2) as threads:
        assert simulate(fight, runs=60, seed=5, executor=threads) == alone
    assert simulate(fight, runs=60, seed=6, jobs=1).combatants != alone.combatants


@pytest.mark.parametrize("opening", [{"seed": 2}, {}, {"options": ["table-dice"]}])
def test_the_fights_own_dice_have_no_part_in_it(staged, opening):
    assert simulate(staged(FORD, **opening), runs=20) == simulate(staged(FORD, seed=1), runs=20)


def test_progress_counts_every_run(staged):
    counts = []
    simulate(staged(FORD), runs=60, jobs=1, progress=counts.append)
    assert len(counts) > 1
    assert sum(counts) == 60


def test_a_terminal_gets_a_progress_bar_and_a_pipe_none(ford):
    shown = pexpect.run(shlex.join([*FIGHTLOG, "simulate", "--runs", "50"]), encoding="utf-8")
    assert shown.index("50%") < shown.index("100%") < shown.index("party win")
    assert ford.call(f"simulate {FEW}").err == ""


def test_a_refusal_has_no_progress_bar_above_it(ford):
    shown = pexpect.run(shlex.join([*FIGHTLOG, "simulate", "--at", "99"]), encoding="utf-8")
    assert "no action 99" in shown
    assert "Playing" not in shown


def test_at_starts_from_an_earlier_moment_even_of_a_fight_that_is_over(ford):
    then = ford.json(f"simulate {FEW}")
    ford.run("damage orcs 99\nend")
    assert "--at" in ford.refused("simulate")
    assert ford.json(f"simulate {FEW} --at 6") == then


def test_it_goes_on_from_a_reaction_that_is_waiting(ford):
    ford.run("move Mira --to 4,0\nmove Mira --to 2,0\nexpect waiting=Orc1")
    kept = ford.json(f"simulate {FEW} --keep best")["kept"]
    assert "(reaction)" in ford(f"--fight {kept} explain 10")


@pytest.mark.parametrize(
    "options", ["--runs 0", "--runs 100001", "--jobs 0", "--rounds 0", "--keep all", "--at 99"]
)
def test_bad_options_are_refused_with_a_hint(ford, options):
    done = ford.call(f"simulate {options}")
    assert done.status in (1, 2)
    assert "Hint: " in done.err


def test_a_ruling_with_no_runs_is_refused_before_anything_is_printed(ford):
    done = ford.call("amend Mira --hp 200 --dry-run --simulate --runs 0")
    assert (done.out, done.status) == ("", 1)
    assert "from 1 to 100,000" in done.err


def test_a_fight_needs_two_sides(table):
    table.run("new alone\nadd Mira --pc --hp 9")
    assert "two sides" in table.refused("simulate")


def test_a_dry_run_says_whether_the_ruling_matters(ford):
    before = ford("export")
    assert "It matters" in ford(f"amend Mira --hp 200 --dry-run --simulate {FEW}")
    assert "No clear difference" in ford(f"amend Mira --cha 3 --dry-run --simulate {FEW}")
    found = ford.json(f"amend Mira --hp 200 --dry-run --simulate {FEW}")["simulation"]
    gain = found["after"]["wins"]["party"] - found["before"]["wins"]["party"]
    assert found["difference"] == pytest.approx(gain, abs=1e-5)
    assert ford("export") == before
    ford.refused("amend Mira --hp 200 --simulate", status=2)


def test_an_action_struck_out_or_put_into_the_past_is_a_ruling_too(staged, declare):
    fight = staged(f"{FORD}damage orcs 14")
    dropped = fight.drop(7, dry_run=True)
    added = fight.apply(declare("damage Mira 14"), before=7, dry_run=True)
    for ruling in (dropped, added):
        assert simulate_ruling(fight, ruling, runs=25).difference < 0


def test_a_ruling_in_a_fight_that_is_over_either_way_is_played_from_its_own_moment(ford):
    ford.run("damage Mira 13\ndamage orcs 99\nend")
    found = ford.json(f'amend 7 --as "damage Mira 1" --dry-run --simulate {FEW}')["simulation"]
    assert found["at"] == 7
    assert found["after"]["combatants"][0]["drops"] < found["before"]["combatants"][0]["drops"]


def test_the_worst_median_and_best_runs_are_fights_of_their_own(ford):
    def fortune(which):
        name = ford.json(f"simulate {FEW} --keep {which}")["kept"]
        assert name == f"ford-{which}"
        assert ford.json(f"--fight {name} audit")["ok"]
        assert "987654" not in ford(f"--fight {name} export")
        everyone = ford.json(f"--fight {name} status")["combatants"]
        lead = sum(c["hp"] if c["side"] == "party" else -c["hp"] for c in everyone)
        return lead > 0, -sum(c["state"] == "dead" for c in everyone if c["side"] == "party"), lead

    assert fortune("worst") < fortune("median") < fortune("best")
    assert ford.json("status")["fight"] == "ford"


def test_the_kept_fight_is_the_very_run(staged):
    fight = staged(FORD)
    for seed in range(6):
        found = simulate(fight, runs=1, seed=seed, keep="median")
        kept = Log(fight._journal._store).fight(found.kept)
        assert [c.hp for c in status(kept).combatants] == [c.hp for c in found.combatants]
        assert audit(kept).ok
    assert "Simulated" not in export(fight)


def test_a_run_is_kept_after_undos_amendments_and_links(ford):
    ford.run("""
        note something
        undo
        effect Orc1 slowed --save wis --dc 30 --save-ends --label slow
        save Orc2 dex --dc 30 --label trap
        damage Orc2 1d4 --if trap:failed
        next
        amend Mira --ac 15
        damage Orc1 2 --before trap
        next
        undo
    """)
    kept = ford.json(f"simulate {FEW} --keep median")["kept"]
    assert ford.json(f"--fight {kept} audit")["ok"]


@pytest.mark.parametrize("name", ["adnd1e", "ambush", "bridge", "house-rules", "lite", "metric"])
def test_every_example_can_be_played_on_from_its_middle_and_kept(table, name):
    table(["run", str(ROOT / f"examples/{name}.fight")])
    lines = table.json("log")["lines"]
    middle = lines[len(lines) * 2 // 3]["action"]
    kept = table.json(f"simulate --runs 3 --at {middle} --keep worst")["kept"]
    assert table.json(f"--fight {kept} audit")["ok"]
