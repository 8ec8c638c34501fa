"""The referee's screen, in Chromium."""

import pytest

from support.browser import figures, is_usable, press, shows, texts
from support.served import CRYPT, served, server_process

EEL = """Ford Eel
Small beast, unaligned
Armor Class 12
Hit Points 9 (2d6 + 2)
Speed 30 ft.
STR DEX CON INT WIS CHA
10 (+0) 14 (+2) 12 (+1) 2 (-4) 10 (+0) 4 (-3)
Challenge 1/4 (50 XP)
Slippery. Nobody can keep hold of it.
"""


@pytest.fixture
def screen(api, pages):
    page = pages.open(api.link("referee"))
    shows(page, ".move", "longsword")
    return page


def centre(page, label):
    box = page.locator(".token", has_text=label).locator(".body").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_round_one_is_reached_without_a_terminal(table, pages):
    with served() as api:
        page = pages.open(api.link("referee"))
        page.get_by_label("Name of the fight").fill("ford")
        shows(page, "option", "adnd1e")
        press(page, "Open the fight")
        press(page, "Add creatures")
        page.get_by_label("Search the bestiary").fill("hobgob")
        page.get_by_label("How many").fill("2")
        page.keyboard.press("Enter")
        shows(page, "#order", "Hobgoblin2")
        press(page, "From a file")
        roster = {
            "name": "party.csv",
            "mimeType": "text/csv",
            "buffer": b"name,hp,hat\nAnn,7,red\n",
        }
        page.set_input_files("[type=file]", roster)
        shows(page, "dialog .outcome", "Not read: hat")
        page.get_by_label("Or paste a stat block").fill(EEL)
        press(page, "Read it")
        shows(page, ".imported", "Left to the referee: Slippery")
        assert is_usable(page)
        page.keyboard.press("Escape")
        press(page, "Enter the table’s initiative")
        page.get_by_label("Ann", exact=True).fill("30")
        page.get_by_label("Hobgoblin2 is surprised").check()
        press(page, "Begin round 1")
        shows(page, "#moment", "Round 1 · Ann")
        assert table.creature("Ann")["initiative"] == 30
        assert table.creature("Hobgoblin2")["conditions"] == ["surprised"]
        press(page, "Players")
        press(page.locator("dialog"), "Ann")
        link = page.get_attribute(".link a", "href")
        assert is_usable(page)
        api.fight = "ford"
        assert not table.creature("Ford Eel")["pc"]
        assert api(link.partition("#")[2], "sheet Ann")["hp"] == 7


def test_each_other_system_is_played_by_its_buttons(table, api, pages):
    page = pages.open(api.link("referee"))
    for rules in ("5e-house", "adnd1e", "metric", "lite"):
        table.run(f"""
            new {rules} --rules {rules}
            add Ann --pc --hp 50 --at 0,0
            add Bob --hp 50 --at 2,0
            arm Ann pick --damage 1d6
            start --order Ann,Bob
        """)
        page.wait_for_function("(name) => document.title.startsWith(name + ' ')", arg=rules)
        press(page.locator("#panel"), "move")
        page.get_by_label("To", exact=True).fill("1,0")
        page.keyboard.press("Enter")
        press(page.locator("#panel"), "pick")
        press(page.locator("#panel"), "Bob")
        page.get_by_label("d20").fill("19")
        page.get_by_label("d6").fill("4")
        page.keyboard.press("Enter")
        shows(page, "#order .figure", "46/50")
        assert table.creature("Ann")["at"] == [1, 0]


def test_a_turn_is_played_and_amended_by_keyboard_alone(table, screen):
    def tab_to(words):
        for _ in range(60):
            if screen.evaluate("document.activeElement.textContent").startswith(words):
                return screen.keyboard.press("Enter")
            screen.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {words}")

    for words in ("longsword", "Orc", "Attack"):
        tab_to(words)
    shows(screen, "#sentence", "Orc")
    tab_to("7Mira")
    shows(screen, "dialog", "to hit")
    tab_to("Strike it out")
    shows(screen, ".preview", "struck out")
    tab_to("Apply")
    screen.wait_for_selector("#dialog", state="hidden")
    screen.keyboard.type("/damage Zl")
    screen.keyboard.press("Tab")
    screen.wait_for_function("() => document.activeElement.value === 'damage Zlurker '")
    screen.keyboard.type("4\n")
    shows(screen, "#order .figure", "5/9")
    screen.keyboard.press("Alt+n")
    shows(screen, "#moment", "Osk")
    assert table.creature("Orc")["hp"] == 173


