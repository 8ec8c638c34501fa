import re
import shutil
from contextlib import contextmanager

import pytest

from support.table import FIGHTLOG, ROOT
from support.terminal import Terminal

SKIRMISH = """
    new skirmish --seed 1
    add Mira --pc --hp 24 --ac 16 --str 16 --weapon longsword
    add "Old Osk" --pc --hp 31
    add --monster goblin --count 2 --hp 50
    start --order Mira,Goblin1,Goblin2,Old
"""
UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"


@pytest.fixture
def play(table, tmp_path):
    @contextmanager
    def start(**env):
        env.setdefault("XDG_STATE_HOME", str(tmp_path / "state"))
        with Terminal([*FIGHTLOG, "play"], **env) as terminal:
            terminal.shows(typed="> ")
            yield terminal

    return start


@pytest.fixture
def skirmish(table):
    table.run(SKIRMISH)
    return table


def enter(terminal, line, *texts, then="> "):
    terminal.send(line + "\r")
    terminal.shows(*texts, typed=then)


def test_four_lines_reach_round_one(play, table, tmp_path):
    shutil.copy(ROOT / "examples" / "party.csv", tmp_path)
    with play() as terminal:
        terminal.shows("Type `new NAME`")
        assert not list(tmp_path.glob("fightlog.db*"))
        lines = ("new ambush", "add --roster party.csv", "add --monster goblin --count 4", "start")
        enter(terminal, "\r".join(lines), "ambush (5e): round 1")
        assert sum("##########" in line for line in terminal.lines) == 8
        terminal.send(CTRL_D)
        assert terminal.exit_status() == 0
    assert len(table.json("status")["order"]) == 8


def test_a_mistake_or_ctrl_c_does_not_end_it(play, skirmish):
    with play() as terminal:
        enter(terminal, "atack", "Did you mean attack?")
        enter(terminal, 'note "open', "never closed")
        terminal.send("remove Mira")
        terminal.shows(typed="> remove Mira")
        terminal.send(CTRL_C * 3)
        terminal.shows(typed="> ")
        enter(terminal, "next", "Goblin1's turn ---")
        terminal.send("quit\r")
        assert terminal.exit_status() == 0
    assert skirmish.creature("Mira")


def test_the_tracker_follows_another_process_and_keeps_the_line(play, skirmish):
    with play() as terminal:
        terminal.send("note half")
        skirmish.run("damage Mira 12\neffect Mira poisoned\nmove Mira --distance 5 --leaving gob1")
        terminal.shows("#####.....  12/24", "poisoned", "Goblin1 may react", typed="> note half")


def test_tab_completes_and_steps_through_a_menu(play, skirmish):
    with play() as terminal:
        terminal.send("att\tg\t")
        terminal.shows("Goblin1  Goblin2", typed="> attack Goblin")
        terminal.send("\t\t--wi\tl\t")
        terminal.shows(typed="> attack Goblin2 --with longsword ")
        enter(terminal, "--d20 19", "Mira hits Goblin2")
        terminal.send("eff\tm\t,o\tpoi\t")
        terminal.shows(typed='> effect Mira,"Old Osk" poisoned ')


def test_history_is_kept_between_runs_in_the_state_folder(play, skirmish, tmp_path):
    with play() as terminal:
        enter(terminal, "note remember", "> note remember")
    assert (tmp_path / "state" / "fightlog" / "history").read_text() == "note remember\n"
    with play() as terminal:
        terminal.send(UP)
        terminal.shows(typed="> note remember")


def test_history_that_cannot_be_written_is_no_error(play, skirmish, tmp_path):
    (tmp_path / "file").touch()
    with play(XDG_STATE_HOME=str(tmp_path / "file")) as terminal:
        enter(terminal, "next", "Goblin1's turn ---")
        assert "Error" not in terminal.text