def test_a_selection_is_hurt_and_afflicted_and_the_slider_looks_back(screen):
    for name in ("Mira", "Osk"):
        press(screen.locator("#order"), name)
    screen.get_by_label("Amount").fill("5 fire")
    press(screen, "Damage")
    shows(screen, "#order .figure", "9/14")
    screen.get_by_label("Condition").fill("prone")
    press(screen, "Give")
    shows(screen, "#order .tag", "prone")
    assert is_usable(screen)
    press(screen, "Undo")
    screen.wait_for_selector("#order .tag:text('prone')", state="detached")
    press(screen, "Redo")
    shows(screen, "#order .tag", "prone")
    screen.locator("#slider").fill("5")
    shows(screen, "#moment", "Looking back")
    assert (figures(screen)["Mira"], screen.url[-2:]) == ("24/24", "#6")
    press(screen, "Back to now")
    assert figures(screen)["Mira"] == "19/24"


def test_a_token_is_dragged_and_a_template_catches_whom_the_rules_do(table, screen):
    table.run("set Osk --class wizard:5 --spells fireball\nnext")
    shows(screen, ".move", "fireball")
    (x, y), cell = centre(screen, "Os"), centre(screen, "Or")[0] - centre(screen, "Mi")[0]
    screen.mouse.move(x, y)
    screen.mouse.down()
    screen.mouse.move(x, y + 2 * cell, steps=3)
    screen.mouse.up()
    shows(screen, "#sentence", "to 0,5")
    press(screen, "fireball")
    assert texts(screen, ".target") == ["Orc 20 ft", "Zlurker 35 ft", "Mira 20 ft"]
    screen.get_by_label("Aim at").fill("6,4")
    shows(screen, ".composer", "Catches Zlurker.")
    screen.get_by_label("Aim at").fill("5,3")
    shows(screen, ".composer", "Catches Orc.")
    press(screen, "Cast")
    shows(screen, "#order .left", "slots 4·3·1")
    hurt = [c["name"] for c in table.json("status")["combatants"] if c["hp"] < c["max_hp"]]
    assert hurt == ["Orc"]

    press(screen, "Odds, or amend")
    screen.get_by_label("Centre").fill("6,4")
    press(screen, "Preview")
    shows(screen, ".preview .after", "catching Zlurker")


def test_a_wall_catches_whom_the_rules_do_and_stays_on_the_map(table, screen):
    table.run("""
        set Osk --class wizard:7 --spells wall-of-fire
        add Imp --hp 99 --at 3,1
        add Elf --hp 99 --at 0,1
        next --to Osk
    """)
    press(screen, "wall of fire")
    for label in ("Mi", "Zl", "El", "Or"):
        screen.mouse.click(*centre(screen, label))
    shows(screen, ".composer", "Catches Mira, Orc, Elf.")
    screen.get_by_label("d20").fill("2,2,2")
    screen.get_by_label("d8").fill("1,1,1,1,1")
    press(screen, "Cast")
    shows(screen, "#sentence", "catching Mira, Orc and Elf")
    shows(screen, ".zone", "wall of fire")

    press(screen, "Odds, or amend")
    screen.get_by_label("Orc’s d20").fill("20")
    press(screen, "Preview")
    shows(screen, ".preview .after", "Orc makes a Dex save: 20")
    table("clear Osk wall-of-fire")
    screen.wait_for_selector(".zone", state="detached")


def test_a_refusal_is_overruled_and_a_conflict_closed(table, screen):
    press(screen, "longsword")
    press(screen.locator("#panel"), "Zlurker")
    press(screen, "Attack")
    press(screen, "Do it anyway")
    shows(screen, "#sentence", "Zlurker")
    table.run("attack Mira Orc\namend 4 --at 9,1")
    shows(screen, "#disputes", "Conflict at 8")
    press(screen, "Let it stand")
    screen.wait_for_selector(".dispute", state="detached")
    assert table.json("status")["conflicts"] == []


def test_under_table_dice_each_missing_die_is_asked_for(table, screen):
    table.run("new dry --option table-dice\nadd Ann --pc --hp 5\nadd Bob --hp 5")
    press(screen, "Roll initiative")
    for name, face in (("Ann", "3"), ("Bob", "17")):
        screen.get_by_label(f"d20 for {name}").fill(face)
        screen.keyboard.press("Enter")
    shows(screen, "#moment", "Bob")
    assert texts(screen, "#order .numbers") == ["init 17 · AC 10", "init 3 · AC 10"]


@pytest.fixture
def own_process(table):
    """A simulation starts more of them."""
    table.run(CRYPT)
    with server_process() as (_, client):
        yield client


def test_it_shows_who_wins_and_whether_a_ruling_mattered(table, own_process, pages):
    screen = pages.open(own_process.link("referee"))
    table.run("set Orc --hp 9\nset Mira --hp 1\nset Osk --hp 1\nremove Zlurker")
    table("attack Mira Orc --d20 9 --d8 1")
    press(screen, "Who wins?")
    shows(screen, ".shares", "party win")
    assert texts(screen, "dialog tbody th") == ["Mira", "Osk", "Orc"]
    screen.keyboard.press("Escape")
    press(screen, "Odds, or amend")
    shows(screen, ".histogram", "Damage to Orc")
    screen.get_by_label("Cover").select_option("half")
    press(screen, "Preview")
    press(screen, "Did it matter?")
    shows(screen, ".preview", "pairs of runs")
    assert is_usable(screen)