def test_table_dice_are_asked_for_until_possible_or_cancelled(play, skirmish):
    skirmish("new real --option table-dice")
    skirmish.run("add --from skirmish\nadd Orc --hp 30 --ac 10\nstart --order Mira,Orc,Old")
    d20, d8 = "d20 for Mira's attack roll: ", "d8 for Mira's damage roll: "
    seal = skirmish.json("status")["seal"]
    with play() as terminal:
        enter(terminal, "attack orc", then=d20)
        enter(terminal, "21", "A d20 cannot show 21.", then=d20)
        enter(terminal, "12", then=d8)
        terminal.send(CTRL_C)
        terminal.shows("Cancelled", typed="> ")
        assert skirmish.json("status")["seal"] == seal
        enter(terminal, "attack orc", then=d20)
        enter(terminal, "15", then=d8)
        enter(terminal, "4", "15 + 5 = 20", "23/30")


def test_a_crowd_leaves_half_the_screen_free(play, table):
    table.run("new horde --seed 1\nadd --monster kobold --count 30\nstart\n" + "next\n" * 25)
    with play() as terminal:
        terminal.shows(f"> {table.json('status')['turn']} ", "and 10 more")
        assert terminal.screen.cursor.y <= 13


def test_names_stay_text_and_no_color_is_honoured(play, table):
    name = "<b>\x1b[31m{x}\x1b]0;t\x07"
    table("new odd")
    table(["add", name, "--hp", "5"])
    table("add Other --hp 5/9")
    with play(NO_COLOR="1") as terminal:
        terminal.send("remove \t")
        terminal.until(lambda: terminal.text.count(r"<b>\x1b[31m{x}") == 2)
        enter(terminal, "\t", "leaves")
        assert terminal.screen.title == ""
        assert not re.search(rb"\x1b\[(\d+;)*[349]\d[;m]", terminal.raw)
    assert [c["name"] for c in table.json("status")["combatants"]] == ["Other"]


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        ("attack gob2 --d20 19", "Mira hits Goblin2"),
        ("attack --d20 19 gob2", "Mira hits Goblin2"),
        ("attack mira gob2 --d20 19", "Mira hits Goblin2"),
        ("act dodge", "Mira dodges"),
        ("dodge", "Mira dodges"),
        ("set Mira --at 0,0\nmove --to 3,4", "Mira moves 20 ft"),
        ("grapple gob1 --d20 20,1\nexpect gob1 conditions=grappled", "Goblin1"),
        ("grapple gob1 --d20 20,1\nrelease gob1\nexpect gob1 conditions=", "Goblin1"),
        ("grapple gob1 --d20 20,1\nnext\nescape --d20 20,1\nexpect gob1 conditions=", "Goblin1"),
        ("move --distance 10 --leaving gob2,gob1\nreact --d20 19", "Goblin1 hits Mira"),
    ],
)
def test_the_actor_may_be_left_out(skirmish, lines, told):
    done = skirmish.call("play", lines)
    assert (done.status, done.err) == (0, "")
    assert told in done.out


def test_a_random_attack_needs_no_names(table):
    table.run(
        "new old --rules adnd1e\nadd Bors --pc --hp 9 --ac 5\nadd Orc --hp 50 --ac 6\n"
        "start --order Bors,Orc"
    )
    assert "Bors hits Orc" in table("play", "attack --random --d20 20")


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("react", "Nobody is waiting"),
        ("next\nattack Mira --before 5", "needs its actor named"),
        ("end\nact dodge", "has ended"),
        ("new b\nadd Orc --hp 5\nact dodge", "nobody's turn"),
    ],
)
def test_an_actor_is_not_guessed(skirmish, lines, reason):
    assert reason in skirmish.call("play", lines).err


def test_piped_lines_go_on_after_mistakes(table):
    done = table.call("play", "next\nnew a\nfrobnicate\n\n# remark\nadd Orc --hp 5\nexit\nend\n")
    assert done.status == 0
    assert done.err.count("Error: ") == 2
    assert "`new NAME`" in done.err
    assert done.out.splitlines()[-1].startswith("2  Orc joins")


def test_a_piped_line_is_never_taken_for_a_face(table):
    done = table.call("play", "new a --option table-dice\nroll d20\nnote kept\n")
    assert "needs a d20" in done.err
    assert "kept" in done.out


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("help", "Leave out the actor"),
        ("help attack", "attack [ACTOR] TARGET"),
        ("help undo", "--steps"),
        ("attack --help", "For every action"),
    ],
)
def test_help_needs_no_fight(table, line, told):
    assert told in table("play", line)
